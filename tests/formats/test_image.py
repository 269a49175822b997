import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from pathcore import Grid, InputError
from pathcore.formats.loading import load, read
from pathcore.formats.readers.pictures.decoding import plain_tiff
from tests.formats.tiled_maps import asked, drawn

GREYS = np.array([[255, 0, 250], [10, 240, 255]], np.uint8)
MAZE = """
#.#######
#...#...#
###.#.#.#
#...#.#.#
#.###.#.#
#.....#.#
#######.#
"""


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
def test_dark_is_wall(mode):
    assert drawn(saved(Image.fromarray(GREYS).convert(mode))) == ".#.\n#.."


@pytest.mark.parametrize("kind", ["BMP", "GIF", "TIFF", "PPM", "TGA", "PCX"])
def test_any_format_of_pillows(kind):
    assert drawn(saved(GREYS, kind)) == ".#.\n#.."


def test_a_robots_pgm_in_plain_text():
    data = b"P2\n# CREATOR: map_saver\n3 1\n255\n254 205 0\n"
    assert asked(data) == ["colour:#cdcdcd"]
    assert drawn(data, mapping={"#cdcdcd": "swamp"}) == ".~#"


def test_16_bit_grey():
    assert drawn(saved(GREYS.astype(np.uint16) * 257)) == ".#.\n#.."


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (np.array([[1, 0]], np.uint8), "PNG"),
        (np.array([[1000, 0]], np.uint16), "PNG"),
        (np.array([[1000, 0]], np.uint16), "PPM"),
        (np.array([[0.5, -2]], np.float32), "TIFF"),
    ],
)
def test_a_mask_or_a_deep_picture_is_read_by_its_own_range(values, kind):
    assert drawn(saved(values, kind)) == ".#"


def test_what_lies_between_the_ends_of_the_range_or_is_no_number_is_asked_about():
    assert asked(saved(np.array([[0, 1, 2]], np.uint8))) == ["colour:#808080"]
    assert asked(saved(np.array([[0, np.nan, 2]], np.float32), "TIFF")) == ["colour:#808080"]


@pytest.mark.parametrize("dtype", ["<f4", "<i4", "<u2", ">u2"])
def test_a_plain_tiff_is_decoded_as_pillow_does_it(dtype):
    values = np.random.default_rng(1).integers(60_000, size=(7, 5)).astype(dtype)
    assert np.array_equal(plain_tiff(saved(values, "TIFF", tiffinfo={278: 3})), values)
    with pytest.raises(InputError, match="as PNG"):
        plain_tiff(saved(values, "TIFF", compression="tiff_lzw"))


ROBOT = 'image: "/home/robot/room.pgm"  # saved\r\nresolution: 0.05\r\nfree_thresh: 0.25\r\n'


@pytest.mark.parametrize(
    ("more", "greys"),
    [
        ("negate: 0", [254, 0, 205, 128, 220]),
        ("negate: 1", [1, 255, 205, 128, 35]),
        ("mode: raw", [0, 100, 255, 50, 10]),
    ],
)
def test_a_robots_map_opens_from_its_yaml(tmp_path, more, greys):
    (tmp_path / "room.yaml").write_text(ROBOT + more)
    with pytest.raises(InputError, match=r"together with its picture, room\.pgm"):
        load(tmp_path / "room.yaml")
    (tmp_path / "room.pgm").write_bytes(saved(np.array([greys], np.uint8), "PPM"))
    assert load(tmp_path / "room.yaml").grid.to_text() == ".###."
    mapped = load(tmp_path / "room.yaml", mapping={"space:unknown": "swamp"})
    assert mapped.grid.to_text() == (".##~." if more == "negate: 1" else ".#~~.")


def test_transparent_is_ground():
    assert drawn(saved(np.array([[[0, 0, 0, 0], [0, 0, 0, 255]]], np.uint8))) == ".#"


def soft_drawing(*colours):
    """Discs with blended edges."""
    image = Image.new("RGB", (640, 160), "white")
    for index, colour in enumerate(colours):
        ImageDraw.Draw(image).ellipse((160 * index + 20, 20, 160 * index + 140, 140), colour)
    return image.resize((160, 40), Image.Resampling.LANCZOS)


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_blended_edges_are_no_colours_of_their_own(kind):
    assert drawn(saved(soft_drawing("black"), kind), cell_size=40) == "#..."
    data = saved(soft_drawing("black", "#2060e0", "#e02020"), kind)
    blue, red = sorted(asked(data), key=lambda key: key[8:10])
    scene = read("", data, mapping={blue: "water", red: "goal"}, cell_size=8)
    assert [scene.grid.terrain_at((x, 2)) for x in (2, 7, 17)] == ["wall", "water", "ground"]
    assert [10 <= x < 15 for x, _ in scene.goals] == [True]


