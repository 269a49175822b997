"""How a map travels between the page and its worker: in far fewer bytes than it takes in memory."""

import copyreg
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid, Terrain
from pathcore.world.terrain import PLAIN


def _shrunk(grid: Grid) -> tuple[Any, ...]:
    """A grid travels as a byte a cell, a float for plain cells only, and the rules that it has."""
    cells = grid.kinds, grid.terrains, grid.costs[grid.kinds == PLAIN], grid.tiling
    fences = grid.fence_masks if grid.has_fences else ()
    return _regrown, (*cells, fences, grid.heights if grid.has_heights else None, grid.portals)


def _regrown(
    kinds: NDArray[np.uint8],
    terrains: tuple[Terrain, ...],
    plain: NDArray[np.float64],
    tiling: str,
    fences: Any,
    heights: NDArray[np.float64] | None,
    portals: list[Any],
) -> Grid:
    costs = None
    if plain.size:
        costs = np.ones(kinds.shape)
        costs[kinds == PLAIN] = plain
    grid = Grid.from_kinds(kinds, terrains, costs, tiling)
    if len(fences):
        grid.set_fences(fences)
    grid.set_heights(heights)
    grid.set_portals(portals)
    return grid


copyreg.pickle(Grid, _shrunk)
