"""Many units walking down distance fields, a frame at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.api.field import DistanceField
from pathcore.errors import InputError, UnsupportedError
from pathcore.limits import MAX_SIDE
from pathcore.tactics.many import steps
from pathcore.tactics.many.checks import check_apart, check_on_map
from pathcore.tactics.many.steps import Mask, Rows
from pathcore.tactics.many.traffic import Traffic
from pathcore.world.cells import Cell, one_or_many, whole_cell
from pathcore.world.graph import GridGraph
from pathcore.world.rules import centre, checked_tiling
from pathcore.world.terrain import BLOCKED, checked_amount

Fields = Sequence[DistanceField | None]  # one for each unit
Choice = Mask | list[int]  # of units: a mask, or their numbers
Guide = DistanceField | Fields | NDArray[np.int8]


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
        self,
        cells: ArrayLike,
        speed: ArrayLike = 4.0,
        tiling: str = "square",
        avoid: bool = False,
        *,
        slowed_by_terrain: bool = False,
    ) -> None:
        """`speed` is one for all or, unless they `avoid` each other, one for each.

        If they are `slowed_by_terrain`, a step into a cell that costs 3 takes three times as long.
        """
        self.tiling, self.avoid = checked_tiling(tiling), avoid
        self.slowed_by_terrain = slowed_by_terrain
        if avoid and slowed_by_terrain:
            raise UnsupportedError(
                "slowed-in-step",
                "Units that avoid each other move in step. Leave out {option}.",
                option="slowed_by_terrain",
            )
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
        self._step_lengths = np.ones(count)  # times the terrain's cost, if that slows them
        self._traffic, self._until_tick = Traffic(count), 0.0
        self._graphs_seen: set[GridGraph] = set()

    def __len__(self) -> int:
        return len(self.heading_for)

    @property
    def positions(self) -> NDArray[np.float64]:
        """On the plane, which for squares is the same as cells. A portal is passed at a stroke."""
        before, after = self._centres(self.came_from), self._centres(self.heading_for)
        in_portal = _is_portal(self.came_from, self.heading_for)
        share = np.where(in_portal, self.progress.round(), self.progress)[:, None]
        positions: NDArray[np.float64] = after - (after - before) * (1 - share)
        return positions

    def advance(self, seconds: float, field: Guide) -> NDArray[np.float64]:
        """Move everyone down a distance field, and give their positions.

        `field` may be a list with one for each unit, or None for a unit with nowhere to go. Units
        that neither avoid each other nor are slowed can also follow a field's `directions`.
        """
        distance = self.speed * checked_amount(seconds, "The time")
        is_bare = isinstance(field, np.ndarray) and not (self.avoid or self.slowed_by_terrain)
        fields = [] if is_bare else self._one_each(field)
        self._turn_back_from_barriers(fields)
        if self.avoid:
            self._walk_in_step(float(distance[0]), fields)
        else:
            self._walk_freely(distance, field)
        return self.positions

    def place(self, which: Choice, cells: ArrayLike) -> None:
        """Put the chosen units down on new cells."""
        units, heading_for = self._chosen(which), self.heading_for.copy()
        heading_for[units] = _cell_rows(cells)
        self.heading_for = self._checked(heading_for)
        self.came_from[units], self.progress[units] = heading_for[units], 1
        self.arrived[units] = self.stranded[units] = False
        self._traffic.restart(units)

    def give_priority(self, which: Choice) -> None:
        """The others give way to the chosen units until those arrive, if they `avoid` at all."""
        self._traffic.promote(self._chosen(which))

    def add(self, cells: ArrayLike) -> None:
        """Put new units down, after the others."""
        rows, count = _cell_rows(cells), len(self)
        self._checked(np.vstack([self.heading_for, rows]))
        if not count:
            slowed = self.slowed_by_terrain
            anew = Crowd(rows, self.speed[:1], self.tiling, self.avoid, slowed_by_terrain=slowed)
            vars(self).update(vars(anew))
            return
        self._keep(np.concatenate([np.arange(count), np.full(len(rows), count - 1)]))
        self.place(np.arange(len(self)) >= count, rows)

    def remove(self, which: Choice) -> None:
        """Take the chosen units off the map. The others keep their order."""
        self._keep(np.delete(np.arange(len(self)), which))

    def _chosen(self, which: Choice) -> list[int]:
        units: list[int] = np.arange(len(self))[which].reshape(-1).tolist()
        return units

    def _keep(self, units: NDArray[Any]) -> None:
        self.came_from, self.heading_for = self.came_from[units], self.heading_for[units]
        self.arrived, self.stranded = self.arrived[units], self.stranded[units]
        self.progress, self._step_lengths = self.progress[units], self._step_lengths[units]
        if len(self.speed) > 1 and len(units):
            self.speed = self.speed[units]
        self._traffic.keep(units.tolist())

    def _turn_back_from_barriers(self, fields: Fields) -> None:
        """A unit whose step an edit has made illegal is put back, and so is any that follows it."""
        graphs = {field: field.by_index()[0] for field in dict.fromkeys(fields) if field}
        new_graphs = {*graphs.values()} - self._graphs_seen
        self._graphs_seen = {*graphs.values()}
        if not new_graphs:
            return
        for any_graph in new_graphs:
            check_on_map(self.heading_for, any_graph.width, any_graph.height)
        ahead, behind = _cells(self.heading_for), _cells(self.came_from)
        heading_to = {cell: unit for unit, cell in enumerate(ahead)} if self.avoid else {}
        for first in np.flatnonzero(self.progress < 1).tolist():
            graph = graphs[field] if (field := fields[first]) else any_graph
            is_barred = graph in new_graphs and _is_barred(graph, behind[first], ahead[first])
            unit = first if is_barred else None
            while unit is not None and ahead[unit] != behind[unit]:
                self.heading_for[unit] = ahead[unit] = behind[unit]
                self.progress[unit] = 1
                unit = heading_to.get(behind[unit])

    def _walk_freely(self, distance: NDArray[np.float64], field: Guide) -> None:
        """Each pass of the loop takes every unit to its next cell, or as far as it can go."""
        units, left = np.arange(len(self)), np.broadcast_to(distance, len(self))
        while units.size:
            lengths = self._step_lengths[units]
            to_go = lengths * (1 - self.progress[units])
            self.progress[units] = 1 - np.maximum(to_go - left, 0) / lengths
            units, left = units[left >= to_go], (left - to_go)[left >= to_go]

            ahead, terrain_costs, self.stranded[units] = self._next_steps(units, field)
            stays = (ahead == self.heading_for[units]).all(axis=1)
            self.arrived[units] = stays & ~self.stranded[units]
            goes = ~stays & (left > 0)
            units, left = units[goes], left[goes]
            self._begin_steps(units, ahead[goes], terrain_costs[goes])

    def _next_steps(self, units: NDArray[np.intp], field: Guide) -> steps.Steps:
        cells = self.heading_for[units]
        if isinstance(field, np.ndarray):
            return steps.by_directions(field, cells)
        if isinstance(field, DistanceField):
            return steps.by_one_field(field, cells)
        return steps.by_own_fields([field[unit] for unit in units.tolist()], cells)

    def _begin_steps(
        self, units: NDArray[np.intp], ahead: Rows, terrain_costs: NDArray[np.float64]
    ) -> None:
        cells = self.heading_for[units]
        gaps = self._centres(ahead) - self._centres(cells)
        on_hexagons = any(graph.is_hex for graph in self._graphs_seen)
        lengths = np.where(_is_portal(cells, ahead) | on_hexagons, 1, np.hypot(*gaps.T))
        self._step_lengths[units] = lengths * terrain_costs if self.slowed_by_terrain else lengths
        self.came_from[units], self.heading_for[units], self.progress[units] = cells, ahead, 0

    def _walk_in_step(self, ticks: float, fields: Fields) -> None:
        traffic = self._traffic
        until_tick = self._until_tick - ticks
        while until_tick < 0:
            ahead = traffic.step(self.heading_for, fields)
            self.came_from, self.heading_for = self.heading_for.copy(), ahead
            stays = (ahead == self.came_from).all(axis=1)
            self.stranded = np.array(traffic.stranded, bool)
            self.arrived = np.array(traffic.resting, bool) & stays & ~self.stranded
            # Once all is at rest, the ticks that are left would change nothing.
            until_tick = 1.0 if all(traffic.resting) else until_tick + 1
        self._until_tick, self.progress = until_tick, np.full(len(self), 1 - until_tick)

    def _one_each(self, field: Any) -> Fields:
        if isinstance(field, DistanceField):
            return [field] * len(self)
        is_one_each = isinstance(field, Sequence) and len(field) == len(self)
        if not is_one_each or not all(isinstance(own, DistanceField | None) for own in field):
            raise InputError(
                "fields-for-crowd",
                "Give the distance field itself, or a list with one for each of the {count} units.",
                count=len(self),
            )
        return list(field)

    def _checked(self, rows: Rows) -> Rows:
        if self.avoid:
            check_apart(_cells(rows), "cell")
        return rows

    def _centres(self, rows: Rows) -> NDArray[np.float64]:
        return np.column_stack(centre(self.tiling, *rows.T)).astype(np.float64)


def _is_barred(graph: GridGraph, behind: Cell, ahead: Cell) -> bool:
    """Whether a step is illegal. A unit goes on with it if the cell behind it has been blocked."""
    here, there = graph.index(behind), graph.index(ahead)
    return graph.cost_at(here) < BLOCKED and graph.step_cost(here, there) == BLOCKED


def _is_portal(before: Rows, after: Rows) -> Mask:
    is_portal: Mask = abs(after - before).max(axis=1, initial=0) > 1
    return is_portal


def _cells(rows: Rows) -> list[Cell]:
    return [(x, y) for x, y in rows.tolist()]


def _cell_rows(cells: ArrayLike) -> Rows:
    rows = np.array([whole_cell(cell) for cell in one_or_many(cells)], np.intp).reshape(-1, 2)
    check_on_map(rows, MAX_SIDE, MAX_SIDE)
    return rows
