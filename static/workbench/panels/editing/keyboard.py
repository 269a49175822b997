"""Shortcuts. While the canvas has the focus, its view has the first say."""

from typing import Any

import js

from workbench.dom import Events, element, hint
from workbench.panels.panel import Panel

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
    "Anywhere": (
        ("I", "Inspect"),
        ("P, Space", "Play or pause"),
        ("Comma, full stop", "Step back or forward"),
        ("C", "Show or hide the code"),
        ("<, >", "Step back or forward one line of the code"),
        ("Home, End", "First or last step"),
        ("+, −, 0", "Zoom in, zoom out, fit"),
        ("Ctrl + Z, Ctrl + Y", "Undo, redo"),
        ("Ctrl + V", "Open a pasted map or link"),
        ("Esc", "Take back a stroke, stop a search, dismiss a notice or deselect"),
    ),
}


class Keyboard(Panel):
    def bind(self, events: Events) -> None:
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
        elif hand.is_pressed and not self.stage.view.keys.is_dragging:
            return  # a stroke by pointer is one edit, and nothing else happens inside it
        elif target.id == "map" and self.stage.view.keys.press(event):
            event.preventDefault()
        elif is_command and key in ("z", "y"):
            event.preventDefault()
            self._let_go()
            session.document.undo(is_redo=key == "y" or event.shiftKey)
        elif not is_command and not target.matches("select") and self._shortcut(target, key):
            event.preventDefault()

    def _back_out(self) -> None:
        """Of one thing at a time, the latest first."""
        session = self.session
        if self.stage.hand.cancel():
            return
        has_notice = bool(session.notice.text)
        session.notices.dismiss(session.notice)
        if session.tools.stop_waiting():
            return
        if session.searches.solver.is_busy:
            session.searches.solver.stop()
        elif not has_notice:
            session.tactics.deselect()
            session.tools.select(None)

    def _shortcut(self, target: Any, key: str) -> bool:
        session = self.session
        if key in ("[", "]"):
            session.tools.resize_brush(session.tools.brush_size + (1 if key == "]" else -1))
            return True
        is_taken = key in TAKEN_BY and target.matches(TAKEN_BY[key])
        control = key in BUTTONS and not is_taken and js.document.querySelector(BUTTONS[key])
        is_put_away = control and self.session.scene.lesson and not control.offsetParent
        if (
            control
            and not is_put_away
            and not control.closest(f"[data-only]:not([data-only={self.stage.view.name}])")
        ):
            self._let_go()
            control.click()
        return bool(control)

    def _let_go(self) -> None:
        self.stage.view.keys.let_go()

    def _show_help(self, _: Any) -> None:
        parts = []
        for title, lines in (self.stage.view.keys.help | HELP).items():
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
            "A tie in f goes to the node queued last, unless Ties says otherwise. Neighbours are "
            "queued clockwise from north, or on a graph in the order of its edges."
        )
        self.dialog.show("Help and shortcuts", *parts, hint(ties))
