"""What every algorithm in the catalogue owes its callers, on maps with every rule that it takes."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from pathcore import ALGORITHMS, OPTIONS, Grid, Pathfinder, UnsupportedError, find_path
from pathcore.core.algorithm import STEP_RULES
from tests import oracle
from tests.maps import zigzag
from tests.ruled_maps import ruled_map

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=list(ALGORITHMS))

# Small clusters, so that small maps have several. IDA* needs far fewer expansions than these.
SETTINGS = {"hpa": {"cluster_size": 3}, "ida": {"max_expansions": 3000}}


def maps_for(algorithm, seeds):
    """Half of them have rules on steps, if the algorithm takes any."""
    features = algorithm.step_rules + ("diagonal_cost",) * ("diagonal_cost" in algorithm.options)
    for seed in seeds:
        ruled = features if seed % 2 else ()
        yield ruled_map(seed, algorithm.rules, ruled, algorithm.mixed_costs, max_side=11)


def finder_for(algorithm, made, grid=None):
    options = made.options | SETTINGS.get(algorithm.name, {})
    return Pathfinder(grid or made.grid, algorithm, **options)


def assert_sound(algorithm, made, result, best):
    """The route is legal, priced right, and as good as the catalogue promises."""
    world = made.world
    if not result:
        assert (result.cost, result.cells, result.found) == (math.inf, [], False)
        assert result.reason.code
        is_blocked = world.standing_cost(made.start) == math.inf
        assert (
            best == math.inf
            or is_blocked
            or (result.status, algorithm.complete) == ("gave-up", False)
        )
        return
    assert (result.cells[0], result.cells[-1]) == (made.start, made.goal)
    assert (result.waypoints[0], result.waypoints[-1]) == (made.start, made.goal)
    assert world.walk_cost(result.cells) < math.inf
    if algorithm.any_angle:
        from tests.exact_geometry import assert_legal_any_angle

        if not made.features:
            assert_legal_any_angle(world.costs, world.rule, result)
        return
    assert result.cost == pytest.approx(world.walk_cost(result.cells))
    if not world.portals:
        assert list(result.waypoints) == turning_points(world.rule, result.cells)
    if algorithm.optimal:
        assert result.cost == pytest.approx(best, rel=1e-8)


def turning_points(rule, cells):
    spots = np.array([oracle.hex_centre(rule, *c) if "-" in rule else c for c in cells])
    headings = np.diff(spots, axis=0)
    bends = [not np.allclose(before, after) for before, after in pairwise(headings)]
    return [cell for cell, keep in zip(cells, [True, *bends, True], strict=False) if keep]


def assert_same(algorithm, one, other):
    assert one.status == other.status
    assert one.cost == pytest.approx(other.cost, rel=1e-8)
    if algorithm.repeatable:
        assert (one.cells, one.waypoints) == (other.cells, other.waypoints)


def assert_finds_its_share(algorithm):
    """One that may give up must still arrive where that is easy, and on most random maps."""
    pebbles = Grid.from_text("........\n...#....\n........")
    assert find_path(pebbles, (0, 1), (7, 1), algorithm).found
    solvable = found = 0
    for made in maps_for(algorithm, range(36)):
        before = np.array(made.grid.costs)
        result = finder_for(algorithm, made).find(made.start, made.goal)
        best = made.world.optimum(made.start, made.goal)
        assert_sound(algorithm, made, result, best)
        assert not result or finder_for(algorithm, made).is_walkable(result)
        assert np.array_equal(made.grid.costs, before)
        solvable += best < math.inf
        found += result.found
    assert found >= solvable * (0.9 if algorithm.optimal else 0.6) > 10


def test_routes_are_sound_and_the_map_is_untouched(algorithm):
    assert_finds_its_share(algorithm)


def test_the_contract_fails_a_search_that_gives_up(algorithm):
    quitter = replace(algorithm, textbook=lambda problem: problem.give_up(), tuned="")
    with pytest.raises(AssertionError):
        assert_finds_its_share(quitter)


def test_same_cells_and_counts_again_and_when_traced(algorithm):
    """A traced run is the textbook form, and an untraced one its twin."""
    for made in maps_for(algorithm, range(100, 130)):
        finder, ends = finder_for(algorithm, made), (made.start, made.goal)
        first = finder.find(*ends)
        finder.find(*ends[::-1])
        assert_same(algorithm, first, finder.find(*ends))

        traced = finder_for(algorithm, made, made.grid.copy()).find(*ends, trace=True)
        assert traced == replace(first, cost=pytest.approx(first.cost)), made
        assert len(traced.trace.expansions()) == traced.stats.expanded


def test_prepared_and_after_edits_it_answers_as_on_a_fresh_grid(algorithm):
    for made in maps_for(algorithm, range(200, 214)):
        finder, ends = finder_for(algorithm, made).prepare(), (made.start, made.goal)
        assert finder.find(*ends).cells == finder.find(*ends).cells
        for _ in range(3):
            made.edit()
            made.edit()
            result = finder.find(*ends)
            assert_same(
                algorithm, result, finder_for(algorithm, made, made.grid.copy()).find(*ends)
            )
        assert_sound(algorithm, made, result, made.world.optimum(*ends))


def test_start_equal_to_goal(algorithm):
    result = find_path(Grid(3, 2), (1, 1), (1, 1), algorithm.name)
    assert (result.status, result.cost, result.cells) == ("found", 0, [(1, 1)])


def test_blocked_ends(algorithm):
    grid = Grid.from_text(".#")
    assert find_path(grid, (1, 0), (0, 0), algorithm.name).status == "start-blocked"
    assert find_path(grid, (0, 0), (1, 0), algorithm.name).status == "goal-blocked"


@pytest.mark.parametrize("trace", [False, True])
def test_the_expansion_limit_is_kept(algorithm, trace):
    result = find_path(zigzag(40), (0, 0), (39, 39), algorithm.name, max_expansions=2, trace=trace)
    assert result.status == "gave-up"
    assert result.stats.expanded <= 2


def test_abandoned_or_outdated_slices_do_no_harm(algorithm):
    grid, ends = zigzag(60), ((0, 0), (59, 59))
    finder = Pathfinder(grid, algorithm.name, max_expansions=10_000)
    next(finder.search(*ends).slices, None)
    search = finder.search(*ends)
    if search.advance(seconds=0):
        search = finder.search(*ends)
    grid.paint([(2, 0), (2, 1), (2, 2), (1, 2)], "wall")
    finder.find((0, 0), (0, 1))
    while not search.advance():
        pass
    fresh = find_path(grid.copy(), *ends, algorithm.name, max_expansions=10_000)
    assert_same(algorithm, search.result, fresh)


def test_no_option_is_ignored(algorithm):
    values = {"choice": None, "whole": 2, "number": 2.0, "flag": True, "cells": [(1, 1)]}
    for name in OPTIONS.keys() - set(algorithm.options):
        option = OPTIONS[name]
        value = values.get(option.kind, {(1, 1): 2}) or option.choices[-1]
        with pytest.raises(UnsupportedError) as refused:
            find_path(Grid(3, 3), (0, 0), (2, 2), algorithm.name, **{name: value})
        assert refused.value.fields["option"] == name


def test_no_step_rule_is_ignored(algorithm):
    for rule in set(STEP_RULES) - set(algorithm.step_rules):
        grid = Grid(3, 3)
        finder = Pathfinder(
            grid, algorithm, **{"cliffs": {"climb": 1}, "slopes": {"uphill_cost": 1}}.get(rule, {})
        )
        assert finder.find((0, 0), (2, 2))
        if rule in ("fences", "portals"):
            (grid.add_fence if rule == "fences" else grid.add_portal)((0, 0), (1, 0))
        grid.set_height((1, 1), 2)
        with pytest.raises(UnsupportedError) as refused:
            finder.find((0, 0), (2, 2))
        assert refused.value.fields["rule"] == rule
        assert all(rule in ALGORITHMS[name].step_rules for name in refused.value.fields["able"])
