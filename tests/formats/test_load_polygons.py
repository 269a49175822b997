import numpy as np
import pytest
import shapely

from pathcore import InputError, MapWarning, UndecidedError, load, load_polygons
from tests.formats.test_ldtk import TWO, project
from tests.formats.tiled_maps import layer, objects, tile, tmx
from tests.oracle import shared_file


@pytest.fixture
def saved(tmp_path):
    def save(data, name="level.tmx"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def blocked_in(world):
    return world.obstacles.solid & shapely.box(*world.obstacles.bounds.ravel())


def assert_blocks(world, *shapes):
    assert (blocked_in(world) ^ shapely.union_all(shapes)).area == pytest.approx(0, abs=1e-6)


def assert_agrees_with_the_grid(path, **options):
    """Where all is drawn in whole cells, a cell is open just if its centre is."""
    scene, world = load(path, **options), load_polygons(path, **options)
    ys, xs = np.indices(scene.grid.costs.shape)
    left, top, right, bottom = world.obstacles.bounds.ravel()
    is_open = shapely.box(left, top, right, bottom) - world.obstacles.solid
    centres = scene.placement.centres(xs, ys)
    assert (shapely.contains_xy(is_open, *centres) == np.isfinite(scene.grid.costs)).all()
    return scene, is_open


def test_tiles_and_shapes_lie_as_they_are_drawn(saved):
    ramp = (
        '<objectgroup><object x="0" y="0"><polygon points="0,0 16,0 0,8"/></object></objectgroup>'
    )
    tiles = tile(0, solid="true") + f'<tile id="1">{ramp}</tile>'
    body = layer("Tiles", [1, 1, 0, 2, 2 | 1 << 31] + [0] * 10) + objects(
        "Collision",
        '<object x="20" y="20" width="10" height="3" rotation="90"/>',
        '<object x="40" y="30"><polygon points="0,0 8,8 8,0 0,8"/></object>',
    )
    assert_blocks(
        load_polygons(saved(tmx(body, 5, 3, tiles))),
        shapely.box(0, 0, 32, 16),
        shapely.Polygon([(48, 0), (80, 0), (80, 8), (64, 0), (48, 8)]).buffer(0),
        shapely.Polygon([(64, 0), (80, 0), (80, 8)]),
        shapely.box(17, 20, 20, 30),
        shapely.Polygon([(40, 30), (44, 34), (40, 38)]),
        shapely.Polygon([(48, 30), (44, 34), (48, 38)]),
    )


def test_a_line_is_a_wall_and_an_ellipse_closes_the_gap_that_it_fills(saved):
    line = '<object x="24" y="0"><polyline points="0,0 0,20"/></object>'
    barrel = '<object x="18" y="20" width="12" height="12"><ellipse/></object>'
    fenced = load_polygons(saved(tmx(objects("Collision", line), 3, 2)))
    assert fenced.find((9, 0), (39, 0)).cost == pytest.approx(50)
    closed = load_polygons(saved(tmx(objects("Collision", line, barrel), 3, 2)))
    assert closed.find((9, 0), (39, 0)).status == "unreachable"


def test_what_covers_what_is_as_on_the_grid(saved):
    body = layer("Water", [1] * 5) + layer("Road", [0, 1, 0, 1, 0]) + layer("Rug", [0, 0, 0, 0, 1])
    path = saved(tmx(layer("Rocks", [0, 0, 0, 1, 1]) + body, 5, tiles=""))
    mapping = {"layer:Rocks": "wall", "layer:Rug": "ignore"}
    scene, _ = assert_agrees_with_the_grid(path, mapping=mapping)
    assert scene.grid.to_text() == "w=w##"


def test_a_bridge_opens_just_the_water_under_it(saved):
    body = layer("Water", [1, 1, 1]) + objects("Bridge", '<object y="5" width="48" height="4"/>')
    world = load_polygons(saved(tmx(body)))
    assert_blocks(world, shapely.box(0, 0, 48, 5), shapely.box(0, 9, 48, 16))


def test_a_floor_that_is_drawn_as_a_shape_opens_the_empty_cells_under_it(saved):
    body = layer("Floor", [1, 0, 0]) + objects("Road", '<object y="5" width="20" height="4"/>')
    world = load_polygons(saved(tmx(body)), mapping={"empty": "wall"})
    assert_blocks(world, shapely.box(16, 0, 48, 16) - shapely.box(0, 5, 20, 9))


def test_it_asks_about_what_a_wall_hides_only_on_the_grid(saved):
    post = objects("Collision", '<object x="6" y="6" width="4" height="4"/>')
    path = saved(tmx(post + objects("Things", '<object name="Pot" width="3" height="3"/>')))
    assert load(path).grid.to_text() == "#.."
    with pytest.raises(UndecidedError, match="Pot"):
        load_polygons(path)
    world = load_polygons(path, mapping={"object:Pot": "wall"})
    assert_blocks(world, shapely.box(6, 6, 10, 10), shapely.box(0, 0, 3, 3))


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"orientation": "isometric", "tilewidth": 32},
        {"orientation": "staggered", "tilewidth": 32},
        {"orientation": "staggered", "staggeraxis": "x", "staggerindex": "even"},
        {"orientation": "hexagonal", "hexsidelength": 8, "staggerindex": "even"},
        {"orientation": "hexagonal", "hexsidelength": 6, "staggeraxis": "x", "tilewidth": 20},
    ],
)
def test_every_orientation_has_the_grids_cells(saved, layout):
    walls = np.random.default_rng(0).integers(0, 2, (5, 6))
    path = saved(tmx(layer("Collision", walls), 6, 5, **layout))
    scene, is_open = assert_agrees_with_the_grid(path)
    placement = scene.placement
    cell = placement.cell_width * placement.cell_height / (1 + (placement.layout == "diamond"))
    assert is_open.area == pytest.approx(cell * np.count_nonzero(walls == 0))


