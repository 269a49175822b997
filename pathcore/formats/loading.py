"""Open any file or link: work out its format, and hand it to that reader.

Readers are imported when first needed, so that the page starts sooner.
"""

import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from pathcore.errors import InputError
from pathcore.formats.guarded import Neighbours, as_text, check_bytes, inside
from pathcore.formats.kinds import holds_link, kind_of
from pathcore.formats.notes import Caution, MapWarning, printable
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_FILE_BYTES, MAX_SIDE

if TYPE_CHECKING:
    from pathcore.formats.mapping.level import Level

STORED = ("link", "scene")  # pathcore's own formats, which leave nothing to decide
_OPTIONS = {  # the formats that each is for
    "mapping": (
        "maps from other programs",
        "tiled ldtk movingai scenarios picture array table text",
    ),
    "zero_is": ("tables of numbers", "array table text"),
    "cell_size": ("pictures", "picture array"),
    "level": ("LDtk projects", "ldtk"),
}


def load(
    path_or_link: str | os.PathLike[str],
    *,
    mapping: Mapping[str, str | float] | None = None,
    zero_is: str | None = None,
    cell_size: int | None = None,
    level: str | int | None = None,
) -> Scene:
    """Open a map, a scene file or a link. Nothing is ever fetched from the network.

    Where the file does not settle the map, an UndecidedError suggests a `mapping`, such as
    `{"layer:Trees": "wall", "other": "ignore"}`. `zero_is` is "wall" or "open", for a table of
    0 and one other number. `cell_size` is a picture's pixels to the side of a cell, and `level`
    is the name or the index of a level in an LDtk project.
    """
    source = source_at(path_or_link)
    scene = source.read(mapping=mapping, zero_is=zero_is, cell_size=cell_size, level=level)
    for note in scene.notes:
        if isinstance(note, Caution):
            warnings.warn(note, MapWarning, stacklevel=2)
    return scene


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
    return Source(name, data, among(siblings), max_side).read(**options)


@dataclass(frozen=True)
class Source:
    """A file's name and bytes, and the way to the files that it refers to."""

    name: str
    data: bytes
    neighbours: Neighbours = lambda _: None
    max_side: int = MAX_SIDE
    pixels: Any = None  # `rgba[y, x, 4]`, if it is a picture that has been decoded already

    @cached_property
    def kind(self) -> str:
        with inside(self._place):
            return kind_of(self.name, self.data) if self.pixels is None else "picture"

    @property
    def _place(self) -> str:
        return printable(PureWindowsPath(self.name).name)

    @property
    def _stem(self) -> str:
        return printable(PureWindowsPath(self.name).stem)

    def read(self, **options: Any) -> Scene:
        if self.kind not in STORED:
            level = self.survey(**options)
            with inside(self._place):
                level.check_keys()
                return level.scene()
        with inside(self._place):
            self._checked(options)
            if self.kind == "link":
                from pathcore.formats.link import decode

                return decode(as_text(self.data), self.max_side)

            from pathcore.formats.stored.scene_json import loads

            scene = loads(as_text(self.data), self.max_side)
        scene.title = scene.title or self._stem
        return scene

    def survey(self, **options: Any) -> "Level":
        """What is in another program's file, whether or not that settles the map."""
        from pathcore.formats.mapping.answers import Answers
        from pathcore.formats.mapping.level import Level

        kind = self.kind
        with inside(self._place):
            options = self._checked(options)
            level = Level(Answers(options.get("mapping", {})), self.max_side)
            level.zero_is = options.get("zero_is")
            self._survey_as(kind, options, level)
        level.title = printable(level.title) or self._stem
        return level

    def _checked(self, options: dict[str, Any]) -> dict[str, Any]:
        options = {name: value for name, value in options.items() if value not in (None, {})}
        if options.get("zero_is", "wall") not in ("wall", "open"):
            sentence = "zero_is={value:short} is not known. Give 'wall' or 'open'."
            raise InputError("bad-zero-is", sentence, value=options["zero_is"])
        for name in options:
            what, kinds = _OPTIONS[name]
            if self.kind not in kinds.split():
                sentence = "{name} is for {what}, and this is not one. Leave it out."
                raise InputError("option-not-for-format", sentence, name=name, what=what)
        return options

    def _survey_as(self, kind: str, options: dict[str, Any], level: "Level") -> None:
        pixels, cell_size = self.pixels, options.get("cell_size", 1)
        match kind:
            case "tiled":
                from pathcore.formats.readers.tiled import laying

                laying.survey(as_text(self.data), self.neighbours, level)
            case "ldtk":
                from pathcore.formats.readers import ldtk

                ldtk.survey(as_text(self.data), self.neighbours, options.get("level"), level)
            case "movingai":
                from pathcore.formats.readers import movingai

                movingai.survey(as_text(self.data), level)
            case "scenarios":
                from pathcore.formats.readers import movingai

                movingai.survey_scenario(self.name, as_text(self.data), self.neighbours, level)
            case "text":
                from pathcore.formats.readers.plain import text

                text.survey(as_text(self.data), level)
            case "table":
                from pathcore.formats.readers.plain import table

                separator = table.separator_in(as_text(self.data))
                usual = "\t" if self.name.lower().endswith(".tsv") else ","
                table.survey(as_text(self.data), separator or usual, level)
            case "array":
                from pathcore.formats.readers.plain import arrays

                array = arrays.read_array(self.data)
                if array.ndim == 3:
                    pixels = arrays.as_pixels(array)
                elif cell_size == 1:
                    arrays.survey(array, level)
                else:
                    sentence = "cell_size is for pictures, and this is a table. Leave it out."
                    raise InputError("option-not-for-format", sentence)
        if kind == "picture" or pixels is not None:
            from pathcore.formats.readers import image

            if pixels is None:
                pixels = image.pixels_in(self.data, cell_size, self.max_side)
            image.survey(pixels, cell_size, level)


def among(siblings: Mapping[str, bytes]) -> Neighbours:
    """Files dropped on a page come without their folders, so only the last name counts."""
    by_name = {PureWindowsPath(name).name.lower(): data for name, data in siblings.items()}
    return lambda reference: by_name.get(PureWindowsPath(reference).name.lower())


def source_at(path_or_link: str | os.PathLike[str]) -> Source:
    if not isinstance(path_or_link, str | os.PathLike):
        sentence = "Give a path or a link to load, not a {type}."
        raise InputError("bad-source", sentence, type=type(path_or_link).__name__)
    if isinstance(path_or_link, str) and _is_link(path_or_link):
        return Source("", path_or_link.encode(errors="replace"))
    path = Path(path_or_link)

    def beside(reference: str) -> bytes | None:
        reference = reference.replace("\\", "/").replace("{folder}", path.resolve().parent.name)
        file = path.parent / reference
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
