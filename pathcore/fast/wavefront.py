"""Dijkstra's algorithm by `flood.py`: no estimate, but each cell costs a tenth of what A*'s do."""

import numpy as np
from numpy.typing import NDArray

from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, NO_PARENT, Trace
from pathcore.fast.flood import NOWHERE, Flood
from pathcore.world.rules import DIAGONAL


def wavefront(query: Query) -> Slices[Result]:
    """Flood from the start to the cheapest target. It cannot stop at a budget of expansions."""
    targets = np.array(sorted(query.targets))
    flood = Flood(query.graph, [query.start], outward=True, diagonal=DIAGONAL)
    yield from flood.run(until=targets)

    nearest = int(targets[flood.costs[targets].argmin()])
    is_reached = flood.costs < np.inf
    is_settled = is_reached & (flood.costs <= flood.costs[nearest])
    query.stats.expanded += int(np.count_nonzero(is_settled))
    query.stats.generated += int(np.count_nonzero(is_reached))
    if query.trace:
        yield from _record(query.trace, flood, np.flatnonzero(is_settled))
    if not is_reached[nearest]:
        return query.unreachable()
    return query.found(flood.path_to_source(nearest)[::-1])


def _record(trace: Trace, flood: Flood, settled: NDArray[np.intp]) -> Slices[None]:
    """A wave has no order within it, so its cells are shown from the cheapest up."""
    offsets, costs, arrived_by = flood.graph.offsets, flood.costs.data, flood.arrived_by.data
    for count, cell in enumerate(settled[flood.costs[settled].argsort()].data, 1):
        direction = arrived_by[cell]
        parent = NO_PARENT if direction == NOWHERE else cell - offsets[direction]
        trace.record(EXPAND, cell, parent, costs[cell], 0.0, costs[cell])
        if count % SLICE == 0:
            if trace.is_cut:
                return
            yield
