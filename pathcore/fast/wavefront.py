"""Dijkstra's algorithm by `flood.py`: no heuristic, but each cell takes a tenth of A*'s time."""

import numpy as np

from pathcore.core.events import EXPAND, NO_PARENT
from pathcore.core.query import SLICE, Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices
from pathcore.core.trace import Trace
from pathcore.fast.bands import BAND, bands
from pathcore.fast.flood import Flood


def wavefront(query: Query) -> Slices[Result]:
    """Flood from the start to the cheapest target. It cannot stop at a budget of expansions."""
    graph, targets = query.graph, np.array(sorted(query.targets))
    flood = Flood(graph, outward=True, lengths=(1.0, graph.lengths[1]))
    yield from flood.begin([query.start])
    yield from flood.run(until=targets)

    nearest = int(targets[flood.costs[targets].argmin()])
    highest = min(flood.costs[nearest], np.finfo(float).max)
    for band in bands(graph.area, 4 * BAND):
        query.stats.expanded += int(np.count_nonzero(flood.costs[band] <= highest))
        query.stats.generated += int(np.count_nonzero(flood.costs[band] < np.inf))
        yield
    if query.trace:
        yield from _record(query.trace, flood, highest)
    if flood.costs[nearest] == np.inf:
        return query.unreachable()
    path = yield from flood.path_to_source(nearest)
    return (yield from query.finding(path[::-1]))


def _record(trace: Trace, flood: Flood, highest: float) -> Slices[None]:
    """A wave has no order within it, so its cells are shown from the cheapest up."""
    costs, closed = flood.costs.data, np.flatnonzero(flood.costs <= highest)
    for count, cell in enumerate(closed[flood.costs[closed].argsort()].data, 1):
        trace.record(EXPAND, cell, flood.parent(cell) or NO_PARENT, costs[cell], 0.0, costs[cell])
        if count % SLICE == 0:
            if trace.is_cut:
                return
            yield
