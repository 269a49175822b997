"""A graph's panels: its text, the settings of what is selected, and the verdict on its h."""

from typing import Any, cast

import js

from pathcore.formats.graph_text import mistakes_in
from workbench.canvas.graph_view import GraphView
from workbench.dom import Events, button, by_id, element, fill, icon, set_pressed, typed_number
from workbench.model.changes import Topic
from workbench.model.graphs.editing import GraphEditor
from workbench.panels.editing.toolbar import Toolbar
from workbench.panels.panel import Panel

MOST_LISTED = 4  # mistakes, or faults of h
SMALL_GRAPH = 60  # nodes: its text is open at first, where there is room
LARGE_GRAPH = 1000  # nodes: its text is read on leaving the box, and not at each key
WIDE_SCREEN = "(min-width: 1100px)"


class GraphPanel(Panel):
    world = "graph"

    @property
    def view(self) -> GraphView:
        return cast(GraphView, self.stage.view)

    @property
    def editor(self) -> GraphEditor:
        return self.view.hand.editor


class GraphText(GraphPanel):
    def bind(self, events: Events) -> None:
        self._box, self._is_open, self._lines = by_id("graph-text"), False, 0
        self._was_crowded = False
        events.on("input", graph_text=lambda _: self._type(is_final=False))
        events.on("change", graph_text=lambda _: self._type(is_final=True))
        events.on("click", toggle_text=self._toggle, lay_out=self._lay_out, go_to_line=self._go_to)

    def _type(self, is_final: bool) -> None:
        """Each line is one edit."""
        if self.editor.graph.node_count > LARGE_GRAPH and not is_final:
            return
        text, lines = self._box.value, self._lines
        self._lines = text.count("\n")
        self.editor.type(text, is_final or self._lines != lines)
        self._fit()

    def _lay_out(self, _: Any) -> None:
        self.editor.lay_out()
        self.stage.camera.is_fitted = True
        self._fit()

    def _fit(self) -> None:
        self.view.camera.show(self.editor.graph)
        if self.view.camera.is_fitted:
            self.view.camera.fit_afresh()

    def _toggle(self, _: Any) -> None:
        self._is_open = not self._is_open
        self.session.touch("scene")

    def _go_to(self, control: Any) -> None:
        lines = self._box.value.split("\n")[: int(control.value)]
        first, last = (
            len("\n".join(part).encode("utf-16-le")) // 2 for part in (lines[:-1], lines)
        )
        self._box.focus()
        self._box.setSelectionRange(first + bool(lines[1:]), last)

    def refresh(self, changed: set[Topic]) -> None:
        scene = self.session.scene
        is_crowded = scene.mode == "compare" or self.session.code.is_open
        if "opened" in changed or is_crowded != self._was_crowded:
            self._was_crowded = is_crowded
            is_plain = not (scene.lesson or scene.predict or self.stage.is_embedded)
            has_room = js.matchMedia(WIDE_SCREEN).matches and not is_crowded
            self._is_open = is_plain and has_room and scene.world.node_count <= SMALL_GRAPH
        if not changed & {"scene", "marks", "code"}:
            return
        by_id("text-panel").hidden = not self._is_open
        set_pressed("#toggle-text", lambda _: self._is_open)
        if not self._is_open:
            return
        is_typing = js.document.activeElement == self._box and "opened" not in changed
        if not is_typing and self._box.value != (text := self.editor.text):
            self._box.value, self._lines = text, text.count("\n")
        mistakes = mistakes_in(self._box.value)
        self._box.ariaInvalid = str(bool(mistakes)).lower()
        shown = [
            button("go_to_line", str(m), value=m.fields["line"]) for m in mistakes[:MOST_LISTED]
        ]
        if "".join(mistakes[:MOST_LISTED]) != by_id("text-mistakes").textContent:
            fill("text-mistakes", shown)


