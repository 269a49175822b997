"""A course: lessons and exercises in one TOML file. docs/courses.md describes it."""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from pathcore.checking.heuristics import check_heuristic
from pathcore.checking.promise import AIMS, Promise
from pathcore.errors import InputError
from pathcore.formats.guarded import inside, past_limit
from pathcore.formats.scene import Scene
from pathcore.formats.setups import scene_from
from pathcore.formats.stored.fields import SCENE_FIELDS
from pathcore.formats.stored.values import (
    FLAG,
    TEXT,
    WHOLE,
    Codec,
    as_object,
    bad_value,
    list_of,
    number,
    one_of,
    read_fields,
)
from pathcore.world.grid import Grid
from pathcore.world.network import Graph
from pathcore.world.rules import DIAGONAL_RULES
from pathcore.world.world import World

MOST_BYTES, MOST_LESSONS, MOST_PARTS = 1_000_000, 200, 100
CONTROLS = ("figures", "tools", "algorithm", "options", "modes", "code", "heuristic")

Table = dict[str, Any]


@dataclass(frozen=True)
class Step:
    text: str = ""  # one idea
    task: str = ""  # one thing to do
    until: Table = field(default_factory=dict)  # what is true once that is done
    then: str = ""  # is shown when it is done
    hint: str = ""
    at: int | None = None  # the step of the search at which it begins


@dataclass(frozen=True)
class Test:
    """A further map or graph that an answer must get right."""

    scene: Table
    max_expansions: int | None = None
    points: float = 0  # its own. Without any, it is a condition of the exercise's.
    hidden: bool = False  # from the published course


@dataclass(frozen=True)
class Lesson:
    """With `starter` code it is an exercise."""

    name: str
    title: str
    setup: Table
    steps: list[Step]
    course: str = ""  # the key of a teacher's course
    teaser: str = ""
    track: str = ""
    show: tuple[str, ...] = ("figures",)
    starter: str = ""
    like: str = "cheapest"
    diagonals: str | None = None
    points: float = 1
    tests: tuple[Test, ...] = ()

    @property
    def id(self) -> str:
        """In a scene and in a file's comment. It differs from that of any other course's lesson."""
        return f"{self.course}/{self.name}" if self.course else self.name

    @property
    def promise(self) -> Promise:
        return Promise(self.like, self.diagonals, self.id)

    @property
    def draft_name(self) -> str:
        return self.name.replace("-", "_")

    @property
    def most_points(self) -> float:
        return self.points + sum(test.points for test in self.tests)

    def scene(self) -> Scene:
        """A fresh copy each time, for the student to paint on."""
        return replace(scene_from(self.setup), title=self.title, lesson=self.id)


@dataclass(frozen=True)
class Course:
    title: str
    key: str
    lessons: dict[str, Lesson]  # by name, in order

    @property
    def exercises(self) -> dict[str, Lesson]:
        return {name: lesson for name, lesson in self.lessons.items() if lesson.starter}


