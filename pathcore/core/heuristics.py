"""Heuristics: estimates of the cost from a cell to the goal.

One that never overestimates is admissible. One that also never falls by more than a step costs is
consistent. The formulas use only arithmetic and `abs`, so each works on numbers or on arrays.
"""

from __future__ import annotations  # so that nested functions are quick to define

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.options import Distance
from pathcore.core.query import Query
from pathcore.errors import InputError
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph, Step
from pathcore.world.rules import DIAGONAL, centre, steps_apart

MAX_GOALS_AIMED_AT = 8  # with more, it is quicker to aim at the box round them
MAX_PORTALS_AIMED_AT = 32  # likewise

Measure = Callable[[Any, Any], Any]  # of a cell's x and y


def manhattan(dx: Any, dy: Any) -> Any:
    return dx + dy


def octile(dx: Any, dy: Any) -> Any:
    """max(dx, dy) + (√2 − 1) × min(dx, dy): exact on an empty grid with diagonals."""
    return (dx + dy) * (DIAGONAL / 2) + abs(dx - dy) * (1 - DIAGONAL / 2)


def euclidean(dx: Any, dy: Any) -> Any:
    return (dx * dx + dy * dy) ** 0.5


def chebyshev(dx: Any, dy: Any) -> Any:
    """max(dx, dy)"""
    return (dx + dy + abs(dx - dy)) / 2


def zero(dx: Any, dy: Any) -> Any:
    return (dx + dy) * 0.0


DISTANCES: dict[str, Distance] = {
    formula.__name__: formula for formula in (manhattan, octile, euclidean, chebyshev, zero)
}


class Heuristic(NamedTuple):
    """One heuristic for one query, in forms that give the same numbers."""

    at: Callable[[int], float]
    in_rows: Callable[[slice], NDArray[np.float64]] | None = None  # of the graph, frame included
    consistent: bool = True  # if not known to be, A* must be ready to expand a cell again
    at_cell: Callable[[Cell], float] | None = None  # `at`, for (x, y)


def heuristic_asked_for(query: Query) -> Heuristic:
    """The one that the query's options name, times their weight."""
    return query.landmarks or heuristic_for(query, query.options.heuristic, query.options.weight)


