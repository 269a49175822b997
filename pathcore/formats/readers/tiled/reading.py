"""Read a Tiled map, in XML or JSON, as far as it bears on where one can walk."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.files import Neighbours
from pathcore.formats.guarded import check_bytes, inside, past_limit
from pathcore.formats.mapping.labels import CLASS, DATA, NAME, Item, Label, Layer, name_label
from pathcore.formats.mapping.vocabulary import BACKDROP, COLLISION, marker_of, sense_of
from pathcore.formats.notes import printable
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.tiled.documents import parse_document
from pathcore.formats.readers.tiled.geometry import Layout
from pathcore.formats.readers.tiled.layer_data import GID_MASK, read_gids
from pathcore.formats.readers.tiled.outlines import plain_shape
from pathcore.formats.readers.tiled.tiles import Tile
from pathcore.formats.readers.tiled.tilesets import References, Tileset, unique
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world.cells import Box

LIMITS = {
    "layers": 1000,
    "tilesets": 1000,
    "objects": 50_000,
    "different tiles": 65_535,
    "tiles in its layers": 500_000,  # the different ones in each, added up
}
USUAL_CHUNK = 16 * 16  # cells. A smaller one is as much work, so it counts as this many.
FARTHEST_CHUNK = 2**28  # cells from the origin
ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal", "oblique")


class TiledMap:
    def __init__(
        self, text: str, neighbours: Neighbours = lambda _: None, max_side: int = MAX_SIDE
    ) -> None:
        root, self.references = parse_document(text, "map"), References(neighbours)
        self.properties_of, self.max_side = self.references.project.properties_of, max_side
        self.layout, self.is_infinite = _layout(root), root.flag("infinite")
        self.properties = self.properties_of(root)
        if not self.is_infinite:
            check_size(*self.layout.bounds[2:], max_side)
        self.counts: Counter[str] = Counter()
        self._tiles: dict[int, Tile] = {}
        entries, names = root.children("tilesets") or [Node({})], Counter[str]()
        self.count("tilesets", len(entries))
        entries.sort(key=lambda entry: entry.whole("firstgid", 1))
        self._sets = [Tileset(entry, self.references, names) for entry in entries]
        self.layers: list[TileLayer | ObjectLayer] = []  # from the bottom up
        self._read_layers([root], Counter())

        boxes = [each.box for each in self.layers if isinstance(each, TileLayer) and each.tiles]
        if not (self.is_infinite and boxes):
            boxes.append(self.layout.bounds)
        self.layout = replace(self.layout, bounds=union(boxes))

    def _read_layers(self, groups: list[Node], names: Counter[str]) -> None:
        """`groups` runs from the innermost out to the map itself."""
        for node in groups[0].children("layers"):
            kind = node.word("type", ("tilelayer", "objectgroup", "group", "imagelayer"))
            if kind == "group":
                self._read_layers([node, *groups], names)
            elif kind != "imagelayer":
                self.count("layers")
                make = TileLayer if kind == "tilelayer" else ObjectLayer
                with inside(f"Layer {_name(node)!r}"):
                    self.layers.append(make(unique(_name(node), names), [node, *groups[:-1]], self))

    def count(self, what: str, more: int = 1) -> None:
        self.counts[what] += more
        if self.counts[what] > LIMITS[what]:
            raise past_limit(what, LIMITS[what])

    def tile(self, gid: int) -> Tile | None:
        gid &= GID_MASK
        if gid and gid not in self._tiles:
            self.count("different tiles")
            if not (after := bisect_right(self._sets, gid, key=lambda each: each.first_gid)):
                sentence = "Tile {gid} is in no tileset: the first is {first}."
                raise InputError("no-tileset", sentence, gid=gid, first=self._sets[0].first_gid)
            tileset = self._sets[after - 1]
            self._tiles[gid] = Tile(tileset, gid - tileset.first_gid, self.layout)
        return self._tiles.get(gid)

    def gid_from_template(self, template: Node, gid: int) -> int:
        """A template numbers its tile by a tileset of its own."""
        for entry in [template.child("tileset"), *template.children("tilesets")]:
            for tileset in self._sets if gid and "source" in entry else ():
                if tileset.file_name == PureWindowsPath(entry.text("source")).name:
                    return gid - entry.whole("firstgid", 1) + tileset.first_gid
        return 0


class _GroupedLayer(Layer):
    def __init__(self, name: str, nodes: list[Node], tiled: TiledMap, is_picture: bool) -> None:
        """`nodes` are its own and then those of the groups round it, from which it inherits."""
        super().__init__(name=name)
        self.path = "/".join(map(_name, reversed(nodes)))
        self.visible = all(node.flag("visible", True) for node in nodes)
        self.offset = tuple(sum(node.number(f"offset{axis}", 0) for node in nodes) for axis in "xy")
        for node in reversed(nodes):
            self.properties |= tiled.properties_of(node, node.text("class"))

        strength, is_drawn = NAME if is_picture else DATA, is_picture and self.visible
        names = (name for node in nodes for name in (_name(node), node.text("class")))
        own, *others = (
            name_label(self.key, name, "the name", strength, is_drawn) for name in names
        )
        # A group called "Background" says nothing of the layer "Fence" in it.
        self.names = [own, *(label for label in others if label.sense not in (BACKDROP, "ground"))]


class TileLayer(_GroupedLayer):
    def __init__(self, name: str, nodes: list[Node], tiled: TiledMap) -> None:
        super().__init__(name, nodes, tiled, is_picture=True)
        node = nodes[0]
        is_blank = tiled.is_infinite and not str(node.fields.get("data", "")).strip()
        holders = node.children("chunks") if "chunks" in node or is_blank else [node]
        boxes = [_box_of(holder, tiled.layout.bounds) for holder in holders]
        self.box = box = union(boxes or [Box(0, 0, 0, 0)])  # in the file's cells, perhaps negative
        width, height = box.right - box.left, box.bottom - box.top
        check_size(max(width, 1), max(height, 1), tiled.max_side)
        areas = (max((b.right - b.left) * (b.bottom - b.top), USUAL_CHUNK) for b in boxes)
        tiled.counts["cells"] += max(width * height, sum(areas))
        check_bytes(4 * tiled.counts["cells"], "This map, with its layers unpacked,")

        gids = np.zeros((height, width), np.uint32)
        for holder, (left, top, right, bottom) in zip(holders, boxes, strict=True):
            within = Box(left - box.left, top - box.top, right - box.left, bottom - box.top)
            with inside(holder.place):
                gids[within.slices] = read_gids(node, holder, right - left, bottom - top)
        # The gids in use with their flags, the tile of each, and each cell's index among them.
        self.palette = np.unique(gids, return_counts=True)[0]  # this sorts, which beats hashing
        tiled.count("tiles in its layers", self.palette.size)
        self.tiles = list(map(tiled.tile, self.palette.tolist()))
        self.indices = self.palette.searchsorted(gids).astype(np.min_scalar_type(len(self.tiles)))
        self.items, self.is_full = list(dict.fromkeys(filter(None, self.tiles))), all(self.tiles)

        # One of several tiles may mean "free" if they fill a layer of walls or are collision marks.
        are_marks = any(sense_of(tile.keys[0]) == COLLISION for tile in self.items)
        is_walls = any(label.meaning == "wall" for label in self.names)
        self.has_codes = is_walls and len(self.items) > 1 and (self.is_full or are_marks)
        if not (self.visible or is_walls or self.properties):  # it may be a draft that is not used
            self.names.append(Label(self.key, BACKDROP, NAME, "hiding the layer"))


class ObjectLayer(_GroupedLayer):
    items: Sequence["MapObject"]

    def __init__(self, name: str, nodes: list[Node], tiled: TiledMap) -> None:
        tiled.count("objects", len(children := nodes[0].children("objects")))
        items = [MapObject(each, name, tiled) for each in children if not each.flag("text")]
        super().__init__(name, nodes, tiled, is_picture=any(item.tile for item in items))
        self.items = items


class MapObject(Item):
    """Its `shapes` and the `spot` at which it stands are in the level's pixels."""

    def __init__(self, node: Node, layer_name: str, tiled: TiledMap) -> None:
        super().__init__(is_tile=False)
        own = tiled.properties_of(node)
        if reference := node.text("template"):
            if template := tiled.references.open(reference, "template"):
                original = [*template.children("objects"), template.child("object")][0]
                gid = tiled.gid_from_template(template, original.whole("gid", 0))
                own = tiled.properties_of(original) | own
                node = Node(original.fields | {"gid": gid} | node.fields)
            else:
                self.missing_file = printable(reference)
                node = Node({"name": PureWindowsPath(reference).stem} | node.fields)
        name = printable(node.text("name"))
        self.class_name = printable(node.text("type") or node.text("class"))
        self.properties = tiled.properties_of(Node({}), self.class_name) | own
        self.tile = tile = tiled.tile(gid := node.whole("gid", 0))
        if self.class_name:
            self.keys += [f"object:{name}"] * bool(name)
            self.add_name("object", self.class_name, CLASS if tile else DATA, bool(tile))
        else:  # a name is looser than a class: a trigger may be called "Lake"
            self.add_name("object", name, NAME, bool(tile))

        if tile:
            self.shapes, self.spot = tile.as_object(node, gid)
            self.marker = marker_of(name, self.class_name, tile.class_name)
            self.keys += [] if self.marker else tile.keys
            self.names, self.has_shapes = self.names + tile.names, tile.has_shapes
            self.properties = tile.properties | self.properties
            return
        shape, self.spot = plain_shape(node, tiled.layout)
        self.shapes, self.is_point = [shape], len(shape.points) == 1 and not self.missing_file
        self.marker = marker_of(name, self.class_name) if self.keys else marker_of(layer_name)
        # Monsters spawn in an area, or under their own name, and a player at a spot.
        is_large = np.ptp(shape.points, axis=0).max() > 2 * max(tiled.layout.cell_size)
        if self.marker == marker_of("spawn") and (is_large or (name and not marker_of(name))):
            self.marker = None


def union(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _name(layer: Node) -> str:
    return printable(layer.text("name")) or "unnamed"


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


def _box_of(holder: Node, bounds: Box) -> Box:
    """The cells of a layer, or of one of its chunks."""
    left, top = (holder.whole(axis, 0, low=-FARTHEST_CHUNK) for axis in "xy")
    if max(left, top) > FARTHEST_CHUNK:
        raise holder.error("x" if left > top else "y", f"at most {FARTHEST_CHUNK}")
    width, height = holder.whole("width", bounds.right, 1), holder.whole("height", bounds.bottom, 1)
    return Box(left, top, left + width, top + height)
