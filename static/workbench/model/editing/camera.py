"""The viewport of a map. On its plane, neighbouring cells are one unit apart. In the isometric
view, its paper is skewed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid
from pathcore.tactics import quarter
from pathcore.world.cells import Box, Cell, Point
from pathcore.world.rules import cell_under
from workbench.model.editing.relief import Relief
from workbench.model.editing.sides import PITCH, TIP, Rows, cells_under, centres
from workbench.model.viewport import Rect, Viewport

TILE_WIDTH = 1.6  # of a diamond, in units of the scale
MAX_TILT = 1.5  # times the usual diamond's height, which is half its width
MAX_DETAILED_CELLS = 12_000  # with more in view, cells are too small for patterns
HOP = 0.5  # of a step of height: how far a unit jumps above the straight way up or down


class Camera(Viewport):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid, self.is_isometric = grid, False
        self.tilt = 1.0  # the isometric view looks down more steeply where that fills the pane
        self._relief: tuple[object, Relief] | None = None

    def show(self, grid: Grid, is_isometric: bool) -> None:
        layout = grid.bounds, grid.tiling, is_isometric
        is_new = layout != (self.grid.bounds, self.grid.tiling, self.is_isometric)
        self.grid, self.is_isometric = grid, is_isometric
        # Raising ground must not shift the map under the pointer, unless it outgrows the pane.
        is_outgrown = self.extent[1] < -self.y or self.extent[3] > self.height - self.y
        if is_new or (self.is_fitted and is_outgrown):
            self.fit()

    @property
    def relief(self) -> Relief:
        key = self.grid, self.grid.version, self.tilt
        if not self._relief or key != self._relief[0]:
            self._relief = key, Relief(self.grid, 1 / self.tilt)
        return self._relief[1]

    @property
    def style(self) -> object:
        return self.is_isometric, self.tilt, self.is_detailed

    def to_paper(self, x: Any, y: Any) -> tuple[Any, Any]:
        """From the plane. Takes numbers or arrays."""
        if self.is_isometric:
            across, down = quarter.to_screen((x, y), self.scale * TILE_WIDTH)
            return across, down * self.tilt
        return x * self.scale, y * self.scale

    def to_plane(self, x: float, y: float) -> Point:
        """From the paper."""
        if self.is_isometric:
            return quarter.to_point((x, y / self.tilt), self.scale * TILE_WIDTH)
        return x / self.scale, y / self.scale

    def lifted(self, points: Rows, lifts: Any) -> NDArray[np.float64]:
        """On paper, a row each: points of the plane, each at its lift."""
        if not self.is_isometric:
            return np.asarray(points * self.scale, np.float64)
        return np.column_stack(self.to_paper(points[:, 0] - lifts, points[:, 1] - lifts))

    def lifts(self, points: Rows, over_walls: bool = True) -> NDArray[np.float64]:
        """The lift of whatever points of the plane stand on."""
        if not self.is_raised:
            return np.zeros(len(points))
        xs, ys = cells_under(self.grid.tiling, *points.T)
        xs, ys = np.clip(xs, 0, self.grid.width - 1), np.clip(ys, 0, self.grid.height - 1)
        return (self.relief.tops if over_walls else self.relief.floors)(xs, ys)

    def spots(self, cells: Any) -> NDArray[np.float64]:
        """On paper, a row each: cells, or points given in cells, on whatever they stand on."""
        points = centres(self.grid.tiling, cells)
        return self.lifted(points, self.lifts(points))

    def is_hidden(self, cells: Any, margin: float = 0.0) -> NDArray[np.bool_]:
        """Whether anything is drawn over the centre of each cell, or within a `margin` below it."""
        points = centres(self.grid.tiling, cells)
        if not self.is_raised:
            return np.zeros(len(points), np.bool_)
        return self.relief.hides(points + margin, self.lifts(points))

    def seen_spots(self, cells: Rows) -> NDArray[np.float64]:
        """As `spots`, less those that are hidden."""
        return self.spots(cells[~self.is_hidden(cells)])

    def striding(self, cells: Any, onward: Any, shares: Any) -> tuple[Rows, NDArray[np.float64]]:
        """The spots and sizes of units that have each gone a share of a step.

        A unit hops where the ground changes height. In a portal it shrinks, and grows again at
        the other end.
        """
        here, there = centres(self.grid.tiling, cells), centres(self.grid.tiling, onward)
        shares = np.broadcast_to(shares, len(here)).astype(np.float64)
        is_far = (np.hypot(*(there - here).T) > 1.5) & self.grid.has_portals
        sizes = np.where(is_far, abs(2 * shares - 1), 1.0)
        shares = np.where(is_far, np.round(shares), shares)
        points = here + (there - here) * shares[:, None]
        if not self.is_raised:
            return self.lifted(points, 0), sizes
        first, last = self.lifts(here), self.lifts(there)
        arc = (abs(last - first) / 2 + HOP * self.relief.step) * (first != last)
        lifts = first + (last - first) * shares + 4 * shares * (1 - shares) * arc
        return self.lifted(points, lifts), sizes

    def pick(self, screen: Point) -> tuple[Cell, Point]:
        """The cell seen at a point of the screen, and the point of the plane drawn there."""
        point = self.to_plane(screen[0] - self.x, screen[1] - self.y)
        if self.is_raised and (seen := self.relief.pick(point)):
            return seen
        if self.is_raised:  # beside the map, as if its underside went on
            point = point[0] + self.relief.bottom, point[1] + self.relief.bottom
        return cell_under(self.grid.tiling, *point), point

    @property
    def is_detailed(self) -> bool:
        in_view = self.width * self.height / self.scale**2
        return min(in_view, self.grid.width * self.grid.height) <= MAX_DETAILED_CELLS

    @property
    def is_raised(self) -> bool:
        return self.is_isometric and self.is_detailed

    @property
    def outline(self) -> Rect:
        """The map's extent on the plane."""
        grid = self.grid
        if grid.tiling == "square":
            return -0.5, -0.5, grid.width - 0.5, grid.height - 0.5
        if grid.tiling.startswith("pointy"):
            return -0.5, -TIP, grid.width, (grid.height - 1) * PITCH + TIP
        return -TIP, -0.5, (grid.width - 1) * PITCH + TIP, grid.height

    @property
    def extent(self) -> Rect:
        left, top, right, bottom = self.outline
        low, high = (self.relief.bottom, self.relief.top) if self.is_isometric else (0, 0)
        corners = (
            (left - high, top - high),
            (right, top),
            (left, bottom),
            (right - low, bottom - low),
        )
        xs, ys = zip(*(self.to_paper(*corner) for corner in corners), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def rect_of(self, box: Box) -> Rect:
        """The paper that the cells of a box and their neighbours can be drawn on, at any height."""
        cells = [
            (x, y) for x in (box.left - 2, box.right + 1) for y in (box.top - 2, box.bottom + 1)
        ]
        corners = centres(self.grid.tiling, cells)
        lifts = (self.relief.bottom, self.relief.top) if self.is_raised else (0,)
        spots = np.vstack([self.lifted(corners, lift) for lift in lifts])
        (left, top), (right, bottom) = spots.min(axis=0).tolist(), spots.max(axis=0).tolist()
        return left, top, right, bottom

    def cells_in(self, rect: Rect) -> Box:
        """The cells that show in a rectangle of the paper, and a few more."""
        grid = self.grid
        corners = [self.to_plane(x, y) for x in rect[::2] for y in rect[1::2]]
        if self.is_raised:
            lifts = self.relief.bottom, self.relief.top
            corners = [(x + lift, y + lift) for x, y in corners for lift in lifts]
        xs, ys = zip(*(cell_under(grid.tiling, *corner) for corner in corners), strict=True)
        left, top, right, bottom = Box(min(xs), min(ys), max(xs), max(ys)).grown(
            2, grid.width, grid.height
        )
        return Box(left, top, max(left, right), max(top, bottom))

    def fit(self) -> None:
        self.tilt = 1.0
        if self.is_isometric:
            across, down = self._room()
            self.tilt = round(min(max(down / across, 1.0), MAX_TILT), 2)
        super().fit()
