"""Routes round polygons, beside pynavmesh and extremitypathfinder.

    pip install --no-deps extremitypathfinder  # it asks for numpy 1, but runs on numpy 2
    python -m tests.benchmarks.polygons [--large]

The peers take neither overlapping polygons nor a radius. So pynavmesh is given our triangles, and
extremitypathfinder the merged outline, and neither is charged for making them.
"""

import argparse
import math
from itertools import pairwise
from statistics import mean

import numpy as np
import shapely

from pathcore import PolygonMap
from tests.benchmarks.common import markdown_table, mean_ms, timed
from tests.oracle import SHARED
from tests.polygon_maps import box, read_mesh, read_queries, rocks

RADIUS = 12


def pathcore(obstacles, boundary, radius=0):
    world = PolygonMap(obstacles, boundary, radius=radius)
    return lambda start, goal: world.find(start, goal).waypoints


def pynavmesh(triangles):
    from pathfinder.navmesh import Navmesh

    points, faces = np.unique(triangles[:, ::-1].ravel(), return_inverse=True)
    mesh = Navmesh([(z.real, 0.0, z.imag) for z in points.tolist()], faces.reshape(-1, 3).tolist())

    def find(start, goal):
        route = mesh.search_path((start[0], 0.0, start[1]), (goal[0], 0.0, goal[1]))
        return [(x, y) for x, _, y in route]

    return find


def extremitypathfinder(area):
    from extremitypathfinder import PolygonEnvironment

    outer, *holes = (ring.coords[:-1] for ring in shapely.get_rings(shapely.orient_polygons(area)))
    environment = PolygonEnvironment()
    environment.store(outer, holes)  # this prepares it too
    return lambda start, goal: environment.find_shortest_path(start, goal)[0]


def scene(count, queries):
    """Rocks, their boundary, its largest open area, and pairs of points that a radius can join."""
    obstacles, side = rocks(count)
    boundary = box(0, 0, side, side)
    solid = shapely.union_all([shapely.Polygon(each) for each in obstacles])
    area = max(shapely.get_parts(shapely.Polygon(boundary) - solid), key=shapely.area)
    roomy = max(shapely.get_parts(area.buffer(-1.1 * RADIUS)), key=shapely.area)
    points = np.random.default_rng(1).uniform(0, side, (8 * queries, 2))
    points = list(map(tuple, points[shapely.contains_xy(roomy, points)][: 2 * queries].tolist()))
    return obstacles, boundary, area, list(zip(points[::2], points[1::2], strict=True))


def measured(name, pairs, make, *given, shortest=None):
    """A row of the table, and the lengths. The queries are the first that the map is asked."""
    build_ms, find = timed(make, *given)
    ms, routes = mean_ms(find, pairs)
    lengths = [sum(math.dist(*leg) for leg in pairwise(route)) or math.inf for route in routes]
    ratios = [own / best for own, best in zip(lengths, shortest or lengths, strict=True)]
    excess = mean(ratio - 1 for ratio in ratios if math.isfinite(ratio))
    return [name, build_ms, ms, f"{abs(excess):.1%}", lengths.count(math.inf)], lengths


def beside_the_peers(count):
    obstacles, boundary, area, pairs = scene(count, 100)
    ours, shortest = measured(f"{count:,} rocks: pathcore", pairs, pathcore, obstacles, boundary)
    yield ours
    for name, make, *given in (
        (f"with a radius of {RADIUS}", pathcore, obstacles, boundary, RADIUS),
        ("pynavmesh", pynavmesh, PolygonMap([], area).space.triangles),
        ("extremitypathfinder", extremitypathfinder, area),
    ):
        yield measured(name, pairs, make, *given, shortest=shortest)[0]


def large():
    obstacles, boundary, _, pairs = scene(16_700, 20)
    name = f"{sum(map(len, obstacles)):,} vertices"
    row, shortest = measured(name, pairs, pathcore, obstacles, boundary)
    yield row
    name = f"with a radius of {RADIUS}"
    yield measured(name, pairs, pathcore, obstacles, boundary, RADIUS, shortest=shortest)[0]

    disc = shapely.Point(0, 0).buffer(1000, quad_segs=2500)
    across = [((-1100, 0), (1100, 1))]
    yield measured("A circle of 10,000 vertices", across, pathcore, disc, None)[0]

    path = SHARED / "data/mesh/scene_mp_2p_01.mesh"
    if path.exists():
        queries = read_queries(path.with_suffix(".mesh.scen"))
        pairs, published = [query[:2] for query in queries], [query[2] for query in queries]
        row, lengths = measured(
            "Iron Harvest", pairs, pathcore, [], read_mesh(path), shortest=published
        )
        np.testing.assert_allclose(lengths, published, rtol=1e-9)
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", action="store_true", help="large maps, without the peers")
    rows = large() if parser.parse_args().large else [*beside_the_peers(30), *beside_the_peers(300)]
    print(markdown_table(["", "Build, ms", "A query, ms", "Longer by", "Not found"], list(rows)))


if __name__ == "__main__":
    main()
