"""What every command prints with. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum

from pathcore.core.result import Status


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
    """Say something beside the result. It may quote a file, so control characters are spelled."""
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in message), file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """`align` has a < or a > for each column."""
    lines = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, align, widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


def figure(value: float | None, spec: str = ",") -> str:
    return "-" if value is None else format(value, spec)
