"""A crowd that never ends: whoever arrives or is walled over sets out again from afar."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from pathcore import Crowd, distance_field
from pathcore.formats.scene import Scene

CROWD_SIZE = 200


class PageCrowd:
    report, rallying_points = "", ()

    def __init__(self, scene: Scene, touch: Callable[..., None]) -> None:
        self._random = Random(0)
        self.follow(scene)
        self.units = Crowd(self._somewhere(CROWD_SIZE), 6, scene.grid.tiling)
        self.is_sent = self.is_selected = np.zeros(CROWD_SIZE, np.bool_)

    @property
    def strides(self) -> Any:
        return self.units.heading_for, self.units.heading_for, 0.0

    def select(self, mask: Any) -> bool:
        return False

    def follow(self, scene: Scene) -> None:
        self.field = distance_field(scene.grid, scene.goals)
        self._starts = np.argwhere(self.field.costs < math.inf)[:, ::-1].tolist() or [scene.start]

    def advance(self, scene: Scene, seconds: float) -> None:
        self.units.advance(seconds, self.field.directions)
        xs, ys = self.units.heading_for.T
        if (leaving := self.field.directions[ys, xs] < 0).any():
            self.units.place(leaving, self._somewhere(int(leaving.sum())))

    def _somewhere(self, count: int) -> Any:
        return self._random.choices(self._starts, k=count)
