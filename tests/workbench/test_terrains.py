"""Terrains of one's own, renamed and removed."""

import pytest
from workbench.model.editing import terrains

from pathcore import InputError, MovementType, Unit, can_see
from tests.workbench.bench import Tab, field


@pytest.fixture
def tab():
    """A strip with lava in the middle, which the route and a unit both price at 2."""
    tab = Tab(field(3, 1))
    terrains.add(tab.session, " Lava ", 9)
    tab.drag((1, 0))
    salamander = MovementType("salamander", {"Lava": 2})
    tab.scene.units = [Unit((0, 0), movement=salamander)]
    tab.session.panes.set_option("movement", salamander)
    return tab


def test_a_renamed_terrain_keeps_its_cells_its_prices_and_the_brush(tab):
    terrains.rename(tab.session, "Lava", "Hot MUD")
    assert tab.session.tools.tool == "Hot MUD"
    tab.reload()
    assert (tab.scene.grid.terrain_at((1, 0)), tab.result.cost) == ("Hot MUD", 3)
    assert tab.scene.units[0].movement.costs == (("Hot MUD", 2),)
    with pytest.raises(InputError, match="already"):
        terrains.rename(tab.session, "Hot MUD", "Swamp")


def test_a_terrain_keeps_its_capitals_and_can_change_them_alone(tab):
    terrains.rename(tab.session, "Lava", "lAVA")
    labels = [terrains.label_of(terrain) for terrain in tab.scene.grid.terrains]
    assert (labels[0], labels[-1]) == ("Ground", "lAVA")


def test_a_removed_terrain_leaves_ground_until_undone(tab):
    terrains.remove(tab.session, "Lava")
    tab.settle()
    assert (tab.scene.grid.to_text(), tab.result.cost, tab.session.tools.tool) == ("...", 2, "wall")
    tab.session.document.undo()
    assert tab.scene.grid.terrain_at((1, 0)) == "Lava"


@pytest.mark.parametrize("new_name", ["Hot MUD", None])
def test_undo_and_redo_take_the_routes_prices_with_them(tab, new_name):
    if new_name:
        terrains.rename(tab.session, "Lava", new_name)
    else:
        terrains.remove(tab.session, "Lava")
    for forward, cost in (False, 3), (True, 3 if new_name else 2):
        tab.session.document.undo(forward)
        tab.settle()
        assert tab.result.cost == cost


def test_a_map_without_the_terrain_drops_its_price(tab):
    tab.document.adopt(field(3, 1))
    tab.settle()
    assert (tab.result.cost, tab.scene.options["movement"].costs) == (2, ())


def test_opacity_is_saved(tab):
    assert can_see(tab.scene.grid, (0, 0), (2, 0))
    terrains.set_opaque(tab.session, "Lava", True)
    tab.reload()
    assert not can_see(tab.scene.grid, (0, 0), (2, 0))
