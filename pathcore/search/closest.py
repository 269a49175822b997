"""closest=True: when no target can be reached, go to the reachable cell nearest a goal."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pathcore.search.query import SLICE, Query, Slices
from pathcore.world.rules import centre


def nearest_reachable(query: Query) -> Slices[Query]:
    """The query itself if it can succeed, or else one whose targets are the nearest cells.

    Cells equally near are all targets, so the search picks the cheapest of them.
    """
    board = query.board
    reachable = yield from _reachable(query)
    if reachable[list(query.targets)].any():
        return query
    cells = np.flatnonzero(reachable)
    tiling = board.rule if board.is_hex else "square"
    xs, ys = centre(tiling, cells % board.stride - 1, cells // board.stride - 1)
    squared = np.full(cells.size, np.inf)
    for goal in board.cells(query.goals):
        goal_x, goal_y = centre(tiling, *goal)
        np.minimum(squared, (xs - goal_x) ** 2 + (ys - goal_y) ** 2, out=squared)
    # Squared distances are multiples of a quarter, give or take rounding on hexagons.
    nearest = tuple(cells[squared < squared.min() + 0.1].tolist())
    return replace(query, goals=nearest, targets=frozenset(nearest), within=0)


def _reachable(query: Query) -> Slices[NDArray[np.bool_]]:
    board = query.board
    seen = bytearray(board.area)
    seen[query.start] = True
    found = [query.start]
    for count, current in enumerate(found, 1):
        if count % SLICE == 0:
            yield
        for offset, _, _ in board.move_table[board.moves[current]]:
            if not seen[current + offset]:
                seen[current + offset] = True
                found.append(current + offset)
    return np.frombuffer(seen, np.bool_)
