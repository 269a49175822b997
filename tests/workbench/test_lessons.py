"""What each lesson says, checked against the library."""

from dataclasses import replace

import pytest
from workbench.model.lessons import lessons, opening_scene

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


@pytest.mark.parametrize("is_upright", [False, True])
def test_the_opening_map_has_a_route_and_units_that_can_move(is_upright):
    scene = opening_scene(is_upright)
    assert scene.solve().found
    assert all(len(unit_range(scene.grid, unit, scene.units)) > 5 for unit in scene.units)
