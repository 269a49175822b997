"""What stands on the map: start, goals, waypoints, units, guards, walkers and the crowd."""

import math
from functools import cache
from typing import Any

import js
import numpy as np

from pathcore import Guard
from pathcore.world.cells import Cell
from workbench.canvas import pen
from workbench.canvas.routes import draw_route
from workbench.canvas.theme import Theme
from workbench.model.editing.camera import Camera
from workbench.model.editing.markers import Markers, badge_radius, badges
from workbench.model.editing.sides import centres
from workbench.model.session import Session

# Filled shapes on a disc of radius 10.
PLAY = "M-3-5l8 5-8 5z"
FLAG = "M-4-6h1.7v12H-4zM-4-6h10l-2.6 3.2L6 .4H-4z"
PAWN = "M0-6.5a2.9 2.9 0 1 1 0 5.8a2.9 2.9 0 1 1 0-5.8zM-5 5.5a5 5.4 0 0 1 10 0z"
WINGS = "M0 5L-7.5-4 0-.5 7.5-4z"
BLADES = "M-5.5-4l1.5-1.5L5.5 4 4 5.5zM4-5.5L5.5-4-4 5.5-5.5 4z"
EYE = "M-7 0Q0-8 7 0Q0 8-7 0zM0-2.4a2.4 2.4 0 1 0 0 4.8a2.4 2.4 0 1 0 0-4.8z"
DISC = "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0"
DIAMOND = "M0-10L10 0 0 10-10 0z"
BEHIND = 0.62  # the opacity of a piece that something stands in front of


def draw_pieces(context: Any, camera: Camera, theme: Theme, session: Session, pane: int) -> None:
    scene, options = session.scene, session.panes[pane].options
    _draw_crowd(context, camera, theme, session)
    for cell in [scene.start, *scene.goals] * ((size := options.get("size", 1)) > 1):
        corner = centres("square", cell)
        with pen.on_plane(context, camera, float(camera.lifts(corner)[0])):
            footprint = pen.path_of(f"M%.1f %.1fh{size}v{size}h-{size}z", corner - 0.5)
            pen.fill(context, footprint, theme.start + "40")
            pen.stroke(context, footprint, theme.start, 1.5 / camera.scale)
    for guard in scene.guards:
        _draw_cone(context, camera, theme, guard)
    walker: Any = session.searches.walker
    if walker:
        last, cell = walker.walked[-2:][0], walker.cell
        left, whole = (
            math.dist(point, centres(scene.grid.tiling, cell)[0])
            for point in (walker.position, centres(scene.grid.tiling, last)[0])
        )
        here, sizes = camera.striding(last, cell, 1 - min(left / (whole or 1), 1))
        draw_route(context, camera, theme, walker.walked[-500:], theme.start, width=2.5, dash=4)
        draw_route(context, camera, theme, [cell, *walker.ahead])
    for markers in badges(session, camera):
        _draw_badges(context, camera, theme, session, markers)
    if walker:
        _draw_badge(context, theme, here[0], badge_radius(camera) * sizes[0], theme.ally, PAWN)


def _draw_badges(
    context: Any, camera: Camera, theme: Theme, session: Session, markers: Markers
) -> None:
    kind, cells, spots, radius, sizes, rise = markers
    if rise:
        shadow = f"M%.1f %.1fm{-radius * 0.8} {rise * 1.9}a2 1 0 1 0 {radius * 1.6} 0"
        shadows = pen.path_of(f"{shadow}a2 1 0 1 0 {-radius * 1.6} 0", spots)
        pen.fill(context, shadows, theme.shadow + "4d")
    chosen: list[Cell | None] = [session.tactics.selected, *session.tactics.squad]
    is_hidden = camera.is_hidden(cells)
    for index in np.argsort(spots[:, 1], kind="stable").tolist():
        size = radius if sizes is None else radius * sizes[index]
        if kind in ("unit", "guard") and cells[index] in chosen:
            pen.stroke(context, pen.dots(spots[index : index + 1], size + 4.5), theme.text, 2)
        with pen.faded(context, BEHIND if is_hidden[index] else 1):
            _draw_badge(context, theme, spots[index], size, *_look(session, theme, kind, index))
    squad = session.tactics.squad
    for number, cell in enumerate(squad if kind == "unit" else (), 1):  # to tell them apart
        tag = spots[cells.index(cell)] + np.array([1, -1]) * (radius * 0.8 + 2)
        _draw_badge(context, theme, tag, 7, theme.text, "M0 0")
        pen.write(context, [str(number)], [tag + (0, 0.5)], theme.casing, 10, bold=True)


def _look(session: Session, theme: Theme, kind: str, index: int) -> tuple[str, str]:
    """The colour and the glyph of a badge."""
    if kind == "unit":
        unit = session.scene.units[index]
        colour, glyph = (theme.enemy, BLADES) if unit.side == "enemy" else (theme.ally, PAWN)
        return colour, WINGS if unit.movement.flies else glyph
    looks = {"start": (theme.start, PLAY), "goal": (theme.route, FLAG), "guard": (theme.text, EYE)}
    return looks.get(kind, (theme.graph, ""))


def _draw_badge(
    context: Any, theme: Theme, spot: Any, radius: float, colour: str, glyph: str
) -> None:
    context.save()
    context.transform(float(radius) / 10, 0, 0, float(radius) / 10, *spot.tolist())
    shape = _path(DISC if glyph else DIAMOND)
    pen.stroke(context, shape, theme.casing, 3.4)
    pen.fill(context, shape, colour)
    pen.fill(context, _path(glyph), theme.casing)
    context.restore()


@cache
def _path(strokes: str) -> Any:
    return js.Path2D.new(strokes)


def _draw_cone(context: Any, camera: Camera, theme: Theme, guard: Guard) -> None:
    point = centres(camera.grid.tiling, guard.cell)
    x, y = point[0].tolist()
    edges = (math.radians(guard.facing + side * guard.spread / 2) for side in (-1, 1))
    wedge = js.Path2D.new(f"M{x} {y}")
    wedge.arc(x, y, min(guard.reach, 1.7), *edges)
    with pen.on_plane(context, camera, float(camera.lifts(point)[0])):
        pen.fill(context, wedge, theme.watched + "b3")


def _draw_crowd(context: Any, camera: Camera, theme: Theme, session: Session) -> None:
    if not (crowd := session.tactics.crowd):
        return
    cells, onward, shares = crowd.strides
    spots, sizes = camera.striding(cells, onward, shares)
    radius = min(max(camera.scale * 0.3, 2.2), 12)
    spots = spots - (0, radius * 0.5 * camera.is_isometric)
    is_shown, is_hidden = sizes > 0.4, camera.is_hidden(onward)
    pen.fill(context, pen.dots(spots[is_shown & is_hidden], radius * 0.7), theme.ally + "80")
    for these, colour in ((~crowd.is_sent, theme.ally), (crowd.is_sent, theme.start)):
        people = spots[these & is_shown & ~is_hidden]
        pen.fill(context, pen.dots(people, radius + 1), theme.casing)  # far quicker than a stroke
        pen.fill(context, pen.dots(people, radius), colour)
    pen.stroke(context, pen.dots(spots[crowd.is_selected], radius + 1.5), theme.text, 1.5)
    for goal in crowd.rallying_points:
        _draw_badge(context, theme, camera.spots(goal)[0], badge_radius(camera), theme.start, FLAG)
