"""The front door: check a request, and hand it to the searcher for its kind of world."""

from collections.abc import Iterable, Mapping
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.catalogue import ALGORITHMS, algorithm_named
from pathcore.api.compatibility import check, options_for
from pathcore.api.grid_searcher import GridSearcher
from pathcore.api.searcher import Searcher
from pathcore.api.slicing import Search
from pathcore.core.algorithm import Algorithm, named
from pathcore.core.options import OPTIONS, Options, check_names, checked
from pathcore.core.problem import Problem, SearchFunction
from pathcore.core.result import Result, Stats
from pathcore.core.slices import Slices, drain
from pathcore.errors import InputError, Message
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.network import Graph
from pathcore.world.world import World, checked_goals

Method = str | SearchFunction | Algorithm

# The searcher for each kind of world, which is imported when it is first wanted.
SEARCHERS = {Grid: "api.grid_searcher:GridSearcher", Graph: "api.graph_searcher:GraphSearcher"}
MARKS = ("blocked", "extra_costs")


def find_path(
    grid: World, start: Any, goal: Any, algorithm: Method = "auto", **options: Any
) -> Result:
    """Find a route on a `Grid` or a `Graph`, from `start` to `goal` or the cheapest of several.

    No path is a result, with a cost of inf. Tables are kept between calls on one grid.
    `algorithm` is a name from the catalogue, or your own function of a problem.

    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> find_path(grid, (0, 0), (3, 2), diagonals="never").cost
    5.0
    >>> find_path(grid, (0, 0), (2, 0)).status
    'goal-blocked'
    """
    finder = Pathfinder(grid, algorithm, **options)
    finder._searcher.share_with_later_calls()
    return finder.find(start, goal)


def searcher_type(world: object) -> type[Searcher[Any]]:
    for kind, name in SEARCHERS.items():
        if isinstance(world, kind):
            return named(name)  # type: ignore[return-value]
    raise InputError(
        "not-a-grid",
        "The map is a {kind}, not a Grid or a Graph. Make one with Grid.from_costs, "
        "Grid.from_text or Graph(edges).",
        kind=type(world).__name__,
    )


def refusals(world: World, goal_count: int, options: Mapping[str, Any]) -> dict[str, Message]:
    """By name, the algorithms that would refuse this request, each with its reason.

    It runs no search. An option of method, such as `weight`, counts only for those that take it.

    >>> refusals(Grid(3, 3, "flat-odd"), 1, {})["jps"].code
    'hexagons-unsupported'
    """
    refused = {}
    for name, entry in ALGORITHMS.items():
        try:
            finder = Pathfinder(world, name, **options_for(entry, checked(options)))
            check(entry, world, finder._given, goal_count)
            finder._searcher.check_world()
        except InputError as error:
            refused[name] = error.message
    return refused


