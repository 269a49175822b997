import csv
import traceback

import pytest
from workbench.model.code import listing, sources
from workbench.model.search import wording
from workbench.model.search.narration import step_sentence
from workbench.model.search.table import Table
from workbench.model.search.verdict import verdict
from workbench.worker import programs

from pathcore import ALGORITHMS, InputError
from pathcore.checking import maps
from pathcore.checking.promise import Promise
from pathcore.formats import link
from pathcore.formats.script import write_script
from tests.workbench.answers import ANSWERS
from tests.workbench.bench import LESSONS, Tab, field

DIJKSTRA = LESSONS["write-astar"].starter
BUGGY = LESSONS["find-the-bug"].starter


@pytest.fixture(autouse=True)
def check_on_few_maps(monkeypatch):
    monkeypatch.setattr(maps, "SEEDED_MAPS", 10)


def running(text, tab=None):
    tab = tab or Tab(field())
    tab.session.code.start_blank()
    tab.session.code.type(text)
    tab.session.code.run()
    tab.settle()
    return tab


def begin(tab, name):
    tab.session.open_lesson(name)
    tab.settle()


def check(tab):
    tab.session.code.check()
    tab.settle()
    return tab.session.code.checker.checked


def test_it_plays_reroutes_and_has_a_gap():
    tab = running(DIJKSTRA)
    tab.drag((4, 1), (4, 3), tool="wall")
    shown, expected = tab.session.searches.active, tab.scene.solve()
    assert (shown.result.cost, shown.gap) == (pytest.approx(expected.cost), 0)
    assert shown.replay.recording.steps == shown.expanded > expected.stats.expanded
    for step in range(shown.expanded):
        shown.replay.wind(step)
        head = shown.replay.queue(1)[0][0].node
        shown.replay.wind(step + 1)
        assert head == shown.replay.recording.numbering.node(shown.replay.current)


def test_it_has_a_pane_a_row_and_a_script(capsys):
    tab = running(
        DIJKSTRA.replace("def search", "def dijkstra") + "def helper(problem, cell): ...\n"
    )
    tab.session.code.rename("=mine")
    tab.session.document.change(mode="compare")
    table = Table(tab.session)
    tab.settle()
    assert wording.pane_heading(0, tab.session.panes[0])[0] == "A · =mine"
    row = next(csv.DictReader(table.to_csv().splitlines()))
    assert (row["algorithm"], row["expanded"]) == (
        "'=mine",
        str(tab.session.panes[0].shown.expanded),
    )
    exec(write_script(tab.scene, tab.result, None, tab.session.code.own.script)[0], {})
    assert capsys.readouterr().out.startswith("found 8.0")


@pytest.mark.parametrize(
    ("body", "line", "said"),
    [
        ("x = (", 2, "SyntaxError"),
        ("x = 1\n    return {}[problem.start]", 3, "KeyError: (0, 2)"),
        ("return search(problem)", 2, "RecursionError"),
        ("problem.successors((99, 99))", 2, "outside the map"),
        ("exit()", 2, "SystemExit"),
        ("input()", 2, "no keyboard"),
        ("from queue import Queue\n    Queue().get()", 3, "empty queue"),
        ("raise MemoryError", 2, "memory"),
        ("while True:\n        try: pass\n        except BaseException: pass", 2, "ever end"),
        ("return [x for x in iter(int, 1) if x]", 2, "ever end"),
        ("yield [(x, 2) for x in range(9)]", 0, "return the route"),
        ("problem.successors(problem.successors(problem.start)[0])", 2, "pairs"),
        ("return lambda: 1", 0, "list of cells"),
    ],
)
def test_an_error_shows_at_its_line(body, line, said, monkeypatch):
    monkeypatch.setattr(programs, "SECONDS", 0.05 if said == "ever end" else 9)
    tab = running(f"def search(problem):\n    {body}\n")
    assert listing.listing(tab.session).line == line
    assert said in listing.reports(tab.session)[0].text


