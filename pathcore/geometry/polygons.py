"""A user's polygons, checked and merged into one solid by shapely.

Coordinates are floats, so things within a billionth of the scene's size count as touching:
otherwise rounding would open gaps between polygons that were meant to meet.
"""

import math
from collections.abc import Iterable, Sized
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from pathcore.errors import InputError, UnsupportedError
from pathcore.geometry.points import as_complex, as_rows, checked_points

Geometries = NDArray[np.object_]

MAX_VERTICES = 150_000
MAX_CROSSINGS = 250_000
TOUCHING = 1e-9  # of the scene's size
ROUNDING = 4e-15  # of a coordinate, after a few operations
SNAPPING = 1e-11  # of a coordinate: how far shapely may move a vertex in a difficult merge

# Polygons whose sides touch the unit circle.
SQUARE = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
ROUND = np.exp(1j * (np.arange(16) + 0.5) * math.tau / 16) / math.cos(math.pi / 16)


class Obstacles:
    """`solid` holds them all, and what lies round the boundary. `bounds` are two corners."""

    def __init__(self, obstacles: Any, boundary: Any) -> None:
        self.has_boundary = boundary is not None
        shapes = _checked(obstacles, boundary)
        corners = shapely.get_coordinates(shapes[0] if self.has_boundary else shapes)
        corners = corners if len(corners) else np.zeros((1, 2))
        self.bounds = np.array([corners.min(axis=0), corners.max(axis=0)])
        self.size = math.dist(*self.bounds) or 1.0
        largest = float(abs(self.bounds).max())
        self.tolerance = TOUCHING * self.size + ROUNDING * largest
        self._thinnest = 2 * self.tolerance + SNAPPING * largest  # that outlasts a merge
        if self.has_boundary:
            shapes[0] = box_round(self.bounds, 2 * self.size).difference(shapes[0])
        welded = _welded(_areas(shapes, self._thinnest), self.tolerance)
        self.solid = shapely.union_all(_areas(shapely.make_valid(welded), self._thinnest))
        shapely.prepare(self.solid)

    def grown(self, radius: float) -> Any:
        """The solid with all that is within `radius` of it, and at most 2% further."""
        parts = shapely.get_parts(self.solid)
        margins = _swept(shapely.get_rings(parts), ROUND * (radius + self._thinnest))
        return shapely.union_all([*parts, *margins])

    def beyond_bounds(self, point: complex) -> float:
        """How far a point lies outside them, across or down."""
        (left, top), (right, bottom) = self.bounds.tolist()
        x, y = point.real, point.imag
        return float(max(left - x, x - right, top - y, y - bottom, 0))

    def is_clear(self, here: complex, there: complex, radius: float) -> bool:
        """Whether a disc can move along this line."""
        line = shapely.multipoints(as_rows([here, there])).convex_hull
        return radius > self.tolerance and not self.solid.dwithin(line, radius - self.tolerance)


def box_round(points: NDArray[np.float64], margin: float) -> Any:
    return shapely.box(*points.min(axis=0) - margin, *points.max(axis=0) + margin)


def check_vertices(count: int, limit: int, when: str = "") -> None:
    if count > limit:
        raise UnsupportedError(
            "too-many-vertices",
            "These polygons have {count:,} vertices{when}, and the limit is {limit:,}. "
            "Simplify them, or paint them on a Grid and use {able:or}.",
            count=count,
            when=when,
            limit=limit,
            able=["theta"],
        )


