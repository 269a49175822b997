"""Attack range, the red tiles of a tactics game."""

import numpy as np

from pathcore.geometry.vision import BATCH, in_sight
from pathcore.limits import MAX_SIDE
from pathcore.tactics.ranges import MovementRange
from pathcore.tactics.units import checked_attack
from pathcore.world.cells import Box, Cell, Cells
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.rules import check_squares, rule_for, steps_apart
from pathcore.world.terrain import checked_whole


def attack_range(
    grid: Grid,
    origins: Cells | MovementRange,
    maximum: int = 1,
    minimum: int = 1,
    *,
    diagonals: str | None = None,
    sight: bool = True,
    size: int = 1,
) -> set[Cell]:
    """The cells that a unit can hit from a cell, or from any of several, such as its whole range.

    They lie from `minimum` to `maximum` steps from its body, counted as on an empty grid, 4-way
    unless `diagonals` says otherwise. Walls are left out, and with `sight` so are hidden cells.

    >>> sorted(attack_range(Grid.from_text("....#."), (1, 0), maximum=4, minimum=2))
    [(3, 0)]
    """
    listed = list(origins) if isinstance(origins, MovementRange) else origins
    places = checked_grid(grid).cells(listed, "attacker")
    minimum, maximum = checked_attack(minimum, maximum)
    rule = rule_for(grid.tiling, diagonals, default="never")
    if (size := checked_whole(size, "size", 1, MAX_SIDE)) > 1:
        check_squares(grid.tiling, "size")
    if not places:
        return set()

    box = Box.around(places).grown(maximum + size - 1, grid.width, grid.height)
    is_wall = np.array([terrain.is_wall for terrain in grid.terrains])[grid.kinds[box.slices]]
    is_hit = np.zeros(is_wall.shape, bool)
    down, across = (min(maximum, side) for side in is_wall.shape)
    dys, dxs = np.mgrid[-down : down + size, -across : across + size].reshape(2, -1)
    at_once = max(BATCH // dxs.size, 1)
    for first in range(0, len(places), at_once):
        lefts, tops = np.array(places[first : first + at_once]).T[..., None]
        xs, ys = lefts + dxs, tops + dys
        # A big unit strikes from whichever of its cells is nearest.
        from_x, from_y = lefts + dxs.clip(0, size - 1), tops + dys.clip(0, size - 1)
        steps = steps_apart(rule, from_x, from_y, xs, ys)
        aimed = (minimum <= steps) & (steps <= maximum)
        aimed &= (xs >= 0) & (xs < grid.width) & (ys >= 0) & (ys < grid.height)
        aimed &= (from_x < grid.width) & (from_y < grid.height)
        aimed[aimed] = ~(is_wall | is_hit)[ys[aimed] - box.top, xs[aimed] - box.left]
        if sight:
            aimed[aimed] = in_sight(grid, from_x[aimed], from_y[aimed], xs[aimed], ys[aimed])
        is_hit[ys[aimed] - box.top, xs[aimed] - box.left] = True
    return {(box.left + x, box.top + y) for y, x in np.argwhere(is_hit).tolist()}
