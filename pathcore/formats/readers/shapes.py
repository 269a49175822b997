"""Lay a level's rectangles, polygons and lines on a grid."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.guarded import past_limit
from pathcore.formats.placement import Placement
from pathcore.world.cells import Box

MAX_VERTICES = 500_000  # of a level's outlines, before they are merged
MAX_WORK = 4_000_000_000  # in tests of a cell against an edge: a few seconds
NEAR_BORDER = 1 / 8  # of a cell: how far a line drawn by hand may stray

Points = NDArray[np.float64]  # [n, 2]

SQUARE = np.array([[0.0, 0.0], [1, 0], [1, 1], [0, 1]])


class Shape(NamedTuple):
    points: Points
    is_closed: bool  # an area, and not a line or a point


class Footprint(NamedTuple):
    cells: NDArray[np.intp]  # [n, 2], as (x, y)
    fences: NDArray[np.intp]  # [n, 2, 2]: the cell on each side


class Rasterizer:
    """An area takes the cells whose centres it holds, and a thin one those that it runs through.

    A line along the border between cells is a fence, and any other takes the cells that it is in.
    """

    def __init__(self, placement: Placement) -> None:
        self._placement, self._work = placement, 0
        self._side = min(placement.cell_width, placement.cell_height)

    def footprint(self, shapes: list[Shape], limits: Box) -> Footprint:
        cells, fences = [np.empty((0, 2), np.intp)], [np.empty((0, 2, 2), np.intp)]
        for points, is_closed in shapes:
            self._spend(20_000 * len(points))
            if is_closed:
                cells.append(inner := self._inside(points, limits))
                cells.append(self._along_slanted_bar(points, limits))
                line = self._centre_line(points) or ([] if len(inner) else [points.mean(axis=0)])
            else:
                line = list(points)
            if len(line) == 1:
                cells.append(self.cells_under(line[0][None]))
            for here, there in pairwise(line):
                sides = None if is_closed else self._sides_along(here, there, limits)
                if sides is None:
                    cells.append(self.cells_under(self._samples(here, there, limits, inset=1e-6)))
                else:
                    fences.append(sides)
        return within(Footprint(np.concatenate(cells), np.concatenate(fences)), limits)

    def cells_under(self, points: Any) -> NDArray[np.intp]:
        cells = np.stack(self._placement.cells(points[..., 0], points[..., 1]), axis=-1)
        return cells.clip(-1e8, 1e8).astype(np.intp)

    def repeated(self, stamp: Footprint, xs: Any, ys: Any, limits: Box) -> Footprint:
        """A footprint that was made for cell (0, 0), moved to each of these cells."""
        self._spend(100 * (len(stamp.cells) + 100 * len(stamp.fences)) * len(xs))
        moves = np.column_stack(self._placement.centres(xs, ys)) - self._placement.centres(0, 0)

        def moved(cells: NDArray[np.intp]) -> NDArray[np.intp]:
            centres = np.stack(self._placement.centres(cells[..., 0], cells[..., 1]), axis=-1)
            return self.cells_under(centres.reshape(-1, 2) + moves[:, None]).reshape(
                -1, *cells.shape[1:]
            )

        return within(Footprint(moved(stamp.cells), moved(stamp.fences)), limits)

    def _inside(self, points: Points, limits: Box) -> Any:
        corners = self.cells_under(points)
        left, top = np.maximum(corners.min(axis=0) - 1, limits[:2]).tolist()
        right, bottom = np.minimum(corners.max(axis=0) + 2, limits[2:]).tolist()
        self._spend((len(points) + 30) * max(right - left, 0) * max(bottom - top, 0))
        xs, ys = self._placement.centres(np.arange(left, right), np.arange(top, bottom)[:, None])
        is_inside = np.zeros(np.broadcast(xs, ys).shape, bool)
        for (x, y), (to_x, to_y) in pairwise([*points.tolist(), points[0].tolist()]):
            if abs(to_y - y) > 1e-9:
                crossing = x + (ys - y) * ((to_x - x) / (to_y - y))
                is_inside ^= ((y <= ys) != (to_y <= ys)) & (xs < crossing)
        return np.argwhere(is_inside.T) + np.array([left, top])

    def _along_slanted_bar(self, points: Points, limits: Box) -> NDArray[np.intp]:
        """A cell in each row or column along a slanted bar, so that no gap is left in it."""
        if (
            len(points) != 4
            or self._placement.layout != "square"
            or not np.diff(points[:3].T).all()
        ):
            return np.empty((0, 2), np.intp)
        here, there = _axes(points)[1]
        axis = abs(there - here).argmax()
        inset = self._side / 4 / max(math.dist(here, there), self._side / 2)
        samples = self._samples(here, there, limits, inset)
        cells = self.cells_under(samples)
        centres = np.column_stack(self._placement.centres(*cells.T))
        nearest: NDArray[np.intp] = cells[abs(samples - centres)[:, axis] <= self._side / 8]
        return nearest

    def _centre_line(self, points: Points) -> list[Points]:
        """A line along an area so thin that it may pass between the centres of cells."""
        following = np.roll(points, -1, axis=0)
        if len(points) == 4:
            short, long = _axes(points)
            length, thickness = math.dist(*long), math.dist(*short)
            if thickness >= self._side or length < self._side / 2:
                return []
            inset = (long[1] - long[0]) * (self._side / 4 / length)
            return [long[0] + inset, long[1] - inset]
        area = abs((points * following[:, ::-1] @ [1, -1]).sum()) / 2
        perimeter = np.hypot(*(following - points).T).sum()
        is_thin = perimeter > 6 * self._side and 2 * area < 0.6 * self._side * perimeter
        return [*points, points[0]] if is_thin else []

    def _sides_along(self, here: Points, there: Points, limits: Box) -> NDArray[np.intp] | None:
        """The pairs of cells that a line parts, or None unless it keeps to their borders."""
        length = math.dist(here, there)
        if not length:
            return np.empty((0, 2, 2), np.intp)
        if length < 0.4 * self._side:
            return None
        aside = (there - here)[::-1] * [1, -1] * (NEAR_BORDER * self._side / length)
        samples = self._samples(here, there, limits, inset=min(self._side / 4 / length, 0.5))
        sides = self.cells_under(samples[:, None] + [aside, -aside])
        steps = abs(sides[:, 0] - sides[:, 1])
        if not steps.any(axis=1).all():
            return None
        is_hexagonal = self._placement.layout not in ("square", "diamond")
        return sides if is_hexagonal else sides[steps.sum(axis=1) == 1]

    def _samples(self, here: Points, there: Points, limits: Box, inset: float) -> Any:
        """Points along a line, four to a cell, which keep a share of its length from each end."""
        most = 16 * (limits.right - limits.left + limits.bottom - limits.top)
        count = 2 + int(min(4 * math.dist(here, there) / self._side, most))
        self._spend(2000 * count)
        return here + np.linspace(inset, 1 - inset, count)[:, None] * (there - here)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise InputError(
                "too-many-shapes",
                "Its shapes are past the limit of what can be laid on a grid. "
                "Map this layer to ignore, or paint it as tiles.",
            )


def repeated_at(shapes: list[Shape], spots: Points) -> list[Shape]:
    """Copies moved to each of some spots. Rectangles that abut in a row become one."""
    spots, copies = spots[np.lexsort(spots.T)], list[Shape]()
    for points, is_closed in shapes if len(spots) else ():
        low, high = points.min(axis=0), points.max(axis=0)
        is_box = is_closed and len(np.unique(points, axis=0)) == 4
        is_box = is_box and bool(((points == low) | (points == high)).all())
        abuts = is_box & (np.diff(spots, axis=0) == (high[0] - low[0], 0)).all(axis=1)
        firsts, lasts = spots[np.append(True, ~abuts), None], spots[np.append(~abuts, True), None]
        check_vertices((len(copies) + len(firsts)) * len(points))
        moved = points + np.where(points[:, :1] == high[0], lasts, firsts)
        copies += [Shape(each, is_closed) for each in moved]
    return copies


def check_vertices(count: int) -> None:
    if count > MAX_VERTICES:
        raise past_limit("vertices in its tiles and shapes", MAX_VERTICES)


def _axes(corners: Points) -> list[Points]:
    """The lines between the middles of a quadrilateral's opposite sides, the shorter first."""
    middles = (corners + np.roll(corners, -1, axis=0)) / 2
    return sorted([middles[::2], middles[1::2]], key=lambda ends: math.dist(*ends))


def within(footprint: Footprint, limits: Box) -> Footprint:
    """Each cell and fence once, and only those inside the limits."""

    def kept(cells: NDArray[np.intp]) -> Any:
        is_inside = (cells >= limits[:2]) & (cells < limits[2:])
        cells = cells[is_inside.all(axis=tuple(range(1, cells.ndim)))]
        if len(cells) < 2:
            return cells
        rows = cells.reshape(len(cells), -1)
        order = np.lexsort(rows.T)
        is_new = np.diff(rows[order], axis=0).any(axis=1)
        return cells[order[np.append(True, is_new)]]

    return Footprint(*map(kept, footprint))
