"""Many units walking down distance fields, a frame at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.api.field import STEP_OF_DIRECTION, THROUGH_PORTAL, DistanceField
from pathcore.errors import InputError
from pathcore.limits import MAX_SIDE
from pathcore.tactics.many.checks import check_apart, check_on_map
from pathcore.tactics.many.traffic import Traffic
from pathcore.world.cells import one_or_many, whole_cell
from pathcore.world.rules import centre, checked_tiling
from pathcore.world.terrain import BLOCKED, checked_amount

Rows = NDArray[np.intp]  # a row a unit: x, y
Mask = NDArray[np.bool_]  # an entry a unit

_FIELD_OR_NONE = DistanceField, type(None)


class Crowd:
    """Each unit is on its way from `came_from` to `heading_for`, and is drawn at `positions`.

    Give `advance` another field at any time, or edit the map, and each turns at its next cell.
    With `avoid`, units never share a cell: they queue at doors and give way in corridors. They
    then move in step, `speed` steps a second.

    >>> from pathcore import Grid, distance_field
    >>> grid = Grid.from_text(".....\\n##.##")
    >>> crowd = Crowd([(0, 0), (4, 0)], avoid=True)
    >>> crowd.advance(9, [distance_field(grid, (4, 0)), distance_field(grid, (0, 0))]).tolist()
    [[4.0, 0.0], [0.0, 0.0]]
    """

    def __init__(
        self, cells: ArrayLike, speed: ArrayLike = 4.0, tiling: str = "square", avoid: bool = False
    ) -> None:
        """`speed` is one for all or, unless they `avoid` each other, one for each."""
        self.tiling, self.avoid = checked_tiling(tiling), avoid
        self.heading_for = self._checked(_cell_rows(cells))
        self.came_from, count = self.heading_for.copy(), len(self.heading_for)
        self.speed = np.array([checked_amount(pace, "A speed") for pace in np.ravel(speed)])
        if len(self.speed) != 1 and (avoid or len(self.speed) != count):
            wanted = "Units that avoid each other move in step, so give one." * avoid
            raise InputError(
                "speeds-differ",
                "There are {speeds} speeds for {units} units. " + (wanted or "Give one for each."),
                speeds=len(self.speed),
                units=count,
            )
        self.progress = np.ones(count)  # the share of its step that each has made
        self.arrived = np.zeros(count, bool)  # at its goal, or behind others who are
        self.stranded = np.zeros(count, bool)  # with no route
        self._traffic, self._until_tick = Traffic(count), 0.0
        self._map_seen: object = None

    def __len__(self) -> int:
        return len(self.heading_for)

    @property
    def positions(self) -> NDArray[np.float64]:
        """On the plane, which for squares is the same as cells. A portal is passed at a stroke."""
        before, after = self._centres(self.came_from), self._centres(self.heading_for)
        share = np.where(self._in_portal(), self.progress.round(), self.progress)[:, None]
        positions: NDArray[np.float64] = after - (after - before) * (1 - share)
        return positions

    def advance(
        self,
        seconds: float,
        field: DistanceField | Sequence[DistanceField | None] | NDArray[np.int8],
    ) -> NDArray[np.float64]:
        """Move everyone down a distance field, and give their positions.

        With `avoid`, `field` may be a list with one for each unit, or None for a unit that only
        gives way. Without, it may be a field's `directions`.
        """
        steps = self.speed * checked_amount(seconds, "The time")
        if self.avoid:
            fields = self._one_each(field)
            self._turn_back_from_walls(fields)
            self._take_turns(float(steps[0]), fields)
        elif isinstance(field, DistanceField):
            self._turn_back_from_walls([field] * len(self))
            self._stream(steps, field.directions, field)
        elif isinstance(field, np.ndarray):
            self._stream(steps, field, None)
        else:
            raise InputError("one-field", "Give one distance field, or make it Crowd(avoid=True).")
        return self.positions

    def place(self, which: Mask, cells: ArrayLike) -> None:
        """Put the chosen units down on new cells."""
        heading_for = self.heading_for.copy()
        heading_for[which] = _cell_rows(cells)
        self.heading_for = self._checked(heading_for)
        self.came_from[which], self.progress[which] = heading_for[which], 1
        self.arrived[which] = self.stranded[which] = False

    def add(self, cells: ArrayLike) -> None:
        """Put new units down, after the others."""
        rows, count = _cell_rows(cells), len(self)
        self._checked(np.vstack([self.heading_for, rows]))
        if not count:
            vars(self).update(vars(Crowd(rows, self.speed[:1], self.tiling, self.avoid)))
            return
        self._select(np.concatenate([np.arange(count), np.full(len(rows), count - 1)]))
        self.place(np.arange(len(self)) >= count, rows)

    def remove(self, which: Mask) -> None:
        """Take the chosen units off the map. The others keep their order."""
        self._select(np.delete(np.arange(len(self)), which))

    def _select(self, units: NDArray[Any]) -> None:
        self.came_from, self.heading_for = self.came_from[units], self.heading_for[units]
        self.arrived, self.stranded = self.arrived[units], self.stranded[units]
        self.progress = self.progress[units]
        if len(self.speed) > 1 and len(units):
            self.speed = self.speed[units]
        self._traffic.select(units.tolist())

    def _turn_back_from_walls(self, fields: Sequence[DistanceField | None]) -> None:
        """A unit whose next cell has been blocked is put back, and so is any that follows it."""
        graph = next((field.by_index()[0] for field in fields if field), None)
        if graph is None or self._map_seen is graph:
            return
        check_on_map(self.heading_for, graph.width, graph.height)
        self._map_seen = graph
        ahead, behind = (
            [(x, y) for x, y in rows.tolist()] for rows in (self.heading_for, self.came_from)
        )
        heading_to = {cell: unit for unit, cell in enumerate(ahead)} if self.avoid else {}
        for first in np.flatnonzero(self.progress < 1).tolist():
            own = field.by_index()[0] if (field := fields[first]) else graph
            unit = first if own.cost_at(own.index(ahead[first])) == BLOCKED else None
            while unit is not None and ahead[unit] != behind[unit]:
                self.heading_for[unit] = ahead[unit] = behind[unit]
                unit = heading_to.get(behind[unit])

    def _stream(
        self, steps: NDArray[np.float64], directions: NDArray[np.int8], field: DistanceField | None
    ) -> None:
        """All at once with numpy, each at its own speed in every direction."""
        check_on_map(self.heading_for, *directions.shape[::-1])
        left = np.zeros(len(self)) + steps
        while (left > 0).any():
            gaps = self._centres(self.heading_for) - self._centres(self.came_from)
            lengths = np.where(self._in_portal(), 1, np.hypot(*gaps.T))
            to_go = lengths * (1 - self.progress)
            self.progress = 1 - np.maximum(to_go - left, 0) / np.maximum(lengths, 1e-12)
            onward = directions[self.heading_for[:, 1], self.heading_for[:, 0]]
            left = np.where(onward < 0, 0, np.maximum(left - to_go, 0))
            going = left > 0
            ahead = self.heading_for + STEP_OF_DIRECTION[np.where(going, onward, -1)]
            for unit in np.flatnonzero(going & (onward == THROUGH_PORTAL)):
                if field is None:
                    raise InputError("portal-ahead", "This map has portals. Give the field itself.")
                ahead[unit] = field.portal_steps[tuple(ahead[unit])]
            self.came_from[going], self.progress[going] = self.heading_for[going], 0
            self.heading_for = ahead
        xs, ys = self.heading_for.T
        if field is not None:
            self.stranded = field.costs[ys, xs] == np.inf
        self.arrived = (directions[ys, xs] < 0) & (self.progress == 1) & ~self.stranded

    def _take_turns(self, steps: float, fields: Sequence[DistanceField | None]) -> None:
        traffic = self._traffic
        until_tick = self._until_tick - steps
        while until_tick < 0:
            ahead = traffic.step(self.heading_for, fields)
            self.came_from, self.heading_for = self.heading_for.copy(), ahead
            stays = (ahead == self.came_from).all(axis=1)
            self.stranded = np.array(traffic.stranded, bool)
            self.arrived = np.array(traffic.resting, bool) & stays & ~self.stranded
            # Once all is at rest, the ticks that are left would change nothing.
            until_tick = 1.0 if all(traffic.resting) else until_tick + 1
        self._until_tick, self.progress = until_tick, np.full(len(self), 1 - until_tick)

    def _one_each(self, field: Any) -> Sequence[DistanceField | None]:
        fields = field if isinstance(field, Sequence) else [field] * len(self)
        if len(fields) != len(self) or not all(isinstance(f, _FIELD_OR_NONE) for f in fields):
            raise InputError(
                "fields-for-crowd",
                "Give the distance field itself, or a list with one for each of the {count} units.",
                count=len(self),
            )
        return fields

    def _checked(self, rows: Rows) -> Rows:
        if self.avoid:
            check_apart([(x, y) for x, y in rows.tolist()], "cell")
        return rows

    def _in_portal(self) -> Mask:
        in_portal: Mask = abs(self.heading_for - self.came_from).max(axis=1, initial=0) > 1
        return in_portal

    def _centres(self, rows: Rows) -> NDArray[np.float64]:
        return np.column_stack(centre(self.tiling, *rows.T)).astype(np.float64)


def _cell_rows(cells: ArrayLike) -> Rows:
    rows = np.array([whole_cell(cell) for cell in one_or_many(cells)], np.intp).reshape(-1, 2)
    check_on_map(rows, MAX_SIDE, MAX_SIDE)
    return rows
