"""Guards' cones of sight, as extra costs that make a route trade length for cover."""

from collections.abc import Iterable

import numpy as np

from pathcore.geometry.vision import SLACK, cells_within, in_sight
from pathcore.tactics.units import Guard, checked_piece
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.rules import centre
from pathcore.world.terrain import checked_amount


def watched_cells(grid: Grid, guard: Guard) -> set[Cell]:
    """The cells that the guard can see whose centres are in its cone, walls left out.

    >>> sorted(watched_cells(Grid.from_text(".w.#."), Guard((0, 0))))
    [(0, 0), (1, 0), (2, 0)]
    """
    eye = checked_grid(grid).cell(checked_piece(guard, Guard).cell, "guard")
    xs, ys = cells_within(grid, eye, guard.reach)
    (eye_x, eye_y), (plane_x, plane_y) = centre(grid.tiling, *eye), centre(grid.tiling, xs, ys)
    bearing = np.degrees(np.arctan2(plane_y - eye_y, plane_x - eye_x))
    off_centre = abs((bearing - guard.facing + 180) % 360 - 180)
    in_cone = (off_centre <= guard.spread / 2 + SLACK) | ((xs == eye[0]) & (ys == eye[1]))
    in_cone &= ~np.array([terrain.is_wall for terrain in grid.terrains])[grid.kinds[ys, xs]]
    xs, ys = xs[in_cone], ys[in_cone]
    seen = in_sight(grid, *eye, xs, ys)
    return set(zip(xs[seen].tolist(), ys[seen].tolist(), strict=True))


def watch_costs(grid: Grid, guards: Iterable[Guard], seen_cost: float = 5.0) -> dict[Cell, float]:
    """`extra_costs` for a search: `seen_cost` on every cell that any guard watches."""
    seen_cost = checked_amount(seen_cost, "The cost of being seen")
    return {cell: seen_cost for guard in guards for cell in sorted(watched_cells(grid, guard))}
