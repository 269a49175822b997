"""What each lesson says, checked against the library, and each of its steps, done."""

import math
from dataclasses import replace

import pytest
from workbench.model.editing.walking_unit import WalkingUnit
from workbench.model.graphs.editing import GraphEditor
from workbench.model.learning.quiz import MOST_QUESTIONS
from workbench.model.opening import STATIC, opening_scene

import pathcore
from pathcore import Pathfinder, find_path, unit_range, watched_cells
from pathcore.checking import maps
from pathcore.checking.courses import course_in, read_course
from pathcore.formats import link
from tests.workbench.answers import ANSWERS
from tests.workbench.bench import LESSONS, Tab

CLAIMS = {}


def claim(check):
    CLAIMS[check.__name__.removesuffix("_lesson")] = check
    return check


def run(scene, algorithm, **options):
    return replace(scene, algorithm=algorithm, options=options).solve()


def panes(scene):
    return [scene.solve(), *(run(scene, pane.algorithm, **pane.options) for pane in scene.panes)]


def order(scene):
    return "".join(scene.solve(trace=True).trace.expansions())


@pytest.mark.parametrize("name", [name for name in LESSONS if not LESSONS[name].starter])
def test_what_a_lesson_claims(name):
    CLAIMS[name.replace("-", "_")](link.decode(link.encode(LESSONS[name].scene())))


@claim
def expand_lesson(scene):
    assert order(scene) == "SABCG"


@claim
def breadth_first_lesson(scene):
    assert (order(scene), scene.solve().nodes) == ("SABCDG", list("SBG"))


@claim
def depth_first_lesson(scene):
    assert order(scene) == "".join(scene.solve().nodes) == "SACEG"


@claim
def deepening_lesson(scene):
    assert (order(scene), scene.solve().nodes) == ("S" + "SAB" + "SACDBG", list("SBG"))


@claim
def uniform_cost_lesson(scene):
    table = scene.solve(trace=True).trace.table()
    waiting = [{facts.node: facts.g for facts in row.open} for row in table]
    assert waiting == [{"A": 1, "B": 5}, {"B": 3, "G": 9}, {"G": 6}, {}]


@claim
def best_first_lesson(scene):
    assert (order(scene), scene.solve().cost, run(scene, "dijkstra").cost) == ("SAG", 11, 6)


@claim
def a_star_lesson(scene):
    first, second, *_ = scene.solve(trace=True).trace.table()
    assert {facts.node: facts.f for facts in first.open} == {"A": 4, "B": 6, "D": 8}
    assert {facts.node: facts.f for facts in second.open}["G"] == 11
    assert (order(scene), scene.solve().cost) == ("SABCG", 6)
    assert "D" in order(replace(scene, algorithm="dijkstra"))


@claim
def a_star_map_lesson(scene):
    first, second, *_ = scene.solve(trace=True).trace.table()
    assert first.open[0][:4] == ((2, 1), 1, 3, 4)
    assert first.open[1].f == 6
    assert {facts.f for facts in second.open} == {6}


@claim
def admissible_lesson(scene):
    assert (scene.solve().cost, run(scene, "dijkstra").cost) == (6, 4)
    assert list(pathcore.check_heuristic(scene.world, "G").nodes) == ["A"]


@claim
def consistent_lesson(scene):
    report = pathcore.check_heuristic(scene.world, "G")
    assert (report.admissible, report.edges) == (True, {("A", "C"): (5, 1, 1)})
    assert (order(scene), scene.solve().cost) == ("SBCAG", 8)
    assert (order(replace(scene, options={})), run(scene, "astar").cost) == ("SBCACG", 6)


@claim
def reacting_lesson(scene):
    bounce, follower = panes(scene)
    assert bounce.status == "gave-up"
    assert follower.found
    assert follower.cost > 2 * run(scene, "astar").cost
    scene.grid.paint((14, 4), "ground")
    assert all(result.found for result in panes(scene))


@claim
def bfs_lesson(scene):
    clockwise, straight = panes(scene)
    assert len(clockwise.cells) == len(straight.cells) == 13
    assert clockwise.cost > straight.cost == 12
    scene.grid.paint((9, 7), "swamp")
    assert panes(scene)[1].cells == straight.cells


@claim
def dijkstra_lesson(scene):
    round_about, straight = scene.solve(), run(scene, "bfs")
    assert len(round_about.cells) > len(straight.cells)
    assert round_about.cost < straight.cost
    assert "road" in map(scene.grid.terrain_at, round_about.cells)
    assert pathcore.distance_field(scene.grid, scene.goal).costs[
        scene.start[::-1]
    ] == pytest.approx(round_about.cost)
    scene.grid.set_cost("swamp", 1)
    assert scene.solve().turns == 0


