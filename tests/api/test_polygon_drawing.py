import io
from xml.etree import ElementTree

import pytest
import shapely
from PIL import Image, ImageColor

from pathcore import InputError, PolygonMap, draw
from pathcore.api.drawing.palette import DARK, LIGHT
from pathcore.world.terrain import GROUND, WALL
from tests.polygon_maps import box

PEN = shapely.box(30, 30, 70, 70) - shapely.box(40, 40, 60, 60)


def colours_at(picture, *points):
    """In the last frame, on a map of 100 × 100 with a margin of 3."""
    image = Image.open(io.BytesIO(picture.to_gif()))
    image.seek(image.n_frames - 1)
    pixels, scale = image.convert("RGB"), image.width / 106
    return [pixels.getpixel((round((x + 3) * scale), round((y + 3) * scale))) for x, y in points]


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_obstacles_with_their_holes_the_route_and_the_search(palette):
    world, looks = PolygonMap([PEN], box(0, 0, 100, 100)), {"dark": palette.is_dark, "width": 212}
    result = world.find((10, 45), (90, 45), trace=True)
    wall, ground = (ImageColor.getrgb(palette.terrains[kind]) for kind in (WALL, GROUND))
    seen = (22, 45)
    plain = colours_at(draw(world, **looks), (35, 50), (-2, 50), (50, 44), seen)
    assert plain == [wall, wall, ground, ground]
    on_route, searched = colours_at(draw(world, result, animate=True, **looks), (50, 30), seen)
    assert on_route == ImageColor.getrgb(palette.route)
    assert searched not in (ground, wall)


def test_the_svg_fills_the_obstacles_and_outlines_each_triangle():
    world = PolygonMap([PEN], box(0, 0, 100, 100))
    paths = ElementTree.fromstring(draw(world).to_svg()).findall("{*}path")
    assert any(path.get("fill") == LIGHT.terrains[WALL] for path in paths)
    (mesh,) = (path.get("d") for path in paths if path.get("stroke") == LIGHT.graph)
    assert mesh.count("M") == 10


def test_what_cannot_be_drawn_on_polygons():
    world = PolygonMap([PEN])
    with pytest.raises(InputError, match="On polygons"):
        draw(world, {(1, 1)})
    with pytest.raises(InputError, match="trace=True"):
        draw(world, world.find((0, 0), (9, 9)), animate=True)


def test_a_step_shows_the_search_so_far_and_no_route():
    world = PolygonMap([PEN], box(0, 0, 100, 100))
    result = world.find((10, 45), (90, 45), trace=True)
    route, ground = map(ImageColor.getrgb, (LIGHT.route, LIGHT.paper))
    spots = (50, 30), (22, 45)
    assert colours_at(draw(world, result), *spots)[0] == route
    on_route, seen = colours_at(draw(world, result, step=0), *spots)
    assert (on_route != route, seen) == (True, ground)


def test_a_list_is_a_route_and_a_failed_search_draws_nothing():
    world = PolygonMap([PEN], box(0, 0, 100, 100))
    assert colours_at(draw(world, [(10, 9), (90, 9)]), (50, 9)) == [ImageColor.getrgb(LIGHT.route)]
    failed = world.find((10, 45), (35, 50), trace=True)
    assert draw(world, failed).to_svg() == draw(world).to_svg()
