"""Keeps the page in step with the scene's lesson, and with its quiz.

After each event `follow` looks at how things stand, so nothing else need know of either.
"""

from typing import Any

from pathcore import OPTIONS, Graph
from pathcore.checking.heuristics import check_heuristic
from workbench.model.changes import Changes
from workbench.model.code.state import CodeState
from workbench.model.editing.tools import Tools
from workbench.model.learning.progress import Progress
from workbench.model.learning.quiz import Quiz
from workbench.model.notice import Notices
from workbench.model.search.searches import Searches
from workbench.model.storage.courses import Courses
from workbench.model.storage.document import Change, Document

NO_COURSE = "This scene belongs to a lesson that is not here. To see it, open its course's file."


class Learning:
    def __init__(
        self,
        document: Document,
        changes: Changes,
        notices: Notices,
        courses: Courses,
        searches: Searches,
        tools: Tools,
        code: CodeState,
    ) -> None:
        self._document, self._touch, self._say = document, changes.touch, notices.say
        self._courses, self._searches, self._tools, self._code = courses, searches, tools, code
        self.progress: Progress | None = None
        self.quiz: Quiz | None = None
        self._lesson_id, self._is_opened = "", True
        document.listeners.append(self._note)

    def _note(self, change: Change) -> None:
        self._is_opened |= change.is_opened
        if self.progress and change.is_edit and not change.is_opened:
            self.progress.has_edited = True

    def follow(self, place: tuple[int, ...] = ()) -> None:
        """`place` is where to go on in a lesson that has just been opened again."""
        if self._is_opened or self._document.scene.lesson != self._lesson_id:
            self._enter(place)
        self._hold_quiz()
        if self.progress and not self.progress.is_step_done:
            self._watch(self.progress)
        # With the tools out of sight, a click is an answer or nothing.
        progress, tools = self.progress, self._tools
        takes_clicks = bool(self.quiz and not self.quiz.is_over) or bool(
            progress and (progress.wants("picked") or "tools" not in progress.lesson.show)
        )
        if takes_clicks and not tools.on_node:
            tools.ask_for_node(self.pick)
        elif not takes_clicks and tools.on_node == self.pick:
            tools.stop_waiting()

    # The lesson

    @property
    def place(self) -> tuple[int, ...]:
        return (self.progress.index, *sorted(self.progress.done)) if self.progress else ()

    def begin_afresh(self) -> None:
        self._lesson_id = ""

    def _enter(self, place: tuple[int, ...]) -> None:
        """A counterexample is another scene of the same lesson, and keeps the student's place."""
        id = self._document.scene.lesson
        lesson, self._is_opened = self._courses.lesson(id), False
        if id != self._lesson_id:
            self._lesson_id, self.progress = id, Progress(lesson) if lesson else None
            if self.progress:
                self._resume(self.progress, place)
            elif id:
                self._say(NO_COURSE)
        if lesson and lesson.starter and not self._code.own:
            self._code.attempt(lesson.draft_name, lesson.starter, lesson.promise)
        self._touch("lesson")

    def _resume(self, progress: Progress, place: tuple[int, ...]) -> None:
        """Where the student was. A link that was shared during a quiz opens at that."""
        steps, is_quiz = progress.lesson.steps, self._document.scene.predict
        quizzes = [index for index, step in enumerate(steps) if "predicted" in step.until]
        if place and place[0] < len(steps):
            progress.done = set(place[1:])
            self.go_to(place[0])
        elif quizzes and (is_quiz or quizzes[0] == 0):
            self.go_to(quizzes[0])

    def _watch(self, progress: Progress) -> None:
        """Playback is kept at the moment that the step's words are about."""
        step, searches = progress.step, self._searches
        is_away = searches.playback.is_playing or searches.playback.step != step.at
        if progress.holds_playback and is_away and step.at is not None:
            searches.seek(step.at)
        if self._is_done(progress):
            progress.done.add(progress.index)
            if "step" in step.until:
                searches.seek(step.until["step"])
            if progress.is_finished:
                self._courses.tick(progress.lesson.id)
            self._touch("lesson")

    def go_to(self, index: int) -> None:
        if not (progress := self.progress):
            return
        progress.go_to(index)
        if progress.wants("predicted") != self._document.scene.predict:
            self._document.change(predict=progress.wants("predicted"))
        if progress.step.at is not None:
            self._searches.seek(progress.step.at)
        self._touch("lesson")

    def _is_done(self, progress: Progress) -> bool:
        """Figures count only once they are of the scene as it stands."""
        if self._searches.solver.is_busy or self._document.stroke:
            return False
        return all(self._holds(progress, *wanted) for wanted in progress.step.until.items())

    def _holds(self, progress: Progress, fact: str, wanted: Any) -> bool:
        scene, pane = self._document.scene, self._document.panes.current
        playback = self._searches.playback
        shown, own, checked = pane.shown, self._code.own, self._code.checker.checked
        actual: object
        match fact:
            case "step":
                return bool(playback.step >= wanted)
            case "max_cost":
                return bool(shown and shown.result and shown.result.cost <= wanted)
            case "options":
                return all(pane.options.get(n, OPTIONS[n].default) == v for n, v in wanted.items())
            case "admissible" | "consistent" if isinstance(scene.world, Graph):
                actual = getattr(check_heuristic(scene.world, scene.goals), fact)
            case "optimal" if shown and shown.gap is not None:
                actual = abs(shown.gap) < 1e-6
            case _:
                actual = {
                    "algorithm": pane.method,
                    "mode": scene.mode,
                    "show_field": scene.show_field,
                    "ended": playback.is_at_end and playback.steps > 0,
                    "picked": progress.picked,
                    "edited": progress.has_edited,
                    "predicted": bool(self.quiz and self.quiz.is_complete),
                    "own_heuristic": bool(pane.setup.expression and shown and shown.result),
                    "walking": self._searches.walker is not None,
                    "ran": bool(own and not own.program.held),
                    "passed": bool(checked and checked.passed),
                }.get(fact)
        return bool(actual == wanted)

    # The quiz

    def pick(self, node: Any) -> None:
        if self.quiz and not self.quiz.is_over:
            self.quiz.pick(node)
            self._searches.seek(self.quiz.step)
        elif self.progress and self.progress.wants("picked"):
            self.progress.picked = node
        self._touch("lesson")

    def give_up(self) -> None:
        if self.quiz:
            self.quiz.give_up()
            self._touch("lesson")

    def predict_again(self) -> None:
        self.quiz = None

    def _hold_quiz(self) -> None:
        """Until it is over, playback stays at the quiz's step, whatever asks for another."""
        shown, playback = self._searches.active, self._searches.playback
        replay = shown.replay if shown and self._document.scene.predict else None
        is_new = replay is not (self.quiz and self.quiz.replay)
        if is_new:
            self.quiz = Quiz(replay) if replay else None
            self._touch("lesson")
        if quiz := self.quiz:
            has_moved = playback.is_playing or playback.is_part_way or playback.step != quiz.step
            if is_new or (has_moved and not quiz.is_over):
                self._searches.seek(quiz.step)
