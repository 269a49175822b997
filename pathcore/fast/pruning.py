"""Moves that a search can leave out, given the direction in which it arrived at a cell.

Directions run clockwise, so `arrival + 1` is 45° to the right, `arrival + 2` is a right angle
and `arrival + 4` is the way back.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.world.graph import GridGraph, Move, move_table
from pathcore.world.rules import HEX_TILINGS, step_lengths
from pathcore.world.terrain import BLOCKED

AT_START = 8  # the arrival at a cell that has no parent
EVEN = 256  # added to the mask of a cell whose neighbours all cost the same as it does
Keep = Callable[[str, int, int], int]  # from a rule, an arrival and a mask, the moves to keep


class Pruning(NamedTuple):
    """The moves to try from `cell` are `onward[arrival][masks[cell]]`."""

    masks: Sequence[int]
    onward: list[list[tuple[Move, ...]]]
    kept: NDArray[np.uint8]  # the same table for numpy, each entry as a move mask


def useful_moves(graph: GridGraph) -> Pruning:
    """All moves but those to cells that the parent has already reached more cheaply.

    Such a move never succeeds, so leaving it out changes nothing but the time taken.
    """
    keep = _useful_on_uniform if graph.is_uniform else _useful
    return Pruning(graph.moves, *_tables(graph.rule, graph.offsets, keep))


def canonical_moves(graph: GridGraph, masks: Sequence[int]) -> Pruning:
    """Of the equally short routes on a uniform square grid, only those that go diagonally first.

    Such a route carries straight on, or leaves a diagonal along one of its two axes. It turns
    otherwise only where a wall forces it to. Without diagonals, vertical moves come first.
    `masks` are as `forced_turns` wants them.
    """
    return Pruning(masks, *_tables(graph.rule, graph.offsets, _canonical))


def fewest_moves(graph: GridGraph, mark_even_ground: bool = False) -> Pruning:
    """Canonical moves where they are sound, and useful ones elsewhere. Some cheapest route is left.

    On mixed costs they are sound inside each patch of one cost, but to `mark_even_ground` takes
    a pass over the map.
    """
    if graph.is_hex or graph.rule == "never":  # their masks do not show the walls just passed
        return useful_moves(graph)
    if graph.is_uniform:
        return canonical_moves(graph, graph.moves)
    if not mark_even_ground:
        return useful_moves(graph)
    costs = graph.cost_array.ravel()
    is_passable, is_uneven = costs < BLOCKED, np.zeros(graph.area, np.bool_)
    for offset in graph.offsets[2:6]:  # east to south-west: each pair of neighbours once
        differs = (costs[offset:] != costs[:-offset]) & is_passable[offset:] & is_passable[:-offset]
        is_uneven[offset:] |= differs
        is_uneven[:-offset] |= differs
    masks = ~is_uneven * np.uint16(EVEN) + graph.move_array.ravel()
    return Pruning(masks.data, *_tables(graph.rule, graph.offsets, _useful, _canonical))


def branches(rule: str, arrival: int) -> tuple[int, ...]:
    """The directions in which a canonical route may leave its line, with no wall to force it."""
    if rule == "never":
        return (2, 6) if arrival in (0, 4) else ()
    return ((arrival - 1) % 8, (arrival + 1) % 8) if arrival % 2 else ()


def forced_turns(rule: str, arrival: int, mask: int) -> int:
    """The mask of the moves that are canonical only because a wall barred a better way.

    Under "never", `mask` is that of "clear", whose diagonals show the walls just passed.
    """

    def bit(turn: int) -> int:
        return 1 << (arrival + turn) % 8

    turns = 0
    for side in (-1, 1):
        ahead, beside, behind = bit(side), bit(2 * side), bit(3 * side)
        if rule in ("never", "clear"):
            if not branches(rule, arrival) and mask & beside and not mask & behind:
                turns |= beside | ahead  # round the end of a wall
        elif arrival % 2:
            turns |= 0 if mask & behind else beside  # round a corner just cut
        else:
            turns |= 0 if mask & beside else ahead  # across the corner of a wall alongside
    return turns & mask


def _canonical(rule: str, arrival: int, mask: int) -> int:
    natural = sum(1 << direction for direction in (arrival, *branches(rule, arrival)))
    return natural | forced_turns(rule, arrival, mask)


def _useful(rule: str, arrival: int, mask: int) -> int:
    # The way back, and on squares the two cells beside it: a straight step from the parent.
    turns = (4,) if rule in HEX_TILINGS else (3, 4, 5)
    return ~sum(1 << (arrival + turn) % 8 for turn in turns)


def _useful_on_uniform(rule: str, arrival: int, mask: int) -> int:
    keep = _useful(rule, arrival, mask)
    if rule not in HEX_TILINGS and arrival % 2 == 0:
        for side in (-1, 1):
            if mask >> (arrival + 3 * side) % 8 & 1:  # so the parent had a diagonal to this side
                keep &= ~(1 << (arrival + 2 * side) % 8)
    return keep


@lru_cache(maxsize=32)
def _tables(
    rule: str, offsets: tuple[int, ...], *keeps: Keep
) -> tuple[list[list[tuple[Move, ...]]], NDArray[np.uint8]]:
    """A Pruning's `onward` and `kept`. A second rule for what to keep applies on EVEN ground."""
    kept = np.hstack([_kept_masks(rule, keep) for keep in keeps])
    moves = move_table(offsets, step_lengths(rule))
    if _canonical in keeps:  # diagonals are queued last, so that among ties they go first
        moves = [tuple(sorted(choice, key=lambda move: move[2] % 2)) for choice in moves]
    return [[moves[mask] for mask in masks] for masks in kept.tolist()], kept


@cache
def _kept_masks(rule: str, keep: Keep) -> NDArray[np.uint8]:
    kept = [[mask & keep(rule, arrival, mask) for mask in range(256)] for arrival in range(8)]
    allowed = 0b01010101 if rule == "never" else 0b11111111
    return np.array([*kept, range(256)], np.uint8) & np.uint8(allowed)
