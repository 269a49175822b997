"""Squads of placed units, and the crowd."""

from itertools import pairwise

import numpy as np
import pytest
from workbench.model.tactics import squads

from pathcore import Grid, InputError, Scene, Unit, distance_field, generate
from pathcore.world.rules import TILINGS
from tests.workbench.bench import Tab, field

CORRIDOR = """
#########
.........
####.####
"""


def tactics_on(text, units=()):
    grid = Grid.from_text(text)
    return Tab(Scene(grid, (0, 1), (grid.width - 1, 1), mode="tactics", units=list(units)))


def finish_planning(tab):
    while tab.session.tactics.planning:
        tab.session.tactics.advance(0)


def send(tab, cell):
    tab.drag(cell)
    finish_planning(tab)


def swap(tab):
    tab.session.tactics.swap_places()
    finish_planning(tab)


def watch_march(tab):
    """The cells that the units are seen on, tick by tick."""
    tactics, ends, seen = tab.session.tactics, [unit.cell for unit in tab.scene.units], []
    while not seen or seen[-1] != ends:
        if (cells := tactics.strides(ends)[0]) not in seen[-1:]:
            seen.append(cells)
        tactics.advance(0.05)
    return seen


def assert_apart(before, after):
    assert len(set(after)) == len(after)
    steps = {(a, b) for a, b in zip(before, after, strict=True) if a != b}
    assert not any((b, a) in steps for a, b in steps)


def run(tab, ticks):
    crowd = tab.session.tactics.crowd
    for _ in range(ticks * 2):
        tab.session.advance(0.5 / crowd.units.speed[0])
        assert_apart(*([tuple(cell) for cell in rows.tolist()] for rows in crowd.strides[:2]))
    return crowd


def test_two_units_swap_places_by_way_of_the_bay():
    tab = tactics_on(CORRIDOR, [Unit((1, 1)), Unit((7, 1))])
    tab.drag((0, 0), (8, 2))
    swap(tab)
    seen = watch_march(tab)
    assert (seen[0], seen[-1]) == ([(1, 1), (7, 1)], [(7, 1), (1, 1)])
    assert any((4, 2) in cells for cells in seen)
    for before, after in pairwise(seen):
        assert_apart(before, after)


def test_with_no_bay_they_say_so_and_stay():
    units = [Unit((1, 1)), Unit((3, 1))]
    tab = tactics_on("#####\n.....", units)
    tab.drag((0, 0), (4, 1))
    with pytest.raises(InputError, match="cannot get past"):
        swap(tab)
    assert tab.scene.units == units


@pytest.mark.parametrize("tiling", TILINGS)
def test_a_mixed_squad_gathers_round_a_cell_over_ground_that_all_can_cross(tiling):
    units = [Unit((1, 0)), Unit((1, 1), movement="flier"), Unit((2, 1)), Unit((2, 0), "enemy")]
    scene = field(12, 7, tiling, mode="tactics", units=units[:])
    scene.grid.paint([(5, y) for y in range(6)], "water")
    tab = Tab(scene)
    tab.drag((-1, -1), (3, 3))
    send(tab, (9, 1))
    seen = watch_march(tab)
    assert (9, 1) in seen[-1]
    assert all(abs(x - 9) <= 2 and y <= 3 for x, y in seen[-1][:3])
    assert {cells[3] for cells in seen} == {(2, 0)}
    assert "water" not in {scene.grid.terrain_at(cell) for cells in seen for cell in cells}
    for before, after in pairwise(seen):
        assert_apart(before, after)
    with pytest.raises(InputError, match="no route"):
        send(tab, (5, 0))
    tab.session.document.undo()
    assert tab.scene.units == units


@pytest.mark.parametrize("ally", [(3, 1), (4, 1), (5, 1)])
def test_an_ally_in_a_corridor_gives_way_to_a_squad_and_goes_back(ally):
    tab = tactics_on(
        CORRIDOR.replace("####.####", "####.####\n####.####"),
        [Unit((0, 1)), Unit((1, 1)), Unit(ally)],
    )
    tab.drag((0, 0), (1, 2))
    send(tab, (8, 1))
    seen = watch_march(tab)
    assert (sorted(seen[-1][:2]), seen[-1][2]) == ([(7, 1), (8, 1)], ally)
    for before, after in pairwise(seen):
        assert_apart(before, after)