def _check_crossings(edges: Geometries) -> None:
    """A few long polygons may cross so often that merging them would take many minutes."""
    tree, count = shapely.STRtree(edges), 0.0
    for batch in np.array_split(edges, len(edges) // 100 + 1):
        count += tree.query(batch, "crosses").shape[1] / 2  # each is found from both its edges
        if count > MAX_CROSSINGS:
            raise UnsupportedError(
                "too-many-crossings",
                "The edges of these polygons cross more than the limit of {limit:,} times. "
                "Merge them first, or paint them on a Grid and use {able:or}.",
                limit=MAX_CROSSINGS,
                able=["theta"],
            )


def _checked(obstacles: Any, boundary: Any) -> list[Any]:
    """Each as a valid geometry. The boundary, if there is one, comes first."""
    if isinstance(obstacles, shapely.Geometry):
        obstacles = [obstacles]
    if not isinstance(obstacles, Iterable):
        raise InputError(
            "bad-obstacles", "The obstacles must be a list of polygons, each a list of (x, y)."
        )
    named = {} if boundary is None else {"boundary": boundary}
    named |= {f"polygon at index {number}": each for number, each in enumerate(obstacles)}
    shapes = [each for each in named.values() if isinstance(each, shapely.Geometry)]
    listed = sum(len(each) for each in named.values() if isinstance(each, Sized))
    check_vertices(listed + shapely.count_coordinates(shapes), MAX_VERTICES)
    return [_geometry(given, role) for role, given in named.items()]


def _geometry(given: Any, role: str) -> Any:
    if isinstance(given, shapely.Geometry):
        checked_points(shapely.get_coordinates(given), role)
        shape = given
    else:
        points = checked_points(given, role)
        # A closing vertex that was computed, as cos(2π) is, may differ from the first by rounding.
        steps = abs(points - np.roll(points, 1, axis=0)).max(axis=1)
        points = points[steps > TOUCHING * abs(points - points[:1]).max(initial=0)]
        shape = shapely.polygons(points) if len(points) > 2 else None
    if shape is None:
        raise InputError(
            "too-few-vertices",
            "The {role} has fewer than three distinct vertices. Give it an area.",
            role=role,
        )
    if not shape.is_valid:
        raise InputError(
            "polygon-not-simple",
            "The {role} crosses or touches itself: {where}. "
            "List its vertices in order, or split it.",
            role=role,
            where=shapely.is_valid_reason(shape),
        )
    if role == "boundary" and not shape.area:
        raise InputError("no-area", "The boundary has no area. Give a polygon.")
    return shape


def _areas(shapes: Any, margin: float) -> Geometries:
    """Their parts as polygons. A line or a point has no area, so it gets a `margin`."""
    parts = np.array(shapes, object)
    while (shapely.get_type_id(parts) > shapely.GeometryType.POLYGON).any():
        parts = shapely.get_parts(parts)
    is_thin = shapely.get_dimensions(parts) < 2
    areas = parts[~is_thin & ~shapely.is_empty(parts)]
    return np.concatenate([areas, _swept(parts[is_thin], SQUARE * margin)])


def _swept(lines: Geometries, brush: NDArray[Any]) -> Any:
    """What a convex brush covers as it moves along each edge of some lines.

    shapely's `buffer` will not do: it cuts inside its circle, and now and then loses a part.
    """
    rows, line_of = shapely.get_coordinates(lines, return_index=True)
    tails = as_complex(rows)
    heads = np.where(np.diff(line_of, append=-1) == 0, np.roll(tails, -1), tails)
    points = np.hstack([tails[:, None] + brush, heads[:, None] + brush])
    return shapely.convex_hull(shapely.linestrings(as_rows(points)))


def _welded(polygons: Geometries, tolerance: float) -> Any:
    """The same polygons, with a shared vertex wherever two touch. Merging keeps that exactly."""
    if not len(polygons):
        return polygons
    rings, polygon_of = shapely.get_rings(polygons, return_index=True)
    rows, ring_of = shapely.get_coordinates(rings, return_index=True)
    points, vertices = np.unique(as_complex(rows), return_inverse=True)
    tree = shapely.STRtree(shapely.points(as_rows(points)))

    # Each vertex moves to the first of those that it touches.
    vertex, near = tree.query(tree.geometries, "dwithin", tolerance)
    first = np.arange(len(points))
    np.minimum.at(first, vertex, near)
    points = points[first]

    # Each edge becomes the vertices that it touches, in order from its tail.
    tails = np.flatnonzero(ring_of[:-1] == ring_of[1:])
    ends = points[vertices[np.column_stack([tails, tails + 1])]]
    edges = shapely.linestrings(as_rows(ends))
    _check_crossings(edges)
    edge, near = tree.query(edges, "dwithin", tolerance)
    order = np.lexsort((abs(points[near] - ends[edge, 0]), edge))
    rings = shapely.linearrings(as_rows(points[near[order]]), indices=ring_of[tails[edge[order]]])
    return shapely.polygons(rings, indices=polygon_of)
