import pytest

from pathcore import Grid, Guard, InputError, MovementType, Scene, Unit
from tests.workbench.bench import Tab, field


def selected(text, unit, **settings):
    grid = Grid.from_text(text)
    tab = Tab(Scene(grid, (0, 0), (0, 0), mode="tactics", units=[unit], **settings))
    tab.drag(unit.cell)
    return tab


def test_a_unit_walks_to_a_blue_tile_and_no_farther():
    tab = Tab(field(mode="tactics", units=[Unit((1, 0), budget=2)]))
    tab.drag((1, 0))
    with pytest.raises(InputError, match="it costs 3, and this unit's movement is 2"):
        tab.drag((4, 0))
    tab.drag((3, 0))
    assert tab.scene.units == [Unit((3, 0), budget=2)]
    tactics = tab.session.tactics
    assert tactics.strides([(3, 0)]) == ([(1, 0)], [(2, 0)], 0)
    tactics.advance(9)
    assert tactics.strides([(3, 0)])[:2] == ([(3, 0)], [(3, 0)])


@pytest.mark.parametrize("tool", ["@ally", "@enemy", "@guard"])
def test_clicking_a_piece_just_placed_selects_it(tool):
    tab = Tab(field(mode="tactics"))
    tab.session.tools.choose(tool)
    tab.drag((3, 1))
    tab.drag((3, 1))
    assert tab.scene.visible_pieces == [tab.session.tactics.piece]
    tab.drag((3, 3))  # an order, and not a second piece
    assert len(tab.scene.visible_pieces) == 1


def test_a_guard_stands_in_a_units_way():
    tab = selected("......", Unit((1, 0)), guards=[Guard((3, 0))])
    assert set(tab.session.tactics.range) == {(0, 0), (1, 0), (2, 0)}


@pytest.mark.parametrize(
    ("text", "budget", "code"),
    [
        ("..w..", 5, "unit-buried"),
        (".~.~.", 2, "unit-short-of-movement"),
        (".#.w.", 5, "unit-shut-in"),
    ],
)
def test_a_stranded_unit_says_why(text, budget, code):
    assert selected(text, Unit((2, 0), budget=budget)).session.tactics.stranding.code == code


def test_ranges_follow_climb_drop_and_attack():
    goat = MovementType("walker", climb=1, drop=2)
    tab = selected("." * 10, Unit((4, 0), budget=9, movement=goat, attack=(2, 2)))
    tab.scene.grid.set_heights([[0, 0, 0, 3, 5, 6, 8, 0, 0, 0]])
    tab.document.change()
    tactics = tab.session.tactics
    assert set(tactics.range) == {(3, 0), (4, 0), (5, 0)}
    assert {(1, 0), (6, 0)} <= tactics.attackable <= {(1, 0), (2, 0), (6, 0)}  # (7, 0) is hidden


def test_a_new_unit_climbs_as_the_route_does():
    tab = Tab(field(mode="tactics", options={"climb": 1.0}))
    tab.drag((3, 1), tool="@ally")
    assert tab.scene.units[0].movement.climb == 1
