"""Open any file or link: work out its format from its content, and hand it to that reader.

Readers are imported when first needed, so that the page starts sooner.
"""

import os
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from types import MappingProxyType
from typing import Any

from pathcore.errors import InputError
from pathcore.formats.guarded import as_text, check_bytes
from pathcore.formats.notes import AmbiguousTableError, Caution, MapWarning, printable
from pathcore.formats.scene import Scene
from pathcore.formats.values import inside
from pathcore.limits import MAX_FILE_BYTES, MAX_SIDE

__all__ = ["AmbiguousTableError", "Caution", "MapWarning", "kind_of", "load", "read"]

# Gives a file that the one being read refers to, or None if there is none.
Neighbours = Callable[[str], bytes | None]
TiledMapping = Mapping[str, str | float]

_LINK = re.compile(r"""[\s<("']*(\w{2,20}://|([^\s#]*#)?v\d+\.[\w-])""", re.IGNORECASE)
_OPTION_IS_FOR = {"mapping": "tiled", "zero_is": "table", "cell_size": "png"}
_LABELS = {"tiled": "Tiled maps", "table": "tables of numbers", "png": "pictures"}
_UNREADABLE = {
    b"PK\x03\x04": "a spreadsheet or an archive. Save the map as CSV, or unpack it",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"\xff\xd8\xff": "a JPEG. Save the picture as PNG",
    b"GIF8": "a GIF. Save the picture as PNG",
}


def load(
    path_or_link: str | os.PathLike[str],
    *,
    mapping: TiledMapping | None = None,
    zero_is: str | None = None,
    cell_size: int | None = None,
) -> Scene:
    """Open a map, a scene file or a link. Nothing is ever fetched from the network.

    `mapping` says what a Tiled map's layers and tiles are, such as `{"layer:Trees": "wall"}`.
    `zero_is` is "wall" or "open", for a table of only 0 and 1. `cell_size` is the pixels to
    the side of a cell, for a picture. `scene.notes` says what was decided, and a note that
    must not be missed is also raised as a MapWarning.
    """
    scene = source_at(path_or_link).read(mapping=mapping, zero_is=zero_is, cell_size=cell_size)
    for note in scene.notes:
        if isinstance(note, Caution):
            warnings.warn(note, MapWarning, stacklevel=2)
    return scene


def read(
    name: str,
    data: bytes,
    *,
    siblings: Mapping[str, bytes] = MappingProxyType({}),
    mapping: TiledMapping | None = None,
    zero_is: str | None = None,
    cell_size: int | None = None,
    max_side: int = MAX_SIDE,
) -> Scene:
    """As `load`, from memory. `siblings` are the files that came with it; `name` may be empty.

    >>> read("", b"S.#\\n..G").goal
    (2, 1)
    """
    source = Source(name, data, among(siblings), max_side)
    return source.read(mapping=mapping, zero_is=zero_is, cell_size=cell_size)


def kind_of(name: str, data: bytes) -> str:
    """One of: link, scene, tiled, tileset, movingai, scenarios, png, table, text."""
    if data.startswith(b"\x89PNG"):
        return "png"
    for signature, what in _UNREADABLE.items():
        if data.startswith(signature):
            raise InputError(f"This file is {what}.")
    check_bytes(len(data))
    text, suffix = as_text(data), PureWindowsPath(name).suffix.lower()
    head = text[:4096].lstrip().lower()
    if not head and not text.strip():
        raise InputError("This is empty: there is no map in it.")
    if "\0" in head:
        raise InputError("This is not a map in any format that pathcore reads.")
    if suffix in (".tsx", ".tsj", ".tx", ".tj"):
        return "tileset"
    if re.match(r"<[?!]|<(map|tileset)\b", head) or suffix == ".tmx":
        return "tiled"
    if re.match(r'\{|\[\s*[\[{"0-9]', head) or suffix in (".json", ".tmj"):
        if '"pathcore-scene"' in text or '"layers"' not in text:
            return "tileset" if '"tilewidth"' in text and '"map"' not in text else "scene"
        return "tiled"
    if _LINK.match(head) and not re.match(r"v\d+\.\S{,12}\s+\S", head):
        return "link"
    if re.search(r"(^|[\r\n])[ \t]*(type[ \t]+octile|height[ \t]+\d+\s+(width|map)\b)", head):
        return "movingai"
    if suffix == ".scen" or re.match(r"version[ \t][\d.]+\s+\d+\s+\S+\.map\s", head):
        return "scenarios"

    from pathcore.formats.table import separator_in

    return "table" if suffix in (".csv", ".tsv") or separator_in(text) is not None else "text"


