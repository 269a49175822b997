"""smooth=True: skip each waypoint that its predecessor can see past, never at a higher cost.

>>> from pathcore import Grid, find_path
>>> find_path(Grid(9, 4), (0, 0), (8, 3), "bfs", smooth=True).waypoints
[(0, 0), (8, 3)]
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from pathcore.algorithms.any_angle.lines import ROUNDING, found_through
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.geometry.segments import is_clear, line_cost

SLICE = 64  # sight checks between yields


def smoothed(query: Query, result: Result) -> Slices[Result]:
    """`result` with fewer bends, or as it is if straight lines cannot match its cost.

    They may not, since a line pays for half of the cell that it starts in and a step does not.
    """
    if query.trace:
        query.trace.draw("raw path", "path", "faint", result.waypoints)
    if result.any_angle and (not result.turns or result.waypoints[1][0] % 1):
        return result  # straight already, or bent round the corners themselves: the shortest
    path = [query.graph.index((int(x), int(y))) for x, y in result.waypoints]
    smooth = found_through(query, (yield from without_needless_bends(query, path)))
    smooth.cost += query.options.turn_cost * smooth.turns
    if smooth.cost > result.cost * ROUNDING:
        result.reason = "The path was not smoothed: on this terrain straight lines would cost more."
        return result
    smooth.cost, smooth.method = min(smooth.cost, result.cost), result.method
    return smooth


def without_needless_bends(query: Query, path: Sequence[int]) -> Slices[list[int]]:
    """Of a chain of cells each in sight of the next, those that a straight line cannot skip."""
    graph, stats, turn_cost = query.graph, query.stats, query.options.turn_cost
    is_uniform = graph.is_uniform
    prices: dict[tuple[int, int], float] = {}

    def price(leg: tuple[int, int]) -> float:
        if leg not in prices:
            prices[leg] = line_cost(graph, *leg)
        return prices[leg]

    def can_skip(*chain: int) -> bool:
        stats.sight_checks += 1
        if is_uniform:  # where a straight line is never dearer
            return is_clear(graph, chain[0], chain[-1])
        bent = math.fsum(map(price, pairwise(chain)))
        return price((chain[0], chain[-1])) <= (bent + turn_cost * (len(chain) - 2)) * ROUNDING

    kept, pause_at = [path[0]], stats.sight_checks + SLICE
    for cell in path[1:]:
        while len(kept) > 1 and can_skip(kept[-2], kept[-1], cell):
            kept.pop()
        if cell != kept[-1]:
            kept.append(cell)
        if stats.sight_checks >= pause_at:
            pause_at = stats.sight_checks + SLICE
            yield
    # A route that went the long way round something may have its ends in plain sight.
    return [kept[0], kept[-1]] if len(kept) > 3 and can_skip(*kept) else kept
