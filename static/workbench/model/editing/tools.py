"""The tool in hand, and the cell that it points at."""

from collections.abc import Callable

from pathcore.world.cells import Cell
from workbench.model.editing.editor import Shape

MAX_BRUSH_SIZE = 15


class Tools:
    def __init__(self, touch: Callable[..., None]) -> None:
        self._touch = touch
        self.tool, self.brush_size = "wall", 1
        self.shape: Shape = "brush"
        self.hover: Cell | None = None
        self.hovered_pane = 0

    def choose(self, tool: str) -> None:
        self.tool = tool
        self._touch("tool", "map")

    def choose_shape(self, shape: Shape) -> None:
        self.shape = shape
        self.choose("wall" if self.tool.startswith("@") else self.tool)

    def suit(self, mode: str) -> None:
        """Take up a tool that this mode offers."""
        if mode == "tactics" or self.tool.startswith("@"):
            self.choose("@select" if mode == "tactics" else "wall")

    def resize_brush(self, size: int) -> None:
        self.brush_size = min(max(size, 1), MAX_BRUSH_SIZE)
        self._touch("tool", "map")

    def point_at(self, cell: Cell | None, pane: int) -> None:
        if (cell, pane) != (self.hover, self.hovered_pane):
            self.hover, self.hovered_pane = cell, pane
            self._touch("hover", "map")