def read_course(data: bytes) -> Table:
    """The table in a course's file, once everything in it has been tried."""
    if len(data) > MOST_BYTES:
        raise past_limit("bytes", MOST_BYTES)
    try:
        table = tomllib.loads(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError:
        raise InputError("bad-encoding", "The file is not UTF-8. Save it as that.") from None
    except (ValueError, RecursionError) as error:
        raise InputError("broken-toml", "The TOML is broken: {cause}.", cause=str(error)) from None
    for name, lesson in course_in(table).lessons.items():
        with inside(f"[{name}]"):
            _try_out(lesson)
    return table


def for_students(table: Table) -> Table:
    """Without the hidden tests."""
    return {
        name: entry | {"tests": [test for test in entry.get("tests", ()) if not test.get("hidden")]}
        if isinstance(entry, dict) and "tests" in entry
        else entry
        for name, entry in table.items()
    }


def course_in(table: Table, is_ours: bool = False) -> Course:
    """No scene is made until it is wanted."""
    entries = dict(table)
    with inside("title"):
        if not (title := _read(TEXT, entries.pop("title", "")).strip()):
            raise InputError("no-title", 'Begin the course with its name: title = "..."')
    if not 0 < len(entries) <= MOST_LESSONS:
        template = "A course has from 1 to {most} lessons, each a table such as [first-lesson]."
        raise InputError("no-lessons", template, most=MOST_LESSONS)
    key, lessons = "" if is_ours else re.sub(r"[\s/]+", "-", title), {}
    for name, entry in entries.items():
        with inside(f"[{name}]"):
            lessons[name] = _lesson(name, entry, key)
    return Course(title, key, lessons)


def _lesson(name: str, entry: Any, course: str) -> Lesson:
    if not re.fullmatch(r"[^\s/]{1,60}", name):
        raise bad_value(name, "a name of up to 60 characters, with no space or slash")
    given = _fields(entry, _LESSON, needed=("title", "scene"))
    if not given.get("starter") and (stray := given.keys() & _OF_AN_EXERCISE):
        template = "{fields:and} can only be set for an exercise, so give it a starter."
        raise InputError("no-starter", template, fields=sorted(stray))
    steps = [Step(given.pop("text"))] if "text" in given else []
    steps = [*steps, *given.pop("steps", ())] or [Step()]
    if given.get("starter") and not any("passed" in step.until for step in steps):
        last = Step() if steps[-1].until else steps.pop()
        task = last.task or "Write the code, press Run to watch it, and then press Check."
        steps.append(
            replace(last, task=task, until={"passed": True}, then=last.then or "It passed.")
        )
    return Lesson(name, setup=given.pop("scene"), steps=steps, course=course, **given)


def _try_out(lesson: Lesson) -> None:
    """Refuse a step or a test that a right answer could fail."""
    with inside("scene"):
        world = scene_from(lesson.setup).world
    for count, step in enumerate(lesson.steps, 1):
        with inside(f"steps: number {count}: until"):
            _try_step(step.until, world, bool(lesson.starter))
    for count, test in enumerate(lesson.tests, 1):
        with inside(f"tests: number {count}"):
            _try_test(test, lesson.promise)


def _try_step(until: Table, world: World, has_starter: bool) -> None:
    if "picked" in until:
        with inside("picked"):
            world.node(until["picked"], world.noun)
    for facts, is_met, need in (
        ({"ran", "passed"}, has_starter, "a starter"),
        ({"admissible", "consistent"}, isinstance(world, Graph), "a graph"),
    ):
        if not is_met and (stray := sorted(facts & until.keys())):
            raise InputError("never-done", "{fact} needs {need}.", fact=stray[0], need=need)


def _try_test(test: Test, promise: Promise) -> None:
    with inside("scene"):
        scene = scene_from(test.scene)
        steps = len(replace(scene, algorithm="bfs").solve().nodes) - 1  # it refuses a weight, say
        graph, may_use_h = scene.world, promise.aim in ("astar", "cheapest")
        report = check_heuristic(graph, scene.goals) if isinstance(graph, Graph) else None
        if may_use_h and report is not None and report.nodes:
            template = "h is too high at {nodes:and}, so a right A* could fail this test."
            raise InputError("not-admissible", template, nodes=list(report.nodes))
    if test.max_expansions is not None and test.max_expansions < steps:
        with inside("max_expansions"):
            raise bad_value(
                test.max_expansions, f"at least {steps}, the steps of the shortest route"
            )


def _read(codec: Codec, value: Any) -> Any:
    return codec.read(value, _NO_MAP)


def _fields(given: Any, codecs: dict[str, Codec], needed: tuple[str, ...] = ()) -> Table:
    if not isinstance(given, dict):
        raise bad_value(given, "a table")
    values = read_fields(given, codecs, _NO_MAP)
    if missing := [name for name in needed if name not in values]:
        raise InputError("missing-field", "Give it {fields:and}.", fields=missing)
    return values


def _tables(kind: Callable[..., Any], codecs: dict[str, Codec], *needed: str) -> Codec:
    def read(tables: Any, _: Grid) -> tuple[Any, ...]:
        if not isinstance(tables, list) or len(tables) > MOST_PARTS:
            raise bad_value(tables, f"at most {MOST_PARTS} tables, each under [[double brackets]]")
        parts = []
        for count, table in enumerate(tables, 1):
            with inside(f"number {count}"):
                parts.append(kind(**_fields(table, codecs, needed)))
        return tuple(parts)

    return Codec(read)


def _long_text(value: Any, _: Grid) -> str:
    if not isinstance(value, str):
        raise bad_value(value, "text, in quotes")
    return value


_NO_MAP = Grid(1, 1)
_LONG_TEXT, _TABLE = Codec(_long_text), Codec(lambda value, _: as_object(value))
_AMOUNT = number(0, 1e9)
_FLAGS = ("ended", "predicted", "edited", "optimal", "admissible", "consistent")
_FLAGS_OF_THE_PAGE = ("show_field", "own_heuristic", "walking", "ran", "passed")
_UNTIL = {
    "step": WHOLE,
    "picked": Codec(lambda node, _: tuple(node) if isinstance(node, list) else str(node)),
    "max_cost": _AMOUNT,
    **{name: SCENE_FIELDS[name] for name in ("algorithm", "options", "mode")},
    **dict.fromkeys((*_FLAGS, *_FLAGS_OF_THE_PAGE), FLAG),
}
_STEP = dict.fromkeys(("text", "task", "then", "hint"), _LONG_TEXT) | {
    "until": Codec(lambda given, _: _fields(given, _UNTIL)),
    "at": WHOLE,
}
_TEST = {"scene": _TABLE, "max_expansions": WHOLE, "points": _AMOUNT, "hidden": FLAG}
_OF_AN_EXERCISE = {
    "like": one_of(AIMS),
    "diagonals": one_of(DIAGONAL_RULES),
    "points": _AMOUNT,
    "tests": _tables(Test, _TEST, "scene"),
}
_LESSON = dict.fromkeys(("title", "teaser", "track"), TEXT) | {
    "text": _LONG_TEXT,
    "scene": _TABLE,
    "steps": _tables(Step, _STEP),
    "show": Codec(lambda names, _: tuple(_read(list_of(one_of(CONTROLS)), names))),
    "starter": _LONG_TEXT,
    **_OF_AN_EXERCISE,
}
