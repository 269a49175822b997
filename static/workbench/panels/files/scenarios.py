"""A Moving AI scenario file's queries on the open map, each beside its published length."""

from typing import Any

from pathcore.formats.guarded import as_text
from pathcore.formats.kinds import kind_of
from pathcore.formats.loading import read
from pathcore.formats.readers.movingai import Scenario, check_map, read_scenarios
from pathcore.limits import MAX_PAGE_SIDE
from workbench.dom import Events, by_id, element, fill, number_in, set_text
from workbench.model.changes import Topic
from workbench.model.search import wording
from workbench.model.search.errors import value_label
from workbench.panels.panel import Panel

PUBLISHED_RULE = "clear"


class Scenarios(Panel):
    def bind(self, events: Events) -> None:
        self._rows: list[Scenario] = []
        self._row, self._map_id = 0, ""
        events.on("change", scenario=self._pick)

    def receive(self, files: dict[str, bytes]) -> None:
        """They are for the map that came with them, or else for the open one."""
        kinds = {name: kind_of(name, data) for name, data in files.items()}
        name = min(kinds, key=lambda name: kinds[name] != "scenarios")
        rows, scene, file_name = read_scenarios(as_text(files[name])), self.session.scene, name
        if maps := [other for other in kinds if kinds[other] != "scenarios"]:
            name = maps[0] if len(maps) == 1 else name  # of several, the rows say which
            scene = read(name, files[name], siblings=files, max_side=MAX_PAGE_SIDE)
            scene.notes = []
        check_map(file_name, rows, scene, was_chosen=bool(maps))
        if maps:
            self.session.document.adopt(scene)
            self.session.document.keep()
        self._rows, self._map_id = rows, self.session.document.id
        picker = element(
            "input",
            type="number",
            id="scenario-row",
            min=1,
            max=len(rows),
            value=len(rows),
            data_change="scenario",
        )
        label = element("label", "Scenario", picker, f"of {len(rows):,}", class_="row")
        fill("scenarios", [label, element("p", id="scenario-note")])
        self._pick()

    def _pick(self, _: Any = None) -> None:
        self._row = min(max(number_in("scenario-row", "The row"), 1), len(self._rows)) - 1
        by_id("scenario-row").value = self._row + 1
        scenario = self._rows[self._row]
        scenario.check(self.session.scene.grid)
        # An edit, so that Undo brings back the user's own start and goal.
        self.session.document.change(start=scenario.start, goal=scenario.goal)
        self.session.searches.start_over()

    def refresh(self, changed: set[Topic]) -> None:
        if changed & {"answer", "scene"}:
            is_shown = bool(self._rows) and self.session.document.id == self._map_id
            by_id("scenarios").hidden = not is_shown
            if is_shown:
                set_text("scenario-note", self._note(self._rows[self._row]))

    def _note(self, scenario: Scenario) -> str:
        scene, search = self.session.scene, self.session.searches.active
        note = f"Published length: {scenario.length:.2f}.".replace("inf", "no path")
        if (scene.start, scene.goal) != (scenario.start, scenario.goal):
            return f"{note} The start or the goal has been moved since."
        if search is None or search.result is None:
            return note
        note += f" Ours: {wording.cost_of(search.result)}, "
        if scenario.agrees(search.result.cost):
            return note + "the same."
        rule = self.session.panes.current.options.get("diagonals", PUBLISHED_RULE)
        if rule == PUBLISHED_RULE:
            return note + "not the same."
        return note + (
            f"not the same. The diagonal rule differs: it was published for "
            f"“{value_label(PUBLISHED_RULE)}”, and this search uses “{value_label(rule)}”."
        )
