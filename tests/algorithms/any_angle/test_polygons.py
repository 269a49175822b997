import cmath
import math
import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import InputError, UnsupportedError, find_path
from pathcore.api.polygons import PolygonMap, find_polygon_path
from pathcore.geometry import free_space, polygons
from tests.exact_polygons import ExactPolygons
from tests.maps import problems
from tests.oracle import shared_file
from tests.polygon_maps import awkward_point, box, crowded, read_mesh, read_queries, rocks

ROCK = [(3, -1), (5, -1), (4, 3)]


def mover(turn, origin):
    def moved(points):
        turned = (complex(*point) * turn + origin for point in points)
        return [(point.real, point.imag) for point in turned]

    return moved


@settings(max_examples=60)
@given(problems(["clear"], mixed_costs=False), st.sampled_from([0, 0.3, 2.0]), st.booleans())
def test_a_grid_as_touching_squares_turned_and_moved_gives_the_grids_answer(problem, angle, is_far):
    scale = 0.7
    moved = mover(cmath.rect(scale, angle), 4e5 + 5e6j if is_far else 0)
    grid, walls = problem.grid, np.argwhere(problem.costs == math.inf).tolist()
    squares = [moved(box(x - 0.5, y - 0.5, x + 0.5, y + 0.5))[:: 1 - x % 2 * 2] for y, x in walls]
    boundary = moved(box(-0.5, -0.5, grid.width - 0.5, grid.height - 0.5))
    result = find_polygon_path(squares, *moved([problem.start, problem.goal]), boundary)
    expected = find_path(grid, problem.start, problem.goal, "visibility")
    assert result.cost == pytest.approx(expected.cost / problem.palette[0] * scale)


@pytest.mark.parametrize("seed", range(30))
def test_whole_numbers_that_touch_and_line_up_against_an_exact_visibility_graph(seed, monkeypatch):
    random = Random(seed)
    side = random.choice([4, 6, 8])
    obstacles, boundary = crowded(random, side, random.randint(2, side))
    exact, world = ExactPolygons(obstacles, boundary), PolygonMap(obstacles, boundary)
    # Turned, the same points touch and line up only to within rounding. This mesh is cut up, too.
    moved = mover(cmath.rect(1, random.random()), random.choice([0, 4e5 + 5e6j]))
    monkeypatch.setattr(free_space, "VERTICES_A_PIECE", 3)
    turned = PolygonMap(map(moved, obstacles), boundary and moved(boundary))

    for _ in range(8):
        start, goal = (awkward_point(random, obstacles, side) for _ in range(2))
        shortest = exact.shortest(start, goal)
        status = "found" if shortest < math.inf else "unreachable"
        status = status if exact.sectors(goal) else "goal-blocked"
        status = status if exact.sectors(start) else "start-blocked"
        result, other = world.find(start, goal), turned.find(*moved([start, goal]))
        assert (result.status, result.cost) == (status, pytest.approx(shortest, 1e-12))
        assert (other.status, other.cost) == (status, pytest.approx(shortest, abs=1e-7))
        if result and start != goal:
            bends = [tuple(map(Fraction, point)) for point in result.waypoints[1:-1]]
            assert exact.length_of([start, *bends, goal]) == pytest.approx(shortest, 1e-12)


