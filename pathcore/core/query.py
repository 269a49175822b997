"""One question on a grid graph, by index: what a problem is made from, and a tuned loop is handed.

A tuned loop is a function of a query that gives a Result in slices. A builder of tables is a
function of a job.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from pathcore.core.options import Options
from pathcore.core.result import Result, Stats, Status, gave_up, turning_points, unreachable
from pathcore.core.slices import Slices, drain
from pathcore.core.trace import Trace
from pathcore.world.cells import Cell, Point
from pathcore.world.graph import GridGraph

if TYPE_CHECKING:
    from pathcore.core.heuristics import Heuristic

T = TypeVar("T")
Build = Callable[[GridGraph], Slices[T]]

SLICE = 256  # expansions between yields
LONG_ROUTE = 1024  # cells


def known_table(graph: GridGraph, build: Build[T]) -> T | None:
    """The table that `build` makes of this graph, if it has been made."""
    return graph.tables.get(build)


def table_of(graph: GridGraph, build: Build[T]) -> Slices[T]:
    """The same, made now if need be. A graph never changes, so its tables are never stale."""
    if build not in graph.tables:
        graph.tables[build] = yield from build(graph)
    table: T = graph.tables[build]
    return table


@dataclass(kw_only=True)
class Job:
    """The setting for building tables, with or without a query."""

    graph: GridGraph
    options: Options
    # What outlives an edit: for all searches of this grid under this rule, and for one Pathfinder.
    shared: dict[Any, Any] = field(default_factory=dict)
    own: dict[Any, Any] = field(default_factory=dict)
    stats: Stats = field(default_factory=Stats)
    trace: Trace | None = None

    def table(self, build: Build[T]) -> Slices[T]:
        """`table_of` the graph without its blocked cells, with the time counted as building."""
        graph = self.graph.base or self.graph
        return known_table(graph, build) or (yield from self.building(table_of(graph, build)))

    def building(self, slices: Slices[T]) -> Slices[T]:
        """Run the build of a table, counting its time apart from the query's."""
        before, spent = self.stats.build_seconds, 0.0
        while True:
            began = time.perf_counter()
            try:
                next(slices)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            finally:
                spent += time.perf_counter() - began
                self.stats.build_seconds = before + spent
            yield


@dataclass(kw_only=True)
class Query(Job):
    """One question. Cells are the graph's indices; the start is passable and is not a target."""

    start: int
    goals: tuple[int, ...]  # what estimates aim at
    targets: frozenset[int]  # reaching any of these ends the search; all are passable
    within: int = 0  # no target is more steps than this from its goal
    landmarks: "Heuristic | None" = None  # with heuristic="landmarks", once they are built
    patience: float = math.inf  # the expansions, in all, after which `auto` tries its next method

    @property
    def goal(self) -> int:
        """The only goal, for algorithms that take just one."""
        return self.goals[0]

    def budget(self) -> float:
        """How many more nodes may be expanded."""
        limit = self.options.max_expansions
        return (self.patience if limit is None else min(limit, self.patience)) - self.stats.expanded

    def found(self, path: Sequence[int]) -> Result:
        """The result for a chain of neighbouring cells."""
        if len(path) > LONG_ROUTE + 2:
            return drain(self.finding(path))
        graph = self.graph
        cells = graph.cells(path)
        if graph.portals_from:
            waypoints = _legs_between_portals(graph, path)
        elif graph.is_hex or len(cells) < 3:
            waypoints = turning_points(cells, graph.tiling)
        else:  # the same, quicker: on a straight line an index is halfway between its neighbours
            triples = zip(cells[1:], path, path[1:], path[2:], strict=False)
            turns = [cell for cell, before, at, after in triples if at - before != after - at]
            waypoints = [cells[0], *turns, cells[-1]]
        return Result(Status.FOUND, graph.path_cost(path), cells, waypoints)

    def finding(self, path: Sequence[int]) -> Slices[Result]:
        """`found`, in slices if the route is long."""
        if len(path) <= LONG_ROUTE + 2:
            return self.found(path)
        cells, cost = self.graph.cells(path[:2]), self.graph.path_cost(path[:2])
        waypoints: list[Point] = [cells[0]]
        for first in range(0, len(path) - 2, LONG_ROUTE):
            yield
            piece = path[first : first + LONG_ROUTE + 2]  # its first step is the last one's last
            part = self.found(piece)
            cells += part.cells[2:]
            waypoints += part.waypoints[1:-1]
            cost += self.graph.path_cost(piece[1:])
        return Result(Status.FOUND, cost, cells, [*waypoints, cells[-1]])

    def unreachable(self) -> Result:
        return unreachable()

    def gave_up(self, reason: str = "") -> Result:
        return gave_up(self.stats, reason)


def _legs_between_portals(graph: GridGraph, path: Sequence[int]) -> list[Cell]:
    """The waypoints of a route on a map with portals. Both ends of a portal are among them."""
    jumps = [
        step
        for step, (here, there) in enumerate(pairwise(path), 1)
        if here in graph.portals_from
        and graph.step_cost(here, there) < graph.walking_cost(here, there)
    ]
    legs = (graph.cells(path[first:end]) for first, end in pairwise([0, *jumps, len(path)]))
    return [cell for leg in legs for cell in turning_points(leg, graph.tiling)]
