"""A tile of a tileset: its labels, its picture, and its collision shapes as Tiled draws them."""

from typing import Any

import numpy as np

from pathcore.formats.mapping.features import Sprite
from pathcore.formats.mapping.labels import BRUSH, CLASS, Item
from pathcore.formats.mapping.vocabulary import property_key
from pathcore.formats.notes import printable
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.shapes import SQUARE, Points, Shape
from pathcore.formats.readers.tiled.geometry import Layout
from pathcore.formats.readers.tiled.outlines import placed, plain_shape
from pathcore.formats.readers.tiled.tilesets import Tileset
from pathcore.world.cells import Box, Point

FLIPS_X, FLIPS_Y, SWAPS_AXES = 1 << 31, 1 << 30, 1 << 29  # bits of a gid


class Tile(Item):
    def __init__(self, tileset: Tileset, number: int, layout: Layout) -> None:
        self._set, self._layout = tileset.node, layout
        node, wang = tileset.described.get(number, Node({})), tileset.brushes.get(number, Node({}))
        self.class_name = printable(node.text("type") or node.text("class"))
        read = tileset.project.properties_of
        old_style = Node({"properties": self._set.child("tileproperties").fields.get(str(number))})
        properties = read(wang, wang.text("class")) | tileset.properties
        properties |= read(old_style) | read(node, self.class_name)
        keys = [f"tile:{tileset.name}:{number}", *(property_key(*p) for p in properties.items())]
        super().__init__(keys=keys, properties=properties, missing_file=tileset.missing_file)
        self.add_name("class", self.class_name, CLASS)
        self.add_name("wang", brush := printable(wang.text("name")), BRUSH)

        about = self.class_name or brush
        self.label = f"Tile {number} of {tileset.name}" + (f" ({about})" if about else "")
        self._usual_size = _size(self._set, "tile") or (layout.tile_width, layout.tile_height)
        self.size: Point | None = self._usual_size  # of its picture, if the file gives it
        if "image" in node:
            self.size = _size(node) or _size(node, "image") or _size(_image(node))
        self.offset = np.array([self._set.child("tileoffset").number(axis, 0) for axis in "xy"])
        self.sprite, self._shapes = self._sprite(number, node), self._shapes_in_picture(node)
        self.has_shapes = bool(self._shapes)

    def shapes_in_cell(self, gid: int) -> list[Shape]:
        """Its collision shapes, in pixels from the centre of the cell that it is painted in.

        Its picture's bottom left is at the cell's, so a large one reaches up and to the right.
        """
        layout, own = self._layout, self.size or self._usual_size
        cell = layout.cell_size if layout.is_staggered else (layout.tile_width, layout.tile_height)
        size = np.array(cell if self._set.text("tilerendersize") == "grid" else own)
        drawn, offset = self._drawn_at(size, own, gid)
        cell_corner = np.array([-0.5, 0.5]) * cell
        if layout.orientation == "oblique":
            cell_corner = cell_corner @ layout.to_screen
        corner = cell_corner + offset - np.array([0, size[0] if gid & SWAPS_AXES else size[1]])
        return [Shape((corner + points) @ layout.from_screen, closed) for points, closed in drawn]

    def as_object(self, node: Node, gid: int) -> tuple[list[Shape], Points]:
        """A tile object's collision shapes or else its outline, and the spot at which it stands."""
        layout, given = self._layout, (node.number("width", 0), node.number("height", 0))
        own = self.size or (given if all(given) else self._usual_size)
        size = np.array([given[0] or own[0], given[1] or own[1]])
        is_upright = layout.orientation == "isometric"
        alignment = self._set.text("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if is_upright else "bottomleft"
        hangs_by = (
            0 if "left" in alignment else 1 if "right" in alignment else 0.5,
            0 if "top" in alignment else 1 if "bottom" in alignment else 0.5,
        )
        drawn, offset = self._drawn_at(size, own, gid)
        corner = offset - size * hangs_by

        # A tall picture that is seen from the side takes up only the cell at its foot.
        inset = np.minimum(size, (layout.tile_width, layout.tile_height)) / 2
        foot = np.array([size[0] / 2 if is_upright else inset[0], size[1] - inset[1]])
        is_flat = not (is_upright or layout.is_staggered)
        outline = SQUARE * size if is_flat else foot + (SQUARE - 0.5) * inset / 4
        shapes = drawn or [Shape(outline, True)]
        moved = [Shape(placed(corner + points, node, layout), closed) for points, closed in shapes]
        return moved, placed(corner + foot, node, layout)

    def _drawn_at(self, size: Points, own: Point, gid: int) -> tuple[list[Shape], Points]:
        """Its shapes and its offset, when its picture of size `own` is drawn at `size`."""
        scale: Any = size / own
        if self._set.text("fillmode") == "preserve-aspect-fit":
            scale = scale.min()
        margin = (size - scale * np.array(own)) / 2
        shapes = [Shape(_flipped(margin + scale * p, size, gid), c) for p, c in self._shapes]
        return shapes, scale * self.offset

    def _shapes_in_picture(self, node: Node) -> list[Shape]:
        """On an isometric tileset they are drawn on a diamond at the foot of the picture."""
        grid, height = self._set.child("grid"), (self.size or self._usual_size)[1]
        layout, corner = Layout("orthogonal", 1, 1), (0.0, 0.0)
        if grid.text("orientation") == "isometric" and (size := _size(grid)):
            layout, corner = Layout("isometric", *size), (size[0] / 2, height - size[1])
        shapes = (plain_shape(n, layout)[0] for n in node.child("objectgroup").children("objects"))
        return [Shape(p @ layout.to_screen + corner, closed) for p, closed in shapes if len(p) > 1]

    def _sprite(self, number: int, node: Node) -> Sprite | None:
        if source := _image(node).text("source"):
            left, top, part = node.whole("x", 0), node.whole("y", 0), _size(node)
            return Sprite(source, part and Box(left, top, left + int(part[0]), top + int(part[1])))
        image, (width, height) = _image(self._set), map(int, self._usual_size)
        margin, gap = self._set.whole("margin", 0), self._set.whole("spacing", 0)
        fitting = (image.whole("width", 0) - margin + gap) // (width + gap)
        columns = self._set.whole("columns", 0) or fitting
        if columns < 1 or not image.text("source"):
            return None
        row, column = divmod(number, columns)
        left, top = margin + column * (width + gap), margin + row * (height + gap)
        return Sprite(image.text("source"), Box(left, top, left + width, top + height))


def _flipped(points: Points, size: Points, gid: int) -> Points:
    if gid & SWAPS_AXES:
        points, size = points[:, ::-1], size[::-1]
    return np.where([bool(gid & FLIPS_X), bool(gid & FLIPS_Y)], size - points, points)


def _size(node: Node, prefix: str = "") -> Point | None:
    size = node.number(f"{prefix}width", 0), node.number(f"{prefix}height", 0)
    return size if min(size) >= 1 else None


def _image(node: Node) -> Node:
    """An element in XML, and fields of its owner in JSON."""
    source = node.fields.get("image")
    if isinstance(source, str):
        return Node({"source": source, "width": node.fields.get("imagewidth", 0)})
    return node.child("image")
