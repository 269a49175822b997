"""A picture of a grid, under results, fields, ranges, routes and areas."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from pathcore.api.drawing.palette import shades
from pathcore.api.drawing.request import Layer, Request
from pathcore.api.drawing.scenery import draw_axes, draw_map, draw_step_rules
from pathcore.api.drawing.search import SCALE_FOR_NUMBERS, draw_numbers, draw_search, straightened
from pathcore.api.drawing.sheet import FLAG, PLAY, MapSheet, arrowheads
from pathcore.api.field import DistanceField
from pathcore.core.result import Result
from pathcore.errors import InputError
from pathcore.world.cells import Cell, Point
from pathcore.world.grid import Grid

HEAT_SHADES = 24
MOST_BENDS = 1500  # on a large map, a route with more is painted on its cells
SCALE_FOR_COSTS = 15  # pixels a cell

# Strokes on a tile of 24 × 24.
PAWN = "M11.5 7.5 12.5 7.5 12.5 8.5 11.5 8.5 11.5 7.5M8 16.5 10 13.5 14 13.5 16 16.5 8 16.5"
CROSS = "M7.5 7.5 16.5 16.5M16.5 7.5 7.5 16.5"
EYE = "M5.5 12 9.5 8 14.5 8 18.5 12 14.5 16 9.5 16 5.5 12M12 12"

Route = tuple[list[Cell], Sequence[Point]]  # its cells, and the points that its line joins


def sheet_of_grid(grid: Grid, request: Request) -> MapSheet:
    scene, replays = request.scene, request.replays
    if any(
        getattr(each.recording.numbering, "width", grid.width) != grid.width for each in replays
    ):
        raise InputError("other-map", "That search ran on another map than this one.")
    sheet = MapSheet(grid, request.palette, request.pixels(grid.width / grid.height))
    has_numbers = len(replays) == 1 and not request.frames and sheet.scale >= SCALE_FOR_NUMBERS
    draw_map(sheet, grid)
    routes, starts, goals = _draw_layers(sheet, grid, request.layers)
    if scene:
        _draw_query(sheet, scene.search_options())
        starts, goals = [scene.start], scene.goals
    for replay in replays:
        draw_search(sheet, replay, request.frames)
    draw_step_rules(sheet, grid)
    for route in routes * all(replay.is_finished for replay in replays):
        _draw_route(sheet, grid, *route)
    if has_numbers:
        draw_numbers(sheet, replays[0])
    _draw_pieces(sheet, starts, goals, scene.visible_pieces if scene else (), 0.32 * has_numbers)
    if request.axes:
        draw_axes(sheet)
    return sheet


def _draw_layers(
    sheet: MapSheet, grid: Grid, layers: Iterable[Layer]
) -> tuple[list[Route], list[Cell], list[Cell]]:
    """Tint the cells, and give what goes on top of everything: routes, starts and goals."""
    routes: list[Route] = []
    starts, goals = [], []
    for layer in layers:
        if isinstance(layer, DistanceField):
            _draw_field(sheet, grid, layer)
        elif isinstance(layer, Result):
            cells = grid.cells(layer.cells, "route's cell")
            routes.append((cells, layer.waypoints if layer.any_angle else cells))
            starts += cells[:1]
            goals += cells[-1:] * layer.found
        elif isinstance(layer, list):
            cells = grid.cells(layer, "route's cell")
            routes.append((cells, cells))
            starts += cells[:1]
            goals += cells[-1:]
        elif isinstance(layer, Mapping):
            cells = grid.cells(list(layer))
            sheet.tint(sheet.indices_of(cells), sheet.palette.ally + "70")
            if sheet.scale >= SCALE_FOR_COSTS:
                sheet.write([f"{cost:.3g}" for cost in layer.values()], sheet.on_plane(cells), 0.38)
        elif isinstance(layer, Iterable) and not isinstance(layer, str):
            sheet.tint(sheet.indices_of(grid.cells(layer)), sheet.palette.watched + "59")
        else:
            raise InputError(
                "not-drawable",
                "Cannot draw {value:short}. Give a result, a field, a range or some cells.",
                value=layer,
            )
    return routes, starts, goals


def _draw_field(sheet: MapSheet, grid: Grid, field: DistanceField) -> None:
    if field.costs.shape != grid.kinds.shape:
        raise InputError("other-map", "That field was made on another map than this one.")
    reachable = np.flatnonzero(np.isfinite(field.costs))
    if not reachable.size:
        return
    costs = field.costs.ravel()[reachable]
    shade = np.interp(costs, (costs.min(), costs.max()), (0, HEAT_SHADES - 1))
    sheet.tint(reachable, shades(sheet.palette.heat, HEAT_SHADES)[shade.astype(np.intp)])

    every = max(round(15 / sheet.scale), 1)
    cells = np.argwhere(np.isfinite(field.costs[::every, ::every]))[:, ::-1] * every
    steps = [
        (cell, onward) for cell in map(tuple, cells.tolist()) if (onward := field.next_step(cell))
    ]
    here, there = (sheet.on_plane([step[end] for step in steps]) for end in (0, 1))
    arrows = arrowheads(here, there - here, 0.17 * every)
    sheet.stroke(arrows, sheet.palette.text + "99", 1.2 / sheet.scale)


def _draw_query(sheet: MapSheet, options: Mapping[str, Any]) -> None:
    palette, blocked = sheet.palette, options.get("blocked", ())
    sheet.tint(sheet.indices_of(options.get("extra_costs", ())), palette.watched + "59")
    sheet.tint(sheet.indices_of(blocked), palette.enemy + "66")
    sheet.stamp(sheet.on_plane(blocked), CROSS, palette.enemy, pen=2)
    sheet.dots(sheet.on_plane(options.get("waypoints", ())), palette.graph, sheet.badge * 0.6)


def _draw_route(sheet: MapSheet, grid: Grid, cells: list[Cell], route: Sequence[Point]) -> None:
    """A leap through a portal is a thin line, since it crosses none of the cells between."""
    portals = {ends for a, b, *_ in grid.portals for ends in ((a, b), (b, a))}
    leaps = [i for i, step in enumerate(pairwise(route), 1) if step in portals]
    points, palette, frames = sheet.on_plane(route), sheet.palette, sheet.last_frame
    walks = [straightened(walk) for walk in np.split(points, leaps)]
    if not sheet.is_detailed and sum(map(len, walks)) > MOST_BENDS:
        sheet.paint_at_last(sheet.indices_of(set(cells)), palette.route)
        return
    width = min(max(0.22, 2.5 / sheet.scale), 6 / sheet.scale)
    sheet.stroke([points[i - 1 : i + 1] for i in leaps], palette.route + "99", width / 3, frames)
    sheet.stroke(walks, palette.casing + "cc", width + 3 / sheet.scale, frames)
    sheet.stroke(walks, palette.route, width, frames)


def _draw_pieces(
    sheet: MapSheet, starts: list[Cell], goals: list[Cell], pieces: Sequence[Any], aside: float
) -> None:
    """Set `aside` in a corner, they leave their cells' numbers to be read."""
    palette = sheet.palette

    def on_side(side: str | None) -> list[Cell]:
        return [piece.cell for piece in pieces if getattr(piece, "side", None) == side]

    for cells, colour, glyph in (
        (starts, palette.start, PLAY),
        (goals, palette.route, FLAG),
        (on_side("ally"), palette.ally, PAWN),
        (on_side("enemy"), palette.enemy, CROSS),
        (on_side(None), palette.text, EYE),  # guards
    ):
        sheet.badges(
            sheet.on_plane(cells) - aside, glyph, colour, sheet.badge * (0.4 if aside else 1)
        )
