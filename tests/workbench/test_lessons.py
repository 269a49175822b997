"""What each lesson says, checked against the library."""

import math
from dataclasses import replace

import pytest
from workbench.model.lessons import lessons, opening_scene

import pathcore
from pathcore import Pathfinder, find_path, unit_range, watched_cells
from pathcore.formats import link

CLAIMS = {}


def claim(check):
    CLAIMS[check.__name__.removesuffix("_lesson")] = check
    return check


def run(scene, algorithm, **options):
    return replace(scene, algorithm=algorithm, options=options).solve()


def panes(scene):
    return [scene.solve(), *(run(scene, pane.algorithm, **pane.options) for pane in scene.panes)]


@pytest.mark.parametrize("name", lessons())
def test_lesson(name):
    CLAIMS[name](link.decode(link.encode(lessons()[name].scene())))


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


def test_the_lessons_use_the_words_of_the_field():
    words = " ".join(f"{lesson.text} {lesson.task}" for lesson in lessons().values())
    for term in ("admissible", "open list", "closed list", "forced neighbour", "flow field"):
        assert term in words


@pytest.mark.parametrize("is_upright", [False, True])
def test_the_opening_map_has_a_route_and_units_that_can_move(is_upright):
    scene = opening_scene(is_upright)
    assert scene.solve().found
    assert all(len(unit_range(scene.grid, unit, scene.units)) > 5 for unit in scene.units)
