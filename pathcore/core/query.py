"""What an algorithm is handed.

An algorithm is a module with a generator `search(query) -> Slices[Result]`, and, if it builds
tables, `prepare(job) -> Slices[None]`. Both yield now and then so that the caller can pause,
and the caller may never resume: whatever is kept must be sound at every yield.
The map does not change under a running generator; after an edit the search is begun again.
"""

import math
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pathcore.core.options import Options
from pathcore.core.result import Result, Stats, Status, turning_points
from pathcore.core.trace import Trace
from pathcore.world.graph import GridGraph

T = TypeVar("T")
Slices = Generator[None, None, T]

SLICE = 2048  # expansions between yields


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
    # Both last from call to call of one Pathfinder. `memory` is never in two searches' hands at
    # once, and `shared` may be. Tables that suit every Pathfinder go in `graph.tables`.
    memory: dict[str, Any] = field(default_factory=dict)
    shared: dict[str, Any] = field(default_factory=dict)
    stats: Stats = field(default_factory=Stats)
    trace: Trace | None = None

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
        graph = self.graph
        cells = graph.cells(path)
        if graph.is_hex or len(cells) < 3:
            waypoints = turning_points(cells, graph.rule if graph.is_hex else None)
        else:  # the same, quicker: on a straight line an index is halfway between its neighbours
            triples = zip(cells[1:], path, path[1:], path[2:], strict=False)
            turns = [cell for cell, before, at, after in triples if at - before != after - at]
            waypoints = [cells[0], *turns, cells[-1]]
        return Result(Status.FOUND, graph.path_cost(path), cells, waypoints)

    def unreachable(self) -> Result:
        return Result(Status.UNREACHABLE, reason="No route joins the start to the goal.")

    def gave_up(self, reason: str = "") -> Result:
        spent = f"The budget of {self.stats.expanded:,} expansions ran out."
        return Result(Status.GAVE_UP, reason=f"{reason or spent} A path may still exist.")