def heuristic_for(
    query: Query, name: str | Distance | None = None, weight: float = 1.0, backward: bool = False
) -> Heuristic:
    """The heuristic towards the query's nearest target or, if `backward`, from its start.

    A named one is scaled by the cheapest cost on the map, and allows for portals and the diagonal
    cost. A function is taken as it is.
    """
    graph, stride = query.graph, query.graph.stride
    ends, within = ((query.start,), 0) if backward else (query.goals, query.within)
    if callable(name):
        distance, scale, portals = _guarded(name), weight, {}
    else:
        distance = _formula(name or default_name(graph), graph.lengths[1])
        scale = weight * graph.cheapest
        portals = graph.portals_into if backward else graph.portals_from

    if len(ends) == 1 and not (within or graph.is_hex or portals):
        goal_row, goal_column = divmod(ends[0], stride)

        def between(column: Any, row: Any) -> Any:
            return scale * distance(abs(column - goal_column), abs(row - goal_row))

        def at(index: int) -> Any:  # `between` spelled out: this is the commonest call of all
            return scale * distance(
                abs(index % stride - goal_column), abs(index // stride - goal_row)
            )

        def at_cell(cell: Cell) -> Any:
            return scale * distance(abs(cell[0] + 1 - goal_column), abs(cell[1] + 1 - goal_row))
    else:
        ruler = _Ruler(graph, None if graph.is_hex and name is None else distance)
        measure = ruler.to_nearest(graph.cells(ends), within)
        if portals:
            measure = ruler.through(portals, measure)

        def between(column: Any, row: Any) -> Any:
            return scale * measure(column - 1, row - 1)

        def at(index: int) -> Any:
            return scale * measure(index % stride - 1, index // stride - 1)

        def at_cell(cell: Cell) -> Any:
            return scale * measure(cell[0], cell[1])

    def in_rows(rows: slice) -> Any:
        return between(np.arange(stride), np.arange(graph.height + 2)[rows, None])

    is_users = callable(name) and distance is not name
    return Heuristic(at, None if is_users else in_rows, not is_users, at_cell)


def default_name(graph: GridGraph) -> str:
    """The strongest named heuristic that is admissible under the graph's diagonal rule."""
    return "manhattan" if graph.rule == "never" else "octile"


@lru_cache(maxsize=32)
def _formula(name: str, diagonal: float) -> Distance:
    """The named distance, where a diagonal step has this length."""
    if name == "octile" and diagonal != DIAGONAL:
        return lambda dx, dy: (dx + dy) * (diagonal / 2) + abs(dx - dy) * (1 - diagonal / 2)
    if name == "euclidean" and diagonal < DIAGONAL:
        return lambda dx, dy: euclidean(dx, dy) * (diagonal / DIAGONAL)
    return DISTANCES[name]


class _Ruler:
    """Measures across open ground by a distance or, given None, by steps between hexagons."""

    def __init__(self, graph: GridGraph, distance: Distance | None) -> None:
        self.graph, self.distance = graph, distance

    def to_nearest(self, cells: Sequence[Cell], within: int) -> Measure:
        if len(cells) > MAX_GOALS_AIMED_AT:
            return self._to_box(cells, within)
        return _lowest([self._to_cell(cell, within) for cell in cells])

    def through(self, portals: Mapping[int, Sequence[Step]], direct: Measure) -> Measure:
        """`direct`, or the way by any portals if that is shorter."""
        graph, cell = self.graph, self.graph.cell
        exits = {
            cell(entrance): [(cell(end), cost / graph.cheapest) for end, cost in ends]
            for entrance, ends in portals.items()
        }
        # From each entrance, the least that is left if the next step goes through.
        left = {a: min(cost + direct(*b) for b, cost in ends) for a, ends in exits.items()}
        if len(left) > MAX_PORTALS_AIMED_AT:
            return _lowest([direct, _plus(self._to_box(list(left), 0), min(left.values()))])

        measures = [direct]
        while left:  # Dijkstra's algorithm, backward over the entrances
            entrance = min(left, key=left.__getitem__)
            onward = left.pop(entrance)
            if onward < min(measure(*entrance) for measure in measures):
                measures.append(by_it := _plus(self._to_cell(entrance, 0), onward))
                for other in left:
                    left[other] = min(left[other], *(cost + by_it(*b) for b, cost in exits[other]))
        return _lowest(measures)

    def _to_cell(self, cell: Cell, within: int) -> Measure:
        tiling, distance, (to_x, to_y) = self.graph.tiling, self.distance, cell
        if distance is None:
            return lambda x, y: _positive(steps_apart(tiling, x, y, to_x, to_y) - within)
        if within or self.graph.is_hex:
            return self._to_box([cell], within)
        return lambda x, y: distance(abs(x - to_x), abs(y - to_y))

    def _to_box(self, cells: Sequence[Cell], within: int) -> Measure:
        tiling, distance = self.graph.tiling, self.distance or euclidean
        xs, ys = zip(*(centre(tiling, x, y) for x, y in cells), strict=True)
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)

        def measure(x: Any, y: Any) -> Any:
            x, y = centre(tiling, x, y)
            dx = _positive(left - within - x) + _positive(x - right - within)
            dy = _positive(top - within - y) + _positive(y - bottom - within)
            return distance(dx, dy)

        return measure


def _positive(value: Any) -> Any:
    return (value + abs(value)) / 2


def _plus(measure: Measure, extra: float) -> Measure:
    return lambda x, y: measure(x, y) + extra


def _lowest(measures: list[Measure]) -> Measure:
    def lowest(x: Any, y: Any) -> Any:
        values = [measure(x, y) for measure in measures]
        return reduce(np.minimum, values) if isinstance(x, np.ndarray) else min(values)

    return lowest if len(measures) > 1 else measures[0]


def _guarded(heuristic: Distance) -> Distance:
    """A user's function, checked: one NaN would silently scramble the queue."""

    def distance(dx: float, dy: float) -> float:
        value = heuristic(dx, dy)
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(
                "bad-heuristic-value",
                "The heuristic gave {value:short} for dx={dx}, dy={dy}. "
                "It must give a finite number.",
                value=value,
                dx=dx,
                dy=dy,
            )
        return float(value)

    return heuristic if heuristic in DISTANCES.values() else distance
