"""`draw`. Pillow reads its GIFs and bitmaps back; browser/test_pictures.py renders its SVG."""

import base64
import io
import math
import re
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from pathcore import (
    ALGORITHMS,
    Grid,
    InputError,
    Scene,
    compare,
    draw,
    find_path,
    generate,
    movement_range,
)
from pathcore.world.rules import TILINGS
from tests.page_files import ROOT

SVG = "{http://www.w3.org/2000/svg}"
WALL, GROUND, ROUTE = (0x39, 0x41, 0x5A), (0xFB, 0xF8, 0xF0), (0xE1, 0x1D, 0x5E)


def frames_of(picture):
    with Image.open(io.BytesIO(picture.to_gif())) as image:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def colour_at(pixels, grid, x, y):
    """Under a cell's centre, by the geometry of regular hexagons."""
    pointy, shifted = grid.tiling.startswith("pointy"), grid.tiling.endswith("odd")
    if grid.tiling == "square":
        across, down = (x + 0.5) / grid.width, (y + 0.5) / grid.height
    else:
        place, line = (x, y) if pointy else (y, x)
        places, lines = (grid.width, grid.height) if pointy else (grid.height, grid.width)
        along = (place + 0.5 + 0.5 * (line % 2 == shifted)) / (places + 0.5)
        between = (3 * line + 2) / (3 * lines + 1)
        across, down = (along, between) if pointy else (between, along)
    return tuple(pixels[int(down * len(pixels)), int(across * len(pixels[0]))].tolist())


def cells_where(pixels, grid, test):
    cells = np.ndindex(grid.width, grid.height)
    return {cell for cell in cells if test(colour_at(pixels, grid, *cell))}


def speckled(tiling="square", width=13, height=8):
    walls = np.random.default_rng(3).random((height, width)) < 0.25
    walls[0, 0] = walls[-1, -1] = False
    return Grid.from_costs(np.where(walls, math.inf, 1), tiling), set(
        zip(*np.nonzero(walls.T), strict=True)
    )


@pytest.mark.parametrize("tiling", TILINGS)
def test_walls_and_the_route_are_drawn_on_their_cells(tiling):
    grid, walls = speckled(tiling)
    result = find_path(grid, (0, 0), (12, 7), closest=True)
    (pixels,) = frames_of(draw(grid, result))
    assert cells_where(pixels, grid, WALL.__eq__) == walls
    assert cells_where(pixels, grid, ROUTE.__eq__) >= set(result.cells[1:-1]) != set()
    assert cells_where(pixels, grid, ROUTE.__eq__) <= set(result.cells)


def test_a_gif_keeps_every_cell_of_a_busy_map():
    """It has enough runs to fill the compression's table many times."""
    grid, walls = speckled(width=70, height=70)
    assert cells_where(frames_of(draw(grid))[0], grid, WALL.__eq__) == walls


def test_an_animation_expands_the_cells_in_order_and_ends_as_the_still_picture():
    grid = Grid(9, 1)
    result = find_path(grid, (0, 0), (8, 0), "bfs", trace=True)
    frames = frames_of(draw(grid, result, animate=True))
    beside_the_route = [frame[2, 2::36].astype(int) for frame in frames]
    bluish = [int((row[:, 2] > row[:, 1] + 10).sum()) for row in beside_the_route]
    assert bluish == list(range(10))
    played, still = (frames_of(draw(grid, result, animate=a, width=270)) for a in (True, False))
    assert abs(played[-1].astype(int) - still[0]).max() <= 8


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_can_be_animated(algorithm):
    grid = Grid.from_text("..........\n....#.....\n....#.....\n....#.....\n..........")
    picture = draw(Scene(grid, (0, 2), (9, 2), algorithm), animate=True, width=100)
    assert list(ElementTree.fromstring(str(picture)).iter(f"{SVG}animate"))
    assert len({frame.tobytes() for frame in frames_of(picture)}) > 1


