"""What a Tiled map is taken as: by the ways in which games mark collision, and by a mapping."""

from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathcore import InputError
from pathcore.cli.main import main
from pathcore.formats.loading import Source, load, read, source_at
from pathcore.formats.notes import Caution
from pathcore.formats.readers.tiled.reading import TiledMap
from tests.formats.scenes import SAMPLES
from tests.formats.tiled_maps import asked, drawn, gids_of, layer, objects, properties, tile, tmx
from tests.oracle import shared_file

LEVEL = SAMPLES / "level.tmx"
FLOOR = layer("Ground", [1, 1, 1])
COLLISION = layer("Collision", [0, 1, 0])
REST = {"other": "ignore"}


def box(x, attributes="", inner=""):
    return f'<object x="{16 * x}" y="0" width="16" height="16" {attributes}>{inner}</object>'


def test_a_level_that_is_accounted_for_opens():
    scene = load(LEVEL)
    assert scene.grid.costs.tolist() == [
        [1, 1, 1, 2.5, inf],  # the lake is only a picture; a cost; a hidden group blocks
        [1, 1, 1, 1, 1],
        [1, 1, inf, 1, 1],  # a collision shape, under a flower
    ]
    assert (scene.start, scene.goal) == ((0, 1), (3, 2))


def test_rows_say_what_and_why():
    level = source_at(LEVEL).survey(mapping={"layer:things": "ignore"})
    rows = {row.key: row for row in level.rows()}
    expected = {
        "layer:East": (1, "wall", '"Collision"'),
        "layer:Ground": (14, None, "one by one"),
        "layer:Things": (4, "ignore", "your mapping"),
        "empty": (1, "ground", "nothing on them"),
        "wang:Deep Water": (3, "ignore", "collision data"),
        "property:Move_Cost=2.5": (1, 2.5, "Move_Cost = 2.5"),
        "tile:land:3": (1, "wall", "collision shape"),
    }
    for key, (cells, taken_as, why) in expected.items():
        assert (rows[key].cells, rows[key].taken_as) == (cells, taken_as), key
        assert why in rows[key].why
        assert level.cells_with(lambda feature, key=key: key in feature.keys).sum() == cells
    assert rows["layer:East"].label == "Layer Collision/East (hidden)"


def test_every_key_can_be_mapped():
    mapping = {row.key: 7 for row in source_at(LEVEL).survey().rows()}
    assert set(load(LEVEL, mapping=mapping).grid.costs.flat) == {7}


@pytest.mark.parametrize(
    ("mapping", "cell", "cost"),
    [
        ({"layer:East": "ignore"}, (4, 0), 1),
        ({"layer:Things": "Road"}, (2, 2), 0.5),
        ({"layer:Things": "wall", "tile:land:5": "ground"}, (1, 1), 1),
        ({"layer:Things": "ignore", "tile:land:5": "wall"}, (1, 1), 1),
        ({"wang:deep water": "water"}, (1, 2), inf),
        ({"class:Bridge": "wall"}, (1, 1), inf),
        ({"object:swamp": "swamp"}, (3, 1), 3),
        ({"layer:Objects": "wall"}, (0, 1), 1),
        ({"tile:land:1": "4.5", "tile:land:77": "wall"}, (1, 2), 4.5),
        ({"tile:land:2": 0}, (3, 0), inf),
        ({"empty": "water"}, (4, 2), inf),
        ({"other": "wall"}, (0, 0), 1),
    ],
)
def test_the_mapping_overrules_the_file(mapping, cell, cost):
    assert load(LEVEL, mapping=mapping).grid.cost_at(cell) == cost


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"layer:Trees": "wall"}, "'layer:Trees'.*layer:Ground"),
        ({"layer:East": "lava"}, "no terrain 'lava'"),
        ({"layer:East": -2}, "positive number"),
        ({"layer:East": True}, "a terrain, a cost"),
        ({"other": "lava"}, "no terrain 'lava'"),
        (["layer:East"], "is a dict"),
    ],
)
def test_a_wrong_mapping_is_refused(mapping, message):
    with pytest.raises(InputError, match=message):
        load(LEVEL, mapping=mapping)


SHUT = ("collides", "Solid", "BLOCKED", "isSolid", "Collidable", "ge_collide", "no_walk", "block")


