"""The problem on any graph, given as functions."""

from collections.abc import Callable, Container
from itertools import pairwise
from typing import Any

from pathcore.core.options import Options
from pathcore.core.problem import Node, Problem, Steps
from pathcore.core.result import Result, Stats, Status
from pathcore.core.routes import illegal_route
from pathcore.core.trace import Trace
from pathcore.errors import InputError, UnsupportedError
from pathcore.world.edges import checked_node


class GraphProblem(Problem[Node]):
    def __init__(
        self,
        edges_from: Callable[[Node], Steps[Node]],
        start: Node,
        goals: Container[Node],
        heuristic: Callable[[Node], float] | None,
        stats: Stats,
        options: Options,
        trace: Trace | None = None,
        edges_into: Callable[[Node], Steps[Node]] | None = None,
        is_consistent: bool = True,
    ) -> None:
        self.edges_from, self.edges_into = edges_from, edges_into or _no_edges_into
        super().__init__(start, goals, stats, options, trace, heuristic, is_consistent)

    def steps_from(self, node: Node) -> Steps[Node]:
        return self.edges_from(node)

    def steps_into(self, node: Node) -> Steps[Node]:
        return self.edges_into(node)

    def result_for(self, route: Any, is_checked: bool) -> Result:
        """Every route is checked here, as pricing it takes as long."""
        try:
            nodes = list(map(checked_node, route))
        except TypeError:
            raise InputError(
                "not-a-route",
                "The route is {route:short}. Give a list of nodes, from start to goal.",
                route=route,
            ) from None
        if nodes[:1] != [self.start]:
            raise illegal_route(nodes or [None], "wrong-start", 0)
        cost = 0.0
        for step, (here, there) in enumerate(pairwise(nodes), 1):
            costs = [price for other, price in self.edges_from(here) if other == there]
            if not costs:
                raise illegal_route(nodes, "no-edge", step)
            cost += min(costs)
        if nodes[-1] not in self.goals:
            raise illegal_route(nodes, "wrong-end", len(nodes) - 1)
        return Result(Status.FOUND, cost, nodes)


def _no_edges_into(node: object) -> Any:
    raise UnsupportedError(
        "no-predecessors",
        "This search runs backward, but a function gives only the edges out of a node. "
        "Give the graph as a mapping.",
    )
