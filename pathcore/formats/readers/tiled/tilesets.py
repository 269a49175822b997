"""Tilesets and templates, in the map or in files of their own."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any

from pathcore.errors import InputError
from pathcore.formats.guarded import Neighbours, as_text, check_bytes, inside, is_local, past_limit
from pathcore.formats.mapping.clues import sense_of
from pathcore.formats.mapping.parts import Sprite
from pathcore.formats.notes import Caution, printable
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.shapes import Shape
from pathcore.formats.readers.tiled.documents import parse_document, properties_of
from pathcore.formats.readers.tiled.geometry import Layout
from pathcore.formats.readers.tiled.layer_data import GID_MASK
from pathcore.formats.readers.tiled.model import Properties, Tile, WangColour
from pathcore.formats.readers.tiled.objects import plain_shape
from pathcore.world.cells import Box, Point

MAX_TILES = 65_535  # different ones in use
MAX_TILESETS = 1000

_SUFFIXES = {
    "tileset": (".tsx", ".tsj", ".json", ".xml"),
    "template": (".tx", ".tj", ".json", ".xml"),
}
_WOULD_ADD = {
    "tileset": "its tiles' properties, collision shapes and terrain names",
    "template": "the name, size and properties of the objects made from it",
}


class Files:
    """The files that a map refers to. Each is read once, and only if it is local."""

    def __init__(self, neighbours: Neighbours, notes: list[Any]) -> None:
        self._neighbours, self._notes = neighbours, notes
        self._known: dict[tuple[str, str], tuple[Node | None, int]] = {}
        self._bytes = 0

    def open(self, reference: str, kind: str) -> Node | None:
        if (reference, kind) not in self._known:
            self._known[reference, kind] = self._read(reference, kind)
        node, size = self._known[reference, kind]
        self._bytes += size  # at every use, since each is work
        check_bytes(self._bytes, "The total of this map's tilesets and templates")
        return node

    def _read(self, reference: str, kind: str) -> tuple[Node | None, int]:
        name = printable(reference)
        if not is_local(reference) or not reference.lower().endswith(_SUFFIXES[kind]):
            problem = f"was not read, as it is not a local {kind} file"
        elif (data := self._neighbours(reference)) is None:
            problem = "is missing"
        else:
            with inside(name):
                return parse_document(as_text(data), kind), len(data)
        self._notes.append(
            Caution(
                "missing-file",
                "The {kind} {name} {problem}. It would add {would_add}.",
                kind=kind,
                name=name,
                problem=problem,
                would_add=_WOULD_ADD[kind],
            )
        )
        return None, 0


@dataclass
class Tileset:
    name: str
    first_gid: int
    file_name: str
    node: Node
    cell_size: Point  # the map's

    @cached_property
    def described(self) -> dict[int, Node]:
        return {tile.whole("id"): tile for tile in self.node.children("tiles")}

    @cached_property
    def properties(self) -> Properties:
        return properties_of(self.node)

    @cached_property
    def wang_colours(self) -> dict[int, WangColour]:
        """For each tile, the colour on half of it or more. In a tie, ground gives way."""
        found: dict[int, list[tuple[int, WangColour]]] = {}

        def colours_in(node: Node, name: str) -> list[WangColour]:
            return [
                WangColour(printable(each.text("name")), each.text("color"), properties_of(each))
                for each in node.children(name)
            ]

        def add(tile_id: int, colours: list[WangColour], slots: list[int], least: int) -> None:
            for slot, count in Counter(slots).items():
                if 0 <= slot < len(colours) and count >= least:
                    found.setdefault(tile_id, []).append((count, colours[slot]))

        for wang_set in self.node.children("wangsets"):
            colours = colours_in(wang_set, "colors")
            for tile in wang_set.children("wangtiles"):
                slots = [slot - 1 for slot in _slots(tile.fields.get("wangid"), 0)]
                edges, corners = slots[::2], slots[1::2]
                if max(corners, default=-1) >= 0:
                    add(tile.whole("tileid"), colours, corners, 2)
                else:  # a fence or a road, which runs from the middle out to these edges
                    add(tile.whole("tileid"), colours, edges, 1)
        colours = colours_in(self.node, "terrains")
        for tile_id, tile in self.described.items():  # before Tiled 1.5
            add(tile_id, colours, _slots(tile.fields.get("terrain"), -1), 2)

        def priority(entry: tuple[int, WangColour]) -> tuple[bool, bool, int]:
            count, colour = entry
            return bool(colour.properties), sense_of(colour.name) != "ground", count

        return {tile_id: max(entries, key=priority)[1] for tile_id, entries in found.items()}

    def tile(self, tile_id: int) -> Tile:
        node = self.described.get(tile_id, Node({}))
        old_style = self.node.child("tileproperties").fields.get(str(tile_id))
        class_name = printable(node.text("type") or node.text("class"))
        wang = self.wang_colours.get(tile_id)
        own = properties_of(Node({"properties": old_style})) | properties_of(node)
        about = class_name or (wang.name if wang else "")
        usual_size = _size(self.node, "tile") or self.cell_size
        size = _size(node) or _size(node, "image") or _size(_image(node))
        size = size if "image" in node else usual_size
        offset = self.node.child("tileoffset")
        return Tile(
            f"tile:{self.name}:{tile_id}",
            f"Tile {tile_id} of {self.name}" + (f" ({about})" if about else ""),
            (wang.properties if wang else {}) | self.properties | own,
            class_name,
            wang,
            self._shapes(node, (size or usual_size)[1]),
            size,
            usual_size,
            (offset.number("x", 0), offset.number("y", 0)),
            self.node.text("objectalignment", "unspecified"),
            self._sprite(tile_id, node, usual_size),
            "" if self.node.fields else self.file_name,
        )

    def _shapes(self, tile: Node, height: float) -> list[Shape]:
        """On an isometric tileset they are drawn on a diamond at the foot of the picture."""
        grid = self.node.child("grid")
        layout, corner = Layout("orthogonal", 1, 1), (0.0, 0.0)
        if grid.text("orientation") == "isometric" and (size := _size(grid)):
            layout, corner = Layout("isometric", *size), (size[0] / 2, height - size[1])
        shapes = (plain_shape(n, layout)[0] for n in tile.child("objectgroup").children("objects"))
        return [Shape(p @ layout.to_screen + corner, closed) for p, closed in shapes if len(p) > 1]

    def _sprite(self, tile_id: int, tile: Node, size: Point) -> Sprite | None:
        if source := _image(tile).text("source"):
            left, top, part = tile.whole("x", 0), tile.whole("y", 0), _size(tile)
            return Sprite(source, part and Box(left, top, left + int(part[0]), top + int(part[1])))
        image, (width, height) = _image(self.node), map(int, size)
        margin, gap = self.node.whole("margin", 0), self.node.whole("spacing", 0)
        fitting = (image.whole("width", 0) - margin + gap) // (width + gap)
        columns = self.node.whole("columns", 0) or fitting
        if columns < 1 or not image.text("source"):
            return None
        row, column = divmod(tile_id, columns)
        left, top = margin + column * (width + gap), margin + row * (height + gap)
        return Sprite(image.text("source"), Box(left, top, left + width, top + height))


def _size(node: Node, prefix: str = "") -> Point | None:
    size = node.number(f"{prefix}width", 0), node.number(f"{prefix}height", 0)
    return size if min(size) >= 1 else None


def _image(node: Node) -> Node:
    """An element in XML, and fields of its owner in JSON."""
    source = node.fields.get("image")
    if isinstance(source, str):
        return Node({"source": source, "width": node.fields.get("imagewidth", 0)})
    return node.child("image")


def _slots(given: Any, unset: int) -> list[int]:
    parts = given if isinstance(given, list) else str(given or "").split(",", 8)
    return [int(part) if re.fullmatch("[0-9]{1,5}", str(part)) else unset for part in parts[:8]]


class Tilesets:
    """A map's tilesets, and the tiles of theirs that it uses."""

    def __init__(self, root: Node, files: Files, cell_size: Point) -> None:
        self.sets: list[Tileset] = []
        self._used: dict[int, Tile] = {}
        entries = root.children("tilesets")
        if len(entries) > MAX_TILESETS:
            raise past_limit("tilesets", MAX_TILESETS)
        taken: Counter[str] = Counter()
        for entry in sorted(entries, key=lambda entry: entry.whole("firstgid", 1)):
            reference = entry.text("source")
            source = PureWindowsPath(reference)
            # Named for its file, so that a mapping holds whether or not the file is at hand.
            name = unique(printable(source.stem or entry.text("name")) or "tileset", taken)
            node = files.open(reference, "tileset") if reference else entry
            first_gid = entry.whole("firstgid", 1)
            self.sets.append(Tileset(name, first_gid, source.name, node or Node({}), cell_size))
        if not self.sets:
            self.sets.append(Tileset("tileset", 1, "", Node({}), cell_size))
        self._first_gids = [tileset.first_gid for tileset in self.sets]

    def _set_of(self, gid: int) -> Tileset:
        index = bisect_right(self._first_gids, gid) - 1
        if index < 0:
            raise InputError(
                "no-tileset",
                "Tile {gid} is in no tileset: the first is {first}.",
                gid=gid,
                first=self._first_gids[0],
            )
        return self.sets[index]

    def use(self, gid: int) -> Tile:
        gid &= GID_MASK
        if gid not in self._used:
            if len(self._used) == MAX_TILES:
                raise past_limit("different tiles", MAX_TILES)
            tileset = self._set_of(gid)
            self._used[gid] = tileset.tile(gid - tileset.first_gid)
        return self._used[gid]

    def gid_from_template(self, template: Node, gid: int) -> int:
        """A template numbers its tile by a tileset of its own."""
        given = template.fields.get("tileset")
        for entry in [Node(given)] if given else template.children("tilesets"):
            for tileset in self.sets:
                if tileset.file_name == PureWindowsPath(entry.text("source")).name:
                    return gid - entry.whole("firstgid", 1) + tileset.first_gid
        return 0


def unique(name: str, taken: Counter[str]) -> str:
    """The name, numbered if it has come before."""
    taken[name.lower()] += 1
    return name if taken[name.lower()] == 1 else unique(f"{name}#{taken[name.lower()]}", taken)
