import math
from itertools import pairwise

import pytest
from workbench.model.lessons import lessons, opening_scene
from workbench.model.search import wording
from workbench.model.search.messages import Generate, Solve, unpack
from workbench.model.search.recording import Recording
from workbench.model.search.solver import Solver
from workbench.model.storage.remaking import flattened

from pathcore import ALGORITHMS, Grid, Scene, Trace, find_path
from pathcore.core.trace import EXPAND
from tests import oracle
from tests.workbench.bench import InlineWorker, Tab, field


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_is_shown_as_the_library_runs_it(name):
    scene = flattened(opening_scene())
    scene.algorithm = name
    expected, tab = scene.solve(), Tab(scene)
    assert (tab.result.status, tab.result.cost) == (expected.status, pytest.approx(expected.cost))
    best = oracle.optimum(scene.grid.costs, "clear", scene.start, scene.goal)
    assert tab.session.searches.active.assessment.optimum == pytest.approx(best)

    replay, steps = tab.session.searches.active.replay, tab.session.searches.playback.steps
    shown = {}
    for step in (0, 1, steps // 2, steps, steps // 2, 1):  # either way, a step looks the same
        tab.session.searches.seek(step)
        state = replay.sentence(), replay.latest.tolist(), replay.trail().tolist()
        assert shown.setdefault(step, state) == state


@pytest.mark.parametrize(
    "name", ["astar", "dijkstra", "greedy", "bfs", "dfs", "bidirectional", "jps", "theta"]
)
def test_the_head_of_the_queue_is_what_is_expanded_next(name):
    scene = flattened(lessons()["greedy"].scene())
    scene.algorithm = name
    tab = Tab(scene)
    replay = tab.session.searches.active.replay
    for step, expanded in enumerate(scene.solve(trace=True).trace.expansions()):
        replay.wind(step)
        assert replay.queue(1)[0][0].position == expanded


def test_the_astar_lesson_worked_by_hand_from_the_documented_rule():
    scene = lessons()["astar"].scene()
    tab = Tab(scene)

    def f(cell):
        return g[cell] + abs(cell[0] - scene.goal[0]) + abs(cell[1] - scene.goal[1])

    g, waiting, done = {scene.start: 0}, [scene.start], set()
    for step in range(1, 13):
        x, y = current = min(reversed(waiting), key=f)  # the last queued wins a tie
        waiting.remove(current)
        done.add(current)
        for cell in (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y):
            cost = g[current] + scene.grid.cost_at(cell)
            if cell not in done and cost < g.get(cell, math.inf):
                g[cell], waiting = cost, [*(other for other in waiting if other != cell), cell]
        tab.session.searches.seek(step)
        queue, _ = tab.session.searches.active.replay.queue(99)
        newest_first = [(cell, f(cell)) for cell in reversed(waiting)]
        assert [(n.position, n.f) for n in queue] == sorted(newest_first, key=lambda n: n[1])


def test_the_inspector_knows_only_what_the_step_knew():
    tab = Tab(field(4, 1))
    said = []
    for step in (1, 2, 3):
        tab.session.searches.seek(step)
        said.append(wording.cell_facts(tab.session, (2, 0))[1])
    values = "g = 2.00, h = 1.00, f = 3.00. Parent (1, 0)."
    assert said == ["Not reached yet.", f"{values} In the queue.", f"{values} Expanded at step 3."]
    tab.drag((1, 0), tool="@inspect")
    assert tab.session.searches.playback.step == 2


def test_all_the_clusters_that_one_stroke_rebuilt_light_up():
    tab = Tab(field(32, 16, algorithm="hpa", options={"cluster_size": 8}))

    def lit():
        tab.settle()
        return tab.session.searches.active.replay.recording.changes.coordinates[:, :2].tolist()

    tab.hand.press((3, 3))
    for x in (5, 12, 20):
        tab.settle()
        tab.hand.drag((x, 3))
    tab.hand.release(is_click=False)
    assert lit() == [[0, 0], [8, 0], [16, 0]]
    assert (
        wording.details(tab.session.searches.active, 32 * 16)["work saved on a full build"]
        == "62.5%"
    )
    tab.drag((28, 12))
    assert lit() == [[24, 8]]


def typed(tab, expression):
    tab.session.panes.expressions[0] = expression
    tab.session.edited()
    tab.settle()
    return wording.heuristic_note(tab.session.searches.active)


def test_a_typed_heuristic_is_checked_against_the_true_costs():
    tab = Tab(Scene(Grid.from_text("...\n.9.\n..."), (0, 1), (2, 1), "astar"))
    assert typed(tab, "hypot(dx, dy)") == (
        "It never overestimates on this map. The path is optimal.",
        False,
    )
    typed(tab, "dx + dy")
    assert tab.session.searches.active.assessment.overestimates.tolist() == [
        [1, 1, 0],
        [0, 0, 0],
        [1, 1, 0],
    ]
    assert "not optimal" in typed(tab, "99 * dy")[0]
    assert "99 * dy" not in repr(tab.scene)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("dx +", "not an expression"),
        ("1 / dy", "ZeroDivision"),
        ("'far'", "not a finite"),
        ("exit()", "dx="),
    ],
)
def test_a_broken_heuristic_says_why(expression, cause):
    note, is_bad = typed(Tab(field()), expression)
    assert is_bad
    assert cause in note


