"""Per-cell working arrays, lent out so that a short search need not pay for a large map."""

import math
from array import array

from pathcore.core.query import LONG_ROUTE, Query
from pathcore.core.slices import Slices
from pathcore.fast.bands import BAND, bands, repeated
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.world.graph import GridGraph

SPARES_KEPT = 2


class SearchBuffers:
    """`cost_so_far` is lent out all inf. List in `touched` each cell at which you change it."""

    def __init__(self, cost_so_far: list[float], arrived_by: bytearray, is_queued: bytearray):
        self.cost_so_far = cost_so_far
        self.touched = array("i")
        # These are only read where they have been written, so they need no cleaning.
        self.arrived_by = arrived_by  # a direction: one byte in place of a parent's index
        self.is_queued = is_queued
        self.parents: dict[int, int] = {}  # of the cells with NO_ARRIVAL

    def begin(self, start: int) -> None:
        """Mark the first cell of a search as reached and queued."""
        self.touched.append(start)
        self.cost_so_far[start], self.is_queued[start] = 0.0, True
        self.arrived_by[start] = NO_ARRIVAL

    def path_to(self, end: int, start: int, graph: GridGraph) -> Slices[list[int]]:
        offsets, arrived_by = graph.offsets, self.arrived_by
        path = [end]
        while True:
            for _ in range(LONG_ROUTE):
                if end == start:
                    return path[::-1]
                arrival = arrived_by[end]
                end = self.parents[end] if arrival == NO_ARRIVAL else end - offsets[arrival]
                path.append(end)
            yield

    def cleaning(self) -> Slices[None]:
        cost_so_far, touched, inf = self.cost_so_far, self.touched, math.inf
        if len(touched) * 8 > len(cost_so_far):
            for band in bands(len(cost_so_far), BAND // 2):
                cost_so_far[band] = [inf] * (band.stop - band.start)
                yield
        else:
            for count, band in enumerate(bands(len(touched), BAND // 8)):
                if count:
                    yield
                for cell in touched[band]:
                    cost_so_far[cell] = inf
        del touched[:]
        self.parents.clear()


def borrow(query: Query) -> Slices[SearchBuffers]:
    """Buffers that no other search is using. An interrupted search does not give them back."""
    try:
        spare: SearchBuffers = query.shared[SearchBuffers].pop()
    except LookupError:
        area = query.graph.area
        return SearchBuffers(
            (yield from repeated([math.inf], area)),
            (yield from repeated(bytearray(1), area)),
            (yield from repeated(bytearray(1), area)),
        )
    return spare


def give_back(query: Query, buffers: SearchBuffers) -> Slices[None]:
    yield from buffers.cleaning()
    if len(spares := query.shared.setdefault(SearchBuffers, [])) < SPARES_KEPT:
        spares.append(buffers)