def test_a_thin_line_survives_scaling_down():
    pixels = np.full((5, 10), 255, np.uint8)
    pixels[:, 4] = 0
    scene = read("", saved(pixels), cell_size=3)
    assert (scene.grid.to_text(), scene.to_cell((7, 4))) == (".#..\n.#..", (2, 1))


def test_a_file_is_scaled_down_only_on_request():
    data = saved(Image.new("L", (10, 4), 255))
    with pytest.raises(InputError, match=r"limit is 8 × 8.*--cell-size 2"):
        read("", data, max_side=8)
    assert read("", data, max_side=8, cell_size=2).grid.width == 5


@pytest.mark.parametrize("scale", [1, 6])
def test_a_maze_is_not_solved_round_its_margin(scale):
    paper = np.pad(Grid.from_text(MAZE).costs == 1, 1, constant_values=True)
    data = saved(paper.repeat(scale, 0).repeat(scale, 1))
    scene = read("", data)
    assert [(x // scale, y // scale) for x, y in (scene.start, scene.goal)] == [(2, 1), (8, 7)]
    assert (2, 6) in {(x // scale, y // scale) for x, y in scene.solve().cells}
    assert read("", data, mapping={"margin": "ground"}).grid.cost_at((0, 0)) == 1


@pytest.mark.parametrize("scale", [1, 6])
def test_a_maze_without_a_margin_also_runs_between_its_openings(scale):
    scene = read("", saved((Grid.from_text(MAZE).costs == 1).repeat(scale, 0).repeat(scale, 1)))
    assert [(x // scale, y // scale) for x, y in (scene.start, scene.goal)] == [(1, 0), (7, 6)]


def test_a_closed_shape_in_a_wide_field_is_asked_about_and_an_obstacle_is_not():
    assert asked(saved(np.pad(Grid.from_text(MAZE).costs == 1, 9, constant_values=True))) == [
        "margin"
    ]
    assert drawn(saved(np.pad(np.zeros((3, 3), bool), 1, constant_values=True))).count("#") == 9


def test_an_array_is_read_as_a_table_or_as_a_picture():
    costs = np.array([[1, 2.5, 0], [np.inf, 3, 1]])
    for array in (costs, np.asfortranarray(costs), costs.astype(">f4")):
        assert read("", npy(array)).grid.costs.tolist() == [[1, 2.5, np.inf], [np.inf, 3, 1]]
    assert asked(npy(np.eye(2, dtype=bool))) == ["number:0", "number:1"]
    assert asked(npy(np.array([[0, 100, -1]], np.int8))) == ["number:-1", "number:0", "number:100"]
    assert asked(npy(np.array([[2, np.nan]]))) == ["symbol:nan"]
    assert drawn(npy(np.dstack([GREYS] * 3))) == ".#.\n#.."
    many = np.arange(600.0).reshape(20, 30) / 7
    assert np.array_equal(read("", npy(many)).grid.costs, Grid.from_costs(many).costs)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(np.array([[{}]])), "more than numbers"),
        (npy(np.ones(3)), r"float64\[3\]"),
        (npy(np.ones((9, 9)))[:-5], "damaged"),
    ],
)
def test_other_arrays_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        read("", data)


def test_what_is_drawn_outside_the_walls_is_never_covered():
    pixels = np.pad(np.where(Grid.from_text(MAZE).costs == 1, 255, 0), 1, constant_values=255)
    pixels[0, :3] = 128
    data, mapping = saved(pixels.astype(np.uint8)), {"colour:#808080": "road"}
    assert asked(data, mapping=mapping) == ["margin"]
    assert drawn(data, mapping=mapping | {"margin": "wall"}).startswith("===###")


def test_a_lake_beside_a_wall_is_no_maze():
    picture = np.full((25, 40, 3), 255, np.uint8)
    picture[4:15, 5:18], picture[2:21, 22:25] = (48, 112, 224), 0
    file = io.BytesIO()
    np.save(file, picture)
    assert read("", file.getvalue(), mapping={"#3070e0": "water"}).grid.cost_at((0, 0)) == 1
