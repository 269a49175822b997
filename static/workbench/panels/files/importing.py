"""Files that have arrived: open them or ask about them, and keep a card for changing one's mind."""

from typing import Any

from pathcore import InputError
from pathcore.formats.loading import STORED
from workbench import browser
from workbench.dom import Events, button, by_id, element, fill, number_in, row
from workbench.model.importing import Import, Pixels, main_file
from workbench.model.topics import Topic
from workbench.panels.files.mapping import MappingStep, reading_options
from workbench.panels.panel import Panel


class Importing(Panel):
    def bind(self, events: Events) -> None:
        self._import = Import("", {}, {}, {})
        self._card = element("div", id="imported", class_="card", hidden=True)
        by_id("scenarios").before(self._card)
        events.on("change", reading_option=self._set_option)
        events.on("click", show_mapping=self._ask, open_mapped=self._open, leave_file=self._leave)

    def receive(self, files: dict[str, bytes], pictures: dict[str, Pixels]) -> None:
        name = main_file(files, list(pictures))
        if self._import.wants(name):
            self._import.add(files, pictures)
            return self._ask()
        self.dialog.close()
        storage = {} if browser.is_embedded() else browser.LocalStorage()
        arrival = Import(name, files, pictures, storage)
        kind = arrival.source.kind
        if kind in STORED:
            return self.session.open(arrival.source.read(), keep=kind == "scene")
        if kind == "scenarios" or any(other.lower().endswith(".scen") for other in files):
            from workbench.panels.files.scenarios import Scenarios

            return self.panels.get(Scenarios).receive(files)
        try:
            arrival.begin()
        except InputError as error:
            if error.code == "missing-level":  # its file may be dropped next
                self._import = arrival
                self._fill_card()
            raise
        self._import = arrival
        return self._ask() if arrival.needs_asking else self._open()

    def _ask(self, _: Any = None) -> None:
        self.panels.get(MappingStep).show(self._import)
        self._fill_card()

    def _open(self, _: Any = None) -> None:
        self._import.open_in(self.session, has_seen_notes=self.dialog.is_open)
        self.dialog.close()

    def _leave(self, _: Any) -> None:
        self._import = Import("", {}, {}, {})
        self._fill_card()

    def _set_option(self, control: Any) -> None:
        try:
            is_level = control.name == "level"
            value = control.value if is_level else number_in(control.id, "Pixels per cell")
            self._import.set_option(control.name, value)
        finally:
            self._fill_card()
        return self._ask() if self.dialog.is_open or self._import.undecided else self._open()

    def refresh(self, changed: set[Topic]) -> None:
        if "opened" in changed:
            self._fill_card()

    def _fill_card(self) -> None:
        current, children = self._import, []
        if current.map_id == self.session.document.id:
            label, children = "Change how it is read…", reading_options(current, "card")
            children.append(button("show_mapping", label, id="show-mapping", class_="outlined"))
        elif current.things and current.map_id is None:
            children = [
                f"{current.name or 'The pasted map'} is not open yet.",
                button("show_mapping", "Continue…", id="show-mapping", class_="outlined"),
                button("leave_file", "Leave it"),
            ]
        fill("imported", [row(*children)])
        self._card.hidden = not children
