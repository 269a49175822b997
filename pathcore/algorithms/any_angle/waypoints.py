"""A waypoint graph: a few cells, joined where they see each other.

The user's waypoints are all tried against each other. Automatic ones stand by each corner of a
wall or a terrain, and are joined unless another lies between them. That makes a subgoal graph
(Uras, Koenig and Hernández, 2013), which holds a route whenever the grid does.

>>> from pathcore import Grid, find_path
>>> grid = Grid.from_text("S.#.G\\n.....\\n.....")
>>> find_path(grid, (0, 0), (4, 0), "waypoints", waypoints=[(2, 2)]).waypoints
[(0, 0), (2, 2), (4, 0)]
>>> find_path(grid, (0, 0), (4, 0), "waypoints", waypoints=[(0, 1)]).status
'gave-up'
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, product

import numpy as np

from pathcore.algorithms.any_angle.point_graph import (
    Edge,
    PointGraph,
    search_points,
)
from pathcore.core.lines import found_through
from pathcore.core.query import Job, Query
from pathcore.core.result import Result, Status
from pathcore.core.slices import Slices
from pathcore.errors import Message, UnsupportedError
from pathcore.geometry.segments import line_cost
from pathcore.world.cells import Cell, Point
from pathcore.world.graph import GridGraph
from pathcore.world.moves import beside
from pathcore.world.terrain import BLOCKED

MAX_PLACED = 1_000  # each is tried against all the others
MAX_KEPT = 100_000  # automatic waypoints whose lines are kept, at about a kilobyte each
CELLS_PER_SLICE = 2**14

OPEN, WALL, WAYPOINT = range(3)
NOT_CONNECTED = Message(
    "waypoints-apart",
    "The waypoints do not connect the start to the goal: add or move some, so that each can see "
    "the next.",
)


def prepare(job: Job) -> Slices[None]:
    if not job.options.waypoints:
        automatic = yield from job.table(_place)
        for cell in islice(automatic.cells(), MAX_KEPT):
            automatic.edges_of(job.graph, job.graph.index(cell))
            yield


def search(query: Query) -> Slices[Result]:
    graph, placed = query.graph, query.options.waypoints
    points = _placed_graph(query, placed) if placed else (yield from _automatic_graph(query))
    route = yield from search_points(query, points)
    if route.found:
        return found_through(query, [_index(graph, node) for node in route.waypoints])
    if placed and route.status is Status.UNREACHABLE:
        return query.gave_up(NOT_CONNECTED)
    return route


def _index(graph: GridGraph, node: Point) -> int:
    return graph.index((int(node[0]), int(node[1])))


def _lines(graph: GridGraph, source: int, others: Iterable[int]) -> list[Edge]:
    priced = ((other, line_cost(graph, source, other)) for other in others if other != source)
    return [(graph.cell(other), cost) for other, cost in priced if cost < BLOCKED]


def _placed_graph(query: Query, placed: tuple[Cell, ...]) -> PointGraph:
    graph = query.graph
    cells = dict.fromkeys(map(graph.index, placed))
    if len(cells) > MAX_PLACED:
        raise UnsupportedError(
            "too-many-waypoints",
            "There are {count:,} waypoints, and the limit is {limit:,}. "
            "Give fewer, or none to have them placed automatically.",
            count=len(cells),
            limit=MAX_PLACED,
        )
    usable = [cell for cell in cells if graph.cost[cell] < BLOCKED]
    if len(usable) < len(cells):
        query.stats.details["blocked waypoints"] = len(cells) - len(usable)
    ends = dict.fromkeys([*usable, query.goal])

    @cache
    def edges_of(node: Point) -> list[Edge]:
        return _lines(graph, _index(graph, node), ends)

    return PointGraph("waypoints", len(usable), lambda: iter(graph.cells(usable)), edges_of)


def _automatic_graph(query: Query) -> Slices[PointGraph]:
    graph = query.graph
    automatic = yield from query.table(_place)
    goal = graph.cell(query.goal)
    near_goal = [query.start, *automatic.near(graph, query.goal)]
    to_goal: dict[Point, float] = {
        graph.cell(cell): cost
        for cell in near_goal
        for _, cost in _lines(graph, cell, [query.goal])
    }

    def edges_of(node: Point) -> list[Edge]:
        edges = automatic.edges_of(graph, _index(graph, node))
        return [*edges, (goal, to_goal[node])] if node in to_goal else edges

    return PointGraph("waypoints", automatic.count, automatic.cells, edges_of)


class _Automatic:
    def __init__(self, marks: bytes, stride: int) -> None:
        self._marks, self._stride = marks, stride  # OPEN, WALL or WAYPOINT, by the graph's index
        self.count = marks.count(WAYPOINT)
        self._edges: dict[int, list[Edge]] = {}

    def cells(self) -> Iterator[Cell]:
        index = 0
        while (index := self._marks.find(WAYPOINT, index + 1)) > 0:
            yield index % self._stride - 1, index // self._stride - 1

    def edges_of(self, graph: GridGraph, cell: int) -> list[Edge]:
        edges = self._edges.get(cell)
        if edges is None:
            edges = _lines(graph, cell, self.near(graph, cell))
            if self._marks[cell] == WAYPOINT and len(self._edges) < MAX_KEPT:
                self._edges[cell] = edges
        return edges

    def near(self, graph: GridGraph, cell: int) -> Iterator[int]:
        """The waypoints reached by going diagonally and then straight, with nothing in between."""
        marks, offsets, moves = self._marks, graph.offsets, graph.moves

        def clearance(origin: int, step: int, most: int) -> int:
            """How many open cells in a row lie beyond `origin`, up to `most`."""
            ahead = marks[origin + step : max(origin + step * (most + 1), 0) : step]
            return len(ahead) - len(ahead.lstrip(b"\0"))

        reach = {}
        for step in offsets[::2]:
            reach[step] = clearance(cell, step, max(graph.width, graph.height))
            if marks[end := cell + step * (reach[step] + 1)] == WAYPOINT:
                yield end
        for diagonal in (1, 3, 5, 7):
            room = {
                step: reach[step] for step in (offsets[diagonal - 1], offsets[(diagonal + 1) % 8])
            }
            origin = cell
            while moves[origin] >> diagonal & 1:
                origin += offsets[diagonal]
                if marks[origin] == WAYPOINT:
                    yield origin
                    break
                for step, most in room.items():
                    room[step] = free = clearance(origin, step, most)
                    if free < most and marks[end := origin + step * (free + 1)] == WAYPOINT:
                        yield end


def _place(graph: GridGraph) -> Slices[_Automatic]:
    """Put a waypoint on the cheaper side of each corner of a wall or a terrain."""
    marks = np.full(graph.cost_array.shape, WALL, np.uint8)
    rows = max(CELLS_PER_SLICE // graph.stride, 1)
    for top in range(0, graph.height, rows):
        costs, band = graph.cost_array[top : top + rows + 2], beside(marks[top : top + rows + 2])
        own = beside(costs)
        band[own < BLOCKED] = OPEN
        for dx, dy in product((-1, 1), repeat=2):
            across, one, other = beside(costs, dx, dy), beside(costs, dx, 0), beside(costs, 0, dy)
            is_by_corner = (across > one) & (across > other) & (across > own)
            # In the inside corner of a cheap patch, or at a gap between two walls.
            is_hemmed = (one > own) & (other > own) & (across < BLOCKED)
            if graph.rule != "always":
                is_hemmed &= (one < BLOCKED) | (other < BLOCKED)
            band[is_by_corner | is_hemmed] = WAYPOINT
        yield
    return _Automatic(marks.tobytes(), graph.stride)
