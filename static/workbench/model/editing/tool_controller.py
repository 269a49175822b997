"""Pressing on cells with the tool in hand, whether by pointer or by keyboard."""

from dataclasses import replace

from pathcore.world.cells import Cell
from workbench.model.editing import editor
from workbench.model.editing.brushes import Mask
from workbench.model.editing.editor import Carry, Gesture
from workbench.model.session import Session

LOOKING_TOOLS = ("@inspect", "@select")


class ToolController:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._gesture: Gesture | None = None
        self._cell: Cell = (0, 0)
        self._tool: str | None = None  # while pressed

    @property
    def is_pressed(self) -> bool:
        return self._tool is not None

    @property
    def preview(self) -> Mask | None:
        return self._gesture.preview if self._gesture else None

    def point_at(self, cell: Cell | None, pane: int | None = None) -> None:
        session = self.session
        hover = cell if cell and session.scene.grid.contains(cell) else None
        session.tools.point_at(hover, session.tools.hovered_pane if pane is None else pane)

    def press(self, cell: Cell, tool: str | None = None) -> bool:
        """Says whether the press took hold of anything. If not, a drag is free to pan."""
        session, scene = self.session, self.session.scene
        self._cell, self._tool = cell, tool or session.tools.tool
        self.point_at(cell)
        if session.notice.text:
            session.say("")
        if self._tool == "@select" and any(p.cell == cell for p in scene.visible_pieces):
            self._gesture = Carry(scene, cell, self._move_piece)
        elif self._tool not in LOOKING_TOOLS or cell in (scene.start, scene.goal):
            if cell == scene.start:
                session.searches.stop_walking()
            self._gesture = editor.begin(
                scene, cell, self._tool, session.tools.shape, session.tools.brush_size
            )
            if self._gesture.changes_on_press:
                session.edited(self._gesture)
        return self._gesture is not None

    def drag(self, cell: Cell) -> None:
        self.point_at(cell)
        if self._gesture and self._gesture.drag(cell):
            self.session.edited(self._gesture)

    def release(self, is_click: bool) -> None:
        session, gesture, tool = self.session, self._gesture, self._tool
        self._gesture = self._tool = None
        if gesture:
            if gesture.release():
                session.edited(gesture)
            session.commit()
            session.touch("map")
        if is_click and tool == "@inspect":
            self._jump_to_expansion(self._cell)
        elif is_click and tool == "@select":
            session.touch("map", "marks", "scene")
            if session.tactics.click(session.scene, self._cell):
                session.edited()
                session.commit()

    def cancel(self) -> None:
        gesture, self._gesture, self._tool = self._gesture, None, None
        if gesture:
            self.session.document.revert()
            self.session.edited()

    def _move_piece(self, to: Cell) -> None:
        scene, tactics = self.session.scene, self.session.tactics
        if editor.can_stand(scene, to):
            tactics.selected = self._cell
            if piece := tactics.piece(scene):
                tactics.change(scene, replace(piece, cell=to))
                self._cell = to

    def _jump_to_expansion(self, cell: Cell) -> None:
        session = self.session
        outcome = session.searches.outcomes.get(session.tools.hovered_pane)
        if outcome and (replay := outcome.replay) and session.scene.grid.contains(cell):
            node = replay.node_at(cell)
            if steps := [] if node is None else replay.expansion_steps(node):
                session.searches.seek(steps[0])
            else:
                session.say(f"The search never expanded {cell}.")
