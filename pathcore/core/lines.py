"""What the any-angle searches share: sight checks, and the result for a chain of lines."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import TypeVar

from pathcore.core.events import NO_SIGHT, SIGHT
from pathcore.core.query import Query
from pathcore.core.result import Result, Status
from pathcore.geometry import segments
from pathcore.geometry.sight import cells_along
from pathcore.geometry.visibility_cache import VisibilityCache
from pathcore.world.cells import Cell, Point
from pathcore.world.terrain import BLOCKED

P = TypeVar("P", Cell, Point)

LINES_REMEMBERED = 4096


def sight_checker(query: Query) -> Callable[[int, int], float]:
    """A function giving the cost of the line from `source` to `cell`, or inf.

    It counts each line that it checks. Theta* asks about most lines several times running, so the
    latest are remembered.
    """
    stats, record = query.stats, query.trace.record if query.trace else None
    cost_of = VisibilityCache(query.graph, query.options.radius).line_cost

    @lru_cache(LINES_REMEMBERED)
    def line_cost(source: int, cell: int) -> float:
        stats.sight_checks += 1
        price = cost_of(source, cell)
        if record:
            record(SIGHT if price < BLOCKED else NO_SIGHT, cell, source)
        return price

    return line_cost


def bends(points: Iterable[P]) -> list[P]:
    """Both ends, and the points at which the heading changes."""
    kept: list[P] = []
    for point in points:
        if kept and point == kept[-1]:
            continue
        if len(kept) > 1:
            (from_x, from_y), (x, y), (to_x, to_y) = kept[-2], kept[-1], point
            in_line = (x - from_x) * (to_y - y) == (y - from_y) * (to_x - x)
            if in_line and (x - from_x) * (to_x - x) + (y - from_y) * (to_y - y) > 0:
                kept.pop()
        kept.append(point)
    return kept


def legs_of(query: Query, path: Sequence[int]) -> list[Sequence[int]]:
    """A chain of cells, cut wherever a portal is a cheaper way to the next than a line is."""
    graph, radius = query.graph, query.options.radius
    jumps = [
        place
        for place, (here, there) in enumerate(pairwise(path), 1)
        for end, cost in graph.portals_from.get(here, ())
        if end == there and cost < segments.line_cost(graph, here, there, radius)
    ]
    return [path[first:end] for first, end in pairwise([0, *jumps, len(path)])]


def found_through(query: Query, path: Sequence[int]) -> Result:
    """The result for a chain of cells, each in sight of the next or joined to it by a portal."""
    graph, legs = query.graph, legs_of(query, path)
    cells: list[Cell] = []
    waypoints: list[Cell] = []
    costs = [dict(graph.portals_from[leg[-1]])[after[0]] for leg, after in pairwise(legs)]
    for leg in legs:
        points = bends(graph.cells(leg))
        waypoints += points
        cells.append(points[0])
        for a, b in pairwise(points):
            cells += islice(cells_along(a, b), 1, None)
        if segments.is_plain(graph):
            costs.append(graph.cheapest * sum(map(math.dist, points, points[1:])))
        else:
            costs += (segments.line_cost(graph, a, b) for a, b in pairwise(leg))
        costs.append(query.options.turn_cost * len(points[1:-1]))
    return Result(Status.FOUND, math.fsum(costs), cells, waypoints, any_angle=True)
