"""The map itself: colours underneath whatever is shown on it, and patterns and walls above."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray
from pyodide.ffi import to_js

from pathcore import Grid
from pathcore.world.cells import Box
from pathcore.world.rules import centre
from pathcore.world.terrain import (
    DEFAULT_TERRAINS,
    GROUND,
    MOUNTAIN,
    PLAIN,
    ROAD,
    SWAMP,
    WALL,
    WATER,
)
from workbench.canvas import pen
from workbench.canvas.surfaces import Bitmap, Sheet
from workbench.canvas.theme import Theme, pixel, ramp
from workbench.model.editing.camera import MOUNTAIN_HEIGHT, WALL_HEIGHT, Camera, Rect

# Strokes on a tile of 24 × 24.
PATTERNS = {
    ROAD: "M6 7h3M15 7h3M10.5 12h3M6 17h3M15 17h3",
    MOUNTAIN: "M4 17.5l6-11 4.5 8M12.5 17.5l4-7 4 7",
    SWAMP: "M12 17V7M9 17l-2.5-7M15 17l2.5-7M6 17.5h12",
    WATER: "M4 9.5q2-3 4 0t4 0t4 0t4 0M4 15.5q2-3 4 0t4 0t4 0t4 0",
}
OWN_PATTERNS = ("M6 18L18 6M6 11l5-5M13 18l5-5", "M8 8l8 8M16 8l-8 8", "M12 7l5 5-5 5-5-5z")
CORNER_RADIUS = 0.2
SCALE_FOR_COSTS = 18
MAX_HEXAGONS_CUT = 2500


def pattern_of(kind: int, theme: Theme) -> tuple[str, str]:
    """The strokes of a terrain's pattern, if it has one, and their colour."""
    if kind < len(DEFAULT_TERRAINS):
        return PATTERNS.get(kind, ""), theme.inks[kind]
    return OWN_PATTERNS[kind % len(OWN_PATTERNS)], theme.text + "99"


