"""Seeing: whether anything opaque, or any high ground, stands between the centres of two cells.

It is exact, in integers, and symmetric. A line is blocked by each such cell that it enters, its own
ends excepted. It may graze one, but not pass between two that touch. Squares and hexagons share
the method: in axial coordinates both are lattices, and a line touches a cell if a cross product
is small enough.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.limits import MAX_HEIGHT
from pathcore.world.cells import Box, Cell
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.rules import DIRECTIONS, axial, centre, from_axial, shares_side
from pathcore.world.terrain import checked_number

EYE_HEIGHT = 1.0  # above the ground, at both ends of a line
SLACK = 1e-9  # a cell exactly at the end of a reach is within it
BATCH = 2**14  # cells tested at once: more would leave the cache
Integers = NDArray[np.intp]


def can_see(grid: Grid, a: Cell, b: Cell, *, eye_height: float = EYE_HEIGHT) -> bool:
    """Whether a unit on `a` sees one on `b`. To ask whether it can walk there, use `line_of_sight`.

    >>> grid = Grid.from_text(".w.#.")
    >>> [can_see(grid, (0, 0), (x, 0)) for x in range(5)]
    [True, True, True, True, False]
    """
    a, (x, y) = checked_grid(grid).cell(a), grid.cell(b)
    return bool(in_sight(grid, *a, np.array([x]), np.array([y]), _checked_eye(eye_height))[0])


def visible_cells(
    grid: Grid,
    cell: Cell,
    reach: float = math.inf,
    *,
    eye_height: float = EYE_HEIGHT,
    whole_walls: bool = False,
) -> set[Cell]:
    """The field of view: every cell within `reach`, centre to centre, that `cell` can see.

    A wall seen at a shallow angle hides the centres of its own further cells. For drawing,
    `whole_walls` adds every opaque cell within reach that is next to visible open ground.

    >>> sorted(visible_cells(Grid.from_text("..#.\\n...."), (0, 0), 2))
    [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)]
    """
    cell = checked_grid(grid).cell(cell)
    xs, ys = cells_within(grid, cell, checked_number(reach, "reach"))
    seen = in_sight(grid, *cell, xs, ys, _checked_eye(eye_height))
    if whole_walls:
        opaque = _opaque(grid, xs, ys)
        places = ys * (grid.width + 1) + xs
        ground = places[seen & ~opaque]
        for direction, (dx, dy) in enumerate(DIRECTIONS):
            touches = grid.tiling == "square" or shares_side(grid.tiling, xs, ys, direction)
            seen |= opaque & touches & np.isin(places + dy * (grid.width + 1) + dx, ground)
    return set(zip(xs[seen].tolist(), ys[seen].tolist(), strict=True))


def cells_within(grid: Grid, cell: Cell, reach: float) -> tuple[Integers, Integers]:
    """The xs and ys of the cells whose centres are no further than `reach` from this one's."""
    margin = math.ceil(min(reach, grid.width + grid.height) / math.sqrt(0.75))
    ys, xs = np.mgrid[Box.around([cell]).grown(margin, grid.width, grid.height).slices]
    (eye_x, eye_y), (plane_x, plane_y) = centre(grid.tiling, *cell), centre(grid.tiling, xs, ys)
    near = np.hypot(plane_x - eye_x, plane_y - eye_y) <= reach + SLACK
    return xs[near], ys[near]


