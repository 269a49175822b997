"""Routes round polygons that are not on a grid: Polyanya on a navigation mesh."""

from collections.abc import Iterable
from itertools import pairwise
from time import perf_counter
from typing import Any, NamedTuple

from pathcore.algorithms.any_angle import polyanya
from pathcore.algorithms.any_angle.frontier import Frontier
from pathcore.algorithms.any_angle.point_graph import length_of
from pathcore.core.result import NO_ROUTE, Result, Status
from pathcore.core.trace import Trace
from pathcore.errors import Message
from pathcore.geometry.mesh import Vertex, link
from pathcore.geometry.points import MAX_COORDINATE, checked_point
from pathcore.world.cells import Point
from pathcore.world.terrain import checked_number
from pathcore.world.world import label_of

Polygon = Any  # a list of (x, y), or a shapely geometry


def find_polygon_path(
    obstacles: Iterable[Polygon],
    start: Point,
    goal: Point,
    boundary: Polygon | None = None,
    *,
    radius: float = 0,
    closest: bool = False,
) -> Result:
    """The shortest route round some polygons. To ask more than once, keep a `PolygonMap`.

    >>> find_polygon_path([[(3, -1), (5, -1), (4, 3)]], (0, 0), (8, 0)).waypoints
    [(0.0, 0.0), (3.0, -1.0), (5.0, -1.0), (8.0, 0.0)]
    """
    return PolygonMap(obstacles, boundary, radius=radius).find(start, goal, closest=closest)


class PolygonMap:
    """Polygons to keep out of and, if there is a `boundary`, one to stay in.

    They may be concave, wound either way, and overlap. A route keeps `radius` away from them. With
    none it may graze them, but never passes between two that touch.
    """

    def __init__(
        self, obstacles: Iterable[Polygon], boundary: Polygon | None = None, *, radius: float = 0
    ) -> None:
        from pathcore.geometry.polygons import Obstacles  # needs shapely, which the page lacks

        self.radius = checked_number(radius, "radius", 0, MAX_COORDINATE)
        self.obstacles = Obstacles(obstacles, boundary)
        self._build()

    def find(
        self, start: Point, goal: Point, *, closest: bool = False, trace: bool = False
    ) -> Result:
        """The result's `cost` is the route's length, and it has `waypoints` but no `cells`.

        With `closest`, a route begins at the free point nearest a blocked start, and ends as near
        the goal as it can.
        """
        began = perf_counter()
        source, target = checked_point(start, "start"), checked_point(goal, "goal")
        frontier = Frontier(Trace() if trace else None, _traced)
        beyond = max(map(self.obstacles.beyond_bounds, (source, target)))
        if not self.obstacles.has_boundary and 2 * beyond > self.space.reach:
            self._build(4 * beyond)  # with room to spare, so that this is seldom needed
            frontier.stats.build_seconds = perf_counter() - began
        result = self._route(source, target, closest, frontier)
        frontier.stats.details["triangles"] = len(self.space.triangles)
        return result.completed("polyanya", frontier.stats, frontier.trace, perf_counter() - began)

    def _build(self, reach: float = 0) -> None:
        from pathcore.geometry.free_space import FreeSpace

        self.space = FreeSpace(self.obstacles, self.radius, reach)
        self._edges = link(self.space.triangles)

    def _route(
        self, start: complex, goal: complex, closest: bool, frontier: Frontier[polyanya.Node]
    ) -> Result:
        space = self.space
        source, exits = self._on_mesh(start, goal)
        if closest and not exits and self._edges:
            source, exits = self._on_mesh(start := space.nearest(start, goal), goal)
        if not exits:
            return self._blocked(Status.START_BLOCKED, "start")

        regions = space.region_of[exits].tolist()
        target, entries = self._on_mesh(goal, start)
        result = Result(Status.FOUND)
        if not entries:
            result = self._blocked(Status.GOAL_BLOCKED, "goal")
        elif set(regions).isdisjoint(space.region_of[entries].tolist()):
            result = Result(Status.UNREACHABLE, reason=NO_ROUTE)
        if not result and closest:
            result.status = Status.PARTIAL
            target, entries = self._on_mesh(goal := space.nearest(goal, start, regions), start)
        if not result:
            return result

        around = Vertex(source, [3 * triangle + side for triangle in exits for side in range(3)])
        problem = polyanya.Problem(
            self._edges, around, Vertex(target), set(entries), space.tolerance
        )
        corners = polyanya.search(problem, frontier)
        assert corners, "both ends are in one region"
        route = [corner.point for corner in corners]
        route = self._from(start, self._from(goal, route[::-1])[::-1])
        result.waypoints = _bends(route, space.tolerance)
        result.cost, result.any_angle = length_of(result.waypoints), True
        return result

    def _on_mesh(self, end: complex, other_end: complex) -> tuple[complex, list[int]]:
        """Where an end joins the mesh, and the triangles there: none if it is blocked.

        The mesh keeps a little more than the radius clear, so a unit may fit just outside it.
        """
        triangles = self.space.triangles_at(end)
        if not triangles and self._edges and self.obstacles.is_clear(end, end, self.radius):
            near = self.space.nearest(end, other_end)
            if self.obstacles.is_clear(end, near, self.radius):
                return near, self.space.triangles_at(near)
        return end, triangles

    def _from(self, end: complex, route: list[complex]) -> list[complex]:
        """A route that begins on the mesh, made to begin at an end that may be just off it."""
        is_needless = end == route[0] or self.obstacles.is_clear(end, route[1], self.radius)
        return [end, *(route[1:] if is_needless else route)]

    def _blocked(self, status: Status, role: str) -> Result:
        template = "The {role} is inside an obstacle or outside the boundary"
        template += ", or too near one for the radius." if self.radius else "."
        return Result(status, reason=Message("inside-obstacle", template, role=role))


def _bends(route: list[complex], tolerance: float) -> list[Point]:
    """Both ends, and the points that are off the line between their neighbours."""
    kept = route[:1]
    for point, onward in pairwise(route[1:]):
        line = onward - kept[-1]
        if abs(((point - kept[-1]) * line.conjugate()).imag) > tolerance * abs(line):
            kept.append(point)
    kept += route[-1:] * (route[-1] != kept[-1])
    return [(point.real, point.imag) for point in kept]


class View(NamedTuple):
    """An interval, as a trace gives it."""

    root: Point
    right: Point
    left: Point

    def __str__(self) -> str:
        return "{} sees {} to {}".format(*map(label_of, self))


def _traced(node: polyanya.Node) -> Point | View:
    if isinstance(node, Vertex):
        return node.point.real, node.point.imag
    points = node.root.point, node.end(node.right_ray), node.end(node.left_ray)
    return View(*((point.real, point.imag) for point in points))
