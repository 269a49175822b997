"""Twins of the searches that are there to teach, for untraced runs.

Each is its textbook form on the graph's indices, with the problem's and the queue's methods
written out. They give the same cells and counts.
"""

from collections import deque
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from math import dist, inf
from operator import itemgetter

from pathcore.algorithms.greedy_step import score
from pathcore.algorithms.ida import EXPANSION_LIMIT
from pathcore.core.heuristics import Heuristic, heuristic_for
from pathcore.core.problem import route_to
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result


def heuristic_asked_for(query: Query) -> Slices[Heuristic]:
    options = query.options
    if options.heuristic == "landmarks":
        from pathcore.fast import landmarks

        names = vars(landmarks)  # until it is renamed
        complete = names.get("complete_heuristic") or names["complete_estimate"]
        heuristic: Heuristic = yield from complete(query, options.weight)
        return heuristic
    return heuristic_for(query, options.heuristic, options.weight)


def bfs(query: Query) -> Slices[Result]:
    offsets_from, stats, limit = _offsets_from(query), query.stats, query.budget()
    frontier, came_from = deque([query.start]), {query.start: query.start}
    while frontier and stats.expanded < limit:
        current = frontier.popleft()
        stats.expanded += 1
        if current in query.targets:
            stats.generated = len(came_from)
            return query.found(route_to(current, came_from))
        for offset in offsets_from(current):
            if current + offset not in came_from:
                came_from[current + offset] = current
                frontier.append(current + offset)
        if stats.expanded % SLICE == 0:
            yield
    stats.generated = len(came_from)
    return query.gave_up() if frontier else query.unreachable()


def dfs(query: Query) -> Slices[Result]:
    offsets_from, stats, limit = _offsets_from(query), query.stats, query.budget()
    frontier, came_from, closed = [query.start], dict[int, int](), set[int]()
    stats.generated = 1
    while frontier:
        if (current := frontier.pop()) in closed:
            continue
        if stats.expanded >= limit:
            return query.gave_up()
        stats.expanded += 1
        if current in query.targets:
            return query.found(route_to(current, came_from))
        closed.add(current)
        waiting = len(frontier)
        for offset in offsets_from(current):
            if (neighbour := current + offset) not in closed:
                came_from[neighbour] = current
                frontier.append(neighbour)
        stats.generated += len(frontier) - waiting
        if stats.expanded % SLICE == 0:
            yield
    return query.unreachable()


def greedy(query: Query) -> Slices[Result]:
    heuristic = (yield from heuristic_asked_for(query)).at
    return (yield from _by_rank(query, lambda current: heuristic))


def greedy_step(query: Query) -> Slices[Result]:
    cell_at, goals = query.graph.cell, query.graph.cells(query.goals)

    def rank_from(current: int) -> Callable[[int], float]:
        here = cell_at(current)
        goal = min(goals, key=lambda goal: dist(here, goal)) if len(goals) > 1 else goals[0]
        return lambda neighbour: score(here, cell_at(neighbour), goal)

    return _by_rank(query, rank_from)


def _by_rank(query: Query, rank_from: Callable[[int], Callable[[int], float]]) -> Slices[Result]:
    offsets_from, stats, limit = _offsets_from(query), query.stats, query.budget()
    frontier, came_from = [(0.0, 0, query.start)], {query.start: query.start}
    while frontier and stats.expanded < limit:
        current = heappop(frontier)[2]
        stats.expanded += 1
        if current in query.targets:
            stats.generated = len(came_from)
            return query.found(route_to(current, came_from))
        rank = rank_from(current)
        for offset in offsets_from(current):
            if (neighbour := current + offset) not in came_from:
                came_from[neighbour] = current
                heappush(frontier, (rank(neighbour), -len(came_from), neighbour))
        if stats.expanded % (SLICE // 2) == 0:
            yield
    stats.generated = len(came_from)
    return query.gave_up() if frontier else query.unreachable()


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
    heuristic = (yield from heuristic_asked_for(query)).at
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
    halves = []
    for source, steps_from, ahead, behind in (
        (query.start, graph.successors, to_goal, to_start),
        (query.goal, graph.predecessors, to_start, to_goal),
    ):
        frontier = [((ahead(source) - behind(source)) / 2, 0, 0.0, source)]
        halves.append((frontier, {source: 0.0}, dict[int, int](), steps_from, ahead, behind))
    stats.generated, best_cost, meeting = 2, inf, query.start

    half, other = halves
    while half[0] and other[0] and half[0][0][0] + other[0][0][0] < best_cost:
        if stats.expanded >= limit:
            return query.gave_up()
        stats.expanded += 1
        frontier, cost_so_far, came_from, steps_from, ahead, behind = half
        _, _, g, current = heappop(frontier)
        for neighbour, step_cost in steps_from(current):
            if (new_cost := g + step_cost) < cost_so_far.get(neighbour, inf):
                cost_so_far[neighbour], came_from[neighbour] = new_cost, current
                stats.generated += 1
                key = new_cost + (ahead(neighbour) - behind(neighbour)) / 2
                heappush(frontier, (key, -stats.generated, new_cost, neighbour))
                if (whole_cost := new_cost + other[1].get(neighbour, inf)) < best_cost:
                    best_cost, meeting = whole_cost, neighbour
        while frontier and frontier[0][2] > cost_so_far[frontier[0][3]]:
            heappop(frontier)  # an older entry for a cell that was since reached more cheaply
        half, other = other, half
        if stats.expanded % (SLICE // 4) == 0:
            yield

    if best_cost == inf:
        return query.unreachable()
    forward, backward = (route_to(meeting, came_from) for _, _, came_from, *_ in halves)
    return query.found(forward + backward[-2::-1])
