"""Results for routes that are known as straight legs, and the route that needs no search."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, repeat
from typing import Any

from pathcore.core.events import SCAN
from pathcore.core.query import LONG_ROUTE, Query
from pathcore.core.result import Result, Status
from pathcore.core.slices import Slices
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIRECTIONS

_CAN_STEP = [bytes(mask >> direction & 1 for mask in range(256)) for direction in range(8)]

# Where a leg ends, the cost so far, the moves onward, the offset of each of its steps, and the leg
# before it. The start is a leg with none before it.
Leg = tuple[int, float, Sequence[int], int, Any]


def result_of(query: Query, last: Leg) -> Slices[Result]:
    graph = query.graph
    is_plain = not (graph.is_hex or graph.has_slopes or graph.portals_from)
    if not is_plain or (graph.raised and not graph.raised.keys().isdisjoint(_path_to(last))):
        return (yield from query.finding(_path_to(last)))

    cost, is_uniform, ways = (graph.base or graph).cost, graph.is_uniform, _ways_back(graph.offsets)
    end, _, _, offset, before = last
    x, y = graph.cell(end)
    cells, waypoints, pause_at = [], [(x, y)], LONG_ROUTE
    straight = diagonal = 0.0
    while before:
        while before[3] == offset:  # legs in line are one
            before = before[4]
        steps, (dx, dy) = (end - before[0]) // offset, ways[offset]
        length = steps if is_uniform else sum(cost[end : before[0] : -offset])
        if dx and dy:
            diagonal += length
        else:
            straight += length
        if steps == 1:
            cells.append((x, y))
            x, y = x + dx, y + dy
        else:
            xs = range(x, x := x + steps * dx, dx) if dx else repeat(x)
            ys = range(y, y := y + steps * dy, dy) if dy else repeat(y)
            cells += zip(xs, ys)  # noqa: B905 (a keyword makes the call three times as slow)
        waypoints.append((x, y))
        end, _, _, offset, before = before
        if len(cells) > pause_at:
            pause_at += LONG_ROUTE
            yield
    cells.append((x, y))
    total = straight + diagonal * graph.movement_rule.diagonal_cost
    total *= graph.cheapest if is_uniform else 1
    return Result(Status.FOUND, total, cells[::-1], waypoints[::-1])


def raised_cells_met(graph: GridGraph, last: Leg) -> set[int]:
    """The overlay's cells that a route enters, or passes diagonally."""
    stride = graph.stride
    near: list[int] = []
    end, _, _, offset, before = last
    while before:
        near += range(end, before[0], -offset)
        if abs(abs(offset) - stride) == 1:
            down = stride if offset > 0 else -stride
            near += range(end - down, before[0] - down, -offset)
            near += range(before[0] + down, end + down, offset)
        end, _, _, offset, before = before
    return graph.raised.keys() & near


def direct_route(query: Query) -> Leg | None:
    """On uniform squares, the canonical route of an empty map if no wall is in its way."""
    graph, stride = query.graph, query.graph.stride
    dx, dy = (
        query.goal % stride - query.start % stride,
        query.goal // stride - query.start // stride,
    )
    across, down = (1 if dx > 0 else -1), (stride if dy > 0 else -stride)
    diagonal = 0 if graph.rule == "never" else min(abs(dx), abs(dy))
    leg: Leg = (query.start, 0.0, (), 0, None)
    for offset, steps in (
        (across + down, diagonal),
        (down, abs(dy) - diagonal),
        (across, abs(dx) - diagonal),
    ):
        if steps:
            end = leg[0] + steps * offset
            can_step = _CAN_STEP[graph.offsets.index(offset)]
            if 0 in graph.moves[leg[0] : end : offset].translate(can_step):
                return None
            leg = end, 0.0, (), offset, leg
    return leg


def scanned_along(query: Query, last: Leg) -> Slices[Result]:
    """The result for a route that was found just by looking along it."""
    result = yield from result_of(query, last)
    query.stats.scanned += len(result.cells) - 1
    if query.trace:
        for here, there in pairwise(result.waypoints):
            query.trace.record(SCAN, query.graph.index(there), query.graph.index(here))  # type: ignore[arg-type]
    return result


def _path_to(last: Leg) -> list[int]:
    path: list[int] = []
    end, _, _, offset, before = last
    while before:
        path += range(end, before[0], -offset)
        end, _, _, offset, before = before
    path.append(end)
    return path[::-1]


@lru_cache(maxsize=32)
def _ways_back(offsets: tuple[int, ...]) -> dict[int, tuple[int, int]]:
    return {offset: (-dx, -dy) for offset, (dx, dy) in zip(offsets, DIRECTIONS, strict=True)}
