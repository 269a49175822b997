"""A sheet as SVG. It has no script, and a viewer that does not animate shows the last frame."""

import base64
import html
import re
import struct
import textwrap
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.sheet import (
    ALWAYS,
    TIP,
    Colours,
    Indices,
    Labels,
    MapSheet,
    Points,
    Sheet,
    Strokes,
    packed,
    width_of,
)
from pathcore.world.rules import is_shifted
from pathcore.world.terrain import WALL

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
CAPTION_SIZE, CAPTION_LINE = 14, 20  # pixels
ROUNDING = 0.4  # the diameter of a wall's corners


def to_svg(sheet: Sheet, title: str, caption: str, durations: list[float]) -> str:
    """`durations` are the seconds for which each frame shows."""
    (left, top, across, down), (width, height) = sheet.view, sheet.size
    lines = [line for part in caption.splitlines() for line in _wrapped(part, width)]
    foot = (len(lines) + 0.6) * CAPTION_LINE * bool(lines)
    box = _numbers((left, top, across, down + foot / sheet.scale))
    ground, ink = sheet.palette.paper, sheet.palette.text

    def timed(markup: str, frames: range) -> str:
        if frames == ALWAYS or not markup:
            return markup
        moments = (0, frames.start, frames.stop)[: 2 + (frames.stop < len(durations))]
        times = ";".join(f"{sum(durations[:frame]) / sum(durations):.4g}" for frame in moments)
        values = ";".join(("hidden", "visible", "hidden")[: len(moments)])
        at_rest = ' visibility="hidden"' * (len(moments) == 3)
        return (
            f'<g{at_rest}><animate attributeName="visibility" calcMode="discrete" values="{values}"'
            f' keyTimes="{times}" dur="{sum(durations):.4g}s" repeatCount="indefinite"/>'
            f"{markup}</g>"
        )

    layers = iter([""])
    if isinstance(sheet, MapSheet):
        layers = _areas(sheet) if sheet.is_detailed else _images(sheet)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{round(height + foot)}" '
        f'viewBox="{box}" role="img" fill="none" stroke-linecap="round" stroke-linejoin="round" '
        f'font-family="system-ui,sans-serif" text-anchor="middle">',
        f"<title>{_text(title)}</title>",
        '<rect x="{}" y="{}" width="{}" height="{}" fill="{}"/>'.format(*box.split(), ground),
        next(layers),
        *(timed(layer, range(frame, ALWAYS.stop)) for frame, layer in enumerate(layers, 1)),
        *(
            timed("".join(map(_mark, marks)), frames)
            for frames, marks in groupby(sheet.marks, lambda mark: mark.frames)
        ),
    ]
    for number, line in enumerate(lines, 1):
        at = np.array(
            [(left + across / 2, top + down + (number - 0.2) * CAPTION_LINE / sheet.scale)]
        )
        parts.append(_labels(Labels([line], at, CAPTION_SIZE / sheet.scale, ink)))
    return "\n".join([*filter(None, parts), "</svg>\n"])


def _wrapped(text: str, pixels: int) -> list[str]:
    widest = max(map(width_of, text), default=1)
    return textwrap.wrap(text, max(int(pixels / CAPTION_SIZE / widest) - 2, 8))


def _mark(mark: Strokes | Labels) -> str:
    return _labels(mark) if isinstance(mark, Labels) else _strokes(mark)


def _text(text: str) -> str:
    return html.escape(NOT_IN_XML.sub("\ufffd", text))


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{round(value, 3) + 0:g}" for value in values)


def _chain(line: Points) -> str:
    return f"M{_numbers(line.round(2).ravel().tolist())}" + "h0" * (len(line) == 1)


def _strokes(strokes: Strokes) -> str:
    colour, alpha = strokes.colour[:7], strokes.colour[7:]
    paint = "fill" if strokes.is_filled else "stroke"
    opacity = f' {paint}-opacity="{int(alpha, 16) / 255:.2f}"' if alpha else ""
    path = (
        f'<path d="{"".join(map(_chain, strokes.lines))}" {paint}="{colour}"{opacity}'
        f' stroke-width="{strokes.width:.3g}"/>'
    )
    if strokes.at is None:
        return path
    # A marker at each point of an unseen line is the briefest way to repeat a glyph.
    name = f"m{zlib.crc32(path.encode()):x}"  # so that pictures can share a page
    uses = "".join(f' marker-{place}="url(#{name})"' for place in ("start", "mid"))
    return (
        f'<marker id="{name}" markerUnits="userSpaceOnUse" overflow="visible">{path}</marker>'
        f'<path d="{_chain(strokes.at).removesuffix("h0")}h0"{uses}/>'
    )


def _labels(labels: Labels) -> str:
    """At a font size of 10, scaled, since browsers mishandle sizes below a pixel."""
    spots = (labels.at * 10 / labels.size + (0, 3.5)).tolist()
    texts = "".join(
        f'<text x="{x:.0f}" y="{y:.0f}">{_text(text)}</text>'
        for text, (x, y) in zip(labels.texts, spots, strict=True)
    )
    style = f'font-size="10" fill="{labels.colour}"' + ' font-weight="600"' * labels.is_bold
    style += f' stroke="{labels.halo[:7]}" stroke-width="2.5" paint-order="stroke"' * bool(
        labels.halo
    )
    return f'<g transform="scale({labels.size / 10:.5g})" {style}>{texts}</g>'


