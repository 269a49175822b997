"""Painting by keyboard, with a cursor on the map."""

from typing import Any

from pathcore.world.cells import Cell
from workbench.canvas.view import ARROWS, Help
from workbench.dom import set_text
from workbench.model.editing.camera import Camera
from workbench.model.editing.facts import cell_facts
from workbench.model.editing.gestures import clamped
from workbench.model.editing.targets import Target, at_cell
from workbench.model.editing.tool_controller import ToolController
from workbench.model.editing.tools import SIDE_TOOLS

HELP: Help = {
    "With a mouse or a finger": (
        ("Drag", "Paint, or move the start or the goal"),
        ("Right drag", "Erase a piece, portal, fence, marks or terrain"),
        ("Wheel, pinch", "Zoom. Close up, cells show f above g and h"),
        ("Middle drag, two fingers", "Pan"),
        ("Alt + click", "Jump to the step that expanded a cell"),
    ),
    "On the map, by keyboard": (
        ("Arrows", "Move the cursor; with Ctrl, ten cells at a time"),
        ("Enter, Space", "Click at the cursor"),
        ("Shift + arrows", "Drag: paint a stroke or a shape, or carry a piece"),
        ("Delete", "Erase what is at the cursor"),
        ("T", "With Fence or One way: turn the cursor to the cell's next side"),
        ("S, G", "Put the start or the goal at the cursor"),
    ),
    "The map's tools": (
        ("1 to 9", "Choose a terrain"),
        ("B, L, R, F", "Freehand, line, rectangle, fill"),
        ("[, ]", "Smaller or larger brush"),
        ("M", "More tools: fences, one-way arrows, portals, heights"),
        ("Q, D", "Isometric view, flow field"),
    ),
}


class MapKeys:
    help = HELP

    def __init__(self, hand: ToolController, camera: Camera) -> None:
        self._session, self._hand, self._camera = hand.session, hand, camera
        self.is_dragging = False
        self._cursor: Cell | None = None  # Space clicks only where the arrow keys have led
        self._side = 0  # of the cursor's cell, clockwise

    def press(self, event: Any) -> bool:
        session, hand, scene = self._session, self._hand, self._session.scene
        key = event.key.lower()
        cursor = session.tools.hover or scene.start
        if event.key in ARROWS:
            if event.shiftKey and not self.is_dragging:
                self.is_dragging = True
                hand.press(self._aim(cursor))
            (dx, dy), stride = ARROWS[event.key], 10 if event.ctrlKey or event.metaKey else 1
            ahead = cursor[0] + dx * stride, cursor[1] + dy * stride
            self._move(clamped(ahead, scene.grid.width, scene.grid.height))
        elif event.ctrlKey or event.metaKey or self.is_dragging:
            return False
        elif key == "enter" or (key == " " and cursor == self._cursor):
            hand.press(self._aim(cursor))
            hand.release(is_click=True)
        elif key in ("delete", "backspace"):
            fenced = (at for side in range(6) if (at := at_cell(scene, cursor, side)).fence)
            at = self._aim(cursor)
            hand.press(at if at.kind else next(fenced, at), "@erase")
            hand.release(is_click=True)
        elif key == "t" and session.tools.tool in SIDE_TOOLS:
            self._side += 1
            self._move(cursor)
        elif key in ("s", "g"):
            session.document.change(True, **{"start" if key == "s" else "goal": cursor})
        else:
            return False
        return True

    def _aim(self, cursor: Cell) -> Target:
        on_side = self._session.tools.tool in SIDE_TOOLS
        return at_cell(self._session.scene, cursor, self._side if on_side else None)

    def _move(self, cursor: Cell) -> None:
        self._cursor = cursor
        self._hand.drag(self._aim(cursor))
        self._camera.reveal(cursor)
        side = self._session.tools.hovered_side
        facing = [f"At the side towards {side[1]}."] if side else []
        set_text("announcer", " ".join([*cell_facts(self._session, cursor), *facing]))

    def let_go(self) -> None:
        if self.is_dragging:
            self.is_dragging = False
            self._hand.release(is_click=False)
