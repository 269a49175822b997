"""The tuned twin of A* and Dijkstra: the same cells in the same order, from flat arrays.

Of cells with the same f, the one queued last goes first. Neighbours are queued clockwise from
north, and a cell reached more cheaply while it waits is queued again.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from heapq import heappop, heappush
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.core.events import EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.core.heuristics import Heuristic
from pathcore.core.query import SLICE, Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices
from pathcore.fast.bands import BAND, bands
from pathcore.fast.buffers import borrow, give_back
from pathcore.fast.pruning import NO_ARRIVAL, Pruning, useful_moves
from pathcore.world.graph import GridGraph, Move

CLOSED = -math.inf  # as a cost so far it cannot be beaten, so the cell is not queued again
CELLS_PER_EXPANSION = 600  # numpy tables the heuristic of this many cells while Python expands one

NO_HEURISTIC = Heuristic(lambda cell: 0.0)


def best_first(
    query: Query, heuristic: Heuristic = NO_HEURISTIC, pruning: Pruning | None = None
) -> Slices[Result]:
    """Search in order of f = g + h. `pruning` narrows the moves tried from a cell."""
    graph, start, targets, stats = query.graph, query.start, query.targets, query.stats
    base = graph.base or graph
    masks, onward, _ = pruning or useful_moves(base)
    irregular = _irregular_cells(graph)
    ones: Any = defaultdict(lambda: 1.0)
    has_slopes, climbing_cost = base.has_slopes, base.climbing_cost
    record = query.trace.record if query.trace else None
    h, in_rows, consistent = heuristic.at, heuristic.in_rows, heuristic.consistent
    budget = query.budget()
    expanded, pause_at = 0, min(SLICE, budget)

    buffers = yield from borrow(query)
    cost_so_far, arrived_by = buffers.cost_so_far, buffers.arrived_by
    is_queued, touch, cell_cost = buffers.is_queued, buffers.touched.append, base.cost
    buffers.begin(start)

    # Many cells share an f, so the heap holds each f once, and a stack holds its cells.
    f = h(start)
    frontier, lowest_first = {f: [start]}, [f]
    if record:
        record(GENERATE, start, NO_PARENT, 0.0, f, f)

    result, already_expanded = None, stats.expanded
    while lowest_first:
        stack = frontier[lowest_first[0]]
        current = stack.pop()
        if not stack:
            del frontier[heappop(lowest_first)]
        if not is_queued[current]:
            continue  # an older entry for a cell that was since reached more cheaply

        if expanded == pause_at:
            stats.expanded = already_expanded + expanded
            if expanded == budget:
                result = query.gave_up()
                break
            if in_rows and expanded * CELLS_PER_EXPANSION > graph.area:
                # The search is long enough for one table of the heuristic to pay.
                h, in_rows = (yield from _tabled(graph, in_rows)).__getitem__, None
            pause_at = min(expanded + SLICE, budget)
            yield

        expanded += 1
        is_queued[current] = False
        so_far = cost_so_far[current]
        if consistent:
            cost_so_far[current] = CLOSED
        if record:
            record(EXPAND, current)
        if current in targets:
            result = yield from query.finding((yield from buffers.path_to(current, start, graph)))
            break

        if irregular and current in irregular:
            moves, entering, needs_care = _steps_as_moves(graph, current), ones, True
        else:
            moves = onward[arrived_by[current]][masks[current]]
            entering, needs_care = cell_cost, has_slopes
        for offset, length, direction in moves:
            neighbour = current + offset
            new_cost = so_far + length * entering[neighbour]
            if new_cost < cost_so_far[neighbour]:
                if needs_care:
                    if entering is ones:
                        buffers.parents[neighbour] = current
                    elif climb := climbing_cost(current, neighbour):
                        new_cost = so_far + (length * entering[neighbour] + climb)
                        if new_cost >= cost_so_far[neighbour]:
                            continue
                f = new_cost + h(neighbour)
                if record:
                    event = GENERATE if cost_so_far[neighbour] == math.inf else RELAX
                    record(event, neighbour, current, new_cost, f - new_cost, f)
                touch(neighbour)
                cost_so_far[neighbour] = new_cost
                arrived_by[neighbour] = direction
                is_queued[neighbour] = True
                if f in frontier:
                    frontier[f].append(neighbour)
                else:
                    frontier[f] = [neighbour]
                    heappush(lowest_first, f)

    stats.expanded = already_expanded + expanded
    stats.generated += len(buffers.touched)
    yield from give_back(query, buffers)
    return query.unreachable() if result is None else result


def _tabled(
    graph: GridGraph, in_rows: Callable[[slice], NDArray[np.float64]]
) -> Slices[Sequence[float]]:
    values = np.empty((graph.height + 2, graph.stride))
    for rows in bands(len(values), BAND // 2 // graph.stride + 1):
        values[rows] = in_rows(rows)
        yield
    return values.ravel().data


def _steps_as_moves(graph: GridGraph, cell: int) -> tuple[Move, ...]:
    """Each is as long as it is costly, for ground that costs 1."""
    return tuple((end - cell, cost, NO_ARRIVAL) for end, cost in graph.successors(cell))


def _irregular_cells(graph: GridGraph) -> Collection[int]:
    """Those whose steps the base graph's arrays do not tell."""
    around = {cell + offset for cell in graph.raised for offset in (0, *graph.offsets)}
    around.update(graph.portals_from)
    return around
