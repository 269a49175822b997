"""The exercises, read from static/exercises.toml."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

from pathcore import Scene
from pathcore.checking.promise import Promise
from workbench.model.lessons import STATIC, Lesson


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


@cache
def exercises() -> dict[str, Exercise]:
    entries = tomllib.loads((STATIC / "exercises.toml").read_text(encoding="utf-8"))
    return {name: Exercise(name, **entry) for name, entry in entries.items()}
