import json
import warnings
from math import inf

import pytest

from pathcore import InputError
from pathcore.formats import tiled
from pathcore.formats.loading import Caution, MapWarning, load, read
from tests.formats.scenes import SAMPLES
from tests.formats.tiled_maps import drawn, layer, objects, properties, tile, tmx
from tests.oracle import shared_file

LEVEL = tiled.parse((SAMPLES / "level.tmx").read_bytes())


def test_every_kind_of_clue():
    with warnings.catch_warnings(action="error"):
        scene = load(SAMPLES / "level.tmx")
    assert scene.grid.costs.tolist() == [
        [1, inf, 1, 2.5, inf],  # a flower does not drain the lake; a hidden group blocks
        [1, 1, 1, 3, 3],  # a bridge; an object named swamp
        [1, inf, inf, 1, inf],  # a collision shape, under a flower; a hole in the floor
    ]
    assert (scene.grid.terrain_at((1, 0)), scene.start, scene.goal) == ("water", (0, 1), (3, 2))


def test_decisions_say_what_and_why():
    rows = {row.key: row for row in tiled.decisions(LEVEL, {"layer:things": "ignore"})}
    expected = {
        "layer:East": (1, "wall", '"Collision"'),
        "layer:Ground": (14, None, "3 as water"),
        "layer:Things": (4, "ignore", "your mapping"),
        "empty": (1, "wall", "floor"),
        "tile:land:0": (10, None, "depends on the layer"),
        "tile:land:1": (3, "water", '"Deep Water"'),
        "tile:land:2": (1, 2.5, "cost = 2.5"),
        "tile:land:3": (1, "wall", "collision shape"),
    }
    for key, (cells, taken_as, why) in expected.items():
        assert (rows[key].cells, rows[key].taken_as) == (cells, taken_as)
        assert why in rows[key].why
    assert rows["layer:East"].label == "Collision/East (hidden)"
    assert [key for key, row in rows.items() if row.by_user] == ["layer:Things"]


def test_every_key_can_be_mapped():
    mapping = json.loads(json.dumps({row.key: 7 for row in tiled.decisions(LEVEL)}))
    assert set(tiled.to_scene(LEVEL, mapping).grid.costs.flat) == {7}


@pytest.mark.parametrize(
    ("mapping", "cell", "cost"),
    [
        ({"layer:East": "ignore"}, (4, 0), 1),
        ({"layer:Things": "Road"}, (2, 2), 0.5),
        ({"layer:Things": "wall", "tile:land:5": "ground"}, (1, 1), 1),
        ({"layer:Things": "ignore", "tile:land:5": "ground"}, (1, 1), inf),
        ({"layer:Objects": "ignore"}, (3, 1), 1),
        ({"layer:Objects": "wall"}, (0, 1), 1),
        ({"tile:land:1": "4.5"}, (1, 2), 4.5),
        ({"tile:land:2": 0}, (3, 0), inf),
        ({"empty": "ground"}, (4, 2), 1),
    ],
)
def test_the_mapping_overrules_the_clues(mapping, cell, cost):
    assert tiled.to_scene(LEVEL, mapping).grid.cost_at(cell) == cost


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"layer:Trees": "wall"}, "'layer:Trees'.*layer:Ground.*tile:land:N"),
        ({"layer:East": "lava"}, "no terrain 'lava'"),
        ({"layer:East": -2}, "positive number"),
        ({"layer:East": True}, "a terrain, a cost"),
        (["layer:East"], "is a dict"),
    ],
)
def test_a_wrong_mapping_is_refused(mapping, message):
    with pytest.raises(InputError, match=message):
        tiled.to_scene(LEVEL, mapping)


@pytest.mark.parametrize(
    ("values", "symbol"),
    [
        *(({name: "true"}, "#") for name in ("collides", "Solid", "BLOCKED", "isSolid")),
        *(({name: "False"}, "#") for name in ("walkable", "passable")),
        ({"walkable": "true"}, "."),
        ({"cost": "4,0"}, "4"),
        ({"move_cost": 5, "walkable": "true"}, "5"),
        ({"cost": 5, "walkable": "false"}, "#"),
        ({"cost": -1}, "#"),
        ({"terrain": "Water", "walkable": "false"}, "w"),
    ],
)
def test_properties_count_on_a_tile_and_on_a_layer(values, symbol):
    assert drawn(tmx(layer("L", [0, 1, 2]), tiles=tile(0, **values)))[1:] == f"{symbol}."
    assert (
        drawn(tmx(layer("A", [1] * 3) + layer("B", [0, 1, 0], properties(**values))))
        == f".{symbol}."
    )


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        *((name, "#") for name in ("WALLS", "collision", "Obstacles_2", "outerWall")),
        *((name, ".") for name in ("Wallpaper", "wall shadows", "no-collision", "Season")),
        ("Water", "w"),
    ],
)
def test_layer_names(name, symbol):
    assert drawn(tmx(layer(name, [0, 1, 0]))) == f".{symbol}."


def test_layers_of_one_name_have_keys_of_their_own():
    data = tmx(layer("L", [1, 0, 0]) + layer("L", [0, 1, 0]))
    assert drawn(data, mapping={"layer:L#2": "wall"}) == ".#."


def test_the_players_start_is_chosen_over_spawns():
    names = ["enemy start", "spawn", "START"]
    marks = [f'<object name="{name}" x="{16 * x}"/>' for x, name in enumerate(names)]
    assert read("", tmx(objects("O", *marks))).start == (2, 0)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (tmx(layer("L", [1, 1, 1]), tiles=tile(0, cost="high")), "cost = high is not a number"),
        (tmx(objects("O", '<object name="goal" x="999"/>')), "goal is off the map"),
    ],
)
def test_a_clue_that_cannot_be_used_is_a_caution(data, message):
    assert any(message in note for note in read("", data).notes if isinstance(note, Caution))


def test_a_map_with_no_clues_opens_with_a_warning(tmp_path):
    (tmp_path / "a.tmx").write_bytes(tmx(layer("Below", [1, 1, 1]) + layer("Above", [0, 2, 0])))
    with pytest.warns(MapWarning, match='layer:Below, layer:Above.*--map "layer:Above=wall"'):
        assert load(tmp_path / "a.tmx").grid.to_text() == "..."
    with warnings.catch_warnings(action="error"):
        assert load(tmp_path / "a.tmx", mapping={"layer:Above": "wall"}).grid.to_text() == ".#."


def test_the_lake_is_water_with_no_mapping():
    file = shared_file("data/tiled/isometric_grass_and_water.tmx")
    gids = tiled.parse(file.read_bytes()).layers[0].gids
    water = load(file).grid.kinds == load(file).grid.kind_of("water")
    assert water[gids >= 23].all()  # the two tiles of open water
    assert not water[gids <= 4].any()  # the four of grass
    assert water[11, 12]
