"""Follows a search from outside, so that an algorithm needs no tracing calls.

The problem reports each expansion and the steps that it offered, and a queue of ours reports what
was pushed. That gives each node's parent and g. For a search that keeps a queue of its own, each
offer that is new or cheaper is taken to be queued.
"""

from collections.abc import Callable, Hashable, Sequence
from math import inf, isnan, nan
from typing import Any, Generic, NamedTuple, TypeVar

from pathcore.core.events import DROP, EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.core.trace import Trace

Node = TypeVar("Node", bound=Hashable)
Reached = tuple[float, int]  # a node's g, and its number in the trace
UNREACHED = nan, NO_PARENT


class Tree(NamedTuple, Generic[Node]):
    """Where to read a search's own parents and g, if a parent need not be one step away."""

    parent_of: Callable[[Node], Node | None]
    g_of: Callable[[Node], float | None]


class Observer(Generic[Node]):
    """Watches one direction of one search. `marker` is 0 or the trace's BACKWARD."""

    def __init__(
        self,
        start: Node,
        heuristic: Callable[[Node], float],
        trace: Trace,
        number: Callable[[Node], int],
        marker: int,
    ) -> None:
        self.start, self.number, self.marker = start, number, marker
        self._record, self._heuristic = trace.record, heuristic
        self.last_h = nan  # what the search last got from the heuristic, if it uses one
        self.has_queue = False
        self.tree: Tree[Node] | None = None
        self.forget()

    def forget(self) -> None:
        self.reached: dict[Node, Reached] = {self.start: (0.0, self.number(self.start))}
        self.came_from: dict[Node, Node] = {}
        self._expanded: set[Node] = set()
        self._current: Node | None = None
        self._g, self._number = UNREACHED  # of the current node
        self._steps: Sequence[tuple[Node, float]] = ()
        self._queued_as: dict[Node, tuple[Node | None, float, float]] = {}  # parent, g and h
        self.popped: Node | None = None  # and not yet expanded

    def expanded(self, node: Node, steps: Sequence[tuple[Node, float]]) -> None:
        g, number = self.reached.get(node) or (nan, self.number(node))
        if self.has_queue:
            if self.popped == node:
                self.popped = None
            corrections = self._corrections(node) if self.tree else ()
            self._record(EXPAND + self.marker, number, *corrections)
        elif steps or (len(self.reached) > 1 and not isnan(g)):
            parent = self._number_of(self.came_from.get(node))
            self._record(EXPAND + self.marker, number, parent, g, self._h(node))
            self._infer_pushes(node, g, number, steps)
        else:  # a walker's next step
            self._record(EXPAND + self.marker, number, self._number)
        self._current, self._g, self._number, self._steps = node, g, number, steps

    def queued(self, node: Node, f: float = nan, was_waiting: bool = False) -> None:
        parent, g = self._as_the_search_has_it(node) if self.tree else self._by_one_step(node)
        number, last_h = self.number(node), self.last_h
        self.reached[node] = g, number
        if parent is not None:
            self.came_from[node] = parent
        if last_h == f or last_h + g == f or (self.tree and not isnan(last_h)):
            h = last_h
        else:  # the priority may be g alone, or have a part of the search's own
            h = f - g if self.tree or f == g or not isnan(last_h) else nan
        parent_number = self._number if parent is self._current else self._number_of(parent)
        self._record(
            (RELAX if was_waiting else GENERATE) + self.marker, number, parent_number, g, h, f
        )
        if self.tree:
            self._queued_as[node] = parent, g, h

    def _by_one_step(self, node: Node) -> tuple[Node | None, float]:
        """The parent and g of a node that is a root, or one step from the current node."""
        for neighbour, step_cost in self._steps:
            if neighbour is node:
                return self._current, self._g + step_cost
        costs = [step_cost for neighbour, step_cost in self._steps if neighbour == node]
        return self._current, 0.0 if self._current is None else self._g + min(costs, default=nan)

    def _as_the_search_has_it(self, node: Node) -> tuple[Node | None, float]:
        assert self.tree
        parent, g = self.tree.parent_of(node), self.tree.g_of(node)
        return None if parent == node else parent, nan if g is None else g

    def _corrections(self, node: Node) -> tuple[Any, ...]:
        """The values for an expansion's event, if they have changed since the node was queued."""
        *queued_with, h = self._queued_as.pop(node, (None, nan, nan))
        parent, g = self._as_the_search_has_it(node)
        if isnan(h) or [parent, g] == queued_with:
            return ()
        self.reached[node] = g, self.number(node)
        if parent is not None:
            self.came_from[node] = parent
        return self._number_of(parent), g, h, g + h

    def dropped(self, node: Node) -> None:
        self._record(DROP + self.marker, self.number(node))

    def discarded(self, node: Node) -> None:
        if node != self._current:
            self.dropped(node)

    def _infer_pushes(
        self, node: Node, so_far: float, number: int, steps: Sequence[tuple[Node, float]]
    ) -> None:
        self._expanded.add(node)
        for neighbour, step_cost in steps:
            known = self.reached.get(neighbour)
            if (g := so_far + step_cost) < (known[0] if known else inf):
                self.reached[neighbour] = g, (other := self.number(neighbour))
                self.came_from[neighbour] = node
                if neighbour not in self._expanded:
                    event = RELAX if known else GENERATE
                    self._record(event + self.marker, other, number, g, self._h(neighbour))

    def _number_of(self, node: Node | None) -> int:
        return NO_PARENT if node is None else self.number(node)

    def _h(self, node: Node) -> float:
        return nan if isnan(self.last_h) else self._heuristic(node)
