"""A picture of a polygon map: its obstacles, its mesh, and what a search saw of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from pathcore.api.drawing.diagram import draw_way
from pathcore.api.drawing.request import Layer, Request
from pathcore.api.drawing.search import frames_of
from pathcore.api.drawing.sheet import ALWAYS, FLAG, PLAY, Points, Sheet
from pathcore.api.polygons import PolygonMap
from pathcore.core.recording import FIRST_SHADE
from pathcore.core.replay import Replay
from pathcore.core.result import Result
from pathcore.errors import InputError
from pathcore.geometry.points import as_rows, checked_points
from pathcore.world.terrain import WALL

LONGER_SIDE = 240  # on the sheet's plane, whatever the map's own units
MARGIN = 0.03  # of the longer side
MOST_TRIANGLES = 12_000  # a finer mesh would hide the map
MOST_EXPANDED, MOST_QUEUED = 5_000, 200  # of more nodes than these, an even sample is drawn


def sheet_of_polygons(world: PolygonMap, request: Request) -> Sheet:
    routes = list(map(_route_of, request.layers))
    sheet = PolygonSheet(world, routes, request)
    sheet.draw_map(world)
    for replay in request.replays:
        sheet.draw_search(replay, request.frames)

    palette, is_over = sheet.palette, all(replay.is_finished for replay in request.replays)
    for layer, route in zip(request.layers, map(sheet.on_plane, routes), strict=True):
        if is_over:
            draw_way(sheet, route, palette.casing + "cc", 6, sheet.last_frame)
            draw_way(sheet, route, palette.route, 3, sheet.last_frame)
        sheet.badges(route[:1], PLAY, palette.start, sheet.badge)
        if not isinstance(layer, Result) or layer.found:
            sheet.badges(route[-1:], FLAG, palette.route, sheet.badge)
    return sheet


def _route_of(layer: Layer) -> Points:
    if isinstance(layer, Result) and layer.method == "polyanya":
        layer = layer.waypoints
    if not isinstance(layer, list):
        raise InputError(
            "not-drawable", "On polygons, draw their own results, or routes as lists of points."
        )
    return checked_points(layer, "route") if layer else np.empty((0, 2))


class PolygonSheet(Sheet):
    """It has room for all of a map and of some routes."""

    def __init__(self, world: PolygonMap, routes: Sequence[Points], request: Request) -> None:
        obstacles = world.obstacles
        shown = np.vstack([obstacles.bounds, *routes])
        span = np.ptp(shown, axis=0)
        span += 2 * MARGIN * (span.max() or 1) + 2 * world.radius * (not obstacles.has_boundary)
        self._corner = (shown.min(axis=0) + shown.max(axis=0) - span) / 2
        self._unit = span.max() / LONGER_SIDE
        across, down = (span / span.max() * LONGER_SIDE).tolist()
        super().__init__((0, 0, across, down), request.palette, request.pixels(across / down))

    def on_plane(self, points: Any) -> Points:
        return np.asarray((np.reshape(points, (-1, 2)) - self._corner) / self._unit)

    def draw_map(self, world: PolygonMap) -> None:
        wall, triangles = self.palette.terrains[WALL], as_rows(world.space.triangles)
        if world.radius:
            self.fill(self._rings(world.space.blocked), wall + "30")
        if len(triangles) <= MOST_TRIANGLES:
            mesh = self._lines(triangles[:, [0, 1, 2, 0]])
            self.stroke(mesh, self.palette.graph + "38", 0.7 / self.scale)
        outlines = self._rings(world.obstacles.solid)
        self.fill(outlines, wall)
        self.stroke(outlines, wall, 1 / self.scale)  # a wall with no width shows too

    def draw_search(self, replay: Replay, frame_count: int) -> None:
        """An expanded interval is its root's view of it, and a queued one is a line."""
        recording, palette, pixel = replay.recording, self.palette, 1 / self.scale
        paints = np.flatnonzero(recording.paint_colour[: replay.paint_span[1]] >= FIRST_SHADE)
        paints = _sample(paints, MOST_EXPANDED)
        for frames in frames_of(self, replay, frame_count):
            new, paints = np.split(paints, [np.searchsorted(paints, replay.paint_span[1])])
            onward, colours = range(frames.start, ALWAYS.stop), recording.paint_colour[new]
            for colour in np.unique(colours):
                corners, views = self._nodes(replay, recording.paint_node[new[colours == colour]])
                tint = "#" + palette.search_tints[colour].tobytes().hex()
                self.fill(self._rings(shapely.polygons(views)), tint, onward)
                self.dots(self.on_plane(corners), palette.graph, 4 * pixel, onward)

            queued = _sample(recording.node[replay.queued_events()], MOST_QUEUED)
            corners, views = self._nodes(replay, queued)
            self.stroke(self._lines(views[:, 1:]), palette.queued, 2 * pixel, frames)
            self.dots(self.on_plane(corners), palette.queued, 5 * pixel, frames)
            if not replay.is_finished:
                trail, _ = self._nodes(replay, replay.trail())
                draw_way(self, self.on_plane(trail), palette.route + "b3", 2, frames)

    def _nodes(self, replay: Replay, numbers: Any) -> tuple[list[Any], Points]:
        """The corners among some nodes, and the root and both ends of each interval."""
        nodes = list(map(replay.recording.numbering.node, numbers.tolist()))
        views = np.reshape([node for node in nodes if len(node) == 3], (-1, 3, 2))
        return [node for node in nodes if len(node) == 2], views

    def _clipped(self, shapes: Any) -> Any:
        """The parts of some shapes that are on the sheet."""
        moved = shapely.transform(shapes, self.on_plane)
        return shapely.get_parts(shapely.clip_by_rect(moved, *self.outline))

    def _lines(self, chains: Points) -> list[Points]:
        return list(map(shapely.get_coordinates, self._clipped(shapely.linestrings(chains))))

    def _rings(self, polygons: Any) -> list[Points]:
        rings = shapely.get_rings(shapely.orient_polygons(self._clipped(polygons)))
        return list(map(shapely.get_coordinates, rings))


def _sample(items: Any, most: int) -> Any:
    return items[:: len(items) // most + 1]
