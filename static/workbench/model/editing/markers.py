"""Where each thing on the map is drawn. The canvas draws from here and the pointer aims by it,
so what is drawn on top is what a click takes."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Box, Cell, Point
from pathcore.world.rules import centre
from workbench.model.editing.camera import Camera
from workbench.model.editing.sides import Rows, centres, fences_in, side_ends
from workbench.model.editing.targets import Kind, Target, kind_on, standing
from workbench.model.session import Session

SCALE_FOR_COSTS, SCALE_FOR_NUMBERS = 15, 46  # of a range's tiles; of a search's g, h and f
FINGER = 22  # pixels: half of the least that a touch target may measure
RIM = 2  # pixels of casing round a badge
FENCE_STEPS = 0.7  # how tall a fence stands, in steps of height


class Markers(NamedTuple):
    """Discs of one kind."""

    kind: Kind
    cells: list[Cell]
    spots: Rows  # on paper
    radius: float
    sizes: NDArray[np.float64] | None = None  # of units, which shrink inside a portal
    rise: float = 0.0  # pixels from its shadow up to each


class Fences(NamedTuple):
    cells: Rows
    others: Rows  # which a one-way fence keeps its cell from entering
    is_one_way: NDArray[np.bool_]
    ends: tuple[Rows, Rows]  # of their feet, on paper
    rise: float  # pixels
    is_hidden: NDArray[np.bool_]


def badge_radius(camera: Camera) -> float:
    if camera.is_isometric:
        return min(max(camera.scale * 0.46, 8.5), 22)
    return min(max(camera.scale * 0.56, 9), 17)


def portal_radius(camera: Camera) -> float:
    return min(max(camera.scale * 0.38, 6), 22)


def badges(session: Session, camera: Camera) -> list[Markers]:
    """What stands on the map, from the first drawn to the last."""
    radius, found = badge_radius(camera), []
    rise = radius * 0.45 * camera.is_isometric
    has_numbers = camera.scale >= SCALE_FOR_NUMBERS and session.scene.mode != "tactics"
    for kind, cells in standing(session.scene).items():
        if not cells:
            continue
        if kind == "unit":
            spots, sizes = camera.striding(*session.tactics.strides(cells))
            found.append(Markers(kind, cells, spots - (0, rise), radius, sizes, rise))
        elif kind in ("start", "goal") and has_numbers and not camera.is_isometric:
            # They shrink into a corner, so that their cells' numbers can be read.
            aside = camera.scale * (0.32 if camera.grid.tiling == "square" else 0.24)
            size = min(camera.scale * 0.15, radius)
            found.append(Markers(kind, cells, camera.spots(cells) - aside, size))
        else:
            size = radius * (0.75 if kind == "waypoint" else 1)
            found.append(Markers(kind, cells, camera.spots(cells) - (0, rise), size, None, rise))
    return found


def portals(camera: Camera) -> Markers:
    ends = list({end: None for step in camera.grid.portal_steps for end in step})
    return Markers("portal", ends, camera.spots(ends), portal_radius(camera))


def tiles(session: Session, camera: Camera) -> Markers:
    """The costs written on a range. A tile that is hidden keeps its marker, however small."""
    cells = list(session.tactics.blue_tiles())
    if camera.scale < SCALE_FOR_COSTS:
        cells = [cell for cell, hid in zip(cells, camera.is_hidden(cells), strict=True) if hid]
    return Markers("tile", cells, camera.spots(cells), camera.scale * 0.32)


def fences(camera: Camera, box: Box) -> Fences:
    """A fence on the edge of a cliff stands at its top."""
    tiling = camera.grid.tiling
    cells, others, is_one_way = fences_in(camera.grid, box)
    lifts = np.maximum(*(camera.lifts(centres(tiling, c), False) for c in (cells, others)))
    one, other = side_ends(tiling, cells, others)
    rise, is_hidden = 0.0, np.zeros(len(cells), np.bool_)
    if camera.is_raised:
        lift = FENCE_STEPS * camera.relief.step
        rise = camera.to_paper(lift, lift)[1]
        is_hidden = camera.relief.hides((one + other) / 2, lifts + lift / 2)
    ends = camera.lifted(one, lifts), camera.lifted(other, lifts)
    return Fences(cells, others, is_one_way, ends, rise, is_hidden)


def aim(
    session: Session,
    camera: Camera,
    screen: Point,
    held: Collection[Kind] = (),
    is_touch: bool = False,
) -> Target:
    """What is drawn on top at a point of a pane.

    `held` are the kinds that the tool in hand takes hold of. A finger takes those from nearby.
    """
    scene, at = session.scene, np.array([screen[0] - camera.x, screen[1] - camera.y])
    cell, point = camera.pick(screen)

    def target(markers: Markers, index: int) -> Target:
        marked = markers.cells[index]
        kind = kind_on(scene, marked) if markers.kind == "tile" else markers.kind
        return Target(marked, point if marked == cell else centre(scene.grid.tiling, *marked), kind)

    layers = [portals(camera), tiles(session, camera), *badges(session, camera)]
    gaps = [(markers, np.hypot(*(markers.spots - at).T)) for markers in reversed(layers)]
    for markers, gap in gaps:
        rim = RIM * (markers.kind not in ("tile", "portal"))
        if (under := np.flatnonzero(gap <= markers.radius + rim)).size:
            return target(markers, max(under.tolist(), key=lambda i: (markers.spots[i, 1], i)))
    has_fences = "fence" in held and scene.grid.has_fences
    if has_fences and (fence := _fence_near(camera, at, point, camera.scale * 0.2 + 1)):
        return fence
    kind = kind_on(scene, cell)
    if is_touch and kind not in held and not session.tactics.offers(cell):
        near = [
            (gap.min(), order, target(markers, int(gap.argmin())))
            for order, (markers, gap) in enumerate(gaps)
            if markers.kind in held and gap.min(initial=np.inf) <= FINGER
        ]
        if near:
            return min(near)[-1]
        # With a fence tool, the next side along must stay within reach.
        reach = FINGER if "unit" in held else 0
        if has_fences and (fence := _fence_near(camera, at, point, reach)):
            return fence
    return Target(cell, point, kind, floor=camera.to_plane(*at.tolist()))


def _fence_near(camera: Camera, at: Rows, point: Point, reach: float) -> Target | None:
    x, y = at.tolist()
    near = fences(camera, camera.cells_in((x - reach, y - reach, x + reach, y + reach)))
    one, other = (ends - (0, near.rise / 2) for ends in near.ends)
    along = other - one
    shares = np.clip(((at - one) * along).sum(axis=1) / (along**2).sum(axis=1), 0, 1)
    gaps = np.hypot(*(one + along * shares[:, None] - at).T)
    if gaps.min(initial=np.inf) > max(reach, near.rise / 2 + RIM):
        return None
    a, b = (tuple(rows[gaps.argmin()].tolist()) for rows in (near.cells, near.others))
    return Target(a, point, "fence", (a, b))
