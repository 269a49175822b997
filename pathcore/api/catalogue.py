"""The catalogue: what each algorithm promises and accepts.

The page, the command line, the docs and the contract test all read it. To add an algorithm,
write a module with a `search(query)` generator (see `query.py`) and list it here.
"""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import MappingProxyType, ModuleType
from typing import Any, Literal

from pathcore.core.options import OPTIONS
from pathcore.errors import InputError, UnsupportedError
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIAGONAL_RULES, HEX_TILINGS

EVERYONE = ("diagonals", "smooth", "size", "movement", "max_expansions", "trace")
ONE_QUERY = ("blocked", "extra_costs")
LOOSE_GOAL = ("within", "closest")
ANY_RULE = DIAGONAL_RULES + HEX_TILINGS
WITH_DIAGONALS = ("clear", "corner", "always")


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    family: str
    promise: str
    own_options: tuple[str, ...] = ()  # beside those that EVERYONE takes
    rules: tuple[str, ...] = DIAGONAL_RULES
    optimal: bool = False  # no route from cell to cell is cheaper, under default options
    complete: bool = True  # finds a path whenever there is one
    mixed_costs: bool = True
    any_angle: bool = False
    repeatable: bool = True  # gives the same cells whatever was asked before
    queue: Literal["lowest f", "oldest", "newest", "none"] = "lowest f"  # which node goes next
    overlay: str = ""  # what its trace shows beside queue and expansions

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(name for name in OPTIONS if name in EVERYONE + self.own_options)

    @property
    def many_goals(self) -> bool:
        return "within" in self.own_options

    @cached_property
    def module(self) -> ModuleType:
        """Imported on first use, so that the page starts sooner."""
        folder = "any_angle." * self.any_angle + "reactive." * (self.family == "No planning")
        package = "fast." if self.name == "auto" else f"algorithms.{folder}"
        return import_module(f"pathcore.{package}{self.name.replace('-', '_')}")

    def check(self, options: Mapping[str, Any], rule: str) -> None:
        """Refuse an option or a rule that this algorithm cannot honour."""
        for name, value in options.items():
            option = OPTIONS[name]
            accepted = name in EVERYONE or name in self.own_options
            if not accepted and (option.tuning or value != option.default):
                able = [other.name for other in ALGORITHMS.values() if name in other.options]
                raise UnsupportedError(
                    f"{self.name} cannot honour the option {name}. Leave it out, "
                    f"or use {' or '.join(able[:3])}."
                )
        if rule not in self.rules:
            asked = "a hex grid" if rule in HEX_TILINGS else f"diagonals={rule!r}"
            raise UnsupportedError(f"{self.name} cannot search with {asked}. Use auto or astar.")

    def check_costs(self, graph: GridGraph) -> None:
        if not self.mixed_costs and not graph.is_uniform:
            raise UnsupportedError(
                f"{self.name} needs every passable cell to cost the same, and this map mixes "
                f"costs. Use {'theta' if self.any_angle else 'auto or astar'}."
            )


_FLEXIBLE = ONE_QUERY + LOOSE_GOAL

# fmt: off
ALGORITHMS: Mapping[str, Algorithm] = MappingProxyType({entry.name: entry for entry in (
    Algorithm("auto", "Auto", "Optimal",
              "Always the cheapest route, by the fastest exact method for this map.",
              (*_FLEXIBLE, "turn_cost"), ANY_RULE, optimal=True, repeatable=False),
    Algorithm("astar", "A*", "Optimal",
              "Dijkstra's answer for far less work, by estimating the distance left.",
              (*_FLEXIBLE, "turn_cost", "heuristic", "weight"), ANY_RULE, optimal=True),
    Algorithm("dijkstra", "Dijkstra", "Optimal",
              "Always the cheapest route, found by looking in every direction.",
              (*_FLEXIBLE, "turn_cost"), ANY_RULE, optimal=True),
    Algorithm("bidirectional", "Bidirectional A*", "Optimal",
              "The cheapest route, searched from both ends until neither can do better.",
              ONE_QUERY, ANY_RULE, optimal=True, overlay="the search from the goal"),
    Algorithm("ida", "IDA*", "Optimal",
              "The cheapest route with no queue, at the price of starting over and over.",
              ONE_QUERY, ANY_RULE, optimal=True, complete=False, queue="none",
              overlay="each pass and its bound"),
    Algorithm("jps", "Jump point search", "Optimal",
              "A*'s answer on uniform ground, leaping past cells that cannot matter.",
              rules=DIAGONAL_RULES, optimal=True, mixed_costs=False,
              overlay="jump points and scans"),

    Algorithm("bfs", "Breadth-first", "Blind to costs",
              "The fewest steps, whatever they cost.",
              (*_FLEXIBLE, "order"), ANY_RULE, queue="oldest"),
    Algorithm("dfs", "Depth-first", "Blind to costs",
              "Finds a route if there is one, however absurd.",
              _FLEXIBLE, ANY_RULE, queue="newest"),
    Algorithm("greedy", "Greedy best-first", "Blind to costs",
              "Always tries the cell nearest the goal: quick, and fooled by a pocket.",
              _FLEXIBLE, ANY_RULE),
    Algorithm("greedy-step", "Greedy by step", "Blind to costs",
              "Prefers any step that heads for the goal: quick, with long detours.",
              _FLEXIBLE, ANY_RULE),

    Algorithm("bounce", "Bounce", "No planning",
              "Heads for the goal and steps at random when blocked. It may never arrive.",
              (*ONE_QUERY, "seed"), complete=False, queue="none"),
    Algorithm("wall-follow", "Wall follower", "No planning",
              "Heads for the goal and feels its way round obstacles, by a silly route.",
              ONE_QUERY, complete=False, queue="none"),

    Algorithm("hpa", "HPA*", "Large and changing maps",
              "Plans between clusters, then fills in: very fast and nearly optimal.",
              ("cluster_size", "levels", "spacing", "straighten"),
              overlay="clusters, transitions and their edges"),
    Algorithm("dstar-lite", "D* Lite", "Large and changing maps",
              "The cheapest route, repaired and not redone when the map changes.",
              optimal=True, repeatable=False, overlay="the cells repaired"),

    Algorithm("theta", "Theta*", "Any angle",
              "A* that cuts straight to any cell that it can see.",
              ONE_QUERY, WITH_DIAGONALS, any_angle=True, overlay="parent links and sight checks"),
    Algorithm("lazy-theta", "Lazy Theta*", "Any angle",
              "Theta* with far fewer sight checks, each put off until it matters.",
              ONE_QUERY, WITH_DIAGONALS, any_angle=True, overlay="parent links and sight checks"),
    Algorithm("visibility", "Visibility graph", "Any angle",
              "The true shortest route on uniform ground, bending only at walls' corners.",
              rules=WITH_DIAGONALS, mixed_costs=False, any_angle=True,
              overlay="corners and the lines between them"),
    Algorithm("quadtree", "Quadtree", "Any angle",
              "Searches big squares of one terrain in place of their cells.",
              rules=WITH_DIAGONALS, any_angle=True, overlay="the squares"),
    Algorithm("waypoints", "Waypoints", "Any angle",
              "Hops between a few points that see each other, yours or automatic.",
              ("waypoints",), WITH_DIAGONALS, any_angle=True, overlay="the waypoint graph"),
)})
# fmt: on


def algorithm_named(name: object) -> Algorithm:
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise InputError(
            f"There is no algorithm {reprlib.repr(name)}. Choose from: {', '.join(ALGORITHMS)}."
        )
    return ALGORITHMS[name]
