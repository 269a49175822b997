"""The tool in hand, its settings, and the cell that it points at."""

from collections.abc import Callable

from pathcore import InputError
from pathcore.limits import MAX_COST, MIN_COST
from pathcore.world.cells import Cell
from workbench.model.editing.gestures import Shape
from workbench.model.editing.sides import Side

MAX_BRUSH_SIZE = 15
LOOKING_TOOLS = ("@inspect", "@select")
STEP_TOOLS = ("@fence", "@one-way", "@portal", "@raise", "@lower", "@erase")
SIDE_TOOLS = ("@fence", "@one-way")
SHAPED_TOOLS = ("@fence", "@raise", "@lower", "@erase")  # as the terrains are


class Tools:
    def __init__(self, touch: Callable[..., None]) -> None:
        self._touch = touch
        self.tool, self.brush_size = "wall", 1
        self.shape: Shape = "brush"
        self.hover: Cell | None = None
        self.hovered_side: Side | None = None  # with a tool for sides
        self.hovered_pane = 0
        self.can_grab = False  # whether a press would pick something up
        self.portal_cost, self.is_portal_one_way = 1.0, False
        self.first_end: Cell | None = None  # of a portal that waits for its other end
        self.on_cell: Callable[[Cell], object] | None = None  # takes the next click

    @property
    def is_brush(self) -> bool:
        """Whether the tool covers cells, as many as the brush's size."""
        return not self.tool.startswith("@") or self.tool in ("@raise", "@lower", "@erase")

    def choose(self, tool: str) -> None:
        self.tool = tool
        self.let_be()

    def choose_shape(self, shape: Shape) -> None:
        self.shape = shape
        self.choose(self.tool if self.is_brush or self.tool in SHAPED_TOOLS else "wall")

    def suit(self, mode: str) -> None:
        """Take up a tool that this mode offers."""
        self.let_be()
        if mode == "tactics" or (self.tool.startswith("@") and self.tool not in STEP_TOOLS):
            self.choose("@select" if mode == "tactics" else "wall")

    def resize_brush(self, size: int) -> None:
        self.brush_size = min(max(size, 1), MAX_BRUSH_SIZE)
        self._touch("tool", "map")

    def set_portal(self, cost: float, is_one_way: bool) -> None:
        """For the portals that are placed from now on."""
        if not MIN_COST <= cost <= MAX_COST:
            raise InputError(
                "bad-portal-cost",
                "A portal cannot cost {cost:g}. Give a positive number.",
                cost=cost,
            )
        self.portal_cost, self.is_portal_one_way = cost, is_one_way

    def begin_portal(self, cell: Cell) -> None:
        self.first_end = cell
        self._touch("tool", "map")

    def ask_for_cell(self, on_cell: Callable[[Cell], object]) -> None:
        """The next click on the map goes to `on_cell`, and not to the tool."""
        self.on_cell = on_cell
        self._touch("tool")

    def let_be(self) -> bool:
        """Stop waiting for a click, and say whether one was awaited."""
        was_waiting = bool(self.first_end or self.on_cell)
        self.first_end = self.on_cell = None
        self._touch("tool", "map")
        return was_waiting

    def point_at(
        self, cell: Cell | None, pane: int, side: Side | None = None, can_grab: bool = False
    ) -> None:
        now = cell, pane, side, can_grab
        if now != (self.hover, self.hovered_pane, self.hovered_side, self.can_grab):
            self.hover, self.hovered_pane, self.hovered_side, self.can_grab = now
            self._touch("hover", "map")
