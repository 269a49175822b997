"""Nothing that a user painted is lost."""

import json
from pathlib import Path

import numpy as np
import pytest
from workbench.model.storage import remaking
from workbench.model.storage.scene_store import UNPAINTED_KEPT, SceneStore, StorageError

from pathcore import Grid, InputError, Scene
from pathcore.formats import link
from tests.workbench.bench import Tab, field


def saved_maps(storage):
    return [link.decode(saved.link).grid.to_text() for saved in SceneStore(storage).recent()]


def test_undo_and_redo_walk_through_edits_and_leave_settings_alone():
    tab = Tab(field(4, 1))
    tab.drag((1, 0), tool="swamp")
    tab.session.panes.choose_algorithm("bfs")
    tab.drag((2, 0), tool="road")
    seen = []
    for forward in (False, False, False, True, True):
        tab.session.travel(forward)
        seen.append(tab.scene.grid.to_text())
    assert seen == [".~..", "....", "....", ".~..", ".~=."]
    assert tab.scene.algorithm == "bfs"
    assert tab.history[-1].link == link.encode(tab.scene)


def test_someone_elses_link_is_saved_only_once_edited_and_then_apart():
    storage = {}
    mine = Tab(field(4, 1), storage)
    mine.drag((1, 0))
    visit = Tab(storage=storage)
    visit.session.open(*visit.document.locate(link.encode(field(5, 1)), None))
    visit.session.panes.choose_algorithm("bfs")
    assert saved_maps(storage) == [".#.."]
    visit.drag((3, 0))
    assert sorted(saved_maps(storage)) == [".#..", "...#."]


def test_two_tabs_on_one_scene_both_keep_their_work():
    storage = {}
    first, second = Tab(field(6, 1), storage), Tab(storage=storage)
    first.drag((1, 0))
    second.session.open(*second.document.locate(first.history[-1].fragment, first.history[-1]))
    second.drag((2, 0))
    first.drag((3, 0))
    first.drag((4, 0))
    assert sorted(saved_maps(storage)) == [".##...", ".#.##."]


def test_a_crop_leaves_the_whole_map_saved_and_undo_leaves_the_settings():
    storage = {}
    tab = Tab(field(6, 1), storage)
    tab.drag((4, 0))
    tab.session.remake(remaking.reshaped(tab.scene, 2, 1, "square"))
    assert sorted(saved_maps(storage)) == ["..", "....#."]
    tab.session.panes.choose_algorithm("bfs")
    tab.session.travel(forward=False)
    assert (tab.scene.grid.to_text(), tab.scene.algorithm) == ("....#.", "bfs")


def noisy():
    return Scene(
        Grid.from_costs(np.random.default_rng(0).integers(1, 9, (200, 200))), (0, 0), (1, 1)
    )


def test_a_map_too_large_for_the_address_names_its_local_copy():
    storage = {}
    fragment = Tab(noisy(), storage).history[-1].fragment
    assert fragment.startswith("local=")
    scene, _ = Tab(storage=storage).document.locate(fragment, None)
    assert np.array_equal(scene.grid.costs, noisy().grid.costs)
    with pytest.raises(InputError, match="another browser"):
        Tab().document.locate(fragment, None)


class FullStorage(dict):
    def __setitem__(self, key, value):
        raise StorageError


def test_with_full_storage_the_tab_warns_and_still_holds_the_map():
    tab = Tab(noisy(), FullStorage())
    tab.drag((5, 5))
    assert tab.document.is_at_risk
    assert "storage" in tab.session.notice.text
    scene, _ = Tab().document.locate(tab.history[-1].fragment, tab.history[-1])
    assert scene.grid.terrain_at((5, 5)) == "wall"


def test_opened_maps_make_way_but_painted_ones_never_do():
    storage = {}
    tab = Tab(field(4, 1), storage)
    tab.drag((1, 0))
    for width in range(5, 25):
        tab.session.open(field(width, 1), keep=True)
    assert ".#.." in saved_maps(storage)
    assert len(storage) <= UNPAINTED_KEPT + 2


def test_entries_that_cannot_be_read_are_left_alone():
    storage = {"pathcore.scene.a": "{", "pathcore.scene.b": '{"version": 9}', "other": "x"}
    before = dict(storage)
    Tab(field(4, 1), storage).drag((1, 0))
    assert saved_maps(storage) == [".#.."]
    assert before.items() <= storage.items()


def test_a_version_1_autosave_opens():
    storage = json.loads(Path(__file__).with_name("autosave-v1.json").read_text())
    assert saved_maps(storage) == [".#~."]
