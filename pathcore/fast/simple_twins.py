"""Twins of the searches that are there to teach, for untraced runs.

Each is its textbook form on the graph's indices, with the problem's and the queue's methods
written out. They give the same cells and counts.
"""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from math import dist, inf
from operator import itemgetter
from typing import Any

import numpy as np

from pathcore.algorithms.greedy_step import score
from pathcore.algorithms.ida import EXPANSION_LIMIT
from pathcore.core.heuristics import heuristic_asked_for, heuristic_for
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result


def bfs(query: Query) -> Slices[Result]:
    offsets_from, stats, limit = _offsets_from(query), query.stats, query.budget()
    frontier, came_from = deque([query.start]), _parents_from(query, query.start)
    while frontier and stats.expanded < limit:
        current = frontier.popleft()
        stats.expanded += 1
        stats.generated = stats.expanded + len(frontier)
        if current in query.targets:
            return (yield from query.finding((yield from _route_to(current, came_from))))
        for offset in offsets_from(current):
            if not came_from[current + offset]:
                came_from[current + offset] = current
                frontier.append(current + offset)
        if stats.expanded % SLICE == 0:
            yield
    stats.generated = stats.expanded + len(frontier)
    return query.gave_up() if frontier else query.unreachable()


def dfs(query: Query) -> Slices[Result]:
    offsets_from, stats, limit = _offsets_from(query), query.stats, query.budget()
    frontier, came_from = array("i", [query.start]), _parents_from(query, query.start)
    is_closed = np.zeros(query.graph.area, np.bool_).data
    stats.generated, turns = 1, 0
    while frontier:
        if (turns := turns + 1) % SLICE == 0:
            yield
        if is_closed[current := frontier.pop()]:
            continue
        if stats.expanded >= limit:
            return query.gave_up()
        stats.expanded += 1
        if current in query.targets:
            return (yield from query.finding((yield from _route_to(current, came_from))))
        is_closed[current], waiting = True, len(frontier)
        for offset in offsets_from(current):
            if not is_closed[neighbour := current + offset]:
                came_from[neighbour] = current
                frontier.append(neighbour)
        stats.generated += len(frontier) - waiting
    return query.unreachable()


def greedy(query: Query) -> Slices[Result]:
    heuristic = heuristic_asked_for(query).at
    return _by_rank(query, lambda current: heuristic)


def greedy_step(query: Query) -> Slices[Result]:
    cell_at, goals = query.graph.cell, query.graph.cells(query.goals)

    def rank_from(current: int) -> Callable[[int], float]:
        here = cell_at(current)
        goal = min(goals, key=lambda goal: dist(here, goal)) if len(goals) > 1 else goals[0]
        return lambda neighbour: score(here, cell_at(neighbour), goal)

    return _by_rank(query, rank_from)


