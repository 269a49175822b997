"""A grid and a movement rule, as the graph that searches, fields and ranges walk."""

import math
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from pathcore.world import footprint
from pathcore.world.cells import Cell
from pathcore.world.graph_arrays import GraphArrays, Step
from pathcore.world.grid import Grid
from pathcore.world.movement import SQRT2, MovementRule
from pathcore.world.moves import legal_moves, reversed_moves
from pathcore.world.rules import exactly_summable, step_lengths
from pathcore.world.terrain import BLOCKED

Move = tuple[int, float, int]  # offset to the neighbour, length of the step, direction

GRAPHS_KEPT = 8  # for one grid


class GridGraph(GraphArrays):
    """Its nodes are indices, and its edges are given by `successors` and `predecessors`.

    Tuned loops read the arrays behind those. The neighbours of `index` are `index + offset` for
    each move in `move_table[moves[index]]`, and the step costs `length * cost[index + offset]`,
    plus `uphill_cost` times any rise in `elevation`. `moves_in` likewise lists the neighbours that
    can step to `index`. `portals_from` and `portals_into` hold the remaining steps.
    """

    def __init__(self, grid: Grid, rule: MovementRule) -> None:
        super().__init__(grid, rule)
        self.lengths = step_lengths(self.rule, exactly_summable(rule.diagonal_cost))
        self.move_table = move_table(self.offsets, self.lengths)
        self.tables: dict[Any, Any] = {}  # whatever searches derive from this graph and share
        self.base: GridGraph | None = None  # of an overlay: the graph that it makes costlier
        self.raised: dict[int, float] = {}  # of an overlay: the cells that differ, with their costs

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

    def cost_at(self, index: int) -> float:
        return self.cost[index]

    def moves_at(self, index: int) -> int:
        return self.moves[index]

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

    def frozen(self) -> "GridGraph":
        """A copy that stays as this graph is now, whatever the grid does. It has no tables."""
        moves = self.moves[:]  # first, as this is when an overlay gets arrays of its own
        frozen = GridGraph.__new__(GridGraph)
        vars(frozen).update(vars(self), base=None, raised={}, tables={})
        frozen._journal = self._journal.copy()
        frozen._adopt(
            self.cost[:], moves, moves if self.moves_in is self.moves else self.moves_in[:]
        )
        frozen._adopt_elevation(self.elevation[:])
        return frozen

    def overlaid(self, grid: Grid, extra_costs: Mapping[Cell, float]) -> "GridGraph":
        """This graph for one query, with some cells costlier. An extra of inf blocks a cell."""
        if self.size > 1:
            return Overlay(self, self._raised_under_body(grid, extra_costs))
        cost, stride = self.cost, self.stride
        return Overlay(self, {
            index: cost[index] + extra
            for (x, y), extra in extra_costs.items()
            if extra and cost[index := (y + 1) * stride + x + 1] < BLOCKED
        })  # fmt: skip

    def _raised_under_body(self, grid: Grid, extra_costs: Mapping[Cell, float]) -> dict[int, float]:
        raised: dict[int, float] = {}
        for cell, extra in extra_costs.items():
            cost = grid.cost_for(self.movement, cell) + extra
            for index in map(self.index, footprint.places_covering(cell, self.size)):
                if cost > raised.get(index, self.cost[index]):
                    raised[index] = cost
        return raised