@pytest.mark.parametrize(
    ("values", "symbol"),
    [
        *(({name: "true"}, "#") for name in SHUT),
        *(({name: "False"}, "#") for name in ("walkable", "passable", "canWalk")),
        ({"walkable": "true"}, "."),
        ({"blocks_light": "true", "collides": "false"}, "."),
        ({"cost": "4,0"}, "4"),
        ({"move_cost": 5, "walkable": "true"}, "5"),
        ({"cost": 5, "walkable": "false"}, "#"),
        ({"cost": -1}, "#"),
        ({"terrain": "Water", "walkable": "false"}, "w"),
        ({"type": "wall"}, "#"),
    ],
)
def test_properties_count_on_a_tile_a_layer_and_an_object(values, symbol):
    for data in (
        tmx(layer("L", [2, 1, 2]), tiles=tile(0, **values)),
        tmx(FLOOR + layer("B", [0, 1, 0], properties(**values))),
        tmx(objects("O", box(1, inner=properties(**values)))),
    ):
        assert drawn(data, mapping=REST) == f".{symbol}."


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        *((name, "#") for name in ("WALLS", "collisionlayer", "Obstacles_2", "outerWall")),
        *((name, "#") for name in ("Colisiones", "Not walkable", "Ground collision")),
        *((name, ".") for name in ("wall shadows", "no-collision", "Decorations", "Sand")),
        ("Deep Water", "w"),
    ],
)
def test_layer_names_that_settle_it(name, symbol):
    assert (
        drawn(
            tmx(FLOOR + layer("Walls", [0, 0, 0]) + layer(name, [0, 1, 0])),
            mapping={"layer:Ground": "."},
        )
        == f".{symbol}."
    )


@pytest.mark.parametrize(
    "name",
    [
        "Wallpaper",
        "Wall tops",
        "Floor and walls",
        "Water plants",
        "Enemy collision",
        "Background walls",
    ],
)
def test_layer_names_that_do_not(name):
    assert asked(tmx(FLOOR + layer(name, [0, 1, 0]))) == [f"layer:{name}"]


@pytest.mark.parametrize(
    ("body", "tiles", "rows"),
    [
        (
            FLOOR + layer("Fringe", [2, 0, 0]) + layer("Over", [0, 0, 3]) + COLLISION,
            "",
            ".#.",
        ),
        (layer("Tile Layer 1", [1, 2, 3]) + layer("Background", [4, 0, 0]) + COLLISION, "", ".#."),
        # Nothing is asked about what lies only on walls.
        (layer("Trees", [0, 1, 0]) + COLLISION, tile(0, height=3), ".#."),
        (layer("Ground", [1, 2, 1]), tile(1, collides="true", material="stone"), ".#."),
        (objects("Collisions", box(1, 'name="house"')), "", ".#."),
        (
            objects("O", box(0, 'name="Wall" type="event"', properties(says="hi"))) + COLLISION,
            "",
            ".#.",
        ),
        (f'<group name="Collision">{layer("Ground", [0, 1, 0])}</group>', "", ".#."),
        # Obstacles are no record of all that blocks, so the walls still do.
        (FLOOR + layer("Walls", [1, 0, 0]) + layer("Obstacles", [0, 1, 0]), "", "##."),
        (layer("Water", [1, 1, 1]) + layer("Ground", [0, 1, 0]), "", "w.w"),
        (
            FLOOR
            + layer("Cliffs", [1, 1, 0])
            + layer("Bridge", [0, 1, 0])
            + layer("River", [1, 0, 1]),
            "",
            "##w",
        ),
        # What lies beyond the walls is off the floor.
        (layer("Floor", [1, 0, 0]) + layer("Walls", [0, 1, 0]), "", ".##"),
        (layer("Walls", [0, 1, 0]), "", ".#."),
    ],
)
def test_levels_that_settle_themselves(body, tiles, rows):
    assert drawn(tmx(body, tiles=tiles)) == rows


MARKS = '<tileset firstgid="1" name="collision"/>'
SLOPE = f'<tile id="1">{objects("", box(0))}</tile>'
LEDGE = properties(enter_from="up", exit_to="down")


