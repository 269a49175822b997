"""A crowd that never ends: whoever arrives is counted, and sets out again from afar."""

import math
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
TAKEN_OPTIONS = set(GRAPH_OPTIONS) - {"size"}  # each unit takes one cell


class PageCrowd:
    def __init__(self, scene: Scene, touch: Callable[..., None]) -> None:
        self._touch, self._random = touch, Random(0)
        pace = min(max(max(scene.grid.kinds.shape) / SECONDS_TO_CROSS, SLOWEST), FASTEST)
        self.units = Crowd([], pace, scene.grid.tiling, avoid=True)
        self.arrivals = 0
        self.is_selected = np.zeros(0, np.bool_)
        self._orders: list[Cell | None] = []  # where each was sent, if not to the scene's goals
        self._fields: dict[Cell | None, DistanceField] = {}  # by order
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
        if not len(units):
            return "Finding the way…" if self._starts is None else "Nobody can reach the goal."
        stands = (units.came_from == units.heading_for).all(axis=1)
        waiting, stranded = (stands & ~units.stranded & ~self.is_sent).sum(), units.stranded.sum()
        text = f"{self.arrivals:,} arrived. Of {len(units)} on the map, {waiting} waiting"
        return text + f" and {stranded} with no route" * bool(stranded) + "."

    def follow(self, scene: Scene) -> None:
        """Take up an edit. A field repairs itself when the map is painted, and for nothing else."""
        options = scene.search_options()
        self._options: dict[str, Any] = {n: options[n] for n in TAKEN_OPTIONS & options.keys()}
        self._options["blocked"] = [*scene.blocked, *(p.cell for p in scene.visible_pieces)]
        if (made_for := (scene.grid, scene.goals, self._options)) != self._made_for:
            self._made_for, self._fields = made_for, {}
        self._starts = None
        self._make_fields(scene)

    def select(self, mask: NDArray[np.bool_] | None) -> bool:
        """Those on some cells, or nobody. Says whether there are any."""
        xs, ys = self.units.heading_for.T
        self.is_selected = np.zeros(len(xs), np.bool_) if mask is None else mask[ys, xs]
        return bool(self.is_selected.any())

    def send(self, scene: Scene, cell: Cell) -> None:
        """The selected gather on a cell and wait there. On a goal, they rejoin the crowd."""
        for unit in np.flatnonzero(self.is_selected).tolist():
            self._orders[unit] = None if cell in scene.goals else cell
        self._make_fields(scene)

    def recall(self) -> None:
        """Everyone who was sent somewhere rejoins the crowd."""
        self._orders, self._fields = [None] * len(self._orders), {None: self._fields[None]}
        self.select(None)
        self._touch("scene")

    def advance(self, scene: Scene, seconds: float) -> None:
        """It stands still until its fields are up to date."""
        if not all(field.advance(seconds=FLOOD_SECONDS) for field in self._fields.values()):
            return
        if self._starts is None:
            self._find_starts()
        before = self.units.came_from
        self.units.advance(seconds, [self._fields[order] for order in self._orders])
        if self.units.came_from is not before:
            self._turn_over()

    def _make_fields(self, scene: Scene) -> None:
        self._fields = {
            order: self._fields.get(order)
            or distance_field(scene.grid, order or scene.goals, lazy=True, **self._options)
            for order in {None, *self._orders}
        }

    def _find_starts(self) -> None:
        """And bring the crowd up to the size that there is room for."""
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

    def _turn_over(self) -> None:
        """After a tick: those who are at a goal or one step from it have arrived."""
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
        self._touch("crowd")

    def _free_starts(self, count: int) -> list[Cell]:
        """As many as there are, up to `count`."""
        starts, width = self._starts, self._fields[None].costs.shape[1]
        if starts is None or count <= 0:
            return []
        cells = np.vstack([self.units.came_from, self.units.heading_for])
        taken = set((cells[:, 1] * width + cells[:, 0]).tolist())
        picks = self._random.sample(range(starts.size), min(starts.size, count * 4))
        free = [start for start in starts[picks].tolist() if start not in taken]
        return [(start % width, start // width) for start in free[:count]]
