"""The Open dialog: the way to files, and the maps saved in this browser."""

import asyncio
import time
from contextlib import suppress
from typing import Any

import js
import numpy as np

from pathcore import Grid, InputError
from workbench import browser
from workbench.canvas.sheets import small_picture
from workbench.dom import (
    Events,
    button,
    by_id,
    element,
    field,
    hint,
    icon,
    js_object,
    row,
    set_text,
)
from workbench.model.changes import Topic
from workbench.model.storage.document import LONGEST_PICTURED, decode, name_of
from workbench.model.storage.store import Record
from workbench.panels.editing.mapmaker import thumbnail
from workbench.panels.panel import Panel

FORMATS = "Tiled, LDtk, Moving AI, text, CSV, a picture, a graph, a scene, a link, or your own .py."
MAY_BE_CLEARED = (
    "This browser has not promised to keep these. It may clear them when the disk is short of "
    "room, and Safari does after seven days without a visit. Export any that you cannot lose."
)


class SavedMaps(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click",
            show_open=self._show,
            choose_files=lambda _: by_id("open-file").click(),
            recent=self._reopen,
            forget=self._forget,
        )

    async def _show(self, _: Any = None) -> None:
        saved_maps = self.session.document.maps.all()
        rows = [self._row(saved) for saved in saved_maps]
        choose = button("choose_files", "Choose files", id="choose-files", class_="primary")
        title = self.session.scene.title
        name = element(
            "input",
            id="title",
            value=title,
            maxlength=80,
            placeholder="Untitled",
            data_change="rename",
        )
        self.dialog.show(
            "Open a map",
            element("div", choose, hint(f"Or drop or paste anywhere: {FORMATS}"), class_="drop"),
            field("Name of the open map", name),
            element("h3", "Saved in this browser", class_="heading"),
            element("div", *rows, class_="list") if rows else hint("What you paint is kept here."),
            hint("", id="keeping"),
        )
        if rows and not await browser.is_storage_kept() and by_id("keeping"):
            set_text("keeping", MAY_BE_CLEARED)
        for saved, line in zip(saved_maps, rows, strict=True):
            if line.isConnected and len(saved.text) <= LONGEST_PICTURED:
                self._add_picture(saved, line)
                await asyncio.sleep(0)  # a large map takes a while, and the list is of use already

    def refresh(self, changed: set[Topic]) -> None:
        if "scene" in changed and by_id("open-name"):
            set_text("open-name", name_of(self.session.scene))

    def _row(self, saved: Record) -> Any:
        document = self.session.document
        is_open = saved.id == document.id
        facts = [_when(saved.time), *["open\N{NO-BREAK SPACE}now"] * is_open]
        facts += ["in this tab only"] * (saved.id in document.maps.held)
        words = element(
            "span",
            element("span", saved.name, id="open-name" if is_open else None),
            element("span", " · ".join(facts), class_="hint"),
            class_="two-lines",
        )
        label = f"Delete {saved.name}"
        return row(
            button("recent", element("span"), words, value=saved.id, class_="grow"),
            button("forget", icon("clear"), value=saved.id, aria_label=label, title="Delete"),
        )

    def _add_picture(self, saved: Record, line: Any) -> None:
        with suppress(InputError):  # opening it says what is wrong
            if not isinstance((scene := decode(saved.text)).world, Grid):
                line.querySelector("span").replaceWith(small_picture(scene, self.stage.theme))
                line.querySelector(".hint").prepend(f"{scene.world.node_count:,} nodes · ")
                return
            grid, ends = scene.grid, np.zeros(scene.grid.kinds.shape, bool)
            for x, y in (scene.start, *scene.goals):
                ends[y, x] = True
            line.querySelector("span").replaceWith(thumbnail(grid, self.stage.theme, ends))
            line.querySelector(".hint").prepend(f"{grid.width} × {grid.height} · ")

    def _reopen(self, control: Any) -> None:
        self.session.document.open_saved(control.value)
        self.dialog.close()

    async def _forget(self, control: Any) -> None:
        if js.confirm(f"{control.getAttribute('aria-label')} for good?"):
            self.session.document.delete(control.value)
            await self._show()


def _when(then: float) -> str:
    """In the reader's own language and time zone, with the date unless it is today."""
    date = js.Date.new(then * 1000)
    if date.toDateString() == js.Date.new(time.time() * 1000).toDateString():
        return f"today, {date.toLocaleTimeString(None, js_object(timeStyle='short'))}"
    return str(date.toLocaleString(None, js_object(dateStyle="medium", timeStyle="short")))
