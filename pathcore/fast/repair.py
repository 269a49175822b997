"""Repairing a flood towards its sources after an edit (after Ramalingam and Reps, 1996).

A cell is lost if no step from it still leads as cheaply to a cell that is not. The lost cells are
flooded again from their neighbours, and so is anything that the edit has made cheaper.
"""

import math
from heapq import heapify, heappop, heappush

import numpy as np

from pathcore.core.slices import Slices
from pathcore.fast.bands import bands, shifted
from pathcore.fast.flood import NOWHERE, THROUGH_PORTAL, Flood

ROUNDING = 1e-13  # two sums of the same steps differ by less than this share
CELLS_A_SLICE = 48
CELLS_FLOODED = 128  # in the time of finding one lost cell and flooding it singly


def undo_lost_cells(flood: Flood, changed: list[int]) -> Slices[bool]:
    """Forget what the edit has made untrue, and queue the cells from which to flood again.

    Say whether that is a small job.
    """
    graph, costs = flood.graph, flood.costs.data
    around = (0, *graph.offsets)
    edited = {cell + offset for cell in changed for offset in around}
    lost: list[int] = []
    # Cheapest first, so that all the cells which one could rely on have been decided.
    suspects = [(costs[cell], cell) for cell in edited if costs[cell] < math.inf]
    heapify(suspects)
    checked = 0
    while suspects:
        cost, cell = heappop(suspects)
        if (checked := checked + 1) % CELLS_A_SLICE == 0:
            yield
        if costs[cell] != cost or _keeps_its_cost(flood, cell):
            continue
        lost.append(cell)
        if len(lost) * CELLS_FLOODED > graph.area + 4096:
            yield from _undo_beyond(flood, cost, [*edited, *lost])
            return False
        flood.costs[cell] = math.inf
        for child in _children(flood, cell):
            heappush(suspects, (costs[child], child))

    flood.forget(np.array(lost, np.intp))
    edited.update(cell + offset for cell in lost for offset in around)
    flood.frontier.pile(np.array([cell for cell in edited if costs[cell] < math.inf], np.intp))
    return True


def _keeps_its_cost(flood: Flood, cell: int) -> bool:
    """Whether some step leads on as cheaply as before. If so, it becomes the cell's way."""
    graph, costs, arrived_by = flood.graph, flood.costs.data, flood.arrived_by.data
    cost, entering, lengths = costs[cell], graph.cost, flood.lengths
    if arrived_by[cell] == NOWHERE:  # a source
        return entering[cell] < math.inf
    most = cost + ROUNDING * abs(cost)
    for offset, _, direction in graph.move_table[graph.moves[cell]]:
        onward = costs[end := cell + offset]
        if onward < cost:
            total = onward + lengths[direction] * entering[end]
            if total <= most and total + graph.climbing_cost(cell, end) <= most:
                arrived_by[cell] = direction ^ 4
                return True
    for end, step_cost in graph.portals_from.get(cell, ()):
        if costs[end] < cost and costs[end] + step_cost <= most:
            arrived_by[cell], flood.portal_parents[cell] = THROUGH_PORTAL, end
            return True
    return False


def _children(flood: Flood, cell: int) -> list[int]:
    """The cells whose way leads through this one, but for those by a portal that has just gone."""
    arrived_by, graph = flood.arrived_by.data, flood.graph
    children = [
        cell + offset
        for direction, offset in enumerate(graph.offsets)
        if arrived_by[cell + offset] == direction
    ]
    if cell in graph.portals_into:
        children += [start for start, _ in graph.portals_into[cell] if flood.parent(start) == cell]
    return [child for child in children if flood.costs[child] < math.inf]


def _undo_beyond(flood: Flood, level: float, touched: list[int]) -> Slices[None]:
    """Forget every cell that costs `level` or more, which is quicker than finding the lost ones."""
    graph, costs = flood.graph, flood.costs
    is_lost = np.zeros(graph.area, np.bool_)
    for band in bands(graph.area):
        is_lost[band] = (costs[band] >= level) & (graph.cost_array.ravel()[band] < np.inf)
        flood.forget(np.flatnonzero(costs[band] >= level) + band.start)
        yield
    is_lost[touched] = True
    margin = graph.stride + 1
    for band in bands(graph.area - 2 * margin):
        inner = shifted(band, margin)
        is_beside = is_lost[inner].copy()
        for offset in graph.offsets:
            is_beside |= is_lost[shifted(inner, offset)]
        flood.frontier.pile(np.flatnonzero(is_beside & (costs[inner] < np.inf)) + inner.start)
        yield
