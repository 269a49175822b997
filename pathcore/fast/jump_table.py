"""The table behind JPS+: the moves worth trying from each cell, and how far straight jumps go.

It serves any costs and step rules. A jump runs on while the only move needed is straight ahead
and each step costs the same. One that ends in a dead end is not worth trying.

An edit does not work any of this out again. The cells round it become IRREGULAR: every jump stops
there, and the search asks the graph for their steps. Portals' entrances are irregular too.
"""

from array import array
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.core.query import Slices
from pathcore.core.tables import Cache
from pathcore.fast.bands import BAND, bands, filled, repeated
from pathcore.fast.neighbourhoods import needed_moves
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.limits import MAX_SIDE
from pathcore.world.graph import GridGraph
from pathcore.world.moves import EAST, NORTH, SOUTH, WEST

IRREGULAR = 255  # no other cell needs all eight moves, as one of them is the way back
MOST_EDITS_AT_ONCE = 64  # cells: past this the table is dropped
COUNTING = array("H", range(MAX_SIDE + 3))
WITH_MOVE = [bytes(mask | 1 << direction for mask in range(256)) for direction in range(8)]

# A direction's offset and length; by cell, its jump distances (if it has any), the moves onward
# and the cost of entering; and its own bit.
Move = tuple[int, float, Any, Sequence[int], Any, int]


class JumpTable:
    """`onward[arrival][cell]` is a mask of moves, and `distances[direction][cell]` counts steps.

    Diagonals have no distances, so that an edit has only lines of cells to change, not areas.
    `entering[direction][cell]` is the cost of a step into a cell, for each unit of its length.
    """

    def __init__(
        self,
        graph: GridGraph,
        onward: list[bytearray],
        distances: dict[int, "array[int]"],
        entering: list[Sequence[float]],
    ) -> None:
        self.offsets, self.stride, self.area = graph.offsets, graph.stride, graph.area
        self.onward, self.distances, self.entering = onward, distances, entering
        self.onward_by_offset = dict(zip(graph.offsets, onward, strict=False))
        self.blank_maps: list[bytearray] = []  # a byte a cell, to lend to each query's Watch
        self.edits = 0  # cells, since it was built
        self._lines = [(way, graph.offsets[way], steps) for way, steps in distances.items()]
        self._moves: dict[tuple[float, float], list[tuple[Move, ...]]] = {}

    def moves(self, lengths: tuple[float, float]) -> list[tuple[Move, ...]]:
        """For each mask, its moves. Diagonals are queued last, so that among ties they go first."""
        if moves := self._moves.get(lengths):
            return moves
        moves = [()]
        for way, offset in enumerate(self.offsets):
            by_cell = self.distances.get(way), self.onward[way], self.entering[way]
            move = offset, lengths[way % 2], *by_cell, 1 << way
            moves += [(*others, move) if way % 2 else (move, *others) for others in moves]
        self._moves = {lengths: moves}
        return moves

    def rays_into(self, stop: int, stops: Collection[int]) -> list[tuple[int, slice, int]]:
        """For each straight direction, the cells whose jumps reach `stop`, and how many they are.

        The nearest comes first. There are none if another of the `stops` is just before this one.
        """
        rays: list[tuple[int, slice, int]] = []
        if not self.stride < stop < self.area - self.stride:
            return rays
        for direction, offset, distance in self._lines:
            if distance[stop - offset] and stop - offset not in stops:
                # A cell is on the ray if its jump is as long as it is far. Gallop, then bisect.
                count, step = 1, 4
                room = (stop if offset > 0 else stop + 1 - self.area) // offset
                while (far := count + step) <= room and distance[stop - far * offset] >= far:
                    count, step = far, 2 * step
                while step := step >> 1:
                    if (far := count + step) <= room and distance[stop - far * offset] >= far:
                        count = far
                end = stop - (count + 1) * offset  # the frame, at the farthest
                rays.append((direction, slice(stop - offset, end, -offset), count))
        return rays

    def mark_edit(self, cell: int) -> None:
        """Make a cell and its neighbours irregular."""
        onward, around = self.onward, [cell, *[cell + offset for offset in self.offsets]]
        if not (new := [stop for stop in around if onward[NORTH][stop] != IRREGULAR]):
            return
        for stop in new:
            for direction, ray, count in self.rays_into(stop, around):
                self.distances[direction][ray] = COUNTING[1 : count + 1]
                if not onward[NO_ARRIVAL][ray.start] >> direction & 1:  # it was a dead end
                    for arrival, row in enumerate(onward):
                        if arrival != direction ^ 4:
                            row[ray] = row[ray].translate(WITH_MOVE[direction])
        for row in onward:
            for stop in new:
                row[stop] = IRREGULAR
        self.edits += 1


