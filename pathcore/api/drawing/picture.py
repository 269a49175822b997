"""`draw`: a picture of a map and of what was found on it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from pathcore.api.drawing.gif import to_gif
from pathcore.api.drawing.palette import DARK, LIGHT, shades
from pathcore.api.drawing.scenery import arrowheads, draw_map, draw_step_rules
from pathcore.api.drawing.search import draw_search, straightened
from pathcore.api.drawing.sheet import Sheet
from pathcore.api.drawing.svg import to_svg
from pathcore.api.field import DistanceField
from pathcore.api.polygons import PolygonMap
from pathcore.core.result import Result
from pathcore.errors import InputError
from pathcore.world.cells import Cell, Point
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.terrain import checked_number

MOST_FRAMES = 50
PAUSE = 2.0  # seconds for which an animation rests on its answer
HEAT_SHADES = 24
MOST_BENDS = 1500  # on a large map, a route with more is painted on its cells
MOST_PIXELS = 4096  # on a side

# Strokes on a tile of 24 × 24.
PLAY = "M9.5 7.5 16.5 12 9.5 16.5 9.5 7.5 12 12"
FLAG = "M8.5 18 8.5 6.5 16.5 6.5 14.5 9 16.5 11.5 8.5 11.5M9 9 14 9"
PAWN = "M11.5 7.5 12.5 7.5 12.5 8.5 11.5 8.5 11.5 7.5M8 16.5 10 13.5 14 13.5 16 16.5 8 16.5"
CROSS = "M7.5 7.5 16.5 16.5M16.5 7.5 7.5 16.5"
EYE = "M5.5 12 9.5 8 14.5 8 18.5 12 14.5 16 9.5 16 5.5 12M12 12"

Layer = Result | DistanceField | Mapping[Cell, float] | Iterable[Cell]
Route = tuple[list[Cell], Sequence[Point]]  # its cells, and the points that its line joins


class SceneLike(Protocol):
    """What is drawn of a `pathcore.Scene`."""

    grid: Grid
    start: Cell
    title: str
    caption: str

    @property
    def goals(self) -> list[Cell]: ...

    @property
    def visible_pieces(self) -> Sequence[Any]: ...

    def search_options(self) -> dict[str, Any]: ...

    def solve(self, **options: Any) -> Result: ...


@dataclass(frozen=True, repr=False)
class Picture:
    """It shows itself in a notebook, and `str()` gives its SVG."""

    sheet: Sheet
    title: str
    caption: str
    durations: list[float]  # of each frame, in seconds

    def to_svg(self) -> str:
        return to_svg(self.sheet, self.title, self.caption, self.durations)

    def to_gif(self) -> bytes:
        return to_gif(self.sheet, self.durations)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As SVG or GIF, by the name's ending."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".gif"):
            raise InputError(
                "picture-format", "A picture's name must end in .svg or .gif: {path}", path=path
            )
        Path(path).write_bytes(self.to_svg().encode() if suffix == ".svg" else self.to_gif())

    def __repr__(self) -> str:
        return "<Picture of {} × {} pixels>".format(*self.sheet.size)

    __str__ = _repr_svg_ = to_svg


def draw(
    subject: Grid | SceneLike | PolygonMap,
    *layers: Layer,
    animate: bool = False,
    seconds: float = 5.0,
    caption: str | None = None,
    width: int | None = None,
    dark: bool = False,
) -> Picture:
    """A grid or a scene, under any results, fields, ranges, routes (lists) and areas (sets, masks).

    A result with a trace shows its search, and `animate` replays that in about `seconds`.
    A scene with no layers is solved, and shows its route.

    >>> from pathcore import find_path
    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> draw(grid, find_path(grid, (0, 0), (3, 2), "astar", trace=True), animate=True)
    <Picture of 144 × 108 pixels>
    """
    if isinstance(subject, PolygonMap):
        from pathcore.api.drawing.polygons import picture_of  # needs shapely, which the page lacks

        return picture_of(subject, layers, animate, seconds, caption, width, dark)
    scene = subject if not isinstance(subject, Grid) and hasattr(subject, "solve") else None
    grid = checked_grid(scene.grid if scene else subject)
    seconds = checked_number(seconds, "seconds", 0.1, 600)
    widest = max(MOST_PIXELS * min(grid.width / grid.height, 1), 16)
    pixels = None if width is None else round(checked_number(width, "width", 16, widest))
    if scene and not layers:
        layers = (scene.solve(trace=animate),)
    results = [layer for layer in layers if isinstance(layer, Result)]
    traces = [result.trace for result in results if result.trace is not None]
    if animate and len(traces) != 1:
        raise InputError(
            "nothing-to-animate", "To animate, give one result of a search run with trace=True."
        )
    if any(trace.width != grid.width for trace in traces):
        raise InputError("other-map", "That search ran on another map than this one.")

    sheet = Sheet(grid, DARK if dark else LIGHT, pixels)
    draw_map(sheet, grid)
    routes, starts, goals = _draw_layers(sheet, grid, layers)
    if scene:
        _draw_query(sheet, scene.search_options())
        starts, goals = [scene.start], scene.goals
    for trace in traces:
        draw_search(sheet, trace, min(MOST_FRAMES, round(seconds * 20)) if animate else 0)
    draw_step_rules(sheet, grid)
    for route in routes:
        _draw_route(sheet, grid, *route)
    _draw_pieces(sheet, starts, goals, scene.visible_pieces if scene else ())

    steps = len(sheet.repaints)
    title = (scene.title if scene else "") or f"A map of {grid.width} × {grid.height} cells"
    caption = (scene.caption if scene else "") if caption is None else str(caption)
    return Picture(sheet, title, caption, [seconds / max(steps, 1)] * steps + [PAUSE])


def _draw_layers(
    sheet: Sheet, grid: Grid, layers: Iterable[Layer]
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
            sheet.label(sheet.on_plane(cells), layer.values())
        elif isinstance(layer, Iterable) and not isinstance(layer, str):
            sheet.tint(sheet.indices_of(grid.cells(layer)), sheet.palette.watched + "59")
        else:
            raise InputError(
                "not-drawable",
                "Cannot draw {value:short}. Give a result, a field, a range or some cells.",
                value=layer,
            )
    return routes, starts, goals


def _draw_field(sheet: Sheet, grid: Grid, field: DistanceField) -> None:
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


def _draw_query(sheet: Sheet, options: Mapping[str, Any]) -> None:
    palette, blocked = sheet.palette, options.get("blocked", ())
    sheet.tint(sheet.indices_of(options.get("extra_costs", ())), palette.watched + "59")
    sheet.tint(sheet.indices_of(blocked), palette.enemy + "66")
    sheet.stamp(sheet.on_plane(blocked), CROSS, palette.enemy, pen=2)
    sheet.dots(sheet.on_plane(options.get("waypoints", ())), palette.graph, sheet.badge * 0.6)


def _draw_route(sheet: Sheet, grid: Grid, cells: list[Cell], route: Sequence[Point]) -> None:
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
    sheet: Sheet, starts: list[Cell], goals: list[Cell], pieces: Sequence[Any]
) -> None:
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
        spots = sheet.on_plane(cells)
        sheet.dots(spots, palette.casing, sheet.badge * 1.17)
        sheet.dots(spots, colour, sheet.badge)
        sheet.stamp(spots, glyph, palette.casing, sheet.badge, pen=2.6)
