import math
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import Grid, Pathfinder, find_path
from pathcore.api.catalogue import ANY_RULE
from pathcore.fast import auto
from pathcore.formats import movingai
from tests import oracle
from tests.large_maps import (
    ISLAND,
    START,
    assert_cheapest,
    costs_of,
    goals_on,
    grid_and_options,
    optima,
)
from tests.maps import cells_of, problems

MOVING_AI = [
    *("arena", "den312d", "lak203d", "den520d", "brc202d", "AR0011SR", "Aftershock"),
    *("16room_000", "maze512-8-0", "random512-20-0"),
]


@pytest.mark.parametrize("name", MOVING_AI)
def test_auto_and_jps_give_the_published_lengths(name):
    grid = movingai.read_map(oracle.shared_file(f"data/movingai/{name}.map").read_text())
    rows = movingai.read_scenarios(oracle.shared_file(f"data/movingai/{name}.map.scen").read_text())
    rows = rows[:: len(rows) // 8]
    for algorithm, is_prepared in (("jps", False), ("auto", False), ("auto", True)):
        finder = Pathfinder(grid, algorithm)
        if is_prepared:
            finder.prepare()
        assert [row for row in rows if not row.agrees(finder.find(row.start, row.goal).cost)] == []


@pytest.mark.parametrize(
    ("kind", "rule", "at_first", "prepared"),
    [
        ("blocks", "clear", "jps", "jps+ with landmarks"),
        ("blocks", "never", "jps", "jps+ with landmarks"),
        ("blocks", "flat-odd", "astar", "astar with landmarks"),
        ("noise", "clear", "astar", "bidirectional with landmarks"),
        ("noise", "always", "astar", "jps+ with landmarks"),
        ("patches", "clear", "wavefront", "bidirectional with landmarks"),
        ("patches", "corner", "wavefront", "bidirectional with landmarks"),
        ("patches", "never", "astar", "bidirectional with landmarks"),
    ],
)
def test_each_method_is_optimal_and_traces_what_it_counts(kind, rule, at_first, prepared):
    grid, options = grid_and_options(kind, rule)
    finder, methods = Pathfinder(grid, **options).prepare(), set()
    for x, y in goals_on(kind, rule, 15):
        for fresh in (True, False):
            plain, traced = (
                (Pathfinder(grid.copy(), **options) if fresh else finder).find(
                    START, (x, y), trace=trace
                )
                for trace in (False, True)
            )
            assert_cheapest(plain, costs_of(kind), rule, optima(kind, rule)[y, x])
            assert traced == plain
            assert len(traced.trace.expansions()) == plain.stats.expanded
            methods.add((fresh, plain.method))
    assert {(True, at_first), (False, prepared)} <= methods


@settings(max_examples=250)
@given(problems(ANY_RULE, max_side=24), st.data())
def test_prepared_auto_agrees_with_dijkstra_under_any_options_and_edits(problem, data):
    cells = cells_of(problem.grid)
    finder = Pathfinder(problem.grid, **problem.options).prepare()
    for _ in range(3):
        options = data.draw(
            st.fixed_dictionaries(
                {},
                optional={
                    "closest": st.just(True),
                    "within": st.integers(1, 3),
                    "turn_cost": st.just(0.8),
                    "blocked": st.lists(cells, max_size=3),
                    "extra_costs": st.dictionaries(cells, st.just(2.5), max_size=3),
                },
            )
        )
        ends = problem.start, [problem.goal, *data.draw(st.lists(cells, max_size=2))]
        expected = find_path(problem.grid.copy(), *ends, "dijkstra", **problem.options, **options)
        result = finder.find(*ends, **options)
        assert (result.status, result.cost) == (expected.status, pytest.approx(expected.cost))
        problem.grid.paint(data.draw(cells), data.draw(st.sampled_from(["wall", 50, 0.05])))


def test_tables_come_only_after_searches_have_paid_for_them():
    grid, _ = grid_and_options("blocks", "clear")
    results = [find_path(grid, START, goal) for goal in goals_on("blocks", "clear", 600)]
    assert list(dict.fromkeys(r.method for r in results if "jps" in r.method)) == [
        "jps",
        "jps+",
        "jps+ with landmarks",
    ]
    assert results[0].stats.build_seconds == 0


def test_a_map_edited_before_every_query_or_asked_for_short_hops_gets_no_tables():
    grid, _ = grid_and_options("patches", "clear")
    for count, goal in enumerate(goals_on("patches", "clear", 20)):
        grid.paint((0, 0), 1 + count % 2)
        assert find_path(grid, START, goal).stats.build_seconds == 0
    grid.paint((0, 0), 1)
    assert not any(find_path(grid, START, (5, 4)).stats.build_seconds for _ in range(500))


def test_landmarks_outlive_a_new_wall_but_not_a_new_road():
    grid, _ = grid_and_options("patches", "clear")
    finder, goal = Pathfinder(grid).prepare(), (70, 60)
    for cells, terrain, keeps in (
        ([(x, 30) for x in range(25, 40)], "wall", True),
        ([(n, n) for n in range(70)], 0.01, False),
    ):
        grid.paint(cells, terrain)
        result = finder.find(START, goal)
        assert ("landmarks" in result.method) == keeps
        assert_cheapest(
            result, grid.costs, "clear", oracle.optimum(grid.costs, "clear", START, goal)
        )


@pytest.mark.parametrize("kind", ["blocks", "patches"])
def test_no_path_is_instant_when_asked_again_until_a_gap_opens(kind):
    grid, _ = grid_and_options(kind, "clear")
    first, again = (find_path(grid, START, ISLAND) for _ in range(2))
    assert first.status == again.status == "unreachable"
    assert first.stats.expanded > 0
    assert (again.method, again.stats.expanded) == ("components", 0)
    grid.paint([(x, ISLAND[1]) for x in range(grid.width)], "ground")
    assert find_path(grid, START, ISLAND).found


@pytest.mark.parametrize("kind", ["blocks", "noise", "patches"])
def test_the_budget_is_kept_with_tables(kind):
    finder = Pathfinder(grid_and_options(kind, "clear")[0]).prepare()
    goal = max(goals_on(kind, "clear", 15), key=sum)
    needed = finder.find(START, goal).stats.expanded
    result = finder.find(START, goal, max_expansions=needed // 2)
    assert (result.status, result.stats.expanded) == ("gave-up", needed // 2)
    assert finder.find(START, goal, max_expansions=needed).found


@pytest.mark.parametrize(("rule", "corner"), [("clear", (20, 10)), ("never", (30, 10))])
def test_a_clear_way_is_taken_without_a_search(rule, corner):
    grid = Grid(40, 40)
    result = find_path(grid, (30, 20), (3, 10), diagonals=rule)
    assert (result.method, result.waypoints) == ("direct", [(30, 20), corner, (3, 10)])
    grid.paint((4, 10), "wall")
    assert (4, 10) not in find_path(grid, (30, 20), (3, 10), diagonals=rule).cells


def test_a_near_goal_with_a_long_way_round_starts_over():
    grid = Grid(60, 60)
    grid.paint([(30, y) for y in range(59)], "wall")
    result = find_path(grid, (29, 0), (31, 0), trace=True)
    assert (result.method, result.cost) == ("jps", 120)
    assert result.stats.expanded > auto.SHORT_SEARCH
    assert [phase.fresh for phase in result.trace.phases] == [True]


@pytest.mark.parametrize("kind", ["blocks", "patches"])
def test_threads_and_interleaved_slices_share_growing_tables(kind):
    goals = goals_on(kind, "clear", 80)
    expected = pytest.approx([optima(kind, "clear")[y, x] for x, y in goals])

    finder, interval = Pathfinder(grid_and_options(kind, "clear")[0]), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(lambda goal: finder.find(START, goal).cost, goals)) == expected
    finally:
        sys.setswitchinterval(interval)

    finder, searches = Pathfinder(grid_and_options(kind, "clear")[0]), []
    preparations = [finder.preparing(), finder.preparing()]
    for goal in goals:
        searches.append(finder.search(START, goal))
        for slices in preparations * 3:
            next(slices, None)
        for search in searches:
            search.advance()
    while not all([search.advance() for search in searches]):  # noqa: C419 (advance every one)
        pass
    assert [search.result.cost for search in searches] == expected


@pytest.mark.parametrize("costs", [(1e-9, 1), (1, 1e12), (1e-200, 3e-200), (1e200, 3e200)])
def test_costs_of_any_magnitude(costs):
    table = np.random.default_rng(2).choice(costs, (30, 30))
    finder = Pathfinder(Grid.from_costs(table)).prepare()
    best = oracle.costs_from(table, "clear", (0, 0))
    for y in range(30):
        assert math.isclose(finder.find((0, 0), (29, y)).cost, best[y, 29], rel_tol=1e-9)


def test_preparing_a_map_of_nothing_but_walls():
    finder = Pathfinder(Grid.from_text("##\n##")).prepare()
    assert finder.find((0, 0), (1, 1)).status == "start-blocked"
