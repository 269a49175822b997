"""The next step of units that ignore each other: each goes the way that its field points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.api.field import STEP_OF_DIRECTION, THROUGH_PORTAL, DistanceField
from pathcore.errors import InputError
from pathcore.tactics.many.checks import check_on_map

Rows = NDArray[np.intp]  # a row for each unit: x, y
Mask = NDArray[np.bool_]  # an entry for each unit


class Steps(NamedTuple):
    ahead: Rows  # a unit with no step to take stays on its cell
    terrain_costs: NDArray[np.float64]  # of the cells ahead, without any extra costs
    stranded: Mask


def by_directions(directions: NDArray[np.int8], cells: Rows) -> Steps:
    """A bare array of directions knows nothing of costs, or of where a portal leads."""
    check_on_map(cells, *directions.shape[::-1])
    onward = directions[cells[:, 1], cells[:, 0]]
    if (onward == THROUGH_PORTAL).any():
        raise InputError("portal-ahead", "This map has portals. Give the field itself.")
    return Steps(cells + STEP_OF_DIRECTION[onward], np.ones(len(cells)), np.zeros(len(cells), bool))


def by_one_field(field: DistanceField, cells: Rows) -> Steps:
    """As `by_own_fields`, with numpy, for the thousands of units that one field can serve."""
    graph = field.by_index()[0]
    check_on_map(cells, graph.width, graph.height)
    xs, ys = cells.T
    onward = field.directions[ys, xs]
    ahead = cells + STEP_OF_DIRECTION[onward]
    for unit in np.flatnonzero(onward == THROUGH_PORTAL):
        ahead[unit] = field.next_step(tuple(cells[unit]))
    terrain_costs = graph.unframed((graph.base or graph).cost_array)[ahead[:, 1], ahead[:, 0]]
    return Steps(ahead, terrain_costs, field.costs[ys, xs] == np.inf)


def by_own_fields(fields: Sequence[DistanceField | None], cells: Rows) -> Steps:
    steps = Steps(cells.copy(), np.ones(len(cells)), np.zeros(len(cells), bool))
    for unit, (field, cell) in enumerate(zip(fields, cells.tolist(), strict=True)):
        if field is None:
            continue
        graph, costs = field.by_index()
        if ahead := field.next_step(cell):
            steps.ahead[unit] = ahead
            steps.terrain_costs[unit] = (graph.base or graph).cost_at(graph.index(ahead))
        else:
            steps.stranded[unit] = costs[graph.index(cell)] == np.inf
    return steps
