"""The heuristic for one query: the highest of a few landmarks' bounds.

A bound is field[cell] − level for a landmark ahead, or level − field[cell] for one behind. The
level is the field's value at the target for which the bound is lowest, so it holds for them all.
"""

from __future__ import annotations  # so that nested functions are quick to define

from collections.abc import Callable

from pathcore.core.heuristics import Heuristic, heuristic_for
from pathcore.core.query import Query
from pathcore.fast.landmarks import Landmarks

ENOUGH = 6  # landmarks, to do without the distance formula


def landmark_heuristic(query: Query, landmarks: Landmarks, weight: float = 1.0) -> Heuristic:
    """The landmarks' bound as a cost, with the distance formula where they say too little."""
    if not landmarks.costs_to:
        return heuristic_for(query, weight=weight)
    in_units, cost_of_a_unit = heuristic_in_units(query, landmarks), weight / landmarks.scale
    return Heuristic(
        lambda cell: in_units(cell) * cost_of_a_unit, consistent=not landmarks.is_rounded
    )


def heuristic_in_units(query: Query, landmarks: Landmarks) -> Callable[[int], float]:
    """The same, where a cost of 1 counts as `landmarks.scale`."""
    if not landmarks.costs_to:
        return heuristic_for(query, weight=landmarks.scale).at
    bound = _highest_bound(query, landmarks)
    if len(landmarks.costs_to) >= ENOUGH and bound(query.start):
        return bound
    formula = heuristic_for(query, weight=landmarks.scale).at
    return lambda cell: max(bound(cell), formula(cell))


def _highest_bound(query: Query, landmarks: Landmarks) -> Callable[[int], float]:
    """It uses the three landmarks ahead and the three behind that say most about one target."""
    start, targets, goal = query.start, query.targets, min(query.targets)
    ahead = sorted(landmarks.costs_to, key=lambda field: field[goal] - field[start])
    if landmarks.costs_from[0] is landmarks.costs_to[0]:
        behind = ahead[::-1]
    else:
        behind = sorted(landmarks.costs_from, key=lambda field: field[start] - field[goal])
    a, b, c = (ahead[:3] * 3)[:3]  # repeated, if there are fewer
    d, e, f = (behind[:3] * 3)[:3]
    level_a, level_b, level_c = [max(map(field.__getitem__, targets)) for field in (a, b, c)]
    level_d, level_e, level_f = [min(map(field.__getitem__, targets)) for field in (d, e, f)]
    # The difference of two values that were rounded down can be too high by up to a unit.
    rounding = int(landmarks.is_rounded)

    def at(cell: int) -> int:  # spelled out, which is twice as quick as a loop or max()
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
        return best - rounding if best > 0 else 0

    return at
