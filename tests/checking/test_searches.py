import math
import sys

import pytest

from pathcore import InputError, check_search, find_path
from pathcore.algorithms import astar, bfs, dfs, dijkstra
from pathcore.checking.running import search_in
from tests.checking.students import BUGS, SOUND, compiled, with_bug
from tests.oracle import World


@pytest.mark.parametrize("search", [compiled(SOUND), astar.search, dijkstra.search])
def test_a_sound_search_passes(search):
    report = check_search(search)
    assert report.passed
    assert report.counterexample is None


@pytest.mark.parametrize("code", [code for code, *_ in BUGS])
def test_each_bug_is_named_on_a_small_map(code):
    report = check_search(compiled(with_bug(code)))
    grid = report.counterexample.grid
    assert (report.passed, report.message.code) == (False, code)
    assert grid.width * grid.height <= 12
    assert sys.gettrace() is None


@pytest.mark.parametrize("code", ["goal-generated", "never-improved", "wrong-order"])
def test_the_search_really_loses_on_its_counterexample(code):
    search = compiled(with_bug(code))
    report = check_search(search)
    scene = report.counterexample
    world = World(scene.grid.costs.copy(), scene.options.get("diagonals", "clear"))
    assert (
        find_path(scene.grid, scene.start, scene.goal, search, **scene.options).cells
        == report.route
    )
    assert world.walk_cost(report.best) == pytest.approx(world.optimum(scene.start, scene.goal))
    assert world.walk_cost(report.best) + 1e-6 < world.walk_cost(report.route) < math.inf


@pytest.mark.parametrize(
    "f", ["new_cost + 1.1 * problem.heuristic(cell)", "problem.heuristic(cell)"]
)
def test_a_queue_out_of_order_is_not_taken_for_an_early_stop(f):
    search = compiled(SOUND.replace("new_cost + problem.heuristic(cell)", f))
    assert check_search(search).message.code == "wrong-order"


def test_a_loop_of_one_line_is_stopped():
    assert (
        check_search(compiled("def search(p):\n  while True: pass")).message.code == "endless-loop"
    )


def test_a_search_is_held_to_what_it_promises():
    def passes(search):
        return [check_search(search, optimal).passed for optimal in (True, "steps", False)]

    assert passes(astar.search) == [True, False, True]
    assert passes(bfs.search) == [False, True, True]
    assert passes(dfs.search) == [False, False, True]


def test_bad_input():
    with pytest.raises(InputError, match="not a function"):
        check_search("astar")
    with pytest.raises(InputError, match="True, False or 'steps'"):
        check_search(astar.search, optimal="yes")


def test_the_search_in_a_file_may_have_any_name():
    namespace = {}
    exec(
        SOUND.replace("def search", "def my_astar")
        + "from pathcore.algorithms.bfs import search as other",
        namespace,
    )
    assert search_in(namespace).__name__ == "my_astar"
    with pytest.raises(InputError, match="one argument"):
        search_in({"search": lambda start, goal: None})