def test_an_ldtk_level_with_its_entities(saved):
    path = saved(project(TWO[0], TWO[1] | {"pxWid": 60}), "world.ldtk")
    world = load_polygons(path, level="Cave", mapping={"object:Mob": "wall"}, radius=2)
    assert_blocks(world, shapely.box(0, 0, 8, 8), shapely.box(32, 0, 48, 16))
    assert world.find((20, 8), (60, 8), closest=True).waypoints[-1] == pytest.approx((30, 8))
    assert world.find((52, 8), (63, 8), closest=True).waypoints[-1] == pytest.approx((58, 8))


@pytest.mark.parametrize(
    "name",
    [
        "ldtk/Typical_TopDown_example.ldtk",
        "tiled/isometric_staggered_grass_and_water.tmx",
        "tiled/orthogonal-outside.tmx",
    ],
)
def test_public_levels(name):
    assert_agrees_with_the_grid(shared_file(f"data/{name}"), mapping={"other": "ignore"})


def test_mistakes_are_reported_as_by_load(saved):
    body = '<tileset firstgid="1" source="gone.tsx"/>' + layer("Collision", [0, 1, 0])
    with pytest.warns(MapWarning, match="gone"):
        load_polygons(saved(tmx(body)))
    with pytest.raises(InputError, match=r"level\.tmx: The mapping names"):
        load_polygons(saved(tmx(layer("Collision", [0, 1, 0]))), mapping={"Tres": "wall"})
    with pytest.raises(InputError, match="Only Tiled and LDtk"):
        load_polygons(saved(b"S.G", "map.txt"))


def test_a_level_of_too_many_vertices_is_refused(saved):
    chessboard = np.indices((512, 512)).sum(axis=0) % 2
    with pytest.raises(InputError, match="limit of 500,000"):
        load_polygons(saved(tmx(layer("Collision", chessboard), 512, 512)))
