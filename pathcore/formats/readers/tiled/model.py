"""What a Tiled file says, as far as it bears on where one can walk."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.formats.mapping.clues import property_key
from pathcore.formats.mapping.parts import Sprite
from pathcore.formats.readers.shapes import Shape
from pathcore.formats.readers.tiled.geometry import Layout
from pathcore.world.cells import Box, Point

Properties = dict[str, Any]

LONGEST_VALUE = 30  # characters. A longer value is a script, and gets no key.
SCENE_PROPERTY = "pathcore"  # of a map that pathcore wrote: what Tiled has no way to say, as JSON


@dataclass
class WangColour:
    name: str
    colour: str
    properties: Properties


@dataclass
class Tile:
    key: str  # such as "tile:desert:30"
    label: str
    properties: Properties  # with its tileset's and its colour's
    class_name: str
    wang: WangColour | None  # the colour on most of it
    shapes: list[Shape]  # for collision, in pixels from its picture's top left
    size: Point | None  # of its picture, if the file gives it
    usual_size: Point  # of its tileset's tiles
    offset: Point
    alignment: str  # the point by which an object hangs
    sprite: Sprite | None
    missing_file: str  # its tileset's, if that could not be read

    @property
    def group_keys(self) -> list[str]:
        keys = [f"class:{self.class_name}"] if self.class_name else []
        return keys + ([f"wang:{self.wang.name}"] if self.wang and self.wang.name else [])

    @property
    def keys(self) -> list[str]:
        """Every key that a mapping may name it by, the most particular first."""
        short = (item for item in self.properties.items() if len(str(item[1])) <= LONGEST_VALUE)
        return [self.key, *(property_key(*item) for item in short), *self.group_keys]


@dataclass
class MapObject:
    name: str
    class_name: str
    properties: Properties
    tile: Tile | None
    shapes: list[Shape]
    spot: NDArray[np.float64]  # where it stands
    missing_file: str  # its template's, if that could not be read
    marker: tuple[int, str] | None  # its priority and role, if it marks a start or a goal

    @property
    def is_point(self) -> bool:
        return len(self.shapes[0].points) == 1 and not self.missing_file


@dataclass
class Layer:
    key: str  # such as "layer:Walls"
    names: list[str]  # its own name and class, then those of the groups round it
    label: str
    properties: Properties  # with its groups'
    visible: bool
    offset: Point  # on the screen


@dataclass
class TileLayer(Layer):
    box: Box  # in the file's cells, which on an infinite map may be negative
    palette: NDArray[np.uint32]  # the gids in use, with their flags, and 0 for an empty cell
    tiles: list[Tile | None]  # for each of those
    places: NDArray[np.integer]  # [y, x]: the index in `palette`


@dataclass
class ObjectLayer(Layer):
    objects: list[MapObject]


@dataclass
class TiledMap:
    layout: Layout
    is_infinite: bool
    properties: Properties
    layers: list[TileLayer | ObjectLayer] = field(default_factory=list)  # from the bottom up
    tileset_names: list[str] = field(default_factory=list)
    notes: list[Any] = field(default_factory=list)
