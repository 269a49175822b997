"""A polygon map: its obstacles, its mesh, and what a search saw of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from pathcore.api.drawing import picture
from pathcore.api.drawing.palette import DARK, LIGHT, Palette, channels, shades
from pathcore.api.drawing.search import SHADES
from pathcore.api.drawing.sheet import ALWAYS, Points, Sheet
from pathcore.api.polygons import PolygonMap
from pathcore.core.result import Result
from pathcore.core.trace import Trace
from pathcore.errors import InputError
from pathcore.geometry.points import as_rows
from pathcore.world.grid import Grid
from pathcore.world.terrain import GROUND, WALL, checked_number

LONGER_SIDE = 60  # on the sheet's plane, whatever the map's own units
MOST_TRIANGLES = 12_000  # a finer mesh would hide the map
MOST_NODES = 5_000  # of a longer search, an even sample is drawn


class PolygonSheet:
    """A sheet that shows a map, or without a boundary all of it and of some `points`."""

    def __init__(
        self, world: PolygonMap, points: Sequence[Any], palette: Palette, width: float | None
    ) -> None:
        obstacles = world.obstacles
        shown = np.vstack([obstacles.bounds, *points])
        span = np.ptp(shown, axis=0)
        span += 0.06 * (span.max() or 1) + 2 * world.radius * (not obstacles.has_boundary)
        self._middle = (shown.min(axis=0) + shown.max(axis=0)) / 2
        self._scale = LONGER_SIDE / span.max()
        self._size = np.ceil(span * self._scale - 1e-9)
        widest = max(picture.MOST_PIXELS * min(self._size[0] / self._size[1], 1), 16)
        pixels = None if width is None else round(checked_number(width, "width", 16, widest))
        self.blank = Grid(*self._size.astype(int).tolist())
        self.sheet = sheet = Sheet(self.blank, palette, pixels)
        sheet.colours[:] = list(channels(palette.terrains[GROUND])[:3])

        wall, triangles = palette.terrains[WALL], as_rows(world.space.triangles)
        if world.radius:
            sheet.fill(self._rings(world.space.blocked), wall + "30")
        if len(triangles) <= MOST_TRIANGLES:
            mesh = self._rings(shapely.polygons(triangles))
            sheet.stroke(mesh, palette.graph + "38", 0.7 / sheet.scale)
        outlines = self._rings(obstacles.solid)
        sheet.fill(outlines, wall)
        sheet.stroke(outlines, wall, 1 / sheet.scale)  # a wall with no width shows too

    def on_plane(self, points: Any) -> Points:
        moved = (np.reshape(points, (-1, 2)) - self._middle) * self._scale
        return np.asarray(moved + (self._size - 1) / 2)

    def draw_search(self, trace: Trace, frames: int) -> None:
        """Each interval as its root's view of it, and each corner as a dot, in order of time."""
        sheet, nodes = self.sheet, trace.expansions()
        nodes = nodes[:: len(nodes) // MOST_NODES + 1]
        count = min(frames or SHADES, len(nodes))
        sheet.repaints += [(np.zeros(0, np.intp), sheet.colours[:0])] * count * bool(frames)
        for step, shade in enumerate(shades(sheet.palette.expanded, count)):
            batch = nodes[step * len(nodes) // count : (step + 1) * len(nodes) // count]
            views = self._rings([shapely.Polygon(node) for node in batch if len(node) == 3])
            corners = self.on_plane([node for node in batch if len(node) == 2])
            onward = range(step + 1, ALWAYS.stop) if frames else ALWAYS
            sheet.fill(views, f"#{shade.tobytes().hex()}", onward)
            sheet.dots(corners, sheet.palette.graph, 4 / sheet.scale, onward)
            if frames and step + 1 < count:
                sheet.fill(views, sheet.palette.queued + "b4", range(step + 1, step + 2))

    def _rings(self, shapes: Any) -> list[Points]:
        """The outlines of some polygons, as far as they are on the sheet."""
        left, top, across, down = self.sheet.view
        moved = shapely.transform(shapes, self.on_plane)
        clipped = shapely.clip_by_rect(moved, left, top, left + across, top + down)
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(clipped)))
        return [shapely.get_coordinates(ring) for ring in rings]


def picture_of(
    world: PolygonMap,
    layers: Sequence[Any],
    animate: bool,
    seconds: float,
    caption: str | None,
    width: int | None,
    dark: bool,
) -> picture.Picture:
    """`draw`, for a polygon map."""
    for layer in layers:
        if not isinstance(layer, Result) or layer.algorithm != "polyanya":
            sentence = "Cannot draw {value:short} on polygons. Give a result of `PolygonMap.find`."
            raise InputError("not-drawable", sentence, value=layer)
    traces = [result.trace for result in layers if result.trace is not None]
    seconds = checked_number(seconds, "seconds", 0.1, 600)
    if animate and len(traces) != 1:
        raise InputError(
            "nothing-to-animate", "To animate, give one result of a search run with trace=True."
        )
    routes = [result for result in layers if result]
    drawing = PolygonSheet(world, [r.waypoints for r in routes], DARK if dark else LIGHT, width)
    sheet = drawing.sheet
    for trace in traces:
        drawing.draw_search(trace, min(picture.MOST_FRAMES, round(seconds * 20)) if animate else 0)
    for result in routes:
        points: list[Any] = list(map(tuple, drawing.on_plane(result.waypoints).tolist()))
        picture._draw_route(sheet, drawing.blank, [], points)
        picture._draw_pieces(sheet, points[:1], points[-1:] * result.found, ())
    steps = len(sheet.repaints)
    durations = [seconds / max(steps, 1)] * steps + [picture.PAUSE]
    return picture.Picture(sheet, "A map of polygons", str(caption or ""), durations)
