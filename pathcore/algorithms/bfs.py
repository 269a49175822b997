"""Breadth-first search: expand cells in the order in which they were found.

The route has the fewest steps, but a diagonal counts the same as a straight step and a swamp
the same as a road. Queuing the straight neighbours first avoids some needless diagonals.

>>> from pathcore import Grid, find_path
>>> find_path(Grid(3, 3), (0, 1), (2, 1), "bfs", order="clockwise").cells
[(0, 1), (1, 0), (2, 1)]
>>> find_path(Grid(3, 3), (0, 1), (2, 1), "bfs", order="straight-first").cells
[(0, 1), (1, 1), (2, 1)]
"""

import math
from collections import deque

from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, GENERATE, NO_PARENT
from pathcore.fast.buffers import borrowed


def search(query: Query) -> Slices[Result]:
    graph, start, stats, trace = query.graph, query.start, query.stats, query.trace
    move_table = graph.move_table
    if query.options.order == "straight-first":
        move_table = [tuple(sorted(moves, key=lambda move: move[1])) for moves in move_table]

    with borrowed(graph) as buffers:
        steps_to = buffers.cost_so_far
        frontier: deque[int] = deque()

        def enqueue(cell: int, parent: int, steps: int) -> None:
            frontier.append(cell)
            steps_to[cell] = steps
            buffers.touched.append(cell)
            stats.generated += 1
            if trace:
                trace.record(GENERATE, cell, parent, g=steps)

        enqueue(start, NO_PARENT, 0)
        while frontier:
            if query.budget() <= 0:
                return query.gave_up()
            current = frontier.popleft()
            stats.expanded += 1
            if stats.expanded % SLICE == 0:
                yield
            if trace:
                trace.record(EXPAND, current)
            if current in query.targets:
                return query.found(buffers.path_to(current, start, graph))
            for offset, _, direction in move_table[graph.moves[current]]:
                if steps_to[current + offset] == math.inf:
                    buffers.arrived_by[current + offset] = direction
                    enqueue(current + offset, current, int(steps_to[current]) + 1)
    return query.unreachable()
