"""What a reader found: the distinct things in a file, where they lie, and what it says of each.

Every reader fills in a Level, and none decides a doubt. The user's mapping overrules the file.
What neither settles is undecided, and a Level with anything undecided gives no scene.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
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
    meaning_of,
    shortened,
    undecided_error,
)
from pathcore.formats.mapping.parts import (
    COVERS_NOTHING,
    COVERS_WALLS,
    COVERS_WATER,
    Clue,
    Part,
    Sheet,
    Thing,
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


@dataclass
class Level:
    answers: Answers = field(default_factory=lambda: Answers({}))
    max_side: int = MAX_SIDE
    zero_is: str | None = None

    shape: tuple[int, int] = (0, 0)  # the grid's height and width
    sheets: list[Sheet] = field(default_factory=list)
    described: dict[str, Thing] = field(default_factory=dict)
    families: list[str] = field(default_factory=list)  # beginnings of keys that need not occur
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
        self.described.setdefault(key, Thing(key, label, **looks))

    def choose(self, key: str, label: str, choices: tuple[str, ...], clue: Clue) -> Meaning:
        """Settle a question of how to read the file. "other" takes the guess, or is a choice."""
        if key in self.answers:
            clue = Clue(str(self.answers[key]).lower(), BY_USER)
            if clue.meaning not in choices:
                raise InputError(
                    "bad-choice",
                    "The mapping for {key!r} must be {choices:or}.",
                    key=key,
                    choices=choices,
                )
        elif clue.doubt and OTHER in self.answers:
            other = self.answers.meaning(OTHER, self.legend)
            clue = Clue(other if other in choices else clue.meaning, BY_USER)
        self.described[key] = Thing(
            key,
            label,
            choices=choices,
            taken_as=clue.meaning,
            why=clue.why,
            is_undecided=bool(clue.doubt),
        )
        return clue.meaning

    def add_cells(self, part: Part, cells: NDArray[np.intp], fences: Any = ()) -> None:
        """Lay a part on a list of (x, y), and of the pairs of cells that it stands between."""
        pairs = [(tuple(a), tuple(b)) for a, b in np.asarray(fences).tolist()]
        if len(cells) or pairs:
            self.sheets.append(
                Sheet([part], np.zeros(len(cells), np.uint8), tuple(cells.T[::-1]), pairs)
            )
            return
        self.families += part.keys
        if (role := part.clue.meaning) in (START, GOAL):
            sentence = "An object that marks a {role} is off the map, and was left out."
            self.notes.append(Caution("marker-off-map", sentence, role=role))

    def add_empty(self, cells: NDArray[np.bool_], clue: Clue) -> None:
        """Lay those of these cells that nothing paints beneath all else, under the key "empty"."""
        for sheet in self.sheets:
            paints = np.array([each.meaning != IGNORE for each in self._clues(sheet)])
            cells[sheet.where] &= ~paints[sheet.places]
        self.families.append(EMPTY)
        if cells.any():
            self.describe(EMPTY, "Empty cells")
            self.sheets.insert(0, Sheet([None, Part((EMPTY,), clue)], cells.view(np.uint8)))

    @property
    def parts(self) -> list[Part]:
        return [part for sheet in self.sheets for part in sheet.parts if part]

    def _clues(self, sheet: Sheet) -> list[Clue]:
        return [self.decide(part) if part else Clue(IGNORE, "") for part in sheet.parts]

    def decide(self, part: Part) -> Clue:
        """What a part is, once the mapping has had its say."""
        mapped = [key for key in part.keys if key in self.answers]
        meanings = [self.answers.meaning(key, self.legend) for key in mapped]
        if meanings:
            is_left_out = mapped[-1].startswith("layer:") and meanings[-1] == IGNORE
            return Clue(IGNORE if is_left_out else meanings[0], BY_USER, covers=COVERS_WALLS)
        if part.clue.doubt and OTHER in self.answers:
            return Clue(self.answers.meaning(OTHER, self.legend), BY_USER, covers=COVERS_NOTHING)
        return part.clue

    def cost_of(self, meaning: Meaning) -> float:
        """NaN for a meaning that paints nothing."""
        if isinstance(meaning, str):
            return next(
                (t.cost for t in self.legend.terrains if meaning_of(t) == meaning), math.nan
            )
        return meaning

    # What was found

    def things(self) -> list[Thing]:
        """Each thing with what it was taken as: the undecided first, then in the file's order."""
        tallies: dict[str, Counter[Clue]] = defaultdict(
            Counter, {k: Counter() for k in self.described}
        )
        for sheet in self.sheets:
            for part, count in sheet.counts():
                clue = self.decide(part)
                for key in reversed(part.keys):
                    tallies[key][clue] += count
        things = (self._thing(key, tally) for key, tally in tallies.items())
        return sorted(things, key=lambda thing: not thing.is_undecided)

    def _thing(self, key: str, tally: Counter[Clue]) -> Thing:
        whole, _, layer = key.rpartition("@") if key not in self.described else ("", "", "")
        thing = self.described.get(key) or self.described.get(whole) or Thing(key)
        kind, _, name = key.partition(":")
        label = (
            thing.label + f" on {layer}" * bool(whole)
            if thing.label
            else f"{kind.capitalize()} {name}"
        )
        thing = replace(thing, key=key, label=label, cells=tally.total())
        if not tally:
            return thing
        clues = [clue for clue in tally if clue.doubt == key] or list(tally)
        if clues[0].doubt != key and len({clue.meaning for clue in clues}) > 1:
            return replace(thing, why="its cells are taken one by one")
        why, asked = clues[0].why, clues[0].doubt
        why = why if asked in ("", key) else f"it goes with {asked.partition(':')[2] or asked}"
        return replace(thing, taken_as=clues[0].meaning, why=why, is_undecided=asked == key)

    def cells_of(self, key: str) -> NDArray[np.bool_]:
        cells = np.zeros(self.shape, bool)
        for sheet in self.sheets:
            belongs = np.array([bool(part and key in part.keys) for part in sheet.parts])
            if belongs.any():
                cells[sheet.where] |= belongs[sheet.places]
        return cells

    def check_keys(self) -> None:
        keys = dict.fromkeys([*self.described, *(key for part in self.parts for key in part.keys)])
        self.answers.check_keys(keys, self.families)
        if OTHER in self.answers:
            self.answers.meaning(OTHER, self.legend)

    # The map

    def guesses(self) -> dict[str, Meaning]:
        """A mapping for whatever is undecided."""
        is_asked = any(thing.is_undecided for thing in self.described.values())
        if not (is_asked or any(self.decide(part).doubt for part in self.parts)):
            return {}
        return shortened({t.key: t.taken_as or IGNORE for t in self.things() if t.is_undecided})

    def scene(self) -> Scene:
        """The map with its start and goals, or an UndecidedError."""
        grid = self.grid()
        notes, starts, goals = list(self.notes), self._marked(START), self._marked(GOAL)
        if len(goals) > MAX_GOALS:
            raise InputError(
                "too-many-goals", "This map passes the limit of {limit:,} goals.", limit=MAX_GOALS
            )
        if len(starts) > 1:
            sentence = "{count} cells mark a start. The first, {cell}, was taken."
            notes.append(Message("several-starts", sentence, count=len(starts), cell=starts[0]))
        if self.likely_ends and not (starts or goals):
            starts, goals = self.likely_ends[:1], self.likely_ends[1:]
        scene = scene_on(grid, starts[0] if starts else None, goals)
        scene.title, scene.placement, scene.notes = self.title, self.placement, notes + scene.notes
        self.finish(scene)
        return scene

    def grid(self) -> Grid:
        if guesses := self.guesses():
            raise undecided_error(guesses, {t.key: t.why for t in self.things() if t.is_undecided})
        kinds, costs = np.zeros(self.shape, np.uint8), np.ones(self.shape)
        priority = np.zeros(self.shape, np.uint8)  # the `covers` that it takes to paint over a cell
        kind_of: dict[Meaning, int] = {
            meaning_of(t): kind for kind, t in enumerate(self.legend.terrains)
        }
        fences: list[tuple[Cell, Cell]] = []
        for sheet in self.sheets:
            clues = self._clues(sheet)
            new_costs = np.array([self.cost_of(clue.meaning) for clue in clues])
            if np.isnan(new_costs).all():
                continue
            new_kinds = np.array([kind_of.get(clue.meaning, PLAIN) for clue in clues], np.uint8)
            is_solid = [self.legend.terrains[kind].solid or kind == PLAIN for kind in new_kinds]
            blocks = new_costs == BLOCKED
            new_priority = (blocks * np.where(is_solid, COVERS_WALLS, COVERS_WATER)).astype(
                np.uint8
            )
            covers = np.maximum(new_priority, [clue.covers for clue in clues]).astype(np.int8)
            covers[np.isnan(new_costs)] = -1

            where, places = sheet.where, sheet.places.astype(np.intp)
            painted = covers[places] >= priority[where]
            for array, new in ((kinds, new_kinds), (costs, new_costs), (priority, new_priority)):
                values = new[places]
                array[where] = values if painted.all() else np.where(painted, values, array[where])
            if self.plain_costs is not None:
                has_own = np.array([clue.meaning == OWN_COST for clue in clues])[places]
                np.copyto(costs, self.plain_costs, where=has_own)
            fences += sheet.fences if blocks[0] or clues[0].meaning == "wall" else ()
        grid = Grid.from_kinds(kinds, self.legend.terrains, costs, self.tiling)
        if fences:
            grid.set_fences(fences)
        return grid

    def _marked(self, role: str) -> list[Cell]:
        cells: list[Cell] = []
        for sheet in self.sheets:
            clues = self._clues(sheet)
            if marks := [clue for clue in clues if clue.meaning == role]:
                is_mark = np.array([clue.meaning == role for clue in clues])[sheet.places]
                ys, xs = (
                    np.broadcast_to(axis, self.shape)[sheet.where][is_mark]
                    for axis in np.indices(self.shape, sparse=True)
                )
                if marks[0].why == BY_USER and ys.size > 1:
                    ys, xs = _one_of_each_patch(ys, xs)
                cells += zip(xs[: MAX_GOALS + 1].tolist(), ys.tolist(), strict=False)
        return cells


def _one_of_each_patch(ys: Any, xs: Any) -> tuple[Any, Any]:
    """The cells that touch none before them in reading order, so a dot of paint is one mark."""
    row = int(xs.max()) + 2
    indices = ys * row + xs
    touches = np.isin(indices - np.array([[1], [row - 1], [row], [row + 1]]), indices).any(axis=0)
    return ys[~touches], xs[~touches]