@pytest.mark.parametrize(
    ("body", "tiles", "keys"),
    [
        (layer("Ground", [1, 2, 1]), "", ["tile:t:0", "tile:t:1"]),
        (layer("Ground", [1, 1, 0]) + layer("Water", [1, 0, 0]), "", ["empty"]),
        (layer("Sky", [1, 1, 1]) + layer("Ground", [0, 1, 1]), "", ["layer:Sky"]),
        (layer("L", [2, 1, 0]), tile(0, walkable="true") + tile(1, walkable="false"), ["empty"]),
        (
            layer("Water", [1, 0, 0]) + layer("Trees", [0, 0, 1]) + COLLISION,
            "",
            ["layer:Trees", "layer:Water"],
        ),
        (layer("Walls", [1, 1, 0]) + objects("Walls", box(1)), "", ["layer:Walls"]),
        (layer("Walls", [1, 2, 0]), tile(1, collides="true"), ["other@Walls"]),
        (layer("Забор", [1, 0, 0]) + COLLISION, "", ["layer:Забор"]),
        (
            f'<group name="Ground">{layer("Fence", [1, 0, 0])}</group>' + COLLISION,
            "",
            ["layer:Fence"],
        ),
        (objects("Doors", box(0, 'name="Lake"')) + COLLISION, "", ["object:Lake"]),
        (objects("Object Layer 1", box(0)) + COLLISION, "", ["layer:Object Layer 1"]),
        (objects("O", '<object name="Statue"/>') + COLLISION, "", ["object:Statue"]),
        (layer("Ground", [1, 1, 2]) + COLLISION, '<tile id="1" type="Pit"/>', ["class:Pit"]),
        (layer("Ground", [1, 1, 1], properties(deep=1)) + COLLISION, "", ["property:deep"]),
        (
            layer("Draft", [1, 0, 0]).replace(">", ' visible="0">', 1),
            tile(0, solid=1),
            ["layer:Draft"],
        ),
        # Something over water may be a pier.
        (FLOOR + layer("Water", [0, 1, 0]) + layer("Planks", [0, 1, 0]), "", ["layer:Planks"]),
        (layer("Collision", [1, 2, 2]), "", ["tile:t:0", "tile:t:1"]),
        (MARKS + layer("Collision", [1, 2, 0]), "", ["tile:collision:0", "tile:collision:1"]),
        (layer("Collision", [1, 2, 0]), tile(0, collides="false"), ["other@Collision"]),
        (objects("Collisions", box(0), box(1, inner=LEDGE)), "", ["property:enter_from=up"]),
        (objects("Ground", box(0)) + objects("Coins", box(1)), "", ["layer:Ground"]),
        (objects("Things", box(0), box(1, 'name="wall"')), "", ["other@Things"]),
        (
            layer("Ground", [1, 2, 1]) + layer("Trees", [0, 0, 3]),
            "",
            ["layer:Ground", "layer:Trees"],
        ),
        (layer("Walls", [1, 0, 0]) + layer("Trees", [0, 0, 2]), tile(1, solid=1), ["layer:Walls"]),
        (FLOOR + layer("Above Player", [0, 0, 2]), tile(1, solid=1), ["layer:Above Player"]),
        (objects("Collision", '<object template="rock.tx"/>'), "", ["object:rock"]),
        (layer("Platforms", [1, 2, 1]), SLOPE, ["other@Platforms"]),
        (layer("Back", [1, 2, 3]) + layer("Walls", [0, 4, 0]), "", ["layer:Back"]),
        (layer("L", [1, 1, 1]), tile(0, cost="high"), ["property:cost=high"]),
    ],
)
def test_levels_that_ask(body, tiles, keys):
    assert asked(tmx(body, tiles=tiles)) == keys


def test_a_long_list_of_doubts_ends_in_other():
    data = tmx(layer("L", range(1, 31)), width=30)
    assert len(asked(data)) == 30
    with pytest.raises(InputError, match=r'(?s)27 more.*mapping={"other": "ground"}$'):
        read("", data)


def test_a_command_suggests_flags_in_which_a_name_stays_text(tmp_path, capsys):
    (tmp_path / "a.tmx").write_bytes(tmx(FLOOR + layer("$(x) {0}", [0, 1, 0])))
    assert main(["solve", str(tmp_path / "a.tmx")]) == 2
    said = capsys.readouterr().err
    assert said.splitlines()[-1] == "    --map 'layer:$(x) {0}=wall'"
    assert "mapping=" not in said