def cell_colours(
    grid: Grid, theme: Theme, box: Box, bare_walls: bool = False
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
    return colours


class TerrainLayer:
    """Shared by all panes."""

    def __init__(self) -> None:
        self._colours, self._floor, self._raised = Bitmap(), Sheet(), Sheet()
        self._shown: tuple[object, ...] = ()
        self._version = 0
        self._clips: dict[str, tuple[object, Any]] = {}

    def draw(
        self, context: Any, camera: Camera, theme: Theme, overlays: Sequence[Bitmap], key: object
    ) -> None:
        """`overlays` tint the cells. `key` changes whenever the grid does."""
        grid = camera.grid
        self._recolour(grid, theme, camera.is_detailed)
        bitmaps = [self._colours, *overlays]
        with pen.on_plane(context, camera):
            self._draw_bitmaps(context, camera, bitmaps)
        if not camera.is_detailed:
            return
        self._floor.draw(context, camera, (key, theme), partial(_paint_floor, camera, theme))
        if camera.is_raised:
            box = camera.cells_in(camera.window)
            with pen.on_plane(context, camera, MOUNTAIN_HEIGHT):
                tops = self._clip(
                    "tops", key, grid, box, lambda: grid.kinds[box.slices] == MOUNTAIN
                )
                context.clip(tops)
                self._draw_bitmaps(context, camera, bitmaps)
            self._raised.draw(context, camera, (key, theme), partial(_paint_raised, camera, theme))

    def _recolour(self, grid: Grid, theme: Theme, is_detailed: bool) -> None:
        shown = grid, grid.terrains, theme, is_detailed
        edits = grid.edits_since(self._version) if shown == self._shown else None
        if edits is None:
            self._colours.show(cell_colours(grid, theme, grid.bounds, is_detailed))
        for box in edits or ():
            self._colours.patch(cell_colours(grid, theme, box, is_detailed), box.left, box.top)
        self._shown, self._version = shown, grid.version

    def _draw_bitmaps(self, context: Any, camera: Camera, bitmaps: Sequence[Bitmap]) -> None:
        grid = camera.grid
        context.imageSmoothingEnabled = camera.scale * js.devicePixelRatio < 1
        if grid.tiling == "square" or not camera.is_detailed:
            left, top, right, bottom = camera.outline
            for bitmap in bitmaps:
                context.drawImage(bitmap.canvas, left, top, right - left, bottom - top)
            return

        # Every other line of hexagons is clear of the next, so each half can be drawn as plain
        # strips and cut to shape with one clip. Very many are too small to miss their tips.
        box, is_flat = camera.cells_in(camera.window), grid.tiling.startswith("flat")
        lines = np.mgrid[box.slices][int(is_flat)]
        has_tips = lines.size <= MAX_HEXAGONS_CUT
        half = 0.6 if has_tips else 0.46
        strip: tuple[float, ...]
        for parity in (0, 1):
            context.save()
            if has_tips:
                mask = partial(np.equal, lines % 2, parity)
                context.clip(self._clip(str(parity), grid.tiling, grid, box, mask))
            for line in np.unique(lines[lines % 2 == parity]).tolist():
                if is_flat:
                    x, y = centre(grid.tiling, line, 0)
                    strip = line, 0, 1, grid.height, x - half, y - 0.5, 2 * half, grid.height
                else:
                    x, y = centre(grid.tiling, 0, line)
                    strip = 0, line, grid.width, 1, x - 0.5, y - half, grid.width, 2 * half
                for bitmap in bitmaps:
                    context.drawImage(bitmap.canvas, *strip)
            context.restore()

    def _clip(self, name: str, key: object, grid: Grid, box: Box, mask: Any) -> Any:
        if name not in self._clips or self._clips[name][0] != (key, box):
            self._clips[name] = (key, box), pen.area(grid.tiling, mask(), box.left, box.top)
        return self._clips[name][1]


def _paint_floor(camera: Camera, theme: Theme, context: Any, rect: Rect) -> None:
    grid, box = camera.grid, camera.cells_in(rect)
    kinds = grid.kinds[box.slices]
    walls = np.array([terrain.is_wall for terrain in grid.terrains])[kinds]
    with pen.on_plane(context, camera):
        pen.stroke(context, _grid_lines(grid.tiling, box), theme.grid_line, 1 / camera.scale)
    for kind in np.flatnonzero(np.bincount(kinds[~walls])).tolist():
        if kind != MOUNTAIN or not camera.is_raised:
            _paint_pattern(context, camera, theme, kind, box)
    if camera.scale >= SCALE_FOR_COSTS:
        cells = np.argwhere(kinds == PLAIN)[:, ::-1] + (box.left, box.top)
        costs = [f"{cost:.2g}" for cost in grid.costs[cells[:, 1], cells[:, 0]].tolist()]
        pen.write(context, costs, camera.spots(cells), theme.text + "80", camera.scale * 0.42)

    with pen.on_plane(context, camera):
        if camera.is_raised:
            mountains = kinds == MOUNTAIN
            _paint_sides(context, grid, box, mountains, 0, MOUNTAIN_HEIGHT, theme.mountain_sides)
            _paint_sides(context, grid, box, walls, 0, MOUNTAIN_HEIGHT, theme.wall_sides)
        else:
            _paint_flat_walls(context, grid, theme, box, walls)


def _paint_raised(camera: Camera, theme: Theme, context: Any, rect: Rect) -> None:
    grid, box = camera.grid, camera.cells_in(rect)
    walls = np.array([terrain.is_wall for terrain in grid.terrains])[grid.kinds[box.slices]]
    _paint_pattern(context, camera, theme, MOUNTAIN, box)
    with pen.on_plane(context, camera):
        _paint_sides(
            context, grid, box, walls, MOUNTAIN_HEIGHT - 0.02, WALL_HEIGHT, theme.wall_sides
        )
    with pen.on_plane(context, camera, WALL_HEIGHT):
        pen.fill(context, pen.area(grid.tiling, walls, box.left, box.top), theme.terrains[WALL])


def _grid_lines(tiling: str, box: Box) -> Any:
    left, top, right, bottom = (side - 0.5 for side in box)
    if tiling == "square":
        downs = [(x - 0.5, top, x - 0.5, bottom) for x in range(box.left, box.right + 1)]
        across = [(left, y - 0.5, right, y - 0.5) for y in range(box.top, box.bottom + 1)]
        return pen.path_of("M%.1f %.1fL%.1f %.1f", downs + across)
    ys, xs = np.mgrid[box.slices]
    lines = pen.area(tiling, (xs + ys) % 2 == 0, box.left, box.top)  # runs of one: whole hexagons
    lines.addPath(pen.area(tiling, np.ones(xs.shape, np.bool_), box.left, box.top))
    return lines


def _paint_pattern(context: Any, camera: Camera, theme: Theme, kind: int, box: Box) -> None:
    strokes, ink = pattern_of(kind, theme)
    if not strokes:
        return
    grid, mask = camera.grid, camera.grid.kinds[box.slices] == kind
    side = min(max(round(camera.scale * js.devicePixelRatio), 8), 128)
    if grid.tiling == "square" and not camera.is_quarter:
        tile = context.createPattern(_tile(strokes, ink, side), "repeat")
        tile.setTransform(js.DOMMatrix.new(to_js([1 / side, 0, 0, 1 / side, -0.5, -0.5])))
        with pen.on_plane(context, camera):
            pen.fill(context, pen.area("square", mask, box.left, box.top), tile)
        return
    # Off the square lattice each is stamped by itself, which also keeps it upright.
    size = camera.scale * 0.8
    corners = camera.spots(np.argwhere(mask)[:, ::-1] + (box.left, box.top)) - size / 2
    stamp, tile = context.drawImage, _tile(strokes, ink, side)
    for x, y in corners.tolist():
        stamp(tile, x, y, size, size)


@cache
def _tile(strokes: str, ink: str, side: int) -> Any:
    canvas = js.document.createElement("canvas")
    canvas.width = canvas.height = side
    context = canvas.getContext("2d")
    context.scale(side / 24, side / 24)
    context.lineCap = context.lineJoin = "round"
    context.globalAlpha = 0.75
    pen.stroke(context, js.Path2D.new(strokes), ink, 1.5)
    return canvas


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
    context.lineJoin = "round"
    pen.fill(context, shape, theme.terrains[WALL])
    pen.stroke(context, shape, theme.terrains[WALL], rounding)


def _paint_sides(
    context: Any,
    grid: Grid,
    box: Box,
    mask: NDArray[np.bool_],
    low: float,
    high: float,
    colours: tuple[str, str],
) -> None:
    """The faces towards the viewer, between two heights. Tops are drawn over the hidden ones."""
    rise = high - low
    if grid.tiling != "square":
        shape = pen.area(grid.tiling, mask, box.left, box.top)
        context.save()
        context.translate(-low, -low)
        for _ in range(4):
            pen.fill(context, shape, colours[0])
            context.translate(-rise / 4, -rise / 4)
        context.restore()
        return
    xs, ys, lengths = pen.runs(mask)
    x, y, up = xs + box.left - 0.5 - low, ys + box.top + 0.5 - low, f"l{-rise:.2f} {-rise:.2f}"
    south = pen.path_of(f"M%.2f %.2fh%d{up}h-%dz", np.column_stack([x, y, lengths, lengths]))
    east = pen.path_of(f"M%.2f %.2fv-1{up}v1z", np.column_stack([x + lengths, y]))
    pen.fill(context, south, colours[0])
    pen.fill(context, east, colours[1])
