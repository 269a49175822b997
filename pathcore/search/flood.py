"""Dijkstra's algorithm over a whole board, a wave of cells at a time.

A wave is every queued cell within about one step's cost of the cheapest, and numpy expands it
all at once. A cell expanded too soon is simply queued again. In a corridor the waves are too
thin to be worth numpy's overhead, so there a heap takes over, one cell at a time.
"""

import math
from collections.abc import Sequence
from functools import cache
from heapq import heapify, heappop, heappush

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.search.query import Slices
from pathcore.world.board import Board, move_table

THIN_WAVE = 24  # cells: the heap expands about this many in the time of the smallest wave
WAVES_A_SLICE = 12
POPS_A_SLICE = 512
NOWHERE = -1


class Flood:
    """The cheapest cost from each cell to its nearest source or, if `outward`, the other way.

    Arrays are by the board's index. `arrived_by` is the direction in which the flood was moving
    when it reached a cell, or NOWHERE. The sources must be passable.
    """

    def __init__(
        self,
        board: Board,
        sources: Sequence[int],
        outward: bool = False,
        diagonal: float = math.sqrt(2),
    ) -> None:
        self.board, self.outward = board, outward
        self.costs = np.full(board.area, np.inf)
        self.arrived_by = np.full(board.area, NOWHERE, np.int8)
        self._frontier = np.array(sorted(set(sources)), np.intp)
        self.costs[self._frontier] = 0
        self._lengths = (1.0, 1.0 if board.is_hex else diagonal) * 4
        self._place = np.empty(board.area, np.int32)  # of a cell in the frontier

    def run(self, until: ArrayLike = ()) -> Slices[None]:
        """Flood everything, or just until the cheapest of the cells `until` is known."""
        ends = np.array(until, np.intp)
        while self._frontier.size:
            so_far = self.costs[self._frontier]
            lowest = so_far.min()
            if ends.size and self.costs[ends].min() <= lowest:
                return
            steps = np.sort(self.board.cost_array.take(self._frontier))
            depth = steps[steps.size // 2]
            if np.count_nonzero(so_far <= lowest + depth) < THIN_WAVE:
                self._expand_singly()
            else:
                self._expand_in_waves(depth)
            yield

    def path_to_source(self, index: int) -> list[int]:
        offsets, arrived_by = self.board.offsets, self.arrived_by.data
        path = [index]
        while arrived_by[index] != NOWHERE:
            index -= offsets[arrived_by[index]]
            path.append(index)
        return path

    def _expand_in_waves(self, depth: float) -> None:
        board, costs, frontier, place = self.board, self.costs, self._frontier, self._place
        cell_costs, moves = board.cost_array.ravel(), board.move_array.ravel()
        directions = np.arange(0, 8, 2 if board.rule == "never" else 1, np.int8)
        offsets = np.array(board.offsets, np.intp)[directions, None]
        lengths = _lengths_by_mask(self._lengths)[directions]

        for _ in range(WAVES_A_SLICE):
            so_far = costs[frontier]
            is_due = so_far <= so_far[so_far.argmin()] + depth
            wave = frontier[is_due]

            # A row for each direction, and a column for each cell of the wave.
            neighbours = offsets + wave
            new_costs = lengths.take(moves[wave], axis=1)
            new_costs *= cell_costs[neighbours if self.outward else wave]
            new_costs += so_far[is_due]
            steps = (new_costs < costs.take(neighbours)).ravel().nonzero()[0]
            reached, new_costs = neighbours.take(steps), new_costs.take(steps)

            np.minimum.at(costs, reached, new_costs)  # several steps may reach one cell
            best = (costs[reached] == new_costs).nonzero()[0]
            reached = reached[best]
            self.arrived_by[reached] = directions[steps[best] // wave.size]

            # Of a cell's entries in the frontier, keep the one that wrote its place last.
            frontier = np.concatenate((frontier[~is_due], reached))
            places = np.arange(frontier.size, dtype=np.int32)
            place[frontier] = places
            frontier = frontier[place[frontier] == places]
            if not frontier.size:
                break
        self._frontier = frontier

    def _expand_singly(self) -> None:
        board, outward = self.board, self.outward
        costs, arrived_by = self.costs.data, self.arrived_by.data
        cell_costs, moves = board.cost, board.moves
        steps = move_table(board.offsets, self._lengths)
        queue = [(costs[cell], cell) for cell in self._frontier.tolist()]
        heapify(queue)
        for _ in range(POPS_A_SLICE + len(queue)):
            if not queue:
                break
            so_far, current = heappop(queue)
            if so_far > costs[current]:
                continue
            own_cost = cell_costs[current]
            for offset, length, direction in steps[moves[current]]:
                neighbour = current + offset
                new_cost = so_far + length * (cell_costs[neighbour] if outward else own_cost)
                if new_cost < costs[neighbour]:
                    costs[neighbour] = new_cost  # type: ignore[call-overload]
                    arrived_by[neighbour] = direction
                    heappush(queue, (new_cost, neighbour))
        self._frontier = np.array([cell for cost, cell in queue if cost == costs[cell]], np.intp)


@cache
def _lengths_by_mask(lengths: tuple[float, ...]) -> NDArray[np.float64]:
    """[direction, move mask]: the length of the step, or inf where it is not legal."""
    is_legal = np.arange(256) >> np.arange(8)[:, None] & 1
    return np.where(is_legal, np.array(lengths)[:, None], np.inf)