def test_code_that_ran_away_waits_for_run(monkeypatch):
    monkeypatch.setattr(programs, "SECONDS", 0.05)
    tab = running("def search(problem):\n    print('ran')\n    while True: pass\n")
    assert tab.session.searches.active.searched.printed == "ran\n"
    tab.drag((4, 4), tool="wall")
    searched = tab.session.searches.active.searched
    assert (searched.printed, searched.error.code) == ("", "runaway")


def test_code_that_ran_away_can_be_watched_on_its_counterexample(monkeypatch):
    monkeypatch.setattr(programs, "SECONDS", 0.2)
    tab = running(
        "def search(problem):\n    while cells := problem.successors(problem.start): pass"
    )
    assert listing.listing(tab.session).variables
    tab.drag((4, 4), tool="wall")
    assert not listing.listing(tab.session).variables
    assert check(tab).counterexample
    assert tab.session.searches.active.replay.recording.steps


def test_a_search_that_fails_can_be_stepped_up_to_its_error():
    tab = running(DIJKSTRA.replace("cost_so_far[current] +", "cost_so_far[neighbour] +"))
    assert ("neighbour", "(0, 1)", "", False, False) in listing.listing(tab.session).variables
    line = listing.listing(tab.session).line
    tab.session.code.stepper.move(-1)
    tab.settle()
    assert listing.listing(tab.session)[3:5] == (line, "running")


def test_an_illegal_route_is_shown_with_its_first_bad_step():
    tab = running("def search(problem):\n    return [(0, 2), (1, 2), (5, 2), (8, 2)]\n")
    assert listing.illegal_route(tab.session) == ([(0, 2), (1, 2), (5, 2), (8, 2)], 1)
    assert "not neighbours" in listing.reports(tab.session)[0].text


def test_code_is_kept_but_is_in_no_link_and_does_not_run_unasked():
    text = DIJKSTRA + "print('ran')\n"
    tab = running(text)
    assert link.encode(tab.scene) == link.encode(field())
    tab.reload()
    (draft,) = tab.session.drafts.all()
    for open_it in (
        lambda code: code.open_draft(draft.id),
        lambda code: code.open_file("other.py", text.replace("\n", "\r\n").encode("utf-8-sig")),
    ):
        open_it(tab.session.code)
        tab.drag((4, 4), tool="wall")
        searched = tab.session.searches.active.searched
        assert (tab.session.code.own.text, searched.error.code) == (text, "not-run")
    tab.session.code.run()
    tab.settle()
    assert tab.session.searches.active.searched.printed == "ran\n"
    with pytest.raises(InputError, match=r"picture\.py: .* not UTF-8"):
        tab.session.code.open_file("picture.py", b"\x89PNG\xff")


def test_a_reload_gives_the_code_back_to_its_own_pane():
    tab = Tab(field(algorithm="bfs"))
    tab.session.document.change(mode="compare")
    tab.session.panes.activate(1)
    running(DIJKSTRA, tab).session.take_changes()
    tab.reload()
    assert (tab.session.code.is_open, tab.session.code.own.text) == (True, DIJKSTRA)
    assert tab.session.searches.active.searched.error.code == "not-run"
    assert [wording.title_of(setup) for setup in tab.session.panes.setups] == [
        "Breadth-first",
        "my_search",
    ]


def test_two_tabs_that_edit_one_search_both_keep_theirs():
    first = running("# first\n")
    second = Tab(field(), first.storage)
    second.session.code.open_draft(first.session.code.own.id)
    second.session.code.type("# second\n")
    first.session.code.type("# first, again\n")
    first.session.code.type("# first, and again\n")
    texts = {own.text for own in second.session.code.saved()}
    assert texts == {"# second\n", "# first, and again\n"}
    assert "Another tab" in first.session.notice.text


