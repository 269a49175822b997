"""Searching a graph of points that stands in for the grid, and drawing it in the trace."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from pathcore.search.graph import GraphResult, search_graph
from pathcore.search.query import Job, Query, Slices
from pathcore.search.result import Result, Status
from pathcore.search.trace import EXPAND, NO_PARENT, Trace
from pathcore.world.board import Board
from pathcore.world.cells import Point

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


def shared_table(job: Job, build: Callable[[Board], Slices[T]]) -> Slices[T]:
    """What `build` makes of the board, kept for every search until the map is edited."""
    board = job.board
    kept: tuple[int, Any] = board.tables.get(build, (-1, None))
    if kept[0] != board.version:
        kept = board.tables[build] = board.version, (yield from job.building(build(board)))
    table: T = kept[1]
    return table


def search_map_graph(query: Query, graph: MapGraph) -> Slices[GraphResult[Point]]:
    """Search from the centre of the start cell to the centre of the goal cell."""
    board, trace = query.board, query.trace
    start: Point = board.cell(query.start)
    goal: Point = board.cell(query.goal)
    cheapest = board.cheapest
    query.stats.details |= {"nodes": graph.node_count, "grid cells": board.passable_count}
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
        graph.edges_of, start, goal, remaining, stats, query.budget(), listener, graph.get_ready
    )
    if trace:
        trace.points = np.array(list(numbers), np.float32)
        yield from query.building(_draw(trace, graph, expanded))
    return route


def no_route(query: Query, route: GraphResult[Point]) -> Result:
    return query.gave_up() if route.status is Status.GAVE_UP else query.unreachable()


def _draw(trace: Trace, graph: MapGraph, expanded: list[Point]) -> Slices[None]:
    is_whole = graph.node_count <= MAX_NODES_DRAWN_WHOLE
    lines: dict[tuple[float, ...], None] = {}  # as a set, but in order
    deadline = perf_counter() + DRAWING_SECONDS
    for node in dict.fromkeys([*expanded, *graph.nodes()]) if is_whole else expanded:
        if len(lines) > MAX_DRAWN or perf_counter() > deadline:
            is_whole = False
            break
        if graph.get_ready:
            yield from graph.get_ready(node)
        for other, _ in graph.edges_of(node):
            lines[(*node, *other) if node < other else (*other, *node)] = None
        yield
    label = "lines" if is_whole else "some of the lines"
    trace.draw(label, "lines", "graph", list(islice(lines, MAX_DRAWN)))
    yield
    if graph.node_count > MAX_DRAWN:
        trace.draw(f"{graph.name} searched", "points", "graph", expanded[:MAX_DRAWN])
    else:
        trace.draw(graph.name, "points", "graph", list(graph.nodes()))
