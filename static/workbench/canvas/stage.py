"""The canvas: one to four panes that share a camera, each drawn layer by layer."""

from typing import Any

import js

from pathcore.world.cells import Cell, Point
from workbench.browser import is_embedded
from workbench.canvas import pen
from workbench.canvas.cursor import draw_cursor
from workbench.canvas.highlights import Highlights, draw_best, draw_highlights
from workbench.canvas.marks import MarksLayer
from workbench.canvas.pieces import draw_pieces
from workbench.canvas.search import SearchLayer, annotate
from workbench.canvas.step_rules import StepRulesLayer
from workbench.canvas.terrain import TerrainLayer
from workbench.canvas.theme import DARK, LIGHT, Theme
from workbench.dom import by_id, js_object
from workbench.model.editing.camera import MARGIN, Camera
from workbench.model.editing.tool_controller import ToolController
from workbench.model.search.panes import MAX_PANES
from workbench.model.session import Session
from workbench.model.topics import Topic

LABEL_HEIGHT = 46  # of a pane's heading, when there are several
MIN_HEADING_WIDTH = 260
ISOMETRIC_ASPECT = 1.4  # about as narrow as that view gets
CONTROLS_HEIGHT = 40  # the buttons that float over the bottom of the canvas
GUTTER = 8  # pixels between the maps of two panes


