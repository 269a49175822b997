"""A control for each option of the active pane's algorithm, built from the library's list."""

from typing import Any

from pathcore import ALGORITHMS, OPTIONS, MovementType
from pathcore.api.compatibility import takes_many_goals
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
from workbench.model.search.errors import value_label
from workbench.model.search.panes import applies
from workbench.model.topics import Topic
from workbench.panels.editing.toolbar import tool_buttons
from workbench.panels.panel import Panel

OWN = "own"
UP_FRONT = ("diagonals", "weight")  # with those that tune one algorithm; the rest fold away
SLIDERS = {
    "weight": (0, 5, 0.05),
    "cluster_size": (2, 64, 1),
    "levels": (1, 4, 1),
    "within": (0, 12, 1),
    "size": (1, 6, 1),
    "turn_cost": (0, 5, 0.25),
    "radius": (0, 0.5, 0.025),
}
WHEN_EMPTY = {"climb": "no limit", "drop": "no limit", "uphill_cost": "0", "diagonal_cost": "√2"}


def _is_up_front(option: Option) -> bool:
    return option.tuning or option.name in UP_FRONT


class Options(Panel):
    def bind(self, events: Events) -> None:
        self._built: tuple[Any, ...] | None = None
        events.on(
            "input",
            option=lambda control: self._set(control, is_final=False),
            expression=lambda control: self.session.panes.set_expression(control.value),
        )
        events.on("change", option=self._set)

    def _set(self, control: Any, is_final: bool = True) -> None:
        panes, option = self.session.panes, OPTIONS[control.name]
        value: Any = control.value or None
        if control.type == "checkbox":
            value = control.checked
        elif option.kind in ("whole", "number"):
            value = slider_value(control) if control.type == "range" else typed_number(control)
            if option.kind == "whole" and value is not None and value.is_integer():
                value = int(value)
        elif option.name == "heuristic":
            panes.set_expression("" if value == OWN else None)
            value = None if value == OWN else value
        panes.set_option(option.name, value, is_final)
        # An input shows its value already, and a rebuild would end a slider's drag.
        if control.tagName == "INPUT" and self._built and self._built[0] == self._offered:
            self._built = self._shape
        if control.value == OWN:
            self.refresh({"scene"})
            by_id("expression").focus()

    @property
    def _offered(self) -> list[str]:
        pane, tiling = self.session.panes.current, self.session.scene.grid.tiling
        inherited = own.defaults if (own := self.session.code.own) else {}
        return [
            name
            for name, option in OPTIONS.items()
            if option.kind not in ("cells", "cell costs")
            and name != "trace"
            and (applies(name, pane, tiling) or name in inherited)
        ]

    @property
    def _shape(self) -> tuple[Any, ...]:
        """All that the controls are built from."""
        panes = self.session.panes
        setup, has_own = panes.setup(panes.active), panes.expression(panes.active) is not None
        return (
            self._offered,
            setup.algorithm,
            setup.options,
            self.session.scene.grid.tiling,
            has_own,
        )

    def refresh(self, changed: set[Topic]) -> None:
        if "scene" not in changed:
            return
        panes = self.session.panes
        in_use = sum(not _is_up_front(OPTIONS[name]) for name in panes.current.options)
        set_text("more-summary", "More options" + f" ({in_use} set)" * bool(in_use))
        expression = panes.expression(panes.active)
        by_id("own-heuristic").hidden = expression is None
        if by_id("expression").value != (expression or ""):
            by_id("expression").value = expression or ""

        if (shape := self._shape) == self._built:
            return
        self._built = shape
        offered, entry = [OPTIONS[name] for name in shape[0]], ALGORITHMS[panes.current.algorithm]
        fill("options", map(self._control, filter(_is_up_front, offered)))
        fill("more-options", [self._control(each) for each in offered if not _is_up_front(each)])
        tools = ["@goal"] * takes_many_goals(entry) + ["@blocked", "@costlier"] * (
            "blocked" in entry.options
        )
        fill("mark-tools", tool_buttons(tools))

    def _control(self, option: Option) -> Any:
        panes = self.session.panes
        setup, name, id = panes.setup(panes.active), option.name, f"option-{option.name}"
        value = setup.options.get(name, option.default)
        if option.kind == "flag":
            return check(option.label, "option", id, value, name=name, title=option.help)
        if name in SLIDERS:
            control = slider("option", id, value, SLIDERS[name], name=name)
        elif option.kind in ("whole", "number"):
            control = element(
                "input",
                type="number",
                id=id,
                name=name,
                min=f"{option.low:g}",
                step="any" if option.kind == "number" else 1,
                value=None if value is None else f"{value:.10g}",
                placeholder=WHEN_EMPTY.get(name, "none"),
                data_change="option",
            )
        else:
            options = self._choices(option, value)
            control = element("select", *options, id=id, name=name, data_change="option")
        return field(option.label, control, option.help)

    def _choices(self, option: Option, value: Any) -> list[Any]:
        session, names = self.session, list(option.choices)
        entry = ALGORITHMS[session.panes.current.algorithm]
        if option.name == "diagonals":
            names, value = [rule for rule in names if rule in entry.rules], value or "clear"
        if option.name == "heuristic" and session.scene.grid.tiling != "square":
            names = [name for name in names if name not in SQUARE_HEURISTICS]
        labels = {name: value_label(name) for name in names}
        if option.name == "order":
            value = value or entry.defaults.get("order", "clockwise")
        if option.name == "heuristic":
            usual = "Straight line" if "heuristic" in entry.defaults else "Best fit"
            labels = {"": usual} | labels | {OWN: "Your own…"}
            is_typed = session.panes.expression(session.panes.active) is not None
            value = OWN if is_typed else value or ""
        if isinstance(value, MovementType):
            value = value.name
            labels.setdefault(value, value)
        return choices(labels, value)
