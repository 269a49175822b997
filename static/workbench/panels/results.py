"""The four figures, what went wrong if anything did, and the legend."""

from typing import Any

from pathcore import ALGORITHMS
from workbench.canvas import legend
from workbench.dom import Events, button, by_id, element, fill, set_text
from workbench.model.search import wording
from workbench.model.search.errors import without_unsupported
from workbench.model.search.shown import ShownSearch
from workbench.model.search.wording import NOTHING
from workbench.model.storage import remaking
from workbench.model.topics import Topic
from workbench.panels.panel import Panel

DETAILS_UP_FRONT = 3


class Results(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        self._legend: object = None
        self._announced: ShownSearch | None = None
        self._was_at_end = True
        events.on(
            "click",
            flatten=lambda _: session.reshape(remaking.flattened(session.scene)),
            unmark=self._unmark,
            use_algorithm=lambda control: session.panes.choose_algorithm(control.value),
            drop_option=lambda control: session.panes.set_option(control.value, None),
            search_again=lambda _: session.edited(),
            time=lambda _: session.searches.time_active(),
            whole_search=lambda _: session.searches.replay_whole_search(),
        )
        whole = button(
            "whole_search", "Replay the whole search", id="whole-search", class_="outlined"
        )
        by_id("details").after(whole)

    def _unmark(self, _: Any) -> None:
        session = self.session
        session.reshape(without_unsupported(session.scene, session.panes.current.algorithm))

    def refresh(self, changed: set[Topic]) -> None:
        session, shown = self.session, self.session.searches.active
        if "step" in changed and session.searches.playback.is_at_end != self._was_at_end:
            self._was_at_end = not self._was_at_end
            self._show_verdict(shown)
        if changed & {"answer", "measures", "scene", "theme", "marks", "tool"}:
            self._show_legend(shown)
        if not changed & {"answer", "measures", "scene"}:
            return
        self._show_figures(shown)
        lines = wording.details(shown, session.scene.grid.kinds.size) if shown else {}
        nodes = [
            element(tag, text)
            for line in lines.items()
            for tag, text in zip(("dt", "dd"), line, strict=True)
        ]
        fill("details", nodes[: 2 * DETAILS_UP_FRONT])
        fill("more-details", nodes[2 * DETAILS_UP_FRONT :])
        by_id("more-details").parentElement.hidden = len(lines) <= DETAILS_UP_FRONT
        by_id("whole-search").hidden = not self._is_repair(shown)

        note, is_bad = wording.heuristic_note(shown)
        set_text("expression-note", note)
        by_id("expression-note").className = "hint bad" if is_bad else "hint"
        by_id("expression").ariaInvalid = str(
            bool(is_bad and shown and shown.searched.error)
        ).lower()
        set_text("walk-note", wording.walk_note(session))
        self._show_verdict(shown)

    def _is_repair(self, shown: ShownSearch | None) -> bool:
        """Whether the replay is of a repair, while the figures are of the whole search."""
        if not (shown and shown.searched.is_repair) or self.session.searches.walking_unit:
            return False
        return ALGORITHMS[shown.setup.algorithm].repairs

    def _show_figures(self, shown: ShownSearch | None) -> None:
        """A figure that is still being worked out keeps its last value, which spares a flicker."""
        searches, result = self.session.searches, shown.result if shown else None
        is_walking = searches.walking_unit is not None
        set_text("cost", wording.cost_of(result))
        set_text("cost-label", "Cost of the last plan" if is_walking else "Cost")
        is_any_angle = result is not None and result.any_angle
        set_text("gap-label", "Gap to best grid path" if is_any_angle else "Gap to optimal")
        label = "Expanded, whole search" if self._is_repair(shown) else "Expanded"
        by_id("expanded").previousElementSibling.textContent = (
            "Expanded for it" if is_walking else label
        )
        if shown is None or result is None:
            for id in ("gap", "expanded", "time"):
                set_text(id, NOTHING)
            return
        if (expanded := result.stats.expanded if is_walking else shown.expanded) is not None:
            set_text("expanded", str(expanded))
        if shown.assessment:
            set_text("gap", wording.percent(wording.gap_of(shown)))
        if shown.assessment and shown.assessment.untraced:
            set_text("time", wording.duration(shown.assessment.untraced.query_seconds))
        elif is_walking:
            set_text("time", NOTHING)
        elif shown.searched.is_long and not shown.searched.is_repair:
            why = "This search is long, so it is run again for its time only if you ask."
            fill("time", [button("time", "Time it", id="time-it", class_="outlined", title=why)])

    def _show_verdict(self, shown: ShownSearch | None) -> None:
        text = wording.verdict(self.session)
        has_route = shown is not None and shown.result is not None and shown.result.cells
        by_id("verdict").hidden = not text
        by_id("verdict").className = "card" if has_route else "verdict"
        set_text("verdict", text)

        is_busy = self.stage.hand.is_pressed or self.session.searches.walking_unit
        if shown and shown.assessment and shown is not self._announced and not is_busy:
            self._announced = shown
            figures = ", ".join(
                f"{name} {by_id(name).textContent}" for name in ("cost", "gap", "expanded")
            )
            set_text("announcer", f"{wording.title_of(shown.setup)}: {text or figures}")

    def _show_legend(self, shown: ShownSearch | None) -> None:
        session, theme = self.session, self.stage.theme

        def gradient(stops: tuple[str, ...]) -> str:
            return f"linear-gradient(90deg, {', '.join(stop[:7] + 'a0' for stop in stops)})"

        entries = {"Route": theme.route}
        if session.code.is_open and session.code.checker.best_route:
            entries["The best route"] = theme.start
        if session.scene.mode != "tactics":
            entries["In the open list"] = theme.queued
        if shown and shown.replay:
            recording = shown.replay.recording
            if recording.is_backward.any():
                entries["Expanded from the goal"] = gradient(theme.expanded_backward)
            if not recording.is_backward.all():
                entries["Expanded (closed), first to last"] = (
                    theme.graph if recording.points is not None else gradient(theme.expanded)
                )
            if shown.result is not None and shown.result.stats.scanned:
                entries["Scanned"] = theme.queued + "48"
            entries |= {s.label.capitalize(): legend.swatch_of(s, theme) for s in recording.shapes}
        entries |= legend.entries(session, theme)
        if entries != self._legend:
            self._legend = entries
            items = [
                element("li", element("i", style=f"background:{paint}"), label)
                for label, paint in entries.items()
            ]
            fill("legend", items)
