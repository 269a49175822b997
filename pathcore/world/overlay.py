"""A graph with some cells blocked or made costlier, for one query."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pathcore.world import footprint
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph, Step
from pathcore.world.grid import Grid
from pathcore.world.moves import legal_moves, reversed_moves
from pathcore.world.terrain import BLOCKED


def overlaid(graph: GridGraph, grid: Grid, extra_costs: Mapping[Cell, float]) -> "Overlay":
    """The grid's graph with these costs added. An extra of inf blocks a cell."""
    cost, stride = graph.cost, graph.stride
    if graph.size == 1:
        return Overlay(graph, {
            index: cost[index] + extra
            for (x, y), extra in extra_costs.items()
            if extra and cost[index := (y + 1) * stride + x + 1] < BLOCKED
        })  # fmt: skip
    raised: dict[int, float] = {}
    for cell, extra in extra_costs.items():
        total = grid.cost_for(graph.movement_rule.movement, cell) + extra
        for index in map(graph.index, footprint.places_covering(cell, graph.size)):
            if total > raised.get(index, cost[index]):
                raised[index] = total
    return Overlay(graph, raised)


class Overlay(GridGraph):
    """Its methods read the base's arrays, so making one takes no longer on a large map.

    It gets arrays of its own only if something asks for them.
    """

    base: GridGraph
    _ARRAYS = ("cost", "moves", "moves_in", "cost_array", "move_array", "move_in_array")

    def __init__(self, base: GridGraph, raised: dict[int, float]) -> None:
        vars(self).update(vars(base), base=base, raised=raised, tables={})
        for name in self._ARRAYS:
            delattr(self, name)
        self.blocked = {index for index, cost in raised.items() if cost == BLOCKED}
        self.passable_count -= len(self.blocked)
        self._cheapest_count -= [base.cost[index] for index in raised].count(base.cheapest)
        if not self._cheapest_count:
            self._find_cheapest()
        if not all(map(self.blocked.isdisjoint, (base.portals_from, base.portals_into))):
            self._set_portals(base.portal_steps())

    def __getattr__(self, name: str) -> Any:
        if name not in self._ARRAYS:
            raise AttributeError(name)
        self._copy_arrays()
        return vars(self)[name]

    @property
    def is_reversible(self) -> bool:
        return self.base.is_reversible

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
        return self._with_slopes_and_portals_from(index, steps)

    def predecessors(self, index: int) -> list[Step]:
        cost, moves = self.cost_at(index), self.move_table[self.base.moves_in[index]]
        if any(index + offset in self.blocked for offset in (0, *self.offsets)):
            moves = tuple(m for m in moves if self.moves_at(index + m[0]) >> (m[2] ^ 4) & 1)
        steps = [(index + offset, length * cost) for offset, length, _ in moves]
        return self._with_slopes_and_portals_into(index, steps)

    def path_cost(self, path: Sequence[int]) -> float:
        if self.raised.keys().isdisjoint(path) and not self.base.portals_from:
            return self.base.path_cost(path)
        return math.fsum(map(self.step_cost, path, path[1:]))

    def _copy_arrays(self) -> None:
        base = self.base
        cost, moves = base.cost[:], base.moves[:]
        moves_in = base.moves_in[:] if base.has_barriers else moves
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
            barred = ~out[framed] if base.has_barriers else None
            out[rows, 1:-1] = legal_moves(
                costs[framed] < BLOCKED, self.rule, 0, top - 1, None, barred
            )
            if base.has_barriers:
                into[rows, 1:-1] = reversed_moves(out[framed])
        self._set_arrays(cost, moves, moves_in, self._elevation)
