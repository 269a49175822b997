"""Compare mode: the panes' tabs and headings."""

from typing import Any

from workbench.dom import Events, button, element, fill, icon
from workbench.model.changes import Topic
from workbench.model.search import wording
from workbench.model.search.panes import MAX_PANES, PANE_LETTERS
from workbench.panels.panel import Panel


class Compare(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click",
            pane=lambda control: self.session.panes.activate(int(control.value)),
            add_pane=lambda _: self.session.panes.add(),
            remove_pane=lambda _: self.session.panes.remove(),
        )

    def refresh(self, changed: set[Topic]) -> None:
        session, panes = self.session, self.session.panes
        if "scene" in changed and session.scene.mode == "compare":
            tabs = [
                self._pane_button(index, "tab", PANE_LETTERS[index]) for index in range(len(panes))
            ]
            add = button(
                "add_pane",
                icon("plus"),
                id="add-pane",
                aria_label="Add a pane",
                title="Add a pane",
                disabled=len(panes) == MAX_PANES,
            )
            remove = button(
                "remove_pane",
                icon("clear"),
                id="remove-pane",
                aria_label="Remove this pane",
                title="Remove this pane",
                disabled=len(panes) <= 2,
            )
            fill("pane-tabs", [*tabs, add, remove])
        if changed & {"scene", "answer", "measures", "layout"}:
            fill("pane-labels", map(self._heading, range(len(panes)) if len(panes) > 1 else ()))

    def _pane_button(self, index: int, role: str, *children: Any, **attributes: object) -> Any:
        pressed = str(index == self.session.panes.active).lower()
        return button(
            "pane",
            *children,
            value=index,
            id=f"pane-{role}-{index}",
            aria_pressed=pressed,
            **attributes,
        )

    def _heading(self, index: int) -> Any:
        session, (x, y, width) = self.session, self.stage.heading_spot(index)
        title, figures = wording.pane_heading(index, session.panes[index])
        style = f"left:{x}px;top:{y}px;max-width:{width - 8}px"
        return self._pane_button(
            index, "label", element("b", title), element("span", figures), style=style, title=title
        )
