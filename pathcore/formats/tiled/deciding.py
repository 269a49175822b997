"""Which clue counts for each layer, tile and object, and where the user's mapping overrules."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pathcore.errors import InputError
from pathcore.formats.notes import listed
from pathcore.formats.tiled.clues import (
    Covers,
    Verdict,
    from_names,
    from_properties,
    priced_at,
    words_in,
)
from pathcore.formats.tiled.model import Layer, MapObject, Tile, TiledMap
from pathcore.formats.values import inside
from pathcore.world.grid import Grid
from pathcore.world.terrain import GROUND, PLAIN, WALL, checked_cost

EMPTY = "empty"  # the key for cells that no layer has a tile in
IGNORE = "ignore"
NO_CLUE = Verdict(None, "nothing in the file says what it is")


@dataclass(frozen=True)
class Decision:
    """A row of the mapping step.

    `taken_as` is a terrain's name or a cost. It is "ignore" if the user said so, and None if
    there is no verdict, as for a layer whose tiles each speak for themselves.
    """

    key: str
    label: str
    cells: int
    taken_as: str | float | None
    why: str
    by_user: bool = False


class Judge:
    """Verdicts on the parts of one map, under one mapping."""

    def __init__(self, level: TiledMap, mapping: Mapping[str, Any], legend: Grid) -> None:
        self.level, self.legend = level, legend
        if not isinstance(mapping, Mapping):
            raise InputError('A mapping is a dict, such as {"layer:Trees": "wall"}.')
        self.chosen = {self._key(key): self._choice(key, value) for key, value in mapping.items()}
        self._layers = {layer.key: self._judge_layer(layer) for layer in level.layers}
        self._tiles: dict[int, tuple[Verdict | None, Verdict | None]] = {}

    def of_layer(self, layer: Layer) -> Verdict | None:
        return self._layers[layer.key]

    def blocks(self, layer: Layer) -> bool:
        """Whether this is a collision layer, on which any tile at all marks a wall."""
        verdict = self.of_layer(layer)
        return verdict is not None and verdict.kind == WALL

    def of_tile(self, gid: int, layer: Layer) -> Verdict:
        """What a tile is where it lies on this layer."""
        tile, whole = self.level.tiles[gid], self.of_layer(layer)
        if whole and whole.by_user and whole.kind is None:
            return whole
        if chosen := self.chosen.get(tile.key.lower()):
            return chosen
        if gid not in self._tiles:
            self._tiles[gid] = self._judge_tile(tile)
        stated, pictured = self._tiles[gid]
        if whole and (whole.by_user or whole.kind == WALL or not stated):
            # A layer that is only "walkable" leaves it to each tile to say what it is.
            is_vague = whole.covers < Covers.TERRAIN and pictured and pictured.kind != GROUND
            if not is_vague:
                return replace(whole, why=f"its layer, {layer.label}")
        return stated or (pictured if layer.visible else None) or NO_CLUE

    def of_object(self, item: MapObject, layer: Layer) -> Verdict:
        whole = self.of_layer(layer)
        of_tile = self.of_tile(item.gid, layer) if item.gid else NO_CLUE
        if of_tile.by_user or (whole and whole.by_user):
            return of_tile if item.gid or not whole else whole
        # An object's name is looser than a layer's: "wall torch" and "river boat" are neither.
        names = [name for name in item.names if len(words_in(name)) == 1]
        named = from_names(names, "its name or class, {}")
        own = from_properties(item.properties, named, self.legend)
        if item.shape.kind == "point":
            return own or whole or NO_CLUE
        return own or (of_tile if of_tile is not NO_CLUE else whole or named or NO_CLUE)

    def decision(self, key: str, label: str, cells: int, verdict: Verdict) -> Decision:
        taken_as: str | float | None = IGNORE if verdict.by_user else None
        if verdict.kind is not None:
            is_plain = verdict.kind == PLAIN
            taken_as = verdict.cost if is_plain else self.legend.terrains[verdict.kind].name
        return Decision(key, label, cells, taken_as, verdict.why, key.lower() in self.chosen)

    def _judge_layer(self, layer: Layer) -> Verdict | None:
        if chosen := self.chosen.get(layer.key.lower()):
            return chosen
        named = from_names(layer.names, "the name {}")
        if named and named.kind == GROUND and named.covers < Covers.WALLS:
            named = None  # a layer called "Ground" holds the lakes too
        return from_properties(layer.properties, named, self.legend) or named

    def _judge_tile(self, tile: Tile) -> tuple[Verdict | None, Verdict | None]:
        """What the tileset states about a tile, and what the tile is a picture of."""
        painted = filter(None, (from_names([name], "its terrain, {}") for name in tile.terrains))
        pictured = from_names([tile.class_name], "its class, {}") or max(
            painted, key=lambda v: self.legend.terrains[v.kind or 0].cost, default=None
        )
        stated = from_properties(tile.properties, pictured, self.legend)
        if tile.has_collision_shape and not stated:
            stated = Verdict(WALL, "its collision shape")
        return stated, pictured

    def _key(self, key: Any) -> str:
        wanted = str(key).strip().lower()
        if wanted == EMPTY or any(wanted == layer.key.lower() for layer in self.level.layers):
            return wanted
        tileset, _, number = wanted.rpartition(":")
        tilesets = [f"tile:{name}" for name in self.level.tileset_names]
        if number.isdecimal() and len(number) < 10 and tileset in map(str.lower, tilesets):
            return f"{tileset}:{int(number)}"
        keys = [layer.key for layer in self.level.layers] + [f"{name}:N" for name in tilesets]
        raise InputError(
            f"The mapping names {reprlib.repr(key)}, which is not in this map. "
            f"Its keys are: {listed([EMPTY, *keys], 40)}."
        )

    def _choice(self, key: str, value: Any) -> Verdict:
        why = "your mapping"
        with inside(f"The mapping for {reprlib.repr(key)}"):
            if isinstance(value, str):
                try:
                    value = float(value)
                except ValueError:
                    if value.lower() == IGNORE and key.strip().lower() != EMPTY:
                        return Verdict(None, why, by_user=True)
                    is_exact = any(value == terrain.name for terrain in self.legend.terrains)
                    kind = self.legend.kind_of(value if is_exact else value.lower())
                    return Verdict(kind, why, covers=Covers.WALLS, by_user=True)
            if isinstance(value, bool):
                raise InputError(f"{value} will not do. Give a terrain, a cost or 'ignore'.")
            priced = priced_at(checked_cost(value, "it"), why, self.legend)
        return replace(priced, covers=Covers.WALLS, by_user=True)
