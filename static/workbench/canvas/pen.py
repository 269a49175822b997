"""Drawing many things in one call: each batch becomes one SVG path string."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray
from pyodide.ffi import to_js

from pathcore.world.rules import centre
from workbench.model.editing.camera import Camera
from workbench.model.editing.sides import TIP

FONT = "Inter, system-ui, sans-serif"
BLUNT = 0.46  # half the thickness of a line of hexagons that is drawn without their tips


def path_of(template: str, rows: Any) -> Any:
    """One copy of the template for each row of numbers."""
    rows = np.asarray(rows)
    return js.Path2D.new(template * len(rows) % tuple(rows.ravel().tolist()))


def polyline(spots: NDArray[Any]) -> Any:
    return js.Path2D.new("M" + "%.1f %.1f " * len(spots) % tuple(spots.ravel().tolist()))


def segments(starts: NDArray[Any], ends: NDArray[Any]) -> Any:
    return path_of("M%.2f %.2fL%.2f %.2f", np.hstack([starts, ends]))


def quads(*corners: NDArray[Any]) -> Any:
    return path_of("M%.2f %.2f %.2f %.2f %.2f %.2f %.2f %.2fz", np.hstack(corners))


def dots(spots: NDArray[Any], radius: float) -> Any:
    radius = round(radius, 2)
    arcs = f"a{radius:.2f} {radius:.2f} 0 1 0 {{}} 0"
    circle = (
        f"m{-radius:.2f} 0" + arcs.format(f"{2 * radius:.2f}") + arcs.format(f"{-2 * radius:.2f}")
    )
    return path_of("M%.2f %.2f" + circle, spots)


def arrows(spots: NDArray[Any], towards: NDArray[Any], length: float) -> Any:
    """An arrow on each spot, pointing at its partner."""
    heading = towards - spots
    heading *= length / np.maximum(np.hypot(*heading.T), 1e-9)[:, None]
    side, tip = heading[:, ::-1] * (0.45, -0.45), spots + heading * 0.6
    back = tip - heading * 0.6
    barbs, shaft = [back + side, tip, back - side], [tip, tip - heading * 1.25]
    return path_of("M%.1f %.1f %.1f %.1f %.1f %.1fM%.1f %.1f %.1f %.1f", np.hstack(barbs + shaft))


def runs(mask: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The column, row and length of each horizontal run of True."""
    framed = np.zeros((mask.shape[0], mask.shape[1] + 2), np.bool_)
    framed[:, 1:-1] = mask
    rows, columns = np.nonzero(framed[:, 1:] != framed[:, :-1])
    return columns[::2], rows[::2], columns[1::2] - columns[::2]


def area(tiling: str, mask: NDArray[np.bool_], left: int, top: int, is_blunt: bool = False) -> Any:
    """The cells of a mask as a path on the plane. Blunt hexagons are far quicker to fill."""
    if tiling == "square":
        xs, ys, lengths = runs(mask)
        numbers = np.column_stack([xs + left - 0.5, ys + top - 0.5, lengths, lengths])
        return path_of("M%.1f %.1fh%dv1h-%dz", numbers)

    # A run of hexagons is a zigzag there and back. Flat tops are pointy ones with x and y swapped.
    is_flat = tiling.startswith("flat")

    def pair(along: float, across: float) -> str:
        return f"{across:.4f} {along:.4f} " if is_flat else f"{along:.4f} {across:.4f} "

    firsts, lines, lengths = runs(mask.T if is_flat else mask)
    xs, ys = (lines, firsts) if is_flat else (firsts, lines)
    if is_blunt:
        strip = f"M%.3f %.3fm{pair(-0.5, -BLUNT)}" + ("v%dh{0}v-%dz" if is_flat else "h%dv{0}h-%dz")
        rows = np.column_stack([*centre(tiling, xs + left, ys + top), lengths, lengths])
        return path_of(strip.format(2 * BLUNT), rows)
    there, back = (
        pair(0.5, -TIP / 2) + pair(0.5, TIP / 2),
        pair(-0.5, TIP / 2) + pair(-0.5, -TIP / 2),
    )
    corner, side = pair(-0.5, -TIP / 2), pair(0, TIP)
    placed = np.column_stack([*centre(tiling, xs + left, ys + top), lengths]).tolist()
    return js.Path2D.new(
        "".join(
            f"M{x:.3f} {y:.3f}m{corner}l{there * int(n)}{side}{back * int(n)}z"
            for x, y, n in placed
        )
    )


def lattice(tiling: str, mask: NDArray[np.bool_], left: int, top: int) -> Any:
    """The lines between the cells of a mask, on the plane."""
    if tiling == "square":
        corner = left - 0.5, top - 0.5, 0
        lines = path_of("M%.1f %.1fh%d", np.column_stack(runs(mask)) + corner)
        lines.addPath(
            path_of("M%.1f %.1fv%d", np.column_stack(runs(mask.T))[:, [1, 0, 2]] + corner)
        )
        return lines
    lines = area(tiling, mask, left, top)
    singles = mask & (np.indices(mask.shape).sum(axis=0) % 2 == 0)  # runs of one: whole hexagons
    lines.addPath(area(tiling, singles, left, top))
    return lines


@contextmanager
def faded(context: Any, alpha: float) -> Iterator[None]:
    before = context.globalAlpha
    context.globalAlpha = before * alpha
    yield
    context.globalAlpha = before


@contextmanager
def on_plane(context: Any, camera: Camera, lift: float = 0.0) -> Iterator[None]:
    """Draw in the plane's units, at a lift above the floor."""
    context.save()
    context.transform(
        *camera.to_paper(1, 0), *camera.to_paper(0, 1), *camera.to_paper(-lift, -lift)
    )
    yield
    context.restore()


def fill(context: Any, path: Any, style: Any) -> None:
    context.fillStyle = style
    context.fill(path)


def stroke(context: Any, path: Any, colour: str, width: float, dash: float = 0) -> None:
    context.strokeStyle, context.lineWidth = colour, width
    if dash:
        context.setLineDash(to_js([dash, dash]))
    context.stroke(path)
    if dash:
        context.setLineDash(to_js([]))


def write(
    context: Any,
    texts: list[str],
    spots: Any,
    colour: str,
    size: float,
    bold: bool = False,
    halo: str = "",
) -> None:
    """Centre each text on its spot. A `halo` keeps it legible over lines and patterns."""
    context.font = f"{650 if bold else 450} {size:.1f}px {FONT}"
    context.fillStyle, context.textAlign, context.textBaseline = colour, "center", "middle"
    if halo:
        context.strokeStyle, context.lineWidth = halo, 3
    for draw in [context.strokeText] * bool(halo) + [context.fillText]:
        for text, (x, y) in zip(texts, np.asarray(spots).tolist(), strict=True):
            draw(text, x, y)
