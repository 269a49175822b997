"""Read a Tiled map, in XML or JSON, into a TiledMap."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.guarded import as_text, check_bytes
from pathcore.formats.notes import Caution, printable
from pathcore.formats.tiled.geometry import Layout
from pathcore.formats.tiled.layer_data import read_gids
from pathcore.formats.tiled.model import Layer, ObjectLayer, TiledMap, TileLayer
from pathcore.formats.tiled.nodes import Node, parse_document, properties_of
from pathcore.formats.tiled.objects import read_object
from pathcore.formats.tiled.tilesets import Files, Tilesets, unique
from pathcore.formats.values import inside
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world.cells import Box, Point

MAX_LAYERS = 1000
MAX_OBJECTS = 50_000
USUAL_CHUNK = 16 * 16  # cells. A smaller one is as much work, so it counts as this many.
MAX_PALETTES = 500_000  # different tiles in each layer, added up
FARTHEST_CHUNK = 2**28  # cells from the origin


def parse(
    source: str | bytes,
    neighbours: Callable[[str], bytes | None] = lambda _: None,
    max_side: int = MAX_SIDE,
) -> TiledMap:
    """Read a map. `neighbours` gives the bytes of a tileset that it names, or None."""
    check_bytes(len(source))
    root = parse_document(as_text(source) if isinstance(source, bytes) else source, "map")
    reader = _Reader(root, neighbours, max_side)
    reader.read_group(root, Layer("", [], "", {}, visible=True), (0, 0))

    boxes = [layer.box for layer in reader.layers if isinstance(layer, TileLayer)]
    boxes = [box for box in boxes if box.right > box.left]
    if not (root.flag("infinite") and boxes):
        boxes.append(reader.layout.bounds)
    layout = replace(reader.layout, bounds=_union(boxes))
    check_size(*layout.shape[::-1], max_side)
    with inside("As a square grid"):
        check_size(*layout.grid_size, max_side)
    names = [tileset.name for tileset in reader.tilesets.sets]
    tiles = dict(sorted(reader.tilesets.used.items()))
    return TiledMap(layout, reader.layers, tiles, names, properties_of(root), reader.notes)


def _layout(root: Node) -> Layout:
    orientation = root.word("orientation", ("orthogonal", "isometric", "staggered", "hexagonal"))
    return Layout(
        orientation,
        root.number("tilewidth", 1, low=1),
        root.number("tileheight", 1, low=1),
        Box(0, 0, root.whole("width"), root.whole("height")),
        root.word("staggeraxis", ("y", "x")) == "x",
        root.word("staggerindex", ("odd", "even")) == "odd",
        root.number("hexsidelength", 0, low=0) if orientation == "hexagonal" else 0,
    )


def _union(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class _Reader:
    def __init__(
        self, root: Node, neighbours: Callable[[str], bytes | None], max_side: int
    ) -> None:
        self.layout, self.max_side = _layout(root), max_side
        self._is_infinite = root.flag("infinite")
        if not self._is_infinite:
            check_size(*self.layout.shape[::-1], max_side)
        self.notes: list[str] = []
        self.files = Files(neighbours, self.notes)
        self.tilesets = Tilesets(root, self.files)
        self.layers: list[TileLayer | ObjectLayer] = []
        self._names: Counter[str] = Counter()
        self._cells = self._objects = self._palettes = 0

    def read_group(self, group: Node, outer: Layer, outer_offset: Point) -> None:
        for node in group.children("layers"):
            name = printable(node.text("name")) or "unnamed"
            layer = Layer(
                "",
                list(filter(None, [name, node.text("class"), *outer.names])),
                f"{outer.label}/{name}" if outer.label else name,
                outer.properties | properties_of(node),
                outer.visible and node.flag("visible", True),
            )
            offset = (
                outer_offset[0] + node.number("offsetx", 0),
                outer_offset[1] + node.number("offsety", 0),
            )
            kind = node.text("type", "tilelayer").lower()
            if kind == "group":
                self.read_group(node, layer, offset)
            elif kind != "imagelayer":
                if len(self.layers) == MAX_LAYERS:
                    raise InputError(f"This map has more layers than the limit of {MAX_LAYERS:,}.")
                layer.key = f"layer:{unique(name, self._names)}"
                is_tiles = node.word("type", ("tilelayer", "objectgroup")) == "tilelayer"
                read = self._tile_layer if is_tiles else self._object_layer
                with inside(f"Layer {name!r}"):
                    self.layers.append(read(node, layer, offset))

    def _tile_layer(self, node: Node, layer: Layer, offset: Point) -> TileLayer:
        is_blank = self._is_infinite and not str(node.fields.get("data", "")).strip()
        is_chunked = "chunks" in node or is_blank
        holders = node.children("chunks") if is_chunked else [node]
        boxes = [self._box_of(holder) for holder in holders]
        box = _union(boxes) if boxes else Box(0, 0, 0, 0)
        width, height = box.right - box.left, box.bottom - box.top
        check_size(max(width, 1), max(height, 1), self.max_side)
        areas = (max((b.right - b.left) * (b.bottom - b.top), USUAL_CHUNK) for b in boxes)
        self._cells += max(width * height, sum(areas))
        check_bytes(4 * self._cells, "This map, with its layers unpacked,")

        gids = np.zeros((height, width), np.uint32)
        for holder, (left, top, right, bottom) in zip(holders, boxes, strict=True):
            within = Box(left - box.left, top - box.top, right - box.left, bottom - box.top)
            with inside(holder.place):
                gids[within.slices] = read_gids(node, holder, right - left, bottom - top)
        palette, counts = np.unique(gids, return_counts=True)
        self._palettes += palette.size
        if self._palettes > MAX_PALETTES:
            raise InputError(
                f"The layers use more tiles than the limit of {MAX_PALETTES:,} in all."
            )
        for gid in filter(None, map(int, palette)):
            self.tilesets.use(gid)

        shifted = any(abs(o) >= side / 2 for o, side in zip(offset, self.layout.pitch, strict=True))
        if shifted and self.layout.orientation == "orthogonal":
            self.notes.append(
                Caution(
                    f"Tiled draws the layer {layer.label} {offset[0]:g}, {offset[1]:g} pixels from "
                    "its cells. The tiles were taken in their cells, not where they are drawn."
                )
            )
        places = palette.searchsorted(gids).astype(np.uint16)
        return TileLayer(**vars(layer), box=box, palette=palette, counts=counts, places=places)

    def _box_of(self, holder: Node) -> Box:
        left, top = (holder.whole(axis, 0, low=-FARTHEST_CHUNK) for axis in "xy")
        if max(left, top) > FARTHEST_CHUNK:
            raise holder.refusal("x" if left > top else "y", f"at most {FARTHEST_CHUNK}")
        height, width = self.layout.shape
        width, height = holder.whole("width", width, low=1), holder.whole("height", height, low=1)
        return Box(left, top, left + width, top + height)

    def _object_layer(self, node: Node, layer: Layer, offset: Point) -> ObjectLayer:
        nodes = node.children("objects")
        self._objects += len(nodes)
        if self._objects > MAX_OBJECTS:
            raise InputError(f"This map has more objects than the limit of {MAX_OBJECTS:,}.")
        if self.layout.orientation == "isometric":  # there an offset shows height
            offset = 0, 0
        objects = [read_object(n, offset, self.layout, self.tilesets, self.files) for n in nodes]
        return ObjectLayer(**vars(layer), objects=objects)
