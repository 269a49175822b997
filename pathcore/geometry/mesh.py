"""A navigation mesh: triangles that know their neighbours, and the corners of their outline."""

from cmath import rect
from collections.abc import Sequence
from dataclasses import dataclass
from math import pi

import numpy as np
from numpy.typing import NDArray

NO_EDGE = -1
SAME_ANGLE = 1e-6  # in radians: far more than rounding


@dataclass(slots=True, eq=False)
class Vertex:
    """Where obstacles touch, each side has a vertex of its own, so nothing passes between them.

    A corner is a vertex with half a turn or more of free space, where a shortest route may bend.
    Only a corner has a `fan`, which lists the far edge of each triangle round it.
    """

    point: complex
    fan: Sequence[int] = ()
    outward: complex = 0  # the middle of the fan, as a unit vector


@dataclass(slots=True)
class Edge:
    """A side of a triangle, as seen from inside it."""

    right: Vertex
    left: Vertex
    triangle: int
    is_wall: bool
    # Unless it is a wall, the numbers of the other two sides of the triangle beyond it.
    onward_right: int
    onward_left: int


def link(triangles: NDArray[np.complex128]) -> list[Edge]:
    """The edges of triangles whose points run anticlockwise. Triangle t has 3t to 3t + 2."""
    points, rights = np.unique(triangles.ravel(), return_inverse=True)
    numbers = np.arange(len(rights)).reshape(-1, 3)
    following, preceding = (np.roll(numbers, shift, axis=1).ravel() for shift in (-1, 1))
    lefts = rights[following]
    # An edge's twin is the same side as seen from the next triangle, so its ends are swapped.
    keys = rights * len(points) + lefts, lefts * len(points) + rights
    _, edges, their_twins = np.intersect1d(*keys, assume_unique=True, return_indices=True)
    twin = np.full(len(rights), NO_EDGE)
    twin[edges] = their_twins

    # Each wall begins a fan of triangles round its right end, which runs on to the next wall.
    free_points = [Vertex(point) for point in points.tolist()]
    vertices = [free_points[right] for right in rights.tolist()]
    sides = points[lefts] - points[rights]
    angles = abs(np.angle(-sides[preceding] / sides)).tolist()
    next_round, far_edge = twin[preceding].tolist(), following.tolist()
    for wall in np.flatnonzero(twin == NO_EDGE).tolist():
        fan = [wall]
        while (edge := next_round[fan[-1]]) != NO_EDGE:
            fan.append(edge)
        if (width := sum(angles[edge] for edge in fan)) > pi - SAME_ANGLE:
            outward = complex(sides[wall] / abs(sides[wall])) * rect(1, width / 2)
            corner = Vertex(vertices[wall].point, [far_edge[edge] for edge in fan], outward)
            for edge in fan:
                vertices[edge] = corner

    columns = numbers.ravel() // 3, twin == NO_EDGE, following[twin], preceding[twin]
    left_vertices = [vertices[edge] for edge in far_edge]
    return list(map(Edge, vertices, left_vertices, *(column.tolist() for column in columns)))
