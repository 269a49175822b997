"""The open list, in three orders. Each counts its nodes, and tells the trace what it holds.

A node waits in a queue once at most, so `pop` never gives a stale entry.
"""

from collections import OrderedDict
from collections.abc import Hashable
from heapq import heappop, heappush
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
        entry = self._waiting[node] = priority, self._pushes, node
        heappush(self._heap, entry)
        self._stats.generated += 1
        if self._observer:
            f = priority[0] if isinstance(priority, tuple) else priority
            self._observer.queued(node, f, parent, g)

    def pop(self) -> Node:
        heap, waiting = self._heap, self._waiting
        while waiting.get((entry := heappop(heap))[2]) is not entry:
            pass
        node = entry[2]
        del waiting[node]
        if self._observer:
            self._observer.popped(node)
        return node

    def lowest(self) -> Any:
        """The priority of the node that `pop` would give."""
        heap, waiting = self._heap, self._waiting
        while waiting.get(heap[0][2]) is not heap[0]:
            heappop(heap)
        return heap[0][0]
