import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import Grid, InputError, Pathfinder, UnsupportedError, find_path
from pathcore.api.catalogue import ANY_RULE
from pathcore.api.field import THROUGH_PORTAL, distance_field, field_slices
from pathcore.core.slices import drain
from pathcore.fast.flood import Flood
from pathcore.world.rules import DIRECTIONS
from tests import oracle
from tests.api.test_interrupts import run_to_a_new_line
from tests.large_maps import START, goals_on, grid_and_options
from tests.maps import cells_of, problems
from tests.ruled_maps import FEATURES, ruled_maps


def costs_to(costs, rule, goals):
    """The oracle's field: a search of the reversed steps, from a node joined to every goal."""
    height, width = costs.shape
    edges = [
        (to_y * width + to_x, y * width + x, cost)
        for y, x in np.ndindex(costs.shape)
        for (to_x, to_y), cost in oracle.steps_from(costs, rule, (x, y))
    ]
    edges += [(costs.size, y * width + x, 1) for x, y in set(goals) if costs[y, x] < math.inf]
    return oracle.shortest_from(edges, costs.size + 1, costs.size)[:-1].reshape(height, width) - 1


def assert_sound(field, costs, rule, goals):
    np.testing.assert_allclose(field.costs, costs_to(costs, rule, goals), rtol=1e-12)
    for y, x in np.ndindex(costs.shape):
        step = field.next_step((x, y))
        if step is None:
            assert field.directions[y, x] == -1
            assert (x, y) in goals or field.costs[y, x] == math.inf
        else:
            assert DIRECTIONS[field.directions[y, x]] == (step[0] - x, step[1] - y)
            onward = oracle.step_cost(costs, rule, (x, y), step) + field.costs[step[1], step[0]]
            assert math.isclose(onward, field.costs[y, x])


@given(problems(ANY_RULE), st.data())
def test_small_fields_match_the_oracle(problem, data):
    goals = data.draw(st.lists(cells_of(problem.grid), min_size=1, max_size=3))
    field = distance_field(problem.grid, goals, **problem.options)
    assert_sound(field, problem.costs, problem.rule, goals)
    path, (x, y) = field.path_from(problem.start), problem.start
    if field.costs[y, x] == math.inf:
        assert path == []
    else:
        assert path[0] == problem.start
        assert path[-1] in goals
        assert oracle.walk_cost(problem.costs, problem.rule, path) == pytest.approx(
            field.costs[y, x]
        )


@pytest.mark.parametrize("rule", ["never", "clear", "always", "flat-odd"])
@pytest.mark.parametrize("palette", [[1], [0.01, 1, 1, 3, 70]], ids=["uniform", "mixed"])
def test_fields_wide_enough_for_waves_match_the_oracle(rule, palette):
    random = np.random.default_rng(3)
    costs = np.where(random.random((60, 70)) < 0.15, math.inf, random.choice(palette, (60, 70)))
    goals = [(30, 30), (31, 33), (5, 50)]
    grid, options = (
        (Grid.from_costs(costs, rule), {})
        if "-" in rule
        else (Grid.from_costs(costs), {"diagonals": rule})
    )
    assert_sound(distance_field(grid, goals, **options), costs, rule, goals)


def test_steps_too_cheap_to_change_a_sum_make_no_loop():
    costs = np.full((60, 60), 1e-30)
    costs[30, 30] = 1
    field = distance_field(Grid.from_costs(costs), (30, 30))
    assert field.path_from((0, 59))[-1] == (30, 30)


@pytest.mark.parametrize(
    "options",
    [{"size": 2}, {"movement": "flier"}, {"blocked": [(3, 2)]}, {"extra_costs": {(3, 2): 0.5}}],
)
def test_options_price_routes_as_find_path_does(options):
    grid = Grid.from_text("...w...\n...w...\n.......\n...~...")
    cost = distance_field(grid, (5, 0), **options).costs[0, 0]
    assert cost == pytest.approx(find_path(grid, (0, 0), (5, 0), "dijkstra", **options).cost)
    assert cost != pytest.approx(distance_field(grid, (5, 0)).costs[0, 0])


def assert_true_of(made, field, goals, max_cost=math.inf):
    """`goals` maps each to its starting value."""
    expected = np.min([made.world.costs_to(goal) + value for goal, value in goals.items()], axis=0)
    expected[expected > max_cost] = math.inf
    np.testing.assert_allclose(field.costs, expected, rtol=1e-11, atol=1e-11)
    for x, y in made.world.cells:
        if (step := field.next_step((x, y))) is None:
            assert field.costs[y, x] in (math.inf, goals.get((x, y)))
        else:
            onward = made.world.step_cost((x, y), step) + field.costs[step[::-1]]
            assert onward == pytest.approx(field.costs[y, x])
            direction = field.directions[y, x]
            if direction == THROUGH_PORTAL:
                assert field.portal_steps[x, y] == step
            else:
                assert DIRECTIONS[direction] == (step[0] - x, step[1] - y)


@given(ruled_maps(features=(*FEATURES, "size")), st.sampled_from([math.inf, 6.54321]))
def test_starting_values_and_a_max_cost_under_step_rules_and_edits(made, max_cost):
    goals = {made.goal: 0, made.any_cell(): made.pick([-2.5, 3])}
    field = distance_field(made.grid, goals, max_cost=max_cost, **made.options)
    for _ in range(3):
        assert_true_of(made, field, goals, max_cost)
        made.edit()
        made.edit()


