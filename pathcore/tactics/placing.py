"""Finding room for a unit, such as one that a new wall has buried."""

import numpy as np

from pathcore.world import footprint
from pathcore.world.cells import Box, Cell, Cells
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.movement import movement_rule
from pathcore.world.rules import centre
from pathcore.world.terrain import BLOCKED, MovementType

FIRST_MARGIN = 4


def nearest_open(
    grid: Grid,
    cell: Cell,
    *,
    size: int = 1,
    movement: str | MovementType = "walker",
    blocked: Cells = (),
) -> Cell | None:
    """The cell nearest this one, as the crow flies, where the unit can stand. None if nowhere.

    That is the cell itself if it is open. Ties go to the first in reading order.

    >>> nearest_open(Grid.from_text(".###."), (3, 0))
    (4, 0)
    """
    cell = checked_grid(grid).cell(cell)
    rule = movement_rule(grid.tiling, size=size, movement=movement)
    others = grid.cells(blocked, "blocked cell")
    taken = {place for other in others for place in footprint.places_covering(other, rule.size)}
    from_x, from_y = centre(grid.tiling, *cell)
    margin = FIRST_MARGIN
    while True:
        box = Box.around([cell]).grown(margin, grid.width, grid.height)
        is_open = footprint.costs(grid, rule, box) < BLOCKED
        for x, y in taken:
            if box.left <= x < box.right and box.top <= y < box.bottom:
                is_open[y - box.top, x - box.left] = False
        ys, xs = np.argwhere(is_open).T + [[box.top], [box.left]]
        plane_x, plane_y = centre(grid.tiling, xs, ys)
        distances = np.hypot(plane_x - from_x, plane_y - from_y).round(9)
        # Rows of hexagons are under a unit apart, so a cell outside the box may be this near.
        if xs.size and (distances.min() <= margin * 0.8 or box == grid.bounds):
            nearest = np.argmin(distances)
            return int(xs[nearest]), int(ys[nearest])
        if box == grid.bounds:
            return None
        margin *= 2
