"""Moving smoothly along a path, a frame at a time."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.errors import InputError
from pathcore.world.cells import Point, one_or_many, whole_cell
from pathcore.world.rules import DIRECTIONS, centre, checked_tiling
from pathcore.world.terrain import checked_amount


class Walk:
    """A position that moves along points at one `speed`, in cells a second.

    It never overshoots, and distance left over at a corner is carried round it. With a hex
    `tiling`, the path is cells and the position is on the plane, where neighbours are 1 apart.

    >>> walk = Walk([(0, 0), (1, 0), (1, 1)], speed=3)
    >>> walk.advance(0.5)
    (1.0, 0.5)
    >>> walk.advance(9), walk.done
    ((1.0, 1.0), True)
    """

    def __init__(self, path: Iterable[Point], speed: float = 4.0, tiling: str = "square") -> None:
        try:
            points = [centre(checked_tiling(tiling), x, y) for x, y in path]
            self.ahead: deque[Point] = deque((float(x), float(y)) for x, y in points)
        except (TypeError, ValueError) as error:
            raise InputError(f"A path is a list of points (x, y): {error}") from None
        if not self.ahead:
            raise InputError("The path is empty. Check result.found before walking it.")
        self.position, self.speed = self.ahead.popleft(), checked_amount(speed, "The speed")

    @property
    def done(self) -> bool:
        return not self.ahead

    def advance(self, seconds: float) -> Point:
        left = self.speed * checked_amount(seconds, "The time")
        while self.ahead and left > 0:
            (x, y), (to_x, to_y) = self.position, self.ahead[0]
            distance = math.hypot(to_x - x, to_y - y)
            if distance > left:
                self.position = x + (to_x - x) * left / distance, y + (to_y - y) * left / distance
            else:
                self.position = self.ahead.popleft()
            left -= distance
        return self.position


class Crowd:
    """Many units walking down one distance field, all moved at once with numpy.

    Pass the `directions` of a newer field at any time, and each unit turns at its next cell.
    """

    def __init__(self, cells: ArrayLike, speed: ArrayLike = 4.0, tiling: str = "square") -> None:
        """`speed` is one for all, or one for each."""
        self.heading_for = _cell_rows(cells)  # a row a unit: x, y
        self.speed = np.array([checked_amount(pace, "A speed") for pace in np.ravel(speed)])
        if len(self.speed) not in (1, len(self.heading_for)):
            raise InputError(
                f"There are {len(self.speed)} speeds for {len(self.heading_for)} units."
            )
        self.tiling = checked_tiling(tiling)
        self.positions = self._centres()  # on the plane, which for squares is the same as cells

    def advance(self, seconds: float, directions: NDArray[np.int8]) -> NDArray[np.float64]:
        """Move everyone, and give their positions. A unit with no way on stands still."""
        steps = np.array([*DIRECTIONS, (0, 0)], np.intp)  # direction -1 is the last row
        if (self.heading_for >= directions.shape[::-1]).any():
            raise InputError("A unit is outside the field. Give the directions of its own map.")
        left = np.zeros(len(self.positions)) + self.speed * checked_amount(seconds, "The time")
        while (left > 0).any():
            gap = self._centres() - self.positions
            distance = np.hypot(gap[:, 0], gap[:, 1])
            moved = np.minimum(distance, left)
            self.positions += gap * (moved / np.maximum(distance, 1e-12))[:, None]
            left -= moved
            onward = directions[self.heading_for[:, 1], self.heading_for[:, 0]]
            left[onward < 0] = 0
            self.heading_for += steps[np.where(left > 0, onward, -1)]
        return self.positions.copy()

    def place(self, which: NDArray[np.bool_], cells: ArrayLike) -> None:
        """Put the chosen units down on new cells."""
        self.heading_for[which] = _cell_rows(cells)
        self.positions[which] = self._centres()[which]

    def _centres(self) -> NDArray[np.float64]:
        xs, ys = centre(self.tiling, self.heading_for[:, 0], self.heading_for[:, 1])
        return np.column_stack([xs, ys]).astype(np.float64)


def _cell_rows(cells: ArrayLike) -> NDArray[np.intp]:
    rows = np.array([whole_cell(cell) for cell in one_or_many(cells)], np.intp).reshape(-1, 2)
    if (rows < 0).any():
        raise InputError("A unit's cell is outside the map: x and y begin at 0.")
    return rows
