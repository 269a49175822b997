"""The ways in which a press is carried on by dragging, and ended."""

from collections.abc import Callable
from typing import Literal

from pathcore import Grid
from pathcore.world.cells import Cell
from workbench.model.editing import brushes
from workbench.model.editing.brushes import Mask
from workbench.model.editing.targets import Target

Shape = Literal["brush", "line", "rectangle", "fill"]


class Gesture:
    """One press, until its release. Each method says whether it changed the scene."""

    preview: Mask | None = None
    changes_on_press = False

    def drag(self, to: Target) -> bool:
        return False

    def release(self) -> bool:
        return False


class Stroke(Gesture):
    """Applies something to the cells of a shape."""

    def __init__(
        self, grid: Grid, at: Target, apply: Callable[[Mask], object], shape: Shape, size: int
    ) -> None:
        self.grid, self.apply, self.shape, self.size = grid, apply, shape, size
        self.anchor, self.changes_on_press = at.cell, shape in ("brush", "fill")
        self.latest: Cell | None = None
        if shape != "fill":
            self.drag(at)
        elif grid.contains(at.cell):
            apply(brushes.fill(grid, at.cell))

    def drag(self, to: Target) -> bool:
        if (cell := to.cell) == self.latest:
            return False
        self.latest = cell
        if self.shape == "brush":
            self.apply(brushes.line(self.grid, self.anchor, cell, self.size))
            self.anchor = cell
        elif self.shape == "line":
            self.preview = brushes.line(self.grid, self.anchor, cell, self.size)
        elif self.shape == "rectangle":
            self.preview = brushes.rectangle(self.grid, self.anchor, cell)
        return self.shape == "brush"

    def release(self) -> bool:
        if self.preview is not None:
            self.apply(self.preview)
        return self.preview is not None


class Carry(Gesture):
    """Moves something with the pointer. A click that moves nothing calls `tap`."""

    def __init__(
        self,
        grid: Grid,
        cell: Cell,
        put: Callable[[Cell], object],
        tap: Callable[[], object] | None = None,
    ) -> None:
        self.grid, self.cell, self.put, self.tap = grid, cell, put, tap

    def drag(self, to: Target) -> bool:
        cell = clamped(to.cell, self.grid.width, self.grid.height)
        if cell == self.cell:
            return False
        self.cell, self.tap = cell, None
        self.put(cell)
        return True

    def release(self) -> bool:
        if self.tap:
            self.tap()
        return self.tap is not None


def clamped(cell: Cell, width: int, height: int) -> Cell:
    return min(max(cell[0], 0), width - 1), min(max(cell[1], 0), height - 1)
