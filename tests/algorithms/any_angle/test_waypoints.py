import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import Grid, UnsupportedError, find_path
from pathcore.api.catalogue import WITH_DIAGONALS
from tests import exact_geometry, oracle
from tests.maps import cells_of, problems


@given(problems(WITH_DIAGONALS), st.data())
def test_the_cheapest_route_through_the_users_waypoints(problem, data):
    placed = data.draw(st.lists(cells_of(problem.grid), min_size=1, max_size=8))
    ends, costs, rule = (problem.start, problem.goal), problem.costs, problem.rule
    result = find_path(problem.grid, *ends, "waypoints", waypoints=placed, diagonals=rule)
    best = exact_geometry.shortest_among(
        [*ends, *placed], lambda *line: exact_geometry.walk(costs, rule, line)
    )
    assert result.cost == pytest.approx(best)
    assert result.status == ("found" if best < math.inf else "gave-up")


@settings(max_examples=150)
@given(problems(["clear"], mixed_costs=False, max_side=20))
def test_automatic_waypoints_never_lose_to_the_grid(problem):
    best = oracle.optimum(problem.costs, "clear", problem.start, problem.goal)
    assert find_path(problem.grid, problem.start, problem.goal, "waypoints").cost <= best + 1e-9


def test_waypoints_that_do_not_connect_say_so_and_none_means_automatic():
    grid, ends = Grid.from_text("S#G\n...\n..."), ((0, 0), (2, 0))
    result = find_path(grid, *ends, "waypoints", waypoints=[(0, 2), (1, 0)])
    assert result.status == "gave-up"
    assert "waypoints do not connect" in result.reason
    assert result.stats.details == {"nodes": 1, "grid cells": 8, "blocked waypoints": 1}
    assert find_path(grid, *ends, "waypoints", waypoints=[]).cost == 4


def test_too_many_waypoints_are_refused():
    placed = [(x, y) for x in range(40) for y in range(40)]
    with pytest.raises(UnsupportedError, match="limit is 1,000"):
        find_path(Grid(40, 40), (0, 0), (1, 1), "waypoints", waypoints=placed)
