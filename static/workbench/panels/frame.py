"""What surrounds the map in every mode: its name and caption, and the notice."""

from typing import Any

import js

from workbench import browser
from workbench.dom import Events, button, by_id, fill, set_text
from workbench.model.topics import Topic
from workbench.panels.panel import Panel


class Frame(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        self._is_embedded = browser.is_embedded()
        self._named = "", ""
        events.on("click", dismiss=lambda _: session.dismiss(), warn=lambda _: session.warn_again())
        events.on(
            "change",
            rename=lambda control: session.describe(title=control.value),
            caption=lambda control: session.describe(caption=control.value),
        )
        events.listen(by_id("map-name"), "keydown", self._finish_naming)

    def _finish_naming(self, event: Any) -> None:
        if event.key == "Escape":
            event.target.value = self.session.scene.title
        if event.key in ("Enter", "Escape"):
            event.target.blur()

    def refresh(self, changed: set[Topic]) -> None:
        if "scene" in changed:
            self._show_scene()
        if changed & {"scene", "notice"}:
            self._show_notice()

    def _show_scene(self) -> None:
        scene, document, name = self.session.scene, self.session.document, by_id("map-name")
        name.hidden = not document.is_saved_map
        if self._named != (document.id, scene.title):  # or typing would be lost
            name.value, self._named = scene.title, (document.id, scene.title)
        js.document.title = f"{scene.title} · pathcore" if scene.title else "pathcore"
        set_text("caption", scene.caption)
        if self._is_embedded:
            by_id("full-page").href = f"{browser.page_address()}#{document.link}"

    def _show_notice(self) -> None:
        notice = self.session.shown_notice
        by_id("unsaved").hidden = not self.session.document.has_unsaved_work
        by_id("message").className = "bad" * notice.is_error
        set_text("message", notice.text)
        offers = {"primary": notice.offer, "outlined": notice.aside}
        fill(
            "offer",
            (
                button(offer[1], offer[0], value=offer[2], class_=look)
                for look, offer in offers.items()
                if offer
            ),
        )
