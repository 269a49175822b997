"""Searching a graph of points that stands in for the grid, and drawing it in the trace."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from pathcore.algorithms.graph_search import GraphResult, search_graph
from pathcore.core.query import Job, Query, Slices
from pathcore.core.result import Result, Status
from pathcore.core.trace import EXPAND, NO_PARENT, Trace
from pathcore.world.cells import Point
from pathcore.world.graph import GridGraph

T = TypeVar("T")
Edge = tuple[Point, float]

MAX_DRAWN = 50_000  # of each kind of shape
MAX_NODES_DRAWN_WHOLE = 1_200  # of a larger graph, only the lines that were searched are drawn
DRAWING_SECONDS = 0.5  # at most, on finding lines that the search did not need


@dataclass
class MapGraph:
    """One query's view of a graph. No edge may cost less than its length at the cheapest cost."""

    name: str  # of its nodes, for the legend
    node_count: int
    nodes: Callable[[], Iterator[Point]]
    edges_of: Callable[[Point], Iterable[Edge]]
    get_ready: Callable[[Point], Slices[None]] | None = None  # as in search_graph


def shared_table(job: Job, build: Callable[[GridGraph], Slices[T]]) -> Slices[T]:
    """What `build` makes of the graph, kept for every search until the map is edited."""
    graph = job.graph
    kept: tuple[int, Any] = graph.tables.get(build, (-1, None))
    if kept[0] != graph.version:
        kept = graph.tables[build] = graph.version, (yield from job.building(build(graph)))
    table: T = kept[1]
    return table


def search_map_graph(query: Query, map_graph: MapGraph) -> Slices[GraphResult[Point]]:
    """Search from the centre of the start cell to the centre of the goal cell."""
    graph, trace = query.graph, query.trace
    start: Point = graph.cell(query.start)
    goal: Point = graph.cell(query.goal)
    cheapest = graph.cheapest
    query.stats.details |= {"nodes": map_graph.node_count, "grid cells": graph.passable_count}
    numbers: dict[Point, int] = {}
    expanded: list[Point] = []

    def remaining(node: Point) -> float:
        return cheapest * math.dist(node, goal)

    def record(event: int, node: Point, parent: Point, g: float, h: float) -> None:
        assert trace
        number = numbers.setdefault(node, len(numbers))
        trace.record(event, number, NO_PARENT if node == parent else numbers[parent], g, h, g + h)
        if event == EXPAND and node != goal:
            expanded.append(node)

    listener, stats = record if trace else None, query.stats
    route = yield from search_graph(
        map_graph.edges_of,
        start,
        goal,
        remaining,
        stats,
        query.budget(),
        listener,
        map_graph.get_ready,
    )
    if trace:
        trace.points = np.array(list(numbers), np.float32)
        yield from query.building(_draw(trace, map_graph, expanded))
    return route


def no_route(query: Query, route: GraphResult[Point]) -> Result:
    return query.gave_up() if route.status is Status.GAVE_UP else query.unreachable()


def _draw(trace: Trace, map_graph: MapGraph, expanded: list[Point]) -> Slices[None]:
    is_whole = map_graph.node_count <= MAX_NODES_DRAWN_WHOLE
    lines: dict[tuple[float, ...], None] = {}  # as a set, but in order
    deadline = perf_counter() + DRAWING_SECONDS
    for node in dict.fromkeys([*expanded, *map_graph.nodes()]) if is_whole else expanded:
        if len(lines) > MAX_DRAWN or perf_counter() > deadline:
            is_whole = False
            break
        if map_graph.get_ready:
            yield from map_graph.get_ready(node)
        for other, _ in map_graph.edges_of(node):
            lines[(*node, *other) if node < other else (*other, *node)] = None
        yield
    label = "lines" if is_whole else "some of the lines"
    trace.draw(label, "lines", "graph", list(islice(lines, MAX_DRAWN)))
    yield
    if map_graph.node_count > MAX_DRAWN:
        trace.draw(f"{map_graph.name} searched", "points", "graph", expanded[:MAX_DRAWN])
    else:
        trace.draw(map_graph.name, "points", "graph", list(map_graph.nodes()))
