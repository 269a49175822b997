"""The front door: check a request, and make of it a query for an algorithm."""

from collections.abc import Iterable, Mapping
from functools import partial
from time import perf_counter
from typing import Any

from pathcore.api.answering import answer, runner_for, use_landmarks, with_stats
from pathcore.api.catalogue import algorithm_named
from pathcore.api.compatibility import check, check_map, check_together, rule_of
from pathcore.api.slicing import Search
from pathcore.api.targets import cells_within, checked_goals
from pathcore.core.algorithm import named
from pathcore.core.options import OPTIONS, Options, checked
from pathcore.core.problem import Problem, SearchFunction
from pathcore.core.query import Job, Query
from pathcore.core.result import Result, Stats
from pathcore.core.routes import has_room_along, is_legal
from pathcore.core.slices import Slices, drain
from pathcore.core.solving import problem_for
from pathcore.core.trace import Trace
from pathcore.errors import InputError
from pathcore.world.cells import Cell, Cells
from pathcore.world.graph import GridGraph
from pathcore.world.graph_source import GraphSource, source_for
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.overlay import overlaid
from pathcore.world.terrain import BLOCKED

Goal = Cells

SETTINGS_KEPT = 4  # by find_path, for one grid and movement rule


def find_path(
    grid: Grid, start: Cell, goal: Goal, algorithm: str | SearchFunction = "auto", **options: Any
) -> Result:
    """Find a route from `start` to `goal`, or to the cheapest of a list of goals.

    No path is a result, with a cost of inf. Tables are kept between calls on one grid.
    `algorithm` is a name from the catalogue, or your own function of a problem.

    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> find_path(grid, (0, 0), (3, 2), diagonals="never").cost
    5.0
    >>> find_path(grid, (0, 0), (2, 0)).status
    'goal-blocked'
    """
    finder = Pathfinder(grid, algorithm, **options)
    if finder.algorithm.repairs:  # so that the next such call carries on from this one
        chosen = finder.options
        settings = algorithm, chosen.cluster_size, chosen.levels, chosen.spacing
        recent = finder._source.kept.setdefault(find_path, {})
        finder._own = recent[settings] = recent.pop(settings, {})
        for oldest in list(recent)[:-SETTINGS_KEPT]:
            recent.pop(oldest, None)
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

    def __init__(
        self, grid: Grid, algorithm: str | SearchFunction = "auto", **options: Any
    ) -> None:
        self._grid = checked_grid(grid)
        self.algorithm = algorithm_named(algorithm)
        self._given = given = self._checked(options)
        self._source = source_for(grid, rule_of(grid, given))
        self._rule = self._source.rule.diagonals
        self._own: dict[Any, Any] = {}  # by source, what this finder alone keeps between queries
        self.options = Options(**{**self.algorithm.defaults, **given})
        if given or self._rule not in self.algorithm.rules:
            check(self.algorithm, given, self._rule)
            check_together(self.algorithm, self.options, self._rule)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has no tables: it builds them again when it needs them."""
        algorithm = self.algorithm.function if self.algorithm.is_users else self.algorithm.name
        return partial(type(self), **self._given), (self._grid, algorithm)

    @property
    def grid(self) -> Grid:
        return self._grid

    def find(self, start: Cell, goal: Goal, **options: Any) -> Result:
        """Search now. `options` apply to this query alone.

        Its `blocked` and `extra_costs` add to the finder's; any other option replaces the finder's.
        """
        request, began = self._request(start, goal, options), perf_counter()
        query = self._query(*request, Stats())
        result = drain(answer(self.algorithm, query))
        return with_stats(result, self.algorithm, query, perf_counter() - began)

    def search(self, start: Cell, goal: Goal, **options: Any) -> Search:
        """The same as `find`, to be run a slice at a time."""
        ask = partial(self._query, *self._request(start, goal, options))
        return Search(self._grid, self.algorithm, ask)

    def problem(self, start: Cell, goal: Goal, **options: Any) -> Problem[Any]:
        """What a search function would be handed for this query, on the map as it is now."""
        query = self._query(*self._request(start, goal, options), Stats())
        if query.options.heuristic == "landmarks":
            drain(use_landmarks(query))
        return problem_for(query)

    def is_walkable(self, route: Result | Iterable[Cell], **options: Any) -> bool:
        """Whether each step of a route, or of what is left of one, is legal on the map as it is.

        >>> finder = Pathfinder(Grid(3, 1))
        >>> route = finder.find((0, 0), (2, 0))
        >>> finder.grid.paint((1, 0), "wall")
        >>> finder.is_walkable(route), finder.is_walkable(route.cells[2:])
        (False, True)
        """
        cells = self._grid.cells(route.cells if isinstance(route, Result) else route)
        if not cells:
            return False
        chosen = self._options_with(options) if options else self.options
        graph = self.current_graph(chosen, cells[0])
        if chosen.radius and isinstance(route, Result):
            return has_room_along(
                graph, [(int(x), int(y)) for x, y in route.waypoints], chosen.radius
            )
        return is_legal(graph, cells)

    def prepare(self) -> "Pathfinder":
        """Build now whatever would otherwise be built on demand."""
        drain(self.preparing())
        return self

    def preparing(self) -> Slices[None]:
        """The same as `prepare`, to be run a slice at a time, for the map as it is at first."""
        graph, source = self.current_graph(), self._source_for(self.options)
        own = self._own.setdefault(source, {})
        job = Job(graph=graph.base or graph, options=self.options, shared=source.kept, own=own)
        if self.algorithm.builder:
            yield from named(self.algorithm.builder)(job)
        if self.options.heuristic == "landmarks":
            yield from job.table(named("fast.landmarks:standard_landmarks"))

    def current_graph(self, options: Options | None = None, mover: Cell | None = None) -> GridGraph:
        """The graph that a search would walk now, with any blocked or costlier cells laid on it.

        Blocked cells under a unit that stands at `mover` are left open.
        """
        options = options or self.options
        return self._overlaid(self._source_for(options).graph(self._grid), options, mover)

    def _source_for(self, options: Options) -> GraphSource:
        if options.radius and self._rule != "clear":  # a disc cannot pass a wall's corner
            return source_for(self._grid, self._source.rule._replace(diagonals="clear"))
        return self._source

    def _request(
        self, start: Cell, goal: Goal, options: Mapping[str, Any]
    ) -> tuple[Cell, list[Cell], Options]:
        start, goals = self._grid.cell(start, "start"), checked_goals(self._grid, goal)
        if len(goals) > 1 and not self.algorithm.many_goals:
            check(self.algorithm, self._given, self._rule, len(goals))
        chosen = self._options_with(options) if options else self.options
        runner_for(self.algorithm, chosen)  # so that no slice, and no timing, includes an import
        return start, goals, chosen

    def _options_with(self, given: Mapping[str, Any]) -> Options:
        values = self._checked(given)
        check(self.algorithm, values)
        for name in given:
            if not OPTIONS[name].per_query:
                raise InputError(
                    "option-is-fixed",
                    "{option} is fixed for a Pathfinder: give it when you make one.",
                    option=name,
                )
        options = self.options.with_those_of_a_query(values)
        check_together(self.algorithm, options, self._rule)
        return options

    def _checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return checked(given, self._grid) if given else {}

    def _overlaid(self, graph: GridGraph, options: Options, mover: Cell | None) -> GridGraph:
        if options.blocked or options.extra_costs:
            blocked = dict.fromkeys(options.blocked, BLOCKED)
            if mover:
                for dx in range(graph.size):
                    for dy in range(graph.size):
                        blocked.pop((mover[0] + dx, mover[1] + dy), None)
            if extra_costs := {**options.extra_costs, **blocked}:
                graph = overlaid(graph, self._grid, extra_costs)
        check_map(self.algorithm, graph)
        return graph

    def _query(self, start: Cell, goals: list[Cell], options: Options, stats: Stats) -> Query:
        """The question on the map as it is now."""
        source = self._source_for(options)
        graph = self._overlaid(source.graph(self._grid), options, start)
        indices = near = tuple(map(graph.index, goals))
        within = options.within
        if within:
            near = tuple(cells_within(self._grid, graph, goals, options))
            within += graph.size - 1
        return Query(
            graph=graph,
            options=options,
            shared=source.kept,
            own=self._own.setdefault(source, {}),
            stats=stats,
            trace=Trace(graph.width) if options.trace else None,
            start=graph.index(start),
            goals=indices,
            targets=frozenset([cell for cell in near if graph.cost_at(cell) < BLOCKED]),
            within=within,
        )
