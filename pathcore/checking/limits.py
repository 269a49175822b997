"""Stops a search that would never end, and finds the line of the user's code where it was."""

import dis
import sys
import traceback
import weakref
from functools import cache, lru_cache
from pathlib import Path
from queue import Queue, SimpleQueue
from types import CodeType, FrameType
from typing import Any, Self

from pathcore.errors import Message

DEEPEST = 250  # calls. Not many more, through @cache or __lt__, overflow a browser's stack.
LAST_LINES = 2000  # before the limit, among which the head of the endless loop is looked for
STANDARD_LIBRARY, OURS = Path(traceback.__file__).parent, Path(__file__).parents[1]

ENDLESS = Message("endless-loop", "It was still running when it was stopped.")
TOO_DEEP = Message("too-deep", "Its calls went more than {depth} deep.", depth=DEEPEST)
WAITS = Message("waits", "It called get() on an empty queue, which waits for ever.")


class Stopped(BaseException):
    """It is no Exception, so that `except Exception` in a search does not catch it."""

    def __init__(self, message: Message, line: int | None) -> None:
        self.message, self.line = message, line


class LineLimit:
    """A context that raises Stopped after so many lines of the user's code.

    Counting lines, and not seconds, gives the same verdict on every machine. It also stops a
    recursion that goes too deep, and a wait on an empty queue.
    """

    def __init__(self, most: int) -> None:
        self.lines = 0
        self._most, self._look_from = most, most - LAST_LINES
        self._depth = 0
        self._last_places: list[tuple[int, int]] = []  # the depth and the number of each line
        self._reason: tuple[Message, int | None] | None = None  # why it stopped, and where
        self._is_open = False

    def __enter__(self) -> Self:
        self._earlier_tracer, self._earlier_profiler = sys.gettrace(), sys.getprofile()
        self._is_open = True
        sys.settrace(self._on_call)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._is_open = False
        sys.settrace(self._earlier_tracer)
        if sys.getprofile() == self._stop_a_wait:
            sys.setprofile(self._earlier_profiler)
        if self._reason and kind is not Stopped:  # a bare `except:` caught it
            raise Stopped(*self._reason)

    @classmethod
    def is_in_force(cls) -> bool:
        return isinstance(getattr(sys.gettrace(), "__self__", None), cls)

    def stopped(self, message: Message, line: int | None = None) -> Stopped:
        """The exception to raise. If the search catches it, its next line raises it again."""
        stack = traceback.walk_stack(sys._getframe(1))
        traced = [frame for frame, _ in stack if frame.f_trace == self._on_line]
        self._reason = self._reason or (message, line or (traced[0].f_lineno if traced else None))
        self._look_from = 0
        stopped = Stopped(*self._reason)
        weakref.finalize(stopped, self._resume, traced)  # Python drops a tracer that raises
        return stopped

    def _resume(self, frames: list[FrameType]) -> None:
        if self._is_open:
            for frame in frames:
                frame.f_trace = self._on_line
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if _is_library(_file_of(frame)):
            if code is Queue.get.__code__:
                self._stop_a_wait(frame, event, None)
            return None
        if "SimpleQueue" in code.co_names:  # it is written in C, which only a profiler hears
            sys.setprofile(self._stop_a_wait)
        frame.f_trace_opcodes = _jumps_to_itself(code)
        self._depth += 1
        if self._depth > DEEPEST:
            raise self.stopped(TOO_DEEP)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, _: object) -> None:
        self.lines += 1
        if event == "return":
            self._depth -= 1
        elif self.lines > self._look_from and event != "exception":
            self._last_places.append((self._depth, frame.f_lineno))
            if self._reason or self.lines > self._most:
                raise self.stopped(ENDLESS, line=min(self._last_places)[1])

    def _stop_a_wait(self, frame: FrameType, event: str, called: Any) -> None:
        if begins_to_wait(frame, event, called):
            raise self.stopped(WAITS)


def begins_to_wait(frame: FrameType, event: str, called: Any) -> bool:
    """Whether a profiler's event is a blocking get() on an empty queue, which nothing will fill."""
    if event == "call" and frame.f_code is Queue.get.__code__:
        given = frame.f_locals
        return bool(given["block"] and given["timeout"] is None and given["self"].empty())
    is_get = event == "c_call" and called.__qualname__ == SimpleQueue.get.__qualname__
    return is_get and called.__self__.empty()


def line_of(error: BaseException) -> int | None:
    """The last line that the error came through, in the file that holds the search."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [(_file_of(frame), line) for frame, line in frames]
    own = [(file, line) for file, line in places if not _is_library(file)]
    return next((line for file, line in reversed(own) if file == own[0][0]), None)


def _file_of(frame: FrameType) -> str:
    """The page's compiled modules have no folder in their code's own file name."""
    return frame.f_globals.get("__file__") or frame.f_code.co_filename


@cache
def _is_library(file: str) -> bool:
    """Whether it is Python's, an installed package's, or ours. Our algorithms count as a user's."""
    path = Path(file)
    if path.is_relative_to(OURS):
        return not path.is_relative_to(OURS / "algorithms")
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_installed or path.is_relative_to(STANDARD_LIBRARY) or file.startswith("<frozen")


@lru_cache
def _jumps_to_itself(code: CodeType) -> bool:
    """Python 3.11 reports no lines for `while True: pass`, so its instructions are counted."""
    return any(
        step.opcode in dis.hasjrel and step.argval == step.offset
        for step in dis.get_instructions(code)
    )
