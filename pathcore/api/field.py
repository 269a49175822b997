"""Distance fields: one search from the goals tells every cell of the map which way to go."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pathcore.api.pathfinder import Goal, Pathfinder, checked_goals
from pathcore.core.query import Slices, drain
from pathcore.fast.flood import NOWHERE, Flood
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.rules import DIRECTIONS
from pathcore.world.terrain import BLOCKED, MovementType


class DistanceField:
    """The cheapest routes to the nearest goal, on the map as it was when the field was made.

    `costs[y, x]` is what the route from a cell costs, or inf if there is none.
    """

    def __init__(self, grid: Grid, flood: Flood) -> None:
        self._grid = grid  # only to check cells against its size
        self.costs: NDArray[np.float64] = flood.graph.unframed(flood.costs)
        self._arrived_by = flood.graph.unframed(flood.arrived_by)

    @cached_property
    def directions(self) -> NDArray[np.int8]:
        """`directions[y, x]` indexes DIRECTIONS; it is -1 at goals and where there is no route."""
        # Units walk against the flood.
        return np.where(self._arrived_by == NOWHERE, np.int8(NOWHERE), self._arrived_by ^ 4)

    def next_step(self, cell: Cell) -> Cell | None:
        """The neighbour to go to, or None at a goal or where there is no route."""
        x, y = self._grid.cell(cell)
        direction = self.directions.item(y, x)
        if direction == NOWHERE:
            return None
        dx, dy = DIRECTIONS[direction]
        return x + dx, y + dy

    def path_from(self, cell: Cell) -> list[Cell]:
        """Every cell of the route, both ends included. It is empty if there is no route."""
        x, y = self._grid.cell(cell)
        if self.costs[y, x] == np.inf:
            return []
        path = [(x, y)]
        while step := self.next_step(path[-1]):
            path.append(step)
        return path


def distance_field(
    grid: Grid,
    goals: Goal,
    *,
    diagonals: str | None = None,
    size: int = 1,
    movement: MovementType | str = "walker",
    blocked: Iterable[Cell] = (),
    extra_costs: Mapping[Cell, float] | None = None,
) -> DistanceField:
    """The field towards one goal or the nearest of many. No route ends at a blocked goal.

    >>> field = distance_field(Grid.from_text("..#G\\n.~.."), (3, 0), diagonals="never")
    >>> field.costs.tolist()
    [[7.0, 6.0, inf, 0.0], [6.0, 3.0, 2.0, 1.0]]
    >>> field.next_step((1, 0)), field.path_from((2, 1))
    ((1, 1), [(2, 1), (3, 1), (3, 0)])
    """
    return drain(
        field_slices(
            grid,
            goals,
            diagonals=diagonals,
            size=size,
            movement=movement,
            blocked=blocked,
            extra_costs=extra_costs,
        )
    )


def field_slices(
    grid: Grid,
    goals: Goal,
    *,
    diagonals: str | None = None,
    size: int = 1,
    movement: MovementType | str = "walker",
    blocked: Iterable[Cell] = (),
    extra_costs: Mapping[Cell, float] | None = None,
) -> Slices[DistanceField]:
    """`distance_field`, a slice at a time. If the grid is edited between slices it begins again."""
    finder = Pathfinder(
        grid,
        "dijkstra",
        diagonals=diagonals,
        size=size,
        movement=movement,
        blocked=blocked,
        extra_costs=extra_costs,
    )
    cells = checked_goals(grid, goals)
    while True:
        version, graph = grid.version, finder.current_graph()
        flood = Flood(
            graph, [goal for goal in map(graph.index, cells) if graph.cost[goal] < BLOCKED]
        )
        for _ in flood.run():
            yield
            if version != grid.version:
                break
        else:
            return DistanceField(grid, flood)
