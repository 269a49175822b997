"""The flat arrays behind a grid graph, and how they keep up with edits to the grid.

Cells become indices into arrays with a blocked frame all round, so a step is an addition and needs
no bounds check. Only what an edit touched is read again, and a journal tells tables what changed.
"""

import math
import threading
from array import array
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.world import footprint
from pathcore.world.cells import Box, Cell
from pathcore.world.grid import Grid
from pathcore.world.lattice import JOURNAL_LENGTH
from pathcore.world.movement import MovementRule
from pathcore.world.moves import Masks, legal_moves, moves_by_neighbours, reversed_moves
from pathcore.world.rules import DIRECTIONS, HEX_TILINGS
from pathcore.world.terrain import BLOCKED

Step = tuple[int, float]  # the index at the other end, and the cost

MAX_LISTED_CHANGES = 4096  # past this, a table does better to rebuild than to repair
BOX_OVERHEAD = 10_000  # cells that numpy could read in the time that it takes to start on a box
UNSOUND = -1  # in place of the grid's version, while the arrays are being changed


class GraphArrays:
    """It keeps no reference to its grid, so that it can be cached for as long as the grid lives."""

    def __init__(self, grid: Grid, rule: MovementRule) -> None:
        self.width, self.height, self.movement_rule = grid.width, grid.height, rule
        self.rule, self.size, self.movement = rule.diagonals, rule.size, rule.movement
        self.tiling, self.is_hex = grid.tiling, self.rule in HEX_TILINGS
        self.stride = grid.width + 2
        self.area = self.stride * (grid.height + 2)
        self.offsets = tuple(dy * self.stride + dx for dx, dy in DIRECTIONS)

        self.version = 0  # counts changes to steps
        self.cheapened_at = 0  # the last version in which a step appeared or got cheaper
        self._journal: deque[list[int] | None] = deque(maxlen=JOURNAL_LENGTH)
        self._lock = threading.RLock()
        self.cost, self.moves = array("d", [BLOCKED]) * self.area, bytearray(self.area)
        self._rebuild(grid)
        self._grid_version = grid.version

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

    def changed_since(self, version: int) -> list[int] | None:
        """The cells that edits have touched since `version`, or None if they are too many to list.

        Any step that has changed has both of its ends among these and their eight neighbours.
        """
        count = self.version - version
        entries = list(islice(reversed(self._journal), count))
        listed = [entry for entry in entries if entry is not None]
        return sorted(set(chain(*listed))) if len(listed) == count else None

    def follow(self, grid: Grid) -> None:
        """Catch up with the grid's edits. If this is interrupted, the next call begins afresh."""
        if self._grid_version == grid.version:
            return
        with self._lock:
            followed, self._grid_version = self._grid_version, UNSOUND
            if followed == UNSOUND:
                self._rebuild(grid)
            else:
                edits = grid.edits_since(followed)
                self._read(grid, [grid.bounds] if edits is None else edits)
            self._grid_version = grid.version

    def _rebuild(self, grid: Grid) -> None:
        """Read the whole grid, trusting nothing that was read before."""
        self._adopt(self.cost, self.moves, self.moves)
        self.cost_array[:], self.move_array[:] = BLOCKED, 0
        self._adopt_elevation(array("d"))
        self.cheapest = BLOCKED  # the lowest cost on this map
        self.passable_count = self._cheapest_count = self._one_way_count = 0
        self._adopt_portals({})
        self._portal_steps: Mapping[tuple[Cell, Cell], float] = {}
        self._portal_ends: set[int] = set()
        self._read(grid, [grid.bounds])
        self._note(None, cheapened=True)

    def _adopt(self, cost: "array[float]", moves: bytearray, moves_in: bytearray) -> None:
        # The same memory twice: flat for Python's loops, and [y + 1, x + 1] for numpy.
        self.cost, self.moves, self.moves_in = cost, moves, moves_in
        self.cost_array = np.frombuffer(cost, np.float64).reshape(-1, self.stride)
        self.move_array = np.frombuffer(moves, np.uint8).reshape(-1, self.stride)
        self.move_in_array = np.frombuffer(moves_in, np.uint8).reshape(-1, self.stride)

    def _adopt_elevation(self, elevation: "array[float]") -> None:
        self.elevation = elevation  # empty until a slope costs something
        self.elevation_array = np.frombuffer(elevation, np.float64).reshape(-1, self.stride)

    def _adopt_portals(self, steps: Mapping[tuple[int, int], float]) -> None:
        self.portals_from: dict[int, tuple[Step, ...]] = {}  # only those with both ends passable
        self.portals_into: dict[int, tuple[Step, ...]] = {}
        for (a, b), cost in steps.items():
            self.portals_from[a] = (*self.portals_from.get(a, ()), (b, cost))
            self.portals_into[b] = (*self.portals_into.get(b, ()), (a, cost))

    def _read(self, grid: Grid, boxes: list[Box]) -> None:
        """Read again every step that an edit inside these boxes can affect."""
        rule = self.movement_rule
        self.has_fences = grid.has_fences
        self.has_cliffs = grid.has_heights and min(rule.climb, rule.drop) < math.inf
        self.uphill_cost = rule.uphill_cost if grid.has_heights else 0.0
        if self.uphill_cost and not self.elevation:
            self._adopt_elevation(array("d", [0.0]) * self.area)
        barred = self.has_fences or self.has_cliffs
        if barred and self.moves_in is self.moves:
            self._adopt(self.cost, self.moves, self.moves[:])

        version = self.version
        is_plain = self.moves_in is self.moves and not self.elevation and self.size == 1
        larger = []
        for box in boxes:
            if is_plain and box.area == 1:
                self._read_cell(grid, box.left, box.top)
            else:
                larger.append(box)
        for box in _merged(larger) if len(larger) > 1 else larger:
            self._read_box(grid, box.grown(self.size - 1, self.width, self.height))
        if not barred and self.moves_in is not self.moves:
            self._adopt(self.cost, self.moves, self.moves)
        if grid.has_portals or self._portal_steps:
            self._read_portals(grid, self.changed_since(version))

    def _read_cell(self, grid: Grid, x: int, y: int) -> None:
        """As `_read_box`, for a door that opens or shuts: numpy is slow to start on one cell."""
        cost, index = self.cost, self.index((x, y))
        old, new = cost[index], grid.cost_for(self.movement, (x, y))
        if new == old:
            return
        cost[index] = new
        self.passable_count += (new < BLOCKED) - (old < BLOCKED)
        self._cheapest_count += (new == self.cheapest) - (old == self.cheapest)
        if new < self.cheapest:
            self.cheapest, self._cheapest_count = new, 1
        elif not self._cheapest_count:
            self._find_cheapest()
        if BLOCKED in (old, new):
            self.moves[index] = 0
            for (dx, dy), offset in zip(((0, 0), *DIRECTIONS), (0, *self.offsets), strict=True):
                if cost[index + offset] < BLOCKED:
                    table = moves_by_neighbours(self.rule, (x + dx) % 2, (y + dy) % 2)
                    self.moves[index + offset] = table[self._passable_neighbours(index + offset)]
        self._note([index], new < old)

    def _passable_neighbours(self, index: int) -> int:
        cost, above, below = self.cost, index - self.stride, index + self.stride
        # fmt: off
        return (
            (cost[above] < BLOCKED) | (cost[above + 1] < BLOCKED) << 1
            | (cost[index + 1] < BLOCKED) << 2 | (cost[below + 1] < BLOCKED) << 3
            | (cost[below] < BLOCKED) << 4 | (cost[below - 1] < BLOCKED) << 5
            | (cost[index - 1] < BLOCKED) << 6 | (cost[above - 1] < BLOCKED) << 7
        )
        # fmt: on

    def _read_box(self, grid: Grid, box: Box) -> None:
        around = box.grown(1, self.width, self.height)
        new = footprint.costs(grid, self.movement_rule, box)
        old = self.cost_array[1:, 1:][box.slices]
        changed = self._indices(new != old, box)
        cheapened = bool((new < old).any())
        if changed:
            self._replace_costs(old, new)
        if self.elevation:
            new = footprint.heights(grid, self.size, box)
            old = self.elevation_array[1:, 1:][box.slices]
            if reshaped := self._indices(new != old, box):
                old[:] = new
                changed, cheapened = changed | reshaped, True

        moves = self.move_array[1:, 1:][around.slices]
        if self.moves_in is not self.moves:
            legal = self._legal_moves(grid, around)
            cheapened |= bool((legal & ~moves).any())
            changed |= self._indices(legal != moves, around)
            self._replace_moves(around, legal)
        elif changed:
            moves[:] = self._legal_moves(grid, around)
        if changed:
            self._note(sorted(changed) if len(changed) <= MAX_LISTED_CHANGES else None, cheapened)

    def _indices(self, marked: NDArray[np.bool_], box: Box) -> set[int]:
        """The indices of a box's marked cells, unless they are more than the journal lists."""
        if np.count_nonzero(marked) > MAX_LISTED_CHANGES:
            return set(range(MAX_LISTED_CHANGES + 1))  # only their number matters
        ys, xs = np.nonzero(marked)
        return set((ys * self.stride + xs + self.index((box.left, box.top))).tolist())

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

    def _replace_moves(self, box: Box, new: Masks) -> None:
        """Write the moves out of a box, and into it and its neighbours."""
        left, top, right, bottom = wider = box.grown(1, self.width, self.height)
        moves, moves_in = self.move_array[1:, 1:], self.move_in_array[1:, 1:]
        self._one_way_count -= int(np.count_nonzero(moves[wider.slices] != moves_in[wider.slices]))
        moves[box.slices] = new
        moves_in[wider.slices] = reversed_moves(self.move_array[top : bottom + 2, left : right + 2])
        self._one_way_count += int(np.count_nonzero(moves[wider.slices] != moves_in[wider.slices]))

    def _read_portals(self, grid: Grid, changed: list[int] | None) -> None:
        steps = grid.portal_steps
        if (
            changed is not None
            and self._portal_ends.isdisjoint(changed)
            and steps == self._portal_steps
        ):
            return
        indexed = sorted((self.index(a), self.index(b), cost) for (a, b), cost in steps.items())
        self._portal_steps, self._portal_ends = steps, {end for step in indexed for end in step[:2]}
        old = {(a, b): cost for a, ends in self.portals_from.items() for b, cost in ends}
        new = {(a, b): cost for a, b, cost in indexed if max(self.cost[a], self.cost[b]) < BLOCKED}
        if new != old:
            self._adopt_portals(new)
            touched = {end for ends, _ in old.items() ^ new.items() for end in ends}
            self._note(sorted(touched), any(new[ends] < old.get(ends, BLOCKED) for ends in new))

    def _note(self, changed: list[int] | None, cheapened: bool) -> None:
        self._journal.append(changed)
        self.version += 1
        if cheapened:
            self.cheapened_at = self.version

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
            self._find_cheapest()

    def _find_cheapest(self) -> None:
        self.cheapest = float(self.cost_array.min())
        count = int(np.count_nonzero(self.cost_array == self.cheapest))
        self._cheapest_count = min(count, self.passable_count)


def _merged(boxes: list[Box]) -> list[Box]:
    """The one box round them all, where that is quicker to read."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    whole = Box(min(lefts), min(tops), max(rights), max(bottoms))
    return [whole] if whole.area < sum(box.area + BOX_OVERHEAD for box in boxes) else boxes
