"""Gestures that edit the rules on steps: fences, one-way arrows, heights and portals."""

import math
from collections.abc import Callable

import numpy as np

from pathcore import Grid
from pathcore.world.cells import Box, Cell, Point
from pathcore.world.grid import Portal
from pathcore.world.rules import cell_under
from workbench.model.editing import sides
from workbench.model.editing.brushes import Mask
from workbench.model.editing.gestures import Carry, Gesture, clamped
from workbench.model.editing.pieces import is_wall
from workbench.model.editing.sides import Side
from workbench.model.editing.targets import Target

MID_SIDE = 0.2  # of a side's length: a pointer this near its middle means that very side


class Fencing(Gesture):
    """A drag fences the sides that it follows. A click fences one side, or opens it again."""

    def __init__(self, grid: Grid, at: Target, is_straight: bool) -> None:
        self.grid, self.is_straight, self.pressed, self.latest = grid, is_straight, at, at
        self.side = at.fence or sides.nearest_side(grid.tiling, at.cell, at.point)
        corners = sides.corners_of(grid.tiling, self.side)
        self.corners = [min(corners, key=lambda corner: math.dist(corner, at.point))]
        self.drawn: list[Side] = []  # between the corners
        self._before: dict[Side, tuple[bool, bool]] = {}

    def drag(self, to: Target) -> None:
        self.latest = to
        if self.is_straight:
            del self.corners[1:], self.drawn[:]
        for side, corner in _in_line(self.grid.tiling, self.corners[-1], to.point):
            if self.drawn and set(side) == set(self.drawn[-1]):  # going back takes it up again
                del self.corners[-1], self.drawn[-1]
            else:
                self.corners.append(corner)
                self.drawn.append(side)
        self._fence(self.drawn)

    def release(self) -> None:
        grid = self.grid
        if self.drawn or self.latest.cell != self.pressed.cell:
            ends = (self._side_meant(end) for end in (self.pressed, self.latest))
            self._fence([*self.drawn, *filter(None, ends)])
        elif self.pressed.fence and self.latest is self.pressed:
            grid.remove_fence(*self.side)
        else:
            self._fence([self.side])

    def _side_meant(self, end: Target) -> Side | None:
        tiling = self.grid.tiling
        side = sides.nearest_side(tiling, end.cell, end.point)
        gap = math.dist(sides.middle(tiling, side), end.point)
        return side if gap < MID_SIDE * sides.side_length(tiling) else None

    def _fence(self, wanted: list[Side]) -> None:
        """Make these the sides that this gesture has fenced, and put back any others."""
        grid = self.grid
        inner = {(min(side), max(side)) for side in wanted if all(map(grid.contains, side))}
        for a, b in self._before.keys() - inner:
            forth, back = self._before.pop((a, b))
            grid.remove_fence(a, b)
            for step in [(a, b)] * forth + [(b, a)] * back:
                grid.add_fence(*step, one_way=True)
        for a, b in inner - self._before.keys():
            self._before[a, b] = grid.is_fenced(a, b), grid.is_fenced(b, a)
            grid.add_fence(a, b)


def _in_line(tiling: str, corner: Point, target: Point) -> list[tuple[Side, Point]]:
    """The sides from a corner towards a point, keeping close to the straight line."""
    ways: list[tuple[Side, Point]] = []
    (x, y), (to_x, to_y) = corner, target
    count = math.ceil(math.dist(corner, target) * 2)
    for share in (index / count for index in range(1, count + 1)):
        ways += sides.along_sides(tiling, corner, (x + (to_x - x) * share, y + (to_y - y) * share))
        corner = ways[-1][1] if ways else corner
    return ways


def fence_round(grid: Grid, mask: Mask) -> None:
    """Fence the outline of some cells."""
    inside = np.pad(mask, 1, constant_values=True)  # the map's edge needs no fence
    around = [inside[dy : dy + grid.height, dx : dx + grid.width] for dy, dx in np.ndindex(3, 3)]
    for y, x in np.argwhere(mask & ~np.logical_and.reduce(around)).tolist():
        for to_x, to_y in sides.neighbours(grid.tiling, (x, y)):
            if not inside[to_y + 1, to_x + 1]:
                grid.add_fence((x, y), (to_x, to_y))


