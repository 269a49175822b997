"""PIBT, priority inheritance with backtracking: everyone's next step, with no collisions.

In order of priority, each unit claims its best free neighbour. A unit that stands there inherits
the priority and must move first; if it cannot, the claim is taken back and the next is tried
(Okumura et al., 2022). Alone, that jams in a corridor: `corridors.py` has the way out.

Units are numbers, and cells are the graph's indices.
"""

import math
from collections.abc import Iterable, Sequence
from random import Random

from pathcore.tactics.many.corridors import Corridors, Distances, Successors
from pathcore.world.graph import GridGraph

Choice = tuple[int, float, float, int]  # its kind, the cost from there, a tie-break, the cell

TOWARDS, WAIT, AWAY = range(3)
UNDECIDED = 0  # a cell of the graph's frame, where no unit can be
LONGEST_PUSH = 200  # units in a row: keeps well inside Python's limit on recursion


class Tick:
    """The choice of one step for every unit. `moves[unit]` is where it goes."""

    def __init__(
        self,
        graph: GridGraph,
        cells: Sequence[int],
        successors: Sequence[Successors],
        distances: Sequence[Distances],
        random: Random,
    ) -> None:
        self.cells, self.distances, self.successors = cells, distances, successors
        self.moves = [UNDECIDED] * len(cells)
        self.unit_at = {cell: unit for unit, cell in enumerate(cells)}
        self.settled: dict[int, Distances] = {}  # where units have come to rest, with their goals
        self._claimed: set[int] = set()
        self._ranked: dict[int, list[Choice]] = {}
        self._corridors = Corridors(self.unit_at, successors, distances)
        self._random = random.random
        # For each diagonal step, the offset along its row: the corner that it passes.
        offsets = () if graph.is_hex else graph.offsets[1::2]
        self._corners = dict(zip(offsets, (1, 1, -1, -1), strict=False))

    def fix(self, unit: int, to: int) -> bool:
        """Decide on this very move, unless it collides with one decided before. Says which."""
        if is_free := self._is_free(unit, to):
            self._claim(unit, to)
        return is_free

    def decide(self, unit: int) -> bool:
        """Decide a unit's move, unless that is done. Only a fixed move can leave it with none."""
        return self.moves[unit] != UNDECIDED or self._move(unit)

    def preferences(self, unit: int) -> list[int]:
        """Steps towards the goal, the cheapest way first; then waiting; then steps away."""
        return [choice[-1] for choice in self.ranked(unit)]

    def ranked(self, unit: int) -> list[Choice]:
        if unit in self._ranked:
            return self._ranked[unit]
        here, distance, random = self.cells[unit], self.distances[unit], self._random
        now, unit_at = distance[here], self.unit_at
        ranked = self._ranked[unit] = [(WAIT, now, 0.0, here)]
        for cell, step_cost in self.successors[unit](here):
            left = distance[cell]
            if left < now and self.settled.get(cell) is not distance:
                ranked.append((TOWARDS, step_cost + left, (cell in unit_at) + random(), cell))
            elif left < math.inf or now == math.inf:  # never off a ledge with no way back
                ranked.append((AWAY, left, (cell in unit_at) + random(), cell))
        ranked.sort()
        return ranked

    def _giving_way(self, unit: int, other: int, order: int = 1) -> list[int]:
        """The unit's preferences, or their reverse. Ties go to a step out of the other's way."""
        distance = self.distances[other]
        here = distance[self.cells[unit]]
        ranked = sorted(
            (order * kind, order * cost, distance[cell] < here, tie, cell)
            for kind, cost, tie, cell in self.ranked(unit)
        )
        return [choice[-1] for choice in ranked]

    def _move(self, unit: int, pusher: int | None = None, depth: int = 0) -> bool:
        here, moves = self.cells[unit], self.moves
        choices = self.preferences(unit) if pusher is None else self._giving_way(unit, pusher)
        ahead = self.unit_at.get(choices[0])
        can_push = ahead is not None and moves[ahead] == UNDECIDED
        partner = self._corridors.swap_partner(unit, here, choices[0], can_push)
        if partner is not None:  # back out, with the partner following
            choices = self._giving_way(unit, partner, order=-1)
        for to in choices if depth < LONGEST_PUSH else ():
            if not self._is_free(unit, to):
                continue
            self._claim(unit, to)
            other = self.unit_at.get(to, unit)
            if moves[other] == UNDECIDED and not self._move(other, unit, depth + 1):
                continue  # the other unit stays, and has claimed its own cell
            if partner is not None and to == choices[0]:
                self._pull(partner, here)
            return True
        self._claim(unit, here)
        return False

    def _claim(self, unit: int, cell: int) -> None:
        self.moves[unit] = cell
        self._claimed.add(cell)

    def _is_free(self, unit: int, to: int) -> bool:
        """Whether the step shares no cell, swaps with nobody, and crosses no other diagonal."""
        here = self.cells[unit]
        if to in self._claimed or (to in self.unit_at and self._goes(to, here)):
            return False
        if side := self._corners.get(to - here):
            one, other = here + side, to - side
            return not (self._goes(one, other) or self._goes(other, one))
        return True

    def _goes(self, cell: int, to: int) -> bool:
        unit = self.unit_at.get(cell)
        return unit is not None and self.moves[unit] == to

    def _pull(self, unit: int, to: int) -> None:
        if self.moves[unit] == UNDECIDED and to in self.preferences(unit):
            self.fix(unit, to)


def aged(priorities: Sequence[float], has_arrived: Iterable[bool]) -> list[float]:
    """Priority grows by 1 each tick until a unit arrives. Its fraction stays, to break ties."""
    return [
        priority % 1 if arrived else priority + 1
        for priority, arrived in zip(priorities, has_arrived, strict=True)
    ]


def highest_first(priorities: Sequence[float]) -> list[int]:
    return sorted(range(len(priorities)), key=priorities.__getitem__, reverse=True)
