"""Results for routes that are known as straight legs, and the route that needs no search."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from pathcore.core.query import LONG_ROUTE, Query, Slices
from pathcore.core.result import Result, Status
from pathcore.core.trace import SCAN
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIRECTIONS

TURNS_A_SLICE = 512

# Where a leg ends, the cost so far, the moves onward, the offset of each of its steps, and the leg
# before it. The start is a leg with none before it.
Leg = tuple[int, float, Sequence[int], int, Any]


def result_of(query: Query, last: Leg) -> Slices[Result]:
    graph = query.graph
    path: list[int] = []
    turns: list[int] = []
    cost, stride = (graph.base or graph).cost, graph.stride
    straight_offsets, is_uniform = (1, -1, stride, -stride), graph.is_uniform
    straight = diagonal = 0.0
    end, _, _, offset, before = last
    while before:
        while before[3] == offset:  # legs in line are one
            before = before[4]
        turns.append(len(path))
        path += range(end, before[0], -offset)
        length = len(path) - turns[-1] if is_uniform else sum(cost[end : before[0] : -offset])
        if offset in straight_offsets:
            straight += length
        else:
            diagonal += length
        end, _, _, offset, before = before
        if len(turns) % TURNS_A_SLICE == 0:
            yield
    path.append(end)
    is_raised = graph.raised and not graph.raised.keys().isdisjoint(path)
    if (
        graph.is_hex
        or graph.uphill_cost
        or graph.portals_from
        or is_raised
        or len(path) > LONG_ROUTE
    ):
        return (yield from query.finding(path[::-1]))
    total = straight + diagonal * graph.movement_rule.diagonal_cost
    cells = graph.cells(path)
    waypoints = [cells[-1], *map(cells.__getitem__, reversed(turns))]
    cells.reverse()
    return Result(Status.FOUND, total * graph.cheapest if is_uniform else total, cells, waypoints)


def raised_cells_met(graph: GridGraph, last: Leg) -> set[int]:
    """The overlay's cells that a route enters, or passes diagonally."""
    raised, stride, near = graph.raised.keys(), graph.stride, []
    end, _, _, offset, before = last
    while before:
        near += range(end, before[0], -offset)
        if abs(abs(offset) - stride) == 1:
            down = stride if offset > 0 else -stride
            near += range(end - down, before[0] - down, -offset)
            near += range(before[0] + down, end + down, offset)
        end, _, _, offset, before = before
    return raised & near


def direct_route(query: Query) -> Leg | None:
    """On uniform squares, the canonical route of an empty map if no wall is in its way."""
    graph = query.graph
    (x, y), (goal_x, goal_y) = graph.cells((query.start, *query.targets))
    leg: Leg = (query.start, 0.0, (), 0, None)
    while (x, y) != (goal_x, goal_y):
        dx, dy = (goal_x > x) - (goal_x < x), (goal_y > y) - (goal_y < y)
        dx = 0 if dy and graph.rule == "never" else dx
        steps = min(abs(gap) for gap, sign in ((goal_x - x, dx), (goal_y - y, dy)) if sign)
        x, y, direction = x + steps * dx, y + steps * dy, DIRECTIONS.index((dx, dy))
        end, offset = graph.index((x, y)), graph.offsets[direction]
        if not all(mask >> direction & 1 for mask in set(graph.moves[leg[0] : end : offset])):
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
