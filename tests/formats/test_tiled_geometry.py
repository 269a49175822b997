import math
from itertools import combinations, product

import numpy as np
import pytest

from pathcore.formats.loading import read
from tests.formats.tiled_maps import csv, drawn, layer, objects, tile, tmx
from tests.oracle import step_cost


def centre(x, y, axis, index, side):
    """Where Tiled draws a staggered or hexagonal tile of 32 × 28 pixels."""
    shifted = (x if axis == "x" else y) % 2 == (index == "odd")
    if axis == "x":
        return x * (32 + side) / 2 + 16, y * 28 + 14 + 14 * shifted
    return x * 32 + 16 + 16 * shifted, y * (28 + side) / 2 + 14


@pytest.mark.parametrize("origin", [(0, 0), (-3, -1), (2, 5)])
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize(("orientation", "side"), [("staggered", 0), ("hexagonal", 14)])
def test_tiles_that_share_an_edge_in_tiled_are_neighbours(orientation, side, axis, index, origin):
    # Each tile has a cost of its own, by which it is found again in the grid.
    cells = [(origin[0] + x, origin[1] + y) for y, x in product(range(5), range(4))]
    spots = {cost: centre(*cell, axis, index, side) for cost, cell in enumerate(cells, 2)}
    chunk = (
        f'<chunk x="{origin[0]}" y="{origin[1]}" width="4" height="5">{csv(list(spots))}</chunk>'
    )
    marks = [f'<object name="goal" x="{x + 5}" y="{y - 5}"/>' for x, y in spots.values()]
    data = tmx(
        f'<layer><data encoding="csv">{chunk}</data></layer>' + objects("O", *marks),
        tiles="".join(tile(cost - 1, cost=cost) for cost in spots),
        orientation=orientation,
        tilewidth=32,
        tileheight=28,
        hexsidelength=side,
        staggeraxis=axis,
        staggerindex=index,
        infinite=1,
    )
    scene = read("", data)
    costs, rule = scene.grid.costs, scene.grid.tiling.replace("square", "never")
    assert np.isfinite(costs).sum() == len(spots)
    assert [scene.grid.cost_at(goal) for goal in scene.goals] == list(spots)

    found = dict(zip(spots, scene.goals, strict=True))
    for one, other in combinations(spots, 2):
        touch = math.dist(spots[one], spots[other]) < (33 if side else 22)
        assert (step_cost(costs, rule, found[one], found[other]) < math.inf) == touch


@pytest.mark.parametrize(
    ("item", "cell"),
    [
        ('x="70" y="40"', (2, 1)),  # both axes are in tile heights
        ('gid="1" x="96" y="64" width="64" height="90"', (2, 1)),
    ],
)
def test_isometric_objects(item, cell):
    body = objects("O", f'<object type="Spawn" {item}/>')
    scene = read("", tmx(body, 4, 4, orientation="isometric", tilewidth=64, tileheight=32))
    assert (scene.start, scene.view) == (cell, "quarter")


@pytest.mark.parametrize(
    ("item", "rows"),
    [
        ('x="15" y="-1" width="34" height="18">', ".##. .... ...."),
        ('x="0" y="17" width="48" height="2">', ".... ###. ...."),
        ('x="17" y="17" width="3" height="3">', ".... .#.. ...."),
        ('x="32" y="0" width="48" height="16" rotation="90">', ".#.. .#.. .#.."),
        ('x="0" y="0" width="64" height="48"><ellipse/>', ".##. #### .##."),
        ('x="0" y="0"><polygon points="0,0 50,0 0,50"/>', "###. ##.. #..."),
        ('x="2" y="2"><polyline points="0,0 40,0 40,40"/>', "###. ..#. ..#."),
        ('gid="2147483649" x="16" y="48" width="16" height="32">', ".... .#.. .#.."),
        ('x="-900" y="900" width="16" height="16">', ".... .... ...."),
    ],
)
def test_shapes_on_a_collision_layer(item, rows):
    assert (
        drawn(tmx(objects("Collision", f"<object {item}</object>"), 4, 3)).split() == rows.split()
    )


