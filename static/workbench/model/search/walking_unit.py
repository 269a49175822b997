"""A unit that walks to the goal while the map changes, replanning from wherever it has got to."""

import math
from dataclasses import replace

import numpy as np

from pathcore import Grid, Guard, Result, Walk, watched_cells
from pathcore.formats.scene import Scene
from pathcore.world.cells import Box, Cell, Point
from pathcore.world.graph import GridGraph, graph_for
from pathcore.world.rules import centre, rule_for
from pathcore.world.terrain import MovementType, movement_type

SIGHT = 5.5  # cells
SLOWEST, SECONDS_TO_CROSS = 4.0, 14.0


class WalkingUnit:
    def __init__(self, scene: Scene) -> None:
        grid = scene.grid
        self.speed = max(SLOWEST, max(grid.width, grid.height) / SECONDS_TO_CROSS)
        self.walked = [scene.start]  # ends with the cell that it is on or stepping onto
        self.ahead: list[Cell] = []
        self.repaired = self.from_scratch = 0  # expansions over all the replans
        self.has_planned = False
        self.replans, self.last_repair = -1, (0, 0)
        self._walk = Walk([centre(grid.tiling, *scene.start)], self.speed)
        # In fog it takes every cell that it has not seen for ground.
        self.seen = np.zeros(grid.kinds.shape, np.bool_) if scene.fog else None
        self.known = Grid(grid.width, grid.height, grid.tiling)
        self._look(scene)

    @property
    def cell(self) -> Cell:
        return self.walked[-1]

    @property
    def position(self) -> Point:
        return self._walk.position

    @property
    def is_moving(self) -> bool:
        return bool(self.ahead) or not self._walk.done

    def cost_so_far(self, scene: Scene) -> float:
        """Of the cells walked, at what they cost now."""
        graph = _graph(scene)
        return graph.path_cost([graph.index(cell) for cell in self.walked])

    def question(self, scene: Scene) -> Scene:
        """The scene as the unit knows it, starting where the unit is."""
        if self.seen is None:
            return replace(scene, start=self.cell)
        # What it knows is already priced for its way of moving.
        options = {name: value for name, value in scene.options.items() if name != "movement"}
        return replace(scene, start=self.cell, grid=self.known, options=options)

    def notice_edit(self, scene: Scene) -> None:
        """If the cell being stepped onto is now blocked, turn back at once."""
        self._look(scene)
        graph = _graph(scene)
        is_blocked = graph.cost[graph.index(self.cell)] == math.inf
        if is_blocked and not self._walk.done and len(self.walked) > 1:
            self.walked.pop()
            self.ahead = []
            self._step(scene)

    def follow(self, result: Result) -> bool:
        """Take up a plan made a moment ago. Says False if the unit has since stepped off it."""
        self.has_planned = True
        is_on_it = self.cell in result.cells
        self.ahead = result.cells[result.cells.index(self.cell) + 1 :] if is_on_it else []
        return is_on_it or not result.cells

    def tally(self, expanded: int, from_scratch: int) -> None:
        """Count a plan's work beside A*'s. The first plan repairs nothing, so it is left out."""
        self.replans += 1
        if self.replans:
            self.last_repair = expanded, from_scratch
            self.repaired += expanded
            self.from_scratch += from_scratch

    def advance(self, scene: Scene, seconds: float) -> bool:
        """Walk on, and say whether it saw something that calls for a new plan."""
        while True:
            to_cell = math.dist(self.position, centre(scene.grid.tiling, *self.cell)) / self.speed
            self._walk.advance(seconds)
            seconds -= to_cell
            if seconds <= 0 or not self.ahead:
                return False
            if not self._can_step(scene, self.ahead[0]):
                self.ahead = []  # it waits here for the plan that the edit asked for
                return False
            self.walked.append(self.ahead.pop(0))
            self._step(scene)
            # It looks from the cell ahead, so the new plan is ready by the time it is there.
            if self._look(scene):
                self._walk.advance(seconds)
                return True

    def _step(self, scene: Scene) -> None:
        self._walk = Walk([self.position, centre(scene.grid.tiling, *self.cell)], self.speed)

    def _can_step(self, scene: Scene, to: Cell) -> bool:
        graph = _graph(scene)
        here, there = graph.index(self.cell), graph.index(to)
        return any(here + offset == there for offset, _, _ in graph.move_table[graph.moves[here]])

    def _look(self, scene: Scene) -> bool:
        """Learn the cells in sight and the walls that border them. Says if any was a surprise."""
        if self.seen is None:
            return False
        grid, version = scene.grid, self.known.version
        reach = min(SIGHT + scene.options.get("size", 1) - 1, 30)
        in_sight = watched_cells(grid, Guard(self.cell, spread=360, reach=reach))
        around = {(x + dx, y + dy) for x, y in in_sight for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        box = Box(*self.cell, *self.cell).grown(math.ceil(reach) + 2, grid.width, grid.height)
        costs = grid.costs_for(_movement(scene), box)
        for x, y in filter(grid.contains, around):
            self.seen[y, x] = True
            if (cost := float(costs[y - box.top, x - box.left])) != self.known.costs[y, x]:
                self.known.paint((x, y), cost)
        return self.known.version != version


def _movement(scene: Scene) -> MovementType:
    return movement_type(scene.options.get("movement", "walker"))


def _graph(scene: Scene) -> GridGraph:
    rule = rule_for(scene.grid.tiling, scene.options.get("diagonals"))
    return graph_for(scene.grid, rule, scene.options.get("size", 1), _movement(scene))
