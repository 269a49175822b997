"""Paints the library's sheets on a canvas, so that the page shows a graph as `draw` does."""

from itertools import groupby
from typing import Any

import js
import numpy as np

from pathcore import Scene
from pathcore.api.drawing.diagram import Diagram, draw_ends, draw_lines
from pathcore.api.drawing.sheet import Labels, Sheet, Strokes
from workbench.canvas import pen
from workbench.canvas.theme import Theme

SMALL_SIZE = 312, 208  # pixels


def paint(context: Any, sheet: Sheet) -> None:
    """On paper."""
    scale = sheet.scale
    for mark in sheet.marks:
        if isinstance(mark, Labels):
            style = mark.colour, mark.size * scale, mark.is_bold, mark.halo
            pen.write(context, mark.texts, mark.at * scale, *style)
        else:
            pen.stroke(context, path_of(mark, scale), mark.colour, mark.width * scale)


def path_of(strokes: Strokes, scale: float) -> Any:
    path = js.Path2D.new()
    for count, alike in groupby(strokes.lines, len):
        lines = np.array(list(alike))
        if strokes.at is not None:
            lines = (lines + strokes.at[:, None, None]).reshape(-1, count, 2)
        path.addPath(pen.path_of("M" + "%.2f %.2f " * count + "h.01" * (count == 1), lines * scale))
    return path


def small_picture(scene: Scene, theme: Theme) -> Any:
    """A canvas with a graph's shape on it."""
    graph: Any = scene.world
    diagram, canvas = Diagram.of(graph), js.document.createElement("canvas")
    (left, top, across, down), (width, height) = diagram.outline, SMALL_SIZE
    sheet = Sheet(diagram.outline, theme)
    sheet.scale, sheet.is_detailed = min(width / across, height / down) / 2, False
    draw_lines(sheet, diagram, np.arange(len(diagram.ends)), theme.text + "99")
    sheet.dots(diagram.points[: 100 * (graph.node_count < 100)], theme.graph, 7 / sheet.scale)
    ends = ([*map(graph.number, nodes)] for nodes in ([scene.start], scene.goals))
    draw_ends(sheet, diagram, *(diagram.points[numbers] for numbers in ends))

    canvas.width, canvas.height, canvas.className = width, height, "smooth"
    context = canvas.getContext("2d")
    context.fillStyle, context.lineCap, context.lineJoin = theme.paper, "round", "round"
    context.fillRect(0, 0, width, height)
    x, y = (left + across / 2) * sheet.scale, (top + down / 2) * sheet.scale
    context.setTransform(2, 0, 0, 2, width / 2 - 2 * x, height / 2 - 2 * y)
    paint(context, sheet)
    return canvas
