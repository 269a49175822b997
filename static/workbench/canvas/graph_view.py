"""A graph on the canvas. From afar, its lines are a kept drawing and its search is a bitmap."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pathcore.api.drawing import diagram as parts
from pathcore.api.drawing.graphs import draw_graph_search
from pathcore.api.drawing.sheet import Indices, Sheet
from pathcore.checking.heuristics import HeuristicReport, check_heuristic
from pathcore.core.replay import Replay
from pathcore.world.cells import Point
from workbench.canvas import pen
from workbench.canvas.graph_keys import GraphKeys
from workbench.canvas.sheets import paint
from workbench.canvas.surfaces import Bitmap, KeptDrawing
from workbench.canvas.theme import Theme
from workbench.canvas.view import Highlights
from workbench.model.changes import Topic
from workbench.model.graphs.camera import GraphCamera
from workbench.model.graphs.editing import GraphEditor
from workbench.model.graphs.hand import GraphHand
from workbench.model.search.inspecting import search_facts
from workbench.model.search.shown import ShownSearch
from workbench.model.session import Session

DOT = 3  # pixels on the side of a node that is seen from afar


class GraphView:
    name, panels = "graph", ("graphs.editing",)

    def __init__(self, session: Session) -> None:
        self._session, self.camera = session, GraphCamera(GraphEditor(session.document).graph)
        self.hand = GraphHand(session, self.camera)
        self.keys = GraphKeys(session, self.hand, self.camera)
        self._lines, self._dots = KeptDrawing(may_stretch=True), Bitmap()
        self._all_lines: tuple[object, Any] = None, None  # a diagram, and its path on the plane
        self._report: tuple[object, HeuristicReport] = None, HeuristicReport({}, {})
        self.is_rough = self._is_touch = False

    def refresh(self, changed: set[Topic]) -> None:
        graph, tools = self.hand.editor.graph, self._session.tools
        self.camera.show(graph)
        if tools.hover not in graph:
            tools.point_at(None, tools.hovered_pane)
        if tools.first_end is not None and tools.first_end not in graph:
            tools.stop_waiting()
        part = tools.selected
        if part and not (part[0] in graph if len(part) == 1 else part in graph.edges):
            tools.select(None)

    @property
    def report(self) -> HeuristicReport:
        graph, goals = self.camera.graph, self._session.scene.goals
        if (key := (graph, graph.version, goals)) != self._report[0]:
            is_moot = not graph.heuristic
            self._report = (
                key,
                HeuristicReport({}, {}) if is_moot else check_heuristic(graph, goals),
            )
        return self._report[1]

    # Drawing

    def draw(self, context: Any, theme: Theme, pane: int, highlights: Highlights) -> None:
        camera, scene, shown = self.camera, self._session.scene, self._session.panes[pane].shown
        left, top, right, bottom = camera.window
        context.fillStyle = theme.paper
        context.fillRect(left, top, right - left, bottom - top)
        with self._carrying():
            nodes, lines = camera.in_view()
            sheet, replay = camera.sheet(len(nodes), theme), self._replay_of(shown)
            self.is_rough = False
            if sheet.is_detailed:
                self._draw_faults(sheet)
            else:
                self._draw_from_afar(context, theme, replay, nodes)
                nodes = nodes[:0]
            self._draw_beneath(sheet, shown, highlights)
            route = self._numbers(shown.result.nodes if replay and shown and shown.result else ())
            draw_graph_search(sheet, camera.graph, camera.diagram, replay, route, (nodes, lines))
            self._write_faults(sheet)
            parts.draw_ends(
                sheet, camera.diagram, self._points([scene.start]), self._points(scene.goals)
            )
            paint(context, sheet)

    @contextmanager
    def _carrying(self) -> Iterator[None]:
        """A node that is being carried is drawn at the pointer."""
        points, carried = self.camera.diagram.points, self.hand.carried
        numbers = self._numbers(carried[:1] if carried else ())
        before = points[numbers]
        points[numbers] = carried[1] if carried else before
        yield
        points[numbers] = before

    def _replay_of(self, shown: ShownSearch | None) -> Replay | None:
        """An answer that is one edit behind may number the nodes otherwise."""
        replay = shown.replay if shown else None
        is_current = (
            replay and replay.recording.numbering.nodes == self.camera.graph.adjacency.nodes
        )
        return replay if is_current else None

    def _numbers(self, nodes: Any) -> list[int]:
        graph = self.camera.graph
        return [graph.number(node) for node in nodes if node in graph]

    def _points(self, nodes: Any) -> Any:
        return self.camera.diagram.points[self._numbers(nodes)]

    def _draw_from_afar(
        self, context: Any, theme: Theme, replay: Replay | None, nodes: Indices
    ) -> None:
        camera, diagram = self.camera, self.camera.diagram
        if self._all_lines[0] is not diagram:
            self._all_lines = (
                diagram,
                pen.segments(*diagram.points[diagram.ends].transpose(1, 0, 2)),
            )

        def paint_lines(context: Any, _: object) -> None:
            context.scale(camera.scale, camera.scale)
            pen.stroke(context, self._all_lines[1], theme.text + "47", 1 / camera.scale)

        self._lines.draw(context, camera, (id(diagram), theme), paint_lines)
        self.is_rough = self._lines.is_stretched
        if replay:
            (left, top, *_), paints = camera.window, replay.colours()[nodes]
            width, height = int(camera.width // DOT) + 1, int(camera.height // DOT) + 1
            xs, ys = ((diagram.points[nodes] * camera.scale - (left, top)) // DOT).astype(np.intp).T
            shows = (paints > 0) & (xs >= 0) & (xs < width) & (ys >= 0) & (ys < height)
            pixels = np.zeros((height, width), np.uint32)
            pixels[ys[shows], xs[shows]] = theme.search_palette[paints[shows]] | 0xE0000000
            self._dots.show(pixels)
            context.imageSmoothingEnabled = False
            context.drawImage(self._dots.canvas, left, top, width * DOT, height * DOT)

    def _draw_beneath(self, sheet: Sheet, shown: ShownSearch | None, marked: Highlights) -> None:
        """Rings and bands for what is reachable, selected, pointed at or under study."""
        palette, tools, diagram = sheet.palette, self._session.tools, self.camera.diagram
        reachable = shown.searched.reachable if shown else None
        if reachable is not None and len(reachable) == len(diagram.points) and sheet.is_detailed:
            is_over = self._session.searches.playback.is_at_end
            parts.draw_rings(
                sheet, diagram, diagram.points[reachable & is_over], palette.start + "70"
            )
        parts.draw_way(sheet, self._points(marked.best), palette.start + "80", 14)
        parts.draw_way(sheet, self._points(marked.route), palette.route + "a6", 7)
        selected = self._points(tools.selected or ())
        if len(selected) > 1:
            parts.draw_way(sheet, selected, palette.ally + "70", 12)
        else:
            parts.draw_rings(sheet, diagram, selected, palette.ally + "99", 6)
        parts.draw_rings(sheet, diagram, self._points([tools.hover]), palette.text + "40", 4)
        parts.draw_rings(sheet, diagram, self._points([marked.neighbour]), palette.graph, 4)
        if len(tail := self._points([self.hand.tail])):
            parts.draw_rings(sheet, diagram, tail, palette.ally + "99", 6)
            parts.draw_way(sheet, np.vstack([tail, self.hand.point]), palette.ally, 2)

    def _draw_faults(self, sheet: Sheet) -> None:
        diagram, colour = self.camera.diagram, sheet.palette.enemy
        sheet.stroke(map(self._points, self.report.edges), colour + "40", 16 / sheet.scale)
        parts.draw_rings(sheet, diagram, self._points(self.report.nodes), colour + "66", 7)

    def _write_faults(self, sheet: Sheet) -> None:
        if not sheet.is_detailed or len(self.report.nodes) + len(self.report.edges) > 50:
            return
        size, report = parts.font_at(sheet.scale) * 0.92, self.report
        style: dict[str, Any] = {"halo": sheet.palette.paper, "is_bold": True}
        below = self.camera.diagram.radius_on(sheet) + size * 2.2
        texts = [f"h {h:g} > {true_cost:g}" for h, true_cost in report.nodes.values()]
        sheet.write(
            texts, self._points(report.nodes) + (0, below), size, sheet.palette.enemy, **style
        )
        texts = [f"{h:g} > {cost:g}+{next_h:g}" for h, cost, next_h in report.edges.values()]
        middles = np.array([self._points(ends).mean(axis=0) for ends in report.edges]).reshape(
            -1, 2
        )
        sheet.write(texts, middles + (0, size * 1.5), size, sheet.palette.enemy, **style)

    def legend(self, theme: Theme) -> dict[str, str]:
        entries = {"Best way known to a node": theme.graph + "55"}
        shown = self._session.searches.active
        if shown and shown.replay and shown.replay.recording.formula == "g + h":
            entries["Beside a node: g + h = f, or just f"] = "none"
        return entries | ({} if self.report else {"h is too high here": theme.enemy + "66"})

    def describe(self, node: Any) -> tuple[str, str]:
        session = self._session
        facts = search_facts(session.panes[session.tools.hovered_pane].shown, node)
        roles = ["the start"] * (node == session.scene.start) + ["a goal"] * (
            node in session.scene.goals
        )
        return f"{', '.join([node, *roles])}.", " ".join(f"{fact}." for fact in facts)

    # The pointer

    def point_at(self, point: Point, pane: int) -> None:
        self.hand.point_at(self.camera.pick(point), self.camera.to_plane(point), pane)

    def press(self, point: Point, tool: str | None, is_touch: bool) -> bool:
        self._is_touch = is_touch
        return self.hand.press(self.camera.pick(point, is_touch), self.camera.to_plane(point), tool)

    def drag(self, point: Point) -> None:
        self.hand.drag(self.camera.pick(point, self._is_touch), self.camera.to_plane(point))
