"""`check_heuristic`: whether a graph's h is admissible and consistent, and where it is not."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from pathcore.core.rounding import is_cheaper
from pathcore.errors import InputError
from pathcore.fast.graph_twins import costs_from
from pathcore.world.network import Graph
from pathcore.world.world import checked_goals, label_of


class Overestimate(NamedTuple):
    h: float
    true_cost: float


class Inconsistency(NamedTuple):
    h: float  # at the edge's tail
    cost: float
    next_h: float


@dataclass(frozen=True)
class HeuristicReport:
    """It is true if h is both admissible and consistent, and `str()` says why not."""

    nodes: dict[Any, Overestimate]  # at which h is above the cost of the best route to a goal
    edges: dict[tuple[Any, Any], Inconsistency]  # along which h falls by more than they cost

    @property
    def admissible(self) -> bool:
        return not self.nodes

    @property
    def consistent(self) -> bool:
        """A consistent h is 0 at a goal, and is then admissible too."""
        return not (self.edges or self.nodes)

    def __bool__(self) -> bool:
        return self.consistent

    @property
    def faults(self) -> list[str]:
        return [
            *(
                f"h({label_of(node)}) = {h:g}, but the goal is only {true_cost:g} away."
                for node, (h, true_cost) in self.nodes.items()
            ),
            *(
                f"h({label_of(tail)}) = {h:g} is more than the edge to {label_of(head)} "
                f"and its h: {cost:g} + {next_h:g}."
                for (tail, head), (h, cost, next_h) in self.edges.items()
            ),
        ]

    @property
    def verdict(self) -> str:
        if self.consistent:
            return "h is admissible and consistent."
        return "h is admissible, but not consistent." if self.admissible else "h is not admissible."

    def __str__(self) -> str:
        return "\n".join([self.verdict, *self.faults])


def check_heuristic(graph: Graph, goal: Any) -> HeuristicReport:
    """Judge a graph's own h, for one goal or the nearest of several.

    >>> print(check_heuristic(Graph({"S": {"A": 1}, "A": {"G": 3}}, {"S": 4, "A": 1}), "G"))
    h is admissible, but not consistent.
    h(S) = 4 is more than the edge to A and its h: 1 + 1.
    """
    if not isinstance(graph, Graph):
        template = "The graph is a {kind}. Give a Graph, which holds its heuristic."
        raise InputError("not-a-graph", template, kind=type(graph).__name__)
    h, costs = graph.h, costs_from(graph.adjacency.into, checked_goals(graph, goal))
    return HeuristicReport(
        {
            node: Overestimate(h(node), costs[node])
            for node in graph.nodes
            if is_cheaper(costs.get(node, math.inf), h(node))
        },
        {
            (tail, head): Inconsistency(h(tail), cost, h(head))
            for (tail, head), cost in graph.edges.items()
            if is_cheaper(cost + h(head), h(tail))
        },
    )
