"""Shortcuts, and painting by keyboard with a cursor on the map."""

from typing import Any

import js

from pathcore.world.cells import Cell
from workbench.dom import Events, by_id, element, hint, set_text
from workbench.model.editing.gestures import clamped
from workbench.model.editing.targets import Target, at_cell
from workbench.model.editing.tools import SIDE_TOOLS
from workbench.model.search.inspecting import cell_facts
from workbench.panels.panel import Panel

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
# Each of these keys presses a button.
BUTTONS = {
    "b": "[value=brush]", "l": "[value=line]", "r": "[value=rectangle]", "f": "[value=fill]",
    "p": "#play", " ": "#play", ",": "#back", ".": "#forward", "home": "#first", "end": "#last",
    "+": "#zoom-in", "=": "#zoom-in", "-": "#zoom-out", "0": "#fit",
    "i": "#tool-inspect", "q": "#quarter", "d": "#field", "?": "#help",
    "m": "#more-tools", "c": "#show-code", "<": "#line-back", ">": "#line-forward",
} | {str(key): f"#brush-{key}" for key in range(1, 10)}  # fmt: skip
TAKEN_BY = {" ": "button, input, summary", "home": "input", "end": "input"}  # for their own use
TYPED_IN = "textarea, [contenteditable=true], input:not([type=range], [type=checkbox], [type=file])"
HELP = {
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
    "Anywhere": (
        ("1 to 9", "Choose a terrain"),
        ("B, L, R, F", "Freehand, line, rectangle, fill"),
        ("[, ]", "Smaller or larger brush"),
        ("I", "Inspect"),
        ("M", "More tools: fences, one-way arrows, portals, heights"),
        ("P, Space", "Play or pause"),
        ("Comma, full stop", "Step back or forward"),
        ("C", "Show or hide the code"),
        ("<, >", "Step back or forward one line of the code"),
        ("Home, End", "First or last step"),
        ("+, −, 0", "Zoom in, zoom out, fit"),
        ("Q, D", "Isometric view, flow field"),
        ("Ctrl + Z, Ctrl + Y", "Undo, redo"),
        ("Ctrl + V", "Open a pasted map or link"),
        ("Esc", "Take back a stroke, stop a search, dismiss a notice or deselect"),
    ),
}


class Keyboard(Panel):
    def bind(self, events: Events) -> None:
        self._is_dragging = False
        self._cursor: Cell | None = None  # Space clicks only where the arrow keys have led
        self._side = 0  # of the cursor's cell, clockwise
        events.listen(js.document, "keydown", self._press)
        events.listen(
            js.document, "keyup", lambda event: self._let_go() if event.key == "Shift" else None
        )
        events.listen(self.stage.canvas, "blur", lambda _: self._let_go())
        events.on("click", help=self._show_help)

    def _press(self, event: Any) -> None:
        target, key = event.target, getattr(event, "key", "").lower()
        is_typing = target.matches(TYPED_IN)
        if self.dialog.is_open or is_typing or event.altKey:
            return
        session, hand = self.session, self.stage.hand
        is_command = event.ctrlKey or event.metaKey
        if key == "escape":
            if not event.repeat:
                self._back_out()
        elif hand.is_pressed and not self._is_dragging:
            return  # a stroke by pointer is one edit, and nothing else happens inside it
        elif target.id == "map" and self._on_map(event, key):
            event.preventDefault()
        elif is_command and key in ("z", "y"):
            event.preventDefault()
            self._let_go()
            session.travel(forward=key == "y" or event.shiftKey)
        elif not is_command and not target.matches("select") and self._shortcut(target, key):
            event.preventDefault()

    def _back_out(self) -> None:
        """Of one thing at a time, the latest first."""
        session = self.session
        if self.stage.hand.cancel():
            return
        has_notice = bool(session.shown_notice.text)
        session.dismiss()
        if session.tools.let_be():
            return
        if session.searches.solver.is_busy:
            session.searches.stop()
        elif not has_notice:
            session.tactics.deselect()

    def _shortcut(self, target: Any, key: str) -> bool:
        session = self.session
        if key in ("[", "]"):
            session.tools.resize_brush(session.tools.brush_size + (1 if key == "]" else -1))
            return True
        is_taken = key in TAKEN_BY and target.matches(TAKEN_BY[key])
        control = key in BUTTONS and not is_taken and js.document.querySelector(BUTTONS[key])
        if control:
            self._let_go()
            control.click()
        return bool(control)

    def _on_map(self, event: Any, key: str) -> bool:
        session, hand, scene = self.session, self.stage.hand, self.session.scene
        cursor = session.tools.hover or scene.start
        if event.key in ARROWS:
            if event.shiftKey and not self._is_dragging:
                self._is_dragging = True
                hand.press(self._aim(cursor))
            (dx, dy), stride = ARROWS[event.key], 10 if event.ctrlKey or event.metaKey else 1
            self._move(
                clamped(
                    (cursor[0] + dx * stride, cursor[1] + dy * stride),
                    scene.grid.width,
                    scene.grid.height,
                )
            )
        elif event.ctrlKey or event.metaKey or self._is_dragging:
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
            hand.put_end("start" if key == "s" else "goal", cursor)
        else:
            return False
        return True

    def _aim(self, cursor: Cell) -> Target:
        on_side = self.session.tools.tool in SIDE_TOOLS
        return at_cell(self.session.scene, cursor, self._side if on_side else None)

    def _move(self, cursor: Cell) -> None:
        self._cursor = cursor
        self.stage.hand.drag(self._aim(cursor))
        self.stage.camera.reveal(cursor)
        side = self.session.tools.hovered_side
        facing = [f"At the side towards {side[1]}."] if side else []
        set_text("announcer", " ".join([*cell_facts(self.session, cursor), *facing]))

    def _let_go(self) -> None:
        if self._is_dragging:
            self._is_dragging = False
            self.stage.hand.release(is_click=False)

    def _show_help(self, _: Any) -> None:
        parts = []
        for title, lines in HELP.items():
            rows = [
                element(
                    "tr",
                    element("th", element("kbd", keys), scope="row", style="width:42%"),
                    element("td", what),
                )
                for keys, what in lines
            ]
            parts += [
                element("h3", title, class_="heading"),
                element("table", *rows, class_="sheet"),
            ]
        ties = (
            "A tie in f goes to the cell queued last. Neighbours are queued clockwise from north."
        )
        self.dialog.show("Help and shortcuts", *parts, hint(ties))
        by_id("dialog").scrollTop = 0
