"""What a search gives back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from pathcore.core.trace import Trace
from pathcore.errors import Message
from pathcore.world.cells import Cell, Point
from pathcore.world.rules import axial

NO_ROUTE = Message("no-route", "No route joins the start to the goal.")


class Status(StrEnum):
    FOUND = "found"
    PARTIAL = "partial"  # with closest=True: the route ends as near as it can
    UNREACHABLE = "unreachable"
    START_BLOCKED = "start-blocked"
    GOAL_BLOCKED = "goal-blocked"
    GAVE_UP = "gave-up"  # proves nothing: a path may still exist

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass
class Stats:
    """The work that a search did. Counts are the same whether it is traced or not."""

    expanded: int = 0  # nodes taken from the queue and examined
    generated: int = 0  # times that a node was put in the queue
    scanned: int = 0  # cells looked at without being queued
    sight_checks: int = 0
    details: dict[str, int] = field(default_factory=dict)  # counts particular to the algorithm
    build_seconds: float = field(default=0.0, compare=False)  # on tables, during this query
    query_seconds: float = field(default=0.0, compare=False)


@dataclass
class Result:
    """A route, or the `reason` that there is none, in which case the result is false."""

    status: Status
    cost: float = math.inf
    cells: list[Cell] = field(default_factory=list, repr=False)  # both ends included
    waypoints: Sequence[Point] = field(default_factory=list)  # turning points, and both ends
    algorithm: str = ""  # as asked for
    method: str = ""  # what ran: the same, unless `auto` chose
    reason: str = field(default="", repr=False)
    any_angle: bool = field(default=False, repr=False)  # runs straight between its waypoints
    stats: Stats = field(default_factory=Stats, repr=False)
    trace: Trace | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        """Whether there is a route to follow, be it only a partial one."""
        return self.status in (Status.FOUND, Status.PARTIAL)

    @property
    def found(self) -> bool:
        """Whether the route reaches the goal. A partial one does not."""
        return self.status is Status.FOUND

    @property
    def turns(self) -> int:
        return max(len(self.waypoints) - 2, 0)


def gave_up_because(reason: str, stats: Stats) -> Message:
    """Why a search gave up: for its own reason, or else for having reached its limit."""
    if reason:
        return Message("gave-up", "{why} A path may still exist.", why=reason)
    return Message(
        "out-of-expansions",
        "The limit of {expanded:,} expansions was reached. A path may still exist.",
        expanded=stats.expanded,
    )


def turning_points(cells: list[Cell], hex_tiling: str | None = None) -> list[Cell]:
    """The cells at which a chain of neighbours changes heading, and both its ends."""
    if len(cells) < 3:
        return list(cells)
    points = [axial(hex_tiling, x, y) for x, y in cells] if hex_tiling else cells
    headings = [(to_x - x, to_y - y) for (x, y), (to_x, to_y) in pairwise(points)]
    turns = [
        cell
        for cell, arriving, leaving in zip(cells[1:], headings, headings[1:], strict=False)
        if arriving != leaving
    ]
    return [cells[0], *turns, cells[-1]]
