"""What a search gives back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import Any, Self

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


@dataclass(repr=False)
class Result:
    """A route, or the `reason` that there is none, in which case the result is false."""

    status: Status
    cost: float = math.inf
    nodes: list[Any] = field(default_factory=list)  # both ends included
    waypoints: Sequence[Point] = field(default_factory=list)  # turning points, and both ends
    algorithm: str = ""  # as asked for
    method: str = ""  # what ran: the same, unless `auto` chose
    reason: str = ""
    any_angle: bool = False  # runs straight between its waypoints
    stats: Stats = field(default_factory=Stats)
    trace: Trace | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        route = "nodes" if self.nodes and not self.waypoints else "waypoints"
        shown = ("status", "cost", route, "algorithm", "method")
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    @property
    def cells(self) -> list[Cell]:
        """The nodes, which on a grid are cells."""
        return self.nodes

    def completed(self, algorithm: str, stats: Stats, trace: Trace | None, seconds: float) -> Self:
        """Fill in what was asked for, and the work and the time that it took."""
        stats.query_seconds = seconds - stats.build_seconds
        self.algorithm, self.method = algorithm, self.method or algorithm
        self.stats, self.trace = stats, trace
        return self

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


def unreachable() -> Result:
    return Result(Status.UNREACHABLE, reason=NO_ROUTE)


def gave_up(stats: Stats, why: str = "") -> Result:
    """For a reason of the search's own, or else for having reached its limit."""
    if why:
        reason = Message("gave-up", "{why} A path may still exist.", why=why)
    else:
        template = "The limit of {expanded:,} expansions was reached. A path may still exist."
        reason = Message("out-of-expansions", template, expanded=stats.expanded)
    return Result(Status.GAVE_UP, reason=reason)


def turning_points(cells: list[Cell], tiling: str) -> list[Cell]:
    """The cells at which a chain of neighbours changes heading, and both its ends."""
    if len(cells) < 3:
        return list(cells)
    points = cells if tiling == "square" else [axial(tiling, x, y) for x, y in cells]
    headings = [(to_x - x, to_y - y) for (x, y), (to_x, to_y) in pairwise(points)]
    turns = [
        cell
        for cell, arriving, leaving in zip(cells[1:], headings, headings[1:], strict=False)
        if arriving != leaving
    ]
    return [cells[0], *turns, cells[-1]]