def test_an_ally_gives_way_only_on_ground_that_it_can_cross_and_an_enemy_never():
    units = [Unit((0, 1), movement="flier"), Unit((1, 1), movement="flier"), Unit((3, 1))]
    tab = tactics_on("###w#####\n.........\n#####.###", units)
    tab.drag((0, 0), (1, 2))
    send(tab, (8, 1))
    walked = {cells[2] for cells in watch_march(tab)}
    assert ((5, 2) in walked, (3, 0) in walked) == (True, False)

    tab = tactics_on(CORRIDOR, [*units[:2], Unit((3, 1), "enemy")])
    tab.drag((0, 0), (1, 2))
    with pytest.raises(InputError, match="no route"):
        send(tab, (8, 1))


def test_an_ally_gives_way_to_two_that_swap_places():
    units = [Unit((0, 1)), Unit((1, 1)), Unit((3, 1))]
    tab = tactics_on(CORRIDOR, units)
    tab.drag((0, 0), (1, 2))
    swap(tab)
    assert watch_march(tab)[-1] == [(1, 1), (0, 1), (3, 1)]


def test_a_plan_is_spread_over_frames_and_an_edit_cancels_it(monkeypatch):
    monkeypatch.setattr(squads, "SECONDS_A_FRAME", 1e-4)
    units = [Unit((0, 0)), Unit((1, 0))]
    tab = Tab(field(200, 5, mode="tactics", units=units[:]))
    tab.drag((2, 1), (0, 0))
    tab.drag((199, 4))
    assert (tab.session.is_animating, tab.scene.units) == (True, units)
    tab.drag((100, 1), tool="wall")
    finish_planning(tab)
    assert tab.scene.units == units
    send(tab, (199, 4))
    assert (199, 4) in [unit.cell for unit in tab.scene.units]


def test_a_door_lets_the_crowd_through_one_at_a_time_and_arrivals_are_counted():
    scene = field(24, 11, mode="tactics")
    scene.grid.paint([(16, y) for y in range(11) if y != 5], "wall")
    tab = Tab(scene)
    tab.session.tactics.switch_crowd(True)
    crowd = run(tab, 50)
    assert 30 <= crowd.arrivals <= 50 < len(crowd.units)
    assert f"{crowd.arrivals} arrived" in crowd.report

    tab.drag((16, 5), tool="wall")
    outside = (run(tab, 5).units.heading_for[:, 0] < 16).sum()
    assert f"{outside} with no route. Impassable ground" in crowd.report
    assert "wall" not in {scene.grid.terrain_at(cell) for cell in crowd.units.heading_for}


def test_a_squad_of_the_crowd_goes_where_it_is_sent_until_it_is_recalled():
    tab = Tab(field(20, 12, mode="tactics"))
    tab.session.tactics.switch_crowd(True)
    crowd = run(tab, 1)
    tab.drag((0, 0), (5, 3))
    squad = crowd.is_selected.copy()
    assert 2 < squad.sum() < 20
    tab.drag((17, 11))
    xs, ys = run(tab, 45).units.heading_for[squad].T
    assert xs.min() >= 13
    assert ys.min() >= 8
    crowd.recall()
    assert not run(tab, 1).is_sent.any()


@pytest.mark.parametrize(
    ("cell", "obstacle", "ticks_before", "why"),
    [
        ((6, 1), Unit, 1, "2 with no route. A unit or a guard stands in the way."),
        ((6, 1), "water", 1, "no route. Impassable ground, fences or cliffs are in the way."),
        ((8, 1), "water", 1, "2 with no route. The goal is on an impassable cell."),
        ((8, 1), Unit, 0, "Nobody can reach the goal. A unit or a guard stands in the way."),
    ],
)
def test_a_crowd_that_stops_says_why(cell, obstacle, ticks_before, why):
    tab = tactics_on(CORRIDOR)
    tab.session.tactics.switch_crowd(True)
    run(tab, ticks_before)
    if obstacle is Unit:
        tab.document.change(units=[*tab.scene.units, Unit(cell)])
    else:
        tab.scene.grid.paint(cell, obstacle)
    tab.document.change()
    assert run(tab, 3).report.endswith(why)


@pytest.mark.parametrize("seed", range(3))
def test_members_sent_against_the_stream_get_through_a_maze(seed):
    grid = generate("maze", 21, 15, seed=seed)
    tab = Tab(Scene(grid, (1, 1), (19, 13), mode="tactics"))
    tab.session.tactics.switch_crowd(True)
    crowd, costs = run(tab, 40), distance_field(grid, (19, 13)).costs
    y, x = np.unravel_index(np.argmax(np.where(costs < np.inf, costs, 0)), costs.shape)
    assert crowd.select(lambda cells: costs[cells[:, 1], cells[:, 0]] < 0.25 * costs[y, x])
    tab.drag((int(x), int(y)))
    on_their_way = crowd.is_sent
    for _ in range(int(3 * costs[y, x])):
        on_their_way &= ~run(tab, 1).units.arrived
    assert not on_their_way.any()
