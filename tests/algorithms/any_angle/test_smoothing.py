import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given

from pathcore import ALGORITHMS, Grid, find_path, load
from pathcore.api.catalogue import WITH_DIAGONALS
from tests import exact_geometry
from tests.maps import problems
from tests.oracle import World, shared_file
from tests.ruled_maps import ruled_map


def check_smoothing(problem, name, turn_cost=0.0):
    costs, rule = problem.costs, problem.rule
    asked = problem.grid, problem.start, problem.goal, name
    options = {"diagonals": rule, "turn_cost": turn_cost, "max_expansions": 400}
    raw = find_path(*asked, **options)
    smooth = find_path(*asked, **options, smooth=True)
    assert smooth.status == raw.status
    if not raw.found or raw.cost == 0:
        assert (smooth.cost, smooth.cells) == (raw.cost, raw.cells)
        return
    assert smooth.cost <= raw.cost * (1 + 1e-12)
    exact_geometry.assert_legal_any_angle(costs, rule, smooth, turn_cost)
    points = smooth.waypoints
    for a, b, c in zip(points, points[1:], points[2:], strict=False):
        bent = exact_geometry.walk(costs, rule, [a, b, c]) + turn_cost
        assert name == "visibility" or exact_geometry.walk(costs, rule, [a, c]) > bent * (1 - 1e-9)


@pytest.mark.parametrize("name", ["auto", "bounce", "dfs", "greedy", "theta", "waypoints"])
@given(problem=problems(WITH_DIAGONALS))
def test_legal_no_costlier_and_nothing_left_to_skip(name, problem):
    check_smoothing(problem, name)


@given(problem=problems(WITH_DIAGONALS, mixed_costs=False))
def test_bends_on_corners_are_left_alone(problem):
    check_smoothing(problem, "visibility")


@given(problem=problems(WITH_DIAGONALS))
def test_turns_are_still_paid_for(problem):
    check_smoothing(problem, "astar", turn_cost=0.75)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_any_algorithm_can_be_smoothed_and_its_raw_path_is_drawn(name):
    grid, ends = Grid(9, 4), ((0, 0), (8, 3))
    result = find_path(grid, *ends, name, smooth=True, trace=True)
    assert (result.waypoints, result.cost) == (list(ends), pytest.approx(math.hypot(8, 3)))
    (drawn,) = [shape for shape in result.trace.shapes if shape.label == "raw path"]
    raw = find_path(grid.copy(), *ends, name, trace=True)
    assert drawn.coordinates.tolist() == [list(point) for point in raw.waypoints]


def test_a_shortcut_through_a_swamp_is_not_taken():
    grid = Grid.from_text("S~~~G\n.....")
    result = find_path(grid, (0, 0), (4, 0), smooth=True)
    assert result.cost == pytest.approx(2 + 2 * math.sqrt(2))


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if ALGORITHMS[name].mixed_costs])
def test_a_line_along_a_row_costs_what_the_steps_do(name):
    for smooth in (False, True):
        grid = Grid.from_text("9..")
        assert find_path(grid, (2, 0), (0, 0), name, smooth=smooth).cost == pytest.approx(10)
        assert find_path(grid, (0, 0), (2, 0), name, smooth=smooth).cost == pytest.approx(2)


@pytest.mark.parametrize("seed", range(120))
def test_smoothing_keeps_the_rules_on_steps(seed):
    made = ruled_map(seed, WITH_DIAGONALS, ("portals", "fences", "cliffs", "slopes", "size"))
    asked = made.grid, made.start, made.goal, made.pick(["astar", "dfs", "bfs"])
    radius = made.pick([0, 0, 0.3, 0.5])
    rule = "clear" if radius else made.world.rule
    raw = find_path(*asked, **made.options | {"diagonals": rule})
    smooth = find_path(*asked, **made.options, smooth=True, radius=radius)
    assert (smooth.status, smooth.cost <= raw.cost) == (raw.status, True)
    if smooth.found:
        exact_geometry.assert_keeps_the_rules(replace(made.world, rule=rule), smooth, radius)


def test_each_leg_between_portals_is_straightened():
    grid = Grid.from_text("....#....\n....#....")
    grid.add_portal((3, 1), (5, 0), cost=2)
    result = find_path(grid, (0, 0), (8, 1), smooth=True, turn_cost=5)
    assert result.waypoints == [(0, 0), (3, 1), (5, 0), (8, 1)]
    assert result.cost == pytest.approx(2 + 2 * math.sqrt(10))


@pytest.mark.parametrize("name", ["visibility", "quadtree", "waypoints"])
@given(problem=problems(["clear"], mixed_costs=False))
def test_lines_drawn_for_a_point_are_given_room(name, problem):
    result = find_path(problem.grid, problem.start, problem.goal, name, smooth=True, radius=0.4)
    if result.found:
        exact_geometry.assert_keeps_the_rules(World(problem.costs), result, 0.4)


@pytest.mark.parametrize("name", ["auto", "theta", "lazy-theta"])
def test_a_round_unit_clips_no_wall_of_a_real_level(name):
    level = shared_file("data/tiled/orthogonal-outside.tmx")
    grid = load(level, mapping={"layer:Fringe": "wall", "other": "ignore"}).grid
    world, random = World(grid.costs), Random(1)
    open_cells = [cell for cell in world.cells if grid.cost_at(cell) < math.inf]
    clipped = {0: 0, 0.375: 0}
    for ends in [random.sample(open_cells, 2) for _ in range(12)]:
        for radius in clipped:
            route = find_path(grid, *ends, name, smooth=name == "auto", radius=radius).waypoints
            room = (exact_geometry.squared_clearance(world, *leg) for leg in pairwise(route))
            clipped[radius] += min(room, default=1) < 0.375**2
    assert clipped[0] > 2
    assert clipped[0.375] == 0
