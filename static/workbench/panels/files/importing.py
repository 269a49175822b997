"""Files that have arrived: open them or ask about them, and offer to read them differently."""

import asyncio
from dataclasses import replace
from typing import Any

from pathcore import InputError
from pathcore.formats.loading import STORED
from workbench import browser
from workbench.dom import Events, button, by_id, element, fill, number_in, row
from workbench.model.changes import Topic
from workbench.model.importing import Import, Pixels, main_file
from workbench.panels.files.mapping import MappingStep, reading_options
from workbench.panels.panel import Panel


class Importing(Panel):
    def bind(self, events: Events) -> None:
        self._import = Import("", {}, {}, {})
        self._card = element("div", id="imported", class_="card", hidden=True)
        by_id("scenarios").before(self._card)
        events.on("change", reading_option=self._set_option)
        events.on("click", show_mapping=self._ask, open_mapped=self._open, leave_file=self._leave)
        events.on("click", open_picture=self._open_picture)

    async def receive(self, files: dict[str, bytes], pictures: dict[str, Pixels]) -> None:
        name, current = main_file(files, list(pictures)), self._import
        is_in_hand = current.is_waiting or current.has_made(self.session.document.id)
        if is_in_hand and current.wants(name, name in pictures):
            current.add(files, pictures)
            is_plain = not (self.dialog.is_open or current.undecided or pictures)
            return await self._open() if is_plain else self._ask()
        if name.lower().endswith(".ldtk") and current.name.lower().endswith(".ldtkl"):
            files = current.files | files  # the project of a level that came first
        return await self._begin(name, files, pictures)

    async def _open_picture(self, control: Any) -> None:
        await self._begin(control.value, {}, {control.value: self._import.pictures[control.value]})

    async def _begin(self, name: str, files: dict[str, bytes], pictures: dict[str, Pixels]) -> None:
        self.dialog.close()
        arrival = Import(name, files, pictures, browser.storage())
        kind = arrival.source.kind
        if kind in STORED:
            scene = arrival.source.read()
            is_bare = kind in ("graph", "edges")
            self.session.document.open(replace(scene, algorithm="astar") if is_bare else scene)
            return None if kind == "link" else self.session.document.keep()
        if kind == "scenarios" or any(other.lower().endswith(".scen") for other in files):
            from workbench.panels.files.scenarios import Scenarios

            return self.panels.get(Scenarios).receive(files)
        try:
            arrival.begin()
        except InputError:
            if arrival.references:  # a file that is missing or damaged may be dropped next
                self._import = arrival
                self._fill_card()
            raise
        self._import = arrival
        return self._ask() if arrival.needs_asking else await self._open()

    def _ask(self, _: Any = None) -> None:
        self.panels.get(MappingStep).show(self._import)
        self._fill_card()

    async def _open(self, _: Any = None) -> None:
        for _ in self._import.open_in(self.session, has_seen_notes=self.dialog.is_open):
            await asyncio.sleep(0)  # a large map would stall the page if it came in one task
        self.dialog.close()
        self._fill_card()

    def _leave(self, _: Any) -> None:
        self._import = Import("", {}, {}, {})
        self._fill_card()

    def _set_option(self, control: Any) -> object:
        try:
            is_level = control.name == "level"
            value = control.value if is_level else number_in(control.id, "Pixels per cell")
            self._import.set_option(control.name, value)
        finally:
            self._fill_card()
        is_new = self._import.undecided and (self._import.is_waiting or not is_level)
        if self.dialog.is_open or is_new:
            self._ask()
            return None
        return self._open()

    def refresh(self, changed: set[Topic]) -> None:
        if "opened" in changed:
            self._import.follow(self.session.document.id)
            self._fill_card()

    def _fill_card(self) -> None:
        current, children = self._import, []
        if current.has_made(self.session.document.id):
            label, children = "Change how it is read…", reading_options(current, "card")
            children.append(button("show_mapping", label, id="show-mapping", class_="outlined"))
        elif current.rows and current.is_waiting:
            children = [
                f"{current.name or 'The pasted map'} is not open yet.",
                button("show_mapping", "Continue…", id="show-mapping", class_="outlined"),
                button("leave_file", "Leave it"),
            ]
        fill("imported", [row(*children)])
        self._card.hidden = not children
