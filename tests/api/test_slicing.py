"""Searches that run a slice at a time, while the map is edited."""

import math
import random
from functools import partial
from itertools import count

import pytest

from pathcore import ALGORITHMS, Grid, InputError, Pathfinder, find_path, generate
from pathcore.api import slicing
from pathcore.core import problem
from tests.maps import zigzag
from tests.ruled_maps import ruled_map


@pytest.fixture(autouse=True)
def ticking_clock(monkeypatch):
    """Each reading of the clock takes 10 µs, so that the slices are the same on any machine."""
    ticks = count()
    for module in (problem, slicing):
        monkeypatch.setattr(module, "perf_counter", lambda: next(ticks) * 1e-5)


def finish(search, between=lambda: None):
    for slices in range(1, 5000):
        if search.advance(seconds=0):
            return slices
        between()
    raise AssertionError("The search is starved.")


@pytest.mark.parametrize("shared", [False, True], ids=["alone", "among other searches"])
@pytest.mark.parametrize("name", ["auto", "astar", "bfs", "theta", "dstar-lite", "hpa"])
def test_it_finishes_under_constant_edits_with_a_legal_route(name, shared):
    ends, rolls = ((0, 0), (79, 79)), random.Random(1)
    undisturbed = finish(Pathfinder(zigzag(80), name).search(*ends))
    grid = zigzag(80)
    finder = Pathfinder(grid, name)

    def edit():
        grid.paint(
            (rolls.randrange(1, 79), rolls.randrange(4, 76)), "wall" if rolls.random() < 0.7 else 2
        )
        if shared:
            find_path(grid, (0, 0), (0, 1), "bfs")

    search = finder.search(*ends)
    assert finish(search, edit) <= 3 * undisturbed > 15
    result = search.result
    assert (result.cells[0], result.cells[-1]) == ends
    fresh = Pathfinder(grid.copy()).current_graph()
    assert finder.is_walkable(result)
    assert result.any_angle or result.cost == pytest.approx(
        fresh.path_cost([*map(fresh.index, result.cells)])
    )


def test_whatever_is_edited_the_answer_is_true_of_the_map_at_the_end(monkeypatch):
    monkeypatch.setattr(problem, "SLICE_SECONDS", 0)

    def edit(made, shared):
        made.edit()
        if shared:
            Pathfinder(made.grid, **made.options)

    for seed in range(150):
        name = ["astar", "dstar-lite", "bfs"][seed % 3]
        made = ruled_map(seed, ALGORITHMS[name].rules)
        search = Pathfinder(made.grid, name, trace=True, **made.options).search(
            made.start, made.goal
        )
        finish(search, partial(edit, made, shared=seed % 2))
        result, world = search.result, made.world
        if result:
            assert (result.cells[0], result.cells[-1]) == (made.start, made.goal)
            assert result.cost == pytest.approx(world.walk_cost(result.cells)), made
        elif world.standing_cost(made.start) < math.inf:
            assert world.optimum(made.start, made.goal) == math.inf, made


def test_once_the_edits_stop_it_is_the_cheapest():
    grid = zigzag(60)
    search = Pathfinder(grid, "dijkstra").search((0, 0), (59, 0))
    search.advance(seconds=0)
    grid.paint([(x, 0) for x in range(60)], "road")
    finish(search)
    assert search.result.cost == 29.5


def test_advance_stops_when_its_time_is_up():
    def calls(seconds):
        search = Pathfinder(Grid(40, 40), "dijkstra", trace=True).search((0, 0), (39, 39))
        return next(n for n in count(1) if search.advance(seconds=seconds))

    assert (calls(1), calls(0.002)) == (1, pytest.approx(1600 * 1e-5 / 0.002, abs=2))
    with pytest.raises(InputError):
        calls(-1)


def test_a_search_that_failed_keeps_saying_so():
    grid = generate("maze", 151, 151)
    search = Pathfinder(grid, "hpa").search((1, 1), (149, 149))
    assert not search.advance()
    grid.add_portal((1, 1), (3, 3))
    for _ in range(2):
        with pytest.raises(InputError, match="portals"):
            finish(search)


@pytest.mark.parametrize("name", ["auto", "astar", "bfs", "greedy"])
def test_closest_with_a_limit_gives_the_best_route_so_far(name):
    finder, cell, legs = Pathfinder(Grid(60, 3), name, closest=True, max_expansions=12), (0, 1), 0
    while not (result := finder.find(cell, (59, 1))).found:
        assert (result.status, result.reason.code) == ("partial", "closest-so-far")
        assert result.cells[-1][0] > cell[0]
        assert finder.is_walkable(result)
        cell, legs = result.cells[-1], legs + 1
    assert legs >= 4


def test_a_long_route_is_put_together_from_pieces():
    grid = generate("maze", 151, 151)
    result = find_path(grid, (1, 1), (149, 149), "bfs", diagonals="never")
    cells = result.cells
    threes = zip(cells, cells[1:], cells[2:], strict=False)
    turns = [b for a, b, c in threes if a[0] != c[0] and a[1] != c[1]]
    assert (result.cost, result.waypoints[1:-1]) == (len(cells) - 1, turns)
    assert len(cells) > 1100
