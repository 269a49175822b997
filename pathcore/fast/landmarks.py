"""Landmarks: exact costs to and from a few outlying cells, which bound all other costs.

For any landmark L, the triangle inequality says that the route from a cell to the goal costs
at least cost(cell, L) − cost(goal, L), and at least cost(L, goal) − cost(L, cell). Unlike a
distance formula, these bounds know about walls and swamps.

A table is never changed, only replaced, so any number of searches can share it.
"""

from __future__ import annotations  # so that nested functions are quick to define

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.components import components_of
from pathcore.core.heuristics import Estimate, estimate_for
from pathcore.core.query import Query, Slices
from pathcore.fast.bidirectional import Balance
from pathcore.fast.flood import Flood
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIAGONAL

# A landmark has two fields, or one on uniform ground, where both ways cost the same.
FIELDS, FIELDS_ON_A_LARGE_MAP, LARGE_MAP = 24, 18, 2**19
MAX_BYTES = 256 * 2**20
FARTHEST = 2**16 - 1  # fields count whole units in 16 bits, and stop counting here
CANDIDATES = 20_000  # cells sampled when a landmark is chosen
MINOR_SHARE = 0.05  # a component with less of the map than this gets no landmarks


class Landmark(NamedTuple):
    """The fields of one landmark, in units, rounded down."""

    costs_to: memoryview
    costs_from: memoryview
    is_rounded: bool  # whether any cost was not a whole number of units


@dataclass(frozen=True)
class Landmarks:
    """`fresh` were measured at `version`. `older` were measured before some cells got dearer,
    which leaves their bounds true but weaker."""

    version: int
    unit: float = 0.0  # a power of two
    fresh: tuple[Landmark, ...] = ()
    older: tuple[Landmark, ...] = ()

    @cached_property
    def all(self) -> tuple[Landmark, ...]:
        return self.fresh + self.older

    @cached_property
    def is_rounded(self) -> bool:
        return any(landmark.is_rounded for landmark in self.all)


def full_count(graph: GridGraph) -> int:
    """How many landmarks a complete table has."""
    fields = min(
        FIELDS if graph.area < LARGE_MAP else FIELDS_ON_A_LARGE_MAP, MAX_BYTES // (2 * graph.area)
    )
    return fields if graph.is_uniform else fields // 2


def known_landmarks(graph: GridGraph) -> Landmarks:
    """Those that are true of the graph as it is now. An overlay has those of the graph beneath."""
    graph = graph.base or graph
    table: Landmarks | None = graph.tables.get(Landmarks)
    if table is None or table.version < graph.cheapened_at:
        table = graph.tables[Landmarks] = Landmarks(graph.version)
    elif table.version != graph.version:
        table = graph.tables[Landmarks] = Landmarks(graph.version, table.unit, older=table.all)
    return table


def build_landmarks(graph: GridGraph, count: int) -> Slices[Landmarks]:
    """A table with at least `count` fresh landmarks. Each is kept as soon as it is measured."""
    graph = graph.base or graph
    while len((table := known_landmarks(graph)).fresh) < count and graph.passable_count:
        grown = yield from _with_one_more(graph, table)
        if known_landmarks(graph) is table:  # unless another search got there first
            graph.tables[Landmarks] = grown
    return table


def complete_estimate(query: Query, weight: float) -> Slices[Estimate]:
    """For heuristic="landmarks": the same estimate whatever was asked or edited before."""
    graph = query.graph.base or query.graph
    count = full_count(graph)
    table = yield from query.building(build_landmarks(graph, count))
    return landmark_estimate(query, replace(table, older=()), weight)


def landmark_estimate(query: Query, table: Landmarks, weight: float = 1.0) -> Estimate:
    """The best of the six bounds that are highest at the start, three of each kind."""
    start, targets, landmarks = query.start, query.targets, table.all
    if not landmarks:
        return estimate_for(query, weight=weight)

    # A bound is field[cell] − level ahead, or level − field[cell] behind. With several targets,
    # the level is that of the least favourable. Rounding may have gained a unit, so it gives one.
    spare = int(table.is_rounded)
    if len(targets) == 1:
        (goal,) = targets
        ahead = [(field, field[goal] + spare) for field, _, _ in landmarks]
        behind = [(field, field[goal] - spare) for _, field, _ in landmarks]
    else:
        cells = np.fromiter(targets, np.intp)
        ahead = [(to, int(np.asarray(to)[cells].max()) + spare) for to, _, _ in landmarks]
        behind = [(back, int(np.asarray(back)[cells].min()) - spare) for _, back, _ in landmarks]
    ahead.sort(key=lambda bound: bound[1] - bound[0][start])
    behind.sort(key=lambda bound: bound[0][start] - bound[1])
    ahead, behind = (ahead * 3)[:3], (behind * 3)[:3]
    scale = table.unit * weight
    at = _highest_bound(ahead, behind, scale)

    def everywhere() -> NDArray[np.float64]:
        units = np.zeros(query.graph.area, np.uint16)
        for field, level in ahead:
            level = min(level, FARTHEST)
            np.maximum(units, np.maximum(field, level) - np.uint16(level), out=units)
        for field, level in behind:
            level = max(level, 0)
            np.maximum(units, np.uint16(level) - np.minimum(field, level), out=units)
        return units * np.float64(scale)

    bounds = Estimate(at, everywhere, consistent=not table.is_rounded)
    distance = estimate_for(query, weight=weight)
    if at(start) > distance.at(start):
        return bounds
    return _higher_of(bounds, distance) if at(start) else distance


