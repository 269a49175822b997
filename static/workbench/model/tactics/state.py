"""Tactics mode: the selected piece, its blue tiles, its walk, and the crowd."""

import math
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from pathcore import Crowd, Guard, InputError, MovementRange, Unit, Walk, unit_range
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.rules import centre
from workbench.model.editing.editor import turned_to
from workbench.model.search.messages import Field

WALK_SPEED = 7.0
SECONDS_TO_SPREAD = 0.35
MAX_BUDGET = 40.0  # what the page draws; the library has no limit
CROWD_SIZE = 200


class TacticsState:
    def __init__(self, session: Any = None) -> None:
        self._session = session
        self.selected: Cell | None = None
        self.range: MovementRange | None = None
        self.spread = 1.0  # the share of the budget that the blue tiles have reached so far
        self.walk: Walk | None = None  # of the selected unit, which the scene has already moved
        self.shows_threat = True
        self.threatened: set[Cell] = set()
        self.wants_crowd = False
        self.crowd: PageCrowd | None = None  # once the field that it follows has come

    def deselect(self) -> None:
        self.selected, self.range, self.walk, self.spread = None, None, None, 1.0

    def switch_crowd(self, is_wanted: bool) -> None:
        self.wants_crowd, self.crowd = is_wanted, None

    def follow(self, field: Field, scene: Scene) -> None:
        if self.crowd:
            self.crowd.follow(field)
        elif self.wants_crowd:
            self.crowd = PageCrowd(field, scene.grid.tiling)

    def piece(self, scene: Scene) -> Unit | Guard | None:
        return next((piece for piece in scene.visible_pieces if piece.cell == self.selected), None)

    def change(self, scene: Scene, new: Unit | Guard | None) -> None:
        """Replace the selected piece, or remove it."""
        old = self.piece(scene)
        pieces: list[Any] = scene.units if isinstance(old, Unit) else scene.guards
        if old:
            index = pieces.index(old)
            pieces[index : index + 1] = [new] if new else []
            self.selected = new.cell if new else None

    def click(self, scene: Scene, cell: Cell) -> bool:
        """Select a piece, or send the selected one to a cell. Says whether the scene changed."""
        piece = self.piece(scene)
        if any(other.cell == cell for other in scene.visible_pieces):
            self.selected = None if cell == self.selected else cell
            self.spread, self.walk = 0.0, None
            self.update(scene)
        elif isinstance(piece, Guard):
            self.change(scene, turned_to(scene, piece, cell))
            return True
        elif piece and self.range is not None:
            if cell not in self.range:
                raise InputError("That tile is out of range. Choose a highlighted one.")
            path = self.range.path_to(cell)
            self.walk = Walk(path, WALK_SPEED, scene.grid.tiling)
            self.change(scene, replace(piece, cell=cell))
            self.spread = 0.0
            return True
        return False

    def update(self, scene: Scene) -> None:
        def range_of(unit: Unit) -> MovementRange:
            drawn = replace(unit, budget=min(unit.budget, MAX_BUDGET))
            return unit_range(scene.grid, drawn, scene.units)

        piece = self.piece(scene)
        self.range = range_of(piece) if isinstance(piece, Unit) else None
        if self.range is None:
            self.walk, self.spread = None, 1.0
        enemies = [unit for unit in scene.units if unit.side == "enemy" and self.shows_threat]
        self.threatened = {cell for enemy in enemies for cell in range_of(enemy)}

    @property
    def is_moving(self) -> bool:
        return self.walk is not None or self.spread < 1

    def advance(self, seconds: float) -> None:
        if self.walk:
            self.walk.advance(seconds)
            self.walk = None if self.walk.done else self.walk
        else:
            self.spread = min(self.spread + seconds / SECONDS_TO_SPREAD, 1.0)

    def blue_tiles(self) -> dict[Cell, float]:
        if not self.range or self.walk:
            return {}
        reached = max(self.range.values()) * self.spread
        return {cell: cost for cell, cost in self.range.items() if cost <= reached}


class PageCrowd:
    """A crowd that never ends: whoever arrives or is walled over sets out again from afar."""

    def __init__(self, field: Field, tiling: str) -> None:
        self._random = Random(0)
        self.follow(field)
        pace = max(3.5, max(field.costs.shape) / 14)
        speeds = [pace * self._random.uniform(0.7, 1.3) for _ in range(CROWD_SIZE)]
        self.crowd = Crowd(self._somewhere(CROWD_SIZE), speeds, tiling)
        # Each keeps a little to one side, so that a shared route looks like a stream.
        self.jitter = np.array([self._random.uniform(-0.25, 0.25) for _ in range(2 * CROWD_SIZE)])

    def follow(self, field: Field) -> None:
        self.field = field
        reachable = field.costs < math.inf
        far = reachable & (field.costs >= field.costs[reachable].max(initial=0) * 0.4)
        self._starts = np.flatnonzero(far)

    def advance(self, scene: Scene, seconds: float) -> None:
        self.crowd.advance(seconds, self.field.directions)
        xs, ys = self.crowd.heading_for.T
        gap = self.crowd.positions - np.column_stack(centre(scene.grid.tiling, xs, ys))
        arrived = (self.field.costs[ys, xs] == 0) & (abs(gap).sum(axis=1) < 1e-6)
        buried = (scene.grid.costs[ys, xs] == math.inf) & (self.field.costs[ys, xs] == math.inf)
        if (leaving := arrived | buried).any() and self._starts.size:
            self.crowd.place(leaving, self._somewhere(int(leaving.sum())))

    def _somewhere(self, count: int) -> list[Cell]:
        starts, width = self._starts, self.field.costs.shape[1]
        picks = [
            int(starts[self._random.randrange(starts.size)]) if starts.size else 0
            for _ in range(count)
        ]
        return [(pick % width, pick // width) for pick in picks]
