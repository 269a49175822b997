"""Movement range, the blue tiles of a tactics game: Dijkstra, cut off at a budget."""

import math
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush

import numpy as np

from pathcore.errors import InputError
from pathcore.tactics.units import Unit, checked_piece
from pathcore.world.cells import Box, Cell, one_or_many, whole_cell
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.moves import legal_moves
from pathcore.world.rules import DIRECTIONS, HEX_TILINGS, rule_for
from pathcore.world.terrain import BLOCKED, MovementType, checked_amount, movement_type

FIRST_RADIUS = 12
ROUNDING = 1e-12  # ten steps of 0.1 fit a budget of 1


class MovementRange(Mapping[Cell, float]):
    """The cells where a unit can stop, each with its cost, cheapest first."""

    def __init__(self, costs: dict[Cell, float], came_from: dict[Cell, Cell]) -> None:
        self._costs, self._came_from = costs, came_from

    def __getitem__(self, cell: Cell) -> float:
        return self._costs[tuple(cell) if isinstance(cell, list | np.ndarray) else cell]

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __repr__(self) -> str:
        return f"MovementRange({self._costs})"

    def path_to(self, cell: Cell) -> list[Cell]:
        """The cheapest path to a cell in range, both ends included."""
        path = [whole_cell(cell)]
        if path[0] not in self:
            raise InputError(f"{cell} is out of range. Choose a cell that is in the mapping.")
        while path[-1] in self._came_from:
            path.append(self._came_from[path[-1]])
        return path[::-1]


def movement_range(
    grid: Grid,
    start: Cell,
    budget: float,
    diagonals: str | None = None,
    *,
    movement: str | MovementType = "walker",
    allies: Iterable[Cell] = (),
    enemies: Iterable[Cell] = (),
) -> MovementRange:
    """Every cell that `budget` pays for. Moves are 4-way unless `diagonals` says otherwise.

    An ally's cell can be passed but not stopped on; an enemy's blocks like a wall.
    A unit on a blocked cell has an empty range.

    >>> blue = movement_range(Grid.from_text("S~.\\n..."), (0, 0), 2)
    >>> dict(blue), blue.path_to((1, 1))
    ({(0, 0): 0.0, (0, 1): 1.0, (1, 1): 2.0}, [(0, 0), (0, 1), (1, 1)])
    """
    start, movement = checked_grid(grid).cell(start, "start"), movement_type(movement)
    budget = checked_amount(budget, "The budget")
    rule = rule_for(grid.tiling, diagonals, default="never")
    passed = {grid.cell(cell, "ally") for cell in one_or_many(allies)} - {start}
    blocking = {grid.cell(cell, "enemy") for cell in one_or_many(enemies)} - {start}

    # Only a window of the map is read, doubled until the range stays clear of its edge.
    radius = FIRST_RADIUS
    while True:
        window = Box(*start, start[0] + 1, start[1] + 1).grown(radius, grid.width, grid.height)
        costs, came_from = _spread(grid, window, start, budget, rule, movement, blocking)
        if all(max(abs(x - start[0]), abs(y - start[1])) < radius for x, y in costs):
            return MovementRange({c: costs[c] for c in costs if c not in passed}, came_from)
        radius *= 2


def unit_range(
    grid: Grid, unit: Unit, units: Iterable[Unit], diagonals: str | None = None
) -> MovementRange:
    """The range of one unit among others, who are its allies or its enemies by their side."""
    unit, *others = (checked_piece(piece, Unit) for piece in (unit, *units))
    return movement_range(
        grid,
        unit.cell,
        unit.budget,
        diagonals,
        movement=unit.movement,
        allies=[other.cell for other in others if other.side == unit.side],
        enemies=[other.cell for other in others if other.side != unit.side],
    )


def _spread(
    grid: Grid,
    window: Box,
    start: Cell,
    budget: float,
    rule: str,
    movement: MovementType,
    blocking: set[Cell],
) -> tuple[dict[Cell, float], dict[Cell, Cell]]:
    left, top = window.left, window.top
    framed = np.pad(grid.costs_for(movement, window), 1, constant_values=BLOCKED)
    for x, y in blocking:
        if left <= x < window.right and top <= y < window.bottom:
            framed[y - top + 1, x - left + 1] = BLOCKED
    moves = legal_moves(framed < BLOCKED, rule, left, top).tolist()
    cost = framed[1:-1, 1:-1].tolist()
    if cost[start[1] - top][start[0] - left] == BLOCKED:
        return {}, {}

    settled: dict[Cell, float] = {}
    came_from: dict[Cell, Cell] = {}
    cost_so_far, frontier = {start: 0.0}, [(0.0, start)]
    while frontier:
        so_far, current = heappop(frontier)
        if current in settled:
            continue
        settled[current] = so_far
        x, y = current
        for direction, (dx, dy) in enumerate(DIRECTIONS):
            if moves[y - top][x - left] >> direction & 1:
                neighbour = x + dx, y + dy
                length = 1 if rule in HEX_TILINGS else math.hypot(dx, dy)
                new_cost = so_far + length * cost[y + dy - top][x + dx - left]
                affordable = new_cost <= budget * (1 + ROUNDING)
                if affordable and new_cost < cost_so_far.get(neighbour, math.inf):
                    cost_so_far[neighbour], came_from[neighbour] = new_cost, current
                    heappush(frontier, (new_cost, neighbour))
    return settled, came_from
