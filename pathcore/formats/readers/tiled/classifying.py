"""What a Tiled file says of each tile and object. Tiled itself has no notion of walkable.

A game records what blocks in a collision layer, in properties or in tiles' collision shapes, and
then the names of its pictures mean nothing. Without such data the names are all there is, and
whatever they leave open is a doubt.
"""

from collections.abc import Iterator

import numpy as np

from pathcore.formats.mapping.answers import IGNORE
from pathcore.formats.mapping.clues import (
    COLLISION,
    HARMLESS,
    OBSTACLE,
    UNSURE,
    from_name,
    from_properties,
    is_about_collision,
    sense_of,
    words_in,
)
from pathcore.formats.mapping.parts import COVERS_WALLS, NO_CLUE, PICTURE, Clue, Part
from pathcore.formats.readers.tiled.model import (
    SCENE_PROPERTY,
    Layer,
    MapObject,
    ObjectLayer,
    Tile,
    TiledMap,
    TileLayer,
)
from pathcore.world.grid import Grid

_ABOVE = {"above", "over", "overhead"}
_SCENERY = _ABOVE | {
    "overlay",
    "roof",
    "foreground",
    "fg",
    "sky",
    "cloud",
    "coin",
    "item",
    "ladder",
}


class Classifier:
    def __init__(self, tiled: TiledMap, legend: Grid) -> None:
        self._legend = legend
        self._stated: dict[str, Clue | None] = {}
        self._tile_layers = [
            layer for layer in tiled.layers if isinstance(layer, TileLayer) and any(layer.tiles)
        ]
        self._collision_layers = {layer.key for layer in tiled.layers if self._is_collision(layer)}
        self.has_collision_data = bool(
            self._collision_layers or SCENE_PROPERTY in tiled.properties or any(self._signs(tiled))
        )
        # A game that marks tiles as walkable may well keep units off the cells with no tile.
        stated = (self._stated_by(t) for layer in self._tile_layers for t in layer.tiles if t)
        self.lists_floor = not self._collision_layers and any(
            clue and not clue.doubt and clue.meaning not in (IGNORE, "wall", "water")
            for clue in stated
        )
        self._layers = {layer.key: self._of_layer(layer) for layer in tiled.layers}

    def blocks(self, layer: Layer) -> bool:
        clue = self._layers[layer.key]
        return clue is not None and clue.meaning == "wall"

    # The level as a whole

    def _is_collision(self, layer: TileLayer | ObjectLayer) -> bool:
        if isinstance(layer, TileLayer):
            has_content, is_picture = any(layer.tiles), layer.visible
        else:
            has_content = any(not item.is_point for item in layer.objects)
            is_picture = all(item.tile for item in layer.objects if not item.is_point)
        if stated := from_properties(layer.properties, self._legend, None):
            return has_content and stated.meaning == "wall" and not stated.doubt
        sense = _sense(layer)
        return has_content and (
            sense == COLLISION or (sense in ("wall", OBSTACLE) and not is_picture)
        )

    def _signs(self, tiled: TiledMap) -> Iterator[bool]:
        """For each tile and object in use, whether it carries collision data."""
        tiles = [tile for layer in self._tile_layers for tile in layer.tiles]
        for layer in tiled.layers:
            for item in layer.objects if isinstance(layer, ObjectLayer) else ():
                tiles.append(item.tile)
                is_named = COLLISION in (sense_of(item.name), sense_of(item.class_name))
                is_stated = is_about_collision(item.properties, self._legend)
                yield not item.is_point and (is_named or is_stated)
        for tile in filter(None, tiles):
            yield bool(tile.shapes) or is_about_collision(tile.properties, self._legend)

    def _of_layer(self, layer: TileLayer | ObjectLayer) -> Clue | None:
        sense = _sense(layer)
        named = from_name(_telling_name(layer), "the name")
        if stated := from_properties(layer.properties, self._legend, named):
            return stated._replace(doubt=stated.doubt and layer.key)
        if sense == UNSURE:
            return Clue(IGNORE, "its name leaves open whom it blocks", layer.key)
        if sense == "ground":  # it holds the lakes too, and in a platformer it is solid
            return None
        is_shapes = isinstance(layer, ObjectLayer) and not any(item.tile for item in layer.objects)
        counts = layer.key in self._collision_layers or sense in (OBSTACLE, HARMLESS) or is_shapes
        if counts or not self.has_collision_data:
            return named
        is_solid = sense == "wall" or words_in(layer.names[0])[-1:] == ["platform"]
        if is_solid and not self._collision_layers and self._is_unmarked(layer):
            return Clue("wall", "it is named as solid, but its tiles are not marked so", layer.key)
        return None

    def _is_unmarked(self, layer: Layer) -> bool:
        """Some engines make a whole layer solid, and keep collision shapes for its few slopes."""
        if not isinstance(layer, TileLayer) or not any(layer.tiles):
            return False
        counts = np.bincount(layer.places.ravel()).tolist()
        used = [(tile, count) for tile, count in zip(layer.tiles, counts, strict=True) if tile]
        has_properties = any(from_properties(t.properties, self._legend, None) for t, _ in used)
        return not has_properties and sum(n if tile.shapes else -n for tile, n in used) < 0

    # Tiles

    def tile_parts(self, layer: TileLayer, is_floor_sure: bool) -> list[Part | None]:
        """A part for each tile of the palette. `is_floor_sure` unless empty cells are beside it."""
        tiles = {tile.key: tile for tile in layer.tiles if tile}
        clues = {key: self._of_tile(tile, layer) for key, tile in tiles.items()}
        if self.blocks(layer) and _is_mixed(layer, list(tiles.values())):
            why = "its layer has several tiles, and perhaps not all of them block"
            for key, tile in tiles.items():
                clues[key] = self._stated_by(tile) or Clue(
                    "ground" if _is_first_mark(tile) else "wall", why, key
                )

        is_bottom = bool(tiles) and layer is self._tile_layers[0]
        is_ground = _sense(layer) == "ground"
        is_floor = is_ground and is_floor_sure and self._has_floor(is_plain=len(tiles) == 1)
        # The lowest layer holds all sorts, and is asked tile by tile, unless others have the walls.
        has_walls_above = any(self.blocks(other) for other in self._tile_layers[1:])
        is_varied = is_bottom and len(tiles) > 1 and not has_walls_above
        is_varied &= not (is_ground and len(self._tile_layers) > 1)
        is_whole = not (is_varied or any(clues.values()))
        words = set(words_in(layer.names[0]))
        if is_ground or (is_bottom and (all(layer.tiles) or not is_whole)):
            guess = IGNORE if words & _SCENERY else "ground"
        else:
            guess = "wall" if is_whole and not words & (_SCENERY | {"background", "bg"}) else IGNORE
        for key, tile in tiles.items():
            group, why = tile.group_keys, NO_CLUE
            if tile.missing_file:
                why = f"its tileset, {tile.missing_file}, is missing"
            elif is_ground and not group:
                why = "ground may hold water and walls too, and in a side view it is solid"
            clue = Clue(guess, why, layer.key if is_whole else [*group, key][0])
            if is_floor and not group and not tile.missing_file:
                clue = Clue("ground", f'the name, "{layer.names[0]}"')
            clues[key] = clues[key] or clue
        return [
            _part([*tile.keys, layer.key], clues[tile.key] or PICTURE) if tile else None
            for tile in layer.tiles
        ]

    def _has_floor(self, is_plain: bool) -> bool:
        """Whether the lowest layer is what one walks on, with the obstacles on other layers.

        A floor of one tile hides nothing. Any other is trusted only beside named obstacles.
        """
        lowest, *others = self._tile_layers
        clues = [self._layers[layer.key] for layer in self._tile_layers]
        has_obstacles = any(clue and clue.meaning in ("wall", "water") for clue in clues)
        is_lowest = _sense(lowest) in ("ground", "water")
        return is_lowest and (has_obstacles or (is_plain and bool(others)))

    def _stated_by(self, tile: Tile) -> Clue | None:
        if tile.key not in self._stated:
            clue = from_properties(tile.properties, self._legend, _named(tile))
            is_shaped = tile.shapes and not is_about_collision(tile.properties, self._legend)
            if is_shaped and not (clue and clue.doubt):
                clue = Clue("wall", "its collision shape")
            self._stated[tile.key] = clue
        return self._stated[tile.key]

    def _of_tile(self, tile: Tile, layer: Layer) -> Clue | None:
        stated, whole = self._stated_by(tile), self._layers[layer.key]
        if whole and _sense(layer) == HARMLESS:
            return whole
        if whole and self.blocks(layer):
            if stated and not stated.doubt and stated.meaning not in ("wall", "water"):
                return Clue(stated.meaning, f"its layer blocks, despite {stated.why}", tile.key)
            return stated if stated and stated.doubt else whole
        if stated and stated.meaning == "wall" and _ABOVE.intersection(words_in(layer.names[0])):
            return Clue(IGNORE, "its tiles are solid, but it may be drawn above units", layer.key)
        if stated:
            return stated
        if not self.has_collision_data:
            return whole or (_named(tile) if layer.visible else None)
        if self._collision_layers:
            is_class_data = sense_of(tile.class_name) == COLLISION
        elif tile.missing_file:
            return whole
        else:
            is_class_data = layer.visible
        return (
            whole or (from_name(tile.class_name, "its class") if is_class_data else None) or PICTURE
        )

    # Objects

    def object_parts(self, layer: ObjectLayer) -> list[Part]:
        """A part for each object. One that marks a start or a goal is ignored here."""
        # A layer of obstacles that names its walls, or holds the player, may hold other actors.
        has_actors = any(
            item.marker or "wall" in (sense_of(item.name), sense_of(item.class_name))
            for item in layer.objects
        )
        clues = [self._of_object(item, layer, has_actors) for item in layer.objects]
        is_whole = all(clue is None or clue.meaning == IGNORE for clue in clues) and not any(
            item.name or item.class_name
            for item, clue in zip(layer.objects, clues, strict=True)
            if not clue
        )
        parts = []
        for item, clue in zip(layer.objects, clues, strict=True):
            own = [f"object:{name}" for name in (item.name, item.class_name) if name]
            if not own and not item.tile and (item.marker or not is_whole):
                own = [f"object:{layer.label}/unnamed"]
            tile_keys = item.tile.keys if item.tile else []
            doubt = layer.key if is_whole else [*own[-1:], *tile_keys][0]
            is_bare = not (item.name or item.class_name or item.tile)
            clue = clue or Clue("wall" if is_bare else IGNORE, NO_CLUE, doubt)
            parts.append(_part(own if item.marker else [*own, *tile_keys, layer.key], clue))
        return parts

    def _of_object(self, item: MapObject, layer: Layer, has_actors: bool) -> Clue | None:
        if item.marker:
            return Clue(IGNORE, "it marks a place")
        whole = self._layers[layer.key]
        if item.missing_file and (self.blocks(layer) or not self._collision_layers):
            why = f"its template, {item.missing_file}, is missing"
            return Clue("wall" if self.blocks(layer) else IGNORE, why, f"object:{item.name}")
        # An object's name is looser than its class: a trigger may be called "Lake".
        named = from_name(item.class_name, "its class")
        if not item.class_name and not named:
            named = from_name(item.name, "its name")
            if named and self.has_collision_data and named.meaning != "wall" and not whole:
                named = None
        named = (
            None if named and named.meaning == "ground" and named.covers < COVERS_WALLS else named
        )
        if stated := from_properties(item.properties, self._legend, named):
            return stated
        if item.is_point:
            return Clue(IGNORE, "it is a point")
        if self.blocks(layer):
            if named:
                return whole if named.meaning in ("wall", "water") else None
            return None if has_actors and (item.name or item.class_name) else whole
        of_tile = self._of_tile(item.tile, layer) if item.tile else whole
        if of_tile and of_tile is not PICTURE:
            return of_tile
        if item.tile and self.has_collision_data:
            return of_tile
        return named or (PICTURE if self.has_collision_data else None)


