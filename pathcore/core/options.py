"""Every option of a search: its meaning, its default and what values it takes."""

import math
import operator
import reprlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Literal

import numpy as np

from pathcore.errors import InputError
from pathcore.limits import MAX_SIDE
from pathcore.world.cells import Cell, one_or_many, whole_cell
from pathcore.world.rules import DIAGONAL_RULES
from pathcore.world.terrain import WALKER, MovementType, checked_amount, movement_type

HEURISTICS = ("octile", "manhattan", "euclidean", "chebyshev", "zero", "landmarks")
SQUARE_HEURISTICS = ("octile", "manhattan", "chebyshev")  # meaningless on hexagons
Distance = Callable[[Any, Any], Any]  # of dx and dy, both positive


@dataclass(frozen=True)
class Options:
    """The options of one search, checked. OPTIONS says what each means."""

    diagonals: str | None = None
    heuristic: str | Distance | None = None
    weight: float = 1.0
    order: str = "straight-first"
    seed: int = 0
    cluster_size: int = 16
    levels: int = 1
    spacing: int | None = None
    straighten: bool = True
    waypoints: tuple[Cell, ...] | None = None
    smooth: bool = False
    closest: bool = False
    within: int = 0
    size: int = 1
    turn_cost: float = 0.0
    movement: MovementType = WALKER
    blocked: tuple[Cell, ...] = ()
    extra_costs: Mapping[Cell, float] = field(default_factory=dict)
    max_expansions: int | None = None
    trace: bool = False

    def with_those_of_a_query(self, values: Mapping[str, Any]) -> "Options":
        """Cells blocked or made dearer add to these. Any other option replaces its namesake."""
        extra_costs = Counter(self.extra_costs)
        extra_costs.update(values.get("extra_costs", {}))
        added = {"blocked": self.blocked + values.get("blocked", ()), "extra_costs": extra_costs}
        return replace(self, **{**values, **added})


DEFAULTS = Options()


@dataclass(frozen=True)
class Option:
    """How to check one option, and how to offer it in the page and on the command line."""

    name: str
    label: str
    kind: Literal["choice", "whole", "number", "flag", "cells", "cell costs", "movement"]
    help: str
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    tuning: bool = False  # means nothing to other algorithms, even at its default value
    per_query: bool = False  # may differ between the calls of one Pathfinder

    @property
    def default(self) -> Any:
        return getattr(DEFAULTS, self.name)

    def check(self, value: Any) -> Any:
        """The value in the form that Options holds."""
        match self.kind:
            case "choice":
                known = isinstance(value, str) and value in self.choices
                if known or (self.name == "heuristic" and callable(value)):
                    return value
                raise self._refusal(value, f"one of: {', '.join(self.choices)}")
            case "flag":
                if isinstance(value, bool | np.bool_):
                    return bool(value)
                raise self._refusal(value, "True or False")
            case "whole" | "number":
                return self._check_number(value)
            case "cells":
                return tuple(whole_cell(cell, f"{self.name} cell") for cell in one_or_many(value))
            case "cell costs":
                if isinstance(value, Mapping):
                    extras = (checked_amount(extra, "An extra cost") for extra in value.values())
                    return dict(zip(map(whole_cell, value), extras, strict=True))
                raise self._refusal(value, "a mapping from cell to an extra cost of 0 or more")
            case "movement":
                return movement_type(value)

    def _check_number(self, value: Any) -> float:
        span = f"from {self.low:g} to {self.high:g}" if self.high < math.inf else f"≥ {self.low:g}"
        try:
            if isinstance(value, Real) and not isinstance(value, bool):
                number = operator.index(value) if self.kind == "whole" else float(value)  # type: ignore[arg-type]
                if self.low <= number <= self.high and math.isfinite(number):
                    return number
        except (TypeError, OverflowError):
            pass
        raise self._refusal(value, f"a {'whole ' * (self.kind == 'whole')}number {span}")

    def _refusal(self, value: object, wanted: str) -> InputError:
        return InputError(f"{self.name}={reprlib.repr(value)} will not do. Give {wanted}.")


# fmt: off
OPTIONS = {option.name: option for option in (
    Option("diagonals", "Diagonals", "choice",
           "When a diagonal step is legal: never, past two clear sides (the default), "
           "past one corner, or always.", choices=DIAGONAL_RULES),
    Option("heuristic", "Heuristic", "choice",
           "The estimate of the distance left. The default fits the diagonal rule.",
           choices=HEURISTICS, tuning=True),
    Option("weight", "Weight", "number",
           "Multiplies the estimate. Above 1 is quicker, and may cost up to that many times the "
           "optimum.", high=1000),
    Option("order", "Neighbours", "choice", "The order in which neighbours are queued.",
           choices=("straight-first", "clockwise"), tuning=True),
    Option("seed", "Seed", "whole", "Fixes the random steps.", tuning=True),
    Option("cluster_size", "Cluster size", "whole", "The side of a cluster, in cells.",
           low=2, high=128, tuning=True),
    Option("levels", "Levels", "whole", "How many layers of clusters to stack.",
           low=1, high=4, tuning=True),
    Option("spacing", "Transition spacing", "whole",
           "Puts a transition every so many cells along an entrance.", low=1, high=128,
           tuning=True),
    Option("straighten", "Straighten", "flag", "Wins back the detours through transitions.",
           tuning=True),
    Option("waypoints", "Waypoints", "cells",
           "The nodes to route through. Without any, they are placed automatically."),
    Option("smooth", "Smooth the path", "flag",
           "Afterwards, skips each turn that a straight line can, never at a higher cost.",
           per_query=True),
    Option("closest", "Get as close as possible", "flag",
           "If the goal cannot be reached, ends at the nearest cell that can.", per_query=True),
    Option("within", "Stop within", "whole",
           "Stops this many steps from the goal, counted as on an empty grid.", per_query=True),
    Option("size", "Unit size", "whole",
           "The side of a square unit, placed by its top left cell. It pays for the dearest cell "
           "under it.", low=1, high=MAX_SIDE),
    Option("turn_cost", "Turn cost", "number", "Added at each change of heading.", per_query=True),
    Option("movement", "Movement", "movement",
           "Whose terrain costs apply: a walker's, a flier's or your own type's.",
           choices=("walker", "flier")),
    Option("blocked", "Blocked cells", "cells", "Cells to keep out of, without editing the map.",
           per_query=True),
    Option("extra_costs", "Dearer cells", "cell costs",
           "Adds to the cost of these cells, without editing the map.", per_query=True),
    Option("max_expansions", "Expansion budget", "whole",
           "Gives up after expanding this many nodes.", per_query=True),
    Option("trace", "Trace", "flag", "Records the search for replay, as result.trace.",
           per_query=True),
)}
# fmt: on


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The given options, each checked. None stands for an option left out."""
    for name in given.keys() - OPTIONS.keys():
        raise InputError(f"There is no option {name!r}. The options are: {', '.join(OPTIONS)}.")
    return {name: OPTIONS[name].check(value) for name, value in given.items() if value is not None}
