"""A search on a map: the cells that it queued and expanded, and what it worked with."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.sheet import ALWAYS, MapSheet, Points, Sheet, blend, short
from pathcore.core.events import NO_PARENT, Shape
from pathcore.core.replay import UNKNOWN, Replay

MOST_LINES, MOST_TRAIL_BENDS = 1500, 100
SCALE_FOR_NUMBERS = 36  # pixels a cell
# Where a cell's f, g and h are written, and how large.
NUMBERS = ("f", 0, -0.14, 0.25), ("g", -0.2, 0.17, 0.17), ("h", 0.2, 0.17, 0.17)


def frames_of(sheet: Sheet, replay: Replay, count: int) -> Iterator[range]:
    """Wind to each of at most `count` steps, and give the frames in which that step shows.

    With a count of 0 the replay stays where it is, for a still picture.
    """
    if not count:
        yield ALWAYS
        return
    steps = np.linspace(replay.step, 0, min(count, replay.step) or 1, endpoint=False)[::-1]
    sheet.later_frames = len(steps)
    for frame, step in enumerate(steps.astype(np.intp).tolist(), 1):
        replay.wind(step)
        yield range(frame, frame + 1) if frame < len(steps) else sheet.last_frame


def draw_search(sheet: MapSheet, replay: Replay, frame_count: int) -> None:
    recording, palette = replay.recording, sheet.palette
    for shape in recording.shapes:
        _draw_shape(sheet, shape)

    def spots(nodes: NDArray[Any]) -> Points:
        return sheet.on_plane(recording.positions(nodes))

    is_linked = recording.has_values & (recording.parent != NO_PARENT)
    has_links = recording.is_sparse and is_linked.sum() <= MOST_LINES
    width, tints = max(0.06, 1 / sheet.scale), palette.search_tints
    painted, drawn_to = np.zeros(len(sheet.colours), np.uint8), 0
    for frames in frames_of(sheet, replay, frame_count):
        colours = replay.colours() if recording.numbering.has_cells else painted
        changed, painted = np.flatnonzero(colours != painted), colours
        if frame_count:
            sheet.repaints.append((changed, blend(sheet.colours[changed], tints[colours[changed]])))
        else:
            sheet.tint(changed, tints[colours[changed]])
        if has_links:
            new, drawn_to = np.flatnonzero(is_linked[drawn_to : replay.end]) + drawn_to, replay.end
            links = np.stack([spots(recording.parent[new]), spots(recording.node[new])], axis=1)
            onward = range(frames.start, ALWAYS.stop)
            sheet.stroke(links, palette.graph + "80", width, onward)
            sheet.dots(links[:, 1], palette.graph, width * 6, onward)
        if not replay.is_finished:
            trail = straightened(spots(replay.trail()))[:MOST_TRAIL_BENDS]
            sheet.stroke([trail], palette.route + "b3", width * 2.2, frames)
            sheet.dots(trail[:1], palette.route, width * 8, frames)


def draw_numbers(sheet: MapSheet, replay: Replay) -> None:
    """In each cell that the search has reached: f above g and h."""
    recording = replay.recording
    if recording.numbering.has_cells:
        events = replay.latest[replay.latest != UNKNOWN]
        spots = sheet.on_plane(recording.positions(recording.node[events]))
        for name, dx, dy, size in NUMBERS:
            values = getattr(recording, name)[events].tolist()
            texts = [short(value) if np.isfinite(value) else "" for value in values]
            halo = sheet.palette.casing + "b3"
            sheet.write(texts, spots + (dx, dy), size * 1.2, is_bold=not dx, halo=halo)


def straightened(line: Points) -> Points:
    """A chain without the points at which it goes straight on."""
    bends = abs(np.diff(line, 2, axis=0)).sum(axis=1) > 1e-6
    return line[np.concatenate([[True], bends, [True]])] if len(line) > 2 else line


def _draw_shape(sheet: MapSheet, shape: Shape) -> None:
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
