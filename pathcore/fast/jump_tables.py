"""How far a jump goes: found by scanning (JPS), or looked up (JPS+).

A jump runs in one direction to the next jump point: a cell where a wall forces a turn, or from
which a branch of the jump would reach such a cell. Its `reach` is the number of steps to that
point or, if a wall comes first, minus the number of steps that can be taken.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pathcore.core.query import Query, Slices
from pathcore.core.trace import SCAN
from pathcore.fast.pruning import branches, forced_turns
from pathcore.world.cells import Box
from pathcore.world.graph import GridGraph
from pathcore.world.rules import legal_moves
from pathcore.world.terrain import BLOCKED

Reach = Callable[[int], int]  # of a jump in one direction, from a cell

NORTH, EAST, SOUTH, WEST = 0, 2, 4, 6


class Stops:
    """For each straight direction, the cells that end a scan, laid out for `bytes.find`.

    A line of cells is contiguous: the arrays for north and south hold the graph column by column.
    """

    def __init__(self, graph: GridGraph) -> None:
        self.masks = bytearray(graph.area)  # as `forced_turns` wants them
        straight = (EAST, WEST) if graph.rule == "never" else (NORTH, EAST, SOUTH, WEST)
        self.lines = {direction: bytearray(b"\1") * graph.area for direction in straight}
        self.version = -1

    def follow(self, graph: GridGraph) -> None:
        """Catch up with the graph. Two threads may both do so: they write the same bytes."""
        version = self.version
        if version == graph.version:
            return
        box = Box(0, 0, graph.width, graph.height)
        if version >= 0 and (changed := graph.changed_since(version)):
            xs, ys = zip(*graph.cells(changed), strict=True)
            box = Box(min(xs), min(ys), max(xs) + 1, max(ys) + 1).grown(1, *box[2:])

        passable = graph.cost_array[box.top : box.bottom + 2, box.left : box.right + 2] < BLOCKED
        masks = legal_moves(passable, "clear" if graph.rule == "never" else graph.rule)
        walls = ~passable[1:-1, 1:-1]
        _as_rows(self.masks, graph.stride)[1:, 1:][box.slices] = masks
        for direction, line in self.lines.items():
            by_rows = direction in (EAST, WEST)
            stops = _as_rows(line, graph.stride) if by_rows else _as_rows(line, graph.height + 2).T
            stops[1:, 1:][box.slices] = _look_up(_forces(graph.rule, direction), masks) | walls
        self.version = graph.version


def stops_of(graph: GridGraph) -> Stops:
    stops: Stops = graph.tables.get(Stops) or graph.tables.setdefault(Stops, Stops(graph))
    stops.follow(graph)
    return stops


def scanners(query: Query, stops: Stops) -> dict[int, Reach]:
    """By direction, the functions that find a jump's reach by looking along it."""
    graph, stats = query.graph, query.stats
    masks, cost, stride, rows = stops.masks, graph.cost, graph.stride, graph.height + 2
    record = query.trace.record if query.trace else None

    def straight(direction: int) -> Reach:
        line, offset, by_rows = stops.lines[direction], graph.offsets[direction], direction % 4

        def reach(cell: int) -> int:
            at = cell if by_rows else cell % stride * rows + cell // stride
            steps = line.find(1, at + 1) - at if offset > 0 else at - line.rfind(1, 0, at)
            hit_wall = cost[cell + steps * offset] == BLOCKED
            steps -= hit_wall
            stats.scanned += steps
            if record and steps:
                record(SCAN, cell + steps * offset, cell)
            return -steps if hit_wall else steps

        return reach

    def branching(direction: int) -> Reach:
        offset, bit = graph.offsets[direction], 1 << direction
        forces = _forces(graph.rule, direction)
        one_side, other_side = (reaches[branch] for branch in branches(graph.rule, direction))

        def reach(cell: int) -> int:
            here, steps, found = cell, 0, False
            while not found and masks[here] & bit:
                here += offset
                steps += 1
                found = forces[masks[here]] > 0 or one_side(here) > 0 or other_side(here) > 0
            stats.scanned += steps
            if record and steps:
                record(SCAN, here, cell)
            return steps if found else -steps

        return reach

    reaches = {direction: straight(direction) for direction in stops.lines}
    return reaches | {direction: branching(direction) for direction in _branching(graph.rule)}


