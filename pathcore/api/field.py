"""Distance fields, or flow fields: one search from the goals tells every cell which way to go."""

import math
import threading
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.pathfinder import Pathfinder
from pathcore.core.options import check_names
from pathcore.core.slices import SLICE_SECONDS, Slices, drain
from pathcore.fast.bands import bands
from pathcore.fast.flood import NOWHERE, THROUGH_PORTAL, Flood
from pathcore.fast.repair import ROUNDING, undo_lost_cells
from pathcore.limits import MAX_COST
from pathcore.world.cells import Cell, Cells
from pathcore.world.graph import GridGraph, Indices
from pathcore.world.grid import Grid
from pathcore.world.movement import GRAPH_OPTIONS
from pathcore.world.rules import DIRECTIONS
from pathcore.world.terrain import checked_amount, checked_number
from pathcore.world.world import checked_goals

__all__ = ["STEP_OF_DIRECTION", "THROUGH_PORTAL", "DistanceField", "distance_field", "field_slices"]

MOST_EDITS_REPAIRED = 512  # cells at once: past this the field is made again

# From `arrived_by` to the way that a unit goes, which is against the flood.
_AGAINST = np.array([4, 5, 6, 7, 0, 1, 2, 3, THROUGH_PORTAL, NOWHERE], np.int8)
# The (dx, dy) for each value of `directions`. A portal, and -1 for none, give (0, 0).
STEP_OF_DIRECTION = np.array([*DIRECTIONS, (0, 0), (0, 0)], np.intp)

Goals = Cells | dict[Cell, float]
Sources = tuple[Indices, NDArray[np.float64]]  # indices, and their starting values


class DistanceField:
    """The cheapest routes to the nearest goal. It follows the grid's edits, as a finder does.

    Reading it repairs it first, unless `advance` already has. An array that it has handed out
    stays as it was.
    """

    def __init__(self, finder: Pathfinder, goals: Mapping[Cell, float], max_cost: float) -> None:
        self._finder, self._goals, self._max_cost = finder, goals, max_cost
        self._indexed_goals: Sources | None = None
        self._flood: Flood | None = None  # sound, whenever no work is under way
        self._version = -1  # the grid's, when the flood was last true
        self._work: Slices[None] | None = None
        self._arrays: dict[str, NDArray[Any]] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy floods its own grid when it is first read."""
        return type(self), (self._finder, self._goals, self._max_cost)

    @property
    def costs(self) -> NDArray[np.float64]:
        """`costs[y, x]` is what the route from a cell costs, or inf if there is none."""
        flood = self._current()
        if "costs" not in self._arrays:
            self._arrays["costs"] = flood.graph.unframed(flood.costs).copy()
        return self._arrays["costs"]

    @property
    def directions(self) -> NDArray[np.int8]:
        """`directions[y, x]` indexes DIRECTIONS, or is THROUGH_PORTAL (8).

        It is -1 where a route ends, and where there is none.
        """
        flood = self._current()
        if "directions" not in self._arrays:
            turned = flood.arrived_by.tobytes().translate(_AGAINST.tobytes().ljust(256, b"\xff"))
            self._arrays["directions"] = flood.graph.unframed(np.frombuffer(turned, np.int8)).copy()
        return self._arrays["directions"]

    @property
    def portal_steps(self) -> dict[Cell, Cell]:
        """For each cell whose direction is THROUGH_PORTAL, the far end."""
        flood = self._current()
        return {
            flood.graph.cell(here): flood.graph.cell(there)
            for here, there in flood.portal_parents.items()
            if flood.arrived_by[here] == THROUGH_PORTAL
        }

    def next_step(self, cell: Cell) -> Cell | None:
        """The cell to go to, or None where a route ends or there is none."""
        flood = self._current()
        step = flood.parent(flood.graph.index(self._finder.grid.cell(cell)))
        return None if step is None else flood.graph.cell(step)

    def path_from(self, cell: Cell) -> list[Cell]:
        """Every cell of the route, both ends included. It is empty if there is no route."""
        flood = self._current()
        index = flood.graph.index(self._finder.grid.cell(cell))
        if flood.costs[index] == np.inf:
            return []
        return flood.graph.cells(drain(flood.path_to_source(index)))

    def by_index(self) -> tuple[GridGraph, memoryview]:
        """The graph, and the costs by its index. They are not copied, so an edit changes them."""
        flood = self._current()
        return flood.graph, flood.costs.data

    def next_index(self) -> Callable[[int], int | None]:
        """`next_step` by the graph's index, until the next edit."""
        return self._current().parent

    def fleeing(self, factor: float = 1.2) -> "DistanceField":
        """The field that leads away from the goals. It follows edits too.

        Each cell starts at `-factor` times its cost here. With a factor above 1, a cornered unit
        will dash past a goal to reach somewhere much farther away.

        >>> distance_field(Grid(6, 1), (1, 0)).fleeing().path_from((2, 0))
        [(2, 0), (3, 0), (4, 0), (5, 0)]
        """
        return _FleeingField(self, checked_number(factor, "factor", 1, 1000))

    def advance(self, seconds: float = 0.002) -> bool:
        """Make or repair the field for about this long, and say whether it is up to date.

        >>> field = distance_field(Grid(99, 99), (0, 0), lazy=True)
        >>> while not field.advance(seconds=0.001):
        ...     pass  # draw a frame
        """
        until = perf_counter() + checked_amount(seconds, "seconds") - SLICE_SECONDS / 2
        return all(perf_counter() < until for _ in self.catching_up())

    def catching_up(self) -> Slices[None]:
        """The same as `advance`, as a generator of short slices."""
        while self._work or self._version != self._finder.grid.version:
            with self._lock:
                # Put back only after a whole slice, so that an exception makes it begin afresh.
                work, self._work = self._work or self._catch_up(), None
                if next(work, True):
                    continue
                self._work = work
            yield

    def _current(self) -> Flood:
        if self._version != self._finder.grid.version:
            for _ in self.catching_up():
                pass
        assert self._flood
        return self._flood

    def _catch_up(self) -> Slices[None]:
        """One flood or repair. Edits that come meanwhile are left for the next."""
        if self._version == self._finder.grid.version:  # by another thread
            return
        version, flood, self._flood = self._finder.grid.version, self._flood, None
        graph = self._finder.current_graph()
        changed = self._changed_cells(graph, flood.graph) if flood else None
        sources = yield from self._sources(graph)
        if flood is None or changed is None or len(changed) > MOST_EDITS_REPAIRED:
            flood = Flood(graph, limit=self._max_cost)
            yield from flood.begin(*sources)
            yield from flood.run()
        else:
            flood.graph, flood.tolerance = graph, ROUNDING
            is_small = yield from undo_lost_cells(flood, changed.tolist())
            yield from flood.add_sources(*sources)
            yield from flood.run(is_small=is_small)
        self._arrays, self._flood, self._version = {}, flood, version

    def _changed_cells(self, graph: GridGraph, before: GridGraph) -> Indices | None:
        """The two graphs are compared with their blocked and costlier cells, so none is missed."""
        return graph.changed_from(before)

    def _sources(self, graph: GridGraph) -> Slices[Sources]:
        if self._indexed_goals is None:
            indices = np.fromiter(map(graph.index, self._goals), np.intp)
            self._indexed_goals = indices, np.fromiter(self._goals.values(), np.float64)
            yield
        return self._indexed_goals


