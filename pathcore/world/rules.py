"""Tilings and diagonal rules: which cells are neighbours, and where they lie.

A `rule` here is one of the four diagonal rules, or a hex tiling. In offset coordinates a hexagon's
six neighbours are among a square's eight, so one byte a cell lists the legal moves of either.
"""

import math
from typing import Any

from pathcore.errors import InputError, UnsupportedError

DIAGONAL_RULES = ("never", "clear", "corner", "always")
# "pointy-odd" has pointy tops and shifts odd rows right; "flat-odd" shifts odd columns down.
HEX_TILINGS = ("pointy-odd", "pointy-even", "flat-odd", "flat-even")
TILINGS = ("square", *HEX_TILINGS)

# Clockwise from north. Bit n of a move mask stands for DIRECTIONS[n]; odd ones are diagonal.
DIRECTIONS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def exactly_summable(length: float) -> float:
    """A step's length rounded up to 30 binary places. Reported costs use the true one.

    Sums of it are exact, so routes of equal length tie exactly whatever the order of their steps.
    """
    return math.ceil(length * 2**30) / 2**30


DIAGONAL = exactly_summable(math.sqrt(2))


def checked_tiling(tiling: object) -> str:
    return _one_of(TILINGS, tiling, "tiling")


def rule_for(tiling: str, diagonals: object = None, default: str = "clear") -> str:
    """The rule in force on a grid of this tiling when the user asks for `diagonals`."""
    if diagonals is None:
        return default if tiling == "square" else tiling
    rule = _one_of(DIAGONAL_RULES, diagonals, "diagonals")
    check_squares(tiling, "diagonals")
    return rule


def check_squares(tiling: str, option: str) -> None:
    if tiling != "square":
        raise UnsupportedError(
            "squares-only", "{option} is for square grids: leave it out on hexagons.", option=option
        )


def _one_of(known: tuple[str, ...], value: object, option: str) -> str:
    if not isinstance(value, str) or value not in known:
        raise InputError(
            "unknown-choice",
            "{option}={value:short} is not known. Give one of: {known:list}.",
            option=option,
            value=value,
            known=known,
        )
    return value


def step_lengths(rule: str, diagonal: float) -> tuple[float, ...]:
    """The length of a step in each of the DIRECTIONS."""
    return (1.0,) * 8 if rule in HEX_TILINGS else (1.0, diagonal) * 4


def shares_side(tiling: str, x: Any, y: Any, direction: int) -> Any:
    """Whether a cell has a side in one of the DIRECTIONS. Takes numbers or arrays."""
    if direction % 2 == 0 or tiling == "square":
        return direction % 2 == 0
    dx, dy = DIRECTIONS[direction]
    return is_shifted(tiling, x, y) == ((dx if tiling.startswith("pointy") else dy) > 0)


def is_shifted(tiling: str, x: Any, y: Any) -> Any:
    """Whether a hexagon is in one of the offset rows or columns. Takes numbers or arrays."""
    line = y if tiling.startswith("pointy") else x
    return (line & 1) == tiling.endswith("odd")


def axial(tiling: str, x: Any, y: Any) -> tuple[Any, Any]:
    """A hexagon's coordinates along two straight axes, in which headings are constant."""
    if tiling == "square":
        return x, y
    even = tiling.endswith("even")
    if tiling.startswith("pointy"):
        return x - ((y + even) >> 1), y
    return x, y - ((x + even) >> 1)


def from_axial(tiling: str, q: Any, r: Any) -> tuple[Any, Any]:
    """The inverse of `axial`."""
    if tiling == "square":
        return q, r
    even = tiling.endswith("even")
    if tiling.startswith("pointy"):
        return q + ((r + even) >> 1), r
    return q, r + ((q + even) >> 1)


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


def steps_apart(rule: str, x: Any, y: Any, to_x: Any, to_y: Any) -> Any:
    """The number of steps between two cells on an empty grid. Takes numbers or arrays."""
    if rule in HEX_TILINGS:
        (q, r), (to_q, to_r) = axial(rule, x, y), axial(rule, to_x, to_y)
        return (abs(q - to_q) + abs(r - to_r) + abs(q - to_q + r - to_r)) // 2
    dx, dy = abs(x - to_x), abs(y - to_y)
    return dx + dy if rule == "never" else (dx + dy + abs(dx - dy)) // 2
