"""Coordinates: a cell is (x, y) from the top left, and a point is in the same units."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError

Cell = tuple[int, int]
Point = tuple[float, float]  # (3.0, 2.0) is the centre of cell (3, 2); its corners are at halves
Cells = Cell | Iterable[Cell] | NDArray[np.bool_]  # one, several, or a mask [y, x]


class Box(NamedTuple):
    """A rectangle of cells. As in a slice, `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, cells: Iterable[Cell]) -> "Box":
        """The smallest box that holds these cells, of which there is at least one."""
        xs, ys = zip(*cells, strict=True)
        return cls(min(xs), min(ys), max(xs) + 1, max(ys) + 1)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def area(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def framed(self) -> "Box":
        """This box with one more cell all round, which may be off the map."""
        return Box(self.left - 1, self.top - 1, self.right + 1, self.bottom + 1)

    def grown(self, margin: int, width: int, height: int) -> "Box":
        """This box with a margin all round, cut to a map of the given size."""
        return Box(
            max(self.left - margin, 0),
            max(self.top - margin, 0),
            min(self.right + margin, width),
            min(self.bottom + margin, height),
        )


def whole_cell(value: Any, role: str = "cell") -> Cell:
    """`value` as two ints. Floats will do if they are whole."""
    try:
        x, y = value
        if type(x) is int and type(y) is int and not isinstance(value, set | dict):
            return x, y
        if _is_whole(x) and _is_whole(y) and not isinstance(value, set | dict):
            return int(x), int(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(
        "not-a-cell",
        "The {role} is {value:short}. Give two whole numbers, (x, y).",
        role=role,
        value=value,
    )


def _is_whole(number: Any) -> bool:
    is_number: bool = isinstance(number, Real) and not isinstance(number, bool)
    return is_number and number == int(number)


def as_mask(value: Any) -> NDArray[np.bool_] | None:
    """`value` as an array, if it is rows of True and False."""
    try:
        if isinstance(value, np.ndarray):
            return unmasked(value, False) if value.dtype == bool else None
        if type(value) is list and isinstance(value[0][0], bool | np.bool_):
            return as_mask(np.array(value))
    except (TypeError, LookupError, ValueError):
        pass
    return None


def unmasked(value: Any, fill: float) -> Any:
    """A masked array with its gaps filled, or else `value` itself. numpy.ma is slow to import."""
    return value.astype(type(fill)).filled(fill) if hasattr(value, "filled") else value


def cells_in(mask: NDArray[np.bool_]) -> list[Cell]:
    ys, xs = np.nonzero(mask)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def one_or_many(value: Any, role: str = "cell") -> list[Any]:
    """A list of cells, not yet checked, from a cell, a collection of them or a mask `[y, x]`."""
    if type(value) is tuple and len(value) == 2:
        if type(value[0]) is int:
            return [value]
        if all(isinstance(part, np.ndarray) and part.ndim == 1 for part in value):
            raise InputError(
                "rows-and-columns",
                "Two arrays may be two cells, or the rows and columns that np.where gives. "
                "For the {role}, give the mask itself, or a list of (x, y).",
                role=role,
            )
    if (mask := as_mask(value)) is not None and mask.ndim == 2:
        return cells_in(mask)
    try:
        items = list(value)
    except TypeError:
        return [value]
    return items if all(hasattr(item, "__len__") for item in items) else [tuple(items)]
