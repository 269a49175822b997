import cmath
import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import InputError, UnsupportedError, find_path
from pathcore.api.polygons import PolygonMap, find_polygon_path
from tests import exact_geometry
from tests.maps import problems


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


@settings(max_examples=120)
@given(problems(["clear"], mixed_costs=False), st.sampled_from([0, 0.3, 2.0]), st.booleans())
def test_a_grid_as_touching_squares_turned_and_moved_gives_the_grids_answer(problem, angle, is_far):
    scale, origin = 0.7, 4e5 + 5e6j if is_far else 0

    def moved(points):
        turned = (complex(*point) * cmath.rect(scale, angle) + origin for point in points)
        return [(point.real, point.imag) for point in turned]

    grid, walls = problem.grid, np.argwhere(problem.costs == math.inf).tolist()
    squares = [moved(box(x - 0.5, y - 0.5, x + 0.5, y + 0.5))[:: 1 - x % 2 * 2] for y, x in walls]
    boundary = moved(box(-0.5, -0.5, grid.width - 0.5, grid.height - 0.5))
    result = find_polygon_path(squares, *moved([problem.start, problem.goal]), boundary)
    expected = find_path(grid, problem.start, problem.goal, "visibility")
    assert result.cost == pytest.approx(expected.cost / problem.palette[0] * scale)


def enters(a, b, triangle):
    """Whether a line has any length strictly inside a triangle, by clipping it exactly."""
    a, b, *corners = map(exact_geometry.exact, (a, b, *triangle))
    begin, end = 0, 1
    for turn in range(3):
        p, q, r = corners[turn:] + corners[:turn]
        at_a, at_b, inside = (
            (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]) for x, y in (a, b, r)
        )
        at_a, at_b = at_a * inside, at_b * inside
        if at_a <= 0 and at_b <= 0:
            return False
        if at_a < at_b:
            begin = max(begin, at_a / (at_a - at_b))
        elif at_b < at_a:
            end = min(end, at_a / (at_a - at_b))
    return begin < end


@pytest.mark.parametrize("seed", range(20))
def test_overlapping_triangles_against_trying_every_pair(seed):
    random = np.random.default_rng(seed)
    triangles = (random.uniform(3, 7, (5, 1, 2)) + random.uniform(-3, 3, (5, 3, 2))).tolist()
    ends = (0, random.uniform(3, 7)), (random.uniform(5, 10), random.uniform(3, 7))

    def length(a, b):
        return math.inf if any(enters(a, b, shape) for shape in triangles) else math.dist(a, b)

    result = PolygonMap(triangles).find(*ends)
    corners = [corner for triangle in triangles for corner in triangle]
    assert result.cost == pytest.approx(exact_geometry.shortest_among([*ends, *corners], length))
    if result.found:
        assert result.cost == pytest.approx(sum(length(*leg) for leg in pairwise(result.waypoints)))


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
        ([box(0, 0, 1, 1), [(0, 0), (2, 2), (2, 0), (0, 3)]], "index 1 crosses"),
    ],
)
def test_bad_polygons_are_named(obstacles, message):
    with pytest.raises(InputError, match=message):
        find_polygon_path(obstacles, (5, 5), (6, 6))


def test_too_many_vertices_are_refused():
    with pytest.raises(UnsupportedError, match="limit is 2,000"):
        PolygonMap([box(2 * x, 0, 2 * x + 1, 1) for x in range(501)])
