"""The map itself: terrain, heights, fences and portals."""

import math

import numpy as np

from pathcore.api.drawing.palette import channels, shades
from pathcore.api.drawing.sheet import PITCH, TIP, Points, Sheet, Strokes
from pathcore.world.grid import Grid
from pathcore.world.rules import DIRECTIONS, shares_side
from pathcore.world.terrain import BLOCKED, GROUND, PLAIN, ROAD, WALL

HIGH_GROUND = ("#8a5a2b00", "#8a5a2b80")
MOST_TERRACES = 16  # with more heights than this the ground is a slope, and has no edges drawn
MOST_RULES_DRAWN = 3000  # more fences or portals would only be a smear


def draw_map(sheet: Sheet, grid: Grid) -> None:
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


def draw_step_rules(sheet: Sheet, grid: Grid) -> None:
    """A one-way fence or portal has an arrow, which points the way that is open."""
    palette, pen = sheet.palette, max(0.14, 1 / sheet.scale)
    fences = grid.fences
    for one_way, colour in ((False, palette.text), (True, palette.ally)):
        chosen = [fence for fence in fences if fence.one_way == one_way][:MOST_RULES_DRAWN]
        near, far = (sheet.on_plane([fence[end] for fence in chosen]) for end in (0, 1))
        sheet.stroke(_sides(sheet, near, far), colour, pen / (1 + one_way))
        if one_way and sheet.is_detailed:
            sheet.stroke(arrowheads((near + far) / 2, near - far, 0.22), colour, pen * 0.75)

    portals = grid.portals[:MOST_RULES_DRAWN]
    entrances, exits = (sheet.on_plane([portal[end] for portal in portals]) for end in (0, 1))
    ends, width = np.vstack([entrances, exits]), max(0.84, 7 / sheet.scale)
    sheet.stroke(np.stack([entrances, exits], axis=1), palette.graph + "50", pen / 2)
    for colour, share in ((palette.graph, 1), (palette.casing, 0.68), (palette.graph, 0.32)):
        sheet.dots(ends, colour, width * share)
    one_ways = np.array([portal.one_way for portal in portals], np.bool_)
    middles, headings = (entrances + exits)[one_ways] / 2, (exits - entrances)[one_ways]
    sheet.stroke(arrowheads(middles, headings, width * 0.3), palette.graph, pen * 0.75)


def arrowheads(at: Points, headings: Points, size: float) -> Points:
    ahead = headings * size / np.hypot(*headings.T)[:, None]
    aside = ahead[:, ::-1] * (1, -1)
    return np.stack([at - ahead / 2 + aside, at + ahead * 0.7, at - ahead / 2 - aside], axis=1)


def _sides(sheet: Sheet, near: Points, far: Points) -> Points:
    """The two ends of the side between each pair of neighbours."""
    along = (far - near)[:, ::-1] * (1, -1) * (0.5 if sheet.tiling == "square" else TIP / 2)
    return np.stack([(near + far) / 2 - along, (near + far) / 2 + along], axis=1)


def _draw_grid_lines(sheet: Sheet) -> None:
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
    sheet.strokes.append(Strokes([hexagon], colour, width, centres))


def _draw_heights(sheet: Sheet, grid: Grid, open_cells: np.ndarray) -> None:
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
    sheet.stroke(sides[is_cliff], HIGH_GROUND[1][:7], 0.14)
