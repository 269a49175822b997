"""Theta*: A*, except that a neighbour may take the current cell's parent as its own.

It does so if that parent can see it and the straight line costs no more than going by the
current cell. The route bends only at cell centres and is close to the shortest, but not always
the shortest (Nash, Daniel, Koenig and Felner, 2007). Ties go to the cell queued last.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S.#..\\n....G"), (0, 0), (4, 1), "theta").waypoints
[(0, 0), (2, 1), (4, 1)]
"""

from heapq import heappop, heappush
from math import hypot, inf

from pathcore.algorithms.any_angle.lines import ROUNDING, found_through, path_to, sight_checker
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.fast.best_first import SETTLED
from pathcore.fast.buffers import borrowed
from pathcore.geometry.segments import length as distance

SLICE = 128  # expansions between yields: few, because any of them may walk a long line


def search(query: Query) -> Slices[Result]:
    graph, start, goal, stats = query.graph, query.start, query.goal, query.stats
    cost, moves, move_table = graph.cost, graph.moves, graph.move_table
    stride, cheapest = graph.stride, graph.cheapest
    goal_y, goal_x = divmod(goal, stride)
    record = query.trace.record if query.trace else None
    line_cost = sight_checker(query)
    limit = stats.expanded + query.budget()

    with borrowed(graph) as buffers:
        cost_so_far, touch = buffers.cost_so_far, buffers.touched.append
        cost_so_far[start] = 0.0
        touch(start)
        came_from = {start: start}
        settled_at: dict[int, float] = {}
        offered: dict[int, int] = {}  # the last parent that a cell was offered: once is enough
        h = cheapest * distance(graph, start, goal)
        frontier = [(h, 0, start)]
        if record:
            record(GENERATE, start, NO_PARENT, 0.0, h, h)

        result = None
        while frontier:
            current = heappop(frontier)[2]
            so_far = cost_so_far[current]
            if so_far == SETTLED:
                continue
            if stats.expanded == limit:
                result = query.gave_up()
                break
            stats.expanded += 1
            if stats.expanded % SLICE == 0:
                yield
            if record:
                record(EXPAND, current)
            if current == goal:
                result = found_through(query, path_to(goal, came_from))
                break
            settled_at[current], cost_so_far[current] = so_far, SETTLED
            parent = came_from[current]
            to_parent = settled_at[parent]

            for offset, length, _ in move_table[moves[current]]:
                neighbour = current + offset
                known = cost_so_far[neighbour]
                if known <= so_far:
                    continue
                new_cost, via = so_far + length * cost[neighbour], current
                if offered.get(neighbour) != parent != current:
                    offered[neighbour] = parent
                    if known == inf or (
                        to_parent + cheapest * distance(graph, parent, neighbour) < known
                    ):
                        straight = to_parent + line_cost(parent, neighbour)
                        if straight <= new_cost * ROUNDING:
                            new_cost, via = straight, parent
                if new_cost * ROUNDING < known:
                    cost_so_far[neighbour], came_from[neighbour] = new_cost, via
                    touch(neighbour)
                    h = cheapest * hypot(neighbour % stride - goal_x, neighbour // stride - goal_y)
                    heappush(frontier, (new_cost + h, -len(buffers.touched), neighbour))
                    if record:
                        event = GENERATE if known == inf else RELAX
                        record(event, neighbour, via, new_cost, h, new_cost + h)

        stats.generated += len(buffers.touched)
    return result or query.unreachable()
