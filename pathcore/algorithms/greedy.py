"""Greedy best-first search: expand the cell with the lowest f = straight-line distance to go.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S9G\\n..."), (0, 0), (2, 0), "greedy").cost  # straight through
10.0
"""

from pathcore.core.heuristics import estimate_for
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.fast.best_first import best_first


def search(query: Query) -> Slices[Result]:
    distance = estimate_for(query, "euclidean", weight=1 / query.graph.cheapest).at
    return best_first(query, rank=lambda parent, cell: distance(cell))
