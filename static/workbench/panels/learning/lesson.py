"""The open lesson's step, and the quiz's question."""

import re
from typing import Any

import js

from pathcore.world.world import label_of
from workbench.dom import Events, button, by_id, element, fill, icon, row
from workbench.model.changes import Topic
from workbench.model.learning.progress import Progress
from workbench.model.learning.quiz import Quiz
from workbench.model.learning.state import Learning
from workbench.model.search.inspecting import queue_rows
from workbench.panels.panel import Panel

SHORT_SCREEN = "(max-height: 520px) and (min-width: 561px) and (orientation: landscape)"
MOST_LISTED = 200  # of the open list


class LearningPanel(Panel):
    @property
    def learning(self) -> Learning:
        assert self.session.learning
        return self.session.learning


class LessonWords(LearningPanel):
    def bind(self, events: Events) -> None:
        self._drawn: object = None
        self._short_screen = js.matchMedia(SHORT_SCREEN)
        events.on("click", end_lesson=self._end)
        events.on("click", lesson_step=lambda control: self.learning.go_to(int(control.value)))

    def _end(self, _: Any) -> None:
        self.session.document.change(lesson="", predict=False)
        by_id("map").focus()  # the button that had the focus is going

    def refresh(self, changed: set[Topic]) -> None:
        if not changed & {"lesson", "layout", "code"}:
            return
        self._place()
        progress, is_editing = self.learning.progress, self.session.code.is_open
        state = progress and (progress, progress.index, progress.is_step_done, progress.picked)
        if (state, is_editing) == self._drawn:
            return
        self._drawn, body = (state, is_editing), js.document.body
        by_id("lesson").hidden = not progress
        body.toggleAttribute("data-held", bool(progress and progress.holds_playback))
        if progress:
            body.dataset.lesson = " ".join(progress.lesson.show)
            _refill("lesson", [self._heading(progress), *self._words(progress)])
        else:
            body.removeAttribute("data-lesson")

    def _place(self) -> None:
        """On a short screen the map needs the height, so the words join the side panel."""
        has_side = not (self.session.code.is_open or self.stage.is_embedded)
        is_beside = self._short_screen.matches and has_side
        home = by_id("side" if is_beside else "words")
        if not home.contains(by_id("lesson")):
            home.prepend(by_id("lesson"), by_id("quiz"))

    def _heading(self, progress: Progress) -> Any:
        lesson, index, count = progress.lesson, progress.index, len(progress.lesson.steps)
        parts = [element("h2", lesson.title, dir="auto")]
        if count > 1:
            back = button(
                "lesson_step", icon("back"), value=index - 1, disabled=not index,
                id="step-before", aria_label="The step before",
            )  # fmt: skip
            parts += [element("span", f"{index + 1} of {count}", class_="hint"), back]
        look = "primary" if progress.is_step_done else "outlined"
        if index + 1 < count:
            label = "Next" if progress.is_step_done else "Skip"
            parts.append(button("lesson_step", label, value=index + 1, id="next-step", class_=look))
        elif later := self.session.courses.after(lesson):
            action = "learning.lessons:lesson"
            parts.append(
                button(action, "Next lesson", value=later.id, id="next-lesson", class_=look)
            )
        return row(*parts, button("end_lesson", icon("close"), aria_label="Close the lesson"))

    def _words(self, progress: Progress) -> list[Any]:
        step, lesson, is_done = progress.step, progress.lesson, progress.is_step_done
        parts = [_paragraph(step.text)] if step.text else []
        if is_done and (step.until or step.then):
            outcome = _paragraph(step.then or step.task, icon("tick"), class_="done", role="status")
            return [*parts, outcome]
        if step.task:
            parts.append(
                _paragraph(
                    step.task, element("strong", element("bdi", "Try it."), " "), class_="task"
                )
            )
        if progress.picked is not None:
            wrong = f"It is not {label_of(progress.picked)}. {step.hint}"
            parts.append(_paragraph(wrong, class_="wrong", role="status"))
        elif step.hint:
            parts.append(element("details", element("summary", "Hint"), _paragraph(step.hint)))
        if lesson.starter and not self.session.code.is_open:
            parts.append(row(button("learning.code:show_code", "Show my code", class_="outlined")))
        return parts


