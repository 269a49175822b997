"""The map itself: terrain, heights, fences and portals."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.palette import channels, shades
from pathcore.api.drawing.sheet import PITCH, TIP, Indices, MapSheet, Points, Strokes, arrowheads
from pathcore.world.grid import Fence, Grid, Portal
from pathcore.world.rules import DIRECTIONS, shares_side
from pathcore.world.terrain import BLOCKED, GROUND, PLAIN, ROAD, WALL

HIGH_GROUND = ("#8a5a2b00", "#8a5a2b80")
MOST_TERRACES = 16  # with more heights than this the ground is a slope, and has no edges drawn
MOST_RULES_DRAWN = 3000  # more fences or portals would only be a smear


def draw_map(sheet: MapSheet, grid: Grid) -> None:
    palette, kinds, costs = sheet.palette, grid.kinds.ravel(), grid.costs.ravel()
    by_kind = [list(channels(palette.colour_of(*pair))[:3]) for pair in enumerate(grid.terrains)]
    sheet.colours[:] = np.array(by_kind, np.uint8)[kinds]
    plain = np.flatnonzero(kinds == PLAIN)
    by_cost = shades(tuple(palette.terrains[kind] for kind in (ROAD, GROUND, PLAIN)), 33)
    doublings = np.log2(costs[plain])
    sheet.tint(plain, by_cost[np.interp(doublings, (-1, 0, 3.2), (0, 16, 32)).astype(np.intp)])
    is_wall = np.array([terrain.is_wall for terrain in grid.terrains])[kinds]
    is_wall[plain] = costs[plain] == BLOCKED
    sheet.colours[is_wall] = by_kind[WALL]

    if sheet.is_detailed:
        _draw_grid_lines(sheet)
        for kind in np.unique(kinds[~is_wall]).tolist():
            pattern, ink = palette.pattern_of(kind)
            at = sheet.on_plane(sheet.cells_at(np.flatnonzero(kinds == kind)))
            sheet.stamp(at, pattern, (ink + "bf")[:9], 1 if grid.tiling == "square" else 0.8)
    if grid.has_heights:
        _draw_heights(sheet, grid, np.flatnonzero(~is_wall))


def draw_step_rules(sheet: MapSheet, grid: Grid) -> None:
    """A one-way fence or portal has an arrow, which points the way that is open."""
    pen, colours = max(0.14, 1 / sheet.scale), sheet.palette.portal_pairs
    fences, portals = grid.fences[:MOST_RULES_DRAWN], grid.portals[:MOST_RULES_DRAWN]
    near, far, is_one_way = _ends(sheet, fences)
    sides, colour = _sides(sheet, near, far), sheet.palette.fences
    sheet.stroke(sides[~is_one_way], colour, pen)
    sheet.stroke(sides[is_one_way], colour, pen / 3)
    sheet.stroke(arrowheads((near + far) / 2, near - far, 0.24)[is_one_way], colour, pen * 0.75)

    width = max(0.84, 7 / sheet.scale)
    for turn, colour in enumerate(colours):
        entrances, exits, is_one_way = _ends(sheet, portals[turn :: len(colours)])
        sheet.stroke(np.stack([entrances, exits], axis=1), colour + "50", pen / 2)
        for ring, share in ((colour, 1), (sheet.palette.casing, 0.68), (colour, 0.32)):
            sheet.dots(np.vstack([entrances, exits]), ring, width * share)
        arrows = arrowheads((entrances + exits) / 2, exits - entrances, width * 0.3)
        sheet.stroke(arrows[is_one_way], colour, pen * 0.75)


def _ends(
    sheet: MapSheet, rules: Sequence[Fence | Portal]
) -> tuple[Points, Points, NDArray[np.bool_]]:
    a, b = sheet.on_plane([rule.a for rule in rules]), sheet.on_plane([rule.b for rule in rules])
    return a, b, np.array([rule.one_way for rule in rules], np.bool_)


def draw_axes(sheet: MapSheet) -> None:
    """The numbers of the columns along the top, and of the rows down the left."""
    sheet.add_margin(room := 22 / sheet.scale, 0)
    every = math.ceil(20 / sheet.scale)
    for axis, count in enumerate((sheet.columns, sheet.rows)):
        numbers = range(0, count, every)
        at = sheet.on_plane([(number * (1 - axis), number * axis) for number in numbers])
        at[:, 1 - axis] = sheet.outline[1 - axis] - room / 2
        sheet.write(list(map(str, numbers)), at, 11 / sheet.scale)


def _sides(sheet: MapSheet, near: Points, far: Points) -> Points:
    """The two ends of the side between each pair of neighbours."""
    along = (far - near)[:, ::-1] * (1, -1) * (0.5 if sheet.tiling == "square" else TIP / 2)
    return np.stack([(near + far) / 2 - along, (near + far) / 2 + along], axis=1)


def _draw_grid_lines(sheet: MapSheet) -> None:
    colour, width = sheet.palette.grid_line, 1 / sheet.scale
    if sheet.tiling == "square":
        downs = [[(x, 0), (x, sheet.rows)] for x in range(sheet.columns + 1)]
        across = [[(0, y), (sheet.columns, y)] for y in range(sheet.rows + 1)]
        sheet.stroke(np.array(downs + across) - 0.5, colour, width)
        return
    turns = np.arange(7) * math.pi / 3
    corners = np.column_stack([np.cos(turns), np.sin(turns)]) * 0.5 / PITCH
    hexagon = corners[:, ::-1] if sheet.tiling.startswith("pointy") else corners
    centres = sheet.on_plane(sheet.cells_at(np.arange(len(sheet.colours))))
    sheet.marks.append(Strokes([hexagon], colour, width, centres))


def _draw_heights(sheet: MapSheet, grid: Grid, open_cells: Indices) -> None:
    """Higher ground is browner, and a terrace has an edge, heavier where it is more than a step."""
    heights = grid.heights
    low, high = heights.min(), heights.max()
    shade = np.interp(heights.ravel()[open_cells], (low, high), (0, 15 * (high > low)))
    sheet.tint(open_cells, shades(HIGH_GROUND, 16)[shade.astype(np.intp)])
    if not sheet.is_detailed or len(np.unique(heights)) > MOST_TERRACES:
        return
    ys, xs = np.indices(heights.shape)
    framed = np.pad(heights, 1, constant_values=np.nan)
    edges, falls = [], []
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        fall = heights - framed[ys + dy + 1, xs + dx + 1]
        is_edge = (fall > 0) & shares_side(grid.tiling, xs, ys, direction)
        upper = np.argwhere(is_edge)[:, ::-1]
        edges.append(_sides(sheet, sheet.on_plane(upper), sheet.on_plane(upper + (dx, dy))))
        falls.append(fall[is_edge])
    sides, is_cliff = np.vstack(edges), np.concatenate(falls) > 1
    sheet.stroke(sides[~is_cliff], HIGH_GROUND[1], 0.06)
    sheet.stroke(sides[is_cliff], sheet.palette.text + "b3", 0.1)
