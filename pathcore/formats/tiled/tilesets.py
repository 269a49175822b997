"""Tilesets and templates, in the map or in files of their own."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any

from pathcore.errors import InputError
from pathcore.formats.guarded import as_text, check_bytes
from pathcore.formats.notes import Caution, printable
from pathcore.formats.tiled.layer_data import GID_MASK
from pathcore.formats.tiled.model import Properties, Tile
from pathcore.formats.tiled.nodes import Node, parse_document, properties_of
from pathcore.formats.values import inside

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
_REMOTE = re.compile(r"\s*([a-z][a-z0-9+.-]+:|[\\/]{2})", re.IGNORECASE)  # a URL or a network share


class Files:
    """The files that a map refers to. Each is read once, and only if it is local."""

    def __init__(self, neighbours: Callable[[str], bytes | None], notes: list[str]) -> None:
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
        if _REMOTE.match(reference) or not reference.lower().endswith(_SUFFIXES[kind]):
            problem = f"was not read, as it is not a local {kind} file"
        elif (data := self._neighbours(reference)) is None:
            problem = "is missing"
        else:
            with inside(name):
                return parse_document(as_text(data), kind), len(data)
        self._notes.append(
            Caution(
                f"The {kind} {name} {problem}. It would add {_WOULD_ADD[kind]}, so walls may be "
                "missing. Put the file where the map expects it, or drop both on the page together."
            )
        )
        return None, 0


@dataclass
class Tileset:
    name: str
    first_gid: int
    file_name: str
    node: Node

    @cached_property
    def described(self) -> dict[int, Node]:
        return {tile.whole("id"): tile for tile in self.node.children("tiles")}

    @cached_property
    def properties(self) -> Properties:
        return properties_of(self.node)

    @cached_property
    def terrains(self) -> dict[int, list[str]]:
        """For each tile, the names of the terrains that cover half of it or more."""
        found: dict[int, list[str]] = {}

        def add(tile_id: int, names: list[str], slots: list[int], least: int) -> None:
            for slot, count in Counter(slots).items():
                if 0 <= slot < len(names) and count >= least:
                    found.setdefault(tile_id, []).append(names[slot])

        for wang_set in self.node.children("wangsets"):
            names = [colour.text("name") for colour in wang_set.children("colors")]
            for tile in wang_set.children("wangtiles"):
                slots = [slot - 1 for slot in _slots(tile.fields.get("wangid"), 0)]
                edges, corners = slots[::2], slots[1::2]
                if max(corners, default=-1) >= 0:
                    add(tile.whole("tileid"), names, corners, 2)
                else:  # a fence or a road, which runs from the middle out to these edges
                    add(tile.whole("tileid"), names, edges, 1)
        names = [terrain.text("name") for terrain in self.node.children("terrains")]
        for tile_id, tile in self.described.items():  # before Tiled 1.5
            add(tile_id, names, _slots(tile.fields.get("terrain"), -1), 2)
        return found

    def tile(self, tile_id: int) -> Tile:
        node = self.described.get(tile_id, Node({}))
        old_style = Node(self.node.fields.get("tileproperties") or {}).fields.get(str(tile_id))
        shapes = Node(node.fields.get("objectgroup") or {}).children("objects")
        class_name = node.text("type") or node.text("class")
        terrains = self.terrains.get(tile_id, [])
        about = printable(class_name or " and ".join(terrains[:4]))
        return Tile(
            f"tile:{self.name}:{tile_id}",
            f"Tile {tile_id} of {self.name}" + (f" ({about})" if about else ""),
            self.properties | properties_of(Node({"properties": old_style})) | properties_of(node),
            class_name,
            any(not shape.flag("point") for shape in shapes),
            terrains,
        )


def _slots(given: Any, unset: int) -> list[int]:
    parts = given if isinstance(given, list) else str(given or "").split(",", 8)
    return [int(part) if re.fullmatch("[0-9]{1,5}", str(part)) else unset for part in parts[:8]]


class Tilesets:
    """A map's tilesets, and the tiles of theirs that it uses."""

    def __init__(self, root: Node, files: Files) -> None:
        self.sets: list[Tileset] = []
        self.used: dict[int, Tile] = {}
        entries = root.children("tilesets")
        if len(entries) > MAX_TILESETS:
            raise InputError(f"This map has more tilesets than the limit of {MAX_TILESETS:,}.")
        taken: Counter[str] = Counter()
        for entry in sorted(entries, key=lambda entry: entry.whole("firstgid", 1)):
            reference = entry.text("source")
            source = PureWindowsPath(reference)
            # Named for its file, so that a mapping holds whether or not the file is at hand.
            name = unique(printable(source.stem or entry.text("name")) or "tileset", taken)
            node = files.open(reference, "tileset") if reference else entry
            self.sets.append(
                Tileset(name, entry.whole("firstgid", 1), source.name, node or Node({}))
            )
        if not self.sets:
            self.sets.append(Tileset("tileset", 1, "", Node({})))
        self._first_gids = [tileset.first_gid for tileset in self.sets]

    def set_of(self, gid: int) -> Tileset:
        index = bisect_right(self._first_gids, gid) - 1
        if index < 0:
            raise InputError(f"Tile {gid} is in no tileset: the first is {self._first_gids[0]}.")
        return self.sets[index]

    def use(self, gid: int) -> Tile:
        if gid not in self.used:
            if len(self.used) == MAX_TILES:
                raise InputError(f"This map uses more tiles than the limit of {MAX_TILES:,}.")
            tileset = self.set_of(gid)
            self.used[gid] = tileset.tile(gid - tileset.first_gid)
        return self.used[gid]

    def gid_from_template(self, template: Node, gid: int) -> int:
        """A template numbers its tile by a tileset of its own."""
        given = template.fields.get("tileset")
        for entry in [Node(given)] if given else template.children("tilesets"):
            for tileset in self.sets:
                if tileset.file_name == PureWindowsPath(entry.text("source")).name:
                    return (gid & GID_MASK) - entry.whole("firstgid", 1) + tileset.first_gid
        return 0


def unique(name: str, taken: Counter[str]) -> str:
    """The name, numbered if it has come before."""
    taken[name.lower()] += 1
    return name if taken[name.lower()] == 1 else unique(f"{name}#{taken[name.lower()]}", taken)
