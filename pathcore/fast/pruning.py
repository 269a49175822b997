"""Moves that a search can leave out, given the direction in which it arrived at a cell.

Directions run clockwise, so `arrival + 1` is 45° to the right, `arrival + 2` is a right angle
and `arrival + 4` is the way back.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.query import Slices
from pathcore.fast.bands import BAND, bands
from pathcore.world.graph import GridGraph, Move, move_table
from pathcore.world.rules import HEX_TILINGS
from pathcore.world.terrain import BLOCKED

NO_ARRIVAL = 8  # at a start, or through a portal: nothing is pruned
BORDER = 256  # added to the mask of a cell that has a neighbour of another cost
Keep = Callable[[str, int, int], int]  # from a rule, an arrival and a mask, the moves to keep


class Pruning(NamedTuple):
    """The moves to try from `cell` are `onward[arrival][masks[cell]]`."""

    masks: Sequence[int]
    onward: list[list[tuple[Move, ...]]]
    kept: NDArray[np.uint8]  # the same table for numpy, each entry as a move mask


def useful_moves(graph: GridGraph, backward: bool = False) -> Pruning:
    """All moves but those to cells that the parent has already reached more cheaply.

    Such a move never succeeds, so leaving it out changes nothing but the time taken.
    """
    if graph.has_fences or graph.has_cliffs:
        keep: Keep = _not_back
    else:
        keep = _useful_on_uniform if _steps_are_even(graph) and graph.is_uniform else _useful
    masks = graph.moves_in if backward else graph.moves
    return Pruning(masks, *_tables(graph.rule, graph.offsets, graph.lengths, (keep,)))


def canonical_moves(graph: GridGraph, masks: Sequence[int], diagonals_last: bool = True) -> Pruning:
    """Of the equally short routes over even ground, only those that go diagonally first.

    Such a route carries straight on, or leaves a diagonal along one of its two axes. It turns
    otherwise only where a wall forces it to. Without diagonals, vertical moves come first.
    `masks` are as `forced_moves` wants them, with BORDER added where the ground is not even.
    If diagonals are queued last, then among ties they go first.
    """
    keeps = _canonical, _useful
    return Pruning(masks, *_tables(graph.rule, graph.offsets, graph.lengths, keeps, diagonals_last))


def fewest_moves(graph: GridGraph, backward: bool = False) -> Slices[Pruning]:
    """Canonical moves where they are sound, and useful ones elsewhere. Some cheapest route is left.

    On mixed costs they are sound inside each patch of one cost, which takes a pass over the map.
    """
    if not has_canonical_moves(graph):
        return useful_moves(graph, backward)
    if graph.is_uniform:
        return canonical_moves(graph, graph.moves)
    masks = np.zeros(graph.area, np.uint16)
    for rows in bands(graph.height, BAND // graph.stride + 1):
        borders = is_border(graph.cost_array[rows.start : rows.stop + 2])
        moves = graph.unframed(graph.move_array)[rows]
        graph.unframed(masks)[rows] = borders * np.uint16(BORDER) + moves
        yield
    return canonical_moves(graph, masks.data)


def has_canonical_moves(graph: GridGraph) -> bool:
    """Whether the graph's own masks tell the canonical moves. Only diagonals show the corners."""
    return not graph.is_hex and graph.rule != "never" and _steps_are_even(graph)


def is_border(framed: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each cell inside a frame of costs has a passable neighbour of another cost."""
    costs, stride = framed.ravel(), framed.shape[1]
    is_passable, differs = costs < BLOCKED, np.zeros(costs.size, np.bool_)
    for offset in (1, stride - 1, stride, stride + 1):  # each pair of neighbours once
        pairs = (costs[offset:] != costs[:-offset]) & is_passable[offset:] & is_passable[:-offset]
        differs[offset:] |= pairs
        differs[:-offset] |= pairs
    return differs.reshape(framed.shape)[1:-1, 1:-1]


def _steps_are_even(graph: GridGraph) -> bool:
    """Whether walls and the cells' costs alone decide the steps between neighbours."""
    return not (graph.has_fences or graph.has_cliffs or graph.has_slopes or graph.has_diagonal_cost)


def branches(rule: str, arrival: int) -> tuple[int, ...]:
    """The directions in which a canonical route may leave its line, with no wall to force it.

    The horizontal one comes first.
    """
    if rule == "never":
        return (2, 6) if arrival in (0, 4) else ()
    return (2 if arrival < 4 else 6, 4 if arrival in (3, 5) else 0) if arrival % 2 else ()


def forced_moves(rule: str, arrival: int, mask: int) -> int:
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
    return natural | forced_moves(rule, arrival, mask)


def _not_back(rule: str, arrival: int, mask: int) -> int:
    return ~(1 << (arrival ^ 4))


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
    rule: str,
    offsets: tuple[int, ...],
    lengths: tuple[float, ...],
    keeps: tuple[Keep, ...],
    diagonals_last: bool = False,
) -> tuple[list[list[tuple[Move, ...]]], NDArray[np.uint8]]:
    """A Pruning's `onward` and `kept`. A second rule for what to keep applies on a BORDER."""
    kept = np.hstack([_kept_masks(rule, keep) for keep in keeps])
    moves = move_table(offsets, lengths)
    if diagonals_last:
        moves = [tuple(sorted(choice, key=lambda move: move[2] % 2)) for choice in moves]
    return [[moves[mask] for mask in masks] for masks in kept.tolist()], kept


@cache
def _kept_masks(rule: str, keep: Keep) -> NDArray[np.uint8]:
    kept = [[mask & keep(rule, arrival, mask) for mask in range(256)] for arrival in range(8)]
    allowed = 0b01010101 if rule == "never" else 0b11111111
    return np.array([*kept, range(256)], np.uint8) & np.uint8(allowed)
