"""Dijkstra's algorithm over a whole graph, a wave of cells at a time (delta-stepping).

The frontier's cells that cost little more than its cheapest make a wave. Numpy expands it all at
once, then the cells that it reached, and so on for a few steps. A cell that was expanded too soon
is simply expanded again, and when that happens often the waves are made narrower. In a corridor
they are too thin to be worth numpy's overhead, so there a heap takes over, one cell at a time.
"""

import math
from collections.abc import Callable
from heapq import heapify, heappop, heappush

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.core.query import LONG_ROUTE
from pathcore.core.slices import Slices
from pathcore.fast.bands import bands, filled
from pathcore.fast.frontier import PILE, Frontier
from pathcore.fast.pruning import NO_ARRIVAL, Pruning, fewest_moves, useful_moves
from pathcore.world.graph import GridGraph, Indices

NOWHERE, THROUGH_PORTAL = -1, NO_ARRIVAL  # as indices, both pick a Pruning's last row

THIN_WAVE = 20  # cells: the heap expands about this many in the time of the smallest wave
WAVES_A_ROUND = 4  # twice as many on uniform ground, where few cells are reached too soon
CELLS_A_SLICE = 2048  # in waves
POPS_A_SLICE = 384
TOO_MANY_REPEATS = 0.6  # of a round's expansions

Wave = tuple[Indices, Indices]  # cells, and the direction in which each was reached


