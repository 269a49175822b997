"""Nodes and edges, laid out on the plane: a graph, or the tree that a search grows.

The page draws from the same sheets as `draw` does.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.palette import Palette, channels
from pathcore.api.drawing.sheet import (
    ALWAYS,
    FLAG,
    PLAY,
    Colours,
    Indices,
    Outline,
    Points,
    Sheet,
    arrowheads,
    blend,
    packed,
    width_of,
)
from pathcore.core.recording import Recording
from pathcore.core.replay import Facts
from pathcore.world.layout import spacing_of
from pathcore.world.network import Graph
from pathcore.world.world import label_of

EDGE = 4.0  # the usual length of an edge on the plane
MOST_LABELLED = 400  # nodes
WIDEST_INSIDE = 1.9  # of a name that fits in its node, in units of the font's size
LONGEST_NAME = 40
NOTE_LETTER = 0.62  # the width of a letter of a note, in units of the font's size


@dataclass
class Diagram:
    points: Points
    names: list[str]
    ends: Indices  # a row of tail and head for each line
    costs: list[float]
    has_arrow: NDArray[np.bool_]
    is_paired: NDArray[np.bool_]  # with a line the other way, so that each keeps to its right
    unit: float = 1.0  # of the graph's own positions, to a unit of the plane
    room: float = EDGE * 0.8  # for a note, on the plane. A wider one is cut down to its f.

    @classmethod
    def of(cls, graph: Graph, unit: float | None = None) -> "Diagram":
        """Two edges that join the same nodes at the same cost are one line, with no arrow."""
        numbers, edges = graph.adjacency.numbers, graph.edges
        lines = [
            (numbers[a], numbers[b], cost, back != cost or a == b, back not in (None, cost))
            for (a, b), cost in edges.items()
            if (back := edges.get((b, a))) != cost or numbers[a] <= numbers[b]
        ]
        table = np.array(lines, np.float64).reshape(-1, 5)
        ends = table[:, :2].astype(np.intp)
        points = np.array([*map(graph.positions.get, numbers)], np.float64).reshape(-1, 2)
        unit = unit or spacing_of(points, points[ends]) / EDGE
        names, costs = list(map(label_of, numbers)), table[:, 2].tolist()
        has_arrow, is_paired = table[:, 3:].T > 0
        return cls(points / (unit, -unit), names, ends, costs, has_arrow, is_paired, unit)

    @cached_property
    def outline(self) -> Outline:
        """With room for the labels."""
        is_small = len(self.points) <= 1000
        widest = max(map(_width_of_name, self.names), default=0) if is_small else 0
        points = self.points if len(self.points) else np.zeros((1, 2))
        low, high = points.min(axis=0), points.max(axis=0)
        rows = max((name.count("\n") for name in self.names), default=0) if is_small else 0
        margin = np.maximum([max(widest * 0.24, 1.5), 1.5 + rows * 0.45], (high - low).max() / 50)
        (left, top), (across, down) = (low - margin).tolist(), (high - low + 2 * margin).tolist()
        return left, top, across, down

    @cached_property
    def has_names_inside(self) -> bool:
        return all(len(name) < 4 and width_of(name) <= WIDEST_INSIDE for name in self.names)

    @cached_property
    def note_sides(self) -> NDArray[np.intp]:
        """By node, 1 for below it, or -1 for above it where a line is in the way only below."""
        here, there = np.vstack([self.ends, self.ends[:, ::-1]]).T
        across, down = (self.points[there] - self.points[here]).T
        is_steep, sides = abs(down) > 1.5 * abs(across), np.ones(len(self.points), np.intp)
        sides[here[is_steep & (down > 0) & self.has_names_inside]] = -1
        sides[here[is_steep & (down < 0)]] = 1
        return sides

    def radius_on(self, sheet: Sheet) -> float:
        """Of a node, on the plane."""
        scale = sheet.scale
        if not sheet.is_detailed:
            return min(max(0.3 * scale, 1.5), 3.5) / scale
        least, most = (11, 20) if self.has_names_inside else (6, 11)  # pixels
        return min(max(scale * most / 36, least), most) / scale

    def segments(self, lines: Indices, radius: float) -> Points:
        """[line, end]: from the rim of one node to the rim of the other."""
        tails, heads = (self.points[self.ends[lines, end]] for end in (0, 1))
        lengths = np.maximum(np.hypot(*(heads - tails).T), 1e-9)[:, None]
        along = (heads - tails) / lengths * np.minimum(radius, lengths / 2)
        aside = along[:, ::-1] * (-0.45, 0.45) * self.is_paired[lines, None]
        return np.stack([tails + along + aside, heads - along * 1.1 + aside], axis=1)

    def cost_spots(self, lines: Indices, sheet: Sheet) -> Points:
        """Beside each line, at the first of some places that is clear of its ends' labels."""
        radius, size = self.radius_on(sheet), font_at(sheet.scale)
        tails, heads = self.segments(lines, radius).transpose(1, 0, 2)
        right = (heads - tails)[:, ::-1] * (-1, 1)
        right /= np.maximum(np.hypot(*right.T), 1e-9)[:, None]
        is_paired = self.is_paired[lines, None]
        aside = np.where(is_paired | (right[:, 1:] <= 0), right, -right) * (1.05, 0.7) * size
        # Off centre on an arrow, so that two which cross do not put their costs on each other.
        middle = np.where(self.has_arrow[lines], 0.42, 0.5)[:, None]
        spots = np.stack(
            [
                tails + (heads - tails) * (middle + shift) + side
                for shift in (0, 0.12, -0.12, 0.24, -0.24)
                for side in (aside, np.where(is_paired, aside, -aside))
            ]
        )
        offsets = spots[:, :, None] - self.points[self.ends[lines]]  # [place, line, end]
        gaps = abs(offsets) - (size * (2.6 if self.has_names_inside else 4), radius + size * 1.9)
        clearance = gaps.max(axis=3).min(axis=2).clip(max=0)
        clearance[1::2] -= 0.6 * size  # a cost crosses its line only for a clear gain
        is_loop = self.ends[lines, :1] == self.ends[lines, 1:]
        best = spots[clearance.argmax(axis=0), np.arange(len(lines))]
        return np.asarray(best + is_loop * (radius * 1.9, -radius * 1.9))


