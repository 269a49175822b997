"""The map as one kind of unit meets it. A big unit is placed by its top left cell."""

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Box, Cell
from pathcore.world.grid import Grid
from pathcore.world.movement import MovementRule
from pathcore.world.moves import EAST, NORTH, SOUTH, WEST, Masks, steep_moves, under_body, window
from pathcore.world.terrain import BLOCKED


def body(place: Cell, size: int) -> list[Cell]:
    """The cells under a unit."""
    return [(place[0] + dx, place[1] + dy) for dy in range(size) for dx in range(size)]


def places_covering(cell: Cell, size: int) -> list[Cell]:
    """The places at which a unit would have this cell under it."""
    xs, ys = (range(max(line - size + 1, 0), line + 1) for line in cell)
    return [(x, y) for y in ys for x in xs]


def costs(grid: Grid, rule: MovementRule, box: Box) -> NDArray[np.float64]:
    """For each cell of `box`, the costliest cell under the unit. It cannot straddle a fence."""
    size, covered = rule.size, _covered(box, rule.size)
    cell_costs = grid.costs_for(rule.movement, covered)
    if size == 1:
        return cell_costs
    whole = Box(0, 0, covered.right - box.left, covered.bottom - box.top)
    costliest = under_body(window(cell_costs, whole, BLOCKED), size, size, np.maximum)
    if grid.has_fences:
        fences = window(grid.fence_masks, covered)
        # A one-way fence must be straddled by whatever crosses it, so only two-way ones count.
        upright = fences[:, :-1] >> EAST & fences[:, 1:] >> WEST & 1
        level = fences[:-1] >> SOUTH & fences[1:] >> NORTH & 1
        cut = under_body(upright, size - 1, size, np.maximum)
        costliest[cut | under_body(level, size, size - 1, np.maximum) != 0] = BLOCKED
    return costliest


def heights(grid: Grid, size: int, box: Box) -> NDArray[np.float64]:
    """The highest ground under the unit."""
    return under_body(window(grid.heights, _covered(box, size)), size, size, np.maximum)


def fenced_moves(grid: Grid, size: int, box: Box) -> Masks:
    """The steps in which any cell of the unit would cross a fence."""
    return under_body(window(grid.fence_masks, _covered(box, size)), size, size, np.bitwise_or)


def too_steep_moves(grid: Grid, rule: MovementRule, box: Box) -> Masks:
    """The steps in which any cell of the unit would rise or fall too far."""
    ground = window(grid.heights, _covered(box, rule.size).framed())
    steep = steep_moves(ground, rule.climb, rule.drop)
    return under_body(steep, rule.size, rule.size, np.bitwise_or)


def _covered(box: Box, size: int) -> Box:
    return Box(box.left, box.top, box.right + size - 1, box.bottom + size - 1)
