"""Where a grid's cells lie in the pixels of the level that it was read from."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from pathcore.errors import InputError
from pathcore.world.cells import Cell, Point

LAYOUTS = ("square", "diamond", "pointy-odd", "pointy-even", "flat-odd", "flat-even")
FARTHEST = 1e15  # pixels from the origin


@dataclass(frozen=True)
class Placement:
    """Turns a level's pixels into cells and back. By default a cell is one unit wide and high.

    `cell_width` and `cell_height` reach from one column and one row to the next, or across a
    diamond. The origin is the top left of a box of that size round cell (0, 0), before any shift
    of its row or column. Diamonds are a staggered map's: x runs down to the right, y to the left.

    >>> placement = Placement(cell_width=16, cell_height=16, origin_x=-32)
    >>> placement.to_cell((5, 20)), placement.to_world((2, 1))
    ((2, 1), (8.0, 24.0))
    """

    layout: str = "square"
    cell_width: float = 1.0
    cell_height: float = 1.0
    origin_x: float = 0.0
    origin_y: float = 0.0

    def __post_init__(self) -> None:
        sizes = self.cell_width, self.cell_height
        are_numbers = all(map(_is_number, (*sizes, self.origin_x, self.origin_y)))
        if self.layout not in LAYOUTS or not are_numbers or min(sizes) < 1 / FARTHEST:
            raise InputError(
                "bad-placement",
                "A placement needs a layout ({layouts:or}), a positive cell size and an origin.",
                layouts=LAYOUTS,
            )

    def to_world(self, cell: Point) -> Point:
        """The centre of a cell. A point between cells, as in an any-angle route, will do too."""
        x, y = self.centres(*_pair(cell, "cell"))
        return float(x), float(y)

    def to_cell(self, point: Point) -> Cell:
        """The cell that holds a point, whether or not the map reaches that far."""
        x, y = self.cells(*_pair(point, "point"))
        return int(x), int(y)

    def centres(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        """`to_world` for arrays."""
        is_even = self.layout.endswith("even")
        if self.layout == "diamond":
            xs, ys = (xs - ys) / 2, (xs + ys) / 2
        elif self.layout.startswith("pointy"):
            xs = xs + _shift(ys + is_even)
        elif self.layout.startswith("flat"):
            ys = ys + _shift(xs + is_even)
        return (
            self.origin_x + (xs + 0.5) * self.cell_width,
            self.origin_y + (ys + 0.5) * self.cell_height,
        )

    def cells(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        """`to_cell` for arrays. The whole numbers come as floats."""
        across = (xs - self.origin_x) / self.cell_width
        down = (ys - self.origin_y) / self.cell_height
        if self.layout == "diamond":
            across, down = down + across - 0.5, down - across + 0.5
        columns, rows = np.floor(across), np.floor(down)
        if self.layout in ("square", "diamond"):
            return columns, rows
        # As in Tiled, a point belongs to the hexagon with the nearest centre.
        near = [(columns + dx, rows + dy) for dy in (0, -1, 1) for dx in (0, -1, 1)]
        centres = (self.centres(*cell) for cell in near)
        nearest = np.argmin([np.hypot(x - xs, y - ys) for x, y in centres], axis=0)
        return np.choose(nearest, [x for x, _ in near]), np.choose(nearest, [y for _, y in near])


def _shift(line: Any) -> Any:
    """Half a cell for an odd row or column, none for an even one, and in proportion between."""
    return (1 - abs(line % 2 - 1)) / 2


def _is_number(value: Any) -> bool:
    is_real: bool = isinstance(value, Real)
    return is_real and bool(-FARTHEST <= value <= FARTHEST)


def _pair(value: Any, role: str) -> Point:
    try:
        x, y = value
        if _is_number(x) and _is_number(y):
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise InputError(
        "bad-point",
        "The {role} is {value:short}. Give two numbers, (x, y).",
        role=role,
        value=value,
    )
