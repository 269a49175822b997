"""Between a world and pixels.

Three spaces: the *plane*, on which the world is laid out; the *paper*, which is the plane scaled to
pixels; and the *screen*, which is the paper shifted by panning. What is drawn on paper can be kept
while the user pans.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Point

Rect = tuple[float, float, float, float]  # left, top, right, bottom

MARGIN = 48  # pixels round a fitted world at the most, on both sides together


class Viewport(ABC):
    closest = closest_fit = 120.0  # the largest scale, and the largest that fitting chooses

    def __init__(self) -> None:
        self.width = self.height = 1.0  # of one pane, in CSS pixels
        self.scale, self.x, self.y = 1.0, 0.0, 0.0  # pixels a unit, and the paper's origin
        self.bottom_inset = 0.0  # which a fitted world keeps clear of
        self.max_margin: float = MARGIN
        self.is_fitted = True  # until the user moves it
        self._fitted_to: object = None

    @property
    @abstractmethod
    def extent(self) -> Rect:
        """The world's extent on paper."""

    @abstractmethod
    def spots(self, nodes: Any, /) -> NDArray[np.float64]:
        """On paper, a row each."""

    @property
    def style(self) -> object:
        """All that a drawing on paper depends on, beside the scale."""
        return None

    @property
    def window(self) -> Rect:
        """The part of the paper that is on screen."""
        return -self.x, -self.y, self.width - self.x, self.height - self.y

    def resize(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        if self.is_fitted and self._fitted_to != (width, height, self.bottom_inset):
            self.fit()

    def fit(self) -> None:
        self._fitted_to = self.width, self.height, self.bottom_inset
        self.scale, self.is_fitted = self._fitting_scale(), True
        left, top, right, bottom = self.extent
        self.x = round((self.width - left - right) / 2)
        self.y = round((self.height - self.bottom_inset - top - bottom) / 2)

    def zoom(self, factor: float, about: Point | None = None) -> None:
        x, y = about or (self.width / 2, self.height / 2)
        scale = min(max(self.scale * factor, self._fitting_scale() / 2), self.closest)
        growth, self.scale = scale / self.scale, scale
        self.pan((x - self.x) * (1 - growth), (y - self.y) * (1 - growth))

    def pan(self, dx: float, dy: float) -> None:
        """Move the paper, but never so far that the world leaves the middle of the screen."""
        left, top, right, bottom = self.extent
        self.x = min(max(self.x + dx, self.width / 2 - right), self.width / 2 - left)
        self.y = min(max(self.y + dy, self.height / 2 - bottom), self.height / 2 - top)
        self.is_fitted = False

    def reveal(self, node: Any) -> None:
        """Pan just enough to bring a node into view."""
        x, y = self.spots([node])[0].tolist()
        left, top, right, bottom = self.window
        if not (left < x < right and top < y < bottom):
            room = min(self.scale * 2, self.width / 3)
            self.pan(
                max(left + room - x, 0) + min(right - room - x, 0),
                max(top + room - y, 0) + min(bottom - room - y, 0),
            )

    def _room(self) -> Point:
        """How many times the world, as it is drawn now, fits across the pane and down it."""
        left, top, right, bottom = self.extent
        margin = min(self.max_margin, 0.04 * min(self.width, self.height) + 4)
        return (
            (self.width - margin) / (right - left),
            (self.height - self.bottom_inset - margin) / (bottom - top),
        )

    def _fitting_scale(self) -> float:
        return min(max(round(self.scale * min(self._room()), 6), 0.01), self.closest_fit)
