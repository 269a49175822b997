"""The rail of brushes and tools, the mode switch and the view's buttons."""

import math
from typing import Any

import js

from pathcore import Terrain
from pathcore.formats.scene import Scene
from pathcore.world.terrain import DEFAULT_TERRAINS, GROUND, MOUNTAIN, ROAD, SWAMP, WALL, WATER
from workbench.canvas.terrain import pattern_of
from workbench.canvas.theme import Theme
from workbench.dom import Events, button, by_id, element, fill, icon, set_pressed, set_text, svg
from workbench.model.editing.tool_controller import LOOKING_TOOLS
from workbench.model.topics import Topic
from workbench.panels.panel import Panel

TACTICS_TOOLS = {
    "@select": ("Select, move", "Click a unit, then a highlighted tile. Drag a piece to place it."),
    "@ally": ("Ally", "Click to place an ally, or to remove one"),
    "@enemy": ("Enemy", "Click to place an enemy, or to remove one"),
    "@guard": ("Guard", "Press to place a guard and drag to turn it. Click one to remove it."),
}
WAYPOINT_TOOL = {"@waypoint": ("Waypoint", "Click to place, drag to move, click again to remove")}


def brush_order(scene: Scene) -> list[int]:
    own = range(len(DEFAULT_TERRAINS), len(scene.grid.terrains))
    return [WALL, SWAMP, MOUNTAIN, WATER, ROAD, GROUND, *own]


def swatch(kind: int, terrain: Terrain, theme: Theme) -> Any:
    strokes, ink = pattern_of(kind, theme)
    style = f"background:{theme.colour_of(kind, terrain)}"
    return svg(
        "svg",
        svg("path", d=strokes, stroke=ink or "none"),
        viewBox="0 0 24 24",
        class_="swatch",
        style=style,
    )


def tool_buttons(tools: dict[str, tuple[str, str]]) -> list[Any]:
    return [
        button(
            "tool",
            icon(tool[1:]),
            element("span", label),
            value=tool,
            id=f"tool-{tool[1:]}",
            title=help,
        )
        for tool, (label, help) in tools.items()
    ]


class Toolbar(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        self._built: object = None
        events.on(
            "click",
            mode=lambda control: session.set_mode(control.value),
            tool=lambda control: session.tools.choose(control.value),
            shape=lambda control: session.tools.choose_shape(control.value),
            undo=lambda _: session.travel(forward=False),
            redo=lambda _: session.travel(forward=True),
            more_tools=self._switch_drawer,
            zoom=self._zoom,
            quarter=self._switch_view,
            field=self._switch_field,
            stop=lambda _: session.searches.stop(),
            dismiss=lambda _: session.say(""),
        )
        events.on(
            "input", brush_size=lambda control: session.tools.resize_brush(int(control.value))
        )

    def _switch_drawer(self, control: Any) -> None:
        drawer = by_id("drawer")
        drawer.hidden = not drawer.hidden
        control.setAttribute("aria-expanded", str(not drawer.hidden).lower())

    def _zoom(self, control: Any) -> None:
        if control.value:
            self.stage.camera.zoom(float(control.value))
        else:
            self.stage.camera.fit()
        self.session.touch("map")

    def _switch_view(self, _: Any) -> None:
        scene = self.session.scene
        scene.view = "top" if scene.view == "quarter" else "quarter"
        self.session.commit(is_edit=False)
        self.session.touch("map")

    def _switch_field(self, _: Any) -> None:
        self.session.scene.show_field = not self.session.scene.show_field
        self.session.commit(is_edit=False)
        self.session.searches.reroute()
        self.session.touch("map", "marks")

    def refresh(self, changed: set[Topic]) -> None:
        session, scene = self.session, self.session.scene
        if changed & {"scene", "theme"}:
            self._build_tools()
            js.document.body.dataset.mode = scene.mode
            js.document.title = f"{scene.title} · pathcore" if scene.title else "pathcore"
            by_id("undo").disabled = not session.document.can_undo
            by_id("redo").disabled = not session.document.can_redo
            set_pressed("[data-click=mode]", lambda control: control.value == scene.mode)
            set_pressed("#quarter", lambda _: scene.view == "quarter")
            set_pressed("#field", lambda _: scene.show_field)
        if changed & {"scene", "tool", "theme"}:
            tools = [control.value for control in js.document.querySelectorAll("[data-click=tool]")]
            if session.tools.tool not in tools:
                session.tools.choose("wall")
            set_pressed("[data-click=tool]", lambda control: control.value == session.tools.tool)
            set_pressed("[data-click=shape]", lambda control: control.value == session.tools.shape)
            by_id("brush-size").value = session.tools.brush_size
            set_text("brush-size-value", str(session.tools.brush_size))
        if changed & {"hover", "tool"}:
            cursor = "look" if session.tools.tool in LOOKING_TOOLS else "paint"
            on_end = session.tools.hover in (scene.start, scene.goal)
            self.stage.canvas.dataset.cursor = "grab" if on_end else cursor
        if "notice" in changed:
            notice = session.notice
            by_id("message").className = "bad" * notice.is_error
            set_text("message", notice.text)
            offers = [notice.offer] if notice.offer else []
            fill(
                "offer",
                (
                    button(action, label, value=value, class_="primary")
                    for label, action, value in offers
                ),
            )

    def _build_tools(self) -> None:
        scene, theme = self.session.scene, self.stage.theme
        tools = dict(TACTICS_TOOLS) if scene.mode == "tactics" else {}
        if any(pane.algorithm == "waypoints" for pane in self.session.panes):
            tools |= WAYPOINT_TOOL
        if self._built == (tools, scene.grid.terrains, theme):
            return
        self._built = tools, scene.grid.terrains, theme
        fill("piece-tools", tool_buttons(tools))
        brushes = []
        for key, kind in enumerate(brush_order(scene), 1):
            terrain = scene.grid.terrains[kind]
            price = "∞" if terrain.cost == math.inf else f"{terrain.cost:g}"
            parts = (
                swatch(kind, terrain, theme),
                element("span", terrain.name.capitalize()),
                element("span", price, class_="price"),
            )
            title = f"Costs {price} to enter" if price != "∞" else "Impassable"
            brushes.append(
                button(
                    "tool",
                    *parts,
                    value=terrain.name,
                    id=f"brush-{key}",
                    title=title + f" ({key})" * (key < 10),
                )
            )
        fill("brushes", brushes)
