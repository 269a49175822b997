"""Line of sight in the sense of any-angle search: whether a unit can walk a straight line.

To ask whether it can see along one, use `vision.can_see`.
"""

from collections.abc import Iterator
from typing import Any

from pathcore.errors import UnsupportedError
from pathcore.geometry.segments import line_cost
from pathcore.world.cells import Cell
from pathcore.world.graph_source import graph_for
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.movement import movement_rule
from pathcore.world.terrain import BLOCKED, checked_number

MAX_RADIUS = 0.5  # a wider unit does not fit in a cell, and needs a `size`


def line_of_sight(
    grid: Grid,
    a: Cell,
    b: Cell,
    diagonals: str | None = None,
    *,
    radius: float = 0.0,
    **moving: Any,
) -> bool:
    """Whether a unit can walk straight from the centre of `a` to the centre of `b`.

    It takes `radius`, `size`, `movement`, `climb` and `drop` as `find_path` does.

    >>> grid = Grid.from_text("..#..\\n.....")
    >>> line_of_sight(grid, (0, 0), (4, 1)), line_of_sight(grid, (0, 1), (4, 1))
    (False, True)
    >>> line_of_sight(grid, (1, 0), (2, 1)), line_of_sight(grid, (1, 0), (2, 1), "corner")
    (False, True)
    """
    ends = checked_grid(grid).cell(a), grid.cell(b)
    rule = movement_rule(grid.tiling, diagonals=diagonals, **moving)
    if grid.tiling != "square" or rule.diagonals == "never":
        raise UnsupportedError(
            "lines-need-diagonals",
            "A line of sight runs at any angle, so it needs a square grid with diagonals.",
        )
    radius = checked_number(radius, "radius", high=MAX_RADIUS)
    graph = graph_for(grid, rule._replace(diagonals="clear") if radius else rule)
    here, there = map(graph.index, ends)
    fits = max(graph.cost[here], graph.cost[there]) < BLOCKED
    return fits and line_cost(graph, here, there, radius) < BLOCKED


def cells_along(a: Cell, b: Cell) -> Iterator[Cell]:
    """The cells that the line from `a` to `b` enters. It steps diagonally through a corner.

    >>> list(cells_along((0, 0), (3, 1)))
    [(0, 0), (1, 0), (2, 1), (3, 1)]
    """
    (x, y), (to_x, to_y) = a, b
    across, down = abs(to_x - x), abs(to_y - y)
    step_x, step_y = (1 if to_x > x else -1), (1 if to_y > y else -1)
    # Positive if the next column's edge comes before the next row's, and zero at a corner.
    lead = across - down
    yield x, y
    while x != to_x or y != to_y:
        next_column, next_row = lead >= 0, lead <= 0
        if next_column:
            x, lead = x + step_x, lead - 2 * down
        if next_row:
            y, lead = y + step_y, lead + 2 * across
        yield x, y
