"""A file on its way in, with the files that came with it and what the user has said of it."""

import colorsys
import json
import re
from collections.abc import MutableMapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import InputError
from pathcore.formats.kinds import kind_of
from pathcore.formats.loading import Source, among
from pathcore.formats.mapping.answers import EMPTY, GOAL, OTHER, START
from pathcore.formats.mapping.level import Level
from pathcore.formats.mapping.parts import Part, Thing
from pathcore.formats.notes import Caution
from pathcore.limits import MAX_PAGE_SIDE
from pathcore.world.cells import Cell
from workbench.model.session import Session
from workbench.model.storage.store import StorageError

Pixels = NDArray[np.uint8]  # [y, x, 4]

STORAGE_PREFIX = "pathcore.mapping."
PREVIEW_SIDE = 640  # pixels
SWATCH_SIDE = 32
COMPANIONS = (".tsx", ".tsj", ".tx", ".tj", ".ldtkl")  # files that serve another


def main_file(files: dict[str, bytes], pictures: list[str]) -> str:
    """Of files that came together, the one that is the map."""
    order = ("ldtk", "tiled", "scene", "link", "movingai", "array", "table", "text", "scenarios")

    def priority(name: str) -> tuple[int, bool]:
        with suppress(InputError):  # reading it gives the same complaint, with the file's name
            kind = "picture" if name in pictures else kind_of(name, files[name])
            return (*order, "picture").index(kind), name.lower().endswith(COMPANIONS)
        return len(order) + 1, False

    return min([*files, *pictures], key=priority)


