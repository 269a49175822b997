"""Write a scene as one `.tmx` file, with its tileset and the tiles' pictures inside."""

import base64
import json
import struct
import zlib
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from pathcore.errors import InputError
from pathcore.formats import fields
from pathcore.formats.scene import Scene
from pathcore.formats.tiled.geometry import Layout
from pathcore.formats.tiled.model import SCENE_PROPERTY
from pathcore.formats.tiled.tilesets import MAX_TILES
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED, PLAIN

TILE = 16  # pixels
_COLOURS = ("e8e2d0", "c9a66b", "8d8174", "6b8f5a", "5b9bd5", "33373d", "d9b48f")  # by kind
_OTHER_COLOUR = "a67fb5"


def write_tmx(scene: Scene) -> str:
    """A map that `load` opens as the same scene."""
    grid, layout = scene.grid, _layout(scene.grid)
    root = _element(None, "map", version="1.10", orientation=layout.orientation)
    _set(root, width=grid.width, height=grid.height, tilewidth=TILE, tileheight=TILE, infinite=0)
    if layout.is_staggered:
        _set(root, hexsidelength=TILE // 2, staggeraxis="x" if layout.stagger_x else "y")
        _set(root, staggerindex="odd" if layout.stagger_odd else "even")
    _set(root, nextlayerid=3, nextobjectid=len(scene.goals) + 2)

    saved = {"algorithm": scene.algorithm} | fields.write_scene(scene)
    for name in ("start", "goal", "more_goals", "tiling"):  # Tiled has its own way to say these
        saved.pop(name, None)
    _properties(root, {SCENE_PROPERTY: json.dumps(saved)})

    plain = grid.kinds == PLAIN
    costs, places = np.unique(grid.costs[plain], return_inverse=True)
    if len(grid.terrains) + costs.size > MAX_TILES:
        raise InputError(
            f"This map has {costs.size:,} different costs, and each needs a tile. The limit is "
            f"{MAX_TILES:,} tiles: round the costs, or use CSV."
        )
    gids = grid.kinds.astype("<u4") + 1
    gids[plain] = len(grid.terrains) + 1 + places
    tiles = [(kind, terrain.cost) for kind, terrain in enumerate(grid.terrains)]
    _tileset(root, grid, tiles + [(PLAIN, cost) for cost in costs.tolist()])

    layer = _element(root, "layer", id=1, name="Terrain", width=grid.width, height=grid.height)
    data = _element(layer, "data", encoding="base64", compression="zlib")
    data.text = base64.b64encode(zlib.compress(gids.tobytes())).decode()

    markers = _element(root, "objectgroup", id=2, name="Markers")
    for number, cell in enumerate([scene.start, *scene.goals], 1):
        x, y = layout.centres(*cell)
        name = "start" if number == 1 else "goal"
        _element(_element(markers, "object", id=number, name=name, x=x, y=y), "point")
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _layout(grid: Grid) -> Layout:
    if grid.tiling == "square":
        return Layout("orthogonal", TILE, TILE)
    is_flat, is_odd = grid.tiling.startswith("flat"), grid.tiling.endswith("odd")
    return Layout("hexagonal", TILE, TILE, grid.bounds, is_flat, is_odd, TILE // 2)


def _tileset(root: Element, grid: Grid, tiles: list[tuple[int, float]]) -> None:
    tileset = _element(root, "tileset", firstgid=1, name="pathcore", tilewidth=TILE)
    _set(tileset, tileheight=TILE, tilecount=len(tiles), columns=0)
    swatches = [_swatch(colour) for colour in (*_COLOURS, _OTHER_COLOUR)]
    for number, (kind, cost) in enumerate(tiles):
        terrain = grid.terrains[kind]
        tile = _element(tileset, "tile", id=number)
        price = {"cost": cost} if cost < BLOCKED else {"walkable": False}
        name = terrain.name if terrain.name.isprintable() else terrain.symbol
        _properties(tile, {"terrain": name, **price})
        image = _element(tile, "image", format="png", width=TILE, height=TILE)
        _element(image, "data", encoding="base64").text = swatches[min(kind, len(_COLOURS))]


def _swatch(colour: str) -> str:
    """A PNG of one colour, in base64."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", TILE, TILE, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + bytes.fromhex(colour) * TILE) * TILE))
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