# Edits only add stops, which leaves the table true of the graph as it was before them.
JUMPS = Cache[JumpTable](never_changed=True)


def known_jumps(graph: GridGraph) -> JumpTable | None:
    """The graph's jump table, if it has one that can be brought up to date cheaply."""
    if table := JUMPS.get(graph):
        return table
    stale = JUMPS.take(graph)
    changed = graph.changed_since(stale.version) if stale else None
    if stale is None or changed is None or len(changed) > MOST_EDITS_AT_ONCE:
        return None
    for cell in changed:
        stale.table.mark_edit(cell)
    return JUMPS.put(graph, stale.table)


def build_jumps(graph: GridGraph) -> Slices[None]:
    onward = yield from needed_moves(graph)
    rows = list(map(np.asarray, onward))
    for row in rows:
        row[list(graph.portals_from)] = IRREGULAR
    entering: list[Sequence[float]] = [graph.cost] * 8
    for direction in range(8) if graph.has_slopes else ():
        entering[direction] = (yield from _costs_with_slopes(graph, direction)).data

    distances, dead_ends = {}, (yield from filled(graph.area, 0, np.uint8))
    for way in _straight_directions(graph.rule):
        distances[way] = yield from repeated(array("H", [0]), graph.area)
        arrays = rows[way], entering[way], graph.moves, distances[way], dead_ends
        lines = [_lines(graph, way, np.asarray(by_index)) for by_index in arrays]
        for some in bands(len(lines[0]), BAND // 2 // lines[0].shape[1] + 1):
            _measure(np.uint8(1 << way), *(values[some] for values in lines))
            yield
    for band in bands(graph.area):
        alive = ~(dead_ends[band] * (rows[NORTH][band] != IRREGULAR))
        for row in rows:
            row[band] &= alive
        yield
    table = JumpTable(graph, onward, distances, entering)
    table.blank_maps.append((yield from repeated(bytearray(1), graph.area)))
    JUMPS.put(graph, table)


def _straight_directions(rule: str) -> tuple[int, ...]:
    """Those in which a route has no reason to turn on open ground."""
    if rule == "never" or rule.startswith("pointy"):
        return EAST, WEST
    return (NORTH, SOUTH) if rule.startswith("flat") else (NORTH, EAST, SOUTH, WEST)


def _lines(graph: GridGraph, direction: int, by_index: NDArray[Any]) -> NDArray[Any]:
    """A view in which a step in this direction goes one place to the left along a row."""
    rows = by_index.reshape(-1, graph.stride)
    lines = rows if direction in (EAST, WEST) else rows.T
    return lines[:, ::-1] if direction in (EAST, SOUTH) else lines


def _measure(bit: np.uint8, *lines: NDArray[Any]) -> None:
    """Fill in the distances of leftward jumps, and set the bit of those that are dead ends."""
    onward, entering, moves, distances, dead_ends = lines
    is_stop = onward != bit
    is_stop[:, 1:] |= entering[:, 1:] != entering[:, :-1]
    # Each cell takes the nearest stop to its left, whose place is doubled to leave a spare bit.
    places = np.arange(onward.shape[1], dtype=np.int16)
    stops = (2 * places + (onward == 0)) * is_stop
    stops = np.maximum.accumulate(stops, axis=1)[:, :-1]
    distances[:, 1:] = (places[1:] - (stops >> 1)) * (moves[:, 1:] & bit != 0)
    dead_ends[:, 1:] |= (stops & 1).astype(np.uint8) * bit


def _costs_with_slopes(graph: GridGraph, direction: int) -> Slices[NDArray[np.float64]]:
    costs, heights = graph.cost_array.ravel(), graph.elevation_array.ravel()
    entering = yield from filled(graph.area, np.inf)
    offset, margin = graph.offsets[direction], graph.stride + 1
    uphill_cost = graph.uphill_cost / graph.lengths[direction]
    for band in bands(graph.area - 2 * margin):
        rise = heights[margin:][band] - heights[margin - offset :][band]
        entering[margin:][band] = costs[margin:][band] + uphill_cost * np.maximum(rise, 0)
        yield
    return entering
