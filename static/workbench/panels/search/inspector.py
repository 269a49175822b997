"""The playback controls, and what the search knew at the step that they are on."""

import time
from typing import Any

import js

from workbench.dom import Events, button, by_id, element, icon, set_text
from workbench.model.changes import Topic
from workbench.model.search import inspecting, narration
from workbench.model.search.shown import ShownSearch
from workbench.panels.panel import Panel

QUEUE_ROWS = 6
CHIP_ROOM = 90  # pixels
READING_PACE = 0.2  # seconds: while playing, words that change faster are of no use


class Inspector(Panel):
    def bind(self, events: Events) -> None:
        session = self.session
        self._worded_at = 0.0
        self._queue_heading = by_id("queue").querySelector("th")
        self._cells = [[element("td") for _ in range(4)] for _ in range(QUEUE_ROWS)]
        by_id("queue-rows").append(*(element("tr", *cells) for cells in self._cells))
        events.on(
            "click",
            play=lambda _: session.searches.toggle_playing(),
            seek=lambda control: session.searches.move(float(control.value)),
        )
        events.on("input", scrub=self._scrub)
        events.on("change", scrub=self._scrub, speed=self._set_speed)
        label = element("span", "Step through its code")
        by_id("sentence").after(
            button(
                "learning.code:show_code", icon("code"), label, id="step-code", class_="outlined"
            )
        )

    def _scrub(self, control: Any) -> None:
        self.session.searches.seek(int(float(control.value or 0)))
        control.value = self.session.searches.playback.step

    def _set_speed(self, control: Any) -> None:
        self.session.searches.set_speed(int(control.value))

    def refresh(self, changed: set[Topic]) -> None:
        session, playback = self.session, self.session.searches.playback
        is_early = playback.is_playing and time.monotonic() < self._worded_at + READING_PACE
        if changed == {"step"} and is_early and by_id("play").ariaLabel == "Pause":
            by_id("scrub").value = playback.step
        elif changed & {"step", "answer"}:
            self._worded_at = time.monotonic()
            self._show_transport()
            self._show_step(session.searches.active)
            self._show_node()
        elif "hover" in changed:
            self._show_node()

    def _show_node(self) -> None:
        session, chip = self.session, by_id("cell")
        chip.hidden = session.tools.hover is None
        if session.tools.hover is not None:
            heading, facts = self.stage.view.describe(session.tools.hover)
            set_text("cell-name", heading)
            set_text("cell-facts", facts)
            # It gets out of the way of the node that it describes.
            _, y = self.stage.screen_point(session.tools.hover, session.tools.hovered_pane)
            chip.className = "cell above" if y > self.stage.size[1] - CHIP_ROOM else "cell"

    def _show_transport(self) -> None:
        playback = self.session.searches.playback
        by_id("scrub").max, by_id("scrub").value = playback.steps, playback.step
        if js.document.activeElement.id != "step" or not playback.is_playing:
            by_id("step").value = playback.step
        by_id("play").ariaLabel = "Pause" if playback.is_playing else "Play"
        set_text("steps", str(playback.steps))
        set_text("rate", f"{playback.rate:,.{int(playback.rate < 1)}f} steps/s")

    def _show_step(self, shown: ShownSearch | None) -> None:
        session, replay = self.session, shown.replay if shown else None
        sentence = narration.step_sentence(shown) if shown else ""
        set_text("sentence", sentence)
        by_id("sentence").parentElement.hidden = not sentence and shown is not None
        is_paused = replay and not replay.is_finished and not session.searches.playback.is_playing
        by_id("step-code").hidden = not is_paused or session.code.is_open
        head, length = replay.queue(QUEUE_ROWS) if replay else ([], 0)
        by_id("queue").hidden = not head
        has_compass = getattr(session.scene.world, "tiling", "") == "square"
        rows = inspecting.queue_rows(head, has_compass)
        rows += [["\N{NO-BREAK SPACE}"] * 4] * (QUEUE_ROWS - len(rows))
        for cells, texts in zip(self._cells, rows, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                cell.textContent = text
        if replay:
            self._queue_heading.textContent = inspecting.queue_heading(replay)
        set_text("queue-caption", inspecting.queue_caption(shown, head, length) if shown else "")
