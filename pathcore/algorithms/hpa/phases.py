"""The phases of an HPA* query. Each does its work, counts it, and tells the trace how it went."""

from collections.abc import Callable, Sequence

from pathcore.algorithms import astar
from pathcore.algorithms.hpa import route
from pathcore.algorithms.hpa.drawing import draw
from pathcore.algorithms.hpa.hierarchy import Hierarchy, hierarchy_for
from pathcore.algorithms.hpa.route import AbstractProblem, Insertion
from pathcore.algorithms.hpa.straighten import straightened
from pathcore.core.grid_problem import GridProblem
from pathcore.core.problem import GaveUp, run
from pathcore.core.query import Job, Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices
from pathcore.core.solving import solve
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


def prepare(job: Job) -> Slices[None]:
    job.own.setdefault(Hierarchy, (yield from hierarchy_for(job)))


def get_hierarchy(query: Query) -> Slices[Hierarchy]:
    """The hierarchy of the map as it is. Its size is counted, and what is new since last time."""
    hierarchy, details = (yield from hierarchy_for(query)), query.stats.details
    levels = hierarchy.levels
    rebuilt = hierarchy.rebuilt_since(query.own.get(Hierarchy, hierarchy))
    query.own[Hierarchy] = hierarchy
    details["clusters"] = sum(level.layout.count for level in levels)
    if any(rebuilt):
        details["clusters rebuilt"] = sum(map(len, rebuilt))
    details["nodes"] = sum(len(level.edges) for level in levels)
    details["edges"] = sum(int(level.edge_counts.sum()) for level in levels)
    if query.trace and rebuilt[0]:
        query.trace.draw("rebuilt clusters", "boxes", "changed", levels[0].layout.boxes(rebuilt[0]))
    return hierarchy


def search_cells(query: Query, hierarchy: Hierarchy) -> Slices[Result]:
    _begin_phase(query, "nearby", astar.search)
    result = yield from solve(astar.search, GridProblem(query))
    query.stats.details["cells searched directly"] = expanded = query.stats.expanded
    cells = list(map(query.graph.index, result.cells))
    _end_phase(query, "nearby", cells, expanded=expanded)
    yield from draw(query, hierarchy, cells)
    return result


def insert(query: Query, hierarchy: Hierarchy) -> Slices[AbstractProblem]:
    """Join the start and the goal to their clusters' nodes. Units with one goal share its part."""
    _begin_phase(query, "insert", route.insert)
    start = yield from route.insert(hierarchy, query.start, is_goal=False)
    recent: dict[int, Insertion] = query.own.setdefault(Insertion, {})
    goal = kept = recent.pop(query.goal, None)
    if goal is None or goal.cluster is not hierarchy.cluster_at(query.goal):
        goal = yield from route.insert(hierarchy, query.goal, is_goal=True)
    recent[query.goal] = goal
    for oldest in list(recent)[:-GOALS_KEPT]:
        recent.pop(oldest, None)

    walked = start.cells_walked + (0 if goal is kept else goal.cells_walked)
    query.stats.scanned = query.stats.details["cells to insert"] = walked
    joins = "already joins" if goal is kept else "joins"
    counts = {"start": len(start.paths), "goal": len(goal.paths), "walked": walked}
    _end_phase(query, "insert", (), joins=joins, **counts)
    return AbstractProblem(query, hierarchy, start, goal)


def search_nodes(problem: AbstractProblem) -> Slices[list[int]]:
    """The nodes of the cheapest route on the small graph, or none. It may raise GaveUp."""
    query, stats = problem.query, problem.stats
    _begin_phase(query, "search", astar.search)
    entered, gave_up = None, None
    try:
        entered = (yield from run(astar.search, problem)) if problem.to_goal.paths else None
    except GaveUp as end:
        gave_up = end
    nodes = problem.with_ways_out(entered or [])
    stats.details["nodes searched"] = stats.expanded
    outcome = f"a route of {len(nodes) - 1:,} edges" if nodes else "no route"
    counts = {"nodes": stats.details["nodes"], "expanded": stats.expanded}
    _end_phase(query, "search", nodes, outcome=outcome, **counts)
    yield from draw(query, problem.hierarchy, nodes)
    if gave_up:
        raise gave_up
    return nodes


def refine(problem: AbstractProblem, nodes: list[int]) -> Slices[list[int]]:
    query = problem.query
    _begin_phase(query, "refine", AbstractProblem.refine)
    cells = yield from problem.refine(nodes)
    query.stats.details["cells to refine"] = len(cells)
    query.stats.scanned += len(cells)
    _end_phase(query, "refine", cells, cells=len(cells))
    return cells


def straighten(query: Query, cells: list[int]) -> Slices[list[int]]:
    _begin_phase(query, "straighten", straightened)
    cells = yield from straightened(query, cells)
    tried, taken = (query.stats.details[f"shortcuts {name}"] for name in ("tried", "taken"))
    _end_phase(query, "straighten", cells, tried=tried, taken=taken)
    return cells


def _begin_phase(query: Query, name: str, function: Callable[..., object]) -> None:
    if query.trace:
        query.trace.phase(name, "", function=function)


def _end_phase(query: Query, name: str, path: Sequence[int], **fields: object) -> None:
    if query.trace:
        if name in ("refine", "straighten"):
            fields["cost"] = query.graph.path_cost(path)
        caption = Message(f"hpa-{name}", CAPTIONS[name], **fields)
        query.trace.describe_phase(name, caption, query.graph.cells(path))
