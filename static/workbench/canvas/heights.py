"""Heights: as shade and cliffs from above, and as blocks in the isometric view."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Box
from pathcore.world.rules import centre
from pathcore.world.terrain import WALL
from workbench.canvas import pen
from workbench.canvas.patterns import paint_patterns
from workbench.canvas.theme import Theme, pixel, ramp
from workbench.model.editing.camera import Camera
from workbench.model.editing.relief import Relief
from workbench.model.editing.sides import centres, side_ends, sides_of
from workbench.model.viewport import Rect

FULL_SHADE_SPAN = 4  # a smaller range of heights uses a part of the shades
SCALE_FOR_PATTERNS, SCALE_FOR_HEIGHTS = 8, 17
OVERLAP = 0.02  # of each slab over the one below, so that no seam shows


def shade_range(theme: Theme) -> tuple[str, float]:
    """Higher is lighter: the colour that a cell is blended with, and the most that it is."""
    return ("#aab6dd", 0.3) if theme.is_dark else ("#7a8560", 0.28)


def shaded(
    colours: NDArray[np.uint32], relief: Relief, theme: Theme, box: Box
) -> NDArray[np.uint32]:
    """The colours of a box's cells, shaded by their heights."""
    if relief.low == relief.high:
        return colours
    heights, (shade, most) = relief.grid.heights[box.slices], shade_range(theme)
    apart = heights - relief.low if theme.is_dark else relief.high - heights
    shares = (apart * (255 * most / max(relief.high - relief.low, FULL_SHADE_SPAN))).astype("u4")
    # Red with blue, and green with alpha, are each blended in one multiplication.
    lanes, other = np.uint32(0x00FF00FF), np.uint32(pixel(shade))
    even = ((colours & lanes) * (256 - shares) + (other & lanes) * shares) >> 8 & lanes
    odd = ((colours >> 8 & lanes) * (256 - shares) + (other >> 8 & lanes) * shares) & ~lanes
    return np.asarray(even | odd, np.uint32)


def paint_cliffs(context: Any, camera: Camera, theme: Theme, box: Box) -> None:
    """From above: a line where the ground steps down, with a shadow at its foot."""
    grid, relief = camera.grid, camera.relief
    cells, others = sides_of(grid.tiling, np.mgrid[box.slices].reshape(2, -1)[::-1].T)
    is_inner = ((others >= 0) & (others < (grid.width, grid.height))).all(axis=1)
    is_edge = is_inner & (relief.floors(*cells.T) > relief.floors(*others.T))
    cells, others = cells[is_edge], others[is_edge]
    falls = grid.heights[cells[:, 1], cells[:, 0]] - grid.heights[others[:, 1], others[:, 0]]
    one, other = side_ends(grid.tiling, cells, others)
    downhill = centres(grid.tiling, others) - centres(grid.tiling, cells)
    with pen.on_plane(context, camera):
        for least, most, depth, alpha in ((0.9, 1.1, 0.13, "99"), (1.1, np.inf, 0.3, "e6")):
            these = (least < falls) & (falls <= most)
            a, b, out = one[these], other[these], downhill[these] * depth
            pen.fill(context, pen.quads(a, b, b + out, a + out), theme.shadow + "47")
            pen.stroke(context, pen.segments(a, b), _edge(theme) + alpha, 1.4 / camera.scale)
        contours = pen.segments(one[falls <= 0.9], other[falls <= 0.9])
        pen.stroke(context, contours, _edge(theme) + "40", 1 / camera.scale)
    if camera.scale >= SCALE_FOR_HEIGHTS:
        # A terrace says its height along its edge, and a pit at its foot.
        edges = np.vstack([cells[falls > 0.9], others[falls > 0.9]])
        ys, xs = np.divmod(np.unique(edges[:, 1] * grid.width + edges[:, 0]), grid.width)
        heights = grid.heights[ys, xs]
        spots = camera.spots(np.column_stack([xs, ys])[heights != 0])
        texts = [f"{height:.3g}" for height in heights[heights != 0].tolist()]
        aside = camera.scale * (0.5 if grid.tiling == "square" else 0.34) - 5.5
        size = min(max(camera.scale * 0.3, 8), 10)
        pen.write(context, texts, spots + (aside, -aside), theme.text + "99", size)


