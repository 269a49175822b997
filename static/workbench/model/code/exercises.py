"""The exercises, read from static/exercises.toml."""

import tomllib
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pathcore import Scene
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
    is_guided: bool = False  # its answer must use the heuristic

    @property
    def draft_name(self) -> str:
        return self.name.replace("-", "_")

    def scene(self) -> Scene:
        return Lesson(*self[:5], self.setup).scene()

    def open(self, session: "Session") -> None:
        """With the user's own attempt, if they have made one."""
        session.open(self.scene())
        attempts = [draft for draft in session.drafts.all() if exercise_in(draft.name) is self]
        if attempts and attempts[0].text != self.starter:
            session.code.open_draft(attempts[0].id)
        else:
            session.code.begin(self.draft_name, self.starter)


@cache
def exercises() -> dict[str, Exercise]:
    entries = tomllib.loads((STATIC / "exercises.toml").read_text(encoding="utf-8"))
    return {name: Exercise(name, **entry) for name, entry in entries.items()}


def exercise_in(draft_name: str) -> Exercise | None:
    return next((e for e in exercises().values() if draft_name.startswith(e.draft_name)), None)
