"""HPA*: plan on a small graph of the ways between clusters, then fill in the cells.

`layout` cuts the map up, `entrances` places the nodes, `cell_clusters` and `graph_clusters` keep
the paths between them, and `hierarchy` rebuilds what edits touch. A query runs the phases in
`route`, and then `straighten`. The route may be a little dear, but is found if there is one.

>>> from pathcore import Grid, Pathfinder
>>> grid = Grid(64, 64)
>>> finder = Pathfinder(grid, "hpa", cluster_size=8).prepare()
>>> grid.paint((20, 4), "wall")
>>> result = finder.find((0, 3), (63, 3))
>>> result.cost, result.stats.details["clusters rebuilt"], result.stats.details["clusters"]
(63.0, 1, 64)
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from pathcore.algorithms.hpa.drawing import draw
from pathcore.algorithms.hpa.hierarchy import Hierarchy
from pathcore.algorithms.hpa.route import Insertion, Route, insert
from pathcore.algorithms.hpa.straighten import straightened
from pathcore.core.heuristics import heuristic_for
from pathcore.core.query import Job, Query, Slices
from pathcore.core.result import Result
from pathcore.core.tables import Cache, always
from pathcore.core.trace import Phase
from pathcore.fast.best_first import best_first

GOALS_KEPT = 32
HIERARCHY = Cache[Hierarchy](always)  # it follows edits by itself
GOALS = Cache[dict[int, Insertion]](always)  # each names the cluster that it is true of


def prepare(job: Job) -> Slices[None]:
    yield from _hierarchy(job)


def _hierarchy(job: Job) -> Slices[Hierarchy]:
    make = partial(Hierarchy, options=job.options)
    hierarchy = HIERARCHY.get_or_make(job.graph, make, job.own_tables)
    yield from job.building(hierarchy.update())
    return hierarchy


def search(query: Query) -> Slices[Result]:
    hierarchy = yield from _hierarchy(query)
    levels, details = hierarchy.levels, query.stats.details
    details["clusters"] = sum(level.layout.count for level in levels)
    if rebuilt := sum(int(np.count_nonzero(level.is_rebuilt)) for level in levels):
        details["clusters rebuilt"] = rebuilt
    details["nodes"] = sum(len(level.edges) for level in levels)
    details["edges"] = sum(int(level.edge_counts.sum()) for level in levels)

    if levels[0].layout.are_near(query.start, query.goal):
        result = yield from _search_cells(query)
    else:
        result = yield from _search_graph(query, hierarchy)
    if query.trace:
        yield from draw(query, hierarchy, [query.graph.index(cell) for cell in result.cells])
    if rebuilt:
        for level in levels:
            level.is_rebuilt[:] = False
    return result


def _search_cells(query: Query) -> Slices[Result]:
    """Between near ends, going by way of transitions could be most of the route's cost."""
    finish = _phase(query, "nearby")
    result = yield from best_first(query, heuristic_for(query))
    query.stats.details["cells searched directly"] = query.stats.expanded
    finish(
        lambda: (
            "The start and the goal are in the same or neighbouring clusters, so A* searched "
            f"the cells directly and expanded {query.stats.expanded:,}."
        ),
        [query.graph.index(cell) for cell in result.cells] if query.trace else (),
    )
    return result


def _search_graph(query: Query, hierarchy: Hierarchy) -> Slices[Result]:
    graph, stats, details = query.graph, query.stats, query.stats.details

    finish = _phase(query, "insert")
    start = yield from insert(hierarchy, query.start, is_goal=False)
    goal, is_shared = yield from _goal_insertion(query, hierarchy)
    walked = start.cells_walked + (0 if is_shared else goal.cells_walked)
    stats.scanned = details["cells to insert"] = walked
    finish(
        lambda: (
            f"The start joins {len(start.paths)} of its cluster's nodes and the goal "
            f"{'already ' * is_shared}joins {len(goal.paths)}, "
            f"along {walked:,} cells of kept paths."
        ),
        (),
    )

    finish = _phase(query, "search")
    route = Route(query, hierarchy, start, goal)
    if goal.paths:
        yield from route.search()
    details["nodes searched"] = stats.expanded
    outcome = f"a route of {len(route.nodes) - 1:,} edges" if route.nodes else "no route"
    finish(
        lambda: (
            f"A* on the graph of {details['nodes']:,} nodes expanded {stats.expanded:,} "
            f"and found {outcome}."
        ),
        route.nodes,
    )
    if not route.nodes:
        return query.gave_up() if route.ran_out else query.unreachable()

    finish = _phase(query, "refine")
    refined = yield from route.refine()
    details["cells to refine"] = len(refined)
    stats.scanned += len(refined)
    finish(
        lambda: (
            f"The paths kept for those edges join into {len(refined):,} cells, "
            f"at a cost of {graph.path_cost(refined):,.2f}."
        ),
        refined,
    )
    if not query.options.straighten:
        return query.found(refined)

    finish = _phase(query, "straighten")
    cells = yield from straightened(query, refined)
    result = query.found(cells)
    finish(
        lambda: (
            f"Of {details['shortcuts tried']:,} shortcuts tried, {details['shortcuts taken']:,} "
            f"paid, leaving a cost of {result.cost:,.2f}."
        ),
        cells,
    )
    return result


def _goal_insertion(query: Query, hierarchy: Hierarchy) -> Slices[tuple[Insertion, bool]]:
    """The goal's insertion, and whether an earlier query had made it."""
    recent = GOALS.get_or_make(query.graph, lambda graph: {}, query.own_tables)
    lowest = hierarchy.levels[0]
    goal = recent.pop(query.goal, None)
    is_shared = True
    if goal is None or goal.cluster is not lowest.clusters[lowest.layout.cluster_of(query.goal)]:
        goal, is_shared = (yield from insert(hierarchy, query.goal, is_goal=True)), False
    recent[query.goal] = goal
    for oldest in list(recent)[:-GOALS_KEPT]:
        recent.pop(oldest, None)
    return goal, is_shared


def _phase(query: Query, name: str) -> Callable[[Callable[[], str], Sequence[int]], None]:
    """Mark in the trace where a phase begins. Call the result at its end, to say how it went."""
    trace = query.trace
    if trace is None:
        return lambda caption, route: None
    place = len(trace.phases)
    trace.phase(name, "")

    def finish(caption: Callable[[], str], route: Sequence[int]) -> None:
        if place < len(trace.phases):  # else the trace was cut before it
            trace.phases[place] = Phase(name, caption(), query.graph.cells(route))

    return finish
