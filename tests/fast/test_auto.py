import math
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import Grid, Pathfinder, find_path, generate, nearest_open
from pathcore.fast.tables import tables_for
from pathcore.formats.readers import movingai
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
from tests.ruled_maps import FEATURES, ruled_map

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
    ("kind", "rule", "at_first"),
    [
        ("blocks", "clear", "jps"),
        ("blocks", "never", "jps"),
        ("blocks", "flat-odd", "astar"),
        ("swamps", "clear", "jps"),
        ("noise", "always", "astar"),
        ("patches", "clear", "wavefront"),
        ("patches", "corner", "wavefront"),
        ("patches", "pointy-even", "astar"),
    ],
)
def test_each_method_is_optimal_and_traces_what_it_counts(kind, rule, at_first):
    grid, options = grid_and_options(kind, rule)
    finder, methods = Pathfinder(grid, **options).prepare(), set()
    for x, y in goals_on(kind, rule, 8):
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
            assert traced.trace.phases[-1].function.startswith("pathcore.fast.")
            methods.add((fresh, plain.method))
    assert {(True, at_first), (False, "jps+ with landmarks")} <= methods


@settings(max_examples=70)
@given(st.integers(0, 2**31 - 1), st.sampled_from([(), FEATURES, (*FEATURES, "size")]))
def test_prepared_auto_is_exact_under_any_rules_options_and_edits(seed, features):
    made = ruled_map(seed, features=features, max_side=12)
    finder, cell = Pathfinder(made.grid, **made.options).prepare(), made.any_cell
    for _ in range(4):
        result = finder.find(start := cell(), goal := cell())
        assert result.cost == pytest.approx(made.world.optimum(start, goal), rel=1e-9)
        assert not result.found or made.world.walk_cost(result.cells) == pytest.approx(result.cost)
        for options in (
            {"blocked": [cell() for _ in range(4)], "extra_costs": {cell(): 2.5, cell(): 0.3}},
            made.pick([{}, {"closest": True}, {"within": 2}, {"turn_cost": 0.8}]),
        ):
            ends = cell(), [cell() for _ in range(made.pick([1, 1, 3]))]
            expected = find_path(made.grid.copy(), *ends, "dijkstra", **made.options, **options)
            result = finder.find(*ends, **options)
            assert (result.status, result.cost) == (expected.status, pytest.approx(expected.cost))
        made.edit()


@pytest.mark.parametrize(
    ("kind", "rule"),
    [("blocks", "clear"), ("blocks", "never"), ("swamps", "corner"), ("swamps", "flat-odd")],
)
def test_long_jumps_stop_for_doors_and_units_on_the_route(kind, rule):
    grid, options = grid_and_options(kind, rule)
    finder, random = Pathfinder(grid, **options).prepare(), np.random.default_rng(3)
    walls = np.argwhere(grid.costs == math.inf)[:, ::-1]
    for goal in goals_on(kind, rule, 12):
        route = finder.find(START, goal).cells[1:-1] or [ISLAND]
        on_the_route = random.choice(route, 4).tolist()
        grid.paint(on_the_route.pop(), "wall")
        grid.paint(random.choice(walls, 3).tolist(), "ground")
        for blocked in ([], on_the_route):
            result = finder.find(START, goal, blocked=blocked)
            expected = find_path(grid, START, goal, "astar", blocked=blocked, **options)
            assert result.cost == pytest.approx(expected.cost, rel=1e-9)
            assert not result.found or finder.is_walkable(result, blocked=blocked)
    assert finder.find(START, goal).method.startswith("jps+")


def test_a_goal_walled_in_since_the_tables_were_built_is_known_by_its_label():
    grid, _ = grid_and_options("patches", "clear")
    finder, (x, y) = Pathfinder(grid).prepare(), goals_on("patches", "clear", 15)[0]
    grid.paint([(x + dx, y + dy) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))], "wall")
    first, again = finder.find(START, (x, y)), finder.find(START, (x, y))
    assert first.status == again.status == "unreachable"
    assert first.method == again.method == "components"
    assert again.stats.expanded == 0 < first.stats.expanded < grid.costs.size / 4


