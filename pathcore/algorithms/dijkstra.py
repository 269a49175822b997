"""Dijkstra's algorithm: expand the cell with the lowest f = g, the cost so far.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S323G"), (0, 0), (4, 0), "dijkstra").cost
9.0
"""

from pathcore.algorithms.turning import best_first_with_turns
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.fast.best_first import NO_ESTIMATE, best_first


def search(query: Query) -> Slices[Result]:
    loop = best_first_with_turns if query.options.turn_cost else best_first
    return loop(query, NO_ESTIMATE)
