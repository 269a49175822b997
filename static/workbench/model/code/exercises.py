"""The exercises, read from static/exercises.toml."""

import tomllib
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pathcore import Scene
from pathcore.checking.promise import Promise
from workbench.model.lessons import STATIC, Lesson

if TYPE_CHECKING:
    from workbench.model.session import Session


class Exercise(NamedTuple):
    name: str
    title: str
    teaser: str
    text: str
    task: str
    starter: str
    setup: dict[str, Any]
    aim: str  # what Check holds it to

    @property
    def draft_name(self) -> str:
        return self.name.replace("-", "_")

    @property
    def promise(self) -> Promise:
        return Promise(self.aim, starter=self.name)

    def scene(self) -> Scene:
        return Lesson(*self[:5], self.setup).scene()

    def open(self, session: "Session") -> None:
        """With the user's own attempt, if they have made one."""
        session.open(self.scene())
        for attempt in session.code.saved():
            if attempt.promise.starter == self.name and attempt.text != self.starter:
                return session.code.open_draft(attempt.id)
        return session.code.begin(self.draft_name, self.starter, self.promise)


@cache
def exercises() -> dict[str, Exercise]:
    entries = tomllib.loads((STATIC / "exercises.toml").read_text(encoding="utf-8"))
    return {name: Exercise(name, **entry) for name, entry in entries.items()}
