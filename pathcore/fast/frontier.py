"""The cells that a flood has reached and not yet expanded."""

import math
from heapq import heappop, heappush
from itertools import count

import numpy as np
from numpy.typing import NDArray

from pathcore.fast.bands import bands
from pathcore.world.graph import Indices

PILE = 1024  # cells


class Frontier:
    """`near` holds the cells that are soon due. The rest wait in piles that nothing has to read.

    A cell is passed over if it has been reached more cheaply since it was piled.
    """

    def __init__(self, costs: NDArray[np.float64]) -> None:
        self.costs = costs
        self.near: Indices = np.empty(0, np.intp)
        self._piles: list[tuple[float, int, Indices, NDArray[np.float64]]] = []
        self._numbers = count()

    def __bool__(self) -> bool:
        return bool(self.near.size or self._piles)

    @property
    def lowest_piled(self) -> float:
        return self._piles[0][0] if self._piles else math.inf

    def pile(self, cells: Indices) -> None:
        for band in bands(cells.size, PILE):
            costs = self.costs[cells[band]]
            heappush(self._piles, (float(costs.min()), next(self._numbers), cells[band], costs))

    def draw_pile(self) -> None:
        """Bring the cheapest pile near."""
        _, _, cells, costs = heappop(self._piles)
        self.near = np.concatenate((self.near, cells[self.costs[cells] == costs]))

    def pile_far_cells(self, limit: float) -> None:
        """If many near cells cost more than `limit`, pile up the costliest of them."""
        if self.near.size > 2 * PILE:
            costs = self.costs[self.near]
            if (far := min(int(np.count_nonzero(costs > limit)), 3 * PILE)) > 2 * PILE:
                cuts = range(costs.size - far + PILE, costs.size, PILE)
                cells = self.near[costs.argpartition(cuts)]
                self.near = cells[: cuts[0]]
                self.pile(cells[cuts[0] :])
