"""The viewport of a graph, which lies on the plane as its diagram."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Graph
from pathcore.api.drawing.diagram import Diagram, has_room_for_labels
from pathcore.api.drawing.palette import LIGHT, Palette
from pathcore.api.drawing.sheet import Indices, Sheet
from pathcore.world.cells import Point
from workbench.model.viewport import Rect, Viewport

FINGER, MOUSE = 20, 7  # pixels within which each takes a small node or an edge
OVERHANG = 60  # pixels that a node's labels may reach beyond it

Part = tuple[Any, ...]  # one node, or the two ends of an edge


class GraphCamera(Viewport):
    closest, closest_fit = 400.0, 42.0

    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self.graph, self._version, self.diagram = graph, graph.version, Diagram.of(graph)

    def show(self, graph: Graph) -> None:
        """An edit leaves the plane's unit alone, so that nothing moves under the pointer."""
        if (graph, graph.version) != (self.graph, self._version):
            unit = self.diagram.unit if graph is self.graph else None
            self.graph, self._version, self.diagram = graph, graph.version, Diagram.of(graph, unit)

    def fit_afresh(self) -> None:
        self.diagram = Diagram.of(self.graph)
        self.fit()

    @property
    def extent(self) -> Rect:
        left, top, across, down = (side * self.scale for side in self.diagram.outline)
        return left, top, left + across, top + down

    def spots(self, nodes: Any) -> NDArray[np.float64]:
        numbers = [self.graph.number(node) for node in nodes if node in self.graph]
        return self.diagram.points[numbers] * self.scale

    def to_plane(self, screen: Point) -> Point:
        return (screen[0] - self.x) / self.scale, (screen[1] - self.y) / self.scale

    def position_of(self, point: Point) -> Point:
        """A point of the plane as the graph would give it, with no more digits than it needs."""
        unit = self.diagram.unit
        digits = int(np.ceil(np.log10(max(self.scale, 25) / unit)))
        return round(point[0] * unit, digits), round(-point[1] * unit, digits)

    def in_view(self) -> tuple[Indices, Indices]:
        """The nodes and the lines that may show."""
        left, top, right, bottom = self.window
        low = np.array([left - OVERHANG, top - OVERHANG]) / self.scale
        high = np.array([right + OVERHANG, bottom + OVERHANG]) / self.scale
        points, ends = self.diagram.points, self.diagram.ends
        beyond = np.hstack([points < low, points > high]) @ np.array([1, 2, 4, 8])
        return np.flatnonzero(beyond == 0), np.flatnonzero(
            beyond[ends[:, 0]] & beyond[ends[:, 1]] == 0
        )

    def sheet(self, nodes_in_view: int, palette: Palette = LIGHT) -> Sheet:
        sheet = Sheet(self.diagram.outline, palette)
        sheet.scale, sheet.is_detailed = self.scale, has_room_for_labels(self.scale, nodes_in_view)
        return sheet

    def pick(self, screen: Point, is_touch: bool = False) -> Part:
        """What is drawn on top at a point: a node, or else an edge or its cost, or else nothing."""
        diagram, at, (nodes, lines) = self.diagram, np.array(self.to_plane(screen)), self.in_view()
        names, sheet = self.graph.adjacency.nodes, self.sheet(len(nodes))
        reach, radius = (FINGER if is_touch else MOUSE) / self.scale, diagram.radius_on(sheet)
        gaps = np.hypot(*(diagram.points[nodes] - at).T)
        if gaps.min(initial=np.inf) <= max(radius + 3 / self.scale, reach):
            return (names[nodes[gaps.argmin()]],)
        if not sheet.is_detailed:
            return ()
        tails, heads = diagram.segments(lines, radius).transpose(1, 0, 2)
        along = heads - tails
        shares = ((at - tails) * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-9)
        gaps = np.hypot(*(tails + along * shares.clip(0, 1)[:, None] - at).T)
        gaps = np.minimum(gaps, np.hypot(*(diagram.cost_spots(lines, sheet) - at).T) / 1.6)
        if gaps.min(initial=np.inf) > reach:
            return ()
        return tuple(names[end] for end in diagram.ends[lines[gaps.argmin()]].tolist())
