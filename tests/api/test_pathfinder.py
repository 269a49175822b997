"""The front door: slices, sharing, and what counts as an edit."""

import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pathcore
from pathcore import Grid, InputError, Pathfinder, find_path, generate


def maze_search(algorithm):
    grid = generate("maze", 151, 151)
    return grid, Pathfinder(grid, algorithm).search((1, 1), (149, 149))


def test_a_search_that_failed_keeps_saying_so():
    grid, search = maze_search("jps")
    assert not search.advance()
    grid.paint((1, 1), "swamp")
    for _ in range(2):
        with pytest.raises(InputError, match="cost the same"):
            search.advance()


@pytest.mark.parametrize("as_mask", [False, True])
def test_painting_a_cell_as_it_is_does_not_restart_a_search(as_mask):
    grid, search = maze_search("dijkstra")
    for _ in range(50):
        search.advance()
        grid.paint(grid.costs == np.inf if as_mask else (0, 0), "wall")
    assert search.result.found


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
        return sum(not search.advance() for _ in range(200) for search in searches)

    finder = Pathfinder(grid, "hpa")
    searches = [finder.search(*pair) for pair in ends]
    build = sum(1 for _ in Pathfinder(grid, "hpa").preparing())
    prepared = Pathfinder(grid, "hpa").prepare()
    assert slices_of(searches) == build + slices_of([prepared.search(*pair) for pair in ends])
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
        lambda: pathcore.compare(Grid(2, 2), (0, 0), (1, 1), ["dijkstra"], weight=2),
        lambda: Pathfinder(Grid(2, 2, "flat-odd"), "astar", heuristic="octile"),
    ],
)
def test_bad_input_is_an_input_error(call):
    with pytest.raises(InputError):
        call()


def test_a_masked_cell_is_a_wall():
    assert Grid.from_costs(np.ma.masked_equal([[1, 7, 1]], 7)).to_text() == ".#."
