import math
import re
import sys
from pathlib import Path

import pytest

from pathcore import InputError, check_search, find_path
from pathcore.algorithms import astar, bfs, dfs, dijkstra
from pathcore.algorithms.any_angle import theta
from pathcore.checking import maps, searches
from pathcore.checking.promise import Promise
from pathcore.core.slices import drain
from tests.checking.students import MUTANTS, RIGHT, compiled
from tests.oracle import World

FAULTS = Path(__file__).parent / "faults"


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    """tests/benchmarks/check.py runs the whole check."""
    monkeypatch.setattr(maps, "SEEDED_MAPS", 10)
    monkeypatch.setattr(searches, "LINES_FOR_SHRINKING", 100_000)


def check_file(text, aim="cheapest", diagonals=None):
    return drain(searches.checking_file(text, "student.py", Promise(aim, diagonals)))[0]


def world_of(scene):
    return World(scene.grid.costs.copy(), scene.options.get("diagonals", "clear"))


@pytest.mark.parametrize("name", RIGHT)
def test_each_right_style_passes_as_its_algorithm(name):
    report = check_file(RIGHT[name].text, RIGHT[name].like)
    assert report.passed, report.message
    assert report.counterexample is None


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("bfs_global", "It passed"),
        ("bfs_marks_late", "again and again"),
        ("blocking_get", "empty queue, which waits for ever (line 10)"),
        ("closed_list_ignored", "again and again"),
        ("decorated", "It passed"),
        ("expands_again", "again and again"),
        ("heap_edited_in_place", "and the cheapest costs"),
        ("leaves_a_timer", "It passed"),
        ("parent_heuristic", "and the cheapest costs"),
        ("sets_math_inf", "It passed"),
        ("slow_but_ends", "again and again"),
        ("two_way_passes_by", "twice"),
    ],
)
def test_the_verdict_on_each_file_that_was_once_misjudged(name, said):
    promise = ("steps", "never") if name.startswith("bfs") else ()
    report = check_file((FAULTS / f"{name}.txt").read_text(), *promise)
    assert said in report.message
    assert report.passed == (said == "It passed")
    assert math.isinf(math.inf)


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("bfs, start never tested", "start-is-goal", None),
        ("bfs, takes the newest", "too-many-steps", None),
        ("bfs, waits on a SimpleQueue", "waits", 7),
        ("f against g for stale entries", "missed-route", None),
        ("infinity is 99", "missed-route", None),
        ("nodes, __lt__ calls itself", "too-deep", 9),
        ("pops an empty heap", "raised", 6),
        ("returns the cost", "not-a-route", None),
        ("route backward", "illegal-route", None),
        ("swallows every error", "endless-loop", 5),
        ("the start is its own parent", "endless-loop", 17),
        ("yields its route", "route-not-returned", None),
    ],
)
def test_each_kind_of_fault_is_named_at_its_line(name, code, line):
    optimal = "steps" if MUTANTS[name].like == "bfs" else True
    report = check_search(compiled(MUTANTS[name].text), optimal)
    assert (report.passed, report.message.code) == (False, code)
    assert report.message.fields.get("line") == line
    assert (sys.gettrace(), sys.getprofile()) == (None, None)


@pytest.mark.parametrize(
    "name",
    [
        "goal tested when generated",
        "never improves",
        "our queue, adds 1 for a step",
        "costs to one decimal",
        "dijkstra, entry deleted from the heap",
    ],
)
def test_the_costs_that_it_gives_are_true_of_its_small_counterexample(name):
    search = compiled(MUTANTS[name].text)
    report = check_search(search)
    scene, world = report.counterexample, world_of(report.counterexample)
    route = find_path(scene.grid, scene.start, scene.goal, search, **scene.options).cells
    cost, best = world.walk_cost(route), world.optimum(scene.start, scene.goal)
    assert report.message == f"Its route costs {cost:.2f}, and the cheapest costs {best:.2f}."
    assert (report.route, world.walk_cost(report.best)) == (route, pytest.approx(best))
    assert cost > best + 0.005
    assert len(world.cells) <= 25


