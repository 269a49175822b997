"""Tuned twins of the textbook searches on a graph: the same nodes and counts, sooner.

Each is its textbook form with the problem's and the queue's methods written out.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from heapq import heappop, heappush
from math import inf
from typing import Any

from pathcore.core.graph_problem import GraphProblem
from pathcore.core.problem import GaveUp, Node, Route, Steps, route_to

PAUSE_EVERY = 128  # expansions


def astar(problem: GraphProblem[Node]) -> Route[Node]:
    return _best_first(problem, problem.cost_to_goal if problem.reopens else None)


def dijkstra(problem: GraphProblem[Node]) -> Route[Node]:
    return _best_first(problem, None)


def _best_first(problem: GraphProblem[Node], h: Callable[[Node], float] | None) -> Route[Node]:
    edges_from, goals, stats, limit = (
        problem.edges_from,
        problem.goals,
        problem.stats,
        problem.limit,
    )
    cost_so_far, came_from = {problem.start: 0.0}, dict[Node, Node]()
    frontier = [(h(problem.start) if h else 0.0, 0, 0.0, problem.start)]  # f, a tie-breaker and g
    pushes, best_cost = 1, cost_so_far.get
    try:
        while frontier:
            _, _, so_far, current = heappop(frontier)
            if so_far > cost_so_far[current]:
                continue  # an older entry for a node that was since reached more cheaply
            if stats.expanded >= limit:
                raise GaveUp
            stats.expanded += 1
            if current in goals:
                return route_to(current, came_from)
            for neighbour, step_cost in edges_from(current):
                if (g := so_far + step_cost) < best_cost(neighbour, inf):
                    cost_so_far[neighbour], came_from[neighbour] = g, current
                    pushes += 1
                    heappush(frontier, (g + h(neighbour) if h else g, -pushes, g, neighbour))
            if stats.expanded % PAUSE_EVERY == 0:
                yield current
    finally:
        stats.generated = pushes
    return None


def bfs(problem: GraphProblem[Node]) -> Route[Node]:
    edges_from, goals, stats, limit = (
        problem.edges_from,
        problem.goals,
        problem.stats,
        problem.limit,
    )
    frontier, came_from = deque([problem.start]), {problem.start: problem.start}
    try:
        while frontier:
            if stats.expanded >= limit:
                raise GaveUp
            stats.expanded += 1
            if (current := frontier.popleft()) in goals:
                return route_to(current, came_from)
            for neighbour, _ in edges_from(current):
                if neighbour not in came_from:
                    came_from[neighbour] = current
                    frontier.append(neighbour)
            if stats.expanded % PAUSE_EVERY == 0:
                yield current
    finally:
        stats.generated = len(came_from)
    return None


def bidirectional(problem: GraphProblem[Node]) -> Route[Node]:
    """A graph's heuristic says nothing of the way back, so this is Dijkstra from both ends."""
    start, goal, stats, limit = problem.start, problem.goal, problem.stats, problem.limit
    # Each half has its edges, frontier, cost so far and parents.
    forward: tuple[Any, ...] = problem.edges_from, [(0.0, 0, start)], {start: 0.0}, {}
    backward: tuple[Any, ...] = problem.edges_into, [(0.0, 0, goal)], {goal: 0.0}, {}
    half, other = forward, backward
    meeting, best_cost, pushes = start, 0.0 if start == goal else inf, 2
    try:
        while half[1] and other[1] and half[1][0][0] + other[1][0][0] < best_cost:
            (edges, frontier, cost_so_far, came_from), rest = half, other[2]
            if stats.expanded >= limit:
                raise GaveUp
            stats.expanded += 1
            so_far, _, current = heappop(frontier)
            for neighbour, step_cost in edges(current):
                if (g := so_far + step_cost) < cost_so_far.get(neighbour, inf):
                    cost_so_far[neighbour], came_from[neighbour] = g, current
                    pushes += 1
                    heappush(frontier, (g, -pushes, neighbour))
                    if neighbour in rest and g + rest[neighbour] < best_cost:
                        best_cost, meeting = g + rest[neighbour], neighbour
            while frontier and frontier[0][0] > cost_so_far[frontier[0][2]]:
                heappop(frontier)  # an older entry for a node that was since reached more cheaply
            half, other = other, half
            if stats.expanded % PAUSE_EVERY == 0:
                yield current
    finally:
        stats.generated = pushes
    if best_cost == inf:
        return None
    return route_to(meeting, forward[3]) + route_to(meeting, backward[3])[-2::-1]


def costs_from(edges: Mapping[Node, Steps[Node]], sources: Iterable[Node]) -> dict[Node, float]:
    """Dijkstra's algorithm over a whole graph: the cost of each node that can be reached."""
    costs: dict[Node, float] = {}
    frontier = [(0.0, place, source) for place, source in enumerate(sources)]
    pushes = len(frontier)
    while frontier:
        so_far, _, current = heappop(frontier)
        if current not in costs:
            costs[current] = so_far
            for neighbour, step_cost in edges[current]:
                if neighbour not in costs:
                    heappush(frontier, (so_far + step_cost, pushes := pushes + 1, neighbour))
    return costs
