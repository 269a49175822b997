"""Depth-first search: always go on from the cell found last, and back up only at a dead end.

Neighbours are stacked clockwise from north, so the last of them is tried first.
"""

from pathcore.search.query import SLICE, Query, Slices
from pathcore.search.result import Result
from pathcore.search.scratch import borrowed
from pathcore.search.trace import EXPAND, GENERATE, NO_PARENT

VISITED = 0.0


def search(query: Query) -> Slices[Result]:
    board, start, stats, trace = query.board, query.start, query.stats, query.trace
    stack = [start]
    stats.generated += 1
    if trace:
        trace.record(GENERATE, start, NO_PARENT)

    with borrowed(board) as scratch:
        mark = scratch.cost_so_far
        while stack:
            current = stack.pop()
            if mark[current] == VISITED:
                continue
            if query.budget() <= 0:
                return query.gave_up()
            mark[current] = VISITED
            scratch.touched.append(current)
            stats.expanded += 1
            if stats.expanded % SLICE == 0:
                yield
            if trace:
                trace.record(EXPAND, current)
            if current in query.targets:
                return query.found(scratch.path_to(current, start, board))
            for offset, _, direction in board.move_table[board.moves[current]]:
                neighbour = current + offset
                if mark[neighbour] != VISITED:
                    scratch.arrived_by[neighbour] = direction
                    stack.append(neighbour)
                    stats.generated += 1
                    if trace:
                        trace.record(GENERATE, neighbour, current)
    return query.unreachable()
