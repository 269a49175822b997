"""Lessons, and each algorithm's page of the docs."""

import re
from typing import Any

import js

from pathcore import InputError
from workbench.dom import Events, button, by_id, element, fill, icon, row
from workbench.model.lessons import lessons
from workbench.model.topics import Topic
from workbench.panels.panel import Panel

ALGORITHM_PAGES = "docs/algorithms/"


class Learning(Panel):
    def bind(self, events: Events) -> None:
        self._shown = ""
        events.on(
            "click", lessons=self._list, lesson=self._open, end_lesson=self._end, about=self._about
        )

    def _list(self, _: Any) -> None:
        cards = [
            button(
                "lesson",
                element("img", src=f"static/lessons/{lesson.name}.svg", alt=""),
                f"{number}. {lesson.title}",
                element("span", lesson.teaser, class_="hint"),
                value=lesson.name,
                id=f"lesson-{lesson.name}",
            )
            for number, lesson in enumerate(lessons().values(), 1)
        ]
        self.dialog.show(
            "Lessons", element("div", *cards, class_="cards", style="--card:150px"), wide=True
        )

    def _open(self, control: Any) -> None:
        self.session.open(lessons()[control.value].scene())
        self.dialog.close()

    def _end(self, _: Any) -> None:
        self.session.scene.lesson = ""
        self.session.commit(is_edit=False)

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

    async def _about(self, link: Any) -> None:
        response = await js.fetch(link.href)
        if not response.ok:
            raise InputError(
                f"That page of the docs could not be loaded (status {response.status})."
            )
        heading, *blocks = (await response.text()).strip().split("\n\n")
        self.dialog.show(heading.lstrip("# ").replace("\\", ""), *map(_block, blocks))


def _block(text: str) -> Any:
    """The little Markdown that those pages use: a picture, or a paragraph with bold and code."""
    if picture := re.fullmatch(r"!\[(.*)\]\((.*)\)", text):
        return element("img", alt=picture[1], src=ALGORITHM_PAGES + picture[2])
    parts = []
    for part in re.split(r"(\*\*.+?\*\*|`.+?`)", text.replace("\n", " ")):
        tag = "strong" if part.startswith("**") else "code" if part.startswith("`") else ""
        parts.append(element(tag, part.strip("*`")) if tag else part.replace("\\*", "*"))
    return element("p", *parts)