class JumpTable:
    """The reach of every jump from every cell, which makes JPS into JPS+."""

    def __init__(self, reaches: dict[int, NDArray[np.int16]], version: int) -> None:
        self.version = version
        self.reaches: dict[int, Reach] = {
            direction: table.data.__getitem__ for direction, table in reaches.items()
        }


def known_jumps(graph: GridGraph) -> JumpTable | None:
    """The graph's jump table, if it has been built since the last change."""
    table: JumpTable | None = graph.tables.get(JumpTable)
    if table and table.version != graph.version:
        graph.tables.pop(JumpTable, None)
        return None
    return table


def build_jumps(graph: GridGraph) -> Slices[None]:
    stops = stops_of(graph)
    masks = np.frombuffer(stops.masks, np.uint8)
    reaches: dict[int, NDArray[np.int16]] = {}
    for direction in (*stops.lines, *_branching(graph.rule)):
        is_jump_point = _look_up(_forces(graph.rule, direction), masks)
        for branch in branches(graph.rule, direction):
            is_jump_point = is_jump_point | (reaches[branch] > 0)
        can_step = masks & 1 << direction != 0
        reaches[direction] = _reaches(can_step, is_jump_point, graph.offsets[direction])
        yield
    graph.tables[JumpTable] = JumpTable(reaches, graph.version)


def share_of_jump_points(graph: GridGraph) -> float:
    """Roughly what share of the passable cells would stop a straight scan."""
    sample = graph.moves[:: graph.area // 4096 | 1]
    passable = max(len(sample) - sample.count(0), 1)
    if graph.rule == "never":  # its masks hide the corners, so count the cells beside a wall
        return 1 - sample.count(0b01010101) / passable
    return sample.translate(_forces(graph.rule, EAST)).count(1) / passable


def _reaches(
    can_step: NDArray[np.bool_], is_jump_point: NDArray[np.bool_], offset: int
) -> NDArray[np.int16]:
    """The reach from every cell, in the direction that adds `offset` to an index."""
    if offset > 0:
        return _reaches(can_step[::-1], is_jump_point[::-1], -offset)[::-1].copy()
    # In rows of `width`, a step goes one row up. Each cell takes the nearest last step at or
    # above it, whose row number is doubled to leave a bit for whether it lands on a jump point.
    width, area = -offset, can_step.size
    lands, is_last = np.zeros((2, -(-area // width) * width), np.bool_)
    lands[width:area] = can_step[width:] & is_jump_point[:-width]
    is_last[:area] = lands[:area] | ~can_step
    rows = np.arange(0, 2 * is_last.size // width, 2, dtype=np.int32)[:, None]
    last = rows + lands.reshape(-1, width)
    last *= is_last.reshape(-1, width)
    np.maximum.accumulate(last, out=last)
    last -= rows
    found = last.astype(np.int16).ravel()[:area]
    return np.where(found & 1, 1 - (found >> 1), found >> 1)


def _branching(rule: str) -> tuple[int, ...]:
    return (NORTH, SOUTH) if rule == "never" else (1, 3, 5, 7)


@cache
def _forces(rule: str, direction: int) -> bytes:
    """For each mask, whether a jump in this direction has a forced turn there."""
    return bytes(forced_turns(rule, direction, mask) != 0 for mask in range(256))


def _look_up(table: bytes, masks: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.frombuffer(masks.tobytes().translate(table), np.bool_).reshape(masks.shape)


def _as_rows(flat: bytearray, width: int) -> NDArray[np.uint8]:
    return np.frombuffer(flat, np.uint8).reshape(-1, width)
