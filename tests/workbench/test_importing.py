import json

import numpy as np
import pytest
from workbench.model.importing import Import, main_file
from workbench.model.storage.document import scene_of

from pathcore import InputError
from pathcore.formats.loading import read
from tests.formats.test_ldtk import TWO, project
from tests.formats.tiled_maps import layer, tmx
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
    first.open_in(tab.session)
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


def test_a_correction_loses_no_stroke():
    tab = Tab(field())
    current = arrival(b"S.xG\n....", tab.storage)
    current.open_in(tab.session)
    tab.drag((1, 1))
    current.choose("symbol:x", "road")
    current.open_in(tab.session)
    assert tab.scene.grid.to_text() == "..=.\n...."
    assert saved_maps(tab) == ["..#.\n.#..", "..=.\n...."]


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


def test_of_levels_in_their_own_files_the_one_at_hand_opens():
    stubs = [
        {"identifier": n, "externalRelPath": f"w/{n}.ldtkl", "layerInstances": None}
        for n in ("Field", "Cave")
    ]
    files = {"Cave.ldtkl": json.dumps(TWO[1]).encode(), "w.ldtk": project(*stubs)}
    current = Import(main_file(files, []), files, {}, {})
    current.begin()
    assert (current.level.title, current.level.level_names) == ("Cave", ["Field", "Cave"])


def test_without_pictures_each_thing_has_a_colour_of_its_own():
    current = arrival(tmx(layer("L", [1, 2, 1])), {}, "a.tmx")
    left, middle, right = current.picture()[0]
    assert np.array_equal(left, right)
    assert np.array_equal(middle, current.swatch("tile:t:1")[0, 0])
    assert not np.array_equal(left, middle)