@pytest.mark.parametrize(
    "name", ["no heuristic", "heuristic only for ties", "heuristic subtracted"]
)
def test_right_routes_in_the_wrong_order_fail_only_as_a_named_algorithm(name):
    search = compiled(MUTANTS[name].text)
    assert check_search(search).passed
    report = check_search(search, like="astar")
    scene, said = report.counterexample, report.message.fields
    assert re.match(r"It expanded \(.*\), whose f is .*, while \(.*\) was waiting", report.message)
    result = find_path(scene.grid, scene.start, scene.goal, search, trace=True, **scene.options)
    order = result.trace.expansions()
    assert said["first"] not in order[: order.index(said["node"])]
    open_map = World(scene.grid.costs * 0 + scene.grid.costs.min(), world_of(scene).rule)
    for cell, f in ((said["node"], said["rank"]), (said["first"], said["lowest"])):
        h = open_map.optimum(cell, scene.goal)
        assert f == pytest.approx(world_of(scene).optimum(scene.start, cell) + h)
    assert said["rank"] > said["lowest"]


def test_a_search_is_held_to_what_it_promises():
    def passes(search):
        aims = [{"optimal": optimal} for optimal in (True, "steps", False)]
        aims += [{"like": like} for like in ("astar", "dijkstra", "bfs")]
        return "".join("y" if check_search(search, **aim) else "-" for aim in aims)

    assert passes(astar.search) == "y-yy--"
    assert passes(dijkstra.search) == "y-y-y-"
    assert passes(bfs.search) == "-yy--y"
    assert passes(dfs.search) == "--y---"


def test_an_order_that_cannot_be_seen_does_not_pass():
    hidden = RIGHT["dijkstra"].text.replace("successors", "steps_from")
    assert check_file(hidden).passed
    assert check_file(hidden, "dijkstra").message.code == "not-expanded"


def test_a_search_that_needs_diagonals_is_excused_unless_they_are_ruled_out():
    assert check_search(theta.search, False).passed
    assert not check_search(theta.search, False, diagonals="never").passed


def test_a_cell_expanded_too_soon_is_tried_as_the_goal(monkeypatch):
    """The route across this map is right, but the one to (1, 1) is not."""
    trial = maps.Trial(("...9", ".~.9"), (0, 0), (3, 0))
    monkeypatch.setattr(searches, "trials", lambda *_: [trial])
    report = check_file(RIGHT["dijkstra"].text.replace("new + 0", "new * (cell != (1, 1))"))
    assert report.message == "Its route costs 4.24, and the cheapest costs 4.00."


def test_a_function_that_keeps_state_is_told_so():
    report = check_search(compiled((FAULTS / "bfs_global.txt").read_text()), "steps")
    assert "keeps state between searches" in report.message


@pytest.mark.parametrize(
    ("body", "code", "line"),
    [
        ("while True: pass", "endless-loop", 3),
        ("f = functools.cache(lambda n: f(n + 1)); f(0)", "too-deep", 3),
        ("try: queue.Queue().get()\n    except: return [problem.start]", "waits", 3),
        ("problem.give_up()", "gave-up", None),
    ],
)
def test_it_always_ends(body, code, line):
    message = check_file(f"import functools, queue\ndef search(problem):\n    {body}").message
    assert (message.code, message.fields.get("line")) == (code, line)


def test_the_search_in_a_file_may_be_decorated_under_any_name_and_may_check_itself():
    text = RIGHT["astar"].text.replace("def search", "import functools\n@functools.cache\ndef mine")
    text += "from pathcore.algorithms.bfs import search as other\n"
    assert check_file(text + "import pathcore\npathcore.check_search(mine)").passed
    assert "one argument" in check_file("def search(start, goal): ...").message


def test_bad_input():
    with pytest.raises(InputError, match="not a function"):
        check_search("astar")
    with pytest.raises(InputError, match="True, False or 'steps'"):
        check_search(astar.search, optimal="yes")
    with pytest.raises(InputError, match="bfs, dijkstra or astar"):
        check_search(astar.search, like="a*")
    with pytest.raises(InputError, match="Leave out optimal"):
        check_search(astar.search, optimal=False, like="astar")
    with pytest.raises(InputError, match="only aim, diagonals and starter"):
        Promise.read("# pathcore check: like=astar")
