"""A traced run is the textbook module's, and an untraced one is its twin's."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import Grid, find_path
from tests.large_maps import START, goals_on, grid_and_options
from tests.ruled_maps import FEATURES, SQUARES, ruled_map

seeds = st.integers(0, 2**31 - 1)


def assert_twins_agree(grid, start, goal, algorithm, **options):
    """Results are equal if their cells, costs and counts are."""
    twin = find_path(grid, start, goal, algorithm, **options)
    assert twin == find_path(grid, start, goal, algorithm, trace=True, **options)


@settings(max_examples=120)
@given(seeds, st.sampled_from([(), (*FEATURES, "size")]))
def test_astar_and_dijkstra(seed, features):
    made = ruled_map(seed, features=features)
    cell = made.any_cell
    options = made.options | made.pick(
        [
            {},
            {"within": 1},
            {"max_expansions": 9},
            {"blocked": [cell(), cell()], "extra_costs": {cell(): 0.7}},
        ]
    )
    goal = made.pick([made.goal, [made.goal, cell()]])
    assert_twins_agree(made.grid, made.start, goal, "dijkstra", **options)
    options |= made.pick(
        [{}, {"weight": 2}, {"heuristic": "landmarks"}, {"heuristic": lambda dx, dy: dx * 3 % 5}]
    )
    assert_twins_agree(made.grid, made.start, goal, "astar", **options)


@settings(max_examples=120)
@given(seeds)
def test_jps_before_and_after_edits(seed):
    made = ruled_map(seed, SQUARES, features=(), mixed_costs=False, max_side=16)
    for _ in range(4):
        assert_twins_agree(made.grid, made.start, made.any_cell(), "jps", **made.options)
        made.grid.paint(made.any_cell(), made.pick([math.inf, made.palette[0], 3.3]))


@pytest.mark.parametrize("options", [{}, {"heuristic": "landmarks"}])
def test_astar_long_enough_to_table_its_heuristic(options):
    grid, _ = grid_and_options("patches", "clear")
    goal = max(goals_on("patches", "clear", 15), key=sum)
    assert_twins_agree(grid, START, goal, "astar", **options)


def test_astar_expands_only_its_path_on_open_ground():
    result = find_path(Grid(900, 300), (0, 0), (899, 299), "astar")
    assert result.stats.expanded == len(result.cells)
