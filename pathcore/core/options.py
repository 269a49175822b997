"""Every option of a search, declared once: its type, default and meaning, and what it accepts."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from types import MappingProxyType
from typing import Any, Literal

import numpy as np

from pathcore.core.ties import TIES
from pathcore.errors import InputError, UnsupportedError
from pathcore.limits import MAX_HEIGHT, MAX_SIDE
from pathcore.world.cells import Cell, one_or_many, whole_cell
from pathcore.world.grid import Grid
from pathcore.world.rules import DIAGONAL_RULES
from pathcore.world.terrain import WALKER, MovementType, checked_amount, movement_type, span_of

HEURISTICS = ("octile", "manhattan", "euclidean", "chebyshev", "zero", "landmarks")
SQUARE_HEURISTICS = ("octile", "manhattan", "chebyshev")  # meaningless on hexagons
Distance = Callable[[Any, Any], Any]  # of dx and dy, both positive


@dataclass(frozen=True)
class Option:
    """How to check one option, and how to offer it in the page and on the command line."""

    default: Any
    label: str
    kind: Literal["choice", "whole", "number", "flag", "cells", "cell costs", "movement"]
    help: str
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    tuning: bool = False  # means nothing to other algorithms, even at its default value
    of_method: bool = False  # changes how an answer is found, and not what is asked
    per_query: bool = False  # may differ between the calls of one Pathfinder
    name: str = ""

    def __set_name__(self, owner: type, name: str) -> None:
        """Declared in Options, it joins OPTIONS and leaves its default in its place."""
        OPTIONS[name] = replace(self, name=name, of_method=self.of_method or self.tuning)
        setattr(owner, name, self.default)

    def check(self, value: Any, grid: Grid | None = None) -> Any:
        """The value in the form that Options holds. Given a grid, cells must be on it."""
        match self.kind:
            case "choice":
                known = isinstance(value, str) and value in self.choices
                if known or (self.name == "heuristic" and callable(value)):
                    return value
                raise self._error(value, f"one of: {', '.join(self.choices)}")
            case "flag":
                if isinstance(value, bool | np.bool_):
                    return bool(value)
                raise self._error(value, "True or False")
            case "whole" | "number":
                return self._check_number(value)
            case "cells":
                role = f"{self.name} cell"
                if grid:
                    return tuple(grid.cells(value, role))
                return tuple([whole_cell(cell, role) for cell in one_or_many(value, role)])
            case "cell costs":
                if isinstance(value, Mapping):
                    extras = (checked_amount(extra, "An extra cost") for extra in value.values())
                    return dict(
                        zip(map(grid.cell if grid else whole_cell, value), extras, strict=True)
                    )
                raise self._error(value, "a mapping from cell to an extra cost of 0 or more")
            case "movement":
                return movement_type(value)

    def _check_number(self, value: Any) -> float:
        is_whole = self.kind == "whole"
        if isinstance(value, Integral if is_whole else Real) and not isinstance(value, bool):
            number: Any = value
            if number == math.inf and self.name in ("climb", "drop"):
                return math.inf  # lifts a movement type's limit
            if self.low <= number <= min(self.high, 1e300):
                return int(number) if is_whole else float(number)
        raise self._error(value, f"a {'whole ' * is_whole}number {span_of(self.low, self.high)}")

    def _error(self, value: object, wanted: str) -> InputError:
        return InputError(
            "bad-option-value",
            "{option} cannot be {value:short}. Give {wanted}.",
            option=self.name,
            value=value,
            wanted=wanted,
        )


OPTIONS: dict[str, Option] = {}
_option: Callable[..., Any] = Option  # which, to a type checker, gives each option's own type


class Options:
    """The options of one search, checked. An instance holds only those that were given."""

    # fmt: off
    diagonals: str | None = _option(
        None, "Diagonals", "choice",
        "When a diagonal step is legal: never, past two clear sides (the default), "
        "past one corner, or always.", choices=DIAGONAL_RULES)
    heuristic: str | Distance | None = _option(
        None, "Heuristic", "choice",
        "The estimate h of the distance left. The default fits the diagonal rule.",
        choices=HEURISTICS, tuning=True)
    weight: float = _option(
        1.0, "Weight", "number",
        "Multiplies the heuristic. Above 1 is quicker, and may cost up to that many times the "
        "optimum.", high=1000, of_method=True)
    order: str | None = _option(
        None, "Neighbours", "choice", "The order in which neighbours are queued.",
        choices=("straight-first", "clockwise"), tuning=True)
    ties: str = _option(
        "last", "Ties", "choice",
        "Which of two nodes that tie goes first: the last queued, the first, or the first by name.",
        choices=TIES, of_method=True, per_query=True)
    revisit: str = _option(
        "if-cheaper", "Revisit", "choice",
        "When a node may be expanded again: if it is reached more cheaply, never (a strict closed "
        "list), or always (tree search).", choices=("if-cheaper", "never", "always"),
        of_method=True, per_query=True)
    depth_limit: int | None = _option(
        None, "Depth limit", "whole", "Gives up after the pass that goes this many steps deep.",
        tuning=True)
    seed: int = _option(0, "Seed", "whole", "Fixes the random steps.", tuning=True)
    cluster_size: int = _option(
        16, "Cluster size", "whole", "The side of a cluster, in cells.",
        low=2, high=128, tuning=True)
    levels: int = _option(
        1, "Levels", "whole", "How many layers of clusters to stack.", low=1, high=4, tuning=True)
    spacing: int | None = _option(
        None, "Transition spacing", "whole",
        "Puts a transition every so many cells along an entrance.", low=1, high=128, tuning=True)
    straighten: bool = _option(
        True, "Straighten", "flag", "Wins back the detours through transitions.", tuning=True)
    waypoints: tuple[Cell, ...] | None = _option(
        None, "Waypoints", "cells",
        "The nodes to route through. Without any, they are placed automatically.", of_method=True)
    smooth: bool = _option(
        False, "Smooth the path", "flag",
        "Afterwards, skips each turn that a straight line can, never at a higher cost.",
        of_method=True, per_query=True)
    radius: float = _option(
        0.0, "Unit radius", "number",
        "Keeps a round unit's straight lines this far from walls, in cells.",
        high=0.5, of_method=True, per_query=True)
    closest: bool = _option(
        False, "Get as close as possible", "flag",
        "If the goal cannot be reached, ends at the nearest cell that can.", per_query=True)
    within: int = _option(
        0, "Stop within", "whole",
        "Stops this many steps from the goal, counted as on an empty grid.", per_query=True)
    in_sight: bool = _option(
        False, "Only in sight", "flag",
        "When stopping short of the goal, stops only where it can see the goal.", per_query=True)
    size: int = _option(
        1, "Unit size", "whole",
        "The side of a square unit, placed by its top left cell. It pays for the costliest cell "
        "under it.", low=1, high=MAX_SIDE)
    turn_cost: float = _option(
        0.0, "Turn cost", "number", "Added at each change of heading.", per_query=True)
    movement: MovementType = _option(
        WALKER, "Movement", "movement",
        "Whose terrain costs apply: a walker's, a flier's or your own type's.",
        choices=("walker", "flier"))
    climb: float | None = _option(
        None, "Climb", "number", "The most that a step may rise. By default there is no limit.")
    drop: float | None = _option(
        None, "Drop", "number", "The most that a step may fall. By default there is no limit.")
    uphill_cost: float | None = _option(
        None, "Uphill cost", "number", "Added to a step for each unit of height that it rises.",
        high=MAX_HEIGHT)
    diagonal_cost: float | None = _option(
        None, "Diagonal cost", "number",
        "The length of a diagonal step: √2 by default, and 1 in a roguelike.", low=1, high=2)
    blocked: tuple[Cell, ...] = _option(
        (), "Blocked cells", "cells", "Cells to keep out of, without editing the map.",
        per_query=True)
    extra_costs: Mapping[Cell, float] = _option(
        MappingProxyType({}), "Costlier cells", "cell costs",
        "Adds to the cost of these cells, without editing the map.", per_query=True)
    max_expansions: int | None = _option(
        None, "Expansion limit", "whole", "Gives up after expanding this many nodes.",
        of_method=True, per_query=True)
    trace: bool = _option(
        False, "Trace", "flag", "Records the search for replay, as result.trace.",
        of_method=True, per_query=True)
    # fmt: on

    def __init__(self, **given: Any) -> None:
        self.__dict__.update(given)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("Options cannot be changed. Make another Pathfinder.")

    def __repr__(self) -> str:
        return f"Options({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    @property
    def suit_a_twin(self) -> bool:
        """Whether an algorithm's tuned twin can run in place of its textbook form."""
        is_by_hand = self.ties != "last" or self.revisit != "if-cheaper"
        return not (self.trace or self.turn_cost or is_by_hand)

    def with_those_of_a_query(self, values: Mapping[str, Any]) -> "Options":
        """Cells blocked or made costlier add to these. Any other option replaces its namesake."""
        merged = {**vars(self), **values}
        if self.blocked and "blocked" in values:
            merged["blocked"] = self.blocked + values["blocked"]
        if self.extra_costs and "extra_costs" in values:
            merged["extra_costs"] = extra_costs = dict(self.extra_costs)
            for cell, extra in values["extra_costs"].items():
                extra_costs[cell] = extra_costs.get(cell, 0) + extra
        return Options(**merged)


DEFAULTS = Options()


def check_names(given: Iterable[str], known: Collection[str], also: Iterable[str] = ()) -> None:
    """Refuse an option that is not `known`. `also` are the caller's own, for the message."""
    for name in given:
        if name not in known:
            raise (UnsupportedError if name in OPTIONS else InputError)(
                "unknown-option",
                "There is no option {name:short} here. The options are: {known}.",
                name=name,
                known=", ".join([*known, *also]),
            )


def checked(given: Mapping[str, Any], world: object = None) -> dict[str, Any]:
    """The given options, each checked. None stands for an option left out."""
    check_names(given, OPTIONS)
    grid = world if isinstance(world, Grid) else None
    return {
        name: OPTIONS[name].check(value, grid) for name, value in given.items() if value is not None
    }
