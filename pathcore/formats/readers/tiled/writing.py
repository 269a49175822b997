"""Write a scene as one `.tmx` file, with its tileset and the tiles' pictures inside."""

import base64
import json
import struct
import zlib
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.notes import printable
from pathcore.formats.readers.tiled import saved
from pathcore.formats.readers.tiled.geometry import Layout
from pathcore.formats.readers.tiled.reading import LIMITS
from pathcore.formats.scene import Scene
from pathcore.world.grid import Fence, Grid
from pathcore.world.terrain import BLOCKED, PLAIN

TILE = 16  # pixels to the side of a square or a hexagon
HEXAGON = 28, 32  # across its sides, and across its corners
MAX_TILES = LIMITS["different tiles"]
MOST_LINES = 10_000
_COLOURS = ("e8e2d0", "c9a66b", "8d8174", "6b8f5a", "5b9bd5", "33373d", "d9b48f")  # by kind
_OTHER_COLOUR = "a67fb5"


def write_tmx(scene: Scene) -> str:
    """A map that `load` opens as the same scene."""
    grid, layout = scene.grid, _layout(scene.grid)
    root = _element(None, "map", version="1.10", orientation=layout.orientation, infinite=0)
    _set(root, width=grid.width, height=grid.height)
    _set(root, tilewidth=layout.tile_width, tileheight=layout.tile_height)
    if layout.is_staggered:
        _set(root, hexsidelength=TILE, staggeraxis="x" if layout.stagger_x else "y")
        _set(root, staggerindex="odd" if layout.stagger_odd else "even")

    fences, portals = grid.fences, grid.portals
    has_lines = len(fences) + len(portals) <= MOST_LINES
    _properties(root, {saved.SCENE_PROPERTY: saved.write(scene, has_lines)})

    plain = grid.kinds == PLAIN
    costs, indices = np.unique(grid.costs[plain], return_inverse=True)
    if len(grid.terrains) + costs.size > MAX_TILES:
        raise InputError(
            "too-many-costs",
            "This map has {count:,} different costs, and each needs a tile. The limit is "
            "{limit:,} tiles: round the costs, or use CSV.",
            count=costs.size,
            limit=MAX_TILES,
        )
    gids = grid.kinds.astype("<u4") + 1
    gids[plain] = len(grid.terrains) + 1 + indices
    tiles = [(kind, terrain.cost) for kind, terrain in enumerate(grid.terrains)]
    _tileset(root, grid, layout, tiles + [(PLAIN, cost) for cost in costs.tolist()])

    layer = _element(root, "layer", id=1, name="Terrain", width=grid.width, height=grid.height)
    data = _element(layer, "data", encoding="base64", compression="zlib")
    data.text = base64.b64encode(zlib.compress(gids.tobytes())).decode()

    markers = _element(root, "objectgroup", id=2, name="Markers")
    for name, cell in [("start", scene.start), *(("goal", goal) for goal in scene.goals)]:
        x, y = layout.placement.to_world(cell)
        _element(_element(markers, "object", name=name, x=x, y=y), "point")
    if has_lines and fences:
        lines = _element(root, "objectgroup", id=3, name="Fences", color="#a0522d")
        _properties(lines, {"collides": True})
        for fence in fences:
            _fence(_element(lines, "object"), fence, layout)
    if has_lines and portals:
        lines = _element(root, "objectgroup", id=4, name="Portals", color="#8a4fd0")
        for portal in portals:
            item = _element(lines, "object", type=saved.PORTAL)
            _properties(item, {"cost": float(portal.cost), "one_way": portal.one_way})
            _line(item, [layout.placement.to_world(cell) for cell in (portal.a, portal.b)])
    for number, item in enumerate(root.iter("object"), 1):
        _set(item, id=number)
    _set(root, nextlayerid=5, nextobjectid=number + 1)
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _layout(grid: Grid) -> Layout:
    if grid.tiling == "square":
        return Layout("orthogonal", TILE, TILE)
    is_flat, is_odd = grid.tiling.startswith("flat"), grid.tiling.endswith("odd")
    width, height = HEXAGON[::-1] if is_flat else HEXAGON
    return Layout("hexagonal", width, height, grid.bounds, is_flat, is_odd, TILE)


def _fence(item: Element, fence: Fence, layout: Layout) -> None:
    """Make an object the side between two cells, with a stem into the one that cannot cross."""
    a, b = (np.array(layout.placement.to_world(cell)) for cell in (fence.a, fence.b))
    middle, half = (a + b) / 2, (b - a)[::-1] * [1, -1] * (TILE / 2 / np.hypot(*(b - a)))
    if fence.one_way:
        _set(item, type=saved.ONE_WAY_FENCE)
    _line(item, [a, middle] * fence.one_way + [middle - half, middle + half])


def _line(item: Element, points: list[Any]) -> None:
    corners = np.array(points).round(2)
    _set(item, x=corners[0, 0], y=corners[0, 1])
    _element(item, "polyline", points=" ".join(f"{x:.9g},{y:.9g}" for x, y in corners - corners[0]))


def _tileset(root: Element, grid: Grid, layout: Layout, tiles: list[tuple[int, float]]) -> None:
    width, height = int(layout.tile_width), int(layout.tile_height)
    tileset = _element(root, "tileset", firstgid=1, name="pathcore", tilewidth=width)
    _set(tileset, tileheight=height, tilecount=len(tiles), columns=0)
    # A tile's picture has the shape of its cell.
    xs, ys = replace(layout, stagger_odd=True).placement.cells(*np.indices((width, height)) + 0.5)
    outline = ((xs == 0) & (ys == 0)).T
    swatches = [_swatch(colour, outline) for colour in (*_COLOURS, _OTHER_COLOUR)]
    for number, (kind, cost) in enumerate(tiles):
        terrain = grid.terrains[kind]
        tile = _element(tileset, "tile", id=number)
        price = {"cost": cost} if cost < BLOCKED else {"walkable": False}
        name = terrain.name if terrain.name == printable(terrain.name) else terrain.symbol
        _properties(tile, {"terrain": name, **price})
        image = _element(tile, "image", format="png", width=width, height=height)
        _element(image, "data", encoding="base64").text = swatches[min(kind, len(_COLOURS))]


def _swatch(colour: str, outline: NDArray[np.bool_]) -> str:
    """A PNG of one colour, transparent outside the outline, in base64."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *outline.shape[::-1], 8, 6, 0, 0, 0))
    rgba = outline[..., None] * np.frombuffer(bytes.fromhex(colour + "ff"), np.uint8)
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in rgba)))
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")).decode()


def _properties(parent: Element, values: dict[str, object]) -> None:
    holder = _element(parent, "properties")
    for name, value in values.items():
        kind = "string" if isinstance(value, str) else type(value).__name__
        spelled = value if isinstance(value, str) else json.dumps(value)
        _element(holder, "property", name=name, type=kind, value=spelled)


def _element(parent: Element | None, tag: str, **attributes: object) -> Element:
    element = Element(tag) if parent is None else SubElement(parent, tag)
    _set(element, **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    element.attrib.update({name: str(value) for name, value in attributes.items()})
