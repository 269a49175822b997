"""Finds the search in a user's file, and stops one that would never end."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any

from pathcore.errors import InputError


class EndlessLoop(BaseException):
    """It is no Exception, so that the loop cannot swallow it."""

    def __init__(self, line: int) -> None:
        self.line = line


@contextmanager
def at_most(lines: int) -> Iterator[None]:
    """Raise EndlessLoop once this many lines have run, not counting the library's own.

    Counting lines, and not seconds, gives the same verdict on every machine.
    """

    def on_call(frame: FrameType, *_: Any) -> Any:
        return None if str(frame.f_globals.get("__name__")).startswith("pathcore.") else on_line

    def on_line(frame: FrameType, *_: Any) -> Any:
        nonlocal lines
        lines -= 1
        if lines < 0:
            raise EndlessLoop(frame.f_lineno)
        return on_line

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)


def search_in(namespace: Mapping[str, Any]) -> FunctionType:
    """Of the names that a file has defined: `search`, or else its last function of `problem`."""
    if isinstance(named := namespace.get("search"), FunctionType):
        return named
    for function in reversed(list(namespace.values())):
        if isinstance(function, FunctionType) and function.__globals__ is namespace:
            code = function.__code__
            needed = code.co_argcount - len(function.__defaults__ or ())
            if code.co_varnames[:needed] == ("problem",):
                return function
    raise InputError("no-search", "There is no search here. Begin one with: def search(problem):")
