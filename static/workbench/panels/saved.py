"""The Open dialog: the way to files, and the scenes saved in this browser."""

import time
from contextlib import suppress
from typing import Any

import js

from pathcore import InputError
from workbench.dom import Events, button, by_id, element, field, hint, icon, row
from workbench.model.storage.document import MAX_FRAGMENT, decode
from workbench.model.storage.scene_store import Saved
from workbench.panels.mapmaker import thumbnail
from workbench.panels.panel import Panel

FORMATS = "Tiled with its tilesets, Moving AI with its .scen, text, CSV, PNG, a scene or a link."
PICTURED = 20  # of the newest


class SavedScenes(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click",
            show_open=self._show,
            choose_files=lambda _: by_id("open-file").click(),
            recent=self._reopen,
            forget=self._forget,
        )
        events.on("change", rename=self._rename)

    def _show(self, _: Any = None) -> None:
        recent = self.session.document.store.recent()
        rows = [self._row(saved, place < PICTURED) for place, saved in enumerate(recent)]
        choose = button("choose_files", "Choose files", id="choose-files", class_="primary")
        title = self.session.scene.title
        name = element("input", id="title", value=title, maxlength=80, data_change="rename")
        self.dialog.show(
            "Open a map",
            element("div", choose, hint(f"Or drop or paste anywhere: {FORMATS}"), class_="drop"),
            element("h3", "Saved in this browser", class_="heading"),
            element("div", *rows, class_="list") if rows else hint("What you paint is kept here."),
            field("Name of the open map", name),
        )

    def _row(self, saved: Saved, is_pictured: bool) -> Any:
        is_open = saved.id == self.session.document.state.id
        picture = element("span")
        if is_pictured and len(saved.link) <= MAX_FRAGMENT:
            with suppress(InputError):  # opening it says what is wrong
                picture = thumbnail(decode(saved.link).grid, self.stage.theme)
        name = element("span", saved.title, class_="grow")
        when = element("span", "open now" if is_open else _age(saved.time), class_="hint")
        label = f"Delete {saved.title}"
        return row(
            button("recent", picture, name, when, value=saved.id, class_="grow"),
            button("forget", icon("clear"), value=saved.id, aria_label=label, disabled=is_open),
        )

    def _reopen(self, control: Any) -> None:
        if saved := self.session.document.store.get(control.value):
            self.session.open(decode(saved.link), saved.id)
        self.dialog.close()

    def _forget(self, control: Any) -> None:
        if js.confirm(f"{control.ariaLabel} for good?"):
            self.session.document.store.delete(control.value)
            self._show()

    def _rename(self, control: Any) -> None:
        self.session.scene.title = control.value.strip()
        self.session.commit()


def _age(then: float) -> str:
    seconds = time.time() - then
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' * (count != 1)} ago"
    return "just now"
