"""Read a Tiled map, in XML or JSON, into a TiledMap."""

from collections import Counter
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from pathcore.formats.guarded import Neighbours, check_bytes, inside, past_limit
from pathcore.formats.mapping.clues import marker_of
from pathcore.formats.notes import printable
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.tiled.documents import parse_document, properties_of
from pathcore.formats.readers.tiled.geometry import Layout
from pathcore.formats.readers.tiled.layer_data import GID_MASK, read_gids
from pathcore.formats.readers.tiled.model import Layer, MapObject, ObjectLayer, TiledMap, TileLayer
from pathcore.formats.readers.tiled.objects import plain_shape, tile_object
from pathcore.formats.readers.tiled.tilesets import Files, Tilesets, unique
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world.cells import Box

MAX_LAYERS = 1000
MAX_OBJECTS = 50_000
USUAL_CHUNK = 16 * 16  # cells. A smaller one is as much work, so it counts as this many.
MAX_PALETTES = 500_000  # different tiles in each layer, added up
FARTHEST_CHUNK = 2**28  # cells from the origin
ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal", "oblique")


def parse(text: str, neighbours: Neighbours = lambda _: None, max_side: int = MAX_SIDE) -> TiledMap:
    """Read a map. `neighbours` gives the bytes of a tileset that it names, or None."""
    root = parse_document(text, "map")
    tiled = TiledMap(_layout(root), root.flag("infinite"), properties_of(root))
    if not tiled.is_infinite:
        check_size(*tiled.layout.bounds[2:], max_side)
    reader = _Reader(root, tiled, Files(neighbours, tiled.notes), max_side)
    reader.read_group(root, Layer("", [], "", {}, visible=True, offset=(0, 0)))

    boxes = [layer.box for layer in tiled.layers if isinstance(layer, TileLayer)]
    boxes = [box for box in boxes if box.right > box.left]
    if not (tiled.is_infinite and boxes):
        boxes.append(tiled.layout.bounds)
    tiled.layout = replace(tiled.layout, bounds=union(boxes))
    return tiled


def _layout(root: Node) -> Layout:
    orientation = root.word("orientation", ORIENTATIONS)
    return Layout(
        orientation,
        root.number("tilewidth", 1, low=1),
        root.number("tileheight", 1, low=1),
        Box(0, 0, root.whole("width"), root.whole("height")),
        root.word("staggeraxis", ("y", "x")) == "x",
        root.word("staggerindex", ("odd", "even")) == "odd",
        root.number("hexsidelength", 0, low=0) if orientation == "hexagonal" else 0,
        (root.number("skewx", 0), root.number("skewy", 0)) if orientation == "oblique" else (0, 0),
    )


