"""Depth-first search: always go on from the cell found last, and back up only at a dead end.

Neighbours are stacked clockwise from north, so the last of them is tried first.
"""

from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, GENERATE, NO_PARENT
from pathcore.fast.buffers import borrowed

VISITED = 0.0


def search(query: Query) -> Slices[Result]:
    graph, start, stats, trace = query.graph, query.start, query.stats, query.trace
    stack = [start]
    stats.generated += 1
    if trace:
        trace.record(GENERATE, start, NO_PARENT)

    with borrowed(graph) as buffers:
        mark = buffers.cost_so_far
        while stack:
            current = stack.pop()
            if mark[current] == VISITED:
                continue
            if query.budget() <= 0:
                return query.gave_up()
            mark[current] = VISITED
            buffers.touched.append(current)
            stats.expanded += 1
            if stats.expanded % SLICE == 0:
                yield
            if trace:
                trace.record(EXPAND, current)
            if current in query.targets:
                return query.found(buffers.path_to(current, start, graph))
            for offset, _, direction in graph.move_table[graph.moves[current]]:
                neighbour = current + offset
                if mark[neighbour] != VISITED:
                    buffers.arrived_by[neighbour] = direction
                    stack.append(neighbour)
                    stats.generated += 1
                    if trace:
                        trace.record(GENERATE, neighbour, current)
    return query.unreachable()
