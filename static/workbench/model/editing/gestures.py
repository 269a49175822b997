"""The ways in which a press is carried on by dragging, and ended."""

from collections.abc import Callable
from typing import Literal

from pathcore import Grid
from pathcore.world.cells import Cell, Point
from workbench.model.editing import brushes
from workbench.model.editing.brushes import Mask
from workbench.model.editing.targets import Target

Shape = Literal["brush", "line", "rectangle", "fill"]


class Gesture:
    """One press, until its release."""

    preview: Mask | None = None

    def drag(self, to: Target) -> None: ...

    def release(self) -> None: ...


class Stroke(Gesture):
    """Applies something to the cells of a shape."""

    def __init__(
        self, grid: Grid, at: Target, apply: Callable[[Mask], object], shape: Shape, size: int
    ) -> None:
        self.grid, self.apply, self.shape, self.size = grid, apply, shape, size
        self.anchor = at.cell
        self.latest: Cell | None = None
        if shape != "fill":
            self.drag(at)
        elif grid.contains(at.cell):
            apply(brushes.fill(grid, at.cell))

    def drag(self, to: Target) -> None:
        if (cell := to.cell) == self.latest:
            return
        self.latest = cell
        if self.shape == "brush":
            self.apply(brushes.line(self.grid, self.anchor, cell, self.size))
            self.anchor = cell
        elif self.shape == "line":
            self.preview = brushes.line(self.grid, self.anchor, cell, self.size)
        elif self.shape == "rectangle":
            self.preview = brushes.rectangle(self.grid, self.anchor, cell)

    def release(self) -> None:
        if self.preview is not None:
            self.apply(self.preview)


class Box(Gesture):
    """Drags out a box that is upright on the screen, whatever the view."""

    def __init__(self, at: Target, take: Callable[[list[Point]], object]) -> None:
        self.corners, self.take = [at.on_floor] * 2, take

    def drag(self, to: Target) -> None:
        self.corners[1] = to.on_floor

    def release(self) -> None:
        self.take(self.corners)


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

    def drag(self, to: Target) -> None:
        cell = clamped(to.cell, self.grid.width, self.grid.height)
        if cell == self.cell:
            return
        self.cell, self.tap = cell, None
        self.put(cell)

    def release(self) -> None:
        if self.tap:
            self.tap()


def clamped(cell: Cell, width: int, height: int) -> Cell:
    return min(max(cell[0], 0), width - 1), min(max(cell[1], 0), height - 1)
