"""Drawing fences, one-way arrows, heights and portals."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench.model.editing.facts import cell_facts
from workbench.model.editing.targets import Target, at_cell

from pathcore import InputError, find_path
from pathcore.world.rules import TILINGS, cell_under
from tests.workbench.bench import Tab, field


def at(x, y, tiling="square"):
    return Target(cell_under(tiling, x, y), (x, y))


def fences(tab):
    return {(fence.a, fence.b) for fence in tab.scene.grid.fences}


def test_a_wobbly_drag_along_a_line_makes_one_straight_fence():
    tab = Tab(field())
    tab.drag(at(3.4, -0.4), at(3.7, 0.6), at(3.2, 1.4), at(3.8, 2.9), at(3.5, 3.5), tool="@fence")
    assert fences(tab) == {((3, y), (4, y)) for y in range(4)}
    assert tab.result.cost == pytest.approx(4 + 4 * math.sqrt(2))
    tab.session.document.undo()
    assert not fences(tab)


def test_going_back_takes_up_the_new_fence_and_not_the_old():
    scene = field()
    scene.grid.add_fence((4, 2), (3, 2), one_way=True)
    tab = Tab(scene)
    tab.drag(at(3.5, -0.5), at(3.5, 3.5), at(3.5, 0.5), tool="@fence")
    assert tab.scene.grid.fences == [((3, 0), (4, 0), False), ((4, 2), (3, 2), True)]


@given(st.sampled_from(TILINGS), st.floats(2, 7), st.floats(2, 7), st.booleans())
def test_a_fence_across_the_map_never_leaks(tiling, top, bottom, is_straight):
    tab = Tab(field(12, 6, tiling))
    tab.session.tools.shape = "line" if is_straight else "brush"
    tab.drag(at(top, -2, tiling), at(4, 2, tiling), at(bottom, 8, tiling), tool="@fence")
    assert tab.result.status == "unreachable"


@pytest.mark.parametrize("tiling", TILINGS)
def test_the_keyboard_fences_each_side_and_opens_it_again(tiling):
    tab, count = Tab(field(tiling=tiling)), 4 if tiling == "square" else 6
    for side in range(count):
        tab.drag(at_cell(tab.scene, (4, 2), side), tool="@fence")
    assert not find_path(tab.scene.grid, (4, 2), (0, 0)).found
    tab.drag(at_cell(tab.scene, (4, 2), 1), tool="@fence")
    assert len(fences(tab)) == count - 1


def test_the_keyboard_fences_the_same_side_of_each_cell_that_it_passes():
    tab = Tab(field())
    tab.drag(*(at_cell(tab.scene, (3, y), 1) for y in range(1, 4)), tool="@fence")
    assert fences(tab) == {((3, y), (4, y)) for y in range(1, 4)}


@pytest.mark.parametrize("tiling", TILINGS)
def test_a_rectangle_of_fence_is_a_pen(tiling):
    tab = Tab(field(tiling=tiling))
    tab.session.tools.shape = "rectangle"
    tab.drag((2, 0), (5, 2), tool="@fence")
    grid = tab.scene.grid
    assert find_path(grid, (2, 0), (5, 2)).found
    assert not find_path(grid, (2, 0), (7, 2)).found


def test_a_fill_stops_at_fences_and_cliffs():
    tab = Tab(field(7, 1))
    tab.scene.grid.add_fence((1, 0), (2, 0))
    tab.scene.grid.set_height((5, 0), 1)
    tab.session.tools.shape = "fill"
    tab.drag((3, 0), tool="swamp")
    assert tab.scene.grid.to_text() == "..~~~.."


def test_erasing_follows_a_fence_and_leaves_the_terrain():
    scene = field()
    scene.grid.paint([(3, 1), (4, 1)], "swamp")
    for y in range(5):
        scene.grid.add_fence((3, y), (4, y))
    tab, text = Tab(scene), scene.grid.to_text()
    tab.drag(at_cell(tab.scene, (3, 0), 1), at(3.6, 2), tool="@erase")
    assert fences(tab) == {((3, 3), (4, 3)), ((3, 4), (4, 4))}
    assert tab.scene.grid.to_text() == text


def test_a_right_drag_erases_what_the_tool_in_hand_draws():
    scene = field(6, 1)
    scene.grid.paint([(1, 0), (2, 0), (3, 0)], "swamp")
    scene.grid.set_height([(1, 0), (2, 0), (4, 0)], 3)
    scene.grid.add_fence((2, 0), (3, 0))
    tab = Tab(scene)
    for tool in ("@fence", "@raise"):
        tab.session.tools.choose(tool)
        tab.drag((1, 0), (3, 0), (3, -9), (-9, -9), tool="@erase")
    grid = tab.scene.grid
    assert (grid.fences, grid.heights.tolist()) == ([], [[0, 0, 0, 0, 3, 0]])
    assert grid.to_text() == ".~~~.."


def test_arrows_allow_the_way_that_was_dragged_and_a_click_removes_one():
    tab = Tab(field(6, 1))
    tab.drag((1, 0), (3, 0), tool="@one-way")
    assert tab.result.cost == 5
    assert not find_path(tab.scene.grid, (5, 0), (0, 0)).found
    tab.drag((3, 0), (2, 0), tool="@one-way")
    assert tab.result.status == "unreachable"
    assert "Fenced towards (3, 0), (1, 0)." in cell_facts(tab.session, (2, 0))[1]
    tab.drag(at_cell(tab.scene, (2, 0), 1), tool="@one-way")
    assert tab.scene.grid.fences == [((2, 0), (1, 0), True)]


def test_strokes_of_height_join_into_terraces():
    tab = Tab(field(8, 1))
    tab.drag((1, 0), (3, 0), (1, 0), tool="@raise")
    assert tab.session.notice.offer
    tab.drag((5, 0), (2, 0), tool="@raise")
    tab.drag((3, 0), (6, 0), tool="@raise")
    tab.drag((1, 0), tool="@lower")
    tab.drag((1, 0), tool="@lower")
    assert tab.scene.grid.heights.tolist() == [[0, -1, 1, 2, 2, 2, 1, 0]]
    tab.session.panes.set_option("climb", 1.0)
    tab.settle()
    assert tab.result.status == "unreachable"


def test_a_portal_is_placed_by_two_clicks_or_a_drag_then_moved_and_erased():
    tab = Tab(field(9, 3))
    tools = tab.session.tools
    tools.choose("@portal")
    tab.drag((0, 1))  # on the start, which stays where it is
    assert not tab.scene.grid.portals
    tab.drag((7, 1))
    assert (tab.result.cost, tools.first_end) == (2, None)
    tools.set_portal(0.5, is_one_way=True)
    tab.drag((3, 0), (3, 2))
    tab.drag((7, 1), (3, 2), (6, 1))
    assert tab.scene.grid.portals == [((0, 1), (6, 1), 1, False), ((3, 0), (3, 2), 0.5, True)]
    assert "One-way portal from (3, 0)." in cell_facts(tab.session, (3, 2))[1]
    tab.drag((6, 1), tool="@erase")
    assert (len(tab.scene.grid.portals), tab.result.cost) == (1, 8)
    with pytest.raises(InputError, match="positive"):
        tools.set_portal(0, False)


def test_portals_and_walls_keep_clear_of_each_other():
    tab = Tab(field(9, 3))
    tab.drag((2, 0), (6, 0), tool="@portal")
    tab.drag((1, 0), (3, 0), tool="wall")
    assert tab.scene.grid.to_text().startswith(".#.#.")
    with pytest.raises(InputError, match="in a wall"):
        tab.drag((3, 0), tool="@portal")
    tab.drag((6, 0), (3, 0), tool="@portal")
    assert tab.scene.grid.portals == [((2, 0), (6, 0), 1, False)]


def test_half_a_portal_is_dropped_with_the_tool():
    tab = Tab(field())
    tab.session.tools.choose("@portal")
    tab.drag((2, 0))
    tab.session.tools.choose("@portal")
    tab.drag((5, 0))
    assert not tab.scene.grid.portals
