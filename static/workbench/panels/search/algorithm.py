"""The picker, built from the catalogue and the user's own searches, and Walk."""

from itertools import groupby
from typing import Any

import js

from pathcore import ALGORITHMS
from workbench.browser import is_embedded
from workbench.dom import Events, button, by_id, element, fill, icon, set_text
from workbench.model.search.errors import worded
from workbench.model.topics import Topic
from workbench.panels.panel import Panel
from workbench.panels.search.algorithm_options import Options

NEW, DRAFT = "new", "draft:"  # values in the picker, beside the catalogue's names


class AlgorithmPanel(Panel):
    def bind(self, events: Events) -> None:
        self._listed: object = None
        self.panels.get(Options)
        events.on("change", algorithm=self._choose, fog=self._switch_fog)
        events.on("click", walk=self._walk)
        events.listen(js.window, "storage", lambda _: self.session.touch("code"))
        if not is_embedded():
            self._offer_code()

    def _offer_code(self) -> None:
        show_code = button(
            "learning.code:toggle_code",
            icon("code"),
            element("span", "Show the code", id="show-code-label"),
            id="show-code",
            title="Step through the algorithm's code, or write your own (C)",
        )
        by_id("more-options").before(element("div", show_code, class_="tools"))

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
        searches = self.session.searches
        (searches.stop_walking if self._is_walking else searches.start_walking)()

    @property
    def _is_walking(self) -> bool:
        unit = self.session.searches.walking_unit
        return unit is not None and not unit.has_arrived

    def _switch_fog(self, control: Any) -> None:
        self.session.configure(fog=control.checked)
        if self.session.searches.walking_unit:
            self.session.searches.start_walking()

    def refresh(self, changed: set[Topic]) -> None:
        session = self.session
        if session.code.is_open:
            self.panels.load("learning.code")
        if changed & {"scene", "answer"}:
            idle = "Walk again" if session.searches.walking_unit else "Walk"
            set_text("walk", "Stop walking" if self._is_walking else idle)
        if changed & {"scene", "measures", "code"}:
            self._show_picker(reads_drafts=bool(changed & {"scene", "code"}))
        if "scene" not in changed:
            return
        entry, own = ALGORITHMS[session.panes.current.algorithm], session.code.own
        by_id("walking").hidden = entry.name != "dstar-lite" or session.scene.mode != "explore"
        by_id("fog").checked = session.scene.fog
        in_tactics = session.scene.mode == "tactics"
        set_text("algorithm-label", "Route from start to goal" if in_tactics else "Algorithm")
        set_text("promise", "Your own search. It stays in this browser." if own else entry.promise)
        by_id("about").hidden = own is not None
        by_id("about").href = f"docs/algorithms/{entry.name}.md"

    def _show_picker(self, reads_drafts: bool) -> None:
        session, refusals, own = self.session, self.session.searches.refusals, self.session.code.own
        if reads_drafts:
            self._drafts = sorted((draft.name, draft.id) for draft in session.drafts.all())
        chosen = DRAFT + own.id if own else session.panes.current.algorithm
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

        groups = [
            element(
                "optgroup", *(option(entry.name, entry.title) for entry in entries), label=family
            )
            for family, entries in groupby(ALGORITHMS.values(), lambda entry: entry.family)
        ]
        drafts = [option(DRAFT + id, name) for name, id in self._drafts]
        groups.append(
            element("optgroup", *drafts, option(NEW, "Write a search…"), label="Your own")
        )
        fill("algorithm", groups)
        by_id("algorithm").value = chosen
