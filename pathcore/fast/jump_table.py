"""The table behind JPS+: the moves worth trying from each cell, and how far straight jumps go.

It serves any costs and step rules. A jump runs on while the only move needed is straight ahead
and each step costs the same. One that ends in a dead end is not worth trying.

The moves needed at a cell depend only on the steps among that cell and its neighbours. So a copy
of the table is valid for a later graph, once every jump stops at the cells where those differ.
"""

from array import array
from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.core.slices import Slices
from pathcore.fast.bands import BAND, bands, filled, repeated, shifted
from pathcore.fast.neighbourhoods import needed_moves
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.world.graph import GridGraph
from pathcore.world.moves import EAST, NORTH, SOUTH, WEST

# As a mask of moves, it marks a cell whose steps the search must ask the graph for: one beside an
# edit, or a portal's entrance. No other needs all eight moves, as one of them is the way back.
IRREGULAR = 255
WITH_MOVE = [bytes(mask | 1 << direction for mask in range(256)) for direction in range(8)]

# A direction's offset and length; by cell, its jump distances (if it has any), the moves onward
# and the cost of entering; and its own bit.
Move = tuple[int, float, Any, Sequence[int], Any, int]


class JumpTable:
    """`onward[arrival][cell]` is a mask of moves, and `distances[direction][cell]` counts steps.

    Diagonals have no distances, so that only lines of cells lead into a stop, not areas.
    `entering[direction][cell]` is the cost of a step into a cell, for each unit of its length.
    """

    def __init__(
        self,
        graph: GridGraph,
        onward: list[bytearray],
        distances: dict[int, "array[int]"],
        entering: list[Sequence[float]],
        edited_count: int = 0,
    ) -> None:
        self.edited_count = edited_count  # of the cells that are irregular through edits
        self.offsets, self.stride, self.area = graph.offsets, graph.stride, graph.area
        self.onward, self.distances, self.entering = onward, distances, entering
        self.onward_by_offset = dict(zip(graph.offsets, onward, strict=False))
        self._lines = [(way, graph.offsets[way], steps) for way, steps in distances.items()]
        self.moves = cache(partial(_moves_by_mask, graph.offsets, distances, onward, entering))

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

    def carried_to(self, graph: GridGraph, changed: list[int]) -> "JumpTable":
        """The table of a later graph, which differs in these cells. This one stays as it is."""
        around = {cell + offset for cell in changed for offset in (0, *self.offsets)}
        stops = [cell for cell in around if self.onward[NORTH][cell] != IRREGULAR]
        onward, distances = self.onward, self.distances
        if stops:
            onward = [row[:] for row in onward]
            distances = {way: steps[:] for way, steps in distances.items()}
        entering: list[Sequence[float]] = self.entering if graph.has_slopes else [graph.cost] * 8
        table = JumpTable(graph, onward, distances, entering, self.edited_count + len(stops))
        for stop in stops:
            for direction, ray, count in table.rays_into(stop, around):
                distances[direction][ray] = array("H", range(1, count + 1))
                if not onward[NO_ARRIVAL][ray.start] >> direction & 1:  # it was a dead end
                    for arrival, row in enumerate(onward):
                        if arrival != direction ^ 4:
                            row[ray] = row[ray].translate(WITH_MOVE[direction])
        for row in onward:
            for stop in stops:
                row[stop] = IRREGULAR
        return table


def _moves_by_mask(
    offsets: tuple[int, ...],
    distances: dict[int, "array[int]"],
    onward: list[bytearray],
    entering: list[Sequence[float]],
    lengths: tuple[float, float],
) -> list[tuple[Move, ...]]:
    """For each mask, its moves. Diagonals are queued last, so that among ties they go first."""
    moves: list[tuple[Move, ...]] = [()]
    for way, offset in enumerate(offsets):
        move = offset, lengths[way % 2], distances.get(way), onward[way], entering[way], 1 << way
        moves += [(*others, move) if way % 2 else (move, *others) for others in moves]
    return moves


def build_jumps(graph: GridGraph) -> Slices[JumpTable]:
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
    return JumpTable(graph, onward, distances, entering)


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
    entering = yield from filled(graph.area, np.inf)
    margin = graph.stride + 1
    for band in bands(graph.area - 2 * margin):
        cells = shifted(band, margin)
        climbs = graph.climbing_costs(shifted(cells, -graph.offsets[direction]), cells)
        entering[cells] = graph.cost_array.ravel()[cells] + climbs / graph.lengths[direction]
        yield
    return entering
