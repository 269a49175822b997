"""Runs a user's own search: keeps what it prints, stops it if it runs away, and finds its errors.

It is no sandbox. It is the user's code, run in the user's browser when they ask.
"""

import ast
import io
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import CodeType, FrameType
from typing import Any, TypeVar

from pathcore import InputError
from pathcore.checking.files import load_search
from pathcore.checking.limits import WAITS, begins_to_wait
from pathcore.core.problem import SearchFunction
from pathcore.core.slices import Slices
from workbench.model.code.messages import OWN_FILE
from workbench.model.search.messages import Program
from workbench.worker.host import Host, each_slice_in
from workbench.worker.variables import variables_of

T = TypeVar("T")

SECONDS, SECONDS_PER_NODE = 3.0, 1e-4
BYTES, BYTES_PER_NODE = 512 << 20, 250
TICKS_BETWEEN_CHECKS = 16  # of the clock and the stack
MOST_PRINTED = 20_000  # characters
TICK = "__tick__"


class RunawayError(Exception):
    """Raised inside a loop of the user's that has gone on too long."""


class Supervisor:
    def __init__(self, program: Program, host: Host, node_count: int) -> None:
        self._code, self._host = _compiled(program.text), host
        self._output = Output()
        self._seconds = SECONDS + SECONDS_PER_NODE * node_count
        self._bytes = BYTES + BYTES_PER_NODE * node_count
        self._spent = self._resumed_at = 0.0
        self._ticks = 0
        self._may_wait = "Queue" in program.text  # other code is spared the cost of a profiler
        self._ready: SearchFunction | None = None  # loaded, and not yet used

    @property
    def printed(self) -> str:
        return self._output.getvalue()

    def load(self) -> SearchFunction:
        self._spent, self._resumed_at = 0.0, time.monotonic()
        return load_search(self._code, **{TICK: self._tick})

    def search(self, problem: Any) -> Any:
        function, self._ready = self._ready or self.load(), None
        return function(problem)

    def loaded_first(self, slices: Slices[T]) -> Slices[T]:
        """So that the time of a search is not that of the file's imports and classes too."""
        self._ready = self.load()
        return (yield from slices)

    def watching(self, slices: Slices[T]) -> Slices[T]:
        """Run whatever calls `search`. What goes wrong in it comes out as an InputError."""
        try:
            return (yield from each_slice_in(self._running, slices))
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            explained = self.explain(error)
        raise explained  # outside the handler, which lets go of the frames and all that they hold

    def explain(self, error: BaseException) -> InputError:
        """The error with its line and the variables there, in fields that are safe to send."""
        frames = [
            (frame, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename == OWN_FILE
        ]
        if isinstance(error, InputError) and not frames:
            if error.code == "not-a-route":  # its field is the user's object
                return InputError(error.code, "{text}", text=str(error))
            return error
        where = {}
        if frames:
            with self._running():  # a value's repr may be the user's code too
                where = {"line": frames[-1][1], "variables": variables_of(frames[-1][0])}
        if isinstance(error, RunawayError):
            return InputError(
                "runaway",
                "Your search was still running after {seconds:.0f} seconds, so it was stopped "
                "here. Does this loop ever end?",
                seconds=self._seconds,
                **where,
            )
        if isinstance(error, MemoryError):
            return InputError(
                "runaway", "Your search used up its memory, so it was stopped here.", **where
            )
        text = traceback.format_exception_only(error)[-1].strip().rpartition("pathcore.errors.")[2]
        return InputError("code-error", "{text}", text=text[:500], **where)

    @contextmanager
    def _running(self) -> Iterator[None]:
        self._resumed_at = time.monotonic()
        if self._may_wait:
            sys.setprofile(_refuse_to_wait)
        try:
            with contained(self._host, self._bytes, self._output):
                yield
        finally:
            if self._may_wait:
                sys.setprofile(None)
            self._spent += time.monotonic() - self._resumed_at

    def _tick(self) -> bool:
        self._ticks += 1
        if self._ticks >= TICKS_BETWEEN_CHECKS:
            if self._spent + time.monotonic() - self._resumed_at > self._seconds:
                raise RunawayError  # and again at each tick, should the user's code catch it
            if self._host.is_stack_full():
                raise RecursionError("maximum recursion depth exceeded")
            self._ticks = 0
            self._host.pulse()
        return True


@contextmanager
def contained(host: Host, most_bytes: int, output: "Output") -> Iterator[None]:
    host.limit_memory(most_bytes)
    try:
        with redirect_stdout(output), redirect_stderr(output):
            yield
    finally:
        host.limit_memory(None)


def _refuse_to_wait(frame: FrameType, event: str, called: Any) -> None:
    if begins_to_wait(frame, event, called):
        raise RuntimeError(WAITS)


def _compiled(text: str) -> CodeType:
    """With a tick in each loop and function. That costs far less than tracing every line."""
    try:
        tree = ast.parse(text, OWN_FILE)
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.For | ast.While):
                _insert_tick(
                    node.body, 0, node.test if isinstance(node, ast.While) else node.target
                )
            elif isinstance(node, ast.FunctionDef):
                first = 1 if ast.get_docstring(node) and len(node.body) > 1 else 0
                _insert_tick(node.body, first, node.body[first])
            elif isinstance(node, ast.comprehension):
                node.ifs.insert(0, _tick_at(node.target))
        return compile(tree, OWN_FILE, "exec", dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(
            "code-error",
            "{text}",
            text=f"{type(error).__name__}: {getattr(error, 'msg', error)}",
            line=getattr(error, "lineno", None) or 1,
        ) from None


def _insert_tick(body: list[ast.stmt], index: int, beside: ast.AST) -> None:
    body.insert(index, ast.copy_location(ast.Expr(_tick_at(beside)), beside))


def _tick_at(beside: ast.AST) -> ast.Call:
    """On the line of code that runs anyway, so that stepping does not see it."""
    name = ast.copy_location(ast.Name(TICK, ast.Load()), beside)
    return ast.copy_location(ast.Call(name, [], []), name)


class Output(io.StringIO):
    """Keeps only the beginning of what is printed."""

    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - self.tell()) > 0:
            super().write(text if len(text) < room else f"{text[:room]}\n… and more, left out.")
        return len(text)
