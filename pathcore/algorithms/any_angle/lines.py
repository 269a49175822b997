"""What the any-angle searches share: sight checks, and the result for a chain of lines."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, pairwise
from typing import TypeVar

from pathcore.core.query import Query
from pathcore.core.result import Result, Status
from pathcore.core.trace import NO_SIGHT, SIGHT
from pathcore.geometry import segments
from pathcore.geometry.sight import cells_along
from pathcore.geometry.visibility_cache import VisibilityCache
from pathcore.world.cells import Cell, Point
from pathcore.world.terrain import BLOCKED

P = TypeVar("P", Cell, Point)

ROUNDING = 1 + 1e-12  # costs within this ratio of each other count as equal
SHORT = 6  # a line no longer than this is quicker walked than looked up


def sight_checker(query: Query) -> Callable[[int, int], float]:
    """A function giving the cost of the line from `source` to `cell`, or inf. It counts calls."""
    graph, stats = query.graph, query.stats
    stride, cost = graph.stride, graph.cost
    record = query.trace.record if query.trace else None
    is_plain = VisibilityCache(graph).is_plain

    def line_cost(source: int, cell: int) -> float:
        stats.sight_checks += 1
        dx, dy = cell % stride - source % stride, cell // stride - source // stride
        length = math.hypot(dx, dy)
        if length > SHORT and dy and is_plain(source, dx, dy):
            price = cost[source] * length
        else:
            price = segments.line_cost(graph, source, cell)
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


def found_through(query: Query, path: Sequence[int]) -> Result:
    """The result for a chain of cells, each in sight of the next."""
    graph = query.graph
    waypoints = bends(graph.cells(path))
    cells = waypoints[:1]
    for a, b in pairwise(waypoints):
        cells += islice(cells_along(a, b), 1, None)
    if graph.is_uniform:
        cost = graph.cheapest * sum(map(math.dist, waypoints, waypoints[1:]))
    else:
        cost = math.fsum(segments.line_cost(graph, a, b) for a, b in pairwise(path))
    return Result(Status.FOUND, cost, cells, waypoints, any_angle=True)


def path_to(end: int, came_from: Mapping[int, int]) -> list[int]:
    """Follow parents back to the start, which is its own parent."""
    path = [end]
    while came_from[path[-1]] != path[-1]:
        path.append(came_from[path[-1]])
    return path[::-1]
