"""`Graph`: a world of named nodes and the edges between them, such as a road map."""

import math
from collections.abc import Callable, Hashable, Mapping
from numbers import Real
from types import MappingProxyType
from typing import Any, ClassVar

from pathcore.errors import InputError
from pathcore.limits import MAX_COST
from pathcore.world.cells import Point
from pathcore.world.edges import Steps, UsersGraph, checked_cost, checked_h, checked_node

Node = Hashable


class Adjacency:
    """A graph's nodes and edges at one time. It never changes, so its tables are never stale."""

    def __init__(self, nodes: list[Node], costs: Mapping[tuple[Node, Node], float]) -> None:
        self.nodes = nodes
        self.numbers = {node: number for number, node in enumerate(nodes)}
        self.out: dict[Node, Steps] = {node: [] for node in nodes}
        self.into: dict[Node, Steps] = {node: [] for node in nodes}
        for (tail, head), cost in costs.items():
            self.out[tail].append((head, cost))
            self.into[head].append((tail, cost))
        self.tables: dict[Any, Any] = {}  # what searches have worked out from it


class Graph:
    """It copies the `edges`, which are a mapping or a networkx graph, as for `find_graph_path`.

    `heuristic` is a mapping or a function from a node to its h, which is 0 where none is given.
    `positions` says where to draw nodes, and the rest are laid out. A node's edges keep the order
    in which they were given.

    >>> roads = Graph({"inn": {"mill": 2}}, heuristic={"inn": 4})
    >>> roads.add_edge("mill", "keep", 3, both_ways=True)
    >>> roads.nodes, roads.edges["keep", "mill"], roads.h("mill")
    (['inn', 'mill', 'keep'], 3.0, 0.0)
    """

    noun: ClassVar[str] = "node"

    def __init__(
        self,
        edges: Any = MappingProxyType({}),
        heuristic: Mapping[Any, float] | Callable[[Any], float] | None = None,
        positions: Mapping[Any, Point] | None = None,
        cost_attribute: str | None = "weight",
    ) -> None:
        given = UsersGraph(edges, cost_attribute)
        if not given.is_listed:
            raise InputError(
                "graph-not-listed",
                "A Graph needs all its edges, as a mapping or a networkx graph. "
                "For a function, use find_graph_path.",
            )
        self.version = 0  # counts edits
        self._nodes: dict[Node, None] = dict.fromkeys(given.listed_nodes)
        self._costs: dict[tuple[Node, Node], float] = {}
        self._h: dict[Node, float] = {}
        self._positions: dict[Node, Point] = {}
        self._adjacency: Adjacency | None = None
        self._layout: dict[Node, Point] | None = None
        for tail in given.listed_nodes:
            for head, cost in given.steps_from(tail):
                self._nodes[head] = None
                self._costs[tail, head] = min(float(cost), self._costs.get((tail, head), math.inf))
        if callable(heuristic):
            heuristic = {node: heuristic(node) for node in self._nodes}
        for node, h in _checked_mapping(heuristic, "heuristic").items():
            self.set_h(node, h)
        for node, position in _checked_mapping(positions, "positions").items():
            if node in self._nodes:
                self.set_position(node, position)

    def __repr__(self) -> str:
        return f"<Graph of {len(self._nodes):,} nodes and {len(self._costs):,} edges>"

    def __contains__(self, node: object) -> bool:
        try:
            return node in self._nodes
        except TypeError:
            return False

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_adjacency": None}

    # Reading

    @property
    def nodes(self) -> list[Any]:
        return list(self._nodes)

    @property
    def edges(self) -> Mapping[tuple[Any, Any], float]:
        """The cost of each edge (tail, head). One that leads both ways is two edges."""
        return MappingProxyType(self._costs)

    @property
    def heuristic(self) -> Mapping[Any, float]:
        """The h of each node at which it is not 0."""
        return MappingProxyType(self._h)

    def h(self, node: Node) -> float:
        return self._h.get(node, 0.0)

    @property
    def given_positions(self) -> Mapping[Any, Point]:
        return MappingProxyType(self._positions)

    @property
    def positions(self) -> Mapping[Any, Point]:
        """Where to draw each node, with y pointing up: as given, or else laid out."""
        if self._layout is None:
            from pathcore.world.layout import laid_out

            self._layout = laid_out(self.nodes, self._costs, self._positions)
        return MappingProxyType(self._layout)

    @property
    def adjacency(self) -> Adjacency:
        if self._adjacency is None:
            self._adjacency = Adjacency(self.nodes, self._costs)
        return self._adjacency

    # As a World

    @property
    def node_count(self) -> int:
        return len(self._nodes)

    def node(self, value: Any, role: str = "node") -> Any:
        if value not in self:
            raise InputError(
                "unknown-node",
                "The {role} {node:short} is not in the graph. Give one of its nodes.",
                role=role,
                node=value,
            )
        return value

    def nodes_in(self, values: Any, role: str = "node") -> list[Any]:
        is_many = values not in self and isinstance(values, list | set | frozenset | tuple)
        return [self.node(value, role) for value in (values if is_many else [values])]

    def number(self, node: Node) -> int:
        return self.adjacency.numbers[node]

    def copy(self) -> "Graph":
        graph = Graph()
        graph.copy_from(self)
        return graph

    __copy__ = copy

    def can_copy_from(self, other: object) -> bool:
        return isinstance(other, Graph)

    def copy_from(self, other: "Graph") -> None:
        if (self.nodes, list(self._costs.items())) != (other.nodes, list(other._costs.items())):
            self._nodes, self._costs = dict(other._nodes), dict(other._costs)
            self._reshaped()
        if (self._h, self._positions) != (other._h, other._positions):
            self._h, self._positions = dict(other._h), dict(other._positions)
            self.version += 1
        self._layout = other._layout

    # Editing

    def add_node(self, node: Node) -> None:
        if checked_node(node) not in self._nodes:
            self._nodes[node] = None
            self._reshaped()

    def remove_node(self, node: Node) -> None:
        """Its edges go with it."""
        del self._nodes[self.node(node)]
        self._costs = {ends: cost for ends, cost in self._costs.items() if node not in ends}
        self._h.pop(node, None)
        self._positions.pop(node, None)
        self._reshaped()

    def rename_node(self, node: Node, name: Node) -> None:
        if self.node(node) != checked_node(name) and name in self._nodes:
            raise InputError("name-taken", "There is a node {name!r} already.", name=name)

        def renamed(other: Node) -> Node:
            return name if other == node else other

        self._nodes = dict.fromkeys(map(renamed, self._nodes))
        self._costs = {(renamed(a), renamed(b)): cost for (a, b), cost in self._costs.items()}
        self._h = {renamed(other): h for other, h in self._h.items()}
        self._positions = {renamed(other): at for other, at in self._positions.items()}
        self._reshaped()

    def add_edge(self, tail: Node, head: Node, cost: float = 1, both_ways: bool = False) -> None:
        """Join two nodes, which are added if they are new, or change what their edge costs."""
        cost = checked_cost(checked_node(tail), checked_node(head), cost)
        self._nodes |= {tail: None, head: None}
        self._costs |= dict.fromkeys([(tail, head), (head, tail)][: 1 + both_ways], cost)
        self._reshaped()

    def remove_edge(self, tail: Node, head: Node, both_ways: bool = False) -> None:
        for ends in [(self.node(tail), self.node(head)), (head, tail)][: 1 + both_ways]:
            self._costs.pop(ends, None)
        self._reshaped()

    def set_h(self, node: Node, h: float) -> None:
        if value := checked_h(self.node(node), h):
            self._h[node] = value
        else:
            self._h.pop(node, None)
        self.version += 1

    def set_position(self, node: Node, position: Point) -> None:
        self._positions[self.node(node)], self._layout = _checked_point(node, position), None
        self.version += 1

    def _reshaped(self) -> None:
        self._adjacency = self._layout = None
        self.version += 1


def _checked_mapping(value: Any, name: str) -> Mapping[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise InputError(
            "not-by-node",
            "{name} is a {kind}. Give a mapping with an entry for each node.",
            name=name,
            kind=type(value).__name__,
        )
    return value or {}


def _checked_point(node: Node, position: Any) -> Point:
    parts = list(position) if hasattr(position, "__len__") else []
    if len(parts) != 2 or not all(isinstance(v, Real) and abs(float(v)) < MAX_COST for v in parts):
        raise InputError(
            "bad-position",
            "The position of {node:short} is {value:short}. Give two numbers, (x, y).",
            node=node,
            value=position,
        )
    return float(parts[0]), float(parts[1])
