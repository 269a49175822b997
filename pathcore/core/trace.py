"""A record of what a search did. `recording.py` and `replay.py` read it."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.core.events import (
    BACKWARD,
    EXPAND,
    NO_PARENT,
    PHASE,
    Form,
    Phase,
    QueueOrder,
    Role,
    Shape,
)
from pathcore.core.numbering import Numbering
from pathcore.core.recording import Recording
from pathcore.core.step_table import StepTable
from pathcore.world.cells import Point

MAX_EVENTS = 1_500_000  # 50 MB

_VALUES = [(name, "<f8") for name in "ghf"]
_RECORD_TYPE = np.dtype([("kind", "u1"), ("state", "<i4"), ("parent_state", "<i4"), *_VALUES])
EVENT_TYPE = np.dtype([
    ("kind", "u1"), ("node", "<i4"), ("parent", "<i4"), *_VALUES,
    ("heading", "u1"), ("parent_heading", "u1"), ("state", "<i4"), ("parent_state", "<i4"),
])  # fmt: skip
_pack = struct.Struct("<Biiddd").pack


class Trace:
    """Events in order. `f` is the key by which a node was queued; what does not apply is NaN.

    Events give nodes by the numbers of the `numbering`. Under a turn cost a cell is queued once for
    each `heading`, which is 1 + an index into DIRECTIONS, and otherwise 0.
    Past `limit` events, recording stops and `is_cut` is set.
    """

    def __init__(
        self,
        numbering: Numbering | None = None,
        queue_order: QueueOrder = "lowest f",
        ties: str = "last",
        limit: int = MAX_EVENTS,
    ) -> None:
        self.numbering = Numbering() if numbering is None else numbering
        self.queue_order, self.ties = queue_order, ties
        self.shapes: list[Shape] = []
        self.phases: list[Phase] = []
        self.is_cut = False
        self._buffer = bytearray()
        self._room = limit * _RECORD_TYPE.itemsize
        self._path_ends: list[int] = []  # in tree search, the state at which each path ends

    @property
    def count(self) -> int:
        """Of the events so far."""
        return len(self._buffer) // _RECORD_TYPE.itemsize

    def record(
        self,
        kind: int,
        state: int,
        parent: int = NO_PARENT,
        g: float = math.nan,
        h: float = math.nan,
        f: float = math.nan,
    ) -> None:
        """Note one event."""
        if len(self._buffer) < self._room:
            self._buffer += _pack(kind, state, parent, g, h, f)
        else:
            self.is_cut = True

    def new_path(self, end: int) -> int:
        """For tree search: a state of its own for one more path that ends at this state."""
        self._path_ends.append(end)
        return len(self._path_ends) - 1

    def phase(
        self,
        name: str,
        caption: str,
        fresh: bool = False,
        function: Callable[..., Any] | None = None,
    ) -> None:
        self.record(PHASE, len(self.phases))
        if not self.is_cut:
            runs = f"{function.__module__}:{function.__qualname__}" if function else ""
            self.phases.append(Phase(name, caption, fresh=fresh, function=runs))

    def describe_phase(self, name: str, caption: str, path: Sequence[Point]) -> None:
        """Say how the last phase went, unless the trace was cut before it began."""
        if self.phases and self.phases[-1].name == name:
            self.phases[-1] = replace(self.phases[-1], caption=caption, path=path)

    def draw(self, label: str, form: Form, role: Role, coordinates: ArrayLike) -> None:
        columns = 2 if form in ("points", "path") else 4
        rows = np.asarray(coordinates, np.float32).reshape(-1, columns)
        self.shapes.append(Shape(label, form, role, rows))

    @property
    def events(self) -> NDArray[Any]:
        """A new array of EVENT_TYPE."""
        records = np.frombuffer(bytes(self._buffer), _RECORD_TYPE)
        events = np.zeros(records.size, EVENT_TYPE)
        for name in _RECORD_TYPE.names or ():
            events[name] = records[name]
        for node, prefix in (("node", ""), ("parent", "parent_")):
            events[node] = records[f"{prefix}state"]
            is_state = (events[node] != NO_PARENT) & (events["kind"] != PHASE)
            states = events[node][is_state]
            states = np.take(self._path_ends, states) if self._path_ends else states
            decoded = self.numbering.nodes_of(states)
            events[node][is_state], events[f"{prefix}heading"][is_state] = decoded
        return events

    def position(self, number: int) -> Any:
        """The node that an event's number stands for."""
        return self.numbering.node(number)

    def expansions(self) -> list[Any]:
        """The nodes expanded, in order."""
        events = self.events
        expanded = events["node"][events["kind"] % BACKWARD == EXPAND]
        return list(map(self.position, expanded.tolist()))

    def recording(self) -> Recording:
        """The trace so far, indexed for replay."""
        return Recording(
            self.events,
            self.numbering,
            self.shapes,
            self.phases,
            self.queue_order,
            self.ties,
            self.is_cut,
        )

    def table(self) -> StepTable:
        """A row a step: the node expanded, and the open list after it."""
        return StepTable.of(self.recording())
