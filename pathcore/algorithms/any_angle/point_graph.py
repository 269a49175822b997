"""A* on a graph of points that stands in for the grid, and the drawing of that graph."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from time import perf_counter
from typing import NamedTuple

from pathcore.algorithms import astar
from pathcore.core.graph_problem import GraphProblem
from pathcore.core.numbering import PointNumbering
from pathcore.core.problem import GaveUp, Steps, run
from pathcore.core.query import Query
from pathcore.core.result import Result, Status
from pathcore.core.slices import Slices
from pathcore.core.trace import Trace
from pathcore.world.cells import Point

Edge = tuple[Point, float]

MAX_DRAWN = 50_000  # of each kind of shape
MAX_NODES_DRAWN_WHOLE = 1_200  # of a larger graph, only the lines that were searched are drawn
DRAWING_SECONDS = 0.5  # at most, on finding lines that the search did not need


class PointGraph(NamedTuple):
    """One query's view of a graph. No edge may cost less than its length at the cheapest cost."""

    name: str  # of its nodes, for the legend
    node_count: int
    nodes: Callable[[], Iterator[Point]]
    edges_of: Callable[[Point], Steps[Point]]
    get_ready: Callable[[Point], Slices[None]] | None = None  # finds a node's edges, in slices


def search_points(query: Query, points: PointGraph) -> Slices[Result]:
    """From the centre of the start cell to that of the goal cell.

    The result has the nodes of the route as its `waypoints`, and as yet no cost or cells.
    """
    graph, stats, trace = query.graph, query.stats, query.trace
    start, goal = graph.cell(query.start), graph.cell(query.goal)
    stats.details |= {"nodes": points.node_count, "grid cells": graph.passable_count}
    cheapest = graph.cheapest

    def heuristic(node: Point) -> float:
        return cheapest * math.dist(node, goal)

    if trace:
        trace.numbering = PointNumbering()
    problem: GraphProblem[Point]
    problem = GraphProblem(points.edges_of, start, {goal}, heuristic, stats, query.options, trace)
    try:
        route = yield from run(astar.search, problem, points.get_ready)
        result = Result(Status.FOUND, waypoints=route) if route else query.unreachable()
    except GaveUp:
        result = query.gave_up()
    if trace:
        expanded = [node for node in trace.expansions() if node != goal]
        yield from query.building(_draw(trace, points, expanded))
    return result


def length_of(route: Sequence[Point]) -> float:
    return math.fsum(math.dist(a, b) for a, b in pairwise(route))


def _draw(trace: Trace, points: PointGraph, expanded: list[Point]) -> Slices[None]:
    is_whole = points.node_count <= MAX_NODES_DRAWN_WHOLE
    lines: dict[tuple[float, ...], None] = {}  # as a set, but in order
    deadline = perf_counter() + DRAWING_SECONDS
    for node in dict.fromkeys([*expanded, *points.nodes()]) if is_whole else expanded:
        if len(lines) > MAX_DRAWN or perf_counter() > deadline:
            is_whole = False
            break
        if points.get_ready:
            yield from points.get_ready(node)
        for other, _ in points.edges_of(node):
            lines[(*node, *other) if node < other else (*other, *node)] = None
        yield
    label = "lines" if is_whole else "some of the lines"
    trace.draw(label, "lines", "graph", list(islice(lines, MAX_DRAWN)))
    yield
    if points.node_count > MAX_DRAWN:
        trace.draw(f"{points.name} searched", "points", "graph", expanded[:MAX_DRAWN])
    else:
        trace.draw(points.name, "points", "graph", list(points.nodes()))