def _by_rank(query: Query, rank_from: Callable[[int], Callable[[int], float]]) -> Slices[Result]:
    offsets_from, stats, limit = _offsets_from(query), query.stats, query.budget()
    frontier, came_from = [(0.0, 0, query.start)], _parents_from(query, query.start)
    stats.generated = 1
    while frontier and stats.expanded < limit:
        current = heappop(frontier)[2]
        stats.expanded += 1
        if current in query.targets:
            return (yield from query.finding((yield from _route_to(current, came_from))))
        rank = rank_from(current)
        for offset in offsets_from(current):
            if not came_from[neighbour := current + offset]:
                came_from[neighbour] = current
                stats.generated += 1
                heappush(frontier, (rank(neighbour), -stats.generated, neighbour))
        if stats.expanded % (SLICE // 2) == 0:
            yield
    return query.gave_up() if frontier else query.unreachable()


def _parents_from(query: Query, source: int) -> Any:
    """By index, each cell's parent, or 0 until it is reached. The source is its own parent.

    Unlike a dict it never pauses to grow, and the system clears only the part that is used.
    """
    came_from = np.zeros(query.graph.area, np.int32).data
    came_from[source] = source
    return came_from


def _route_to(cell: int, came_from: Any) -> Slices[Sequence[int]]:
    route = array("i", [cell])
    while came_from[cell] != cell:
        route.append(cell := came_from[cell])
        if len(route) % (8 * SLICE) == 0:
            yield
    return route[::-1]


def _offsets_from(query: Query) -> Callable[[int], Iterable[int]]:
    """For searches that are blind to costs: from a cell, what to add to reach each successor."""
    graph = query.graph
    straight_first = query.options.order == "straight-first" and not graph.is_hex
    by_mask: dict[int, list[int]] = {}
    moves, portals = graph.moves, graph.portals_from

    def offsets_from(cell: int) -> Iterable[int]:
        if cell in portals or (offsets := by_mask.get(moves[cell])) is None:
            offsets = [other - cell for other, _ in graph.successors(cell)]
            if straight_first:
                offsets.sort(key=lambda offset: offset not in graph.offsets[::2])
            if cell not in portals:
                by_mask[moves[cell]] = offsets
        return offsets

    return offsets_from


def ida(query: Query) -> Slices[Result]:
    heuristic = heuristic_asked_for(query).at
    successors, stats, limit = query.graph.successors, query.stats, query.budget(EXPANSION_LIMIT)
    bound, lowest_f = heuristic(query.start), itemgetter(0)
    while bound < inf:
        stats.details["passes"] = stats.details.get("passes", 0) + 1
        next_bound, cheapest_seen, route = inf, {query.start: 0.0}, list[int]()
        stack = [(bound, 0.0, query.start, 0)]
        while stack:
            f, g, current, depth = stack.pop()
            if g > cheapest_seen[current]:
                continue
            if f > bound:
                next_bound = min(next_bound, f)
                continue
            if stats.expanded >= limit:
                return query.gave_up()
            stats.expanded += 1
            route[depth:] = [current]
            if current in query.targets:
                return query.found(route)
            children, steps = [], successors(current)
            for neighbour, step_cost in steps:
                if (new_cost := g + step_cost) < cheapest_seen.get(neighbour, inf):
                    cheapest_seen[neighbour] = new_cost
                    f = new_cost + heuristic(neighbour)
                    children.append((f, new_cost, neighbour, depth + 1))
            stats.generated += len(steps)
            stack += sorted(children, key=lowest_f, reverse=True)
            if stats.expanded % (SLICE // 2) == 0:
                yield
        bound = next_bound
    return query.unreachable()


def bidirectional(query: Query) -> Slices[Result]:
    graph, stats, limit = query.graph, query.stats, query.budget()
    to_goal, to_start = heuristic_for(query).at, heuristic_for(query, backward=True).at
    half = _Half(query, query.start, graph.successors, to_goal, to_start)
    other = _Half(query, query.goal, graph.predecessors, to_start, to_goal)
    forward, backward = half, other
    stats.generated, best_cost, meeting = 2, inf, query.start

    while half.frontier and other.frontier:
        frontier, g, came_from = half.frontier, half.g, half.came_from
        if frontier[0][0] + other.frontier[0][0] >= best_cost:
            break
        if stats.expanded >= limit:
            return query.gave_up()
        stats.expanded += 1
        _, _, so_far, current = heappop(frontier)
        for neighbour, step_cost in half.steps_from(current):
            if (new_cost := so_far + step_cost) < g[neighbour] or not came_from[neighbour]:
                g[neighbour], came_from[neighbour] = new_cost, current
                stats.generated += 1
                key = new_cost + (half.ahead(neighbour) - half.behind(neighbour)) / 2
                heappush(frontier, (key, -stats.generated, new_cost, neighbour))
                if other.came_from[neighbour] and new_cost + other.g[neighbour] < best_cost:
                    best_cost, meeting = new_cost + other.g[neighbour], neighbour
        while frontier and frontier[0][2] > g[frontier[0][3]]:
            heappop(frontier)  # an older entry for a cell that was since reached more cheaply
        half, other = other, half
        if stats.expanded % (SLICE // 4) == 0:
            yield

    if best_cost == inf:
        return query.unreachable()
    first = yield from _route_to(meeting, forward.came_from)
    second = yield from _route_to(meeting, backward.came_from)
    return (yield from query.finding([*first, *second[-2::-1]]))


class _Half:
    def __init__(self, query: Query, source: int, steps_from: Any, ahead: Any, behind: Any) -> None:
        self.steps_from, self.ahead, self.behind = steps_from, ahead, behind
        self.frontier = [((ahead(source) - behind(source)) / 2, 0, 0.0, source)]
        self.came_from = _parents_from(query, source)
        self.g: Any = np.zeros(query.graph.area).data
