"""The front door: check a request, hand it to an algorithm, and finish its result."""

import math
import time
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pathcore.api.catalogue import algorithm_named
from pathcore.api.closest import nearest_reachable
from pathcore.core.memory import Memory, last_used
from pathcore.core.options import OPTIONS, SQUARE_HEURISTICS, Options, checked
from pathcore.core.query import Job, Query, Slices, drain
from pathcore.core.result import Result, Stats, Status
from pathcore.core.trace import Trace
from pathcore.errors import InputError, UnsupportedError
from pathcore.world.cells import Box, Cell, one_or_many
from pathcore.world.graph import GridGraph, graph_for
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.rules import rule_for, steps_apart
from pathcore.world.terrain import BLOCKED

Goal = Cell | Iterable[Cell]


def find_path(
    grid: Grid, start: Cell, goal: Goal, algorithm: str = "auto", **options: Any
) -> Result:
    """Find a route from `start` to `goal`, or to the cheapest of a list of goals.

    No path is a result, with a cost of inf. Tables are kept between calls on one grid.

    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> find_path(grid, (0, 0), (3, 2), diagonals="never").cost
    5.0
    >>> find_path(grid, (0, 0), (2, 0)).status
    'goal-blocked'
    """
    finder = Pathfinder(grid, algorithm, **options)
    chosen = finder.options
    settings = algorithm, chosen.cluster_size, chosen.levels, chosen.spacing
    finder._memory = last_used(finder._graph, settings)
    return finder.find(start, goal)


class Pathfinder:
    """An algorithm and its options, bound to a grid whose edits it follows.

    Several threads may search at once, as long as none edits the grid meanwhile.

    >>> grid = Grid(5, 1)
    >>> finder = Pathfinder(grid, "astar")
    >>> finder.find((0, 0), (4, 0)).cost
    4.0
    >>> grid.paint((2, 0), "swamp")
    >>> finder.find((0, 0), (4, 0)).cost
    6.0
    """

    def __init__(self, grid: Grid, algorithm: str = "auto", **options: Any) -> None:
        self._grid = checked_grid(grid)
        self.algorithm = algorithm_named(algorithm)
        self._rule = rule_for(grid.tiling, options.get("diagonals"))
        self.options = self._with(None, options)
        self._graph = graph_for(grid, self._rule, self.options.size, self.options.movement)
        self._memory = Memory()

    @property
    def grid(self) -> Grid:
        return self._grid

    def find(self, start: Cell, goal: Goal, **options: Any) -> Result:
        """Search now. `options` apply to this query alone.

        Its `blocked` and `extra_costs` add to the finder's; any other option replaces the finder's.
        """
        return drain(self.search(start, goal, **options).slices)

    def search(self, start: Cell, goal: Goal, **options: Any) -> "Search":
        """The same as `find`, to be run a slice at a time."""
        start = self.grid.cell(start, "start")
        goals = checked_goals(self.grid, goal)
        if len(goals) > 1 and not self.algorithm.many_goals:
            raise UnsupportedError(f"{self.algorithm.name} takes one goal. Use auto or astar.")
        chosen = self._with(self.options, options) if options else self.options
        for name in options:
            if not OPTIONS[name].per_query:
                raise InputError(f"{name} is fixed for a Pathfinder: give it when you make one.")
        stats = Stats()
        return Search(self._search(start, goals, chosen, stats), stats)

    def prepare(self) -> "Pathfinder":
        """Build now whatever would otherwise be built on demand."""
        drain(self.preparing())
        return self

    def preparing(self) -> Slices[None]:
        """The same as `prepare`, to be run a slice at a time."""
        prepare = getattr(self.algorithm.module, "prepare", None)
        version = None
        while version != self.grid.version:
            version = self.grid.version
            graph = self.current_graph()
            graph = graph.base or graph  # an overlay lasts for one query only
            if prepare:
                with self._memory.lent() as memory:
                    job = Job(
                        graph=graph, options=self.options, memory=memory, shared=self._memory.shared
                    )
                    for _ in prepare(job):
                        yield
                        if version != self.grid.version:
                            break

    def _with(self, base: Options | None, given: Mapping[str, Any]) -> Options:
        values = checked(given)
        self.algorithm.check(values, self._rule)
        options = base.with_those_of_a_query(values) if base else Options(**values)
        if self.grid.tiling != "square" and options.heuristic in SQUARE_HEURISTICS:
            raise UnsupportedError(
                f"heuristic={options.heuristic!r} counts squares. "
                "On a hex grid leave it out, or use euclidean."
            )
        if self.grid.tiling != "square" and options.size > 1:
            raise UnsupportedError("size is for square grids: leave it out on a hex grid.")
        if options.smooth and (self.grid.tiling != "square" or self._rule == "never"):
            raise UnsupportedError(
                "smooth draws lines at any angle, so it needs a square grid with diagonals."
            )
        for cell in (*options.blocked, *options.extra_costs, *(options.waypoints or ())):
            self.grid.cell(cell)
        return options

    def current_graph(self, options: Options | None = None) -> GridGraph:
        """The graph that a search would walk now, with any blocked or dearer cells laid on it."""
        graph, options = self._graph, options or self.options
        graph.follow(self.grid)
        if options.blocked or options.extra_costs:
            extra_costs = {**options.extra_costs, **dict.fromkeys(options.blocked, BLOCKED)}
            graph = graph.overlaid(self.grid, extra_costs)
        self.algorithm.check_costs(graph)
        return graph

    def _search(
        self, start: Cell, goals: list[Cell], options: Options, stats: Stats
    ) -> Slices[Result]:
        grid, seconds = self.grid, 0.0
        with self._memory.lent() as memory:
            version = None
            while True:
                began = time.perf_counter()
                if version != grid.version:  # the first slice, or the map was edited since the last
                    version = grid.version
                    vars(stats).update(vars(Stats(build_seconds=stats.build_seconds)))
                    query = self._query(start, goals, options, stats, memory)
                    slices = self._answer(query)
                try:
                    next(slices)
                except StopIteration as end:
                    result: Result = end.value
                    break
                finally:
                    seconds += time.perf_counter() - began
                yield
        stats.query_seconds = seconds - stats.build_seconds
        result.stats, result.trace = stats, query.trace
        result.algorithm = self.algorithm.name
        result.method = result.method or result.algorithm
        return result

    def _query(
        self, start: Cell, goals: list[Cell], options: Options, stats: Stats, memory: dict[str, Any]
    ) -> Query:
        graph = self.current_graph(options)
        indices = tuple(map(graph.index, goals))
        near = _cells_within(graph, goals, options.within) if options.within else indices
        return Query(
            graph=graph,
            options=options,
            memory=memory,
            shared=self._memory.shared,
            stats=stats,
            trace=Trace(graph.width) if options.trace else None,
            start=graph.index(start),
            goals=indices,
            targets=frozenset(cell for cell in near if graph.cost[cell] < math.inf),
            within=options.within,
        )

    def _answer(self, asked: Query) -> Slices[Result]:
        options = asked.options
        blocked = "is blocked" if options.size == 1 else "has no room for a unit of this size"
        if asked.graph.cost[asked.start] == BLOCKED:
            return Result(Status.START_BLOCKED, reason=f"The start {blocked}.")
        query = (yield from nearest_reachable(asked)) if options.closest else asked
        if not query.targets:
            return Result(Status.GOAL_BLOCKED, reason=f"The goal {blocked}.")

        if query.start in query.targets:
            result = query.found([query.start])
        else:
            result = yield from self.algorithm.module.search(query)
        if result.found and options.smooth:
            from pathcore.algorithms.any_angle.smoothing import smoothed

            result = yield from smoothed(query, result)
        if result.found and query is not asked:
            result.status = Status.PARTIAL
            result.reason = "The goal cannot be reached, so the route ends as near as it can."
        return result


