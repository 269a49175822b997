"""What a press would do: the cell or side pointed at, a brush's reach, and a unit's way there."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Cell
from workbench.canvas import pen
from workbench.canvas.routes import draw_leaps, draw_route
from workbench.canvas.step_rules import draw_portal, fence_width
from workbench.canvas.theme import Theme
from workbench.model.editing import brushes
from workbench.model.editing.camera import Camera
from workbench.model.editing.sides import centres, side_ends
from workbench.model.editing.tool_controller import ToolController


def draw_cursor(context: Any, camera: Camera, theme: Theme, hand: ToolController) -> None:
    tools, tactics, grid = hand.session.tools, hand.session.tactics, camera.grid
    hover, mask = tools.hover, hand.preview
    if mask is None and hover and tools.brush_size > 1 and tools.is_brush:
        mask = brushes.line(grid, hover, hover, tools.brush_size)
    if mask is not None:
        seen = camera.cells_in(camera.window)
        _shade(context, camera, mask[seen.slices], (seen.left, seen.top), theme.graph + "59")
    if (corners := hand.box) is not None:
        box = pen.path_of("M%.1f %.1fH%.1fV%.1fH%.1fz", [corners.ravel()[[0, 1, 2, 3, 0]]])
        pen.fill(context, box, theme.graph + "30")
        pen.stroke(context, box, theme.graph, 1.5)
    if tools.first_end and grid.contains(tools.first_end):
        draw_portal(context, camera, theme, tools.first_end, theme.graph, is_filled=False)
        draw_leaps(context, camera, tools.first_end, hover or tools.first_end, theme.graph)
    if not hover or not grid.contains(hover):
        return
    with pen.on_plane(context, camera, float(camera.lifts(centres(grid.tiling, hover))[0])):
        cell = pen.area(grid.tiling, np.ones((1, 1), np.bool_), *hover)
        pen.fill(context, cell, theme.text + "26")
        if not tools.hovered_side:
            pen.stroke(context, cell, theme.text, 1.5 / camera.scale)
    if tools.hovered_side:
        both = np.array(tools.hovered_side)
        lift = camera.lifts(centres(grid.tiling, both), over_walls=False).max()
        ends = (camera.lifted(end, lift) for end in side_ends(grid.tiling, both[:1], both[1:]))
        pen.stroke(context, pen.segments(*ends), theme.graph, fence_width(camera) + 2)
    if joined := [step for step in grid.portal_steps if hover in step]:
        entrances, exits = zip(*joined, strict=True)
        draw_leaps(context, camera, entrances, exits, theme.graph)
    if tactics.range and not tactics.march and hover in tactics.range:
        draw_route(context, camera, theme, tactics.range.path_to(hover), theme.ally)


def draw_axes(context: Any, camera: Camera, theme: Theme) -> None:
    """The numbers of the columns along the top, and of the rows down the left."""
    box, every = camera.cells_in(camera.window), -int(-22 // camera.scale)
    for axis in () if camera.is_isometric else (0, 1):
        numbers = [n for n in range(box[axis], box[axis + 2]) if n % every == 0]
        spots = camera.spots([(n * (1 - axis), n * axis) for n in numbers])
        spots[:, 1 - axis] = max(camera.extent[1 - axis] - 9, camera.window[1 - axis] + 9)
        pen.write(context, list(map(str, numbers)), spots, theme.text, 11, halo=theme.backdrop)


def _shade(
    context: Any, camera: Camera, mask: NDArray[np.bool_], corner: Cell, colour: str
) -> None:
    """`corner` places the mask on the map."""
    lifts = np.zeros((1, 1))
    if camera.is_raised:
        ys, xs = np.indices(mask.shape)
        lifts = camera.relief.tops(xs + corner[0], ys + corner[1])
    for lift in np.unique(lifts[mask] if camera.is_raised else lifts).tolist():
        with pen.on_plane(context, camera, lift):
            pen.fill(context, pen.area(camera.grid.tiling, mask & (lifts == lift), *corner), colour)
