"""From Tiled's pixels and cells to a grid's cells, for each orientation."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Box, Cell, Point

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]  # ys and xs, from the top left of the bounds


@dataclass(frozen=True)
class Shape:
    """An object's outline in pixels, and the point at which it stands."""

    kind: Literal["point", "line", "area"]
    points: list[Point]
    spot: Point


@dataclass(frozen=True)
class Layout:
    orientation: str
    tile_width: float
    tile_height: float
    bounds: Box = Box(0, 0, 0, 0)  # noqa: RUF009 (a tuple)
    stagger_x: bool = False  # whether columns are shifted, and not rows
    stagger_odd: bool = True
    hex_side: float = 0

    @property
    def shape(self) -> tuple[int, int]:
        return self.bounds.bottom - self.bounds.top, self.bounds.right - self.bounds.left

    @property
    def is_staggered(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @property
    def tile_size(self) -> Point:
        """In the pixels of objects, which on an isometric map run along the two diagonals."""
        is_isometric = self.orientation == "isometric"
        return self.tile_height if is_isometric else self.tile_width, self.tile_height

    @property
    def pitch(self) -> Point:
        """From one column to the next, and from one row to the next."""
        width, height = self.tile_size
        if not self.is_staggered:
            return width, height
        if self.stagger_x:
            return (width + self.hex_side) / 2, height
        return width, (height + self.hex_side) / 2

    @property
    def tiling(self) -> str:
        if self.orientation != "hexagonal":
            return "square"
        second_is_shifted = self._is_shifted(self.bounds.left + 1, self.bounds.top + 1)
        return f"{'flat' if self.stagger_x else 'pointy'}-{'odd' if second_is_shifted else 'even'}"

    def _is_shifted(self, x: Any, y: Any) -> Any:
        return ((x if self.stagger_x else y) & 1) == self.stagger_odd

    def centres(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        """The pixels at the centres of these cells of the file."""
        (width, height), (across, down) = self.tile_size, self.pitch
        shift = self._is_shifted(xs, ys) / 2 if self.is_staggered else 0
        return (
            xs * across + width * (0.5 + shift * (not self.stagger_x)),
            ys * down + height * (0.5 + shift * self.stagger_x),
        )

    def cells_under(self, points: Any) -> Cells:
        """The cells that hold these pixels. A pixel off the map is left out."""
        points = np.clip(np.asarray(points, float).reshape(-1, 2), -1e8, 1e8)
        xs, ys = np.floor(points / self.pitch).astype(np.intp).T
        if self.is_staggered:  # the nearest of four centres
            near_xs, near_ys = (
                xs - np.array([[0], [1], [0], [1]]),
                ys - np.array([[0], [0], [1], [1]]),
            )
            dx, dy = abs(np.array(self.centres(near_xs, near_ys)) - points.T[:, None])
            is_diamond = self.orientation == "staggered"
            apart = dx / self.tile_width + dy / self.tile_height if is_diamond else np.hypot(dx, dy)
            nearest = apart.argmin(axis=0)
            xs, ys = nearest.choose(near_xs), nearest.choose(near_ys)
        left, top, right, bottom = self.bounds
        on_map = (left <= xs) & (xs < right) & (top <= ys) & (ys < bottom)
        return ys[on_map] - top, xs[on_map] - left

    def _box_round(self, shape: Shape) -> Box:
        """The file's cells that a shape may cover."""
        xs, ys = zip(*shape.points, strict=True)
        (across, down), (left, top, right, bottom) = self.pitch, self.bounds
        left, top = max(left, int(min(xs) // across) - 1), max(top, int(min(ys) // down) - 1)
        right = max(left, min(right, int(max(xs) // across) + 1))
        return Box(left, top, right, max(top, min(bottom, int(max(ys) // down) + 1)))

    def covered(self, shape: Shape) -> Cells:
        """The cells with their centres in a shape, and those that a thin one runs through."""
        if shape.kind != "area":
            return self._along(shape.points)
        left, top, right, bottom = self._box_round(shape)
        xs, ys = self.centres(np.arange(left, right), np.arange(top, bottom)[:, None])
        within = np.zeros((bottom - top, right - left), bool)
        ring = [*shape.points, shape.points[0]]
        for (x, y), (to_x, to_y) in pairwise(ring):
            if abs(to_y - y) > 1e-9:
                crossing = x + (ys - y) * ((to_x - x) / (to_y - y))
                within ^= ((y <= ys) != (to_y <= ys)) & (xs < crossing)
        rows, columns = np.nonzero(within)
        cells = rows + (top - self.bounds.top), columns + (left - self.bounds.left)
        line = self._along(self._spine(ring) or ([] if rows.size else [shape.spot]))
        return np.concatenate([cells[0], line[0]]), np.concatenate([cells[1], line[1]])

    def _spine(self, ring: list[Point]) -> list[Point]:
        """A line along a shape so thin that it may pass between the centres of cells."""
        side = min(self.tile_size)
        if len(ring) == 5:
            corners = np.array(ring[:4])
            middles = (corners + np.roll(corners, -1, axis=0)) / 2
            short, long = sorted([middles[::2], middles[1::2]], key=lambda ends: math.dist(*ends))
            length, thickness = math.dist(*long), math.dist(*short)
            if thickness >= side or length < side / 2:
                return []
            inset = (long[1] - long[0]) * (side / 4 / length)
            return [tuple(long[0] + inset), tuple(long[1] - inset)]
        area = abs(sum(x * to_y - to_x * y for (x, y), (to_x, to_y) in pairwise(ring))) / 2
        perimeter = sum(math.dist(*edge) for edge in pairwise(ring))
        is_thin = perimeter > 6 * side and 2 * area < 0.6 * side * perimeter
        return ring if is_thin else []

    def _along(self, points: list[Point]) -> Cells:
        edges = [np.linspace(*edge, self._samples(*edge)) for edge in pairwise(points)]
        ys, xs = zip(*map(self.cells_under, edges or [np.array(points)]), strict=True)
        return np.concatenate(ys), np.concatenate(xs)

    def _samples(self, here: Point, there: Point) -> int:
        return 2 + int(min(4 * math.dist(here, there) / min(self.pitch), 8 * sum(self.shape)))

    def work_to_cover(self, shape: Shape) -> int:
        """The time and memory that `covered` takes, in tests of a cell against an edge."""
        left, top, right, bottom = self._box_round(shape)
        area = (right - left) * (bottom - top) if shape.kind == "area" else 0
        samples = sum(self._samples(*edge) for edge in pairwise(shape.points))
        is_traced = shape.kind == "line" or len(shape.points) != 4
        return (
            (len(shape.points) + 30) * area
            + 20_000 * len(shape.points)
            + 2000 * samples * is_traced
        )

    # A staggered map is a square one turned by 45 degrees: its rows are the grid's diagonals.

    def _turned(self, ys: Any, xs: Any) -> tuple[Any, Any]:
        xs, ys = xs + self.bounds.left, ys + self.bounds.top
        shift = self._is_shifted(xs, ys)
        across, down = (xs, 2 * ys + shift) if self.stagger_x else (2 * xs + shift, ys)
        return (down - across) >> 1, (down + across) >> 1

    def _turned_bounds(self) -> Box:
        height, width = self.shape
        ys, xs = self._turned(
            np.clip([[0], [1], [height - 2], [height - 1]], 0, height - 1),
            np.clip([0, 1, width - 2, width - 1], 0, width - 1),
        )
        return Box(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)

    @property
    def grid_size(self) -> tuple[int, int]:
        box = self._turned_bounds() if self.orientation == "staggered" else self.bounds
        return box.right - box.left, box.bottom - box.top

    def on_grid(self, ys: Any, xs: Any) -> tuple[Any, Any]:
        """Where cells of the bounds lie in the grid."""
        if self.orientation != "staggered":
            return ys, xs
        box, (ys, xs) = self._turned_bounds(), self._turned(ys, xs)
        return ys - box.top, xs - box.left

    def cell_at(self, point: Point) -> Cell | None:
        """The grid's cell under a pixel."""
        ys, xs = self.on_grid(*self.cells_under(point))
        return (int(xs[0]), int(ys[0])) if xs.size else None
