"""What a reader found: the features of a file, where they lie, and what the file says of each.

Every reader fills in a Level. The user's mapping overrules the file. What neither settles is
undecided, and a Level with anything undecided on an open cell gives no scene.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError, Message
from pathcore.formats.endpoints import scene_on
from pathcore.formats.mapping.answers import (
    EMPTY,
    GOAL,
    IGNORE,
    OTHER,
    START,
    Answers,
    Meaning,
    cost_of,
    meaning_of,
    shortened,
    undecided_error,
)
from pathcore.formats.mapping.features import (
    COVERS_NOTHING,
    COVERS_WALLS,
    COVERS_WATER,
    Feature,
    MappingRow,
    Outlines,
    Raster,
    Reading,
)
from pathcore.formats.notes import Caution
from pathcore.formats.placement import Placement
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_SIDE
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED, PLAIN

MAX_GOALS = 1000
OWN_COST = "plain"  # a meaning: each cell costs what `Level.plain_costs` says
BY_USER = "your mapping"

Mask = NDArray[np.bool_]


@dataclass
class Level:
    # What the user asks for
    answers: Answers = field(default_factory=lambda: Answers({}))
    max_side: int = MAX_SIDE
    zero_is: str | None = None
    cell_size: int = 1
    wanted_level: str | int | None = None

    # What the reader finds
    shape: tuple[int, int] = (0, 0)  # the grid's height and width
    rasters: list[Raster] = field(default_factory=list)
    outlines: list[Outlines] = field(default_factory=list)  # the same as drawn, in Tiled and LDtk
    boundary: Any = None  # of the outlines, as points
    described: dict[str, MappingRow] = field(default_factory=dict)
    legend: Grid = field(default_factory=lambda: Grid(1, 1))  # holds the terrains
    plain_costs: NDArray[Any] | None = None
    tiling: str = "square"
    placement: Placement = field(default_factory=Placement)
    title: str = ""
    notes: list[Any] = field(default_factory=list)
    level_names: list[str] = field(default_factory=list)  # if the file holds several
    likely_ends: list[Cell] = field(default_factory=list)  # for a map that marks none
    has_settings: bool = False  # whether `finish` sets an algorithm and options
    finish: Callable[[Scene], None] = lambda _: None

    # For readers

    def describe(self, key: str, label: str = "", **looks: Any) -> None:
        self.described.setdefault(key, MappingRow(key, label, **looks))

    def choose(self, key: str, label: str, choices: tuple[str, ...], reading: Reading) -> Meaning:
        """Settle a question of how to read the file. "other" takes the guess, or is a choice."""
        if key in self.answers:
            reading = Reading(str(self.answers[key]).lower(), BY_USER)
            if reading.meaning not in choices:
                sentence = "The mapping for {key!r} must be {choices:or}."
                raise InputError("bad-choice", sentence, key=key, choices=choices)
        elif reading.question and OTHER in self.answers:
            other = self.answers.meaning(OTHER, self.legend)
            reading = Reading(other if other in choices else reading.meaning, BY_USER)
        self.described[key] = _as_read(MappingRow(key, label, choices=choices), reading)
        return reading.meaning

    def add_cells(self, feature: Feature, cells: NDArray[np.intp], fences: Any = ()) -> None:
        """Lay a feature on a list of (x, y), and of the pairs of cells that it stands between."""
        pairs = [(tuple(a), tuple(b)) for a, b in np.asarray(fences).tolist()]
        if len(cells) or pairs:
            indices = np.zeros(len(cells), np.uint8)
            self.rasters.append(Raster([feature], indices, tuple(cells.T[::-1]), pairs))
        elif (role := feature.reading.meaning) in (START, GOAL):
            sentence = "An object that marks a {role} is off the map, and was left out."
            self.notes.append(Caution("marker-off-map", sentence, role=role))

    def add_empty(self, cells: Mask, floor: Mask, may_be_air: bool = True) -> Feature:
        """Lay those of these cells that nothing paints. They are open, unless there is a floor."""
        cells = cells & ~self.cells_taken_as(lambda meaning: self.cost_of(meaning) > 0)
        floor = floor & ~self.cells_taken_as(lambda meaning: meaning == "wall")
        if not floor.any():
            reading = Reading("ground", "nothing on them blocks")
        elif may_be_air and _touch(cells, floor):
            why = "they may be off the floor, or the air of a side view in which the floor is solid"
            reading = Reading("wall", why, EMPTY)
        else:
            reading = Reading("wall", "they are off the level's floor")
        feature = Feature((EMPTY,), reading)
        if cells.any():
            self.describe(EMPTY, "Empty cells")
            self.rasters.insert(0, Raster([None, feature], cells.view(np.uint8)))
        return feature

    def cost_of(self, meaning: Meaning) -> float:
        return cost_of(meaning, self.legend)

    def cover_needed(self, meaning: Meaning) -> int:
        """What it takes to open the ground under this: COVERS_NOTHING, unless it blocks."""
        if self.cost_of(meaning) != BLOCKED:
            return COVERS_NOTHING
        is_water = any(meaning_of(t) == meaning and not t.solid for t in self.legend.terrains)
        return COVERS_WATER if is_water else COVERS_WALLS

    def cells_taken_as(self, fits: Callable[[Meaning], bool]) -> Mask:
        return self.cells_with(lambda feature: fits(self.decide(feature).meaning))

    def cells_with(self, fits: Callable[[Feature], bool]) -> Mask:
        cells = np.zeros(self.shape, bool)
        for raster in self.rasters:
            belongs = np.array([bool(feature and fits(feature)) for feature in raster.features])
            if belongs.any():
                cells[raster.where] |= belongs[raster.indices]
        return cells

    # The file and the mapping together

    def decide(self, feature: Feature) -> Reading:
        """What a feature is, once the mapping has had its say."""
        if answered := self._answers_for(feature):
            is_left_out = (f"layer:{feature.layer}", IGNORE) in answered
            return Reading(IGNORE if is_left_out else answered[0][1], BY_USER, covers=COVERS_WALLS)
        if OTHER in self.answers and self.questions_of(feature):
            other = self.answers.meaning(OTHER, self.legend)
            if other != IGNORE or feature.reading.question:
                return Reading(other, BY_USER, covers=COVERS_NOTHING)
        return feature.reading

    def may_paint(self, feature: Feature) -> bool:
        """False for what is settled as ignored or as a start or goal, whose size is no matter."""
        return self.cost_of(self.decide(feature).meaning) > 0 or bool(self.questions_of(feature))

    def _answers_for(self, feature: Feature) -> list[tuple[str, Meaning]]:
        keys = (each for key in feature.keys for each in (f"{key}@{feature.layer}", key))
        answers = [(k, self.answers.meaning(k, self.legend)) for k in keys if k in self.answers]
        return [
            (k, value) for k, value in answers if value != IGNORE or k not in feature.unknown_keys
        ]

    def questions_of(self, feature: Feature) -> list[Reading]:
        readings = (feature.reading, *feature.flags)
        questions = [
            each for each in readings if each.question and each.question not in self.answers
        ]
        return questions if questions and not self._answers_for(feature) else []

    @cached_property
    def questions(self) -> dict[str, Reading]:
        """What is undecided, by key. Nothing is asked about a feature that lies only on walls."""
        found = {
            key: Reading(row.taken_as or IGNORE, row.why, key)
            for key, row in self.described.items()
            if row.is_undecided
        }
        rasters = [
            raster
            for raster in self.rasters
            if any(map(self.questions_of, filter(None, raster.features)))
        ]
        if rasters and OTHER not in self.answers:
            is_open = self._painted()[2] < COVERS_WALLS
            for raster in rasters:
                for feature, count in raster.counts(is_open).items():
                    for reading in self.questions_of(feature) if count or raster.fences else ():
                        found.setdefault(reading.question, reading)
        return found

    def guesses(self) -> dict[str, Meaning]:
        """A mapping for whatever is undecided."""
        return shortened({key: reading.meaning for key, reading in self.questions.items()})

    def rows(self) -> list[MappingRow]:
        """Each key with what it was taken as: the undecided first, then in the file's order."""
        tallies: dict[str, Counter[Reading]] = defaultdict(Counter)
        tallies |= {key: Counter() for key in self.described}
        for raster in self.rasters:
            for feature, count in raster.counts().items():
                reading = self.decide(feature)
                for key in reversed(feature.keys):
                    tallies[key][reading] += count
        rows = (self._row(key, tally) for key, tally in tallies.items())
        return sorted(rows, key=lambda row: not row.is_undecided)

    def _row(self, key: str, tally: Counter[Reading]) -> MappingRow:
        plain_key, _, layer = key.partition("@")
        if f"layer:{layer}" not in self.described:  # the @ is part of a name
            plain_key, layer = key, ""
        kind, _, name = plain_key.partition(":")
        row = self.described.get(plain_key) or MappingRow(key)
        label = row.label or ("Everything else" if kind == OTHER else f"{kind.capitalize()} {name}")
        row = replace(row, key=key, label=label + f" on {layer}" * bool(layer), cells=tally.total())
        if key in self.questions:
            return _as_read(row, self.questions[key])
        if len({reading.meaning for reading in tally}) > 1:
            return replace(row, why="its cells are taken one by one")
        if not tally:
            return row
        meaning, why, question, _ = next(iter(tally))
        if question in self.questions:
            why = f"it goes with {question.partition(':')[2] or question}"
        elif question:
            meaning, why = IGNORE, "it lies only on walls"
        return replace(row, taken_as=meaning, why=why)

    def check_keys(self) -> None:
        features = (feature for raster in self.rasters for feature in raster.features if feature)
        keys = [*self.described, *(key for feature in features for key in feature.keys)]
        self.answers.check_keys(dict.fromkeys(keys))
        if OTHER in self.answers:
            self.answers.meaning(OTHER, self.legend)

    # The map

    def scene(self, grid: Grid | None = None) -> Scene:
        """The map with its start and goals, or an UndecidedError. `grid` is from `grid()`."""
        grid = self.grid() if grid is None else grid
        notes, starts, goals = list(self.notes), self._marked(START), self._marked(GOAL)
        if len(goals) > MAX_GOALS:
            sentence = "This map passes the limit of {limit:,} goals."
            raise InputError("too-many-goals", sentence, limit=MAX_GOALS)
        if len(starts) > 1:
            sentence = "{count} cells mark a start. The first, {cell}, was taken."
            notes.append(Message("several-starts", sentence, count=len(starts), cell=starts[0]))
        if self.likely_ends and not (starts or goals):
            starts, goals = self.likely_ends[:1], self.likely_ends[1:]
        scene = scene_on(grid, starts[0] if starts else None, goals)
        scene.title, scene.placement, scene.notes = self.title, self.placement, notes + scene.notes
        self.finish(scene)
        return scene

    def check_decided(self) -> None:
        if self.questions:
            raise undecided_error(self.guesses(), {k: q.why for k, q in self.questions.items()})

    def grid(self) -> Grid:
        self.check_decided()
        kinds, costs, _, fences = self._painted()
        grid = Grid.from_kinds(kinds, self.legend.terrains, costs, self.tiling)
        if fences:
            grid.set_fences(fences)
        return grid

    def _readings(self, raster: Raster) -> list[Reading]:
        return [self.decide(each) if each else Reading(IGNORE, "") for each in raster.features]

    def _painted(self) -> tuple[Any, Any, Any, list[tuple[Cell, Cell]]]:
        """What is settled: each cell's kind, its cost and the `covers` to open it, and fences."""
        kinds, costs = np.zeros(self.shape, np.uint8), np.ones(self.shape)
        needed = np.zeros(self.shape, np.uint8)
        terrains = self.legend.terrains
        kind_of: dict[Meaning, int] = {meaning_of(t): kind for kind, t in enumerate(terrains)}
        fences: list[tuple[Cell, Cell]] = []
        for raster in self.rasters:
            readings = self._readings(raster)
            meanings = [IGNORE if each.question else each.meaning for each in readings]
            new_costs = np.array([self.cost_of(meaning) for meaning in meanings])
            if np.isnan(new_costs).all():
                continue
            new_kinds = np.array([kind_of.get(meaning, PLAIN) for meaning in meanings], np.uint8)
            new_needed = np.array(list(map(self.cover_needed, meanings)), np.uint8)
            covers = np.maximum(new_needed, [each.covers for each in readings]).astype(np.int8)
            covers[np.isnan(new_costs)] = -1

            where, indices = raster.where, raster.indices.astype(np.intp)
            painted = covers[indices] >= needed[where]
            for array, new in ((kinds, new_kinds), (costs, new_costs), (needed, new_needed)):
                values = new[indices]
                array[where] = values if painted.all() else np.where(painted, values, array[where])
            if self.plain_costs is not None:
                has_own = np.array([meaning == OWN_COST for meaning in meanings])[indices]
                np.copyto(costs, self.plain_costs, where=has_own)
            fences += raster.fences if new_needed[0] or meanings[0] == "wall" else ()
        return kinds, costs, needed, fences

    def _marked(self, role: str) -> list[Cell]:
        cells: list[Cell] = []
        for raster in self.rasters:
            readings = self._readings(raster)
            if marks := [reading for reading in readings if reading.meaning == role]:
                is_mark = np.array([each.meaning == role for each in readings])[raster.indices]
                ys, xs = (
                    np.broadcast_to(axis, self.shape)[raster.where][is_mark]
                    for axis in np.indices(self.shape, sparse=True)
                )
                if marks[0].why == BY_USER and ys.size > 1:
                    ys, xs = _one_of_each_patch(ys, xs)
                cells += zip(xs[: MAX_GOALS + 1].tolist(), ys.tolist(), strict=False)
        return cells


def _as_read(row: MappingRow, reading: Reading) -> MappingRow:
    is_undecided = bool(reading.question)
    return replace(row, taken_as=reading.meaning, why=reading.why, is_undecided=is_undecided)


def _touch(these: Mask, those: Mask) -> bool:
    pairs = ((these, those), (those, these), (these.T, those.T), (those.T, these.T))
    return any((one[1:] & other[:-1]).any() for one, other in pairs)


def _one_of_each_patch(ys: Any, xs: Any) -> tuple[Any, Any]:
    """The cells that touch none before them in reading order, so a dot of paint is one mark."""
    row = int(xs.max()) + 2
    indices = ys * row + xs
    touches = np.isin(indices - np.array([[1], [row - 1], [row], [row + 1]]), indices).any(axis=0)
    return ys[~touches], xs[~touches]
