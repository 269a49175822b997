"""The shapes that a trace of HPA* shows."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pathcore.algorithms.hpa.hierarchy import Hierarchy, Level
from pathcore.algorithms.hpa.layout import Layout
from pathcore.core.query import Query
from pathcore.core.slices import Slices
from pathcore.world.graph import Indices

MAX_EDGES_DRAWN = 1_000_000  # each way; past this, only those of the clusters on the route


def draw(query: Query, hierarchy: Hierarchy, route: list[int]) -> Slices[None]:
    """The clusters of every level and the lowest level's graph, if the search is traced."""
    trace, lowest = query.trace, hierarchy.levels[0]
    if not trace:
        return
    layout = lowest.layout
    trace.draw("cluster lines", "lines", "structure", _borders(layout))
    for height, level in enumerate(hierarchy.levels[1:], 2):
        trace.draw(f"level {height} cluster lines", "lines", "structure", _borders(level.layout))

    numbers: Iterable[int] = range(layout.count)
    if lowest.edge_counts.sum() > MAX_EDGES_DRAWN:
        numbers = sorted({layout.cluster_of(cell) for cell in (query.start, query.goal, *route)})
    for count, number in enumerate([n for n in numbers if n not in lowest.drawn], 1):
        lowest.drawn[number] = _edge_lines(lowest, number)
        if count % 64 == 0:
            yield
    trace.draw("edges", "lines", "graph", np.concatenate([lowest.drawn[n] for n in numbers]))
    nodes = np.fromiter(lowest.edges, np.intp, len(lowest.edges))
    trace.draw("transitions", "points", "graph", _points(layout, np.sort(nodes)))


def _points(layout: Layout, cells: Indices) -> NDArray[np.float32]:
    rows, columns = np.divmod(cells, layout.stride)
    return np.array([columns - 1, rows - 1], np.float32).T


def _borders(layout: Layout) -> NDArray[np.float64]:
    width, height, side = layout.width, layout.height, layout.side
    upright = [(x, 0, x, height) for x in range(side, width, side)]
    level = [(0, y, width, y) for y in range(side, height, side)]
    return np.array(upright + level, np.float64) - 0.5


def _edge_lines(level: Level, number: int) -> NDArray[np.float32]:
    """A line for each edge of a cluster's nodes. Of an edge and its reverse, only one."""
    ends: list[int] = []
    for node in level.clusters[number].nodes:
        crossings, peers, _ = level.edges[node]
        for other in (*dict(crossings), *peers):
            if other > node:
                ends += node, other
    return _points(level.layout, np.array(ends, np.intp)).reshape(-1, 4)
