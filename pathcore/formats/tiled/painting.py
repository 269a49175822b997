"""Stack a map's layers into one grid, and account for how each was taken."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats import fields
from pathcore.formats.endpoints import scene_on
from pathcore.formats.guarded import parse_json
from pathcore.formats.notes import Caution, listed
from pathcore.formats.scene import Scene
from pathcore.formats.tiled.clues import Covers, Verdict, marker_rank, words_in
from pathcore.formats.tiled.deciding import EMPTY, NO_CLUE, Decision, Judge
from pathcore.formats.tiled.model import SCENE_PROPERTY, MapObject, ObjectLayer, TiledMap, TileLayer
from pathcore.formats.values import as_object, inside
from pathcore.world.cells import Box, Cell
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED, GROUND, PLAIN, WALL

MAX_SHAPE_WORK = 4_000_000_000  # a few seconds
START_NAMES, GOAL_NAMES = ("start", "spawn"), ("goal", "exit")


def decisions(level: TiledMap, mapping: Mapping[str, Any] | None = None) -> list[Decision]:
    """A row for each layer, for the empty cells if there are any, and for each tile in use."""
    return _Canvas(level, mapping).decisions()


def to_scene(level: TiledMap, mapping: Mapping[str, Any] | None = None) -> Scene:
    """The map as a scene. A mapping goes from decisions' keys to a terrain, a cost or "ignore"."""
    canvas = _Canvas(level, mapping)
    notes = [*level.notes, *canvas.notes()]
    starts, goals = _markers(level, START_NAMES, notes), _markers(level, GOAL_NAMES, notes)
    if len(starts) > 1:
        notes.append(f"{len(starts)} objects mark a start. The first, at {starts[0]}, was taken.")
    scene = scene_on(canvas.grid(), starts[0] if starts else None, goals)
    if level.layout.orientation in ("isometric", "staggered"):
        scene.view = "quarter"
    try:
        saved = fields.read_scene(canvas.saved, scene.grid)
        for name in canvas.saved.keys() & fields.SCENE_FIELDS.keys():
            setattr(scene, name, getattr(saved, name))
    except InputError as error:
        notes.append(
            Caution(f"The settings that pathcore saved in this map were left out: {error}")
        )
    scene.notes[:0] = notes
    return scene


def _markers(level: TiledMap, words: tuple[str, ...], notes: list[str]) -> list[Cell]:
    """The cells of the objects named the first of `words` that any is."""
    found = defaultdict(list)
    for layer in level.layers:
        for item in layer.objects if isinstance(layer, ObjectLayer) else ():
            if (rank := marker_rank(item.names, words)) is not None:
                found[rank].append(level.layout.cell_at(item.shape.spot))
    cells = found[min(found)] if found else []
    if None in cells:
        notes.append(
            Caution(f"An object that marks a {words[0]} is off the map, and was left out.")
        )
    return [cell for cell in cells if cell]


def _count_distinct(indices: NDArray[np.intp]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(indices), prepend=-1)))


