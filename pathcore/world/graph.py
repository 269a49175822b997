"""A grid and a movement rule, laid out for fast searching.

Cells become indices into flat arrays with a blocked frame all round, so a step is an addition
and needs no bounds check. A graph follows its grid's edits and says which cells they changed.
"""

import copy
import math
import threading
from array import array
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pathcore.world.cells import Box, Cell
from pathcore.world.grid import JOURNAL_LENGTH, Grid
from pathcore.world.rules import DIRECTIONS, HEX_TILINGS, legal_moves, step_lengths
from pathcore.world.terrain import BLOCKED, WALKER, MovementType

Move = tuple[int, float, int]  # offset to the neighbour, length of the step, direction

MAX_LISTED_CHANGES = 4096  # past this, a table does better to rebuild than to repair
GRAPHS_KEPT = 8  # for one grid


class GridGraph:
    """The graph that a search walks.

    The neighbours of `index` are `index + offset` for each move in
    `move_table[moves[index]]`, and the step costs `length * cost[index + offset]`.
    It keeps no reference to its grid, so that it can be cached for as long as the grid lives.
    """

    def __init__(self, grid: Grid, rule: str, size: int = 1, movement: MovementType = WALKER):
        self.width, self.height, self.rule = grid.width, grid.height, rule
        self.size, self.movement = size, movement
        self.tiling, self.is_hex = grid.tiling, rule in HEX_TILINGS
        self.stride = grid.width + 2
        self.area = self.stride * (grid.height + 2)
        self.offsets = tuple(dy * self.stride + dx for dx, dy in DIRECTIONS)
        self.move_table = move_table(self.offsets, step_lengths(rule))
        self._adopt(array("d", [BLOCKED]) * self.area, bytearray(self.area))

        self.cheapest = BLOCKED  # the lowest cost on this map
        self.passable_count = 0
        self._cheapest_count = 0
        self.version = 0  # counts changes of cost
        self.cheapened_at = 0  # the last version in which some cell got cheaper
        self.tables: dict[Any, Any] = {}  # whatever searches derive from this graph and share
        self.base: GridGraph | None = None  # of an overlay: the graph that it makes dearer
        self._journal: deque[list[int] | None] = deque(maxlen=JOURNAL_LENGTH)
        self._lock = threading.Lock()
        self._grid_version = grid.version
        self._load(grid, grid.bounds)

    def _adopt(self, cost: "array[float]", moves: bytearray) -> None:
        # The same memory twice: flat for Python's loops, and [y + 1, x + 1] for numpy.
        self.cost, self.moves = cost, moves
        self.cost_array = np.frombuffer(cost, np.float64).reshape(-1, self.stride)
        self.move_array = np.frombuffer(moves, np.uint8).reshape(-1, self.stride)

    @property
    def is_overlay(self) -> bool:
        return self.base is not None

    @property
    def is_uniform(self) -> bool:
        """Whether every passable cell costs the same."""
        return self._cheapest_count == self.passable_count

    @property
    def cheapest_share(self) -> float:
        """The share of the passable cells that cost the least."""
        return self._cheapest_count / max(self.passable_count, 1)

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

    def path_cost(self, path: Sequence[int]) -> float:
        """What a chain of neighbouring cells costs, with the true √2."""
        cost, straight_offsets = self.cost, set(self.offsets[::2])
        straight = diagonal = 0.0
        for here, there in pairwise(path):
            if there - here in straight_offsets:
                straight += cost[there]
            else:
                diagonal += cost[there]
        return straight + diagonal * (1 if self.is_hex else math.sqrt(2))

    def changed_since(self, version: int) -> list[int] | None:
        """The cells whose cost changed since `version`, or None if there are too many to list.

        The moves of their eight neighbours may have changed too.
        """
        count = self.version - version
        entries = list(islice(reversed(self._journal), count))
        listed = [entry for entry in entries if entry is not None]
        return sorted(set(chain(*listed))) if len(listed) == count else None

    def follow(self, grid: Grid) -> None:
        """Catch up with the grid's edits."""
        if self._grid_version == grid.version:
            return
        with self._lock:
            edits = grid.edits_since(self._grid_version)
            for box in [grid.bounds] if edits is None else edits:
                self._load(grid, box)
            self._grid_version = grid.version

    def overlaid(self, grid: Grid, extra_costs: Mapping[Cell, float]) -> "GridGraph":
        """A copy for one query, with some cells dearer. An extra cost of inf blocks a cell."""
        overlay = copy.copy(self)
        overlay._adopt(self.cost[:], self.moves[:])
        overlay.tables, overlay._journal, overlay.base = {}, deque(), self
        xs, ys = zip(*extra_costs, strict=True)
        overlay._load(grid, Box(min(xs), min(ys), max(xs) + 1, max(ys) + 1), extra_costs)
        return overlay

    def _load(self, grid: Grid, box: Box, extra_costs: Mapping[Cell, float] | None = None) -> None:
        """Read again every cell that an edit inside `box` can affect."""
        box = box.grown(self.size - 1, self.width, self.height)
        new = self._footprint_costs(grid, box, extra_costs)
        old = self.cost_array[1:, 1:][box.slices]
        changed = new != old
        count = np.count_nonzero(changed)
        if not count:
            return
        if (new < old).any():
            self.cheapened_at = self.version + 1
        self._replace_costs(old, new)

        left, top, right, bottom = box.grown(1, self.width, self.height)
        passable = self.cost_array[top : bottom + 2, left : right + 2] < BLOCKED
        self.move_array[top + 1 : bottom + 1, left + 1 : right + 1] = legal_moves(
            passable, self.rule, left, top
        )

        listed = None
        if count <= MAX_LISTED_CHANGES:
            ys, xs = np.nonzero(changed)
            listed = (ys * self.stride + xs + self.index((box.left, box.top))).tolist()
        self._journal.append(listed)
        self.version += 1

    def _footprint_costs(
        self, grid: Grid, box: Box, extra_costs: Mapping[Cell, float] | None
    ) -> NDArray[np.float64]:
        """For each cell of `box`, the dearest cell under a unit whose top left is there."""
        reach = self.size - 1
        covered = Box(box.left, box.top, box.right + reach, box.bottom + reach)
        costs = grid.costs_for(self.movement, covered)
        if extra_costs:
            costs = costs.copy()
            for (x, y), extra in extra_costs.items():
                costs[y - box.top, x - box.left] += extra
        if reach:
            overhang = max(covered.bottom - self.height, 0), max(covered.right - self.width, 0)
            costs = np.pad(costs, [(0, side) for side in overhang], constant_values=BLOCKED)
            for axis in (0, 1):
                costs = sliding_window_view(costs, self.size, axis).max(axis=-1)
        return costs

    def _replace_costs(self, window: NDArray[np.float64], new: NDArray[np.float64]) -> None:
        """Write into a window of the costs, keeping `cheapest` exact without reading the rest."""

        def count(cells: NDArray[np.bool_]) -> int:
            return int(np.count_nonzero(cells))

        self.passable_count += count(new < BLOCKED) - count(window < BLOCKED)
        were_cheapest = count(window == self.cheapest)
        window[:] = new
        lowest = float(new.min())
        if lowest < self.cheapest:
            self.cheapest, self._cheapest_count = lowest, count(new == lowest)
            return
        self._cheapest_count += count(new == self.cheapest) - were_cheapest
        if not self._cheapest_count:
            self.cheapest = float(self.cost_array.min())
            self._cheapest_count = min(count(self.cost_array == self.cheapest), self.passable_count)


@lru_cache(maxsize=32)
def move_table(offsets: tuple[int, ...], lengths: tuple[float, ...]) -> list[tuple[Move, ...]]:
    """For each move mask, the moves that it allows."""
    moves = list(zip(offsets, lengths, range(8), strict=True))
    return [tuple(move for move in moves if mask >> move[2] & 1) for mask in range(256)]


_graphs: WeakKeyDictionary[Grid, dict[tuple[str, int, MovementType], GridGraph]] = (
    WeakKeyDictionary()
)
_graphs_lock = threading.Lock()


def graph_for(grid: Grid, rule: str, size: int = 1, movement: MovementType = WALKER) -> GridGraph:
    """The shared graph of this grid for this way of moving, up to date."""
    key = rule, size, movement
    with _graphs_lock:
        recent = _graphs.setdefault(grid, {})
        graph = recent.pop(key) if key in recent else GridGraph(grid, rule, size, movement)
        recent[key] = graph
        if len(recent) > GRAPHS_KEPT:
            del recent[next(iter(recent))]
    graph.follow(grid)
    return graph
