"""What stands on the map: start, goals, waypoints, units, guards, walkers and the cursor."""

import math
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray

from pathcore import Guard
from pathcore.world.cells import Cell
from pathcore.world.rules import centre
from pathcore.world.terrain import FLIER
from workbench.canvas import pen
from workbench.canvas.search import SCALE_FOR_NUMBERS, draw_route
from workbench.canvas.theme import Theme
from workbench.model.editing.camera import Camera
from workbench.model.session import Session

# Filled shapes on a disc of radius 10.
PLAY = "M-3-5l8 5-8 5z"
FLAG = "M-4-6h1.7v12H-4zM-4-6h10l-2.6 3.2L6 .4H-4z"
PAWN = "M0-6.5a2.9 2.9 0 1 1 0 5.8a2.9 2.9 0 1 1 0-5.8zM-5 5.5a5 5.4 0 0 1 10 0z"
WINGS = "M0 5L-7.5-4 0-.5 7.5-4z"
BLADES = "M-5.5-4l1.5-1.5L5.5 4 4 5.5zM4-5.5L5.5-4-4 5.5-5.5 4z"
EYE = "M-7 0Q0-8 7 0Q0 8-7 0zM0-2.4a2.4 2.4 0 1 0 0 4.8a2.4 2.4 0 1 0 0-4.8z"


def marker_radius(camera: Camera) -> float:
    return min(max(camera.scale * 0.56, 9), 17)


def draw_pieces(context: Any, camera: Camera, theme: Theme, session: Session, pane: int) -> None:
    scene, radius = session.scene, marker_radius(camera)
    options = session.panes[pane].options

    def badge(spot: NDArray[Any], colour: str, glyph: str, size: float = 1.0) -> None:
        context.save()
        context.translate(*spot.ravel().tolist())
        context.scale(radius * size / 10, radius * size / 10)
        disc = pen.dots(np.zeros((1, 2)), 10)
        pen.stroke(context, disc, theme.casing, 3.4)
        pen.fill(context, disc, colour)
        pen.fill(context, js.Path2D.new(glyph), theme.casing)
        context.restore()

    if session.tactics.crowd:
        crowd = camera.moving_spots(session.tactics.crowd.crowd.positions)
        crowd += session.tactics.crowd.jitter.reshape(-1, 2) * camera.scale
        people = pen.dots(crowd, min(max(camera.scale * 0.2, 2.2), 6))
        pen.stroke(context, people, theme.casing, 2)
        pen.fill(context, people, theme.ally)
    if session.panes[pane].algorithm == "waypoints":
        side = radius * 0.75
        diamond = f"M%.1f %.1fm0 {-side}l{side} {side} {-side} {side} {-side} {-side}z"
        diamonds = pen.path_of(diamond, camera.spots(scene.waypoints))
        pen.stroke(context, diamonds, theme.casing, 3)
        pen.fill(context, diamonds, theme.graph)
    if (size := options.get("size", 1)) > 1:
        with pen.on_plane(context, camera):
            corners = np.array([scene.start, *scene.goals]) - 0.5
            footprints = pen.path_of(f"M%.1f %.1fh{size}v{size}h-{size}z", corners)
            pen.fill(context, footprints, theme.start + "40")
            pen.stroke(context, footprints, theme.start, 1.5 / camera.scale)

    if walking_unit := session.searches.walking_unit:
        walked = camera.spots(walking_unit.walked[-500:-1])
        here = camera.moving_spots(walking_unit.position)
        pen.stroke(context, pen.polyline(np.vstack([walked, here])), theme.start, 2.5, dash=4)
        draw_route(
            context, camera, theme, [walking_unit.position, walking_unit.cell, *walking_unit.ahead]
        )
    # Zoomed in, the ends shrink to a corner so that their cells' numbers can be read.
    has_numbers = camera.scale >= SCALE_FOR_NUMBERS and not camera.is_quarter
    aside, shrink = (-0.4 * camera.scale, 0.65) if has_numbers else (0.0, 1.0)
    badge(camera.spots(scene.start) + aside, theme.start, PLAY, shrink)
    for goal in scene.goals:
        badge(camera.spots(goal) + aside, theme.route, FLAG, shrink)
    if walking_unit:
        badge(here, theme.ally, PAWN)

    tactics = session.tactics
    if (
        tactics.range
        and not tactics.walk
        and session.tools.hover
        and session.tools.hover in tactics.range
    ):
        draw_route(context, camera, theme, tactics.range.path_to(session.tools.hover), theme.ally)
    for piece in scene.visible_pieces:
        spot, is_selected = camera.spots(piece.cell), piece.cell == tactics.selected
        if is_selected and tactics.walk:
            spot = camera.moving_spots(tactics.walk.position)
        if is_selected:
            pen.stroke(context, pen.dots(spot, radius + 4.5), theme.text, 2)
        if isinstance(piece, Guard):
            _draw_cone(context, camera, theme, piece)
            badge(spot, theme.text, EYE)
        else:
            glyph = BLADES if piece.side == "enemy" else PAWN
            colour = theme.enemy if piece.side == "enemy" else theme.ally
            badge(spot, colour, WINGS if piece.movement == FLIER else glyph)


def _draw_cone(context: Any, camera: Camera, theme: Theme, guard: Guard) -> None:
    x, y = centre(camera.grid.tiling, *guard.cell)
    edges = (math.radians(guard.facing + side * guard.spread / 2) for side in (-1, 1))
    wedge = js.Path2D.new(f"M{x} {y}")
    wedge.arc(x, y, min(guard.reach, 1.7), *edges)
    with pen.on_plane(context, camera):
        pen.fill(context, wedge, theme.watched + "b3")


def outline_cells(
    context: Any, camera: Camera, mask: NDArray[np.bool_], corner: Cell, colour: str
) -> None:
    """Show where a brush or a shape would land. `corner` places the mask on the map."""
    grid = camera.grid
    height = float(camera.heights[grid.kinds[corner[1], corner[0]]]) * (mask.size == 1)
    with pen.on_plane(context, camera, height * camera.is_raised):
        shape = pen.area(grid.tiling, mask, *corner)
        pen.fill(context, shape, colour + ("26" if mask.size == 1 else "59"))
        if mask.size == 1:
            pen.stroke(context, shape, colour, 1.5 / camera.scale)
