"""An entry of the catalogue: an algorithm's functions, its promise, and what it supports."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import Any

from pathcore.core.events import QueueOrder
from pathcore.core.options import OPTIONS
from pathcore.world.rules import DIAGONAL_RULES

EVERYONE = (
    *("diagonals", "size", "movement", "climb", "drop", "uphill_cost"),
    *("smooth", "radius", "max_expansions", "trace"),
)
STEP_RULES = ("fences", "cliffs", "slopes", "portals")  # cliffs come of `climb` and `drop`


@dataclass(frozen=True)
class Algorithm:
    """Functions are named as "module:name", and imported on first use so that the page starts soon.

    `textbook(problem)` is the algorithm as it is taught, and is what runs when it is traced.
    One that is too large for a single function has `phased(query)` in its place.
    `tuned(query)` is a twin of the textbook form for untraced runs, kept only where it is at least
    three times as fast. `tuned_on_graphs(problem)` is the same for a graph.
    `builder(job)` makes tables.
    """

    name: str
    title: str
    family: str
    promise: str
    own_options: tuple[str, ...] = ()  # beside those that EVERYONE takes
    rules: tuple[str, ...] = DIAGONAL_RULES  # the diagonal rules and hex tilings that it honours
    textbook: str | Callable[..., Any] = ""
    phased: str = ""
    tuned: str = ""
    tuned_on_graphs: str = ""
    builder: str = ""
    step_rules: tuple[str, ...] = ()  # those of STEP_RULES that it honours
    defaults: Mapping[str, Any] = field(default_factory=dict, hash=False)  # its own, of options
    optimal: bool = False  # no route from cell to cell is cheaper, under default options
    complete: bool = True  # finds a path whenever there is one
    mixed_costs: bool = True
    any_graph: bool = False  # needs no geometry, so that it can search a user's graph
    any_angle: bool = False
    keeps_radius: bool = False  # honours `radius` without `smooth`
    repairs: bool = False  # keeps a search or tables for one Pathfinder, and repairs them
    repeatable: bool = True  # gives the same cells whatever was asked before
    queue: QueueOrder = "lowest f"
    also_called: tuple[str, ...] = ()
    overlay: str = ""  # what its trace shows beside queue and expansions

    @cached_property
    def options(self) -> tuple[str, ...]:
        return tuple(name for name in OPTIONS if name in EVERYONE + self.own_options)

    @property
    def is_users(self) -> bool:
        return callable(self.textbook)

    @property
    def function(self) -> Callable[..., Any]:
        """What a traced search runs."""
        textbook = self.textbook
        return textbook if callable(textbook) else named(textbook or self.phased)


@cache
def named(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = resolve_name(f"pathcore.{name}")
    return function
