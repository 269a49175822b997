"""The list of lessons and exercises, and the open one's words."""

from typing import Any

import js

from workbench.dom import Events, button, by_id, element, fill, icon, row
from workbench.model.changes import Topic
from workbench.model.lessons import lessons
from workbench.panels.panel import Panel

SHORT_SCREEN = "(max-height: 520px) and (min-width: 561px) and (orientation: landscape)"


class Learning(Panel):
    def bind(self, events: Events) -> None:
        self._shown = ""
        self._short_screen = js.matchMedia(SHORT_SCREEN)
        events.on("click", lessons=self._list, lesson=self._open, end_lesson=self._end)

    def _list(self, _: Any) -> None:
        to_watch = [
            _card("lesson", lesson, element("img", src=f"static/lessons/{name}.svg", alt=""))
            for name, lesson in lessons().items()
        ]
        to_write = [_card("learning.code:exercise", exercise) for exercise in _exercises().values()]
        self.dialog.show(
            "Lessons and exercises",
            element("div", *to_watch, class_="cards course"),
            element("h3", "Exercises: write the search yourself", class_="heading"),
            element("div", *to_write, class_="cards course"),
            wide=True,
        )

    def _open(self, control: Any) -> None:
        self.session.code.hide()  # on a small screen it hides the controls that lessons name
        self.session.document.open(lessons()[control.value].scene())
        self.dialog.close()

    def _end(self, _: Any) -> None:
        self.session.document.change(lesson="")
        by_id("map").focus()  # the button that had the focus is going

    def refresh(self, changed: set[Topic]) -> None:
        if changed & {"scene", "layout", "code"}:
            self._place()
        if (name := self.session.scene.lesson) != self._shown:
            self._shown = name
            self._show(name)

    def _place(self) -> None:
        """On a short screen the map needs the height, so the words join the side panel."""
        is_beside = self._short_screen.matches and not self.session.code.is_open
        lesson, home = by_id("lesson"), by_id("side" if is_beside else "words")
        if not home.contains(lesson):
            home.prepend(lesson)

    def _show(self, name: str) -> None:
        course = _course_of(name) if name else {}
        by_id("lesson").hidden = name not in course
        if name not in course:
            return
        lesson, names = course[name], list(course)
        action, label = (
            ("lesson", "lesson") if course is lessons() else ("learning.code:exercise", "exercise")
        )
        onward = [
            button(action, f"Next {label}", value=later, id="next-lesson", class_="outlined")
            for later in names[names.index(name) + 1 :][:1]
        ]
        close = button("end_lesson", icon("close"), aria_label=f"Close the {label}")
        heading = row(element("h2", _numbered(lesson)), *onward, close)
        task = element("p", element("strong", "Try it. "), lesson.task)
        fill("lesson", [heading, element("p", lesson.text), task])
        by_id("lesson").scrollTop = 0


def _exercises() -> dict[str, Any]:
    from workbench.model.code.exercises import exercises  # most visits never need them

    return exercises()


def _course_of(name: str) -> dict[str, Any]:
    return lessons() if name in lessons() else _exercises()


def _numbered(lesson: Any) -> str:
    return f"{list(_course_of(lesson.name)).index(lesson.name) + 1}. {lesson.title}"


def _card(action: str, lesson: Any, *picture: Any) -> Any:
    words = _numbered(lesson), element("span", lesson.teaser, class_="hint")
    return button(action, *picture, *words, value=lesson.name, id=f"lesson-{lesson.name}")
