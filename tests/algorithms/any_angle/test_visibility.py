import math

import numpy as np
import pytest
from hypothesis import given, settings

from pathcore import Grid, UnsupportedError, find_path
from pathcore.api.catalogue import WITH_DIAGONALS
from tests import exact_geometry
from tests.maps import problems


@settings(max_examples=80)
@given(problems(WITH_DIAGONALS, mixed_costs=False, max_side=9))
def test_it_is_the_shortest_route_of_all(problem):
    ends = problem.start, problem.goal
    result = find_path(problem.grid, *ends, "visibility", **problem.options)
    assert result.cost == pytest.approx(
        exact_geometry.shortest_with_grazing(problem.costs, problem.rule, *ends)
    )


@pytest.mark.parametrize(
    ("rule", "cost"), [("clear", math.inf), ("corner", math.inf), ("always", 3)]
)
def test_it_slips_between_touching_walls_only_where_the_rule_allows(rule, cost):
    grid = Grid.from_text("S.##\n..##\n##..\n##.G")
    result = find_path(grid, (0, 0), (3, 3), "visibility", diagonals=rule)
    assert result.cost == pytest.approx(cost * math.sqrt(2))


def test_it_grazes_a_corner():
    result = find_path(Grid.from_text("S#\n.G"), (0, 0), (1, 1), "visibility")
    assert (result.waypoints, result.cost) == ([(0, 0), (1, 1)], pytest.approx(math.sqrt(2)))


def test_what_it_cannot_honour_is_refused_in_favour_of_theta():
    noise = Grid.from_costs(np.random.default_rng(0).random((256, 256)) > 0.2)
    noise.paint([(0, 0), (9, 9)], "ground")
    with pytest.raises(UnsupportedError, match=r"corners.*Use theta"):
        find_path(noise, (0, 0), (9, 9), "visibility")
    with pytest.raises(UnsupportedError, match="Use theta"):
        find_path(Grid.from_text("S~G"), (0, 0), (2, 0), "visibility")


def test_a_large_graph_is_not_searched_for_a_goal_that_is_walled_in():
    grid = Grid(99, 99)
    grid.paint([(x, y) for x in range(1, 99, 3) for y in range(1, 99, 3)], "wall")
    grid.paint([(97, 98), (98, 97)], "wall")
    result = find_path(grid, (0, 0), (98, 98), "visibility")
    assert (result.status, result.stats.expanded) == ("unreachable", 0)