def test_published_lengths_on_a_game_map():
    """The benchmark checks all 2,000."""
    world = PolygonMap([], read_mesh(shared_file("data/mesh/scene_mp_2p_01.mesh")))
    queries = read_queries(shared_file("data/mesh/scene_mp_2p_01.mesh.scen"))
    for start, goal, length in queries[::50]:
        assert world.find(start, goal).cost == pytest.approx(length, 1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_a_round_unit_keeps_its_distance_and_takes_little_more(seed):
    random = Random(seed)
    rings, radius = crowded(random, 14, 7)[0], random.choice([0.1, 0.25, 0.5, 1])
    obstacles = [*map(shapely.Polygon, rings), shapely.LineString([(3, 2), (9, 4), (8, 9)])]
    boundary = shapely.box(-3, -3, 17, 17)
    world = PolygonMap(obstacles, boundary, radius=radius)
    wider = PolygonMap(shapely.buffer(obstacles, 1.03 * radius), boundary.buffer(-1.03 * radius))
    for _ in range(8):
        start, goal = ((random.randint(-3, 17), random.randint(-3, 17)) for _ in range(2))
        points = world.find(start, goal, closest=True).waypoints
        route = shapely.LineString([points[0], *points])
        assert boundary.contains(route)
        assert shapely.distance(route, [*obstacles, boundary.exterior]).min() >= radius - 1e-9
        assert world.find(start, goal).cost <= wider.find(start, goal).cost + 1e-9


def test_a_unit_passes_a_door_just_wider_than_itself_and_may_stand_against_a_wall():
    walls, room = [box(0, 40, 32, 56), box(48, 40, 96, 56)], box(0, 0, 96, 96)
    assert PolygonMap(walls, room, radius=7.99).find((16, 16), (80, 80)).found
    world = PolygonMap(walls, room, radius=8)
    assert world.find((16, 16), (80, 80)).status == "unreachable"
    assert world.find((8, 32), (88, 32)).waypoints == [(8, 32), (88, 32)]
    assert "radius" in world.find((8, 32.1), (88, 32)).reason


def test_closest_ends_as_near_as_it_can_and_begins_outside():
    pen = shapely.box(10, 0, 20, 10) - shapely.box(11, 1, 19, 9)
    world = PolygonMap([box(2, 0, 6, 10), pen])
    on_rock, in_pen = (world.find((8, 5), goal, closest=True) for goal in ((5, 4), (12, 5)))
    assert (on_rock.status, on_rock.waypoints) == ("partial", [(8, 5), (6, 4)])
    assert (in_pen.status, in_pen.waypoints) == ("partial", [(8, 5), (10, 5)])
    assert in_pen.reason == world.find((8, 5), (12, 5)).reason
    from_rock = world.find((5, 4), (8, 4), closest=True)
    assert (from_rock.status, from_rock.waypoints) == ("found", [(6, 4), (8, 4)])
    # The middle of a wall is as near one side as the other.
    assert [world.find((x, 5), (4, 5), closest=True).cost for x in (0, 8)] == [2, 2]


def test_closest_where_the_unit_fits_nowhere():
    result = find_polygon_path([], (1, 1), (2, 2), box(0, 0, 3, 3), radius=2, closest=True)
    assert result.status == "start-blocked"


def test_shapely_geometries_with_holes_and_lines():
    moat = shapely.box(0, 0, 9, 9) - shapely.box(1, 1, 8, 8)
    world = PolygonMap(shapely.GeometryCollection([moat, shapely.LineString([(4, 0), (4, 6)])]))
    assert world.find(shapely.Point(1, 2), (7, 2)).cost == pytest.approx(10)
    assert world.find((1, 2), (-1, 2)).status == "unreachable"
    assert PolygonMap([], moat).find((1, 4), (8, 4)).cost == 13


def test_a_slit_in_a_boundary_is_a_wall_however_thin():
    room = [(0, 0), (5, 0), (5, 4), (5 + 1e-12, 4), (5 + 1e-12, 0), (9, 0), (9, 9), (0, 9)]
    assert find_polygon_path([], (2, 0), (8, 0), room).cost == pytest.approx(10)


def test_without_a_boundary_the_ends_may_be_anywhere():
    world = PolygonMap([ROCK])
    assert world.find((-1e6, 0), (8, 0)).waypoints == [(-1e6, 0), (3, -1), (5, -1), (8, 0)]
    assert world.find((0, 0), (8, 0)).waypoints == [(0, 0), (3, -1), (5, -1), (8, 0)]
    space = world.space
    assert world.find((8, 0), (1e6, 1e6)).found
    assert world.space is space  # it grew on every side


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_any_scale(scale):
    result = find_polygon_path([np.multiply(ROCK, scale)], (0, 0), (8 * scale, 0))
    assert result.cost / scale == pytest.approx(2 + 2 * math.hypot(3, 1))


def test_a_trace_lists_what_was_expanded_and_changes_nothing():
    world = PolygonMap([ROCK])
    traced = world.find((0, 0), (8, 0), trace=True)
    nodes = traced.trace.expansions()
    assert traced == world.find((0, 0), (8, 0))
    assert (nodes[0], nodes[-1], len(nodes)) == ((0, 0), (8, 0), traced.stats.expanded)
    assert "(0, 0) sees (3, -1) to (" in str(traced.trace.table())


def test_a_map_can_be_sent_to_another_process():
    world = PolygonMap(rocks(100)[0])
    assert pickle.loads(pickle.dumps(world)).find((0, 0), (900, 900)) == world.find(
        (0, 0), (900, 900)
    )


def test_no_public_name_needs_shapely_until_polygons_are_used():
    program = "import sys; sys.modules['shapely'] = None; from pathcore import *; draw(Grid(2, 2))"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_concave_obstacle_and_a_concave_boundary():
    cup = [(0, 0), (6, 0), (6, 6), (0, 6), (0, 5), (5, 5), (5, 1), (0, 1), (0, 0)]
    assert find_polygon_path([cup], (4, 2), (7, 2)).waypoints[1:-1] == [(0, 1), (0, 0), (6, 0)]
    inside = find_polygon_path([], (1, 0.5), (1, 5.5), boundary=cup)
    assert inside.waypoints[1:-1] == [(5, 1), (5, 5)]


def test_a_tip_that_rests_on_an_edge_closes_the_gap():
    slope, tip = [(0, 0), (3, 0), (3, 0.9)], [(1, 0.1 + 0.2), (1, 5), (0.9, 5)]
    assert find_polygon_path([slope, tip], (0.5, 0.4), (1.5, 0.6)).cost > 5


def test_ends_may_lie_on_an_obstacle_but_not_in_one():
    area = PolygonMap([box(0, 0, 2, 2), box(2, 0, 4, 2)], boundary=box(-5, -5, 5, 5))
    on_outline = {(0, 0): 0, (1, 0): 1, (2, 0): 2, (4, 1): 5}
    for a, b in combinations(on_outline, 2):
        assert area.find(a, b).cost == area.find(b, a).cost == on_outline[b] - on_outline[a]
    assert area.find((0, 0), (2, 2)).cost == 4
    assert area.find((0, 0), (0, 0)).waypoints == [(0, 0)]
    for blocked in ((1, 1), (2, 1), (9, 9)):
        assert area.find(blocked, (0, 0)).status == "start-blocked"
        assert area.find((0, 0), blocked).status == "goal-blocked"


def test_no_obstacles():
    assert find_polygon_path([], (0, 0), (3, 4)).cost == 5


@pytest.mark.parametrize(
    ("obstacles", "message"),
    [
        (None, "list of polygons"),
        (box(0, 0, 1, 1), "two finite numbers"),
        ([[(0, 0), (1, math.nan), (1, 1)]], "two finite numbers"),
        ([[(0, 0), (1, 1), (0, 0)]], "fewer than three"),
        ([[(0, 0), (1, 1), (2, 2)]], "touches itself"),
        ([shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 3)])], "index 0 crosses"),
        ([box(0, 0, 1, 1), [(0, 0), (2, 2), (2, 0), (0, 3)]], "index 1 crosses"),
    ],
)
def test_bad_polygons_are_named(obstacles, message):
    with pytest.raises(InputError, match=message):
        find_polygon_path(obstacles, (5, 5), (6, 6))


def test_too_many_vertices_are_refused():
    with pytest.raises(UnsupportedError, match="150,004 vertices, and the limit is 150,000"):
        PolygonMap([box(0, 0, 1, 1)] * 37_501)


def test_too_many_crossings_are_refused(monkeypatch):
    bars = [box(0, 1, 9, 2), box(0, 3, 9, 4), box(1, 0, 2, 9), box(3, 0, 4, 9)]
    monkeypatch.setattr(polygons, "MAX_CROSSINGS", 16)
    assert PolygonMap(bars).find((0, 0), (2.5, 2.5)).status == "unreachable"
    with pytest.raises(UnsupportedError, match="cross more than the limit of 16 times"):
        PolygonMap([*bars, box(5, 0, 6, 9)])
