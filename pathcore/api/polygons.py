"""The visibility graph for polygons that are not on a grid."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import dist, pi

import numpy as np
from numpy.typing import NDArray

from pathcore.algorithms import astar
from pathcore.algorithms.any_angle.point_graph import Edge, length_of
from pathcore.core.graph_problem import GraphProblem
from pathcore.core.lines import bends
from pathcore.core.problem import run
from pathcore.core.result import NO_ROUTE, Result, Stats, Status
from pathcore.core.slices import drain
from pathcore.errors import Message
from pathcore.geometry.polygons import SAME_ANGLE, Obstacles, Points, Sector, checked_points, within
from pathcore.world.cells import Point

Polygon = Sequence[Point]


def find_polygon_path(
    obstacles: Iterable[Polygon], start: Point, goal: Point, boundary: Polygon | None = None
) -> Result:
    """The shortest route round some polygons. To ask more than once, keep a `PolygonMap`.

    >>> find_polygon_path([[(3, -1), (5, -1), (4, 3)]], (0, 0), (8, 0)).waypoints
    [(0.0, 0.0), (3.0, -1.0), (5.0, -1.0), (8.0, 0.0)]
    """
    return PolygonMap(obstacles, boundary).find(start, goal)


class PolygonMap:
    """Polygons to keep out of and, if there is a `boundary`, one to stay in.

    They may be concave, wound either way, and overlap. A route may graze them, but never passes
    between two that touch. A corner's lines are found when it is first expanded, and kept.
    """

    def __init__(self, obstacles: Iterable[Polygon], boundary: Polygon | None = None) -> None:
        self._obstacles = Obstacles(obstacles, boundary)
        # A route can bend only where half a turn or more is open, and one sector at most is.
        self._sectors: dict[Point, Sector] = {
            (vertex.real, vertex.imag): sector
            for vertex in self._obstacles.vertices.tolist()
            for sector in self._obstacles.open_sectors(vertex)
            if sector[1] >= pi - SAME_ANGLE
        }
        self._corners: Points = np.array([complex(*corner) for corner in self._sectors], complex)
        self._begins, self._widths = np.reshape(list(self._sectors.values()), (-1, 2)).T
        self._edges: dict[Point, dict[Point, float]] = {}

    def find(self, start: Point, goal: Point) -> Result:
        """The result's `cost` is the route's length, and it has `waypoints` but no `cells`."""
        source = complex(checked_points([start], "start")[0])
        target = complex(checked_points([goal], "goal")[0])
        stats = Stats(details={"nodes": len(self._sectors)})
        result = self._search(source, target, stats)
        result.algorithm = result.method = "visibility"
        result.stats = stats
        return result

    def _search(self, source: complex, target: complex, stats: Stats) -> Result:
        obstacles = self._obstacles
        if not (exits := obstacles.open_sectors(source)):
            return _blocked(Status.START_BLOCKED, "start")
        if not (entries := obstacles.open_sectors(target)):
            return _blocked(Status.GOAL_BLOCKED, "goal")

        start, goal = (source.real, source.imag), (target.real, target.imag)
        from_start, to_goal = self._lines_from(source, exits), self._lines_from(target, entries)
        heading = np.angle([target - source])
        is_open = _leaves(heading, exits) & _leaves(heading + pi, entries)
        if is_open and obstacles.unobstructed(source, np.array([target])):
            to_goal[start] = dist(start, goal)

        def edges_of(node: Point) -> list[Edge]:
            lines = from_start if node == start else self._edges_of(node)
            edges = [edge for edge in lines.items() if edge[0] != goal]
            return [*edges, (goal, to_goal[node])] if node in to_goal else edges

        problem = GraphProblem(edges_of, start, {goal}, partial(dist, goal), stats)
        route = drain(run(astar.search, problem))
        if route is None:
            return Result(Status.UNREACHABLE, reason=NO_ROUTE)
        return Result(Status.FOUND, length_of(route), waypoints=bends(route), any_angle=True)

    def _edges_of(self, corner: Point) -> dict[Point, float]:
        if corner not in self._edges:
            begin, width = self._sectors[corner]
            grazing = [(begin, width - pi), (begin + pi, width - pi)]
            self._edges[corner] = self._lines_from(complex(*corner), grazing)
        return self._edges[corner]

    def _lines_from(self, source: complex, sectors: list[Sector]) -> dict[Point, float]:
        """The corners grazed by a line that leaves `source` through one of `sectors`."""
        headings = np.angle(self._corners - source)
        grazes = within(headings, self._begins, self._widths)
        grazes &= within(headings + pi, self._begins, self._widths)
        candidates = self._corners[grazes & _leaves(headings, sectors) & (self._corners != source)]
        seen = candidates[self._obstacles.unobstructed(source, candidates)]
        return {(corner.real, corner.imag): abs(corner - source) for corner in seen.tolist()}


def _blocked(status: Status, role: str) -> Result:
    template = "The {role} is inside an obstacle or outside the boundary."
    return Result(status, reason=Message("inside-obstacle", template, role=role))


def _leaves(headings: NDArray[np.float64], sectors: list[Sector]) -> NDArray[np.bool_]:
    return np.asarray(np.any([within(headings, *sector) for sector in sectors], axis=0))