class Arrows(Gesture):
    """Each side that a drag crosses can then be crossed that way only.

    A click puts an arrow out of the cell across its nearest side, or takes an arrow away.
    """

    def __init__(self, grid: Grid, at: Target) -> None:
        self.grid, self.pressed, self.has_moved = grid, at, False
        self.cell = cell_under(grid.tiling, *at.point) if at.fence else at.cell

    def drag(self, to: Target) -> None:
        crossed = list(sides.across_sides(self.grid.tiling, self.cell, to.cell))
        for side in crossed:
            self._point(*side)
        self.cell, self.has_moved = to.cell, self.has_moved or bool(crossed)

    def release(self) -> None:
        if self.has_moved:
            return
        grid, fence = self.grid, self.pressed.fence
        if fence and grid.is_fenced(*fence) != grid.is_fenced(*fence[::-1]):
            grid.remove_fence(*fence)
        else:
            self._point(*sides.nearest_side(grid.tiling, self.cell, self.pressed.point))

    def _point(self, a: Cell, b: Cell) -> None:
        if self.grid.contains(a) and self.grid.contains(b):
            self.grid.remove_fence(a, b)
            self.grid.add_fence(b, a, one_way=True)


class Unfencing(Gesture):
    """Takes away the fence that is pressed, and each that the drag then follows or crosses."""

    def __init__(self, grid: Grid, at: Target) -> None:
        self.grid, self.point = grid, at.point
        if at.fence:
            self.point = sides.middle(grid.tiling, at.fence)
            grid.remove_fence(*at.fence)

    def drag(self, to: Target) -> None:
        grid, tiling = self.grid, self.grid.tiling
        trail = np.linspace(self.point, to.point, 2 + int(math.dist(self.point, to.point) * 5))
        xs, ys = sides.cells_under(tiling, *trail.T)
        ends = (
            clamped((int(end(xs)), int(end(ys))), grid.width, grid.height) for end in (min, max)
        )
        box = Box.around(ends).grown(1, grid.width, grid.height)
        cells, others, _ = sides.fences_in(grid, box)
        middles = (sides.centres(tiling, cells) + sides.centres(tiling, others)) / 2
        for point in trail:
            for index in np.flatnonzero(np.hypot(*(middles - point).T) < 0.35):
                grid.remove_fence(cells[index], others[index])
        self.point = to.point


def shifter(grid: Grid, cell: Cell, rise: int) -> Callable[[Mask], None]:
    """Raises or lowers cells by 1, once each, and never past where the first cell ends up.

    Strokes that begin on the same level thus join into one terrace, with no bumps where they meet.
    """
    last = grid.height_at(clamped(cell, grid.width, grid.height)) + rise
    done = np.zeros((grid.height, grid.width), np.bool_)

    def apply(mask: Mask) -> None:
        ys, xs = np.nonzero(mask & ~done)
        done[ys, xs] = True
        old = grid.heights[ys, xs]
        new = np.clip(last, np.minimum(old, old + rise), np.maximum(old, old + rise))
        if (new != old).any():
            heights = grid.heights.copy()
            heights[ys, xs] = new
            grid.set_heights(heights)

    return apply


class Linking(Gesture):
    """From one end of a new portal. If the drag ends on another cell, it calls `join`."""

    def __init__(self, grid: Grid, cell: Cell, join: Callable[[Cell], object]) -> None:
        self.grid, self.first, self.last, self.join = grid, cell, cell, join

    def drag(self, to: Target) -> None:
        cell = clamped(to.cell, self.grid.width, self.grid.height)
        self.last = self.first if is_wall(self.grid, cell) else cell

    def release(self) -> None:
        if self.last != self.first:
            self.join(self.last)


def carry_portal(grid: Grid, cell: Cell, tap: Callable[[], object] | None) -> Gesture:
    """Move an end of each portal at a cell."""
    others = {end for step in grid.portal_steps for end in step} - {cell}

    def put(to: Cell) -> None:
        nonlocal cell
        if to not in others and not is_wall(grid, to):
            grid.set_portals(
                Portal(to if a == cell else a, to if b == cell else b, cost, one_way)
                for a, b, cost, one_way in grid.portals
            )
            cell = to

    return Carry(grid, cell, put, tap)
