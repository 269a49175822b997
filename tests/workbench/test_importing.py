import json

import numpy as np
import pytest
from workbench.model.editing import terrains
from workbench.model.importing import Import, main_file
from workbench.model.storage.document import scene_of

from pathcore import InputError
from pathcore.core.slices import drain
from pathcore.formats.loading import read
from tests.formats.test_ldtk import TWO, project
from tests.formats.tiled_maps import layer, tile, tmx
from tests.workbench.bench import BrowserStorage, Tab, field


def arrival(data, storage, name="a.txt", **files):
    current = Import(name, {name: data} | files, {}, storage)
    current.begin()
    return current


def saved_maps(tab):
    return sorted(scene_of(saved).grid.to_text() for saved in tab.document.maps.all())


def test_a_mapped_level_is_saved_and_its_answers_are_offered_again():
    tab = Tab(field())
    first = arrival(b"S.xG", tab.storage)
    first.choose("symbol:x", "swamp")
    drain(first.open_in(tab.session))
    tab.reload()
    assert saved_maps(tab) == [tab.scene.grid.to_text()] == ["..~."]

    edited = arrival(b"SxxG", tab.storage)
    assert (edited.needs_asking, edited.guessed.grid().to_text()) == (True, ".~~.")
    assert not arrival(b"S..G", tab.storage).needs_asking


def test_the_guess_that_opens_is_the_mapping_that_the_library_suggests():
    data = tmx(layer("Water", [1, 0, 0]) + layer("Trees", [0, 2, 0]) + layer("Ground", [3, 3, 0]))
    with pytest.raises(InputError) as caught:
        read("a.tmx", data)
    pasted = read("a.tmx", data, mapping=caught.value.fields["mapping"])
    assert arrival(data, {}, "a.tmx").guessed.grid().to_text() == pasted.grid.to_text() == ".##"


def correct(current, tab, key, meaning):
    current.choose(key, meaning)
    drain(current.open_in(tab.session))
    tab.settle()


def test_corrections_change_only_what_the_user_has_not():
    tab = Tab(field())
    current = arrival(b"S.xxG\n.~...", tab.storage)
    drain(current.open_in(tab.session))
    terrains.add(tab.session, "lava", 7)
    terrains.set_cost(tab.session, "swamp", 5)
    tab.drag((3, 0), tool="lava")
    tab.drag((0, 0), (0, 1))
    tab.scene.grid.add_fence((3, 1), (4, 1))
    tab.session.document.change()
    for meaning, cost in [("road", 0.5), ("swamp", 5), ("2", 2)]:
        correct(current, tab, "symbol:x", meaning)
        assert tab.scene.grid.costs.tolist() == [[1, 1, cost, 7, 1], [1, 5, 1, 1, 1]]
        assert (tab.scene.start, len(tab.scene.grid.fences)) == ((0, 1), 1)
    assert len(saved_maps(tab)) == 1


def test_a_correction_can_be_undone_and_made_again():
    tab = Tab(field())
    current = arrival(b"S.xG", tab.storage)
    drain(current.open_in(tab.session))
    correct(current, tab, "symbol:x", "road")
    tab.session.document.undo()
    assert tab.scene.grid.to_text() == "..#."
    correct(current, tab, "symbol:x", "swamp")
    assert tab.scene.grid.to_text() == "..~."


def test_a_start_that_the_mapping_marks_takes_the_place_of_the_users():
    tab = Tab(field())
    current = arrival(b"..x.G", tab.storage)
    drain(current.open_in(tab.session))
    tab.drag(tab.scene.start, (1, 0))
    correct(current, tab, "symbol:x", "start")
    assert tab.scene.start == (2, 0)


def test_another_cell_size_keeps_the_costs_and_the_painting_in_a_copy():
    tab = Tab(field())
    current = Import("a.png", {}, {"a.png": np.full((2, 6, 4), 255, np.uint8)}, tab.storage)
    current.begin()
    drain(current.open_in(tab.session))
    terrains.set_cost(tab.session, "ground", 4)
    tab.drag((2, 1), tool="wall")
    current.set_option("cell_size", 2)
    drain(current.open_in(tab.session))
    assert tab.scene.grid.costs.tolist() == [[4, 4, 4]]
    assert saved_maps(tab) == ["...", "......\n..#..."]


