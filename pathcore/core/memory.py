"""What an algorithm keeps from one call of a Pathfinder to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pathcore.world.graph import GridGraph

SPARES_KEPT = 2
SETTINGS_KEPT = 4  # by find_path, for one graph


class Memory:
    def __init__(self) -> None:
        self.shared: dict[str, Any] = {}  # in the hands of all its searches at once
        self._spares: list[dict[str, Any]] = []

    @contextmanager
    def lent(self) -> Iterator[dict[str, Any]]:
        """The part that one search has to itself. A second at the same time gets a blank one."""
        try:
            own = self._spares.pop()
        except IndexError:
            own = {}
        try:
            yield own
        except GeneratorExit:  # abandoned at a yield, where it is sound
            self._take_back(own)
            raise
        self._take_back(own)

    def _take_back(self, own: dict[str, Any]) -> None:
        if len(self._spares) < SPARES_KEPT:
            self._spares.append(own)


def last_used(graph: GridGraph, settings: object) -> Memory:
    """The memory of the last plain call with these settings, so that the next carries on."""
    recent: dict[object, Memory] = graph.tables.setdefault(Memory, {})
    memory = recent[settings] = recent.pop(settings, Memory())
    for oldest in list(recent)[:-SETTINGS_KEPT]:
        recent.pop(oldest, None)
    return memory
