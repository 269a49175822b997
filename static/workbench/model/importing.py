"""A file on its way in, with the files that came with it and what the user has said of it."""

import colorsys
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import InputError, Scene
from pathcore.core.slices import Slices
from pathcore.formats.files import LDTK_PROJECT, TILED_PROJECT, among, is_named_by, last_name
from pathcore.formats.kinds import kind_of
from pathcore.formats.loading import PICTURES, Source
from pathcore.formats.mapping.answers import EMPTY, OTHER
from pathcore.formats.mapping.features import Feature, MappingRow
from pathcore.formats.mapping.level import Level
from pathcore.formats.notes import Caution
from pathcore.limits import MAX_PAGE_SIDE
from pathcore.world.cells import Cell
from workbench.model.correcting import corrected, differences, with_terrains_of
from workbench.model.session import Session
from workbench.model.storage.store import Storage, StorageError

Pixels = NDArray[np.uint8]  # [y, x, 4]

STORAGE_PREFIX = "pathcore.mapping."
PREVIEW_SIDE = 640  # pixels
SWATCH_SIDE = 32
_MAIN_FIRST = [
    "ldtk",
    "tiled",
    "scene",
    "link",
    "graph",
    "edges",
    "movingai",
    "robot",
    "array",
    "table",
    "list",
    "text",
    "scenarios",
    "picture",
]


def main_file(files: dict[str, bytes], pictures: list[str]) -> str:
    """Of files that came together, the one that is the map."""

    def priority(name: str) -> tuple[int, bool]:
        with suppress(InputError):  # reading it gives the same complaint, with the file's name
            kind = "picture" if name in pictures else kind_of(name, files[name])
            return _MAIN_FIRST.index(kind), _is_ldtk_level(name)
        return len(_MAIN_FIRST), False

    return min([*files, *pictures], key=priority)


@dataclass
class _MadeMap:
    """A map that was made from the file, or from one of its levels."""

    id: str
    readings: list[Scene]  # the latest, and the one before it, to which Undo may have gone back
    untouched_link: str  # empty once the user has worked on it


