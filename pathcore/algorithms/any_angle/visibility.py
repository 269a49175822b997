"""The visibility graph: the walls' convex corners, joined where they see each other.

On uniform ground this gives the true shortest route. It bends on the corners themselves, so its
waypoints are half-integers. A corner's lines are found when it is first expanded, and kept.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S#G\\n..."), (0, 0), (2, 0), "visibility").waypoints
[(0, 0), (0.5, 0.5), (1.5, 0.5), (2, 0)]
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from pathcore.algorithms.any_angle.point_graph import (
    MAX_NODES_DRAWN_WHOLE,
    Edge,
    PointGraph,
    length_of,
    search_points,
)
from pathcore.core.components import find_components
from pathcore.core.lines import bends
from pathcore.core.query import Job, Query
from pathcore.core.result import Result, Status
from pathcore.core.slices import Slices
from pathcore.errors import UnsupportedError
from pathcore.geometry.outline import Outline
from pathcore.geometry.segments import line_cost
from pathcore.world.cells import Cell, Point
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

MAX_CORNERS = 10_000


class _Corners:
    def __init__(self, graph: GridGraph) -> None:
        self.outline, self._rate = Outline(graph), graph.cheapest
        self.edges: dict[Point, list[Edge]] = {}

    def lines_from(self, point: Point) -> Slices[list[Edge]]:
        seen = yield from self.outline.seen_from(point)
        return [(corner, self._rate * math.dist(point, corner)) for corner in seen]

    def find_edges(self, node: Point) -> Slices[None]:
        is_corner = node[0] % 1
        if is_corner and node not in self.edges:
            self.edges[node] = yield from self.lines_from(node)


def _find_corners(graph: GridGraph) -> Slices[_Corners]:
    corners = _Corners(graph)
    if corners.outline.corner_count > MAX_CORNERS:
        raise UnsupportedError(
            "too-many-corners",
            "This map's walls have {count:,} corners, and the limit for {algorithm} is {limit:,}. "
            "Use {able:or}.",
            count=corners.outline.corner_count,
            limit=MAX_CORNERS,
            algorithm="visibility",
            able=["theta"],
        )
    yield
    return corners


def prepare(job: Job) -> Slices[None]:
    corners = yield from job.table(_find_corners)
    for corner in corners.outline.corners():
        yield from corners.find_edges(corner)
        yield


def search(query: Query) -> Slices[Result]:
    graph = query.graph
    corners = yield from query.table(_find_corners)
    start, goal = graph.cell(query.start), graph.cell(query.goal)
    outline = corners.outline
    # Searching a large graph to its end would take far longer than asking this.
    if outline.corner_count > MAX_NODES_DRAWN_WHOLE:
        components = yield from query.table(find_components)
        if not components.joins(query.start, query.targets):
            return query.unreachable()

    from_start = yield from corners.lines_from(start)
    to_goal = dict((yield from corners.lines_from(goal)))
    if (direct := line_cost(graph, query.start, query.goal)) < BLOCKED:
        to_goal[start] = direct

    def edges_of(node: Point) -> list[Edge]:
        edges = from_start if node == start else corners.edges[node]
        return [*edges, (goal, to_goal[node])] if node in to_goal else edges

    points = PointGraph(
        "corners", outline.corner_count, outline.corners, edges_of, corners.find_edges
    )
    route = yield from search_points(query, points)
    if not route.found:
        return route
    waypoints = bends(route.waypoints)
    cells = _as_steps(graph, _cells_crossed(graph, start, waypoints))
    return Result(
        Status.FOUND, graph.cheapest * length_of(waypoints), cells, waypoints, any_angle=True
    )


def _cells_crossed(graph: GridGraph, start: Cell, waypoints: Sequence[Point]) -> list[Cell]:
    """Where the route runs between two cells, it is counted in an open one."""
    cells = [start]
    for a, b in pairwise(waypoints):
        for x, y in _middles(a, b):
            cell = math.floor(x + 0.5), math.floor(y + 0.5)
            if x % 1 == 0.5 or y % 1 == 0.5:
                sides = product((cell[0], math.ceil(x - 0.5)), (cell[1], math.ceil(y - 0.5)))
                passable = (side for side in sides if graph.cost[graph.index(side)] < BLOCKED)
                cell = min(passable, key=lambda side: math.dist(side, cells[-1]))
            if cell != cells[-1]:
                cells.append(cell)
    return cells


def _as_steps(graph: GridGraph, cells: list[Cell]) -> list[Cell]:
    """A legal chain: where the route grazes a corner that a step may not cut, it goes round."""
    steps = cells[:1]
    for (x, y), (to_x, to_y) in pairwise(cells):
        if x != to_x and y != to_y and graph.rule == "clear":
            sides = [c for c in ((to_x, y), (x, to_y)) if graph.cost[graph.index(c)] < BLOCKED]
            steps += sides if len(sides) == 1 else []
        steps.append((to_x, to_y))
    return steps


def _middles(a: Point, b: Point) -> Iterator[Point]:
    """The middle of each piece into which the cells' edges cut a line."""
    cuts = {0.0, 1.0}
    for begin, end in zip(a, b, strict=True):
        edges = range(math.floor(min(begin, end) + 0.5), math.ceil(max(begin, end) - 0.5))
        cuts.update((edge + 0.5 - begin) / (end - begin) for edge in edges)
    for before, after in pairwise(sorted(cuts)):
        share = (before + after) / 2
        yield a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
