"""The swap rule of PIBT (Okumura, 2023): how two units get past each other in a corridor.

Pushing only drives the other unit further in. So one backs out to a junction, pulling the other
after it, and there they change places.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

Successors = Callable[[int], Sequence[tuple[int, float]]]


class Distances(Protocol):
    """By cell: what the way from there to one unit's goal costs."""

    def __getitem__(self, cell: int, /) -> float: ...


class Corridors:
    def __init__(
        self,
        unit_at: Mapping[int, int],
        successors: Sequence[Successors],
        distances: Sequence[Distances],
    ) -> None:
        self._unit_at, self._successors, self._distances = unit_at, successors, distances

    def swap_partner(self, unit: int, here: int, best: int, can_push: bool) -> int | None:
        """The unit that this one must change places with before it steps to `best`, if any."""
        if best == here or len(self._ways_on(unit, here, best)) > 1:
            return None
        unit_at = self._unit_at
        partner: int | None
        if can_push and self._must_swap(unit, unit_at[best], here, best):
            partner = unit_at[best]
        else:
            beside = (cell for cell, _ in self._successors[unit](here) if cell != best)
            behind = (unit_at[cell] for cell in beside if cell in unit_at)
            partner = next((u for u in behind if self._must_swap(u, unit, here, best)), None)
        return partner if partner is not None and self._has_junction(unit, best, here) else None

    def _must_swap(self, pusher: int, pushed: int, behind: int, ahead: int) -> bool:
        """Whether pushing along a corridor would end with the two in the wrong order."""
        pushers, others = self._distances[pusher], self._distances[pushed]
        if pushers is others:  # with one goal between them, either order will do
            return False
        while pushers[ahead] < pushers[behind]:
            ways = self._ways_on(pusher, behind, ahead)
            if len(ways) > 1:
                return False
            if not ways:
                break
            behind, ahead = ahead, ways[0]
        is_in_the_way = pushers[behind] == 0 or pushers[ahead] < pushers[behind]
        return is_in_the_way and others[behind] <= others[ahead]

    def _has_junction(self, unit: int, behind: int, ahead: int) -> bool:
        passed = {behind}
        while len(ways := self._ways_on(unit, behind, ahead)) == 1 and ahead not in passed:
            passed.add(ahead)
            behind, ahead = ahead, ways[0]
        return len(ways) > 1

    def _ways_on(self, unit: int, behind: int, cell: int) -> list[int]:
        """The steps from a cell, except back and into a dead end where a unit is at its goal."""
        unit_at, distances, successors = self._unit_at, self._distances, self._successors[unit]
        return [
            way
            for way, _ in successors(cell)
            if way != behind
            and (way not in unit_at or distances[unit_at[way]][way] or len(successors(way)) > 1)
        ]
