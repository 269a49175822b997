"""Pictures as maps: dark is wall, and light or transparent is ground."""

import io
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.endpoints import scene_on
from pathcore.formats.guarded import check_bytes
from pathcore.formats.notes import Caution, printable
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world.grid import Grid
from pathcore.world.terrain import WALL

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def from_pixels(
    rgba: NDArray[Any], title: str = "", cell_size: int | None = None, max_side: int = MAX_SIDE
) -> Scene:
    """A scene from bytes `rgba[y, x, 4]`, with `cell_size` pixels to the side of a cell.

    Without a `cell_size`, it is the smallest that fits `max_side`. One dark pixel makes its
    whole cell a wall, so that no route crosses a thin line.

    >>> print(from_pixels(np.array([[[0, 0, 0, 255], [0, 0, 0, 0]]], np.uint8)).grid.to_text())
    #.
    """
    if rgba.ndim != 3 or rgba.shape[2] != 4 or rgba.dtype != np.uint8:
        raise InputError(
            f"Pixels must be uint8[y, x, 4]; these are {rgba.dtype}{list(rgba.shape)}."
        )
    height, width = rgba.shape[:2]
    side = max(-(-max(width, height) // max_side), 1) if cell_size is None else cell_size
    _check(width, height, side, max_side)

    dark = np.empty((height, width), bool)
    for top in range(0, height, 256):  # in strips, to keep the floats few
        strip = rgba[top : top + 256]
        dark[top : top + 256] = (255 - strip[..., :3] @ _LUMA) * strip[..., 3] > 127.5 * 255
    for axis in (0, 1):
        dark = np.logical_or.reduceat(dark, range(0, dark.shape[axis], side), axis)

    scene = scene_on(Grid.from_kinds(dark * np.uint8(WALL)))
    scene.title = printable(title)
    scene.notes.append("Pixels darker than mid-grey were read as wall.")
    if side > 1:
        note = f"A cell stands for {side} × {side} pixels, and is a wall if any of them is dark."
        scene.notes.append(note if cell_size else Caution(f"The picture was scaled down. {note}"))
    if dark.all() or not dark.any():
        found = "Every cell has a dark pixel" if dark.all() else "No pixel is dark"
        scene.notes.append(Caution(f"{found}. Draw the walls dark and the ground light."))
    return scene


def read_png(data: bytes, cell_size: int = 1, max_side: int = MAX_SIDE) -> Scene:
    if len(data) < 24 or data[12:16] != b"IHDR":
        raise InputError("This PNG is damaged: it does not begin with its size.")
    width, height = struct.unpack_from(">II", data, 16)
    _check(width, height, cell_size, max_side)

    from PIL import Image, UnidentifiedImageError  # not in the page, where the browser decodes

    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            _check(*image.size, cell_size, max_side)
            rgba = np.array(image.convert("RGBA"))
            if image.mode.startswith("I"):  # Pillow clips 16-bit grey where it should scale it
                rgba[..., :3] = (np.asarray(image) >> 8)[..., None]
    except UnidentifiedImageError:
        raise InputError("This PNG is damaged: its header cannot be read.") from None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"This PNG is damaged: {error}.") from None
    return from_pixels(rgba, cell_size=cell_size, max_side=max_side)


def _check(width: int, height: int, cell_size: int, max_side: int) -> None:
    if not isinstance(cell_size, int) or cell_size < 1:
        raise InputError(f"cell_size={cell_size!r} will not do. Give a whole number of pixels.")
    check_bytes(4 * width * height, f"This picture of {width} × {height} pixels, unpacked,")
    try:
        check_size(-(-width // cell_size), -(-height // cell_size), max_side)
    except InputError as error:
        raise InputError(f"{error} cell_size (--cell-size) sets the pixels to a cell.") from None
