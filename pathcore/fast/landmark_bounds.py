"""The heuristic for one query: the highest of a few landmarks' bounds.

A bound is field[cell] − level for a landmark ahead, or level − field[cell] for one behind.
"""

from __future__ import annotations  # so that nested functions are quick to define

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from pathcore.core.heuristics import Heuristic, heuristic_for
from pathcore.core.query import Query, Slices
from pathcore.fast.bands import BAND, bands, shifted
from pathcore.fast.landmarks import (
    FARTHEST,
    STRAIGHT,
    Landmarks,
    build_landmarks,
    full_count,
    lengths_for,
)
from pathcore.limits import MAX_SIDE

OF_EACH_KIND = 4  # bounds used, ahead and behind
CELLS_FOR_A_CALL = 170  # numpy bounds this many in the time that Python bounds one
CALLS_TO_SET_UP = 30
NOTHING_KNOWN = np.broadcast_to(np.uint8(0), (MAX_SIDE + 2) ** 2).data  # which takes no memory


class Guide:
    """The heuristic in the landmarks' units, of which a cost of 1 has `scale`.

    `at(cell)` works it out. `known[cell]` has the same number, or 0 where it has not been tabled.
    """

    def __init__(self, query: Query, table: Landmarks | None, with_formula: bool = True) -> None:
        unit = table.unit if table else 1.0
        self.scale = STRAIGHT / unit
        straight, diagonal = lengths_for(query.graph)
        self.lengths = (straight / unit, diagonal / unit) * 4
        self.known: Sequence[int] = NOTHING_KNOWN
        self._query, self.can_table, bound = query, False, 0.0
        if table:
            self._choose(table)
            self.at = bounds = self._highest_bound(table)
            self.can_table = (bound := bounds(query.start)) > 0
        if with_formula or not bound:
            formula = heuristic_for(query, weight=self.scale).at
            if not bound:
                self.at = formula
            elif formula(query.start) >= bound:
                self.at, self.can_table = lambda cell: max(bounds(cell), formula(cell)), False

    def after(self, calls: float) -> Slices[Sequence[int]]:
        """`known`, filled in round the start and the goal if so many calls of `at` would pay."""
        if self.can_table and self.known is NOTHING_KNOWN and calls > CALLS_TO_SET_UP:
            graph = self._query.graph
            top, bottom, left, right = self._window()
            if (calls - CALLS_TO_SET_UP) * CELLS_FOR_A_CALL > (bottom - top) * (right - left):
                known = np.zeros((graph.height + 2, graph.stride), np.int32)
                for band in bands(bottom - top, BAND // (right - left) + 1):
                    rows, columns = shifted(band, top), slice(left, right)
                    known[rows, columns] = self.tabled(rows, columns)
                    yield
                self.known = known.ravel().data
        return self.known

    def tabled(self, rows: slice, columns: slice) -> NDArray[np.int32]:
        """`at`, for a box of the framed map."""
        to, back = (
            fields.reshape(len(fields), -1, self._query.graph.stride) for fields in self._fields
        )
        ahead, behind = to[self._ahead, rows, columns], back[self._behind, rows, columns]
        levels = np.array((self._levels_ahead, self._levels_behind), np.int32)[:, :, None, None]
        ahead -= levels[0]
        np.subtract(levels[1], behind, out=behind)
        np.maximum(ahead, behind, out=ahead)
        highest: NDArray[np.int32] = ahead.max(axis=0, initial=0)
        return highest

    def _window(self) -> tuple[int, int, int, int]:
        """The top, bottom, left and right of a box in which most of the search will stay."""
        query, graph = self._query, self._query.graph
        top, left = divmod(min(query.start, query.goal), graph.stride)
        bottom, right = divmod(max(query.start, query.goal), graph.stride)
        if left > right:
            left, right = right, left
        margin = 4 + max(bottom - top, right - left) // 6
        bottom, right = min(bottom + margin, graph.height + 2), min(right + margin, graph.stride)
        return max(top - margin, 0), bottom, max(left - margin, 0), right

    def _choose(self, table: Landmarks) -> None:
        """Take the bounds that are highest at the start, for the least favourable target."""
        to, back, start, targets = (
            table.costs_to,
            table.costs_from,
            self._query.start,
            self._query.targets,
        )
        self._fields = to, back
        if len(targets) == 1:
            (goal,) = targets
            ahead, behind = to[:, goal], back[:, goal]
        else:
            cells = np.fromiter(targets, np.intp)
            ahead, behind = to.take(cells, axis=1).max(axis=1), back.take(cells, axis=1).min(axis=1)
        if (slack := table.slack) is not None:
            ahead, behind = np.minimum(ahead + slack[0], FARTHEST), np.maximum(behind - slack[1], 0)
        self._ahead = ((ahead - to[:, start]).argsort().tolist() * OF_EACH_KIND)[:OF_EACH_KIND]
        self._behind = ((back[:, start] - behind).argsort().tolist() * OF_EACH_KIND)[:OF_EACH_KIND]
        self._levels_ahead = list(map(ahead.item, self._ahead))
        self._levels_behind = list(map(behind.item, self._behind))

    def _highest_bound(self, table: Landmarks) -> Callable[[int], float]:
        rows_to, rows_from = table.rows
        a, b, c, d = map(rows_to.__getitem__, self._ahead)
        e, f, g, h = map(rows_from.__getitem__, self._behind)
        level_a, level_b, level_c, level_d = self._levels_ahead
        level_e, level_f, level_g, level_h = self._levels_behind

        def at(cell: int) -> float:  # spelled out, which is twice as quick as a loop or max()
            best = a[cell] - level_a
            if (bound := b[cell] - level_b) > best:
                best = bound
            if (bound := c[cell] - level_c) > best:
                best = bound
            if (bound := d[cell] - level_d) > best:
                best = bound
            if (bound := level_e - e[cell]) > best:
                best = bound
            if (bound := level_f - f[cell]) > best:
                best = bound
            if (bound := level_g - g[cell]) > best:
                best = bound
            if (bound := level_h - h[cell]) > best:
                best = bound
            return best if best > 0 else 0

        return at


def landmark_heuristic(query: Query, table: Landmarks | None, weight: float = 1.0) -> Heuristic:
    """The same as a cost, for any search."""
    if not table:
        return heuristic_for(query, weight=weight)
    guide = Guide(query, table)
    in_units, cost_of_a_unit = guide.at, weight / guide.scale

    def everywhere(rows: slice) -> NDArray[np.float64]:
        return guide.tabled(rows, slice(None)).ravel() * np.float64(cost_of_a_unit)

    return Heuristic(
        lambda cell: in_units(cell) * cost_of_a_unit,
        everywhere if guide.can_table else None,
        consistent=table.slack is None,
    )


def complete_heuristic(query: Query, weight: float) -> Slices[Heuristic]:
    """For heuristic="landmarks": the same whatever was asked or edited before."""
    graph = query.graph.base or query.graph
    table = yield from query.building(build_landmarks(graph, full_count(graph)))
    return landmark_heuristic(query, table, weight)
