"""A sheet as GIF, for slides, which do not play SVG. It has no caption.

It needs only numpy, and something that draws letters, so the page can run it.
"""

import math
import struct
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.palette import channels
from pathcore.api.drawing.sheet import (
    PITCH,
    Colours,
    Indices,
    Labels,
    MapSheet,
    Points,
    Sheet,
    Strokes,
    blend,
    packed,
)
from pathcore.world.rules import is_shifted

UNCHANGED = 255  # the transparent index, through which the frame before shows
CLEAR, END, MOST_CODES = 256, 257, 4096
LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"

# From a text, its size in pixels and whether it is bold, to how far it covers each pixel, 0 to 255.
Lettering = Callable[[str, float, bool], NDArray[np.uint8]]


def to_gif(sheet: Sheet, durations: list[float], lettering: Lettering | None = None) -> bytes:
    parts = [struct.pack("<6sHHBBB", b"GIF89a", *sheet.size, 0x70, 0, 0), LOOP_FOR_EVER]
    before = np.full(math.prod(sheet.size), -1, np.int32)
    for seconds, pixels in zip(durations, _frames(sheet, lettering or _lettered), strict=True):
        changed = np.flatnonzero(pixels != before)
        indices, before = np.full(len(pixels), UNCHANGED, np.uint8), pixels
        palette, indices[changed] = _quantized(pixels[changed])
        hundredths = min(max(round(seconds * 100), 2), 0xFFFF)  # viewers slow a shorter frame
        parts.append(struct.pack("<4sHBB", b"\x21\xf9\x04\x05", hundredths, UNCHANGED, 0))
        parts += [struct.pack("<cHHHHB", b",", 0, 0, *sheet.size, 0x87), palette, b"\x08"]
        data = _compressed(indices)
        blocks = (data[at : at + 255] for at in range(0, len(data), 255))
        parts += [*(bytes([len(block)]) + block for block in blocks), b"\0"]
    return b"".join([*parts, b";"])


def _frames(sheet: Sheet, lettering: Lettering) -> Iterator[NDArray[np.int32]]:
    """Each frame's pixels, row after row, as 0xRRGGBB."""
    paper, letters = np.frombuffer(channels(sheet.palette.paper)[:3], np.uint8), cache(lettering)
    shown, bitmaps = np.full(math.prod(sheet.size), -1), iter([paper] * (sheet.later_frames + 1))
    if isinstance(sheet, MapSheet):
        shown, bitmaps = _bitmap_indices(sheet), sheet.bitmaps()
    inks = []
    for mark in sheet.marks:
        if isinstance(mark, Strokes):
            inks.append((mark.frames, *_inked(_stroked(sheet, mark), mark.colour)))
            continue
        cover = _written(sheet, mark, letters)
        if mark.halo:
            around = [np.roll(cover, (dy - 1, dx - 1), (0, 1)) for dy, dx in np.ndindex(3, 3)]
            inks.append((mark.frames, *_inked(np.max(around, axis=0), mark.halo)))
        inks.append((mark.frames, *_inked(cover, mark.colour)))
    for frame, colours in enumerate(bitmaps):
        pixels = np.vstack([colours, paper]).take(shown, axis=0)
        for frames, covered, ink in inks:
            if frame in frames:
                pixels[covered] = blend(pixels.take(covered, axis=0), ink)
        yield packed(pixels)


def _lettered(text: str, pixels: float, is_bold: bool) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.load_default(pixels)
    image = Image.new("L", (math.ceil(font.getlength(text)) + 2, math.ceil(pixels * 1.5)))
    middle = image.width / 2, image.height / 2
    ImageDraw.Draw(image).text(middle, text, 255, font, "mm", stroke_width=0.3 * is_bold)
    return np.asarray(image)


