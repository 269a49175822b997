"""The four figures, the lesser ones, and what went wrong if anything did."""

from typing import Any

from workbench.dom import Events, button, by_id, element, fill, set_text
from workbench.model.changes import Topic
from workbench.model.editing import remaking
from workbench.model.search import wording
from workbench.model.search.errors import without_unsupported
from workbench.model.search.shown import ShownSearch
from workbench.model.search.verdict import verdict
from workbench.model.search.wording import NOTHING
from workbench.panels.panel import Panel
from workbench.panels.search.legend import Legend

DETAILS_UP_FRONT = 3
TUNED = (
    "This is the time of a tuned version of the code that is shown. It finds the same route with "
    "the same expansions, several times sooner."
)


class Results(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        self.panels.get(Legend)
        self._lesser: object = None  # what the lesser figures and notes were last drawn from
        self._verdict: object = None
        self._labels: object = None
        self._announced: ShownSearch | None = None
        self._was_at_end = True
        events.on(
            "click",
            flatten=lambda _: session.document.reshape(remaking.flattened(session.scene)),
            unmark=self._unmark,
            use_algorithm=lambda control: session.panes.choose_algorithm(control.value),
            drop_option=lambda control: session.panes.set_option(control.value, None),
            drop_expression=lambda _: session.panes.set_expression(None),
            search_again=lambda _: session.searches.start_over(play=False),
            time=lambda _: session.searches.time(),
            whole_search=lambda _: session.searches.start_over(),
        )
        whole = button(
            "whole_search", "Replay the whole search", id="whole-search", class_="outlined"
        )
        by_id("details").after(whole)

    def _unmark(self, _: Any) -> None:
        session = self.session
        session.document.reshape(
            without_unsupported(session.scene, session.panes.current.algorithm)
        )

    def refresh(self, changed: set[Topic]) -> None:
        session, shown = self.session, self.session.searches.active
        if "step" in changed and session.searches.playback.is_at_end != self._was_at_end:
            self._was_at_end = not self._was_at_end
            self._show_verdict(shown)
        if not changed & {"answer", "measures", "scene"}:
            return
        self._show_figures(shown)
        self._show_lesser(shown)
        self._show_verdict(shown)

    def _show_lesser(self, shown: ShownSearch | None) -> None:
        """A drag asks for this several times a move, and seldom changes it."""
        session = self.session
        lines = wording.details(shown, session.scene.world.node_count) if shown else {}
        note, is_bad = wording.heuristic_note(shown)
        if (lesser := (lines, self._is_repair(shown), note)) == self._lesser:
            return
        self._lesser = lesser
        nodes = [
            element(tag, text)
            for line in lines.items()
            for tag, text in zip(("dt", "dd"), line, strict=True)
        ]
        fill("details", nodes[: 2 * DETAILS_UP_FRONT])
        fill("more-details", nodes[2 * DETAILS_UP_FRONT :])
        by_id("more-details").parentElement.hidden = len(lines) <= DETAILS_UP_FRONT
        by_id("whole-search").hidden = not self._is_repair(shown)

        set_text("expression-note", note)
        by_id("expression-note").className = "hint bad" if is_bad else "hint"
        by_id("expression").ariaInvalid = str(
            bool(is_bad and shown and shown.searched.error)
        ).lower()

    def _is_repair(self, shown: ShownSearch | None) -> bool:
        """Whether the replay is of a repair, while the figures are of the whole search."""
        if not (shown and shown.searched.is_repair) or self.session.searches.walker:
            return False
        return shown.setup.algorithm.repairs

    def _show_figures(self, shown: ShownSearch | None) -> None:
        """A figure belongs to the search beside it, or is blank."""
        searches, result = self.session.searches, shown.result if shown else None
        is_walking = searches.walker is not None
        set_text("cost", wording.cost_of(result))
        is_any_angle = result is not None and result.any_angle
        is_tuned = shown is not None and shown.searched.is_tuned
        if (labels := (is_walking, is_any_angle, self._is_repair(shown), is_tuned)) != self._labels:
            self._labels = labels
            self._show_labels(*labels)
        expanded = shown and (result.stats.expanded if is_walking and result else shown.expanded)
        set_text("expanded", NOTHING if expanded is None else str(expanded))
        set_text("gap", wording.percent(shown.gap if shown else None))
        untraced = shown.assessment.untraced if shown and shown.assessment else None
        set_text("time", wording.duration(untraced.query_seconds) if untraced else NOTHING)
        is_long = shown and shown.searched.is_long and not shown.searched.is_repair
        if is_long and not (untraced or is_walking):
            why = "This search is long, so it is run again for its time only if you ask."
            fill("time", [button("time", "Time it", id="time-it", class_="outlined", title=why)])

    def _show_labels(
        self, is_walking: bool, is_any_angle: bool, is_repair: bool, is_tuned: bool
    ) -> None:
        set_text("cost-label", "Cost of the last plan" if is_walking else "Cost")
        set_text("gap-label", "Gap to best grid path" if is_any_angle else "Gap to optimal")
        expanded = "Expanded" + (" for it" if is_walking else ", whole search" * is_repair)
        by_id("expanded").previousElementSibling.textContent = expanded
        set_text("time-label", "Time (tuned)" if is_tuned else "Time")
        by_id("time-label").title = TUNED * is_tuned

    def _show_verdict(self, shown: ShownSearch | None) -> None:
        text = verdict(self.session)
        has_route = shown is not None and shown.result is not None and shown.result.nodes
        if (said := (text, bool(has_route))) != self._verdict:
            self._verdict = said
            by_id("verdict").hidden = not text
            by_id("verdict").className = "card" if has_route else "verdict"
            set_text("verdict", text)

        session = self.session
        is_busy = self.stage.hand.is_pressed or session.searches.walker or session.scene.predict
        if shown and shown.assessment and shown is not self._announced and not is_busy:
            self._announced = shown
            figures = ", ".join(
                f"{name} {by_id(name).textContent}" for name in ("cost", "gap", "expanded")
            )
            set_text("announcer", f"{wording.title_of(shown.setup)}: {text or figures}")
