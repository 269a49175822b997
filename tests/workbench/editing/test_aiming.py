"""What is drawn on top is what a click takes."""

import math
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw
from workbench.model.editing import markers, sides
from workbench.model.editing.camera import Camera
from workbench.model.opening import opening_scene

from pathcore import Grid, Unit
from pathcore.world.rules import TILINGS, cell_under, centre
from tests.workbench.bench import Tab, field


def camera_on(scene, width=800, height=700):
    camera = Camera(scene.grid)
    camera.resize(width, height)
    camera.show(scene.grid, scene.view == "quarter")
    return camera


def on_screen(camera, spot):
    return spot[0] + camera.x, spot[1] + camera.y


def aim(tab, camera, spot, tool=None, is_touch=False):
    return markers.aim(tab.session, camera, on_screen(camera, spot), tab.hand.held(tool), is_touch)


def badge(tab, camera, kind, cell):
    found = next(each for each in markers.badges(tab.session, camera) if each.kind == kind)
    return found.spots[found.cells.index(cell)]


def rugged(tiling, seed):
    random = np.random.default_rng(seed)
    grid = Grid(7, 6, tiling)
    grid.set_heights(random.integers(-1, 4, (6, 7)))
    grid.paint(random.random((6, 7)) < 0.2, "wall")
    return grid


def painted(camera):
    """Each cell's number where it shows, by painting whole columns from far to near."""
    grid, picture = camera.grid, Image.new("I", (500, 400), -1)
    is_square, draw = grid.tiling == "square", ImageDraw.Draw(picture)
    first = 45 if is_square else 30 * grid.tiling.startswith("pointy")
    angles = np.radians(np.arange(first, 360, 90 if is_square else 60))
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) / math.sqrt(2 if is_square else 3)
    cells = [(x, y) for y, x in np.ndindex(grid.kinds.shape)]
    for x, y in sorted(cells, key=lambda cell: sum(centre(grid.tiling, *cell))):
        steps = grid.height_at((x, y)) + 1.5 * (grid.terrain_at((x, y)) == "wall")
        for lift in np.linspace(camera.relief.bottom, steps * camera.relief.step, 90):
            corners = camera.lifted(ring + centre(grid.tiling, x, y), lift) + (camera.x, camera.y)
            draw.polygon(corners.ravel().tolist(), y * grid.width + x)
    return np.array(picture)


@pytest.mark.parametrize("tiling", TILINGS)
def test_the_cell_picked_is_the_one_that_a_painter_leaves_on_top(tiling):
    grid, random = rugged(tiling, 1), Random(0)
    camera = Camera(grid)
    camera.resize(500, 400)
    camera.show(grid, True)
    picture, checked = painted(camera), 0
    for x, y in ((random.randrange(3, 497), random.randrange(3, 397)) for _ in range(900)):
        if (picture[y - 2 : y + 3, x - 2 : x + 3] == picture[y, x]).all():  # clear of any edge
            cell = camera.pick((x, y))[0]
            assert (cell[1] * grid.width + cell[0] if grid.contains(cell) else -1) == picture[y, x]
            checked += picture[y, x] >= 0
    assert checked > 200

    cells = np.argwhere(np.ones((6, 7)))[:, ::-1]
    xs, ys = (camera.spots(cells) + (camera.x, camera.y)).round().astype(int).T
    assert camera.is_hidden(cells).sum() > 5
    for number, is_hidden in enumerate(camera.is_hidden(cells)):
        x, y = xs[number], ys[number]
        shows = picture[y - 5 : y + 6, x - 5 : x + 6] == number
        assert not shows.all() if is_hidden else shows.any()


@pytest.mark.parametrize("tiling", TILINGS)
def test_cells_under_many_points_are_those_under_each(tiling):
    xs, ys = np.random.default_rng(0).uniform(-3, 9, (2, 300))
    many = zip(*sides.cells_under(tiling, xs, ys), strict=True)
    assert list(many) == [cell_under(tiling, x, y) for x, y in zip(xs, ys, strict=True)]


def test_an_enemy_behind_a_wall_is_selected_and_erased_by_its_badge():
    scene = opening_scene()
    scene.mode, scene.view = "tactics", "quarter"
    tab, walls = Tab(scene), scene.grid.to_text()
    camera = camera_on(tab.scene, 1400, 500)
    spot = badge(tab, camera, "unit", (29, 13)) + (5, 7)
    assert tab.scene.grid.terrain_at(camera.pick(on_screen(camera, spot))[0]) == "wall"
    tab.drag(aim(tab, camera, spot))
    assert tab.session.tactics.piece.side == "enemy"
    tab.drag(aim(tab, camera, spot, "@erase"), tool="@erase")
    assert (len(tab.scene.units), tab.scene.grid.to_text()) == (3, walls)


