"""Laying pictures of one pixel a cell on the cells, whatever their shape and height.

The cells are cut into *patches*, each of which is filled from the picture in one call: a patch for
each lift, and on hexagons two, since every other line of them is clear of the next.
"""

from collections.abc import Sequence
from typing import Any

import js
import numpy as np
from pyodide.ffi import to_js

from pathcore.world.cells import Box
from pathcore.world.rules import centre
from workbench.canvas import pen
from workbench.canvas.surfaces import Bitmap, encloses
from workbench.model.editing.camera import Camera
from workbench.model.editing.sides import PITCH

MAX_HEXAGONS_CUT = 2500  # more than these are too small to miss their tips
SPARE_CELLS = 6  # round those in view, so that a pan can reuse the patches


class Tiles:
    def __init__(self) -> None:
        self._canvases = [js.document.createElement("canvas") for _ in range(2)]
        self._key: object = None
        self._relief: object = None
        self._box = Box(0, 0, 0, 0)
        self._lifts = np.zeros((0, 0))  # of the cells of the box
        self._patches: dict[tuple[float, int], Any] = {}  # paths, by lift and parity

    def draw(self, context: Any, camera: Camera, bitmaps: Sequence[Bitmap]) -> None:
        context.imageSmoothingEnabled = camera.scale * js.devicePixelRatio < 1
        is_square = camera.grid.tiling == "square"
        if not camera.is_detailed or (is_square and not camera.is_raised):
            left, top, right, bottom = camera.outline
            with pen.on_plane(context, camera):
                for bitmap in bitmaps:
                    context.drawImage(bitmap.canvas, left, top, right - left, bottom - top)
            return
        self._cut(camera)
        fills = [self._fill(context, camera, bitmaps, parity) for parity in range(2 - is_square)]
        with pen.on_plane(context, camera):
            last = 0.0
            for lift, parity in sorted(self._patches):
                context.translate(last - lift, last - lift)
                pen.fill(context, self._patches[lift, parity], fills[parity])
                last = lift

    def _cut(self, camera: Camera) -> None:
        grid, wanted, held = camera.grid, camera.cells_in(camera.window), self._box
        is_blunt = (wanted.right - wanted.left) * (wanted.bottom - wanted.top) > MAX_HEXAGONS_CUT
        key = grid, is_blunt, round(np.log2(camera.scale))
        relief = camera.is_raised and camera.relief
        is_kept = key == self._key and encloses(held, wanted)
        if is_kept and relief == self._relief:
            return
        box = held if is_kept else wanted.grown(SPARE_CELLS, grid.width, grid.height)
        ys, xs = np.mgrid[box.slices]
        lifts = camera.relief.floors(xs, ys) if camera.is_raised else np.zeros(xs.shape)
        parities = (xs if grid.tiling.startswith("flat") else ys) % 2 * (grid.tiling != "square")
        changed = lifts != self._lifts if is_kept else np.ones(lifts.shape, np.bool_)
        if not is_kept:
            self._patches, self._lifts = {}, lifts
        for lift in np.unique([lifts[changed], self._lifts[changed]]).tolist():
            for parity in range(1 + (grid.tiling != "square")):
                mask = (lifts == lift) & (parities == parity)
                self._patches[lift, parity] = pen.area(
                    grid.tiling, mask, box.left, box.top, is_blunt
                )
        self._key, self._relief, self._box, self._lifts = key, relief, box, lifts

    def _fill(self, context: Any, camera: Camera, bitmaps: Sequence[Bitmap], parity: int) -> Any:
        """The bitmaps, one over another, as a fill style on the plane."""
        grid, box = camera.grid, self._box
        # Across lines of hexagons the picture takes every other one, and is twice as coarse.
        halved = np.array([grid.tiling.startswith(name) for name in ("flat", "pointy")])
        every = 1 + halved
        first = np.array(box[:2]) // every
        canvas, size = self._canvases[parity], (np.array(box[2:]) // every - first + 1).tolist()
        if [canvas.width, canvas.height] != size:
            canvas.width, canvas.height = size
        picture = canvas.getContext("2d")
        picture.imageSmoothingEnabled = False
        place = [*(halved * (0.25 - parity / 2) - first), *((grid.width, grid.height) / every)]
        for bitmap in bitmaps:
            picture.drawImage(bitmap.canvas, *map(float, place))

        width, height = np.where(halved, 2 * PITCH, 1).tolist()
        x, y = centre(grid.tiling, *(first * every + halved * parity).tolist())
        fill = context.createPattern(canvas, "repeat")
        matrix = [width, 0, 0, height, x - width / 2, y - height / 2]
        fill.setTransform(js.DOMMatrix.new(to_js(matrix)))
        return fill
