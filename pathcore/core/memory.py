"""What an incremental search keeps from one query of a Pathfinder to the next."""

from typing import Any, Self

from pathcore.core.problem import GaveUp
from pathcore.core.query import Query
from pathcore.core.tables import Cache, always

# The state, and the scale of the heuristic that it used. Its search repairs it.
_KEPT = Cache[tuple[Any, float | None]](always)


class Memory:
    """A context manager. `state` is the search's to set, and must be sound wherever it pauses.

    It is kept if the search ends, gives up or is abandoned, and dropped on any other exception.
    It is None at first, and after edits that are too many to list.
    """

    state: Any

    def __init__(self, query: Query) -> None:
        graph = self._graph = query.graph
        self._store = {} if graph.base else query.own_tables  # an overlay lasts for one query
        self._version = graph.version
        # Through portals, the heuristic from one start says nothing of that from the next.
        self._scale = None if graph.portals_from else graph.cheapest

        kept = _KEPT.take(graph, self._store)
        edited = graph.changed_since(kept.version) if kept else None
        self.state, old_scale = kept.table if kept and edited is not None else (None, None)
        self.edited_count = len(edited or ())
        near = {index + offset for index in edited or () for offset in (0, *graph.offsets)}
        self.changed = [  # the cells whose steps out may differ
            (x, y)
            for x, y in graph.cells(sorted(near))
            if 0 <= x < graph.width and 0 <= y < graph.height
        ]
        # Whether it differs in more than where it is measured from.
        self.heuristic_changed = self._scale is None or self._scale != old_scale

    @staticmethod
    def peek(query: Query) -> Any:
        """The state, left where it is."""
        kept = _KEPT.get(query.graph, query.own_tables)
        return kept and kept[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind in (None, GeneratorExit, GaveUp):
            _KEPT.put(self._graph, (self.state, self._scale), self._store, self._version)
