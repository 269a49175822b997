"""`pathcore check`: mark students' searches, each in a process of its own."""

import argparse
import csv
import sys
from collections.abc import Iterable
from glob import escape, glob
from pathlib import Path
from typing import Any

from pathcore.checking.courses import course_in
from pathcore.checking.promise import ORDERED
from pathcore.cli.arguments import positive
from pathcore.cli.classes import Grade, marked_class
from pathcore.cli.marks import Mark, marks_of
from pathcore.cli.output import Exit, print_table
from pathcore.cli.site import LOCAL_URL, course_at, public_url
from pathcore.core.step_table import as_spreadsheet_text
from pathcore.errors import InputError
from pathcore.world.rules import DIAGONAL_RULES

AIM_OF_OPTIMAL = {"cost": "cheapest", "steps": "steps", "no": "any"}


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "check",
        help="check searches of your own, or mark a folder of them",
        description="Check the search(problem) function in each file against the truth. This RUNS "
        "THE FILES' CODE with your rights, so give it only files that you trust. Unless you give "
        "--like or --optimal, a file is held to its own '# pathcore check:' comment, or else to "
        "the cheapest route. "
        "Exits with 1 if any fails.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    parser.add_argument("files", metavar="FILE.py", nargs="+", help="files, or folders of them")
    aim = parser.add_mutually_exclusive_group()
    aim.add_argument(
        "--like", choices=ORDERED, help="hold it to this algorithm's routes and order of expansions"
    )
    aim.add_argument(
        "--optimal",
        choices=AIM_OF_OPTIMAL,
        help="whether the route must have the lowest cost or the fewest steps",
    )
    aim.add_argument(
        "--course",
        metavar="FILE",
        type=Path,
        help="mark a class's folder by this course: a row a student",
    )
    parser.add_argument(
        "--public-url", metavar="URL", help="with --course, the workbench that links lead to"
    )
    parser.add_argument(
        "--diagonals", choices=DIAGONAL_RULES, help="try only this rule, not both clear and never"
    )
    parser.add_argument(
        "--seconds", metavar="N", type=positive, default=20, help="the limit for each file: 20"
    )
    parser.add_argument("--csv", action="store_true", help="print CSV, with each counterexample")


def run(args: argparse.Namespace) -> int:
    if args.course:
        return _mark_a_class(args)
    files = [file for name in args.files for file in _files_at(name)]
    options = {"aim": args.like or AIM_OF_OPTIMAL.get(args.optimal), "diagonals": args.diagonals}
    given = {name: value for name, value in options.items() if value}
    marks = [mark for (mark,) in marks_of([(file, given) for file in files], args.seconds)]
    if args.csv:
        _print_csv([Mark._fields, *marks])
    else:
        rows = (
            (m.file, m.result, m.aim, m.message + f" Hint: {m.hint}" * bool(m.hint)) for m in marks
        )
        print_table(["file", "result", "aim", "why"], map(_printable, rows), "<<<<")
        print(f"{sum(mark.result == 'pass' for mark in marks):,} of {len(marks):,} passed.")
    return Exit.DONE if all(mark.result == "pass" for mark in marks) else Exit.NO_PATH


def _mark_a_class(args: argparse.Namespace) -> int:
    if len(args.files) != 1 or not Path(args.files[0]).is_dir() or args.diagonals:
        raise InputError("not-a-class", "With --course, give one folder, and no --diagonals.")
    _files_at(args.files[0])
    exercises = list(course_in(course_at(args.course)).exercises.values())
    if not exercises:
        template = "{path} has no exercise. An exercise is a lesson with a starter."
        raise InputError("no-exercises", template, path=str(args.course))
    students = marked_class(Path(args.files[0]), exercises, args.seconds)
    address = f"{public_url(args.public_url) or LOCAL_URL}#"
    names = [exercise.name for exercise in exercises]

    def link_of(grade: Grade) -> str:
        return address + grade.counterexample if grade.counterexample else ""

    if args.csv:
        more = [f"{name} {column}" for name in names for column in ("why", "link")]
        _print_csv([["student", "total", *names, *more]])
        for student, grades in students.items():
            reasons = [text for grade in grades for text in (grade.why, link_of(grade))]
            _print_csv([[student, *_points(grades), *reasons]])
    else:
        rows = (_printable([student, *_points(grades)]) for student, grades in students.items())
        print_table(["student", "total", *names], rows, "<>" + ">" * len(names))
        print(f"The most is {sum(each.most_points for each in exercises):g}.")
        for student, grades in students.items():
            for name, grade in zip(names, grades, strict=True):
                if grade.why:
                    print(
                        *_printable([f"{student}, {name}: {grade.why} {link_of(grade)}".rstrip()])
                    )
    is_perfect = not any(grade.why for grades in students.values() for grade in grades)
    return Exit.DONE if is_perfect else Exit.NO_PATH


def _points(grades: list[Grade]) -> list[str]:
    """The total, and then each exercise's. Where one is in doubt, so is the total."""
    points = [grade.points for grade in grades]
    total = None if None in points else sum(filter(None, points))
    return ["?" if each is None else f"{each:g}" for each in (total, *points)]


def _files_at(name: str) -> list[Path]:
    path = Path(name)
    if path.is_file():
        return [path]
    # Windows leaves *.py to the program. glob skips hidden files, such as the ._ ones of macOS.
    pattern = f"{escape(name)}/**/*.[pP][yY]" if path.is_dir() else name
    found = map(Path, glob(pattern, recursive=True))  # noqa: PTH207
    files = sorted(file for file in found if file.is_file() and "__MACOSX" not in file.parts)
    if not files:
        raise InputError("no-python-files", "There is no Python file at {name}.", name=name)
    return files


def _print_csv(rows: Iterable[Iterable[str]]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(as_spreadsheet_text, r) for r in rows)


def _printable(texts: Iterable[str]) -> list[str]:
    return ["".join(c if c.isprintable() else " " for c in text) for text in texts]