class Stage:
    def __init__(self, session: Session, hand: ToolController) -> None:
        self.session, self.hand, self.camera = session, hand, Camera(session.scene.grid)
        self.canvas = by_id("map")
        self._context = self.canvas.getContext("2d", js_object(alpha=False))
        self.dark_mode = js.matchMedia("(prefers-color-scheme: dark)")
        self._terrain, self._marks = TerrainLayer(), MarksLayer(session)
        self._step_rules = StepRulesLayer()
        self._searches = [SearchLayer() for _ in range(MAX_PANES)]
        self.is_stale = self._marks_are_stale = True
        self.size = 1.0, 1.0
        self.origins: list[Point] = [(0, 0)]  # of the panes
        self.is_embedded = is_embedded()
        self._highlights = Highlights()
        self._heading_shift = 0, 0

    @property
    def theme(self) -> Theme:
        return DARK if self.dark_mode.matches else LIGHT

    def highlight(self, highlights: Highlights) -> None:
        """Point these out in the active pane, in place of the last."""
        if highlights != self._highlights:
            self._highlights, self.is_stale = highlights, True

    def measure(self) -> None:
        box = self.canvas.getBoundingClientRect()
        self.size = max(box.width, 40), max(box.height, 80)
        self.session.touch("map", "layout")

    def refresh(self, changed: set[Topic]) -> None:
        self.is_stale |= bool(changed & {"map", "marks", "scene"})
        self._marks_are_stale |= "marks" in changed
        if changed & {"scene", "layout"} or self.camera.grid is not self.session.scene.grid:
            self._lay_out()
        if "opened" in changed:
            self.camera.fit()
        if len(self.origins) > 1:
            camera, (left, top, *_) = self.camera, self.camera.extent
            across = min(camera.x + left - GUTTER / 2, camera.width - MIN_HEADING_WIDTH)
            shift = max(round(across), 0), max(round(camera.y + top), 0)
            if shift != self._heading_shift:
                self._heading_shift = shift
                self.session.touch("layout")

    def _lay_out(self) -> None:
        """Arrange the panes in whichever way shows the map largest."""
        scene, count, (width, height) = self.session.scene, len(self.session.panes), self.size
        label, controls = LABEL_HEIGHT * (count > 1), CONTROLS_HEIGHT * (not self.is_embedded)
        height -= controls * (count > 1)
        self.camera.bottom_inset = controls * (count == 1)
        self.camera.max_margin = MARGIN if count == 1 else GUTTER

        def pane_size(columns: int) -> Point:
            return width // columns, height // -(-count // columns) - label

        aspect = (
            ISOMETRIC_ASPECT if scene.view == "quarter" else scene.grid.width / scene.grid.height
        )
        columns = max(
            range(1, count + 1), key=lambda n: min(pane_size(n)[0], pane_size(n)[1] * aspect)
        )
        across, down = pane_size(columns)
        self.origins = [
            (index % columns * across, index // columns * (down + label) + label)
            for index in range(count)
        ]
        self.camera.show(scene.grid, scene.view == "quarter", across, max(down, 20))

    def heading_spot(self, pane: int) -> tuple[float, float, float]:
        """The left, top and width of a pane's heading, which sits right on its map."""
        (x, y), (across, down) = self.origins[pane], self._heading_shift
        return x + across, y + down - LABEL_HEIGHT, self.camera.width - across

    def pane_at(self, point: Point) -> int:
        """The last pane that begins above and to the left of a point of the canvas."""
        fits = [
            i
            for i, (x, y) in enumerate(self.origins)
            if x <= point[0] and y - LABEL_HEIGHT <= point[1]
        ]
        return fits[-1] if fits else 0

    def in_pane(self, point: Point, pane: int) -> Point:
        x, y = self.origins[min(pane, len(self.origins) - 1)]
        return point[0] - x, point[1] - y

    def screen_point(self, cell: Cell, pane: int = 0) -> Point:
        """Where on the canvas a cell is drawn."""
        x, y = self.camera.spots(cell)[0].tolist()
        return x + self.camera.x + self.origins[pane][0], y + self.camera.y + self.origins[pane][1]

    def draw(self) -> None:
        context, camera, theme, density = (
            self._context,
            self.camera,
            self.theme,
            js.devicePixelRatio,
        )
        self.is_stale = False
        pixels = [round(side * density) for side in self.size]
        if [self.canvas.width, self.canvas.height] != pixels:
            self.canvas.width, self.canvas.height = pixels
        if self._marks_are_stale:
            self._marks.update(theme)
            self._marks_are_stale = False
        context.setTransform(density, 0, 0, density, 0, 0)
        context.fillStyle, context.lineCap, context.lineJoin = theme.backdrop, "round", "round"
        context.fillRect(0, 0, *self.size)
        for pane, (x, y) in enumerate(self.origins):
            context.save()
            if len(self.origins) > 1:
                context.clip(
                    pen.path_of(
                        "M%d %dh%dv%dH%dz", [(x + 2, y, camera.width - 4, camera.height, x + 2)]
                    )
                )
            context.translate(
                *(round(shift * density) / density for shift in (x + camera.x, y + camera.y))
            )
            self._draw_pane(context, theme, pane)
            context.restore()
        self.is_stale = self._terrain.is_rough

    def _draw_pane(self, context: Any, theme: Theme, pane: int) -> None:
        session, camera, layer = self.session, self.camera, self._searches[pane]
        searches, search = session.searches, session.searches.shown.get(pane)
        highlights = self._highlights if pane == session.panes.active else Highlights()
        overlays = self._marks.bitmaps(camera)
        # The heat map takes the place of the finished search, which would only muddy it.
        shows_cells = not session.scene.show_field or not searches.playback.is_at_end
        if search and shows_cells:
            overlays = layer.bitmaps(search, camera, theme) + overlays
        self._terrain.draw(context, camera, theme, overlays)
        self._marks.draw(context, camera, theme)
        draw_best(context, camera, theme, highlights)
        if search:
            radius = session.panes[pane].options.get("radius", 0.0)
            with pen.faded(context, 0.25 if session.tactics.range else 1):  # a unit comes first
                layer.draw(context, camera, theme, search, searches.walking_unit is None, radius)
        if search and shows_cells:
            annotate(context, camera, theme, search.replay)
        self._step_rules.draw(context, camera, theme)
        draw_cursor(context, camera, theme, self.hand)
        self._marks.draw_costs(context, camera, theme)
        draw_pieces(context, camera, theme, session, pane)
        draw_highlights(context, camera, theme, highlights)
