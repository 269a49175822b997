"""Finds the search in a user's file, and stops one that would never end."""

import dis
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any, cast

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
        if str(frame.f_globals.get("__name__")).startswith("pathcore."):
            return None
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        return on_line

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


@lru_cache
def _jumps_to_itself(code: CodeType) -> bool:
    """Python 3.11 reports no lines for `while True: pass`, so its instructions are counted."""
    return any(
        step.opcode in dis.hasjrel and step.argval == step.offset
        for step in dis.get_instructions(code)
    )


def search_in(namespace: Mapping[str, Any]) -> FunctionType:
    """Of the names that a file has defined: `search`, or else its last function of `problem`."""
    if isinstance(named := namespace.get("search"), FunctionType):
        if len(_needed_by(named)) > 1 or not named.__code__.co_argcount:
            raise InputError(
                "no-search",
                "search must take one argument, the problem: def search(problem):",
                line=named.__code__.co_firstlineno,
            )
        return named
    for function in reversed(list(namespace.values())):
        is_own = isinstance(function, FunctionType) and function.__globals__ is namespace
        if is_own and _needed_by(function) == ("problem",):
            return cast(FunctionType, function)
    raise InputError("no-search", "There is no search here. Begin one with: def search(problem):")


def _needed_by(function: FunctionType) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
