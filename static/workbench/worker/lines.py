"""Line stepping: runs a search again under `sys.settrace`, and notes the lines of one step.

A step of the replay is a count of the trace's events. Several lines run at that count, from the end
of one expansion into the next, and the step is taken to stand at the head of the loop among them.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import FrameType
from typing import Any

from pathcore import InputError
from pathcore.core.slices import Slices
from workbench.model.code.messages import OWN_FILE, Lines, Moment, Variables, Watch
from workbench.model.code.sources import library_text
from workbench.worker.host import Host, each_slice_in
from workbench.worker.runs import Run
from workbench.worker.variables import Studied, variables_of

MOST_LINES = 2000
# The problem's methods that give (node, cost) pairs, and those that give nodes.
GIVE_STEPS, GIVE_NODES = ("successors", "predecessors", "steps_from", "steps_into"), ("ray",)
KEEP_ITEMS = ("list", "tuple", "sorted", "reversed")


class _StepSeen(BaseException):
    """Ends the search once the step has been seen."""


def lines_of(host: Host, request: Watch) -> Slices[Lines]:
    run = Run(request.scene, request.setup, host)
    search = run.search(run.finder(run.scene.world.copy()), trace=True)
    tracer = _Tracer(request, search)
    with suppress(_StepSeen, InputError):  # the page has had the error from the first run
        yield from run.supervised(each_slice_in(tracer.tracing, search.slices))
    moments = tracer.moments
    first = 0 if request.first_event is None else _loop_head(moments, request.first_event) or 0
    last = None if request.last_event is None else _loop_head(moments, request.last_event)
    return Lines(moments[first:last] or moments[:1], last is None and len(moments) >= MOST_LINES)


def _loop_head(moments: list[Moment], events: int) -> int | None:
    between = [index for index, moment in enumerate(moments) if moment.events == events]
    return min(between, key=lambda i: (len(moments[i].calls), moments[i].line), default=None)


class _Tracer:
    def __init__(self, request: Watch, search: Any) -> None:
        self.moments: list[Moment] = []
        self._request, self._search = request, search
        self._text = request.setup.program.text if request.setup.program else None
        # Of the library, only the algorithm's own functions are stepped into.
        is_textbook = request.setup.algorithm.textbook
        self._folders = ("algorithms/",) if is_textbook else ("algorithms/", "fast/")
        self._is_near = request.first_event is None
        self._before: dict[FrameType, tuple[Studied, Variables]] = {}  # at each one's last line

    @contextmanager
    def tracing(self) -> Iterator[None]:
        earlier = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(earlier)

    @property
    def _events(self) -> int:
        trace = self._search.trace
        return 0 if trace is None else trace.count

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        """Until the step is near, only calls are traced, which is far quicker than lines."""
        if not self._is_near:
            # The event that completes the step is recorded inside a call: be ready before it.
            if self._events < (self._request.first_event or 0) - 8:
                return None
            self._is_near = True
            for caller in self._stack(frame):
                caller.f_trace = self._on_line
        return self._on_line if self._is_shown(frame) else None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        request, events = self._request, self._events
        if event == "line" and events >= (request.first_event or 0):
            stack = self._stack(frame)
            studied = next(filter(None, map(self._studied, stack)), None)
            self.moments.append(
                Moment(
                    _file_of(frame),
                    frame.f_lineno,
                    tuple(caller.f_code.co_name for caller in reversed(stack)),
                    events,
                    self._variables(frame, studied),
                    self._node_of(studied[1]) if studied else None,
                )
            )
            is_past = request.last_event is not None and events > request.last_event
            if is_past or len(self.moments) >= MOST_LINES:
                raise _StepSeen
        return self._on_line

    def _variables(self, frame: FrameType, studied: Studied) -> Variables:
        """With a mark on those that the frame's last line changed."""
        now = variables_of(frame, studied)
        studied_before, before = self._before.get(frame, (studied, now))
        self._before[frame] = studied, now
        # A table has not changed just because its entry for another node is on show.
        alike = now if studied == studied_before else variables_of(frame, studied_before)
        changed = {variable.name for variable in alike if variable not in before}
        return tuple(variable._replace(is_changed=variable.name in changed) for variable in now)

    def _is_shown(self, frame: FrameType) -> bool:
        if frame.f_code.co_name.startswith("<"):  # a lambda, a comprehension, or a module's body
            return False
        file = _file_of(frame)
        return file == OWN_FILE if self._text is not None else file.startswith(self._folders)

    def _stack(self, frame: FrameType | None) -> list[FrameType]:
        """Innermost first."""
        stack = []
        while frame:
            stack += [frame] * self._is_shown(frame)
            frame = frame.f_back
        return stack

    def _studied(self, frame: FrameType) -> Studied:
        """The node that the innermost loop over neighbours round this line has reached."""
        text = library_text(_file_of(frame)) if self._text is None else self._text
        for lines, names in _loops_in(text):
            if frame.f_lineno in lines:
                values = tuple(map(frame.f_locals.get, names))
                node: Any = values[0] if len(values) == 1 else values
                if self._node_of(node) is not None:
                    return ", ".join(names), node
        return None

    def _node_of(self, state: Any) -> Any:
        """None if it is no node. A state may have a heading too, or in tree search be a path."""
        state = getattr(state, "end", state)
        with suppress(InputError):
            return self._request.scene.world.node(state[:2] if isinstance(state, tuple) else state)
        return None


def _file_of(frame: FrameType) -> str:
    """A path inside the library, such as "algorithms/astar.py"."""
    return frame.f_code.co_filename.replace("\\", "/").rpartition("pathcore/")[2]


@lru_cache(maxsize=32)
def _loops_in(text: str) -> list[tuple[range, tuple[str, ...]]]:
    """The lines of each loop over the problem's nodes, innermost first, with the node's names."""
    parts = list(ast.walk(ast.parse(text)))
    assigned = {
        part.targets[0].id: part.value
        for part in parts
        if isinstance(part, ast.Assign) and isinstance(part.targets[0], ast.Name)
    }
    loops = []
    for loop in parts:
        if isinstance(loop, ast.For) and (node := _node_of(loop, assigned)):
            names = tuple(name.id for name in ast.walk(node) if isinstance(name, ast.Name))
            loops.append((range(loop.body[0].lineno, (loop.end_lineno or 0) + 1), names))
    return loops[::-1]


def _node_of(loop: ast.For, assigned: dict[str, ast.expr]) -> ast.expr | None:
    """The part of a loop's target that is known to be a node, because the problem gave it."""
    source = assigned.get(loop.iter.id) if isinstance(loop.iter, ast.Name) else loop.iter
    while True:
        match source, loop.target:
            case ast.Call(ast.Name(function), [items]), _ if function in KEEP_ITEMS:
                source = items
            case ast.Call(ast.Attribute(_, method)), ast.Tuple([node, _]) if method in GIVE_STEPS:
                return node
            case ast.Call(ast.Attribute(_, method)), node if method in GIVE_NODES:
                return node
            case _:
                return None
