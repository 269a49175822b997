"""What every algorithm in the catalogue owes its callers."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathcore import ALGORITHMS, OPTIONS, Grid, Pathfinder, UnsupportedError, find_path
from tests import oracle
from tests.maps import cells_of, problems

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=list(ALGORITHMS))

# Small clusters, so that small maps have several.
SETTINGS = {"hpa": {"cluster_size": 3}}


def draw_problem(data, algorithm):
    return data.draw(problems(algorithm.rules, algorithm.mixed_costs))


def finder_for(algorithm, problem, grid=None):
    options = problem.options | SETTINGS.get(algorithm.name, {})
    return Pathfinder(grid or problem.grid, algorithm.name, **options)


def assert_sound(algorithm, problem, result):
    """The route is legal, priced right, and as good as the catalogue promises."""
    best = oracle.optimum(problem.costs, problem.rule, problem.start, problem.goal)
    if not result.found:
        assert (result.cost, result.cells) == (math.inf, [])
        assert result.reason
        assert best == math.inf or (result.status == "gave-up" and not algorithm.complete)
        return
    assert best < math.inf
    assert (result.cells[0], result.cells[-1]) == (problem.start, problem.goal)
    assert (result.waypoints[0], result.waypoints[-1]) == (problem.start, problem.goal)
    if algorithm.any_angle:
        from tests.exact_geometry import assert_legal_any_angle

        assert_legal_any_angle(problem.costs, problem.rule, result)
        return
    assert result.cost == pytest.approx(oracle.walk_cost(problem.costs, problem.rule, result.cells))
    assert list(result.waypoints) == turning_points(problem.rule, result.cells)
    if algorithm.optimal:
        assert result.cost == pytest.approx(best, rel=1e-9)


def turning_points(rule, cells):
    spots = np.array([oracle.hex_centre(rule, *c) if "-" in rule else c for c in cells])
    headings = np.diff(spots, axis=0)
    bends = [not np.allclose(before, after) for before, after in pairwise(headings)]
    return [cell for cell, keep in zip(cells, [True, *bends, True], strict=False) if keep]


def assert_same(algorithm, one, other):
    assert one.status == other.status
    assert one.cost == pytest.approx(other.cost, rel=1e-9)
    if algorithm.repeatable:
        assert (one.cells, one.waypoints) == (other.cells, other.waypoints)


@given(data=st.data())
def test_route_is_sound_and_the_map_is_untouched(algorithm, data):
    problem = draw_problem(data, algorithm)
    before = problem.costs
    assert_sound(
        algorithm, problem, finder_for(algorithm, problem).find(problem.start, problem.goal)
    )
    assert np.array_equal(problem.grid.costs, before)


@given(data=st.data())
def test_same_answer_again_and_when_traced(algorithm, data):
    problem = draw_problem(data, algorithm)
    finder = finder_for(algorithm, problem)
    first = finder.find(problem.start, problem.goal)
    finder.find(problem.goal, problem.start)
    assert_same(algorithm, first, finder.find(problem.start, problem.goal))

    fresh = finder_for(algorithm, problem, problem.grid.copy())
    traced = fresh.find(problem.start, problem.goal, trace=True)
    assert traced == first
    assert traced.trace.is_cut or len(traced.trace.expansions()) == traced.stats.expanded


@given(data=st.data())
def test_prepared_finder_repeats_its_cells(algorithm, data):
    problem = draw_problem(data, algorithm)
    finder = finder_for(algorithm, problem).prepare()
    first, second = (finder.find(problem.start, problem.goal) for _ in range(2))
    assert_sound(algorithm, problem, first)
    assert first.cells == second.cells


@given(data=st.data())
def test_after_edits_it_answers_as_on_a_fresh_grid(algorithm, data):
    problem = draw_problem(data, algorithm)
    finder = finder_for(algorithm, problem).prepare()
    finder.find(problem.start, problem.goal)
    brushes = ["wall", *problem.palette, *["road"] * algorithm.mixed_costs]
    for _ in range(3):
        for cell in data.draw(st.lists(cells_of(problem.grid), min_size=1, max_size=4)):
            problem.grid.paint(cell, data.draw(st.sampled_from(brushes)))
        result = finder.find(problem.start, problem.goal)
        fresh = finder_for(algorithm, problem, problem.grid.copy())
        assert_same(algorithm, result, fresh.find(problem.start, problem.goal))
    assert_sound(algorithm, problem, result)


def test_start_equal_to_goal(algorithm):
    result = find_path(Grid(3, 2), (1, 1), (1, 1), algorithm.name)
    assert (result.status, result.cost, result.cells) == ("found", 0, [(1, 1)])


def test_blocked_ends(algorithm):
    grid = Grid.from_text(".#")
    assert find_path(grid, (1, 0), (0, 0), algorithm.name).status == "start-blocked"
    assert find_path(grid, (0, 0), (1, 0), algorithm.name).status == "goal-blocked"


def zigzag(side):
    grid = Grid(side, side)
    for turn, x in enumerate(range(4, side - 4, 6)):
        grid.paint([(x, y + 3 * (turn % 2)) for y in range(side - 3)], "wall")
    return grid


def test_budget_is_kept(algorithm):
    result = find_path(zigzag(40), (0, 0), (39, 39), algorithm.name, max_expansions=2)
    assert result.status == "gave-up"
    assert result.stats.expanded <= 2


def test_abandoned_or_outdated_slices_do_no_harm(algorithm):
    grid, ends = zigzag(90), ((0, 0), (89, 89))
    finder = Pathfinder(grid, algorithm.name, max_expansions=30_000)
    finder.search(*ends).advance()
    search = finder.search(*ends)
    if search.advance():
        search = finder.search(*ends)
    grid.paint([(2, 0), (2, 1), (2, 2), (1, 2)], "wall")
    while not search.advance():
        pass
    fresh = find_path(grid.copy(), *ends, algorithm.name, max_expansions=30_000)
    assert_same(algorithm, search.result, fresh)


def test_no_option_is_ignored(algorithm):
    values = {"choice": None, "whole": 2, "number": 2.0, "flag": True, "cells": [(1, 1)]}
    for name in OPTIONS.keys() - set(algorithm.options):
        option = OPTIONS[name]
        value = values.get(option.kind, {(1, 1): 2}) or option.choices[0]
        with pytest.raises(UnsupportedError, match=name):
            find_path(Grid(3, 3), (0, 0), (2, 2), algorithm.name, **{name: value})
