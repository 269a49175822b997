"""Estimates of the cost from a cell to the goal.

The formulas use only arithmetic and `abs`, so each works on two numbers or on whole arrays.
"""

from __future__ import annotations  # so that nested functions are quick to define

import math
from collections.abc import Callable
from functools import reduce
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.options import Distance
from pathcore.core.query import Query
from pathcore.errors import InputError
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIAGONAL, centre, steps_apart

MAX_GOALS_AIMED_AT = 8  # with more, it is quicker to aim at the box round them
BAND = 32  # rows estimated at once: the formula's temporaries then stay in the cache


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


class Estimate(NamedTuple):
    """One heuristic for one query, in two forms that give the same numbers."""

    at: Callable[[int], float]
    everywhere: Callable[[], NDArray[np.float64]] | None = None  # by the graph's index
    consistent: bool = True  # if not known to be, A* must be ready to expand a cell again


def estimate_for(
    query: Query, heuristic: str | Distance | None = None, weight: float = 1.0
) -> Estimate:
    """The estimate towards the query's nearest target.

    A named heuristic is scaled by the cheapest cost on the map; the user's own is taken as it is.
    """
    graph = query.graph
    if callable(heuristic):
        distance, scale = _guarded(heuristic), weight
    else:
        distance, scale = DISTANCES[heuristic or default_name(graph)], weight * graph.cheapest
    stride = graph.stride

    if len(query.goals) == 1 and not query.within and not graph.is_hex:
        goal_row, goal_column = divmod(query.goal, stride)

        def between(column: Any, row: Any) -> Any:
            return scale * distance(abs(column - goal_column), abs(row - goal_row))

        def at(index: int) -> Any:  # `between` spelled out: this is the commonest call of all
            return scale * distance(
                abs(index % stride - goal_column), abs(index // stride - goal_row)
            )
    else:
        to_nearest = _to_nearest(query, distance, by_steps=graph.is_hex and heuristic is None)

        def between(column: Any, row: Any) -> Any:
            return scale * to_nearest(column - 1, row - 1)

        def at(index: int) -> Any:
            return between(index % stride, index // stride)

    def everywhere() -> NDArray[np.float64]:
        rows, columns = np.ogrid[: graph.height + 2, :stride]
        values = np.empty((rows.size, stride))
        for top in range(0, rows.size, BAND):
            values[top : top + BAND] = between(columns, rows[top : top + BAND])
        return values.ravel()

    return Estimate(at, None, consistent=False) if callable(heuristic) else Estimate(at, everywhere)


def default_name(graph: GridGraph) -> str:
    """The strongest named heuristic that never overestimates under the graph's rule."""
    return "manhattan" if graph.rule == "never" else "octile"


def _to_nearest(query: Query, distance: Distance, by_steps: bool) -> Callable[[Any, Any], Any]:
    """The distance from (x, y) to the nearest target, for several goals, `within` or hexagons."""
    graph, within = query.graph, query.within
    tiling = graph.tiling
    goals = graph.cells(query.goals)

    def positive(value: Any) -> Any:
        return (value + abs(value)) / 2

    def lower(one: Any, other: Any) -> Any:
        return np.minimum(one, other) if isinstance(one, np.ndarray) else min(one, other)

    def to_box(left: float, top: float, right: float, bottom: float) -> Callable[[Any, Any], Any]:
        def measure(x: Any, y: Any) -> Any:
            x, y = centre(tiling, x, y)
            dx = positive(left - within - x) + positive(x - right - within)
            dy = positive(top - within - y) + positive(y - bottom - within)
            return (euclidean if by_steps else distance)(dx, dy)

        return measure

    def to_hexagon(to_x: int, to_y: int) -> Callable[[Any, Any], Any]:
        return lambda x, y: positive(steps_apart(tiling, x, y, to_x, to_y) - within)

    centres = [centre(tiling, x, y) for x, y in goals]
    if len(goals) > MAX_GOALS_AIMED_AT:
        xs, ys = zip(*centres, strict=True)
        return to_box(min(xs), min(ys), max(xs), max(ys))
    measures = [to_hexagon(*g) for g in goals] if by_steps else [to_box(*c, *c) for c in centres]
    return lambda x, y: reduce(lower, [measure(x, y) for measure in measures])


def _guarded(heuristic: Distance) -> Distance:
    """The user's function, checked: one NaN would silently scramble the queue."""

    def distance(dx: float, dy: float) -> float:
        value = heuristic(dx, dy)
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(
                f"The heuristic gave {value!r} for dx={dx}, dy={dy}. It must give a finite number."
            )
        return float(value)

    return distance
