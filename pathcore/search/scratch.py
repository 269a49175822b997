"""Per-cell working arrays, lent out so that a short search need not pay for a large map."""

import math
from array import array
from collections.abc import Iterator
from contextlib import contextmanager

from pathcore.search.pruning import AT_START
from pathcore.world.board import Board

SPARES_KEPT = 2


class Scratch:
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

    def path_to(self, end: int, start: int, board: Board) -> list[int]:
        offsets, arrived_by = board.offsets, self.arrived_by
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
def borrowed(board: Board) -> Iterator[Scratch]:
    """Scratch arrays that no other search is using."""
    spares: list[Scratch] = (board.beneath or board).tables.setdefault(Scratch, [])
    try:
        scratch = spares.pop()
    except IndexError:
        scratch = Scratch(board.area)
    yield scratch
    # A search that was interrupted does not get here, and its arrays are thrown away.
    if len(spares) < SPARES_KEPT:
        scratch.clean()
        spares.append(scratch)
