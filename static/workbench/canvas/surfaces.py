"""Two kinds of off-screen picture, which keep Python out of the per-cell work of a frame."""

import math
from collections.abc import Callable
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray

from workbench.model.editing.camera import Camera, Rect

OVERHANG = 40  # pixels that a drawing may reach beyond the map
MARGIN = 0.25  # of the window, drawn beyond each of its sides so that a pan can reuse it


class Bitmap:
    """One pixel a cell. The canvas scales and skews it."""

    def __init__(self) -> None:
        self.canvas = js.document.createElement("canvas")
        self._context = self.canvas.getContext("2d")
        self._image: Any = None
        self._image_shape = self._shape = (0, 0)

    def show(self, pixels: NDArray[np.uint32]) -> None:
        height, width = pixels.shape
        if self._shape != (height, width):
            self.canvas.width, self.canvas.height, self._shape = width, height, (height, width)
        self.patch(pixels, 0, 0)

    def patch(self, pixels: NDArray[np.uint32], left: int, top: int) -> None:
        height, width = pixels.shape
        if self._image_shape != (height, width):
            self._image, self._image_shape = js.ImageData.new(width, height), (height, width)
        self._image.data.assign(np.ascontiguousarray(pixels).view(np.uint8).reshape(-1))
        self._context.putImageData(self._image, left, top)


class Sheet:
    """A drawing of the paper round the window, made again only when it is outdated or outrun."""

    def __init__(self) -> None:
        self._canvas = js.document.createElement("canvas")
        self._context = self._canvas.getContext("2d")
        self._key: object = None
        self._rect: Rect = (0, 0, 0, 0)

    def draw(
        self, context: Any, camera: Camera, key: object, paint: Callable[[Any, Rect], None]
    ) -> None:
        """`paint(context, rect)` draws on paper; `key` stands for all that it depends on."""
        density = js.devicePixelRatio
        key = key, camera.view, density
        wanted, held = _on_map(camera.window, camera, 0), self._rect
        is_inside = all(wanted[i] >= held[i] and wanted[i + 2] <= held[i + 2] for i in (0, 1))
        if key != self._key or not is_inside:
            # While the key keeps changing, as in a stroke or a zoom, a margin would be wasted.
            self._rect = _on_map(camera.window, camera, MARGIN if key == self._key else 0)
            self._key = key
            left, top, right, bottom = (round(side * density) for side in self._rect)
            self._canvas.width, self._canvas.height = max(right - left, 1), max(bottom - top, 1)
            self._context.setTransform(density, 0, 0, density, -left, -top)
            paint(self._context, self._rect)
        left, top, right, bottom = (round(side * density) / density for side in self._rect)
        context.drawImage(self._canvas, left, top, right - left, bottom - top)


def _on_map(window: Rect, camera: Camera, margin: float) -> Rect:
    extent, across, down = camera.extent, camera.width * margin, camera.height * margin
    return (
        math.floor(max(window[0] - across, extent[0] - OVERHANG)),
        math.floor(max(window[1] - down, extent[1] - OVERHANG)),
        math.ceil(min(window[2] + across, extent[2] + OVERHANG)),
        math.ceil(min(window[3] + down, extent[3] + OVERHANG)),
    )
