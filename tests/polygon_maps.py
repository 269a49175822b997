"""Seeded scenes of polygons, for the tests and the benchmark."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import shapely


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def rocks(count, seed=0):
    """Overlapping polygons of 4 to 8 corners, and the side of the square that they lie in."""
    random, side = np.random.default_rng(seed), 115 * math.sqrt(count)
    polygons = []
    for corners in random.integers(4, 9, count).tolist():
        angles = (np.arange(corners) + random.uniform(0, 0.8, corners)) * math.tau / corners
        offsets = np.column_stack([np.cos(angles), np.sin(angles)])
        polygons.append(random.uniform(0, side, 2) + offsets * random.uniform(15, 50, (corners, 1)))
    return [polygon.tolist() for polygon in polygons], side


def crowded(random, side, count):
    """Obstacles and perhaps a boundary on so few whole numbers that many touch or line up."""

    def ring(left, top, reach, corners):
        while True:
            points = [
                (left + random.randint(0, reach), top + random.randint(0, reach))
                for _ in range(corners)
            ]
            if len(set(points)) == corners and shapely.Polygon(points).is_valid:
                return points

    def obstacle():
        x, y = random.randint(-1, side - 1), random.randint(-1, side - 1)
        if random.random() < share_of_boxes:
            return box(x, y, x + random.randint(1, 2), y + random.randint(1, 2))
        return ring(x, y, random.choice([2, 3, side // 2]), random.randint(3, 5))

    share_of_boxes = random.choice([0, 0.5, 1])
    boundary = random.choice([None, box(0, 0, side, side), ring(-2, -2, side + 4, 6)])
    return [obstacle() for _ in range(count)], boundary


def awkward_point(random, rings, side):
    """A vertex, a point on an edge, or any point in halves."""
    a, b = random.choice([edge for ring in rings for edge in pairwise([*ring, ring[0]])])
    share = Fraction(random.randint(1, 5), 6)
    on_edge = tuple(p + (q - p) * share for p, q in zip(a, b, strict=True))
    anywhere = tuple(Fraction(random.randint(-2, 2 * side + 2), 2) for _ in "xy")
    return random.choice([a, on_edge, anywhere])


def read_mesh(path):
    """The walkable faces of a mesh of the Iron Harvest benchmark, as one geometry."""
    _, _, counts, *lines = path.read_text().splitlines()
    vertex_count = int(counts.split()[0])
    vertices = np.loadtxt(lines[:vertex_count])
    faces = [list(map(int, line.split())) for line in lines[vertex_count:] if line.strip()]
    rings = (np.array(face[2 : 2 + face[1]]) - 1 for face in faces if face[0])
    return shapely.union_all([shapely.Polygon(vertices[ring]) for ring in rings])


def read_queries(path):
    """Rows of a start, a goal and the published length."""
    rows = np.loadtxt(path, skiprows=1, usecols=range(4, 9)).tolist()
    return [((x, y), (to_x, to_y), length) for x, y, to_x, to_y, length in rows]
