"""Movement range, the blue tiles of a tactics game: Dijkstra, cut off at a budget."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping
from heapq import heappop, heappush
from typing import Any

import numpy as np

from pathcore.errors import InputError
from pathcore.tactics.units import Unit, checked_piece
from pathcore.world.cells import Cell, Cells, whole_cell
from pathcore.world.footprint import body, places_covering
from pathcore.world.graph import GridGraph
from pathcore.world.graph_source import graph_for
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.movement import movement_rule
from pathcore.world.overlay import overlaid
from pathcore.world.rules import DIRECTIONS, rule_for, steps_apart
from pathcore.world.terrain import BLOCKED, MovementType, checked_amount

ROUNDING = 1 + 1e-12  # ten steps of 0.1 fit a budget of 1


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
            raise InputError(
                "out-of-range",
                "{cell} is out of range. Choose a cell that is in the mapping.",
                cell=path[0],
            )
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
    allies: Cells = (),
    enemies: Cells = (),
    blocked: Cells = (),
    stop_at: Cells = (),
    extra_costs: Mapping[Cell, float] | None = None,
    size: int = 1,
    climb: float | None = None,
    drop: float | None = None,
    uphill_cost: float | None = None,
    diagonal_cost: float | None = None,
) -> MovementRange:
    """Every cell that `budget` pays for. Moves are 4-way unless `diagonals` says otherwise.

    An ally's cell can be passed but not stopped on. An enemy's, or a `blocked` one, is like a wall.
    Entering a cell of `stop_at` ends the move, as a zone of control does. The other options are
    those of `find_path`. A unit that stands on a wall has an empty range.

    >>> blue = movement_range(Grid.from_text("S~.\\n..."), (0, 0), 2)
    >>> dict(blue), blue.path_to((1, 1))
    ({(0, 0): 0.0, (0, 1): 1.0, (1, 1): 2.0}, [(0, 0), (0, 1), (1, 1)])
    """
    start = checked_grid(grid).cell(start, "start")
    budget = checked_amount(budget, "The budget")
    rule = movement_rule(
        grid.tiling,
        diagonals=_diagonals_on(grid, diagonals, diagonal_cost),
        size=size,
        movement=movement,
        climb=climb,
        drop=drop,
        uphill_cost=uphill_cost,
        diagonal_cost=diagonal_cost,
    )
    graph, own = graph_for(grid, rule), set(body(start, rule.size))
    taken = {*grid.cells(enemies, "enemy"), *grid.cells(blocked, "blocked cell")} - own
    if extras := _checked_extras(grid, extra_costs) | dict.fromkeys(taken, BLOCKED):
        graph = overlaid(graph, grid, extras)

    def covering(cells: Iterable[Cell]) -> set[Cell]:
        return {place for cell in cells for place in places_covering(cell, rule.size)} - {start}

    passed = covering(set(grid.cells(allies, "ally")) - own)
    stops = set(map(graph.index, covering(grid.cells(stop_at, "stop_at cell"))))
    costs, came_from = _dijkstra_within(graph, graph.index(start), budget * ROUNDING, stops)
    reached = zip(graph.cells(costs), costs.values(), strict=True)
    return MovementRange(
        {cell: cost for cell, cost in reached if cell not in passed},
        dict(zip(graph.cells(came_from), graph.cells(came_from.values()), strict=True)),
    )


def unit_range(
    grid: Grid,
    unit: Unit,
    units: Iterable[Unit],
    diagonals: str | None = None,
    *,
    zones_of_control: bool = False,
    stop_at: Cells = (),
    **options: Any,
) -> MovementRange:
    """The range of one unit among others, who are its allies or its enemies by their side.

    With `zones_of_control`, a move ends on coming next to an enemy. The other options are those of
    `movement_range`.
    """
    unit, *others = (checked_piece(piece, Unit) for piece in (unit, *units))
    enemies = [other.cell for other in others if other.side != unit.side]
    stops = checked_grid(grid).cells(stop_at, "stop_at cell")
    if zones_of_control:
        rule = rule_for(grid.tiling, _diagonals_on(grid, diagonals, options.get("diagonal_cost")))
        around = (((x + dx, y + dy), (x, y)) for x, y in enemies for dx, dy in DIRECTIONS)
        stops += [
            c for c, enemy in around if grid.contains(c) and steps_apart(rule, *c, *enemy) == 1
        ]
    return movement_range(
        grid,
        unit.cell,
        unit.budget,
        diagonals,
        movement=unit.movement,
        allies=[other.cell for other in others if other.side == unit.side],
        enemies=enemies,
        stop_at=stops,
        **options,
    )


def _diagonals_on(grid: Grid, diagonals: str | None, diagonal_cost: float | None) -> str | None:
    """On squares a unit moves 4-way, unless it is given a rule or a cost for diagonals."""
    if diagonals is None and grid.tiling == "square":
        return "never" if diagonal_cost is None else "clear"
    return diagonals


def _dijkstra_within(
    graph: GridGraph, start: int, budget: float, stops: Container[int]
) -> tuple[dict[int, float], dict[int, int]]:
    """The cost of each cell that the budget reaches, cheapest first, and the cell before it."""
    closed: dict[int, float] = {}
    came_from: dict[int, int] = {}
    cost_so_far = {start: 0.0}
    frontier = [(0.0, start)] if graph.cost_at(start) < BLOCKED else []
    has_diagonals = graph.rule != "never" and not graph.is_hex
    while frontier:
        so_far, current = heappop(frontier)
        if current in closed:
            continue
        closed[current] = so_far
        for neighbour, step_cost in () if current in stops else graph.successors(current):
            if so_far + step_cost >= cost_so_far.get(neighbour, math.inf):
                continue
            if has_diagonals:  # `successors` rounds them up, and a budget of 2√2 pays for two
                step_cost = graph.step_cost(current, neighbour)
            if (new_cost := so_far + step_cost) <= budget:
                cost_so_far[neighbour], came_from[neighbour] = new_cost, current
                heappush(frontier, (new_cost, neighbour))
    return closed, came_from


def _checked_extras(grid: Grid, extra_costs: object) -> dict[Cell, float]:
    if extra_costs is not None and not isinstance(extra_costs, Mapping):
        raise InputError(
            "bad-extra-costs",
            "{option}={value:short} will not do. Give a mapping from cell to an extra cost.",
            option="extra_costs",
            value=extra_costs,
        )
    extras = (extra_costs or {}).items()
    return {grid.cell(cell): checked_amount(extra, "An extra cost") for cell, extra in extras}
