"""The mapping step, for every format: what each thing in a file is taken as, why, and a preview."""

from dataclasses import replace
from typing import Any

from pathcore import InputError
from pathcore.formats.guarded import as_text
from pathcore.formats.kinds import kind_of
from pathcore.formats.level import Thing
from pathcore.formats.loading import STORED
from pathcore.formats.mapping import OTHER
from pathcore.formats.notes import Caution
from workbench import browser
from workbench.dom import Events, button, by_id, choices, element, fill, hint, number_in, row
from workbench.model.importing import Import, Pixels, main_file
from workbench.model.topics import Topic
from workbench.panels.mapmaker import thumbnail
from workbench.panels.mapping_pixels import canvas_of
from workbench.panels.panel import Panel

MAX_ROWS = 200
TERRAINS = ("wall", "ground", "water", "swamp", "mountain", "road")
MEANINGS = (*TERRAINS, "ignore", "start", "goal", *range(2, 10))


class MappingStep(Panel):
    def bind(self, events: Events) -> None:
        self._import: Import | None = None
        self._opened: tuple[str, str] | None = None  # the map made from it: its id and its link
        self._picked = self._lit = self._opened_title = ""
        self._spot = (0, 0)
        self._card = element("div", id="imported", class_="card", hidden=True)
        by_id("scenarios").before(self._card)
        events.on("change", meaning=self._choose, reading_option=self._set_option)
        events.on("click", show_mapping=self._show, open_mapped=self._open)
        events.on("click", add_files=lambda _: by_id("open-file").click())
        for kind in ("pointerover", "focusin"):
            events.listen(by_id("dialog"), kind, self._light_up)
        events.listen(by_id("dialog"), "click", self._pick)

    @property
    def _current(self) -> Import:
        assert self._import is not None
        return self._import

    @property
    def _is_open_map(self) -> bool:
        return self._opened is not None and self._opened[0] == self.session.document.id

    # Files

    def receive(self, files: dict[str, bytes], pictures: dict[str, Pixels]) -> None:
        name = main_file(files, list(pictures))
        if self._import and self._import.wants(name):
            self._import.add(files, pictures)
            return self._show()
        self.dialog.close()
        arrival = Import(
            name, files, pictures, {} if browser.is_embedded() else browser.LocalStorage()
        )
        kind = arrival.source.kind
        if kind in STORED:
            return self.session.open(arrival.source.read(), keep=kind == "scene")
        if kind == "scenarios" or any(other.lower().endswith(".scen") for other in files):
            return self._receive_scenarios(files)
        try:
            arrival.read()
        except InputError as error:
            if error.code == "missing-level":  # its file may be dropped next
                self._import, self._opened = arrival, None
            raise
        self._import, self._opened, self._picked = arrival, None, ""
        return self._show() if arrival.needs_asking else self._open()

    def _receive_scenarios(self, files: dict[str, bytes]) -> None:
        """They are for the map that came with them, or else for the open one."""
        from pathcore.formats.movingai import map_names, read_scenarios
        from workbench.panels.scenarios import Scenarios

        name = next(name for name, data in files.items() if kind_of(name, data) == "scenarios")
        rows = read_scenarios(as_text(files[name]))
        maps = [other for other, data in files.items() if kind_of(other, data) != "scenarios"]
        scene = self.session.scene
        if maps:
            named = [other for other in maps if other in map_names(name, rows[0])]
            scene = Import(
                name if len(named) > 1 else [*named, *maps][0], files, {}, {}
            ).source.read()
        for scenario in rows:
            scenario.check(scene.grid)
        if maps:
            self.session.adopt(scene)
        self.panels.get(Scenarios).use(rows)

    def _open(self, _: Any = None) -> None:
        session, scene = self.session, self._current.scene()
        if self.dialog.is_open:  # the rest has been seen there
            scene.notes = [note for note in scene.notes if isinstance(note, Caution)]
        self.dialog.close()
        old = session.scene
        is_same_map = self._is_open_map and self._opened_title == scene.title
        self._opened_title = scene.title
        if self._opened and is_same_map and scene.grid.bounds == old.grid.bounds:
            # A correction changes the map, and keeps all that was set up on it.
            is_painted = session.document.link != self._opened[1]
            ends = old if is_painted and not self._current.marks_ends else scene
            corrected = replace(old, grid=scene.grid, start=ends.start, goal=ends.goal)
            corrected.more_goals, corrected.notes = ends.more_goals, scene.notes
            session.reshape(corrected, keep_old=is_painted)
        elif self._current.level.has_settings:
            session.open(scene, keep=True)
        else:
            session.adopt(scene)
        self._opened = session.document.id, session.document.link
        self._fill_card()

    # The card beside the map

    def _fill_card(self) -> None:
        if self._opened:
            children = [
                *self._options("card"),
                button(
                    "show_mapping", "Change how it is read…", id="show-mapping", class_="outlined"
                ),
            ]
        else:
            name = self._current.name or "The pasted map"
            children = [
                f"{name} is not open yet.",
                button("show_mapping", "Continue…", id="show-mapping", class_="outlined"),
            ]
        fill("imported", [row(*children)])
        self._card.hidden = False

    def refresh(self, changed: set[Topic]) -> None:
        if "opened" in changed:
            is_waiting = self._import is not None and bool(self._import.things) and not self._opened
            self._card.hidden = not (self._is_open_map or is_waiting)

    def _options(self, place: str) -> list[Any]:
        """The controls for a project's level and a picture's pixels to a cell."""
        level, options, controls = self._current.level, self._current.options, []
        shared = {"data_change": "reading_option"}
        if len(level.level_names) > 1:
            names = choices({name: name for name in level.level_names}, level.title)
            picker = element("select", *names, id=f"{place}-level", name="level", **shared)
            controls.append(element("label", "Level", picker, class_="row"))
        if size := options.get("cell_size"):
            box = element(
                "input",
                type="number",
                id=f"{place}-cell-size",
                name="cell_size",
                min=1,
                value=size,
                **shared,
            )
            controls.append(element("label", "Pixels per cell", box, class_="row"))
        return controls

    def _set_option(self, control: Any) -> None:
        value = (
            control.value if control.name == "level" else number_in(control.id, "Pixels per cell")
        )
        try:
            self._current.set_option(control.name, value)
        finally:
            self._fill_card()
        if self.dialog.is_open:
            self._update()
        elif self._current.undecided:
            self._show()
        else:
            self._open()

    # The dialog

    def _show(self, _: Any = None) -> None:
        heads = (element("th", text, scope="col") for text in ("In the file", "Taken as"))
        body = element("tbody", id="mapping-rows")
        table = element("table", element("thead", element("tr", *heads)), body, class_="sheet")
        self.dialog.show(
            f"What is walkable in {self._current.level.title or 'this map'}?",
            element("p", id="mapping-summary", role="status"),
            element(
                "div",
                element("div", id="mapping-preview"),
                element("div", table, class_="scrolls"),
                class_="mapping",
            ),
            row(
                element("div", id="mapping-options", class_="row grow"),
                button("open_mapped", "Open the map", id="open-mapped", class_="primary"),
                class_="end",
            ),
            wide=True,
        )
        self._fill_card()
        self._update()

    def _update(self) -> None:
        current = self._current
        self.dialog.complain("")
        count = len(current.undecided)
        by_id("mapping-summary").textContent = (
            f"The file leaves {count:,} {'thing' if count == 1 else 'things'} undecided. "
            "Check each guess, then open the map."
            if count
            else "Nothing is undecided. Change whatever is wrong."
        )
        self._grid = current.level.suggested_grid()
        notes = [hint(note) for note in current.level.notes if isinstance(note, Caution)]
        if images := current.missing_images:
            notes.append(hint(f"Add {', '.join(images[:3])} to see the tiles' pictures."))
        if notes:
            notes.append(button("add_files", "Add files…", class_="outlined"))
        figures = (
            element(
                "figure",
                canvas_of(current.picture()),
                element("figcaption", "The file. Click a cell to find its row."),
            ),
            element(
                "figure",
                element("div", id="mapping-result"),
                element("figcaption", "The map that will open."),
            ),
        )
        fill("mapping-preview", [element("div", *figures, class_="figures"), *notes])
        self._show_result()
        self._fill_rows()

        controls = self._options("mapping")
        if count > 1 or OTHER in current.mapping:
            picker = self._picker(
                OTHER, "mapping-other", "Each as guessed", self._menu(TERRAINS + ("ignore",))
            )
            controls.append(element("label", "Everything undecided", picker, class_="row"))
        fill("mapping-options", controls)

    def _fill_rows(self) -> None:
        things, menu = list(self._current.things.values()), self._menu(MEANINGS)
        rows = [
            self._row(index, thing, menu)
            for index, thing in enumerate(things)
            if index < MAX_ROWS or thing.key == self._picked or thing.key in self._current.mapping
        ]
        if hidden := len(things) - len(rows):
            more = hint(f"There are {hidden:,} more. Click one in the picture to list it.")
            rows.append(element("tr", element("td", more, colspan=2)))
        fill("mapping-rows", rows)

    def _row(self, index: int, thing: Thing, menu: Any) -> Any:
        found = "Each its own" if thing.taken_as is None else _label(thing.taken_as)
        found += " (a guess)" * thing.is_undecided
        found = "Undo my choice" if thing.key in self._current.mapping else found
        menu = self._menu(thing.choices) if thing.choices else menu.cloneNode(True)
        picker = self._picker(thing.key, f"meaning-{index}", found, menu)
        picker.setAttribute("aria-label", thing.label)
        count = f"{thing.cells:,} cell{'s' * (thing.cells != 1)}" * bool(thing.cells)
        about = element("div", thing.label, hint(": ".join(filter(None, [count, thing.why]))))
        swatch = (
            [] if thing.choices else [canvas_of(self._current.swatch(thing.key), class_="swatch")]
        )
        return element(
            "tr",
            element("th", element("div", *swatch, about, class_="thing"), scope="row"),
            element("td", picker),
            data_key=thing.key,
            class_=" ".join(
                ["undecided"] * thing.is_undecided + ["picked"] * (thing.key == self._picked)
            ),
        )

    def _menu(self, meanings: tuple[Any, ...]) -> Any:
        options = choices({str(meaning): _label(meaning) for meaning in meanings}, None)
        return element("select", *options, data_change="meaning")

    def _picker(self, key: str, id: str, unchosen: str, menu: Any) -> Any:
        menu.prepend(element("option", unchosen, value=""))
        menu.name, menu.id, menu.value = key, id, self._current.mapping.get(key, "")
        return menu

    def _choose(self, control: Any) -> None:
        try:
            self._current.choose(control.name, control.value)
        finally:
            self._update()

    # The preview

    def _show_result(self) -> None:
        lit = self._current.level.cells_of(self._lit) if self._lit else None
        fill("mapping-result", [thumbnail(self._grid, self.stage.theme, lit)])

    def _light_up(self, event: Any) -> None:
        """Pointing at a thing's name shows its cells."""
        line = event.target.closest(".mapping th") and event.target.closest("[data-key]")
        key = line.dataset.key if line else ""
        if key != self._lit and by_id("mapping-result"):
            self._lit = key
            self._show_result()

    def _pick(self, event: Any) -> None:
        """Another click on the same cell goes on to the next thing in it."""
        if not event.target.matches("#mapping-preview canvas"):
            return
        (height, width), box = self._current.level.shape, event.target.getBoundingClientRect()
        scale = min(box.width / width, box.height / height)
        x = (event.clientX - box.left - box.width / 2) / scale + width / 2
        y = (event.clientY - box.top - box.height / 2) / scale + height / 2
        keys = self._current.keys_at((int(x), int(y))) if 0 <= x < width and 0 <= y < height else []
        if keys:
            following = (
                keys.index(self._picked) + 1
                if self._picked in keys and self._spot == (int(x), int(y))
                else 0
            )
            self._picked, self._spot = keys[following % len(keys)], (int(x), int(y))
            self._fill_rows()
            line = by_id("mapping-rows").querySelector(".picked")
            line.querySelector("select").focus()
            self._lit = self._picked
            self._show_result()


def _label(meaning: Any) -> str:
    if isinstance(meaning, str):
        return "Its own cost" if meaning == "plain" else meaning.capitalize()
    return f"Cost {meaning:g}"
