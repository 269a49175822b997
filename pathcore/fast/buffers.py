"""Per-cell working arrays, lent out so that a short search need not pay for a large map."""

import math
from array import array
from collections.abc import Iterator
from contextlib import contextmanager

from pathcore.fast.pruning import AT_START
from pathcore.world.graph import GridGraph

SPARES_KEPT = 2


class SearchBuffers:
    """`cost_so_far` is lent out all inf. List in `touched` each cell at which you change it."""

    def __init__(self, area: int) -> None:
        self.cost_so_far = [math.inf] * area
        self.touched = array("i")
        # These two are only read where they have been written, so they need no cleaning.
        self.arrived_by = bytearray(area)  # a direction: one byte in place of a parent's index
        self.is_queued = bytearray(area)

    def begin(self, start: int) -> None:
        """Mark the first cell of a search as reached and queued."""
        self.cost_so_far[start], self.arrived_by[start], self.is_queued[start] = 0.0, AT_START, True
        self.touched.append(start)

    def path_to(self, end: int, start: int, graph: GridGraph) -> list[int]:
        offsets, arrived_by = graph.offsets, self.arrived_by
        path = [end]
        while end != start:
            end -= offsets[arrived_by[end]]
            path.append(end)
        return path[::-1]

    def clean(self) -> None:
        cost_so_far, inf = self.cost_so_far, math.inf
        if len(self.touched) * 8 > len(cost_so_far):
            self.cost_so_far = [inf] * len(cost_so_far)
        else:
            for cell in self.touched:
                cost_so_far[cell] = inf
        del self.touched[:]


@contextmanager
def borrowed(graph: GridGraph) -> Iterator[SearchBuffers]:
    """SearchBuffers arrays that no other search is using."""
    spares: list[SearchBuffers] = (graph.base or graph).tables.setdefault(SearchBuffers, [])
    try:
        buffers = spares.pop()
    except IndexError:
        buffers = SearchBuffers(graph.area)
    yield buffers
    # A search that was interrupted does not get here, and its arrays are thrown away.
    if len(spares) < SPARES_KEPT:
        buffers.clean()
        spares.append(buffers)