class Flood:
    """The cheapest cost from each cell to its nearest source or, if `outward`, the other way.

    Arrays are by the graph's index. `arrived_by` is the direction in which the flood was moving
    when it reached a cell, NOWHERE, or THROUGH_PORTAL from the cell in `portal_parents`.
    `lengths` replace those of a straight and a diagonal step. Nothing is reached past `limit`.
    """

    costs: NDArray[np.float64]
    arrived_by: NDArray[np.int8]

    def __init__(
        self,
        graph: GridGraph,
        outward: bool = False,
        lengths: tuple[float, float] | None = None,
        limit: float = math.inf,
    ) -> None:
        self.graph, self.outward, self.limit = graph, outward, limit
        straight, diagonal = lengths or (1.0, graph.movement_rule.diagonal_cost)
        self.lengths = (straight, straight if graph.is_hex else diagonal) * 4
        self.portal_parents: dict[int, int] = {}
        self.tolerance = 0.0  # a route that is cheaper by less than this share does not count
        self.expansions = 0  # repeats included
        self.cells_a_slice = CELLS_A_SLICE

    def begin(self, sources: ArrayLike, values: ArrayLike = 0.0) -> Slices[None]:
        """Make the arrays, with nothing reached but the sources, which must all differ."""
        self.costs = yield from filled(self.graph.area, np.inf)
        self.arrived_by = yield from filled(self.graph.area, NOWHERE, np.int8)
        self._was_expanded = yield from filled(self.graph.area, False, np.bool_)
        self.frontier = Frontier(self.costs)
        yield from self.add_sources(sources, values)

    def add_sources(self, sources: ArrayLike, values: ArrayLike) -> Slices[None]:
        """Start from these cells at these costs, unless they are blocked or already cheaper."""
        sources = np.asarray(sources, np.intp)
        values = np.broadcast_to(values, sources.shape)
        for band in bands(sources.size, 8 * PILE):
            cells, value = sources[band], values[band]
            is_open = self.graph.cost_array.take(cells) < np.inf
            counts = is_open & (value < self.costs[cells]) & (value <= self.limit)
            cells = cells[counts]
            self.costs[cells], self.arrived_by[cells] = value[counts], NOWHERE
            self.frontier.pile(cells)
            yield

    def forget(self, cells: Indices) -> None:
        self.costs[cells], self.arrived_by[cells] = np.inf, NOWHERE
        self._was_expanded[cells] = False

    def run(
        self, until: ArrayLike = (), is_small: bool = False, wants_all: bool = False
    ) -> Slices[None]:
        """Flood everything, or just until the cheapest of the cells `until` is known, or all are.

        A flood that `is_small` does not begin with a pass over the map, to find moves to prune.
        """
        graph, costs, frontier = self.graph, self.costs, self.frontier
        if is_small:
            pruning = useful_moves(graph, backward=not self.outward)
        else:
            pruning = yield from fewest_moves(graph, backward=not self.outward)
        ends, expand = np.array(until, np.intp), self._wave_expander(pruning)
        cross_portals, last_wanted = self._portal_crosser(), np.max if wants_all else np.min
        waves = WAVES_A_ROUND * (2 if graph.is_uniform and not graph.has_slopes else 1)
        width = math.inf  # of the range of costs that are due
        cross_portals()
        while frontier:
            near = frontier.near
            so_far = costs[near]
            lowest = float(so_far[so_far.argmin()]) if near.size else math.inf
            if ends.size and last_wanted(costs[ends]) <= min(lowest, frontier.lowest_piled):
                return
            if near.size:
                steps = graph.cost_array.take(near[:: near.size // 64 + 1])
                steps.sort()
                width = min(width, waves * self.lengths[0] * float(steps[steps.size // 2]))
            due = lowest + width
            if frontier.lowest_piled < due or not near.size:
                frontier.draw_pile()
                frontier.pile_far_cells(min(due, frontier.lowest_piled + width))
                yield
                continue

            is_due = so_far <= due
            if np.count_nonzero(is_due) < THIN_WAVE:
                self._expand_singly(pruning, so_far, width)
                width *= 1.25
                yield
            else:
                repeats = yield from self._expand_waves(expand, so_far, is_due, waves)
                width *= 0.5 if repeats > TOO_MANY_REPEATS else 1.25
            frontier.pile_far_cells(due + width)
            cross_portals()

    def parent(self, index: int) -> int | None:
        """The cell from which the flood reached this one."""
        direction = self.arrived_by.item(index)
        if direction == THROUGH_PORTAL:
            return self.portal_parents[index]
        return None if direction == NOWHERE else index - self.graph.offsets[direction]

    def path_to_source(self, index: int) -> Slices[list[int]]:
        path = [index]
        while (parent := self.parent(path[-1])) is not None:
            path.append(parent)
            if len(path) % LONG_ROUTE == 0:
                yield
        return path

    def _expand_waves(
        self,
        expand: Callable[[Indices, Indices], Wave],
        so_far: NDArray[np.float64],
        is_due: NDArray[np.bool_],
        waves: int,
    ) -> Slices[float]:
        """Expand the cells that are due, and the next waves. Give the share that were repeats."""
        near = self.frontier.near
        wave = near[is_due]
        arrivals, work = self.arrived_by[wave].astype(np.intp), 0
        expanded = []
        for _ in range(waves):
            expanded.append(wave)
            work += wave.size + CELLS_A_SLICE // 8
            if wave.size <= self.cells_a_slice:
                wave, arrivals = expand(wave, arrivals)
            else:
                parts = []
                for band in bands(wave.size, self.cells_a_slice):
                    parts.append(expand(wave[band], arrivals[band]))
                    yield
                wave, arrivals = map(np.concatenate, zip(*parts, strict=True))
                is_latest = self.arrived_by[wave] == arrivals
                wave, arrivals = wave[is_latest], arrivals[is_latest]
            if work >= CELLS_A_SLICE:
                work = 0
                yield
        # A waiting cell that a wave reached more cheaply has been carried along with it.
        is_waiting = ~is_due & (self.costs[near] == so_far)
        self.frontier.near = np.concatenate((near[is_waiting], wave))
        cells = np.concatenate(expanded)
        repeats = np.count_nonzero(self._was_expanded[cells])
        self._was_expanded[cells] = True
        self.expansions += cells.size
        yield
        return int(repeats) / cells.size

    def _wave_expander(self, pruning: Pruning) -> Callable[[Indices, Indices], Wave]:
        """The function from one wave to the next."""
        graph, costs, arrived_by, outward = self.graph, self.costs, self.arrived_by, self.outward
        masks, kept = np.asarray(pruning.masks), pruning.kept
        flat_kept, rows = kept.ravel(), np.arange(len(kept)) * kept.shape[1]
        cell_costs, is_uniform = graph.cost_array.ravel(), graph.is_uniform
        offsets = np.array(graph.offsets, np.intp)
        lengths = np.array(self.lengths) * (graph.cheapest if is_uniform else 1)
        limit, tolerance, has_slopes = self.limit, self.tolerance, graph.has_slopes

        three, seven = np.array(3), np.array(7)  # numpy is slow to convert a plain int

        def expand(wave: Indices, arrivals: Indices) -> Wave:
            # Each set bit of the wave's move masks is one step.
            to_try = flat_kept[rows[arrivals] + masks[wave].astype(np.intp)]
            (steps,) = np.unpackbits(to_try, bitorder="little").view(np.bool_).nonzero()
            left, directions = wave[steps >> three], steps & seven
            reached, new_costs = left + offsets[directions], lengths[directions]
            if not is_uniform:
                new_costs *= cell_costs[reached if outward else left]
            if has_slopes:
                step = (left, reached) if outward else (reached, left)
                new_costs += self.lengths[0] * graph.climbing_costs(*step)
            new_costs += costs[left]
            if limit < math.inf:
                new_costs[new_costs > limit] = np.inf
            if tolerance:
                new_costs[new_costs + tolerance * abs(new_costs) >= costs[reached]] = np.inf

            # Several steps may reach one cell. Of the cheapest, the last to write its mark wins.
            is_better = new_costs < costs[reached]
            np.minimum.at(costs, reached, new_costs)
            (best,) = (is_better & (costs[reached] == new_costs)).nonzero()
            reached, directions = reached[best], directions[best]
            arrived_by[reached] = marks = directions.astype(np.int8)
            (won,) = (arrived_by[reached] == marks).nonzero()
            return reached[won], directions[won]

        return expand

    def _expand_singly(self, pruning: Pruning, so_far: NDArray[np.float64], width: float) -> None:
        """Dijkstra's own loop, from the cheapest cells of the frontier."""
        graph, outward, lengths, limit = self.graph, self.outward, self.lengths, self.limit
        costs, arrived_by = self.costs.data, self.arrived_by.data
        cell_costs, (masks, onward, _) = graph.cost, pruning
        has_slopes, tolerance = graph.has_slopes, self.tolerance
        near, stop_at, taken = self.frontier.near, self.frontier.lowest_piled, POPS_A_SLICE // 3
        if near.size > taken:
            order = so_far.argpartition(taken)
            near, so_far = near[order], so_far[order]
            stop_at = min(stop_at, float(so_far[taken]))
        queue = list(zip(so_far[:taken].tolist(), near[:taken].tolist(), strict=True))
        heapify(queue)

        stop_at += width
        needs_care = bool(has_slopes or tolerance or limit < math.inf)
        for _ in range(POPS_A_SLICE):
            if not queue:
                break
            cost, current = heappop(queue)
            if cost > costs[current]:
                continue
            for offset, _, direction in onward[arrived_by[current]][masks[current]]:
                neighbour = current + offset
                new_cost = cost + lengths[direction] * cell_costs[neighbour if outward else current]
                if new_cost < costs[neighbour]:
                    if needs_care:
                        if has_slopes:
                            step = (current, neighbour) if outward else (neighbour, current)
                            new_cost += lengths[0] * graph.climbing_cost(*step)
                        is_better = new_cost + tolerance * abs(new_cost) < costs[neighbour]
                        if new_cost > limit or not is_better:
                            continue
                    costs[neighbour] = new_cost
                    arrived_by[neighbour] = direction
                    heappush(queue, (new_cost, neighbour))
            if cost > stop_at:
                break
        self.expansions += POPS_A_SLICE
        waiting = [cell for cost, cell in queue if cost == self.costs.item(cell)]
        self.frontier.near = np.array(waiting, np.intp)
        if near.size > taken:
            rest = near[taken:][self.costs[near[taken:]] == so_far[taken:]]
            self.frontier.near = np.concatenate((self.frontier.near, rest))

    def _portal_crosser(self) -> Callable[[], None]:
        """The function that tries every portal at once."""
        graph, costs, frontier = self.graph, self.costs, self.frontier
        portals = graph.portals_from if self.outward else graph.portals_into
        if not portals:
            return lambda: None
        steps = [(here, *step) for here, ends in portals.items() for step in ends]
        entries, exits, step_costs = map(np.array, zip(*steps, strict=True))
        step_costs = step_costs * self.lengths[0]

        def cross() -> None:
            new_costs = costs[entries] + step_costs
            (better,) = ((new_costs < costs[exits]) & (new_costs <= self.limit)).nonzero()
            for portal in better.tolist():
                here, there, _ = steps[portal]
                if new_costs[portal] < costs[there]:
                    costs[there], self.arrived_by[there] = new_costs[portal], THROUGH_PORTAL
                    self.portal_parents[there] = here
            if better.size:
                reached = {*frontier.near.tolist(), *exits[better].tolist()}
                frontier.near = np.fromiter(reached, np.intp)

        return cross
