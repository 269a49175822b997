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
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn, TypeVar

from pathcore import InputError
from pathcore.checking.running import search_in
from pathcore.core.slices import Slices
from workbench.model.code.messages import OWN_FILE
from workbench.model.search.messages import Program
from workbench.worker.host import Host, each_slice_in
from workbench.worker.variables import variables_of

T = TypeVar("T")

SECONDS, SECONDS_PER_CELL = 3.0, 1e-4
BYTES, BYTES_PER_CELL = 512 << 20, 250
TURNS_BETWEEN_LOOKS = 16  # of loops, between looks at the clock
MOST_PRINTED = 20_000  # characters
TICK = "__tick__"


class RunawayError(Exception):
    """Raised inside a loop of the user's that has gone on too long."""


class Supervisor:
    def __init__(self, program: Program, host: Host, cell_count: int) -> None:
        self._code, self._host = _compiled(program.text), host
        self._output = _Output()
        self._seconds = SECONDS + SECONDS_PER_CELL * cell_count
        self._bytes = BYTES + BYTES_PER_CELL * cell_count
        self._spent = self._resumed_at = 0.0
        self._turns = 0
        self._ready: FunctionType | None = None  # loaded, and not yet used

    @property
    def printed(self) -> str:
        return self._output.getvalue()

    def load(self, keeps_ticking: bool = True) -> FunctionType:
        """The function, from a fresh run of the file, so that no global outlives a search."""
        self._spent, self._resumed_at = 0.0, time.monotonic()
        module = sys.modules["your_search"] = ModuleType("your_search")
        vars(module).update({TICK: self._tick, "input": _no_input})
        exec(self._code, vars(module))
        if not keeps_ticking:
            vars(module)[TICK] = True.__bool__
        return search_in(vars(module))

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
        self._host.limit_memory(self._bytes)
        try:
            with redirect_stdout(self._output), redirect_stderr(self._output):
                yield
        finally:
            self._host.limit_memory(None)
            self._spent += time.monotonic() - self._resumed_at

    def _tick(self) -> bool:
        self._turns += 1
        if self._turns >= TURNS_BETWEEN_LOOKS:
            if self._spent + time.monotonic() - self._resumed_at > self._seconds:
                raise RunawayError  # and again at each turn, should the user's code catch it
            self._turns = 0
            self._host.pulse()
        return True


def _compiled(text: str) -> CodeType:
    """With a tick at each turn of each loop. That costs far less than tracing every line would."""
    try:
        tree = ast.parse(text, OWN_FILE)
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.For | ast.While):
                node.body.insert(0, ast.copy_location(ast.Expr(_tick_at(node)), _head_of(node)))
            elif isinstance(node, ast.comprehension):
                node.ifs.insert(0, _tick_at(node))
        return compile(tree, OWN_FILE, "exec", dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(
            "code-error",
            "{text}",
            text=f"{type(error).__name__}: {getattr(error, 'msg', error)}",
            line=getattr(error, "lineno", None) or 1,
        ) from None


def _head_of(loop: ast.For | ast.While | ast.comprehension) -> ast.expr:
    return loop.test if isinstance(loop, ast.While) else loop.target


def _tick_at(loop: ast.For | ast.While | ast.comprehension) -> ast.Call:
    """On the loop's own line, so that stepping does not see it."""
    name = ast.copy_location(ast.Name(TICK, ast.Load()), _head_of(loop))
    return ast.copy_location(ast.Call(name, [], []), name)


def _no_input(*_: object) -> NoReturn:
    raise OSError("input() has no keyboard to read here")


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - self.tell()) > 0:
            super().write(text if len(text) < room else f"{text[:room]}\n… and more, left out.")
        return len(text)
