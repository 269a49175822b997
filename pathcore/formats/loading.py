"""Open any file or link: work out its format, and hand it to that reader.

Readers are imported when first needed, so that the page starts sooner.
"""

import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path, PureWindowsPath
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from pathcore.errors import InputError
from pathcore.formats.files import LDTK_PROJECT, TILED_PROJECT, File, among
from pathcore.formats.guarded import check_bytes, inside
from pathcore.formats.kinds import holds_link, kind_of
from pathcore.formats.notes import Caution, MapWarning, printable
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_FILE_BYTES, MAX_SIDE

if TYPE_CHECKING:
    from pathcore.api.polygons import PolygonMap
    from pathcore.formats.mapping.level import Level

STORED = ("link", "scene", "graph", "edges")  # the formats that leave nothing to decide
PICTURES = ("picture", "robot")
_READERS = {  # by kind of file: a module under `readers`, and its function of a File and a Level
    "tiled": ("tiled.laying", "survey"),
    "ldtk": ("ldtk", "survey"),
    "movingai": ("movingai", "survey"),
    "scenarios": ("movingai", "survey_scenario"),
    "picture": ("pictures.drawing", "survey"),
    "robot": ("pictures.robot", "survey"),
    "array": ("plain.arrays", "survey"),
    "table": ("plain.table", "survey"),
    "list": ("plain.lists", "survey"),
    "text": ("plain.text", "survey"),
}
_OPTIONS = {  # what each is for, in words and as kinds of file
    "mapping": ("maps from other programs", tuple(_READERS)),
    "zero_is": ("tables of numbers", ("array", "table", "list", "text")),
    "cell_size": ("pictures", (*PICTURES, "array")),
    "level": ("LDtk projects", ("ldtk",)),
}


def load(
    path_or_link: str | os.PathLike[str],
    *,
    mapping: Mapping[str, str | float] | None = None,
    zero_is: str | None = None,
    cell_size: int | None = None,
    level: str | int | None = None,
) -> Scene:
    """Open a map, a graph, a scene file or a link. Nothing is ever fetched from the network.

    Where the file does not settle the map, an UndecidedError suggests a `mapping`, such as
    `{"layer:Trees": "wall", "other": "ignore"}`. `zero_is` is "wall" or "open", for a table of
    0 and one other number. `cell_size` is a picture's pixels to the side of a cell, and `level`
    is the name or the index of a level in an LDtk project.
    """
    source = source_at(path_or_link)
    scene = source.read(mapping=mapping, zero_is=zero_is, cell_size=cell_size, level=level)
    _warn_of(scene.notes)
    return scene


def load_polygons(
    path: str | os.PathLike[str],
    *,
    radius: float = 0,
    mapping: Mapping[str, str | float] | None = None,
    level: str | int | None = None,
) -> "PolygonMap":
    """The obstacles of a Tiled or LDtk level as they are drawn, in the level's own pixels.

    `radius` is that of the unit. `mapping` and `level` are as for `load`.
    """
    from pathcore.api.polygons import PolygonMap
    from pathcore.formats.mapping.obstacles import obstacles_of

    source = source_at(path)
    if source.kind not in ("tiled", "ldtk"):
        sentence = "Only Tiled and LDtk levels have polygons. Open this with `load`."
        raise InputError("no-polygons", sentence)
    found = source.survey(mapping=mapping, level=level)
    with inside(source.place):
        found.check_keys()
        polygons = PolygonMap(obstacles_of(found), found.boundary, radius=radius)
    _warn_of(found.notes)
    return polygons


def _warn_of(notes: list[Any]) -> None:
    for note in notes:
        if isinstance(note, Caution):
            warnings.warn(note, MapWarning, stacklevel=3)


def read(
    name: str,
    data: bytes,
    *,
    siblings: Mapping[str, bytes] = MappingProxyType({}),
    max_side: int = MAX_SIDE,
    **options: Any,
) -> Scene:
    """As `load`, from memory. `siblings` are the files that came with it; `name` may be empty.

    >>> read("", b"S.x\\n..G", mapping={"symbol:x": "wall"}).grid.terrain_at((2, 0))
    'wall'
    """
    return Source(name, data, among(siblings), max_side=max_side).read(**options)