@pytest.mark.parametrize("name", ANSWERS)
def test_an_exercises_starter_fails_and_its_answer_passes(name):
    tab = Tab(field())
    begin(tab, name)
    code = tab.session.code
    code.run()
    tab.settle()
    assert tab.session.searches.active.searched.error is None
    assert not check(tab).passed
    code.type(code.own.text.replace(*ANSWERS[name]))
    assert check(tab).passed
    answer = code.own.text
    begin(tab, name)
    assert code.own.text == answer


def test_the_promise_outlasts_new_text_a_new_name_and_a_reload_and_is_in_the_file():
    tab = Tab(field())
    begin(tab, "write-astar")
    tab.session.code.type(text := DIJKSTRA + "# mine")
    tab.session.code.rename("my_bfs")
    tab.reload()
    begin(tab, "write-astar")
    own = tab.session.code.own
    assert (own.name, own.text, own.defaults) == ("my_bfs", text, {})
    assert own.file_text == text + "\n# pathcore check: aim=astar starter=write-astar\n"
    assert "whose f is" in check(tab).message

    elsewhere = Tab(field()).session.code
    elsewhere.open_file("handed_in.py", own.file_text.encode())
    assert (elsewhere.own.text, elsewhere.own.promise) == (text, own.promise)


def test_a_pasted_promise_is_taken_up_and_follows_the_users_choice():
    code = running("# pathcore check: aim=bfs\npass").session.code
    assert code.own.promise.aim == "bfs"
    code.aim_for("any")
    assert code.own.file_text == code.own.text == "# pathcore check: aim=any\npass"


@pytest.mark.parametrize(
    ("name", "promise"),
    [
        ("write_bfs_2", Promise("bfs", starter="write-bfs")),
        ("my_greedy_step (copy)", Promise("any", starter="greedy-step")),
        ("my_search", Promise()),
    ],
)
def test_code_saved_with_no_promise_opens_whole_and_its_name_gives_one(name, promise):
    session = Tab(field()).session
    session.code.open_draft(session.drafts.save(None, name, DIJKSTRA))
    assert (session.code.own.text, session.code.own.promise) == (DIJKSTRA, promise)


def test_passed_goes_at_the_first_keystroke():
    tab = running(DIJKSTRA)
    assert check(tab).passed
    tab.session.code.type(DIJKSTRA + "x")
    assert not listing.reports(tab.session)


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if not sources.why_not_copied(name)])
def test_an_untouched_copy_passes(name):
    tab = Tab(field(algorithm=name))
    tab.session.code.edit_copy()
    assert check(tab).passed


def test_check_opens_the_counterexample_and_leads_back():
    tab = Tab(field())
    begin(tab, "find-the-bug")
    tab.session.code.run()
    tab.drag((0, 0), tool="wall")
    assert tab.session.searches.active.gap == 0
    painted, checker = link.encode(tab.scene), tab.session.code.checker
    check(tab)
    assert max(tab.scene.grid.width, tab.scene.grid.height) <= 6
    assert tab.session.searches.active.gap > 0
    assert list(checker.best_route) != tab.result.cells
    tab.session.code.leave_counterexample()
    assert (link.encode(tab.scene), checker.best_route) == (painted, ())
    assert tab.session.code.own.name == "find_the_bug"


@pytest.mark.parametrize("way", ["Back", "reload, and the button"])
def test_from_any_number_of_counterexamples_one_press_leads_back_to_the_code(way):
    tab = Tab(field(algorithm="bfs"))
    tab.session.document.change(mode="compare")
    tab.session.panes.activate(1)
    running(BUGGY, tab)
    for _ in range(2):
        tab.session.take_changes()
        assert not check(tab).passed
    tab.session.take_changes()
    if way == "Back":
        tab.go(-1)
    else:
        tab.reload()
        tab.session.code.leave_counterexample()
    tab.settle()
    assert (tab.scene.grid.width, tab.session.panes.active) == (9, 1)
    assert (tab.session.code.own.text, tab.session.code.way_back) == (BUGGY, ())
    assert bool(tab.result) == (way == "Back")  # a reload never runs it
    assert ("another map" in listing.reports(tab.session)[0].text) == (way == "Back")