def has_room_for_labels(scale: float, nodes_in_view: int) -> bool:
    return nodes_in_view <= MOST_LABELLED and scale >= (4 if nodes_in_view <= 40 else 13)


def font_at(scale: float) -> float:
    return min(max(0.38 * scale, 9.5), 13) / scale


def draw_lines(
    sheet: Sheet, diagram: Diagram, lines: Indices, colour: str = "", frames: range = ALWAYS
) -> None:
    radius, is_near = diagram.radius_on(sheet), sheet.is_detailed
    segments, width = diagram.segments(lines, radius * is_near), (1 + is_near / 2) / sheet.scale
    colour = colour or sheet.palette.text + ("8c" if is_near else "38")
    sheet.stroke(segments, colour, width, frames)
    if is_near:
        is_loop = diagram.ends[lines, 0] == diagram.ends[lines, 1]
        tails, heads = segments[diagram.has_arrow[lines] & ~is_loop].transpose(1, 0, 2)
        size = 5.5 / sheet.scale
        back = (heads - tails) * size / np.maximum(np.hypot(*(heads - tails).T), 1e-9)[:, None]
        sheet.stroke(arrowheads(heads - back, heads - tails, size), colour, width, frames)
        turns = np.linspace(0, 2 * math.pi, 17)
        loop = (np.column_stack([np.cos(turns), np.sin(turns)]) * 0.6 + (0.9, -0.9)) * radius
        sheet.stroke(segments[is_loop, :1] + loop, colour, width, frames)


def draw_costs(sheet: Sheet, diagram: Diagram, lines: Indices, frames: range) -> None:
    if sheet.is_detailed:
        tails, heads = diagram.points[diagram.ends[lines]].transpose(1, 0, 2)
        is_hidden = np.hypot(*(heads - tails).T) < 3 * diagram.radius_on(sheet)
        lines = lines[~is_hidden | (tails == heads).all(axis=1)]
        costs = [diagram.costs[line] for line in lines.tolist()]
        texts = ["" if math.isnan(cost) else number(cost) for cost in costs]
        at, halo = diagram.cost_spots(lines, sheet), sheet.palette.paper
        sheet.write(texts, at, font_at(sheet.scale), halo=halo, frames=frames)


def draw_way(
    sheet: Sheet, points: Points, colour: str, pixels: float, frames: range = ALWAYS
) -> None:
    sheet.stroke([points], colour, pixels / sheet.scale, frames)