def _written(sheet: Sheet, labels: Labels, lettering: Lettering) -> NDArray[np.float32]:
    """How far some labels cover each pixel."""
    cover = np.zeros(sheet.size[::-1], np.float32)
    spots = ((labels.at - sheet.view[:2]) * sheet.scale).tolist()
    for text, (x, y) in zip(labels.texts, spots, strict=True):
        tile = lettering(text, labels.size * sheet.scale, labels.is_bold)
        _paste(cover, tile / 255, round(x - tile.shape[1] / 2), round(y - tile.shape[0] / 2))
    return cover


def _paste(cover: NDArray[np.float32], tile: NDArray[Any], left: int, top: int) -> None:
    tile, left, top = tile[max(-top, 0) :, max(-left, 0) :], max(left, 0), max(top, 0)
    window = cover[top : top + tile.shape[0], left : left + tile.shape[1]]
    np.maximum(window, tile[: window.shape[0], : window.shape[1]], out=window)


def _bitmap_indices(sheet: MapSheet) -> Indices:
    """For each pixel, the entry of the sheet's bitmap that it shows, or -1 outside the map."""
    (width, height), (left, top, across, down) = sheet.size, sheet.outline
    xs = sheet.view[0] + (np.arange(width)[None, :] + 0.5) / sheet.scale
    ys = sheet.view[1] + (np.arange(height)[:, None] + 0.5) / sheet.scale
    if sheet.tiling == "square" or not sheet.is_detailed:
        x, y = (xs - left) * sheet.columns // across, (ys - top) * sheet.rows // down
    elif sheet.tiling.startswith("pointy"):
        x, y = _nearest_hexagons(sheet.tiling, xs, ys)
    else:
        y, x = _nearest_hexagons(sheet.tiling, ys, xs)
    is_inside = (x >= 0) & (x < sheet.columns) & (y >= 0) & (y < sheet.rows)
    index = y // sheet.block * sheet.bitmap_shape[1] + x // sheet.block
    return np.where(is_inside, index, -1).astype(np.intp).ravel()


