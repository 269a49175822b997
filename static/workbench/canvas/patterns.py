"""The patterns that tell terrains apart without colour, and the costs of plain cells."""

from functools import cache
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray
from pyodide.ffi import to_js

from pathcore.world.cells import Box
from pathcore.world.terrain import PLAIN
from workbench.canvas import pen
from workbench.canvas.theme import Theme
from workbench.model.editing.camera import Camera

SCALE_FOR_COSTS = 18


def paint_patterns(
    context: Any, camera: Camera, theme: Theme, box: Box, mask: NDArray[np.bool_]
) -> None:
    """On the cells of a box that `mask` picks."""
    grid, kinds = camera.grid, camera.grid.kinds[box.slices]
    for kind in np.flatnonzero(np.bincount(kinds[mask])).tolist():
        if kind != PLAIN:
            _paint_pattern(context, camera, theme.pattern_of(kind), box, mask & (kinds == kind))
        elif camera.scale >= SCALE_FOR_COSTS:
            cells = np.argwhere(mask & (kinds == PLAIN))[:, ::-1] + (box.left, box.top)
            costs = [f"{cost:.2g}" for cost in grid.costs[cells[:, 1], cells[:, 0]].tolist()]
            pen.write(context, costs, camera.spots(cells), theme.text + "80", camera.scale * 0.42)


def _paint_pattern(
    context: Any, camera: Camera, pattern: tuple[str, str], box: Box, mask: NDArray[np.bool_]
) -> None:
    if not pattern[0]:
        return
    side = min(max(round(camera.scale * js.devicePixelRatio), 8), 128)
    tile = _tile(*pattern, side)
    if camera.grid.tiling == "square" and not camera.is_isometric:
        tiled = context.createPattern(tile, "repeat")
        tiled.setTransform(js.DOMMatrix.new(to_js([1 / side, 0, 0, 1 / side, -0.5, -0.5])))
        with pen.on_plane(context, camera):
            pen.fill(context, pen.area("square", mask, box.left, box.top), tiled)
        return
    # Off the square lattice each is stamped by itself, which also keeps it upright.
    size, stamp = camera.scale * 0.8, context.drawImage
    corners = camera.spots(np.argwhere(mask)[:, ::-1] + (box.left, box.top)) - size / 2
    for x, y in corners.tolist():
        stamp(tile, x, y, size, size)


@cache
def _tile(strokes: str, ink: str, side: int) -> Any:
    canvas = js.document.createElement("canvas")
    canvas.width = canvas.height = side
    context = canvas.getContext("2d")
    context.scale(side / 24, side / 24)
    context.lineCap = context.lineJoin = "round"
    context.globalAlpha = 0.75
    pen.stroke(context, js.Path2D.new(strokes), ink, 1.5)
    return canvas
