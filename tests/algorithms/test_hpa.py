import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import Event, Grid, InputError, Pathfinder, find_path
from pathcore.algorithms.hpa import hierarchy
from pathcore.core.slices import drain
from pathcore.world.generators import generate
from pathcore.world.rules import DIAGONAL_RULES
from tests import oracle
from tests.maps import cells_of, problems

tunings = st.fixed_dictionaries(
    {
        "cluster_size": st.integers(2, 7),
        "levels": st.integers(1, 3),
        "spacing": st.sampled_from([None, None, 1, 3]),
    }
)


def levels_of(finder):
    return drain(hierarchy.hierarchy_for(finder.problem((0, 0), (0, 0)).query)).levels


def graph_of(finder):
    """A copy of all that the finder keeps: nodes, edges, costs and paths."""
    return [
        (
            {number: repr(cluster) for number, cluster in level.clusters.items()},
            {node: (*edges[:2], list(edges.costs)) for node, edges in level.edges.items()},
            level.node_counts.tolist(),
            level.edge_counts.tolist(),
        )
        for level in levels_of(finder)
    ]


def shapes_of(result):
    return {shape.label: shape.coordinates.tolist() for shape in result.trace.shapes}


def transitions(grid, **options):
    result = find_path(grid, (0, 0), (1, 0), "hpa", trace=True, **options)
    return {(int(x), int(y)) for x, y in shapes_of(result)["transitions"]}


def open_pairs(grid, count, seed=0):
    ys, xs = np.nonzero(np.isfinite(grid.costs))
    picks = np.random.default_rng(seed).integers(xs.size, size=(count, 2))
    return [[(int(xs[n]), int(ys[n])) for n in pair] for pair in picks]


@settings(max_examples=150)
@given(problems(DIAGONAL_RULES, max_side=40), tunings)
def test_finds_a_legal_path_just_when_there_is_one(problem, tuning):
    costs, rule, start = problem.costs, problem.rule, problem.start
    best = oracle.costs_from(costs, rule, start)
    rough = Pathfinder(problem.grid, "hpa", diagonals=rule, straighten=False, **tuning)
    straight = Pathfinder(problem.grid, "hpa", diagonals=rule, **tuning)
    for _, goal in open_pairs(problem.grid, 8):
        results = rough.find(start, goal), straight.find(start, goal)
        for result in results:
            assert result.found == (best[goal[::-1]] < math.inf)
            if result.found:
                assert (result.cells[0], result.cells[-1]) == (start, goal)
                assert result.cost == pytest.approx(oracle.walk_cost(costs, rule, result.cells))
        assert results[1].cost <= results[0].cost * (1 + 1e-9)
        assert len(set(results[1].cells)) == len(results[1].cells)


@given(problems(["never"], max_side=40), st.integers(2, 5), st.integers(1, 3))
def test_optimal_when_every_crossing_is_a_transition(problem, cluster_size, levels):
    options = {"cluster_size": cluster_size, "levels": levels, "spacing": 1, "straighten": False}
    finder = Pathfinder(problem.grid, "hpa", diagonals="never", **options)
    best = oracle.costs_from(problem.costs, "never", problem.start)
    for _, goal in open_pairs(problem.grid, 8):
        assert finder.find(problem.start, goal).cost == pytest.approx(best[goal[::-1]])


@given(problems(DIAGONAL_RULES, max_side=16))
def test_an_edge_costs_what_the_best_path_inside_its_cluster_does(problem):
    finder = Pathfinder(problem.grid, "hpa", diagonals=problem.rule, cluster_size=5).prepare()
    [level], cell = levels_of(finder), finder.current_graph().cell
    for node, edges in level.edges.items():
        x, y = cell(node)
        inside = problem.costs[y - y % 5 :, x - x % 5 :][:5, :5]
        best = oracle.costs_from(inside, problem.rule, (x % 5, y % 5))
        kept = dict(zip(edges.peers, edges.costs, strict=True))
        for other in level.clusters[level.layout.cluster_of(node)].nodes:
            to_x, to_y = cell(other)
            assert kept.get(other, math.inf) == pytest.approx(best[to_y % 5, to_x % 5])
        for other, cost in edges.crossings:
            step = oracle.step_cost(problem.costs, problem.rule, (x, y), cell(other))
            assert cost == pytest.approx(step)
            assert node in dict(level.edges[other].crossings)