class Import:
    """The mapping is stored under the file's name, so it outlasts the dialog, the tab and edits."""

    def __init__(
        self,
        name: str,
        files: dict[str, bytes],
        pictures: dict[str, Pixels],
        storage: MutableMapping[str, str],
    ) -> None:
        self.name, self.files, self._storage = name, dict(files), storage
        self._pictures = {_last_name(name): pixels for name, pixels in pictures.items()}
        self._own_pixels = pictures.get(name)
        self._missing: set[str] = set()
        self.options: dict[str, Any] = {}
        if self._own_pixels is not None:
            self.options["cell_size"] = -(-max(self._own_pixels.shape[:2]) // MAX_PAGE_SIDE)
        self.mapping = self._remembered()
        self.level = Level()
        self.guessed = Level()  # the same, with a mapping of the guesses for what is undecided
        self.things: dict[str, Thing] = {}
        self._numbers: dict[str, int] = {}  # by key, for its colour
        self.map_id: str | None = None  # of the map that was made from it
        self._title = self._link = ""  # that map's, as it was made

    @property
    def source(self) -> Source:
        find = among(self.files)

        def neighbours(reference: str) -> bytes | None:
            if (data := find(reference)) is None:
                self._missing.add(_last_name(reference))
            return data

        data = self.files.get(self.name, b"")
        return Source(self.name, data, neighbours, MAX_PAGE_SIDE, self._own_pixels)

    def begin(self) -> None:
        """Read the file, without the remembered answers if they were for a different one."""
        try:
            self.read()
        except InputError:
            if not self.mapping:
                raise
            self.mapping = {}
            self.read()

    def read(self) -> None:
        """Read the file again. Rows keep their places, so that none moves under the pointer."""
        options = self.options
        try:
            level = self.source.survey(mapping=self.mapping, **options)
        except InputError as error:
            at_hand = [name for name in self.files if name.lower().endswith(".ldtkl")]
            if error.code != "missing-level" or "level" in self.options or not at_hand:
                raise
            options = {"level": PureWindowsPath(at_hand[0]).stem}
            level = self.source.survey(mapping=self.mapping, **options)
        guessed, mapping = level, dict[str, Any](self.mapping)
        while guesses := {k: v for k, v in guessed.guesses().items() if k not in mapping}:
            mapping |= guesses
            guessed = self.source.survey(mapping=mapping, **options)
        found = {thing.key: thing for thing in sorted(level.things(), key=_place_in_list)}
        self.level, self.guessed = level, guessed
        self.things = {key: found[key] for key in self.things | found if key in found}
        for key in self.things:
            self._numbers.setdefault(key, len(self._numbers))

    @property
    def undecided(self) -> list[Thing]:
        return [thing for thing in self.things.values() if thing.is_undecided]

    @property
    def needs_asking(self) -> bool:
        """Earlier answers are shown again, as this may be another file of the same name."""
        is_scaled = self.options.get("cell_size", 1) > 1
        is_mapped = any(key in self.things or key == OTHER for key in self.mapping)
        return bool(self.undecided) or is_scaled or is_mapped

    def open_in(self, session: Session, has_seen_notes: bool = False) -> None:
        """Open the map as the mapping step shows it. A correction takes the place of the first."""
        scene, old, document = self.guessed.scene(), session.scene, session.document
        if has_seen_notes:
            scene.notes = [note for note in scene.notes if isinstance(note, Caution)]
        is_correction = (self.map_id, self._title) == (document.id, scene.title)
        is_worked_on, self._title = document.link != self._link, scene.title
        if is_correction and (scene.grid.bounds == old.grid.bounds or not is_worked_on):
            # Whatever was set up on the map stays, and what was painted is kept in a copy.
            is_marked = not {START, GOAL}.isdisjoint(self.mapping.values())
            taken = ["grid", "placement", "notes"]
            taken += ["start", "goal", "more_goals"] * (is_marked or not is_worked_on)
            corrected = replace(old, **{name: getattr(scene, name) for name in taken})
            session.reshape(corrected, keep_old=is_worked_on)
        elif self.level.has_settings:
            session.open(scene, keep=True)
        else:
            session.adopt(scene)
        self.map_id, self._link = document.id, document.link

    # What the user says

    def choose(self, key: str, meaning: str) -> None:
        """An empty meaning takes the choice back."""
        mapping = {k: v for k, v in (self.mapping | {key: meaning}).items() if v}
        self._try(mapping, self.options)
        with suppress(StorageError):  # the map itself is saved, or warned of, when it is opened
            if self.name:
                self._storage[STORAGE_PREFIX + self.name] = json.dumps(mapping)

    def set_option(self, name: str, value: Any) -> None:
        self._try(self.mapping, self.options | {name: value})

    def _try(self, mapping: dict[str, str], options: dict[str, Any]) -> None:
        before = self.mapping, self.options
        self.mapping, self.options = mapping, options
        try:
            self.read()
        except InputError:
            self.mapping, self.options = before
            raise

    def _remembered(self) -> dict[str, str]:
        with suppress(ValueError, TypeError):
            return dict(json.loads(self._storage.get(STORAGE_PREFIX + self.name) or "{}"))
        return {}

    # Files that come later

    @property
    def missing_images(self) -> list[str]:
        sprites = (thing.sprite for thing in self.things.values() if thing.sprite)
        return sorted({_last_name(sprite.image) for sprite in sprites} - self._pictures.keys())

    @property
    def is_incomplete(self) -> bool:
        return bool(self._missing or self.missing_images)

    def wants(self, name: str) -> bool:
        return _last_name(name) in {*self._missing, *self.missing_images} or (
            name.lower().endswith(".ldtkl") and self.name.lower().endswith(".ldtk")
        )

    def add(self, files: dict[str, bytes], pictures: dict[str, Pixels]) -> None:
        self.files |= files
        self._pictures |= {_last_name(name): pixels for name, pixels in pictures.items()}
        self._missing.clear()
        self.things = {}
        self.read()

    # The preview

    def keys_at(self, cell: Cell) -> list[str]:
        """The things in a cell: the undecided first, then from the top down."""
        keys: list[str] = []
        spot = np.zeros(self.level.shape, bool)
        spot[cell[::-1]] = True
        for sheet in reversed(self.level.sheets):
            for place in sheet.places[spot[sheet.where]].tolist():
                keys += part.keys if (part := sheet.parts[place]) else ()
        return sorted(dict.fromkeys(keys), key=lambda key: not self.things[key].is_undecided)

    def picture(self) -> Pixels:
        """The file as it is: each tile's picture if its image is at hand, or else a colour each."""
        height, width = self.level.shape
        side = min(max(PREVIEW_SIDE // max(height, width), 1), SWATCH_SIDE) if self._pictures else 1
        cells = np.zeros((height, width, side, side, 4), np.uint8)
        for sheet in self.level.sheets:
            looks = np.array([self._look(part, side) for part in sheet.parts])
            if sheet.places.ndim == 1:  # objects, through which the tiles show
                looks[..., 3] //= 2
            over, under = looks[sheet.places], cells[sheet.where]
            share = np.where(under[..., 3:] > 0, over[..., 3:] / np.float32(255), np.float32(1))
            mixed = (over * share + under * (1 - share)).astype(np.uint8)
            mixed[..., 3] = np.maximum(over[..., 3], under[..., 3])
            cells[sheet.where] = mixed
        return cells.swapaxes(1, 2).reshape(height * side, width * side, 4)

    def swatch(self, key: str, side: int = SWATCH_SIDE) -> Any:
        thing = self.things[key]
        if (
            thing.sprite
            and (image := self._pictures.get(_last_name(thing.sprite.image))) is not None
        ):
            part = image[thing.sprite.box.slices] if thing.sprite.box else image
            if part.size:
                ys, xs = ((np.arange(side) * 2 + 1) * size // (2 * side) for size in part.shape[:2])
                return part[ys[:, None], xs]
        return np.full((side, side, 4), [*_colour_of(thing, self._numbers[key]), 255], np.uint8)

    def _look(self, part: Part | None, side: int) -> Any:
        if part is None or not part.keys or part.keys[0] == EMPTY:
            return np.zeros((side, side, 4), np.uint8)
        pictured = [key for key in part.keys if self._pictures and self.things[key].sprite]
        return self.swatch([*pictured, *filter(None, [part.clue.doubt]), part.keys[0]][0], side)


def _place_in_list(thing: Thing) -> tuple[bool, bool, int]:
    is_tile = thing.key.startswith("tile:")
    return not thing.is_undecided, is_tile, -thing.cells * is_tile


def _colour_of(thing: Thing, number: int) -> tuple[int, ...]:
    """The file's own, or else a hue a golden angle on from the row before."""
    if re.fullmatch("#[0-9a-fA-F]{6}", thing.colour):
        return tuple(bytes.fromhex(thing.colour[1:]))
    rgb = colorsys.hls_to_rgb(0.6 + number * 0.382, (0.7, 0.4, 0.55)[number % 3], 0.5)
    return tuple(round(255 * channel) for channel in rgb)


def _last_name(path: str) -> str:
    return PureWindowsPath(path).name.lower()
