"""The terms in which every reader describes a file."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.formats.mapping.answers import Meaning
from pathcore.world.cells import Box, Cell

# Which impassable cells a passable feature opens when it lies on top of them.
COVERS_NOTHING, COVERS_WATER, COVERS_WALLS = range(3)


class Reading(NamedTuple):
    """What something is taken as, and why."""

    meaning: Meaning
    why: str
    question: str = ""  # the key to ask about. If there is one, `meaning` is only a guess.
    covers: int = COVERS_WATER


@dataclass(eq=False)
class Feature:
    """Cells that are read alike, such as those with one symbol, or one tile on one layer."""

    keys: tuple[str, ...]  # by which a mapping can name it, the most specific first
    reading: Reading
    layer: str = ""
    unknown_keys: Collection[str] = ()  # mapping one to "ignore" leaves the reading as it is
    flags: Sequence[Reading] = ()  # a question for each unknown key that may change the reading


@dataclass
class Raster:
    """Where some features lie on the grid. A later raster is painted over an earlier one."""

    features: Sequence[Feature | None]
    indices: NDArray[np.integer]  # into `features`, for each cell of `grid[where]`
    where: Any = np.s_[:, :]  # two slices, or arrays of ys and xs
    fences: Sequence[tuple[Cell, Cell]] = ()  # which stand if the first feature blocks

    def counts(self, among: NDArray[np.bool_] | None = None) -> dict[Feature, int]:
        """How many cells each feature has: in all, or among those of a mask."""
        indices = self.indices if among is None else self.indices[among[self.where]]
        counts = np.bincount(indices.ravel(), minlength=len(self.features)).tolist()
        totals = dict.fromkeys(filter(None, self.features), 0)
        for feature, count in zip(self.features, counts, strict=True):
            if feature:
                totals[feature] += count
        return totals


class Outlines(NamedTuple):
    """Where a feature lies in the level's pixels. They are worked out only if they are wanted."""

    feature: Feature
    shapes: Callable[[], Sequence[tuple[NDArray[np.float64], bool]]]  # each with `is_closed`
    is_underlay: bool = False  # whether all that is painted covers it


class Sprite(NamedTuple):
    image: str  # the file's name
    box: Box | None  # in pixels, or None for the whole image


@dataclass(frozen=True)
class MappingRow:
    """One key of a file, as the page's mapping step and `pathcore inspect` list it."""

    key: str
    label: str = ""
    colour: str = ""  # as #rrggbb, if the file gives it one
    sprite: Sprite | None = None
    choices: tuple[str, ...] = ()  # if it is a question of how to read the file, and has no cells
    cells: int = 0
    taken_as: Meaning | None = None  # None if its cells differ
    why: str = ""
    is_undecided: bool = False  # then `taken_as` is a guess