class Selection(GraphPanel):
    def bind(self, events: Events) -> None:
        self._built: object = None
        self._faults: object = None
        events.on(
            "change",
            node_name=self._rename,
            node_h=lambda box: self.editor.set_h(self._part[0], typed_number(box) or 0),
            edge_cost=self._set_cost,
        )
        events.on(
            "click",
            make_start=lambda _: self.editor.set_start(self._part[0]),
            make_goal=lambda _: self.editor.set_goals([self._part[0]]),
            also_goal=self._toggle_goal,
            direct=self._direct,
            remove_part=lambda _: self.editor.remove(*self._part),
        )
        events.listen(by_id("selection"), "keydown", self._finish)

    @property
    def _part(self) -> tuple[Any, ...]:
        return tuple(self.session.tools.selected)

    def _finish(self, event: Any) -> None:
        if event.key in ("Enter", "Escape") and event.target.matches("input"):
            self.stage.canvas.focus()

    def _rename(self, box: Any) -> None:
        name, box.value = box.value.strip(), self._part[0]  # as it stays, if the name is refused
        self.editor.rename(self._part[0], name)
        self.session.tools.select((name,))

    def _set_cost(self, box: Any) -> None:
        (tail, head), cost = self._part, typed_number(box)
        self.editor.join(
            tail, head, self.editor.is_two_way(tail, head), 1 if cost is None else cost
        )

    def _toggle_goal(self, _: Any) -> None:
        node, goals = self._part[0], self.session.scene.goals
        self.editor.set_goals([g for g in goals if g != node] if node in goals else [*goals, node])

    def _direct(self, control: Any) -> None:
        tail, head = self._part[:: -1 if control.value == "back" else 1]
        if control.value == "both":
            self.editor.join(tail, head, both_ways=True)
        else:
            self.editor.direct(tail, head)
        self.session.tools.select((tail, head))

    def refresh(self, changed: set[Topic]) -> None:
        if changed & {"scene", "tool"}:
            self.panels.get(Toolbar).show_tool()
            self._show_selection()
        if changed & {"scene", "marks"}:
            self._show_verdict()

    def _show_selection(self) -> None:
        """Its boxes are kept while the same part is selected, so that the focus stays in them."""
        part, card = self.session.tools.selected, by_id("selection")
        card.hidden = not part
        if part != self._built:
            self._built = part
            fill(
                "selection",
                (_node_controls if len(part) == 1 else _edge_controls)(*part) if part else (),
            )
        if not part:
            return
        scene, graph = self.session.scene, self.editor.graph
        box = card.querySelector("[type=number]")
        if js.document.activeElement != box:
            value = graph.h(part[0]) if len(part) == 1 else graph.edges[part]
            box.value = box.defaultValue = f"{value:.12g}"
        if len(part) == 1:
            is_goal = part[0] in scene.goals
            is_on = {"make-start": part[0] == scene.start, "make-goal": is_goal}
            set_pressed("#make-start, #make-goal", lambda control: is_on[control.id])
            by_id("also-goal").textContent = "Not a goal" if is_goal else "Also a goal"
            by_id("also-goal").hidden = scene.goals == [part[0]]
        else:
            way = "both" if self.editor.is_two_way(*part) else "forth"
            set_pressed("[data-click=direct]", lambda control: control.value == way)

    def _show_verdict(self) -> None:
        report, has_h = self.view.report, bool(self.editor.graph.heuristic)
        if (report, has_h) != self._faults:
            self._faults, card = (report, has_h), by_id("h-verdict")
            card.hidden, card.className = not has_h, "card" + " faulty" * (not report)
            faults, more = report.faults[:MOST_LISTED], len(report.faults) - MOST_LISTED
            lines = [element("p", text) for text in faults + [f"And {more:,} more."] * (more > 0)]
            fill("h-verdict", [element("strong", report.verdict), *lines])


def _number(label: str, action: str) -> Any:
    id = action.replace("_", "-")
    return element(
        "label",
        label,
        element("input", type="number", min=0, step="any", id=id, data_change=action),
    )


def _remove() -> Any:
    return button("remove_part", icon("clear"), id="remove-part", aria_label="Erase", title="Erase")


def _node_controls(node: str) -> list[Any]:
    return [
        element("input", value=node, id="node-name", aria_label="Name", data_change="node_name"),
        _number("h", "node_h"),
        button("make_start", "Start", id="make-start"),
        button("make_goal", "Goal", id="make-goal"),
        button("also_goal", id="also-goal"),
        _remove(),
    ]


def _edge_controls(tail: str, head: str) -> list[Any]:
    ways = {"forth": f"{tail} → {head}", "back": f"{head} → {tail}", "both": "Both ways"}
    buttons = [button("direct", element("span", label), value=way) for way, label in ways.items()]
    return [_number("Cost", "edge_cost"), *buttons * (tail != head), _remove()]
