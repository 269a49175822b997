"""The heuristic for one query: the highest of a few landmarks' bounds.

A bound is field[cell] − level for a landmark ahead, or level − field[cell] for one behind.
"""

from __future__ import annotations  # so that nested functions are quick to define

import math
from collections.abc import Callable, Collection
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from pathcore.core.heuristics import Heuristic, heuristic_for
from pathcore.core.query import Query, Slices
from pathcore.fast.landmarks import (
    FARTHEST,
    Landmarks,
    Slack,
    build_landmarks,
    full_count,
    lengths_for,
)

OF_EACH_KIND = 3  # bounds used, ahead and behind
OUT_OF_THE_WAY = 1.1  # times the least that the route can cost

Bounds = list[tuple[memoryview, int]]  # each a field and its level


class Guide:
    """`at(cell)` is the heuristic in the landmarks' units, of which a cost of 1 has `scale`."""

    can_table = False
    trusted_up_to = math.inf  # a route that costs more may have missed a shortcut

    def __init__(self, query: Query, table: Landmarks | None, is_bold: bool = False) -> None:
        """One that `is_bold` leaves out the formula, and shortcuts that seem out of the way."""
        self._query, bound = query, 0.0
        straight, diagonal = lengths_for(query.graph)
        unit = 1.0 if table is None else table.unit
        self.lengths = self.scale, _ = straight / unit, diagonal / unit
        if table is not None:
            shortcuts: Collection[int] = table.shortcuts
            if shortcuts and is_bold and len(query.targets) == 1:
                shortcuts = self._shortcuts_on_the_way(table)
            slack = table.slack(shortcuts) if shortcuts or table.is_rounded else None
            self._ahead, self._behind = _best_bounds(query, table, slack)
            self.at = bounds = _highest_bound(self._ahead, self._behind)
            self.can_table = (bound := bounds(query.start)) > 0
        if not bound:
            self.at = heuristic_for(query, weight=self.scale).at
        elif not is_bold or shortcuts:
            formula = heuristic_for(query, weight=self.scale).at
            if formula(query.start) >= bound:
                self.at, self.can_table = lambda cell: max(bounds(cell), formula(cell)), False

    def _shortcuts_on_the_way(self, table: Landmarks) -> list[int]:
        start, (goal,) = self._query.start, self._query.targets
        least, least_through = table.least_costs(start, goal)
        far = {cell: cost for cell, cost in least_through.items() if cost > least * OUT_OF_THE_WAY}
        self.trusted_up_to = min(far.values(), default=math.inf)
        return [cell for cell in least_through if cell not in far]

    def tabled(self, rows: slice) -> NDArray[np.int32]:
        """`at`, for whole rows of the framed map, if it `can_table`."""
        stride = self._query.graph.stride

        def values(field: memoryview) -> NDArray[np.int32]:
            return np.asarray(field).reshape(-1, stride)[rows].ravel()

        bounds = [values(field) - level for field, level in self._ahead]
        bounds += [level - values(field) for field, level in self._behind]
        return reduce(np.maximum, bounds).clip(0)


def _best_bounds(query: Query, table: Landmarks, slack: Slack | None) -> tuple[Bounds, Bounds]:
    """Those that are highest at the start, ahead and behind, for the least favourable target."""
    to, back, start = table.costs_to, table.costs_from, query.start
    if len(query.targets) == 1:
        (goal,) = query.targets
        ahead = to[:, goal]
        behind = ahead if back is to else back[:, goal]
    else:
        cells = np.fromiter(query.targets, np.intp)
        ahead, behind = to.take(cells, axis=1).max(axis=1), back.take(cells, axis=1).min(axis=1)
    if slack is not None:
        ahead, behind = np.minimum(ahead + slack[0], FARTHEST), np.maximum(behind - slack[1], 0)
    best = (ahead - to[:, start]).argsort().tolist()
    others = best[::-1] if behind is ahead else (back[:, start] - behind).argsort().tolist()
    if len(best) < OF_EACH_KIND:
        best, others = best * OF_EACH_KIND, others * OF_EACH_KIND
    return (
        [(table.rows_to[row], ahead.item(row)) for row in best[:OF_EACH_KIND]],
        [(table.rows_from[row], behind.item(row)) for row in others[:OF_EACH_KIND]],
    )


def _highest_bound(ahead: Bounds, behind: Bounds) -> Callable[[int], float]:
    (a, level_a), (b, level_b), (c, level_c) = ahead
    (d, level_d), (e, level_e), (f, level_f) = behind

    def at(cell: int) -> float:  # spelled out, which is twice as quick as a loop or max()
        best = a[cell] - level_a
        if (bound := b[cell] - level_b) > best:
            best = bound
        if (bound := c[cell] - level_c) > best:
            best = bound
        if (bound := level_d - d[cell]) > best:
            best = bound
        if (bound := level_e - e[cell]) > best:
            best = bound
        if (bound := level_f - f[cell]) > best:
            best = bound
        return best if best > 0 else 0

    return at


def landmark_heuristic(query: Query, table: Landmarks | None, weight: float = 1.0) -> Heuristic:
    """The same as a cost, for any search."""
    if not table:
        return heuristic_for(query, weight=weight)
    guide = Guide(query, table)
    in_units, cost_of_a_unit = guide.at, weight / guide.scale

    def everywhere(rows: slice = slice(None)) -> NDArray[np.float64]:
        return guide.tabled(rows) * np.float64(cost_of_a_unit)

    return Heuristic(
        lambda cell: in_units(cell) * cost_of_a_unit,
        everywhere if guide.can_table else None,
        consistent=not (table.is_rounded or table.shortcuts),
    )


def complete_heuristic(query: Query, weight: float) -> Slices[Heuristic]:
    """For heuristic="landmarks": the same whatever was asked or edited before."""
    graph = query.graph.base or query.graph
    table = yield from query.building(build_landmarks(graph, full_count(graph)))
    return landmark_heuristic(query, table, weight)
