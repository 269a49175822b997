"""The picker, built from the catalogue and the user's own searches, and Walk."""

from itertools import groupby
from typing import Any

import js

from pathcore import ALGORITHMS, Algorithm
from workbench.dom import Events, button, by_id, element, fill, icon, set_text
from workbench.model.changes import Topic
from workbench.model.search.errors import worded
from workbench.panels.panel import Panel
from workbench.panels.search.algorithm_options import Options

NEW, DRAFT = "new", "draft:"  # values in the picker, beside the catalogue's names
BASICS = ("bfs", "dfs", "iterative-deepening", "dijkstra", "greedy", "astar")


class AlgorithmPanel(Panel):
    def bind(self, events: Events) -> None:
        self._listed: object = None
        self.panels.get(Options)
        events.on("change", algorithm=self._choose, fog=self._switch_fog)
        events.on("click", walk=self._walk)
        events.listen(js.window, "storage", lambda _: self.session.touch("code"))
        if not self.stage.is_embedded:
            self._offer_code_and_quiz()

    def _offer_code_and_quiz(self) -> None:
        show_code = button(
            "learning.code:toggle_code",
            icon("code"),
            element("span", "Show the code", id="show-code-label"),
            id="show-code",
            title="Step through the algorithm's code, or write your own (C)",
        )
        predict = button(
            "predict",
            icon("help"),
            element("span", "Predict the search"),
            id="predict",
            title="Hide what comes, and pick each node that is expanded next",
        )
        by_id("more-options").before(element("div", show_code, predict, class_="tools"))

    def _choose(self, control: Any) -> None:
        session, value = self.session, control.value
        self._listed = None
        session.touch("scene")
        if value == NEW:
            session.code.start_blank()
        elif value.startswith(DRAFT):
            session.code.open_draft(value.removeprefix(DRAFT))
        else:
            session.panes.choose_algorithm(value)

    def _walk(self, _: Any) -> None:
        if self._is_walking:
            self.session.searches.start_over(play=False)
        else:
            self._send_a_unit()

    def _send_a_unit(self) -> None:
        from workbench.model.editing.walking_unit import WalkingUnit

        self.session.searches.send(WalkingUnit(self.session.scene))

    @property
    def _is_walking(self) -> bool:
        unit: Any = self.session.searches.walker
        return unit is not None and not unit.has_arrived

    def _switch_fog(self, control: Any) -> None:
        self.session.document.change(fog=control.checked)
        if self.session.searches.walker:
            self._send_a_unit()

    def refresh(self, changed: set[Topic]) -> None:
        session = self.session
        if session.code.is_open:
            self.panels.load("learning.code")
        if changed & {"scene", "answer", "measures"}:
            idle = "Walk again" if session.searches.walker else "Walk"
            self._show_walk_note()
            set_text("walk", "Stop walking" if self._is_walking else idle)
        if changed & {"scene", "measures", "code"}:
            self._show_picker(reads_drafts=bool(changed & {"scene", "code"}))
        if "scene" not in changed:
            return
        entry, own = session.panes.current.algorithm, session.code.own
        by_id("walking").hidden = entry.name != "dstar-lite" or session.scene.mode != "explore"
        by_id("fog").checked = session.scene.fog
        in_tactics = session.scene.mode == "tactics"
        set_text("algorithm-label", "Route from start to goal" if in_tactics else "Algorithm")
        set_text("promise", "Your own search. It stays in this browser." if own else entry.promise)
        by_id("about").hidden = own is not None
        by_id("about").href = f"docs/algorithms/{entry.name}.md"

    def _show_walk_note(self) -> None:
        scene, searches = self.session.scene, self.session.searches
        unit: Any = searches.walker
        note = "Send a unit along the route, and paint walls in its way."
        note = unit.report(scene, searches.active) if unit else note
        unsmoothed = " It walks from cell to cell, without smoothing." * ("smooth" in scene.options)
        set_text("walk-note", note + unsmoothed)

    def _show_picker(self, reads_drafts: bool) -> None:
        session = self.session
        refusals, own = session.panes.current.refusals, session.code.own
        if reads_drafts:
            self._drafts = sorted((draft.name, draft.id) for draft in session.drafts.all())
        chosen = DRAFT + own.id if own else session.panes.current.linked
        if (listed := (refusals, self._drafts, chosen)) == self._listed:
            return
        self._listed = listed

        def option(name: str, title: str) -> Any:
            if name not in refusals:
                return element("option", title, value=name)
            label = f"{title} (not on this map)"
            return element(
                "option", label, value=name, title=worded(refusals[name]), data_refuses=True
            )

        def family_of(entry: Algorithm) -> str:
            return "The basics" if entry.name in BASICS else entry.family

        # What can never search this kind of world is left out.
        never = {name for name, why in refusals.items() if why.code == "grids-only"} - {chosen}
        entries = [ALGORITHMS[name] for name in dict.fromkeys([*BASICS, *ALGORITHMS])]
        groups = [
            element("optgroup", *(option(each.name, each.title) for each in those), label=family)
            for family, those in groupby((e for e in entries if e.name not in never), family_of)
        ]
        drafts = [option(DRAFT + id, name) for name, id in self._drafts]
        groups.append(
            element("optgroup", *drafts, option(NEW, "Write a search…"), label="Your own")
        )
        fill("algorithm", groups)
        by_id("algorithm").value = chosen
