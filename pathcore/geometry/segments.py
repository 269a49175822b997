"""Straight lines between the centres of a graph's cells: whether they are legal, and their cost.

These give the answers of `sight.py`, but read the graph's flat arrays, for use in inner loops.
Both ends must be passable.
"""

import math

from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED


def is_clear(graph: GridGraph, a: int, b: int) -> bool:
    """Whether the line meets no wall. It tests a whole row's or column's share of it at once."""
    stride, moves = graph.stride, graph.moves
    dx, dy = b % stride - a % stride, b // stride - a // stride
    if abs(dx) >= abs(dy):
        along, aside, step, sidestep = dx, dy, 1, stride
    else:
        along, aside, step, sidestep = dy, dx, stride, 1
    if along < 0:
        a, b, along, aside = b, a, -along, -aside
    if aside < 0:
        aside, sidestep = -aside, -sidestep

    # A cell with no moves is a wall, or is shut in by walls, which stops a line just the same.
    lane, first, twice = a, a, 2 * aside
    if aside:
        # The line leaves each lane `leaving / twice` cells along, counted from a's outer edge.
        for leaving in range(along + aside, twice * along + 1, 2 * along):
            last = lane + leaving // twice * step
            if leaving % twice:
                if 0 in moves[first : last + 1 : step]:
                    return False
            else:  # exactly through a corner, which is a diagonal move
                diagonal = graph.offsets.index(step + sidestep)
                if not moves[last - step] >> diagonal & 1 or 0 in moves[first:last:step]:
                    return False
            lane += sidestep
            first = last + sidestep
    return a == b or 0 not in moves[first : b + 1 : step]


def length(graph: GridGraph, a: int, b: int) -> float:
    stride = graph.stride
    return math.hypot(b % stride - a % stride, b // stride - a // stride)


def line_cost(graph: GridGraph, a: int, b: int) -> float:
    """Each cell's cost times the length of the line inside it, or inf if it is not legal."""
    if graph.is_uniform:
        return graph.cheapest * length(graph, a, b) if is_clear(graph, a, b) else BLOCKED
    return _summed_cost(graph, a, b)


def _summed_cost(graph: GridGraph, a: int, b: int) -> float:
    stride, cost = graph.stride, graph.cost
    dx, dy = b % stride - a % stride, b // stride - a // stride
    step_x, step_y = (1 if dx > 0 else -1), (stride if dy > 0 else -stride)
    # Time runs from 0 to `end` along the line, in units that put every crossing on a whole number.
    per_column, per_row = 2 * (abs(dy) or 1), 2 * (abs(dx) or 1)
    end = per_column * per_row // 2
    next_column, next_row = (per_column // 2 if dx else end), (per_row // 2 if dy else end)

    cell, terrain = a, cost[a]
    total, since = 0.0, 0  # the cost up to the time at which the line entered this terrain
    while cell != b:
        if next_column < next_row:
            now = next_column
            cell += step_x
            next_column += per_column
        elif next_row < next_column:
            now = next_row
            cell += step_y
            next_row += per_row
        else:
            if not graph.moves[cell] >> graph.offsets.index(step_x + step_y) & 1:
                return BLOCKED
            now = next_row
            cell += step_x + step_y
            next_column += per_column
            next_row += per_row
        if cost[cell] != terrain:
            total += terrain * ((now - since) / end)
            terrain, since = cost[cell], now
            if terrain == BLOCKED:
                return BLOCKED
    return (total + terrain * ((end - since) / end)) * math.hypot(dx, dy)
