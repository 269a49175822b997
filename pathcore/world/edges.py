"""Reads the edges of a user's graph, in whichever form they come."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import Any

from pathcore.errors import InputError
from pathcore.limits import MAX_COST

Steps = list[tuple[Any, float]]
PLAIN_NUMBERS = float, int


class UsersGraph:
    """A networkx graph, a mapping or a function. Only the first two list their nodes.

    It reads a node's edges only when they are asked for, so the graph may be endless.
    """

    def __init__(self, graph: Any, cost_attribute: str | None) -> None:
        self._cost_attribute = cost_attribute
        self._is_networkx = hasattr(graph, "adj") and hasattr(graph, "is_multigraph")
        self._is_multigraph = self._is_networkx and graph.is_multigraph()
        # networkx's public views of these dictionaries are several times slower.
        self._graph = graph._adj if self._is_networkx else graph
        self._graph_backward = getattr(graph, "_pred", self._graph) if self._is_networkx else None
        self.is_listed = isinstance(self._graph, Mapping)
        if not self.is_listed and not callable(graph):
            raise InputError(
                "not-a-graph",
                "The graph is a {kind}. Give a networkx graph, or a mapping or a function from a "
                "node to its edges, such as {{'a': {{'b': 1.5}}}}.",
                kind=type(graph).__name__,
            )

    @property
    def listed_nodes(self) -> Iterable[Any]:
        return list(self._graph)

    def steps_from(self, node: Any) -> Steps:
        return self._steps(node, self._graph.get(node, {}) if self.is_listed else self._graph(node))

    def steps_into(self, node: Any) -> Steps:
        if self._graph_backward is None:
            return self._reversed.get(node, [])
        return self._steps(node, self._graph_backward.get(node, {}))

    def _steps(self, node: Any, edges: Any) -> Steps:
        if self._is_networkx and not self._is_multigraph:  # most edges need no more than this
            name, lacking = self._cost_attribute, 1 if self._cost_attribute == "weight" else None
            steps = []
            for other, attributes in edges.items():
                cost = attributes.get(name) if attributes else lacking
                if not (isinstance(cost, PLAIN_NUMBERS) and 0.0 <= cost <= MAX_COST):
                    break
                steps.append((other, cost))
            else:
                return steps
        if isinstance(edges, dict | Mapping):
            pairs: Iterable[Any] = edges.items()
        elif isinstance(edges, Iterable) and not isinstance(edges, str | bytes):
            pairs = [self._as_pair(node, edge) for edge in edges]
        else:
            raise _bad_edge(node, edges)
        steps = []
        for other, cost in pairs:
            if not isinstance(cost, float | int) and isinstance(cost, Mapping):
                cost = self._cost_in(cost, node, other)
            if cost is not None and cost != math.inf:  # either hides the edge
                steps.append((other, checked_cost(node, other, cost)))
        return steps

    def lists(self, node: object) -> bool:
        """Whether a node is known to be one, by having edges listed under it."""
        try:
            return self.is_listed and node in self._graph
        except TypeError:
            return False

    def check_has(self, nodes: Iterable[Any]) -> None:
        for node in nodes if self.is_listed else ():
            if node not in self._graph and not any(map(self._has_edge_to(node), self._graph)):
                raise InputError(
                    "unknown-node",
                    "{node:short} is not in the graph. Give one of its nodes.",
                    node=node,
                )

    def looks_like(self, value: object, node: object) -> bool:
        """Whether two tuples have the same shape, as (3, 4) and (0, 0) do."""
        return isinstance(value, tuple) and _shape(value) == _shape(node)

    def _has_edge_to(self, node: Any) -> Any:
        def test(tail: Any) -> bool:
            edges = self._graph[tail]
            if isinstance(edges, Mapping):
                return node in edges
            return any(self._as_pair(tail, edge)[0] == node for edge in edges)

        return test

    @cached_property
    def _reversed(self) -> dict[Any, Steps]:
        steps_into: dict[Any, Steps] = {}
        for node in self._graph:
            for other, cost in self.steps_from(node):
                steps_into.setdefault(other, []).append((node, cost))
        return steps_into

    def _cost_in(self, attributes: Mapping[Any, Any], node: Any, other: Any) -> Any:
        """As in networkx, an edge without a weight costs 1, and a weight of None hides it."""
        name, parallel = self._cost_attribute, self._parallel(attributes)
        if name is None:
            return 1
        for edge in parallel:
            may_lack = name == "weight" and (not edge or (self._is_networkx and self._is_weighted))
            if name not in edge and not may_lack:
                raise InputError(
                    "edge-lacks-cost",
                    "The edge from {node:short} to {other:short} has no {name:short}. Give "
                    "cost_attribute the name of its cost, or None to count every edge as 1.",
                    node=node,
                    other=other,
                    name=name,
                )
        costs = [edge.get(name, 1) for edge in parallel]
        return min((cost for cost in costs if cost is not None), default=None)

    def _parallel(self, attributes: Mapping[Any, Any]) -> list[Any]:
        return list(attributes.values()) if self._is_multigraph else [attributes]

    @cached_property
    def _is_weighted(self) -> bool:
        everything = (edge for edges in self._graph.values() for edge in edges.values())
        return any("weight" in edge for edges in everything for edge in self._parallel(edges))

    def _as_pair(self, node: Any, edge: Any) -> tuple[Any, Any]:
        """A tuple such as (3, 4) may be a neighbour, or a neighbour and a cost."""
        if not isinstance(edge, tuple | list):
            return checked_node(edge), 1
        may_be_pair = len(edge) == 2 and isinstance(edge[1], float | int | Real)
        is_listed_pair = may_be_pair and self.lists(edge[0])
        if self.lists(edge):
            if is_listed_pair:
                raise InputError(
                    "ambiguous-edge",
                    "An edge from {node:short} is {edge:short}, which is a node, and could also be "
                    "a neighbour and a cost. Give {{neighbour: cost}}.",
                    node=node,
                    edge=edge,
                )
            return edge, 1
        if not is_listed_pair and isinstance(node, tuple) and self.looks_like(tuple(edge), node):
            return checked_node(edge), 1
        if not may_be_pair:
            raise _bad_edge(node, edge)
        return checked_node(edge[0]), edge[1]


def checked_node(node: Any) -> Any:
    try:
        hash(node)
    except TypeError:
        raise InputError(
            "unhashable-node",
            "{node:short} cannot be a node. Give something hashable, such as a tuple.",
            node=node,
        ) from None
    return node


def checked_cost(node: Any, other: Any, cost: Any) -> float:
    if not isinstance(cost, float | int | Real) or not 0 <= cost <= MAX_COST:  # type: ignore[operator]
        raise _bad_edge(node, (other, cost))
    return float(cost)


def checked_h(node: Any, h: Any) -> float:
    if not isinstance(h, float | int | Real) or not 0 <= h <= MAX_COST:  # type: ignore[operator]
        raise InputError(
            "bad-heuristic-value",
            "The heuristic gave {value:short} for {node:short}. Give a finite number, 0 or more.",
            value=h,
            node=node,
        )
    return float(h)


def _shape(value: object, depth: int = 0) -> object:
    if isinstance(value, tuple):
        return tuple if depth > 1 else [_shape(part, depth + 1) for part in value]
    return Real if isinstance(value, int | float | Real) else type(value)


def _bad_edge(node: object, edge: object) -> InputError:
    return InputError(
        "bad-edge",
        "An edge from {node:short} is {edge:short}. Give {{neighbour: cost}}, (neighbour, cost) "
        "pairs or a list of neighbours, with costs of 0 or more.",
        node=node,
        edge=edge,
    )
