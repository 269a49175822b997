"""What an incremental search keeps from one query of a Pathfinder to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from pathcore.core.problem import GaveUp
from pathcore.core.query import Query
from pathcore.core.tables import Cache
from pathcore.world.cells import Cell


@dataclass
class Memory:
    """`state` is the search's to set. It is None at first, and after edits too many to list."""

    state: Any = None
    changed: list[Cell] = field(default_factory=list)  # whose steps out may differ since then
    edited_count: int = 0  # of the cells that were edited themselves
    heuristic_changed: bool = False  # in more than where it is measured from
    _heuristic_basis: object = None


_MEMORY = Cache[Memory]()


@contextmanager
def memory_of(query: Query) -> Iterator[Memory]:
    """The memory is kept if the search ends, gives up or is abandoned, and dropped on an error."""
    graph = query.graph
    if graph.base:  # an overlay lasts for one query only
        yield Memory()
        return
    gave_up = None
    with _MEMORY.lent(graph, lambda graph: Memory(), query.own_tables) as loan:
        edited = graph.changed_since(loan.version)
        # Through portals, the heuristic from one start says nothing of that from the next.
        basis = object() if graph.portals_from else graph.cheapest
        near = {index + offset for index in edited or () for offset in (0, *graph.offsets)}
        changed = [
            (x, y)
            for x, y in graph.cells(sorted(near))
            if 0 <= x < graph.width and 0 <= y < graph.height
        ]
        loan.version = graph.version
        loan.table = Memory(
            None if edited is None else loan.table.state,
            changed,
            len(edited or ()),
            basis != loan.table._heuristic_basis,
            basis,
        )
        try:
            yield loan.table
        except GaveUp as end:
            gave_up = end
    if gave_up:
        raise gave_up
