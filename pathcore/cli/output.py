"""What every command prints with. Results go to standard output, and all else to standard error."""

import os
import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path

from pathcore.core.result import Status
from pathcore.errors import InputError


class Exit(IntEnum):
    DONE = 0
    NO_PATH = 1
    BAD_INPUT = 2
    GAVE_UP = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def exit_for(status: str) -> Exit:
    codes: dict[str, Exit] = {Status.FOUND: Exit.DONE, Status.GAVE_UP: Exit.GAVE_UP}
    return codes.get(status, Exit.NO_PATH)


def tell(message: str) -> None:
    """Say something beside the result. It may quote a file, so control characters are spelled.

    Only an indented line goes on from the one before, so a file cannot forge a message.
    """
    lines = message.split("\n  ")
    spelled = ("".join(c if c.isprintable() else repr(c)[1:-1] for c in line) for line in lines)
    print("\n  ".join(spelled), file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """`align` has a < or a > for each column."""
    lines = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, align, widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


def figure(value: float | None, spec: str = ",") -> str:
    return "-" if value is None else format(value, spec)


def write_file(path: Path, data: bytes, force: bool) -> None:
    """A file gets its name only once it is whole, so a failure leaves things as they were."""
    if os.path.lexists(path) and not force:
        sentence = "{path} exists already. Give another name, or --force."
        raise InputError("file-exists", sentence, path=str(path))
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".pathcore-{os.getpid()}")
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        sentence = "Cannot write {path}: {cause}."
        raise InputError("cannot-write", sentence, path=str(path), cause=error.strerror) from None
