"""A grid under one movement rule, as the graph that searches, fields and ranges walk.

A graph never changes: an edit of the grid gives a new one. So a search can keep the graph that it
began with, and a table that is worked out from a graph is true of it for ever.

Cells become indices into arrays with a blocked frame all round, so a step is an addition and needs
no bounds check.
"""

import math
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pathcore.world import footprint
from pathcore.world.cells import Box, Cell
from pathcore.world.grid import Grid
from pathcore.world.movement import SQRT2, MovementRule
from pathcore.world.moves import Masks, legal_moves, moves_by_neighbours, reversed_moves
from pathcore.world.rules import DIRECTIONS, HEX_TILINGS, exactly_summable, step_lengths
from pathcore.world.terrain import BLOCKED

Step = tuple[int, float]  # the index at the other end, and the cost
Move = tuple[int, float, int]  # offset to the neighbour, length of the step, direction
Indices = NDArray[np.intp]
T = TypeVar("T")

BOX_OVERHEAD = 10_000  # cells that numpy could read in the time that it takes to start on a box


class GridGraph:
    """Its nodes are indices, and its edges are given by `successors` and `predecessors`.

    Tuned loops read the arrays behind those. The neighbours of `index` are `index + offset` for
    each move in `move_table[moves[index]]`, and the step costs `length * cost[index + offset]`
    plus its `climbing_cost`. `moves_in` likewise lists the neighbours that can step to `index`.
    `portals_from` and `portals_into` hold the remaining steps.
    """

    def __init__(self, grid: Grid, rule: MovementRule) -> None:
        self.width, self.height, self.movement_rule = grid.width, grid.height, rule
        self.rule, self.size = rule.diagonals, rule.size
        self.tiling, self.is_hex = grid.tiling, self.rule in HEX_TILINGS
        self.stride = grid.width + 2
        self.area = self.stride * (grid.height + 2)
        self.offsets = tuple(dy * self.stride + dx for dx, dy in DIRECTIONS)
        self.lengths = step_lengths(self.rule, exactly_summable(rule.diagonal_cost))
        self.move_table = move_table(self.offsets, self.lengths)

        self.tables: dict[Any, Any] = {}  # what searches have worked out from this graph
        self.base: GridGraph | None = None  # of an overlay: the graph that it makes costlier
        self.raised: dict[int, float] = {}  # of an overlay: the cells that differ, with their costs

        self.cheapest = BLOCKED  # the lowest cost of any cell
        self.passable_count = self._cheapest_count = 0
        moves = bytearray(self.area)
        self._set_arrays(array("d", [BLOCKED]) * self.area, moves, moves, array("d"))
        self._read(grid, [grid.bounds])

    # Cells and indices

    def index(self, cell: Cell) -> int:
        return (cell[1] + 1) * self.stride + cell[0] + 1

    def cell(self, index: int) -> Cell:
        return index % self.stride - 1, index // self.stride - 1

    def cells(self, indices: Iterable[int]) -> list[Cell]:
        stride = self.stride
        return [(index % stride - 1, index // stride - 1) for index in indices]

    def unframed(self, by_index: NDArray[Any]) -> NDArray[Any]:
        """A view of a flat array of the graph's as `[y, x]`, without the frame."""
        return by_index.reshape(-1, self.stride)[1:-1, 1:-1]

    def fact(self, work_out: "Callable[[GridGraph], T]") -> T:
        """Something about this graph, worked out only the first time that it is asked for."""
        if work_out not in self.tables:
            self.tables[work_out] = work_out(self)
        fact: T = self.tables[work_out]
        return fact

    # What kind of map it is

    @property
    def has_barriers(self) -> bool:
        """Whether anything but walls bars steps, so that the costs do not imply the moves."""
        return self.has_fences or self.has_cliffs

    @property
    def has_portals(self) -> bool:
        return bool(self.portals_from)

    @property
    def has_diagonal_cost(self) -> bool:
        return self.movement_rule.diagonal_cost != SQRT2

    @property
    def has_step_rules(self) -> bool:
        """Whether any step is barred, added or priced otherwise than its cells say."""
        return self.has_barriers or self.has_slopes or self.has_portals or self.has_diagonal_cost

    @property
    def is_reversible(self) -> bool:
        """Whether every step can be taken back. The way back may cost something else."""
        return self.moves_in is self.moves and self.portals_from == self.portals_into

    @property
    def is_uniform(self) -> bool:
        """Whether every passable cell costs the same."""
        return self._cheapest_count == self.passable_count

    @property
    def cheapest_share(self) -> float:
        """The share of the passable cells that cost the least."""
        return self._cheapest_count / max(self.passable_count, 1)

    # Steps and their costs

    def cost_at(self, index: int) -> float:
        return self.cost[index]

    def moves_at(self, index: int) -> int:
        return self.moves[index]

    def successors(self, index: int) -> list[Step]:
        """The steps out of a cell: clockwise from north, and then through its portals."""
        cost = self.cost
        moves = self.move_table[self.moves[index]]
        steps = [(index + offset, length * cost[index + offset]) for offset, length, _ in moves]
        return self._with_slopes_and_portals_from(index, steps)

    def predecessors(self, index: int) -> list[Step]:
        """The steps into a cell, each by the cell that it leaves."""
        cost = self.cost[index]
        moves = self.move_table[self.moves_in[index]]
        steps = [(index + offset, length * cost) for offset, length, _ in moves]
        return self._with_slopes_and_portals_into(index, steps)

    def _with_slopes_and_portals_from(self, index: int, steps: list[Step]) -> list[Step]:
        if self.has_slopes:
            steps = [(there, flat + self.climbing_cost(index, there)) for there, flat in steps]
        return [*steps, *self.portals_from[index]] if index in self.portals_from else steps

    def _with_slopes_and_portals_into(self, index: int, steps: list[Step]) -> list[Step]:
        if self.has_slopes:
            steps = [(there, flat + self.climbing_cost(there, index)) for there, flat in steps]
        return [*steps, *self.portals_into[index]] if index in self.portals_into else steps

    def climbing_cost(self, here: int, there: int) -> float:
        """What a step between neighbours costs on top of the ground that it enters."""
        rise = self._elevation[there] - self._elevation[here] if self.has_slopes else 0.0
        return self.movement_rule.uphill_cost * rise if rise > 0 else 0.0

    def climbing_costs(self, here: Indices | slice, there: Indices | slice) -> NDArray[np.float64]:
        """`climbing_cost` for many steps at once, on a graph that has slopes."""
        elevation = np.frombuffer(self._elevation)
        rises: NDArray[np.float64] = np.maximum(elevation[there] - elevation[here], 0)
        return self.movement_rule.uphill_cost * rises

    def walking_cost(self, here: int, there: int) -> float:
        """What the step to a neighbour costs, with the true diagonal, or inf if it is not legal."""
        for offset, length, _ in self.move_table[self.moves_at(here)]:
            if here + offset == there:
                true_length = 1.0 if length == 1 else self.movement_rule.diagonal_cost
                return true_length * self.cost_at(there) + self.climbing_cost(here, there)
        return BLOCKED

    def step_cost(self, here: int, there: int) -> float:
        """The cheaper of walking and a portal, or inf if neither leads from here to there."""
        through = (cost for end, cost in self.portals_from.get(here, ()) if end == there)
        return min(self.walking_cost(here, there), next(through, BLOCKED))

    def path_cost(self, path: Sequence[int]) -> float:
        """What a chain of legal steps costs, with the true diagonal."""
        if self.has_slopes or self.portals_from:
            return math.fsum(map(self.step_cost, path, path[1:]))
        cost, straight_offsets = self.cost, set(self.offsets[::2])
        straight = diagonal = 0.0
        for here, there in pairwise(path):
            if there - here in straight_offsets:
                straight += cost[there]
            else:
                diagonal += cost[there]
        return straight + diagonal * (1 if self.is_hex else self.movement_rule.diagonal_cost)

    def portal_steps(self) -> dict[tuple[int, int], float]:
        """The cost of each way (here, there) through a portal."""
        return {(a, b): cost for a, ends in self.portals_from.items() for b, cost in ends}

    # Two graphs of one grid and rule, from different times

    def changed_from(self, other: "GridGraph") -> Indices:
        """The cells that differ. A step that differs has both ends among them or beside them."""
        differs = (self.cost_array != other.cost_array).ravel()
        if self.has_barriers or other.has_barriers:
            differs |= (self.move_array != other.move_array).ravel()
        if self.has_slopes or other.has_slopes:
            differs |= self._elevation_or_zero() != other._elevation_or_zero()
        for ends, _ in self.portal_steps().items() ^ other.portal_steps().items():
            differs[list(ends)] = True
        return np.flatnonzero(differs)

    def is_nowhere_costlier_than(self, other: "GridGraph", changed: Indices) -> bool:
        """Whether each step of the other graph is a step here too, at no higher a cost.

        `changed` holds the cells that differ between the two.
        """
        portals = self.portal_steps()
        return not (
            (self.cost_array.take(changed) > other.cost_array.take(changed)).any()
            or (other.move_array.take(changed) & ~self.move_array.take(changed)).any()
            or not np.array_equal(self._elevation, other._elevation)
            or any(portals.get(way, BLOCKED) > cost for way, cost in other.portal_steps().items())
        )

    def merged_with(self, older: "GridGraph") -> "GridGraph":
        """A graph with the steps of both, each cell at its lower cost, and this one's slopes."""
        merged = self._copy()
        merged._write_costs(merged.cost_array, np.minimum(self.cost_array, older.cost_array))
        merged.move_array |= older.move_array
        merged.has_fences = True  # a diagonal that neither graph has may now be between open cells
        merged._find_moves_in()
        portals = older.portal_steps()
        for way, cost in self.portal_steps().items():
            portals[way] = min(cost, portals.get(way, BLOCKED))
        merged._set_portals(portals)
        return merged

    def _elevation_or_zero(self) -> NDArray[np.float64] | float:
        return np.frombuffer(self._elevation) if self.has_slopes else 0.0

    # Making a graph. These write only to one that no search has seen yet.

    def after_edits(self, grid: Grid, boxes: list[Box]) -> "GridGraph":
        """The graph of the grid as it is now, which differs from this one only in these boxes."""
        graph = self._copy()
        graph._read(grid, boxes)
        return graph

    def repeated(self, count: int) -> "GridGraph":
        """So many copies of this graph, one below the other, with no step between them."""
        graph = GridGraph.__new__(GridGraph)
        vars(graph).update(vars(self), tables={}, base=None, raised={})
        graph.area, graph.height = count * self.area, count * (self.height + 2) - 2
        graph.passable_count *= count
        graph._cheapest_count *= count
        arrays = self.cost * count, self.moves * count, self.moves_in * count
        graph._set_arrays(*arrays, self._elevation * count)
        shifts, portals = range(0, graph.area, self.area), self.portal_steps().items()
        graph._set_portals({(a + n, b + n): cost for n in shifts for (a, b), cost in portals})
        return graph

    def _copy(self) -> "GridGraph":
        graph = GridGraph.__new__(GridGraph)
        vars(graph).update(vars(self), tables={})
        moves = self.moves[:]
        graph._set_arrays(self.cost[:], moves, moves, self._elevation[:])
        return graph

    def _set_arrays(
        self, cost: "array[float]", moves: bytearray, moves_in: bytearray, elevation: "array[float]"
    ) -> None:
        # The same memory twice: flat for Python's loops, and [y + 1, x + 1] for numpy.
        self.cost, self.moves, self.moves_in, self._elevation = cost, moves, moves_in, elevation
        self.cost_array = np.frombuffer(cost, np.float64).reshape(-1, self.stride)
        self.move_array = np.frombuffer(moves, np.uint8).reshape(-1, self.stride)
        self.move_in_array = np.frombuffer(moves_in, np.uint8).reshape(-1, self.stride)

    def _set_portals(self, steps: Mapping[tuple[int, int], float]) -> None:
        self.portals_from: dict[int, tuple[Step, ...]] = {}
        self.portals_into: dict[int, tuple[Step, ...]] = {}
        for (a, b), cost in sorted(steps.items()):
            if self.cost_at(a) < BLOCKED and self.cost_at(b) < BLOCKED:
                self.portals_from[a] = (*self.portals_from.get(a, ()), (b, cost))
                self.portals_into[b] = (*self.portals_into.get(b, ()), (a, cost))

    def _read(self, grid: Grid, boxes: list[Box]) -> None:
        """Read every step that the cells in these boxes can affect."""
        rule = self.movement_rule
        self.has_fences = grid.has_fences
        self.has_cliffs = grid.has_heights and min(rule.climb, rule.drop) < math.inf
        self.has_slopes = grid.has_heights and rule.uphill_cost > 0
        if self.has_slopes != bool(self._elevation):
            self._elevation = array("d", [0.0]) * (self.area if self.has_slopes else 0)

        for edited in _merged(boxes):
            box = edited.grown(self.size - 1, self.width, self.height)
            costs = footprint.costs(grid, rule, box)
            self._write_costs(self.unframed(self.cost_array)[box.slices], costs)
            if self.has_slopes:
                heights = footprint.heights(grid, self.size, box)
                self.unframed(np.frombuffer(self._elevation))[box.slices] = heights
            if box.area == 1 and not self.has_barriers:
                self._find_moves_round(self.index((box.left, box.top)))
            else:
                around = box.grown(1, self.width, self.height)
                self.unframed(self.move_array)[around.slices] = self._legal_moves(grid, around)
        if self.has_barriers:
            self._find_moves_in()
        portals = grid.portal_steps.items()
        self._set_portals({(self.index(a), self.index(b)): cost for (a, b), cost in portals})

    def _legal_moves(self, grid: Grid, box: Box) -> Masks:
        rule, framed = self.movement_rule, box.framed()
        return legal_moves(
            self.cost_array[box.top : box.bottom + 2, box.left : box.right + 2] < BLOCKED,
            self.rule,
            box.left,
            box.top,
            footprint.fenced_moves(grid, rule.size, framed) if self.has_fences else None,
            footprint.too_steep_moves(grid, rule, framed) if self.has_cliffs else None,
        )

    def _find_moves_round(self, index: int) -> None:
        """As `_legal_moves`, for a door that opens or shuts: numpy is slow to start on one cell."""
        cost, offsets = self.cost, self.offsets
        self.moves[index] = 0
        for cell in (index + offset for offset in (0, *offsets) if cost[index + offset] < BLOCKED):
            passable = sum(1 << way for way in range(8) if cost[cell + offsets[way]] < BLOCKED)
            x, y = self.cell(cell)
            self.moves[cell] = moves_by_neighbours(self.rule, x % 2, y % 2)[passable]

    def _find_moves_in(self) -> None:
        """Give `moves_in` an array of its own, if any step is one-way."""
        moves_in = bytearray(self.area)
        self.unframed(np.frombuffer(moves_in, np.uint8))[:] = reversed_moves(self.move_array)
        if moves_in != self.moves:
            self._set_arrays(self.cost, self.moves, moves_in, self._elevation)

    def _write_costs(self, window: NDArray[np.float64], new: NDArray[np.float64]) -> None:
        """Write into a window of the costs, keeping `cheapest` exact without reading the rest."""
        self.passable_count += _count(new < BLOCKED) - _count(window < BLOCKED)
        self._cheapest_count += _count(new == self.cheapest) - _count(window == self.cheapest)
        window[:] = new
        if new.min() < self.cheapest or not 0 < self._cheapest_count <= self.passable_count:
            self._find_cheapest()

    def _find_cheapest(self) -> None:
        self.cheapest = float(self.cost_array.min())
        self._cheapest_count = min(_count(self.cost_array == self.cheapest), self.passable_count)


def _count(cells: NDArray[np.bool_]) -> int:
    return int(np.count_nonzero(cells))


def _merged(boxes: list[Box]) -> list[Box]:
    """The one box round them all, where that is quicker to read."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    whole = Box(min(lefts), min(tops), max(rights), max(bottoms))
    return [whole] if whole.area < sum(box.area + BOX_OVERHEAD for box in boxes) else boxes


@lru_cache(maxsize=32)
def move_table(offsets: tuple[int, ...], lengths: tuple[float, ...]) -> list[tuple[Move, ...]]:
    """For each move mask, the moves that it allows."""
    moves = list(zip(offsets, lengths, range(8), strict=True))
    return [tuple(move for move in moves if mask >> move[2] & 1) for mask in range(256)]
