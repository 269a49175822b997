"""Jump point search's pruning for any costs and step rules (after Carlson et al., 2023).

A step on from a cell is needed unless the cell's parent has a better way to the same neighbour:
one or two steps that stay among the cell's neighbours. Of two ways that cost the same, the better
is the one whose last step is straighter. So the best last step into any cell is always kept.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pathcore.core.rounding import SURELY_CHEAPER
from pathcore.core.slices import Slices
from pathcore.fast.bands import bands, repeated
from pathcore.fast.pruning import BORDER, NO_ARRIVAL, fewest_moves, has_canonical_moves
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIRECTIONS

CELLS_AT_ONCE = 4096

Place = tuple[int, int]  # as seen from the cell
Edge = tuple[Place, int]  # where a step begins, and its direction
CENTRE = (0, 0)


def needed_moves(graph: GridGraph) -> Slices[list[bytearray]]:
    """`[arrival][cell]` is the mask of the moves needed. The last row has every legal move."""
    rows = []
    for _ in range(NO_ARRIVAL + 1):
        rows.append((yield from repeated(bytearray(1), graph.area)))
    needed, moves = list(map(np.asarray, rows)), graph.move_array.ravel()
    canonical = (yield from fewest_moves(graph)) if has_canonical_moves(graph) else None
    for band in bands(graph.area, 4 * CELLS_AT_ONCE):
        needed[NO_ARRIVAL][band] = masks = moves[band]
        if canonical:  # on even ground, a table by mask gives the same answers
            masks = np.asarray(canonical.masks)[band]
            walls = moves[band].tobytes()
            for arrival in range(8):
                rows[arrival][band] = walls.translate(canonical.kept[arrival, :BORDER].tobytes())
        cells = np.flatnonzero(masks >= np.uint16(BORDER) if canonical else masks) + band.start
        yield
        for some in bands(cells.size, CELLS_AT_ONCE):
            yield from _compare_ways(graph, cells[some], needed)
    return rows


def _compare_ways(
    graph: GridGraph, cells: NDArray[np.intp], needed: list[NDArray[np.uint8]]
) -> Slices[None]:
    directions = range(0, 8, 2 if graph.rule == "never" else 1)
    # Flat-topped hexagons lie in straight columns, and everything else in straight rows.
    straightest = (0, 4) if graph.rule.startswith("flat") else (2, 6)
    bends = [0 if way in straightest else 1 + way % 2 for way in range(8)]
    cost = yield from _step_costs(graph, cells, directions)
    for arrival in directions:
        parent, masks = DIRECTIONS[arrival ^ 4], np.zeros(cells.size, np.uint8)
        for onward in directions:
            if onward == arrival ^ 4:
                continue
            through = cost[parent, arrival] + cost[CENTRE, onward]
            is_needed, less = through < np.inf, through * SURELY_CHEAPER
            for way in _other_ways(parent, DIRECTIONS[onward]):
                if all(edge in cost for edge in way):
                    other = cost[way[0]] + cost[way[1]] if len(way) > 1 else cost[way[0]]
                    wins_ties = bends[way[-1][1]] < bends[onward]
                    is_needed &= other > through if wins_ties else other >= less
            masks |= is_needed.view(np.uint8) * np.uint8(1 << onward)
        needed[arrival][cells] = masks
        yield


def _step_costs(
    graph: GridGraph, cells: NDArray[np.intp], directions: range
) -> Slices[dict[Edge, NDArray[np.float64]]]:
    """What each step among the 3 × 3 round each cell costs, or inf if it is not legal."""
    indices = {(dx, dy): cells + (dy * graph.stride + dx) for dx, dy in (CENTRE, *DIRECTIONS)}
    entering = {place: graph.cost_array.take(at) for place, at in indices.items()}
    costs = {}
    for (x, y), at in indices.items():
        yield
        masks = graph.move_array.take(at)
        for direction in directions:
            if (end := (x + DIRECTIONS[direction][0], y + DIRECTIONS[direction][1])) in indices:
                cost = graph.lengths[direction] * entering[end]
                if graph.has_slopes:
                    cost += graph.climbing_costs(at, indices[end])
                cost[masks & np.uint8(1 << direction) == 0] = np.inf
                costs[(x, y), direction] = cost
    return costs


@cache
def _other_ways(start: Place, end: Place) -> list[tuple[Edge, ...]]:
    """The ways of one or two steps between two neighbours that keep to the ring of neighbours."""
    steps = {
        (a, b): (a, DIRECTIONS.index(gap))
        for a in DIRECTIONS
        for b in DIRECTIONS
        if (gap := (b[0] - a[0], b[1] - a[1])) in DIRECTIONS
    }
    ways: list[tuple[Edge, ...]] = [(steps[start, end],)] if (start, end) in steps else []
    for between in DIRECTIONS:
        if (start, between) in steps and (between, end) in steps:
            ways.append((steps[start, between], steps[between, end]))
    return ways
