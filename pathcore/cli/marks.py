"""Marks each student's file in a process of its own."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pathcore.cli.output import tell

SECONDS_TO_START = 10  # for a file's process, before its own limit begins


class Mark(NamedTuple):
    file: str
    result: str  # pass or fail
    code: str
    message: str
    counterexample: str = ""  # the code of a link
    aim: str = ""  # what it was checked for
    hint: str = ""


def marks_of(jobs: Sequence[tuple[Path, dict[str, Any]]], seconds: float) -> list[list[Mark]]:
    """Each job is a file, and what `checking.marking.mark` is given with it."""
    tell(f"Running the code in {len(jobs):,} file{'s' * (len(jobs) != 1)}.")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda job: _marks(job[0], job[1], seconds), jobs))


def _marks(file: Path, given: dict[str, Any], seconds: float) -> list[Mark]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer, stack = Path(folder, "mark.json"), Path(folder, "stack.txt")
        stack.touch()
        arguments = map(str, (file.resolve(), answer, stack, seconds))
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [sys.executable, "-m", "pathcore.checking.marking", *arguments],
                input=json.dumps(given).encode(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each would take from its memory
                timeout=seconds + SECONDS_TO_START,
                check=False,
            )
        with suppress(OSError, ValueError, TypeError):
            return [Mark(str(file), **mark) for mark in json.loads(answer.read_bytes())]
        return [_unfinished(file, stack.read_text(encoding="ascii"), seconds)]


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
