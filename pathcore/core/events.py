"""What a trace is made of: events, phases and shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Point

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

# Which node goes next. A user's function may have a queue of its "own", in an order we do not know.
QueueOrder = Literal["lowest f", "oldest", "newest", "none", "own"]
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