@dataclass(frozen=True)
class Source(File):
    """A file or a link of any format."""

    max_side: int = MAX_SIDE

    @cached_property
    def kind(self) -> str:
        with inside(self.place):
            return kind_of(self.name, self.data) if self.decoded(self.name) is None else "picture"

    @property
    def place(self) -> str:
        return printable(PureWindowsPath(self.name).name)

    @property
    def _stem(self) -> str:
        return printable(PureWindowsPath(self.name).stem)

    def read(self, **options: Any) -> Scene:
        if self.kind not in STORED:
            level = self.survey(**options)
            with inside(self.place):
                level.check_keys()
                return level.scene()
        with inside(self.place):
            self._checked(options)
            if self.kind == "link":
                from pathcore.formats.link import decode

                return decode(self.text, self.max_side)
            if self.kind == "graph":
                from pathcore.formats import graph_text

                scene = graph_text.read(self.text)
            elif self.kind == "edges":
                from pathcore.formats.readers import edge_list

                scene = edge_list.read(self)
            else:
                from pathcore.formats.stored.scene_json import loads

                scene = loads(self.text, self.max_side)
        scene.title = scene.title or self._stem
        return scene

    def survey(self, **options: Any) -> "Level":
        """What is in another program's file, whether or not that settles the map."""
        from pathcore.formats.mapping.answers import Answers
        from pathcore.formats.mapping.level import Level

        kind = self.kind
        with inside(self.place):
            options = self._checked(options)
            level = Level(
                Answers(options.get("mapping", {})),
                self.max_side,
                options.get("zero_is"),
                options.get("cell_size", 1),
                options.get("level"),
            )
            module, function = _READERS[kind]
            getattr(import_module(f"pathcore.formats.readers.{module}"), function)(self, level)
        level.title = printable(level.title) or self._stem
        return level

    def _checked(self, options: dict[str, Any]) -> dict[str, Any]:
        options = {name: value for name, value in options.items() if value not in (None, {})}
        if options.get("zero_is", "wall") not in ("wall", "open"):
            sentence = "zero_is={value:short} is not known. Give 'wall' or 'open'."
            raise InputError("bad-zero-is", sentence, value=options["zero_is"])
        for name in options:
            what, kinds = _OPTIONS[name]
            if self.kind not in kinds:
                sentence = "{name} is for {what}, and this is not one. Leave it out."
                raise InputError("option-not-for-format", sentence, name=name, what=what)
        return options


def source_at(path_or_link: str | os.PathLike[str]) -> Source:
    if not isinstance(path_or_link, str | os.PathLike):
        sentence = "Give a path or a link to load, not a {type}."
        raise InputError("bad-source", sentence, type=type(path_or_link).__name__)
    if isinstance(path_or_link, str) and _is_link(path_or_link):
        return Source("", path_or_link.encode(errors="replace"))
    path = Path(path_or_link)

    def beside(reference: str) -> bytes | None:
        file, folders = path.parent / reference.replace("\\", "/"), path.resolve().parents
        if reference == LDTK_PROJECT:  # LDtk names a level's folder after the project
            file = Path(f"{folders[0]}.ldtk")
        elif reference == TILED_PROJECT:
            projects = (each for folder in folders for each in sorted(folder.glob(reference)))
            file = next(projects, file)
        return read_file(file) if os.path.isfile(file) else None  # noqa: PTH113 (never raises)

    return Source(path.name, read_file(path), beside)


def _is_link(text: str) -> bool:
    if not holds_link(text) or os.path.exists(text):  # noqa: PTH110 (never raises)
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
        cause = str(getattr(error, "strerror", error))
        raise InputError(
            "unreadable-file", "Cannot read {name}: {cause}.", name=name, cause=cause
        ) from None
    check_bytes(len(data), name)
    return data
