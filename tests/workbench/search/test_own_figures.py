"""A figure belongs to the search beside it, or is blank."""

import math

from workbench.model.editing.walking_unit import WalkingUnit
from workbench.model.search import wording
from workbench.model.search.messages import Done, Running, pack, unpack
from workbench.model.search.solver import STUCK
from workbench.model.search.table import Table

from pathcore import Grid, Scene, generate
from pathcore.formats.scene import Pane
from tests.workbench.bench import Tab, field


def typed(scene, expression):
    tab = Tab(scene)
    tab.session.panes.set_expression(expression)
    tab.settle()
    return wording.heuristic_note(tab.session.searches.active)[0]


def test_a_route_that_stops_short_has_no_gap_and_is_not_called_optimal():
    scene = field(30, 5, options={"closest": True, "max_expansions": 3})
    shown = Tab(scene).session.searches.active
    assert (shown.result.status, shown.gap) == ("partial", None)
    assert "optimal" not in typed(scene, "dx")


def test_the_verdict_on_a_heuristic_is_the_same_under_closest_and_smoothing():
    grid = Grid.from_text("......#.\n......##\n........")
    for options in {"closest": True}, {"closest": True, "smooth": True}:
        scene = Scene(grid, (0, 2), (7, 0), "astar", options)
        assert "not admissible" in typed(scene, "1000*dx")
        assert "is admissible" in typed(scene, "0")


def test_after_stop_no_figure_of_the_last_search_stays():
    tab = Tab(field(algorithm="greedy"))
    tab.hand.press((4, 2))
    tab.hand.release(is_click=True)
    tab.session.searches.solver.stop()
    shown = tab.session.searches.active
    assert (shown.result, shown.gap, shown.expanded) == (None, None, None)


def test_each_pane_has_its_own_flow_field():
    rival = Pane("astar", {"diagonals": "never"})
    tab = Tab(field(mode="compare", panes=[rival], show_field=True))
    costs = [float(pane.overlay.costs[0, 6]) for pane in tab.session.panes]
    assert [round(cost, 2) for cost in costs] == [round(2 * math.sqrt(2), 2), 4]


def test_a_runaway_heuristic_stops_only_its_own_pane():
    tab = Tab(field(mode="compare", panes=[Pane("astar")]))
    tab.session.panes.set_expression("sum(iter(int, 1))")
    solver = tab.session.searches.solver
    solver.flush()
    number, request = unpack(tab.worker.inbox.popleft())
    for reply in filter(None, tab.worker.engine.run(request)):
        solver.hear(pack(number, reply))
        if isinstance(reply, Running):  # and there it hangs
            break
    solver.hear(pack(number, Done(STUCK)))
    tab.drag((4, 0))
    mine, other = (pane.shown for pane in tab.session.panes)
    assert (mine.searched.error.code, other.result.cost) == ("stuck", 8)
    assert tab.session.notice.offer[1] == "drop_expression"


def test_a_radius_takes_no_row_from_the_table():
    def rows(options):
        tab = Tab(field(algorithm="theta", options=options))
        table = Table(tab.session)
        tab.settle()
        return {entry.title: entry.row.status for entry in table.entries}

    assert rows({"radius": 0.3}) == rows({})


def test_a_repair_counts_the_whole_stroke():
    tab, counts = Tab(field(21, 15, algorithm="dstar-lite")), []
    tab.hand.press((10, 4))
    for y in range(5, 11):
        tab.hand.drag((10, y))
        tab.settle()
        counts.append(tab.result.stats.expanded)
    tab.hand.release(is_click=False)
    repaired = tab.session.searches.active.searched.repaired
    assert repaired.expanded == sum(counts) > max(counts)
    assert repaired.details["cells changed"] == 7


def test_a_walk_counts_no_plan_for_an_edit_that_the_unit_cannot_see():
    tab = Tab(field(30, 5, algorithm="dstar-lite", fog=True))
    tab.session.searches.send(unit := WalkingUnit(tab.scene))
    tab.settle()
    tab.drag((25, 0), (25, 3))
    assert (unit.replans, unit.from_scratch) == (0, 0)
    tab.drag((2, 2))
    assert unit.replans == 1


def test_the_time_says_when_it_is_a_twins():
    def is_tuned(algorithm, **options):
        scene = Scene(generate("rooms", 9, 9), (1, 1), (7, 7), algorithm, options)
        return Tab(scene).session.searches.active.searched.is_tuned

    assert [is_tuned("astar"), is_tuned("astar", ties="name"), is_tuned("dfs")] == [1, 0, 0]
