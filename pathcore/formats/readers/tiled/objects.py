"""The outlines of objects and of tiles' collision shapes, placed as Tiled draws them."""

import math
from typing import Any

import numpy as np

from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.shapes import Points, Shape
from pathcore.formats.readers.tiled.geometry import Layout
from pathcore.formats.readers.tiled.model import Tile
from pathcore.world.cells import Point

FLIPS_X, FLIPS_Y, SWAPS_AXES = 1 << 31, 1 << 30, 1 << 29  # bits of a gid
_SQUARE = np.array([[0.0, 0.0], [1, 0], [1, 1], [0, 1]])
_ANGLES = (np.arange(32) + 0.5) * math.tau / 32
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / math.cos(math.pi / 32) ** 0.5


def plain_shape(node: Node, layout: Layout) -> tuple[Shape, Points]:
    """An object without a picture, and the spot at which it stands."""
    size = np.array([node.number("width", 0), node.number("height", 0)])
    corners = node.children("polygon") or node.children("polyline")
    is_closed = len(corners) > 2 and "polygon" in node if corners else bool(size.all())
    if corners:
        points = np.array([(corner.number("x"), corner.number("y")) for corner in corners])
    elif node.flag("point") or not size.any():
        points, is_closed = np.zeros((1, 2)), False
    elif not is_closed:
        points = _SQUARE[::2] * size
    elif node.flag("ellipse"):
        points = (_CIRCLE + 1) * size / 2
    elif node.flag("capsule"):
        radius = abs(size).min() / 2
        points = _CIRCLE * radius + np.sign(_CIRCLE) * (abs(size) / 2 - radius) + size / 2
    else:
        points = _SQUARE * size
    # A marker larger than a cell stands in its first cell.
    spot = np.minimum(size, layout.cell_size) / 2 if is_closed and not corners else points[0]
    placed = _placed(np.vstack([points, spot]) @ layout.to_screen, node, layout)
    return Shape(placed[:-1], is_closed), placed[-1]


def tile_object(node: Node, tile: Tile, gid: int, layout: Layout) -> tuple[list[Shape], Points]:
    """A tile object's collision shapes or else its outline, and the spot at which it stands."""
    given = node.number("width", 0), node.number("height", 0)
    own = tile.size or (given if all(given) else tile.usual_size)
    size = np.array([given[0] or own[0], given[1] or own[1]])
    is_upright = layout.orientation == "isometric"
    usual = "bottom" if is_upright else "bottomleft"
    alignment = usual if tile.alignment == "unspecified" else tile.alignment
    hangs_by = (
        0 if "left" in alignment else 1 if "right" in alignment else 0.5,
        0 if "top" in alignment else 1 if "bottom" in alignment else 0.5,
    )
    scale = size / own
    corner = scale * tile.offset - size * hangs_by

    # A tall picture stands on its feet, and in a side view takes up only the cell there.
    inset = np.minimum(size, (layout.tile_width, layout.tile_height)) / 2
    foot = corner + np.array([size[0] / 2 if is_upright else inset[0], size[1] - inset[1]])
    if tile.shapes:
        shapes = [
            Shape(corner + scale * _flipped(p, own, gid), closed) for p, closed in tile.shapes
        ]
    elif is_upright or layout.is_staggered:
        shapes = [Shape(foot + (_SQUARE - 0.5) * inset / 4, True)]
    else:
        shapes = [Shape(corner + _SQUARE * size, True)]
    placed = [Shape(_placed(points, node, layout), closed) for points, closed in shapes]
    return placed, _placed(foot, node, layout)


def shapes_in_cell(tile: Tile, gid: int, layout: Layout) -> list[Shape]:
    """A tile's collision shapes, in pixels from the centre of the cell that it is painted in.

    Its picture's bottom left is at the cell's, so a large one reaches up and to the right.
    """
    size = tile.size or tile.usual_size
    on_screen = layout.cell_size if layout.is_staggered else (layout.tile_width, layout.tile_height)
    cell_corner = np.array([-0.5, 0.5]) * on_screen
    if layout.orientation == "oblique":
        cell_corner = cell_corner @ layout.to_screen
    height = size[0] if gid & SWAPS_AXES else size[1]
    corner = cell_corner + tile.offset - np.array([0, height])
    return [
        Shape((corner + _flipped(points, size, gid)) @ layout.from_screen, is_closed)
        for points, is_closed in tile.shapes
    ]


def _flipped(points: Points, size: Point, gid: int) -> Points:
    if gid & SWAPS_AXES:
        points, size = points[:, ::-1], size[::-1]
    return np.where([bool(gid & FLIPS_X), bool(gid & FLIPS_Y)], size - points, points)


def _placed(on_screen: Points, node: Node, layout: Layout) -> Any:
    """The map's pixels for points given from an object's position, which turn on the screen."""
    angle = math.radians(node.number("rotation", 0))
    cos, sin = round(math.cos(angle), 12), round(math.sin(angle), 12)
    turned = on_screen @ np.array([[cos, sin], [-sin, cos]]) @ layout.from_screen
    return turned.round(6) + np.array([node.number("x", 0), node.number("y", 0)])
