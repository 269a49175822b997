"""A record of what a search did, written by the search's own loop, for replay."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.world.cells import Point

MAX_EVENTS = 1_500_000  # 50 MB
NO_PARENT = -1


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

EVENT_TYPE = np.dtype(
    [("kind", "u1"), ("node", "<i4"), ("parent", "<i4"), ("g", "<f8"), ("h", "<f8"), ("f", "<f8")]
)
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


class Trace:
    """Events in order. `f` is the key by which a node was queued; what does not apply is NaN.

    A node is a cell, numbered `y * width + x`, or else an index into `points` when the search
    ran on a graph of its own. Past `limit` events, recording stops and `is_cut` is set.
    """

    def __init__(self, width: int, limit: int = MAX_EVENTS) -> None:
        self.width = width
        self.points: NDArray[np.float32] | None = None
        self.shapes: list[Shape] = []
        self.phases: list[Phase] = []
        self.is_cut = False
        self._buffer = bytearray()
        self._room = limit * EVENT_TYPE.itemsize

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

    def phase(
        self, name: str, caption: str, path: Sequence[Point] = (), fresh: bool = False
    ) -> None:
        self.record(PHASE, len(self.phases))
        if not self.is_cut:
            self.phases.append(Phase(name, caption, path, fresh))

    def draw(self, label: str, form: Form, role: Role, coordinates: ArrayLike) -> None:
        columns = 2 if form in ("points", "path") else 4
        rows = np.asarray(coordinates, np.float32).reshape(-1, columns)
        self.shapes.append(Shape(label, form, role, rows))

    @property
    def events(self) -> NDArray[Any]:
        """A new array of EVENT_TYPE."""
        events = np.frombuffer(self._buffer, EVENT_TYPE).copy()
        if self.points is None:
            stride = self.width + 2
            for column in (events["node"], events["parent"]):
                is_cell = (column != NO_PARENT) & (events["kind"] != PHASE)
                index = column[is_cell]
                column[is_cell] = (index // stride - 1) * self.width + index % stride - 1
        return events

    def position(self, node: int) -> Point:
        if self.points is None:
            return node % self.width, node // self.width
        x, y = self.points[node].tolist()
        return x, y

    def expansions(self) -> list[Point]:
        """The nodes expanded, in order."""
        events = self.events
        expanded = events["node"][events["kind"] % BACKWARD == EXPAND]
        return [self.position(node) for node in expanded.tolist()]
