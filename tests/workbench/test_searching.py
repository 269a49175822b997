import math

import pytest
from workbench.model.editing import remaking
from workbench.model.editing.facts import cell_facts
from workbench.model.editing.remaking import flattened
from workbench.model.opening import opening_scene
from workbench.model.search import wording
from workbench.model.search.messages import Call, Setup, Solve, unpack
from workbench.model.search.narration import step_sentence
from workbench.model.search.solver import Job, Solver

from pathcore import ALGORITHMS, Grid, Scene, Trace
from pathcore.core.events import EXPAND
from pathcore.core.numbering import Numbering
from tests import oracle
from tests.workbench.bench import LESSONS, InlineWorker, Tab, field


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
        state = (
            step_sentence(tab.session.searches.active),
            replay.latest.tolist(),
            replay.trail().tolist(),
        )
        assert shown.setdefault(step, state) == state


def test_the_astar_lesson_worked_by_hand_from_the_documented_rule():
    scene = LESSONS["astar"].scene()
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
        assert [(n.node, n.f) for n in queue] == sorted(newest_first, key=lambda n: n[1])


def test_the_inspector_knows_only_what_the_step_knew():
    tab = Tab(field(4, 1))
    said = []
    for step in (1, 2, 3):
        tab.session.searches.seek(step)
        said.append(cell_facts(tab.session, (2, 0))[1])
    values = "g = 2, h = 1, f = 3. Parent (1, 0)."
    assert said == [
        "Not reached yet.",
        f"{values} In the open list.",
        f"{values} Expanded at step 3.",
    ]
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
    tab.session.panes.set_expression(expression)
    tab.settle()
    return wording.heuristic_note(tab.session.searches.active)


def test_a_typed_heuristic_is_checked_against_the_true_costs():
    tab = Tab(Scene(Grid.from_text("...\n.9.\n..."), (0, 1), (2, 1), "astar"))
    assert typed(tab, "hypot(dx, dy)") == (
        "It never overestimates on this map, so it is admissible here. The path is optimal.",
        False,
    )
    typed(tab, "dx + dy")
    assert tab.session.searches.active.assessment.overestimates.reshape(3, 3).tolist() == [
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


def test_a_generated_map_keeps_the_users_costs_and_heuristic_but_a_link_does_not():
    tab = Tab(field())
    tab.scene.grid.set_cost("swamp", 9)
    typed(tab, "dx")
    blank = remaking.blank(tab.scene, 9, 9, "square")
    tab.session.searches.generate(Call(f"{remaking.__name__}:generate", (blank, "maze", 1)))
    tab.session.panes.set_option("weight", 2.0)  # while it is being generated
    tab.settle()
    assert (tab.scene.title, tab.result.found) == ("Maze 1", True)
    assert (tab.scene.grid.terrains[3].cost, tab.session.panes[0].expression) == (9, "dx")
    tab.session.document.open(field())
    assert tab.session.panes[0].expression is None


def test_options_come_back_with_an_algorithm_that_takes_them():
    tab = Tab(field(options={"weight": 2.0, "diagonals": "never"}))
    tab.session.panes.choose_algorithm("theta")
    assert tab.scene.options == {}
    tab.session.panes.choose_algorithm("astar")
    assert tab.scene.options == {"weight": 2.0, "diagonals": "never"}


def test_a_cut_trace_still_replays():
    trace = Trace(Numbering(range(20)), limit=3)
    for cell in range(12, 17):
        trace.record(EXPAND, cell)
    recording = trace.recording()
    assert (recording.is_cut, recording.steps) == (True, 3)


class Line:
    def __init__(self):
        self.now, self.worker, self.heard = 0.0, InlineWorker(), []
        self.solver = Solver(self.worker, lambda: self.now)

    def ask(self, request):
        self.solver.ask(Job(lambda: request, lambda _, reply: self.heard.append(reply)))
        self.solver.flush()

    def wait(self, seconds):
        self.now += seconds
        self.solver.check_pulse()
        self.solver.flush()


def test_a_silent_worker_is_replaced_and_asked_again_once():
    line = Line()
    line.ask(Call("some:work", ()))
    line.wait(1)
    assert line.worker.replaced == 0
    line.wait(60)
    assert (line.worker.replaced, unpack(line.worker.inbox[0])[1].function) == (1, "some:work")
    line.wait(60)
    assert "crashed twice" in line.heard[0].error
    assert not line.solver.is_busy


def test_a_runaway_heuristic_is_not_run_again():
    line = Line()
    line.ask(Solve(field(), [Setup("astar", {}, "sum(iter(int, 1))")], 1))
    line.wait(60)
    assert line.heard[0].error.code == "stuck"
    assert not line.worker.inbox


def test_an_option_waits_through_another_algorithm_hexagons_and_a_reload():
    tab = Tab(field(options={"diagonals": "never", "weight": 2}))
    remaking.resize(tab.session.document, 9, 5, "flat-odd")
    tab.session.panes.choose_algorithm("bfs")
    tab.reload()
    remaking.resize(tab.session.document, 9, 5, "square")
    tab.session.panes.choose_algorithm("astar")
    assert tab.scene.options == {"diagonals": "never", "weight": 2}
