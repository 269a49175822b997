"""Small files, each of a kind that readers get wrong, and the right reading of each."""

from pathlib import Path

FAULTS = Path(__file__).parent / "faults"

# The rows of each map that must open with no question.
OPENS = {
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
    "pandas_index.csv": "235 422",
    "r_table.csv": "235 422",
    "spaces.txt": "####### #...#.# #.#...# #...#.# #######",
    "blocker_tile_objects.tmx": ".#. .#. ...",
    "class_default.tmx": ".#.",
    "rendersize.tmx": "..... ..... ..... ..... .#...",
    "entity_grid.ldtk": ".... ####",
    "finer_layer.ldtk": ".#.#",
    "enum_tags.ldtk": ".#.",
    "entity_tags.ldtk": ".#.#",
    "groups.ldtk": ".##. ....",
    "walls_tiles.ldtk": ".#.w",
    "mask.png": ".#. ...",
    "float.tif": ".#. ...",
    "maze_no_margin.png": "###.##### #.......# #.#####.# #.#...#.# ###.#.#.# #...#...# #####.###",
    "pd_slice.csv": "3#234.2 .#35232 2#3.545 3#24.25 .#43424 .43532.",
    "pd_pivot.csv": "334 532",
}
COMPANIONS = {"class_default.tmx": ["game.tiled-project"]}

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
    "picture_walls.tmx": ({"layer:Walls": "ignore"}, "..#"),
    "infinite_objects.tmx": (
        {"layer:Walls": "ignore"},
        " ".join(["." * 20 + "#"] + ["." * 21] * 15),
    ),
    "fence_beside_collision.tmx": ({"layer:Fence": "wall"}, ".#. .#. ..."),
    "objects_beside_collision.tmx": ({"layer:Objects": "wall"}, ".#. .#. ..."),
    "unknown_property.tmx": ({"property:surfable=0": "water"}, ".w. .#. ..."),
    "solid_background.tmx": ({"layer:Background": "ignore"}, "... ###"),
    "list.tmx": ({"property:collides=a list": "wall", "tile:t:0": "ground"}, ".#."),
    "enum_int.tmx": ({"property:collision=Kind 0": "wall", "tile:t:0": "ground"}, ".#."),
    "python_list.txt": ({"number:0": "ground", "number:1": "wall"}, "..#. ..#. ...."),
    "no_capsule.lay": ({"symbol:%": "wall", "symbol:P": "start"}, "#### #..# ####"),
}
REFUSED = {"cell_list.csv": "list of cells", "two_puzzles.txt": "collection"}

STARTS = {"sky.tmx": (0, 1), "hex_odd.tmx": (0, 50), "entities_in_obstacles.tmx": (0, 0)}
ENDS = {"entity_grid.ldtk": ((0, 0), (2, 0)), "maze_no_margin.png": ((3, 0), (5, 6))}
FENCES = {"edge_line.tmx": [((0, 0), (1, 0), False), ((0, 1), (1, 1), False)]}


def check(name, scene):
    rows = OPENS[name] if name in OPENS else ASKS[name][1]
    assert scene.grid.to_text().split() == rows.split(), name
    assert scene.start == STARTS.get(name, scene.start), name
    assert name not in ENDS or (scene.start, scene.goal) == ENDS[name], name
    assert scene.grid.fences == FENCES.get(name, []), name
