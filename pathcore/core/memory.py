"""What an incremental search keeps from one query of a Pathfinder to the next.

It is valid for the graph that it was left on, and the search is told each cell that differs since.
One search has it at a time: another that overlaps it starts afresh.
"""

from typing import Any, Self

from pathcore.core.problem import GaveUp
from pathcore.core.query import Query

MOST_CHANGES = 4096  # cells: past this, a search does better to start afresh


class Memory:
    """A context manager. `state` is the search's to set, and must be sound wherever it pauses.

    It is kept if the search ends, gives up or is abandoned, and dropped on any other exception.
    It is None at first, and after an edit of very many cells.
    """

    state: Any

    def __init__(self, query: Query) -> None:
        graph = self._graph = query.graph
        self._store, self._stats = query.own, query.stats
        before, state = self._store.pop(Memory, (graph, None))
        edited = [] if before is graph else graph.changed_from(before).tolist()
        self.state, edited = (state, edited) if len(edited) <= MOST_CHANGES else (None, [])
        self._edited_count = len(edited)
        near = {index + offset for index in edited for offset in (0, *graph.offsets)}
        self.changed = [  # the cells whose steps out may differ
            (x, y)
            for x, y in graph.cells(sorted(near))
            if 0 <= x < graph.width and 0 <= y < graph.height
        ]
        # Whether it differs in more than where it is measured from. Through portals, the heuristic
        # from one start says nothing of that from the next.
        has_portals = graph.has_portals or before.has_portals
        self.heuristic_changed = has_portals or graph.cheapest != before.cheapest

    def count_as_a_repair(self, *names: str) -> None:
        """Report how many cells changed, and open counts of these names for `problem.count`."""
        self._stats.details |= {"cells changed": self._edited_count} | dict.fromkeys(names, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind in (None, GeneratorExit, GaveUp):
            self._store[Memory] = self._graph, self.state