class Overlay(GridGraph):
    """A graph with some cells made costlier, or blocked. It lasts until its base is edited.

    Its methods read the base's arrays, so making one takes no longer on a large map. It gets arrays
    of its own only if something asks for them.
    """

    base: GridGraph
    _ARRAYS = ("cost", "moves", "moves_in", "cost_array", "move_array", "move_in_array")

    def __init__(self, base: GridGraph, raised: dict[int, float]) -> None:
        vars(self).update(vars(base), base=base, raised=raised, tables={}, _journal=deque())
        for name in self._ARRAYS:
            delattr(self, name)
        self.blocked = {index for index, cost in raised.items() if cost == BLOCKED}
        self.passable_count -= len(self.blocked)
        self._cheapest_count -= [base.cost[index] for index in raised].count(base.cheapest)
        if not self._cheapest_count:
            self._find_cheapest()
        if not self._portal_ends.isdisjoint(self.blocked):
            steps = (((a, b), cost) for a, ends in base.portals_from.items() for b, cost in ends)
            self._adopt_portals({ends: c for ends, c in steps if self.blocked.isdisjoint(ends)})

    def __getattr__(self, name: str) -> Any:
        if name not in self._ARRAYS:
            raise AttributeError(name)
        self._copy_arrays()
        return vars(self)[name]

    def cost_at(self, index: int) -> float:
        return self.raised.get(index) or self.base.cost[index]

    def moves_at(self, index: int) -> int:
        moves, blocked = self.base.moves[index], self.blocked
        if index in blocked:
            return 0
        for offset, _, direction in self.move_table[moves]:
            if index + offset in blocked:
                moves &= ~(1 << direction)
                if direction % 2 == 0 and self.rule == "clear":
                    moves &= ~(1 << direction + 1 | 1 << (direction - 1) % 8)
        if self.rule == "corner" and moves != self.base.moves[index]:
            for diagonal in (1, 3, 5, 7):
                one, other = diagonal - 1, (diagonal + 1) % 8
                if not any(
                    moves >> first & self.base.moves[index + self.offsets[first]] >> second & 1
                    for first, second in ((one, other), (other, one))
                ):
                    moves &= ~(1 << diagonal)
        return moves

    def successors(self, index: int) -> list[Step]:
        cost, raised = self.base.cost, self.raised
        steps = [
            (index + offset, length * (raised.get(index + offset) or cost[index + offset]))
            for offset, length, _ in self.move_table[self.moves_at(index)]
        ]
        if self.uphill_cost:
            steps = [(there, flat + self.climbing_cost(index, there)) for there, flat in steps]
        return [*steps, *self.portals_from[index]] if index in self.portals_from else steps

    def predecessors(self, index: int) -> list[Step]:
        cost, moves = self.cost_at(index), self.move_table[self.base.moves_in[index]]
        if any(index + offset in self.blocked for offset in (0, *self.offsets)):
            moves = tuple(m for m in moves if self.moves_at(index + m[0]) >> (m[2] ^ 4) & 1)
        steps = [(index + offset, length * cost) for offset, length, _ in moves]
        if self.uphill_cost:
            steps = [(there, flat + self.climbing_cost(there, index)) for there, flat in steps]
        return [*steps, *self.portals_into[index]] if index in self.portals_into else steps

    def path_cost(self, path: Sequence[int]) -> float:
        if self.raised.keys().isdisjoint(path) and not self.base.portals_from:
            return self.base.path_cost(path)
        return math.fsum(map(self.step_cost, path, path[1:]))

    def _copy_arrays(self) -> None:
        base = self.base
        cost, moves = base.cost[:], base.moves[:]
        moves_in = moves if base.moves_in is base.moves else base.moves_in[:]
        for index, raised_cost in self.raised.items():
            cost[index] = raised_cost
        if self.blocked:
            costs, out, into = (
                np.asarray(memoryview(flat)).reshape(-1, self.stride)
                for flat in (cost, moves, moves_in)
            )
            # Whole rows, from the one above the first blocked cell to the one below the last.
            top = max(min(self.blocked) // self.stride - 1, 1)
            bottom = min(max(self.blocked) // self.stride + 2, self.height + 1)
            rows, framed = slice(top, bottom), slice(top - 1, bottom + 1)
            barred = None if moves_in is moves else ~out[framed]
            out[rows, 1:-1] = legal_moves(
                costs[framed] < BLOCKED, self.rule, 0, top - 1, None, barred
            )
            if moves_in is not moves:
                into[rows, 1:-1] = reversed_moves(out[framed])
        self._adopt(cost, moves, moves_in)


@lru_cache(maxsize=32)
def move_table(offsets: tuple[int, ...], lengths: tuple[float, ...]) -> list[tuple[Move, ...]]:
    """For each move mask, the moves that it allows."""
    moves = list(zip(offsets, lengths, range(8), strict=True))
    return [tuple(move for move in moves if mask >> move[2] & 1) for mask in range(256)]


_graphs: WeakKeyDictionary[Grid, dict[MovementRule, GridGraph]] = WeakKeyDictionary()
_graphs_lock = threading.RLock()


def graph_for(grid: Grid, rule: MovementRule) -> GridGraph:
    """The shared graph of this grid for this way of moving, up to date."""
    with _graphs_lock:
        recent = _graphs.setdefault(grid, {})
        graph = recent[rule] = recent.pop(rule) if rule in recent else GridGraph(grid, rule)
        if len(recent) > GRAPHS_KEPT:
            del recent[next(iter(recent))]
    graph.follow(grid)
    return graph
