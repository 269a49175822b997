"""The picker and its options, built from the catalogue."""

from itertools import groupby
from typing import Any

from pathcore import ALGORITHMS, OPTIONS, MovementType
from pathcore.core.options import SQUARE_HEURISTICS, Option
from workbench.dom import (
    Events,
    by_id,
    check,
    choices,
    element,
    field,
    fill,
    set_text,
    slider,
    slider_value,
    typed_number,
)
from workbench.model.editing.editor import DEARER_BY
from workbench.model.topics import Topic
from workbench.panels.panel import Panel
from workbench.panels.toolbar import tool_buttons

OWN = "own"
UP_FRONT = ("diagonals", "weight")  # with those that tune one algorithm; the rest fold away
SLIDERS = {
    "weight": (0, 5, 0.05),
    "cluster_size": (2, 64, 1),
    "levels": (1, 4, 1),
    "within": (0, 12, 1),
    "size": (1, 6, 1),
    "turn_cost": (0, 5, 0.25),
}
LABELS = {
    "never": "Never",
    "clear": "No corner cutting",
    "corner": "May cut a corner",
    "always": "Always",
    "straight-first": "Straight ones first",
}
MARK_TOOLS = {
    "@goal": ("Place more goals", "The route goes to the cheapest. Click one again to remove it."),
    "@blocked": (
        "Block cells for this search",
        "The map stays as it is. Paint over marks to remove them.",
    ),
    "@dearer": (
        f"Make cells dearer by {DEARER_BY:g}",
        "The map stays as it is. Paint over marks to remove them.",
    ),
}


def _is_up_front(option: Option) -> bool:
    return option.tuning or option.name in UP_FRONT


class AlgorithmPanel(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        self._built: object = None
        events.on(
            "input",
            option=lambda control: self._set(control, is_final=False),
            expression=self._type,
        )
        events.on(
            "change",
            algorithm=lambda control: session.panes.choose_algorithm(control.value),
            option=self._set,
            fog=self._switch_fog,
        )
        events.on(
            "click",
            walk=self._walk,
        )
        families = groupby(ALGORITHMS.values(), lambda entry: entry.family)
        fill(
            "algorithm",
            (
                element(
                    "optgroup", *choices({a.name: a.title for a in entries}, None), label=family
                )
                for family, entries in families
            ),
        )

    def _set(self, control: Any, is_final: bool = True) -> None:
        session, option = self.session, OPTIONS[control.name]
        value: Any = control.value or None
        if control.type == "checkbox":
            value = control.checked
        elif option.kind in ("whole", "number"):
            value = slider_value(control) if control.type == "range" else typed_number(control)
            if option.kind == "whole" and value is not None and value.is_integer():
                value = int(value)
        elif option.name == "heuristic":
            session.panes.set_expression("" if value == OWN else None)
            value = None if value == OWN else value
        session.panes.set_option(option.name, value, is_final)
        if control.tagName == "INPUT":  # it shows its value already, and a rebuild would lose focus
            self._built = self._shape
        if control.value == OWN:
            self.refresh({"scene"})
            by_id("expression").focus()

    def _walk(self, _: Any) -> None:
        session = self.session
        (session.searches.stop_walking if self._is_walking else session.searches.start_walking)()

    @property
    def _is_walking(self) -> bool:
        walking_unit = self.session.searches.walking_unit
        return walking_unit is not None and walking_unit.cell not in self.session.scene.goals

    @property
    def _shape(self) -> object:
        """All that the controls are built from."""
        session, pane = self.session, self.session.panes.current
        has_own = session.panes.active in session.panes.expressions
        return pane.algorithm, dict(pane.options), session.scene.grid.tiling, has_own

    def _type(self, control: Any) -> None:
        self.session.panes.set_expression(control.value)

    def _switch_fog(self, control: Any) -> None:
        session = self.session
        session.scene.fog = control.checked
        session.commit(is_edit=False)
        if session.searches.walking_unit:
            session.searches.start_walking()

    def refresh(self, changed: set[Topic]) -> None:
        if changed & {"scene", "answer"}:
            idle = "Walk again" if self.session.searches.walking_unit else "Walk"
            set_text("walk", "Stop walking" if self._is_walking else idle)
        if "scene" not in changed:
            return
        session, pane = self.session, self.session.panes.current
        entry, expression = (
            ALGORITHMS[pane.algorithm],
            session.panes.expressions.get(session.panes.active),
        )
        by_id("algorithm").value = entry.name
        by_id("walking").hidden = entry.name != "dstar-lite" or session.scene.mode != "explore"
        by_id("fog").checked = session.scene.fog
        in_tactics = session.scene.mode == "tactics"
        set_text("algorithm-label", "Route from start to goal" if in_tactics else "Algorithm")
        in_use = sum(not _is_up_front(OPTIONS[name]) for name in pane.options)
        set_text("more-summary", "More options" + f" ({in_use} set)" * bool(in_use))
        by_id("own-heuristic").hidden = expression is None
        if by_id("expression").value != (expression or ""):
            by_id("expression").value = expression or ""

        if self._shape == self._built:
            return
        self._built = self._shape
        set_text("promise", entry.promise)
        by_id("about").href = f"docs/algorithms/{entry.name}.md"
        offered = [OPTIONS[name] for name in entry.options if self._applies(OPTIONS[name])]
        up_front = [option for option in offered if _is_up_front(option)]
        folded = [option for option in offered if option not in up_front]
        fill("options", map(self._control, up_front))
        fill("more-options", map(self._control, folded))
        able = {"@goal": entry.many_goals} | dict.fromkeys(
            ("@blocked", "@dearer"), "blocked" in entry.options
        )
        fill("mark-tools", tool_buttons({tool: MARK_TOOLS[tool] for tool in able if able[tool]}))

    def _applies(self, option: Option) -> bool:
        if option.kind in ("cells", "cell costs") or option.name == "trace":
            return False
        if self.session.scene.grid.tiling != "square":
            return option.name not in ("diagonals", "size", "smooth")
        return (
            option.name != "smooth"
            or self.session.panes.current.options.get("diagonals") != "never"
        )

    def _control(self, option: Option) -> Any:
        value = self.session.panes.current.options.get(option.name, option.default)
        id = f"option-{option.name}"
        if option.kind == "flag":
            return check(option.label, "option", id, value, name=option.name, title=option.help)
        if option.name in SLIDERS:
            control = slider("option", id, value, SLIDERS[option.name], name=option.name)
        elif option.kind == "whole":
            control = element(
                "input",
                type="number",
                id=id,
                name=option.name,
                min=int(option.low),
                value=value,
                placeholder="none",
                data_change="option",
            )
        else:
            control = element(
                "select",
                *self._choices(option, value),
                id=id,
                name=option.name,
                data_change="option",
            )
        return field(option.label, control, option.help)

    def _choices(self, option: Option, value: Any) -> list[Any]:
        session, names = self.session, list(option.choices)
        if option.name == "diagonals":
            names = [
                rule for rule in names if rule in ALGORITHMS[session.panes.current.algorithm].rules
            ]
            value = value or "clear"
        if option.name == "heuristic" and session.scene.grid.tiling != "square":
            names = [name for name in names if name not in SQUARE_HEURISTICS]
        labels = {name: LABELS.get(name, name.capitalize()) for name in names}
        if option.name == "heuristic":
            labels = {"": "Best fit"} | labels | {OWN: "Your own…"}
            value = OWN if session.panes.active in session.panes.expressions else value or ""
        if isinstance(value, MovementType):
            value = value.name
            labels.setdefault(value, value)
        return choices(labels, value)