class Pathfinder:
    """An algorithm and its options, bound to a `Grid` or a `Graph` whose edits it follows.

    Several threads may search at once, as long as none edits it meanwhile.

    >>> grid = Grid(5, 1)
    >>> finder = Pathfinder(grid, "astar")
    >>> finder.find((0, 0), (4, 0)).cost
    4.0
    >>> grid.paint((2, 0), "swamp")
    >>> finder.find((0, 0), (4, 0)).cost
    6.0
    """

    def __init__(self, grid: World, algorithm: Method = "auto", **options: Any) -> None:
        searcher = searcher_type(grid)
        self.world, self.algorithm = grid, algorithm_named(algorithm)
        self._given = checked(options, grid) if options else {}
        self._searcher = searcher(grid, self.algorithm, self._given)
        self.options = self._searcher.options
        check(self.algorithm, grid, self._given)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has no tables: it builds them again when it needs them."""
        algorithm = self.algorithm.function if self.algorithm.is_users else self.algorithm.name
        return partial(type(self), **self._given), (self.world, algorithm)

    @property
    def grid(self) -> Grid:
        return checked_grid(self.world)

    # Routes

    def find(self, start: Any, goal: Any, **options: Any) -> Result:
        """Search now. `options` apply to this query alone.

        Its `blocked` and `extra_costs` add to the finder's; any other option replaces the finder's.
        """
        request, began = self._request(start, goal, options), perf_counter()
        question = self._searcher.ask(*request, Stats())
        result, name = drain(self._searcher.answer(question)), self.algorithm.name
        return result.completed(name, question.stats, question.trace, perf_counter() - began)

    def search(self, start: Any, goal: Any, **options: Any) -> Search:
        """The same as `find`, to be run a slice at a time."""
        ask = partial(self._searcher.ask, *self._request(start, goal, options))
        return Search(self.world, self.algorithm.name, self._searcher, ask)

    def problem(self, start: Any, goal: Any, **options: Any) -> Problem[Any]:
        """What a search function would be handed for this query, on the world as it is now."""
        return self._searcher.problem(self._question(start, goal, options))

    def runs_twin(self, **options: Any) -> bool:
        """Whether a search would run the algorithm's tuned twin, and not its textbook form."""
        return self._searcher.runs_twin(self._options_with(options))

    def prepare(self) -> "Pathfinder":
        """Build now whatever would otherwise be built on demand."""
        drain(self.preparing())
        return self

    def preparing(self) -> Slices[None]:
        """The same as `prepare`, to be run a slice at a time, for the world as it is at first."""
        return self._searcher.preparing()

    # Questions that need no route

    def is_walkable(self, route: Result | Iterable[Any], **options: Any) -> bool:
        """Whether each step of a route, or of what is left of one, is legal in the world as it is.

        >>> finder = Pathfinder(Grid(3, 1))
        >>> route = finder.find((0, 0), (2, 0))
        >>> finder.grid.paint((1, 0), "wall")
        >>> finder.is_walkable(route), finder.is_walkable(route.cells[2:])
        (False, True)
        """
        if not isinstance(route, Result):
            route = self.world.nodes_in(route if hasattr(route, "__len__") else list(route))
        return bool(route) and self._searcher.is_walkable(route, self._options_with(options))

    def reachable(self, start: Any, goal: Any, **marks: Any) -> bool:
        """Whether some route leads from `start` to `goal`, or to `within` the finder's steps of it.

        It takes `blocked`. On a grid, the first call after an edit labels the map, and the rest are
        look-ups.

        >>> finder = Pathfinder(Grid(3, 1))
        >>> finder.reachable((0, 0), (2, 0)), finder.reachable((0, 0), (2, 0), blocked=(1, 0))
        (True, False)
        """
        start, goal = self.world.node(start, "start"), self.world.node(goal, "goal")
        return self._searcher.reachable(start, goal, self._options_with_marks(marks))

    def reachable_from(self, start: Any, **marks: Any) -> NDArray[np.bool_]:
        """By each node's number, whether some route leads there."""
        start = self.world.node(start, "start")
        return self._searcher.reachable_from(start, self._options_with_marks(marks))

    def regions(self, **marks: Any) -> NDArray[np.int32]:
        """`[y, x]`: two cells have the same number just if each can reach the other.

        It is 0 where a unit cannot stand. With doors `blocked`, these are the rooms.

        >>> Pathfinder(Grid.from_text("..#.")).regions(blocked=(0, 0)).tolist()
        [[0, 1, 0, 2]]
        """
        return self._grid_searcher.regions(self._options_with_marks(marks))

    def costs(self, starts: Any, goals: Any, **marks: Any) -> NDArray[np.float64]:
        """`[start, goal]`: the cheapest cost of each, or inf where there is no route.

        >>> Pathfinder(Grid.from_text(".~.")).costs([(0, 0), (1, 0)], [(1, 0), (2, 0)]).tolist()
        [[3.0, 4.0], [0.0, 1.0]]
        """
        starts, goals = self.world.nodes_in(starts, "start"), self.world.nodes_in(goals, "goal")
        return self._searcher.costs(starts, goals, self._options_with_marks(marks))

    def overestimates(self, start: Any, goal: Any, **options: Any) -> Slices[NDArray[np.bool_]]:
        """By each node's number, whether the heuristic is above the cost of the best route."""
        return self._searcher.overestimates(self._question(start, goal, options))

    def current_graph(self, mover: Cell | None = None) -> GridGraph:
        """The graph of a grid that a search would walk now, with its blocked and costlier cells.

        Blocked cells under a unit that stands at `mover` are left open.
        """
        return self._grid_searcher.graph(self.options, mover)

    @property
    def _grid_searcher(self) -> GridSearcher:
        checked_grid(self.world)
        assert isinstance(self._searcher, GridSearcher)
        return self._searcher

    # Checking a request

    def _question(self, start: Any, goal: Any, options: Mapping[str, Any]) -> Any:
        return self._searcher.ask(*self._request(start, goal, options), Stats())

    def _request(
        self, start: Any, goal: Any, options: Mapping[str, Any]
    ) -> tuple[Any, list[Any], Options]:
        start, goals = self.world.node(start, "start"), checked_goals(self.world, goal)
        if len(goals) > 1:
            check(self.algorithm, self.world, self._given, len(goals))
        chosen = self._options_with(options)
        self._searcher.get_ready(chosen)
        return start, goals, chosen

    def _options_with_marks(self, marks: Mapping[str, Any]) -> Options:
        if marks:
            check_names(marks, MARKS)
        return self._options_with(marks)

    def _options_with(self, given: Mapping[str, Any]) -> Options:
        if not given:
            return self.options
        values = checked(given, self.world)
        check(self.algorithm, self.world, self._given | values)
        for name in given:
            if not OPTIONS[name].per_query:
                raise InputError(
                    "option-is-fixed",
                    "{option} is fixed for a Pathfinder: give it when you make one.",
                    option=name,
                )
        return self.options.with_those_of_a_query(values)
