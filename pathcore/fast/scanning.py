"""The tuned twin of `algorithms/jps.py`. It scans a line of cells with `bytes.find`.

Its table of stops is valid for the graph that it was read from. After an edit it is read again.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from pathcore.algorithms.jps_borders import neighbours_on_a_border
from pathcore.core.events import EXPAND, GENERATE, NO_PARENT, RELAX, SCAN
from pathcore.core.grid_problem import GridProblem
from pathcore.core.heuristics import Heuristic
from pathcore.core.query import Query, table_of
from pathcore.core.result import Result
from pathcore.core.rounding import can_add_precisely
from pathcore.core.slices import Slices
from pathcore.fast.bands import BAND, bands, emptied, filled, repeated
from pathcore.fast.pruning import (
    BORDER,
    NO_ARRIVAL,
    branches,
    canonical_moves,
    forced_moves,
    is_border,
)
from pathcore.world.graph import GridGraph, Move
from pathcore.world.moves import EAST, NORTH, SOUTH, WEST, legal_moves
from pathcore.world.rules import DIRECTIONS
from pathcore.world.terrain import BLOCKED

Jump = Callable[[int], int]  # from a cell, the steps to the next jump point, or 0 if there is none

JUMPS_A_SLICE = 16  # expansions
PATTERNS_KEPT = 20_000
SCANS_A_SLICE = 4_000  # cells


class Stops(NamedTuple):
    """For each straight direction, the cells that end a scan: walls and jump points.

    A line of cells is contiguous: the arrays for north and south hold the graph column by column.
    """

    lines: dict[int, bytearray]
    masks: Sequence[int]  # as `canonical_moves` wants them
    border_moves: dict[tuple[bytes, int], tuple[Move, ...]]  # remembers answers of `_border_rule`


def find_stops(graph: GridGraph) -> Slices[Stops]:
    masks = yield from filled(graph.area, 0, np.uint16)
    lines = {}
    for direction in (EAST, WEST) if graph.rule == "never" else (NORTH, EAST, SOUTH, WEST):
        lines[direction] = yield from repeated(bytearray(b"\1"), graph.area)
    for rows in bands(graph.height, 2 * BAND // graph.stride + 1):
        framed = graph.cost_array[rows.start : rows.stop + 2]
        if graph.rule == "never":  # its own masks do not show the walls at the corners
            moves = legal_moves(framed < BLOCKED, "clear")
        else:
            moves = graph.unframed(graph.move_array)[rows]
        graph.unframed(masks)[rows], always_stops = moves, framed[1:-1, 1:-1] == BLOCKED
        if not graph.is_uniform:
            borders = is_border(framed) | (not can_add_precisely(graph))
            graph.unframed(masks)[rows] += borders * np.uint16(BORDER)
            always_stops |= borders
        flat_moves = moves.tobytes()
        for direction, line in lines.items():
            stops = np.frombuffer(line, np.uint8)
            if direction in (NORTH, SOUTH):
                stops = stops.reshape(graph.stride, -1).T[1:-1, 1:-1]
            else:
                stops = graph.unframed(stops)
            forces = flat_moves.translate(_forces(graph.rule, direction)[:BORDER])
            stops[rows] = np.frombuffer(forces, np.bool_).reshape(moves.shape) | always_stops
        yield
    return Stops(lines, masks.data, {})


def scanning_search(query: Query, heuristic: Heuristic) -> Slices[Result]:
    """Search for the one target, on squares with no step rules."""
    graph, start, stats = query.graph, query.start, query.stats
    (goal,) = query.targets
    stops = yield from table_of(graph, find_stops)
    jumps, cost = _jumps(query, stops, goal), graph.cost
    masks, onward, _ = canonical_moves(graph, stops.masks, diagonals_last=False)
    moves_on_a_border = _border_rule(query, stops)
    record = query.trace.record if query.trace else None
    h, budget, inf = heuristic.at, query.budget(), math.inf

    cost_so_far = {start: 0.0}
    came_from: dict[int, tuple[int, int]] = {}  # the parent, and the offset of a step from it
    frontier = [(h(start), 0, start, 0.0, NO_ARRIVAL)]
    already_expanded, expanded, generated = stats.expanded, 0, 1
    scan_until = stats.scanned + SCANS_A_SLICE
    if record:
        record(GENERATE, start, NO_PARENT, 0.0, h(start), h(start))

    result: Result | None = None
    while frontier:
        _, _, current, so_far, arrival = heappop(frontier)
        if so_far > cost_so_far[current]:
            continue  # an older entry for a point that was since reached more cheaply
        if expanded == budget:
            break
        expanded += 1
        if expanded % JUMPS_A_SLICE == 0 or stats.scanned > scan_until:
            stats.expanded, scan_until = already_expanded + expanded, stats.scanned + SCANS_A_SLICE
            yield
        if record:
            record(EXPAND, current)
        if current == goal:
            path: list[int] = []
            while current != start:
                parent, offset = came_from[current]
                path += range(current, parent, -offset)
                current = parent
            result = yield from query.finding([start, *reversed(path)])
            break
        if heuristic.consistent:
            cost_so_far[current] = -inf  # closed

        moves = onward[arrival][mask := masks[current]]
        if mask >= BORDER and arrival != NO_ARRIVAL:
            moves = moves_on_a_border(current, arrival)
        for offset, length, direction in moves:
            if steps := jumps[direction](current):
                point = current + steps * offset
                new_cost = so_far + steps * length * cost[point]
                if new_cost < cost_so_far.get(point, inf):
                    f = new_cost + h(point)
                    if record:
                        event = RELAX if point in cost_so_far else GENERATE
                        record(event, point, current, new_cost, f - new_cost, f)
                    cost_so_far[point], came_from[point] = new_cost, (current, offset)
                    generated += 1
                    heappush(frontier, (f, -generated, point, new_cost, direction))
    else:
        result = query.unreachable()

    stats.expanded = already_expanded + expanded
    stats.generated += generated
    yield from emptied(frontier, cost_so_far, came_from)
    return query.gave_up() if result is None else result


def share_of_jump_points(graph: GridGraph) -> float:
    """Roughly what share of the passable cells would stop a straight scan."""
    every = graph.area // 4096 | 1
    sample = graph.moves[::every]
    passable = max(len(sample) - sample.count(0), 1)
    if graph.rule == "never":  # its masks hide the corners, so count the cells beside a wall
        share = 1 - sample.count(0b01010101) / passable
    else:
        share = sample.translate(_forces(graph.rule, EAST)[:BORDER]).count(1) / passable
    if not graph.is_uniform:
        costs = graph.cost_array.ravel()
        here, next_row = costs[: -graph.stride - 1 : every], costs[graph.stride + 1 :: every]
        borders = np.count_nonzero((here != next_row) & (here + next_row < BLOCKED))
        share += 2 * int(borders) / passable  # a border has two sides
    return share


def _jumps(query: Query, stops: Stops, goal: int) -> dict[int, Jump]:
    graph, stats = query.graph, query.stats
    masks, cost, stride, rows = stops.masks, graph.cost, graph.stride, graph.height + 2
    record = query.trace.record if query.trace else None

    def straight(direction: int) -> Jump:
        line, offset, by_rows = stops.lines[direction], graph.offsets[direction], direction % 4
        goal_at = goal if by_rows else goal % stride * rows + goal // stride

        def jump(cell: int) -> int:
            at = cell if by_rows else cell % stride * rows + cell // stride
            if offset > 0:
                end = line.find(1, at + 1)
                steps = (goal_at if at < goal_at < end else end) - at
            else:
                end = line.rfind(1, 0, at)
                steps = at - (goal_at if end < goal_at < at else end)
            hit_wall = cost[cell + steps * offset] == BLOCKED
            steps -= hit_wall
            stats.scanned += steps
            if record and steps:
                record(SCAN, cell + steps * offset, cell)
            return 0 if hit_wall else steps

        return jump

    def branching(direction: int) -> Jump:
        offset, bit = graph.offsets[direction], 1 << direction
        forces = _forces(graph.rule, direction)
        one_side, other_side = (jumps[branch] for branch in branches(graph.rule, direction))

        def jump(cell: int) -> int:
            here, steps, found = cell, 0, 0
            while not found and masks[here] & bit:
                here += offset
                steps += 1
                found = here == goal or forces[masks[here]] or one_side(here) or other_side(here)
            stats.scanned += steps
            if record and steps:
                record(SCAN, here, cell)
            return steps if found else 0

        return jump

    jumps = {direction: straight(direction) for direction in stops.lines}
    others = (NORTH, SOUTH) if graph.rule == "never" else (1, 3, 5, 7)
    return jumps | {direction: branching(direction) for direction in others}


def _border_rule(query: Query, stops: Stops) -> Callable[[int, int], tuple[Move, ...]]:
    """The textbook's rule, asked once for each pattern of costs and each arrival."""
    graph, known, problem = query.graph, stops.border_moves, None
    cost, stride = graph.cost, graph.stride

    def moves(cell: int, arrival: int) -> tuple[Move, ...]:
        nonlocal problem
        above, below = cell - stride, cell + stride
        pattern = (
            cost[above - 1 : above + 2] + cost[cell - 1 : cell + 2] + cost[below - 1 : below + 2]
        )
        if (found := known.get(key := (pattern.tobytes(), arrival))) is None:
            problem = problem or GridProblem(replace(query, trace=None))
            ways = neighbours_on_a_border(problem, graph.cell(cell), DIRECTIONS[arrival])
            found = graph.move_table[sum(1 << DIRECTIONS.index(way) for way in ways)]
            if len(known) < PATTERNS_KEPT:
                known[key] = found
        return found

    return moves


@cache
def _forces(rule: str, direction: int) -> bytes:
    """For each mask, whether a jump in this direction has a forced neighbour there."""
    return bytes(forced_moves(rule, direction) != 0) + b"\1" * BORDER
