"""Three ways to follow a line (sight, segments and views), each against the exact oracle."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from pathcore import Grid, InputError, UnsupportedError
from pathcore.api.catalogue import WITH_DIAGONALS
from pathcore.geometry import segments
from pathcore.geometry.sight import can_see, cells_along, line_of_sight
from pathcore.geometry.visibility_cache import VisibilityCache
from pathcore.world.graph import GridGraph
from tests import exact_geometry
from tests.maps import problems


def all_cells(grid):
    return list(product(range(grid.width), range(grid.height)))


@given(problems(WITH_DIAGONALS, max_side=11))
def test_sight_and_cost_from_one_cell_to_every_other(problem):
    grid, rule, costs, start = problem.grid, problem.rule, problem.costs, problem.start
    graph = GridGraph(grid, rule)
    for cell in all_cells(grid):
        expected = exact_geometry.walk(costs, rule, [start, cell])
        for a, b in ((start, cell), (cell, start)):
            assert line_of_sight(grid, a, b, rule) == (expected < math.inf)
            if grid.cost_at(cell) < math.inf:
                ends = graph.index(a), graph.index(b)
                assert segments.is_clear(graph, *ends) == (expected < math.inf)
                assert segments.line_cost(graph, *ends) == pytest.approx(expected)


def test_cells_along_are_those_with_some_of_the_line_in_them():
    for end in product(range(-7, 8), repeat=2):
        crossed = [cell for _, cells, _ in exact_geometry.pieces((0, 0), end) for cell in cells]
        assert list(cells_along((0, 0), end)) == crossed


@pytest.mark.parametrize("seed", range(6))
def test_a_view_vouches_for_most_plain_lines_and_for_no_others(seed):
    random = np.random.default_rng(seed)
    costs = random.choice([1, 3, math.inf], (31, 31), p=[0.97, 0.015, 0.015])
    costs[15, 15] = 1
    graph = GridGraph(Grid.from_costs(costs), "clear")
    views = VisibilityCache(graph)
    offsets = [(dx, dy) for dx, dy in product(range(-15, 16), repeat=2) if dy]
    vouched = plain = 0
    for dx, dy in random.permutation(offsets).tolist():
        is_plain = can_see(costs != 1, (15, 15), (15 + dx, 15 + dy))
        if views.is_plain(graph.index((15, 15)), dx, dy):
            assert is_plain
            vouched += 1
        plain += is_plain
    assert vouched > 0.7 * plain


def test_a_mask_of_ones_own_can_let_sight_over_water():
    grid = Grid.from_text(".w.")
    assert not line_of_sight(grid, (0, 0), (2, 0))
    assert can_see(np.zeros((1, 3), bool), (0, 0), (2, 0))


def test_bad_questions_are_refused():
    with pytest.raises(InputError, match="outside the map"):
        line_of_sight(Grid(3, 3), (0, 0), (-1, 0))
    with pytest.raises(UnsupportedError, match="any angle"):
        line_of_sight(Grid(3, 3), (0, 0), (1, 0), "never")
    with pytest.raises(UnsupportedError, match="square grid"):
        line_of_sight(Grid(3, 3, "flat-odd"), (0, 0), (1, 0))
