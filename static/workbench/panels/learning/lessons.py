"""The list of lessons and exercises: those of any teacher's course, and then ours."""

from itertools import groupby
from typing import Any

from pathcore.checking.courses import Course, Lesson
from pathcore.formats.guarded import inside
from workbench.dom import Events, button, element, hint, icon, row
from workbench.panels.panel import Panel


class Lessons(Panel):
    def bind(self, events: Events) -> None:
        events.on("click", lessons=self._list, lesson=self._open, remove_course=self._remove)

    def add_course(self, name: str, data: bytes) -> None:
        with inside(name):
            self.session.courses.add(data)
        if self.session.learning:  # the open scene may be of one of its lessons
            self.session.learning.begin_afresh()
        self._list()

    def _open(self, control: Any) -> None:
        self.dialog.close()
        self.session.open_lesson(control.value)

    def _remove(self, control: Any) -> None:
        self.session.courses.opened.delete(control.value)
        self._list()

    def _list(self, _: Any = None) -> None:
        courses = self.session.courses
        parts = [part for each in [*courses.of_teachers, courses.ours] for part in self._of(each)]
        note = hint("Has your teacher given you a course as a .toml file? Choose it under Open.")
        self.dialog.show("Lessons", *parts, note, wide=True)

    def _of(self, course: Course) -> list[Any]:
        parts = []
        if course.key:
            remove = button("remove_course", "Remove", value=course.key, title="Your code stays")
            title = element("h3", course.title, class_="grow", dir="auto")
            parts.append(row(title, *[remove] * bool(self.session.courses.opened.get(course.key))))
        for track, lessons in groupby(course.lessons.values(), lambda lesson: lesson.track):
            parts += [element("h3", track, class_="heading", dir="auto")] if track else []
            cards = (self._card(number, lesson) for number, lesson in enumerate(lessons, 1))
            parts.append(element("div", *cards, class_="cards course"))
        return parts

    def _card(self, number: int, lesson: Lesson) -> Any:
        parts = [
            element("span", f"{number}. {lesson.title}", dir="auto"),
            element("span", lesson.teaser, class_="hint", dir="auto"),
        ]
        if lesson.starter:
            parts.insert(0, element("span", icon("code"), "Exercise", class_="exercise"))
        elif not lesson.course:
            parts.insert(0, element("img", src=f"static/lessons/{lesson.name}.svg", alt=""))
        if self.session.courses.has_tick(lesson.id):
            parts.append(
                element("i", icon("tick"), class_="tick", role="img", aria_label="Finished")
            )
        return button("lesson", *parts, value=lesson.id, id=f"lesson-{lesson.id}")
