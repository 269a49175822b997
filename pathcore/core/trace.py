"""A record of what a search did, written by the search's own loop, for replay."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.world.cells import Point

MAX_EVENTS = 1_500_000  # 50 MB
NO_PARENT = -1
PER_HEADING = 2**25  # a search over headings records `index + heading * PER_HEADING`


class Event(IntEnum):
    GENERATE = 0  # `node` joins the queue
    RELAX = 1  # `node` is queued again, by a cheaper route
    EXPAND = 2  # `node` leaves the queue and is examined; this begins a step
    DROP = 3  # `node` leaves the queue unexamined
    SCAN = 4  # the straight or diagonal run from `parent` to `node` was looked over
    SIGHT = 5  # `parent` can see `node`
    NO_SIGHT = 6
    PHASE = 7  # `node` indexes `Trace.phases`; this begins a step too


BACKWARD = 8  # added to an event of a search that runs from the goal

# Plain ints, because an enum's members are slow to look up in a hot loop.
GENERATE, RELAX, EXPAND, DROP, SCAN, SIGHT, NO_SIGHT, PHASE = map(int, Event)

_COLUMNS = [("kind", "u1"), ("node", "<i4"), ("parent", "<i4"), *((name, "<f8") for name in "ghf")]
_RECORD_TYPE = np.dtype(_COLUMNS)
EVENT_TYPE = np.dtype([*_COLUMNS, ("heading", "u1"), ("parent_heading", "u1")])
_pack = struct.Struct("<Biiddd").pack

Form = Literal["points", "lines", "boxes", "path"]
Role = Literal["structure", "graph", "changed", "faint"]


@dataclass(frozen=True)
class Shape:
    """Something that the algorithm worked with, to be drawn beneath the search.

    A row of `coordinates` is (x, y) for points and a path, (x, y, to_x, to_y) for lines and
    (x, y, width, height) in cells for boxes.
    """

    label: str
    form: Form
    role: Role
    coordinates: NDArray[np.float32]


@dataclass(frozen=True)
class Phase:
    """A stage of the search: its name, a sentence about it, and the route as it then stood."""

    name: str
    caption: str
    path: Sequence[Point] = ()
    fresh: bool = False  # whether the search starts over here, with nothing queued or expanded
    function: str = ""  # what runs it, as "module:name", where the algorithm has several parts


class Trace:
    """Events in order. `f` is the key by which a node was queued; what does not apply is NaN.

    A node is a cell, numbered `y * width + x`, or else an index into `points` when the search
    ran on a graph of its own, or into `nodes` on a user's graph. Under a turn cost a cell is queued
    once for each `heading`, which is 1 + an index into DIRECTIONS, and otherwise 0.
    Past `limit` events, recording stops and `is_cut` is set.
    """

    def __init__(self, width: int = 0, limit: int = MAX_EVENTS) -> None:
        self.width = width
        self.points: NDArray[np.float32] | None = None
        self.nodes: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self.shapes: list[Shape] = []
        self.phases: list[Phase] = []
        self.is_cut = False
        self._buffer = bytearray()
        self._room = limit * _RECORD_TYPE.itemsize

    @property
    def count(self) -> int:
        """Of the events so far."""
        return len(self._buffer) // _RECORD_TYPE.itemsize

    def record(
        self,
        kind: int,
        node: int,
        parent: int = NO_PARENT,
        g: float = math.nan,
        h: float = math.nan,
        f: float = math.nan,
    ) -> None:
        """Note one event. Cells are given as the graph's indices."""
        if len(self._buffer) < self._room:
            self._buffer += _pack(kind, node, parent, g, h, f)
        else:
            self.is_cut = True

    def number(self, node: Any) -> int:
        """The place in `nodes` of a node that is not a cell."""
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def phase(
        self,
        name: str,
        caption: str,
        path: Sequence[Point] = (),
        fresh: bool = False,
        function: Callable[..., Any] | None = None,
    ) -> None:
        self.record(PHASE, len(self.phases))
        if not self.is_cut:
            runs = f"{function.__module__}:{function.__qualname__}" if function else ""
            self.phases.append(Phase(name, caption, path, fresh, runs))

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
        for name, _ in _COLUMNS:
            events[name] = records[name]
        if self.points is None and not self.nodes:
            stride = self.width + 2
            for name, heading in (("node", "heading"), ("parent", "parent_heading")):
                is_cell = (events[name] != NO_PARENT) & (events["kind"] != PHASE)
                events[heading][is_cell], index = np.divmod(events[name][is_cell], PER_HEADING)
                events[name][is_cell] = (index // stride - 1) * self.width + index % stride - 1
        return events

    def position(self, node: int) -> Any:
        """The cell, point or user's node that an event's number stands for."""
        if self.points is not None:
            return tuple(self.points[node].tolist())
        return self.nodes[node] if self.nodes else (node % self.width, node // self.width)

    def expansions(self) -> list[Any]:
        """The nodes expanded, in order."""
        events = self.events
        expanded = events["node"][events["kind"] % BACKWARD == EXPAND]
        return [self.position(node) for node in expanded.tolist()]
