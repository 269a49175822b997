"""Moves that a search can leave out, given the direction in which it arrived at a cell.

Directions run clockwise, so `arrival + 1` is 45° to the right, `arrival + 2` is a right angle
and `arrival + 4` is the way back.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.slices import Slices
from pathcore.fast.bands import BAND, bands
from pathcore.world.graph import GridGraph, Move, move_table
from pathcore.world.moves import Masks
from pathcore.world.rules import HEX_TILINGS
from pathcore.world.terrain import BLOCKED

NO_ARRIVAL = 8  # at a start, or through a portal: nothing is pruned
BORDER = 256  # added to the mask of a cell that has a neighbour of another cost
EVERY_MASK = np.arange(256, dtype=np.uint8)
Keep = Callable[[str, int], Masks]  # from a rule and an arrival, the moves to keep of each mask


class Pruning(NamedTuple):
    """The moves to try from `cell` are `onward[arrival][masks[cell]]`."""

    masks: Sequence[int]
    onward: list[list[tuple[Move, ...]]]
    kept: NDArray[np.uint8]  # the same table for numpy, each entry as a move mask


def useful_moves(graph: GridGraph, backward: bool = False) -> Pruning:
    """All moves but those to cells that the parent has already reached more cheaply.

    Such a move never succeeds, so leaving it out changes nothing but the time taken.
    """
    if graph.has_barriers:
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
    return not (graph.has_barriers or graph.has_slopes or graph.has_diagonal_cost)


def branches(rule: str, arrival: int) -> tuple[int, ...]:
    """The directions in which a canonical route may leave its line, with no wall to force it.

    The horizontal one comes first.
    """
    if rule == "never":
        return (2, 6) if arrival in (0, 4) else ()
    return (2 if arrival < 4 else 6, 4 if arrival in (3, 5) else 0) if arrival % 2 else ()


def forced_moves(rule: str, arrival: int) -> Masks:
    """For each mask, the moves that are canonical only because a wall barred a better way.

    Under "never", the masks are those of "clear", whose diagonals show the walls just passed.
    """
    forced = np.zeros_like(EVERY_MASK)
    for side in (-1, 1):
        ahead, beside, behind = (_bit(arrival + turn * side) for turn in (1, 2, 3))
        if rule in ("never", "clear"):
            if not branches(rule, arrival):  # round the end of a wall
                forced[EVERY_MASK & (beside | behind) == beside] |= beside | ahead
        elif arrival % 2:  # round a corner just cut
            forced[EVERY_MASK & behind == 0] |= beside
        else:  # across the corner of a wall alongside
            forced[EVERY_MASK & beside == 0] |= ahead
    return forced & EVERY_MASK


def _canonical(rule: str, arrival: int) -> Masks:
    natural = sum(map(_bit, (arrival, *branches(rule, arrival))))
    return EVERY_MASK & np.uint8(natural) | forced_moves(rule, arrival)


def _not_back(rule: str, arrival: int) -> Masks:
    return EVERY_MASK & ~np.uint8(_bit(arrival + 4))


def _useful(rule: str, arrival: int) -> Masks:
    # The way back, and on squares the two cells beside it: a straight step from the parent.
    turns = (4,) if rule in HEX_TILINGS else (3, 4, 5)
    return EVERY_MASK & ~np.uint8(sum(_bit(arrival + turn) for turn in turns))


def _useful_on_uniform(rule: str, arrival: int) -> Masks:
    kept = _useful(rule, arrival)
    if rule not in HEX_TILINGS and arrival % 2 == 0:
        for side in (-1, 1):
            had_a_diagonal = EVERY_MASK & _bit(arrival + 3 * side) != 0  # from the parent
            kept[had_a_diagonal] &= 255 - _bit(arrival + 2 * side)
    return kept


def _bit(direction: int) -> int:
    return 1 << direction % 8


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
    return [list(map(moves.__getitem__, masks)) for masks in kept.tolist()], kept


@cache
def _kept_masks(rule: str, keep: Keep) -> Masks:
    kept = np.array([*(keep(rule, arrival) for arrival in range(8)), EVERY_MASK])
    return kept & np.uint8(0b01010101 if rule == "never" else 0b11111111)
