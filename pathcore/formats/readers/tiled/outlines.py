"""The outlines of rectangles, ellipses, polygons and lines, placed as Tiled draws them."""

import math
from typing import Any

import numpy as np

from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.shapes import SQUARE, Points, Shape
from pathcore.formats.readers.tiled.geometry import Layout

_ANGLES = (np.arange(32) + 0.5) * math.tau / 32
# Its sides touch the circle, so it holds all of an ellipse.
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / math.cos(math.pi / 32)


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
        points = SQUARE[::2] * size
    elif node.flag("ellipse"):
        points = (_CIRCLE + 1) * size / 2
    elif node.flag("capsule"):
        radius = abs(size).min() / 2
        points = _CIRCLE * radius + np.sign(_CIRCLE) * (abs(size) / 2 - radius) + size / 2
    else:
        points = SQUARE * size
    # A marker larger than a cell stands in its first cell.
    spot = np.minimum(size, layout.cell_size) / 2 if is_closed and not corners else points[0]
    moved = placed(np.vstack([points, spot]) @ layout.to_screen, node, layout)
    return Shape(moved[:-1], is_closed), moved[-1]


def placed(on_screen: Points, node: Node, layout: Layout) -> Any:
    """The map's pixels for points given from an object's position, which turn on the screen."""
    angle = math.radians(node.number("rotation", 0))
    cos, sin = round(math.cos(angle), 12), round(math.sin(angle), 12)
    turned = on_screen @ np.array([[cos, sin], [-sin, cos]]) @ layout.from_screen
    return turned.round(6) + np.array([node.number("x", 0), node.number("y", 0)])
