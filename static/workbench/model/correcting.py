"""Apply a new reading of a file to the map that was made from an earlier one.

Only what differs between the two readings changes, and only where the user has not changed it.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid, Scene
from pathcore.world.terrain import GROUND, PLAIN


def corrected(scene: Scene, before: Scene, after: Scene, marked: set[str]) -> Scene:
    """All three have one size. `marked` holds "start" or "goal" if the user's mapping sets it."""
    grid, old, new = scene.grid, before.grid, with_terrains_of(scene.grid, after.grid)
    is_changed = differences(new, old) & ~differences(grid, old)
    kinds = np.where(is_changed, new.kinds, grid.kinds)
    costs = np.where(is_changed, new.costs, grid.costs)
    result = Grid.from_kinds(kinds, grid.terrains, costs, grid.tiling)
    result.set_heights(grid.heights if grid.has_heights else None)
    result.set_portals(grid.portals)
    own, was_read, is_read = set(grid.fences), set(old.fences), set(after.grid.fences)
    result.set_fences(sorted((own - (was_read - is_read)) | (is_read - was_read)))

    def end(name: str, role: str) -> Any:
        own, was, now = (getattr(each, name) for each in (scene, before, after))
        return now if own == was or (role in marked and now != was) else own

    ends = {"start": end("start", "start")} | {n: end(n, "goal") for n in ("goal", "more_goals")}
    return replace(scene, world=result, notes=after.notes, **ends)


def differences(grid: Grid, other: Grid) -> NDArray[np.bool_]:
    """The cells with another terrain or plain cost. What a terrain costs is no matter."""
    is_repriced = (grid.kinds == PLAIN) & (grid.costs != other.costs)
    differs: NDArray[np.bool_] = (grid.kinds != _kinds_in(grid, other)) | is_repriced
    return differs


def with_terrains_of(own: Grid, read: Grid) -> Grid:
    """A grid as it was read, with the terrains and costs of the user's."""
    grid = Grid.from_kinds(_kinds_in(own, read), own.terrains, read.costs, read.tiling)
    grid.set_fences(read.fences)
    return grid


def _kinds_in(own: Grid, other: Grid) -> NDArray[np.uint8]:
    """A terrain keeps its symbol when it is renamed. One that was removed is ground."""
    kind_of = {terrain.symbol: kind for kind, terrain in enumerate(own.terrains)}
    kinds = np.array([kind_of.get(terrain.symbol, GROUND) for terrain in other.terrains], np.uint8)
    return kinds[other.kinds]
