"""What a press does to the scene, for each tool that paints or erases."""

import math
from collections.abc import Callable
from functools import partial
from itertools import chain

from pathcore.formats.scene import Scene
from pathcore.world.cells import cells_in
from workbench.model.editing import pieces, step_tools
from workbench.model.editing.brushes import Mask
from workbench.model.editing.gestures import Carry, Gesture, Shape, Stroke
from workbench.model.editing.targets import Target
from workbench.model.editing.tools import SIDE_TOOLS
from workbench.model.storage.document import Document

# Tools begin with "@", so that none is mistaken for a terrain of the user's.
MARK_TOOLS = ("@blocked", "@costlier")
RISES = {"@raise": 1, "@lower": -1}
COSTLIER_BY = 5.0


def begin(document: Document, at: Target, tool: str, shape: Shape, size: int) -> Gesture:
    scene, grid = document.scene, document.scene.grid
    if tool in pieces.PLACED_BY:
        return pieces.place(document, at, tool)
    if tool in MARK_TOOLS:
        is_marked = at.cell in (scene.blocked if tool == "@blocked" else scene.extra_costs)
        return Stroke(grid, at, _marker(document, None if is_marked else tool), "brush", size)
    if tool in RISES:
        return Stroke(grid, at, step_tools.shifter(grid, at.cell, RISES[tool]), shape, size)
    if tool == "@one-way":
        return step_tools.Arrows(grid, at)
    if tool == "@fence" and shape in ("brush", "line"):
        return step_tools.Fencing(grid, at, is_straight=shape == "line")
    if tool == "@fence":
        return Stroke(grid, at, partial(step_tools.fence_round, grid), shape, size)
    return Stroke(grid, at, partial(_paint, scene, tool), shape, size)


def erase(document: Document, at: Target, in_hand: str, shape: Shape, size: int) -> Gesture:
    """Take away the thing pressed on, or what the tool in hand draws, or marks, or else terrain."""
    scene, grid = document.scene, document.scene.grid
    if at.fence or (in_hand in SIDE_TOOLS and not at.kind):
        return step_tools.Unfencing(grid, at)
    if at.kind:
        return Carry(grid, at.cell, lambda _: None, tap=partial(pieces.remove, document, at))
    if in_hand in RISES:
        return Stroke(grid, at, partial(grid.set_height, height=0), shape, size)
    if at.cell in scene.blocked or at.cell in scene.extra_costs:
        return Stroke(grid, at, _marker(document, None), "brush", size)
    return Stroke(grid, at, partial(_paint, scene, "ground"), shape, size)


def _paint(scene: Scene, terrain: str, mask: Mask) -> None:
    grid = scene.grid
    if grid.terrains[grid.kind_of(terrain)].cost == math.inf:
        standing = [piece.cell for piece in scene.visible_pieces]
        for x, y in (scene.start, *scene.goals, *standing, *chain(*grid.portal_steps)):
            mask[y, x] = False  # a stray stroke should not bury them
    grid.paint(mask, terrain)


def _marker(document: Document, tool: str | None) -> Callable[[Mask], None]:
    """Marks cells for this query alone, or with no `tool` unmarks them."""

    def apply(mask: Mask) -> None:
        scene = document.scene
        cells = dict.fromkeys(
            sorted(set(cells_in(mask)) - {scene.start, *scene.goals}), COSTLIER_BY
        )
        blocked = [cell for cell in scene.blocked if cell not in cells]
        extra_costs = {c: extra for c, extra in scene.extra_costs.items() if c not in cells}
        document.change(
            blocked=blocked + list(cells) * (tool == "@blocked"),
            extra_costs=extra_costs | (cells if tool == "@costlier" else {}),
        )

    return apply
