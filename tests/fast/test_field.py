import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathcore import Grid, InputError, UnsupportedError, find_path
from pathcore.api.catalogue import ANY_RULE
from pathcore.api.field import distance_field, field_slices
from pathcore.core.query import drain
from pathcore.world.rules import DIRECTIONS
from tests import oracle
from tests.maps import cells_of, problems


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


def test_an_edit_between_slices_starts_it_again_and_a_later_one_changes_nothing():
    grid = Grid(80, 80)
    slices = field_slices(grid, (0, 0))
    next(slices)
    grid.paint([(1, 0), (1, 1)], "wall")
    field = drain(slices)
    grid.paint((0, 1), "wall")
    assert field.costs[0, 2] == 6
    assert len(field.path_from((2, 0))) == 7


def test_bad_input():
    with pytest.raises(InputError, match="empty"):
        distance_field(Grid(3, 3), [])
    with pytest.raises(InputError, match="outside"):
        distance_field(Grid(3, 3), (0, 0)).next_step((-1, 0))
    with pytest.raises(UnsupportedError, match="size"):
        distance_field(Grid(3, 3, "flat-odd"), (0, 0), size=2)
