"""A picture's pixels. The page has no Pillow: there the browser decodes all but PGM and TIFF."""

import io
import re
import struct
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.guarded import check_bytes

_PGM_HEADER = re.compile(rb"P([25])" + 3 * rb"(?:\s|#.*+)++(\d{1,9})" + rb"\s")


def decode(data: bytes) -> NDArray[np.uint8]:
    """As `rgba[y, x, 4]`."""
    if data[12:16] == b"IHDR" and len(data) >= 24:
        check_pixels(*struct.unpack_from(">II", data, 16))
    try:
        if header := _PGM_HEADER.match(data):
            return _from_pgm(data, header)
        return _with_pillow(data)
    except InputError:
        raise
    except Exception as error:  # each of Pillow's decoders fails in its own way
        sentence = "This picture is damaged: {cause}."
        raise InputError("damaged-picture", sentence, cause=str(error)) from None


def check_pixels(width: int, height: int) -> None:
    check_bytes(4 * width * height, f"This picture of {width} × {height} pixels, unpacked,")


def as_rgba(greys: NDArray[Any]) -> NDArray[np.uint8]:
    return np.dstack([greys.astype(np.uint8)] * 3 + [np.full(greys.shape, 255, np.uint8)])


def by_own_range(values: NDArray[Any]) -> NDArray[np.uint8]:
    """The least value as black and the greatest as white. One that is no number is grey."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 0)
    shares = (values.astype(np.float32) - low) / (high - low) if high > low else values > 0
    return as_rgba(np.where(np.isfinite(values), shares, 0.5) * 255 + 0.5)


def _with_pillow(data: bytes) -> NDArray[np.uint8]:
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
    except ImportError:
        return by_own_range(plain_tiff(data))

    Image.init()
    formats = [name for name in Image.ID if name != "EPS"]  # which would run Ghostscript
    try:
        quiet = warnings.catch_warnings(action="ignore")
        with quiet, Image.open(io.BytesIO(data), formats=formats) as stored:
            check_pixels(stored.width, stored.height)
            image = ImageOps.exif_transpose(stored)
            is_deep = image.mode[0] in "IF"  # more than 8 bits, which Pillow would clip
            return by_own_range(np.array(image)) if is_deep else np.array(image.convert("RGBA"))
    except UnidentifiedImageError:
        if data.startswith(b"\x89PNG"):
            raise ValueError("its header cannot be read") from None
        sentence = "This is not a map in any format that pathcore reads."
        raise InputError("not-a-map", sentence) from None


def _from_pgm(data: bytes, header: re.Match[bytes]) -> NDArray[np.uint8]:
    form, width, height, white = map(int, header.groups())
    check_pixels(width, height)
    if form == 2:
        values = np.fromstring(re.sub(rb"#.*", b"", data[header.end() :]), np.uint16, sep=" ")
    else:
        values = np.frombuffer(data, ">u2" if white > 255 else "u1", width * height, header.end())
    values = values.reshape(height, width)
    return by_own_range(values) if white > 255 else as_rgba(values * (255 / white) + 0.5)


def plain_tiff(data: bytes) -> NDArray[Any]:
    """The values of an uncompressed TIFF with one channel of more than 8 bits, as numpy's are."""
    order, tags = {b"II*\0": "<", b"MM\0*": ">"}.get(data[:4]), {}
    if order:
        [start] = struct.unpack_from(f"{order}I", data, 4)
        for entry in range(
            start + 2, start + 12 * struct.unpack_from(f"{order}H", data, start)[0], 12
        ):
            tag, kind, count, pointer = struct.unpack_from(f"{order}HHII", data, entry)
            if size := {3: 2, 4: 4}.get(kind):
                offset = pointer if size * count > 4 else entry + 8
                tags[tag] = np.frombuffer(data, f"{order}u{size}", count, offset)
    width, height, bits, compression, black_is, number = (
        int(tags.get(tag, [1])[0]) for tag in (256, 257, 258, 259, 262, 339)
    )
    if 273 not in tags or bits <= 8 or (compression, black_is) != (1, 1):
        sentence = "This is not a map or a picture that a browser reads. Save a picture as PNG."
        raise InputError("not-a-map", sentence)
    check_pixels(width, height)
    dtype = f"{order}{'uif'[number - 1]}{bits // 8}"
    rows_each = int(tags.get(278, [height])[0])
    strips = [
        np.frombuffer(data, dtype, width * min(rows_each, height - top), int(offset))
        for top, offset in zip(range(0, height, rows_each), tags[273], strict=True)
    ]
    return np.concatenate(strips).reshape(height, width)