@claim
def greedy_lesson(scene):
    greedy, astar = panes(scene)
    assert (18, 8) in scene.solve(trace=True).trace.expansions()
    assert greedy.cost > astar.cost
    assert greedy.stats.expanded < astar.stats.expanded


@claim
def astar_lesson(scene):
    astar, dijkstra = scene.solve(), run(scene, "dijkstra", diagonals="never")
    assert astar.cost == dijkstra.cost
    assert 12 < astar.stats.expanded < dijkstra.stats.expanded / 2


@claim
def heuristic_lesson(scene):
    liar, honest = scene.solve(), run(scene, "astar")
    assert liar.turns == 0
    assert liar.cost > 1.2 * honest.cost
    assert liar.stats.expanded < honest.stats.expanded / 3


@claim
def jps_lesson(scene):
    jps, astar = panes(scene)
    assert jps.cost == pytest.approx(astar.cost)
    assert jps.stats.expanded < astar.stats.expanded / 10


@claim
def hpa_lesson(scene):
    finder, astar = Pathfinder(scene.grid, "hpa", **scene.options), run(scene, "astar")
    hpa = finder.find(scene.start, scene.goal)
    assert hpa.cost <= 1.05 * astar.cost
    assert hpa.stats.expanded < astar.stats.expanded / 4
    scene.grid.paint((11, 11), "wall")
    assert finder.find(scene.start, scene.goal).stats.details["clusters rebuilt"] == 1


@claim
def dstar_lesson(scene):
    finder = Pathfinder(scene.grid, "dstar-lite")
    cells = finder.find(scene.start, scene.goal).cells
    scene.grid.paint(cells[5], "wall")
    repaired, again = (
        finder.find(cells[3], scene.goal),
        find_path(scene.grid, cells[3], scene.goal, "astar"),
    )
    assert repaired.cost == pytest.approx(again.cost)
    assert repaired.stats.expanded < again.stats.expanded / 3


@claim
def theta_lesson(scene):
    theta, astar = panes(scene)
    assert theta.cost < astar.cost
    assert theta.turns < astar.turns
    assert run(scene, "astar", smooth=True).cost < 1.02 * theta.cost


@claim
def graphs_lesson(scene):
    *graphs, astar = panes(scene)
    assert all(r.stats.details["nodes"] < r.stats.details["grid cells"] / 3 for r in graphs)
    assert graphs[0].cost < min(result.cost for result in (*graphs[1:], astar))


@claim
def range_lesson(scene):
    walker, flier = (unit_range(scene.grid, unit, scene.units) for unit in scene.units[:2])
    assert (10, 9) in walker  # nine steps, most of them on road
    assert (0, 8) not in walker  # six steps, the last of them in swamp
    assert (10, 5) in flier
    assert (10, 5) not in walker


@claim
def stealth_lesson(scene):
    watched = watched_cells(scene.grid, scene.guards[0])
    assert not watched & set(scene.solve().cells)
    assert replace(scene, seen_cost=0.25).solve().turns == 0


@claim
def cliffs_lesson(scene):
    up, down = scene.solve(), replace(scene, start=scene.goal, goal=scene.start).solve()
    assert [*dict.fromkeys(map(scene.grid.height_at, up.cells))] == [0, 1, 2]
    assert 1 not in map(scene.grid.height_at, down.cells)
    assert down.cost < up.cost / 2
    scene.grid.set_height((2, 5), 1)
    assert scene.solve().cost == down.cost


@claim
def stairs_lesson(scene):
    greedy, astar = panes(scene)
    good_flight = scene.grid.portals[0].a
    assert good_flight in astar.cells
    assert good_flight not in greedy.cells
    assert astar.cost == pytest.approx(run(scene, "dijkstra").cost)
    assert astar.cost == pytest.approx(greedy.cost / 2, rel=0.1)
    assert run(scene, "astar", heuristic=math.hypot).cost == greedy.cost


@claim
def corridor_lesson(scene):
    ends = [unit.cell for unit in scene.units]
    there, back = (find_path(scene.grid, *pair).cells for pair in (ends, ends[::-1]))
    assert there == back[::-1]
    plan, bay = pathcore.find_paths(scene.grid, ends, ends[::-1]), (8, 2)
    assert plan.found
    assert sum(bay in path for path in plan.paths) == 1
    scene.grid.paint(bay, "wall")
    assert not pathcore.find_paths(scene.grid, ends, ends[::-1]).found