def paint_blocks(
    context: Any, camera: Camera, theme: Theme, rect: Rect, walls: NDArray[np.bool_]
) -> None:
    """The isometric view, slab by slab from the bottom up, which is also from far to near.

    The ground's tops are left clear, for the colours and tints beneath to show through.
    """
    tiling, relief, box = camera.grid.tiling, camera.relief, camera.cells_in(rect)
    ys, xs = np.mgrid[box.slices]
    tops, corner = relief.tops(xs, ys), (box.left, box.top)
    # A box of cells is a diamond on paper, so half of those that hold the rectangle are outside it.
    x, y = camera.to_paper(*(along - tops for along in centre(tiling, xs, ys)))
    reach = camera.scale * 1.5
    shows = (rect[0] - reach < x) & (x < rect[2] + reach) & (y < rect[3] + reach)
    cells, others = sides_of(tiling, np.column_stack([xs[shows], ys[shows]]))
    tops[~shows | (y < rect[1] - reach)] = round(relief.bottom, 6)
    highs, lows = relief.tops(*cells.T), relief.tops(*others.T)
    cells, others, highs, lows = (rows[highs > lows] for rows in (cells, others, highs, lows))
    floors, (one, other) = relief.floors(*cells.T), side_ends(tiling, cells, others)
    across, down = (centres(tiling, others) - centres(tiling, cells)).T
    is_facing, tones = across + down > 0, np.round(1 + (across - down) * 0.7)
    paints = [_tones(theme.cliff_sides), _tones(theme.wall_sides)]

    strata = np.arange(np.ceil(relief.bottom / relief.step), relief.top / relief.step) * relief.step
    strata = np.round(strata, 6)
    levels = np.unique(
        np.concatenate([[round(relief.bottom, 6)], strata, tops.ravel(), highs, floors])
    )
    for below, lift in pairwise(levels.tolist()):
        cut, is_wall = (lows < lift) & (lift <= highs), floors < lift
        with pen.on_plane(context, camera, lift):
            depth, faces = lift - below + OVERLAP, cut & is_facing
            kinds = (is_wall * 3 + tones).astype(np.intp)
            for kind in np.unique(kinds[faces]).tolist():
                a, b = (ends[faces & (kinds == kind)] for ends in (one, other))
                quads = pen.quads(a, b, b + depth, a + depth)
                pen.fill(context, quads, paints[kind // 3][kind % 3])
            if lift in strata:  # a line for each unit of height, to count a cliff by
                lined = faces & ~is_wall & (lift < highs)
                lines = pen.segments(one[lined] + OVERLAP * 2, other[lined] + OVERLAP * 2)
                pen.stroke(context, lines, theme.shadow + "40", 1 / camera.scale)
            ground, roofs = (tops == lift) & ~walls, (tops == lift) & walls
            if roofs.any():
                pen.fill(context, pen.area(tiling, roofs, *corner), theme.terrains[WALL])
            if not ground.any():
                continue
            context.globalCompositeOperation = "destination-out"
            pen.fill(context, pen.area(tiling, ground, *corner), "#000")
            context.globalCompositeOperation = "source-over"
            lines = pen.lattice(tiling, ground, *corner)
            pen.stroke(context, lines, theme.grid_line[:7] + "2b", 1 / camera.scale)
            rim = (highs == lift) & ~is_wall
            rims = pen.segments(one[rim], other[rim])
            pen.stroke(context, rims, _edge(theme) + "66", 1 / camera.scale)
        if camera.scale >= SCALE_FOR_PATTERNS:
            paint_patterns(context, camera, theme, box, ground)


def _edge(theme: Theme) -> str:
    return shade_range(theme)[0] if theme.is_dark else theme.shadow


def _tones(sides: tuple[str, str]) -> list[str]:
    """For faces that look left, ahead and right."""
    return ["#" + tone.tobytes().hex() for tone in ramp(sides, 3)]
