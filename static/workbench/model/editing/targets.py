"""What a press is aimed at: a cell, and the thing that is drawn on top there, if there is one."""

from typing import Literal, NamedTuple

from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell, Point
from pathcore.world.rules import centre
from workbench.model.editing.sides import Side, neighbours

Kind = Literal["fence", "portal", "tile", "waypoint", "start", "goal", "guard", "unit"]
NEAR_A_SIDE = 0.45  # of the way to the neighbour


class Target(NamedTuple):
    cell: Cell
    point: Point  # on the plane
    kind: Kind | None = None
    fence: Side | None = None
    floor: Point | None = None  # of the flat plane under the pointer, where the view is raised

    @property
    def on_floor(self) -> Point:
        return self.floor or self.point


def standing(scene: Scene) -> dict[Kind, list[Cell]]:
    """The cells of what stands on the map, from the first drawn to the last."""
    panes = scene.panes * (scene.mode == "compare")
    has_waypoints = "waypoints" in (scene.algorithm, *(pane.algorithm for pane in panes))
    return {
        "waypoint": scene.waypoints * has_waypoints,
        "start": [scene.start],
        "goal": scene.goals,
        "guard": [guard.cell for guard in scene.guards],
        "unit": [unit.cell for unit in scene.units] * (scene.mode == "tactics"),
    }


def kind_on(scene: Scene, cell: Cell) -> Kind | None:
    """The topmost thing on a cell."""
    for kind, cells in reversed(standing(scene).items()):
        if cell in cells:
            return kind
    return "portal" if any(cell in ends for ends in scene.grid.portal_steps) else None


def is_fenced(scene: Scene, side: Side) -> bool:
    """Whether a fence stands on a side, whichever way it blocks."""
    grid, (a, b) = scene.grid, side
    return all(map(grid.contains, side)) and (grid.is_fenced(a, b) or grid.is_fenced(b, a))


def at_cell(scene: Scene, cell: Cell, side: int | None = None) -> Target:
    """A cell as the keyboard aims at it: its centre, or a `side` counted clockwise."""
    tiling = scene.grid.tiling
    x, y = centre(tiling, *cell)
    if side is None:
        return Target(cell, (x, y), kind_on(scene, cell))
    around = neighbours(tiling, cell)
    other = around[side % len(around)]
    to_x, to_y = centre(tiling, *other)
    point = x + (to_x - x) * NEAR_A_SIDE, y + (to_y - y) * NEAR_A_SIDE
    if is_fenced(scene, (cell, other)):
        return Target(cell, point, "fence", (cell, other))
    return Target(cell, point)
