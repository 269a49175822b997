"""The heading of a step, and what a route pays for changing it.

A heading is 1 + an index into DIRECTIONS. At the start and beyond a portal it is ANY_WAY, and the
next step may go any way for free.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from pathcore.core.query import Query
from pathcore.core.result import Result
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIRECTIONS, axial

ANY_WAY = 0
HEADING_OF = {direction: place + 1 for place, direction in enumerate(DIRECTIONS)}


def headings_from(graph: GridGraph, index: int) -> dict[int, int]:
    """The heading of a step from this cell, by the step's offset. A portal's has none."""
    x, y = graph.cell(index)
    return _headings(graph.tiling, graph.offsets, x & 1, y & 1)


@lru_cache(maxsize=64)
def _headings(tiling: str, offsets: tuple[int, ...], x: int, y: int) -> dict[int, int]:
    headings = {}
    for offset, (dx, dy) in zip(offsets, DIRECTIONS, strict=True):
        if tiling != "square":  # hexagons' headings are constant only in axial coordinates
            (q, r), (to_q, to_r) = axial(tiling, x, y), axial(tiling, x + dx, y + dy)
            dx, dy = to_q - q, to_r - r
            if abs(dx + dy) > 1:
                continue
        headings[offset] = HEADING_OF.get((dx, dy), ANY_WAY)
    return headings


def count_turns(graph: GridGraph, path: Sequence[int]) -> int:
    """The changes of heading that a turn cost is paid for."""
    headings = [headings_from(graph, a).get(b - a, ANY_WAY) for a, b in pairwise(path)]
    return sum(ANY_WAY != before != after != ANY_WAY for before, after in pairwise(headings))


def with_turn_costs(query: Query, path: Sequence[int]) -> Result:
    """The result for a chain of cells, with any turn cost paid at each change of heading."""
    graph, result = query.graph, query.found(path)
    if query.options.turn_cost:
        result.cost += query.options.turn_cost * count_turns(graph, path)
    return result
