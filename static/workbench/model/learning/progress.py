"""How far the student has got in a lesson."""

from typing import Any

from pathcore.checking.courses import Lesson, Step


class Progress:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.index = lesson, 0
        self.done: set[int] = set()  # the steps
        self.picked: Any = None  # since this step began
        self.has_edited = False  # likewise

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_step_done(self) -> bool:
        return self.index in self.done

    @property
    def is_finished(self) -> bool:
        """A step that only gives words is never in the way."""
        steps = self.lesson.steps
        needed = {index for index, step in enumerate(steps) if step.until} or {len(steps) - 1}
        return needed <= self.done

    @property
    def holds_playback(self) -> bool:
        return self.wants("picked") and self.step.at is not None

    def wants(self, fact: str) -> bool:
        return fact in self.step.until and not self.is_step_done

    def go_to(self, index: int) -> None:
        self.index, self.picked, self.has_edited = index, None, False
