"""The front door: what it takes, what it refuses, and what searches share."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pathcore
from pathcore import ALGORITHMS, Grid, InputError, Pathfinder, UnsupportedError, find_path, generate
from pathcore.api.pathfinder import refusals
from tests.ruled_maps import ruled_map


def test_a_querys_cells_add_to_the_finders():
    finder = Pathfinder(Grid(3, 2), blocked=[(1, 0)], extra_costs={(1, 1): 2}, diagonals="never")
    assert finder.find((0, 0), (2, 0), extra_costs={(1, 1): 0.5}).cost == 6.5
    assert not finder.find((0, 0), (2, 0), blocked=[(1, 1)]).found


def test_a_shallow_copy_is_a_grid_of_its_own():
    grid = Grid(5, 1)
    copy.copy(grid).paint((2, 0), "wall")
    assert (grid.to_text(), find_path(grid, (0, 0), (4, 0)).cost) == (".....", 4)


def test_overlapping_hpa_searches_share_one_build():
    grid = generate("rooms", 201, 201)
    ends = [((0, 2 * n), (200, 200 - 2 * n)) for n in range(6)]
    alone = [find_path(grid.copy(), *pair, "hpa").cells for pair in ends]

    def slices_of(searches):
        return sum(not s.advance(seconds=0) for _ in range(2000) for s in searches)

    finder = Pathfinder(grid, "hpa")
    searches = [finder.search(*pair) for pair in ends]
    build = sum(1 for _ in Pathfinder(grid, "hpa").preparing())
    assert slices_of(searches) < 3 * build
    assert [search.result.cells for search in searches] == alone

    with ThreadPoolExecutor(3) as threads:
        fresh = Pathfinder(grid, "hpa")
        assert list(threads.map(lambda pair: fresh.find(*pair).cells, ends)) == alone


FIELD = pathcore.distance_field(Grid(3, 3), (1, 1))


@pytest.mark.parametrize(
    "call",
    [
        lambda: Grid.from_costs([[1e308]]),
        lambda: Grid(2, 2).paint((0, 0), 10**400),
        lambda: generate("maze", 9, 9, seed=None),
        lambda: pathcore.movement_range([[1]], (0, 0), 3),
        lambda: pathcore.line_of_sight("..", (0, 0), (1, 0)),
        lambda: pathcore.unit_range(Grid(2, 2), (0, 0), []),
        lambda: pathcore.Unit((0, 0), "Ally"),
        lambda: pathcore.Guard((0, 0), facing="north"),
        lambda: pathcore.MovementType("boat", "water"),
        lambda: pathcore.watch_costs(Grid(2, 2), [], seen_cost=-5),
        lambda: pathcore.Walk(None),
        lambda: pathcore.Crowd([(-1, 0)]),
        lambda: pathcore.Crowd([(0, 0)], speed=None),
        lambda: pathcore.Crowd([(0, 0)]).advance(float("nan"), FIELD.directions),
        lambda: pathcore.Crowd([(5, 0)]).advance(1, FIELD.directions),
        lambda: find_path(Grid(2, 2), (0, 0), lambda cell: cell == (1, 1)),
        lambda: find_path(Grid(2, 2), (0, 0), {(1, 1): 5, (1, 0): 0}),
        lambda: find_path(Grid(2, 2), (0, 0), (1, 1), radius=0.3),
        lambda: pathcore.compare(Grid(2, 2), (0, 0), (1, 1), ["dijkstra"], weight=2),
        lambda: Pathfinder(Grid(2, 2, "flat-odd"), "astar", heuristic="octile"),
    ],
)
def test_bad_input_is_an_input_error(call):
    with pytest.raises(InputError):
        call()


def test_a_masked_cell_is_a_wall():
    assert Grid.from_costs(np.ma.masked_equal([[1, 7, 1]], 7)).to_text() == ".#."


def test_whole_floats_and_masks_are_cells():
    grid = Grid(3, 2)
    mask = np.array([[False, True, False], [False, False, False]])
    assert find_path(grid, (0.0, 0.0), mask).cells == [(0, 0), (1, 0)]
    assert find_path(grid, (0, 0), (2, 0), blocked=mask).cost == 4


def test_a_result_is_true_if_it_has_a_route():
    question = Grid.from_text(".#."), (0, 0), (2, 0)
    assert not find_path(*question)
    assert find_path(*question, closest=True)


def test_within_is_measured_from_a_big_units_body():
    result = find_path(Grid(8, 2), (0, 0), (7, 0), size=2, within=1, blocked=[(7, 0)])
    assert (result.status, result.cost) == ("found", 5)


def test_within_can_require_sight():
    question = Grid.from_text("..#.\n..#.\n...."), (0, 0), (3, 0)
    assert find_path(*question, within=2).cells[-1] == (1, 0)
    end = find_path(*question, within=2, in_sight=True).cells[-1]
    assert end[1] == 2
    assert pathcore.can_see(question[0], end, (3, 0))


def test_a_mover_does_not_block_itself():
    everyone = [(0, 0), (1, 0), (0, 1), (1, 1), (4, 1)]
    assert find_path(Grid(5, 2), (0, 0), (2, 0), size=2, blocked=everyone).cost == 2
    assert not find_path(Grid(5, 2), (0, 0), (3, 0), size=2, blocked=everyone)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_pathfinder_is_copied_with_its_grid(name, duplicate):
    finder = Pathfinder(Grid(5, 1), name, diagonals="corner", movement="flier").prepare()
    finder.find((0, 0), (4, 0))
    twin = duplicate(finder)
    finder.grid.paint((2, 0), "wall")
    assert (twin.find((0, 0), (4, 0)).cost, twin.options.diagonals) == (4, "corner")
    twin.grid.paint((3, 0), "wall")
    assert not twin.find((0, 0), (4, 0))


def test_refusals_foretell_what_each_search_would_raise():
    extras = [{}, {"turn_cost": 1}, {"smooth": True}, {"within": 1}]
    for seed in range(24):
        made = ruled_map(seed, max_side=4)
        goals, options = (
            [made.goal, made.start][: 1 + seed % 3 // 2],
            made.options | extras[seed % 4],
        )
        raised = {}
        for name in ALGORITHMS:
            try:
                find_path(made.grid, made.start, goals, name, **options)
            except UnsupportedError as error:
                raised[name] = error.code
        foretold = refusals(made.grid, len(goals), options)
        assert {name: message.code for name, message in foretold.items()} == raised
