"""Tilesets and templates, in the map or in files of their own."""

import re
from collections import Counter
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any

from pathcore.formats.files import Neighbours, is_local
from pathcore.formats.guarded import as_text, check_bytes, inside
from pathcore.formats.mapping.vocabulary import sense_of
from pathcore.formats.notes import Caution, printable
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.tiled.documents import parse_document
from pathcore.formats.readers.tiled.properties import Project

_KINDS = {  # of file that a map refers to: its own suffixes, and what it holds
    "tileset": ((".tsx", ".tsj"), "its tiles' properties, collision shapes and terrain names"),
    "template": ((".tx", ".tj"), "the name, size and properties of the objects made from it"),
}


class References:
    """The files that a map refers to. Each is read once, and only if it is local."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours, self.project, self.notes = neighbours, Project(neighbours), list[Any]()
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
        name, (suffixes, holds) = printable(reference), _KINDS[kind]
        if not is_local(reference) or not reference.lower().endswith((*suffixes, ".json", ".xml")):
            problem = f"was not read, as it is not a local {kind} file"
        elif (data := self._neighbours(reference)) is None:
            problem = "is missing"
        else:
            with inside(name):
                return parse_document(as_text(data), kind), len(data)
        sentence = "The {kind} {name} {problem}. It would add {would_add}."
        fields = {"kind": kind, "name": name, "problem": problem, "would_add": holds}
        self.notes.append(Caution("missing-file", sentence, **fields))
        return None, 0


class Tileset:
    def __init__(self, entry: Node, references: References, taken: Counter[str]) -> None:
        """`entry` is the map's, and `taken` counts the names of its other tilesets."""
        reference = entry.text("source")
        source = PureWindowsPath(reference)
        node = references.open(reference, "tileset") if reference else entry
        # Named for its file, so that a mapping holds whether or not the file is at hand.
        self.name = unique(printable(source.stem or entry.text("name")) or "tileset", taken)
        self.file_name, self.missing_file = source.name, "" if node else printable(source.name)
        self.first_gid, self.node = entry.whole("firstgid", 1), node or Node({})
        self.project = references.project
        self.properties = self.project.properties_of(self.node, self.node.text("class"))

    @cached_property
    def described(self) -> dict[int, Node]:
        return {tile.whole("id"): tile for tile in self.node.children("tiles")}

    @cached_property
    def brushes(self) -> dict[int, Node]:
        """For each tile, the terrain (Wang) colour on half of it or more. Ground loses a tie."""
        found: dict[int, list[tuple[int, Node]]] = {}

        def add(number: int, colours: list[Node], slots: list[int], least: int) -> None:
            for slot, count in Counter(slots).items():
                if 0 <= slot < len(colours) and count >= least:
                    found.setdefault(number, []).append((count, colours[slot]))

        for wang_set in self.node.children("wangsets"):
            colours = wang_set.children("colors")
            for tile in wang_set.children("wangtiles"):
                slots = [slot - 1 for slot in _slots(tile.fields.get("wangid"), 0)]
                edges, corners = slots[::2], slots[1::2]
                if max(corners, default=-1) >= 0:
                    add(tile.whole("tileid"), colours, corners, 2)
                else:  # a fence or a road, which runs from the middle out to these edges
                    add(tile.whole("tileid"), colours, edges, 1)
        colours = self.node.children("terrains")
        for number, tile in self.described.items():  # before Tiled 1.5
            add(number, colours, _slots(tile.fields.get("terrain"), -1), 2)

        def priority(entry: tuple[int, Node]) -> tuple[bool, bool, int]:
            count, colour = entry
            return "properties" in colour, sense_of(colour.text("name")) != "ground", count

        return {number: max(entries, key=priority)[1] for number, entries in found.items()}


def _slots(given: Any, unset: int) -> list[int]:
    parts = given if isinstance(given, list) else str(given or "").split(",", 8)
    return [int(part) if re.fullmatch("[0-9]{1,5}", str(part)) else unset for part in parts[:8]]


def unique(name: str, taken: Counter[str]) -> str:
    """The name, numbered if it has come before."""
    taken[name.lower()] += 1
    return name if taken[name.lower()] == 1 else unique(f"{name}#{taken[name.lower()]}", taken)
