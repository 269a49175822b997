"""Between cells and pixels.

Three spaces: the *plane*, on which neighbouring cells are one unit apart; the *paper*, which is
the plane scaled to pixels and, in the quarter view, skewed; and the *screen*, which is the paper
shifted by panning. What is drawn on paper can be kept while the user pans.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid
from pathcore.tactics import quarter
from pathcore.world.cells import Box, Cell, Point
from pathcore.world.rules import cell_under, centre
from pathcore.world.terrain import MOUNTAIN

Rect = tuple[float, float, float, float]  # left, top, right, bottom

MAX_SCALE = 120.0
TILE_WIDTH = 1.6  # of a diamond, in units of the scale
WALL_HEIGHT, MOUNTAIN_HEIGHT = 0.6, 0.3  # a height of h is drawn as a shift by (−h, −h)
MAX_DETAILED_CELLS = 12_000  # with more in view, cells are too small for patterns


class Camera:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.is_quarter = grid, False
        self.width = self.height = 1.0  # of one pane, in CSS pixels
        self.scale, self.x, self.y = 1.0, 0.0, 0.0  # pixels a cell, and the paper's origin
        self.bottom_inset = 0.0  # which a fitted map keeps clear of
        self.is_fitted = True  # until the user moves it

    def show(self, grid: Grid, is_quarter: bool, width: float, height: float) -> None:
        layout = grid.bounds, grid.tiling, is_quarter
        is_new = layout != (self.grid.bounds, self.grid.tiling, self.is_quarter)
        self.grid, self.is_quarter, self.width, self.height = grid, is_quarter, width, height
        if is_new or self.is_fitted:
            self.fit()

    def to_paper(self, x: Any, y: Any) -> tuple[Any, Any]:
        """From the plane. Takes numbers or arrays."""
        if self.is_quarter:
            return quarter.to_screen((x, y), self.scale * TILE_WIDTH)
        return x * self.scale, y * self.scale

    def to_plane(self, x: float, y: float) -> Point:
        """From the paper."""
        if self.is_quarter:
            return quarter.to_point((x, y), self.scale * TILE_WIDTH)
        return x / self.scale, y / self.scale

    def spots(self, points: Any) -> NDArray[np.float64]:
        """On paper, a row each: points given in cells, lifted onto whatever they stand on."""
        xs, ys = np.asarray(points, np.float64).reshape(-1, 2).T
        lift: Any = 0.0
        if self.is_raised:
            columns = np.clip(xs + 0.5, 0, self.grid.width - 1).astype(np.intp)
            rows = np.clip(ys + 0.5, 0, self.grid.height - 1).astype(np.intp)
            lift = self.heights[self.grid.kinds[rows, columns]]
        if self.grid.tiling != "square":
            xs, ys = centre(self.grid.tiling, xs.astype(np.intp), ys.astype(np.intp))
        return np.column_stack(self.to_paper(xs - lift, ys - lift))

    def moving_spots(self, positions: Any) -> NDArray[np.float64]:
        """As `spots`, for things between cells, whose positions are on the plane."""
        if self.grid.tiling == "square":
            return self.spots(positions)
        return np.column_stack(self.to_paper(*np.asarray(positions).reshape(-1, 2).T))

    def pick(self, screen: Point) -> Cell:
        """The cell seen at a point of the screen, which may be the top or side of a raised one."""
        grid = self.grid
        x, y = self.to_plane(screen[0] - self.x, screen[1] - self.y)
        if self.is_raised:
            heights = self.heights
            for height in np.linspace(WALL_HEIGHT, 0, 25).tolist():
                cell = cell_under(grid.tiling, x + height, y + height)
                if grid.contains(cell) and heights[grid.kinds[cell[1], cell[0]]] >= height - 1e-9:
                    return cell
        return cell_under(grid.tiling, x, y)

    @property
    def heights(self) -> NDArray[np.float64]:
        """By kind of terrain."""
        heights = np.array([WALL_HEIGHT * t.is_wall for t in self.grid.terrains])
        heights[MOUNTAIN] = MOUNTAIN_HEIGHT
        return heights

    @property
    def is_detailed(self) -> bool:
        in_view = self.width * self.height / self.scale**2
        return min(in_view, self.grid.width * self.grid.height) <= MAX_DETAILED_CELLS

    @property
    def is_raised(self) -> bool:
        return self.is_quarter and self.is_detailed

    @property
    def window(self) -> Rect:
        """The part of the paper that is on screen."""
        return -self.x, -self.y, self.width - self.x, self.height - self.y

    @property
    def outline(self) -> Rect:
        """The map's extent on the plane."""
        grid = self.grid
        if grid.tiling == "square":
            return -0.5, -0.5, grid.width - 0.5, grid.height - 0.5
        tip, pitch = math.sqrt(1 / 3), math.sqrt(0.75)
        if grid.tiling.startswith("pointy"):
            return -0.5, -tip, grid.width, (grid.height - 1) * pitch + tip
        return -tip, -0.5, (grid.width - 1) * pitch + tip, grid.height

    @property
    def extent(self) -> Rect:
        """The map's extent on paper."""
        left, top, right, bottom = self.outline
        lift = WALL_HEIGHT * self.is_quarter
        corners = (left - lift, top - lift), (right, top), (left, bottom), (right, bottom)
        xs, ys = zip(*(self.to_paper(*corner) for corner in corners), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def cells_in(self, rect: Rect) -> Box:
        """The cells that show in a rectangle of the paper, and a few more."""
        grid = self.grid
        corners = [self.to_plane(x, y) for x in rect[::2] for y in rect[1::2]]
        xs, ys = zip(*(cell_under(grid.tiling, *corner) for corner in corners), strict=True)
        left, top, right, bottom = Box(min(xs), min(ys), max(xs), max(ys)).grown(
            2, grid.width, grid.height
        )
        return Box(left, top, max(left, right), max(top, bottom))

    def fit(self) -> None:
        self.scale, self.is_fitted = self._fitting_scale(), True
        left, top, right, bottom = self.extent
        self.x, self.y = (
            round((self.width - left - right) / 2),
            round((self.height - self.bottom_inset - top - bottom) / 2),
        )

    def zoom(self, factor: float, about: Point | None = None) -> None:
        x, y = about or (self.width / 2, self.height / 2)
        scale = min(max(self.scale * factor, self._fitting_scale() / 2), MAX_SCALE)
        growth, self.scale = scale / self.scale, scale
        self.pan((x - self.x) * (1 - growth), (y - self.y) * (1 - growth))

    def pan(self, dx: float, dy: float) -> None:
        """Move the paper, but never so far that the map leaves the middle of the screen."""
        left, top, right, bottom = self.extent
        self.x = min(max(self.x + dx, self.width / 2 - right), self.width / 2 - left)
        self.y = min(max(self.y + dy, self.height / 2 - bottom), self.height / 2 - top)
        self.is_fitted = False

    def reveal(self, cell: Cell) -> None:
        """Pan just enough to bring a cell into view."""
        x, y = self.spots(cell)[0].tolist()
        left, top, right, bottom = self.window
        if not (left < x < right and top < y < bottom):
            room = self.scale * 2
            self.pan(
                max(left + room - x, 0) + min(right - room - x, 0),
                max(top + room - y, 0) + min(bottom - room - y, 0),
            )

    def _fitting_scale(self) -> float:
        left, top, right, bottom = self.extent
        margin = min(48, 0.04 * min(self.width, self.height) + 4)
        room = min(
            (self.width - margin) / (right - left),
            (self.height - self.bottom_inset - margin) / (bottom - top),
        )
        return min(max(round(self.scale * room, 6), 0.01), 64.0)
