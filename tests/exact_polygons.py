"""Shortest routes round polygons by a visibility graph, in exact numbers, without pathcore.

Coordinates are small whole numbers or fractions. A node is a point with one of its open sectors,
so that no route passes between obstacles that touch.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import networkx as nx

A_SHORT_WAY = Fraction(1, 10**12)


def cross(origin, a, b):
    return (a[0] - origin[0]) * (b[1] - origin[1]) - (a[1] - origin[1]) * (b[0] - origin[0])


def is_on(point, a, b):
    return cross(a, b, point) == 0 and min(a, b) <= point <= max(a, b)


def sides_of(ring):
    return list(pairwise([*ring, ring[0]]))


def is_inside(point, ring):
    crossings = (
        (a[1] <= point[1]) != (b[1] <= point[1]) and (cross(a, b, point) > 0) == (a[1] < b[1])
        for a, b in sides_of(ring)
    )
    return sum(crossings) % 2 == 1


def heading(a, b):
    """A number from 0 to 4 that grows with the angle of the line."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    share = Fraction(dx) / (abs(dx) + abs(dy))
    return 1 - share if dy >= 0 else 3 + share


def step_from(point, towards):
    share = abs(towards % 4 - 2) - 1
    rise = (1 - abs(share)) * (1 if towards % 4 < 2 else -1)
    return point[0] + A_SHORT_WAY * share, point[1] + A_SHORT_WAY * rise


def holds(sector, towards):
    begin, width = sector
    return (towards - begin) % 4 <= width


class ExactPolygons:
    def __init__(self, obstacles, boundary=None):
        self.obstacles, self.boundary = obstacles, boundary
        rings = [*obstacles, *[boundary] * bool(boundary)]
        self.sides = [side for ring in rings for side in sides_of(ring)]
        self.vertices = sorted({a for a, _ in self.sides})
        self.sectors, self.lines = cache(self.sectors), cache(self.lines)

    def is_free(self, point):
        is_within = not self.boundary or is_inside(point, self.boundary)
        return is_within and not any(is_inside(point, ring) for ring in self.obstacles)

    def sectors(self, point):
        """The ways out of a point, each as its first heading and its width."""
        ends = (end for side in self.sides if is_on(point, *side) for end in side if end != point)
        walls = sorted({heading(point, end) for end in ends}) or [Fraction(0)]
        gaps = [(a, b - a) for a, b in pairwise([*walls, walls[0] + 4])]
        return [(a, width) for a, width in gaps if self.is_free(step_from(point, a + width / 2))]

    def lines(self, a, b):
        """The pairs of nodes that a straight line joins."""
        if a == b:
            return [((a, sector), (a, sector)) for sector in self.sectors(a)]
        for p, q in self.sides:
            if cross(a, b, p) * cross(a, b, q) < 0 and cross(p, q, a) * cross(p, q, b) < 0:
                return []
        onward, back = heading(a, b), heading(b, a)
        for vertex in self.vertices:
            is_passed = vertex not in (a, b) and is_on(vertex, a, b)
            if is_passed and not any(
                holds(sector, onward) and holds(sector, back) for sector in self.sectors(vertex)
            ):
                return []
        exits = [(a, sector) for sector in self.sectors(a) if holds(sector, onward)]
        return [(exit, (b, s)) for exit in exits for s in self.sectors(b) if holds(s, back)]

    def shortest(self, start, goal, pairs=None):
        """The length of the shortest route, or inf. It may be kept to some `pairs` of points."""
        graph = nx.Graph()
        graph.add_nodes_from(["start", "goal"])
        for name, end in (("start", start), ("goal", goal)):
            graph.add_edges_from([(name, (end, sector)) for sector in self.sectors(end)], weight=0)
        points = sorted({start, goal, *self.vertices})
        for a, b in combinations(points, 2) if pairs is None else pairs:
            graph.add_edges_from(self.lines(a, b), weight=math.dist(a, b))
        return nx.single_source_dijkstra_path_length(graph, "start").get("goal", math.inf)

    def length_of(self, waypoints):
        """That of a route, or inf if it is not legal."""
        return self.shortest(waypoints[0], waypoints[-1], pairwise(waypoints))
