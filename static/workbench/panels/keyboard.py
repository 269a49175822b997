"""Shortcuts, and painting by keyboard with a cursor on the map."""

from typing import Any

import js

from pathcore.world.cells import Cell
from workbench.dom import Events, by_id, element, hint, set_text
from workbench.model.editing.editor import clamped
from workbench.model.search import wording
from workbench.panels.panel import Panel

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
# Each of these keys presses a button.
BUTTONS = {
    "b": "[value=brush]", "l": "[value=line]", "r": "[value=rectangle]", "f": "[value=fill]",
    "p": "#play", " ": "#play", ",": "#back", ".": "#forward", "home": "#first", "end": "#last",
    "+": "#zoom-in", "=": "#zoom-in", "-": "#zoom-out", "0": "#fit",
    "i": "#tool-inspect", "q": "#quarter", "d": "#field", "?": "#help",
} | {str(key): f"#brush-{key}" for key in range(1, 10)}  # fmt: skip
TAKEN_BY = {" ": "button, input, summary", "home": "input", "end": "input"}  # for their own use
HELP = {
    "With a mouse or a finger": (
        ("Drag", "Paint, or move the start or the goal"),
        ("Right drag", "Erase a piece, marks or terrain"),
        ("Wheel, pinch", "Zoom. Close up, cells show f above g and h"),
        ("Middle drag, two fingers", "Pan"),
        ("Alt + click", "Jump to the step that expanded a cell"),
    ),
    "On the map, by keyboard": (
        ("Arrows", "Move the cursor; with Ctrl, ten cells at a time"),
        ("Enter, Space", "Click at the cursor"),
        ("Shift + arrows", "Drag: paint a stroke or a shape, or carry a piece"),
        ("S, G", "Put the start or the goal at the cursor"),
    ),
    "Anywhere": (
        ("1 to 9", "Choose a terrain"),
        ("B, L, R, F", "Freehand, line, rectangle, fill"),
        ("[, ]", "Smaller or larger brush"),
        ("I", "Inspect"),
        ("P, Space", "Play or pause"),
        ("Comma, full stop", "Step back or forward"),
        ("Home, End", "First or last step"),
        ("+, −, 0", "Zoom in, zoom out, fit"),
        ("Q, D", "Quarter view, distance field"),
        ("Ctrl + Z, Ctrl + Y", "Undo, redo"),
        ("Ctrl + V", "Open a pasted map or link"),
        ("Esc", "Stop a search, or dismiss a notice"),
    ),
}


class Keyboard(Panel):
    def bind(self, events: Events) -> None:
        self._is_dragging = False
        self._cursor: Cell | None = None  # Space clicks only where the arrow keys have led
        events.listen(js.document, "keydown", self._press)
        events.listen(
            js.document, "keyup", lambda event: self._let_go() if event.key == "Shift" else None
        )
        events.listen(self.stage.canvas, "blur", lambda _: self._let_go())
        events.on("click", help=self._show_help)

    def _press(self, event: Any) -> None:
        target, key = event.target, getattr(event, "key", "").lower()
        is_typing = target.matches(
            "textarea, input:not([type=range], [type=checkbox], [type=file])"
        )
        if self.dialog.is_open or is_typing or event.altKey:
            return
        session, hand = self.session, self.stage.hand
        is_command = event.ctrlKey or event.metaKey
        if key == "escape":
            hand.cancel()
            session.say("")
            if session.searches.solver.is_busy:
                session.searches.stop()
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
                hand.press(cursor)
            (dx, dy), stride = ARROWS[event.key], 10 if event.ctrlKey or event.metaKey else 1
            self._move(
                clamped(
                    (cursor[0] + dx * stride, cursor[1] + dy * stride),
                    scene.grid.width,
                    scene.grid.height,
                )
            )
        elif event.ctrlKey or event.metaKey:
            return False
        elif key == "enter" or (key == " " and cursor == self._cursor):
            hand.press(cursor)
            hand.release(is_click=True)
        elif key in ("s", "g"):
            setattr(scene, "start" if key == "s" else "goal", cursor)
            session.searches.stop_walking()
            session.edited()
            session.commit()
        else:
            return False
        return True

    def _move(self, cursor: Cell) -> None:
        self._cursor = cursor
        self.stage.hand.drag(cursor)
        self.stage.camera.reveal(cursor)
        set_text("announcer", " ".join(wording.cell_facts(self.session, cursor)))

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
