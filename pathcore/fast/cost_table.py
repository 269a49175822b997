"""The cheapest cost between each of some cells and each of some others.

It floods from whichever side has fewer cells, until it knows the costs of the other side. Several
floods run as one, each on its own copy of the map, since larger waves take fewer calls of numpy.
"""

import numpy as np
from numpy.typing import NDArray

from pathcore.core.slices import drain
from pathcore.fast.flood import Flood
from pathcore.world.graph import GridGraph

CELLS_AT_ONCE = 500_000  # in all the copies


def cost_table(graph: GridGraph, starts: list[int], goals: list[int]) -> NDArray[np.float64]:
    """[start, goal], with inf where there is no route."""
    outward = len(starts) <= len(goals)
    sources, ends = np.array(starts, np.intp), np.array(goals, np.intp)
    sources, ends = (sources, ends) if outward else (ends, sources)
    open_ends = ends[graph.cost_array.take(ends) < np.inf]
    table = np.empty((sources.size, ends.size))
    count = max(min(CELLS_AT_ONCE // graph.area, sources.size), 1)
    copies = graph.repeated(count)
    for first in range(0, sources.size, count):
        some = sources[first : first + count]
        flood, shifts = Flood(copies, outward), graph.area * np.arange(some.size)
        flood.cells_a_slice = copies.area
        drain(flood.begin(some + shifts))
        drain(flood.run(until=np.add.outer(shifts, open_ends).ravel(), wants_all=True))
        table[first : first + count] = flood.costs.reshape(count, -1)[: some.size, ends]
    return table if outward else table.T
