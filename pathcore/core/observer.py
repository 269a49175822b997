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


class Observer(Generic[Node]):
    """Watches one direction of one search. `marker` is 0 or the trace's BACKWARD."""

    def __init__(
        self,
        start: Node,
        heuristic: Callable[[Node], float],
        trace: Trace | None,
        number: Callable[[Node], int],
        marker: int = 0,
    ) -> None:
        self.start, self.trace, self.number, self.marker = start, trace, number, marker
        self.heuristic = heuristic
        self.last_h = nan  # what the search last got from the heuristic, if it uses one
        self.has_queue = False
        self.forget()

    def forget(self) -> None:
        self.g: dict[Node, float] = {self.start: 0.0}
        self.came_from: dict[Node, Node] = {}
        self._expanded: set[Node] = set()
        self._current: Node | None = None
        self._steps: dict[Node, float] = {}
        self._corrected: dict[Node, tuple[Node, float, float, float]] = {}
        self._popped: list[Node] = []  # and not yet expanded

    def expanded(self, node: Node) -> None:
        if self.has_queue:
            if node in self._popped:
                self._popped.clear()
            self._record(EXPAND, node, *self._corrected.pop(node, ()))
        elif len(self.g) > 1 and node in self.g:
            self._record(EXPAND, node, self.came_from.get(node), self.g[node], self._h(node))
        else:  # the first node, or a walker's next step
            self._record(EXPAND, node, self._current)
        self._current, self._steps = node, {}

    def offered(self, node: Node, steps: Sequence[tuple[Node, float]]) -> None:
        if self.has_queue:
            self._steps = dict(steps)
            if len(self._steps) < len(steps):  # a portal beside a step: the cheaper counts
                self._steps = dict(sorted(steps, key=lambda step: -step[1]))
            return
        self._expanded.add(node)
        so_far = self.g.get(node, nan)
        for neighbour, step_cost in steps:
            known = self.g.get(neighbour, inf)
            if so_far + step_cost < known:
                self.g[neighbour], self.came_from[neighbour] = so_far + step_cost, node
                if neighbour not in self._expanded:
                    event = GENERATE if known == inf else RELAX
                    self._record(event, neighbour, node, so_far + step_cost, self._h(neighbour))

    def queued(
        self,
        node: Node,
        f: float = nan,
        parent: Node | None = None,
        g: float | None = None,
        was_waiting: bool = False,
    ) -> None:
        """A `parent` or `g` that is not given is inferred. A root may be its own parent."""
        if parent is None:
            parent = self._current
        elif parent == node:
            parent = None
        has_h = not isnan(self.last_h)
        if g is not None:
            h = self.last_h if has_h and not isnan(g) else f - g
        else:
            g = 0.0 if parent is None else self.g.get(parent, nan) + self._steps.get(node, nan)
            h = f if f == self.last_h else f - g if has_h or f == g else nan
        self.g[node] = g
        if parent is not None:
            self.came_from[node] = parent
        self._record(RELAX if was_waiting else GENERATE, node, parent, g, h, f)

    def reparented(self, node: Node, parent: Node, g: float, h: float) -> None:
        self.came_from[node], self.g[node], self._corrected[node] = parent, g, (parent, g, h, g + h)

    def discarded(self, node: Node) -> None:
        if node != self._current:
            self._record(DROP, node)

    def popped(self, node: Node) -> None:
        if self._popped:
            self._record(DROP, self._popped.pop())
        self._popped.append(node)

    def _h(self, node: Node) -> float:
        return nan if isnan(self.last_h) or not self.trace else self.heuristic(node)

    def _record(
        self,
        event: int,
        node: Node,
        parent: Node | None = None,
        g: float = nan,
        h: float = nan,
        f: float = nan,
    ) -> None:
        if self.trace:
            source = NO_PARENT if parent is None else self.number(parent)
            self.trace.record(event + self.marker, self.number(node), source, g, h, f)
