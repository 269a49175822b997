"""A crowd that never ends: a unit that arrives is counted, and sets out again from far away."""

import math
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Crowd, DistanceField, distance_field
from pathcore.api.field import STEP_OF_DIRECTION
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.movement import GRAPH_OPTIONS

CROWD_SIZE = 200
ROOM_EACH = 3  # cells to set out from: a small map takes a smaller crowd
FAR = 0.4  # of the costliest route: units set out from at least this far
SLOWEST, FASTEST, SECONDS_TO_CROSS = 5.0, 20.0, 14.0  # steps a second, by the map's size
FLOOD_SECONDS = 0.006  # of each frame, while a field is being made or repaired
PATIENCE = 8  # ticks that a sent unit loses to others before it squeezes past them
TAKEN_OPTIONS = set(GRAPH_OPTIONS) - {"size", "blocked"}  # each unit takes one cell


class PageCrowd:
    def __init__(self, scene: Scene, touch: Callable[..., None]) -> None:
        self._touch, self._random = touch, Random(0)
        pace = min(max(max(scene.grid.kinds.shape) / SECONDS_TO_CROSS, SLOWEST), FASTEST)
        self.units = Crowd([], pace, scene.grid.tiling, avoid=True)
        self.arrivals = 0
        self.is_selected = np.zeros(0, np.bool_)
        self._orders: list[Cell | None] = []  # where each was sent, if not to the scene's goals
        self._ticks_lost: Counter[int] = Counter()  # by each sent unit, since it was last at rest
        self._fields: dict[Cell | None, DistanceField] = {}  # by order
        self._fields_past_pieces: dict[Cell | None, DistanceField] = {}  # only to explain a stop
        self._is_waiting_for_fields, self._why_stranded = True, ""
        self._made_for: object = None
        self._starts: NDArray[np.intp] | None = None
        self.follow(scene)

    @property
    def strides(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
        return self.units.came_from, self.units.heading_for, self.units.progress

    @property
    def is_sent(self) -> NDArray[np.bool_]:
        return np.array([order is not None for order in self._orders], np.bool_)

    @property
    def rallying_points(self) -> list[Cell]:
        return [order for order in self._fields if order]

    @property
    def report(self) -> str:
        units = self.units
        if self._is_waiting_for_fields:
            return "The crowd is finding the way…"
        if not len(units):
            return f"Nobody can reach the goal.{self._why_stranded}"
        stands = (units.came_from == units.heading_for).all(axis=1)
        waiting, stranded = (stands & ~units.stranded & ~self.is_sent).sum(), units.stranded.sum()
        text = f"{self.arrivals:,} arrived. Of {len(units)} on the map, {waiting} waiting"
        return text + (f" and {stranded} with no route.{self._why_stranded}" if stranded else ".")

    def follow(self, scene: Scene) -> None:
        """Follow an edit. Fields repair themselves after painting, and are remade otherwise."""
        options = scene.search_options()
        self._options: dict[str, Any] = {n: options[n] for n in TAKEN_OPTIONS & options.keys()}
        self._pieces = [piece.cell for piece in scene.visible_pieces]
        if (made_for := (scene.grid, scene.goals, self._options, self._pieces)) != self._made_for:
            self._made_for, self._fields, self._fields_past_pieces = made_for, {}, {}
        self._starts = None
        self._make_fields(scene)

    def select(self, is_inside: Callable[[Any], NDArray[np.bool_]] | None) -> bool:
        """Select the units whose cells pass a test, or none. Says whether there are any."""
        cells = self.units.heading_for
        self.is_selected = is_inside(cells) if is_inside else np.zeros(len(cells), np.bool_)
        return bool(self.is_selected.any())

    def send(self, scene: Scene, cell: Cell) -> None:
        """The selected units gather on a cell and wait there. On a goal, they rejoin the crowd."""
        for unit in np.flatnonzero(self.is_selected).tolist():
            self._orders[unit] = None if cell in scene.goals else cell
        self.units.give_priority(self.is_selected)
        self._make_fields(scene)

    def recall(self) -> None:
        """Everyone who was sent somewhere rejoins the crowd."""
        self._orders, self._fields = [None] * len(self._orders), {None: self._fields[None]}
        self.select(None)
        self._touch("scene")

    def advance(self, scene: Scene, seconds: float) -> None:
        """The crowd stands still until its fields are up to date."""
        fields = self._fields
        self._is_waiting_for_fields = not all(f.advance(FLOOD_SECONDS) for f in fields.values())
        if self._is_waiting_for_fields:
            self._touch("crowd")
            return
        if self._starts is None:
            self._find_starts()
        before = self.units.came_from
        self.units.advance(seconds, [fields[order] for order in self._orders])
        if self.units.came_from is not before:  # a tick has passed
            self._squeeze_past()
            self._restart_arrivals()
            self._why_stranded = self._explain_stranding(scene)
            self._touch("crowd")

    def _make_fields(self, scene: Scene) -> None:
        self._fields = {
            order: self._fields.get(order) or self._new_field(scene, order, self._pieces)
            for order in {None, *self._orders}
        }

    def _new_field(self, scene: Scene, order: Cell | None, pieces: list[Cell]) -> DistanceField:
        goals, blocked = order or scene.goals, [*scene.blocked, *pieces]
        return distance_field(scene.grid, goals, lazy=True, blocked=blocked, **self._options)

    def _explain_stranding(self, scene: Scene) -> str:
        """Why the first unit with no route has none: would it have one without the pieces?"""
        if len(self.units) and not self.units.stranded.any():
            return ""
        order, cell = None, scene.start
        for unit in np.flatnonzero(self.units.stranded)[:1]:
            order, cell = self._orders[unit], self.units.heading_for[unit]
        if order not in self._fields_past_pieces:
            self._fields_past_pieces[order] = self._new_field(scene, order, pieces=[])
        if not (field := self._fields_past_pieces[order]).advance(FLOOD_SECONDS):
            return ""
        if field.costs[cell[1], cell[0]] < math.inf:
            return " A unit or a guard stands in the way."
        if all(field.costs[y, x] == math.inf for x, y in ([order] if order else scene.goals)):
            return f" The {'flag' if order else 'goal'} is on an impassable cell."
        return " Impassable ground, fences or cliffs are in the way."

    def _find_starts(self) -> None:
        """Find the cells to set out from, and bring the crowd up to the size they have room for."""
        costs = self._fields[None].costs
        reachable = costs < math.inf
        farthest = costs.max(where=reachable, initial=0)
        self._starts = np.flatnonzero(reachable & (costs >= farthest * FAR) & (costs > 0))
        wanted = min(CROWD_SIZE, math.ceil(self._starts.size / ROOM_EACH)) - len(self.units)
        if new := self._free_starts(wanted):
            self.units.add(new)
            self._orders += [None] * len(new)
            self.is_selected = np.append(self.is_selected, [False] * len(new))
        self._touch("crowd")

    def _squeeze_past(self) -> None:
        """A sent unit that keeps being held up changes places with a unit that it meets head-on.

        In a crowded maze there is often no room for either to give way.
        """
        units = self.units
        before = [(x, y) for x, y in units.came_from.tolist()]
        cells = [(x, y) for x, y in units.heading_for.tolist()]
        unit_at: dict[Cell | None, int] = {cell: unit for unit, cell in enumerate(cells)}
        for unit in np.flatnonzero(self.is_sent).tolist():
            next_step = self._fields[self._orders[unit]].next_step
            is_held_up = next_step(before[unit]) != cells[unit]
            lost = self._ticks_lost[unit] + is_held_up
            self._ticks_lost[unit] = 0 if units.arrived[unit] else lost
            other = unit_at.get(next_step(cells[unit]))
            if other is None or not is_held_up or lost <= PATIENCE:
                continue
            if self._fields[self._orders[other]].next_step(cells[other]) == cells[unit]:
                del unit_at[cells[unit]], unit_at[cells[other]]
                units.place([unit, other], [cells[other], cells[unit]])
                units.give_priority([unit])

    def _restart_arrivals(self) -> None:
        """A unit at a goal or one step from it has arrived. A walled-over unit restarts too."""
        field, cells = self._fields[None], self.units.came_from
        xs, ys = (cells + STEP_OF_DIRECTION[field.directions[cells[:, 1], cells[:, 0]]]).T
        has_arrived = (field.costs[ys, xs] == 0) & ~self.is_sent
        graph = field.by_index()[0]
        leaving = np.flatnonzero(has_arrived).tolist() + [
            unit
            for unit in np.flatnonzero(self.units.stranded).tolist()
            if graph.cost_at(graph.index(tuple(cells[unit].tolist()))) == math.inf  # walled over
        ]
        starts = self._free_starts(len(leaving))
        if leaving := sorted(leaving[: len(starts)]):
            self.units.place(np.isin(np.arange(len(cells)), leaving), starts)
            self.arrivals += int(has_arrived[leaving].sum())
            self.is_selected[leaving] = False

    def _free_starts(self, count: int) -> list[Cell]:
        """Up to `count` of the cells to set out from, with nobody on them."""
        starts, width = self._starts, self._fields[None].costs.shape[1]
        if starts is None or count <= 0:
            return []
        cells = np.vstack([self.units.came_from, self.units.heading_for])
        taken = set((cells[:, 1] * width + cells[:, 0]).tolist())
        picks = self._random.sample(range(starts.size), min(starts.size, count * 4))
        free = [start for start in starts[picks].tolist() if start not in taken]
        return [(start % width, start // width) for start in free[:count]]
