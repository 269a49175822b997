"""What the Code view points out on the map."""

from collections.abc import Sequence
from typing import Any

from pathcore.world.cells import Cell
from workbench.canvas import pen
from workbench.canvas.routes import draw_route, route_width
from workbench.canvas.theme import Theme
from workbench.canvas.view import Highlights
from workbench.model.editing.camera import Camera


def draw_best(context: Any, camera: Camera, theme: Theme, shown: Highlights) -> None:
    """Beneath the pane's own route and wider, so that it shows where the two run together."""
    if shown.best:
        with pen.faded(context, 0.5):
            width = route_width(camera) * 2.6
            draw_route(context, camera, theme, shown.best, theme.start, width=width)


def draw_highlights(context: Any, camera: Camera, theme: Theme, shown: Highlights) -> None:
    ring = max(camera.scale * 0.46, 5)
    if shown.route:
        _draw_faulty_route(context, camera, theme, shown.route, shown.bad_step)
    if shown.neighbour:
        spot = camera.spots(shown.neighbour)
        marks = pen.dots(spot, ring)
        if shown.current and shown.current != shown.neighbour:
            middle = (camera.spots(shown.current) + spot) / 2
            marks.addPath(pen.arrows(middle, spot, min(max(camera.scale * 0.4, 8), 18)))
        pen.stroke(context, marks, theme.casing, 5.5)
        pen.stroke(context, marks, theme.graph, 2.5)


def _draw_faulty_route(
    context: Any, camera: Camera, theme: Theme, route: Sequence[Cell], bad_step: int | None
) -> None:
    if bad_step is None:
        draw_route(context, camera, theme, route)
        return
    good, step, rest = route[: bad_step + 1], route[bad_step : bad_step + 2], route[bad_step + 1 :]
    draw_route(context, camera, theme, rest, theme.route + "59")
    draw_route(context, camera, theme, good)
    spots, arm = camera.spots(step or route[-1:]), min(max(camera.scale * 0.2, 5), 9)
    cross = f"M%.1f %.1fm{-arm} {-arm}l{2 * arm} {2 * arm}m0 {-2 * arm}l{-2 * arm} {2 * arm}"
    pen.stroke(context, pen.polyline(spots), theme.text, 2.5, dash=5)
    middle = spots.mean(axis=0, keepdims=True)
    pen.stroke(context, pen.dots(middle, arm * 1.9), theme.casing, 3)
    pen.fill(context, pen.dots(middle, arm * 1.9), theme.enemy)
    pen.stroke(context, pen.path_of(cross, middle), theme.casing, 2.6)