class QuizWords(LearningPanel):
    def bind(self, events: Events) -> None:
        self._nodes: list[Any] = []  # that the rows of its table stand for
        events.on(
            "click",
            pick=lambda control: self.learning.pick(self._nodes[int(control.value)]),
            give_up=lambda _: self.learning.give_up(),
            predict_again=lambda _: self.learning.predict_again(),
            end_quiz=lambda _: self.session.document.change(predict=False),
        )

    def refresh(self, changed: set[Topic]) -> None:
        if not changed & {"lesson", "scene"}:
            return
        quiz, scene = self.learning.quiz, self.session.scene
        is_waiting = scene.predict and not self.session.searches.active
        is_asking = is_waiting or bool(quiz and not quiz.is_over)
        by_id("quiz").hidden = not quiz
        if quiz:
            _refill("quiz", self._words(quiz))
            _refill("choices", self._table(quiz) * (not quiz.is_over))
        js.document.body.toggleAttribute("data-asking", is_asking)

    def _words(self, quiz: Quiz) -> list[Any]:
        session, score = self.session, f"{quiz.right} of {quiz.asked} right"
        close = button("end_quiz", icon("close"), aria_label="Leave the quiz")
        if quiz.is_over:
            parts = [
                element("h2", f"Your score: {score}", id="score"),
                button("predict_again", "Again", id="quiz-action", class_="outlined"),
            ]
        else:
            title, noun = session.panes.current.algorithm.title, session.scene.world.noun
            parts = [
                element("h2", f"{title}: which {noun} is expanded next?"),
                element("span", score * bool(quiz.asked), id="score", class_="hint"),
                button("give_up", "Finish", id="quiz-action", class_="outlined"),
            ]
        look = "done" if quiz.was_right else "wrong"
        feedback = quiz.feedback or "Pick it in the picture, or in the open list." * (
            not quiz.is_over
        )
        return [
            row(*parts, *[close] * (not session.scene.lesson)),
            element("p", feedback, id="feedback", class_=look * bool(quiz.feedback), role="status"),
        ]

    def _table(self, quiz: Quiz) -> list[Any]:
        waiting = quiz.waiting[:MOST_LISTED]
        self._nodes = [facts.node for facts in waiting]
        rows = [
            element(
                "tr",
                element("td", button("pick", name, value=at, id=f"choice-{at}", class_="outlined")),
                *(element("td", text) for text in figures),
            )
            for at, (name, *figures) in enumerate(queue_rows(waiting, has_compass=False))
        ]
        headings = (element("th", text, scope="col") for text in ("Oldest first", *"ghf"))
        return [element("thead", element("tr", *headings)), element("tbody", *rows)] * bool(rows)


def _refill(id: str, children: list[Any]) -> None:
    """If the button that had the keyboard is gone, the one that leads on takes it."""
    had_focus = js.document.activeElement.closest("#words, .lesson, #choices")
    fill(id, children)
    if had_focus and js.document.activeElement == js.document.body:
        (by_id(id).querySelector(".primary, .outlined") or by_id("map")).focus()


def _paragraph(text: str, *before: Any, **attributes: object) -> Any:
    """What stands between backticks is set as code. All of it goes in as text."""
    parts = [element("code", part) if at % 2 else part for at, part in enumerate(text.split("`"))]
    # The browser would go by the first letter, and Arabic about A* may well begin with "A*".
    is_reversed = len(re.findall("[\u0590-\u08ff]", text)) > len(re.findall("[A-Za-z]", text)) / 2
    return element("p", *before, *parts, dir="rtl" if is_reversed else "ltr", **attributes)