def _telling_name(layer: Layer) -> str:
    """Its own name or class, or a group's. Whatever is in a group of collisions is one."""
    names = [name for name in layer.names if sense_of(name)] or layer.names
    return next((n for n in names if sense_of(n) in (COLLISION, HARMLESS, UNSURE)), names[0])


def _sense(layer: Layer) -> str | None:
    return sense_of(_telling_name(layer))


def _named(tile: Tile) -> Clue | None:
    if tile.class_name:
        return from_name(tile.class_name, "its class")
    return from_name(tile.wang.name, "its terrain") if tile.wang else None


def _is_mixed(layer: TileLayer, tiles: list[Tile]) -> bool:
    """Whether one tile on a layer of walls may mean "free".

    So it is if the layer has no empty cell, or uses the first tile of a set of collision marks.
    """
    return len(tiles) > 1 and (all(layer.tiles) or any(map(_is_first_mark, tiles)))


def _is_first_mark(tile: Tile) -> bool:
    return tile.key.endswith(":0") and sense_of(tile.key) == COLLISION


def _part(keys: list[str], clue: Clue) -> Part:
    """A doubt is one of the part's keys, or no answer would reach it."""
    return Part(tuple(dict.fromkeys(filter(None, [*keys[:-1], clue.doubt, *keys[-1:]]))), clue)