def paint(terrain, *cells):
    return lambda tab: tab.drag(*cells, tool=terrain)


def set_option(name, value):
    return lambda tab: tab.session.panes.set_option(name, value)


def change(**fields):
    return lambda tab: tab.document.change(**fields)


def in_pane(pane, action):
    return lambda tab: (tab.session.panes.activate(pane), action(tab))


def set_h(tab):
    GraphEditor(tab.document).set_h("A", 2)


def cheapen_swamp(tab):
    tab.scene.grid.set_cost("swamp", 1)
    tab.document.change()


def order_units(*drags, then=lambda tactics: None):
    def act(tab):
        for drag in drags:
            tab.drag(*drag)
        then(tab.session.tactics)
        while tab.session.tactics.is_moving:
            tab.session.advance(1)

    return act


# What the student does for a step that asks for more than playback, picks or code.
DEEDS = {
    ("admissible", 2): set_h,
    ("consistent", 1): set_option("revisit", "if-cheaper"),
    ("consistent", 2): set_h,
    ("reacting", 1): paint("ground", (14, 4)),
    ("bfs", 1): paint("swamp", (9, 7)),
    ("dijkstra", 1): change(show_field=True),
    ("dijkstra", 2): cheapen_swamp,
    ("greedy", 1): change(mode="compare"),
    ("heuristic", 1): set_option("weight", 1.0),
    ("heuristic", 2): lambda tab: tab.session.panes.set_expression("dx + dy"),
    ("jps", 1): paint("wall", (5, 5)),
    ("hpa", 1): paint("wall", (11, 11)),
    ("dstar", 0): lambda tab: tab.session.searches.send(WalkingUnit(tab.scene)),
    ("dstar", 1): paint("wall", (5, 8), (5, 10)),
    ("theta", 1): in_pane(1, set_option("smooth", True)),
    ("graphs", 1): in_pane(2, paint("@waypoint", (14, 2))),
    ("range", 0): order_units([(4, 6)], [(4, 8)]),
    ("stealth", 0): change(seen_cost=0.25),
    ("cliffs", 1): change(start=(2, 2), goal=(2, 7)),
    ("stairs", 1): in_pane(1, lambda tab: tab.session.panes.set_expression("hypot(dx, dy)")),
    ("corridor", 0): order_units([(1, 2), (13, 4)], then=lambda tactics: tactics.swap_places()),
}


def do(tab, lesson, until):
    session = tab.session
    if "picked" in until:
        session.tools.on_node(until["picked"])
    elif "predicted" in until:
        for node in lesson.scene().solve(trace=True).trace.expansions()[1 : MOST_QUESTIONS + 1]:
            session.tools.on_node(node)
    elif "ran" in until:
        session.code.run()
    elif "passed" in until:
        session.code.type(lesson.starter.replace(*ANSWERS[lesson.name]))
        session.code.check()
    else:
        session.searches.seek(until.get("step", math.inf))


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_each_step_is_noticed_when_it_is_done_and_not_before(lesson, monkeypatch):
    monkeypatch.setattr(maps, "SEEDED_MAPS", 0)
    tab = Tab(fragment=f"lesson={lesson.name}")
    learning = tab.session.learning
    for index, step in enumerate(lesson.steps):
        assert not learning.progress.is_step_done
        assert not tab.session.courses.has_tick(lesson.name)
        if deed := DEEDS.get((lesson.name, index)):
            deed(tab)
        else:
            do(tab, lesson, step.until)
        tab.settle()
        assert learning.progress.is_step_done, step.task
        learning.go_to(min(index + 1, len(lesson.steps) - 1))
        tab.settle()
    assert Tab(storage=tab.storage).session.courses.has_tick(lesson.name)


def test_our_course_passes_the_reader_of_a_teachers():
    assert (
        course_in(read_course((STATIC / "course.toml").read_bytes())).lessons.keys()
        == LESSONS.keys()
    )


def test_the_lessons_use_the_words_of_the_field():
    words = " ".join(step.text for lesson in LESSONS.values() for step in lesson.steps)
    for term in ("admissible", "open list", "closed list", "forced neighbour", "flow field"):
        assert term in words


@pytest.mark.parametrize("is_upright", [False, True])
def test_the_opening_map_has_a_route_and_units_that_can_move(is_upright):
    scene = opening_scene(is_upright)
    assert scene.solve().found
    assert all(len(unit_range(scene.grid, unit, scene.units)) > 5 for unit in scene.units)