def in_sight(
    grid: Grid, from_x: Any, from_y: Any, xs: Integers, ys: Integers, eye_height: float = EYE_HEIGHT
) -> NDArray[np.bool_]:
    """`can_see` for many lines at once, from one cell or from an array of them. Nothing is checked.

    All are followed outward together, a few steps at a time, and dropped once they are blocked.
    """
    (q, r), (to_q, to_r) = axial(grid.tiling, from_x, from_y), axial(grid.tiling, xs, ys)
    heights = (grid.heights[from_y, from_x], grid.heights[ys, xs]) if grid.has_heights else (0, 0)
    eyes = (height + eye_height for height in heights)
    lines = _Lines(*np.broadcast_arrays(q, r, to_q - q, to_r - r, *eyes))
    steps = np.maximum(abs(lines.dq), abs(lines.dr))
    seen = np.ones(xs.shape, bool)
    for begin in range(0, xs.size, BATCH):
        pending, done = begin + np.flatnonzero(steps[begin : begin + BATCH]), 0
        while pending.size:
            upto = min(done + max(BATCH // pending.size, 4), int(steps[pending].max()) + 1)
            seen[pending[_blocked(grid, lines.some(pending), np.arange(done, upto))]] = False
            pending, done = pending[seen[pending] & (steps[pending] >= upto)], upto
    return seen


class _Lines(NamedTuple):
    """Arrays of lines from (q, r) to (q + dq, r + dr), with the height of the eye at each end."""

    q: Integers
    r: Integers
    dq: Integers
    dr: Integers
    near_eye: NDArray[np.float64]
    far_eye: NDArray[np.float64]

    def some(self, which: Any) -> "_Lines":
        return _Lines._make(values[which] for values in self)


def _blocked(grid: Grid, lines: _Lines, steps: Integers) -> Integers:
    """Which lines are blocked, at any of these numbers of steps along their longer axes."""
    is_hex = grid.tiling != "square"
    dq, dr = lines.dq[:, None], lines.dr[:, None]
    is_steep = abs(dr) > abs(dq)
    longer, shorter = np.where(is_steep, dr, dq), np.where(is_steep, dq, dr)
    # At each step the line can touch the cell on either side of it.
    along = np.sign(longer) * steps.repeat(2)
    aside = steps.repeat(2) * shorter // abs(longer) + np.arange(2 * steps.size) % 2
    q, r = np.where(is_steep, aside, along), np.where(is_steep, along, aside)
    clearance = _clearance(is_hex, dq, dr, q, r)
    line, step = np.nonzero((clearance <= 0) & (steps.repeat(2) <= abs(longer)))
    q, r, grazes = q[line, step], r[line, step], clearance[line, step] == 0

    blocks = _is_in_the_way(grid, lines.some(line), q, r)
    if (grazed := np.flatnonzero(blocks & grazes)).size:
        own, q, r = lines.some(line[grazed]), q[grazed], r[grazed]
        # Of the cell's neighbours, the one furthest over towards the line's other side.
        around = np.array([(x, y) for x, y in DIRECTIONS if not is_hex or x != y])
        crossings = own.dq[:, None] * around[:, 1] - own.dr[:, None] * around[:, 0]
        across = around[np.argmin(crossings * np.sign(own.dq * r - own.dr * q)[:, None], axis=1)]
        q, r = q + across[:, 0], r + across[:, 1]
        is_opposite = _clearance(is_hex, own.dq, own.dr, q, r) == 0
        blocks[grazed] = is_opposite & _is_in_the_way(grid, own, q, r)
    blocked: Integers = line[blocks]
    return blocked


def _clearance(is_hex: bool, dq: Any, dr: Any, q: Any, r: Any) -> Any:
    """Negative if the endless line along (dq, dr) enters cell (q, r), and 0 if it grazes it."""
    off_line = abs(dq * r - dr * q)
    if is_hex:
        return 3 * off_line - np.maximum(
            np.maximum(abs(2 * dq + dr), abs(dq + 2 * dr)), abs(dq - dr)
        )
    return 2 * off_line - (abs(dq) + abs(dr))


def _is_in_the_way(grid: Grid, lines: _Lines, q: Integers, r: Integers) -> NDArray[np.bool_]:
    """Whether each cell is between its line's ends, and opaque or as high as the line beside it."""
    skew = grid.tiling != "square"  # hexagons' axes are 60° apart
    weight_q, weight_r = 2 * lines.dq + skew * lines.dr, 2 * lines.dr + skew * lines.dq
    gone, whole = q * weight_q + r * weight_r, lines.dq * weight_q + lines.dr * weight_r
    xs, ys = from_axial(grid.tiling, lines.q + q, lines.r + r)
    # The edge of a map of hexagons is jagged, and no line slips round a wall by leaving it.
    off_map = (xs < 0) | (xs >= grid.width) | (ys < 0) | (ys >= grid.height)
    xs[off_map] = ys[off_map] = 0
    blocks = off_map | _opaque(grid, xs, ys)
    if grid.has_heights:
        line_height = lines.near_eye * (whole - gone) + lines.far_eye * gone
        blocks |= (grid.heights[ys, xs] + SLACK) * whole >= line_height
    between: NDArray[np.bool_] = blocks & (gone > 0) & (gone < whole)
    return between


def _opaque(grid: Grid, xs: Integers, ys: Integers) -> NDArray[np.bool_]:
    opaque: NDArray[np.bool_] = np.array([t.opaque for t in grid.terrains])[grid.kinds[ys, xs]]
    return opaque


def _checked_eye(eye_height: float) -> float:
    return checked_number(eye_height, "eye_height", 1e-6, MAX_HEIGHT)
