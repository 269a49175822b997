"""HPA*: plan on a small graph of the ways between clusters, then fill in the cells.

`layout` cuts the map up, `entrances` places the nodes, `cell_clusters` and `graph_clusters` keep
the paths between them, and `hierarchy` rebuilds what edits touch. The route may be a little costly,
but is found if there is one (Botea, Müller and Schaeffer, 2004).

>>> from pathcore import Grid, Pathfinder
>>> grid = Grid(64, 64)
>>> finder = Pathfinder(grid, "hpa", cluster_size=8).prepare()
>>> grid.paint((20, 4), "wall")
>>> result = finder.find((0, 3), (63, 3))
>>> result.cost, result.stats.details["clusters rebuilt"], result.stats.details["clusters"]
(63.0, 1, 64)
"""

from pathcore.algorithms.hpa import phases
from pathcore.core.query import Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices


def search(query: Query) -> Slices[Result]:
    hierarchy = yield from phases.get_hierarchy(query)
    # Between near ends, going by way of transitions could be most of the route's cost.
    if hierarchy.are_near(query.start, query.goal):
        return (yield from phases.search_cells(query, hierarchy))

    problem = yield from phases.insert(query, hierarchy)
    nodes = yield from phases.search_nodes(problem)
    if not nodes:
        return query.unreachable()
    cells = yield from phases.refine(problem, nodes)
    if query.options.straighten:
        cells = yield from phases.straighten(query, cells)
    return (yield from query.finding(cells))
