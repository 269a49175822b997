"""The map itself: colours underneath whatever is shown on it, and patterns and walls above."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid
from pathcore.world.cells import Box
from pathcore.world.terrain import GROUND, PLAIN, ROAD, WALL
from workbench.canvas import pen
from workbench.canvas.heights import paint_blocks, paint_cliffs, shaded
from workbench.canvas.patterns import paint_patterns
from workbench.canvas.surfaces import Bitmap, KeptDrawing
from workbench.canvas.theme import Theme, pixel, ramp
from workbench.canvas.tiles import Tiles
from workbench.model.editing.camera import Camera
from workbench.model.editing.relief import Relief
from workbench.model.viewport import Rect

CORNER_RADIUS = 0.2


def cell_colours(
    grid: Grid, theme: Theme, box: Box, bare_walls: bool = False, relief: Relief | None = None
) -> NDArray[np.uint32]:
    """With `bare_walls`, walls are left as ground, to be drawn over in a finer way."""
    palette = [
        pixel(theme.terrains[GROUND] if bare_walls and t.is_wall else theme.colour_of(kind, t))
        for kind, t in enumerate(grid.terrains)
    ]
    kinds = grid.kinds[box.slices]
    colours = np.array(palette, np.uint32)[kinds]
    if (plain := kinds == PLAIN).any():
        shades = ramp((theme.terrains[ROAD], theme.terrains[GROUND], theme.terrains[PLAIN]), 65)
        doublings = np.log2(grid.costs[box.slices][plain])
        colours[plain] = shades[np.interp(doublings, (-1, 0, 3.2), (0, 32, 64)).astype(np.intp)]
    return shaded(colours, relief or Relief(grid), theme, box)


class TerrainLayer:
    """Shared by all panes."""

    def __init__(self) -> None:
        self._colours, self._tiles, self._kept = Bitmap(), Tiles(), KeptDrawing(may_stretch=True)
        self._shown: tuple[object, ...] = ()
        self._version = self._whole_changes = 0
        self.is_rough = False  # whether it has yet to be drawn well at this scale

    def draw(self, context: Any, camera: Camera, theme: Theme, overlays: Sequence[Bitmap]) -> None:
        """`overlays` tint the cells."""
        edited = self._recolour(camera, theme)
        self._tiles.draw(context, camera, [self._colours, *overlays])
        if camera.is_detailed:
            outdated = camera.rect_of(edited) if edited else None
            paint = partial(_paint, camera, theme)
            self._kept.draw(context, camera, self._whole_changes, paint, outdated)
        self.is_rough = camera.is_detailed and self._kept.is_stretched

    def _recolour(self, camera: Camera, theme: Theme) -> Box | None:
        """Gives the cells that were edited since the last time, unless everything has changed."""
        grid, relief = camera.grid, camera.relief

        def colours(box: Box) -> NDArray[np.uint32]:
            return cell_colours(grid, theme, box, camera.is_detailed, relief)

        shown = grid, grid.terrains, theme, camera.is_detailed, relief.low, relief.high
        edits = grid.edits_since(self._version) if shown == self._shown else None
        if edits is None:
            self._colours.show(colours(grid.bounds))
            self._whole_changes += 1
        for box in edits or ():
            self._colours.patch(colours(box), box.left, box.top)
        self._shown, self._version = shown, grid.version
        corners = [cell for box in edits or () for cell in (box[:2], box[2:])]
        return Box.around(corners) if corners else None


def _paint(camera: Camera, theme: Theme, context: Any, rect: Rect) -> None:
    grid, box = camera.grid, camera.cells_in(rect)
    context.lineCap = context.lineJoin = "round"
    walls = np.array([terrain.is_wall for terrain in grid.terrains])[grid.kinds[box.slices]]
    if camera.is_raised:
        paint_blocks(context, camera, theme, rect, walls)
    else:
        _paint_floor(context, camera, theme, box, walls)


def _paint_floor(
    context: Any, camera: Camera, theme: Theme, box: Box, walls: NDArray[np.bool_]
) -> None:
    grid = camera.grid
    with pen.on_plane(context, camera):
        lines = pen.lattice(grid.tiling, np.ones_like(walls), box.left, box.top)
        pen.stroke(context, lines, theme.grid_line, 1 / camera.scale)
    paint_patterns(context, camera, theme, box, ~walls)
    if grid.has_heights:
        paint_cliffs(context, camera, theme, box)
    with pen.on_plane(context, camera):
        _paint_flat_walls(context, grid, theme, box, walls)


def _paint_flat_walls(
    context: Any, grid: Grid, theme: Theme, box: Box, walls: NDArray[np.bool_]
) -> None:
    if grid.tiling != "square":
        shape, rounding = pen.area(grid.tiling, walls, box.left, box.top), 0.02
    else:
        # Rows and columns of wall, each shrunk and then stroked round, merge into soft blocks.
        inset, rounding = 0.5 - CORNER_RADIUS, 2 * CORNER_RADIUS
        xs, ys, lengths = pen.runs(walls)
        rows = np.column_stack([xs, ys, lengths - rounding, np.full(len(xs), 1 - rounding)])
        ys, xs, lengths = pen.runs(walls.T)
        columns = np.column_stack([xs, ys, np.full(len(xs), 1 - rounding), lengths - rounding])
        blocks = np.vstack([rows, columns[lengths > 1]]) + (box.left - inset, box.top - inset, 0, 0)
        shape = pen.path_of("M%.1f %.1fh%.1fv%.1fh-%.1fz", blocks[:, [0, 1, 2, 3, 2]])
    pen.fill(context, shape, theme.terrains[WALL])
    pen.stroke(context, shape, theme.terrains[WALL], rounding)
