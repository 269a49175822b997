"""The pieces in which a reader describes a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.formats.mapping.answers import (
    IGNORE,
    Meaning,
)
from pathcore.world.cells import Box, Cell

NO_CLUE = "nothing says whether it blocks"
# What passable cells may open beneath them: "other" nothing, a picture water, a bridge walls too.
COVERS_NOTHING, COVERS_WATER, COVERS_WALLS = range(3)


class Clue(NamedTuple):
    """What something is taken as, and why."""

    meaning: Meaning
    why: str
    doubt: str = ""  # the key to ask about. If there is one, `meaning` is only a guess.
    covers: int = COVERS_WATER


PICTURE = Clue(IGNORE, "the level's collision data leaves it out")


class Part(NamedTuple):
    """Cells that are read alike, such as those with one tile on one layer."""

    keys: tuple[str, ...]  # the things that they belong to, the most particular first
    clue: Clue


@dataclass
class Sheet:
    """Parts laid on the grid, over the sheets before."""

    parts: Sequence[Part | None]
    places: NDArray[np.integer]  # an index into `parts` for each cell of `grid[where]`
    where: Any = np.s_[:, :]  # two slices, or arrays of ys and xs
    fences: Sequence[tuple[Cell, Cell]] = ()  # which stand if the first part is a wall, or blocks

    def counts(self) -> Iterator[tuple[Part, int]]:
        counts = np.bincount(self.places.ravel(), minlength=len(self.parts)).tolist()
        yield from ((part, count) for part, count in zip(self.parts, counts, strict=True) if part)


class Sprite(NamedTuple):
    image: str  # the file's name
    box: Box | None  # in pixels, or None for the whole image


@dataclass(frozen=True)
class Thing:
    """A row of the mapping step, and of `pathcore inspect`."""

    key: str
    label: str = ""
    colour: str = ""  # as #rrggbb, if the file gives it one
    sprite: Sprite | None = None
    choices: tuple[str, ...] = ()  # if it is a question of how to read the file, and has no cells
    cells: int = 0
    taken_as: Meaning | None = None  # None if its cells differ
    why: str = ""
    is_undecided: bool = False  # then `taken_as` is a guess
