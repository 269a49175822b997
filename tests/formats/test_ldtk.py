import json
from contextlib import suppress

import pytest

from pathcore import InputError
from pathcore.formats.loading import load, read
from tests.formats.scenes import with_each_value_wrong
from tests.formats.tiled_maps import asked, drawn
from tests.oracle import shared_file


def layer(name, kind="IntGrid", side=16, width=4, **fields):
    sizes = {"__gridSize": side, "__cWid": width, "__cHei": 16 // side, "layerDefUid": 1}
    return {"__identifier": name, "__type": kind} | sizes | fields


def entity(name, x):
    place = {"__grid": [x, 0], "px": [8 * x, 0], "__pivot": [0, 0], "width": 8, "height": 8}
    return {"__identifier": name} | place


def level(name, values, layer_name="Collisions"):
    things = [entity("Mob", 0), entity("PlayerStart", 3), entity("Exit", 7)]
    layers = [
        layer("Things", "Entities", 8, 8, entityInstances=things),
        layer("Tiles", "Tiles", gridTiles=[{"px": [48, 0]}]),
        layer(layer_name, intGridCsv=values),
    ]
    return {"identifier": name, "layerInstances": layers}


def project(*levels, names=("walls",), key="levels"):
    values = [{"value": value, "identifier": name} for value, name in enumerate(names, 1)]
    defs = {"layers": [{"uid": 1, "intGridValues": values}]}
    return json.dumps({"defs": defs, key: list(levels)}).encode()


TWO = [level("Field", [1, 0, 0, 0]), level("Cave", [0, 0, 1, 0])]


def test_entities_stand_in_the_cells_of_their_own_layer():
    scene = read("", project(*TWO))
    assert (scene.grid.to_text(), scene.start, scene.goal) == ("#...", (1, 0), (3, 0))
    assert (scene.title, scene.to_world((1, 0))) == ("Field", (24, 8))


@pytest.mark.parametrize("wanted", ["Cave", "cave", 1, "1"])
@pytest.mark.parametrize("data", [project(*TWO), project({"levels": TWO}, key="worlds")])
def test_a_level_is_chosen_by_name_or_index(data, wanted):
    assert drawn(data, level=wanted) == "..#."


def test_a_wrong_level_lists_the_right_ones():
    with pytest.raises(InputError, match="Field, Cave"):
        read("", project(*TWO), level="Sky")


def test_levels_in_files_of_their_own(tmp_path):
    stub = {"identifier": "Cave", "layerInstances": None, "externalRelPath": "world/Cave.ldtkl"}
    (tmp_path / "world.ldtk").write_bytes(project(stub, names=("water",)))
    with pytest.raises(InputError, match=r"world/Cave\.ldtkl"):
        load(tmp_path / "world.ldtk")
    (tmp_path / "world").mkdir()
    (tmp_path / "world/Cave.ldtkl").write_text(json.dumps(TWO[1]))
    for name in ("world.ldtk", "world/Cave.ldtkl"):
        assert load(tmp_path / name).grid.to_text() == "..w."
    assert drawn(json.dumps(TWO[1]).encode()) == "..#."


def test_a_layer_of_collisions_may_hold_a_ladder():
    data = project(level("A", [1, 0, 2, 3]), names=("dirt", "ladder", "wall"))
    assert asked(data) == ["value:Collisions:dirt", "value:Collisions:ladder"]
    assert drawn(data, mapping={"value:Collisions:ladder": 2, "other": "wall"}) == "#.2#"


def test_unnamed_values_and_the_space_beside_a_floor_are_asked_about():
    data = project(level("A", [1, 0, 0, 0], "IntGrid"), names=(None,))
    assert asked(data) == ["layer:Tiles", "value:IntGrid:1"]
    data = project(level("A", [1, 1, 0, 0], "IntGrid"), names=("floor",))
    assert asked(data) == ["layer:Tiles", "value:IntGrid:floor"]
    assert asked(data, mapping={"value:IntGrid:floor": "ground", "Tiles": "ignore"}) == ["empty"]


def test_any_wrong_value_is_refused_or_gives_a_map():
    widths = set()
    for wrong in with_each_value_wrong(json.loads(project(TWO[0]))):
        with suppress(InputError):
            widths.add(
                read("a.ldtk", json.dumps(wrong).encode(), mapping={"other": "wall"}).grid.width
            )
    assert 4 in widths


def test_the_editors_own_sample():
    file = shared_file("data/ldtk/Typical_TopDown_example.ldtk")
    for index, entry in enumerate(json.loads(file.read_text())["levels"]):
        [values] = [each["intGridCsv"] for each in entry["layerInstances"] if each["intGridCsv"]]
        scene = load(file, level=index, mapping={"other": "ignore"})
        assert (scene.grid.costs.ravel() > 1).tolist() == [value == 1 for value in values]
    assert asked(file.read_bytes()) == ["object:Door", "object:Item"]
    assert load(file, mapping={"other": "ignore"}).start == (10, 10)


def beside_walls(*layers, tags=()):
    """A level of four cells whose first is a wall, under these layers."""
    data = json.loads(project(level("A", [1, 0, 0, 0])))
    data["levels"][0]["layerInstances"][:2] = layers
    tagged = [{"enumValueId": tag, "tileIds": [number]} for number, tag in enumerate(tags, 1)]
    data["defs"]["tilesets"] = [{"uid": 9, "enumTags": tagged}]
    return json.dumps(data).encode()


def test_tiles_that_rules_paint_count_only_for_their_tags():
    tiles = [{"px": [16 * number, 0], "t": number} for number in range(4)]
    auto = layer("AutoLayer", "AutoLayer", autoLayerTiles=tiles, __tilesetDefUid=9)
    assert drawn(beside_walls(auto, tags=["Solid", "Water"])) == "##w."
    assert asked(beside_walls(auto, tags=["Solid", "Ice"])) == ["tag:Ice"]


def test_an_entity_blocks_by_a_field_and_an_unknown_one_is_asked_about():
    solid = entity("Crate", 2) | {"fieldInstances": [{"__identifier": "solid", "__value": True}]}
    things = [solid, entity("Statue", 0), entity("Chest", 6)]
    data = beside_walls(layer("Entities", "Entities", entityInstances=things))
    assert asked(data) == ["object:Chest"]
    assert drawn(data, mapping={"other": "ignore"}) == "##.."


@pytest.mark.parametrize(
    ("px", "pivot"), [([16, 0], [0, 0]), ([24, 16], [0.5, 1]), ([32, 16], [1, 1])]
)
def test_an_entity_stands_inside_its_box_wherever_its_pivot_is(px, pivot):
    player = entity("Player", 0) | {"px": px, "__pivot": pivot, "width": 16, "height": 16}
    assert read("", beside_walls(layer("E", "Entities", entityInstances=[player]))).start == (1, 0)


def test_a_coarser_layer_takes_every_cell_under_it():
    lake = layer("Water", side=32, width=2, intGridCsv=[0, 1], layerDefUid=2) | {"__cHei": 1}
    assert drawn(beside_walls(lake)) == "#.ww"
