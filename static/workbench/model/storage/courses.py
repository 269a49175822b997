"""The courses that the page has, and the lessons that are finished in this browser."""

import json
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from pathcore import InputError
from workbench.model.opening import STATIC, static_table
from workbench.model.storage.store import Record, Storage, StorageError, Store

if TYPE_CHECKING:  # the first screen needs no course, so the reader is imported late
    from pathcore.checking.courses import Course, Lesson

PREFIX, TICK_PREFIX = "pathcore.course.", "pathcore.tick."
WELCOME = "/welcome"  # has a tick once the first lesson has been offered
PUBLISHED = STATIC / "course.published"  # by `pathcore site --course`


class Courses:
    def __init__(self, storage: Storage) -> None:
        self._storage, self.opened = storage, Store(storage, PREFIX)
        self._ticks: set[str] = set()  # of this tab, in case the browser will not save them

    @cached_property
    def ours(self) -> "Course":
        from pathcore.checking.courses import course_in

        return course_in(static_table("course.toml"), is_ours=True)

    @property
    def of_teachers(self) -> "list[Course]":
        """The site's own comes first, and takes the place of a file with the same title."""
        texts = [PUBLISHED.read_text(encoding="utf-8")] if PUBLISHED.exists() else []
        by_key: dict[str, Course] = {}
        for text in [*texts, *(record.text for record in self.opened.all())]:
            with suppress(InputError):  # it stays in the store: a newer pathcore may have saved it
                by_key.setdefault((course := _course_from(text)).key, course)
        return list(by_key.values())

    def lesson(self, id: str) -> "Lesson | None":
        key, _, name = id.rpartition("/")
        courses = [] if not name else self.of_teachers if key else [self.ours]
        return next((each.lessons.get(name) for each in courses if each.key == key), None)

    def after(self, lesson: "Lesson") -> "Lesson | None":
        course = next((each for each in self.of_teachers if each.key == lesson.course), self.ours)
        names = list(course.lessons)
        later = names[names.index(lesson.name) + 1 :] if lesson.name in names else []
        return course.lessons[later[0]] if later else None

    def add(self, data: bytes) -> None:
        """A course's file, in place of an earlier one with the same title."""
        from pathcore.checking.courses import read_course

        course = _course_from(text := json.dumps(read_course(data)))
        earlier = self.opened.get(course.key)
        self.opened.save(
            Record(course.key, course.title, text, earlier.revision if earlier else "")
        )

    def has_tick(self, id: str) -> bool:
        return id in self._ticks or TICK_PREFIX + id in self._storage

    def tick(self, id: str) -> None:
        self._ticks.add(id)
        with suppress(StorageError):
            self._storage[TICK_PREFIX + id] = "1"


@lru_cache(maxsize=16)
def _course_from(text: str) -> "Course":
    from pathcore.checking.courses import course_in

    return course_in(json.loads(text))
