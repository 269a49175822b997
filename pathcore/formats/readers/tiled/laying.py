"""Lay a Tiled map's tiles and objects on a grid, as the sheets of a Level."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import Message
from pathcore.formats.guarded import Neighbours, inside
from pathcore.formats.mapping.answers import EMPTY, GOAL, IGNORE, START
from pathcore.formats.mapping.clues import best_markers
from pathcore.formats.mapping.level import Level
from pathcore.formats.mapping.parts import Clue, Part, Sheet
from pathcore.formats.readers.shapes import Footprint, Rasterizer, Shape
from pathcore.formats.readers.tiled import saved
from pathcore.formats.readers.tiled.classifying import Classifier
from pathcore.formats.readers.tiled.model import MapObject, ObjectLayer, Tile, TiledMap, TileLayer
from pathcore.formats.readers.tiled.objects import shapes_in_cell
from pathcore.formats.readers.tiled.reading import parse, union
from pathcore.formats.scene import Scene
from pathcore.limits import check_size
from pathcore.world.cells import Box
from pathcore.world.terrain import BLOCKED


def survey(text: str, neighbours: Neighbours, level: Level) -> None:
    tiled = parse(text, neighbours, level.max_side)
    settings = saved.read(tiled.properties)
    level.legend, level.has_settings = saved.legend_in(settings), bool(settings)
    level.notes += tiled.notes
    level.families += [f"tile:{name}:" for name in tiled.tileset_names]
    lines = saved.take_lines(tiled)
    _Laying(tiled, level).lay()

    def finish(scene: Scene) -> None:
        if tiled.layout.orientation in ("isometric", "staggered"):
            scene.view = "quarter"
        saved.restore(settings, lines, scene)

    level.finish = finish


class _Laying:
    def __init__(self, tiled: TiledMap, level: Level) -> None:
        self._map, self._level = tiled, level
        self._classifier = Classifier(tiled, level.legend)
        self._tile_layers = [
            layer for layer in tiled.layers if isinstance(layer, TileLayer) and layer.places.size
        ]
        self._objects: dict[str, list[tuple[MapObject, Part]]] = {}
        for layer in tiled.layers:
            level.describe(layer.key, f"Layer {layer.label}" + " (hidden)" * (not layer.visible))
            if isinstance(layer, ObjectLayer):
                parts = self._classifier.object_parts(layer)
                self._objects[layer.key] = list(zip(self._moved(layer), parts, strict=True))

        self._layout = layout = replace(tiled.layout, bounds=self._bounds())
        left, top, right, bottom = layout.bounds
        check_size(right - left, bottom - top, level.max_side)
        with inside("As a square grid"):
            check_size(*layout.grid_size, level.max_side)
        level.shape, level.tiling = layout.grid_size[::-1], layout.tiling
        level.placement = layout.placement
        self._limits = Box(0, 0, *layout.grid_size)
        self._rasterizer = Rasterizer(layout.placement)

    def _moved(self, layer: ObjectLayer) -> list[MapObject]:
        """The objects with their layer's offset, unless that only shows a storey's height."""
        layout = self._map.layout
        is_height = layout.orientation == "isometric" and any(
            other.offset == layer.offset for other in self._tile_layers
        )
        move = np.array(layer.offset) @ layout.from_screen * (not is_height)
        return [
            replace(
                item,
                shapes=[Shape(p + move, closed) for p, closed in item.shapes],
                spot=item.spot + move,
            )
            for item in layer.objects
        ]

    def _bounds(self) -> Box:
        """An infinite map reaches as far as its chunks, and as the objects that count."""
        layout, boxes = self._map.layout, [self._map.layout.bounds]
        for pairs in self._objects.values() if self._map.is_infinite else ():
            for item, part in pairs:
                if self._level.decide(part).meaning != IGNORE:
                    boxes += [layout.box_round(shape.points) for shape in item.shapes]
                elif item.marker:
                    boxes.append(layout.box_round(item.spot[None]))
        return union(boxes)

    def lay(self) -> None:
        level, layout = self._level, self._layout
        on_map = np.zeros(level.shape, bool)
        on_map[layout.index_of(layout.bounds)] = True
        drawn = [layer for layer in self._tile_layers if self._meaning_of(layer) != IGNORE]
        is_void = on_map & ~self._cells_with_tiles(self._tile_layers)
        is_bare = self._cells_with_tiles(drawn)
        is_bare &= ~self._cells_with_tiles([layer for layer in drawn if self._blocks(layer)])
        is_exposed = layout.orientation == "orthogonal" and _touch(is_void, is_bare)

        is_floor_sure = not is_exposed or EMPTY in level.answers
        parts = {
            layer.key: self._classifier.tile_parts(layer, is_floor_sure)
            for layer in self._tile_layers
        }
        parts |= {key: [part for _, part in pairs] for key, pairs in self._objects.items()}
        _narrow_doubts(parts)

        # The layers of walls go on last, wherever they are in the stack.
        for layer in sorted(self._map.layers, key=self._blocks):
            with inside(f"Layer {layer.label!r}"):
                if isinstance(layer, ObjectLayer):
                    self._lay_objects(layer, parts[layer.key])
                elif layer.places.size:
                    self._lay_tiles(layer, parts[layer.key])
        is_empty = on_map & ~self._cells_with_tiles(drawn)
        self._lay_empty(is_empty, is_exposed, has_floor=bool(is_bare.any() and is_void.any()))
        self._lay_markers()

        left, top, *_ = layout.bounds
        if layout.orientation == "staggered":
            outside = Part((), Clue("wall", ""))
            level.sheets.append(Sheet([outside, None], on_map.view(np.uint8)))
            sentence = "The staggered map was turned into a square grid, with wall round it."
            level.notes.append(Message("turned-map", sentence))
        elif left or top:
            sentence = "Cell (0, 0) here is Tiled's cell {cell}."
            level.notes.append(Message("moved-origin", sentence, cell=(left, top)))

    def _meaning_of(self, layer: TileLayer | ObjectLayer) -> Any:
        """What the user or else the file makes of a whole layer."""
        clue = Clue("wall" if self._classifier.blocks(layer) else "", "")
        return self._level.decide(Part((layer.key,), clue)).meaning

    def _blocks(self, layer: TileLayer | ObjectLayer) -> bool:
        return self._level.cost_of(self._meaning_of(layer)) == BLOCKED

    def _cells_with_tiles(self, layers: list[TileLayer]) -> NDArray[np.bool_]:
        cells = np.zeros(self._level.shape, bool)
        for layer in layers:
            has_tile = np.array([tile is not None for tile in layer.tiles])
            cells[self._layout.index_of(layer.box)] |= has_tile[layer.places]
        return cells

    def _lay_empty(self, is_empty: NDArray[np.bool_], is_exposed: bool, has_floor: bool) -> None:
        level = self._level
        has_floor &= any(
            level.cost_of(level.decide(part).meaning) < BLOCKED for part in level.parts
        )
        if self._classifier.has_collision_data and not self._classifier.lists_floor:
            clue = Clue("ground", "the level's collision data leaves them open")
        elif not has_floor:
            clue = Clue("ground", "the level has no floor for them to be off")
        elif is_exposed:
            clue = Clue("wall", "they may be off the floor, or open air", EMPTY)
        else:
            clue = Clue("wall", "they are off the level's floor")
        level.add_empty(is_empty, clue)

    def _lay_tiles(self, layer: TileLayer, parts: list[Part | None]) -> None:
        """A tile takes its own cell, unless its collision shapes or an offset put it elsewhere."""
        where = self._layout.index_of(layer.box)
        in_place = list(parts)
        self._level.sheets.append(Sheet(in_place, layer.places, where))
        for index, (tile, part) in enumerate(zip(layer.tiles, parts, strict=True)):
            if tile and part:
                self._describe(tile)
                stamp = self._stamp(tile, int(layer.palette[index]), layer, part)
                if stamp and (stamp.cells.tolist(), len(stamp.fences)) != ([[0, 0]], 0):
                    rows, columns = np.nonzero(layer.places == index)
                    ys, xs = self._layout.on_grid(rows + layer.box.top, columns + layer.box.left)
                    self._level.add_cells(
                        part, *self._rasterizer.repeated(stamp, xs, ys, self._limits)
                    )
                    in_place[index] = None

    def _stamp(self, tile: Tile, gid: int, layer: TileLayer, part: Part) -> Footprint | None:
        """What a tile in cell (0, 0) would take up, or None if that is plainly its own cell."""
        layout = self._layout
        is_flat = layout.orientation in ("orthogonal", "oblique")  # elsewhere an offset is a height
        move = np.array(layer.offset) * is_flat
        if tile.shapes and self._level.cost_of(self._level.decide(part).meaning) == BLOCKED:
            shapes = shapes_in_cell(tile, gid, layout)
        else:
            move += np.array(tile.offset) * (is_flat and tile.size == layout.cell_size)
            shapes = [Shape(np.zeros((1, 2)), False)]
            if (abs(move) * 2 <= layout.cell_size).all():
                return None
        centre = move @ layout.from_screen + layout.placement.centres(0, 0)
        shapes = [Shape(points + centre, is_closed) for points, is_closed in shapes]
        width, height = layout.grid_size
        return self._rasterizer.footprint(shapes, Box(-width, -height, width, height))

    def _lay_objects(self, layer: ObjectLayer, parts: list[Any]) -> None:
        for (item, _), part in zip(self._objects[layer.key], parts, strict=True):
            if item.tile and item.tile.key in part.keys:
                self._describe(item.tile)
            clue = self._level.decide(part)
            if item.marker and clue == part.clue:
                self._level.families += part.keys
                continue
            is_spot = clue.meaning in (IGNORE, START, GOAL) and not clue.doubt
            shapes = [Shape(item.spot[None], False)] if is_spot else item.shapes
            self._level.add_cells(part, *self._rasterizer.footprint(shapes, self._limits))

    def _lay_markers(self) -> None:
        """Of the objects that mark a start or a goal, only those with the plainest name count."""
        pairs = [pair for pairs in self._objects.values() for pair in pairs]
        best = best_markers({item.marker for item, _ in pairs})
        for item, part in pairs:
            if item.marker and item.marker in best:
                spot = self._rasterizer.footprint([Shape(item.spot[None], False)], self._limits)
                self._level.add_cells(Part(part.keys, Clue(item.marker[1], "its name")), *spot)

    def _describe(self, tile: Tile) -> None:
        self._level.describe(tile.key, tile.label, sprite=tile.sprite)
        if tile.wang and tile.wang.name:
            name = tile.wang.name
            self._level.describe(f"wang:{name}", f"Terrain {name}", sprite=tile.sprite)


def _narrow_doubts(layers: dict[str, list[Part | None]]) -> None:
    """Ask as "tile:town:5@Ground" if an answer for "tile:town:5" would reach other cells too."""
    readings = defaultdict(set)
    for keys, clue in (part for parts in layers.values() for part in parts if part):
        for key in keys:
            readings[key].add((clue.meaning, clue.doubt))
    for layer_key, parts in layers.items():
        for index, part in enumerate(parts):
            if part and part.clue.doubt != layer_key and len(readings[part.clue.doubt]) > 1:
                key = f"{part.keys[0]}@{layer_key.removeprefix('layer:')}"
                parts[index] = Part((key, *part.keys), part.clue._replace(doubt=key))


def _touch(these: NDArray[np.bool_], those: NDArray[np.bool_]) -> bool:
    pairs = ((these, those), (those, these), (these.T, those.T), (those.T, these.T))
    return any((one[1:] & other[:-1]).any() for one, other in pairs)
