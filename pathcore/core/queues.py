"""The open list, in three orders. Each counts its nodes, and tells the trace what it holds.

A node waits in a queue once at most, so `pop` never gives a stale entry.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from heapq import heappop, heappush
from typing import Any, Generic, TypeVar

from pathcore.core.observer import Observer
from pathcore.core.result import Stats
from pathcore.core.ties import rounded
from pathcore.errors import InputError

Node = TypeVar("Node", bound=Hashable)

EMPTY = "The open list is empty."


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

    def _taken(self, node: Node) -> Node:
        """If the node popped before this one was never expanded, it was dropped."""
        observer = self._observer
        assert observer
        if observer.popped is not None:
            observer.dropped(observer.popped)
        observer.popped = node
        return node


class Queue(_OpenList[Node]):
    """First in, first out. A node that is pushed again keeps its place."""

    def push(self, node: Node) -> None:
        if node not in self._waiting:
            self._waiting[node] = None
            self._stats.generated += 1
            if self._observer:
                self._observer.queued(node)

    def pop(self) -> Node:
        if not self._waiting:
            raise IndexError(EMPTY)
        node = self._waiting.popitem(last=False)[0]
        return self._taken(node) if self._observer else node


class Stack(_OpenList[Node]):
    """Last in, first out. A node that is pushed again moves to the top."""

    def push(self, node: Node) -> None:
        self._waiting[node] = None
        self._waiting.move_to_end(node)
        self._stats.generated += 1
        if self._observer:
            self._observer.queued(node)

    def pop(self) -> Node:
        if not self._waiting:
            raise IndexError(EMPTY)
        node = self._waiting.popitem()[0]
        return self._taken(node) if self._observer else node


class PriorityQueue(_OpenList[Node]):
    """The lowest priority comes out first, and of equal ones, the node that was pushed last.

    A `tie_key` changes that: the node with the lowest key comes out, and then the first pushed.
    """

    def __init__(
        self,
        stats: Stats,
        observer: Observer[Node] | None,
        tie_key: Callable[[Node], Any] | None,
    ) -> None:
        self._stats, self._observer, self._tie_key = stats, observer, tie_key
        self._waiting: dict[Node, Any] = {}  # type: ignore[assignment]
        # Many nodes share a priority, so the heap holds each once, and a stack holds its nodes.
        # One that is not waiting at that priority any more is skipped when it comes up.
        self._priorities: list[Any] = []
        self._stacks: dict[Any, list[Node]] = {}

    def push(self, node: Node, priority: Any) -> None:
        """Queue a node, or give a waiting one a new priority: a number, or a tuple of numbers."""
        if priority != priority:
            raise InputError("bad-priority", "The priority of {node:short} is NaN.", node=node)
        self._stats.generated += 1
        if self._observer:
            self._observer.queued(node, _first_part(priority), node in self._waiting)
        if self._tie_key:
            priority = rounded(priority), self._tie_key(node), self._stats.generated
        if stack := self._stacks.get(priority):
            stack.append(node)
        else:
            self._stacks[priority] = [node]
            heappush(self._priorities, priority)
        self._waiting[node] = priority

    def pop(self) -> Node:
        priorities, stacks, waiting = self._priorities, self._stacks, self._waiting
        while waiting:
            stack = stacks[priority := priorities[0]]
            node = stack.pop()
            if not stack:
                del stacks[heappop(priorities)]
            if waiting.get(node) == priority:
                del waiting[node]
                return self._taken(node) if self._observer else node
        raise IndexError(EMPTY)

    def top(self) -> tuple[Node, Any]:
        """The node that `pop` would give, and its priority."""
        priorities, stacks, waiting = self._priorities, self._stacks, self._waiting
        while waiting:
            stack = stacks[priority := priorities[0]]
            if waiting.get(stack[-1]) == priority:
                return stack[-1], priority[0] if self._tie_key else priority
            stack.pop()
            if not stack:
                del stacks[heappop(priorities)]
        raise IndexError(EMPTY)

    def lowest(self) -> Any:
        """The lowest priority of any waiting node."""
        return self.top()[1]

    def discard(self, node: Node) -> None:
        """Take a node out, if it is waiting."""
        if self._waiting.pop(node, None) is not None and self._observer:
            self._observer.discarded(node)

    def report_to(self, stats: Stats, observer: Observer[Node] | None) -> None:
        """From now on count for another search, whose trace begins with what is waiting."""
        self._stats, self._observer = stats, observer
        if observer:
            for node, priority in self._entries():
                observer.queued(node, _first_part(priority))

    def _entries(self) -> Iterator[tuple[Node, Any]]:
        """The waiting nodes and their priorities. Those that tie come in the order of pushing."""
        for priority, stack in self._stacks.items():
            for node in reversed(dict.fromkeys(reversed(stack))):
                if self._waiting.get(node) == priority:
                    yield node, priority


def _first_part(priority: Any) -> Any:
    return priority[0] if type(priority) is tuple else priority
