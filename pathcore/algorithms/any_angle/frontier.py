"""Polyanya's open list, which counts and traces so that the algorithm need not."""

from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from typing import Generic, TypeVar

from pathcore.core.events import EXPAND, GENERATE, NO_PARENT
from pathcore.core.result import Stats
from pathcore.core.trace import Trace

Node = TypeVar("Node", bound=Hashable)


class Frontier(Generic[Node]):
    """The lowest g + h goes first, and of equal ones the last queued. A node leaves only once."""

    def __init__(self, trace: Trace | None, as_traced: Callable[[Node], Hashable]) -> None:
        self.stats, self.trace, self._as_traced = Stats(), trace, as_traced
        self._heap: list[tuple[float, int, Node]] = []
        self._closed: set[Node] = set()
        self._current = NO_PARENT

    def push(self, node: Node, g: float, h: float) -> None:
        self.stats.generated += 1
        heappush(self._heap, (g + h, -self.stats.generated, node))
        if self.trace:
            number = self.trace.numbering.number(self._as_traced(node))
            self.trace.record(GENERATE, number, self._current, g, h, g + h)

    def pop(self) -> Node | None:
        while self._heap:
            node = heappop(self._heap)[2]
            if node not in self._closed:
                self._closed.add(node)
                self.stats.expanded += 1
                if self.trace:
                    self._current = self.trace.numbering.number(self._as_traced(node))
                    self.trace.record(EXPAND, self._current)
                return node
        return None
