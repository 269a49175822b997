"""Routes, which lie on the ground: up and down cliffs, behind walls and through portals."""

from itertools import pairwise
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray

from workbench.canvas import pen
from workbench.canvas.theme import Theme
from workbench.model.editing.camera import Camera
from workbench.model.editing.sides import Rows, centres

MAX_CASED_POINTS = 1500
MAX_HAIRLINES = 4000
PIECES_A_CELL = 4  # even, so that a step changes height on the side that it crosses
MAX_PIECES = 20_000


def route_width(camera: Camera) -> float:
    return min(max(camera.scale * 0.22, 2.5), 6)


def draw_route(
    context: Any,
    camera: Camera,
    theme: Theme,
    cells: Any,
    colour: str = "",
    radius: float = 0.0,
    width: float = 0.0,
    dash: float = 0.0,
) -> None:
    """Through cells, or points given in cells. With a `radius`, on the band that a unit sweeps."""
    cells = np.asarray(cells, np.float64).reshape(-1, 2)
    colour, width = colour or theme.route, width or route_width(camera)
    if len(cells) > MAX_CASED_POINTS:  # a wanderer's scribble: a hairline is far quicker
        spots, window = camera.spots(cells), camera.window
        shown = np.flatnonzero(((spots[1:] >= window[:2]) & (spots[1:] <= window[2:])).all(axis=1))
        shown = shown[:: 1 + len(shown) // MAX_HAIRLINES]
        pen.stroke(context, pen.segments(spots[shown], spots[shown + 1]), colour, 1)
        return
    starts, ends, leaps = cells[:-1], cells[1:], _through_portals(camera, cells)
    walked = [centres(camera.grid.tiling, rows[~leaps]) for rows in (starts, ends)]
    if radius:
        points, is_new, _ = _drape(camera, *walked)
        with pen.on_plane(context, camera):
            pen.stroke(context, _strokes(points, is_new), colour[:7] + "55", 2 * radius)
    seen, hidden = draped(camera, *walked)
    if hidden:
        pen.stroke(context, hidden, colour[:7] + "99", width * 0.5, dash=width * 0.9)
    pen.stroke(context, seen, theme.casing + "cc", width + 3)
    pen.stroke(context, seen, colour, width, dash)
    if leaps.any():
        draw_leaps(context, camera, starts[leaps], ends[leaps], colour)


def draw_leaps(context: Any, camera: Camera, cells: Any, others: Any, colour: str) -> None:
    """A dotted arc from each cell to its partner."""
    starts, ends = camera.spots(cells), camera.spots(others)
    bow = (ends - starts)[:, ::-1] * (0.3, -0.3)
    bends = (starts + ends) / 2 + bow * np.where(bow[:, 1:] > 0, -1, 1)
    arcs = pen.path_of("M%.1f %.1fQ%.1f %.1f %.1f %.1f", np.hstack([starts, bends, ends]))
    width = route_width(camera) * 0.6
    pen.stroke(context, arcs, colour, width, dash=width * 2)


def draped(camera: Camera, starts: Rows, ends: Rows) -> tuple[Any, Any]:
    """Lines of the plane, laid on the ground: a path of what is seen, and one of what is hidden."""
    if not camera.is_raised and len(starts) and (starts[1:] == ends[:-1]).all():
        return pen.polyline(camera.lifted(np.vstack([starts[:1], ends]), 0)), None
    points, is_new, is_hidden = _drape(camera, starts, ends)
    spots = camera.lifted(points, 0)
    if not is_hidden.any():
        return _strokes(spots, is_new), None
    is_new[1:] |= is_hidden[1:] != is_hidden[:-1]
    return _strokes(spots[~is_hidden], is_new[~is_hidden]), _strokes(
        spots[is_hidden], is_new[is_hidden]
    )


def _drape(
    camera: Camera, starts: Rows, ends: Rows
) -> tuple[Rows, NDArray[np.bool_], NDArray[np.bool_]]:
    """Cut lines into level pieces. Gives the lifted ends of each, and for each end whether it
    begins a new stroke and whether its piece is hidden."""
    is_hidden = np.zeros(len(starts), np.bool_)
    counts = np.maximum(np.round(abs(ends - starts).max(axis=1, initial=0)), 1).astype(np.intp)
    lifts = np.zeros(len(starts))
    if camera.is_raised and counts.sum() * PIECES_A_CELL <= MAX_PIECES:
        counts = counts * PIECES_A_CELL
        line = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(line)) - (np.cumsum(counts) - counts)[line]
        stride = ((ends - starts) / counts[:, None])[line]
        starts = starts[line] + stride * place[:, None]
        ends, middles = starts + stride, starts + stride / 2
        lifts = camera.lifts(middles, over_walls=False)
        spots, window = camera.lifted(middles, lifts), camera.window
        in_view = ((spots >= window[:2]) & (spots <= window[2:])).all(axis=1)
        is_hidden = np.zeros(len(line), np.bool_)
        is_hidden[in_view] = camera.relief.hides(middles[in_view], lifts[in_view], wholly=True)
    is_new = np.zeros((len(starts), 2), np.bool_)
    is_new[:1, 0], is_new[1:, 0] = True, abs(starts[1:] - ends[:-1]).sum(axis=1) > 1e-6
    points = np.hstack([starts, ends]) - lifts[:, None]
    return points.reshape(-1, 2), is_new.ravel(), np.repeat(is_hidden, 2)


def _strokes(points: Rows, is_new: NDArray[np.bool_]) -> Any:
    is_kept = is_new.copy()
    is_kept[1:] |= (points[1:] != points[:-1]).any(axis=1)
    template = "".join(np.where(is_new[is_kept], "M%.2f %.2f", "L%.2f %.2f").tolist())
    return js.Path2D.new(template % tuple(points[is_kept].ravel().tolist()))


def _through_portals(camera: Camera, cells: Rows) -> NDArray[np.bool_]:
    steps, leaps = camera.grid.portal_steps, np.zeros(max(len(cells) - 1, 0), np.bool_)
    if steps:
        listed = [(x, y) for x, y in cells.tolist()]
        leaps[:] = [step in steps for step in pairwise(listed)]
    return leaps
