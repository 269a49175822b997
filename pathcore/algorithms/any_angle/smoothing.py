"""smooth=True: skip each waypoint that its predecessor can see past, never at a higher cost.

>>> from pathcore import Grid, find_path
>>> find_path(Grid(9, 4), (0, 0), (8, 3), "bfs", smooth=True).waypoints
[(0, 0), (8, 3)]
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from time import perf_counter

from pathcore.core.lines import found_through, legs_of
from pathcore.core.query import Query
from pathcore.core.result import Result
from pathcore.core.rounding import is_cheaper
from pathcore.core.slices import SLICE_SECONDS, Slices
from pathcore.geometry.segments import is_plain, line_cost
from pathcore.world.terrain import BLOCKED


def smoothed(query: Query, result: Result) -> Slices[Result]:
    """`result` with fewer bends. The legs between portals are smoothed one by one."""
    if query.trace:
        query.trace.draw("raw path", "path", "faint", result.waypoints)
    graph, radius = query.graph, query.options.radius
    path = [graph.index((int(x), int(y))) for x, y in result.waypoints]
    is_on_corners = any(x % 1 for x, _ in result.waypoints)
    is_too_tight = bool(radius and result.any_angle) and (
        is_on_corners or any(line_cost(graph, a, b, radius) == BLOCKED for a, b in pairwise(path))
    )
    if is_too_tight:  # its lines were drawn for a point, but steps always leave room
        path = list(map(graph.index, result.cells))
    elif result.any_angle and (is_on_corners or not result.turns):
        return result  # bent round the corners themselves, or not at all: the shortest

    kept: list[int] = []
    for leg in legs_of(query, path):
        kept += yield from without_needless_bends(query, leg)
    smooth = found_through(query, kept)
    smooth.method = result.method
    if not is_too_tight:
        if is_cheaper(result.cost, smooth.cost):  # a portal had spared it the cost of two turns
            return result
        smooth.cost = min(smooth.cost, result.cost)
    return smooth


def without_needless_bends(query: Query, path: Sequence[int]) -> Slices[list[int]]:
    """Of a chain of cells each in sight of the next, those that a straight line cannot skip."""
    graph, stats, turn_cost = query.graph, query.stats, query.options.turn_cost
    radius, straight_is_cheapest = query.options.radius, is_plain(graph)
    prices: dict[tuple[int, int], float] = {}

    def price(leg: tuple[int, int]) -> float:
        if leg not in prices:
            prices[leg] = line_cost(graph, *leg, radius)
        return prices[leg]

    def can_skip(*chain: int) -> bool:
        stats.sight_checks += 1
        if straight_is_cheapest:
            return line_cost(graph, chain[0], chain[-1], radius) < BLOCKED
        bent = math.fsum(map(price, pairwise(chain)))
        return not is_cheaper(bent + turn_cost * (len(chain) - 2), price((chain[0], chain[-1])))

    kept, pause_at = [path[0]], perf_counter() + SLICE_SECONDS
    for cell in path[1:]:
        while len(kept) > 1 and can_skip(kept[-2], kept[-1], cell):
            kept.pop()
        if cell != kept[-1]:
            kept.append(cell)
        if perf_counter() > pause_at:
            yield
            pause_at = perf_counter() + SLICE_SECONDS
    # A route that went the long way round something may have its ends in plain sight.
    return [kept[0], kept[-1]] if len(kept) > 3 and can_skip(*kept) else kept
