"""Which steps are legal, worked out for a whole window of the map at once.

A move mask is a byte a cell, in which bit n stands for a step in DIRECTIONS[n]. Each function takes
a window with a frame one cell wide, and answers for the cells inside the frame.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pathcore.world.cells import Box
from pathcore.world.rules import DIRECTIONS, HEX_TILINGS, shares_side

Masks = NDArray[np.uint8]

NORTH, EAST, SOUTH, WEST = 0, 2, 4, 6
ROUNDING = 1e-9  # so that the step from 0.7 up to 0.8 is within climb=0.1


def legal_moves(
    passable: NDArray[np.bool_],
    rule: str,
    left: int = 0,
    top: int = 0,
    fenced: Masks | None = None,
    steep: Masks | None = None,
) -> Masks:
    """The moves out of each cell. `fenced` and `steep` are masks of the steps that those bar.

    `left` and `top` place the first inner cell on the map, which matters to hexagons.
    """
    barred = steep if fenced is None else fenced if steep is None else fenced | steep

    def can_step(direction: int, dx: int = 0, dy: int = 0) -> NDArray[np.bool_]:
        """From the cell that lies (dx, dy) away."""
        step_x, step_y = DIRECTIONS[direction]
        enters = beside(passable, dx + step_x, dy + step_y)
        return enters if barred is None else enters & _lacks(barred, direction, dx, dy)

    def can_go_round(first: int, second: int) -> NDArray[np.bool_]:
        if barred is None:
            return can_step(first)
        return can_step(first) & can_step(second, *DIRECTIONS[first])

    def is_unfenced(fences: Masks, first: int, second: int) -> NDArray[np.bool_]:
        return _lacks(fences, first) & _lacks(fences, second, *DIRECTIONS[first])

    height, width = passable.shape[0] - 2, passable.shape[1] - 2
    masks = np.zeros((height, width), np.uint8)
    for direction in range(0, 8, 2 if rule == "never" else 1):
        legal = can_step(direction)
        if direction % 2:
            one, other = direction - 1, (direction + 1) % 8  # the straight steps that it is made of
            if rule == "clear":
                legal = legal & can_go_round(one, other) & can_go_round(other, one)
            elif rule == "corner":
                legal = legal & (can_go_round(one, other) | can_go_round(other, one))
            elif rule in HEX_TILINGS:
                ys, xs = np.ogrid[top : top + height, left : left + width]
                legal = legal & shares_side(rule, xs, ys, direction)
            elif fenced is not None:
                legal = legal & (is_unfenced(fenced, one, other) | is_unfenced(fenced, other, one))
        masks |= _bit(legal, direction)
    masks *= beside(passable)
    return masks


@cache
def moves_by_neighbours(rule: str, x: int, y: int) -> bytes:
    """For each mask of passable neighbours, the moves of a cell with this parity of x and y."""
    samples = np.ones((256, 4, 3), bool)  # a cell amid each, in every fourth row
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        samples[:, 1 + dy, 1 + dx] = np.arange(256) >> direction & 1
    return legal_moves(samples.reshape(-1, 3), rule, x, y)[::4].tobytes()


def steep_moves(heights: NDArray[np.float64], climb: float, drop: float) -> Masks:
    """The steps that rise by more than `climb`, or fall by more than `drop`."""
    masks = np.zeros(beside(heights).shape, np.uint8)
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        rise = beside(heights, dx, dy) - beside(heights)
        masks |= _bit((rise > climb + ROUNDING) | (rise < -drop - ROUNDING), direction)
    return masks


def reversed_moves(moves: Masks) -> Masks:
    """For each cell, the directions in which a neighbour's mask points back at it."""
    masks = np.zeros(beside(moves).shape, np.uint8)
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        masks |= _bit(~_lacks(moves, direction ^ 4, dx, dy), direction)
    return masks


def beside(framed: NDArray[Any], dx: int = 0, dy: int = 0) -> NDArray[Any]:
    """For each cell inside the frame, the value that lies (dx, dy) away."""
    height, width = framed.shape
    return framed[1 + dy : height - 1 + dy, 1 + dx : width - 1 + dx]


def window(values: NDArray[Any], box: Box, outside: float = 0) -> NDArray[Any]:
    """The part of `values[y, x]` in a box that may overhang it, filled out with `outside`."""
    height, width = values.shape
    inside = box.grown(0, width, height)
    if inside == box:
        return values[box.slices]
    filled = np.full((box.bottom - box.top, box.right - box.left), outside, values.dtype)
    part = values[inside.slices]
    filled[inside.top - box.top :, inside.left - box.left :][: len(part), : part.shape[1]] = part
    return filled


def under_body(values: NDArray[Any], across: int, down: int, combine: np.ufunc) -> NDArray[Any]:
    """Combine the values under a body of `across` × `down` cells, at each place where it fits."""
    for axis, length in ((0, down), (1, across)):
        if length > 1:
            values = combine.reduce(sliding_window_view(values, length, axis), axis=-1)
    return values


def _lacks(masks: Masks, direction: int, dx: int = 0, dy: int = 0) -> NDArray[np.bool_]:
    lacks: NDArray[np.bool_] = beside(masks, dx, dy) & np.uint8(1 << direction) == 0
    return lacks


def _bit(where: NDArray[np.bool_], direction: int) -> Masks:
    return where.view(np.uint8) * np.uint8(1 << direction)
