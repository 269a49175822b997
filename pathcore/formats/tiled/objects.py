"""The objects of an object layer, as outlines in pixels."""

import math
from pathlib import PureWindowsPath
from typing import Any

from pathcore.formats.tiled.geometry import Layout, Shape
from pathcore.formats.tiled.layer_data import GID_MASK
from pathcore.formats.tiled.model import MapObject
from pathcore.formats.tiled.nodes import Node, properties_of
from pathcore.formats.tiled.tilesets import Files, Tilesets
from pathcore.world.cells import Point

_CIRCLE = [(math.cos(i * math.tau / 32), math.sin(i * math.tau / 32)) for i in range(32)]


def read_object(
    node: Node, offset: Point, layout: Layout, tilesets: Tilesets, files: Files
) -> MapObject:
    properties = properties_of(node)
    if reference := node.text("template"):
        inherited: dict[str, Any] = {"name": PureWindowsPath(reference).stem}
        if template := files.open(reference, "template"):
            given = template.fields.get("object")
            original = Node(given) if given else [*template.children("objects"), Node({})][0]
            inherited, properties = original.fields, properties_of(original) | properties
            if "gid" in original:
                gid = tilesets.gid_from_template(template, original.whole("gid"))
                inherited = inherited | {"gid": gid}
        node = Node(inherited | node.fields)

    names = [node.text("name"), node.text("type"), node.text("class")]
    alignment = ""
    if gid := node.whole("gid", 0) & GID_MASK:
        names.append(tilesets.use(gid).class_name)
        alignment = tilesets.set_of(gid).node.text("objectalignment", "unspecified")
    shape = _shape(node, alignment, offset, layout)
    return MapObject(list(filter(None, names)), properties, gid, shape)


def _shape(node: Node, alignment: str, offset: Point, layout: Layout) -> Shape:
    """`alignment` is the point by which a tile object hangs, and empty for any other."""
    x, y = node.number("x", 0) + offset[0], node.number("y", 0) + offset[1]
    angle = math.radians(node.number("rotation", 0))
    cos, sin = round(math.cos(angle), 12), round(math.sin(angle), 12)

    def placed(dx: float, dy: float) -> Point:
        return x + dx * cos - dy * sin, y + dx * sin + dy * cos

    for name in ("polygon", "polyline"):
        if points := [placed(p.number("x"), p.number("y")) for p in node.children(name)]:
            return Shape("area" if name == "polygon" else "line", points, points[0])

    tile_width, tile_height = layout.tile_size
    width, height = node.number("width", 0), node.number("height", 0)
    left = top = 0.0
    if alignment and layout.orientation == "isometric":  # a picture standing on its cell's tip
        width, height = tile_width, tile_height
        left, top = -width, -height
    elif alignment:
        width, height = width or tile_width, height or tile_height
        alignment = "bottomleft" if alignment == "unspecified" else alignment
        left = -width * (0 if "left" in alignment else 1 if "right" in alignment else 0.5)
        top = -height * (0 if "top" in alignment else 1 if "bottom" in alignment else 0.5)
    elif node.flag("point") or not (width or height):
        return Shape("point", [(x, y)], (x, y))

    # A marker larger than a cell stands in its first cell, and a tall picture on its feet.
    inset = min(height, tile_height) / 2
    spot = placed(left + min(width, tile_width) / 2, top + (height - inset if alignment else inset))
    unit = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
    outline = [
        placed(left + width * (1 + dx) / 2, top + height * (1 + dy) / 2)
        for dx, dy in (_CIRCLE if node.flag("ellipse") else unit)
    ]
    return Shape("area", outline, spot)
