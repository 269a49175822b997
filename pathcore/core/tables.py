"""The one cache of what searches work out about a graph and keep for later ones.

Each kind of table is declared once, with its type and the check that says when it is stale:

    COMPONENTS = Cache[Components](until_edited)

A table is stored only when it is whole, and is taken out of the cache while it is changed. So an
exception at any line leaves it sound or drops it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pathcore.world.graph import GridGraph

T = TypeVar("T")
Store = dict[Any, Any]  # a graph's `tables`, or a Pathfinder's own
IsTrue = Callable[[GridGraph, int], bool]  # of a graph, and the version that a table was made at


def until_edited(graph: GridGraph, version: int) -> bool:
    return version == graph.version


def always(graph: GridGraph, version: int) -> bool:
    return True


@dataclass
class Loan(Generic[T]):
    """A table, and the version of the graph that it is true of."""

    table: T
    version: int


class Cache(Generic[T]):
    """One kind of table. It lies in `graph.tables` for every search, unless a `store` is given.

    A table that is `never_changed`, only replaced, can be shared with a snapshot of the graph.
    """

    def __init__(self, is_true: IsTrue = until_edited, never_changed: bool = False) -> None:
        self.is_true, self.never_changed = is_true, never_changed

    def get(self, graph: GridGraph, store: Store | None = None) -> T | None:
        """The table, if it is true of the graph as it is now. It must not be changed."""
        kept: Loan[T] | None = (graph.tables if store is None else store).get(self)
        return kept.table if kept and self.is_true(graph, kept.version) else None

    def put(
        self, graph: GridGraph, table: T, store: Store | None = None, version: int | None = None
    ) -> T:
        """Keep a table that is true of the graph as it is now, or else as it was at `version`."""
        kept = Loan(table, graph.version if version is None else version)
        (graph.tables if store is None else store)[self] = kept
        return table

    def get_or_make(
        self, graph: GridGraph, make: Callable[[GridGraph], T], store: Store | None = None
    ) -> T:
        table = self.get(graph, store)
        return self.put(graph, make(graph), store) if table is None else table

    def take(self, graph: GridGraph, store: Store | None = None) -> Loan[T] | None:
        """Remove the table, stale or not, to repair it and `put` it back."""
        kept: Loan[T] | None = (graph.tables if store is None else store).pop(self, None)
        return kept


def snapshot(graph: GridGraph) -> GridGraph:
    """A copy of the graph that follows no edits, with the tables that are safe to share."""
    frozen = graph.frozen()
    frozen.tables = {
        cache: kept
        for cache, kept in graph.tables.copy().items()
        if isinstance(cache, Cache) and cache.never_changed
    }
    return frozen