@pytest.mark.parametrize("size", [(800, 700), (190, 190)])
@pytest.mark.parametrize("tiling", TILINGS)
def test_every_tile_of_a_range_can_be_clicked_however_hidden(tiling, size):
    scene = field(7, 6, tiling, mode="tactics", view="quarter", units=[Unit((6, 5), budget=30)])
    scene.grid.set_heights(rugged(tiling, 2).heights)
    tab = Tab(scene)
    tab.drag((6, 5))
    tab.session.advance(1)
    camera = camera_on(tab.scene, *size)
    tiles, badges = markers.tiles(tab.session, camera), markers.badges(tab.session, camera)
    assert camera.is_hidden(tiles.cells).sum() > 5
    for cell, spot in zip(tiles.cells, tiles.spots, strict=True):
        is_clear = (np.hypot(*(tiles.spots - spot).T) <= tiles.radius).sum() == 1
        if is_clear and all(math.dist(spot, each.spots[0]) > each.radius + 2 for each in badges):
            assert aim(tab, camera, spot).cell == cell


@pytest.mark.parametrize("view", ["top", "quarter"])
@pytest.mark.parametrize("tiling", TILINGS)
def test_the_starts_badge_is_taken_wherever_it_is_pressed(tiling, view):
    tab = Tab(field(8, 5, tiling, view=view))
    camera = camera_on(tab.scene)
    spot = badge(tab, camera, "start", (0, 2))
    for offset in ((0, 0), (-9, 0), (0, -9), (7, 7)):
        assert aim(tab, camera, spot + offset)[:3:2] == ((0, 2), "start")
    tab.drag(aim(tab, camera, spot + (-9, 0)), (3, 3))
    assert (tab.scene.start, "#" in tab.scene.grid.to_text()) == ((3, 3), False)


def test_a_finger_has_44_pixels_for_what_the_tool_takes_and_no_more():
    tab = Tab(field(40, 40, mode="tactics", units=[Unit((20, 8), budget=0)]))
    camera = camera_on(tab.scene, 390, 480)
    goal, unit = badge(tab, camera, "goal", (39, 20)), badge(tab, camera, "unit", (20, 8))
    assert aim(tab, camera, goal - (21.5, 0), "wall", is_touch=True).kind == "goal"
    assert aim(tab, camera, goal - (23, 0), "wall", is_touch=True).kind is None
    assert aim(tab, camera, goal - (21.5, 0), "wall").kind is None
    assert aim(tab, camera, unit + (0, 21.5), "@select", is_touch=True).kind == "unit"
    assert aim(tab, camera, unit + (0, 21.5), "wall", is_touch=True).kind is None


@pytest.mark.parametrize("view", ["top", "quarter"])
@pytest.mark.parametrize("tiling", TILINGS)
def test_a_fence_on_a_cliff_is_erased_where_it_stands(tiling, view):
    scene = field(tiling=tiling, view=view)
    scene.grid.set_height((4, 1), 3)
    scene.grid.add_fence((4, 1), (5, 1))
    tab = Tab(scene)
    camera = camera_on(tab.scene)
    fences = markers.fences(camera, scene.grid.bounds)
    spot = np.mean(fences.ends, axis=0)[0] - (0, fences.rise * 0.8)
    tab.drag(aim(tab, camera, spot, "@erase"), tool="@erase")
    assert tab.scene.grid.fences == []


def test_the_isometric_view_fills_the_pane_and_holds_still_as_ground_is_raised():
    scene = opening_scene()
    scene.view = "quarter"
    camera = camera_on(scene)
    left, top, right, bottom = camera.extent
    assert right - left > 0.94 * 800
    assert 0.8 * 700 < bottom - top < 700
    before = camera.x, camera.y, camera.scale
    scene.grid.set_height((20, 20), 2)
    camera.show(scene.grid, True)
    assert (camera.x, camera.y, camera.scale) == before


def test_a_unit_hops_up_a_step_and_vanishes_in_a_portal():
    scene = field(view="quarter")
    scene.grid.set_height((2, 1), 2)
    scene.grid.add_portal((2, 1), (7, 4))
    camera = camera_on(scene)
    spots, _ = camera.striding([(1, 1)] * 3, [(2, 1)] * 3, [0, 0.5, 1])
    assert np.allclose(spots[::2], camera.spots([(1, 1), (2, 1)]))
    assert spots[1, 1] < spots[::2, 1].min()  # it clears the edge
    spots, sizes = camera.striding([(2, 1)] * 3, [(7, 4)] * 3, [0.25, 0.49, 0.75])
    assert np.allclose(spots, camera.spots([(2, 1), (2, 1), (7, 4)]))
    assert sizes == pytest.approx([0.5, 0.02, 0.5])
