"""The mapping step, for every format: what each key of a file is taken as, why, and a preview."""

from typing import Any

from pathcore.formats.mapping.answers import GOAL, IGNORE, OTHER, START
from pathcore.formats.mapping.features import MappingRow
from pathcore.formats.mapping.level import OWN_COST
from pathcore.formats.notes import Caution
from workbench.dom import Events, button, by_id, choices, element, fill, hint, row, set_text
from workbench.model.importing import Import
from workbench.model.search.wording import counted
from workbench.panels.editing.mapmaker import thumbnail
from workbench.panels.files.pixels import canvas_of
from workbench.panels.panel import Panel

MAX_ROWS = 120
PLAIN_MEANINGS = ("wall", "ground", "water", "swamp", "mountain", "road", IGNORE)
MEANINGS = (*PLAIN_MEANINGS, START, GOAL, *range(2, 10))


class MappingStep(Panel):
    def bind(self, events: Events) -> None:
        events.on("change", meaning=self._choose)
        events.on("click", add_files=lambda _: by_id("open-file").click())
        for kind in ("pointerover", "focusin"):
            events.listen(by_id("dialog"), kind, self._light_up)
        events.listen(by_id("dialog"), "click", self._pick)
        self._usual_menu = _menu(MEANINGS)

    def show(self, current: Import) -> None:
        self._import, self._picked, self._lit, self._spot = current, "", "", (-1, -1)
        self._rows: dict[object, Any] = {}  # by all that they show, as making one is slow
        heads = (element("th", text, scope="col") for text in ("In the file", "Taken as"))
        body = element("tbody", id="mapping-rows")
        table = element("table", element("thead", element("tr", *heads)), body, class_="sheet")
        sides = element("div", id="mapping-preview"), element("div", table, class_="scrolls")
        self.dialog.show(
            f"What is walkable in {current.level.title or 'this map'}?",
            element("p", id="mapping-summary", role="status"),
            element("div", *sides, class_="mapping"),
            row(
                element("div", id="mapping-options", class_="row grow"),
                button("open_mapped", "Open the map", id="open-mapped", class_="primary"),
                class_="end",
            ),
            wide=True,
        )
        self._update()

    def _choose(self, control: Any) -> None:
        try:
            self._import.choose(control.name, control.value)
        finally:
            control.value = self._import.mapping.get(control.name, "")
        self.dialog.complain("")
        self._update()

    def _update(self) -> None:
        count, summary = len(self._import.undecided), "Change whatever is taken wrongly."
        if count:
            things = "one thing" if count == 1 else f"{count:,} things"
            summary = f"The file leaves {things} undecided. Check each guess that ends in “?”."
        set_text("mapping-summary", summary)
        self._fill_preview()
        self._fill_rows()
        controls = reading_options(self._import, "mapping")
        if count > 1 or OTHER in self._import.mapping:
            picker = self._picker(_menu(PLAIN_MEANINGS), OTHER, "mapping-other", "Each as guessed")
            controls.append(element("label", "Everything undecided", picker, class_="row"))
        if self._import.missing_files or self._import.missing_images:
            controls.append(button("add_files", "Add files…", class_="outlined"))
        fill("mapping-options", controls)

    # The rows

    def _fill_rows(self) -> None:
        found, mapping, rows = self._import.rows, self._import.mapping, {}
        for index, (key, entry) in enumerate(found.items()):
            if index < MAX_ROWS or key == self._picked or key in mapping:
                state = index, entry, mapping.get(key), key == self._picked
                rows[state] = self._rows.get(state) or self._row(index, entry)
        self._rows = dict(rows.items())
        more = hint(f"There are {len(found) - len(rows):,} more. Click one in the picture.")
        last = [element("tr", element("td", more, colspan=2))] * (len(rows) < len(found))
        fill("mapping-rows", [*rows.values(), *last])

    def _row(self, index: int, entry: MappingRow) -> Any:
        unchosen = "Each its own" if entry.taken_as is None else _label(entry.taken_as)
        unchosen = "Undo my choice" if entry.key in self._import.mapping else unchosen
        menu = _menu(entry.choices) if entry.choices else self._usual_menu.cloneNode(True)
        picker = self._picker(
            menu, entry.key, f"meaning-{index}", unchosen + "?" * entry.is_undecided
        )
        picker.setAttribute("aria-label", entry.label)
        count = counted(entry.cells, "cell") * bool(entry.cells)
        about = [element("div", entry.label, hint(": ".join(filter(None, [count, entry.why]))))]
        if not entry.choices:
            about.insert(0, canvas_of(self._import.swatch(entry.key)))
        marks = ["undecided"] * entry.is_undecided + ["picked"] * (entry.key == self._picked)
        name = element("th", element("div", *about, class_="named"), scope="row")
        return element(
            "tr", name, element("td", picker), data_key=entry.key, class_=" ".join(marks)
        )

    def _picker(self, menu: Any, key: str, id: str, unchosen: str) -> Any:
        menu.prepend(element("option", unchosen, value=""))
        menu.name, menu.id, menu.value = key, id, self._import.mapping.get(key, "")
        return menu

    # The preview

    def _fill_preview(self) -> None:
        current = self._import
        self._grid = current.guessed.grid()
        notes = [hint(note) for note in current.level.notes if isinstance(note, Caution)]
        if images := current.missing_images:
            notes.append(hint(f"Add {', '.join(images[:3])} to see the tiles' pictures."))
        for name in current.unclaimed_pictures[-1:]:
            notes.append(hint(f"{name} is kept, in case that tileset uses it."))
            notes.append(button("open_picture", "Open it as a map", value=name, class_="outlined"))
        pictures = {
            "The file: click a cell": canvas_of(current.picture()),
            "The map it gives": element("div", id="mapping-result"),
        }
        figures = (
            element("figure", p, element("figcaption", text)) for text, p in pictures.items()
        )
        fill("mapping-preview", [element("div", *figures, class_="figures"), *notes])
        self._show_result("")

    def _show_result(self, lit_key: str) -> None:
        self._lit = lit_key
        lit = self._import.level.cells_with(lambda each: lit_key in each.keys) if lit_key else None
        fill("mapping-result", [thumbnail(self._grid, self.stage.theme, lit)])

    def _light_up(self, event: Any) -> None:
        """Pointing at a row's name shows its cells."""
        name = event.target.closest("#mapping-rows th")
        key = name.parentElement.dataset.key if name else ""
        if by_id("mapping-result") and key != self._lit:
            self._show_result(key)

    def _pick(self, event: Any) -> None:
        """Another click on the same cell goes on to the next row that has it."""
        if not event.target.matches("#mapping-preview canvas"):
            return
        (height, width), box = self._import.level.shape, event.target.getBoundingClientRect()
        scale = min(box.width / width, box.height / height)
        x = (event.clientX - box.left - box.width / 2) / scale + width / 2
        y = (event.clientY - box.top - box.height / 2) / scale + height / 2
        spot = int(x), int(y)
        if 0 <= x < width and 0 <= y < height and (keys := self._import.keys_at(spot)):
            is_again = spot == self._spot and self._picked in keys
            self._picked = keys[(keys.index(self._picked) + 1) % len(keys) if is_again else 0]
            self._spot = spot
            self._fill_rows()
            by_id("mapping-rows").querySelector(".picked select").focus()
            self._show_result(self._picked)


def reading_options(current: Import, place: str) -> list[Any]:
    """The controls for a project's level and a picture's pixels to a cell."""
    level, controls = current.level, {}
    if len(level.level_names) > 1:
        names = choices({name: name for name in level.level_names}, level.title)
        controls["Level"] = element("select", *names, id=f"{place}-level", name="level")
    if size := current.options.get("cell_size"):
        box = element(
            "input", type="number", id=f"{place}-cell-size", name="cell_size", min=1, value=size
        )
        controls["Pixels per cell"] = box
    for control in controls.values():
        control.dataset.change = "reading_option"
    return [element("label", text, control, class_="row") for text, control in controls.items()]


def _menu(meanings: tuple[Any, ...]) -> Any:
    options = choices({str(meaning): _label(meaning) for meaning in meanings}, None)
    return element("select", *options, data_change="meaning")


def _label(meaning: Any) -> str:
    if isinstance(meaning, str):
        return "Its own cost" if meaning == OWN_COST else meaning.capitalize()
    return f"Cost {meaning:g}"
