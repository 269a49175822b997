import math

import numpy as np
from hypothesis import given

from pathcore import Grid
from pathcore.formats.endpoints import distant_pair, scene_on
from tests.maps import problems
from tests.oracle import costs_from


@given(problems(["never", "pointy-odd", "flat-even"], max_side=7))
def test_the_pair_is_joined_and_far_apart_in_the_largest_region(problem):
    def region(cell):
        return np.argwhere(costs_from(problem.costs, problem.rule, cell) < math.inf)[:, ::-1]

    start, goal = distant_pair(problem.grid)
    cells = region(start).tolist()
    assert list(goal) in cells
    assert len(cells) >= max(len(region(problem.start)), len(region(problem.goal)))
    assert 2 * math.dist(start, goal) >= max(math.dist(a, b) for a in cells for b in cells)


def test_a_missing_end_is_put_where_the_given_one_can_reach():
    grid = Grid.from_text("...#.....")
    assert scene_on(grid, start=(0, 0)).goal == (2, 0)
    assert scene_on(grid, goals=[(2, 0)]).start == (0, 0)


def test_a_map_of_walls_gets_its_corners():
    assert distant_pair(Grid.from_text("##\n##")) == ((0, 0), (1, 1))
