"""Searching a grid: a request becomes a query on its graph, and the route is finished for it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.algorithms import astar
from pathcore.api.compatibility import check_map
from pathcore.api.searcher import Searcher
from pathcore.api.targets import AS_CLOSE_AS_IT_CAN, best_so_far, cells_within, nearest_reachable
from pathcore.core import components
from pathcore.core.algorithm import Algorithm, named
from pathcore.core.numbering import CellNumbering
from pathcore.core.options import Options
from pathcore.core.problem import GaveUp, Problem
from pathcore.core.query import SLICE, Job, Query
from pathcore.core.result import Result, Stats, Status
from pathcore.core.rounding import is_cheaper
from pathcore.core.routes import has_room_along, is_legal
from pathcore.core.slices import Slices, drain
from pathcore.core.solving import solve
from pathcore.core.trace import Trace
from pathcore.core.turning import costs_with_turns, problem_for
from pathcore.errors import InputError, Message, UnsupportedError
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph
from pathcore.world.graph_source import GraphSource, source_for
from pathcore.world.grid import Grid
from pathcore.world.movement import MOVEMENT_OPTIONS, movement_rule
from pathcore.world.overlay import overlaid
from pathcore.world.terrain import BLOCKED

SMOOTHED = "algorithms.any_angle.smoothing:smoothed"
LANDMARKS = "fast.landmarks:standard_landmarks"
SETTINGS_KEPT = 4  # by find_path, for one grid and movement rule


class GridSearcher(Searcher[Query]):
    def __init__(self, world: Grid, algorithm: Algorithm, given: Mapping[str, Any]) -> None:
        self._grid, self._algorithm = world, algorithm
        self.options = Options(**{**algorithm.defaults, **given})
        moving = {name: given[name] for name in MOVEMENT_OPTIONS if name in given}
        self._source = source_for(world, movement_rule(world.tiling, **moving))
        self._own: dict[Any, Any] = {}  # by source, what this finder alone keeps between queries
        self._last_overlay: tuple[object, GridGraph | None] = None, None

    def check_world(self) -> None:
        self.graph(self.options)

    def share_with_later_calls(self) -> None:
        if self._algorithm.repairs:
            options = self.options
            settings = self._algorithm.name, options.cluster_size, options.levels, options.spacing
            recent = self._source.kept.setdefault(GridSearcher, {})
            self._own = recent[settings] = recent.pop(settings, {})
            for oldest in list(recent)[:-SETTINGS_KEPT]:
                recent.pop(oldest, None)

    # The graph

    def graph(self, options: Options, mover: Cell | None = None) -> GridGraph:
        """With any blocked or costlier cells laid on it, but none blocked under the `mover`."""
        graph = self._source_for(options).graph(self._grid)
        if options.blocked or options.extra_costs:
            blocked = dict.fromkeys(options.blocked, BLOCKED)
            if mover:
                for dx in range(graph.size):
                    for dy in range(graph.size):
                        blocked.pop((mover[0] + dx, mover[1] + dy), None)
            if extra_costs := {**options.extra_costs, **blocked}:
                made_of, overlay = self._last_overlay  # it may have tables, such as its components
                if overlay is None or made_of != (graph, extra_costs):
                    overlay = overlaid(graph, self._grid, extra_costs)
                    self._last_overlay = (graph, extra_costs), overlay
                graph = overlay
        check_map(self._algorithm, self._grid, graph)
        return graph

    def _source_for(self, options: Options) -> GraphSource:
        rule = self._source.rule
        if options.radius and rule.diagonals != "clear":  # a disc cannot pass a wall's corner
            return source_for(self._grid, rule._replace(diagonals="clear"))
        return self._source

    # Searching

    def runs_twin(self, options: Options) -> bool:
        return bool(self._algorithm.tuned) and options.suit_a_twin and not _keeps_the_best(options)

    def get_ready(self, options: Options) -> None:
        self._runner(options)
        if options.smooth:
            named(SMOOTHED)

    def preparing(self) -> Slices[None]:
        graph, source = self.graph(self.options), self._source_for(self.options)
        own = self._own.setdefault(source, {})
        job = Job(graph=graph.base or graph, options=self.options, shared=source.kept, own=own)
        if self._algorithm.builder:
            yield from named(self._algorithm.builder)(job)
        if self.options.heuristic == "landmarks":
            yield from job.table(named(LANDMARKS))

    def ask(self, start: Cell, goals: list[Cell], options: Options, stats: Stats) -> Query:
        grid, source, graph = self._grid, self._source_for(options), self.graph(options, start)
        indices = near = tuple(map(graph.index, goals))
        if within := options.within:
            near = tuple(cells_within(grid, graph, goals, options))
            within += graph.size - 1
        trace = None
        if options.trace:
            numbering = CellNumbering(grid.width, grid.height, grid.portal_steps)
            trace = Trace(numbering, self._algorithm.queue, options.ties)
        return Query(
            graph=graph,
            options=options,
            shared=source.kept,
            own=self._own.setdefault(source, {}),
            stats=stats,
            trace=trace,
            start=graph.index(start),
            goals=indices,
            targets=frozenset([cell for cell in near if graph.cost_at(cell) < BLOCKED]),
            within=within,
        )

    def answer(self, question: Query) -> Slices[Result]:
        options = question.options
        if question.graph.cost_at(question.start) == BLOCKED:
            return _blocked(Status.START_BLOCKED, "start", options.size)
        query = yield from _aimed(question)
        if not query.targets:
            return _blocked(Status.GOAL_BLOCKED, "goal", options.size)

        if query.start in query.targets and not self._algorithm.is_users:
            result = query.found([query.start])
        else:
            try:
                result = yield from self._runner(options)(query)
            except GaveUp as end:
                result = query.gave_up(end.reason)

        if options.smooth and result:
            status, reason = result.status, result.reason
            result = yield from named(SMOOTHED)(query, result)
            result.status, result.reason = status, reason or result.reason
        if query is not question and result.found:
            result.status, result.reason = Status.PARTIAL, AS_CLOSE_AS_IT_CAN
        return result

    def _runner(self, options: Options) -> Callable[[Query], Slices[Result]]:
        """The form of the algorithm that these options need."""
        algorithm = self._algorithm
        if _keeps_the_best(options):
            return partial(_keeping_the_best, algorithm)
        if not algorithm.textbook:
            return algorithm.function
        if self.runs_twin(options):
            return named(algorithm.tuned)
        search = algorithm.function
        return lambda query: solve(search, problem_for(query), algorithm.is_users)

    def problem(self, question: Query) -> Problem[Any]:
        is_open = question.graph.cost_at(question.start) < BLOCKED
        return problem_for(drain(_aimed(question)) if is_open else question)

    def mended(
        self, result: Result, stale: Query, ask: Callable[[], Query]
    ) -> Slices[Result | None]:
        from pathcore.api.detours import repaired

        return repaired(result, stale, ask)

    # Other questions

    def is_walkable(self, route: Result | list[Cell], options: Options) -> bool:
        cells = route.cells if isinstance(route, Result) else route
        graph = self.graph(options, cells[0])
        if options.radius and isinstance(route, Result):
            waypoints = [(int(x), int(y)) for x, y in route.waypoints]
            return has_room_along(graph, waypoints, options.radius)
        return is_legal(graph, cells)

    def reachable(self, start: Cell, goal: Cell, options: Options) -> bool:
        graph = self.graph(options, start)
        if options.within:
            near = cells_within(self._grid, graph, [goal], options)
            return any(components.leads_to(graph, graph.index(start), cell) for cell in near)
        return components.leads_to(graph, graph.index(start), graph.index(goal))

    def reachable_from(self, start: Cell, options: Options) -> NDArray[np.bool_]:
        graph = self.graph(options, start)
        return graph.unframed(components.reachable_from(graph, graph.index(start))).flatten()

    def regions(self, options: Options) -> NDArray[np.int32]:
        graph = self.graph(options)
        return graph.unframed(components.regions_of(graph)).astype(np.int32)

    def costs(self, starts: list[Cell], goals: list[Cell], options: Options) -> NDArray[np.float64]:
        from pathcore.fast.cost_table import cost_table

        for option in ("turn_cost", "within"):
            if getattr(options, option):
                raise UnsupportedError(
                    "costs-unsupported",
                    "A table of costs cannot allow for {option}. Use a finder without it.",
                    option=option,
                )
        # A start that stands on a blocked cell has a graph of its own, in which that is open.
        table, rows_by_graph = np.empty((len(starts), len(goals))), dict[GridGraph, list[int]]()
        for row, start in enumerate(starts):
            rows_by_graph.setdefault(self.graph(options, start), []).append(row)
        for graph, rows in rows_by_graph.items():
            sources = [graph.index(starts[row]) for row in rows]
            table[rows] = cost_table(graph, sources, list(map(graph.index, goals)))
        return table

    def overestimates(self, question: Query) -> Slices[NDArray[np.bool_]]:
        from pathcore.fast.flood import Flood

        problem, graph = self.problem(question), question.graph
        goals = sorted({graph.index(goal[:2]) for goal in problem.goals})  # type: ignore[attr-defined]
        if turn_cost := question.options.turn_cost:
            costs = np.array((yield from costs_with_turns(graph, goals, turn_cost)))
        else:
            flood = Flood(graph)
            yield from flood.begin(goals)
            yield from flood.run()
            costs = flood.costs
        too_high = np.zeros(graph.area, np.bool_)
        for count, index in enumerate(np.flatnonzero(costs < np.inf).data):
            too_high[index] = is_cheaper(costs.item(index), problem.cost_to_goal(graph.cell(index)))
            if count % SLICE == 0:
                yield
        return graph.unframed(too_high).flatten()


def _aimed(query: Query) -> Slices[Query]:
    """The query with the targets and the heuristic that its options ask for."""
    if query.options.closest:
        query = yield from nearest_reachable(query)
    if query.options.heuristic == "landmarks" and query.targets:
        landmarks = yield from query.table(named(LANDMARKS))
        heuristic = named("fast.landmark_bounds:landmark_heuristic")
        query.landmarks = heuristic(query, landmarks, query.options.weight)
    return query


def _keeps_the_best(options: Options) -> bool:
    return options.closest and options.max_expansions is not None


def _keeping_the_best(algorithm: Algorithm, query: Query) -> Slices[Result]:
    """For `closest` under an expansion limit: giving up leaves the best route so far."""
    problem = problem_for(query)
    observer = problem.observer or problem.observe()
    search = algorithm.function if algorithm.textbook else astar.search
    result = yield from solve(search, problem, algorithm.is_users)
    if result.status is Status.GAVE_UP:
        with suppress(InputError):  # a user's search may have jumped, where we cannot follow
            result = yield from best_so_far(problem, observer)
    result.method = "" if algorithm.textbook else "astar"
    return result


def _blocked(status: Status, role: str, size: int) -> Result:
    what = "is blocked" if size == 1 else "has no room for a unit of this size"
    return Result(status, reason=Message(status.value, f"The {role} {what}.", size=size))
