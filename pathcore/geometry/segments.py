"""Straight lines between the centres of a graph's square cells: which are legal, and their cost.

A line is legal if the steps between the cells that it enters are, so it never crosses a wall, a
fence or a cliff. Where it runs exactly through a corner, that is a diagonal step. The tests are
exact, in integers. Both ends must be passable.
"""

import math

from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

# By direction, a table that turns a move mask into 1 if it has that move, and otherwise 0.
_HAS_MOVE = [bytes(mask >> direction & 1 for mask in range(256)) for direction in range(8)]


def length(graph: GridGraph, a: int, b: int) -> float:
    stride = graph.stride
    return math.hypot(b % stride - a % stride, b // stride - a // stride)


def line_cost(graph: GridGraph, a: int, b: int, radius: float = 0.0) -> float:
    """What the line costs a unit of this radius, or inf if it is not legal.

    It pays each cell's cost for its length inside that cell, except that the part in its first
    cell is priced as its last. So along a row or a diagonal it costs what the steps do. It also
    pays for climbing, from each cell that it enters to the next.
    """
    if is_plain(graph):
        cost = graph.cheapest * length(graph, a, b) if _misses_walls(graph, a, b) else BLOCKED
    else:
        cost = _summed_cost(graph, a, b)
    return BLOCKED if radius and cost < BLOCKED and not has_room(graph, a, b, radius) else cost


def is_plain(graph: GridGraph) -> bool:
    """Whether only walls can stop a line, and only its length decides its cost."""
    return graph.is_uniform and not has_rules_for_lines(graph)


def has_rules_for_lines(graph: GridGraph) -> bool:
    return graph.has_barriers or graph.has_slopes


def has_room(graph: GridGraph, a: int, b: int, radius: float) -> bool:
    """Whether a disc of `radius`, at most 0.5, can follow a legal line. Diagonals must be "clear".

    A wall or a fence is nearest the line at a corner of a cell. So each corner within the radius
    must be open, which it is if the diagonal step through it, the line's way, is legal.
    """
    stride = graph.stride
    dx, dy = b % stride - a % stride, b // stride - a // stride
    if not dx or not dy:
        return True
    step, sidestep = (1 if dx > 0 else -1), (stride if dy > 0 else -stride)
    has_diagonal = _HAS_MOVE[graph.offsets.index(step + sidestep)]
    along, aside = abs(dx), abs(dy)
    if along < aside:
        along, aside, step, sidestep = aside, along, sidestep, step
    # The corner beyond cell k of a lane is |(2k + 1) aside - (2 lane + 1) along| / (2 length) away.
    reach = int(2 * radius * math.hypot(dx, dy) + 1e-9)
    for lane in range(aside):
        middle, origin = (2 * lane + 1) * along - aside, a + lane * sidestep
        first, last = -((reach - middle) // (2 * aside)), (middle + reach) // (2 * aside)
        near = graph.moves[origin + first * step : origin + (last + 1) * step : step]
        if 0 in near.translate(has_diagonal):
            return False
    return True


def _misses_walls(graph: GridGraph, a: int, b: int) -> bool:
    """It tests a whole row's or column's share of the line at once."""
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


def _summed_cost(graph: GridGraph, a: int, b: int) -> float:
    stride, cost = graph.stride, graph.cost
    dx, dy = b % stride - a % stride, b // stride - a // stride
    step_x, step_y = (1 if dx > 0 else -1), (stride if dy > 0 else -stride)
    # Time runs from 0 to `end` along the line, in units that put every crossing on a whole number.
    per_column, per_row = 2 * (abs(dy) or 1), 2 * (abs(dx) or 1)
    end = per_column * per_row // 2
    next_column, next_row = (per_column // 2 if dx else end), (per_row // 2 if dy else end)

    has_rules = has_rules_for_lines(graph)
    cell, terrain = a, cost[b]
    total, since = 0.0, 0  # the cost up to the time at which the line entered this terrain
    climbing = 0.0
    while cell != b:
        if next_column < next_row:
            now, step = next_column, step_x
            next_column += per_column
        elif next_row < next_column:
            now, step = next_row, step_y
            next_row += per_row
        else:
            now, step = next_row, step_x + step_y
            next_column += per_column
            next_row += per_row
            if not graph.moves[cell] >> graph.offsets.index(step) & 1:
                return BLOCKED
        if has_rules:
            if not graph.moves[cell] >> graph.offsets.index(step) & 1:
                return BLOCKED
            climbing += graph.climbing_cost(cell, cell + step)
        cell += step
        if cost[cell] != terrain:
            total += terrain * ((now - since) / end)
            terrain, since = cost[cell], now
            if terrain == BLOCKED:
                return BLOCKED
    return (total + terrain * ((end - since) / end)) * math.hypot(dx, dy) + climbing
