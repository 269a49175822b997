import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench.model.editing import brushes, remaking

from pathcore import Grid, Guard, InputError, Unit
from pathcore.world.rules import TILINGS
from tests import oracle
from tests.workbench.bench import Tab, field

cells = st.tuples(st.integers(0, 11), st.integers(0, 11))


@given(st.sampled_from(TILINGS), cells, cells)
def test_a_stroke_has_no_gaps(tiling, start, end):
    costs = np.where(brushes.line(Grid(12, 12, tiling), start, end), 1, np.inf)
    assert oracle.optimum(costs, "always" if tiling == "square" else tiling, start, end) < np.inf


def test_shapes_and_sizes():
    tab = Tab(field(7, 5))
    tab.session.tools.shape = "rectangle"
    tab.drag((3, 1), (6, 4), (2, -3), tool="swamp")
    tab.session.tools.shape = "line"
    tab.drag((5, 0), (3, 3), (5, 4))
    tab.session.tools.shape = "fill"
    tab.drag((6, 0), tool="road")
    tab.session.tools.shape, tab.session.tools.brush_size = "brush", 2
    tab.drag((0, 3), tool="mountain")
    assert tab.scene.grid.to_text().split() == [
        "..~~.#=",
        "..~~.#=",
        ".....#=",
        "^^...#=",
        "^^...#=",
    ]


def test_walls_spare_the_ends_and_the_ends_can_be_carried():
    tab = Tab(field(5, 1))
    tab.drag((2, 0), (9, 0))
    assert tab.scene.grid.to_text() == "..##."
    tab.drag((0, 0), (1, -4))
    assert tab.scene.start == (1, 0)


def test_pieces_are_placed_moved_and_removed():
    tab = Tab(field(algorithm="waypoints"))
    tab.drag((2, 1), tool="@waypoint")
    tab.drag((2, 1), (3, 3), tool="@waypoint")
    assert tab.scene.waypoints == [(3, 3)]
    tab.drag((3, 3), tool="@waypoint")
    tab.drag((4, 0), (4, 3), tool="@guard")
    assert (tab.scene.waypoints, tab.scene.guards) == ([], [Guard((4, 0), facing=90)])


def test_erasing_takes_the_topmost_thing_and_pieces_stay_clear_of_walls():
    tab = Tab(field(6, 1, mode="tactics", units=[Unit((2, 0))], blocked=[(3, 0)]))
    tab.drag((1, 0), (4, 0), tool="wall")
    with pytest.raises(InputError, match="no room"):
        tab.drag((1, 0), tool="@enemy")
    for x in (2, 3, 4):
        tab.drag((x, 0), tool="@erase")
    assert (tab.scene.grid.to_text(), tab.scene.units, tab.scene.blocked) == (".#.#..", [], [])


def test_marks_change_the_route_and_not_the_map():
    tab = Tab(field(5, 1))
    tab.drag((1, 0), (2, 0), tool="@costlier")
    assert tab.result.cost == 14
    tab.drag((3, 0), tool="@blocked")
    assert tab.result.status == "unreachable"
    assert tab.session.searches.active.searched.reachable.tolist() == [True] * 3 + [False] * 2
    tab.drag((3, 0), (1, 0), tool="@blocked")
    assert (tab.result.cost, tab.scene.grid.to_text()) == (4, ".....")


def test_past_the_pages_limit_a_piece_is_refused_and_the_rest_stay():
    guards = [Guard((x, 0), reach=1) for x in range(50)]
    tab = Tab(field(60, 3, guards=guards[:]))
    with pytest.raises(InputError, match="limit is 50"):
        tab.drag((55, 0), tool="@guard")
    assert tab.scene.guards == guards


def test_cancelling_a_stroke_takes_it_back_and_keeps_the_result():
    tab = Tab(field(5, 1))
    tab.hand.press((2, 0))
    tab.settle()
    assert tab.hand.cancel()
    tab.settle()
    assert (tab.scene.grid.to_text(), tab.result.cost, tab.hand.cancel()) == (".....", 4, False)


def test_a_refused_press_leaves_the_hand_free():
    tab = Tab(field(mode="tactics"))
    tab.drag((3, 0), tool="wall")
    with pytest.raises(InputError, match="no room"):
        tab.hand.press((3, 0), "@ally")
    assert not tab.hand.is_pressed


def test_a_click_that_was_asked_for_paints_nothing():
    tab, answers = Tab(field(5, 1)), []
    tab.session.tools.ask_for_node(answers.append)
    tab.drag((2, 0))
    tab.drag((3, 0))
    assert (answers, tab.scene.grid.to_text()) == ([(2, 0)], "...#.")


def test_reshaping_drops_only_what_no_longer_fits():
    tab = Tab(field(options={"diagonals": "never", "weight": 2.0}, waypoints=[(1, 1), (8, 4)]))
    remaking.resize(tab.document, 4, 3, "flat-odd")
    small = tab.scene
    assert (small.goal, small.waypoints, small.options) == ((3, 2), [(1, 1)], {"weight": 2.0})
    assert small.solve().found