def test_going_to_another_level_and_back_finds_the_painting():
    tab = Tab(field())
    current = arrival(project(*TWO), tab.storage, "w.ldtk")
    drain(current.open_in(tab.session))
    tab.drag((2, 0), tool="swamp")
    for name in ("Cave", "Field"):
        current.set_option("level", name)
        drain(current.open_in(tab.session))
    assert tab.scene.grid.to_text() == "#.~."
    assert sorted(saved.name for saved in tab.document.maps.all()) == ["Cave", "Field"]


LEVEL = tmx('<tileset firstgid="1" source="land.tsx"/>' + layer("L", [1, 2, 1]))
TILESET = f'<tileset columns="2"><image source="land.png"/>{tile(1, solid=1)}</tileset>'.encode()


def test_a_picture_waits_for_the_tileset_that_names_it():
    current = arrival(LEVEL, {}, "a.tmx")
    assert current.wants("land.png", is_picture=True)
    current.add({}, {"land.png": np.full((16, 32, 4), 7, np.uint8)})
    current.add({"land.tsx": TILESET}, {})
    assert current.swatch("tile:land:1")[0, 0].tolist() == [7] * 4
    assert not current.wants("maze.png", is_picture=True)


def test_a_damaged_tileset_changes_nothing_and_the_good_one_is_taken():
    current = arrival(LEVEL, {}, "a.tmx")
    with pytest.raises(InputError, match="broken"):
        current.add({"land.tsx": TILESET[:-5]}, {})
    assert current.picture().shape == (1, 3, 4)
    assert current.wants("land.tsx", is_picture=False)
    current.add({"land.tsx": TILESET}, {})
    assert current.guessed.grid().to_text() == ".#."


def test_a_level_that_came_with_a_damaged_tileset_keeps_its_answers_for_the_good_one():
    storage = {}
    arrival(LEVEL, storage, "a.tmx").choose("tile:land:0", "road")
    current = Import("a.tmx", {"a.tmx": LEVEL, "land.tsx": TILESET[:-5]}, {}, storage)
    with pytest.raises(InputError, match="broken"):
        current.begin()
    current.add({"land.tsx": TILESET}, {})
    assert current.guessed.grid().to_text() == "=#="


def test_an_answer_that_breaks_the_file_is_neither_kept_nor_held_against_the_next():
    storage = {}
    current = arrival(b"Maze\n\nS..G", storage)
    current.choose("line:1", "keep")
    with pytest.raises(InputError, match="ignore or keep"):
        current.choose("line:1", "wall")
    assert current.mapping == {"line:1": "keep"}
    assert arrival(b"Mazes\nS..G", storage).level.shape == (1, 4)


def test_a_full_store_does_not_stop_the_mapping():
    current = arrival(b"S.xG", BrowserStorage(is_full=True))
    current.choose("symbol:x", "water")
    assert current.guessed.grid().to_text() == "..w."


def test_the_map_is_found_among_its_companions():
    files = {"notes.yaml": b"a: 1\nb: 2\n", "t.tsx": b"<tileset/>", "a.tmx": tmx("")}
    assert main_file(files, ["t.png"]) == "a.tmx"
    assert main_file({"map.yaml": files["notes.yaml"]}, ["map.png"]) == "map.png"


SPLIT = {
    f"000{n}-{each['identifier']}.ldtkl": json.dumps(each).encode() for n, each in enumerate(TWO)
}
STUBS = project(
    *(
        {"identifier": name[5:-6], "externalRelPath": f"w/{name}", "layerInstances": None}
        for name in SPLIT
    )
)


@pytest.mark.parametrize("order", [list(SPLIT), list(SPLIT)[::-1]])
def test_of_levels_in_their_own_files_the_one_that_is_dropped_opens(order):
    first, second = ({name: SPLIT[name]} for name in order)
    files = first | {"w.ldtk": STUBS}
    current = Import(main_file(files, []), files, {}, {})
    current.begin()
    assert (current.level.title, current.level.level_names) == (order[0][5:-6], ["Field", "Cave"])
    assert current.wants(order[1], is_picture=False)
    assert not current.wants("Elsewhere.ldtkl", is_picture=False)
    current.add(second, {})
    assert current.level.title == order[1][5:-6]


def test_without_pictures_each_key_has_a_colour_of_its_own():
    current = arrival(tmx(layer("L", [1, 2, 1])), {}, "a.tmx")
    left, middle, right = current.picture()[0]
    assert np.array_equal(left, right)
    assert np.array_equal(middle, current.swatch("tile:t:1")[0, 0])
    assert not np.array_equal(left, middle)
