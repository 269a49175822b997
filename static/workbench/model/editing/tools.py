"""The tool in hand, its settings, and the cell that it points at."""

from collections.abc import Callable
from typing import Any

from pathcore import InputError
from pathcore.limits import MAX_COST, MIN_COST
from workbench.model.changes import Changes
from workbench.model.editing.gestures import Shape
from workbench.model.editing.sides import Side
from workbench.model.storage.document import Change, Document

MAX_BRUSH_SIZE = 15
LOOKING_TOOLS = ("@inspect", "@select", "@move")
STEP_TOOLS = ("@fence", "@one-way", "@portal", "@raise", "@lower", "@erase")
FIRST_TOOLS = {"cell": "wall", "node": "@move"}
TACTICS_TOOLS = ("@select", "@ally", "@enemy", "@guard")
SIDE_TOOLS = ("@fence", "@one-way")


class Tools:
    def __init__(self, document: Document, changes: Changes) -> None:
        self._document, self._touch = document, changes.touch
        self.tool, self.brush_size = "wall", 1
        self.shape: Shape = "brush"
        self.hover: Any = None  # a node
        self.hovered_side: Side | None = None  # with a tool for sides
        self.hovered_pane = 0
        self.selected: Any = None  # a part of the world, whose settings are on show
        self.can_grab = False  # whether a press would pick something up
        self.portal_cost, self.is_portal_one_way = 1.0, False
        self.first_end: Any = None  # of a portal or an edge that waits for its other end
        self.on_node: Callable[[Any], object] | None = None  # takes the next click
        document.listeners.append(self._follow)

    def _follow(self, change: Change) -> None:
        """Take up a tool that the scene and its mode offer."""
        if change.is_new_world or "mode" in change.fields:
            self.point_at(None, 0)
            self.stop_waiting()
            self.selected, is_of_tactics = None, self.tool in TACTICS_TOOLS
            if change.is_opened or is_of_tactics != (self._document.scene.mode == "tactics"):
                self.choose(self.first_tool)

    @property
    def first_tool(self) -> str:
        scene = self._document.scene
        return "@select" if scene.mode == "tactics" else FIRST_TOOLS[scene.world.noun]

    @property
    def is_brush(self) -> bool:
        """Whether the tool covers cells, as many as the brush's size."""
        return not self.tool.startswith("@") or self.tool in ("@raise", "@lower", "@erase")

    def choose(self, tool: str) -> None:
        self.tool = tool
        self.stop_waiting()

    def choose_shape(self, shape: Shape) -> None:
        self.shape = shape
        self.choose(self.tool if self.is_brush or self.tool == "@fence" else "wall")

    def select(self, part: Any) -> None:
        self.selected = part
        self._touch("tool", "map")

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

    def begin_at(self, node: Any) -> None:
        self.first_end = node
        self._touch("tool", "map")

    def ask_for_node(self, on_node: Callable[[Any], object]) -> None:
        """The next click on the map goes to `on_node`, and not to the tool."""
        self.on_node = on_node
        self._touch("tool")

    def stop_waiting(self) -> bool:
        """For a click. Says whether one was awaited."""
        was_waiting = bool(self.first_end or self.on_node)
        self.first_end = self.on_node = None
        self._touch("tool", "map")
        return was_waiting

    def point_at(
        self, cell: Any, pane: int, side: Side | None = None, can_grab: bool = False
    ) -> None:
        now = cell, pane, side, can_grab
        if now != (self.hover, self.hovered_pane, self.hovered_side, self.can_grab):
            self.hover, self.hovered_pane, self.hovered_side, self.can_grab = now
            self._touch("hover", "map")
