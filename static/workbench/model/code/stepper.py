"""The line of the active pane's search that the Code view is on.

A place is a step of the replay, and an index among the lines that lead from it to the next step.
The worker finds one step's lines at a time.
"""

from pathcore.core.replay import Replay
from workbench.model.changes import Changes
from workbench.model.code.messages import Lines, Moment, Watch
from workbench.model.search.messages import Call, Done
from workbench.model.search.searches import Searches
from workbench.model.search.shown import ShownSearch
from workbench.model.search.solver import Job
from workbench.model.storage.document import Document

STEPS_KEPT = 20


class Stepper:
    def __init__(self, document: Document, changes: Changes, searches: Searches) -> None:
        self._document, self._touch, self._searches = document, changes.touch, searches
        self.moment: Moment | None = None
        self.place: tuple[int, int] | None = None  # a negative index counts from the end
        self._shown: ShownSearch | None = None
        self._lines: dict[int, Lines] = {}  # by step
        self._is_entering = False  # go on to the line after the expansion, once the lines are in

    @property
    def replay(self) -> Replay | None:
        """The replay to step through, unless it is one that cannot be run again."""
        searches = self._searches
        shown = searches.active
        if shown is None or shown.searched.is_repair or searches.walker:
            return None
        return shown.replay

    @property
    def lines(self) -> Lines | None:
        return self._lines.get(self.place[0]) if self.place else None

    def follow(self) -> None:
        """Go to the step that playback is on, after it has moved or the search has changed."""
        searches, replay = self._searches, self.replay
        if searches.active is not self._shown:
            self._shown, self._lines, self.moment = searches.active, {}, None
        self._is_entering = False
        if replay and not replay.is_finished and not searches.playback.is_playing:
            self._go(replay.step, 0)
        elif self.place:
            self.leave()

    def leave(self) -> None:
        self.place = self.moment = None
        self._searches.solver.drop_errand("Stepping")
        self._touch("code")

    def move(self, lines: int) -> None:
        """One line on, or one back. From the end of the search, on is back to its first line."""
        if not (replay := self.replay):
            return
        if self.place:
            step, index = self.place
        elif replay.is_finished and lines > 0:
            self._go(0, 0)
            return
        else:
            step, index = max(replay.step, replay.is_finished), 0
        crosses = (index + lines < 0) != (index < 0)
        self._go(step + lines * crosses, index + lines)

    def step_over(self) -> None:
        """On to the next line that is not inside a call made by this one."""
        if not (self.place and self.moment and self.lines):
            return self.move(1)
        (step, index), depth = self.place, len(self.moment.calls)
        later = list(enumerate(self.lines.moments))[index + 1 :]
        ahead = next((at for at, moment in later if len(moment.calls) <= depth), None)
        return self._go(step + 1, 0) if ahead is None else self._go(step, ahead)

    def enter(self, step: int) -> None:
        """Stop inside this step, just as its node has been expanded."""
        if not self.replay:
            return self._searches.seek(step)
        self._is_entering = True
        return self._go(step - 1, 0)

    def _go(self, step: int, index: int) -> None:
        replay = self.replay
        assert replay
        self._touch("step", "map", "code")
        if step >= max(replay.recording.steps, 1):
            self._searches.playback.seek(replay.recording.steps)
            return self.leave()
        self.place = step, index = (step, index) if step >= 0 else (0, 0)
        if (lines := self._lines.get(step)) is None:
            self._searches.playback.seek(step)
            return self._ask(step, replay)
        count = len(lines.moments)
        if self._is_entering:
            self._is_entering, before = False, replay.recording.ends[step]
            index = next((at for at, m in enumerate(lines.moments) if m.events > before), count)
        if index >= max(count, 1):
            return self._go(step + 1, index - max(count, 1))
        if index < -max(count, 1):
            return self._go(step - 1, index + max(count, 1))
        index %= max(count, 1)
        self.place, self.moment = (step, index), lines.moments[index] if count else None
        self._searches.playback.seek(step)
        if self.moment and index:
            replay.wind_part_way(self.moment.events)
        return None

    def _ask(self, step: int, replay: Replay) -> None:
        shown, recording = self._shown, replay.recording
        is_last = step + 1 >= recording.steps and not recording.is_cut
        first = int(recording.ends[step]) if step else None
        last = None if is_last else int(recording.ends[step + 1])

        def request() -> Call | None:
            watch = shown and Watch(self._document.scene, shown.setup, first, last)
            return Call("workbench.worker.lines:lines_of", (watch,)) if watch else None

        def receive(_: Call, done: Done) -> None:
            if shown is not self._shown or not self.place or not self.replay:
                return
            if done.value:
                self._lines = dict(list(self._lines.items())[-STEPS_KEPT:]) | {step: done.value}
                self._go(*self.place)
            else:
                self.leave()

        self._searches.solver.add_errand("Stepping", Job(request, receive))