@settings(max_examples=8)
@given(ruled_maps(max_side=6))
def test_a_fleeing_field_starts_each_cell_at_a_multiple_of_its_cost(made):
    field = distance_field(made.grid, made.goal, **made.options)
    fleeing = field.fleeing()
    for _ in range(2):
        costs = field.costs
        values = {(x, y): -1.2 * costs[y, x] for x, y in made.world.cells if costs[y, x] < math.inf}
        assert_true_of(made, fleeing, values or {made.goal: 0})
        made.edit()


@pytest.mark.parametrize("kind", ["blocks", "patches"])
@pytest.mark.parametrize("options", [{}, {"blocked": [(40, 41)], "uphill_cost": 2}])
def test_repairs_of_every_size_end_as_a_fresh_field_does(kind, options):
    grid, _ = grid_and_options(kind, "clear")
    grid.set_heights(np.indices(grid.costs.shape).sum(axis=0) % 7 / 4)
    grid.add_portal((1, 4), max(goals_on(kind, "clear", 15), key=sum), cost=20)
    field = distance_field(grid, START, **options)
    for far in goals_on(kind, "clear", 8):
        route = field.path_from(far)
        for cell, brush in itertools.product(route[:-1:20], ("wall", "road")):
            grid.paint(cell, brush)
            fresh = distance_field(grid, START, **options)
            np.testing.assert_allclose(field.costs, fresh.costs, rtol=1e-11)
        cost = Pathfinder(grid, **options).current_graph().path_cost
        route = list(map(field.by_index()[0].index, field.path_from(far)))
        assert not route or cost(route) == pytest.approx(field.costs[far[::-1]])


def test_it_follows_edits_while_arrays_handed_out_stay_as_they_were():
    grid = Grid(5, 2)
    field = distance_field(grid, (0, 0), diagonals="never")
    costs, directions = field.costs, field.directions
    grid.paint((1, 0), "wall")
    assert field.path_from((2, 0)) == [(2, 0), (2, 1), (1, 1), (0, 1), (0, 0)]
    assert (costs[0, 2], field.costs[0, 2]) == (2, 4)
    assert (directions[0, 2], field.directions[0, 2]) == (6, 4)
    assert pickle.loads(pickle.dumps(field)).costs.tolist() == field.costs.tolist()


def test_a_sliced_field_finishes_though_the_map_is_edited_at_every_slice():
    grid, _ = grid_and_options("patches", "clear")
    slices = sum(1 for _ in field_slices(grid, START))
    field, cells = distance_field(grid, START, lazy=True), iter(goals_on("patches", "clear", 999))
    for count in range(3 * slices):
        if count < slices:
            grid.paint(next(cells), 1.5)
        field.advance(seconds=0)
    assert any(field.advance(seconds=0) for _ in range(slices))
    np.testing.assert_allclose(field.costs, distance_field(grid, START).costs, rtol=1e-11)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_an_exception_at_any_line_of_a_repair_leaves_the_field_true():
    tried = set()
    while True:
        grid = Grid(4, 2)
        field = distance_field(grid, (0, 0), diagonals="never")
        grid.paint((1, 0), "wall")
        was_interrupted = run_to_a_new_line(lambda field=field: field.costs, tried)
        assert field.costs.tolist() == [[0, math.inf, 4, 5], [1, 2, 3, 4]]
        if not was_interrupted:
            break
    assert len(tried) > 100


@pytest.mark.parametrize("outward", [False, True])
def test_a_flood_expands_each_cell_a_few_times_whatever_the_costs(outward):
    costs = 10 ** np.random.default_rng(1).uniform(-3, 6, (150, 150))
    graph = Pathfinder(Grid.from_costs(costs)).current_graph()
    flood = Flood(graph, outward)
    drain(flood.begin([graph.index((75, 75))]))
    drain(flood.run())
    assert flood.expansions < 6 * costs.size
    ends = [(75, 75), (0, 3)][:: 1 if outward else -1]
    expected = find_path(Grid.from_costs(costs), *ends, "dijkstra").cost
    assert flood.costs[graph.index((0, 3))] == pytest.approx(expected, rel=1e-9)


@given(ruled_maps(features=(*FEATURES, "size"), max_side=7))
def test_it_equals_a_fresh_field_after_any_edit_under_any_options(made):
    cell = made.any_cell
    extra_costs = {cell(): made.pick([0.3, 5]) for _ in range(6)}
    options = made.options | {"extra_costs": extra_costs, "blocked": [cell()]}
    field = distance_field(made.grid, made.goal, **options)
    for _ in range(12):
        made.edit()
        made.grid.paint(made.pick(list(extra_costs)), made.pick(made.palette))
        fresh = distance_field(made.grid.copy(), made.goal, **options)
        np.testing.assert_allclose(field.costs, fresh.costs, rtol=1e-11)


def test_an_edit_that_shows_only_under_an_extra_cost():
    grid = Grid(6, 2)
    grid.paint((2, 0), 3)
    field = distance_field(grid, (4, 0), size=2, extra_costs={(2, 1): 5})
    grid.paint((2, 1), 2)
    assert field.costs[0, 0] == 7 + 7 + 1 + 1


def test_bad_input():
    with pytest.raises(InputError, match="empty"):
        distance_field(Grid(3, 3), [])
    with pytest.raises(InputError, match="outside"):
        distance_field(Grid(3, 3), (0, 0)).next_step((-1, 0))
    with pytest.raises(InputError, match="starting value"):
        distance_field(Grid(3, 3), {(0, 0): math.nan})
    with pytest.raises(InputError, match="no option 'smooth'"):
        distance_field(Grid(3, 3), (0, 0), smooth=True)
    with pytest.raises(UnsupportedError, match="size"):
        distance_field(Grid(3, 3, "flat-odd"), (0, 0), size=2)
