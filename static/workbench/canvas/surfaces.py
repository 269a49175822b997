"""Two kinds of off-screen picture, which keep Python out of the per-cell work of a frame."""

import math
import time
from collections.abc import Callable
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray

from workbench.model.viewport import Rect, Viewport

OVERHANG = 40  # pixels that a drawing may reach beyond the map
SLOW, ZOOM_PAUSE = 0.012, 0.15  # seconds: to draw it, and after which a zoom is over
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


class KeptDrawing:
    """A drawing of the paper round the window, made again only where it is outdated or outrun."""

    def __init__(self, may_stretch: bool = False) -> None:
        """If it `may_stretch`, a slow drawing is scaled during a zoom and made again after it."""
        self._canvas = js.document.createElement("canvas")
        self._context = self._canvas.getContext("2d")
        self._key: object = None
        self._rect: Rect = (0, 0, 0, 0)
        self._scale = self._seconds = 0.0  # that it was drawn at, and that it took
        self._may_stretch, self._zoom = may_stretch, (0.0, 0.0)  # the latest scale, and since when
        self.is_stretched = False

    def draw(
        self,
        context: Any,
        camera: Viewport,
        key: object,
        paint: Callable[[Any, Rect], None],
        outdated: Rect | None = None,
    ) -> None:
        """`paint(context, rect)` draws on paper. `key` stands for all that it depends on, but for
        changes within the `outdated` part."""
        density, now = js.devicePixelRatio, time.monotonic()
        key = key, camera.style, density
        if camera.scale != self._zoom[0]:
            self._zoom = camera.scale, now
        is_zooming = camera.scale != self._scale and now < self._zoom[1] + ZOOM_PAUSE
        is_slow = self._may_stretch and self._seconds > SLOW
        self.is_stretched = is_slow and is_zooming and key == self._key and not outdated
        is_same = key == self._key and camera.scale == self._scale
        is_inside = encloses(self._rect, _on_map(camera, 0))
        if not (self.is_stretched or (is_same and is_inside)):
            # While the key keeps changing, as in a zoom, a margin would be wasted.
            self._rect = _on_map(camera, MARGIN if is_same else 0)
            self._key, self._scale = key, camera.scale
            left, top, right, bottom = (round(side * density) for side in self._rect)
            self._canvas.width, self._canvas.height = max(right - left, 1), max(bottom - top, 1)
            self._context.setTransform(density, 0, 0, density, -left, -top)
            paint(self._context, self._rect)
            self._seconds = time.monotonic() - now
        elif outdated:
            self._repaint(outdated, paint, density)
        growth = camera.scale / self._scale / density
        left, top, right, bottom = (round(side * density) * growth for side in self._rect)
        context.drawImage(self._canvas, left, top, right - left, bottom - top)

    def _repaint(self, part: Rect, paint: Callable[[Any, Rect], None], density: float) -> None:
        inside = np.clip(part, self._rect[:2] * 2, self._rect[2:] * 2)
        left, top, right, bottom = ((inside * density).round() / density).tolist()
        area = left, top, right - left, bottom - top
        self._context.save()
        self._context.beginPath()
        self._context.rect(*area)
        self._context.clip()
        self._context.clearRect(*area)
        paint(self._context, (left, top, right, bottom))
        self._context.restore()


def encloses(outer: Rect, inner: Rect) -> bool:
    return all(inner[i] >= outer[i] and inner[i + 2] <= outer[i + 2] for i in (0, 1))


def _on_map(camera: Viewport, margin: float) -> Rect:
    window, extent = camera.window, camera.extent
    across, down = camera.width * margin, camera.height * margin
    return (
        math.floor(max(window[0] - across, extent[0] - OVERHANG)),
        math.floor(max(window[1] - down, extent[1] - OVERHANG)),
        math.ceil(min(window[2] + across, extent[2] + OVERHANG)),
        math.ceil(min(window[3] + down, extent[3] + OVERHANG)),
    )
