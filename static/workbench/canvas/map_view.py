"""A map of cells on the canvas, drawn layer by layer."""

from typing import Any

from pathcore.world.cells import Cell, Point
from workbench.browser import is_embedded
from workbench.canvas import legend, pen
from workbench.canvas.cursor import draw_axes, draw_cursor
from workbench.canvas.highlights import draw_best, draw_highlights
from workbench.canvas.map_keys import MapKeys
from workbench.canvas.marks import MarksLayer
from workbench.canvas.pieces import draw_pieces
from workbench.canvas.search import SearchLayer, annotate
from workbench.canvas.step_rules import StepRulesLayer
from workbench.canvas.terrain import TerrainLayer
from workbench.canvas.theme import Theme
from workbench.canvas.view import Highlights
from workbench.model.changes import Topic
from workbench.model.editing import markers
from workbench.model.editing.camera import Camera
from workbench.model.editing.facts import cell_facts
from workbench.model.editing.targets import Target
from workbench.model.editing.tool_controller import ToolController
from workbench.model.search.panes import MAX_PANES
from workbench.model.session import Session


class MapView:
    name, panels = "map", ("editing.brushes", "editing.tactics")

    def __init__(self, session: Session) -> None:
        self._session, self.camera = session, Camera(session.scene.grid)
        self.hand = ToolController(session, self.camera)
        self.keys = MapKeys(self.hand, self.camera)
        self._terrain, self._step_rules = TerrainLayer(), StepRulesLayer()
        self._layers = [(SearchLayer(), MarksLayer(session, pane)) for pane in range(MAX_PANES)]
        self._held: Target | None = None

    @property
    def is_rough(self) -> bool:
        return self._terrain.is_rough

    def refresh(self, changed: set[Topic]) -> None:
        scene = self._session.scene
        if changed & {"scene", "layout"} or self.camera.grid is not scene.world:
            self.camera.show(scene.grid, scene.view == "quarter")
        for _, marks in self._layers:
            marks.is_stale |= "marks" in changed

    def draw(self, context: Any, theme: Theme, pane: int, highlights: Highlights) -> None:
        session, camera, (layer, marks) = self._session, self.camera, self._layers[pane]
        searches, search = session.searches, session.panes[pane].shown
        overlays = marks.bitmaps(camera, theme)
        # The heat map takes the place of the finished search, which would only muddy it.
        shows_cells = not session.scene.show_field or not searches.playback.is_at_end
        if search and shows_cells:
            overlays = layer.bitmaps(search, camera, theme) + overlays
        self._terrain.draw(context, camera, theme, overlays)
        marks.draw(context, camera, theme)
        draw_best(context, camera, theme, highlights)
        if search:
            radius = session.panes[pane].options.get("radius", 0.0)
            with pen.faded(context, 0.25 if session.tactics.range else 1):  # a unit comes first
                layer.draw(context, camera, theme, search, searches.walker is None, radius)
        self._step_rules.draw(context, camera, theme)
        draw_cursor(context, camera, theme, self.hand)
        marks.draw_costs(context, camera, theme)
        draw_pieces(context, camera, theme, session, pane)
        if search and shows_cells:
            annotate(context, camera, theme, search.replay)
        if session.scene.show_axes:
            draw_axes(context, camera, theme)
        draw_highlights(context, camera, theme, highlights)

    def legend(self, theme: Theme) -> dict[str, str]:
        return legend.entries(self._session, theme)

    def describe(self, node: Cell) -> tuple[str, str]:
        return cell_facts(self._session, node)

    def point_at(self, point: Point, pane: int) -> None:
        self.hand.point_at(self._aim(point), pane)

    def press(self, point: Point, tool: str | None, is_touch: bool) -> bool:
        at, session = self._aim(point, tool, is_touch), self._session
        grid = session.scene.grid
        is_on_paint = grid.contains(at.cell) and grid.terrain_at(at.cell) == session.tools.tool
        if is_on_paint and not (tool or at.kind) and is_embedded():
            tool = "@erase"  # an embedded figure has no other brush, and no Undo
        self._held = at if at.kind in self.hand.held(tool) and not at.fence else None
        return self.hand.press(at, tool)

    def drag(self, point: Point) -> None:
        """A marker may be drawn off its cell, and stays put until the pointer has left it."""
        if self._held and (now := self._aim(point)).kind and now.cell == self._held.cell:
            return
        camera, self._held = self.camera, None
        floor = camera.to_plane(point[0] - camera.x, point[1] - camera.y)
        self.hand.drag(Target(*camera.pick(point), floor=floor))

    def _aim(self, point: Point, tool: str | None = None, is_touch: bool = False) -> Target:
        return markers.aim(self._session, self.camera, point, self.hand.held(tool), is_touch)
