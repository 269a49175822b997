"""The four figures, what went wrong if anything did, and the legend."""

from pathcore import ALGORITHMS
from workbench.dom import Events, by_id, element, fill, set_text
from workbench.model.search import wording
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
        events.on(
            "click",
            flatten=lambda _: session.remake(remaking.flattened(session.scene)),
            unmark=lambda _: session.remake(remaking.unmarked(session.scene)),
            use_astar=lambda _: session.panes.choose_algorithm("astar"),
            search_again=lambda _: session.edited(),
        )

    def refresh(self, changed: set[Topic]) -> None:
        if not changed & {"answer", "measures", "scene", "theme"}:
            return
        session, shown = self.session, self.session.searches.active
        result = shown.result if shown else None
        set_text("cost", wording.cost_of(result))
        set_text("cost-label", "Cost of the last plan" if session.searches.walking_unit else "Cost")
        set_text("expanded", str(result.stats.expanded) if result else NOTHING)
        if not (shown and result):
            set_text("gap", NOTHING)
            set_text("time", NOTHING)
        elif shown.assessment:  # until they come, the last run's stay, which spares a flicker
            set_text("gap", wording.percent(wording.gap_of(shown)))
            set_text("time", wording.duration(shown.assessment.seconds))
        set_text(
            "gap-label",
            "Gap to best grid path" if result and result.any_angle else "Gap to optimal",
        )

        lines = wording.details(shown, session.scene.grid.kinds.size) if shown else {}
        nodes = [
            element(tag, text)
            for line in lines.items()
            for tag, text in zip(("dt", "dd"), line, strict=True)
        ]
        fill("details", nodes[: 2 * DETAILS_UP_FRONT])
        fill("more-details", nodes[2 * DETAILS_UP_FRONT :])
        by_id("more-details").parentElement.hidden = len(lines) <= DETAILS_UP_FRONT
        note, is_bad = wording.heuristic_note(shown)
        set_text("expression-note", note)
        by_id("expression-note").className = "hint bad" if is_bad else "hint"
        by_id("expression").ariaInvalid = str(
            bool(shown and shown.searched.heuristic_error)
        ).lower()
        set_text(
            "walk-note", wording.journey_note(session.searches.walking_unit, shown, session.scene)
        )
        self._show_verdict(shown)
        self._show_legend(shown)

    def _show_verdict(self, shown: ShownSearch | None) -> None:
        text = (
            wording.verdict(shown, self.session.searches.walking_unit is not None) if shown else ""
        )
        by_id("verdict").hidden = not text
        by_id("verdict").className = (
            "card" if shown and shown.result and shown.result.cells else "verdict"
        )
        set_text("verdict", text)

        is_settled = shown and shown.assessment and not self.stage.hand.is_pressed
        if (
            shown
            and is_settled
            and shown is not self._announced
            and not self.session.searches.walking_unit
        ):
            self._announced = shown
            figures = ", ".join(
                f"{name} {by_id(name).textContent}" for name in ("cost", "gap", "expanded")
            )
            title = ALGORITHMS[self.session.panes.current.algorithm].title
            set_text("announcer", f"{title}: {text or figures}")

    def _show_legend(self, shown: ShownSearch | None) -> None:
        theme = self.stage.theme

        def gradient(stops: tuple[str, ...]) -> str:
            return f"linear-gradient(90deg, {', '.join(stop[:7] + 'a0' for stop in stops)})"

        entries = {"Route": theme.route, "In the queue": theme.queued}
        if shown and shown.replay:
            recording = shown.replay.recording
            if recording.is_backward.any():
                entries["Expanded from the goal"] = gradient(theme.expanded_backward)
            if not recording.is_backward.all():
                entries["Expanded, first to last"] = (
                    theme.graph if recording.points is not None else gradient(theme.expanded)
                )
            if shown.result and shown.result.stats.scanned:
                entries["Scanned"] = theme.queued + "48"
            colours = {"changed": theme.queued + "80", "faint": theme.route + "70"}
            entries |= {
                s.label.capitalize(): colours.get(s.role, theme.graph) for s in recording.shapes
            }
        if self.session.scene.guards or self.session.scene.extra_costs:
            entries["Watched or dearer"] = theme.watched + "80"
        if self.session.scene.show_field:
            entries["Near to far"] = gradient(theme.heat)
        if entries != self._legend:
            self._legend = entries
            fill(
                "legend",
                (
                    element("li", element("i", style=f"background:{paint}"), label)
                    for label, paint in entries.items()
                ),
            )
