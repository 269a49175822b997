"""`pathcore check`: mark students' searches, each in a process of its own."""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from glob import escape, glob
from pathlib import Path
from typing import Any, NamedTuple

from pathcore.checking.promise import ORDERED
from pathcore.cli.arguments import positive
from pathcore.cli.output import Exit, print_table, tell
from pathcore.core.step_table import as_spreadsheet_text
from pathcore.errors import InputError
from pathcore.world.rules import DIAGONAL_RULES

AIM_OF_OPTIMAL = {"cost": "cheapest", "steps": "steps", "no": "any"}
SECONDS_TO_START = 10  # for a file's process, before its own limit begins


class Mark(NamedTuple):
    file: str
    result: str  # pass or fail
    code: str
    message: str
    counterexample: str = ""  # the code of a link
    aim: str = ""  # what it was checked for
    hint: str = ""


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
        print_table(["file", "result", "aim", "why"], map(_row, marks), "<<<<")
        print(f"{sum(mark.result == 'pass' for mark in marks):,} of {len(marks):,} passed.")
    return Exit.DONE if all(mark.result == "pass" for mark in marks) else Exit.NO_PATH


def _files_named(name: str) -> list[Path]:
    path = Path(name)
    if path.is_file():
        return [path]
    # Windows leaves *.py to the program. glob skips hidden files, such as the ._ ones of macOS.
    pattern = f"{escape(name)}/**/*.py" if path.is_dir() else name
    found = map(Path, glob(pattern, recursive=True))  # noqa: PTH207
    files = sorted(file for file in found if file.is_file() and "__MACOSX" not in file.parts)
    if not files:
        raise InputError("no-python-files", "There is no Python file at {name}.", name=name)
    return files


def _mark(args: argparse.Namespace, file: Path) -> Mark:
    options = {"aim": args.like or AIM_OF_OPTIMAL.get(args.optimal), "diagonals": args.diagonals}
    given = json.dumps({name: value for name, value in options.items() if value})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer, stack = Path(folder, "mark.json"), Path(folder, "stack.txt")
        stack.touch()
        arguments = map(str, (file.resolve(), answer, stack, args.seconds, given))
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [sys.executable, "-m", "pathcore.checking.marking", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each would take from its memory
                timeout=args.seconds + SECONDS_TO_START,
                check=False,
            )
        with suppress(OSError, ValueError, TypeError):
            return Mark(str(file), **json.loads(answer.read_text(encoding="utf-8")))
        return _unfinished(file, stack.read_text(encoding="ascii"), args.seconds)


def _unfinished(file: Path, stack: str, seconds: float) -> Mark:
    """`stack` is what faulthandler wrote, in ASCII and with the innermost call first."""
    name = file.resolve().name.encode("ascii", "backslashreplace").decode()
    line = re.search(rf'[/\\]{re.escape(name)}", (line \d+)', stack)
    where = f" ({line[1]})" if line else ""
    if stack.startswith("Timeout"):
        return Mark(
            str(file), "fail", "out-of-time", f"It ran past the limit of {seconds} s{where}."
        )
    return Mark(str(file), "fail", "crashed", f"Python ended before the check did{where}.")


def _row(mark: Mark) -> list[str]:
    why = f"{mark.message} Hint: {mark.hint}" if mark.hint else mark.message
    texts = mark.file, mark.result, mark.aim, why
    return ["".join(c if c.isprintable() else " " for c in text) for text in texts]
