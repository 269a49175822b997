"""closest=True: when no target can be reached, go to the reachable cell nearest a goal."""

from dataclasses import replace

import numpy as np

from pathcore.core.components import components_of
from pathcore.core.query import Query, Slices
from pathcore.world.rules import centre


def nearest_reachable(query: Query) -> Slices[Query]:
    """The query itself if it can succeed, or else one whose targets are the nearest cells.

    Cells equally near are all targets, so the search picks the cheapest of them.
    """
    graph = query.graph
    components = yield from query.building(components_of(graph))
    if components.joins(query.start, query.targets):
        return query
    cells = np.flatnonzero(components.labels == components.labels[query.start])
    tiling = graph.tiling
    xs, ys = centre(tiling, cells % graph.stride - 1, cells // graph.stride - 1)
    squared = np.full(cells.size, np.inf)
    for goal in graph.cells(query.goals):
        goal_x, goal_y = centre(tiling, *goal)
        np.minimum(squared, (xs - goal_x) ** 2 + (ys - goal_y) ** 2, out=squared)
        yield
    # Squared distances are multiples of a quarter, give or take rounding on hexagons.
    nearest = tuple(cells[squared < squared.min() + 0.1].tolist())
    return replace(query, goals=nearest, targets=frozenset(nearest), within=0)
