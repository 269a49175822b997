"""A class's marks by a course: whose each file is, what it answers, and what that is worth."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from pathcore.checking.courses import Lesson
from pathcore.checking.promise import COMMENT
from pathcore.cli.marks import Mark, files_named, marks_of
from pathcore.cli.output import tell
from pathcore.formats.guarded import as_text


class Grade(NamedTuple):
    points: float | None  # None where the teacher must decide
    why: str = ""  # any were lost
    counterexample: str = ""


def marked_class(
    folder: Path, exercises: Sequence[Lesson], seconds: float
) -> dict[str, list[Grade]]:
    """By student, a grade for each exercise."""
    folder = _unwrapped(folder)
    answers: dict[str, dict[str, list[Path]]] = {_owner(each): {} for each in _folders_in(folder)}
    jobs: dict[Path, Lesson] = {}
    for file in files_named(str(folder)):
        exercise, (top, *within) = _answered_by(file, exercises), file.relative_to(folder).parts
        student = _owner(folder / top) if within else _author(file, exercise)
        handed_in = answers.setdefault(student, {})
        if exercise:
            handed_in.setdefault(exercise.name, []).append(file)
            jobs[file] = exercise
        else:
            tell(f"note: {file} is not marked. Neither its name nor its comment names an exercise.")
    marks = marks_of([(file, _terms(exercise)) for file, exercise in jobs.items()], seconds)
    grades = {file: _grade(jobs[file], each) for file, each in zip(jobs, marks, strict=True)}
    return {
        student: [_agreed({f: grades[f] for f in handed_in.get(e.name, ())}) for e in exercises]
        for student, handed_in in sorted(answers.items())
    }


def _folders_in(folder: Path) -> list[Path]:
    folders = (each for each in folder.iterdir() if each.is_dir())
    return [each for each in folders if not each.name.startswith((".", "__"))]


def _unwrapped(folder: Path) -> Path:
    """Unpacking an archive often leaves the class inside one more folder."""
    inner = _folders_in(folder)
    is_wrapped = len(inner) == 1 and len(_folders_in(inner[0])) > 1 and not any(folder.glob("*.py"))
    return inner[0] if is_wrapped else folder


def _owner(folder: Path) -> str:
    """Moodle gives a student a folder for each kind of submission."""
    return folder.name.partition("_assignsubmission")[0]


def _author(file: Path, exercise: Lesson | None) -> str:
    """Of a loose file: its name up to the end of a platform's number, or less the exercise's."""
    if numbered := re.match(r".*?_\d{4,}", file.stem):
        return numbered[0]
    rest = _pattern(exercise).sub("", file.stem) if exercise else file.stem
    return rest.strip(" _-") or file.resolve().parent.name


def _pattern(exercise: Lesson) -> re.Pattern[str]:
    """Its name as whole words, however they are joined."""
    words = r"[\W_]*".join(map(re.escape, re.split("[-_]", exercise.name)))
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE)


def _answered_by(file: Path, exercises: Sequence[Lesson]) -> Lesson | None:
    """The one that its comment names, or else that its name does, or else the only one."""
    comment = COMMENT.search(as_text(file.read_bytes()))
    named = re.findall(r"starter=(?:\S*/)?(\S+)", comment[1]) if comment else []
    by_comment = [exercise for exercise in exercises if exercise.name in named]
    by_name = [exercise for exercise in exercises if _pattern(exercise).search(file.stem)]
    found = by_comment or by_name or list(exercises) * (len(exercises) == 1)
    return max(found, key=lambda exercise: len(exercise.name), default=None)


def _terms(exercise: Lesson) -> dict[str, Any]:
    """The course has the last word, whatever the file's comment says."""
    return asdict(exercise.promise) | {"tests": [*map(asdict, exercise.tests)]}


def _grade(exercise: Lesson, marks: list[Mark]) -> Grade:
    """A test with points earns them by itself. The exercise's own take everything else."""
    failures = [mark for mark in marks if mark.result != "pass"]
    if not failures:
        return Grade(exercise.most_points)
    stakes = zip([0, *(test.points for test in exercise.tests)], marks, strict=False)
    passed = [(points, mark.result == "pass") for points, mark in stakes]
    earned = sum(points for points, is_passed in passed if is_passed)
    earned += exercise.points * all(is_passed for points, is_passed in passed if not points)
    return Grade(earned, failures[0].message, failures[0].counterexample)


def _agreed(grades: dict[Path, Grade]) -> Grade:
    if len({grade.points for grade in grades.values()}) <= 1:
        return next(iter(grades.values()), Grade(0, "No file answers it."))
    each = ", ".join(f"{file} ({grade.points:g})" for file, grade in grades.items())
    return Grade(None, f"Several files answer it, for different points: {each}. Keep only one.")