def test_a_search_that_raises_in_check_is_told_so_once_at_its_line():
    tab = running("def search(problem):\n    return nonsense\n")
    check(tab)
    (report,) = listing.reports(tab.session)
    assert (report.text[-8:], listing.listing(tab.session).line) == ("(line 2)", 2)
    assert "yours" not in listing.route_key(tab.session)


def test_the_aim_is_offered_beside_the_verdict_and_changing_it_checks_again():
    tab = running(LESSONS["write-bfs"].starter.replace(*ANSWERS["write-bfs"]))
    assert not listing.aim_to_offer(tab.session)
    assert (check(tab).passed, listing.aim_to_offer(tab.session)) == (False, "cheapest")
    tab.session.code.aim_for("steps")
    tab.settle()
    assert tab.session.code.checker.checked.passed


def test_a_node_taken_out_of_turn_is_not_said_to_have_had_the_lowest_f():
    push = "frontier.push(neighbour, f)"
    hasty = (
        f"{push}\n{' ' * 16}if problem.is_goal(neighbour): return route_to(neighbour, came_from)"
    )
    tab = running(sources.copy_of("astar").replace(push, hasty))
    check(tab)
    shown = tab.session.searches.active
    assert "was not the lowest" in step_sentence(shown)
    shown.replay.wind(shown.expanded - 1)
    assert shown.replay.queue(1)[0][0].node == tab.scene.goal


def test_a_copy_keeps_an_option_that_only_its_original_has():
    tab = Tab(field(algorithm="bfs", options={"order": "clockwise"}))
    crooked = tab.result.cells
    tab.session.code.edit_copy()
    tab.settle()
    assert tab.result.cells == crooked
    tab.session.panes.set_option("order", "straight-first")
    tab.settle()
    assert tab.result.cost == 8
    assert tab.result.cells != crooked


@pytest.mark.parametrize("name", ["auto", "hpa", "quadtree"])
def test_a_search_that_cannot_be_copied_says_why(name):
    session = Tab(field(algorithm=name)).session
    session.code.edit_copy()
    assert "not one function of a problem" in session.notice.text
    assert not session.drafts.all()


def test_the_time_is_the_searchs_and_not_that_of_loading_its_file(monkeypatch):
    loads, load = [], programs.Supervisor.load

    def noting(self):
        loads.append(any("slicing" in frame.filename for frame in traceback.extract_stack()))
        return load(self)

    monkeypatch.setattr(programs.Supervisor, "load", noting)
    running(DIJKSTRA)
    assert set(loads) == {False}


def test_variables_open_up_a_students_classes_and_use_no_callers_name():
    tab = running(
        """
from dataclasses import dataclass
from queue import Queue

@dataclass
class Node:
    g: float

def visit(seen):
    node, waiting = Node(2**0.5), Queue()
    waiting.put(7)
    raise KeyError

def search(problem):
    for n, _ in problem.successors(problem.start):
        visit({n})
"""
    )
    tab.session.code.stepper.move(-1)
    tab.settle()
    shown = {each.name: each.value + each.entry for each in listing.listing(tab.session).variables}
    assert shown == {"node": "Node(g=1.41)", "waiting": "[7]", "seen": "{(0, 1)}with (0, 1)"}


def test_an_error_is_told_beside_the_figures_wherever_the_code_is_out_of_view():
    tab = running("def search(problem):\n    return nonsense\n")
    assert not verdict(tab.session)
    tab.session.document.change(mode="tactics")
    tab.settle()
    assert verdict(tab.session).startswith("NameError")
