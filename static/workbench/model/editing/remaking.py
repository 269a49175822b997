"""Changes to a whole map. Each gives a new scene and leaves the old one as it was."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

import pathcore
from pathcore import Grid, InputError
from pathcore.core.slices import Slices
from pathcore.formats import link
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_PAGE_SIDE, check_size
from pathcore.world.cells import Cell
from pathcore.world.terrain import DEFAULT_TERRAINS, GROUND
from workbench.model.editing.gestures import clamped
from workbench.model.editing.pieces import cell_of
from workbench.model.storage.document import Document


def on_grid(scene: Scene, grid: Grid) -> Scene:
    """The same scene on another grid, without the pieces that fall off it."""

    def kept(pieces: list[Any]) -> list[Any]:
        return [piece for piece in pieces if grid.contains(cell_of(piece))]

    start = _brought_onto(grid, scene.start, other=scene.goal)
    return replace(
        scene,
        world=grid,
        start=start,
        goal=_brought_onto(grid, scene.goal, other=start),
        extra_costs={c: extra for c, extra in scene.extra_costs.items() if grid.contains(c)},
        more_goals=kept(scene.more_goals),
        waypoints=kept(scene.waypoints),
        blocked=kept(scene.blocked),
        units=kept(scene.units),
        guards=kept(scene.guards),
    )


def _brought_onto(grid: Grid, end: Cell, other: Cell) -> Cell:
    """An end of the route that a crop cuts off moves to the nearest open cell."""
    if grid.contains(end):
        return end
    edge = clamped(end, grid.width, grid.height)
    return pathcore.nearest_open(grid, edge, blocked=[other] * grid.contains(other)) or edge


def reshaped(scene: Scene, width: int, height: int, tiling: str) -> Scene:
    """Cropped or extended, and on another tiling. The top left corner stays put."""
    check_size(width, height, MAX_PAGE_SIDE)
    grid = scene.grid.resized(width, height)
    return on_grid(scene, grid if tiling == grid.tiling else _retiled(grid, tiling))


def _retiled(old: Grid, tiling: str) -> Grid:
    """Cells, heights and portals stay. A fence stays if its two cells still share a side."""
    grid = Grid.from_kinds(old.kinds, old.terrains, old.costs, tiling)
    grid.set_heights(old.heights if old.has_heights else None)
    grid.set_portals(old.portals)
    for a, b, one_way in old.fences:
        with suppress(InputError):
            grid.add_fence(a, b, one_way)
    return grid


def loses_work(old: Scene, new: Scene) -> bool:
    """Whether reshaping left behind anything painted or placed, so that going back would not do."""
    back = reshaped(new, old.grid.width, old.grid.height, old.grid.tiling)
    back = replace(back, start=old.start, goal=old.goal)
    return link.encode(back) != link.encode(old)


def flattened(scene: Scene) -> Scene:
    """Every passable cell turned to ground, for the algorithms that need one cost."""
    grid = scene.grid.copy()
    grid.paint(grid.costs < math.inf, "ground")
    return on_grid(scene, grid)


def generate(_: object, like: Scene, name: str, seed: int) -> Slices[Scene]:
    """For the worker: a map with the size, tiling, terrains and view of a `blank` one."""
    from pathcore.formats.endpoints import distant_pair

    grid = like.grid
    made = pathcore.generate(name, grid.width, grid.height, seed, grid.tiling)
    yield None
    grid = Grid.from_kinds(made.kinds, grid.terrains, tiling=grid.tiling)
    return Scene(grid, *distant_pair(made), title=f"{name.title()} {seed}", view=like.view)


def blank(scene: Scene, width: int, height: int, tiling: str) -> Scene:
    """With the user's own terrains and costs."""
    check_size(width, height, MAX_PAGE_SIDE)
    terrains = getattr(scene.world, "terrains", DEFAULT_TERRAINS)
    grid = Grid.from_kinds(np.full((height, width), GROUND, np.uint8), terrains, tiling=tiling)
    start, goal = (width // 6, height // 2), (width - 1 - width // 6, height // 2)
    return Scene(grid, start, goal, view=scene.view)


def resize(document: Document, width: int, height: int, tiling: str) -> None:
    scene = reshaped(document.scene, width, height, tiling)
    document.reshape(scene, keep_old=loses_work(document.scene, scene))


def cleared(scene: Scene) -> Scene:
    """Bare ground, with the start and the goal where they were."""
    grid = blank(scene, scene.grid.width, scene.grid.height, scene.grid.tiling).grid
    return Scene(grid, scene.start, scene.goal, placement=scene.placement)
