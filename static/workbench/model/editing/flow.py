"""A map's flow field, which the worker lays over each pane."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore import Scene
from pathcore.core.slices import Slices
from pathcore.world.movement import GRAPH_OPTIONS


class Field(NamedTuple):
    costs: NDArray[np.float32]
    directions: NDArray[np.int8]


def flow_field(scene: Scene, options: dict[str, Any]) -> Slices[Field]:
    from pathcore.api.field import field_slices

    of_steps = {name: options[name] for name in GRAPH_OPTIONS if name in options}
    field = yield from field_slices(scene.grid, scene.goals, **of_steps)
    return Field(field.costs.astype("f4"), field.directions)
