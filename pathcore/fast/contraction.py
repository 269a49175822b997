"""A contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008), for `auto` on a graph.

Nodes are taken out one by one, the least important first. Where a cheapest route may have led
through one, a shortcut joins its neighbours. So the nodes that are left keep their costs to each
other, and some cheapest route climbs to later and later nodes and then only descends.

It is valid for the edges that it was built from. After an edit, `prepare()` builds it again.
"""

from heapq import heapify, heappop, heappush
from math import inf
from typing import Any

from pathcore.core.graph_problem import GraphProblem
from pathcore.core.problem import Route, route_to
from pathcore.core.slices import Slices
from pathcore.fast.graph_twins import PAUSE_EVERY
from pathcore.world.network import Adjacency

WITNESS_EDGES = 200  # that a search for another way may try. Missing one only adds a shortcut.
MOST_PAIRS = 400  # of a node's neighbours. A node with more stays, so that dense graphs end soon.

Edges = list[dict[int, float]]  # by node, the cost of the edge to or from each neighbour


class Hierarchy:
    """Each node keeps its edges to the nodes that outlasted it. Those left at the end keep all."""

    def __init__(
        self, adjacency: Adjacency, out: Edges, into: Edges, skipped: dict[tuple[int, int], int]
    ) -> None:
        self._nodes, self._numbers, self._skipped = adjacency.nodes, adjacency.numbers, skipped
        self._up, self._down = ([list(edges.items()) for edges in way] for way in (out, into))

    def search(self, problem: GraphProblem[Any]) -> Route[Any]:
        """Dijkstra upward from both ends, until neither can beat the best place where they meet."""
        start = self._numbers[problem.start]
        goals = [self._numbers[goal] for goal in problem.goals]  # type: ignore[attr-defined]
        # Each half has its edges, the other half's, its frontier, cost so far and parents.
        forward: tuple[Any, ...] = self._up, self._down, [(0.0, start)], {start: 0.0}, {}
        from_goals = sorted((0.0, goal) for goal in goals), dict.fromkeys(goals, 0.0)
        backward: tuple[Any, ...] = self._down, self._up, *from_goals, {}
        half, other, best_cost, meeting = forward, backward, inf, start
        while half[2] or other[2]:
            half, other = (other, half) if other[2] else (half, other)
            edges, edges_from_above, frontier, cost_so_far, came_from = half
            so_far, current = heappop(frontier)
            if so_far >= best_cost:
                frontier.clear()
            elif so_far == cost_so_far[current]:
                problem.expand(current)
                if so_far + other[3].get(current, inf) < best_cost:
                    best_cost, meeting = so_far + other[3][current], current
                for above, step_cost in edges_from_above[current]:
                    if above in cost_so_far and cost_so_far[above] + step_cost < so_far:
                        break  # this is not the cheapest way here, so nothing needs what follows
                else:
                    for neighbour, step_cost in edges[current]:
                        if (g := so_far + step_cost) < cost_so_far.get(neighbour, inf):
                            cost_so_far[neighbour], came_from[neighbour] = g, current
                            heappush(frontier, (g, neighbour))
                if problem.stats.expanded % PAUSE_EVERY == 0:
                    yield problem.start
        problem.stats.generated = len(forward[3]) + len(backward[3])
        if best_cost == inf:
            return None
        return self._unpacked(
            route_to(meeting, forward[4]) + route_to(meeting, backward[4])[-2::-1]
        )

    def _unpacked(self, ahead: list[int]) -> list[Any]:
        """The route with its shortcuts replaced by edges, and any loop of free edges cut out."""
        route, ahead = {ahead[0]: None}, ahead[:0:-1]
        here = next(iter(route))
        while ahead:
            if (here, ahead[-1]) in self._skipped:
                ahead.append(self._skipped[here, ahead[-1]])
                continue
            here = ahead.pop()
            while here in route:
                route.popitem()
            route[here] = None
        return [self._nodes[number] for number in route]


def contract(adjacency: Adjacency) -> Slices[Hierarchy]:
    numbers = adjacency.numbers
    out, into = (
        [{numbers[end]: cost for end, cost in steps if end != node} for node, steps in way.items()]
        for way in (adjacency.out, adjacency.into)
    )
    skipped: dict[tuple[int, int], int] = {}  # the node that each shortcut passes over
    neighbours_gone = [0] * len(out)  # counting these spreads the contraction evenly
    queue = [(len(out[node]) + len(into[node]) - 10, node) for node in range(len(out))]
    heapify(queue)
    while queue:
        yield
        node = heappop(queue)[1]
        if len(out[node]) * len(into[node]) > MOST_PAIRS:
            continue
        shortcuts = _shortcuts_past(node, out, into)
        importance = len(shortcuts) - len(out[node]) - len(into[node]) + neighbours_gone[node]
        if queue and importance > queue[0][0]:
            heappush(queue, (importance, node))
            continue
        for tail, head, cost in shortcuts:
            out[tail][head] = into[head][tail] = cost
            skipped[tail, head] = node
        for neighbour in out[node].keys() | into[node].keys():
            out[neighbour].pop(node, None)
            into[neighbour].pop(node, None)
            neighbours_gone[neighbour] += 1
    return Hierarchy(adjacency, out, into, skipped)


def _shortcuts_past(node: int, out: Edges, into: Edges) -> list[tuple[int, int, float]]:
    """One for each way through the node to which a short search finds no equal."""
    shortcuts, longest = [], max(out[node].values(), default=0.0)
    for tail, first_cost in into[node].items():
        limit, frontier = first_cost + longest, [(0.0, tail)]
        cost_so_far, edges_left = {tail: 0.0, node: -inf}, WITNESS_EDGES
        while frontier and edges_left > 0:
            so_far, current = heappop(frontier)
            if (
                so_far == cost_so_far[current]
                and (edges_left := edges_left - len(out[current])) > 0
            ):
                for neighbour, step_cost in out[current].items():
                    if (g := so_far + step_cost) <= limit and g < cost_so_far.get(neighbour, inf):
                        cost_so_far[neighbour] = g
                        heappush(frontier, (g, neighbour))
        for head, second_cost in out[node].items():
            cost = first_cost + second_cost
            if cost < cost_so_far.get(head, inf) and cost < out[tail].get(head, inf):
                shortcuts.append((tail, head, cost))
    return shortcuts
