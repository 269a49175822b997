"""`find_graph_path`: one search of a user's graph, read only as far as the search goes."""

from collections.abc import Callable, Container, Mapping
from time import perf_counter
from typing import Any

from pathcore.api.catalogue import algorithm_named
from pathcore.api.compatibility import check
from pathcore.api.graph_searcher import form_for
from pathcore.core.graph_problem import GraphProblem
from pathcore.core.options import Options, check_names, checked
from pathcore.core.problem import Node, SearchFunction
from pathcore.core.result import Result, Stats
from pathcore.core.slices import drain
from pathcore.core.solving import solve
from pathcore.core.trace import Trace
from pathcore.errors import InputError
from pathcore.world.edges import UsersGraph, checked_h, checked_node

GraphResult = Result  # a graph's result is of the same type as any other


def find_graph_path(
    graph: Any,
    start: Node,
    goal: Any,
    heuristic: Callable[[Node], float] | None = None,
    max_expansions: int | None = None,
    *,
    algorithm: str | SearchFunction = "astar",
    cost_attribute: str | None = "weight",
    **options: Any,
) -> Result:
    """A route between nodes, which may be anything hashable. By default it is the cheapest.

    `graph` is a networkx graph, or a mapping or function from a node to its outgoing edges:
    `{neighbour: cost}`, `(neighbour, cost)` pairs, or bare neighbours, which cost 1.
    `goal` is a node, a list or set of nodes, or a function that tests a node.
    `heuristic(node)` must be admissible for the route to be the cheapest.

    >>> find_graph_path({"inn": {"mill": 2, "keep": 9}, "mill": {"keep": 3}}, "inn", "keep").cost
    5.0
    >>> find_graph_path(lambda n: [n + 1, 2 * n], 1, lambda n: n > 9, algorithm="bfs").nodes
    [1, 2, 3, 6, 12]
    """
    began, entry = perf_counter(), algorithm_named("astar" if algorithm == "auto" else algorithm)
    check_names(options, ("trace", "ties", "revisit", "depth_limit"), also=("heuristic",))
    if heuristic is not None and not callable(heuristic):
        template = "The heuristic is {given:short}. Give a function of a node."
        raise InputError("bad-graph-heuristic", template, given=heuristic)
    given = checked(options | {"max_expansions": max_expansions, "heuristic": heuristic})
    edges, chosen = UsersGraph(graph, cost_attribute), Options(**given)
    check(entry, edges, given)
    goals = _goals(goal, checked_node(start), edges)
    problem = GraphProblem(
        edges.steps_from,
        start,
        goals,
        (lambda node: checked_h(node, heuristic(node))) if heuristic else None,
        Stats(),
        chosen,
        Trace(None, entry.queue, chosen.ties) if chosen.trace else None,
        edges.steps_into if edges.is_listed else None,
        is_consistent=heuristic is None,
    )
    result = drain(solve(form_for(entry, chosen), problem, entry.is_users))
    named = list(goals) if isinstance(goals, frozenset) else []
    if len(result.nodes) < 2 or len(named) > 1:  # a misspelt node is not "no route"
        edges.check_has([start, *named])
    return result.completed(entry.name, problem.stats, problem.trace, perf_counter() - began)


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
