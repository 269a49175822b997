"""A contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008), for `auto` on a graph.

Nodes are taken out one by one, the least important first. Where a cheapest route may have led
through one, a shortcut joins its neighbours. So the nodes that are left keep their costs to each
other. Those that would need too many shortcuts stay, as the core. Some cheapest route then climbs
to later and later nodes, perhaps crosses the core, and after that only descends.

It is valid for the edges that it was built from. After an edit, `prepare()` builds it again.
"""

from collections.abc import Callable, Generator
from heapq import heapify, heappop, heappush
from math import inf
from typing import Any

from pathcore.core.graph_problem import GraphProblem
from pathcore.core.problem import Route, route_to
from pathcore.core.slices import Slices
from pathcore.fast.graph_twins import PAUSE_EVERY, bidirectional
from pathcore.world.network import Adjacency

WITNESS_EDGES = 400  # that a search for another way may try. Missing one only adds a shortcut.
MOST_PAIRS = 400  # of a node's neighbours. A node with more stays, so that dense graphs end soon.
MOST_GROWTH = 10  # in edges. So does a node that would add more.
START, GOAL = -1, -2  # two more nodes, which join the core to the ends of a query

Edges = list[dict[int, float]]  # by node, the cost of the edge to or from each neighbour
Steps = list[tuple[int, float]]
Tree = tuple[dict[int, float], dict[int, int]]  # the cost of each node reached, and its parent


class Hierarchy:
    """A node that was taken out keeps its edges to the nodes that outlasted it."""

    def __init__(
        self,
        adjacency: Adjacency,
        out: Edges,
        into: Edges,
        core: set[int],
        skipped: dict[tuple[int, int], int],
    ) -> None:
        self._nodes, self._numbers, self._skipped = adjacency.nodes, adjacency.numbers, skipped
        self._up, self._down = (
            [[] if node in core else list(edges.items()) for node, edges in enumerate(way)]
            for way in (out, into)
        )
        self._core_out, self._core_into = (
            {node: list(way[node].items()) for node in core} for way in (out, into)
        )

    def search(self, problem: GraphProblem[Any]) -> Route[Any]:
        """Climb from both ends, and then join the two climbs by the cheapest way."""
        start = self._numbers[problem.start]
        goals = [self._numbers[goal] for goal in problem.goals]  # type: ignore[attr-defined]
        to_node, came_from = yield from _climb(problem, [start], self._up, self._down)
        from_node, goes_to = yield from _climb(problem, goals, self._down, self._up)
        across = GraphProblem(
            _joined(self._core_out, START, to_node, GOAL, from_node),
            START,
            frozenset([GOAL]),
            None,
            problem.stats,
            problem.options,
            edges_into=_joined(self._core_into, GOAL, from_node, START, to_node),
        )
        if not (route := (yield from bidirectional(across))):
            return None
        problem.stats.generated += len(to_node) + len(from_node)
        _, *top, _ = route
        climb, descent = route_to(top[0], came_from), route_to(top[-1], goes_to)[::-1]
        return self._unpacked(climb[:-1] + top + descent[1:])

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


def _climb(
    problem: GraphProblem[Any], sources: list[int], edges: list[Steps], from_above: list[Steps]
) -> Generator[Any, None, Tree]:
    """Dijkstra's algorithm on the edges that lead to later nodes."""
    cost_so_far, came_from = dict.fromkeys(sources, 0.0), dict[int, int]()
    frontier, best_cost = sorted((0.0, source) for source in sources), cost_so_far.get
    while frontier:
        so_far, current = heappop(frontier)
        if so_far > cost_so_far[current] or not edges[current]:
            continue
        problem.expand(current)
        for above, step_cost in from_above[current]:
            if above in cost_so_far and cost_so_far[above] + step_cost < so_far:
                break  # this is not the cheapest way here, so nothing needs what follows
        else:
            for neighbour, step_cost in edges[current]:
                if (g := so_far + step_cost) < best_cost(neighbour, inf):
                    cost_so_far[neighbour], came_from[neighbour] = g, current
                    heappush(frontier, (g, neighbour))
        if problem.stats.expanded % PAUSE_EVERY == 0:
            yield problem.start
    return cost_so_far, came_from


def _joined(
    core: dict[int, Steps], end: int, near: dict[int, float], other_end: int, far: dict[int, float]
) -> Callable[[int], Steps]:
    """The edges of the core, with one for each climb between an end and a node."""

    def edges(node: int) -> Steps:
        if node == end:
            return [(top, cost) for top, cost in near.items() if top in core or top in far]
        steps = core.get(node, [])
        return [*steps, (other_end, far[node])] if node in far else steps

    return edges


def contract(adjacency: Adjacency) -> Slices[Hierarchy]:
    numbers = adjacency.numbers
    out, into = (
        [{numbers[end]: cost for end, cost in steps if end != node} for node, steps in way.items()]
        for way in (adjacency.out, adjacency.into)
    )
    core: set[int] = set()
    skipped: dict[tuple[int, int], int] = {}  # the node that each shortcut passes over
    neighbours_gone = [0] * len(out)  # counting these spreads the contraction evenly
    queue = [(len(out[node]) + len(into[node]) - 10, node) for node in range(len(out))]
    heapify(queue)
    while queue:
        yield
        node = heappop(queue)[1]
        if len(out[node]) * len(into[node]) > MOST_PAIRS:
            core.add(node)
            continue
        shortcuts = _shortcuts_past(node, out, into)
        growth = len(shortcuts) - len(out[node]) - len(into[node])
        if growth > MOST_GROWTH:
            core.add(node)
            continue
        importance = growth + neighbours_gone[node]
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
    return Hierarchy(adjacency, out, into, core, skipped)


def _shortcuts_past(node: int, out: Edges, into: Edges) -> list[tuple[int, int, float]]:
    """One for each way through the node to which a short search finds no equal."""
    shortcuts = []
    for tail, first_cost in into[node].items():
        wanted = {
            head: first_cost + second_cost
            for head, second_cost in out[node].items()
            if head != tail and first_cost + second_cost < out[tail].get(head, inf)
        }
        limit, frontier = max(wanted.values(), default=0.0), [(0.0, tail)]
        cost_so_far, edges_left = {tail: 0.0, node: -inf}, WITNESS_EDGES
        while frontier and wanted and edges_left > 0:
            so_far, current = heappop(frontier)
            if so_far > cost_so_far[current] or (edges_left := edges_left - len(out[current])) < 0:
                continue
            for neighbour, step_cost in out[current].items():
                if (g := so_far + step_cost) <= limit and g < cost_so_far.get(neighbour, inf):
                    cost_so_far[neighbour] = g
                    heappush(frontier, (g, neighbour))
                    if neighbour in wanted and g <= wanted[neighbour]:
                        del wanted[neighbour]
        shortcuts += [(tail, head, cost) for head, cost in wanted.items()]
    return shortcuts
