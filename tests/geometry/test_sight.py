"""Which lines can be walked, and what they cost, against the exact oracle."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given

from pathcore import Grid, InputError, UnsupportedError
from pathcore.api.catalogue import WITH_DIAGONALS
from pathcore.geometry import segments
from pathcore.geometry.sight import cells_along, line_of_sight
from pathcore.geometry.visibility_cache import VisibilityCache
from pathcore.world.graph import GridGraph
from pathcore.world.movement import MovementRule, movement_rule
from tests import exact_geometry
from tests.maps import problems
from tests.oracle import World
from tests.ruled_maps import ruled_map


def all_cells(grid):
    return list(product(range(grid.width), range(grid.height)))


@given(problems(WITH_DIAGONALS, max_side=11))
def test_sight_and_cost_from_one_cell_to_every_other(problem):
    grid, rule, costs, start = problem.grid, problem.rule, problem.costs, problem.start
    graph = GridGraph(grid, MovementRule(rule))
    for cell in all_cells(grid):
        expected = exact_geometry.walk(costs, rule, [start, cell])
        for a, b in ((start, cell), (cell, start)):
            assert line_of_sight(grid, a, b, rule) == (expected < math.inf)
        if grid.cost_at(cell) < math.inf:
            ends = graph.index(start), graph.index(cell)
            assert segments.line_cost(graph, *ends) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(40))
def test_a_line_keeps_the_rules_on_steps(seed):
    made = ruled_map(seed, WITH_DIAGONALS, ("fences", "cliffs", "slopes", "portals", "size"))
    graph = GridGraph(made.grid, movement_rule("square", **made.options))
    line_cost = VisibilityCache(graph).line_cost
    for cell in set(made.world.cells) - {made.start}:
        expected = exact_geometry.line_under_rules(made.world, made.start, cell)
        assert line_of_sight(made.grid, made.start, cell, **made.options) == (expected < math.inf)
        if expected < math.inf:
            assert line_cost(graph.index(made.start), graph.index(cell)) == pytest.approx(expected)


@pytest.mark.parametrize("radius", [0.01, 0.22, 0.375, 0.5])
def test_a_radius_refuses_exactly_the_lines_that_come_too_near(radius):
    random = np.random.default_rng(int(radius * 100))
    costs = np.where(random.random((9, 11)) < 0.05, math.inf, 1.0)
    fences = [((2, 2), (3, 2)), ((6, 5), (6, 6)), ((8, 3), (8, 4))]
    grid = Grid.from_costs(costs)
    grid.set_fences(fences)
    world = World(costs, "clear", {step for a, b in fences for step in ((a, b), (b, a))})
    for a, b in random.choice(world.cells, (120, 2)).tolist():
        a, b = tuple(a), tuple(b)
        has_room = exact_geometry.squared_clearance(world, a, b) >= radius**2
        expected = line_of_sight(grid, a, b) and has_room
        assert line_of_sight(grid, a, b, "always", radius=radius) == expected


def test_a_line_costs_what_its_steps_do_and_the_same_when_split():
    costs = np.random.default_rng(1).integers(1, 10, (7, 7))
    graph = GridGraph(Grid.from_costs(costs), MovementRule())

    def cost(*points):
        return sum(segments.line_cost(graph, *map(graph.index, leg)) for leg in pairwise(points))

    assert cost((6, 0), (0, 0)) == pytest.approx(costs[0, :6].sum())
    assert cost((0, 0), (6, 6)) == pytest.approx(costs.diagonal()[1:].sum() * math.sqrt(2))
    assert cost((0, 1), (6, 5)) == pytest.approx(cost((0, 1), (3, 3), (6, 5)))


def test_cells_along_are_those_with_some_of_the_line_in_them():
    for end in product(range(-7, 8), repeat=2):
        crossed = [cell for _, cells, _ in exact_geometry.pieces((0, 0), end) for cell in cells]
        assert list(cells_along((0, 0), end)) == crossed


@pytest.mark.parametrize("seed", range(6))
def test_a_view_vouches_for_most_plain_lines_and_for_no_others(seed):
    random = np.random.default_rng(seed)
    costs = random.choice([1, 3, math.inf], (31, 31), p=[0.97, 0.015, 0.015])
    costs[15, 15] = 1
    graph = GridGraph(Grid.from_costs(costs), MovementRule())
    plain_only = Grid.from_costs(costs == 1)
    views = VisibilityCache(graph)
    offsets = [(dx, dy) for dx, dy in product(range(-15, 16), repeat=2) if dy]
    vouched = plain = 0
    for dx, dy in random.permutation(offsets).tolist():
        is_plain = line_of_sight(plain_only, (15, 15), (15 + dx, 15 + dy))
        if views.is_plain(graph.index((15, 15)), dx, dy):
            assert is_plain
            vouched += 1
        plain += is_plain
    assert vouched > 0.7 * plain


def test_bad_questions_are_refused():
    with pytest.raises(InputError, match="outside the map"):
        line_of_sight(Grid(3, 3), (0, 0), (-1, 0))
    with pytest.raises(UnsupportedError, match="any angle"):
        line_of_sight(Grid(3, 3), (0, 0), (1, 0), "never")
    with pytest.raises(UnsupportedError, match="square grid"):
        line_of_sight(Grid(3, 3, "flat-odd"), (0, 0), (1, 0))
