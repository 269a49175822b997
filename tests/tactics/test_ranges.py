import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathcore import Grid, InputError
from pathcore.api.catalogue import ANY_RULE
from pathcore.tactics.ranges import movement_range, unit_range
from pathcore.tactics.units import Unit
from pathcore.world.terrain import FLIER
from tests import oracle
from tests.maps import cells_of, problems


@given(problems(ANY_RULE, max_side=32), st.sampled_from([0, 1.05, 4.05, 30.05]), st.data())
def test_range_is_the_oracles(problem, budget, data):
    allies, enemies = (
        set(data.draw(st.lists(cells_of(problem.grid), max_size=5))) - {problem.start}
        for _ in range(2)
    )
    costs = problem.costs
    for x, y in enemies:
        costs[y, x] = math.inf
    best = oracle.costs_from(costs, problem.rule, problem.start)
    expected = {(x, y): best[y, x] for y, x in np.argwhere(best <= budget) if (x, y) not in allies}

    blue = movement_range(
        problem.grid, problem.start, budget, allies=allies, enemies=enemies, **problem.options
    )
    assert dict(blue) == pytest.approx(expected)
    for cell, cost in blue.items():
        path = blue.path_to(cell)
        assert (path[0], path[-1]) == (problem.start, cell)
        assert oracle.walk_cost(costs, problem.rule, path) == pytest.approx(cost)


def test_rounding_does_not_cost_a_tile():
    assert (3, 0) in movement_range(Grid.from_costs([[0.1] * 5]), (0, 0), 0.3)


def test_a_flier_crosses_water_but_not_walls_or_enemies():
    grid = Grid.from_text(".w~.#.\n##.###")
    flier = Unit((0, 0), budget=9, movement=FLIER)
    blue = unit_range(grid, flier, [flier, Unit((2, 1), "enemy"), Unit((1, 0))])
    assert blue == {(0, 0): 0, (2, 0): 2, (3, 0): 3}


def test_out_of_range_is_refused():
    with pytest.raises(InputError, match="out of range"):
        movement_range(Grid(5, 5), (0, 0), 2).path_to((2, 1))


@pytest.mark.parametrize("budget", [-1, math.nan, "3"])
def test_bad_budget(budget):
    with pytest.raises(InputError, match="budget"):
        movement_range(Grid(2, 2), (0, 0), budget)
