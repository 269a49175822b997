"""Guards' cones of sight, as extra costs that make a route trade length for cover."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pathcore.geometry.sight import can_see
from pathcore.tactics.units import Guard, checked_piece
from pathcore.world.cells import Box, Cell
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.rules import cell_under, centre, steps_apart
from pathcore.world.terrain import checked_amount

SLACK = 1e-9  # a cell exactly on the edge of a cone is inside it


def watched_cells(grid: Grid, guard: Guard) -> set[Cell]:
    """The cells whose centres are in the guard's cone. Walls block sight; water does not.

    >>> sorted(watched_cells(Grid.from_text(".w.#."), Guard((0, 0))))
    [(0, 0), (1, 0), (2, 0)]
    """
    x, y = checked_grid(grid).cell(checked_piece(guard, Guard).cell, "guard")
    box = Box(x, y, x + 1, y + 1).grown(math.ceil(guard.reach * 1.2) + 1, grid.width, grid.height)
    solid = np.array([terrain.is_wall for terrain in grid.terrains])
    opaque = solid[grid.kinds[box.slices]]

    ys, xs = np.mgrid[box.slices]
    (eye_x, eye_y), (plane_x, plane_y) = centre(grid.tiling, x, y), centre(grid.tiling, xs, ys)
    distance = np.hypot(plane_x - eye_x, plane_y - eye_y)
    bearing = np.degrees(np.arctan2(plane_y - eye_y, plane_x - eye_x))
    off_centre = abs((bearing - guard.facing + 180) % 360 - 180)
    in_cone = (distance <= guard.reach + SLACK) & (off_centre <= guard.spread / 2 + SLACK)
    in_cone |= distance == 0

    def is_seen(cell: Cell) -> bool:
        if grid.tiling != "square":
            return _sees_across_hexagons(grid.tiling, opaque, box, (x, y), cell)
        eye, target = (x - box.left, y - box.top), (cell[0] - box.left, cell[1] - box.top)
        return can_see(opaque, eye, target, "corner")

    return set(filter(is_seen, zip(xs[in_cone].tolist(), ys[in_cone].tolist(), strict=True)))


def watch_costs(grid: Grid, guards: Iterable[Guard], seen_cost: float = 5.0) -> dict[Cell, float]:
    """`extra_costs` for a search: `seen_cost` on every cell that any guard watches."""
    seen_cost = checked_amount(seen_cost, "The cost of being seen")
    return {cell: seen_cost for guard in guards for cell in sorted(watched_cells(grid, guard))}


def _sees_across_hexagons(
    tiling: str, opaque: NDArray[np.bool_], box: Box, eye: Cell, target: Cell
) -> bool:
    """A line of hexagons has one cell a step, so look at each step along it."""
    steps = steps_apart(tiling, *eye, *target)
    (x, y), (to_x, to_y) = centre(tiling, *eye), centre(tiling, *target)
    for step in range(steps + 1):
        share = step / max(steps, 1)
        column, row = cell_under(tiling, x + (to_x - x) * share, y + (to_y - y) * share)
        on_map = box.left <= column < box.right and box.top <= row < box.bottom
        if on_map and opaque[row - box.top, column - box.left]:
            return False
    return True
