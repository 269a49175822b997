"""Movement rules: which steps are legal, and how long they are.

A rule is one of the four diagonal rules, or a hex tiling. In offset coordinates a hexagon's
six neighbours are among a square's eight, so one byte a cell lists the legal moves of either.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError, UnsupportedError

DIAGONAL_RULES = ("never", "clear", "corner", "always")
# "pointy-odd" has pointy tops and shifts odd rows right; "flat-odd" shifts odd columns down.
HEX_TILINGS = ("pointy-odd", "pointy-even", "flat-odd", "flat-even")
TILINGS = ("square", *HEX_TILINGS)

# Clockwise from north. Bit n of a move mask stands for DIRECTIONS[n]; odd ones are diagonal.
DIRECTIONS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))

# √2 rounded up to 30 binary places. Sums of it are exact, so routes of equal length tie
# exactly whatever the order of their steps. Reported costs use the real √2.
DIAGONAL = math.ceil(math.sqrt(2) * 2**30) / 2**30


def checked_tiling(tiling: object) -> str:
    if not isinstance(tiling, str) or tiling not in TILINGS:
        raise InputError(f"tiling={tiling!r} is not known. Give one of: {', '.join(TILINGS)}.")
    return tiling


def rule_for(tiling: str, diagonals: object = None, default: str = "clear") -> str:
    """The rule in force on a grid of this tiling when the user asks for `diagonals`."""
    if diagonals is None:
        return default if tiling == "square" else tiling
    if not isinstance(diagonals, str) or diagonals not in DIAGONAL_RULES:
        raise InputError(
            f"diagonals={diagonals!r} is not known. Give one of: {', '.join(DIAGONAL_RULES)}."
        )
    if tiling != "square":
        raise UnsupportedError("Hexagons have no diagonals: leave `diagonals` out on a hex grid.")
    return diagonals


def step_lengths(rule: str) -> tuple[float, ...]:
    """The length of a step in each of the DIRECTIONS."""
    return (1.0,) * 8 if rule in HEX_TILINGS else (1.0, DIAGONAL) * 4


def is_shifted(tiling: str, x: Any, y: Any) -> Any:
    """Whether a hexagon is in one of the offset rows or columns. Takes numbers or arrays."""
    line = y if tiling.startswith("pointy") else x
    return (line & 1) == tiling.endswith("odd")


def axial(tiling: str, x: Any, y: Any) -> tuple[Any, Any]:
    """A hexagon's coordinates along two straight axes, in which headings are constant."""
    even = tiling.endswith("even")
    if tiling.startswith("pointy"):
        return x - ((y + even) >> 1), y
    return x, y - ((x + even) >> 1)


def centre(tiling: str, x: Any, y: Any) -> tuple[Any, Any]:
    """Where a cell's centre lies on the plane, with neighbours one unit apart."""
    if tiling == "square":
        return x, y
    shift = 0.5 * is_shifted(tiling, x, y)
    if tiling.startswith("pointy"):
        return x + shift, y * math.sqrt(0.75)
    return x * math.sqrt(0.75), y + shift


def cell_under(tiling: str, plane_x: float, plane_y: float) -> tuple[int, int]:
    """The cell whose centre is nearest a point of the plane: the inverse of `centre`."""
    x = math.floor(plane_x / (math.sqrt(0.75) if tiling.startswith("flat") else 1) + 0.5)
    y = math.floor(plane_y / (math.sqrt(0.75) if tiling.startswith("pointy") else 1) + 0.5)
    if tiling == "square":
        return x, y
    around = [(x + dx, y + dy) for dx, dy in ((0, 0), *DIRECTIONS)]
    return min(around, key=lambda cell: math.dist(centre(tiling, *cell), (plane_x, plane_y)))


def steps_apart(rule: str, x: Any, y: Any, to_x: int, to_y: int) -> Any:
    """The number of steps between two cells on an empty grid. Takes numbers or arrays."""
    if rule in HEX_TILINGS:
        (q, r), (to_q, to_r) = axial(rule, x, y), axial(rule, to_x, to_y)
        return (abs(q - to_q) + abs(r - to_r) + abs(q - to_q + r - to_r)) // 2
    dx, dy = abs(x - to_x), abs(y - to_y)
    return dx + dy if rule == "never" else (dx + dy + abs(dx - dy)) // 2


def legal_moves(
    passable: NDArray[np.bool_], rule: str, left: int = 0, top: int = 0
) -> NDArray[np.uint8]:
    """The move mask of each cell inside the one-cell frame of `passable`.

    `left` and `top` place the first inner cell on the map, which matters to hexagons.
    A move is legal in both directions or in neither.
    """
    height, width = passable.shape[0] - 2, passable.shape[1] - 2

    def beside(dx: int, dy: int) -> NDArray[np.bool_]:
        return passable[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]

    masks = np.zeros((height, width), np.uint8)
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        legal = beside(dx, dy)
        if dx and dy:
            if rule == "never":
                continue
            if rule == "clear":
                legal = legal & beside(dx, 0) & beside(0, dy)
            elif rule == "corner":
                legal = legal & (beside(dx, 0) | beside(0, dy))
            elif rule in HEX_TILINGS:
                ys, xs = np.ogrid[top : top + height, left : left + width]
                along_shift = (dx if rule.startswith("pointy") else dy) > 0
                legal = legal & (is_shifted(rule, xs, ys) == along_shift)
        masks |= legal.view(np.uint8) * np.uint8(1 << direction)
    masks *= beside(0, 0)
    return masks
