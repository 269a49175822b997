"""Where a route may cross from one cluster to the next.

An entrance is a span of border that is open on both sides. On mixed terrain, a stretch of it that
is cheaper than what lies to either side, such as a road through a swamp, is an entrance too.
Each gets its transitions by a rule that gives the same answer from either side of the border.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.algorithms.hpa.layout import Layout
from pathcore.world.graph import GridGraph, Indices
from pathcore.world.moves import EAST, NORTH, SOUTH, WEST

LONGEST_NARROW_ENTRANCE = 3


class Crossings(NamedTuple):
    """Steps out of clusters: each from a node, in one of the DIRECTIONS."""

    nodes: Indices
    directions: Indices


def crossings_out_of(
    graph: GridGraph, layout: Layout, clusters: Indices, cluster_size: int, spacing: int | None
) -> Crossings:
    """Every transition out of these clusters, in order of cluster, node and direction.

    Borders are cut every `cluster_size` cells, so a higher level finds the lowest's transitions.
    """
    cost, moves = graph.cost_array.ravel(), graph.move_array.ravel()
    left, top = layout.top_left(clusters[:, None])
    along, last = np.arange(layout.side), layout.side - 1
    borders = {
        NORTH: layout.index(left + along, top),
        EAST: layout.index(left + last, top + along),
        SOUTH: layout.index(left + along, top + last),
        WEST: layout.index(left, top + along),
    }
    found = []  # node × 8 + direction
    for outward, border in borders.items():
        inside = border.reshape(-1, cluster_size)
        masks = moves[inside]
        is_open = _allows(masks, outward)
        outside = np.where(is_open, inside + graph.offsets[outward], 0)
        price = cost[inside] + cost[outside]  # inf where closed, since cell 0 is on the frame
        for first, length in (_open_spans(is_open), _cheap_spans(price)):
            found.append(inside.ravel()[_transitions(first, length, spacing)] * 8 + outward)

        # Any other diagonal can be walked as two straight steps, so it adds no new way through.
        for diagonal in ((outward - 1) % 8, outward + 1):
            has_side = _allows(masks, diagonal - 1) | _allows(masks, (diagonal + 1) % 8)
            found.append(inside[_allows(masks, diagonal) & ~has_side] * 8 + diagonal)

    steps = np.sort(np.concatenate(found))
    steps = steps[np.diff(steps, prepend=-1) > 0]
    steps = steps[np.argsort(layout.cluster_of(steps // 8), kind="stable")]
    return Crossings(steps // 8, steps % 8)


def _allows(masks: NDArray[np.uint8], direction: int) -> NDArray[np.bool_]:
    return (masks & (1 << direction)).astype(np.bool_)


def _runs(rows: NDArray[np.generic]) -> tuple[Indices, Indices]:
    """The flat position and the length of each run of equal values within a row."""
    begins = np.ones(rows.shape, np.bool_)
    begins[:, 1:] = rows[:, 1:] != rows[:, :-1]
    first = np.flatnonzero(begins)
    return first, np.diff(first, append=rows.size)


def _open_spans(is_open: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    first, length = _runs(is_open)
    wanted = is_open.ravel()[first]
    return first[wanted], length[wanted]


def _cheap_spans(price: NDArray[np.float64]) -> tuple[Indices, Indices]:
    first, length = _runs(price)
    own, row_length = price.ravel()[first], price.shape[1]
    before = np.where(first % row_length, np.roll(own, 1), np.inf)
    after = np.where((first + length) % row_length, np.roll(own, -1), np.inf)
    wanted = (own < before) & (own < after)
    return first[wanted], length[wanted]


def _transitions(first: Indices, length: Indices, spacing: int | None) -> Indices:
    """The middle of a narrow entrance and both ends of a wide one, or one every `spacing`."""
    if spacing is None:
        is_wide = length > LONGEST_NARROW_ENTRANCE
        middles, ends = first + (length - 1) // 2, first + length - 1
        return np.concatenate([middles[~is_wide], first[is_wide], ends[is_wide]])
    gaps, spare = np.divmod(length - 1, spacing)
    counts = gaps + 1
    nth = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    places: Indices = np.repeat(first + spare // 2, counts) + nth * spacing
    return places
