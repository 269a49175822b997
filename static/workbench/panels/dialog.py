"""The one modal dialog, which each panel fills with what it needs."""

from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import JsException

from workbench.dom import Events, by_id, element, fill, hint, leave_field, set_text


class Dialog:
    def __init__(self, events: Events) -> None:
        self._node = by_id("dialog")
        self._on_close: Callable[[], object] | None = None
        events.on("click", close=lambda _: self.close())
        events.listen(self._node, "close", lambda _: None if self.is_open else self._closed())
        events.listen(self._node, "cancel", lambda _: leave_field())
        events.listen(self._node, "pointerdown", self._press)
        events.listen(self._node, "keydown", self._key)

    @property
    def is_open(self) -> bool:
        return bool(self._node.open)

    def show(
        self,
        title: str,
        *children: Any,
        wide: bool = False,
        on_close: Callable[[], object] | None = None,
    ) -> None:
        self._on_close = on_close
        set_text("dialog-title", title)
        self.complain("")
        fill("dialog-body", children)
        self._node.className = "wide" * wide
        if not self.is_open:
            self._node.showModal()
            by_id("dialog-body").scrollTop = 0
        elif not self._node.contains(js.document.activeElement):  # its control has been removed
            by_id("dialog-body").focus()

    def complain(self, text: str) -> None:
        set_text("dialog-error", text)

    async def copy(self, text: str) -> bool:
        """Copy text and close. Where the browser forbids that, show it to be copied by hand."""
        try:
            await js.navigator.clipboard.writeText(text)
        except (JsException, AttributeError):
            box = element("textarea", text, id="copy-box", readonly=True, rows=8, class_="source")
            reason = hint("The browser did not let the page copy it for you.")
            self.show("Copy this", element("label", reason, box, class_="stacked"))
            box.select()
            return False
        self.close()
        return True

    def close(self) -> None:
        if self.is_open:
            leave_field()
        self._node.close()
        self._closed()

    def _closed(self) -> None:
        on_close, self._on_close = self._on_close, None
        fill("dialog-body", ())
        if on_close:
            on_close()

    def _key(self, event: Any) -> None:
        line = event.target.closest(".new")  # a line that adds something has a button of its own
        main_button = (line or self._node).querySelector("button" if line else ".end .primary")
        if main_button and event.key == "Enter" and event.target.matches("input"):
            event.preventDefault()
            main_button.click()

    def _press(self, event: Any) -> None:
        box = self._node.getBoundingClientRect()
        inside = box.left <= event.clientX <= box.right and box.top <= event.clientY <= box.bottom
        if event.target.id == "dialog" and not inside:
            self.close()