def draw_nodes(
    sheet: Sheet,
    diagram: Diagram,
    nodes: Indices,
    paints: NDArray[np.uint8],
    note: Callable[[int], str],
    frames: range,
) -> None:
    """Each has the colour that a recording paints it, its name, and a note."""
    palette, radius, points = sheet.palette, diagram.radius_on(sheet), diagram.points[nodes]
    is_near, colours = sheet.is_detailed, packed(fills_of(sheet.palette)[paints])
    if is_near:
        sheet.dots(points, palette.text + "b3", 2 * radius + 3 / sheet.scale, frames)
    for colour in np.unique(colours if is_near else colours[paints > 0]).tolist():
        sheet.dots(points[colours == colour], f"#{colour:06x}", 2 * radius, frames)
    if not is_near:
        return
    size, style = font_at(sheet.scale), dict[str, Any](frames=frames, halo=palette.paper)
    xs, ys = points.T
    is_on_another = (abs(xs[:, None] - xs) < 2 * size) & (abs(ys[:, None] - ys) < size)
    has_room = ~np.triu(is_on_another, 1).any(axis=0)  # of a huddle, only the first is labelled
    nodes, points = nodes[has_room], points[has_room]
    names = [diagram.names[node] for node in nodes.tolist()]
    if diagram.has_names_inside:
        sheet.write(names, points, size * 1.1, is_bold=True, frames=frames)
    else:
        above = [name.split("\n")[::-1] for name in names]
        for row in range(max(map(len, above), default=0)):
            texts = [_clipped("".join(lines[row : row + 1])) for lines in above]
            at = points - (0, radius + size * (0.8 + 1.1 * row))
            sheet.write(texts, at, size, is_bold=True, **style)
    notes = list(map(note, nodes.tolist()))
    if max(map(len, notes), default=0) * NOTE_LETTER * size > diagram.room:
        notes = [re.sub(".*[+].*=", "f=", text) for text in notes]
    at = points + diagram.note_sides[nodes, None] * (0, radius + size * 0.9)
    sheet.write(notes, at, size * 0.92, palette.graph, **style)


def draw_ends(sheet: Sheet, diagram: Diagram, starts: Points, goals: Points) -> None:
    """A badge on each, or beside it where the node has a name to show."""
    radius, is_near = diagram.radius_on(sheet), sheet.is_detailed
    aside, size = ((radius + 5 / sheet.scale) * is_near, 0), (15 if is_near else 18) / sheet.scale
    sheet.badges(starts - aside, PLAY, sheet.palette.start, size)
    sheet.badges(goals + aside, FLAG, sheet.palette.route, size)


def draw_rings(
    sheet: Sheet,
    diagram: Diagram,
    points: Points,
    colour: str,
    pixels: float = 3,
    frames: range = ALWAYS,
) -> None:
    """Round nodes that are yet to be drawn."""
    width = max(2 * diagram.radius_on(sheet), 4 / sheet.scale) + (3 + 2 * pixels) / sheet.scale
    sheet.dots(points, colour, width, frames)


def fills_of(palette: Palette) -> Colours:
    """Opaque, for each colour that a recording paints."""
    tints = palette.search_tints.copy()
    tints[:, 3] = np.minimum(tints[:, 3] * 1.5, 255)
    return blend(
        np.tile(np.frombuffer(channels(palette.casing)[:3], np.uint8), (len(tints), 1)), tints
    )


def note_of(facts: Facts, recording: Recording) -> str:
    """What is known of a node: "4+3=7" for g, h and f, or else those of them that apply."""
    values = {"g": facts.g, "h": facts.h if recording.has_h else math.nan, "f": facts.f}
    known = {name: value for name, value in values.items() if math.isfinite(value)}
    if recording.formula == "g + h" and len(known) == len(values):
        return f"{number(facts.g)}+{number(facts.h)}={number(facts.f)}"
    if recording.formula:
        known.pop("f", None)
    return " ".join(f"{name}={number(value)}" for name, value in known.items())


def number(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e7 else f"{value:.4g}"


def tidy_tree(
    parents: Sequence[int], names: list[str], costs: Iterable[float], longest_note: int
) -> Diagram:
    """Leaves side by side, and each parent above the middle of its children, which follow it.

    A root has a negative parent.
    """
    children: dict[int, list[int]] = {}
    for node, parent in enumerate(parents):
        children.setdefault(max(parent, -1), []).append(node)
    across = max(max(map(_width_of_name, names), default=0) * 0.46, longest_note * 0.33, 2.2)
    down = 2.7 + 0.45 * max((name.count("\n") for name in names), default=0)
    points, leaves, stack = np.zeros((len(parents), 2)), 0, children.get(-1, [])[::-1]
    while stack:
        node = stack.pop()
        points[node] = leaves * across, points[parents[node], 1] + down if parents[node] >= 0 else 0
        leaves += node not in children
        stack += children.get(node, [])[::-1]
    for parent in sorted(children.keys() - {-1}, reverse=True):
        points[parent, 0] = (points[children[parent][0], 0] + points[children[parent][-1], 0]) / 2
    ends = np.array([(p, node) for node, p in enumerate(parents) if p >= 0], np.intp).reshape(-1, 2)
    never = np.zeros(len(ends), np.bool_)
    costs = [cost for cost, parent in zip(costs, parents, strict=True) if parent >= 0]
    costs = [math.nan] * len(costs) if set(costs) == {1} else costs
    return Diagram(points, names, ends, costs, never, never, room=across)


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…"


def _width_of_name(name: str) -> float:
    return max(width_of(_clipped(line)) for line in name.split("\n"))
