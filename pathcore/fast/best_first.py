"""The loop behind A*, Dijkstra and both greedy searches: always expand the best-ranked cell.

Ties: of cells with the same rank, the one queued last goes first. Neighbours are queued
clockwise from north, and a cell reached more cheaply while it waits is queued again.
"""

import math
from collections.abc import Callable
from heapq import heappop, heappush

from pathcore.core.heuristics import Estimate
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.fast.buffers import borrowed
from pathcore.fast.pruning import Pruning, useful_moves

SETTLED = -math.inf  # as a cost so far, it cannot be beaten, so the cell is never queued again
CELLS_PER_EXPANSION = 600  # numpy estimates about this many cells while Python expands one

NO_ESTIMATE = Estimate(lambda cell: 0.0)


def best_first(
    query: Query,
    estimate: Estimate = NO_ESTIMATE,
    rank: Callable[[int, int], float] | None = None,
    *,
    pruning: Pruning | None = None,
    patience: float = math.inf,
) -> Slices[Result]:
    """Search in order of f = cost so far + estimate.

    With `rank(parent, cell)`, order by that alone: the search is then blind to costs, and keeps
    the first route that it finds to each cell. `pruning` narrows the moves tried from a cell.
    After `patience` expansions it gives up, as it does when the query's budget runs out.
    """
    graph, start, targets, stats = query.graph, query.start, query.targets, query.stats
    cost, (masks, onward, _) = graph.cost, pruning or useful_moves(graph)
    record = query.trace.record if query.trace else None
    remaining, everywhere, consistent = estimate
    budget = min(query.budget(), patience)
    expanded, pause_at = 0, min(SLICE // 4, budget)
    inf = math.inf

    with borrowed(graph) as buffers:
        cost_so_far, arrived_by = buffers.cost_so_far, buffers.arrived_by
        is_queued, touch = buffers.is_queued, buffers.touched.append
        buffers.begin(start)

        # Many cells share an f, so the heap holds each f once, and a stack holds its cells.
        f = remaining(start) if rank is None else rank(start, start)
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
                if everywhere and expanded * CELLS_PER_EXPANSION > graph.area:
                    # The search is long enough for one table of all estimates to pay.
                    remaining, everywhere = everywhere().data.__getitem__, None
                pause_at = min(expanded + SLICE, budget)
                yield

            expanded += 1
            is_queued[current] = False
            so_far = cost_so_far[current]
            if consistent:
                cost_so_far[current] = SETTLED
            if record:
                record(EXPAND, current)
            if current in targets:
                result = query.found(buffers.path_to(current, start, graph))
                break

            for offset, length, direction in onward[arrived_by[current]][masks[current]]:
                neighbour = current + offset
                new_cost = so_far + length * cost[neighbour]
                if new_cost < cost_so_far[neighbour]:
                    if rank is None:
                        f = new_cost + remaining(neighbour)
                    elif cost_so_far[neighbour] == inf:
                        f = rank(current, neighbour)
                    else:
                        continue
                    if record:
                        event = GENERATE if cost_so_far[neighbour] == inf else RELAX
                        record(event, neighbour, current, new_cost, f if rank else f - new_cost, f)
                    cost_so_far[neighbour] = new_cost
                    arrived_by[neighbour] = direction
                    is_queued[neighbour] = True
                    touch(neighbour)
                    if f in frontier:
                        frontier[f].append(neighbour)
                    else:
                        frontier[f] = [neighbour]
                        heappush(lowest_first, f)

        stats.expanded = already_expanded + expanded
        stats.generated += len(buffers.touched)
    return result or query.unreachable()
