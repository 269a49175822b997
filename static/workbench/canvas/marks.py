"""What is laid over the cells in every pane: the field, ranges, cones, marks and fog."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import watch_costs
from pathcore.world.cells import Cell
from pathcore.world.rules import DIRECTIONS
from workbench.canvas import pen
from workbench.canvas.surfaces import Bitmap, Sheet
from workbench.canvas.theme import Theme, pixel, ramp
from workbench.model.editing.camera import Camera, Rect
from workbench.model.search.messages import Field
from workbench.model.session import Session

FOG = "#6f7791b8"
HEAT_SHADES = 64
ARROW_SPACING = 15  # pixels, at the least
SCALE_FOR_GLYPHS, SCALE_FOR_COSTS = 8, 15


class MarksLayer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._tints, self._fog, self._sheet = Bitmap(), Bitmap(), Sheet()
        self._field: Field | None = None
        self._watched: Collection[Cell] = ()
        self._blue: dict[Cell, float] = {}
        self._threatened: Collection[Cell] = ()
        self._has_tints = self._has_fog = False
        self._revision = 0

    def update(self, theme: Theme) -> None:
        session = self._session
        scene, in_tactics = session.scene, session.scene.mode == "tactics"
        self._revision += 1
        self._field = session.searches.field if scene.show_field else None
        self._watched = watch_costs(scene.grid, scene.guards)
        self._blue = session.tactics.blue_tiles() if in_tactics else {}
        self._threatened = session.tactics.threatened if in_tactics else ()
        piece = session.tactics.piece(scene)
        tints: list[tuple[Collection[Cell], str]] = [
            (self._threatened, theme.enemy + "33"),
            (self._watched, theme.watched + "59"),
            (scene.extra_costs, theme.watched + "59"),
            (scene.blocked, theme.enemy + "66"),
            (
                self._blue,
                (theme.enemy if getattr(piece, "side", "") == "enemy" else theme.ally) + "70",
            ),
        ]
        self._has_tints = self._field is not None or any(cells for cells, _ in tints)
        if self._has_tints:
            pixels = (
                _heat(self._field, theme)
                if self._field
                else np.zeros(scene.grid.kinds.shape, np.uint32)
            )
            for cells, colour in tints:
                xs, ys = _rows(cells).T
                pixels[ys, xs] = pixel(colour)
            self._tints.show(pixels)
        seen = session.searches.walking_unit.seen if session.searches.walking_unit else None
        self._has_fog = seen is not None
        if seen is not None:
            self._fog.show(~seen * np.uint32(pixel(FOG)))

    @property
    def bitmaps(self) -> list[Bitmap]:
        return [self._tints] * self._has_tints

    def draw(self, context: Any, camera: Camera, theme: Theme) -> None:
        if self._has_fog:
            left, top, right, bottom = camera.outline
            with pen.on_plane(context, camera):
                context.imageSmoothingEnabled = True  # fog has no hard edge
                context.drawImage(self._fog.canvas, left, top, right - left, bottom - top)
        if self._has_tints:
            self._sheet.draw(
                context, camera, self._revision, lambda c, rect: self._paint(c, camera, theme, rect)
            )

    def _paint(self, context: Any, camera: Camera, theme: Theme, rect: Rect) -> None:
        scene, box, scale = self._session.scene, camera.cells_in(rect), camera.scale
        context.lineCap = context.lineJoin = "round"
        if self._field:
            every = math.ceil(ARROW_SPACING / scale)
            ys, xs = np.mgrid[box.top : box.bottom : every, box.left : box.right : every]
            directions = self._field.directions[ys, xs]
            cells = np.column_stack([xs[directions >= 0], ys[directions >= 0]])
            onward = cells + np.array(DIRECTIONS)[directions[directions >= 0]]
            size = min(scale * every, 40) * 0.34
            flow = pen.arrows(camera.spots(cells), camera.spots(onward), size)
            pen.stroke(context, flow, theme.text + "99", 1.2)
        if scale < SCALE_FOR_GLYPHS:
            return

        def spots(cells: Collection[Cell]) -> NDArray[np.float64]:
            rows = _rows(cells)
            return camera.spots(rows[((rows >= box[:2]) & (rows < box[2:])).all(axis=1)])

        arm = scale * 0.16
        for marked, strokes, colour in (
            (
                scene.blocked,
                f"m{-arm} {-arm}l{2 * arm} {2 * arm}m0 {-2 * arm}l{-2 * arm} {2 * arm}",
                theme.enemy,
            ),
            (scene.extra_costs, f"m{-arm} 0h{2 * arm}m{-arm} {-arm}v{2 * arm}", theme.text + "99"),
        ):
            pen.stroke(context, pen.path_of("M%.1f %.1f" + strokes, spots(marked)), colour, 1.5)
        pen.fill(context, pen.dots(spots(self._watched), scale * 0.07), theme.text + "66")
        # Hatched, so that danger shows through the blue tiles too.
        hatch = f"M%.1f %.1fm{arm * 0.7} {arm * 1.9}l{arm * 1.2} {-arm * 1.2}"
        pen.stroke(context, pen.path_of(hatch, spots(self._threatened)), theme.enemy, 1.3)
        if scale >= SCALE_FOR_COSTS:
            costs, at = [f"{cost:.3g}" for cost in self._blue.values()], _rows(self._blue)
            pen.write(context, costs, camera.spots(at), theme.text, max(scale * 0.36, 9), True)


def _rows(cells: Collection[Cell]) -> NDArray[np.intp]:
    return np.array(list(cells), np.intp).reshape(-1, 2)


def _heat(field: Field, theme: Theme) -> NDArray[np.uint32]:
    reachable = field.costs < math.inf
    farthest = float(field.costs.max(where=reachable, initial=0)) or 1.0
    shade = np.where(reachable, field.costs / farthest * (HEAT_SHADES - 1), HEAT_SHADES)
    return np.append(ramp(theme.heat, HEAT_SHADES), np.uint32(0))[shade.astype(np.uint8)]
