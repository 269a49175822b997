"""The few colours that a picture is painted in, without the blends along their edges."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_COLOURS = 24
APART = 40  # in RGB: colours nearer than this are shades of one
GREY = 24  # a colour whose channels differ by no more is a grey
STRIP = 256  # rows at a time, to keep the arrays small

Colours = NDArray[Any]  # [..., 3]


def luma(colours: Colours) -> Any:
    return colours @ np.array([0.299, 0.587, 0.114])


def chroma(colours: Colours) -> Any:
    return np.ptp(colours, axis=-1)


def palette_of(rgba: NDArray[Any]) -> tuple[Colours, NDArray[np.uint8]]:
    """The colours, and each pixel's index among them. What is transparent shows white paper."""
    packed = np.empty(rgba.shape[:2], np.int32)
    for top in range(0, len(rgba), STRIP):
        rgb, alpha = rgba[top : top + STRIP, :, :3], rgba[top : top + STRIP, :, 3:]
        if alpha.min() < 255:
            rgb = 255 - ((255 - rgb.astype(np.int32)) * alpha + 127) // 255
        red, green, blue = (rgb[..., channel].astype(np.int32) for channel in range(3))
        packed[top : top + STRIP] = red << 16 | green << 8 | blue

    distinct, counts = np.unique(packed, return_counts=True)
    colours = _unpacked(distinct)
    nearest = np.arange(len(colours))
    if len(colours) > MOST_COLOURS:
        palette = _prominent(packed, colours, counts)
        strips = (colours[first : first + 50_000] for first in range(0, len(colours), 50_000))
        nearest, colours = np.concatenate([_nearest(strip, palette) for strip in strips]), palette
    used, nearest = np.unique(nearest, return_inverse=True)
    indices = np.empty(packed.shape, np.uint8)
    for top in range(0, len(rgba), STRIP):
        indices[top : top + STRIP] = nearest[distinct.searchsorted(packed[top : top + STRIP])]
    return colours[used], indices


def _unpacked(packed: NDArray[Any]) -> Any:
    return packed[..., None] >> np.array([16, 8, 0], np.int32) & 255


def _prominent(packed: NDArray[Any], colours: Colours, counts: NDArray[Any]) -> Colours:
    """Those that fill an area, then black and white, then vivid ones that may be thin lines."""
    coarse = packed & 0xF0F0F0
    middle = coarse[1:-1, 1:-1]
    is_flat = (middle == coarse[:-2, 1:-1]) & (middle == coarse[2:, 1:-1])
    is_flat &= (middle == coarse[1:-1, :-2]) & (middle == coarse[1:-1, 2:])
    flat, areas = np.unique(packed[1:-1, 1:-1][is_flat], return_counts=True)
    is_vivid = chroma(colours) > 128
    groups = (
        (_unpacked(flat[np.argsort(-areas, kind="stable")]), APART),
        (np.array([[0, 0, 0], [255, 255, 255]]), 3 * APART),
        (colours[is_vivid][np.argsort(-counts[is_vivid], kind="stable")], 4 * APART),
    )
    palette = np.empty((0, 3), np.int32)
    for candidates, apart in groups:
        while len(candidates) and len(palette) < MOST_COLOURS:
            for chosen in palette:
                candidates = candidates[((candidates - chosen) ** 2).sum(axis=1) > apart**2]
            palette = np.vstack([palette, candidates[:1]])
    return palette


def _nearest(colours: Colours, palette: Colours) -> NDArray[np.intp]:
    """A grey is a blend of greys, however near it is to a dull colour."""
    distances = ((colours[:, None] - palette) ** 2).sum(axis=2)
    distances += 10**6 * ((chroma(colours) <= GREY)[:, None] & (chroma(palette) > GREY))
    return distances.argmin(axis=1)  # type: ignore[no-any-return]