@dataclass(frozen=True)
class Source:
    """A file's name and bytes, and the way to the files that it refers to."""

    name: str
    data: bytes
    neighbours: Neighbours = lambda _: None
    max_side: int = MAX_SIDE

    def read(self, **options: Any) -> Scene:
        options = {name: value for name, value in options.items() if value is not None}
        if options.get("zero_is", "wall") not in ("wall", "open"):
            raise InputError(f"zero_is={options['zero_is']!r} is not known. Give 'wall' or 'open'.")
        with inside(printable(PureWindowsPath(self.name).name)):
            kind = kind_of(self.name, self.data)
            for option in options:
                if kind != _OPTION_IS_FOR[option] and options[option] != {}:
                    label = _LABELS[_OPTION_IS_FOR[option]]
                    raise InputError(f"{option} is for {label}, and this is not one. Leave it out.")
            scene = self._read_as(kind, options)
        if kind not in ("link", "scene", "tiled"):
            scene.title = printable(scene.title)
        if kind != "link":
            scene.title = scene.title or printable(PureWindowsPath(self.name).stem)
        return scene

    def _read_as(self, kind: str, options: dict[str, Any]) -> Scene:
        if kind == "png":
            from pathcore.formats.image import read_png

            check_bytes(len(self.data))
            return read_png(self.data, options.get("cell_size", 1), self.max_side)
        text = as_text(self.data)
        match kind:
            case "link":
                from pathcore.formats.link import decode

                return decode(text, self.max_side)
            case "scene":
                from pathcore.formats.scene_json import loads

                return loads(text, self.max_side)
            case "tiled":
                from pathcore.formats import tiled

                level = tiled.parse(text, self.neighbours, self.max_side)
                return tiled.to_scene(level, options.get("mapping"))
            case "movingai":
                from pathcore.formats.endpoints import scene_on
                from pathcore.formats.movingai import read_map

                return scene_on(read_map(text, self.max_side))
            case "scenarios":
                return self._read_scenarios(text)
            case "table":
                from pathcore.formats.table import read_table, separator_in

                separator = separator_in(text)
                if self.name.lower().endswith((".csv", ".tsv")) and not separator:
                    separator = "\t" if self.name.lower().endswith(".tsv") else ","
                return read_table(text, separator or "", options.get("zero_is"), self.max_side)
            case "text":
                from pathcore.formats.text import read_text

                return read_text(text, self.max_side)
        raise InputError("This is a Tiled tileset or template. Open the map that uses it.")

    def _read_scenarios(self, text: str) -> Scene:
        """The map of the same name, with the first query."""
        from pathcore.formats.movingai import read_map, read_scenarios

        first = read_scenarios(text)[0]
        map_name = PureWindowsPath(self.name).stem.removesuffix(".map") + ".map"
        data = self.neighbours(map_name)
        if data is None:
            raise InputError("This is a list of scenarios. Open it together with its .map file.")
        with inside(printable(map_name)):
            grid = read_map(as_text(data), self.max_side)
        first.check(grid)
        note = f"The start and goal are the first scenario's. Its length is {first.length:g}."
        return Scene(grid, first.start, first.goal, title=map_name[:-4], notes=[note])


def among(siblings: Mapping[str, bytes]) -> Neighbours:
    """Files dropped on a page come without their folders, so only the last name counts."""
    by_name = {PureWindowsPath(name).name.lower(): data for name, data in siblings.items()}
    return lambda reference: by_name.get(PureWindowsPath(reference).name.lower())


def source_at(path_or_link: str | os.PathLike[str]) -> Source:
    if not isinstance(path_or_link, str | os.PathLike):
        raise InputError(f"Give a path or a link to load, not a {type(path_or_link).__name__}.")
    if isinstance(path_or_link, str) and _is_link(path_or_link):
        return Source("", path_or_link.encode(errors="replace"))
    path = Path(path_or_link)

    def beside(reference: str) -> bytes | None:
        file = path.parent / reference.replace("\\", "/")
        return read_file(file) if os.path.isfile(file) else None  # noqa: PTH113 (never raises)

    return Source(path.name, read_file(path), beside)


def _is_link(text: str) -> bool:
    if not _LINK.match(text) or os.path.exists(text):  # noqa: PTH110 (never raises)
        return False
    return "#" in text or "://" in text or not re.search(r"\.\w{2,4}$", text)


def read_file(path: Path) -> bytes:
    """A file's bytes, or an InputError that says why not."""
    name = printable(str(path))
    try:
        size = path.stat().st_size
        check_bytes(size, name)
        with path.open("rb") as file:
            data = file.read(size or MAX_FILE_BYTES + 1)  # a pipe has no size to check first
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {name}: {getattr(error, 'strerror', error)}.") from None
    check_bytes(len(data), name)
    return data
