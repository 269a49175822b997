"""What a Tiled file says, as far as it bears on where one can walk."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.formats.tiled.geometry import Layout, Shape
from pathcore.world.cells import Box

Properties = dict[str, Any]  # by name, in lower case and with nothing between the words

SCENE_PROPERTY = "pathcore"  # of a map that pathcore wrote: the scene's other fields, as JSON


@dataclass
class Tile:
    key: str  # such as "tile:desert:30"
    label: str
    properties: Properties = field(default_factory=dict)
    class_name: str = ""
    has_collision_shape: bool = False
    terrains: list[str] = field(default_factory=list)  # Wang colours on half of it or more


@dataclass
class MapObject:
    names: list[str]  # its name and class, and its tile's class
    properties: Properties
    gid: int  # 0 unless it is a tile object
    shape: Shape


@dataclass
class Layer:
    key: str  # such as "layer:Walls"
    names: list[str]  # its own name and class, then those of the groups round it
    label: str
    properties: Properties  # with its groups'
    visible: bool


@dataclass
class TileLayer(Layer):
    box: Box  # in the file's cells, which on an infinite map may be negative
    palette: NDArray[np.uint32]  # the gids in use, with 0 for an empty cell
    counts: NDArray[np.intp]  # of each of those
    places: NDArray[np.uint16]  # [y, x]: the index in `palette`

    @property
    def gids(self) -> NDArray[np.uint32]:
        return self.palette[self.places]


@dataclass
class ObjectLayer(Layer):
    objects: list[MapObject]


@dataclass
class TiledMap:
    layout: Layout
    layers: list[TileLayer | ObjectLayer]  # from the bottom up
    tiles: dict[int, Tile]  # those in use, by gid
    tileset_names: list[str]
    properties: Properties
    notes: list[str]
