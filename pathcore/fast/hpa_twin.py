"""The twin of HPA* for untraced runs: the same phases, with a tuned A* in them."""

from heapq import heappop, heappush
from math import inf

from pathcore.algorithms.hpa import phases
from pathcore.algorithms.hpa.route import AbstractProblem
from pathcore.core.problem import GaveUp, route_to
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.fast import twins


def search(query: Query) -> Slices[Result]:
    return phases.search(query, twins.astar, _astar_on_nodes)


def _astar_on_nodes(problem: AbstractProblem) -> Slices[list[int] | None]:
    query, stats, steps_from, h = (
        problem.query,
        problem.stats,
        problem.steps_from,
        problem.cost_to_goal,
    )
    goal, limit, pushes = query.goal, query.budget(), 1
    cost_so_far, came_from = {query.start: 0.0}, dict[int, int]()
    frontier = [(0.0, 0, query.start)]
    try:
        while frontier:
            current = heappop(frontier)[2]
            if (so_far := cost_so_far[current]) == -inf:
                continue
            if stats.expanded >= limit:
                raise GaveUp
            stats.expanded += 1
            if current == goal:
                return route_to(goal, came_from)
            cost_so_far[current] = -inf  # closed
            for neighbour, step_cost in steps_from(current):
                if (new_cost := so_far + step_cost) < cost_so_far.get(neighbour, inf):
                    cost_so_far[neighbour], came_from[neighbour] = new_cost, current
                    pushes += 1
                    heappush(frontier, (new_cost + h(neighbour), -pushes, neighbour))
            if stats.expanded % (SLICE // 8) == 0:
                yield
    finally:
        stats.generated += pushes
    return None