def test_landmarks_are_measured_again_for_a_shortcut_that_stays():
    grid = Grid(40, 40)
    grid.paint(np.random.default_rng(1).random((40, 40)) < 0.2, "swamp")
    grid.paint([(20, y) for y in range(38)], "wall")
    finder = Pathfinder(grid).prepare()
    grid.paint([(20, 1), (20, 2)], "road")
    work = [finder.find((2, 2), (38, 9)).stats.expanded for _ in range(300)]
    assert work[-1] * 2 < work[0]


def test_blocked_cells_copy_no_map():
    finder, goal = Pathfinder(Grid(400, 400)).prepare(), (30, 9)
    blocked = finder.find(START, goal).cells[5:8]
    finder.find(START, goal, blocked=blocked[0])
    tracemalloc.start()
    result = finder.find(START, goal, blocked=blocked)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.found
    assert set(result.cells).isdisjoint(blocked)
    assert peak < 400 * 400


def test_tables_come_only_after_searches_have_paid_for_them():
    grid, random = generate("rooms", 256, 256), np.random.default_rng(1)
    ends = random.choice(np.argwhere(grid.costs == 1)[:, ::-1], (200, 2)).tolist()
    results = [find_path(grid, *pair) for pair in ends]
    assert list(dict.fromkeys(r.method for r in results if "jps" in r.method)) == [
        "jps",
        "jps+",
        "jps+ with landmarks",
    ]
    assert results[0].stats.build_seconds == 0


def test_a_map_repainted_before_every_query_or_asked_for_short_hops_gets_no_tables():
    grid, _ = grid_and_options("patches", "clear")
    for count, goal in enumerate(goals_on("patches", "clear", 20)):
        grid.paint([(x, y) for x in range(grid.width) for y in range(6)], 1 + count % 2)
        assert find_path(grid, START, goal).method in ("astar", "wavefront")
    grid = grid.copy()
    assert not any(find_path(grid, START, (5, 4)).stats.build_seconds for _ in range(500))


def test_landmarks_outlive_a_new_wall_but_not_a_cheaper_cell():
    grid, _ = grid_and_options("patches", "clear")
    finder, goal = Pathfinder(grid).prepare(), (70, 60)
    for cells, terrain, keeps in (
        ([(x, 30) for x in range(25, 40)], "wall", True),
        ((3, 3), 0.01, False),
    ):
        grid.paint(cells, terrain)
        result = finder.find(START, goal)
        assert ("landmarks" in result.method) == keeps
        assert_cheapest(
            result, grid.costs, "clear", oracle.optimum(grid.costs, "clear", START, goal)
        )


@pytest.mark.parametrize("kind", ["noise", "patches"])
def test_no_path_is_instant_when_asked_again_until_a_gap_opens(kind):
    grid, _ = grid_and_options(kind, "clear")
    first, again = (find_path(grid, START, ISLAND) for _ in range(2))
    assert first.status == again.status == "unreachable"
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


def test_one_road_in_wide_patches_of_costlier_ground_makes_it_flood_and_not_scan():
    costs = np.kron(np.random.default_rng(0).choice([1.0, 2.0, 3.0], (3, 3)), np.ones((50, 50)))
    costs[0] = 0.5
    result = find_path(Grid.from_costs(costs), (5, 20), (140, 140))
    best = oracle.costs_from(costs, "clear", (5, 20))[140, 140]
    assert (result.method, result.cost) == ("wavefront", pytest.approx(best))


