"""Pressing on the map with the tool in hand, whether by pointer or by keyboard."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import InputError
from pathcore.world.cells import Cell, Point
from workbench.model.editing import editor, pieces, sides, step_tools
from workbench.model.editing.brushes import Mask
from workbench.model.editing.camera import Camera
from workbench.model.editing.gestures import Box, Carry, Gesture
from workbench.model.editing.targets import Kind, Target, at_cell
from workbench.model.editing.tools import SIDE_TOOLS
from workbench.model.session import Session

PIECES: tuple[Kind, ...] = ("unit", "guard")
# What each tool takes hold of, beside the start and the goals.
HELD_BY: dict[str, tuple[Kind, ...]] = {
    "@select": (*PIECES, "portal"),
    "@ally": PIECES,
    "@enemy": PIECES,
    "@guard": PIECES,
    "@waypoint": ("waypoint",),
    "@portal": ("portal",),
    "@fence": ("fence",),
    "@one-way": ("fence",),
    "@erase": (*PIECES, "waypoint", "portal", "fence"),
}


class ToolController:
    """Its methods take a `Target`, or a plain cell for whatever is on top there."""

    def __init__(self, session: Session, camera: Camera) -> None:
        self.session, self._camera = session, camera
        self._gesture: Gesture | None = None
        self._pressed = Target((0, 0), (0, 0))
        self._tool: str | None = None  # while pressed
        self._first_end: Cell | None = None  # of a portal, before this press
        self._has_told = False  # of the limits on climbing

    @property
    def is_pressed(self) -> bool:
        return self._tool is not None

    @property
    def preview(self) -> Mask | None:
        return self._gesture.preview if self._gesture else None

    @property
    def box(self) -> NDArray[np.float64] | None:
        """On paper, two corners of the box that is being dragged round a squad."""
        return self._on_paper(self._gesture.corners) if isinstance(self._gesture, Box) else None

    def _on_paper(self, points: list[Point]) -> NDArray[np.float64]:
        return self._camera.lifted(np.array(points), 0)

    def _select_squad(self, corners: list[Point]) -> None:
        """Those that are seen inside the box, or that touch it."""
        camera, (one, other) = self._camera, self._on_paper(corners)
        low, high = np.minimum(one, other), np.maximum(one, other)

        def is_inside(cells: Any) -> NDArray[np.bool_]:
            spots, reach = camera.spots(cells), camera.scale * 0.3
            return np.asarray(((spots >= low - reach) & (spots <= high + reach)).all(axis=1))

        self.session.tactics.select_squad(is_inside)

    def held(self, tool: str | None = None) -> tuple[Kind, ...]:
        """The kinds of thing that a press would take hold of."""
        tools = self.session.tools
        if tools.on_node or tools.first_end:
            return ()
        return ("start", "goal", *HELD_BY.get(tool or tools.tool, ()))

    def point_at(self, where: Target | Cell | None, pane: int | None = None) -> None:
        tools, grid = self.session.tools, self.session.scene.grid
        pane = tools.hovered_pane if pane is None else pane
        at = where and self._target(where)
        if not at or not grid.contains(at.cell):
            return tools.point_at(None, pane)
        can_grab = at.kind in self.held() and not at.fence and tools.tool != "@erase"
        side = at.fence
        if tools.tool in SIDE_TOOLS and not side and not can_grab:
            side = sides.nearest_side(grid.tiling, at.cell, at.point)
        return tools.point_at(at.cell, pane, side, can_grab)

    def press(self, where: Target | Cell, tool: str | None = None) -> bool:
        """Says whether the press took hold of anything. If not, a drag is free to pan."""
        session, at = self.session, self._target(where)
        tool = "@ask" if session.tools.on_node else tool or session.tools.tool
        self.point_at(at)
        if session.notices.current.text:
            session.say("")
        self._pressed, self._tool, self._first_end = at, tool, session.tools.first_end
        session.document.begin_stroke()
        try:
            self._gesture = self._begin(at, tool)
        except InputError:
            self.cancel()
            raise
        if self._gesture:
            session.document.change()
        return self._gesture is not None

    def drag(self, where: Target | Cell) -> None:
        to = self._target(where)
        self.point_at(to)
        if self._gesture:
            self._gesture.drag(to)
            self.session.document.change()

    def release(self, is_click: bool) -> None:
        document, gesture, tool = self.session.document, self._gesture, self._tool
        if tool is None:
            return
        self._gesture = self._tool = None
        if gesture and not (is_click and tool == "@select" and isinstance(gesture, Box)):
            gesture.release()
            document.change()
        document.end_stroke()
        if is_click:
            self._click(self._pressed, tool)
        if tool in editor.RISES:
            self._tell_of_limits()

    def cancel(self) -> bool:
        """Take back the press that is under way, and say whether there was one."""
        tool, self._gesture, self._tool = self._tool, None, None
        if tool is not None:
            self.session.tools.first_end = self._first_end
            self.session.document.end_stroke(is_kept=False)
            self.session.touch("tool", "map")
        return tool is not None

    def _target(self, where: Target | Cell) -> Target:
        return where if isinstance(where, Target) else at_cell(self.session.scene, where)

    def _begin(self, at: Target, tool: str) -> Gesture | None:
        session, tools = self.session, self.session.tools
        if tool == "@ask":
            return None
        if at.kind in self.held(tool) and not at.fence and tool != "@erase":
            return self._pick_up(at, tool)
        if tool == "@portal":
            return self._begin_portal(at)
        if tool == "@select":
            return Box(at, self._select_squad)
        if tool == "@inspect":
            return None
        if tool == "@erase":
            return editor.erase(session.document, at, tools.tool, tools.shape, tools.brush_size)
        return editor.begin(session.document, at, tool, tools.shape, tools.brush_size)

    def _pick_up(self, at: Target, tool: str) -> Gesture:
        session, scene = self.session, self.session.scene
        # A portal can begin on anything, the start and another portal included.
        tap = partial(session.tools.begin_at, at.cell) if tool == "@portal" else None
        if at.kind == "portal":
            return step_tools.carry_portal(scene.grid, at.cell, tap)
        move = pieces.mover(session.document, at)
        if at.kind in PIECES:
            follow = partial(session.tactics.select, spreads=False)
            return Carry(scene.grid, at.cell, lambda to: move(to) and follow(to))
        if pieces.PLACED_BY.get(tool) == at.kind:
            tap = partial(pieces.remove, session.document, at)
        return Carry(scene.grid, at.cell, move, tap)

    def _begin_portal(self, at: Target) -> Gesture:
        tools, grid = self.session.tools, self.session.scene.grid
        if not grid.contains(at.cell):
            return Gesture()
        if pieces.is_wall(grid, at.cell):
            raise InputError(
                "portal-in-wall", "A portal cannot end in a wall. Choose an open cell."
            )
        if not (tools.first_end and grid.contains(tools.first_end)):
            tools.begin_at(at.cell)
        first = tools.first_end or at.cell

        def join(other: Cell) -> None:
            tools.stop_waiting()
            grid.remove_portal(first, other)
            grid.add_portal(first, other, tools.portal_cost, tools.is_portal_one_way)

        gesture = step_tools.Linking(grid, first, join)
        gesture.drag(at)
        return gesture

    def _click(self, at: Target, tool: str) -> None:
        session, tools = self.session, self.session.tools
        is_on_map = session.scene.grid.contains(at.cell)
        if tool == "@ask" and (on_node := tools.on_node) and is_on_map:
            tools.stop_waiting()
            on_node(at.cell)
        elif tool == "@inspect" and is_on_map:
            session.run_to(at.cell, tools.hovered_pane)
        elif tool == "@select":
            session.tactics.click(at.cell)
        elif at.kind in PIECES and tool in ("@ally", "@enemy", "@guard"):
            tools.choose("@select")  # so that the next click is an order, and no new piece
            session.tactics.select(at.cell)
        elif tool == "@portal" and tools.first_end:
            session.say("Now choose the portal's other end.")

    def _tell_of_limits(self) -> None:
        """Heights with no limit on climbing change no route, which would look like a fault."""
        session = self.session
        options = session.panes.current.options
        is_felt = options.keys() & {"climb", "drop", "uphill_cost", "movement"}
        if not is_felt and not self._has_told and not session.notice.text:
            self._has_told = True
            session.say(
                "The route climbs any height until you set Climb or Drop, under More options.",
                offer=("Climb at most 1", "limit_climb", "1"),
            )
