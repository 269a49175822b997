"""Connected components: which cells can reach which, so that "no path" needs no search.

Each row is cut into runs of passable cells, and runs that touch the row below are joined.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pathcore.core.query import Slices, drain
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

SOUTH_EAST, SOUTH, SOUTH_WEST = 3, 4, 5


class Components:
    """`labels`, by the graph's index, is equal for cells that a route joins, and 0 if blocked."""

    def __init__(self, labels: NDArray[np.unsignedinteger], version: int) -> None:
        self.labels, self.version = labels, version
        self._label_of = labels.data

    def joins(self, start: int, targets: Iterable[int]) -> bool:
        return self._label_of[start] in map(self._label_of.__getitem__, targets)


def known_components(graph: GridGraph) -> Components | None:
    """The graph's components, if they have been worked out since its last change."""
    components: Components | None = graph.tables.get(Components)
    return components if components and components.version == graph.version else None


def components_of(graph: GridGraph) -> Slices[Components]:
    components = known_components(graph)
    if components is None:
        labels = yield from _label(graph)
        components = graph.tables[Components] = Components(labels, graph.version)
    return components


def reachable_from(graph: GridGraph, index: int) -> NDArray[np.bool_]:
    """By the graph's index, the cells that can be reached from this one: none, if it is blocked."""
    labels = drain(components_of(graph)).labels
    reachable: NDArray[np.bool_] = (labels == labels[index]) & (labels != 0)
    return reachable


def _label(graph: GridGraph) -> Slices[NDArray[np.unsignedinteger]]:
    passable, moves = graph.cost_array.ravel() < BLOCKED, graph.move_array.ravel()
    begins_run = passable.copy()
    begins_run[1:] &= ~passable[:-1]
    run_of = np.cumsum(begins_run, dtype=np.int32)  # from 1
    run_of *= passable

    # Where two runs touch, one of them begins. Under the other rules, cells that a diagonal step
    # joins are also joined by two straight ones.
    slips_through = graph.is_hex or graph.rule == "always"
    uppers, lowers = [], []
    for direction in (SOUTH_EAST, SOUTH, SOUTH_WEST) if slips_through else (SOUTH,):
        offset = graph.offsets[direction]
        is_legal = moves[:-offset] & 1 << direction != 0
        cells = np.flatnonzero(is_legal & (begins_run[:-offset] | begins_run[offset:]))
        uppers.append(run_of[cells])
        lowers.append(run_of[cells + offset])
    yield

    count = int(np.count_nonzero(begins_run)) + 1
    root = yield from _roots(count, np.concatenate(uppers), np.concatenate(lowers))
    numbers = np.cumsum(root == np.arange(count)) - 1
    label_of_run: NDArray[np.unsignedinteger] = numbers[root].astype(
        np.min_scalar_type(numbers[-1])
    )
    return label_of_run[run_of]


def _roots(
    count: int, ones: NDArray[np.int32], others: NDArray[np.int32]
) -> Slices[NDArray[np.int32]]:
    """Union-find on all pairs at once: for each item, the lowest that is joined to it."""
    root = np.arange(count, dtype=np.int32)
    while ones.size:
        np.minimum.at(root, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(above := root[root], root):
            root = above
        ones, others = root[ones], root[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
        yield
    return root
