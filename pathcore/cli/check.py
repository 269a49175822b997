"""`pathcore check`: mark students' searches, each in a process of its own."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

from pathcore.cli.arguments import positive
from pathcore.cli.output import Exit, print_table, tell
from pathcore.core.step_table import as_spreadsheet_text
from pathcore.errors import InputError
from pathcore.world.rules import DIAGONAL_RULES

PROMISES = {"cost": True, "steps": "steps", "no": False}


class Mark(NamedTuple):
    file: str
    result: str  # pass or fail
    code: str
    message: str
    counterexample: str = ""  # the code of a link


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "check",
        help="check searches of your own, or mark a folder of them",
        description="Check the search(problem) function in each file against the truth. This RUNS "
        "THE FILES' CODE with your rights, so give it only files that you trust. "
        "Exits with 1 if any fails.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    parser.add_argument("files", metavar="FILE.py", nargs="+", help="files, or folders of them")
    parser.add_argument(
        "--optimal",
        choices=PROMISES,
        default="cost",
        help="whether the route must have the lowest cost (the default) or the fewest steps",
    )
    parser.add_argument(
        "--diagonals", choices=DIAGONAL_RULES, help="try only this rule, not both clear and never"
    )
    parser.add_argument(
        "--seconds", metavar="N", type=positive, default=20, help="the limit for each file: 20"
    )
    parser.add_argument("--csv", action="store_true", help="print CSV, with each counterexample")


def run(args: argparse.Namespace) -> int:
    files = [file for name in args.files for file in _files_named(name)]
    tell(f"Running the code in {len(files):,} file{'s' * (len(files) > 1)}.")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        marks = list(pool.map(partial(_mark, args), files))
    if args.csv:
        rows = (map(as_spreadsheet_text, mark) for mark in marks)
        csv.writer(sys.stdout, lineterminator="\n").writerows([Mark._fields, *rows])
    else:
        lines = [[_one_line(text) for text in (m.file, m.result, m.message)] for m in marks]
        print_table(["file", "result", "why"], lines, "<<<")
        print(f"{sum(mark.result == 'pass' for mark in marks):,} of {len(marks):,} passed.")
    return Exit.DONE if all(mark.result == "pass" for mark in marks) else Exit.NO_PATH


def _files_named(name: str) -> list[Path]:
    path = Path(name)
    if path.is_file():
        return [path]
    # Windows leaves *.py to the program.
    files = sorted(path.rglob("*.py") if path.is_dir() else map(Path, glob(name)))  # noqa: PTH207
    if not files:
        raise InputError("no-python-files", "There is no Python file at {name}.", name=name)
    return files


def _mark(args: argparse.Namespace, file: Path) -> Mark:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer = Path(folder, "mark.json")
        options = {"optimal": PROMISES[args.optimal], "diagonals": args.diagonals}
        arguments = [str(file.resolve()), str(answer), json.dumps(options)]
        try:
            subprocess.run(
                [sys.executable, "-m", "pathcore.checking.marking", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                timeout=args.seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Mark(
                str(file), "fail", "out-of-time", f"It ran past the limit of {args.seconds} s."
            )
        with suppress(OSError, ValueError, TypeError):
            return Mark(str(file), **json.loads(answer.read_text(encoding="utf-8")))
    return Mark(str(file), "fail", "crashed", "It ended Python, or ran out of memory.")


def _one_line(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
