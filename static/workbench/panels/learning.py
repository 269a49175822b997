"""The list of lessons and exercises, and the open one's words above the map."""

from typing import Any

from workbench.dom import Events, button, by_id, element, fill, icon, row
from workbench.model.lessons import lessons
from workbench.model.topics import Topic
from workbench.panels.panel import Panel


class Learning(Panel):
    def bind(self, events: Events) -> None:
        self._shown = ""
        events.on(
            "click",
            lessons=self._list,
            lesson=self._open,
            end_lesson=lambda _: self.session.configure(lesson=""),
        )

    def _list(self, _: Any) -> None:
        cards = [
            _card(
                "lesson", number, lesson, element("img", src=f"static/lessons/{name}.svg", alt="")
            )
            for number, (name, lesson) in enumerate(lessons().items(), 1)
        ]
        self.dialog.show(
            "Lessons", element("div", *cards, class_="cards", style="--card:150px"), wide=True
        )

    def _open(self, control: Any) -> None:
        self.session.open(lessons()[control.value].scene())
        self.dialog.close()

    def refresh(self, changed: set[Topic]) -> None:
        name = self.session.scene.lesson
        if name == self._shown:
            return
        self._shown = name
        lesson = lessons().get(name) if name else None
        by_id("lesson").hidden = lesson is None
        if lesson is None:
            return
        names = list(lessons())
        number = names.index(name) + 1
        onward = [
            button("lesson", "Next lesson", value=later, id="next-lesson", class_="outlined")
            for later in names[number : number + 1]
        ]
        close = button("end_lesson", icon("close"), aria_label="Close the lesson")
        heading = row(element("h2", f"{number}. {lesson.title}"), *onward, close)
        task = element("p", element("strong", "Try it. "), lesson.task)
        fill("lesson", [heading, element("p", lesson.text), task])


def _card(action: str, number: int, lesson: Any, *picture: Any) -> Any:
    teaser = element("span", lesson.teaser, class_="hint")
    title = f"{number}. {lesson.title}"
    return button(action, *picture, title, teaser, value=lesson.name, id=f"lesson-{lesson.name}")