class Import:
    """The mapping is stored under the file's name, so it outlasts the dialog, the tab and edits."""

    def __init__(
        self, name: str, files: dict[str, bytes], pictures: dict[str, Pixels], storage: Storage
    ) -> None:
        self.name, self.files, self.pictures, self._storage = name, files, pictures, storage
        self.references: set[str] = set()  # the other files that the reader has asked for
        self.options: dict[str, Any] = self._level_among(files)
        self.mapping = self._remembered()
        self.level = Level()
        self.guessed = Level()  # the same, with a mapping of the guesses for what is undecided
        self.rows: dict[str, MappingRow] = {}
        self._numbers: dict[str, int] = {}  # by key, for its colour
        self._made: dict[str, _MadeMap] = {}  # by the name of the level

    @property
    def source(self) -> Source:
        def neighbours(reference: str) -> bytes | None:
            self.references.add(reference)
            data: bytes | None = among(self.files)(reference)
            return data

        data = self.files.get(self.name, b"")
        return Source(self.name, data, neighbours, among(self.pictures), MAX_PAGE_SIDE)

    def begin(self) -> None:
        """Read the file, without the remembered answers if they were for a different one."""
        if self.source.kind in PICTURES:
            self.options["cell_size"] = 1
        try:
            self.read()
        except InputError as error:
            if error.code == "picture-too-large":
                self.set_option("cell_size", error.fields["least"])
            elif self.mapping:
                self._try(mapping={})
            else:
                raise

    def read(self) -> None:
        """Read the file again. Rows keep their places, so that none moves under the pointer."""
        guessed = level = self.source.survey(mapping=self.mapping, **self.options)
        mapping = dict[str, Any](self.mapping)
        while guesses := {k: v for k, v in guessed.guesses().items() if k not in mapping}:
            mapping |= guesses
            guessed = self.source.survey(mapping=mapping, **self.options)
        found = {row.key: row for row in sorted(level.rows(), key=_place_in_list)}
        self.level, self.guessed = level, guessed
        self.rows = {key: found[key] for key in self.rows | found if key in found}
        for key in self.rows:
            self._numbers.setdefault(key, len(self._numbers))

    @property
    def undecided(self) -> list[MappingRow]:
        return [row for row in self.rows.values() if row.is_undecided]

    @property
    def needs_asking(self) -> bool:
        """Earlier answers are shown again, as this may be another file of the same name."""
        is_scaled = self.options.get("cell_size", 1) > 1
        is_mapped = any(key in self.rows or key == OTHER for key in self.mapping)
        return bool(self.undecided) or is_scaled or is_mapped

    # The maps that are made from it

    @property
    def _level_name(self) -> str:
        return self.level.title if self.level.level_names else ""

    @property
    def is_waiting(self) -> bool:
        """Whether the level that is being read has not been opened yet."""
        return self._level_name not in self._made

    def has_made(self, map_id: str) -> bool:
        return any(made.id == map_id for made in self._made.values())

    def follow(self, map_id: str) -> None:
        """Turn to the level that this map was made from, as after Back."""
        for name, made in self._made.items():
            if made.id == map_id and name != self._level_name:
                self.set_option("level", name)

    def open_in(self, session: Session, has_seen_notes: bool = False) -> Slices[None]:
        """Open the map as the mapping step shows it. A level that is open again is corrected."""
        level, document = self.guessed, session.document
        yield
        grid = level.grid()
        yield
        scene = level.scene(grid)
        yield
        if has_seen_notes:
            scene.notes = [note for note in scene.notes if isinstance(note, Caution)]
        as_read = replace(scene, world=scene.grid.copy(), more_goals=list(scene.more_goals))
        made = self._made.get(self._level_name)
        if made and made.id != document.id and document.maps.get(made.id):
            document.open_saved(made.id)
        if made and made.id == document.id:
            self._correct(session, made, scene)
            made.readings.insert(0, as_read)
            return
        if self.level.has_settings:
            document.open(scene)
        else:
            document.adopt(scene)
        document.keep()
        self._made[self._level_name] = _MadeMap(document.id, [as_read], document.link)

    def _correct(self, session: Session, made: _MadeMap, new: Scene) -> None:
        """Keep the user's work on the map. If the size changes, keep it in a copy."""
        scene, is_worked_on = session.scene, session.document.link != made.untouched_link
        sizes = {(each.grid.bounds, each.grid.tiling) for each in (scene, new)}
        fitting = [
            each for each in made.readings if {(each.grid.bounds, each.grid.tiling)} == sizes
        ]
        if fitting:
            made.readings = [min(fitting, key=lambda r: differences(scene.grid, r.grid).sum())]
            new = corrected(scene, made.readings[0], new, set(self.mapping.values()))
        else:
            made.readings = made.readings[:1]
            new = replace(new, world=with_terrains_of(scene.grid, new.grid))
        session.document.reshape(new, keep_old=is_worked_on and not fitting)
        made.id = session.document.id
        made.untouched_link = "" if is_worked_on and fitting else session.document.link

    # What the user says

    def choose(self, key: str, meaning: str) -> None:
        """An empty meaning takes the choice back."""
        mapping = {k: v for k, v in (self.mapping | {key: meaning}).items() if v}
        self._try(mapping=mapping)
        with suppress(StorageError):  # the map itself is saved, or warned of, when it is opened
            if self.name:
                self._storage[STORAGE_PREFIX + self.name] = json.dumps(mapping)

    def set_option(self, name: str, value: Any) -> None:
        self._try(options=self.options | {name: value})

    def _try(self, **changes: Any) -> None:
        """Change these attributes, unless the file cannot be read with them."""
        before = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        try:
            self.read()
        except InputError:
            vars(self).update(before)
            raise

    def _remembered(self) -> dict[str, str]:
        with suppress(ValueError, TypeError):
            return dict(json.loads(self._storage.get(STORAGE_PREFIX + self.name) or "{}"))
        return {}

    # Files that come later

    @property
    def _images(self) -> set[str]:
        return {last_name(row.sprite.image) for row in self.rows.values() if row.sprite}

    @property
    def missing_images(self) -> list[str]:
        return sorted(self._images - set(map(last_name, self.pictures)))

    @property
    def missing_files(self) -> set[str]:
        find = among(self.files | self.pictures)
        return {each for each in self.references if find(each) is None}

    @property
    def unclaimed_pictures(self) -> list[str]:
        """Those that are kept in case a missing tileset names them."""
        names = [name for name in self.pictures if last_name(name) not in self._images]
        return names if self._lacks_tileset else []

    @property
    def _lacks_tileset(self) -> bool:
        return bool(self.missing_files - {TILED_PROJECT}) and self.source.kind == "tiled"

    def wants(self, name: str, is_picture: bool) -> bool:
        """Whether a file belongs with this one, perhaps in place of one that came before."""
        if _is_ldtk_level(name):
            return bool(self._level_among({name: b""}))
        named = (self.references | self._images) - {LDTK_PROJECT}
        is_named = any(is_named_by(reference, name) for reference in named)
        return is_named or (is_picture and self._lacks_tileset)

    def add(self, files: dict[str, bytes], pictures: dict[str, Pixels]) -> None:
        """A file that breaks a readable level is refused, and nothing changes."""
        options = self.options | self._level_among(files)
        files, pictures = self.files | files, self.pictures | pictures
        if self.rows:
            self._try(files=files, pictures=pictures, options=options, rows={})
        else:
            self.files, self.pictures, self.options = files, pictures, options
            self.begin()

    def _level_among(self, files: dict[str, bytes]) -> dict[str, Any]:
        """The option that picks the first of an LDtk project's levels whose file is here."""
        project = self.files[self.name].lower() if self.name.lower().endswith(".ldtk") else b""
        places = {n: project.find(f'/{last_name(n)}"'.encode()) for n in files if _is_ldtk_level(n)}
        listed = [name for name, place in places.items() if place >= 0]
        return {"level": min(listed, key=places.__getitem__)} if listed else {}

    # The preview

    def keys_at(self, cell: Cell) -> list[str]:
        """The keys of what is in a cell: the undecided first, then from the top down."""
        keys: list[str] = []
        spot = np.zeros(self.level.shape, bool)
        spot[cell[::-1]] = True
        for raster in reversed(self.level.rasters):
            keys += [key for each, n in raster.counts(spot).items() if n for key in each.keys]
        return sorted(dict.fromkeys(keys), key=lambda key: not self.rows[key].is_undecided)

    def picture(self) -> Pixels:
        """The file as it is: each tile's picture if its image is at hand, or else a colour each."""
        height, width = self.level.shape
        side = min(max(PREVIEW_SIDE // max(height, width), 1), SWATCH_SIDE)
        side = side if len(self.missing_images) < len(self._images) else 1
        cells = np.zeros((height, width, side, side, 4), np.uint8)
        for raster in self.level.rasters:
            looks = np.array([self._look(feature, side) for feature in raster.features])
            if raster.indices.ndim == 1 and side > 1:  # objects, through which the tiles show
                looks[..., 3] //= 2
            over, under = looks[raster.indices], cells[raster.where]
            share = np.where(under[..., 3:] > 0, over[..., 3:] / np.float32(255), np.float32(1))
            mixed = (over * share + under * (1 - share)).astype(np.uint8)
            mixed[..., 3] = np.maximum(over[..., 3], under[..., 3])
            cells[raster.where] = mixed
        return cells.swapaxes(1, 2).reshape(height * side, width * side, 4)

    def swatch(self, key: str, side: int = SWATCH_SIDE) -> Any:
        row = self.rows[key]
        if row.sprite and (image := among(self.pictures)(row.sprite.image)) is not None:
            part = image[row.sprite.box.slices] if row.sprite.box else image
            if part.size:
                ys, xs = ((np.arange(side) * 2 + 1) * size // (2 * side) for size in part.shape[:2])
                return part[ys[:, None], xs]
        return np.full((side, side, 4), [*_colour_of(row, self._numbers[key]), 255], np.uint8)

    def _look(self, feature: Feature | None, side: int) -> Any:
        if feature is None or not feature.keys or feature.keys[0] == EMPTY:
            return np.zeros((side, side, 4), np.uint8)
        pictured = [key for key in feature.keys if side > 1 and self.rows[key].sprite]
        asked = [key for key in feature.keys if self.rows[key].is_undecided]
        return self.swatch([*pictured, *asked, *feature.keys][0], side)


def _is_ldtk_level(name: str) -> bool:
    return name.lower().endswith(".ldtkl")


def _place_in_list(row: MappingRow) -> tuple[bool, bool, int]:
    is_tile = row.key.startswith("tile:")
    return not row.is_undecided, is_tile, -row.cells * is_tile


def _colour_of(row: MappingRow, number: int) -> tuple[int, ...]:
    """The file's own, or else a hue that is far from those of the rows before."""
    if re.fullmatch("#[0-9a-fA-F]{6}", row.colour):
        return tuple(bytes.fromhex(row.colour[1:]))
    rgb = colorsys.hls_to_rgb(0.6 + number * 0.382, (0.7, 0.4, 0.55)[number % 3], 0.5)
    return tuple(round(255 * channel) for channel in rgb)
