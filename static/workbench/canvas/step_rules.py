"""Fences, one-way arrows and portals. What higher ground hides is still drawn, but faint."""

from functools import partial
from string import ascii_uppercase
from typing import Any

import numpy as np

from pathcore.world.cells import Box, Cell
from workbench.canvas import pen
from workbench.canvas.surfaces import KeptDrawing
from workbench.canvas.theme import Theme
from workbench.model.editing import markers
from workbench.model.editing.camera import Camera
from workbench.model.editing.sides import Rows, centres
from workbench.model.viewport import Rect

HIDDEN = 0.4  # the opacity of what is behind something
MAX_FENCES = 20_000  # more than this in view is a smear, so it waits for a zoom
SCALE_FOR_POSTS, SCALE_FOR_LETTERS = 7, 12


class StepRulesLayer:
    """Shared by all panes."""

    def __init__(self) -> None:
        self._kept = KeptDrawing()

    def draw(self, context: Any, camera: Camera, theme: Theme) -> None:
        grid = camera.grid
        if grid.has_fences or grid.has_portals:
            key = grid, grid.version, theme
            self._kept.draw(context, camera, key, partial(_paint, camera, theme))


def _paint(camera: Camera, theme: Theme, context: Any, rect: Rect) -> None:
    grid, box = camera.grid, camera.cells_in(rect)
    context.lineCap = context.lineJoin = "round"
    if grid.has_portals:
        _paint_portals(context, camera, theme, box)
    if grid.has_fences and np.count_nonzero(grid.fence_masks[box.slices]) <= MAX_FENCES:
        fences = markers.fences(camera, box)
        for is_hidden in (True, False):
            with pen.faded(context, HIDDEN if is_hidden else 1):
                these = fences.is_hidden == is_hidden
                _paint_fences(context, camera, theme, fences, these & ~fences.is_one_way)
                _paint_arrows(context, camera, theme, fences, these & fences.is_one_way)


def fence_width(camera: Camera) -> float:
    return min(max(camera.scale * 0.12, 1.2), 4)


def _paint_fences(
    context: Any, camera: Camera, theme: Theme, fences: markers.Fences, these: Rows
) -> None:
    one, other = (ends[these] for ends in fences.ends)
    width, up = fence_width(camera), np.array([0, fences.rise])
    if fences.rise:
        feet = np.vstack([one, (one + other) / 2, other])
        starts = np.vstack([feet, one - up * 0.4, one - up * 0.8])
        ends = np.vstack([feet - up, other - up * 0.4, other - up * 0.8])
        pen.stroke(context, pen.segments(starts, ends), theme.fences, max(width * 0.6, 1.2))
        return
    rails = pen.segments(one, other)
    pen.stroke(context, rails, theme.casing + "b3", width * 1.8)
    pen.stroke(context, rails, theme.fences, width)
    if camera.scale >= SCALE_FOR_POSTS:
        pen.fill(context, pen.dots(np.vstack([one, other]), width * 1.05), theme.fences)


def _paint_arrows(
    context: Any, camera: Camera, theme: Theme, fences: markers.Fences, these: Rows
) -> None:
    """A threshold, and an arrowhead across it in the direction that is open."""
    tiling, (one, other) = camera.grid.tiling, (ends[these] for ends in fences.ends)
    heading = centres(tiling, fences.cells[these]) - centres(tiling, fences.others[these])
    onward = camera.lifted(heading, 0) * max(0.3, 4 / camera.scale)
    middle, wing = (one + other) / 2, camera.lifted(heading[:, ::-1] * (1, -1), 0)
    wing *= max(0.24, 3.2 / camera.scale)
    back = middle - onward * 0.7
    heads = pen.quads(middle + onward, back + wing, middle - onward * 0.3, back - wing)
    width = fence_width(camera)
    pen.stroke(context, pen.segments(one, other), theme.fences, width * 0.6)
    pen.stroke(context, heads, theme.casing, width)
    pen.fill(context, heads, theme.fences)


def _paint_portals(context: Any, camera: Camera, theme: Theme, box: Box) -> None:
    """Both ends of a pair have one colour and one letter. An end that is only an exit is hollow."""
    grid, ends = camera.grid, markers.portals(camera)
    entrances = {cell for cell, _ in grid.portal_steps}
    numbers = {end: n for n, portal in enumerate(grid.portals) for end in (portal.a, portal.b)}
    for cell, spot, is_hidden in zip(
        ends.cells, ends.spots, camera.is_hidden(ends.cells), strict=True
    ):
        if box.left <= cell[0] < box.right and box.top <= cell[1] < box.bottom:
            colour = theme.portal_pairs[numbers[cell] % len(theme.portal_pairs)]
            with pen.faded(context, HIDDEN * 1.5 if is_hidden else 1):
                draw_portal(context, camera, theme, cell, colour, cell in entrances)
                if camera.scale >= SCALE_FOR_LETTERS:
                    letter = ascii_uppercase[numbers[cell] % len(ascii_uppercase)]
                    ink = theme.casing if cell in entrances else colour
                    pen.write(context, [letter], [spot + (0, 0.5)], ink, ends.radius * 1.15, True)


def draw_portal(
    context: Any, camera: Camera, theme: Theme, cell: Cell, colour: str, is_filled: bool
) -> None:
    """A ring that lies on its tile."""
    point, radius = centres(camera.grid.tiling, cell), markers.portal_radius(camera) / camera.scale
    with pen.on_plane(context, camera, float(camera.lifts(point)[0])):
        pen.fill(context, pen.dots(point, radius * 1.3), colour + "47")
        disc = pen.dots(point, radius)
        pen.fill(context, disc, colour if is_filled else theme.casing)
        pen.stroke(context, disc, theme.casing if is_filled else colour, 1.5 / camera.scale)
