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
from numpy.typing import NDArray

from pathcore.world import footprint
from pathcore.world.cells import Box, Cell
from pathcore.world.grid import Grid
from pathcore.world.lattice import JOURNAL_LENGTH
from pathcore.world.movement import SQRT2, MovementRule
from pathcore.world.moves import legal_moves, reversed_moves
from pathcore.world.rules import DIRECTIONS, HEX_TILINGS, exactly_summable, step_lengths
from pathcore.world.terrain import BLOCKED, WALKER, MovementType

Move = tuple[int, float, int]  # offset to the neighbour, length of the step, direction
Step = tuple[int, float]  # the index at the other end, and the cost

MAX_LISTED_CHANGES = 4096  # past this, a table does better to rebuild than to repair
GRAPHS_KEPT = 8  # for one grid
UNSOUND = -1  # in place of the grid's version, while the graph is being changed


class GridGraph:
    """The graph that a search walks, by `successors` and `predecessors`.

    Tuned loops read the arrays behind those. The neighbours of `index` are `index + offset` for
    each move in `move_table[moves[index]]`, and the step costs `length * cost[index + offset]`,
    plus `uphill_cost` times any rise in `elevation`. `moves_in` likewise lists the neighbours that
    can step to `index`. `portals_from` and `portals_into` hold the remaining steps.

    It keeps no reference to its grid, so that it can be cached for as long as the grid lives.
    """

    def __init__(
        self, grid: Grid, rule: MovementRule | str, size: int = 1, movement: MovementType = WALKER
    ):
        if isinstance(rule, str):
            rule = MovementRule(rule, size, movement)
        self.width, self.height, self.movement_rule = grid.width, grid.height, rule
        self.rule, self.size, self.movement = rule.diagonals, rule.size, rule.movement
        self.tiling, self.is_hex = grid.tiling, self.rule in HEX_TILINGS
        self.stride = grid.width + 2
        self.area = self.stride * (grid.height + 2)
        self.offsets = tuple(dy * self.stride + dx for dx, dy in DIRECTIONS)
        self.lengths = step_lengths(self.rule, exactly_summable(rule.diagonal_cost))
        self.move_table = move_table(self.offsets, self.lengths)

        self.version = 0  # counts changes to steps
        self.cheapened_at = 0  # the last version in which a step appeared or got cheaper
        self.tables: dict[Any, Any] = {}  # whatever searches derive from this graph and share
        self.base: GridGraph | None = None  # of an overlay: the graph that it makes costlier
        self._journal: deque[list[int] | None] = deque(maxlen=JOURNAL_LENGTH)
        self._lock = threading.RLock()
        self._rebuild(grid)
        self._grid_version = grid.version

    def _rebuild(self, grid: Grid) -> None:
        """Read the whole grid, trusting nothing that was read before."""
        moves = bytearray(self.area)
        self._adopt(array("d", [BLOCKED]) * self.area, moves, moves)
        self._adopt_elevation(array("d"))
        self.cheapest = BLOCKED  # the lowest cost on this map
        self.passable_count = self._cheapest_count = self._one_way_count = 0
        self.portals_from: dict[int, tuple[Step, ...]] = {}  # only those with both ends passable
        self.portals_into: dict[int, tuple[Step, ...]] = {}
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

    @property
    def has_slopes(self) -> bool:
        return self.uphill_cost > 0

    @property
    def has_portals(self) -> bool:
        return bool(self.portals_from)

    @property
    def has_diagonal_cost(self) -> bool:
        return self.movement_rule.diagonal_cost != SQRT2

    @property
    def has_step_rules(self) -> bool:
        """Whether any step is barred, added or priced otherwise than its cells say."""
        barred = self.has_fences or self.has_cliffs
        return barred or self.has_slopes or self.has_portals or self.has_diagonal_cost

    @property
    def is_reversible(self) -> bool:
        """Whether every step can be taken back. The way back may cost something else."""
        return not self._one_way_count and self.portals_from == self.portals_into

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

    def successors(self, index: int) -> list[Step]:
        """The steps out of a cell: clockwise from north, and then through its portals."""
        cost = self.cost
        moves = self.move_table[self.moves[index]]
        steps = [(index + offset, length * cost[index + offset]) for offset, length, _ in moves]
        if self.uphill_cost:
            steps = [(there, flat + self.climbing_cost(index, there)) for there, flat in steps]
        if index in self.portals_from:
            steps += self.portals_from[index]
        return steps

    def predecessors(self, index: int) -> list[Step]:
        """The steps into a cell, each by the cell that it leaves."""
        cost = self.cost[index]
        moves = self.move_table[self.moves_in[index]]
        steps = [(index + offset, length * cost) for offset, length, _ in moves]
        if self.uphill_cost:
            steps = [(there, flat + self.climbing_cost(there, index)) for there, flat in steps]
        if index in self.portals_into:
            steps += self.portals_into[index]
        return steps

    def climbing_cost(self, here: int, there: int) -> float:
        """What a step between neighbours costs on top of the ground that it enters."""
        rise = self.elevation[there] - self.elevation[here] if self.uphill_cost else 0.0
        return self.uphill_cost * rise if rise > 0 else 0.0

    def walking_cost(self, here: int, there: int) -> float:
        """What the step to a neighbour costs, with the true diagonal, or inf if it is not legal."""
        for offset, length, _ in self.move_table[self.moves[here]]:
            if here + offset == there:
                true_length = 1.0 if length == 1 else self.movement_rule.diagonal_cost
                return true_length * self.cost[there] + self.climbing_cost(here, there)
        return BLOCKED

    def step_cost(self, here: int, there: int) -> float:
        """The cheaper of walking and a portal, or inf if neither leads from here to there."""
        through = (cost for end, cost in self.portals_from.get(here, ()) if end == there)
        return min(self.walking_cost(here, there), next(through, BLOCKED))

    def path_cost(self, path: Sequence[int]) -> float:
        """What a chain of legal steps costs, with the true diagonal."""
        if self.uphill_cost or self.portals_from:
            return math.fsum(map(self.step_cost, path, path[1:]))
        cost, straight_offsets = self.cost, set(self.offsets[::2])
        straight = diagonal = 0.0
        for here, there in pairwise(path):
            if there - here in straight_offsets:
                straight += cost[there]
            else:
                diagonal += cost[there]
        return straight + diagonal * (1 if self.is_hex else self.movement_rule.diagonal_cost)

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

    def overlaid(self, grid: Grid, extra_costs: Mapping[Cell, float]) -> "GridGraph":
        """A copy for one query, with some cells costlier. An extra cost of inf blocks a cell."""
        overlay = copy.copy(self)
        moves = self.moves[:]
        overlay._adopt(
            self.cost[:], moves, moves if self.moves_in is self.moves else self.moves_in[:]
        )
        overlay.tables, overlay._journal, overlay.base = {}, deque(), self
        overlay._read(grid, [Box.around(extra_costs)], extra_costs)
        return overlay

    def _read(
        self, grid: Grid, boxes: list[Box], extra_costs: Mapping[Cell, float] | None = None
    ) -> None:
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
        for box in boxes:
            self._read_box(grid, box.grown(self.size - 1, self.width, self.height), extra_costs)
        if not barred and self.moves_in is not self.moves:
            self._adopt(self.cost, self.moves, self.moves)
        if grid.has_portals or self._portal_steps:
            self._read_portals(grid, self.changed_since(version))

    def _read_box(self, grid: Grid, box: Box, extra_costs: Mapping[Cell, float] | None) -> None:
        around = box.grown(1, self.width, self.height)
        new = footprint.costs(grid, self.movement_rule, box, extra_costs)
        old = self.cost_array[1:, 1:][box.slices]
        changed = self._indices(new != old, box)
        cheapened = bool((new < old).any())
        if changed.size:
            self._replace_costs(old, new)
        if self.elevation:
            new = footprint.heights(grid, self.size, box)
            old = self.elevation_array[1:, 1:][box.slices]
            if (reshaped := self._indices(new != old, box)).size:
                old[:] = new
                changed, cheapened = np.union1d(changed, reshaped), True

        moves = self.move_array[1:, 1:][around.slices]
        if self.moves_in is not self.moves:
            new = self._legal_moves(grid, around)
            cheapened |= bool((new & ~moves).any())
            changed = np.union1d(changed, self._indices(new != moves, around))
            self._replace_moves(around, new)
        elif changed.size:
            moves[:] = self._legal_moves(grid, around)
        if changed.size:
            self._note(changed.tolist() if changed.size <= MAX_LISTED_CHANGES else None, cheapened)

    def _indices(self, marked: NDArray[np.bool_], box: Box) -> NDArray[np.intp]:
        """The indices of a box's marked cells, up to one more than the journal lists."""
        ys, xs = np.divmod(np.flatnonzero(marked)[: MAX_LISTED_CHANGES + 1], marked.shape[1])
        return ys * self.stride + xs + self.index((box.left, box.top))

    def _legal_moves(self, grid: Grid, box: Box) -> NDArray[np.uint8]:
        rule, framed = self.movement_rule, box.framed()
        return legal_moves(
            self.cost_array[box.top : box.bottom + 2, box.left : box.right + 2] < BLOCKED,
            self.rule,
            box.left,
            box.top,
            footprint.fenced_moves(grid, rule.size, framed) if self.has_fences else None,
            footprint.too_steep_moves(grid, rule, framed) if self.has_cliffs else None,
        )

    def _replace_moves(self, box: Box, new: NDArray[np.uint8]) -> None:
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
            self.portals_from, self.portals_into = {}, {}
            for (a, b), cost in new.items():
                self.portals_from[a] = (*self.portals_from.get(a, ()), (b, cost))
                self.portals_into[b] = (*self.portals_into.get(b, ()), (a, cost))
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
            self.cheapest = float(self.cost_array.min())
            self._cheapest_count = min(count(self.cost_array == self.cheapest), self.passable_count)


@lru_cache(maxsize=32)
def move_table(offsets: tuple[int, ...], lengths: tuple[float, ...]) -> list[tuple[Move, ...]]:
    """For each move mask, the moves that it allows."""
    moves = list(zip(offsets, lengths, range(8), strict=True))
    return [tuple(move for move in moves if mask >> move[2] & 1) for mask in range(256)]


_graphs: WeakKeyDictionary[Grid, dict[MovementRule, GridGraph]] = WeakKeyDictionary()
_graphs_lock = threading.RLock()


def graph_for(
    grid: Grid, rule: MovementRule | str, size: int = 1, movement: MovementType = WALKER
) -> GridGraph:
    """The shared graph of this grid for this way of moving, up to date."""
    if isinstance(rule, str):
        rule = MovementRule(rule, size, movement)
    with _graphs_lock:
        recent = _graphs.setdefault(grid, {})
        graph = recent[rule] = recent.pop(rule, None) or GridGraph(grid, rule)
        if len(recent) > GRAPHS_KEPT:
            del recent[next(iter(recent))]
    graph.follow(grid)
    return graph
