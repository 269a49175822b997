"""Figures and messages that were once untrue, each with its right value."""

import csv
import math
from types import SimpleNamespace

import pytest
from workbench.model.editing.facts import cell_facts
from workbench.model.editing.walking_unit import WalkingUnit
from workbench.model.search import wording
from workbench.model.search.errors import without_unsupported, worded
from workbench.model.search.inspecting import queue_caption
from workbench.model.search.messages import Searched, unpack
from workbench.model.search.table import Table
from workbench.model.search.verdict import verdict
from workbench.worker import solving
from workbench.worker.runs import Run

from pathcore import ALGORITHMS, Grid, Guard, InputError, Scene, Trace, find_path
from pathcore.formats.scene import Pane
from tests.workbench.bench import LESSONS, Tab, field


def typed(tab, expression):
    tab.session.panes.set_expression(expression)
    tab.settle()
    return wording.heuristic_note(tab.session.searches.active)[0]


def test_dstar_names_its_repair_and_its_whole_search():
    tab = Tab(LESSONS["dstar"].scene())
    searches = tab.session.searches
    tab.drag(tab.result.cells[2], tool="wall")
    whole, repair = tab.scene.solve().stats.expanded, tab.result.stats.expanded
    assert repair < whole / 3
    assert searches.active.expanded == whole
    assert wording.details(searches.active, 1)["expanded by the repair"] == str(repair)
    searches.seek(1)
    assert searches.step_to_share is None
    tab.session.searches.start_over()
    tab.settle()
    assert searches.playback.steps == whole


@pytest.mark.parametrize(
    ("options", "admissible", "too_high"),
    [
        ({"within": 2}, "dx + dy", "2 * (dx + dy)"),
        ({"weight": 4.0}, "dx + dy", "dx + dy + 1"),
        ({"turn_cost": 2.0}, "dx + dy + 2 * bool(dx and dy)", "dx + dy + 3 * bool(dx and dy)"),
    ],
)
def test_a_typed_heuristic_is_judged_under_the_options(options, admissible, too_high):
    tab = Tab(field(options={"diagonals": "never"} | options))
    assert "never overestimates" in typed(tab, admissible)
    assert "not admissible" in typed(tab, too_high)


def test_a_typed_heuristic_is_judged_under_the_step_rules():
    scene = field(options={"diagonal_cost": 1.0})
    assert "not admissible" in typed(Tab(scene), "hypot(dx, dy)")
    scene = field()
    scene.grid.add_portal((0, 0), (8, 2))
    assert "not admissible" in typed(Tab(scene), "max(dx, dy)")


def test_a_typed_heuristic_waits_for_an_algorithm_that_takes_it():
    tab = Tab(field())
    panes = tab.session.panes
    typed(tab, "dx")
    panes.choose_algorithm("bfs")
    tab.settle()
    assert (panes[0].expression, tab.result.found) == (None, True)
    panes.choose_algorithm("astar")
    assert panes[0].expression == "dx"


def test_remove_them_keeps_the_marks_that_the_algorithm_honours():
    scene = field(algorithm="theta", more_goals=[(1, 1)], blocked=[(4, 2)], guards=[Guard((4, 0))])
    notice = Tab(scene).session.notice
    assert notice.offer[0] == "Remove them"
    assert notice.text.endswith("cannot allow for this scene's extra goals.")
    bare = without_unsupported(scene, ALGORITHMS["theta"])
    assert (bare.more_goals, bare.blocked, bare.guards) == ([], scene.blocked, scene.guards)


@pytest.mark.parametrize("show_field", [False, True])
def test_no_path_speaks_of_green_cells_only_where_they_show(show_field):
    tab = Tab(Scene(Grid.from_text("...#."), (0, 0), (4, 0), "astar", show_field=show_field))
    said = verdict(tab.session)
    assert "3 cells" in said
    assert ("green" in said) != show_field


def test_a_cell_reads_at_the_price_that_the_search_pays():
    marks = {"blocked": [(1, 0)], "extra_costs": {(2, 0): 4.0}, "guards": [Guard((6, 4), reach=1)]}
    tab = Tab(field(**marks))
    assert [cell_facts(tab.session, cell)[0] for cell in [(1, 0), (2, 0), (6, 4), (3, 0)]] == [
        "(1, 0) ground, blocked for this search.",
        "(2, 0) ground, cost 5 (+4 as it is marked costlier).",
        "(6, 4) ground, cost 6 (+5 as it is watched).",
        "(3, 0) ground, cost 1.",
    ]


def test_the_table_holds_each_panes_own_search():
    scene = LESSONS["dijkstra"].scene()
    scene.mode, scene.algorithm, scene.options = "compare", "dijkstra", {}
    scene.panes = [Pane("astar", {"diagonals": "never", "weight": 3.0}), Pane("waypoints")]
    scene.waypoints = [(scene.start[0], 0), (scene.goal[0], 0)]
    tab = Tab(scene)
    tab.session.panes.activate(1)
    table = Table(tab.session)
    assert table.rows_to_go == len(ALGORITHMS)
    tab.settle()
    costs = {
        entry.pane or entry.setup.method: entry.row.cost or math.inf for entry in table.entries
    }
    assert [costs[letter] for letter in "ABC"] == [
        pytest.approx(pane.shown.result.cost) for pane in tab.session.panes
    ]
    assert (
        costs["bfs"]
        == find_path(scene.grid, scene.start, scene.goal, "bfs", diagonals="never").cost
    )

    table.sort("algorithm")
    titles = [entry.title for entry in table.entries]
    assert titles == sorted(titles, key=str.casefold)
    first = next(csv.DictReader(table.to_csv().splitlines()))
    assert (first["pane"], first["options"]) == ("B", "diagonals: never, weight 3")


