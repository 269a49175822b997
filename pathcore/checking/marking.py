"""The process that `pathcore check` starts for one file. It writes the mark as JSON."""

import json
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from pathcore.checking.running import search_in
from pathcore.checking.searches import check_search
from pathcore.errors import InputError
from pathcore.formats import link


def mark(file: Path, options: dict[str, Any]) -> dict[str, str]:
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = str(file)
    sys.path.append(str(file.parent))  # last, so that one student's heapq.py is not another's
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        message = f"Loading it raised {type(error).__name__}: {error}{_place(error, file)}"
        return {"result": "fail", "code": "does-not-load", "message": message}
    try:
        report = check_search(search_in(vars(module)), **options)
    except InputError as error:
        return {"result": "fail", "code": error.code, "message": error.message}
    has_raised = report.error and report.message.code == "raised"
    return {
        "result": "pass" if report.passed else "fail",
        "code": report.message.code,
        "message": report.message + (_place(report.error, file) if has_raised else ""),
        "counterexample": link.encode(report.counterexample) if report.counterexample else "",
    }


def _place(error: BaseException | None, file: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f" (line {lines[-1]})" if lines else ""


if __name__ == "__main__":
    source, answer, options = sys.argv[1:]
    Path(answer).write_text(json.dumps(mark(Path(source), json.loads(options))), encoding="utf-8")
