"""Follows a search from outside, so that an algorithm needs no tracing calls.

The problem reports each expansion and the steps that it offered, and a queue of ours reports what
was pushed. That gives each node's parent and g. For a search that keeps a queue of its own, each
offer that is new or cheaper is taken to be queued.
"""

from collections.abc import Callable, Hashable, Sequence
from math import inf, isnan, nan
from typing import Generic, TypeVar

from pathcore.core.trace import DROP, EXPAND, GENERATE, NO_PARENT, RELAX, Trace

Node = TypeVar("Node", bound=Hashable)
Reached = tuple[float, int]  # a node's g, and its number in the trace
UNREACHED = nan, NO_PARENT


class Observer(Generic[Node]):
    """Watches one direction of one search. `marker` is 0 or the trace's BACKWARD."""

    def __init__(
        self,
        start: Node,
        heuristic: Callable[[Node], float],
        trace: Trace,
        number: Callable[[Node], int],
        marker: int = 0,
    ) -> None:
        self.start, self.number, self.marker = start, number, marker
        self._record, self._heuristic = trace.record, heuristic
        self.last_h = nan  # what the search last got from the heuristic, if it uses one
        self.has_queue = False
        self.forget()

    def forget(self) -> None:
        self.reached: dict[Node, Reached] = {self.start: (0.0, self.number(self.start))}
        self.came_from: dict[Node, Node] = {}
        self._expanded: set[Node] = set()
        self._current: Node | None = None
        self._g, self._number = UNREACHED  # of the current node
        self._steps: Sequence[tuple[Node, float]] = ()
        self._corrected: dict[Node, tuple[int, float, float, float]] = {}
        self.popped: Node | None = None  # and not yet expanded

    def expanded(self, node: Node, steps: Sequence[tuple[Node, float]]) -> None:
        g, number = self.reached.get(node) or (nan, self.number(node))
        if self.has_queue:
            if self.popped == node:
                self.popped = None
            corrections = self._corrected.pop(node, ()) if self._corrected else ()
            self._record(EXPAND + self.marker, number, *corrections)
        elif steps or (len(self.reached) > 1 and not isnan(g)):
            parent = self._number_of(self.came_from.get(node))
            self._record(EXPAND + self.marker, number, parent, g, self._h(node))
            self._infer_pushes(node, g, number, steps)
        else:  # a walker's next step
            self._record(EXPAND + self.marker, number, self._number)
        self._current, self._g, self._number, self._steps = node, g, number, steps

    def stepped_to(self, node: Node, f: float = nan, was_waiting: bool = False) -> None:
        """A node was queued. It is taken to be a root, or one step from the current node."""
        for neighbour, step_cost in self._steps:
            if neighbour is node:
                g = self._g + step_cost
                break
        else:
            costs = [step_cost for neighbour, step_cost in self._steps if neighbour == node]
            g = self._g + min(costs, default=nan) if self._number != NO_PARENT else 0.0
        number, last_h = self.number(node), self.last_h
        self.reached[node] = g, number
        if self._number != NO_PARENT:
            self.came_from[node] = self._current  # type: ignore[assignment]
        h = f if f == last_h else nan if isnan(last_h) and f != g else f - g
        event = RELAX if was_waiting else GENERATE
        self._record(event + self.marker, number, self._number, g, h, f)

    def queued(
        self, node: Node, f: float, was_waiting: bool, parent: Node | None, g: float | None
    ) -> None:
        """The same, where the search gives the parent or g. A root may be its own parent."""
        parent = self._current if parent is None else None if parent == node else parent
        g = nan if g is None else g
        h = f - g if isnan(self.last_h) or isnan(g) else self.last_h
        self.reached[node] = g, (number := self.number(node))
        if parent is not None:
            self.came_from[node] = parent
        event = RELAX if was_waiting else GENERATE
        self._record(event + self.marker, number, self._number_of(parent), g, h, f)

    def reparented(self, node: Node, parent: Node, g: float, h: float) -> None:
        self.came_from[node], self.reached[node] = parent, (g, self.number(node))
        self._corrected[node] = self.number(parent), g, h, g + h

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
