"""Landmarks: exact costs to and from a few outlying cells, which bound all other costs.

For any landmark L, the triangle inequality says that the route from a cell to the goal costs
at least cost(cell, L) − cost(goal, L), and at least cost(L, goal) − cost(L, cell). Unlike a
distance formula, these bounds know about walls and swamps. `landmark_bounds.py` uses them.

They are valid on any graph whose steps all exist, at no higher a cost, in the graph that they were
measured on. No route is cheaper here than it was there, so a bound from there holds here too.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.components import components_of
from pathcore.core.query import table_of
from pathcore.core.slices import Slices
from pathcore.fast.bands import BAND, bands
from pathcore.fast.flood import Flood
from pathcore.world.graph import GridGraph, Indices

# A straight and a diagonal step, with so few binary places that routes which tie do so exactly.
# Their ratio is within 4e-10 of √2.
STRAIGHT, DIAGONAL = 33_461 / 2**16, 47_321 / 2**16
FARTHEST = 2**30 - 1  # units: fields stop counting here, as Python is slower on larger ints

MAX_BYTES = 256 * 2**20
CANDIDATES = 2048  # cells sampled when a landmark is chosen
MINOR_SHARE = 0.05  # a component with less of the map than this gets no landmarks

Field = memoryview  # by cell, a cost in whole units, rounded down


class Landmarks(NamedTuple):
    """`unit` is a power of two. Each landmark has a field in both tuples."""

    costs_to: tuple[Field, ...] = ()
    costs_from: tuple[Field, ...] = ()
    unit: float = 2**-16
    is_rounded: bool = False  # whether any cost was not a whole number of units

    @property
    def scale(self) -> float:
        """What a field counts a cost of 1 as."""
        return STRAIGHT / self.unit


def count_with_fields(graph: GridGraph, fields: int) -> int:
    """How many landmarks have this many fields, or as many as suit the size of the map."""
    fields = min(fields, MAX_BYTES // (4 * graph.area), 2 + graph.area // 64)
    return fields // fields_of_one(graph) if graph.passable_count else 0


def fields_of_one(graph: GridGraph) -> int:
    """A landmark has two fields, or one where the way there costs the same as the way back."""
    return 1 if graph.is_uniform and not graph.has_slopes and graph.is_reversible else 2


def lengths_for(graph: GridGraph) -> tuple[float, float]:
    if graph.has_diagonal_cost:
        return STRAIGHT, STRAIGHT * graph.lengths[1]
    return STRAIGHT, STRAIGHT if graph.is_hex else DIAGONAL


def standard_landmarks(graph: GridGraph) -> Slices[Landmarks]:
    """Those of heuristic="landmarks", which do not depend on what was asked or edited before."""
    landmarks = Landmarks()
    for _ in range(count_with_fields(graph, 24)):
        landmarks = yield from with_one_more(landmarks, graph)
    return landmarks


def with_one_more(landmarks: Landmarks, graph: GridGraph) -> Slices[Landmarks]:
    """These landmarks of the graph, and another that is far from them all."""
    candidates = yield from table_of(graph, _candidates)
    sources = [_outlying_cell(graph, cells, landmarks.costs_to) for cells in candidates]
    unit, is_rounded = landmarks.unit, landmarks.is_rounded
    fields: list[Field] = []
    for outward in (False, True)[: fields_of_one(graph)]:
        flood = Flood(graph, outward, lengths_for(graph))
        yield from flood.begin(sources)  # no route joins two components, so they can share a field
        yield from flood.run()
        if not (landmarks.costs_to or fields):
            unit = _unit_for(graph, flood.costs[np.concatenate(candidates)])
        field = np.empty(graph.area, np.int32)
        for band in bands(graph.area):
            field[band] = costs = np.minimum(flood.costs[band], FARTHEST * unit) / unit
            is_rounded = is_rounded or not np.array_equal(field[band], costs)
            yield
        fields.append(field.data.toreadonly())
    return Landmarks(
        (*landmarks.costs_to, fields[0]), (*landmarks.costs_from, fields[-1]), unit, is_rounded
    )


def _unit_for(graph: GridGraph, sample: NDArray[np.float64]) -> float:
    """The finest unit that counts well past nine cells in ten. A few costly ones are cut off."""
    reached = np.sort(sample[sample < np.inf])
    far = float(reached[reached.size * 9 // 10]) if reached.size else 0.0
    cheapest_step = min([graph.cheapest, *graph.portal_steps().values()])
    unit = min(far / FARTHEST * 2, cheapest_step * 2**20)  # every step must count for something
    return math.ldexp(1, max(math.frexp(unit)[1], -900))


def _candidates(graph: GridGraph) -> Slices[list[Indices]]:
    """For each large component, a sample of its cheaper cells."""
    labels = (yield from components_of(graph)).labels
    every, samples = graph.passable_count // CANDIDATES | 1, []
    while math.gcd(every, graph.stride) > 1:  # or they would line up in a few columns
        every += 2
    for band in bands(graph.area, 2 * BAND):
        samples.append(np.flatnonzero(labels[band] != 0)[::every] + band.start)
        yield
    cells, candidates = np.concatenate(samples), []
    sizes = np.bincount(labels[cells])
    for label in np.flatnonzero(sizes >= min(cells.size * MINOR_SHARE, sizes.max())):
        inside = cells[labels[cells] == label]
        costs = graph.cost_array.take(inside)
        candidates.append(inside[costs <= np.sort(costs)[costs.size // 2]])
        yield
    return candidates


def _outlying_cell(graph: GridGraph, cells: Indices, chosen: tuple[Field, ...]) -> int:
    """The cell that is farthest from the landmarks so far, or at first from the middle."""
    if chosen:
        apart = np.array([np.asarray(field)[cells] for field in chosen])
        score = apart.min(axis=0) * apart.mean(axis=0) ** 4  # the mean favours the rim
    else:
        rows, columns = np.divmod(cells, graph.stride)
        score = np.hypot(rows - rows.mean(), columns - columns.mean())
    return int(cells[score.argmax()])