@given(problems(DIAGONAL_RULES, max_side=36), tunings, st.data())
def test_edits_leave_a_fresh_build_and_queries_leave_it_alone(problem, tuning, data):
    grid, options = problem.grid, {"diagonals": problem.rule, **tuning}
    finder = Pathfinder(grid, "hpa", **options).prepare()
    for _ in range(3):
        for cell in data.draw(st.lists(cells_of(grid), min_size=1, max_size=6)):
            grid.paint(cell, data.draw(st.sampled_from(["wall", "road", *problem.palette])))
        finder.search(problem.start, problem.goal).advance()  # abandoned, often in mid-rebuild
        grid.paint(data.draw(cells_of(grid)), "ground")
        fresh = Pathfinder(grid.copy(), "hpa", **options).prepare()
        built = graph_of(fresh)
        assert graph_of(finder.prepare()) == built
        for start, goal in open_pairs(grid, 3):
            assert finder.find(start, goal, trace=True).cells == fresh.find(start, goal).cells
        assert graph_of(finder) == built


@pytest.mark.parametrize("rule", DIAGONAL_RULES)
def test_levels_save_work_and_keep_the_cost(rule):
    grid = generate("caves", 100, 100, seed=2)
    options = {"diagonals": rule, "cluster_size": 3, "straighten": False}
    finders = [Pathfinder(grid, "hpa", levels=levels, **options) for levels in (1, 2, 3)]
    results = [[finder.find(*pair) for pair in open_pairs(grid, 12)] for finder in finders]
    for lower, higher in pairwise(results):
        assert [r.cost for r in higher] == pytest.approx([r.cost for r in lower])
    work = [sum(result.stats.expanded for result in own) for own in results]
    assert work[0] > 1.5 * work[1] >= 1.5 * work[2]


def test_higher_levels_built_a_few_nodes_at_a_time_are_the_same(monkeypatch):
    grid = generate("terrain", 40, 40, seed=1)
    whole = graph_of(Pathfinder(grid, "hpa", cluster_size=4, levels=2).prepare())
    monkeypatch.setattr("pathcore.algorithms.hpa.graph_clusters.RELAXATIONS_AT_ONCE", 1500)
    monkeypatch.setattr(hierarchy, "BORDER_CELLS_AT_ONCE", 100)
    assert graph_of(Pathfinder(grid, "hpa", cluster_size=4, levels=2).prepare()) == whole


def test_a_narrow_entrance_gets_its_middle_and_a_wide_one_its_ends():
    grid = Grid(20, 10)
    grid.paint([(9, 3), (10, 5)], "wall")
    assert transitions(grid, cluster_size=10) == set(product((9, 10), (1, 4, 6, 9)))


def test_spacing_puts_a_transition_every_so_many_cells():
    spaced = transitions(Grid(24, 12), cluster_size=12, spacing=4)
    assert spaced == set(product((11, 12), (1, 5, 9)))


def test_a_road_through_a_swamp_gets_its_own_transition():
    grid = Grid.from_costs(np.full((16, 64), 3))
    grid.paint([(x, 6) for x in range(64)], "road")
    assert find_path(grid, (0, 6), (63, 6), "hpa", straighten=False).cost == 31.5


@pytest.mark.parametrize("shift", [0, 1])
def test_crossings_that_are_only_diagonal(shift):
    grid = Grid.from_costs(np.eye(20, 21, shift))
    ends = (shift, 0), (19 + shift, 19)
    result = find_path(grid, *ends, "hpa", diagonals="always", cluster_size=2, levels=2)
    assert result.cost == pytest.approx(19 * math.sqrt(2))
    assert not find_path(grid, *ends, "hpa", diagonals="corner", cluster_size=2).found


def test_near_ends_get_the_best_path_even_if_it_leaves_their_clusters():
    grid = Grid(32, 32)
    grid.paint([(4, y) for y in range(21)], "wall")
    result = find_path(grid, (2, 1), (9, 1), "hpa", cluster_size=8, trace=True)
    best = oracle.optimum(np.array(grid.costs), "clear", (2, 1), (9, 1))
    assert result.cost == pytest.approx(best)
    assert [phase.name for phase in result.trace.phases] == ["nearby"]


def test_straightening_wins_back_the_detours_on_open_ground():
    ends = (3, 7), (60, 24)
    assert find_path(Grid(64, 64), *ends, "hpa").cost == pytest.approx(40 + 17 * math.sqrt(2))
    assert find_path(Grid(64, 64), *ends, "hpa", straighten=False).cost > 40.5 + 17 * math.sqrt(2)


def test_within_half_a_percent_on_a_game_map():
    from pathcore.formats.readers import movingai

    path = oracle.shared_file("data/movingai/Aftershock.map")
    finder = Pathfinder(movingai.read_map(path.read_text()), "hpa")
    rows = movingai.read_scenarios(path.with_suffix(".map.scen").read_text())[20::30]
    assert np.mean([finder.find(row.start, row.goal).cost / row.length for row in rows]) < 1.005


def test_costs_too_far_apart_to_add_still_give_a_path():
    costs = np.random.default_rng(0).choice([1e-20, 1, 1e20], (30, 30))
    result = find_path(Grid.from_costs(costs), (0, 0), (29, 29), "hpa", cluster_size=3, levels=2)
    assert result.cost == pytest.approx(oracle.walk_cost(costs, "clear", result.cells))


