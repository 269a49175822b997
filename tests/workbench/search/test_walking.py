import math
from itertools import pairwise

import pytest
from workbench.model.editing.walking_unit import WalkingUnit

from pathcore import check_path
from tests import oracle
from tests.workbench.bench import LESSONS, Tab, field


def report(tab):
    return tab.session.searches.walker.report(tab.scene, tab.session.searches.active)


def walking(scene, fog=False):
    scene.algorithm, scene.fog = "dstar-lite", fog
    tab = Tab(scene)
    tab.session.searches.send(WalkingUnit(tab.session.scene))
    tab.settle()
    return tab, tab.session.searches.walker


def walk(tab, seconds):
    positions = []
    for _ in range(int(seconds * 30)):
        tab.session.advance(1 / 30)
        tab.settle()
        positions.append(tab.session.searches.walker.position)
    return positions


@pytest.mark.parametrize("fog", [False, True])
def test_a_walker_turns_waits_and_goes_on(fog):
    tab, unit = walking(field(15, 5), fog)
    track = walk(tab, 0.6)
    x = unit.cell[0]
    tab.drag((x, 0), (x, 4), tool="wall")  # across the map, and onto the cell that it is entering
    track += walk(tab, 1)
    assert (unit.position[0], unit.is_moving) == (x - 1, False)
    assert "waits" in report(tab)
    tab.drag((x, 2), tool="ground")
    track += walk(tab, 6)
    assert unit.position == tab.scene.goal
    assert max(math.dist(*step) for step in pairwise(track)) <= unit.speed / 30 + 1e-9


@pytest.mark.parametrize("which", [-1, -2])
def test_in_fog_a_wall_on_the_cell_that_it_enters_or_leaves_does_not_stop_it(which):
    tab, unit = walking(LESSONS["dstar"].scene(), fog=True)
    walk(tab, 0.6)
    tab.drag(unit.walked[which], tool="wall")
    walk(tab, 16)
    assert unit.has_arrived


def test_in_fog_a_walker_knows_only_what_it_has_seen():
    scene = LESSONS["greedy"].scene()
    best = oracle.optimum(scene.grid.costs, "clear", scene.start, scene.goal)
    tab, unit = walking(scene, fog=True)
    assert tab.result.turns == 0
    walk(tab, 15)
    assert unit.cell == scene.goal
    assert best < oracle.walk_cost(scene.grid.costs, "clear", unit.walked) < math.inf


def test_a_gap_out_of_its_sight_is_explained():
    scene = field(3, 24)
    scene.start, scene.goal = (0, 0), (2, 0)
    scene.grid.paint([(1, y) for y in range(24)], "wall")
    tab, unit = walking(scene, fog=True)
    walk(tab, 6)
    assert "out of its sight" not in report(tab)
    tab.drag((1, 1), tool="ground")
    assert not unit.is_moving
    assert "out of its sight" in report(tab)


def test_with_smoothing_it_arrives_at_the_cost_that_it_planned():
    scene = LESSONS["greedy"].scene()
    scene.options = {"smooth": True}
    tab, _ = walking(scene)
    planned = tab.result.cost
    walk(tab, 10)
    assert f"at a cost of {planned:.2f}." in report(tab)


@pytest.mark.parametrize("fog", [False, True])
def test_a_walker_keeps_to_fences_cliffs_and_portals(fog):
    options = {"climb": 1.0, "drop": 1.0, "uphill_cost": 2.0}
    scene = field(20, 5, options=dict(options))
    scene.grid.set_height([(x, y) for x in range(15, 20) for y in range(5)], 3)
    scene.grid.set_height([(x, y) for x in (3, 4) for y in range(5)], 1)
    scene.grid.add_portal((13, 4), (16, 0))
    for y in range(1, 5):
        scene.grid.add_fence((9, y), (10, y))
    tab, unit = walking(scene, fog)
    walk(tab, 10)
    assert unit.has_arrived
    assert unit.cost_so_far == pytest.approx(check_path(scene.grid, unit.walked, **options))
    assert fog or unit.cost_so_far == pytest.approx(scene.solve().cost)