def test_a_range_shows_its_cells_and_their_costs():
    grid = Grid.from_text("..~..")
    picture = draw(grid, movement_range(grid, (0, 0), 4))
    assert cells_where(frames_of(picture)[0], grid, GROUND.__ne__) == {(0, 0), (1, 0), (2, 0)}
    labels = ElementTree.fromstring(str(picture)).iter(f"{SVG}text")
    assert [label.text for label in labels] == ["0", "1", "4"]


def test_a_fence_stands_between_its_cells_and_a_portal_is_not_walked():
    grid = Grid(7, 3)
    grid.add_fence((0, 0), (1, 0))
    grid.add_portal((1, 2), (5, 2))
    (pixels,) = frames_of(draw(grid, [(0, 2), (1, 2), (5, 2), (6, 2)]))
    assert pixels[18, 36].max() < 150 < pixels[18, 72].min()
    assert cells_where(pixels, grid, ROUTE.__eq__) & {(2, 2), (3, 2), (4, 2)} == set()


def test_a_large_map_is_a_small_file_with_every_wall():
    grid = generate("rooms", 512, 512)
    result = find_path(grid, (1, 1), (510, 510), "astar", closest=True, trace=True)
    assert len(str(draw(grid, result, animate=True))) < 250_000
    (data,) = re.findall('base64,([^"]+)', str(draw(grid)))
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"))
    assert ((pixels == WALL).all(axis=2) == np.isinf(grid.costs)).all()


@pytest.mark.parametrize("animate", [False, True])
def test_a_route_of_very_many_bends_is_painted_on_its_cells(animate):
    grid = Grid(100, 100)
    result = find_path(grid, (0, 0), (99, 0), "dfs", trace=True)
    picture = draw(grid, result, animate=animate, seconds=0.2)
    assert result.turns > 1500 > len(str(picture)) / 20
    on_route = cells_where(frames_of(picture)[-1][8:-8, 8:-8], grid, ROUTE.__eq__)
    assert len(on_route) > 0.9 * len(result.cells)


def test_text_stays_text():
    text = "</title><script>&amp;"
    scene = Scene(Grid(20, 2), title=text + "\0", caption=text)
    root = ElementTree.fromstring(str(draw(scene)))
    assert root.find(f"{SVG}title").text == text + "\ufffd"
    assert [label.text for label in root.iter(f"{SVG}text")] == [text]


@pytest.mark.parametrize(
    ("attempt", "code"),
    [
        (
            lambda grid: draw(grid, find_path(grid, (0, 0), (1, 1)), animate=True),
            "nothing-to-animate",
        ),
        (lambda grid: draw(grid, find_path(Grid(9, 9), (0, 0), (8, 8))), "outside-map"),
        (lambda grid: draw(grid, 5), "not-drawable"),
        (lambda grid: draw(grid, width=10**6), "bad-number"),
        (lambda grid: draw(grid).save("map.jpeg"), "picture-format"),
    ],
)
def test_bad_input_is_named(attempt, code):
    with pytest.raises(InputError) as raised:
        attempt(Grid(3, 3))
    assert raised.value.code == code


def test_the_docs_show_todays_source_and_the_page_todays_opening_map():
    """The other pictures are not compared: a tie may fall otherwise in another numpy."""
    made = runpy.run_path(str(ROOT / "docs/draw_pictures.py"))["made_files"]()
    for path, text in made.items():
        if path.suffix == ".md" or path.name.startswith("opening"):
            assert path.read_text(encoding="utf-8") == text, f"{path.name}: run `make pictures`"


def test_grids_scenes_and_comparisons_show_themselves_in_a_notebook():
    grid = Grid.from_text("S#G\n...")
    scene = Scene(grid, (0, 0), (2, 0))
    assert (grid._repr_svg_(), scene._repr_svg_()) == (str(draw(grid)), str(draw(scene)))
    table = ElementTree.fromstring(compare(grid, (0, 0), (2, 0), ["astar"])._repr_html_())
    assert [cell.text for cell in table.iter("td")][:3] == ["astar", "found", "4.00"]
