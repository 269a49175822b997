from itertools import pairwise
from random import Random

import pytest

from pathcore import (
    Grid,
    InputError,
    UnsupportedError,
    check_path,
    find_path,
    find_paths,
    generate,
    nearest_open,
)
from tests.ruled_maps import ruled_map
from tests.tactics.many.referee import assert_legal_tick, is_solvable, open_cells


def planned(seed, max_side, most_units):
    ruled, random = ruled_map(seed, max_side=max_side), Random(seed)
    cells = open_cells(ruled)
    starts, goals = (random.sample(cells, min(most_units, len(cells))) for _ in range(2))
    plan = find_paths(ruled.grid, starts, goals, **ruled.options)
    if plan.found:
        assert [(path[0], path[-1]) for path in plan.paths] == list(zip(starts, goals, strict=True))
        for before, after in pairwise(zip(*plan.paths, strict=True)):
            assert_legal_tick(ruled, before, after)
    return ruled, starts, goals, plan


def test_a_legal_plan_is_found_exactly_when_there_is_one():
    outcomes = set()
    for seed in range(250):
        ruled, starts, goals, plan = planned(seed, max_side=3 + seed % 2, most_units=3 - seed % 2)
        assert plan.status == ("found" if is_solvable(ruled, starts, goals) else "unreachable")
        outcomes.add(plan.found or plan.reason.code)
    assert outcomes == {True, "unit-unreachable", "units-jammed"}


@pytest.mark.parametrize("diagonals", ["never", "clear", "always"])
def test_a_full_room_turns_itself_round(diagonals):
    ruled = ruled_map(0, rules=(diagonals,), features=())
    ruled.grid = Grid(7, 7)
    ruled.world = type(ruled.world)(ruled.grid.costs.copy(), diagonals)
    starts = open_cells(ruled)[:35]
    plan = find_paths(ruled.grid, starts, [(6 - x, 6 - y) for x, y in starts], diagonals=diagonals)
    assert plan.found
    for before, after in pairwise(zip(*plan.paths, strict=True)):
        assert_legal_tick(ruled, before, after)


def test_two_units_pass_in_a_long_corridor_by_its_one_bay():
    grid = Grid.from_text("." * 30 + "\n##." + "#" * 27)
    plan = find_paths(grid, [(20, 0), (29, 0)], [(29, 0), (20, 0)])
    assert max(plan.arrival_times) <= 70


def test_a_unit_alone_takes_the_cheapest_route():
    grid = generate("terrain", 24, 24, seed=3)
    cells = find_path(grid, nearest_open(grid, (0, 0)), (23, 23), closest=True).cells
    (path,) = find_paths(grid, [cells[0]], [cells[-1]]).paths
    assert len(cells) > 20
    assert find_path(grid, cells[0], cells[-1]).cost == pytest.approx(check_path(grid, path))


def test_no_plan_says_why():
    grid = Grid.from_text("...#.")
    outcomes = [
        find_paths(grid, [(0, 0), (2, 0)], [(2, 0), (0, 0)]),
        find_paths(grid, [(0, 0), (2, 0)], [(1, 0), (4, 0)]),
        find_paths(grid, [(3, 0)], [(0, 0)]),
        find_paths(grid, [(0, 0)], [(1, 0)], blocked=[(1, 0)]),
        find_paths(grid, [(0, 0)], [(1, 0)], seconds=0),
    ]
    statuses = ["unreachable", "unreachable", "start-blocked", "goal-blocked", "gave-up"]
    assert [plan.status for plan in outcomes] == statuses
    assert outcomes[1].reason.fields["unit"] == 1
    assert not any(plan or plan.paths for plan in outcomes)


@pytest.mark.parametrize(
    ("starts", "goals", "message"),
    [
        ([(0, 0), (0, 0)], [(1, 0), (2, 0)], r"2 units have the start \(0, 0\)"),
        ([(0, 0), (1, 0)], [(2, 0), (2, 0)], r"2 units have the goal \(2, 0\)"),
        ([(0, 0), (1, 0)], [(2, 0)], "2 starts and 1 goals"),
        ({(0, 0), (1, 0)}, [(2, 0), (3, 0)], "which start is whose"),
        ([(9, 0)], [(2, 0)], "outside the map"),
    ],
)
def test_bad_input(starts, goals, message):
    with pytest.raises(InputError, match=message):
        find_paths(Grid(4, 4), starts, goals)


def test_a_mover_listed_as_blocked_does_not_block_itself():
    assert find_paths(Grid(3, 1), [(0, 0)], [(2, 0)], blocked={(0, 0): "knight"}).found


def test_big_units_are_refused():
    with pytest.raises(UnsupportedError, match="size"):
        find_paths(Grid(4, 4), [(0, 0)], [(2, 2)], size=2)
