import math
from itertools import islice

import numpy as np
import pytest

from pathcore import ALGORITHMS, Event, Grid, Pathfinder, find_path
from pathcore.core.events import BACKWARD
from pathcore.world.rules import DIAGONAL_RULES
from tests import oracle
from tests.maps import PALETTES
from tests.ruled_maps import ruled_map


def assert_optimal(grid, rule, start, goal, result, best=None):
    costs = np.array(grid.costs)
    if best is None:
        best = oracle.optimum(costs, rule, start, goal)
    assert result.cost == pytest.approx(best, rel=1e-9, abs=0)
    if result.found:
        assert (result.cells[0], result.cells[-1]) == (start, goal)
        assert oracle.walk_cost(costs, rule, result.cells) == pytest.approx(best, rel=1e-9, abs=0)


@pytest.mark.parametrize("rule", DIAGONAL_RULES)
@pytest.mark.parametrize("palette", [*PALETTES, [1e-200, 1.0, 1e17, 1e200]], ids=str)
def test_long_runs_of_moves_and_edits_cost_the_same_as_dijkstra(rule, palette):
    random = np.random.default_rng(len(rule) + len(palette))
    grid = Grid.from_costs(random.choice([*palette * 4, *[0] * len(palette)], (13, 17)))
    finder = Pathfinder(grid, "dstar-lite", diagonals=rule)

    def any_cell():
        return int(random.integers(17)), int(random.integers(13))

    start, goal, repairs = any_cell(), any_cell(), 0
    for turn in range(400):
        if turn % 7 == 0:  # a repair left half done
            finder.find(start, goal, max_expansions=int(random.integers(6)))
            grid.paint(any_cell(), random.choice(palette))
        result = finder.find(start, goal)
        fresh = find_path(grid, start, goal, "dijkstra", diagonals=rule)
        assert result.status == fresh.status
        assert_optimal(grid, rule, start, goal, result, fresh.cost if turn % 40 else None)
        repairs += result.found and "cells changed" in result.stats.details

        ahead = result.cells[1:-1]
        if ahead and random.random() < 0.6:
            grid.paint(ahead[random.integers(len(ahead))], "wall")
        for _ in range(random.integers(4)):
            grid.paint(any_cell(), random.choice(palette))
        if turn % 50 == 20:
            grid.paint(any_cell(), min(palette) / 8)
        start = ahead[0] if ahead and random.random() < 0.9 else any_cell()
        if turn % 100 == 99:
            goal = any_cell()
        grid.paint([start, goal], palette[0])
    assert repairs > 100


def test_walking_an_unchanged_map_expands_nothing():
    grid = Grid(30, 30)
    grid.paint([(15, y) for y in range(25)], "wall")
    finder = Pathfinder(grid, "dstar-lite")
    cells = finder.find((0, 0), (29, 0)).cells
    for walked, cell in enumerate(cells):
        result = finder.find(cell, (29, 0))
        assert (result.cells, result.stats.expanded) == (cells[walked:], 0)


def test_a_wall_ahead_is_a_small_repair_and_the_trace_holds_only_that():
    grid = Grid(80, 40)
    grid.paint([(40, y) for y in range(35)], "wall")
    finder = Pathfinder(grid, "dstar-lite")
    cells = finder.find((0, 0), (79, 0)).cells
    x, y = cells[5]
    grid.paint([(x - 1, y + 1), (x, y), (x + 1, y - 1)], "wall")
    result = finder.find(cells[2], (79, 0), trace=True)
    afresh = find_path(grid, cells[2], (79, 0), "astar")
    assert result.cost == pytest.approx(afresh.cost)
    assert 0 < result.stats.expanded < afresh.stats.expanded / 5
    changed, raised, lowered = result.stats.details.values()
    assert (changed, raised + lowered) == (3, result.stats.expanded)
    assert len(result.trace.expansions()) == result.stats.expanded
    assert (result.trace.events["kind"] >= BACKWARD).all()


def test_trace_gives_costs_in_the_map_s_own_units():
    result = find_path(Grid.from_text("=~.."), (0, 0), (3, 0), "dstar-lite", trace=True)
    events = result.trace.events
    queued = events[events["kind"] == Event.GENERATE + BACKWARD]
    assert queued[["node", "parent", "g", "h"]].tolist() == [
        (3, -1, 0, 1.5),
        (2, 3, 1, 1),
        (1, 2, 2, 0.5),
        (0, 1, 5, 0),
    ]


def test_cut_off_it_waits_for_free_and_goes_on_when_a_gap_opens():
    grid = Grid(20, 9)
    finder = Pathfinder(grid, "dstar-lite")
    finder.find((0, 4), (19, 4))
    grid.paint([(10, y) for y in range(9)], "wall")
    assert finder.find((1, 4), (19, 4)).status == "unreachable"
    waiting = finder.find((1, 4), (19, 4))
    assert (waiting.status, waiting.stats.expanded) == ("unreachable", 0)
    grid.paint((10, 0), "ground")
    assert_optimal(grid, "clear", (1, 4), (19, 4), finder.find((1, 4), (19, 4)))


@pytest.mark.parametrize("road", [0.1, 1e-30])
def test_a_new_cheapest_terrain_far_from_the_route_is_found(road):
    grid = Grid(40, 12)
    finder = Pathfinder(grid, "dstar-lite")
    assert finder.find((0, 0), (39, 0)).cost == 39
    grid.paint([(x, 8) for x in range(40)], road)
    assert_optimal(grid, "clear", (0, 0), (39, 0), finder.find((0, 0), (39, 0)))


def test_more_edits_than_the_journal_holds():
    grid = Grid(20, 20)
    finder = Pathfinder(grid, "dstar-lite")
    finder.find((0, 0), (19, 19))
    for x, y in islice(np.ndindex(20, 20), 1, 330):
        grid.paint((x, y), 2 + (x * y) % 3)
    assert_optimal(grid, "clear", (0, 0), (19, 19), finder.find((0, 0), (19, 19)))


def test_a_repair_abandoned_at_any_slice_is_taken_up_again():
    grid = Grid(70, 70)
    finder = Pathfinder(grid, "dstar-lite")
    finder.find((0, 0), (69, 69))
    grid.paint([(x, y) for x in range(5, 65) for y in range(5, 65)], "mountain")
    for x in range(70):
        if finder.search((x, 0), (69, 69)).advance(seconds=0):
            break
    assert x > 3
    result = finder.find((0, 1), (69, 69))
    assert result.cost < math.inf
    assert_optimal(grid, "clear", (0, 1), (69, 69), result)


def test_it_repairs_to_the_optimum_under_every_rule_traced_or_not():
    for seed in range(40):
        made = ruled_map(seed, ALGORITHMS["dstar-lite"].rules, max_side=9)
        finder, start = Pathfinder(made.grid, "dstar-lite", **made.options), made.start
        for turn in range(8):
            result = finder.find(start, made.goal, trace=turn in (3, 6))
            if made.world.standing_cost(start) < math.inf:
                assert result.cost == pytest.approx(made.world.optimum(start, made.goal))
            start = result.cells[1] if len(result.cells) > 2 else made.any_cell()
            made.edit()


def test_costs_too_far_apart_to_add_do_not_hide_a_new_wall():
    grid = Grid.from_costs([[1, 1, 1, 1, 1e30, 1]])
    for finder in (Pathfinder(grid.copy(), "dstar-lite", trace=trace) for trace in (False, True)):
        assert finder.find((0, 0), (5, 0)).cost == 1e30
        finder.grid.paint((3, 0), "wall")
        assert finder.find((0, 0), (5, 0)).status == "unreachable"
