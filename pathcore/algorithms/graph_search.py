"""Best-first search on any graph: A* given an estimate, and Dijkstra without one.

`visibility`, `quadtree`, `waypoints` and the polygon search all run this loop.
Ties: of nodes with the same f, the one queued last goes first.
"""

import math
import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from heapq import heappop, heappush
from numbers import Real
from time import perf_counter
from typing import Any, Generic, TypeVar

from pathcore.core.options import checked
from pathcore.core.query import Slices, drain
from pathcore.core.result import Stats, Status
from pathcore.core.trace import EXPAND, GENERATE, RELAX
from pathcore.errors import InputError

Node = TypeVar("Node", bound=Hashable)
Edges = Mapping[Node, float] | Iterable[tuple[Node, float]]
Listener = Callable[[int, Node, Node, float, float], None]  # event, node, parent, g and h

SLICE_SECONDS = 0.004  # by the clock, since listing a node's edges may take any time
CHEAPER = 1 - 1e-14  # a gain smaller than this is rounding, and not worth expanding a node again


@dataclass
class GraphResult(Generic[Node]):
    """A route through a graph. Without one, `cost` is inf and `nodes` is empty."""

    status: Status
    cost: float = math.inf
    nodes: list[Node] = field(default_factory=list)  # both ends included
    stats: Stats = field(default_factory=Stats, repr=False)

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND


def find_graph_path(
    graph: Mapping[Node, Edges[Node]] | Callable[[Node], Edges[Node]],
    start: Node,
    goal: Node,
    estimate: Callable[[Node], float] | None = None,
    max_expansions: int | None = None,
) -> GraphResult[Node]:
    """The cheapest route between two nodes, which may be anything hashable.

    `graph` is a mapping or a function from a node to its outgoing edges: either
    `{neighbour: cost}` or `(neighbour, cost)` pairs. Costs are 0 or more; inf closes an edge.
    `estimate(node)` must not exceed the true cost to the goal, or the route may not be cheapest.

    >>> find_graph_path({"inn": {"mill": 2, "keep": 9}, "mill": {"keep": 3}}, "inn", "keep")
    GraphResult(status='found', cost=5.0, nodes=['inn', 'mill', 'keep'])
    """
    budget = checked({"max_expansions": max_expansions}).get("max_expansions", math.inf)
    if not isinstance(graph, Mapping) and not callable(graph):
        raise InputError(
            f"The graph is a {type(graph).__name__}. Give a mapping or a function from a node to "
            "its edges, such as {'a': {'b': 1.5}}."
        )
    if estimate is not None and not callable(estimate):
        raise InputError(
            f"estimate={reprlib.repr(estimate)} will not do. Give a function of a node."
        )
    _check_hashable(start)
    _check_hashable(goal)

    def edges_of(node: Node) -> list[tuple[Node, float]]:
        return _checked_edges(
            node, graph.get(node, ()) if isinstance(graph, Mapping) else graph(node)
        )

    def remaining(node: Node) -> float:
        h = estimate(node) if estimate else 0.0
        if not isinstance(h, Real) or not 0 <= float(h) < math.inf:
            raise InputError(
                f"The estimate for {node!r} is {h!r}. Give a finite number, 0 or more."
            )
        return float(h)

    result = drain(search_graph(edges_of, start, goal, remaining, Stats(), budget))
    if isinstance(graph, Mapping) and len(result.nodes) < 2:  # a misspelt node is not "no route"
        for end in (start, goal):
            if end not in graph and not any(end in dict(edges_of(node)) for node in graph):
                raise InputError(f"{end!r} is not in the graph. Give one of its nodes.")
    return result


def search_graph(
    edges_of: Callable[[Node], Iterable[tuple[Node, float]]],
    start: Node,
    goal: Node,
    remaining: Callable[[Node], float],
    stats: Stats,
    budget: float = math.inf,
    listener: Listener[Node] | None = None,
    get_ready: Callable[[Node], Slices[None]] | None = None,
) -> Slices[GraphResult[Node]]:
    """The loop itself, in slices. It trusts its arguments, and adds its work to `stats`.

    `get_ready(node)` runs before `edges_of(node)`, for edges that take more than a slice to find.
    """
    cost_so_far, came_from = {start: 0.0}, {start: start}
    frontier = [(remaining(start), 0, 0.0, start)]
    stats.generated += 1
    if listener:
        listener(GENERATE, start, start, 0.0, remaining(start))

    limit, inf = stats.expanded + budget, math.inf
    pause_at = perf_counter() + SLICE_SECONDS
    while frontier:
        f, _, so_far, current = heappop(frontier)
        if so_far > cost_so_far[current]:
            continue  # an older entry for a node that was since reached more cheaply
        if stats.expanded >= limit:
            return GraphResult(Status.GAVE_UP, stats=stats)
        stats.expanded += 1
        if listener:
            listener(EXPAND, current, came_from[current], so_far, f - so_far)
        if current == goal:
            nodes = [current]
            while nodes[-1] != start:
                nodes.append(came_from[nodes[-1]])
            return GraphResult(Status.FOUND, so_far, nodes[::-1], stats)

        if get_ready:
            yield from get_ready(current)
        for neighbour, cost in edges_of(current):
            new_cost, known = so_far + cost, cost_so_far.get(neighbour, inf)
            if new_cost < known * CHEAPER:
                cost_so_far[neighbour], came_from[neighbour] = new_cost, current
                h = remaining(neighbour)
                stats.generated += 1
                heappush(frontier, (new_cost + h, -stats.generated, new_cost, neighbour))
                if listener:
                    listener(GENERATE if known == inf else RELAX, neighbour, current, new_cost, h)
        if perf_counter() > pause_at:
            yield
            pause_at = perf_counter() + SLICE_SECONDS
    return GraphResult(Status.UNREACHABLE, stats=stats)


def _checked_edges(node: object, edges: Any) -> list[tuple[Any, float]]:
    pairs = edges.items() if isinstance(edges, Mapping) else edges
    good = []
    for edge in pairs if isinstance(pairs, Iterable) else [pairs]:
        match edge:
            case (neighbour, Real() as cost) if float(cost) >= 0:
                _check_hashable(neighbour)
                good.append((neighbour, float(cost)))
            case _:
                raise InputError(
                    f"An edge from {node!r} is {reprlib.repr(edge)}. Give {{neighbour: cost}} or "
                    "(neighbour, cost) pairs, with costs of 0 or more."
                )
    return good


def _check_hashable(node: object) -> None:
    try:
        hash(node)
    except TypeError:
        raise InputError(
            f"{reprlib.repr(node)} cannot be a node. Give something hashable, such as a tuple."
        ) from None