def test_objects_move_with_their_groups():
    body = '<group offsetx="32">' + objects("O", '<object name="start" x="1"/>') + "</group>"
    assert read("", tmx(body + layer("Road", [1, 1, 1]))).start == (2, 0)


@pytest.mark.parametrize(
    ("points", "fences", "rows"),
    [
        ("16,0 16,16 48,16", [(0, 0, 1, 0), (1, 0, 1, 1), (2, 0, 2, 1)], "... ..."),
        ("17,-1 15.5,17", [(0, 0, 1, 0)], "... ..."),
        ("0,0 48,0 48,32", [], "... ..."),
        ("0,16 16,16 32,32", [(0, 0, 0, 1)], "... .#."),
        ("8,0 8,32", [], "#.. #.."),
    ],
)
def test_a_line_on_a_border_is_a_fence(points, fences, rows):
    body = objects("Collision", f'<object><polyline points="{points}"/></object>')
    grid = read("", tmx(body, 3, 2)).grid
    assert [(*fence.a, *fence.b) for fence in grid.fences] == fences
    assert grid.to_text().split() == rows.split()
    assert not read("", tmx(body, 3, 2), mapping={"layer:Collision": "ignore"}).grid.fences


def test_a_line_on_a_tiles_edge_is_a_fence_wherever_the_tile_is():
    ledge = '<tile id="0"><objectgroup><object width="16"/></objectgroup></tile>'
    grid = read("", tmx(layer("L", [0, 0, 0, 1, 0, 1]), 3, 2, ledge)).grid
    assert [(*fence.a, *fence.b) for fence in grid.fences] == [(0, 0, 0, 1), (2, 0, 2, 1)]


@pytest.mark.parametrize(("fill", "rows"), [("stretch", "###"), ("preserve-aspect-fit", ".#.")])
def test_a_resized_tile_keeps_its_aspect_if_its_tileset_says_so(fill, rows):
    solid = '<tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>'
    body = f'<tileset firstgid="1" fillmode="{fill}">{solid}</tileset>'
    assert (
        drawn(tmx(body + objects("O", '<object gid="1" y="16" width="48" height="16"/>'))) == rows
    )


def test_a_collision_layer_is_where_its_offset_draws_it():
    body = '<group offsetx="16">' + layer("Collision", [1, 0, 0]) + "</group>"
    assert drawn(tmx(body)) == ".#."


@pytest.mark.parametrize(
    "orientation", ["orthogonal", "isometric", "staggered", "hexagonal", "oblique"]
)
def test_a_scene_turns_the_levels_pixels_into_cells_and_back(orientation):
    chunk = f'<chunk x="-3" y="-5" width="6" height="6">{csv([1] * 36)}</chunk>'
    body = f'<layer name="Road"><data encoding="csv">{chunk}</data></layer>'
    body += objects("O", '<object name="start" x="-20" y="-25"/>')
    sizes = {"tilewidth": 32, "tileheight": 28, "hexsidelength": 14, "skewx": 8}
    scene = read("", tmx(body, orientation=orientation, infinite=1, **sizes))
    centre_of = {
        "isometric": (-14, -14),
        "hexagonal": centre(-1, -2, "y", "odd", 14),
    }
    expected = centre_of.get(orientation, (-16, -14))
    if orientation == "staggered":
        expected = min(
            (centre(x, y, "y", "odd", 0) for x in range(-3, 3) for y in range(-5, 1)),
            key=lambda c: abs(c[0] + 20) / 32 + abs(c[1] + 25) / 28,
        )
    assert scene.to_cell((-20, -25)) == scene.start
    assert scene.to_world(scene.start) == pytest.approx(expected)