class _FleeingField(DistanceField):
    def __init__(self, threat: DistanceField, factor: float) -> None:
        super().__init__(threat._finder, {}, math.inf)
        self._threat, self._factor = threat, factor

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._threat, self._factor)

    def _changed_cells(self, graph: GridGraph, before: GridGraph) -> None:
        """An edit changes starting values all over the map."""

    def _sources(self, graph: GridGraph) -> Slices[Sources]:
        yield from self._threat.catching_up()
        costs = self._threat._current().costs
        cells, values = np.empty(graph.area, np.intp), np.empty(graph.area)
        count = 0
        for band in bands(graph.area):
            danger = np.minimum(costs[band], self._threat._max_cost)  # beyond that, all is safe
            (known,) = (danger < np.inf).nonzero()
            cells[count:][: known.size] = known + band.start
            values[count:][: known.size] = -self._factor * danger[known]
            count += known.size
            yield
        return cells[:count], values[:count]


def distance_field(
    grid: Grid, goals: Goals, *, max_cost: float | None = None, lazy: bool = False, **options: Any
) -> DistanceField:
    """The field towards one goal or the nearest of many. No route ends at a blocked goal.

    `goals` may be a dict of starting values: a goal with a lower value draws units from farther.
    Cells that would cost more than `max_cost` get no route. A `lazy` field does no work until it
    is read or advanced. The `options` are the GRAPH_OPTIONS of `find_path`.

    >>> field = distance_field(Grid.from_text("..#G\\n.~.."), (3, 0), diagonals="never")
    >>> field.costs.tolist()
    [[7.0, 6.0, inf, 0.0], [6.0, 3.0, 2.0, 1.0]]
    >>> field.next_step((1, 0)), field.path_from((2, 1))
    ((1, 1), [(2, 1), (3, 1), (3, 0)])
    """
    check_names(options, GRAPH_OPTIONS, also=("max_cost", "lazy"))
    finder = Pathfinder(grid, "dijkstra", **options)
    number = partial(checked_number, low=-MAX_COST)
    if isinstance(goals, dict):
        values = [number(value, "starting value", high=MAX_COST) for value in goals.values()]
        goals = dict(zip(checked_goals(grid, list(goals)), values, strict=True))
    else:
        goals = dict.fromkeys(checked_goals(grid, goals), 0.0)
    field = DistanceField(
        finder, goals, math.inf if max_cost is None else number(max_cost, "max_cost")
    )
    if not lazy:
        field._current()
    return field


def field_slices(grid: Grid, goals: Goals, **options: Any) -> Slices[DistanceField]:
    """`distance_field`, a slice at a time."""
    field = distance_field(grid, goals, lazy=True, **options)
    yield from field.catching_up()
    return field
