"""A control for each option of the active pane's algorithm, built from the library's list."""

from typing import Any

from pathcore import OPTIONS, Algorithm, MovementType
from pathcore.api.compatibility import applies
from pathcore.core.options import Option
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
from workbench.model.changes import Topic
from workbench.model.search.errors import value_label
from workbench.model.search.panes import has_distances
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
REVISITS = {
    "if-cheaper": "If cheaper",
    "never": "Never (strict closed list)",
    "always": "Always (tree search)",
}
WHEN_EMPTY = {"climb": "no limit", "drop": "no limit", "uphill_cost": "0", "diagonal_cost": "√2"}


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
        if is_final:
            self.session.say("")
        # An input shows its value already, and a rebuild would end a slider's drag.
        if control.tagName == "INPUT" and self._built and self._built[0] == self._offered:
            self._built = self._shape
        if control.value == OWN:
            self.refresh({"scene"})
            by_id("expression").focus()

    @property
    def _offered(self) -> list[str]:
        pane, world = self.session.panes.current, self.session.scene.world
        return [
            name
            for name, option in OPTIONS.items()
            if option.kind not in ("cells", "cell costs")
            and name != "trace"
            and applies(name, pane.algorithm, world, pane.options)
            and not (pane.own and name in ("seed", "depth_limit"))
            and (name != "order" or not pane.own or name in pane.own.defaults)
        ]

    @property
    def _shape(self) -> tuple[Any, ...]:
        """All that the controls are built from."""
        pane, world = self.session.panes.current, self.session.scene.world
        kind = type(world), getattr(world, "tiling", "")
        return self._offered, pane.method, pane.setup.options, kind, pane.expression is None

    def _is_up_front(self, option: Option) -> bool:
        if not has_distances(self.session.scene.world):  # a graph has few, and they are an exam's
            return option.name not in ("weight", "max_expansions")
        return option.tuning or option.name in UP_FRONT

    def refresh(self, changed: set[Topic]) -> None:
        if "scene" not in changed:
            return
        panes = self.session.panes
        in_use = sum(not self._is_up_front(OPTIONS[name]) for name in panes.current.options)
        set_text("more-summary", "More options" + f" ({in_use} set)" * bool(in_use))
        expression = panes.current.expression
        by_id("own-heuristic").hidden = expression is None
        if by_id("expression").value != (expression or ""):
            by_id("expression").value = expression or ""

        if (shape := self._shape) == self._built:
            return
        self._built = shape
        offered = [OPTIONS[name] for name in shape[0]]
        fill("options", map(self._control, filter(self._is_up_front, offered)))
        fill(
            "more-options", [self._control(each) for each in offered if not self._is_up_front(each)]
        )

    def _control(self, option: Option) -> Any:
        panes = self.session.panes
        setup, name, id = panes.current.setup, option.name, f"option-{option.name}"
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
        pane, world = self.session.panes.current, self.session.scene.world
        entry, name = pane.algorithm, option.name
        labels = {
            choice: value_label(choice)
            for choice in option.choices
            if choice == value or applies(name, entry, world, pane.options, choice)
        }
        if name == "revisit":
            labels = {choice: REVISITS[choice] for choice in labels}
        if name in ("diagonals", "order"):
            value = value or entry.defaults.get(
                name, "clear" if name == "diagonals" else "clockwise"
            )
        if name == "heuristic":
            own = {OWN: "Your own…"} if has_distances(world) else {}
            labels = {"": usual_heuristic(entry, world, pane.options)} | labels | own
            value = (value or "") if pane.expression is None else OWN
        if isinstance(value, MovementType):
            value = value.name
            labels.setdefault(value, value)
        return choices(labels, value)


def usual_heuristic(entry: Algorithm, world: Any, options: dict[str, Any]) -> str:
    if not has_distances(world):
        return "The graph's h"
    if "heuristic" in entry.defaults or entry.any_angle:
        return "Straight line"
    if world.tiling != "square":
        return "Hex steps (best fit)"
    return f"{'Manhattan' if options.get('diagonals') == 'never' else 'Octile'} (best fit)"
