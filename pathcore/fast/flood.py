"""Dijkstra's algorithm over a whole graph, a wave of cells at a time.

The queued cells within a few steps' cost of the cheapest make a wave. Numpy expands it all at
once, then the cells that it reached, and so on for a few steps. A cell that was expanded too soon
is simply expanded again. In a corridor the waves are too thin to be worth numpy's overhead, so
there a heap takes over, one cell at a time.
"""

import math
from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.core.query import Slices
from pathcore.fast.pruning import fewest_moves
from pathcore.world.graph import GridGraph

THIN_WAVE = 20  # cells: the heap expands about this many in the time of the smallest wave
WAVES_A_SLICE = 4  # twice as many on uniform ground, where few cells are reached too soon
POPS_A_SLICE = 512
NOWHERE = -1

Indices = NDArray[np.intp]


class Flood:
    """The cheapest cost from each cell to its nearest source or, if `outward`, the other way.

    Arrays are by the graph's index. `arrived_by` is the direction in which the flood was moving
    when it reached a cell, or NOWHERE. The sources must be passable.
    """

    def __init__(
        self,
        graph: GridGraph,
        sources: Sequence[int],
        outward: bool = False,
        diagonal: float = math.sqrt(2),
    ) -> None:
        self.graph, self.outward = graph, outward
        self.costs = np.full(graph.area, np.inf)
        self.arrived_by = np.full(graph.area, NOWHERE, np.int8)
        self._frontier = np.array(sorted(set(sources)), np.intp)
        self.costs[self._frontier] = 0
        self._lengths = (1.0, 1.0 if graph.is_hex else diagonal) * 4
        # NOWHERE, as an index, picks the pruning's last row: the moves from a start.
        self._pruning = fewest_moves(graph, mark_even_ground=True)

    def run(self, until: ArrayLike = ()) -> Slices[None]:
        """Flood everything, or just until the cheapest of the cells `until` is known."""
        ends, expand = np.array(until, np.intp), self._wave_expander()
        waves = WAVES_A_SLICE * (2 if self.graph.is_uniform else 1)
        while self._frontier.size:
            so_far = self.costs[self._frontier]
            lowest = so_far[so_far.argmin()]
            if ends.size and self.costs[ends].min() <= lowest:
                return
            steps = self.graph.cost_array.take(self._frontier)
            steps.sort()
            is_due = so_far <= lowest + waves * steps[steps.size // 2]
            wave = self._frontier[is_due]
            if wave.size < THIN_WAVE:
                self._expand_singly()
            else:
                arrivals = self.arrived_by[wave].astype(np.intp)
                for _ in range(waves):
                    wave, arrivals = expand(wave, arrivals)
                # A waiting cell that a wave reached more cheaply has been carried along with it.
                is_waiting = ~is_due & (self.costs[self._frontier] == so_far)
                self._frontier = np.concatenate((self._frontier[is_waiting], wave))
            yield

    def path_to_source(self, index: int) -> list[int]:
        offsets, arrived_by = self.graph.offsets, self.arrived_by.data
        path = [index]
        while arrived_by[index] != NOWHERE:
            index -= offsets[arrived_by[index]]
            path.append(index)
        return path

    def _wave_expander(self) -> Callable[[Indices, Indices], tuple[Indices, Indices]]:
        """The function from one wave to the next: its cells, and how each was arrived at."""
        graph, costs, arrived_by, outward = self.graph, self.costs, self.arrived_by, self.outward
        masks, kept = np.asarray(self._pruning.masks), self._pruning.kept
        flat_kept, rows = kept.ravel(), np.arange(len(kept)) * kept.shape[1]
        cell_costs, is_uniform = graph.cost_array.ravel(), graph.is_uniform
        offsets = np.array(graph.offsets, np.intp)
        lengths = np.array(self._lengths) * (graph.cheapest if is_uniform else 1)

        three, seven = np.array(3), np.array(7)  # numpy is slow to convert a plain int

        def expand(wave: Indices, arrivals: Indices) -> tuple[Indices, Indices]:
            # Each set bit of the wave's move masks is one step.
            to_try = flat_kept[rows[arrivals] + masks[wave].astype(np.intp)]
            (steps,) = np.unpackbits(to_try, bitorder="little").view(np.bool_).nonzero()
            left, directions = wave[steps >> three], steps & seven
            reached, new_costs = left + offsets[directions], lengths[directions]
            if not is_uniform:
                new_costs *= cell_costs[reached if outward else left]
            new_costs += costs[left]

            # Several steps may reach one cell. Of the cheapest, the last to write its mark wins.
            is_better = new_costs < costs[reached]
            np.minimum.at(costs, reached, new_costs)
            (best,) = (is_better & (costs[reached] == new_costs)).nonzero()
            reached, directions = reached[best], directions[best]
            arrived_by[reached] = marks = directions.astype(np.int8)
            (won,) = (arrived_by[reached] == marks).nonzero()
            return reached[won], directions[won]

        return expand

    def _expand_singly(self) -> None:
        graph, outward, lengths = self.graph, self.outward, self._lengths
        costs, arrived_by = self.costs.data, self.arrived_by.data
        cell_costs, (masks, onward, _) = graph.cost, self._pruning
        queue = [(costs[cell], cell) for cell in self._frontier.tolist()]
        heapify(queue)
        for _ in range(POPS_A_SLICE + len(queue)):
            if not queue:
                break
            so_far, current = heappop(queue)
            if so_far > costs[current]:
                continue
            for offset, _, direction in onward[arrived_by[current]][masks[current]]:
                neighbour = current + offset
                entered = neighbour if outward else current
                new_cost = so_far + lengths[direction] * cell_costs[entered]
                if new_cost < costs[neighbour]:
                    costs[neighbour] = new_cost
                    arrived_by[neighbour] = direction
                    heappush(queue, (new_cost, neighbour))
        self._frontier = np.array([cell for cost, cell in queue if cost == costs[cell]], np.intp)
