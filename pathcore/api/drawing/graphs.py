"""A search on a graph, and the tree that any search grows, each as it stands at one step."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pathcore.api.drawing import diagram as parts
from pathcore.api.drawing.diagram import Diagram, note_of, number, tidy_tree
from pathcore.api.drawing.request import MOST_PIXELS, Request
from pathcore.api.drawing.search import frames_of
from pathcore.api.drawing.sheet import ALWAYS, LONGEST_SIDE, Indices, Points, Sheet
from pathcore.core.events import EXPAND, NO_PARENT, RELAX
from pathcore.core.recording import FIRST_SHADE, QUEUED, SHADES, UNSEEN
from pathcore.core.replay import UNKNOWN, Replay
from pathcore.core.result import Result
from pathcore.errors import InputError
from pathcore.world.network import Graph
from pathcore.world.world import label_of

MOST_IN_TREE = 3000  # nodes
LEGIBLE_SCALE = 30


def sheet_of_graph(graph: Graph, request: Request) -> Sheet:
    diagram, scene = Diagram.of(graph), request.scene
    sheet, replay = _sheet_for(diagram, request), next(iter(request.replays), None)
    if any(each.recording.numbering.nodes != graph.nodes for each in request.replays):
        raise InputError("other-map", "That search ran on another graph than this one.")
    routes = [layer.nodes if isinstance(layer, Result) else layer for layer in request.layers]
    if not all(isinstance(route, list) for route in routes):
        raise InputError("not-drawable", "On a graph, draw results, or routes as lists of nodes.")
    first, *others = [[*map(graph.number, graph.nodes_in(route))] for route in routes] or [[]]

    nodes, lines = np.arange(len(diagram.points)), np.arange(len(diagram.ends))
    parts.draw_lines(sheet, diagram, lines[: len(lines) * (not sheet.is_detailed)])
    for route in others:
        parts.draw_way(sheet, diagram.points[route], sheet.palette.start + "99", 9)
    is_far, painted = not sheet.is_detailed, np.zeros(len(nodes), np.uint8)
    for frames in frames_of(sheet, replay, request.frames) if replay else [ALWAYS]:
        if replay and is_far:  # a city's nodes are too many to repeat in each frame
            before, painted = painted, replay.colours()
            changed, onward = np.flatnonzero(painted != before), range(frames.start, ALWAYS.stop)
            parts.draw_nodes(sheet, diagram, changed, painted[changed], str, onward)
        shown = nodes[:0] if is_far else nodes, lines
        draw_graph_search(sheet, graph, diagram, replay, first, shown, frames)
    ends = [[*map(graph.number, n)] for n in ([scene.start], scene.goals)] if scene else None
    starts, goals = ends or (first[:1], first[-1:])
    parts.draw_ends(sheet, diagram, diagram.points[starts], diagram.points[goals])
    return sheet


def sheet_of_tree(request: Request, is_found: bool, label: Callable[[Any], str]) -> Sheet:
    """Of a search that starts over, as iterative deepening does, it shows the last round."""
    replay = request.replays[0]
    if (tree := SearchTree(replay, label)).is_cut:
        raise InputError(
            "tree-too-large",
            "This tree has more than the limit of {limit:,} nodes. Draw its beginning, with step=.",
            limit=MOST_IN_TREE,
        )
    sheet = _sheet_for(tree.diagram, request)
    for frames in frames_of(sheet, replay, request.frames):
        tree.draw(sheet, is_found, frames)
    return sheet


def _sheet_for(diagram: Diagram, request: Request) -> Sheet:
    """If it has few nodes, it is as large as their labels need."""
    across, down = diagram.outline[2:]
    legible = min(max(across, down) * LEGIBLE_SCALE, MOST_PIXELS)
    longest = max(legible * (len(diagram.points) <= parts.MOST_LABELLED), LONGEST_SIDE)
    sheet = Sheet(diagram.outline, request.palette, request.pixels(across / down), round(longest))
    sheet.is_detailed = parts.has_room_for_labels(sheet.scale, len(diagram.points))
    return sheet


def draw_graph_search(
    sheet: Sheet,
    graph: Graph,
    diagram: Diagram,
    replay: Replay | None,
    route: list[int],
    shown: tuple[Indices, Indices],
    frames: range = ALWAYS,
) -> None:
    """`shown` are the nodes and lines to draw, by number. From afar, the caller draws the lines."""
    (nodes, lines), palette, points = shown, sheet.palette, diagram.points
    paints = replay.colours() if replay else np.zeros(len(points), np.uint8)
    if replay and sheet.is_detailed:
        events = replay.latest[nodes]
        events = events[(events != UNKNOWN) & (replay.recording.parent[events] != NO_PARENT)]
        ends = np.column_stack([replay.recording.parent[events], replay.recording.node[events]])
        sheet.stroke(points[ends], palette.graph + "55", 5 / sheet.scale, frames)
    is_over = not replay or replay.is_finished
    way = points[route if is_over or not replay else replay.trail()]
    if not is_over:
        parts.draw_rings(sheet, diagram, way[:1], palette.route, frames=frames)

    def note(node: int) -> str:
        if replay and (facts := replay.facts(node)):
            return note_of(facts, replay.recording)
        return f"h={number(graph.h(graph.adjacency.nodes[node]))}" * bool(graph.heuristic)

    if not sheet.is_detailed:  # the nodes would hide the route
        parts.draw_nodes(sheet, diagram, nodes, paints[nodes], note, frames)
        parts.draw_way(sheet, way, palette.route, 3, frames)
    else:
        parts.draw_way(sheet, way, palette.route + ("8c" if is_over else "59"), 7, frames)
        parts.draw_lines(sheet, diagram, lines, frames=frames)
        parts.draw_nodes(sheet, diagram, nodes, paints[nodes], note, frames)
        parts.draw_costs(sheet, diagram, lines, frames=frames)


class SearchTree:
    """A node for each time that the search queued one, below the expansion that queued it."""

    def __init__(self, replay: Replay, label: Callable[[Any], str] = label_of) -> None:
        """Of the events that are in force, up to MOST_IN_TREE nodes."""
        recording, first = replay.recording, replay.begin
        self._replay, self.events, self._parents = replay, list[int](), list[int]()
        self._expanded_at: dict[int, int] = {}  # by the tree's node, the event
        waiting, expanded = dict[int, int](), dict[int, int]()  # the tree's node for each entry
        moves = np.flatnonzero(recording.kind[first : replay.end] <= EXPAND) + first
        self.is_cut = False
        for event in moves[: 2 * MOST_IN_TREE + 1].tolist():
            side = recording.is_backward.item(event)
            entry = recording.entry.item(event) * 2 + side
            if recording.kind[event] <= RELAX or entry not in waiting:
                if len(self.events) == MOST_IN_TREE:
                    self.is_cut = True
                    break
                waiting[entry] = len(self.events)
                self.events.append(event)
                self._parents.append(
                    expanded.get(recording.parent_entry.item(event) * 2 + side, -1)
                )
            if recording.kind[event] == EXPAND:
                expanded[entry] = waiting.pop(entry)
                self._expanded_at[expanded[entry]] = event
        facts = list(map(replay.facts_of, self.events))
        steps = (fact.g - facts[up].g for fact, up in zip(facts, self._parents, strict=True))
        names = [str(label(fact.node)) for fact in facts]
        self._notes = [note_of(fact, recording) for fact in facts]
        self.diagram = tidy_tree(self._parents, names, steps, max(map(len, self._notes), default=0))
        if recording.queue_order == "newest":  # so that it is explored from left to right
            self.diagram.points[:, 0] *= -1

    @property
    def newest(self) -> Points:
        """Where the node that was expanded last is, if one was."""
        return self.diagram.points[list(self._expanded_at)[-1:]]

    def draw(self, sheet: Sheet, is_found: bool, frames: range = ALWAYS) -> None:
        """As far as the replay has got. A node that a cheaper one has replaced is left white."""
        replay, diagram, events = self._replay, self.diagram, np.array(self.events, np.intp)
        nodes = np.flatnonzero(events < replay.end)
        paints = np.where(replay.recording.leaves_queue_at[events] < replay.end, UNSEEN, QUEUED)
        expanded = [node for node, event in self._expanded_at.items() if event < replay.end]
        paints[expanded] = FIRST_SHADE + SHADES // 2
        lines = np.flatnonzero(events[diagram.ends[:, 1]] < replay.end)
        parts.draw_lines(sheet, diagram, lines, frames=frames)
        way = expanded[-1:] * (not self.is_cut and (is_found or not replay.is_finished))
        while way and self._parents[way[-1]] >= 0:
            way.append(self._parents[way[-1]])
        parts.draw_way(sheet, diagram.points[way], sheet.palette.route + "b3", 4, frames)
        parts.draw_rings(
            sheet, diagram, diagram.points[way[:1]], sheet.palette.route, frames=frames
        )
        parts.draw_costs(sheet, diagram, lines, frames=frames)
        note = self._notes.__getitem__
        parts.draw_nodes(sheet, diagram, nodes, paints[nodes].astype(np.uint8), note, frames)
        if sheet.is_detailed:  # the order of expansion
            radius = diagram.radius_on(sheet)
            at, turns = diagram.points[expanded] + (radius * 1.5, 0), range(1, len(expanded) + 1)
            style = {"halo": sheet.palette.paper, "is_bold": True, "frames": frames}
            sheet.write(
                list(map(str, turns)),
                at + (radius * 0.2, 0),
                10 / sheet.scale,
                sheet.palette.route,
                **style,
            )
