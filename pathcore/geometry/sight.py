"""Line of sight between the centres of square cells: exact, in integers, and symmetric.

A line is stopped by every opaque cell that it enters, however slightly. Where it runs exactly
through a corner, the diagonal rule decides, as it would for a diagonal step there.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import UnsupportedError
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.rules import rule_for
from pathcore.world.terrain import BLOCKED

# Of the two cells beside a corner that a line runs through, how many may be opaque.
WALLS_ALLOWED_BESIDE = {"clear": 0, "corner": 1, "always": 2}


def line_of_sight(grid: Grid, a: Cell, b: Cell, diagonals: str | None = None) -> bool:
    """Whether a unit can walk straight from the centre of `a` to the centre of `b`.

    >>> grid = Grid.from_text("..#..\\n.....")
    >>> line_of_sight(grid, (0, 0), (4, 1)), line_of_sight(grid, (0, 1), (4, 1))
    (False, True)
    >>> line_of_sight(grid, (1, 0), (2, 1)), line_of_sight(grid, (1, 0), (2, 1), "corner")
    (False, True)
    """
    grid = checked_grid(grid)
    a, b = grid.cell(a), grid.cell(b)
    rule = rule_for(grid.tiling, diagonals)
    if rule not in WALLS_ALLOWED_BESIDE:
        raise UnsupportedError(
            "A line of sight runs at any angle, so it needs a square grid with diagonals."
        )
    left, top = min(a[0], b[0]), min(a[1], b[1])
    window = grid.costs[top : max(a[1], b[1]) + 1, left : max(a[0], b[0]) + 1]
    return can_see(window == BLOCKED, (a[0] - left, a[1] - top), (b[0] - left, b[1] - top), rule)


def can_see(opaque: NDArray[np.bool_], a: Cell, b: Cell, rule: str = "clear") -> bool:
    """Whether the line between two cells of `opaque[y, x]` is clear, its ends included.

    `rule` is "clear", "corner" or "always". Neither it nor the cells are checked.
    """
    if opaque[a[1], a[0]]:
        return False
    allowed = WALLS_ALLOWED_BESIDE[rule]
    for (x, y), (to_x, to_y) in pairwise(cells_along(a, b)):
        if opaque[to_y, to_x]:
            return False
        if x != to_x and y != to_y and int(opaque[y, to_x]) + int(opaque[to_y, x]) > allowed:
            return False
    return True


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
