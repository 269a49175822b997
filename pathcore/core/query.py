"""One question on a grid graph, by index: what a problem is made from, and a tuned loop is handed.

A tuned loop is a generator of a query that returns a Result, and a builder of tables is one of a
job. Both yield about every half millisecond so that the caller can pause, and the caller may
never resume: whatever is kept must be sound at every yield.
The map does not change under a running generator; after an edit the search is begun again.
"""

import math
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

from pathcore.core.options import Options
from pathcore.core.result import NO_ROUTE, Result, Stats, Status, gave_up_because, turning_points
from pathcore.core.tables import Cache, Store
from pathcore.core.trace import Trace
from pathcore.world.cells import Cell, Point
from pathcore.world.graph import GridGraph

if TYPE_CHECKING:
    from pathcore.core.heuristics import Heuristic

T = TypeVar("T")
Slices = Generator[None, None, T]

SLICE = 256  # expansions between yields
LONG_ROUTE = 1024  # cells
SLICE_SECONDS = 0.0004  # between yields, for a loop that goes by the clock


def drain(slices: Slices[T]) -> T:
    """Run a sliced computation to its end."""
    try:
        while True:
            next(slices)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


@dataclass(kw_only=True)
class Job:
    """The setting for building tables, with or without a query."""

    graph: GridGraph
    options: Options
    own_tables: Store = field(default_factory=dict)  # the Pathfinder's; the graph has the rest
    stats: Stats = field(default_factory=Stats)
    trace: Trace | None = None

    def table(self, cache: Cache[T], build: Callable[[GridGraph], Slices[T]]) -> Slices[T]:
        """The graph's table of this kind, built now unless the cache has one that is true."""
        table = cache.get(self.graph)
        if table is None:
            table = cache.put(self.graph, (yield from self.building(build(self.graph))))
        return table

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

    @property
    def goal(self) -> int:
        """The only goal, for algorithms that take just one."""
        return self.goals[0]

    def budget(self, default: float = math.inf) -> float:
        """How many more nodes may be expanded."""
        limit = self.options.max_expansions
        return (default if limit is None else limit) - self.stats.expanded

    def found(self, path: Sequence[int]) -> Result:
        """The result for a chain of neighbouring cells."""
        if len(path) > LONG_ROUTE + 2:
            return drain(self.finding(path))
        graph = self.graph
        cells = graph.cells(path)
        if graph.portals_from:
            waypoints = _legs_between_portals(graph, path)
        elif graph.is_hex or len(cells) < 3:
            waypoints = turning_points(cells, graph.rule if graph.is_hex else None)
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
        return Result(Status.UNREACHABLE, reason=NO_ROUTE)

    def gave_up(self, reason: str = "") -> Result:
        return Result(Status.GAVE_UP, reason=gave_up_because(reason, self.stats))


def _legs_between_portals(graph: GridGraph, path: Sequence[int]) -> list[Cell]:
    """The waypoints of a route on a map with portals. Both ends of a portal are among them."""
    jumps = [
        step
        for step, (here, there) in enumerate(pairwise(path), 1)
        if here in graph.portals_from
        and graph.step_cost(here, there) < graph.walking_cost(here, there)
    ]
    tiling = graph.rule if graph.is_hex else None
    legs = (graph.cells(path[first:end]) for first, end in pairwise([0, *jumps, len(path)]))
    return [cell for leg in legs for cell in turning_points(leg, tiling)]