def _nearest_hexagons(tiling: str, along: Points, across: Points) -> Points:
    """A point lies between two lines of hexagons. Gives its place in a line, and the line."""
    lines = np.stack([across // PITCH, across // PITCH + 1]).astype(np.intp)
    offsets = along - 0.5 * is_shifted(tiling, lines, lines)
    places = np.round(offsets)
    first, second = np.hypot(offsets - places, across - lines * PITCH)
    return np.stack([np.where(first < second, *places), np.where(first < second, *lines)])


def _stroked(sheet: Sheet, strokes: Strokes) -> NDArray[np.float32]:
    """How far some strokes cover each pixel."""
    (width, height), radius = sheet.size, strokes.width * sheet.scale / 2
    origin, cover = np.array(sheet.view[:2]), np.zeros((height, width), np.float32)
    if strokes.is_filled:
        _fill(cover, [(line - origin) * sheet.scale for line in strokes.lines])
    elif strokes.at is None:
        _cover(cover, [(line - origin) * sheet.scale for line in strokes.lines], radius)
    else:
        reach = math.ceil(max(abs(line).max() for line in strokes.lines) * sheet.scale + radius)
        tile = np.zeros((2 * reach, 2 * reach), np.float32)
        _cover(tile, [line * sheet.scale + reach for line in strokes.lines], radius)
        for x, y in ((strokes.at - origin) * sheet.scale).round().astype(np.intp).tolist():
            _paste(cover, tile, x - reach, y - reach)
    return cover


def _inked(cover: NDArray[np.float32], colour: str) -> tuple[Indices, Colours]:
    """The pixels that are covered, and the `channels` of the ink on each."""
    levels = (cover.ravel() * 4).round() / 4  # few levels keep the colours few
    covered = np.flatnonzero(levels)
    ink = np.tile(np.frombuffer(channels(colour), np.uint8), (len(covered), 1))
    ink[:, 3] = ink[:, 3] * levels[covered]
    return covered, ink


def _cover(cover: NDArray[np.float32], lines: list[Points], radius: float) -> None:
    """Raise each pixel to the share of it that lies within `radius` of a line."""
    for line in lines:
        points = line.tolist() * (2 if len(line) == 1 else 1)
        for (x, y), (to_x, to_y) in pairwise(points):
            left, top = (max(int(min(ends) - radius), 0) for ends in ((x, to_x), (y, to_y)))
            right, bottom = (int(max(ends) + radius + 1) for ends in ((x, to_x), (y, to_y)))
            window = cover[top:bottom, left:right]
            ys = np.arange(window.shape[0])[:, None] + (top + 0.5 - y)
            xs = np.arange(window.shape[1]) + (left + 0.5 - x)
            dx, dy = to_x - x, to_y - y
            along = ((xs * dx + ys * dy) / (dx * dx + dy * dy or 1)).clip(0, 1)
            share = radius + 0.5 - np.hypot(xs - along * dx, ys - along * dy)
            np.maximum(window, np.minimum(share, 1), out=window)


def _fill(cover: NDArray[np.float32], rings: list[Points]) -> None:
    """Cover the pixels that some rings wind round, by counting the edges to the left of each."""
    height, width = cover.shape
    crossings = np.zeros((height, width + 1), np.int32)
    for (x, y), (to_x, to_y) in (edge for ring in rings for edge in pairwise(ring.tolist())):
        rows = np.arange(max(round(min(y, to_y)), 0), min(round(max(y, to_y)), height))
        xs = x + (rows + 0.5 - y) * (to_x - x) / (to_y - y or 1)
        crossings[rows, xs.round().clip(0, width).astype(np.intp)] += 1 if to_y > y else -1
    cover[crossings.cumsum(axis=1)[:, :-1] != 0] = 1


def _quantized(pixels: NDArray[np.int32]) -> tuple[bytes, Indices]:
    """A palette of the commonest colours, and the nearest of them for each pixel."""
    colours, which, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    rgb = colours[:, None] >> np.array([16, 8, 0]) & 255
    # One of each rough hue comes first, or a thin red route could lose to 255 shades of ground.
    by_count = np.argsort(-counts, kind="stable")
    _, leaders = np.unique(colours[by_count] & 0xE0E0E0, return_index=True)
    order = np.concatenate([by_count[np.sort(leaders)], np.delete(by_count, leaders)])
    palette = rgb[order[:UNCHANGED]]
    nearest = np.zeros(len(rgb), np.intp)
    for at in range(0, len(rgb), 4096):
        nearest[at : at + 4096] = (
            abs(rgb[at : at + 4096, None] - palette).sum(axis=2).argmin(axis=1)
        )
    return palette.astype(np.uint8).tobytes().ljust(768, b"\0"), nearest[which]


def _compressed(indices: NDArray[np.uint8]) -> bytes:
    """LZW that looks up only runs of one colour, so its work goes by runs and not by pixels."""
    starts = np.flatnonzero(np.diff(indices, prepend=~indices[0]))
    lengths = np.diff(starts, append=len(indices))
    codes, sizes, next_code = [CLEAR], [9], END + 1
    runs: dict[int, list[int]] = {}  # runs[colour][n - 1] is the code for n pixels of it
    for colour, length in zip(indices[starts].tolist(), lengths.tolist(), strict=True):
        while length:
            known = runs.setdefault(colour, [colour])
            taken = min(length, len(known))
            codes.append(known[taken - 1])
            sizes.append((next_code - 1).bit_length())
            length -= taken
            if length:  # the reader gives the next code to these pixels and the one after
                known.append(next_code)
            next_code += 1
            if next_code == MOST_CODES:
                codes.append(CLEAR)
                sizes.append(12)
                runs, next_code = {}, END + 1
    codes.append(END)
    sizes.append((next_code - 1).bit_length())
    bits = np.array(codes, np.int16)[:, None] >> np.arange(12, dtype=np.int16) & 1
    return np.packbits(bits[np.arange(12) < np.array(sizes)[:, None]], bitorder="little").tobytes()
