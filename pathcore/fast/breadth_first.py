"""The tuned twin of breadth-first search: the same cells and counts, from flat arrays."""

from collections import deque
from collections.abc import Callable, Iterable

import numpy as np

from pathcore.core.query import LONG_ROUTE, SLICE, Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices


def search(query: Query) -> Slices[Result]:
    offsets_from, stats, limit = _offsets_from(query), query.stats, query.budget()
    # By index, each cell's parent, or 0 until it is reached. Unlike a dict, it never has to grow.
    came_from = np.zeros(query.graph.area, np.int32).data
    came_from[query.start] = query.start
    frontier = deque([query.start])
    while frontier and stats.expanded < limit:
        current = frontier.popleft()
        stats.expanded += 1
        stats.generated = stats.expanded + len(frontier)
        if current in query.targets:
            route = [current]
            while route[-1] != query.start:
                route.append(came_from[route[-1]])
                if len(route) % LONG_ROUTE == 0:
                    yield
            return (yield from query.finding(route[::-1]))
        for offset in offsets_from(current):
            if not came_from[current + offset]:
                came_from[current + offset] = current
                frontier.append(current + offset)
        if stats.expanded % SLICE == 0:
            yield
    stats.generated = stats.expanded + len(frontier)
    return query.gave_up() if frontier else query.unreachable()


def _offsets_from(query: Query) -> Callable[[int], Iterable[int]]:
    """From a cell, what to add to reach each successor."""
    graph = query.graph
    straight_first = query.options.order == "straight-first" and not graph.is_hex
    by_mask: dict[int, list[int]] = {}
    moves, portals = graph.moves, graph.portals_from

    def offsets_from(cell: int) -> Iterable[int]:
        if cell in portals or (offsets := by_mask.get(moves[cell])) is None:
            offsets = [other - cell for other, _ in graph.successors(cell)]
            if straight_first:
                offsets.sort(key=lambda offset: offset not in graph.offsets[::2])
            if cell not in portals:
                by_mask[moves[cell]] = offsets
        return offsets

    return offsets_from
