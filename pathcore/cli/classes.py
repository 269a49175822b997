"""A class's marks by a course: whose each file is, what it answers, and what that is worth."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from pathcore.checking.courses import Lesson
from pathcore.checking.promise import COMMENT
from pathcore.cli.marks import Mark, marks_of
from pathcore.formats.guarded import as_text

# Blackboard writes "Essay_jdoe_attempt_2026-…", and Canvas "doejo_USER_FILE_…" with two numbers.
PLATFORMS_LABEL = re.compile(r"(.+?(?=_attempt_\d)|[^_]+(?:_LATE)?_\d+(?=_\d+_))")


class Grade(NamedTuple):
    points: float | None  # None where the teacher must decide
    why: str = ""  # any were lost
    counterexample: str = ""


def marked_class(
    folder: Path, exercises: Sequence[Lesson], seconds: float
) -> dict[str, list[Grade]]:
    """By student, a grade for each exercise."""
    students = _files_by_student(folder, exercises)
    answers = {student: _answers(files, exercises) for student, files in students.items()}
    jobs = {file: exercise for answered in answers.values() for file, exercise in answered.items()}
    marks = marks_of([(file, _terms(exercise)) for file, exercise in jobs.items()], seconds)
    grades = {file: _grade(jobs[file], each) for file, each in zip(jobs, marks, strict=True)}
    return {
        student: [
            _agreed(
                {file: grades[file] for file in files if jobs.get(file) is exercise},
                [file.name for file in files if file not in jobs],
            )
            for exercise in exercises
        ]
        for student, files in sorted(students.items())
    }


def _files_by_student(folder: Path, exercises: Sequence[Lesson]) -> dict[str, list[Path]]:
    """Where a name leaves doubt, two rows are safer than one, since a teacher sees those."""
    students: dict[str, list[Path]] = {}
    for entry in (entries := _entries_of(folder)):
        # Moodle gives a student a folder for each kind of submission.
        owner = entry.name.partition("_assignsubmission")[0]
        student = owner if entry.is_dir() else _author(entry, exercises) or entry.name
        students.setdefault(student, []).extend(_files_under(entry))
    if len(entries) == 1 and entries[0].is_dir():  # as when an archive has been unpacked
        inner = _entries_of(entries[0])
        if (
            len({each.name if each.is_dir() else _author(each, exercises) for each in inner} - {""})
            > 1
        ):
            return _files_by_student(entries[0], exercises)
    return students


def _entries_of(folder: Path) -> list[Path]:
    return sorted(each for each in folder.iterdir() if not each.name.startswith((".", "__")))


def _files_under(path: Path) -> list[Path]:
    return (
        [f for each in _entries_of(path) for f in _files_under(each)] if path.is_dir() else [path]
    )


def _author(file: Path, exercises: Sequence[Lesson]) -> str:
    """Of a loose file: what a platform puts first, or else its name less the exercise's."""
    if labelled := PLATFORMS_LABEL.match(file.name):
        return labelled[1]
    rest = re.sub(r"\(\d+\)", "", file.stem)  # as a second download is named
    for exercise in sorted(exercises, key=lambda each: -len(each.name)):
        rest = _pattern(exercise).sub("", rest)
    return rest.strip(" _-")


def _pattern(exercise: Lesson) -> re.Pattern[str]:
    """Its name as whole words, however they are joined."""
    letters = "[-_ ]?".join(map(re.escape, re.sub("[-_]", "", exercise.name)))
    return re.compile(rf"(?<![^\W_]){letters}(?![^\W_])", re.IGNORECASE)


def _answers(files: list[Path], exercises: Sequence[Lesson]) -> dict[Path, Lesson]:
    """If there is one exercise, and none of a student's files names it, each is taken for it."""
    programs = [file for file in files if file.suffix.lower() == ".py"]
    named = {file: exercise for file in programs if (exercise := _named_by(file, exercises))}
    return named or dict.fromkeys(programs * (len(exercises) == 1), exercises[0])


def _named_by(file: Path, exercises: Sequence[Lesson]) -> Lesson | None:
    comment = COMMENT.search(as_text(file.read_bytes()))
    named = re.findall(r"starter=(?:\S*/)?(\S+)", comment[1]) if comment else []
    by_comment = [exercise for exercise in exercises if exercise.name in named]
    by_name = [exercise for exercise in exercises if _pattern(exercise).search(file.stem)]
    return max(by_comment or by_name, key=lambda exercise: len(exercise.name), default=None)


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


def _agreed(grades: dict[Path, Grade], unmarked: list[str]) -> Grade:
    if not grades:
        return Grade(
            0, "No file answers it." + f" Not marked: {', '.join(unmarked)}." * bool(unmarked)
        )
    if len({grade.points for grade in grades.values()}) == 1:
        return next(iter(grades.values()))
    each = ", ".join(f"{file} ({grade.points:g})" for file, grade in grades.items())
    return Grade(None, f"Several files answer it, for different points: {each}. Keep only one.")
