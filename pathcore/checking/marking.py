"""The process that `pathcore check` starts for one file. It reads and writes JSON."""

import faulthandler
import json
import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pathcore.checking.courses import Test
from pathcore.checking.files import text_of
from pathcore.checking.promise import Promise
from pathcore.checking.searches import checking_file
from pathcore.core.slices import drain
from pathcore.errors import InputError
from pathcore.formats import link

MOST_BYTES = 1 << 30


def mark(file: Path, given: dict[str, Any]) -> list[dict[str, str]]:
    """One mark for the usual maps, and one for each of the `tests` that are given.

    The rest of what is `given` takes the place of what the file promises.
    """
    tests = [Test(**test) for test in given.pop("tests", ())]
    try:
        text = text_of(file.read_bytes())
        promise = replace(Promise() if "aim" in given else Promise.read(text), **given)
    except InputError as error:
        return [{"result": "fail", "code": error.code, "message": error.message}]
    sys.path.append(str(file.parent))  # last, so that one student's heapq.py is not another's
    return [
        {
            "result": "pass" if report.passed else "fail",
            "code": report.message.code,
            "message": report.message,
            "counterexample": link.encode(report.counterexample) if report.counterexample else "",
            "aim": promise.aim,
            "hint": report.hint,
        }
        for report in drain(checking_file(text, str(file), promise, tests=tests))
    ]


def _cap_memory() -> None:
    with suppress(ImportError, OSError, ValueError):  # Windows has no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))


if __name__ == "__main__":
    source, answer, stack, seconds = sys.argv[1:]
    given = json.load(sys.stdin)
    _cap_memory()
    # If it runs out of time or crashes Python, the command reads its line from this file.
    with Path(stack).open("w") as stack_file:
        faulthandler.enable(stack_file)
        faulthandler.dump_traceback_later(float(seconds), file=stack_file, exit=True)
        marked = mark(Path(source), given)
        Path(answer).write_text(json.dumps(marked), encoding="utf-8")
        os._exit(0)  # without waiting for anything that the file left running