def test_a_class_that_is_settled_on_one_layer_is_asked_about_only_on_the_other():
    data = tmx(layer("A", [1, 0, 0]) + layer("Walls", [0, 0, 1]), tiles='<tile id="0" type="Pot"/>')
    assert asked(data) == ["class:Pot@A"]
    assert drawn(data, mapping={"class:Pot@A": "road", "empty": "."}) == "=.#"
    assert drawn(data, mapping={"tile:t:0@A": "road", "empty": "."}) == "=.#"


@pytest.mark.parametrize("mapping", [REST, {"property:sound=soft": "ignore"}])
def test_ignoring_an_unknown_property_keeps_what_else_the_tile_says(mapping):
    tiles = tile(0, cost=3, sound="soft") + tile(1, solid="true", sound="soft")
    data = tmx(layer("Ground", [1, 2, 3]), tiles=tiles)
    assert asked(data) == ["property:sound=soft"]
    assert drawn(data, mapping=mapping) == "3#."


NAMES = st.sampled_from(["Ground", "Collision", "Walls", "Water", "Trees", "Over", "Tile Layer 1"])
TILES = tile(1, solid=1) + tile(2, cost=3) + tile(3, deep=1) + '<tile id="4" type="Pot"/>'


@given(st.dictionaries(NAMES, st.lists(st.integers(0, 5), min_size=4, max_size=4), max_size=4))
def test_an_unknown_layer_is_asked_about_just_if_it_lies_on_an_open_cell(layers):
    body = "".join(layer(*each) for each in layers.items()) + layer("Blocked", [0, 0, 0, 1])
    for x, symbol in enumerate(drawn(tmx(body, 4, tiles=TILES), mapping=REST)):
        data = tmx(body + layer("Zork", [int(x == each) for each in range(4)]), 4, tiles=TILES)
        questions = Source("", data).survey().questions
        assert ("layer:Zork" in questions) == (symbol != "#")
        if questions:
            asked(data)  # which checks that the suggested mapping leaves no question


def test_other_opens_nothing_that_the_file_says_is_impassable():
    data = tmx(FLOOR + layer("Lake", [1, 1, 0]) + layer("Lilies", [0, 1, 1]))
    assert drawn(data, mapping={"other": "ground"}) == "ww."
    assert drawn(data, mapping={"other": "wall"}) == "w##"
    assert drawn(data, mapping={"layer:Lilies": "ground"}) == "w.."


def test_layers_of_one_name_have_keys_of_their_own():
    data = tmx(layer("L", [1, 0, 0]) + layer("L", [0, 1, 0]))
    assert drawn(data, mapping={"layer:L#2": "wall"} | REST) == ".#."


def test_the_players_start_is_chosen_over_spawns():
    names = ["enemy start", "spawn", "START"]
    marks = [f'<object name="{name}" x="{16 * x}"/>' for x, name in enumerate(names)]
    assert read("", tmx(objects("O", *marks))).start == (2, 0)


def test_an_unnamed_point_goes_by_its_layers_name():
    assert read("", tmx(objects("Player-Spawn-Location", '<object x="20"/>'))).start == (1, 0)


@pytest.mark.parametrize("said", ['name="spawn" width="64" height="64"', 'name="Rat" type="spawn"'])
def test_where_monsters_spawn_is_no_start(said):
    spawn = objects("O", f'<object {said} x="16"/>')
    assert read("", tmx(spawn + layer("Collision", [0, 0, 1]))).start == (0, 0)


def test_one_mapping_serves_levels_that_lack_some_of_its_keys():
    absent = dict.fromkeys(["object:Chest", "class:Pot", "tile:cave:3", "other@Trees"], "wall")
    assert drawn(tmx(FLOOR + COLLISION), mapping=absent) == ".#."
    with pytest.raises(InputError, match="'Trees', which is not in this map"):
        drawn(tmx(FLOOR + COLLISION), mapping={"Trees": "wall"})


def test_a_goal_off_the_map_is_a_caution():
    notes = read("", tmx(objects("O", '<object name="goal" x="999"/>'))).notes
    assert [note.code for note in notes if isinstance(note, Caution)] == ["marker-off-map"]


def test_the_lake_is_water_with_no_mapping():
    file = shared_file("data/tiled/isometric_grass_and_water.tmx")
    gids = gids_of(TiledMap(file.read_text()).layers[0])
    water = load(file).grid.kinds == load(file).grid.kind_of("water")
    assert water[gids >= 23].all()  # the two tiles of open water
    assert not water[gids <= 4].any()  # the four of grass
    assert water[11, 12]