def test_the_weight_counts_towards_overestimating():
    assert "It overestimates" in typed(Tab(field(options={"weight": 4.0})), "0.5 * dx")[0]


def test_a_generated_map_keeps_the_users_costs_and_heuristic_but_a_link_does_not():
    tab = Tab(field())
    tab.scene.grid.set_cost("swamp", 9)
    typed(tab, "dx")
    tab.session.searches.generate(Generate("maze", 9, 9, 1, "square"))
    tab.session.panes.set_option("weight", 2.0)  # while it is being generated
    tab.settle()
    assert (tab.scene.title, tab.result.found) == ("Maze 1", True)
    assert (tab.scene.grid.terrains[3].cost, tab.session.panes.expressions) == (9, {0: "dx"})
    tab.session.open(field())
    assert tab.session.panes.expressions == {}


def test_options_come_back_with_an_algorithm_that_takes_them():
    tab = Tab(field(options={"weight": 2.0, "diagonals": "never"}))
    tab.session.panes.choose_algorithm("theta")
    assert tab.scene.options == {}
    tab.session.panes.choose_algorithm("astar")
    assert tab.scene.options == {"weight": 2.0, "diagonals": "never"}


def test_dstar_repairs_after_a_stroke_and_otherwise_shows_its_whole_search():
    tab = Tab(lessons()["dstar"].scene())
    whole = tab.result.stats.expanded
    tab.session.searches.reroute()
    tab.settle()
    assert tab.result.stats.expanded == whole
    tab.drag(tab.result.cells[2])
    assert tab.result.stats.expanded < whole / 3


def walk(tab, seconds):
    positions = []
    for _ in range(int(seconds * 30)):
        tab.session.advance(1 / 30)
        tab.settle()
        positions.append(tab.session.searches.walking_unit.position)
    return positions


def test_a_walker_turns_waits_and_goes_on():
    tab = Tab(field(15, 5, algorithm="dstar-lite"))
    tab.session.searches.start_walking()
    walking_unit = tab.session.searches.walking_unit
    track = walk(tab, 0.6)
    x = walking_unit.cell[0]
    tab.drag((x, 0), (x, 4))  # across the map, and onto the very cell that it is stepping to
    track += walk(tab, 1)
    assert walking_unit.position == (x - 1, 2)
    assert "waits" in wording.journey_note(walking_unit, tab.session.searches.active, tab.scene)
    tab.drag((x, 0), tool="ground")
    track += walk(tab, 6)
    assert walking_unit.position == tab.scene.goal
    assert max(math.dist(*step) for step in pairwise(track)) <= walking_unit.speed / 30 + 1e-9


def test_in_fog_a_walker_knows_only_what_it_has_seen():
    scene = lessons()["greedy"].scene()
    scene.algorithm, scene.fog = "dstar-lite", True
    tab = Tab(scene)
    best = tab.result.cost
    tab.session.searches.start_walking()
    tab.settle()
    assert tab.result.turns == 0
    walk(tab, 15)
    walking_unit = tab.session.searches.walking_unit
    assert walking_unit.cell == scene.goal
    assert best < oracle.walk_cost(scene.grid.costs, "clear", walking_unit.walked) < math.inf


def test_the_table_has_a_row_for_every_algorithm():
    tab = Tab(lessons()["dijkstra"].scene())
    tab.session.searches.tabulate()
    tab.settle()
    rows = {row.algorithm: row for row in tab.session.searches.table}
    assert list(rows) == list(ALGORITHMS)
    assert (rows["jps"].status, rows["astar"].gap_percent) == ("refused", 0)
    assert (
        rows["bfs"].cost == find_path(tab.scene.grid, tab.scene.start, tab.scene.goal, "bfs").cost
    )


def test_a_cut_trace_still_replays():
    trace = Trace(width=9, limit=3)
    for cell in range(12, 17):
        trace.record(EXPAND, cell)
    recording = Recording(trace)
    assert (recording.is_cut, recording.steps) == (True, 3)


class Line:
    def __init__(self):
        self.now, self.worker, self.heard = 0.0, InlineWorker(), []
        self.solver = Solver(
            self.worker, lambda _, reply: self.heard.append(reply), lambda: self.now
        )

    def ask(self, request):
        self.solver.ask(lambda: request)
        self.solver.flush()

    def wait(self, seconds):
        self.now += seconds
        self.solver.check_pulse()
        self.solver.flush()


def test_a_silent_worker_is_replaced_and_asked_again_once():
    line = Line()
    line.ask(Generate("maze", 5, 5, 1, "square"))
    line.wait(1)
    assert line.worker.replaced == 0
    line.wait(60)
    assert (line.worker.replaced, unpack(line.worker.inbox[0])[1].name) == (1, "maze")
    line.wait(60)
    assert "crashed twice" in line.heard[0].error
    assert not line.solver.is_busy


def test_a_runaway_heuristic_is_not_run_again():
    line = Line()
    line.ask(Solve(field(), [], {0: "sum(iter(int, 1))"}))
    line.wait(60)
    assert "heuristic" in line.heard[0].error
    assert not line.worker.inbox
