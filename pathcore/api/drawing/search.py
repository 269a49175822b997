"""A search, from its trace: the cells that it queued and expanded, and what it worked with."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.palette import channels, shades
from pathcore.api.drawing.sheet import ALWAYS, Points, Sheet, blend
from pathcore.core.trace import BACKWARD, DROP, EXPAND, NO_PARENT, PHASE, SCAN, Shape, Trace

# A node's state. Expanded nodes run through SHADES from first to last, in each direction.
UNSEEN, QUEUED, FIRST_SHADE = range(3)
SHADES = 12
MOST_LINES = 1500
LONGEST_TRAIL, MOST_TRAIL_BENDS = 1500, 100


def draw_search(sheet: Sheet, trace: Trace, frames: int) -> None:
    """As it ended, or else replayed over at most this many `frames`."""
    events = trace.events
    kinds = events["kind"] % BACKWARD
    ends = np.append(np.flatnonzero((kinds == EXPAND) | (kinds == PHASE))[1:], len(events))
    shown = np.linspace(len(ends), 0, min(frames, len(ends)) or 1, endpoint=False)[::-1]
    cuts = [0, *ends[shown.astype(np.intp) - 1].tolist()]
    spans = [slice(*pair) for pair in pairwise(cuts)]

    for shape in trace.shapes:
        _draw_shape(sheet, shape)
    if trace.points is None:
        _colour_cells(sheet, trace, events, spans, bool(frames))
    else:
        sheet.repaints += [(np.zeros(0, np.intp), sheet.colours[:0])] * len(spans) * bool(frames)

    def spots(nodes: Any) -> Points:
        return sheet.on_plane(
            sheet.cells_at(nodes) if trace.points is None else trace.points[nodes]
        )

    # Jump points and a graph's nodes are few and far between, so they show as dots and links.
    is_linked = (kinds <= EXPAND) & (events["parent"] != NO_PARENT)
    is_sparse = trace.points is not None or (kinds == SCAN).any()
    parents = np.full(events["node"].max(initial=0) + 1, NO_PARENT)
    colour, width = sheet.palette.graph, max(0.06, 1 / sheet.scale)
    for frame, span in enumerate(spans, 1):
        onward = range(frame, ALWAYS.stop) if frames else ALWAYS
        linked, expanded = events[span][is_linked[span]], events[span][kinds[span] == EXPAND]
        if is_sparse and is_linked.sum() <= MOST_LINES:
            links = np.stack([spots(linked["parent"]), spots(linked["node"])], axis=1)
            sheet.stroke(links, colour + "80", width, onward)
            sheet.dots(spots(expanded["node"]), colour, width * 6, onward)
        parents[linked["node"]] = linked["parent"]
        if frame < len(spans) and len(expanded):
            trail, now = spots(_way_back(expanded["node"][-1], parents)), range(frame, frame + 1)
            trail = straightened(trail)[:MOST_TRAIL_BENDS]
            sheet.stroke([trail], sheet.palette.route + "b3", width * 2.2, now)
            sheet.dots(trail[:1], sheet.palette.route, width * 8, now)


def straightened(line: Points) -> Points:
    """A chain without the points at which it goes straight on."""
    bends = abs(np.diff(line, 2, axis=0)).sum(axis=1) > 1e-6
    return line[np.concatenate([[True], bends, [True]])] if len(line) > 2 else line


def _way_back(node: int, parents: NDArray[Any]) -> NDArray[np.intp]:
    trail: dict[int, None] = {}
    while node != NO_PARENT and node not in trail and len(trail) < LONGEST_TRAIL:
        trail[node] = None
        node = parents.item(node) if node < len(parents) else NO_PARENT
    return np.array(list(trail), np.intp)


def _colour_cells(
    sheet: Sheet, trace: Trace, events: NDArray[Any], spans: list[slice], is_animated: bool
) -> None:
    palette, kinds, nodes = sheet.palette, events["kind"] % BACKWARD, events["node"]
    tints = np.vstack(
        [
            np.frombuffer(bytes(4) + channels(palette.queued + "b4"), np.uint8).reshape(2, 4),
            shades(palette.expanded, SHADES),
            shades(palette.expanded_backward, SHADES),
        ]
    )
    lateness = np.arange(len(events)) * SHADES // max(len(events), 1)
    shade = FIRST_SHADE + lateness + SHADES * (events["kind"] >= BACKWARD)
    becomes = np.select([kinds == EXPAND, kinds == DROP], [shade, UNSEEN], QUEUED)
    restarts = [i for i in np.flatnonzero(kinds == PHASE).tolist() if trace.phases[nodes[i]].fresh]

    states = np.full(len(sheet.colours), UNSEEN, np.uint8)
    for span in spans:
        before, first = states.copy(), span.start
        if fresh := [event for event in restarts if span.start <= event < span.stop]:
            states[:], first = UNSEEN, fresh[-1]
        moves = first + np.flatnonzero(kinds[first : span.stop] <= DROP)
        states[nodes[moves]] = becomes[moves]  # of several for one cell, the last stays
        changed = np.flatnonzero(states != before)
        if is_animated:
            sheet.repaints.append((changed, blend(sheet.colours[changed], tints[states[changed]])))
        else:
            sheet.tint(changed, tints[states[changed]])


def _draw_shape(sheet: Sheet, shape: Shape) -> None:
    rows, colour = shape.coordinates.astype(np.float64), sheet.palette.graph
    if len(rows) > MOST_LINES or shape.form == "path":
        return
    if shape.form == "points":
        sheet.dots(sheet.on_plane(rows), colour, max(0.3, 2.5 / sheet.scale))
        return
    if shape.form == "boxes":
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
        lines = rows[:, None, :2] - 0.5 + corners * rows[:, None, 2:]
    else:
        lines = sheet.on_plane(rows).reshape(-1, 2, 2)
    sheet.stroke(lines, colour + ("70" if shape.role == "structure" else "30"), 1 / sheet.scale)
