"""What is laid over the cells in one pane: the field, ranges, cones, marks and fog."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import watch_costs
from pathcore.world.cells import Cell
from pathcore.world.rules import DIRECTIONS
from workbench.canvas import pen
from workbench.canvas.surfaces import Bitmap, KeptDrawing
from workbench.canvas.theme import Theme, pixel, ramp
from workbench.model.editing import markers
from workbench.model.editing.camera import Camera
from workbench.model.editing.flow import Field
from workbench.model.editing.sides import centres
from workbench.model.session import Session
from workbench.model.viewport import Rect

FOG = "#6f7791b8"
HEAT_SHADES = 64
ARROW_SPACING = 15  # pixels, at the least
SCALE_FOR_GLYPHS = 8
NUMBER_REACH = 0.15  # cells: how far a tile's cost is written below its centre


class MarksLayer:
    def __init__(self, session: Session, pane: int) -> None:
        self._session, self._pane = session, pane
        self.is_stale = True
        self._walked = 0  # steps, for which the fog has been lifted
        self._tints, self._fog = Bitmap(), Bitmap()
        self._kept, self._costs = KeptDrawing(), KeptDrawing()
        self._field: Field | None = None
        self._watched: Collection[Cell] = ()
        self._watched_for: object = None
        self._attackable: Collection[Cell] = ()
        self._blue: dict[Cell, float] = {}
        self._threatened: Collection[Cell] = ()
        self._has_tints = self._has_fog = False
        self._revision = 0

    def _update(self, theme: Theme) -> None:
        session = self._session
        scene, in_tactics = session.scene, session.scene.mode == "tactics"
        self._revision += 1
        self._field = session.panes[self._pane].overlay if scene.show_field else None
        if (watch := (scene.grid, scene.grid.version, scene.guards[:])) != self._watched_for:
            self._watched, self._watched_for = watch_costs(scene.grid, scene.guards), watch
        self._blue = session.tactics.blue_tiles() if in_tactics else {}
        self._threatened = session.tactics.threatened if in_tactics else ()
        self._attackable = session.tactics.attack_tiles() if in_tactics else ()
        tints: list[tuple[Collection[Cell], str]] = [
            (self._threatened, theme.enemy + "33"),
            (self._watched, theme.watched + "59"),
            (scene.extra_costs, theme.watched + "59"),
            (scene.blocked, theme.enemy + "66"),
            (self._attackable, theme.queued + "80"),
            (self._blue, range_colour(session, theme) + "70"),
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
        seen = getattr(session.searches.walker, "seen", None)
        self._has_fog = seen is not None
        if seen is not None:
            self._fog.show(~seen * np.uint32(pixel(FOG)))

    def bitmaps(self, camera: Camera, theme: Theme) -> list[Bitmap]:
        walked = len(getattr(self._session.searches.walker, "walked", ())) * self._has_fog
        if self.is_stale or walked != self._walked:
            self.is_stale, self._walked = False, walked
            self._update(theme)
        return [self._tints] * self._has_tints + [self._fog] * self._has_tiled_fog(camera)

    def _has_tiled_fog(self, camera: Camera) -> bool:
        """On uneven ground the fog lies on each tile. Elsewhere it is one soft sheet."""
        return self._has_fog and camera.is_raised and camera.grid.has_heights

    def draw(self, context: Any, camera: Camera, theme: Theme) -> None:
        if self._has_fog and not self._has_tiled_fog(camera):
            left, top, right, bottom = camera.outline
            with pen.on_plane(context, camera):
                context.imageSmoothingEnabled = True  # fog has no hard edge
                context.drawImage(self._fog.canvas, left, top, right - left, bottom - top)
        if self._has_tints:
            self._kept.draw(
                context, camera, self._revision, lambda c, rect: self._paint(c, camera, theme, rect)
            )

    def _paint(self, context: Any, camera: Camera, theme: Theme, rect: Rect) -> None:
        scene, box, scale = self._session.scene, camera.cells_in(rect), camera.scale
        context.lineCap = context.lineJoin = "round"
        if self._field:
            every = math.ceil(ARROW_SPACING / scale)
            ys, xs = np.mgrid[box.top : box.bottom : every, box.left : box.right : every]
            directions = self._field.directions[ys, xs]
            cells = np.column_stack([xs.ravel(), ys.ravel()])
            directions = directions.ravel()
            shown = (directions >= 0) & (directions < len(DIRECTIONS)) & ~camera.is_hidden(cells)
            cells, tiling = cells[shown], scene.grid.tiling
            onward = cells + np.array(DIRECTIONS)[directions[shown]]
            heading = camera.lifted(centres(tiling, onward) - centres(tiling, cells), 0)
            size = min(scale * every, 40) * 0.34
            flow = pen.arrows(camera.spots(cells), camera.spots(cells) + heading, size)
            pen.stroke(context, flow, theme.text + "99", 1.2)
        if scale < SCALE_FOR_GLYPHS:
            return

        def spots(cells: Collection[Cell]) -> NDArray[np.float64]:
            rows = _rows(cells)
            return camera.seen_spots(rows[((rows >= box[:2]) & (rows < box[2:])).all(axis=1)])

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
        x, y = (arm * 1.9, arm * 0.6) if camera.is_isometric else (arm * 0.7, arm * 1.9)
        hatch = f"M%.1f %.1fm{x} {y}l{arm * 1.2} {-arm * 1.2}"
        pen.stroke(context, pen.path_of(hatch, spots(self._threatened)), theme.enemy, 1.3)
        pen.stroke(context, pen.dots(spots(self._attackable), arm * 0.8), theme.text + "99", 1.2)

    def draw_costs(self, context: Any, camera: Camera, theme: Theme) -> None:
        """Of a range's tiles, over routes and fences. A hidden tile's is on a disc, to click."""
        if self._blue:
            self._costs.draw(
                context, camera, self._revision, lambda c, _: self._paint_costs(c, camera, theme)
            )

    def _paint_costs(self, context: Any, camera: Camera, theme: Theme) -> None:
        tiles = markers.tiles(self._session, camera)
        discs = pen.dots(tiles.spots[camera.is_hidden(tiles.cells, NUMBER_REACH)], tiles.radius)
        pen.fill(context, discs, theme.casing + "d9")
        pen.stroke(context, discs, range_colour(self._session, theme), 1.5)
        if camera.scale >= markers.SCALE_FOR_COSTS:
            costs = [f"{self._blue[cell]:.3g}" for cell in tiles.cells]
            size, halo = max(camera.scale * 0.34, 9), theme.casing + "66"
            pen.write(context, costs, tiles.spots, theme.text, size, True, halo)


def range_colour(session: Session, theme: Theme) -> str:
    is_enemy = getattr(session.tactics.piece, "side", "") == "enemy"
    return theme.enemy if is_enemy else theme.ally


def _rows(cells: Collection[Cell]) -> NDArray[np.intp]:
    return np.array(list(cells), np.intp).reshape(-1, 2)


def _heat(field: Field, theme: Theme) -> NDArray[np.uint32]:
    reachable = field.costs < math.inf
    farthest = float(field.costs.max(where=reachable, initial=0)) or 1.0
    shade = np.where(reachable, field.costs / farthest * (HEAT_SHADES - 1), HEAT_SHADES)
    return np.append(ramp(theme.heat, HEAT_SHADES), np.uint32(0))[shade.astype(np.uint8)]
