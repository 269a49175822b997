"""One pane's search: its cells, the structures that it worked with, and its route.

Everything here comes from the trace. Nothing is particular to one algorithm.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.search import NUMBERS
from pathcore.api.drawing.sheet import short
from pathcore.core.events import NO_PARENT, NO_SIGHT, SCAN, SIGHT, Shape
from pathcore.core.replay import UNKNOWN, Replay
from workbench.canvas import pen
from workbench.canvas.routes import draped, draw_route, route_width
from workbench.canvas.surfaces import Bitmap, KeptDrawing
from workbench.canvas.theme import Theme, pixel
from workbench.model.editing.camera import Camera
from workbench.model.editing.markers import SCALE_FOR_NUMBERS
from workbench.model.search.shown import ShownSearch
from workbench.model.viewport import Rect

SCALE_FOR_FLAGS, SCALE_FOR_ARROWS = 12, 26
MAX_LINKS = 600  # the newest, of the long parent links
MAX_SHAPE_ROWS = 4000  # more than this in view is a smear, so it waits for a zoom


class SearchLayer:
    def __init__(self) -> None:
        self._cells, self._marks, self._shapes = Bitmap(), Bitmap(), KeptDrawing()
        self._pixels = np.zeros(0, np.uint32)
        self._painted: tuple[object, ...] = ()
        self._painted_to = 0
        self._marked: tuple[object, object] = None, None

    def bitmaps(self, search: ShownSearch, camera: Camera, theme: Theme) -> list[Bitmap]:
        bitmaps, replay = [], search.replay
        if replay and replay.recording.numbering.has_cells:
            self._paint_cells(replay, camera, theme)
            bitmaps.append(self._cells)
        mask, colour = None, ""
        if search.overestimates is not None:
            mask = search.overestimates
            colour = theme.enemy + ("1c" if camera.scale >= SCALE_FOR_FLAGS else "50")
        elif not replay or replay.is_finished:
            mask, colour = search.searched.reachable, theme.start + "48"
            if mask is not None:  # it covers much the same cells, and the two would blend to grey
                bitmaps.clear()
        if mask is not None:
            if mask is not self._marked[0] or colour != self._marked[1]:
                self._marked = mask, colour
                self._marks.show(mask.reshape(camera.grid.kinds.shape) * np.uint32(pixel(colour)))
            bitmaps.append(self._marks)
        return bitmaps

    def _paint_cells(self, replay: Replay, camera: Camera, theme: Theme) -> None:
        """Going forward, only the new events are painted, and only their rows are sent."""
        recording, width, height = replay.recording, camera.grid.width, camera.grid.height
        first, last = replay.paint_span
        is_fresh = (replay, replay.begin, theme) != self._painted or last < self._painted_to
        if is_fresh:
            self._pixels = np.zeros(width * height, np.uint32)
        else:
            first = self._painted_to
        self._painted, self._painted_to = (replay, replay.begin, theme), last
        cells = recording.paint_node[first:last]
        self._pixels[cells] = theme.search_palette[recording.paint_colour[first:last]]
        rows = self._pixels.reshape(height, width)
        if is_fresh:
            self._cells.show(rows)
        elif cells.size:
            top = int(cells.min()) // width
            self._cells.patch(rows[top : int(cells.max()) // width + 1], 0, top)

    def draw(
        self,
        context: Any,
        camera: Camera,
        theme: Theme,
        search: ShownSearch,
        with_route: bool,
        radius: float,
    ) -> None:
        """`radius` is that of the unit that the route is for."""
        replay, result = search.replay, search.result
        cells = [] if result is None else result.cells
        if replay:
            recording = replay.recording
            if recording.shapes:
                shapes = [s for s in recording.shapes if s.form != "path" or replay.is_finished]
                key = recording, len(shapes), theme, camera.is_raised and camera.grid.version
                self._shapes.draw(
                    context, camera, key, partial(_paint_shapes, shapes, camera, theme)
                )
            if recording.has_long_links:
                _draw_links(context, camera, theme, replay)
            if not replay.is_finished or not cells:
                _draw_step(context, camera, theme, replay)
        if search.overestimates is not None:
            _flag(context, camera, theme, search.overestimates)
        if with_route and cells and (not replay or replay.is_finished):
            draw_route(context, camera, theme, search.turning_points, radius=radius)


def _paint_shapes(
    shapes: list[Shape], camera: Camera, theme: Theme, context: Any, rect: Rect
) -> None:
    context.lineJoin = context.lineCap = "round"
    box = camera.cells_in(rect)
    borders = 0
    for shape in shapes:
        rows = shape.coordinates
        if shape.form == "path":
            pen.stroke(context, pen.polyline(camera.spots(rows)), theme.route + "70", 2)
            continue
        one, other = rows[:, :2], rows[:, -2:]
        if shape.form == "boxes":
            one, other = one - 0.5, one + other - 0.5
        in_view = (np.maximum(one, other) >= box[:2]) & (np.minimum(one, other) <= box[2:])
        rows = rows[
            in_view.all(axis=1) | (shape.role == "structure") & (len(rows) < MAX_SHAPE_ROWS)
        ]
        if len(rows) > MAX_SHAPE_ROWS:
            continue
        colour = {"structure": theme.graph + "80", "changed": theme.queued}.get(shape.role)
        if shape.form == "points":
            radius = min(max(camera.scale * 0.16, 1.2), 5)
            pen.fill(context, pen.dots(camera.spots(rows), radius), colour or theme.graph)
        elif shape.form == "lines" and shape.role == "graph":
            lines = pen.segments(camera.spots(rows[:, :2]), camera.spots(rows[:, 2:]))
            pen.stroke(context, lines, theme.graph + ("80" if len(rows) < 200 else "38"), 1)
        elif shape.form == "lines":
            # Cased, so that they show along a wall too. Each level is bolder than the last.
            lines, borders = draped(camera, rows[:, :2], rows[:, 2:])[0], borders + 1
            width = min(max(camera.scale * 0.1, 0.8), 1.6) * borders
            pen.stroke(context, lines, theme.casing + "b3", width * 2)
            pen.stroke(context, lines, theme.watched, width)
        else:
            with pen.on_plane(context, camera):
                corners = (rows - (0.5, 0.5, 0, 0))[:, [0, 1, 2, 3, 2]]
                outline = pen.path_of("M%.1f %.1fh%dv%dh-%dz", corners)
                if shape.role == "changed":
                    pen.fill(context, outline, theme.queued + "55")
                width = 2 if shape.role == "changed" else 1
                pen.stroke(context, outline, colour or theme.graph + "40", width / camera.scale)


def _draw_links(context: Any, camera: Camera, theme: Theme, replay: Replay) -> None:
    """Parents that are not next door: jumps, graph edges and lines of sight."""
    recording, queued = replay.recording, replay.queued_events()[-MAX_LINKS:]
    events = queued
    if recording.is_sparse:
        told = np.flatnonzero(recording.has_values[replay.begin : replay.end]) + replay.begin
        events = told[replay.latest[recording.node[told]] == told][-MAX_LINKS:]
    linked = events[recording.parent[events] != NO_PARENT]

    def spots(nodes: NDArray[Any]) -> NDArray[np.float64]:
        return camera.spots(recording.positions(nodes))

    links = pen.segments(spots(recording.node[linked]), spots(recording.parent[linked]))
    pen.stroke(context, links, theme.graph + ("99" if recording.is_sparse else "4d"), 1)
    if recording.is_sparse:
        radius = min(max(camera.scale * 0.22, 1.5), 6)
        pen.fill(context, pen.dots(spots(recording.node[events]), radius), theme.graph)
        pen.fill(context, pen.dots(spots(recording.node[queued]), radius), theme.queued)


def _draw_step(context: Any, camera: Camera, theme: Theme, replay: Replay) -> None:
    """What this step looked at, and the best way known to the node in hand."""
    recording, span = replay.recording, replay.events_of_step
    width = route_width(camera)
    for kind, colour, dash in (
        (SCAN, theme.queued, 0),
        (SIGHT, theme.start, 0),
        (NO_SIGHT, theme.enemy, 4),
    ):
        events = (np.flatnonzero(recording.kind[span] == kind) + span.start)[:MAX_LINKS]
        if events.size:
            ends = (
                camera.spots(recording.positions(n[events]))
                for n in (recording.parent, recording.node)
            )
            pen.stroke(context, pen.segments(*ends), colour, 1.5, dash)
    if len(route := replay.route_so_far):
        draw_route(context, camera, theme, route, theme.route + "99")
    if replay.current is not None and not replay.is_finished:
        trail = pen.polyline(camera.spots(recording.positions(replay.trail())))
        pen.stroke(context, trail, theme.route + "b3", width * 0.6)
        here = camera.spots(recording.positions(np.array([replay.current])))
        pen.stroke(context, pen.dots(here, max(camera.scale * 0.46, 4)), theme.route, 2.5)


def annotate(context: Any, camera: Camera, theme: Theme, replay: Replay | None) -> None:
    """In each cell that is big enough: an arrow to its parent, then f above g and h."""
    if not replay or not replay.recording.numbering.has_cells or camera.scale < SCALE_FOR_ARROWS:
        return
    recording, grid, scale = replay.recording, camera.grid, camera.scale
    events = replay.latest.reshape(grid.height, grid.width)[camera.cells_in(camera.window).slices]
    events = events[events != UNKNOWN]
    events = events[~camera.is_hidden(recording.positions(recording.node[events]))]
    spots = camera.spots(recording.positions(recording.node[events]))
    linked = recording.parent[events] != NO_PARENT
    parents = camera.spots(recording.positions(recording.parent[events[linked]]))
    children = spots[linked]
    if scale < SCALE_FOR_NUMBERS:
        pen.stroke(context, pen.arrows(children, parents, scale * 0.26), theme.text + "73", 1.3)
        return
    heading = parents - children
    at_edge = children + heading * (scale * 0.42 / abs(heading).max(axis=1, initial=1e-9))[:, None]
    pen.stroke(context, pen.arrows(at_edge, parents, scale * 0.11), theme.text + "b3", 1.4)

    lean = 0.7 if camera.is_isometric else 1.0
    for name, dx, dy, size in NUMBERS:
        values = getattr(recording, name)
        known = np.isfinite(values[events])
        texts = [short(value) for value in values[events[known]].tolist()]
        at = spots[known] + (dx * scale, dy * scale * lean)
        pen.write(
            context, texts, at, theme.text, size * scale, bold=not dx, halo=theme.casing + "b3"
        )


def _flag(context: Any, camera: Camera, theme: Theme, mask: NDArray[np.bool_]) -> None:
    """A corner flag, so that a marked cell does not depend on its colour."""
    if camera.scale >= SCALE_FOR_FLAGS:
        box = camera.cells_in(camera.window)
        cells = np.argwhere(mask.reshape(camera.grid.kinds.shape)[box.slices])[:, ::-1] + (
            box.left,
            box.top,
        )
        side = camera.scale * 0.24
        flags = pen.path_of(
            f"M%.1f %.1fh{side:.1f}v{side:.1f}z",
            camera.seen_spots(cells) + (side * 0.6, -side * 1.6),
        )
        pen.fill(context, flags, theme.enemy)
