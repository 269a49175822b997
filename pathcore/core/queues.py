"""The open list, in three orders. Each counts its nodes, and tells the trace what it holds.

A node waits in a queue once at most, so `pop` never gives a stale entry.
"""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from math import nan
from typing import Any, Generic, TypeVar

from pathcore.core.observer import Observer
from pathcore.core.result import Stats

Node = TypeVar("Node", bound=Hashable)


class _OpenList(Generic[Node]):
    def __init__(self, stats: Stats, observer: Observer[Node] | None) -> None:
        self._stats, self._observer = stats, observer
        self._waiting: OrderedDict[Node, Any] = OrderedDict()

    def __len__(self) -> int:
        return len(self._waiting)

    def __contains__(self, node: Node) -> bool:
        return node in self._waiting

    def __iter__(self) -> Iterator[Node]:
        return iter(self._waiting)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}>"


class Queue(_OpenList[Node]):
    """First in, first out. A node that is pushed again keeps its place."""

    def push(self, node: Node) -> None:
        if node not in self._waiting:
            self._waiting[node] = None
            self._stats.generated += 1
            if self._observer:
                self._observer.queued(node)

    def pop(self) -> Node:
        node = self._waiting.popitem(last=False)[0]
        if self._observer:
            self._observer.popped(node)
        return node


class Stack(_OpenList[Node]):
    """Last in, first out. A node that is pushed again moves to the top."""

    def push(self, node: Node) -> None:
        self._waiting[node] = None
        self._waiting.move_to_end(node)
        self._stats.generated += 1
        if self._observer:
            self._observer.queued(node)

    def pop(self) -> Node:
        node = self._waiting.popitem()[0]
        if self._observer:
            self._observer.popped(node)
        return node


class PriorityQueue(_OpenList[Node]):
    """The lowest priority comes out first, and of equal ones, the node that was pushed last."""

    def __init__(self, stats: Stats, observer: Observer[Node] | None) -> None:
        self._stats, self._observer = stats, observer
        self._waiting: dict[Node, tuple[Any, int, Node]] = {}  # type: ignore[assignment]
        self._heap: list[tuple[Any, int, Node]] = []  # an entry that is not in `_waiting` is stale
        self._pushes = 0

    def push(
        self, node: Node, priority: Any, *, parent: Node | None = None, g: float | None = None
    ) -> None:
        """Queue a node, or give a waiting one a new priority: a number, or a tuple of numbers.

        `parent` and `g` are only for the replay, where the node is not one step from the node
        being expanded.
        """
        self._pushes -= 1
        entry = priority, self._pushes, node
        heappush(self._heap, entry)
        self._stats.generated += 1
        if self._observer:
            self._observer.queued(node, _first(priority), parent, g, node in self._waiting)
        self._waiting[node] = entry

    def pop(self) -> Node:
        heap, waiting = self._heap, self._waiting
        while waiting.get((entry := heappop(heap))[2]) is not entry:
            pass
        node = entry[2]
        del waiting[node]
        if self._observer:
            self._observer.popped(node)
        return node

    def top(self) -> tuple[Node, Any]:
        """The node that `pop` would give, and its priority."""
        heap, waiting = self._heap, self._waiting
        while waiting.get((entry := heap[0])[2]) is not entry:
            heappop(heap)
        return entry[2], entry[0]

    def lowest(self) -> Any:
        """The lowest priority of any waiting node."""
        return self.top()[1]

    def discard(self, node: Node) -> None:
        """Take a node out, if it is waiting."""
        if self._waiting.pop(node, None) and self._observer:
            self._observer.discarded(node)

    def report_to(self, stats: Stats, observer: Observer[Node] | None) -> None:
        """From now on count for another search, whose trace begins with what is waiting."""
        self._stats, self._observer = stats, observer
        if len(self._heap) > 4 * len(self._waiting):
            self._heap = sorted(self._waiting.values())
        if observer:
            for priority, _, node in sorted(self._waiting.values(), key=lambda entry: -entry[1]):
                observer.queued(node, _first(priority), node, nan)


def _first(priority: Any) -> Any:
    return priority[0] if isinstance(priority, tuple) else priority
