"""HPA*: plan on a small graph of the ways between clusters, then fill in the cells.

`layout` cuts the map up, `entrances` places the nodes, `cell_clusters` and `graph_clusters` keep
the paths between them, and `hierarchy` rebuilds what edits touch. A query runs the phases in
`route`, and then `straighten`. The route may be a little costly, but is found if there is one.

>>> from pathcore import Grid, Pathfinder
>>> grid = Grid(64, 64)
>>> finder = Pathfinder(grid, "hpa", cluster_size=8).prepare()
>>> grid.paint((20, 4), "wall")
>>> result = finder.find((0, 3), (63, 3))
>>> result.cost, result.stats.details["clusters rebuilt"], result.stats.details["clusters"]
(63.0, 1, 64)
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pathcore.algorithms import astar
from pathcore.algorithms.hpa.drawing import draw
from pathcore.algorithms.hpa.hierarchy import Hierarchy
from pathcore.algorithms.hpa.route import AbstractProblem, Insertion, insert
from pathcore.algorithms.hpa.straighten import straightened
from pathcore.core.problem import GaveUp, run
from pathcore.core.query import Job, Query, Slices
from pathcore.core.result import Result
from pathcore.core.solving import solve
from pathcore.core.tables import Cache, always
from pathcore.errors import Message

CAPTIONS = {
    "nearby": "The start and the goal are in the same or neighbouring clusters, so A* searched "
    "the cells directly and expanded {expanded:,}.",
    "insert": "The start joins {start} of its cluster's nodes and the goal {joins} {goal}, "
    "along {walked:,} cells of kept paths.",
    "search": "A* on the graph of {nodes:,} nodes expanded {expanded:,} and found {outcome}.",
    "refine": "The paths kept for those edges join into {cells:,} cells, at a cost of {cost:,.2f}.",
    "straighten": "Of {tried:,} shortcuts tried, {taken:,} paid, leaving a cost of {cost:,.2f}.",
}

GOALS_KEPT = 32
HIERARCHY = Cache[Hierarchy](always)  # it follows edits by itself
GOALS = Cache[dict[int, Insertion]](always)  # each names the cluster that it is true of

_TEXTBOOK_ON_CELLS, _TEXTBOOK_ON_NODES = partial(solve, astar.search), partial(run, astar.search)


def prepare(job: Job) -> Slices[None]:
    yield from _hierarchy(job)


def _hierarchy(job: Job) -> Slices[Hierarchy]:
    make = partial(Hierarchy, options=job.options)
    hierarchy = HIERARCHY.get_or_make(job.graph, make, job.own_tables)
    yield from job.building(hierarchy.update())
    return hierarchy


def search(
    query: Query,
    astar_on_cells: Callable[[Query], Slices[Result]] = _TEXTBOOK_ON_CELLS,
    astar_on_nodes: Callable[[AbstractProblem], Slices[Any]] = _TEXTBOOK_ON_NODES,
) -> Slices[Result]:
    hierarchy = yield from _hierarchy(query)
    levels, details = hierarchy.levels, query.stats.details
    details["clusters"] = sum(level.layout.count for level in levels)
    if rebuilt := sum(int(np.count_nonzero(level.is_rebuilt)) for level in levels):
        details["clusters rebuilt"] = rebuilt
    details["nodes"] = sum(len(level.edges) for level in levels)
    details["edges"] = sum(int(level.edge_counts.sum()) for level in levels)

    if levels[0].layout.are_near(query.start, query.goal):
        result = yield from _search_cells(query, astar_on_cells)
    else:
        result = yield from _search_graph(query, hierarchy, astar_on_nodes)
    if query.trace:
        yield from draw(query, hierarchy, [query.graph.index(cell) for cell in result.cells])
    if rebuilt:
        for level in levels:
            level.is_rebuilt[:] = False
    return result


def _search_cells(
    query: Query, astar_on_cells: Callable[[Query], Slices[Result]]
) -> Slices[Result]:
    """Between near ends, going by way of transitions could be most of the route's cost."""
    finish = _phase(query, "nearby", astar.search)
    result = yield from astar_on_cells(query)
    query.stats.details["cells searched directly"] = expanded = query.stats.expanded
    finish(map(query.graph.index, result.cells), expanded=expanded)
    return result


def _search_graph(
    query: Query, hierarchy: Hierarchy, astar_on_nodes: Callable[[AbstractProblem], Slices[Any]]
) -> Slices[Result]:
    stats, details = query.stats, query.stats.details

    finish = _phase(query, "insert", insert)
    start = yield from insert(hierarchy, query.start, is_goal=False)
    goal, is_shared = yield from _goal_insertion(query, hierarchy)
    walked = start.cells_walked + (0 if is_shared else goal.cells_walked)
    stats.scanned = details["cells to insert"] = walked
    joins = "already joins" if is_shared else "joins"
    finish((), start=len(start.paths), joins=joins, goal=len(goal.paths), walked=walked)

    finish = _phase(query, "search", astar.search)
    problem = AbstractProblem(query, hierarchy, start, goal)
    try:
        entered = (yield from astar_on_nodes(problem)) if goal.paths else None
        no_route = query.unreachable()
    except GaveUp:
        entered, no_route = None, query.gave_up()
    nodes = problem.with_ways_out(entered or [])
    details["nodes searched"] = stats.expanded
    outcome = f"a route of {len(nodes) - 1:,} edges" if nodes else "no route"
    finish(nodes, nodes=details["nodes"], expanded=stats.expanded, outcome=outcome)
    if not nodes:
        return no_route

    finish = _phase(query, "refine", AbstractProblem.refine)
    cells = yield from problem.refine(nodes)
    details["cells to refine"] = len(cells)
    stats.scanned += len(cells)
    finish(cells, cells=len(cells))

    if query.options.straighten:
        finish = _phase(query, "straighten", straightened)
        cells = yield from straightened(query, cells)
        finish(cells, tried=details["shortcuts tried"], taken=details["shortcuts taken"])
    return (yield from query.finding(cells))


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


def _phase(query: Query, name: str, function: Callable[..., object]) -> Callable[..., None]:
    """Mark in the trace where a phase begins. Call the result at its end, to say how it went."""
    trace = query.trace
    if trace is None:
        return lambda route, **fields: None
    place = len(trace.phases)
    trace.phase(name, "", function=function)

    def finish(route: Iterable[int], **fields: object) -> None:
        path = list(route)
        if name in ("refine", "straighten"):
            fields["cost"] = query.graph.path_cost(path)
        if place < len(trace.phases):  # else the trace was cut before it
            caption = Message(f"hpa-{name}", CAPTIONS[name], **fields)
            phase = replace(trace.phases[place], caption=caption, path=query.graph.cells(path))
            trace.phases[place] = phase

    return finish