def balanced_estimate(query: Query, table: Landmarks) -> Balance:
    """For a search from both ends. It needs one target, and two landmarks or more."""
    start, (goal,) = query.start, query.targets
    a, b = sorted([mark.costs_to for mark in table.all], key=lambda to: to[goal] - to[start])[:2]
    c, d = sorted([mark.costs_from for mark in table.all], key=lambda f: f[start] - f[goal])[:2]
    a_goal, b_goal, c_goal, d_goal = a[goal], b[goal], c[goal], d[goal]
    # What each field bounds the whole route by. Less its bound to the goal, that leaves its
    # bound from the start.
    a_all, b_all = a[start] - a_goal, b[start] - b_goal
    c_all, d_all = c_goal - c[start], d_goal - d[start]
    half_unit = table.unit / 2

    def at(cell: int) -> float:
        to_goal = a[cell] - a_goal
        from_start = a_all - to_goal
        if (bound := b[cell] - b_goal) > to_goal:
            to_goal = bound
        if b_all - bound > from_start:
            from_start = b_all - bound
        if (bound := c_goal - c[cell]) > to_goal:
            to_goal = bound
        if c_all - bound > from_start:
            from_start = c_all - bound
        if (bound := d_goal - d[cell]) > to_goal:
            to_goal = bound
        if d_all - bound > from_start:
            from_start = d_all - bound
        return (to_goal - from_start) * half_unit

    return Balance(at, error=2 * table.unit * table.is_rounded)


def _highest_bound(
    ahead: list[tuple[memoryview, int]], behind: list[tuple[memoryview, int]], scale: float
) -> Callable[[int], float]:
    (a, level_a), (b, level_b), (c, level_c) = ahead
    (d, level_d), (e, level_e), (f, level_f) = behind

    def at(cell: int) -> float:  # spelled out, which is twice as quick as a loop or max()
        best = 0
        if (bound := a[cell] - level_a) > best:
            best = bound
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
        return best * scale

    return at


def _higher_of(one: Estimate, other: Estimate) -> Estimate:
    (at_one, all_one, _), (at_other, all_other, _) = one, other
    assert all_one is not None
    assert all_other is not None

    def at(cell: int) -> float:
        first, second = at_one(cell), at_other(cell)
        return first if first > second else second

    def everywhere() -> NDArray[np.float64]:
        values = all_one()
        return np.maximum(values, all_other(), out=values)

    return Estimate(at, everywhere, one.consistent and other.consistent)


def _with_one_more(graph: GridGraph, table: Landmarks) -> Slices[Landmarks]:
    sources = yield from _outlying_cells(graph, table.fresh)
    unit, fields, is_rounded = table.unit, [], False
    for outward in (False,) if graph.is_uniform else (False, True):
        flood = Flood(graph, sources, outward, DIAGONAL)
        yield from flood.run()
        costs = flood.costs
        del flood
        if not table.fresh and not outward:
            unit = _unit_for(costs)
        np.minimum(costs, FARTHEST * unit, out=costs)
        costs /= unit
        field = costs.astype(np.uint16)
        is_rounded = is_rounded or not np.array_equal(field, costs)
        fields.append(field.data)
        del costs
    fresh = (*table.fresh, Landmark(fields[0], fields[-1], is_rounded))
    # The new landmark is most likely where the first of the older ones was.
    older = table.older[1:][: full_count(graph) - len(fresh)] if unit == table.unit else ()
    return Landmarks(table.version, unit, fresh, older)


def _unit_for(costs: NDArray[np.float64]) -> float:
    """The finest unit that counts well past nine cells in ten. A few very dear ones are cut off."""
    reached = costs[costs < np.inf]
    sample = np.sort(reached[:: reached.size // CANDIDATES + 1])
    far = float(sample[sample.size * 9 // 10])
    return math.ldexp(1, max(math.frexp(far * 1.5 / FARTHEST)[1], -1000))


def _outlying_cells(graph: GridGraph, chosen: tuple[Landmark, ...]) -> Slices[list[int]]:
    """In each large component, a cell far from the landmarks so far, or at first from the middle.

    No route joins two components, so their landmarks can share one field.
    """
    labels = (yield from components_of(graph)).labels
    cells = np.flatnonzero(labels)
    cells = cells[:: cells.size // CANDIDATES | 1].copy()
    sizes = np.bincount(labels[cells])
    sources = []
    for label in np.flatnonzero(sizes >= min(cells.size * MINOR_SHARE, sizes.max())):
        inside = cells[labels[cells] == label]
        costs = graph.cost_array.take(inside)
        inside = inside[costs <= np.sort(costs)[costs.size // 2]]
        if chosen:
            apart = np.array([np.asarray(field)[inside] for field, _, _ in chosen])
            score = apart.min(axis=0) * apart.mean(axis=0) ** 4  # the mean favours the rim
        else:
            rows, columns = np.divmod(inside, graph.stride)
            score = np.hypot(rows - rows.mean(), columns - columns.mean())
        sources.append(int(inside[score.argmax()]))
    return sources
