"""How high each cell is drawn in the isometric view, and so what hides what.

A *lift* of h draws a point of the plane where (x − h, y − h) would be. The viewer thus looks down
the line (x + t, y + t, lift + t), and whatever stands on that line is in front.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid
from pathcore.world.cells import Cell, Point
from pathcore.world.terrain import MOUNTAIN
from workbench.model.editing.sides import Rows, cells_under

STEP = 0.4  # the lift of a height of 1
WALL_STEPS, MOUNTAIN_STEPS, PLINTH_STEPS = 1.5, 0.75, 0.75
MAX_STEPS = 20  # a taller map is drawn flatter
MAX_TERRACES = 32  # finer differences of height are rounded away
PICKING_STRIDE, HIDING_STRIDE, ASIDE = 0.01, 0.11, 0.06


class Relief:
    """Of one version of a grid."""

    def __init__(self, grid: Grid, steepness: float = 1.0) -> None:
        self.grid, self.step = grid, STEP * steepness
        self.low = self.high = 0.0
        if grid.has_heights:
            self.low, self.high = float(grid.heights.min()), float(grid.heights.max())
        is_near_zero = max(self.high, -self.low) <= MAX_STEPS
        self._datum = 0.0 if is_near_zero else self.low
        span = max(self.high - self.low, 1.0)
        self._terrace = 2.0 ** math.ceil(math.log2(span / MAX_TERRACES))
        self._rise = self.step * min(1.0, MAX_STEPS / span)

        self._is_wall = np.array([terrain.is_wall for terrain in grid.terrains])
        self._mounds = np.zeros(len(grid.terrains))
        # Among real heights, a mountain that only looked high would mislead.
        self._mounds[MOUNTAIN] = MOUNTAIN_STEPS * self.step * (not grid.has_heights)
        self._mounds[self._is_wall] = 0
        self.bottom = float(self._lift_of(self.low)) - PLINTH_STEPS * self.step
        self.top = float(self._lift_of(self.high)) + WALL_STEPS * self.step

    def _lift_of(self, heights: Any) -> Any:
        return np.round((heights - self._datum) / self._terrace) * self._terrace * self._rise

    def floors(self, xs: Any, ys: Any) -> NDArray[np.float64]:
        """The lift of what a unit would stand on, or of a wall's foot. Off the map, the bottom."""
        return self._on_map(xs, ys, self._mounds)

    def tops(self, xs: Any, ys: Any) -> NDArray[np.float64]:
        """As `floors`, but with walls standing on them."""
        return self._on_map(xs, ys, self._mounds + self._is_wall * WALL_STEPS * self.step)

    def _on_map(self, xs: Any, ys: Any, by_kind: NDArray[Any]) -> NDArray[np.float64]:
        grid = self.grid
        columns = np.minimum(np.maximum(xs, 0), grid.width - 1)
        rows = np.minimum(np.maximum(ys, 0), grid.height - 1)
        lifts = by_kind[grid.kinds[rows, columns]]
        if grid.has_heights:
            lifts = lifts + self._lift_of(grid.heights[rows, columns])
        # Rounded, so that lifts that were reached by different sums compare equal.
        return np.asarray(np.where((columns == xs) & (rows == ys), lifts, self.bottom).round(6))

    def pick(self, point: Point) -> tuple[Cell, Point] | None:
        """The cell whose top or side is drawn at a point of the plane, and the point on it."""
        lifts = np.arange(self.top, self.bottom + PICKING_STRIDE, -PICKING_STRIDE) - 1e-5
        xs, ys = cells_under(self.grid.tiling, point[0] + lifts, point[1] + lifts)
        hits = np.flatnonzero(self.tops(xs, ys) >= lifts)
        if not hits.size:
            return None
        first, lift = hits[0], float(lifts[hits[0]])
        return (int(xs[first]), int(ys[first])), (point[0] + lift, point[1] + lift)

    def hides(self, points: Rows, lifts: NDArray[Any], wholly: bool = False) -> NDArray[np.bool_]:
        """Whether something stands in front of each point of the plane, at its lift.

        From a square's centre the line of sight runs through corners, so it is tried just to the
        left and just to the right. A point is hidden `wholly` if both are blocked.
        """
        along = np.arange(HIDING_STRIDE, self.top - lifts.min(initial=self.top), HIDING_STRIDE)
        aside, (x, y) = np.array([-ASIDE, ASIDE])[:, None, None], points.T[..., None]
        tops = self.tops(*cells_under(self.grid.tiling, x + aside + along, y - aside + along))
        is_blocked = (tops > lifts[:, None] + along - HIDING_STRIDE / 2).any(axis=2)
        return np.asarray(is_blocked.all(axis=0) if wholly else is_blocked.any(axis=0))
