"""Coordinates: a cell is (x, y) from the top left, and a point is in the same units."""

import operator
import reprlib
from typing import Any, NamedTuple

from pathcore.errors import InputError

Cell = tuple[int, int]
Point = tuple[float, float]  # (3.0, 2.0) is the centre of cell (3, 2); its corners are at halves


class Box(NamedTuple):
    """A rectangle of cells. As in a slice, `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def grown(self, margin: int, width: int, height: int) -> "Box":
        """This box with a margin all round, cut to a map of the given size."""
        return Box(
            max(self.left - margin, 0),
            max(self.top - margin, 0),
            min(self.right + margin, width),
            min(self.bottom + margin, height),
        )


def whole_cell(value: Any, role: str = "cell") -> Cell:
    try:
        x, y = value
        return operator.index(x), operator.index(y)
    except (TypeError, ValueError):
        raise InputError(
            f"The {role} is {reprlib.repr(value)}. Give two whole numbers, (x, y)."
        ) from None


def one_or_many(value: Any) -> list[Any]:
    """A list of cells, from either a single cell or a collection of them."""
    try:
        items = list(value)
    except TypeError:
        return [value]
    return items if all(hasattr(item, "__len__") for item in items) else [tuple(items)]
