"""Nothing that a user painted, named or typed is lost."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from workbench.model.editing import remaking
from workbench.model.storage.map_store import MapStore

from pathcore import Grid, InputError, Scene
from pathcore.formats import link
from tests.workbench.bench import BrowserStorage, Tab, field


def saved_maps(storage):
    """Newest first."""
    return [link.decode(saved.text).grid.to_text() for saved in MapStore(storage).all()]


def names(storage):
    return sorted(saved.name for saved in MapStore(storage).all())


def castle(storage, width=6):
    tab = Tab(field(width, 1), storage)
    tab.drag((1, 0))
    tab.session.document.change(title="Castle")
    return tab


def sample(name):
    return json.loads(Path(__file__).with_name(name).read_text())


# Undo


def test_undo_and_redo_walk_through_edits_and_leave_settings_and_the_name_alone():
    tab = Tab(field(4, 1))
    tab.drag((1, 0), tool="swamp")
    tab.session.panes.choose_algorithm("bfs")
    tab.session.document.change(title="Bog", caption="Mind the step")
    tab.drag((2, 0), tool="road")
    seen = []
    for forward in (False, False, False, True, True):
        tab.session.document.undo(forward)
        seen.append(tab.scene.grid.to_text())
    assert seen == [".~..", "....", "....", ".~..", ".~=."]
    assert (tab.scene.algorithm, tab.scene.title) == ("bfs", "Bog")
    assert tab.history[-1].link == link.encode(tab.scene)


@pytest.mark.parametrize("way_back", ["open", "back", "reload"])
def test_undo_never_goes_behind_another_tabs_work(way_back):
    storage = {}
    first = castle(storage)
    Tab(storage=storage).drag((2, 0))
    if way_back == "open":
        first.session.document.open_saved(first.document.id)
    elif way_back == "back":
        first.session.document.open(field())
        first.go(-1)
    else:
        first.reload()
    first.drag((3, 0))
    for _ in range(3):
        first.session.document.undo()
    assert saved_maps(storage) == [".##..."]


def test_undo_stays_with_its_map():
    storage = {}
    tab = castle(storage)
    tab.session.document.open(field(4, 1))
    tab.drag((2, 0))
    for _ in range(4):
        tab.session.document.undo()
    assert sorted(saved_maps(storage)) == [".#....", "...."]
    tab.go(-1)
    tab.session.document.undo()
    assert tab.scene.grid.to_text() == "......"


# Tabs


def test_someone_elses_link_is_saved_only_once_edited_and_then_apart():
    storage = {}
    castle(storage, 4)
    visit = Tab(storage=storage, fragment=link.encode(field(5, 1)))
    visit.session.panes.choose_algorithm("bfs")
    assert saved_maps(storage) == [".#.."]
    visit.drag((3, 0))
    assert sorted(saved_maps(storage)) == [".#..", "...#."]


def test_editing_a_link_to_a_saved_map_makes_a_copy_and_says_so():
    storage = {}
    visit = Tab(storage=storage, fragment=castle(storage).history.read().fragment)
    visit.drag((3, 0))
    assert sorted(names(storage)) == ["Castle", "Castle (copy)"]
    assert "“Castle (copy)”" in visit.session.notice.text


def test_the_open_map_can_be_deleted_and_stays_on_screen():
    tab = castle(storage := {})
    tab.session.document.delete(tab.document.id)
    tab.session.panes.choose_algorithm("bfs")
    tab.reload()
    assert (names(storage), tab.scene.grid.to_text()) == ([], ".#....")
    tab.drag((3, 0))
    assert saved_maps(storage) == [".#.#.."]


def test_two_tabs_on_one_map_both_keep_their_work_and_the_copy_is_told_of():
    storage = {}
    first = castle(storage)
    Tab(storage=storage).drag((2, 0))
    first.drag((3, 0))
    assert "“Castle (copy)”" in first.session.notice.text
    first.drag((4, 0))
    assert sorted(saved_maps(storage)) == [".##...", ".#.##."]
    assert names(storage) == ["Castle", "Castle (copy)"]


def test_a_setting_changed_in_an_older_tab_saves_nothing():
    storage = {}
    older = castle(storage)
    Tab(storage=storage).drag((2, 0))
    before = dict(storage)
    older.session.panes.choose_algorithm("bfs")
    assert storage == before


def test_a_setting_changed_in_another_tab_makes_no_copy():
    storage = {}
    first = castle(storage)
    Tab(storage=storage).session.panes.choose_algorithm("bfs")
    assert Tab(storage=storage).scene.algorithm == "bfs"
    first.drag((2, 0))
    assert saved_maps(storage) == [".##..."]


def test_typed_code_is_never_overwritten_by_another_tab():
    storage = {}
    first, second = (Tab(storage=storage).session.drafts for _ in range(2))
    id = first.save(None, "mine", "one")
    assert second.get(id).text == "one"
    assert second.save(id, "mine", "two") == id
    first.all()
    assert first.save(id, "mine", "three") != id
    assert {(d.name, d.text) for d in second.all()} == {("mine", "two"), ("mine (copy)", "three")}


# Size and shape


def test_resizing_keeps_one_map_until_it_would_cut_work_off():
    storage = {}
    tab = castle(storage)
    tab.drag((4, 0))
    for width in (9, 7, 5):
        remaking.resize(tab.session.document, width, 1, "square")
    assert saved_maps(storage) == [".#..#"]
    remaking.resize(tab.session.document, 3, 1, "square")
    assert "“Castle (earlier)”" in tab.session.notice.text
    tab.session.document.reshape(remaking.cleared(tab.scene))
    assert sorted(saved_maps(storage)) == [".#..#", "..."]
    assert names(storage) == ["Castle", "Castle (earlier)"]
    tab.session.document.undo()
    assert tab.scene.grid.to_text() == ".#."


def test_a_crop_never_puts_the_goal_in_a_wall_or_on_the_start():
    tab = Tab(Scene(Grid.from_text("...#.."), (2, 0), (5, 0)))
    remaking.resize(tab.session.document, 4, 1, "square")
    assert (tab.scene.start, tab.scene.goal) == ((2, 0), (1, 0))


@pytest.mark.parametrize("way_back", ["undo", "resize", "reload", "another tab"])
def test_diagonals_survive_hexagons(way_back):
    tab = Tab(field(options={"diagonals": "never"}))
    tab.session.document.change(mode="compare")
    remaking.resize(tab.session.document, 9, 5, "flat-odd")
    tab.drag((3, 3))
    tab.session.panes.choose_algorithm("bfs")
    assert [pane.options for pane in tab.session.panes] == [{}, {}]
    if way_back == "reload":
        tab.reload()
    elif way_back == "another tab":
        tab = Tab(storage=tab.storage)
    if way_back == "undo":
        tab.session.document.undo()
        tab.session.document.undo()
    else:
        remaking.resize(tab.session.document, 9, 5, "square")
    assert [pane.options for pane in tab.session.panes] == [{"diagonals": "never"}] * 2


def ruled_field():
    scene = field(6, 4)
    scene.grid.add_fence((1, 1), (2, 1))
    scene.grid.add_fence((4, 0), (4, 1), one_way=True)
    scene.grid.add_portal((0, 0), (5, 3), cost=2)
    scene.grid.set_height([(2, 2), (5, 1)], 3)
    return scene


def rules_of(grid):
    return grid.fences, grid.portals, grid.heights.tolist()


@pytest.mark.parametrize("tiling", ["square", "pointy-odd", "flat-even"])
def test_fences_heights_and_portals_last_through_hexagons_and_a_reload(tiling):
    tab = Tab(ruled_field())
    remaking.resize(tab.session.document, 8, 5, tiling)
    tab.reload()
    remaking.resize(tab.session.document, 6, 4, "square")
    assert rules_of(tab.scene.grid) == rules_of(ruled_field().grid)
    assert len(tab.storage) == 1


def test_a_crop_and_clear_take_step_rules_away_and_undo_brings_them_back():
    tab = Tab(ruled_field())
    remaking.resize(tab.session.document, 4, 4, "square")
    assert (len(tab.scene.grid.fences), tab.scene.grid.portals) == (1, [])
    tab.session.document.undo()
    tab.session.document.reshape(remaking.cleared(tab.scene))
    assert not tab.scene.grid.has_step_rules
    tab.session.document.undo()
    assert rules_of(tab.scene.grid) == rules_of(ruled_field().grid)


def test_a_fence_that_squares_have_no_side_for_is_kept_in_the_earlier_map():
    tab = Tab(field(4, 4, "pointy-odd"))
    tab.scene.grid.add_fence((1, 1), (2, 2))
    tab.session.document.change()
    remaking.resize(tab.session.document, 4, 4, "square")
    assert [len(link.decode(s.text).grid.fences) for s in tab.document.maps.all()] == [0, 1]


# The address


def noisy():
    costs = np.random.default_rng(0).integers(1, 9, (200, 200))
    return Scene(Grid.from_costs(costs), (0, 0), (1, 1))


def test_a_map_too_large_for_the_address_names_its_local_copy():
    storage = {}
    fragment = Tab(storage=storage, fragment=link.encode(noisy())).history[-1].fragment
    assert fragment.startswith("local=")
    assert np.array_equal(Tab(None, storage, fragment).scene.grid.costs, noisy().grid.costs)
    assert Tab(fragment=fragment).session.notice.text.code == "map-not-here"


def test_a_large_generated_map_is_not_saved_and_yet_its_address_opens_in_another_tab():
    tab = Tab(storage=(storage := {}))
    tab.document.adopt(noisy())
    fragment = tab.history.read().fragment
    tab.reload()
    tab.session.panes.choose_algorithm("bfs")
    other = Tab(None, storage, fragment)
    assert np.array_equal(other.scene.grid.costs, noisy().grid.costs)
    assert (other.scene.algorithm, names(storage)) == ("bfs", [])
    tab.drag((5, 5))
    other.drag((6, 6))
    assert len(names(storage)) == 2


def test_a_step_link_keeps_its_step_through_a_reload_until_the_map_changes():
    tab = Tab(fragment=link.encode(replace(field(), step=3)))
    tab.reload()
    assert tab.session.searches.playback.step == 3
    assert link.decode(tab.document.link).step is None
    tab.drag((4, 2))
    tab.reload()
    assert tab.session.searches.playback.is_at_end


# Room


def test_no_map_makes_way_for_another():
    storage = BrowserStorage()
    tab = castle(storage)
    for width in [*range(7, 27), 26]:
        tab.document.adopt(field(width, 1))
        tab.document.keep()
    before = dict(storage)
    assert len(before) == 21
    storage.is_full = True
    tab.drag((2, 0))
    assert storage == before


def test_with_full_storage_the_warning_stands_until_the_work_is_saved():
    storage = BrowserStorage(is_full=True)
    tab = Tab(noisy(), storage)
    tab.drag((5, 5))
    tab.drag((6, 5))
    assert "storage" in tab.session.notice.text
    tab.session.drafts.save(None, "mine", "pass")
    tab.session.document.open(field())
    tab.reload()
    assert tab.document.has_unsaved_work
    assert "storage" in tab.session.notice.text
    storage.is_full = False
    tab.reload()
    assert not tab.session.notice.text
    later = Tab(storage=storage)
    assert later.scene.grid.terrain_at((6, 5)) == "wall"
    assert [draft.text for draft in later.session.drafts.all()] == ["pass"]


def test_entries_that_cannot_be_read_are_left_alone():
    storage = {"pathcore.scene.a": "{", "pathcore.map.b": '{"version": 9}', "other": "x"}
    before = dict(storage)
    tab = castle(storage)
    assert before.items() <= storage.items()
    storage[f"pathcore.map.{tab.document.id}"] = newer = '{"version": 3}'
    tab.drag((2, 0))
    assert list(storage.values()).count(newer) == 1
    with pytest.raises(InputError, match="deleted"):
        tab.session.document.open_saved("b")


# Formats


@pytest.mark.parametrize("is_full", [False, True])
def test_a_version_1_autosave_opens_and_moves_when_there_is_room(is_full):
    storage = BrowserStorage(sample("autosave-v1.json"), is_full=is_full)
    tab = Tab(storage=storage, fragment="local=8ead84e21481")
    assert (tab.scene.grid.to_text(), tab.scene.title) == (".#~.", "")
    assert tab.document.maps.all()[0].time == 1798696152.6638982
    assert not tab.document.has_unsaved_work
    storage.is_full = False
    tab.drag((2, 0))
    assert list(storage) == ["pathcore.map.8ead84e21481"]
    assert saved_maps(storage) == [".##."]


def test_what_a_version_1_page_saves_later_is_kept_too():
    storage = sample("autosave-v1.json")
    Tab(storage=storage).drag((2, 0))
    Tab(storage=storage).drag((1, 0), tool="road")
    storage |= sample("autosave-v1.json")
    assert sorted(saved_maps(storage)) == [".#~.", ".=#."]


def test_a_version_2_autosave_opens():
    tab = Tab(storage=sample("autosave-v2.json"))
    assert (tab.scene.title, tab.scene.caption) == ("Castle", "Mind the gap")
    assert rules_of(tab.scene.grid) == rules_of(ruled_field().grid)
    assert tab.session.panes[0].set_aside == {"order": "clockwise"}
    assert [(d.name, d.text) for d in tab.session.drafts.all()] == [("mine", "def search(p): ...")]