def test_errors_are_worded_with_the_pages_labels():
    with pytest.raises(InputError) as raised:
        Tab(field()).session.panes.set_option("max_expansions", -1)
    assert worded(raised.value.message) == "“Expansion limit” must be a whole number of 0 or more."
    tab = Tab(field(algorithm="theta", options={"diagonals": "corner"}))
    heading, _ = wording.pane_heading(0, tab.session.panes[0])
    assert heading == "A · Theta*, diagonals: may cut a corner"


@pytest.mark.parametrize("tiling", ["square", "flat-odd"])
def test_the_picker_marks_just_the_algorithms_that_refuse(tiling):
    scene = field(tiling=tiling)
    scene.grid.paint((3, 3), "swamp")
    scene.grid.add_portal((0, 0), (5, 0))
    tab = Tab(scene)
    marked, refusing = set(tab.session.panes.current.refusals), set()
    for name in ALGORITHMS:
        tab.session.panes.choose_algorithm(name)
        tab.settle()
        if tab.result is None:
            refusing.add(name)
            assert tab.session.notice.text.startswith(ALGORITHMS[name].title)
    assert marked == refusing != set()


def test_a_long_search_runs_once_until_its_time_is_asked_for(monkeypatch):
    monkeypatch.setattr(solving, "LONG", 0)
    searched, search = [], solving.Run.search
    monkeypatch.setattr(
        solving.Run, "search", lambda *a, **k: searched.append(k) or search(*a, **k)
    )
    tab = Tab(field())
    assert (searched, tab.session.searches.active.assessment.untraced) == ([{"trace": True}], None)
    tab.session.searches.time()
    tab.settle()
    assert tab.session.searches.active.assessment.untraced.query_seconds > 0


def test_a_drag_over_a_slow_search_gets_its_route_before_its_replay(monkeypatch):
    monkeypatch.setattr(solving, "LAG", 0)
    tab = Tab(field())
    tab.hand.press((4, 2), "wall")
    tab.hand.drag((4, 3))
    tab.session.searches.solver.flush()
    replies = tab.worker.engine.run(unpack(tab.worker.inbox.pop())[1])
    first, second = [reply for reply in replies if isinstance(reply, Searched)]
    assert (first.result, first.recording) == (second.result, None)
    assert second.recording.steps == first.result.stats.expanded


def test_a_large_map_is_answered_first_and_traced_only_until_the_trace_is_full(monkeypatch):
    monkeypatch.setattr(solving, "LARGE", 0)
    monkeypatch.setattr("pathcore.api.grid_searcher.Trace", lambda *given: Trace(*given, limit=9))
    scene = field(120, 120, algorithm="dijkstra")
    shown = Tab(scene).session.searches.active
    assert shown.result.stats.expanded == scene.solve().stats.expanded > 10_000
    assert shown.replay.recording.is_cut


def test_of_options_that_clash_one_waits_and_a_link_that_has_both_offers_to_leave_it_out():
    tab = Tab(field(options={"smooth": True}))
    tab.session.panes.set_option("diagonal_cost", 1.0)
    assert tab.scene.options == {"diagonal_cost": 1.0}
    tab.session.panes.set_option("diagonal_cost", None)
    assert tab.scene.options == {"smooth": True}
    tab = Tab(field(options={"diagonal_cost": 1.0, "smooth": True}))
    assert tab.session.notice.offer[1:] == ("drop_option", "smooth")


def test_a_negative_h_is_explained():
    shown = Tab(field(algorithm="bidirectional", more_goals=[])).session.searches.active
    assert "average potential" in queue_caption(shown, [], 1)


def test_a_portal_does_not_make_a_search_look_like_one_by_jumps():
    scene = field()
    scene.grid.add_portal((1, 2), (7, 2))
    assert not Tab(scene).session.searches.active.replay.recording.has_long_links


def test_the_time_is_not_that_of_a_first_run_that_loaded_its_code(monkeypatch):
    delays, search = iter([0, 0.1]), Run.search  # the traced run, and the first to be timed

    def delayed(self, finder, trace=False):
        started = search(self, finder, trace)

        def slices():
            result = yield from started.slices
            result.stats.query_seconds = next(delays, 0)
            return result

        return SimpleNamespace(stats=started.stats, slices=slices(), trace=started.trace)

    monkeypatch.setattr(Run, "search", delayed)
    assert Tab(field()).session.searches.active.assessment.untraced.query_seconds == 0


def test_an_f_above_g_plus_h_is_explained():
    tab = Tab(field(algorithm="dstar-lite"))

    def caption():
        shown = tab.session.searches.active
        return queue_caption(shown, *shown.replay.queue(6))

    assert "k_m" not in caption()
    tab.session.searches.send(WalkingUnit(tab.session.scene))
    tab.settle()
    tab.session.advance(0.6)
    tab.drag((6, 2), tool="wall")
    assert "k_m" in caption()