def test_among_many_goals_it_looks_round_to_the_end():
    grid = generate("terrain", 150, 150)
    ring = [(75 + 30 * math.cos(turn), 75 + 30 * math.sin(turn)) for turn in range(40)]
    start, goals = nearest_open(grid, (75, 75)), [(round(x), round(y)) for x, y in ring]
    costs, result = oracle.costs_from(grid.costs, "clear", start), find_path(grid, start, goals)
    assert result.cost == pytest.approx(min(costs[y, x] for x, y in goals))
    assert (result.method, result.stats.expanded > 5 * len(goals)) == ("dijkstra", True)


def test_after_a_goal_with_no_route_an_edit_costs_one_labelling_and_no_search():
    grid = generate("rooms", 100, 100)
    grid.paint([(x, 50) for x in range(100)], "wall")
    finder, ends = Pathfinder(grid), [nearest_open(grid, (50, y)) for y in (5, 95)]
    assert finder.find(*ends).stats.expanded
    grid.paint((0, 0), "swamp")
    result = finder.find(*ends)
    assert (result.status, result.stats.expanded) == ("unreachable", 0)
    grid.paint([(x, 50) for x in range(100)], "ground")
    best = oracle.costs_from(grid.costs, "clear", ends[0])[ends[1][::-1]]
    assert finder.find(*ends).cost == pytest.approx(best)


def test_with_many_goals_it_looks_round_first_and_then_starts_over():
    grid = Grid(60, 60)
    grid.paint([(30, y) for y in range(59)], "wall")
    finder, goals = Pathfinder(grid).prepare(), [(x, 0) for x in range(31, 60)]
    near, far = (finder.find(start, goals, trace=True) for start in ((40, 2), (29, 0)))
    assert (near.method, near.cost) == ("dijkstra", 2)
    assert (far.method, far.cost) == ("jps+ with landmarks", 120)
    assert [phase.fresh for phase in far.trace.phases] == [False, True]


@pytest.mark.parametrize("door", ["cell", "fence"])
def test_a_door_that_swings_costs_one_rebuild(door):
    grid, _ = grid_and_options("patches", "clear")
    grid.paint([(3, 3), (4, 3)], "ground")
    shut, open_ = {
        "cell": (lambda: grid.paint((3, 3), "wall"), lambda: grid.paint((3, 3), "ground")),
        "fence": (
            lambda: grid.add_fence((3, 3), (4, 3)),
            lambda: grid.remove_fence((3, 3), (4, 3)),
        ),
    }[door]
    shut()
    finder, counts = Pathfinder(grid).prepare(), []
    for turn, goal in enumerate(goals_on("patches", "clear", 120)):
        (shut if turn % 2 else open_)()
        finder.find(START, goal)
        counts.append(
            len(tables_for(finder.problem(START, goal).query).baseline.landmarks.costs_to)
        )
    assert counts == sorted(counts)
    assert counts[0] == 0 < counts[-1]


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


@pytest.mark.parametrize(
    "costs", [(1e-9, 1), (1, 1e12), (1e-200, 3e-200), (1e200, 3e200), (1e-300, 1e300), (1e300,)]
)
def test_costs_of_any_magnitude(costs):
    table = np.random.default_rng(2).choice(costs, (30, 30))
    finder = Pathfinder(Grid.from_costs(table)).prepare()
    best = oracle.costs_from(table, "clear", (0, 0))
    for y in range(30):
        assert math.isclose(finder.find((0, 0), (29, y)).cost, best[y, 29], rel_tol=1e-9)


def test_a_barrier_too_costly_to_add_to_the_rest_is_still_crossed():
    table = np.full((30, 30), 1e-300)
    table[:, 15] = 1e300
    for name in ("auto", "jps"):
        assert (
            Pathfinder(Grid.from_costs(table), name).prepare().find((0, 0), (29, 9)).cost >= 1e300
        )


def test_preparing_a_map_of_nothing_but_walls():
    finder = Pathfinder(Grid.from_text("##\n##")).prepare()
    assert finder.find((0, 0), (1, 1)).status == "start-blocked"
