"""Small files, each of a kind that readers get wrong, and the right reading of each."""

from pathlib import Path

FAULTS = Path(__file__).parent / "faults"

# The rows of each map that must open with no question.
OPENS = {
    "picture_walls.tmx": "..#",
    "sky.tmx": ".... .... ####",
    "edge_line.tmx": "... ... ...",
    "big_tile.tmx": ".###. .###. .###. .....",
    "tree_trunk_layer.tmx": "..... ..... ..#.. .....",
    "tileoffset.tmx": ".... ..#. ....",
    "blocked_empty.tmx": ".#w",
    "nonblocking.tmx": "...",
    "wang_property.tmx": "##",
    "iso_alignment.tmx": ".... .... ..#. ....",
    "iso_rotated.tmx": "........ ........ ...#.... ....#... .....#.. .....#.. ......#. ........",
    "hex_odd.tmx": " ".join([".."] * 60),
    "capsule.tmx": ".######. ######## ######## ######## ######## .######.",
    "oblique.tmx": "#.",
    "infinite_objects.tmx": " ".join(["." * 20 + "#"] + ["." * 21] * 15),
    "pandas_index.csv": "235 422",
    "r_table.csv": "235 422",
    "spaces.txt": "####### #...#.# #.#...# #...#.# #######",
}

# An answer for exactly the keys that must be asked about, and the rows that it gives.
ASKS = {
    "buildings.tmx": ({"layer:Buildings": "wall"}, ".#. w.."),
    "entities_in_obstacles.tmx": ({"object:zombie": "ignore"}, "...#"),
    "first_row_words.csv": ({"symbol:forest": "wall", "symbol:grass": "ground"}, "#.. .~= ..="),
    "first_row_symbols.txt": (
        {"symbol:T": "swamp", "symbol:x": "wall"},
        "~####### ...#.... ........",
    ),
    "thousands.csv": ({"mark:.": "decimal"}, "... ..."),
    "numbered_header.csv": ({"line:1": "ignore"}, "5555 5#55"),
    "occupancy.csv": ({"number:0": "ground", "number:255": "wall"}, ".#. .#. ..."),
    "tile_ids.csv": ({"number:-1": "ground", "number:4": "wall", "number:7": "3"}, "### .3. #.#"),
    "unknown_grey.png": ({"colour:#cdcdcd": "wall"}, ".#. .#. ..."),
}

STARTS = {"sky.tmx": (0, 1), "hex_odd.tmx": (0, 50), "entities_in_obstacles.tmx": (0, 0)}
FENCES = {"edge_line.tmx": [((0, 0), (1, 0), False), ((0, 1), (1, 1), False)]}


def check(name, scene):
    rows = OPENS[name] if name in OPENS else ASKS[name][1]
    assert scene.grid.to_text().split() == rows.split(), name
    assert scene.start == STARTS.get(name, scene.start), name
    assert scene.grid.fences == FENCES.get(name, []), name
