"""Lay a Tiled map's tiles and objects on a grid, as the rasters and the outlines of a Level."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import Message
from pathcore.formats.files import File
from pathcore.formats.guarded import inside
from pathcore.formats.mapping.answers import IGNORE
from pathcore.formats.mapping.features import Feature, Outlines, Raster, Reading
from pathcore.formats.mapping.level import BY_USER, Level
from pathcore.formats.mapping.rule import Rule
from pathcore.formats.readers.shapes import (
    SQUARE,
    Footprint,
    Points,
    Rasterizer,
    Shape,
    repeated_at,
)
from pathcore.formats.readers.tiled import saved
from pathcore.formats.readers.tiled.reading import ObjectLayer, TiledMap, TileLayer, union
from pathcore.formats.readers.tiled.tiles import Tile
from pathcore.formats.scene import Scene
from pathcore.limits import check_size
from pathcore.world.cells import Box
from pathcore.world.terrain import BLOCKED

OFF_THE_MAP = Feature((), Reading("wall", ""))


def survey(file: File, level: Level) -> None:
    tiled = TiledMap(file.text, file.neighbours, level.max_side)
    settings = saved.read(tiled.properties)
    level.legend, level.has_settings = saved.legend_in(settings), bool(settings)
    level.notes += tiled.references.notes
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
        self._rule = Rule(tiled.layers, level.legend)
        self._tile_layers = [
            layer for layer in tiled.layers if isinstance(layer, TileLayer) and layer.indices.size
        ]
        boxes = [tiled.layout.bounds]
        for layer in tiled.layers:
            level.describe(layer.key, f"Layer {layer.path}" + " (hidden)" * (not layer.visible))
            # An infinite map reaches as far as its chunks, and as the objects that count.
            if tiled.is_infinite and isinstance(layer, ObjectLayer):
                for feature, shapes in self._placed_objects(layer):
                    if level.decide(feature).meaning != IGNORE:
                        boxes += [tiled.layout.box_round(shape.points) for shape in shapes]

        self._layout = layout = replace(tiled.layout, bounds=union(boxes))
        left, top, right, bottom = layout.bounds
        check_size(right - left, bottom - top, level.max_side)
        with inside("As a square grid"):
            check_size(*layout.grid_size, level.max_side)
        level.shape, level.tiling = layout.grid_size[::-1], layout.tiling
        level.placement = layout.placement
        self._limits = Box(0, 0, *layout.grid_size)
        self._rasterizer = Rasterizer(layout.placement)

    def lay(self) -> None:
        level, layout = self._level, self._layout
        # The layers of walls go on last, wherever they are in the stack.
        for layer in sorted(self._map.layers, key=self._is_walls):
            with inside(f"Layer {layer.path!r}"):
                if isinstance(layer, ObjectLayer):
                    for feature, shapes in self._placed_objects(layer):
                        level.add_cells(feature, *self._rasterizer.footprint(shapes, self._limits))
                        level.outlines.append(Outlines(feature, shapes.copy))
                elif layer.indices.size:
                    self._lay_tiles(layer)
        on_map = np.zeros(level.shape, bool)
        on_map[layout.index_of(layout.bounds)] = True
        self._lay_empty(on_map)
        self._outline_edge()

        left, top, *_ = layout.bounds
        if layout.orientation == "staggered":
            level.rasters.append(Raster([OFF_THE_MAP, None], on_map.view(np.uint8)))
            sentence = "The staggered map was turned into a square grid, with wall round it."
            level.notes.append(Message("turned-map", sentence))
        elif left or top:
            sentence = "Cell (0, 0) here is Tiled's cell {cell}."
            level.notes.append(Message("moved-origin", sentence, cell=(left, top)))

    def _is_walls(self, layer: TileLayer | ObjectLayer) -> bool:
        whole = Feature((layer.key,), Reading("wall" if self._rule.is_walls(layer) else IGNORE, ""))
        return self._level.decide(whole).meaning == "wall"

    def _lay_empty(self, on_map: NDArray[np.bool_]) -> None:
        """A cell is empty if it has no tile, or only on layers that are or may be left out."""
        level, has_tile = self._level, np.zeros_like(on_map)
        for layer in self._tile_layers:
            readings = map(level.decide, self._rule.features[layer].values())
            if not all(r.meaning == IGNORE and (r.question or r.why == BY_USER) for r in readings):
                is_tile = np.array([tile is not None for tile in layer.tiles])
                has_tile[self._layout.index_of(layer.box)] |= is_tile[layer.indices]
        floor = has_tile & level.cells_taken_as(lambda meaning: level.cost_of(meaning) < BLOCKED)
        has_floor = floor.any() and not self._rule.has_collision_layer
        may_be_air = self._layout.orientation == "orthogonal"
        empty = level.add_empty(on_map & ~has_tile, has_tile & has_floor, may_be_air)
        bounds = self._layout.bounds
        shapes = partial(self._cells, ~has_tile[self._layout.index_of(bounds)], bounds)
        level.outlines.insert(0, Outlines(empty, shapes, is_underlay=True))

    def _outline_edge(self) -> None:
        """The boundary is a box. Cells off the map fill the notches in a staggered map's edge."""
        layout, (left, top, right, bottom) = self._layout, self._layout.bounds
        overlap = np.subtract(layout.cell_size, layout.pitch)
        shift = np.array(layout.pitch) / 2 * (not layout.stagger_x, layout.stagger_x)
        size = np.multiply((right - left, bottom - top), layout.pitch) + overlap
        corner = np.multiply((left, top), layout.pitch)
        self._level.boundary = corner + SQUARE * (size + shift * layout.is_staggered)
        if layout.is_staggered:
            rim = np.pad(np.zeros((bottom - top, right - left), bool), 1, constant_values=True)
            shapes = partial(self._cells, rim, Box(left - 1, top - 1, right + 1, bottom + 1))
            self._level.outlines.append(Outlines(OFF_THE_MAP, shapes))

    def _cells(
        self, chosen: NDArray[np.bool_], box: Box, shapes: list[Shape] | None = None
    ) -> list[Shape]:
        """The outlines of some cells of a box, or else `shapes` round the centre of each."""
        rows, columns = np.nonzero(chosen)
        centres = self._layout.centres(rows + box.top, columns + box.left)
        return repeated_at(shapes or [Shape(self._layout.cell_outline, True)], centres)

    def _lay_tiles(self, layer: TileLayer) -> None:
        """A tile takes its own cell, unless its collision shapes or an offset put it elsewhere."""
        features = self._rule.features[layer]
        in_place = [features[tile] if tile else None for tile in layer.tiles]
        self._level.rasters.append(
            Raster(in_place, layer.indices, self._layout.index_of(layer.box))
        )
        for index, tile in enumerate(layer.tiles):
            if tile:
                self._describe(tile)
                outlines = partial(self._outlines, tile, index, layer)
                self._level.outlines.append(Outlines(features[tile], outlines))
                stamp = self._stamp(tile, index, layer)
                if stamp and (stamp.cells.tolist(), len(stamp.fences)) != ([[0, 0]], 0):
                    rows, columns = np.nonzero(layer.indices == index)
                    ys, xs = self._layout.on_grid(rows + layer.box.top, columns + layer.box.left)
                    footprint = self._rasterizer.repeated(stamp, xs, ys, self._limits)
                    self._level.add_cells(features[tile], *footprint)
                    in_place[index] = None

    def _drawn(self, tile: Tile, index: int, layer: TileLayer) -> tuple[list[Shape], Points]:
        """A tile's collision shapes, if they count, and how far it is moved on the screen."""
        layout, level = self._layout, self._level
        is_flat = layout.orientation in ("orthogonal", "oblique")  # elsewhere an offset is a height
        move = np.array(layer.offset) * is_flat
        feature = self._rule.features[layer][tile]
        if tile.has_shapes and level.cost_of(level.decide(feature).meaning) == BLOCKED:
            return tile.shapes_in_cell(int(layer.palette[index])), move
        return [], move + tile.offset * (is_flat and tile.size == layout.cell_size)

    def _stamp(self, tile: Tile, index: int, layer: TileLayer) -> Footprint | None:
        """What a tile in cell (0, 0) would take up, or None if that is plainly its own cell."""
        layout, (shapes, move) = self._layout, self._drawn(tile, index, layer)
        if not shapes and (abs(move) * 2 <= layout.cell_size).all():
            return None
        centre = move @ layout.from_screen + layout.placement.centres(0, 0)
        shapes = _moved(shapes or [Shape(np.zeros((1, 2)), False)], centre)
        width, height = layout.grid_size
        return self._rasterizer.footprint(shapes, Box(-width, -height, width, height))

    def _outlines(self, tile: Tile, index: int, layer: TileLayer) -> list[Shape]:
        shapes, move = self._drawn(tile, index, layer)
        return _moved(
            self._cells(layer.indices == index, layer.box, shapes), move @ self._layout.from_screen
        )

    def _placed_objects(self, layer: ObjectLayer) -> list[tuple[Feature, list[Shape]]]:
        """Each object's shapes in the level's pixels, or only its spot if it paints nothing."""
        layout, placed = self._map.layout, []
        is_height = layout.orientation == "isometric" and any(  # the offset only shows a storey
            other.offset == layer.offset for other in self._tile_layers
        )
        move = np.array(layer.offset) @ layout.from_screen * (not is_height)
        for item in layer.items:
            if item.tile:
                self._describe(item.tile)
            feature = self._rule.features[layer][item]
            shapes = (
                item.shapes if self._level.may_paint(feature) else [Shape(item.spot[None], False)]
            )
            placed.append((feature, _moved(shapes, move)))
        return placed

    def _describe(self, tile: Tile) -> None:
        self._level.describe(tile.keys[0], tile.label, sprite=tile.sprite)
        if (key := tile.keys[-1]).startswith("wang:"):
            self._level.describe(key, key.replace("wang:", "Terrain "), sprite=tile.sprite)


def _moved(shapes: list[Shape], by: Points) -> list[Shape]:
    return [Shape(points + by, is_closed) for points, is_closed in shapes]
