"""The canvas: one to four panes that share a camera. The world's own view draws each."""

from collections.abc import Iterator
from itertools import product
from pkgutil import resolve_name
from typing import Any, NamedTuple

import js

from pathcore.world.cells import Point
from workbench.browser import is_embedded
from workbench.canvas import pen
from workbench.canvas.theme import DARK, LIGHT, Theme
from workbench.canvas.view import VIEWS, Hand, Highlights, View
from workbench.dom import by_id, js_object
from workbench.model.changes import Topic
from workbench.model.session import Session
from workbench.model.viewport import MARGIN, Viewport

TWO_LINES, ONE_LINE = 46, 30  # the height of a pane's heading, when there are several
MIN_HEADING_WIDTH, ROOM_FOR_ONE_LINE = 260, 380
CONTROLS = 40  # pixels for the buttons that float over the bottom of the canvas, or its right side
GUTTER = 8  # pixels between the worlds of two panes


class Layout(NamedTuple):
    columns: int
    width: float  # of a pane
    height: float
    heading: int
    has_upright_controls: bool


def _layouts(count: int, size: Point, controls: int) -> Iterator[Layout]:
    """Of several panes. Where two show the map equally large, the first is the better."""
    for is_upright, heading, columns in product(
        (False, True), (TWO_LINES, ONE_LINE), range(1, count + 1)
    ):
        width = (size[0] - controls * is_upright) // columns
        height = (size[1] - controls * (not is_upright)) // -(-count // columns) - heading
        if heading == TWO_LINES or width >= ROOM_FOR_ONE_LINE:
            yield Layout(columns, width, height, heading, is_upright)


class Stage:
    def __init__(self, session: Session) -> None:
        self.session, self.canvas = session, by_id("map")
        self._context = self.canvas.getContext("2d", js_object(alpha=False))
        self.dark_mode = js.matchMedia("(prefers-color-scheme: dark)")
        self._views: dict[type, View] = {}
        self.is_stale = True
        self.size = 1.0, 1.0
        self.origins: list[Point] = [(0, 0)]  # of the panes
        self.is_embedded = is_embedded()
        self._highlights = Highlights()
        self._heading_shift, self._heading_height = (0, 0), 0

    @property
    def view(self) -> View:
        if (kind := type(self.session.scene.world)) not in self._views:
            self._views[kind] = resolve_name(VIEWS[kind])(self.session)
        return self._views[kind]

    @property
    def camera(self) -> Viewport:
        return self.view.camera

    @property
    def hand(self) -> Hand:
        return self.view.hand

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
        self.view.refresh(changed)
        if changed & {"scene", "layout"}:
            self._lay_out()
        if "opened" in changed:
            self.camera.fit()
        if len(self.origins) > 1:
            camera, (left, top, *_) = self.camera, self.camera.extent
            least = ROOM_FOR_ONE_LINE if self._heading_height == ONE_LINE else MIN_HEADING_WIDTH
            across = min(camera.x + left - GUTTER / 2, camera.width - least)
            shift = max(round(across), 0), max(round(camera.y + top), 0)
            if shift != self._heading_shift:
                self._heading_shift = shift
                self.session.touch("layout")

    def _lay_out(self) -> None:
        """Arrange the panes and the buttons in whichever way shows the map largest."""
        count, controls = len(self.session.panes), CONTROLS * (not self.is_embedded)
        self.camera.bottom_inset = controls * (count == 1)
        self.camera.max_margin = MARGIN if count == 1 else GUTTER
        left, top, right, bottom = self.camera.extent
        layouts = [Layout(1, *self.size, heading=0, has_upright_controls=False)]
        if count > 1:
            layouts = list(_layouts(count, self.size, controls))
        columns, across, down, heading, is_upright = max(
            layouts, key=lambda each: min(each.width / (right - left), each.height / (bottom - top))
        )
        self.origins = [
            (index % columns * across, index // columns * (down + heading) + heading)
            for index in range(count)
        ]
        self._heading_height, style = heading, self.canvas.parentElement.dataset
        style.headings = "wide" if heading == ONE_LINE else "narrow"
        style.controls = "upright" if is_upright else "level"
        self.camera.resize(across, max(down, 20))

    def heading_spot(self, pane: int) -> tuple[float, float, float]:
        """The left, top and width of a pane's heading, which sits right on its map."""
        (x, y), (across, down) = self.origins[pane], self._heading_shift
        return x + across, y + down - self._heading_height, self.camera.width - across

    def pane_at(self, point: Point) -> int:
        """The last pane that begins above and to the left of a point of the canvas."""
        fits = [
            i
            for i, (x, y) in enumerate(self.origins)
            if x <= point[0] and y - self._heading_height <= point[1]
        ]
        return fits[-1] if fits else 0

    def in_pane(self, point: Point, pane: int) -> Point:
        x, y = self.origins[min(pane, len(self.origins) - 1)]
        return point[0] - x, point[1] - y

    def screen_point(self, node: Any, pane: int) -> Point:
        """Where on the canvas a node is drawn."""
        x, y = self.camera.spots([node])[0].tolist()
        return x + self.camera.x + self.origins[pane][0], y + self.camera.y + self.origins[pane][1]

    def draw(self) -> None:
        context, camera, theme = self._context, self.camera, self.theme
        density = js.devicePixelRatio
        self.is_stale = False
        pixels = [round(side * density) for side in self.size]
        if [self.canvas.width, self.canvas.height] != pixels:
            self.canvas.width, self.canvas.height = pixels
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
            is_active = pane == self.session.panes.active
            self.view.draw(context, theme, pane, self._highlights if is_active else Highlights())
            context.restore()
        self.is_stale = self.view.is_rough