def test_units_with_one_goal_share_its_insertion_until_its_cluster_changes():
    grid = Grid(40, 40)
    finder = Pathfinder(grid, "hpa", cluster_size=8)

    def work(start):
        return finder.find(start, (36, 36)).stats.details["cells to insert"]

    alone = work((3, 3))
    shared = work((11, 3))  # placed in its cluster as (3, 3) is, but with one node more
    assert work((3, 3)) < shared < alone
    grid.paint((35, 35), "wall")
    assert (35, 35) not in finder.find((3, 3), (36, 36)).cells


@pytest.mark.parametrize(
    ("cell", "lowest", "both"),
    [((2, 2), 1, 2), ((3, 2), 2, 3), ((4, 4), 4, 5), ((16, 15), 4, 8), ((0, 0), 1, 2)],
)
def test_an_edit_rebuilds_only_the_clusters_that_it_touches(cell, lowest, both):
    grid = Grid(40, 40)
    finder = Pathfinder(grid, "hpa", cluster_size=4, levels=2)
    assert "clusters rebuilt" not in finder.find((0, 39), (39, 0)).stats.details
    before = [dict(level.clusters) for level in levels_of(finder)]
    grid.paint(cell, "wall")
    result = finder.prepare().find((0, 39), (39, 0), trace=True)
    replaced = [
        sum(level.clusters[number] is not cluster for number, cluster in old.items())
        for level, old in zip(levels_of(finder), before, strict=True)
    ]
    assert replaced == [lowest, both - lowest]
    assert result.stats.details["clusters rebuilt"] == both
    boxes = shapes_of(result)["rebuilt clusters"]
    assert len(boxes) == lowest
    assert [cell[0] // 4 * 4, cell[1] // 4 * 4, 4, 4] in boxes
    assert "rebuilt clusters" not in shapes_of(finder.find((0, 39), (39, 0), trace=True))


def test_a_large_edit_still_rebuilds_only_its_part():
    grid = Grid(160, 160)
    finder = Pathfinder(grid, "hpa").prepare()
    grid.paint(list(product(range(1, 79), repeat=2)), "swamp")
    assert finder.find((0, 0), (159, 159)).stats.details["clusters rebuilt"] == 25
    assert graph_of(finder) == graph_of(Pathfinder(grid.copy(), "hpa").prepare())


def test_trace_shows_the_graph_and_each_phase():
    result = find_path(Grid(10, 3), (0, 0), (9, 0), "hpa", cluster_size=3, trace=True)
    shapes, details = shapes_of(result), result.stats.details
    assert shapes["cluster lines"] == [[x, -0.5, x, 2.5] for x in (2.5, 5.5, 8.5)]
    assert shapes["transitions"] == [[x, 1] for x in (2, 3, 5, 6, 8, 9)]
    assert sorted(shapes["edges"]) == [[x, 1, to, 1] for x, to in pairwise((2, 3, 5, 6, 8, 9))]
    assert (details["clusters"], details["nodes"], details["edges"]) == (4, 6, 10)

    phases = result.trace.phases
    assert [phase.name for phase in phases] == ["insert", "search", "refine", "straighten"]
    assert phases[1].path == [(0, 0), (2, 1), (3, 1), (5, 1), (6, 1), (8, 1), (9, 1), (9, 0)]
    assert phases[3].path == result.cells == [(x, 0) for x in range(10)]
    assert "9.00" in phases[3].caption
    steps = [kind for kind in result.trace.events["kind"] if kind in (Event.PHASE, Event.EXPAND)]
    expansions = [Event.EXPAND] * details["nodes searched"]
    assert steps == [Event.PHASE] * 2 + expansions + [Event.PHASE] * 2


def test_a_huge_graph_is_drawn_only_along_the_route(monkeypatch):
    monkeypatch.setattr("pathcore.algorithms.hpa.drawing.MAX_EDGES_DRAWN", 10)
    result = find_path(Grid(32, 32), (0, 3), (31, 3), "hpa", cluster_size=8, trace=True)
    assert {y for _, y, _, _ in shapes_of(result)["edges"]} == {0, 7}


@pytest.mark.parametrize(
    ("side", "options", "advice"),
    [
        (2048, {"cluster_size": 2}, "1,200 MB"),
        (1024, {"cluster_size": 128, "spacing": 1}, "smaller clusters"),
        (700, {"cluster_size": 8, "levels": 4, "spacing": 1}, "fewer levels"),
    ],
)
def test_absurd_options_are_refused_before_anything_is_built(side, options, advice, monkeypatch):
    monkeypatch.setattr(hierarchy, "build_cell_clusters", None)
    with pytest.raises(InputError, match=advice):
        Pathfinder(Grid(side, side), "hpa", **options).prepare()
