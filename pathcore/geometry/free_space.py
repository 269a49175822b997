"""Where the centre of a round unit may be among obstacles, cut into triangles by shapely."""

import math
from typing import Any

import numpy as np
import shapely

from pathcore.geometry.points import as_complex
from pathcore.geometry.polygons import ROUNDING, Obstacles, box_round, check_vertices

MAX_MERGED_VERTICES = 1_000_000
VERTICES_A_PIECE = 3_000


class FreeSpace:
    """It ends at a frame, which is well clear of the obstacles and at least `reach` from them.

    `triangles` has a row of three points for each, and `region_of` gives its connected region.
    `blocked` is the obstacles, grown by the radius.
    """

    def __init__(self, obstacles: Obstacles, radius: float, reach: float) -> None:
        self.tolerance = tolerance = obstacles.tolerance
        self.reach = obstacles.size + (0 if obstacles.has_boundary else reach + 4 * radius)
        frame = box_round(obstacles.bounds, self.reach)
        self.blocked = obstacles.grown(radius) if radius else obstacles.solid
        regions = shapely.get_parts(frame.difference(self.blocked))
        check_vertices(shapely.count_coordinates(regions), MAX_MERGED_VERTICES, " once merged")
        # Where a third obstacle crosses two that share an edge, rounding may leave a sliver.
        self._regions = regions[2 * shapely.area(regions) > tolerance * shapely.length(regions)]
        self._area = shapely.multipolygons(self._regions)
        shapely.prepare([self._area, *self._regions])

        pieces = np.array(list(map(_pieces, self._regions)), object)
        with np.errstate(all="ignore"):  # huge coordinates only leave the triangles less even
            meshes = shapely.orient_polygons(shapely.constrained_delaunay_triangles(pieces))
        triangles, self.region_of = shapely.get_parts(meshes, return_index=True)
        self._tree = shapely.STRtree(triangles)
        self.triangles = as_complex(shapely.get_coordinates(triangles)).reshape(-1, 4)[:, :3]

    def triangles_at(self, point: complex) -> list[int]:
        """Several, if it is on an edge or a vertex."""
        spot = shapely.points(point.real, point.imag)
        return list(self._tree.query(spot, "dwithin", self.tolerance).tolist())

    def nearest(self, point: complex, to: complex, regions: Any = None) -> complex:
        """The nearest free point, or the nearest in some regions. Ties go to the nearer `to`."""
        spot = shapely.points(point.real, point.imag)
        distance = shapely.distance(self._area if regions is None else self._regions[regions], spot)
        near = self._tree.query(spot, "dwithin", np.min(distance) * (1 + ROUNDING) + self.tolerance)
        near = near if regions is None else near[np.isin(self.region_of[near], regions)]
        lines = shapely.shortest_line(self._tree.geometries[near], spot)
        feet = as_complex(shapely.get_coordinates(lines)[::2])
        return complex(feet[abs(feet - to).argmin()])


def _pieces(region: Any) -> Any:
    """A large region cut along a grid, as the time to triangulate grows with the square of size."""
    corners = shapely.get_coordinates(region)
    count = math.isqrt(len(corners) // VERTICES_A_PIECE)
    if count < 2:
        return region
    left, top, right, bottom = region.bounds
    # The offset keeps the cuts away from vertices.
    offset = math.pi * 1e-6 * np.ptp(corners, axis=0)
    xs, ys = (np.quantile(corners, np.arange(1, count) / count, axis=0) + offset).T
    cuts = [[(x, top), (x, bottom)] for x in xs] + [[(left, y), (right, y)] for y in ys]
    lines = shapely.get_parts(region.boundary.union(shapely.multilinestrings(cuts)))
    faces = shapely.get_parts(shapely.polygonize(lines))
    return shapely.geometrycollections(faces[region.contains(shapely.point_on_surface(faces))])
