"""What surrounds the map in every mode: its name and caption, the notice, and scrolling."""

from typing import Any

import js
from pyodide.ffi import create_once_callable

from workbench import browser
from workbench.dom import Events, button, by_id, fill, js_object, set_text
from workbench.model.changes import Topic
from workbench.model.notice import Notice
from workbench.model.opening import is_ours
from workbench.model.storage.courses import WELCOME
from workbench.panels.panel import Panel

SLIVER = 8  # pixels: less than this out of view is only padding


class Frame(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        self._named = "", ""
        self._notice: Notice | None = None
        events.on(
            "click",
            dismiss=lambda _: session.notices.dismiss(session.notice),
            warn=lambda _: session.notices.warn_again(),
        )
        events.on(
            "change",
            rename=lambda control: session.document.change(title=control.value.strip()),
            caption=lambda control: session.document.change(caption=control.value.strip()),
        )
        events.on("click", scroll_rail=self._scroll_rail, no_welcome=self._end_welcome)
        events.on("click", predict=self._predict)
        events.on("input", fit_name=_fit_to_text)
        events.listen(by_id("map-name"), "keydown", self._finish_naming)
        self._rail = js.document.querySelector(".rail")
        self._was_walking = self._had_pieces = False
        events.listen(self._rail, "scroll", lambda _: self._mark_hidden_tools(), passive=True)

    def _end_welcome(self, _: Any) -> None:
        self.session.is_newcomer = False
        self.session.touch("scene")

    def _predict(self, _: Any) -> None:
        self.session.code.hide()
        self.session.document.change(predict=True, mode="explore", show_field=False)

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
        if changed & {"layout", "tool"}:
            js.requestAnimationFrame(create_once_callable(lambda _: self._mark_hidden_tools()))
        self._scroll_to_what_matters(is_opened="opened" in changed)

    def _scroll_to_what_matters(self, is_opened: bool) -> None:
        session = self.session
        has_pieces = session.scene.mode == "tactics"
        is_walking = session.is_animating and not session.searches.playback.is_playing
        if is_opened or has_pieces != self._had_pieces:
            by_id("side").scrollTop = 0
            self._reveal_tool()
        if is_opened or (is_walking and not self._was_walking):
            self._reveal_map()
        self._had_pieces, self._was_walking = has_pieces, is_walking

    def _reveal_map(self) -> None:
        """On a phone the page scrolls, and the button that starts a walk is far below the map."""
        if js.scrollY:
            behavior = "auto" if self.session.reduced_motion else "smooth"
            js.scrollTo(js_object(top=0, behavior=behavior))

    def _reveal_tool(self) -> None:
        """A scene or a mode begins with the first tool, which may have been scrolled away."""
        if self.session.tools.tool == self.session.tools.first_tool:
            self._rail.scrollTo(0, 0)

    def _scroll_rail(self, _: Any) -> None:
        rail, behavior = self._rail, "auto" if self.session.reduced_motion else "smooth"
        rail.scrollBy(
            js_object(left=rail.clientWidth / 2, top=rail.clientHeight / 2, behavior=behavior)
        )

    def _mark_hidden_tools(self) -> None:
        rail = self._rail
        across = rail.scrollWidth - rail.clientWidth - rail.scrollLeft
        down = rail.scrollHeight - rail.clientHeight - rail.scrollTop
        rail.classList.toggle("has-more", max(across, down) > SLIVER)

    def _show_scene(self) -> None:
        scene, document, name = self.session.scene, self.session.document, by_id("map-name")
        is_unnamed = is_ours(scene) or not scene.title
        name.hidden = by_id("describe").hidden = is_unnamed and not document.is_saved_map
        if self._named != (document.id, scene.title):  # or typing would be lost
            name.value, self._named = scene.title, (document.id, scene.title)
            _fit_to_text(name)
        js.document.title = f"{scene.title} · pathcore" if scene.title else "pathcore"
        set_text("caption", scene.caption)
        session = self.session
        session.is_newcomer &= is_ours(scene) and not scene.lesson and not self.stage.is_embedded
        if session.is_newcomer and by_id("welcome").hidden:
            session.courses.tick(WELCOME)
        by_id("welcome").hidden = not session.is_newcomer
        if self.stage.is_embedded:
            by_id("full-page").href = f"{browser.page_address()}#{document.link}"

    def _show_notice(self) -> None:
        notice = self.session.notice
        by_id("unsaved").hidden = not self.session.document.has_unsaved_work
        if notice is self._notice:  # or a button would be replaced under the pointer
            return
        self._notice = notice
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


def _fit_to_text(box: Any) -> None:
    box.style.setProperty("--letters", len(box.value or box.placeholder))
