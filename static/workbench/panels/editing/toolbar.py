"""The buttons that every kind of world has: modes, the tool in hand, undo and zoom."""

from typing import Any

import js

from workbench.dom import Events, by_id, set_pressed
from workbench.model.changes import Topic
from workbench.model.editing.tools import LOOKING_TOOLS
from workbench.panels.panel import Panel


class Toolbar(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        events.on(
            "click",
            mode=lambda control: session.document.change(mode=control.value),
            tool=lambda control: session.tools.choose(control.value),
            undo=lambda _: session.document.undo(),
            redo=lambda _: session.document.undo(is_redo=True),
            zoom=self._zoom,
            stop=lambda _: session.searches.solver.stop(),
        )

    def _zoom(self, control: Any) -> None:
        if control.value:
            self.stage.camera.zoom(float(control.value))
        else:
            self.stage.camera.fit()
        self.session.touch("map")

    def refresh(self, changed: set[Topic]) -> None:
        session, scene, body = self.session, self.session.scene, js.document.body
        if "scene" in changed:
            body.dataset.mode, body.dataset.world = scene.mode, self.stage.view.name
            by_id("undo").disabled = not session.document.can_undo
            by_id("redo").disabled = not session.document.can_redo
            set_pressed("[data-click=mode]", lambda control: control.value == scene.mode)
            if scene.show_tree:
                self.panels.load("search.tree")
        if changed & {"hover", "tool"}:
            looks = session.tools.tool in LOOKING_TOOLS and not session.tools.on_node
            cursor = "grab" if session.tools.can_grab else "look" if looks else "paint"
            self.stage.canvas.dataset.cursor = cursor

    def show_tool(self) -> None:
        """Once a panel has made the tools' buttons. A tool that has none is put down."""
        tools, buttons = self.session.tools, js.document.querySelectorAll("[data-click=tool]")
        if tools.tool not in [control.value for control in buttons]:
            tools.choose(tools.first_tool)
        set_pressed("[data-click=tool]", lambda control: control.value == tools.tool)
