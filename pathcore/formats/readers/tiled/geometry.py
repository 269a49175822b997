"""Where Tiled puts its cells, in each orientation.

Pixels are those in which the file gives its objects. On an isometric or oblique map they differ
from the screen's, where Tiled draws pictures and turns objects.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.formats.placement import Placement
from pathcore.formats.readers.shapes import SQUARE
from pathcore.world.cells import Box, Point


@dataclass(frozen=True)
class Layout:
    orientation: str
    tile_width: float
    tile_height: float
    bounds: Box = Box(0, 0, 0, 0)  # noqa: RUF009 (a tuple)
    stagger_x: bool = False  # whether columns are shifted, and not rows
    stagger_odd: bool = True
    hex_side: float = 0
    skew: Point = (0, 0)

    @property
    def is_staggered(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @cached_property
    def to_screen(self) -> NDArray[np.float64]:
        """The matrix for `pixels @ to_screen`."""
        if self.orientation == "isometric":
            half = self.tile_width / self.tile_height / 2
            return np.array([[half, 0.5], [-half, 0.5]])
        return np.array([[1, self.skew[1] / self.tile_width], [self.skew[0] / self.tile_height, 1]])

    @cached_property
    def from_screen(self) -> NDArray[Any]:
        return np.linalg.pinv(self.to_screen).round(12)

    @property
    def cell_size(self) -> Point:
        """In pixels. Tiled rounds a staggered cell's slanted parts down to whole pixels."""
        if not self.is_staggered:
            is_isometric = self.orientation == "isometric"
            return self.tile_height if is_isometric else self.tile_width, self.tile_height
        side_x, side_y = (self.hex_side, 0) if self.stagger_x else (0, self.hex_side)
        return (
            max(side_x + (self.tile_width - side_x) // 2 * 2, 1),
            max(side_y + (self.tile_height - side_y) // 2 * 2, 1),
        )

    @property
    def pitch(self) -> Point:
        """From one of the file's columns to the next, and from one row to the next."""
        width, height = self.cell_size
        if not self.is_staggered:
            return width, height
        if self.stagger_x:
            return (width + self.hex_side) / 2, height
        return width, (height + self.hex_side) / 2

    @property
    def cell_outline(self) -> NDArray[np.float64]:
        """In pixels from a cell's centre."""
        if not self.is_staggered:
            return np.asarray((SQUARE - 0.5) * self.cell_size)
        order = -1 if self.stagger_x else 1
        (x, y), side = self.cell_size[::order], self.hex_side
        half = np.array([(x, -side), (x, side), (0, y)])[:, ::order] / 2
        return np.vstack([half, -half])

    def centres(self, ys: Any, xs: Any) -> NDArray[np.float64]:
        """A row of pixels for each of the file's cells."""
        return np.column_stack(self.placement.centres(*self.on_grid(ys, xs)[::-1]))

    @property
    def tiling(self) -> str:
        if self.orientation != "hexagonal":
            return "square"
        second_is_shifted = self._is_shifted(self.bounds.left + 1, self.bounds.top + 1)
        return f"{'flat' if self.stagger_x else 'pointy'}-{'odd' if second_is_shifted else 'even'}"

    @cached_property
    def placement(self) -> Placement:
        (width, height), (across, down), (x, y, *_) = self.cell_size, self.pitch, self.bounds
        shift = self._is_shifted(x, y) / 2 if self.is_staggered else 0
        first_x = x * across + width * (0.5 + shift * (not self.stagger_x))
        first_y = y * down + height * (0.5 + shift * self.stagger_x)
        is_diamond = self.orientation == "staggered"
        at_zero = (
            Placement("diamond", width, height)
            if is_diamond
            else Placement(self.tiling, across, down)
        )
        from_x, from_y = at_zero.centres(*self.on_grid(y, x)[::-1])
        return replace(at_zero, origin_x=float(first_x - from_x), origin_y=float(first_y - from_y))

    def box_round(self, points: NDArray[np.float64]) -> Box:
        """The file's cells that hold these pixels."""
        low, high = points.min(axis=0) / self.pitch, points.max(axis=0) / self.pitch
        left, top = map(math.floor, low)
        return Box(left, top, max(math.ceil(high[0]), left + 1), max(math.ceil(high[1]), top + 1))

    def _is_shifted(self, x: Any, y: Any) -> Any:
        return ((x if self.stagger_x else y) & 1) == self.stagger_odd

    # A staggered map is a square one turned by 45 degrees: its rows are the grid's diagonals.

    def _turned(self, ys: Any, xs: Any) -> tuple[Any, Any]:
        if self.orientation != "staggered":
            return ys, xs
        shift = self._is_shifted(xs, ys)
        across, down = (xs, 2 * ys + shift) if self.stagger_x else (2 * xs + shift, ys)
        return (down - across) >> 1, (down + across) >> 1

    @cached_property
    def _turned_bounds(self) -> Box:
        left, top, right, bottom = self.bounds
        if self.orientation != "staggered":
            return self.bounds
        ys, xs = self._turned(
            np.clip([[top], [top + 1], [bottom - 2], [bottom - 1]], top, bottom - 1),
            np.clip([left, left + 1, right - 2, right - 1], left, right - 1),
        )
        return Box(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)

    @property
    def grid_size(self) -> tuple[int, int]:
        left, top, right, bottom = self._turned_bounds
        return right - left, bottom - top

    def on_grid(self, ys: Any, xs: Any) -> tuple[Any, Any]:
        """Where the file's cells lie in the grid."""
        ys, xs = self._turned(ys, xs)
        return ys - self._turned_bounds.top, xs - self._turned_bounds.left

    def index_of(self, box: Box) -> Any:
        """An index into the grid for a box of the file's cells."""
        if self.orientation == "staggered":
            return self.on_grid(*np.ogrid[box.slices])
        top, left = self.on_grid(box.top, box.left)
        return np.s_[top : top + box.bottom - box.top, left : left + box.right - box.left]
