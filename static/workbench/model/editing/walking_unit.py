"""A unit that walks to the goal while the map changes, replanning from wherever it has got to."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid, Pathfinder, Result, Status, Walk
from pathcore.formats.scene import Scene
from pathcore.geometry.vision import visible_cells
from pathcore.world.cells import Cell, Point
from pathcore.world.rules import centre
from pathcore.world.terrain import GROUND, PLAIN
from workbench.model.search.shown import ShownSearch

SIGHT = 5.5  # cells
SLOWEST, SECONDS_TO_CROSS = 4.0, 14.0
ANY_ANGLE = ("smooth", "radius")  # it goes from cell to cell, so it plans that way too


class WalkingUnit:
    def __init__(self, scene: Scene) -> None:
        grid = scene.grid
        self.speed = max(SLOWEST, max(grid.width, grid.height) / SECONDS_TO_CROSS)
        self.walked: list[Cell] = [scene.start]  # ends with the cell that it is on or stepping onto
        self.ahead: list[Cell] = []
        self.repaired = self.from_scratch = 0  # expansions over all the replans
        self.has_planned = False
        self.replans, self.last_repair = -1, (0, 0)
        self._paid: list[float] = []  # for each step, at the time
        self._end: Cell | None = None  # of the last plan that reached the goal
        self._walk = Walk([centre(grid.tiling, *scene.start)], self.speed)
        self._fog = Fog(grid) if scene.fog else None
        self._known: object = None  # all that its last plan was made from
        self.notice_edit(scene)

    @property
    def cell(self) -> Cell:
        return self.walked[-1]

    @property
    def position(self) -> Point:
        return self._walk.position

    @property
    def is_moving(self) -> bool:
        return bool(self.ahead) or not self._walk.done

    @property
    def has_arrived(self) -> bool:
        return self.cell == self._end

    @property
    def cost_so_far(self) -> float:
        return sum(self._paid)

    @property
    def seen(self) -> NDArray[np.bool_] | None:
        return self._fog.seen if self._fog else None

    def unseen_gaps(self, scene: Scene) -> int:
        """How many cells have been opened out of its sight, where it still remembers a barrier."""
        return self._fog.gaps_in(scene.grid) if self._fog else 0

    def report(self, scene: Scene, shown: ShownSearch | None) -> str:
        state, result = "Walking.", shown.result if shown else None
        if self.has_arrived:
            state = f"Arrived, at a cost of {self.cost_so_far:.2f}."
        elif shown and shown.searched.error:
            state = "Halted: it has no plan."
        elif result is not None and result.status is Status.START_BLOCKED:
            state = "Stuck: erase the wall on it."
        elif result is not None and not result.found and not self.is_moving:
            state = "Cut off: it waits for a gap."
        if not self.has_arrived and self.unseen_gaps(scene):
            state += " A gap has opened out of its sight, and it cannot know until it sees it."
        if self.replans < 1:
            return f"{state} Nothing has needed repair yet."
        last, rival = self.last_repair
        return (
            f"{state} The last repair expanded {last:,} cells, where A* from scratch would "
            f"expand {rival:,}. In all: {self.repaired:,} against {self.from_scratch:,}."
        )

    def question(self, scene: Scene) -> Scene:
        """The scene as the unit knows it, starting where the unit is."""
        options = {name: value for name, value in scene.options.items() if name not in ANY_ANGLE}
        grid = self._fog.known if self._fog else scene.grid
        return replace(scene, start=self.cell, world=grid, options=options)

    def notice_edit(self, scene: Scene) -> bool:
        """If the step that it is taking has become illegal, turn back, unless that is a wall.

        Says whether it now knows of anything that calls for a new plan.
        """
        options = replace(self.question(scene), world=scene.grid).search_options()
        self._graph = Pathfinder(scene.grid, **options).current_graph()
        if turns_back := self._must_turn_back():
            del self.walked[-1], self._paid[-1]
            self.ahead = []
            self._head_for_cell(scene)
        if self._fog:
            self._fog.follow(scene.grid)
        self._look(scene)
        known = self.question(scene)
        before, self._known = self._known, (known.world, known.world.version, known.goals, options)
        return turns_back or self._known != before

    def follow(self, result: Result) -> bool:
        """Take up a plan made a moment ago. Says False if the unit has since stepped off it."""
        self.has_planned, self._end = True, result.cells[-1] if result.found else None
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
        """Walk on, and say whether it met something that calls for a new plan."""
        while True:
            to_cell = math.dist(self.position, centre(scene.grid.tiling, *self.cell)) / self.speed
            self._walk.advance(seconds)
            seconds -= to_cell
            if seconds <= 0 or not self.ahead:
                return False
            here, there = self.cell, self.ahead.pop(0)
            if (cost := self._cost(here, there)) == math.inf:
                self.ahead = []  # it waits for the plan that an edit, or this surprise, asks for
                return self._look(scene, there)
            self.walked.append(there)
            self._paid.append(cost)
            if (here, there) in scene.grid.portal_steps:
                self._walk = Walk([centre(scene.grid.tiling, *there)], self.speed)
            self._head_for_cell(scene)
            # It looks from the cell ahead, so the new plan is ready by the time it is there.
            if self._look(scene):
                self.notice_edit(scene)
                self._walk.advance(seconds)
                return True

    def _must_turn_back(self) -> bool:
        if self._walk.done or not self._paid:
            return False
        behind = self.walked[-2]
        is_open_behind = self._graph.cost_at(self._graph.index(behind)) < math.inf
        return is_open_behind and self._cost(behind, self.cell) == math.inf

    def _head_for_cell(self, scene: Scene) -> None:
        self._walk = Walk([self.position, centre(scene.grid.tiling, *self.cell)], self.speed)

    def _cost(self, here: Cell, there: Cell) -> float:
        return self._graph.step_cost(self._graph.index(here), self._graph.index(there))

    def _look(self, scene: Scene, bumped: Cell | None = None) -> bool:
        """Learn what is in sight, and what it can touch. Says if any of that was a surprise."""
        if not self._fog:
            return False
        size, (x, y) = scene.options.get("size", 1), bumped or self.cell
        cells = {(x + dx, y + dy) for dx in range(-1, size + 1) for dy in range(-1, size + 1)}
        cells |= visible_cells(scene.grid, self.cell, min(SIGHT + size - 1, 30))
        return self._fog.learn(scene.grid, cells)


class Fog:
    """The map as a unit knows it: heights and portals, and ground wherever it has not looked."""

    def __init__(self, grid: Grid) -> None:
        self.seen = np.zeros(grid.kinds.shape, np.bool_)
        ground = np.full(grid.kinds.shape, GROUND, np.uint8)
        self.known = Grid.from_kinds(ground, grid.terrains, tiling=grid.tiling)

    def follow(self, grid: Grid) -> None:
        """Take in the edits that need no looking."""
        if grid.terrains != self.known.terrains:
            kinds = np.where(self.seen, grid.kinds, GROUND).astype(np.uint8)
            self.known = Grid.from_kinds(kinds, grid.terrains, grid.costs, grid.tiling)
        self.known.set_heights(grid.heights if grid.has_heights else None)
        self.known.set_portals(grid.portals)

    def learn(self, grid: Grid, cells: set[Cell]) -> bool:
        known, version = self.known, self.known.version
        for x, y in filter(grid.contains, cells):
            self.seen[y, x] = True
            kind, cost = grid.kinds.item(y, x), grid.costs.item(y, x)
            if (kind, cost) != (known.kinds.item(y, x), known.costs.item(y, x)):
                known.paint((x, y), cost if kind == PLAIN else grid.terrains[kind].name)
        if grid.has_fences or known.has_fences:
            self._learn_fences(grid, set(filter(grid.contains, cells)))
        return known.version != version

    def gaps_in(self, grid: Grid) -> int:
        opened = (self.known.costs == math.inf) & (grid.costs < math.inf)
        if self.known.has_fences:
            opened |= self.known.fence_masks & ~grid.fence_masks != 0
        return int(opened.sum())

    def _learn_fences(self, grid: Grid, cells: set[Cell]) -> None:
        masks, truth = self.known.fence_masks.copy(), grid.fence_masks
        for x, y in cells:
            masks[y, x] = truth[y, x]
        if (masks != self.known.fence_masks).any():
            self.known.set_fences(masks)
