"""Pressing on the map with the tool in hand, whether by pointer or by keyboard."""

from functools import partial

from pathcore import InputError
from pathcore.world.cells import Cell
from workbench.model.editing import editor, pieces, sides, step_tools
from workbench.model.editing.brushes import Mask
from workbench.model.editing.gestures import Carry, Gesture, Stroke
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

    def __init__(self, session: Session) -> None:
        self.session = session
        self._gesture: Gesture | None = None
        self._pressed = Target((0, 0), (0, 0))
        self._tool: str | None = None  # while pressed
        self._has_told = False  # of the limits on climbing

    @property
    def is_pressed(self) -> bool:
        return self._tool is not None

    @property
    def preview(self) -> Mask | None:
        return self._gesture.preview if self._gesture else None

    def held(self, tool: str | None = None) -> tuple[Kind, ...]:
        """The kinds of thing that a press would take hold of."""
        tools = self.session.tools
        if tools.on_cell or tools.first_end:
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
        tool = "@ask" if session.tools.on_cell else tool or session.tools.tool
        self.point_at(at)
        if session.notice.text:
            session.say("")
        self._gesture = self._begin(at, tool)
        self._pressed, self._tool = at, tool
        if self._gesture and self._gesture.changes_on_press:
            session.edited(self._gesture)
        return self._gesture is not None

    def drag(self, where: Target | Cell) -> None:
        to = self._target(where)
        self.point_at(to)
        if self._gesture and self._gesture.drag(to):
            self.session.edited(self._gesture)

    def release(self, is_click: bool) -> None:
        session, gesture, tool = self.session, self._gesture, self._tool
        self._gesture = self._tool = None
        is_lasso = tool == "@select" and isinstance(gesture, Stroke)
        if gesture and not (is_lasso and is_click):
            if gesture.release() and not is_lasso:
                session.edited(gesture)
            session.commit()
        session.touch("map")
        if is_click and tool:
            self._click(self._pressed, tool)
        if tool in editor.RISES:
            self._tell_of_limits()

    def cancel(self) -> bool:
        """Take back the press that is under way, and say whether there was one."""
        gesture, tool = self._gesture, self._tool
        self._gesture = self._tool = None
        if gesture:
            self.session.tools.let_be()
            self.session.cancel_edit()
        return tool is not None

    def put_end(self, end: Kind, cell: Cell) -> None:
        """Move the start or the goal."""
        session = self.session
        pieces.move_end(session.scene, end, cell)
        session.searches.stop_walking()
        session.edited()
        session.commit()

    def _target(self, where: Target | Cell) -> Target:
        return where if isinstance(where, Target) else at_cell(self.session.scene, where)

    def _begin(self, at: Target, tool: str) -> Gesture | None:
        session, scene, tools = self.session, self.session.scene, self.session.tools
        if tool == "@ask":
            return None
        if at.kind in self.held(tool) and not at.fence and tool != "@erase":
            return self._pick_up(at, tool)
        if tool == "@portal":
            return self._begin_portal(at)
        if tool == "@select":
            return Stroke(scene.grid, at, session.tactics.select_squad, "rectangle", 1)
        if tool == "@inspect":
            return None
        if tool == "@erase":
            return editor.erase(scene, at, tools.tool, tools.shape, tools.brush_size)
        return editor.begin(scene, at, tool, tools.shape, tools.brush_size)

    def _pick_up(self, at: Target, tool: str) -> Gesture:
        session, scene = self.session, self.session.scene
        # A portal can begin on anything, the start and another portal included.
        tap = partial(session.tools.begin_portal, at.cell) if tool == "@portal" else None
        if at.kind == "portal":
            return step_tools.carry_portal(scene.grid, at.cell, tap)
        if at.kind == "start":
            session.searches.stop_walking()
        move = pieces.mover(scene, at)
        if at.kind in PIECES:
            follow = partial(session.tactics.select, spreads=False)
            return Carry(scene.grid, at.cell, lambda to: move(to) and follow(to))
        if pieces.PLACED_BY.get(tool) == at.kind:
            tap = partial(pieces.remove, scene, at)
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
            tools.begin_portal(at.cell)
        first = tools.first_end or at.cell

        def join(other: Cell) -> None:
            tools.let_be()
            grid.remove_portal(first, other)
            grid.add_portal(first, other, tools.portal_cost, tools.is_portal_one_way)

        gesture = step_tools.Linking(grid, first, join)
        gesture.drag(at)
        return gesture

    def _click(self, at: Target, tool: str) -> None:
        session, tools = self.session, self.session.tools
        is_on_map = session.scene.grid.contains(at.cell)
        if tool == "@ask" and (on_cell := tools.on_cell) and is_on_map:
            tools.let_be()
            on_cell(at.cell)
        elif tool == "@inspect" and is_on_map:
            session.searches.run_to(at.cell, tools.hovered_pane)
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
        is_felt = {
            "climb",
            "drop",
            "uphill_cost",
            "movement",
        } & session.panes.current.options.keys()
        if not is_felt and not self._has_told and not session.notice.text:
            self._has_told = True
            session.say(
                "The route climbs any height until you set Climb or Drop, under More options.",
                offer=("Climb at most 1", "limit_climb", "1"),
            )
