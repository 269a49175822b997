"""Squads of placed units, and the crowd."""

from itertools import pairwise

import pytest

from pathcore import Grid, InputError, Scene, Unit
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
    tab.session.tactics.swap_places()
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
        tab.session.tactics.swap_places()
    assert tab.scene.units == units


@pytest.mark.parametrize("tiling", TILINGS)
def test_a_mixed_squad_gathers_round_a_cell_over_ground_that_all_can_cross(tiling):
    units = [Unit((1, 0)), Unit((1, 1), movement="flier"), Unit((2, 1)), Unit((2, 0), "enemy")]
    scene = field(12, 7, tiling, mode="tactics", units=units[:])
    scene.grid.paint([(5, y) for y in range(6)], "water")
    tab = Tab(scene)
    tab.drag((0, 0), (3, 2))
    tab.drag((9, 1))
    seen = watch_march(tab)
    assert (9, 1) in seen[-1]
    assert all(abs(x - 9) <= 2 and y <= 3 for x, y in seen[-1][:3])
    assert {cells[3] for cells in seen} == {(2, 0)}
    assert "water" not in {scene.grid.terrain_at(cell) for cells in seen for cell in cells}
    for before, after in pairwise(seen):
        assert_apart(before, after)
    with pytest.raises(InputError, match="no route"):
        tab.drag((5, 0))
    tab.session.travel(forward=False)
    assert tab.scene.units == units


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
    assert f"{outside} with no route" in crowd.report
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
