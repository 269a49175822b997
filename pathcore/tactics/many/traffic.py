"""PIBT run live, a tick at a time, for units whose goals and map may change between ticks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from pathcore.api.field import DistanceField
from pathcore.errors import InputError
from pathcore.tactics.many.checks import check_on_map, check_one_cell_each
from pathcore.tactics.many.pibt import UNDECIDED, Tick, aged, highest_first
from pathcore.world.graph import GridGraph

OPEN_GROUND = 4  # steps from a cell: with so many, it is no corridor


class Traffic:
    def __init__(self, count: int) -> None:
        self._random = Random(0)
        self._priorities = [self._random.random() for _ in range(count)]
        # As the last tick began: whether each was as near its goal as it can get, or had no route.
        self.resting, self.stranded = [False] * count, [False] * count

    def keep(self, units: Sequence[int]) -> None:
        """Go on with these units, in this order."""
        self._priorities = [self._priorities[unit] // 1 + self._random.random() for unit in units]
        self.resting, self.stranded = [False] * len(units), [False] * len(units)

    def restart(self, units: Sequence[int]) -> None:
        """These units begin a new journey, so they go behind all who are already on their way."""
        for unit in units:
            self._priorities[unit] %= 1

    def promote(self, units: Sequence[int]) -> None:
        """These units go before all the others, until they arrive."""
        lead = math.ceil(max(self._priorities, default=0))
        for unit in units:
            self._priorities[unit] = self._priorities[unit] % 1 + lead

    def step(
        self, rows: NDArray[np.intp], fields: Sequence[DistanceField | None]
    ) -> NDArray[np.intp]:
        """Where the units are one tick later. A row of each array is a unit's x and y."""
        guides = {
            field: (*field.by_index(), field.next_index())
            for field in dict.fromkeys(fields)
            if field
        }
        if not guides:
            self.resting, self.stranded = [True] * len(rows), [False] * len(rows)
            return rows
        graph = _shared_layout({graph for graph, _, _ in guides.values()})
        check_on_map(rows, graph.width, graph.height)
        anywhere: dict[int, float] = defaultdict(float)  # with no goal, every cell is home
        idle = graph, anywhere, lambda _: None
        graphs, distances, onward = zip(*[guides[f] if f else idle for f in fields], strict=True)

        cells = ((rows + 1) @ (1, graph.stride)).tolist()
        tick = Tick(graph, cells, [own.successors for own in graphs], distances, self._random)
        wanted = [next_index(cell) or cell for next_index, cell in zip(onward, cells, strict=True)]
        self._settle(tick, wanted)
        self._priorities = aged(self._priorities, self.resting)
        for unit in highest_first(self._priorities):
            if not _goes_unhindered(tick, unit, wanted[unit], graphs[unit]):
                tick.decide(unit)
        ys, xs = np.divmod(tick.moves, graph.stride)
        return np.column_stack([xs - 1, ys - 1])

    def _settle(self, tick: Tick, wanted: list[int]) -> None:
        """Units that share a goal gather round it, and do not push each other off it for ever."""
        cells, distances, settled = tick.cells, tick.distances, tick.settled
        left = [distance[cell] for distance, cell in zip(distances, cells, strict=True)]
        for unit in sorted(range(len(left)), key=left.__getitem__):
            here = cells[unit]
            if settled.get(wanted[unit]) is distances[unit]:
                wanted[unit] = here if self.resting[unit] else tick.preferences(unit)[0]
            if wanted[unit] == here:
                settled[here] = distances[unit]
        self.resting = [cell in settled for cell in cells]
        self.stranded = [distance == math.inf for distance in left]


def _goes_unhindered(tick: Tick, unit: int, to: int, graph: GridGraph) -> bool:
    """Most units can take their field's own step, which saves ranking all the others."""
    moves, other = tick.moves, tick.unit_at.get(to)
    if moves[unit] != UNDECIDED:
        return True
    is_vacant = other is None or moves[other] != UNDECIDED
    is_plain = other == unit or (is_vacant and graph.moves[to].bit_count() >= OPEN_GROUND)
    return is_plain and tick.fix(unit, to)


def _shared_layout(graphs: set[GridGraph]) -> GridGraph:
    if len({(graph.width, graph.height, graph.tiling) for graph in graphs}) > 1:
        raise InputError("fields-differ", "The fields of one crowd must be of one map.")
    for graph in graphs:
        check_one_cell_each(graph)
    return graph