def _areas(sheet: MapSheet) -> Iterator[str]:
    """For each frame, a path for each colour that it paints."""
    ground, wall = sheet.palette.paper, sheet.palette.terrains[WALL]
    everything = np.arange(len(sheet.colours)), sheet.colours
    for frame, (cells, colours) in enumerate([everything, *sheet.repaints]):
        numbers, paths = packed(colours), []
        for number in np.unique(numbers).tolist():
            colour, chosen = f"#{number:06x}", cells[numbers == number]
            if colour == wall and sheet.tiling == "square":
                paths.append(_walls(sheet, chosen, colour))
            elif frame or colour != ground:
                paths.append(_area(sheet, chosen, colour))
        yield "".join(paths)


def _runs(sheet: MapSheet, cells: Indices, is_downward: bool) -> list[tuple[int, int, int]]:
    """Unbroken rows of cells as (x, y, length), or columns as (y, x, length)."""
    mask = np.zeros((sheet.rows, sheet.columns), np.int8)
    mask.flat[cells] = 1
    edges = np.diff(mask.T if is_downward else mask, prepend=0, append=0)
    (lines, firsts), (_, ends) = np.nonzero(edges == 1), np.nonzero(edges == -1)
    return list(zip(firsts.tolist(), lines.tolist(), (ends - firsts).tolist(), strict=True))


def _area(sheet: MapSheet, cells: Indices, colour: str) -> str:
    is_flat = sheet.tiling.startswith("flat")
    runs = _runs(sheet, cells, is_flat)
    if sheet.tiling == "square":
        outline = "".join(f"M{x - 0.5} {y - 0.5}h{n}v1h-{n}z" for x, y, n in runs)
        return f'<path d="{outline}" fill="{colour}" shape-rendering="crispEdges"/>'
    # In halves of a hexagon's width and of its side, every corner is a whole number.
    outline = "".join(
        f"M{2 * first - 1 + is_shifted(sheet.tiling, line, line)} {3 * line - 1}"
        f"{'l1-1 1 1' * n}v2{'l-1 1-1-1' * n}z"
        for first, line, n in runs
    )
    matrix = f"0 .5 {TIP / 2:.6f} 0" if is_flat else f".5 0 0 {TIP / 2:.6f}"
    return (
        f'<path d="{outline}" transform="matrix({matrix} 0 0)" fill="{colour}" stroke="{colour}"'
        ' stroke-width=".06"/>'
    )


def _walls(sheet: MapSheet, cells: Indices, colour: str) -> str:
    """Rows and columns of wall, each shrunk and then stroked round, merge into soft blocks."""
    boxes = [(x, y, n, 1) for x, y, n in _runs(sheet, cells, False)]
    boxes += [(x, y, 1, n) for y, x, n in _runs(sheet, cells, True) if n > 1]
    inset = 0.5 - ROUNDING / 2
    outline = "".join(
        f"M{x - inset:g} {y - inset:g}h{w - ROUNDING:g}v{h - ROUNDING:g}h-{w - ROUNDING:g}z"
        for x, y, w, h in boxes
    )
    return f'<path d="{outline}" fill="{colour}" stroke="{colour}" stroke-width="{ROUNDING}"/>'


def _images(sheet: MapSheet) -> Iterator[str]:
    """For each frame, a PNG of the pixels that it changes."""
    (left, top, across, down), shape = sheet.outline, sheet.bitmap_shape
    wide, tall = sheet.block * across / sheet.columns, sheet.block * down / sheet.rows
    style = ' style="image-rendering:pixelated"' * (sheet.scale * sheet.block >= 2)
    before: Colours | None = None
    for colours in sheet.bitmaps():
        changed = np.ones(len(colours), np.bool_) if before is None else (colours != before).any(1)
        before = colours
        rgba = np.column_stack([colours, np.full(len(colours), 255, np.uint8)]) * changed[:, None]
        ys, xs = np.nonzero(changed.reshape(shape))
        if not ys.size:
            yield ""
            continue
        patch = rgba.reshape(*shape, 4)[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
        yield (
            f'<image x="{left + xs.min() * wide:g}" y="{top + ys.min() * tall:g}" '
            f'width="{patch.shape[1] * wide:g}" height="{patch.shape[0] * tall:g}"{style} '
            f'preserveAspectRatio="none" href="data:image/png;base64,{_png(patch)}"/>'
        )


def _png(rgba: NDArray[np.uint8]) -> str:
    """In base 64. The page has no Pillow."""
    height, width, _ = rgba.shape
    rows = np.pad(rgba.reshape(height, -1), ((0, 0), (1, 0)))  # each begins with "no filter"
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.tobytes(), 7),
        b"IEND",
    )
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(framed)).decode()