def checked_goals(grid: Grid, goal: Goal) -> list[Cell]:
    """One goal or many, as a list of the grid's cells."""
    goals = [grid.cell(cell, "goal") for cell in one_or_many(goal)]
    if not goals:
        raise InputError("The list of goals is empty. Give at least one cell.")
    return goals


def _cells_within(graph: GridGraph, goals: list[Cell], steps: int) -> list[int]:
    cells: list[int] = []
    for x, y in goals:
        steps = min(steps, graph.width + graph.height)
        ys, xs = np.mgrid[Box(x, y, x + 1, y + 1).grown(steps, graph.width, graph.height).slices]
        near = steps_apart(graph.rule, xs, ys, x, y) <= steps
        cells += ((ys[near] + 1) * graph.stride + xs[near] + 1).tolist()
    return cells


class Search:
    """A search that runs a slice of a few milliseconds at a time.

    If the grid is edited between slices it begins again, so its result is never stale.

    >>> search = Pathfinder(Grid(99, 99), "dijkstra").search((0, 0), (98, 0))
    >>> while not search.advance():
    ...     pass  # draw a frame
    >>> search.result.cost
    98.0
    """

    def __init__(self, slices: Slices[Result], stats: Stats) -> None:
        self.slices = slices
        self.stats = stats  # the work so far
        self.result: Result | None = None
        self._error: BaseException | None = None

    def advance(self) -> bool:
        """Run one slice, and say whether the search is done."""
        if self._error:
            raise self._error
        if self.result is None:
            try:
                next(self.slices)
            except StopIteration as end:
                self.result = end.value
            except BaseException as error:  # it cannot go on, and must not seem merely unfinished
                self._error = error
                raise
        return self.result is not None
