import math

import numpy as np
from hypothesis import given

from pathcore import Grid, find_path
from tests.maps import problems


def split(costs, x, y, side):
    """The passable leaves, by splitting from the top down."""
    square = costs[y : y + side, x : x + side]
    if square.shape == (side, side) and square.min() == square.max():
        return {(x, y, side, side)} if square.max() < math.inf else set()
    half = side // 2
    parts = [(x + dx, y + dy) for dx in (0, half) for dy in (0, half)] if square.size else []
    return set().union(*(split(costs, *part, half) for part in parts))


@given(problems(["clear"], max_side=30))
def test_the_squares_are_the_largest_of_one_terrain(problem):
    grid = problem.grid.resized(problem.grid.width + 9, problem.grid.height + 5)
    result = find_path(grid, problem.start, (grid.width - 1, 0), "quadtree", trace=True)
    (boxes,) = [shape.coordinates for shape in result.trace.shapes if shape.form == "boxes"]
    assert sorted(map(tuple, boxes.tolist())) == sorted(split(np.array(grid.costs), 0, 0, 64))
    assert result.stats.details["nodes"] == len(boxes)


def test_a_crossing_that_exists_only_diagonally():
    grid = Grid.from_text("S.##\n..##\n##..\n##.G")
    assert find_path(grid, (0, 0), (3, 3), "quadtree", diagonals="always").turns == 0
    assert find_path(grid, (0, 0), (3, 3), "quadtree", diagonals="corner").status == "unreachable"
