"""Twins of Theta* and Lazy Theta* for untraced runs: the same cells and counts, on flat indices."""

from heapq import heappop, heappush
from math import hypot
from time import perf_counter
from typing import Any, cast

import numpy as np

from pathcore.algorithms.any_angle.lazy_theta import ROUNDING as LAZY_ROUNDING
from pathcore.core.lines import ROUNDING, found_through
from pathcore.core.query import SLICE_SECONDS, Query, Slices
from pathcore.core.result import Result
from pathcore.geometry.segments import is_plain
from pathcore.geometry.visibility_cache import VisibilityCache
from pathcore.world.rules import DIRECTIONS

STEP_LENGTHS = [hypot(*direction) for direction in DIRECTIONS]


def theta(query: Query) -> Slices[Result]:
    return _search(query, is_lazy=False)


def lazy_theta(query: Query) -> Slices[Result]:
    return _search(query, is_lazy=True)


def _search(query: Query, is_lazy: bool) -> Slices[Result]:
    graph, start, goal, stats = query.graph, query.start, query.goal, query.stats
    cost, moves, move_table, stride = graph.cost, graph.moves, graph.move_table, graph.stride
    cheapest, has_slopes, guesses_hold = graph.cheapest, graph.has_slopes, is_plain(graph)
    line_cost = VisibilityCache(graph, query.options.radius).line_cost
    rounding = LAZY_ROUNDING if is_lazy else ROUNDING
    goal_y, goal_x = divmod(goal, stride)
    limit, pause_at = stats.expanded + query.budget(), perf_counter() + SLICE_SECONDS

    frontier = [(0.0, 0, start)]
    # Zeroed arrays cost only the pages that are touched, and unlike dicts never pause to grow.
    came_from, last_tried, cost_so_far, closed = (
        cast(list[Any], np.zeros(graph.area, kind).data) for kind in "iidB"
    )
    came_from[start] = start
    stats.generated += 1
    while frontier:
        current = heappop(frontier)[2]
        if closed[current]:
            continue
        parent, so_far = came_from[current], cost_so_far[current]
        if is_lazy and current != start:
            stats.sight_checks += 1
            guess, so_far = so_far, cost_so_far[parent] + line_cost(parent, current)
            if so_far > guess * rounding:
                for other, step_cost in graph.predecessors(current):
                    if closed[other] and (cost_so_far[other] + step_cost) * rounding < so_far:
                        parent, so_far = other, cost_so_far[other] + step_cost
            came_from[current], cost_so_far[current] = parent, so_far
        if stats.expanded >= limit:
            return query.gave_up()
        stats.expanded += 1
        if current == goal:
            path = [goal]
            while path[-1] != start:
                path.append(came_from[path[-1]])
            return found_through(query, path[::-1])
        closed[current] = True

        to_parent = cost_so_far[parent]
        if is_lazy:
            parent_y, parent_x = divmod(parent, stride)
            leg_length = hypot(current % stride - parent_x, current // stride - parent_y)
        for offset, length, direction in move_table[moves[current]]:
            neighbour = current + offset
            if closed[neighbour]:
                continue
            is_tried = last_tried[neighbour] == parent
            if is_tried and is_lazy and guesses_hold:
                continue  # it would be the same guess again
            last_tried[neighbour] = parent
            step_cost = length * cost[neighbour]
            if has_slopes:
                step_cost += graph.climbing_cost(current, neighbour)
            if is_lazy:
                rate = (so_far - to_parent + step_cost) / (leg_length + STEP_LENGTHS[direction])
                reach = hypot(neighbour % stride - parent_x, neighbour // stride - parent_y)
                via, new_cost = parent, to_parent + rate * reach
            else:
                via, new_cost = current, so_far + step_cost
                if not is_tried:
                    stats.sight_checks += 1
                    straight = to_parent + line_cost(parent, neighbour)
                    if straight <= new_cost * rounding:
                        via, new_cost = parent, straight
            if not came_from[neighbour] or new_cost * rounding < cost_so_far[neighbour]:
                came_from[neighbour], cost_so_far[neighbour] = via, new_cost
                h = cheapest * hypot(neighbour % stride - goal_x, neighbour // stride - goal_y)
                stats.generated += 1
                heappush(frontier, (new_cost + h, -stats.generated, neighbour))
        if perf_counter() > pause_at:
            yield
            pause_at = perf_counter() + SLICE_SECONDS
    return query.unreachable()
