"""The sides between cells and the corners where they meet, on squares and hexagons alike.

Points are on the plane, where the centres of neighbouring cells are one unit apart.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid
from pathcore.world.cells import Box, Cell, Point
from pathcore.world.rules import DIRECTIONS, cell_under, centre, is_shifted, shares_side

Side = tuple[Cell, Cell]  # the cells on either hand of it
Rows = NDArray[Any]  # a row of x and y for each cell or point

TIP = math.sqrt(1 / 3)  # from a hexagon's centre to a corner; also the length of its side
PITCH = math.sqrt(0.75)  # between lines of hexagons
STEADINESS = 0.3  # of a side: how much nearer the next corner must be, so that a wobble stays put


def side_length(tiling: str) -> float:
    return 1.0 if tiling == "square" else TIP


def neighbours(tiling: str, cell: Cell) -> list[Cell]:
    """The cells that share a side with this one, clockwise. Some may be off the map."""
    x, y = cell
    return [
        (x + dx, y + dy)
        for direction, (dx, dy) in enumerate(DIRECTIONS)
        if shares_side(tiling, x, y, direction)
    ]


def middle(tiling: str, side: Side) -> Point:
    (x, y), (to_x, to_y) = (centre(tiling, *cell) for cell in side)
    return (x + to_x) / 2, (y + to_y) / 2


def nearest_side(tiling: str, cell: Cell, point: Point) -> Side:
    sides = [(cell, other) for other in neighbours(tiling, cell)]
    return min(sides, key=lambda side: math.dist(middle(tiling, side), point))


def corners_of(tiling: str, side: Side) -> list[Point]:
    ends = side_ends(tiling, np.array(side[:1]), np.array(side[1:]))
    return [(x, y) for x, y in np.vstack(ends).tolist()]


def along_sides(tiling: str, corner: Point, target: Point) -> Iterator[tuple[Side, Point]]:
    """Walk from a corner to the one nearest a point. Gives each side, and the corner after it."""
    while True:
        side, onward = min(_ways_from(tiling, corner), key=lambda way: math.dist(way[1], target))
        gain = math.dist(corner, target) - math.dist(onward, target)
        if gain < STEADINESS * side_length(tiling):
            return
        yield side, (corner := onward)


def across_sides(tiling: str, cell: Cell, target: Cell) -> Iterator[Side]:
    """Walk from one cell to another, and give each side that is crossed."""
    there = centre(tiling, *target)
    while cell != target:
        onward = min(neighbours(tiling, cell), key=lambda c: math.dist(centre(tiling, *c), there))
        yield cell, onward
        cell = onward


def _ways_from(tiling: str, corner: Point) -> Iterator[tuple[Side, Point]]:
    (x, y), length = corner, side_length(tiling)
    for degrees in range(30 * tiling.startswith("pointy"), 360, 90 if tiling == "square" else 60):
        dx, dy = (length * part(math.radians(degrees)) for part in (math.cos, math.sin))
        a, b = (
            cell_under(tiling, x + dx / 2 + dy * hand, y + dy / 2 - dx * hand)
            for hand in (-0.25, 0.25)
        )
        if a != b:  # or this way leads into a hexagon
            yield (a, b), (x + dx, y + dy)


# Many at once


def centres(tiling: str, cells: Any) -> NDArray[np.float64]:
    """Where cells lie on the plane. On squares, points between cells may be given too."""
    points = np.asarray(cells, np.float64).reshape(-1, 2)
    if tiling == "square":
        return points
    return np.column_stack(centre(tiling, *points.astype(np.intp).T))


def cells_under(tiling: str, xs: NDArray[Any], ys: NDArray[Any]) -> tuple[Any, Any]:
    """`cell_under`, for arrays."""
    if tiling == "square":
        return np.floor(xs + 0.5).astype(np.intp), np.floor(ys + 0.5).astype(np.intp)
    is_flat = tiling.startswith("flat")
    along, across = (ys, xs) if is_flat else (xs, ys)
    # A point lies between two lines of centres, and belongs to the nearer of a hexagon from each.
    lines = np.floor(across / PITCH).astype(np.intp)
    lines = np.stack([lines, lines + 1])
    shifts = 0.5 * is_shifted(tiling, lines, lines)
    places = np.floor(along - shifts + 0.5).astype(np.intp)
    gaps = (places + shifts - along) ** 2 + (lines * PITCH - across) ** 2
    place, line = (np.where(gaps[0] <= gaps[1], *pair) for pair in (places, lines))
    return (line, place) if is_flat else (place, line)


def side_ends(tiling: str, cells: Rows, others: Rows) -> tuple[Rows, Rows]:
    """The two corners of the side between each cell and its partner."""
    here, there = centres(tiling, cells), centres(tiling, others)
    half = (there - here)[:, ::-1] * (-0.5, 0.5) * side_length(tiling)
    return (here + there) / 2 - half, (here + there) / 2 + half


def sides_of(tiling: str, cells: Rows) -> tuple[Rows, Rows]:
    """Every cell, once for each of its sides, and the neighbour across that side."""
    xs, ys = cells.T
    having = [
        cells[np.broadcast_to(shares_side(tiling, xs, ys, direction), xs.shape)]
        for direction in range(len(DIRECTIONS))
    ]
    across = [rows + step for rows, step in zip(having, DIRECTIONS, strict=True)]
    return np.vstack(having), np.vstack(across)


def fences_in(grid: Grid, box: Box) -> tuple[Rows, Rows, NDArray[np.bool_]]:
    """Each fence of a box once: a cell, the cell that it may not enter, and if it is one-way."""
    masks = grid.fence_masks
    cells = np.argwhere(masks[box.slices])[:, ::-1] + (box.left, box.top)
    bits = np.unpackbits(masks[cells[:, 1], cells[:, 0]][:, None], axis=1, bitorder="little")
    which, directions = np.nonzero(bits)
    cells, others = cells[which], cells[which] + np.array(DIRECTIONS)[directions]
    is_one_way = masks[others[:, 1], others[:, 0]] >> (directions ^ 4) & 1 == 0
    kept = is_one_way | (directions < 4)
    return cells[kept], others[kept], is_one_way[kept]