class _Canvas:
    """The layers painted from the bottom up, and then the collision layers over them all."""

    def __init__(self, level: TiledMap, mapping: Mapping[str, Any] | None) -> None:
        self.level = level
        with inside(f"The map's property {SCENE_PROPERTY}"):
            self.saved = as_object(parse_json(str(level.properties.get(SCENE_PROPERTY) or "{}")))
            self.legend = fields.read_legend(self.saved)
        self.judge = Judge(level, {} if mapping is None else mapping, self.legend)

        shape = level.layout.shape
        self.kinds, self.costs = np.zeros(shape, np.uint8), np.ones(shape)
        self.firmness = np.zeros(shape, np.uint8)  # what it takes to cover each cell
        self.has_tile, self.has_floor = np.zeros(shape, bool), np.zeros(shape, bool)
        self.by_layer: dict[str, Counter[Verdict]] = defaultdict(Counter)
        self.by_tile: dict[int, Counter[Verdict]] = defaultdict(Counter)
        self._named_floor = False
        self._work = 0
        for layer in sorted(level.layers, key=self.judge.blocks):
            if isinstance(layer, TileLayer):
                self._paint_tiles(layer)
            else:
                for item in layer.objects:
                    self._paint_object(item, layer)

        self.empty = self.judge.chosen.get(EMPTY) or self._judge_empty()
        self.kinds[~self.has_tile] = self.empty.kind or GROUND
        self.costs[~self.has_tile] = self.empty.cost

    def _strength(self, verdict: Verdict) -> tuple[int, int]:
        """What a verdict covers, and what it takes to cover it."""
        if verdict.kind is None:
            return -1, 0
        terrain = self.legend.terrains[verdict.kind]
        if (verdict.cost if verdict.kind == PLAIN else terrain.cost) < BLOCKED:
            return verdict.covers, min(verdict.covers, Covers.TERRAIN)
        if terrain.solid or verdict.kind == PLAIN:
            return Covers.WALLS, Covers.WALLS
        return verdict.covers, Covers.WATER

    def _paint_tiles(self, layer: TileLayer) -> None:
        if not layer.places.size:
            return
        gids = layer.palette.tolist()
        verdicts = [self.judge.of_tile(gid, layer) if gid else NO_CLUE for gid in gids]
        for gid, verdict, count in zip(gids, verdicts, layer.counts.tolist(), strict=True):
            if gid:
                self.by_layer[layer.key][verdict] += count
                self.by_tile[gid][verdict] += count

        (left, top, *_), box = self.level.layout.bounds, layer.box
        window = Box(box.left - left, box.top - top, box.right - left, box.bottom - top).slices
        covers, firmness = np.array([self._strength(v) for v in verdicts], np.int8).T
        painted = covers[layer.places] >= self.firmness[window]
        places = layer.places[painted]
        self.kinds[window][painted] = np.array([v.kind or 0 for v in verdicts], np.uint8)[places]
        self.costs[window][painted] = np.array([v.cost for v in verdicts])[places]
        self.firmness[window][painted] = firmness[places]

        present = (layer.palette != 0) & [not (v.by_user and v.kind is None) for v in verdicts]
        is_floor = any(words_in(name) & {"floor", "ground"} for name in layer.names)
        floor = present & [v.kind == GROUND or (is_floor and v.kind is None) for v in verdicts]
        self.has_tile[window] |= present[layer.places]
        self.has_floor[window] |= floor[layer.places]
        self._named_floor |= is_floor and bool(floor.any())

    def _paint_object(self, item: MapObject, layer: ObjectLayer) -> None:
        verdict = self.judge.of_object(item, layer)
        is_marker = marker_rank(item.names, START_NAMES + GOAL_NAMES) is not None
        count = 0
        if verdict.kind is not None and not is_marker:
            self._work += self.level.layout.work_to_cover(item.shape)
            if self._work > MAX_SHAPE_WORK:
                raise InputError(
                    f"The objects of {layer.key} are past the limit of what can be laid on a "
                    "grid. Map that layer to ignore, or paint it as tiles."
                )
            ys, xs = self.level.layout.covered(item.shape)
            count = _count_distinct(ys * self.kinds.shape[1] + xs)
            covers, firmness = self._strength(verdict)
            painted = self.firmness[ys, xs] <= covers
            cells = ys[painted], xs[painted]
            self.kinds[cells], self.costs[cells] = verdict.kind, verdict.cost
            self.firmness[cells], self.has_tile[cells] = firmness, True
        if not is_marker:
            self.by_layer[layer.key][verdict] += count
        if item.gid:
            self.by_tile[item.gid][verdict] += count

    def _judge_empty(self) -> Verdict:
        if self._named_floor or 4 * np.count_nonzero(self.has_floor) > self._painted_area():
            return Verdict(WALL, "the map has a floor, and these cells are off it")
        return Verdict(GROUND, "the map has no floor for them to be off")

    def _painted_area(self) -> int:
        rows, columns = (np.flatnonzero(self.has_tile.any(axis=axis)) for axis in (1, 0))
        return int((np.ptp(rows) + 1) * (np.ptp(columns) + 1)) if rows.size else 0

    def grid(self) -> Grid:
        layout, kinds, costs = self.level.layout, self.kinds, self.costs
        if layout.orientation == "staggered":
            shape = layout.grid_size[::-1]
            kinds, costs = np.full(shape, WALL, np.uint8), np.ones(shape)
            cells = layout.on_grid(*np.indices(layout.shape, sparse=True))
            kinds[cells], costs[cells] = self.kinds, self.costs
        return Grid.from_kinds(kinds, self.legend.terrains, costs, layout.tiling)

    def decisions(self) -> list[Decision]:
        rows = []
        for layer in self.level.layers:
            tally = self.by_layer[layer.key]
            verdict = self.judge.of_layer(layer) or NO_CLUE
            if verdict is NO_CLUE and any(v.kind is not None for v in tally):
                parts = "tiles" if isinstance(layer, TileLayer) else "objects"
                verdict = Verdict(None, f"its {parts} are taken one by one: {self._summary(tally)}")
            label = layer.label + (" (hidden)" if not layer.visible else "")
            rows.append(self.judge.decision(layer.key, label, tally.total(), verdict))
        if count := int(np.count_nonzero(~self.has_tile)):
            rows.append(self.judge.decision(EMPTY, "Cells with no tile", count, self.empty))
        for gid, tile in self.level.tiles.items():
            tally = self.by_tile[gid]
            verdict = self.judge.chosen.get(tile.key.lower()) or tally.most_common(1)[0][0]
            if len({(v.kind, v.cost) for v in tally}) > 1 and not verdict.by_user:
                verdict = Verdict(None, f"it depends on the layer: {self._summary(tally)}")
            rows.append(self.judge.decision(tile.key, tile.label, tally.total(), verdict))
        return rows

    def _summary(self, tally: Counter[Verdict], with_reasons: bool = False) -> str:
        counts: Counter[str] = Counter()
        for verdict, count in tally.items():
            if verdict.kind is not None and count:
                taken = self.judge.decision("", "", 0, verdict).taken_as
                name = taken if isinstance(taken, str) else f"cost {taken:g}"
                is_by_layer = verdict.why.startswith("its layer")
                counts[
                    f"{name} (by {verdict.why})" if with_reasons and not is_by_layer else name
                ] += count
        return listed((f"{count:,} as {name}" for name, count in counts.most_common()), 6)

    def notes(self) -> list[str]:
        notes: list[str] = []
        for layer in self.level.layers:
            tally, whole = self.by_layer[layer.key], self.judge.of_layer(layer)
            if summary := self._summary(tally, with_reasons=True):
                why = f", by {whole.why}" if whole and not whole.by_user else ""
                notes.append(f"Cells of {layer.key} were taken: {summary}{why}.")
            if unknown := tally[NO_CLUE]:
                notes.append(f"{unknown:,} cells of {layer.key} give no clue, and block nothing.")
            doubts = dict.fromkeys(v.why for v in [whole, *tally] if v and v.is_doubtful)
            notes += [Caution(f"A cost in {layer.key} was left out: {why}.") for why in doubts]
        if count := int(np.count_nonzero(~self.has_tile)):
            taken = self.judge.decision("", "", 0, self.empty).taken_as
            notes.append(f"{count:,} cells with no tile were taken as {taken}: {self.empty.why}.")
        if not self._has_clues():
            notes.insert(0, self._plea_for_a_mapping())

        left, top, *_ = self.level.layout.bounds
        if self.level.layout.orientation == "staggered":
            notes.append("The staggered map was turned into a square grid, with wall round it.")
        elif left or top:
            notes.append(f"Cell (0, 0) here is Tiled's cell ({left}, {top}).")
        return notes

    def _has_clues(self) -> bool:
        """Grass and sand are no clue to where the walls are, and nor is an empty layer."""
        return bool(self.judge.chosen or self.saved) or any(
            verdict.kind is not None and (verdict.kind != GROUND or "property" in verdict.why)
            for tally in self.by_layer.values()
            for verdict in tally
        )

    def _plea_for_a_mapping(self) -> Caution:
        layers = self.level.layers
        tile_layers = [layer for layer in layers if isinstance(layer, TileLayer)]
        example = (tile_layers or layers)[-1].key if layers else EMPTY
        if len(tile_layers) == 1 and len(self.level.tiles) > 1 and self.has_tile.all():
            example = next(iter(self.level.tiles.values())).key
        return Caution(
            "Nothing in this map says where the walls are, so every tile was taken as open ground. "
            f"Its layers are: {listed(layer.key for layer in layers) or 'none'}. Map layers or "
            f"tiles to terrain with mapping={{{example!r}: 'wall'}}, "
            f'or with --map "{example}=wall"; `pathcore inspect` lists them all.'
        )