def union(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class _Reader:
    def __init__(self, root: Node, tiled: TiledMap, files: Files, max_side: int) -> None:
        self._map, self._files, self._max_side = tiled, files, max_side
        self._tilesets = Tilesets(root, files, (tiled.layout.tile_width, tiled.layout.tile_height))
        tiled.tileset_names = [tileset.name for tileset in self._tilesets.sets]
        self._names: Counter[str] = Counter()
        self._cells = self._objects = self._palettes = 0

    def read_group(self, group: Node, outer: Layer) -> None:
        for node in group.children("layers"):
            name = printable(node.text("name")) or "unnamed"
            layer = Layer(
                "",
                list(filter(None, [name, node.text("class"), *outer.names])),
                f"{outer.label}/{name}" if outer.label else name,
                outer.properties | properties_of(node),
                outer.visible and node.flag("visible", True),
                (
                    outer.offset[0] + node.number("offsetx", 0),
                    outer.offset[1] + node.number("offsety", 0),
                ),
            )
            kind = node.text("type", "tilelayer").lower()
            if kind == "group":
                self.read_group(node, layer)
            elif kind != "imagelayer":
                if len(self._map.layers) == MAX_LAYERS:
                    raise past_limit("layers", MAX_LAYERS)
                layer.key = f"layer:{unique(name, self._names)}"
                is_tiles = node.word("type", ("tilelayer", "objectgroup")) == "tilelayer"
                read = self._tile_layer if is_tiles else self._object_layer
                with inside(f"Layer {name!r}"):
                    self._map.layers.append(read(node, layer))

    def _tile_layer(self, node: Node, layer: Layer) -> TileLayer:
        is_blank = self._map.is_infinite and not str(node.fields.get("data", "")).strip()
        holders = node.children("chunks") if "chunks" in node or is_blank else [node]
        boxes = [self._box_of(holder) for holder in holders]
        box = union(boxes) if boxes else Box(0, 0, 0, 0)
        width, height = box.right - box.left, box.bottom - box.top
        check_size(max(width, 1), max(height, 1), self._max_side)
        areas = (max((b.right - b.left) * (b.bottom - b.top), USUAL_CHUNK) for b in boxes)
        self._cells += max(width * height, sum(areas))
        check_bytes(4 * self._cells, "This map, with its layers unpacked,")

        gids = np.zeros((height, width), np.uint32)
        for holder, (left, top, right, bottom) in zip(holders, boxes, strict=True):
            within = Box(left - box.left, top - box.top, right - box.left, bottom - box.top)
            with inside(holder.place):
                gids[within.slices] = read_gids(node, holder, right - left, bottom - top)
        palette = np.unique(gids, return_counts=True)[0]  # sorting is quicker than hashing here
        self._palettes += palette.size
        if self._palettes > MAX_PALETTES:
            raise past_limit("tiles in its layers", MAX_PALETTES)
        tiles = [self._tilesets.use(gid) if gid & GID_MASK else None for gid in palette.tolist()]
        places = palette.searchsorted(gids).astype(np.min_scalar_type(-palette.size - 1))
        return TileLayer(**vars(layer), box=box, palette=palette, tiles=tiles, places=places)

    def _box_of(self, holder: Node) -> Box:
        left, top = (holder.whole(axis, 0, low=-FARTHEST_CHUNK) for axis in "xy")
        if max(left, top) > FARTHEST_CHUNK:
            raise holder.error("x" if left > top else "y", f"at most {FARTHEST_CHUNK}")
        width, height = self._map.layout.bounds[2:]
        width, height = holder.whole("width", width, low=1), holder.whole("height", height, low=1)
        return Box(left, top, left + width, top + height)

    def _object_layer(self, node: Node, layer: Layer) -> ObjectLayer:
        nodes = node.children("objects")
        self._objects += len(nodes)
        if self._objects > MAX_OBJECTS:
            raise past_limit("objects", MAX_OBJECTS)
        objects = [self._object(each, layer) for each in nodes if not each.flag("text")]
        return ObjectLayer(**vars(layer), objects=objects)

    def _object(self, node: Node, layer: Layer) -> MapObject:
        properties, layout, tile = properties_of(node), self._map.layout, None
        reference = missing_file = node.text("template")
        if reference:
            inherited: dict[str, Any] = {"name": PureWindowsPath(reference).stem}
            if template := self._files.open(reference, "template"):
                missing_file = ""
                original = [*template.children("objects"), template.child("object")][0]
                inherited, properties = original.fields, properties_of(original) | properties
                if "gid" in original:
                    gid = self._tilesets.gid_from_template(template, original.whole("gid"))
                    inherited = inherited | {"gid": gid}
            node = Node(inherited | node.fields)

        if (gid := node.whole("gid", 0)) & GID_MASK:
            tile = self._tilesets.use(gid)
            shapes, spot = tile_object(node, tile, gid, layout)
        else:
            shape, spot = plain_shape(node, layout)
            shapes = [shape]
        names = printable(node.text("name")), printable(node.text("type") or node.text("class"))
        marker = marker_of(*names, tile.class_name if tile else "")
        if not any(names) and not tile:
            marker = marker_of(layer.names[0])
        size = max(node.number("width", 0), node.number("height", 0))
        # Monsters spawn in an area, or under their own name, and a player at a spot.
        is_named = bool(names[0]) and not marker_of(names[0])
        if (
            marker == marker_of("spawn")
            and not tile
            and (is_named or size > 2 * max(layout.cell_size))
        ):
            marker = None
        return MapObject(*names, properties, tile, shapes, spot, printable(missing_file), marker)
