"""Landmarks: exact costs to and from a few outlying cells, which bound all other costs.

For any landmark L, the triangle inequality says that the route from a cell to the goal costs
at least cost(cell, L) − cost(goal, L), and at least cost(L, goal) − cost(L, cell). Unlike a
distance formula, these bounds know about walls and swamps. `landmark_bounds.py` uses them.

They stay true when steps get costlier. When a step gets cheaper, as when a door opens, each bound
is lowered by the most that the step could save: its slack.
"""

import math
from collections.abc import Iterable
from copy import copy

import numpy as np
from numpy.typing import NDArray

from pathcore.core.components import components_of
from pathcore.core.query import Slices
from pathcore.core.tables import Cache
from pathcore.fast.bands import BAND, bands, copying
from pathcore.fast.flood import Flood
from pathcore.world.graph import GridGraph

# Whole lengths for a straight and a diagonal step, so that routes which tie do so exactly.
# Their ratio is within 4e-10 of √2.
STRAIGHT, DIAGONAL = 33_461.0, 47_321.0
FARTHEST = 2**30 - 1  # units: fields stop counting here, as Python is slower on larger ints

MAX_BYTES = 256 * 2**20
MOST_EDITS_AT_ONCE = 64  # cells made cheaper: past this the landmarks are dropped
SMALL_MAP = 2**17  # cells: here a query is quick enough for the time of an edit to matter
CANDIDATES = 2048  # cells sampled when a landmark is chosen
MINOR_SHARE = 0.05  # a component with less of the map than this gets no landmarks

Fields = NDArray[np.int32]  # [landmark, cell], in units, rounded down
Slack = NDArray[np.int64]  # [0, landmark] for the costs to it, and [1, landmark] for those from it


class Landmarks:
    """`unit` is a power of two. A field counts a cost of 1 as STRAIGHT / `unit`."""

    def __init__(self, unit: float, costs_to: Fields, costs_from: Fields) -> None:
        self.unit, self.costs_to, self.costs_from = unit, costs_to, costs_from
        self.rows_to = [row.data for row in costs_to]  # the same, for Python's loops
        self.rows_from = [row.data for row in costs_from]
        self.is_rounded = False  # whether any cost was not a whole number of units
        self.edits = 0  # cells, since the first was measured
        self.shortcuts: dict[int, Slack] = {}  # by the cell that they enter
        # If all were measured on one map with no step rules: its costs, and which have fallen.
        self.measured_costs: memoryview | None = None
        self.cheaper_cells: list[int] = []

    def __len__(self) -> int:
        return len(self.rows_to)

    def __copy__(self) -> "Landmarks":
        other = object.__new__(Landmarks)
        vars(other).update(vars(self), shortcuts=dict(self.shortcuts))
        return other

    def slack(self, shortcuts: Iterable[int]) -> Slack:
        """What to take off each bound, to allow for these shortcuts and for rounding."""
        rounding = self.is_rounded * (1 + 18 * self.edits)  # a unit between any two edited cells
        slack = np.full((2, len(self)), rounding, np.int64)
        for cell in shortcuts:
            slack += self.shortcuts[cell]
        return slack

    def least_costs(self, start: int, goal: int) -> tuple[int, dict[int, int]]:
        """In units, for a route that takes no shortcut, and for one that takes each."""
        cells = np.array([start, goal, *self.shortcuts])
        # Along any route, each of these falls by no more than the route costs, plus its slack.
        falling = np.concatenate((self.costs_to.T[cells], -self.costs_from.T[cells]), axis=1)
        slack = np.ravel(self.slack(self.shortcuts))
        there = (falling[0] - slack - falling[2:]).max(axis=1, initial=0)
        onward = (falling[2:] - (falling[1] + slack)).max(axis=1, initial=0)
        through = dict(zip(self.shortcuts, (there + onward).tolist(), strict=True))
        return int((falling[0] - falling[1]).max()), through


# An edit changes only the fields' values at cells that had none.
LANDMARKS = Cache[Landmarks](never_changed=True)
# Those of heuristic="landmarks", which must not depend on what was asked or edited before.
_UNEDITED = Cache[Landmarks](never_changed=True)


