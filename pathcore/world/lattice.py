"""What a grid is before anything is painted on it: its cells, and a journal of edits to them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.limits import check_size
from pathcore.world.cells import Box, Cell, Cells, as_mask, one_or_many, whole_cell
from pathcore.world.rules import checked_tiling

JOURNAL_LENGTH = 256  # a table further behind than this is rebuilt, not repaired


class Lattice:
    """A rectangle of squares or hexagons.

    Every edit is noted first and then made in one statement. An interrupt can thus leave a note
    with no edit, which is harmless, but never half an edit or one that tables do not hear of.
    """

    def __init__(self, width: int, height: int, tiling: str = "square") -> None:
        width, height = whole_cell((width, height), "size")
        check_size(width, height)
        self.width, self.height, self.tiling = width, height, checked_tiling(tiling)
        self.version = 0  # counts edits
        self._journal = [self.bounds] * JOURNAL_LENGTH  # a ring, indexed by version

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def cell(self, value: Any, role: str = "cell") -> Cell:
        """`value` as a cell of this grid, or an error that calls it by its `role`."""
        x, y = cell = whole_cell(value, role)
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(
                "outside-map",
                "The {role} {cell} is outside the map: "
                "x runs from 0 to {last_x} and y from 0 to {last_y}.",
                role=role,
                cell=cell,
                last_x=self.width - 1,
                last_y=self.height - 1,
            )
        return cell

    def cells(self, where: Cells, role: str = "cell") -> list[Cell]:
        """A cell, a collection of them or a mask `[y, x]`, as a list of this grid's cells."""
        if (mask := as_mask(where)) is not None:
            self._check_shape(mask, "mask")
        return [self.cell(cell, role) for cell in one_or_many(where, role)]

    def edits_since(self, version: int) -> list[Box] | None:
        """Boxes that cover every cell edited since `version`, or None if that is too long ago."""
        if self.version - version >= JOURNAL_LENGTH:
            return None
        return [self._journal[edit % JOURNAL_LENGTH] for edit in range(version, self.version)]

    def _index_of(self, where: Cells) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows and columns of some cells, to index an array `[y, x]` with."""
        if (mask := as_mask(where)) is not None:
            self._check_shape(mask, "mask")
            ys, xs = np.nonzero(mask)
        else:
            xs, ys = np.array(self.cells(where), np.intp).reshape(-1, 2).T
        return ys, xs

    def _check_shape(self, array: NDArray[Any], what: str) -> None:
        if array.shape != (self.height, self.width):
            raise InputError(
                "wrong-shape",
                "The {what} is {shape}; it must be {wanted}, indexed [y, x].",
                what=what,
                shape=array.shape,
                wanted=(self.height, self.width),
            )

    def _note_mask(self, edited: NDArray[np.bool_]) -> None:
        rows = np.flatnonzero(edited.any(axis=1)).tolist()
        if rows:
            columns = np.flatnonzero(edited[rows[0] : rows[-1] + 1].any(axis=0)).tolist()
            self._note(Box(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))

    def _note_index(self, ys: NDArray[np.intp], xs: NDArray[np.intp]) -> None:
        if ys.size:
            self._note(Box(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1))

    def _note(self, box: Box) -> None:
        self._journal[self.version % JOURNAL_LENGTH] = box
        self.version += 1


def check_cells(good: NDArray[np.bool_], values: NDArray[Any], code: str, advice: str) -> None:
    """Refuse an array `[y, x]` unless it is good everywhere, naming the first bad cell."""
    if not good.all():
        y, x = divmod(int(np.argmin(good)), good.shape[1])
        raise InputError(
            code, "Cell {cell} holds {value}. " + advice, cell=(x, y), value=values[y, x].item()
        )


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
