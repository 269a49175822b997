"""Searching a user's own graph, with the same algorithms that search a grid."""

import math
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Real
from time import perf_counter
from typing import Any, Generic

from pathcore.api.catalogue import ALGORITHMS, algorithm_named
from pathcore.api.compatibility import check_on_a_graph
from pathcore.api.edges import UsersGraph, checked_node
from pathcore.core.graph_problem import GraphProblem
from pathcore.core.options import Options, checked
from pathcore.core.problem import GaveUp, Node, SearchFunction, run
from pathcore.core.result import NO_ROUTE, Stats, Status, gave_up_because
from pathcore.core.routes import illegal_route
from pathcore.core.slices import drain
from pathcore.core.trace import Trace
from pathcore.errors import InputError


@dataclass
class GraphResult(Generic[Node]):
    """A route through a graph. Without one it is false, `cost` is inf and `nodes` is empty."""

    status: Status
    cost: float = math.inf
    nodes: list[Node] = field(default_factory=list)  # both ends included
    stats: Stats = field(default_factory=Stats, repr=False)
    reason: str = field(default="", repr=False)
    trace: Trace | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.found

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND


def find_graph_path(
    graph: Any,
    start: Node,
    goal: Any,
    estimate: Callable[[Node], float] | None = None,
    max_expansions: int | None = None,
    *,
    algorithm: str | SearchFunction = "astar",
    heuristic: Callable[[Node], float] | None = None,
    trace: bool = False,
    cost_attribute: str = "weight",
) -> GraphResult[Node]:
    """A route between nodes, which may be anything hashable. By default it is the cheapest.

    `graph` is a networkx graph, or a mapping or function from a node to its outgoing edges:
    `{neighbour: cost}`, `(neighbour, cost)` pairs, or bare neighbours, which cost 1.
    `goal` is a node, a list or set of nodes, or a function that tests a node.
    `heuristic(node)`, also called `estimate`, must be admissible for the route to be the cheapest.

    >>> find_graph_path({"inn": {"mill": 2, "keep": 9}, "mill": {"keep": 3}}, "inn", "keep")
    GraphResult(status='found', cost=5.0, nodes=['inn', 'mill', 'keep'])
    >>> find_graph_path(lambda n: [n + 1, 2 * n], 1, lambda n: n > 9, algorithm="bfs").nodes
    [1, 2, 3, 6, 12]
    """
    began = perf_counter()
    entry = ALGORITHMS["astar"] if algorithm == "auto" else algorithm_named(algorithm)
    options = Options(**checked({"max_expansions": max_expansions, "trace": trace}))
    edges, heuristic = UsersGraph(graph, cost_attribute), _guarded(estimate, heuristic)
    check_on_a_graph(entry, has_heuristic=heuristic is not None)
    goals = _goals(goal, checked_node(start), edges)
    problem = GraphProblem(
        edges.steps_from,
        start,
        goals,
        heuristic,
        Stats(),
        options,
        Trace() if trace else None,
        edges.steps_into if edges.is_listed else None,
        reopens=heuristic is not None,
    )
    try:
        route = drain(run(entry.function, problem))
    except GaveUp as end:
        result = GraphResult[Node](
            Status.GAVE_UP, reason=gave_up_because(end.reason, problem.stats)
        )
    else:
        result = _result_for(route, problem)
    named = list(goals) if isinstance(goals, frozenset) else []
    if len(result.nodes) < 2 or len(named) > 1:  # a misspelt node is not "no route"
        edges.check_has([start, *named])
    result.stats, result.trace = problem.stats, problem.trace
    result.stats.query_seconds = perf_counter() - began
    return result


class _Passing:
    """The nodes that pass a test."""

    def __init__(self, test: Callable[[Any], object]) -> None:
        self.test = test

    def __contains__(self, node: object) -> bool:
        return bool(self.test(node))


def _goals(goal: Any, start: Any, graph: UsersGraph) -> Container[Any]:
    if isinstance(goal, Mapping):
        raise InputError(
            "goals-with-values",
            "Each goal has a value here, which would be ignored. Give a list of the nodes alone.",
        )
    is_cell = isinstance(goal, list) and graph.looks_like(tuple(goal), start)
    if isinstance(goal, list | set | type({}.keys())) and not is_cell:
        if not goal:
            raise InputError("no-goals", "The list of goals is empty. Give at least one node.")
        return frozenset(map(checked_node, goal))
    if callable(goal) and not graph.lists(goal) and not callable(start):
        return _Passing(goal)
    return frozenset([checked_node(goal)])


def _result_for(route: Any, problem: GraphProblem[Node]) -> GraphResult[Node]:
    try:
        nodes = [] if route is None else list(map(checked_node, route))
    except TypeError:
        raise InputError(
            "not-a-route",
            "The route is {route:short}. Give a list of nodes, from start to goal.",
            route=route,
        ) from None
    if not nodes:
        return GraphResult(Status.UNREACHABLE, reason=NO_ROUTE)
    if nodes[0] != problem.start:
        raise illegal_route(nodes, "wrong-start", 0)
    cost = 0.0
    for step, (here, there) in enumerate(pairwise(nodes), 1):
        costs = [price for other, price in problem.steps_from(here) if other == there]
        if not costs:
            raise illegal_route(nodes, "no-edge", step)
        cost += min(costs)
    if nodes[-1] not in problem.goals:
        raise illegal_route(nodes, "wrong-end", len(nodes) - 1)
    return GraphResult(Status.FOUND, cost, nodes)


def _guarded(estimate: Any, heuristic: Any) -> Callable[[Any], float] | None:
    """The one heuristic that was given, by either name, with its values checked."""
    given = [function for function in (estimate, heuristic) if function is not None]
    if not given:
        return None
    if len(given) > 1 or not callable(given[0]):
        raise InputError(
            "bad-graph-heuristic",
            "The heuristic is {given:short}. Give one function of a node.",
            given=given[0] if len(given) == 1 else given,
        )

    def cost_to_goal(node: object) -> float:
        h = given[0](node)
        if not isinstance(h, float | int | Real) or not 0 <= float(h) < math.inf:
            raise InputError(
                "bad-heuristic-value",
                "The heuristic gave {value:short} for {node:short}. "
                "Give a finite number, 0 or more.",
                value=h,
                node=node,
            )
        return float(h)

    return cost_to_goal
