"""Lazy Theta*: assume that the parent can see each neighbour, and check only on expansion.

A cell that turns out to be hidden falls back on its best expanded neighbour, so there is at most
one sight check an expansion (Nash, Koenig and Tovey, 2010). On mixed terrain the line's cost is
a guess too, until then: that it crosses the same mix of terrain as the way by the current cell.

>>> from pathcore import Grid, find_path
>>> result = find_path(Grid(9, 4), (0, 0), (8, 3), "lazy-theta")
>>> result.waypoints, result.stats.sight_checks < result.stats.expanded
([(0, 0), (8, 3)], True)
"""

from heapq import heappop, heappush
from math import hypot, inf

from pathcore.algorithms.any_angle.lines import ROUNDING, found_through, path_to, sight_checker
from pathcore.algorithms.any_angle.theta import SLICE
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.fast.best_first import SETTLED
from pathcore.fast.buffers import borrowed
from pathcore.geometry.segments import length as distance


def search(query: Query) -> Slices[Result]:
    graph, start, goal, stats = query.graph, query.start, query.goal, query.stats
    cost, moves, move_table = graph.cost, graph.moves, graph.move_table
    stride, cheapest, is_uniform = graph.stride, graph.cheapest, graph.is_uniform
    goal_y, goal_x = divmod(goal, stride)
    record = query.trace.record if query.trace else None
    line_cost = sight_checker(query)
    limit = stats.expanded + query.budget()
    came_from = {start: start}
    settled_at: dict[int, float] = {}

    def verified(cell: int) -> float:
        """The true cost of reaching `cell`, giving it another parent if that is cheaper."""
        assumed = parent = came_from[cell]
        best = settled_at[parent] + line_cost(parent, cell)
        if best < inf and is_uniform:
            return best
        for offset, length, _ in move_table[moves[cell]]:
            neighbour = cell + offset
            by_step = settled_at.get(neighbour, inf) + length * cost[cell]
            if by_step * ROUNDING < best:
                best, parent = by_step, neighbour
        came_from[cell] = parent
        if record and parent != assumed:
            h = cheapest * distance(graph, cell, goal)
            record(RELAX, cell, parent, best, h, best + h)
        return best

    with borrowed(graph) as buffers:
        cost_so_far, touch = buffers.cost_so_far, buffers.touched.append
        cost_so_far[start] = 0.0
        touch(start)
        h = cheapest * distance(graph, start, goal)
        frontier = [(h, 0, start)]
        if record:
            record(GENERATE, start, NO_PARENT, 0.0, h, h)

        result = None
        while frontier:
            current = heappop(frontier)[2]
            if cost_so_far[current] == SETTLED:
                continue
            if stats.expanded == limit:
                result = query.gave_up()
                break
            stats.expanded += 1
            if stats.expanded % SLICE == 0:
                yield
            so_far = 0.0 if current == start else verified(current)
            if record:
                record(EXPAND, current)
            if current == goal:
                result = found_through(query, path_to(goal, came_from))
                break
            settled_at[current], cost_so_far[current] = so_far, SETTLED
            parent = came_from[current]
            to_parent, (parent_y, parent_x) = settled_at[parent], divmod(parent, stride)
            leg = 0.0 if is_uniform else distance(graph, parent, current)

            rate = cheapest
            for offset, length, _ in move_table[moves[current]]:
                neighbour = current + offset
                known = cost_so_far[neighbour]
                if known <= to_parent:
                    continue
                if not is_uniform:
                    step = length * cost[neighbour]
                    rate = (so_far - to_parent + step) / (leg + length)
                elif known < inf and came_from[neighbour] == parent:
                    continue
                x, y = neighbour % stride, neighbour // stride
                new_cost = to_parent + rate * hypot(x - parent_x, y - parent_y)
                if new_cost * ROUNDING < known:
                    cost_so_far[neighbour], came_from[neighbour] = new_cost, parent
                    touch(neighbour)
                    h = cheapest * hypot(x - goal_x, y - goal_y)
                    heappush(frontier, (new_cost + h, -len(buffers.touched), neighbour))
                    if record:
                        event = GENERATE if known == inf else RELAX
                        record(event, neighbour, parent, new_cost, h, new_cost + h)

        stats.generated += len(buffers.touched)
    return result or query.unreachable()
