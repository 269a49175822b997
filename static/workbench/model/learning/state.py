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

    def follow(self) -> None:
        if self._is_opened or self._document.scene.lesson != self._lesson_id:
            self._enter()
        self._hold_quiz()
        progress, tools = self.progress, self._tools
        if progress and not progress.is_step_done and self._is_done(progress):
            progress.done.add(progress.index)
            if progress.is_finished:
                self._courses.tick(progress.lesson.id)
            self._touch("lesson")
        is_asking = bool(
            (self.quiz and not self.quiz.is_over) or (progress and progress.wants("picked"))
        )
        if is_asking != (tools.on_node == self.pick):
            tools.ask_for_node(self.pick) if is_asking else tools.stop_waiting()

    # The lesson

    def begin_afresh(self) -> None:
        self._lesson_id = ""

    def _enter(self) -> None:
        """A counterexample is another scene of the same lesson, and keeps the student's place."""
        id, lesson = self._document.scene.lesson, self._courses.lesson(self._document.scene.lesson)
        self._is_opened = False
        if id != self._lesson_id or (lesson and not self.progress):
            self._lesson_id, self.progress = id, Progress(lesson) if lesson else None
            if id and not lesson:
                self._say(NO_COURSE)
            elif lesson and lesson.steps[0].until.get("predicted"):
                self.go_to(0)
        has_tools = not lesson or "tools" in lesson.show
        self._tools.choose(self._tools.first_tool if has_tools else "@inspect")
        if lesson and lesson.starter and not self._code.own:
            self._code.attempt(lesson.draft_name, lesson.starter, lesson.promise)
        self._touch("lesson")

    def go_to(self, index: int) -> None:
        if not (progress := self.progress):
            return
        progress.go_to(index)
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
        scene, pane, playback = (
            self._document.scene,
            self._document.panes.current,
            self._searches.playback,
        )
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
        elif self.progress:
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