def full_count(graph: GridGraph, fields: int = 24) -> int:
    """How many landmarks have about this many fields, or as many as suit the size of the map.

    Each has two, or one where the way there costs the same as the way back.
    """
    fields = min(fields, MAX_BYTES // (4 * graph.area), 2 + graph.area // 64)
    return fields if is_symmetric(graph) else fields // 2


def is_symmetric(graph: GridGraph) -> bool:
    return graph.is_uniform and not graph.has_slopes and graph.is_reversible


def lengths_for(graph: GridGraph) -> tuple[float, float]:
    if graph.has_diagonal_cost:
        return STRAIGHT, STRAIGHT * graph.lengths[1]
    return STRAIGHT, STRAIGHT if graph.is_hex else DIAGONAL


def known_landmarks(graph: GridGraph) -> Landmarks | None:
    """The graph's landmarks, if it has any that can be brought up to date cheaply."""
    if table := LANDMARKS.get(graph):
        return table
    if (stale := LANDMARKS.take(graph)) is None:
        return None
    table, changed = copy(stale.table), graph.changed_since(stale.version)  # it may still be in use
    is_cheaper = graph.cheapened_at > stale.version
    table.edits += graph.area if changed is None else len(changed)
    if changed is None or len(changed) > MOST_EDITS_AT_ONCE:
        return None if is_cheaper else LANDMARKS.put(graph, table)
    if measured := table.measured_costs:
        edited = {*table.cheaper_cells, *changed}
        table.cheaper_cells = [cell for cell in edited if graph.cost[cell] < measured[cell]]
    if measured and not table.cheaper_cells and not graph.has_step_rules:
        table.shortcuts = {}  # as when a door is back as it was
    elif is_cheaper or table.shortcuts:
        _find_shortcuts(graph, table, changed, is_cheaper)
    return LANDMARKS.put(graph, table)


def _find_shortcuts(
    graph: GridGraph, table: Landmarks, changed: list[int], is_cheaper: bool
) -> None:
    """Note by how much the steps round these cells now beat what the fields say."""
    to, back, scale = table.costs_to, table.costs_from, STRAIGHT / table.unit
    cells = {cell + offset for cell in changed for offset in (0, *graph.offsets)}
    cells.update(end for cell in changed for end, _ in graph.portals_from.get(cell, ()))
    if is_cheaper:
        for cell in changed:
            if FARTHEST in (table.rows_to[0][cell], table.rows_to[-1][cell]):  # it was a wall
                _fill_in(to, cell, graph.successors(cell), scale)
                if back is not to:
                    _fill_in(back, cell, graph.predecessors(cell), scale)
    else:
        cells &= table.shortcuts.keys()

    steps_in = [(start, cell, cost) for cell in cells for start, cost in graph.predecessors(cell)]
    for cell in cells & table.shortcuts.keys():
        del table.shortcuts[cell]
    if not steps_in:
        return
    starts, ends, costs = zip(*steps_in, strict=True)
    both_ends = np.array((starts, ends))
    values = to.T[both_ends]  # [start or end, step, landmark]
    falls = values[0] - values[1]
    if back is not to:
        values = back.T[both_ends]
    savings = np.array((falls, values[1] - values[0])) - np.array(costs)[:, None] * scale
    for step in (savings.max(axis=(0, 2)) > table.is_rounded).nonzero()[0].tolist():
        saving = np.ceil(savings[:, step]).astype(np.int64)
        table.shortcuts[ends[step]] = np.maximum(saving, table.shortcuts.get(ends[step], 0))


def _fill_in(fields: Fields, cell: int, steps: list[tuple[int, float]], scale: float) -> None:
    """Give a cell the values that its neighbours imply. These need the least slack."""
    if steps:
        ends, costs = zip(*steps, strict=True)
        through = fields.take(ends, axis=1) + np.array(costs) * scale
        fields[:, cell] = through.min(axis=1, initial=FARTHEST)


def build_landmarks(graph: GridGraph, count: int) -> Slices[Landmarks | None]:
    """`count` landmarks, all measured on the graph as it is now."""
    table = _UNEDITED.get(graph)
    return add_landmarks(graph, table, count - len(table or ()), cache=_UNEDITED)


def add_landmarks(
    graph: GridGraph,
    table: Landmarks | None,
    count: int,
    dropped: int | None = None,
    cache: Cache[Landmarks] = LANDMARKS,
) -> Slices[Landmarks | None]:
    """Add to a table, less one that is `dropped`. Each is kept as soon as it is measured.

    Searches may be reading the table, so its fields are copied.
    """
    if count <= 0 or not graph.passable_count:
        return table
    kept = [row for row in range(len(table or ())) if row != dropped]
    shape = len(kept) + count, graph.area
    to = np.empty(shape, np.int32)
    is_shared = is_symmetric(graph) and not (table and table.costs_from is not table.costs_to)
    back = to if is_shared else np.empty(shape, np.int32)
    table = table or Landmarks(0.0, to[:0], back[:0])
    for new, old in ((to, table.costs_to), (back, table.costs_from))[: 2 - is_shared]:
        for place, row in enumerate(kept):
            yield from copying(old[row], new[place])
    shortcuts = {cell: slack[:, kept] for cell, slack in table.shortcuts.items()}
    measured = None
    if not table.edits and not graph.has_step_rules and graph.area < SMALL_MAP:
        measured = table.measured_costs or (
            (yield from copying(graph.cost_array.ravel(), np.empty(graph.area))).data
        )

    candidates = yield from _candidates(graph)
    for row in range(len(kept), len(to)):
        sources = _outlying_cells(graph, candidates, to[:row])
        unit, is_rounded = table.unit, table.is_rounded
        for fields, outward in ((to, False), (back, True))[: 2 - is_shared]:
            flood = Flood(graph, outward, lengths_for(graph))
            yield from flood.begin(sources)
            yield from flood.run()
            unit = unit or _unit_for(flood.costs[np.concatenate(candidates)])
            for band in bands(graph.area):
                costs = np.minimum(flood.costs[band], FARTHEST * unit) / unit
                fields[row, band] = costs
                is_rounded = is_rounded or not np.array_equal(fields[row, band], costs)
                yield
        shortcuts = {cell: np.pad(slack, ((0, 0), (0, 1))) for cell, slack in shortcuts.items()}
        shortcuts = {cell: slack for cell, slack in shortcuts.items() if slack.any()}
        costs_to = to[: row + 1]
        costs_from = costs_to if is_shared else back[: row + 1]
        table, edits = Landmarks(unit, costs_to, costs_from), table.edits
        table.is_rounded, table.edits, table.shortcuts = is_rounded, edits, shortcuts
        table.measured_costs = measured
        cache.put(graph, table)
    return table


def _unit_for(sample: NDArray[np.float64]) -> float:
    """The finest unit that counts well past nine cells in ten. A few costly ones are cut off."""
    reached = np.sort(sample[sample < np.inf])
    far = float(reached[reached.size * 9 // 10]) if reached.size else 0.0
    return math.ldexp(1, max(math.frexp(far / FARTHEST * 2)[1], -900))


def _candidates(graph: GridGraph) -> Slices[list[NDArray[np.intp]]]:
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


def _outlying_cells(
    graph: GridGraph, candidates: list[NDArray[np.intp]], chosen: Fields
) -> list[int]:
    """In each component, a cell far from the landmarks so far, or at first from the middle.

    No route joins two components, so their landmarks can share one field.
    """
    sources = []
    for cells in candidates:
        if len(chosen):
            apart = chosen.take(cells, axis=1)
            score = apart.min(axis=0) * apart.mean(axis=0) ** 4  # the mean favours the rim
        else:
            rows, columns = np.divmod(cells, graph.stride)
            score = np.hypot(rows - rows.mean(), columns - columns.mean())
        sources.append(int(cells[score.argmax()]))
    return sources
