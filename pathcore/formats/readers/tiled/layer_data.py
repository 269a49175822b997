"""A tile layer's cells, from each of the encodings that Tiled writes."""

import base64
import re
import sys
import zlib

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.guarded import inflate, unpack
from pathcore.formats.readers.nodes import Node

GID_MASK = 0x0FFFFFFF  # the four bits above say how a tile is flipped or turned
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def read_gids(layer: Node, holder: Node, width: int, height: int) -> NDArray[np.uint32]:
    """`gids[y, x]` with their flags, from `holder`, which is the layer or one of its chunks."""
    data, count = holder.fields.get("data"), width * height
    if isinstance(data, list):
        gids = _from_csv(re.sub(r"\.0\b", "", ",".join(map(repr, data))))
    elif not isinstance(data, str):
        raise InputError("bad-layer-data", "It has no data.")
    elif layer.word("encoding", ("csv", "base64")) == "csv":
        gids = _from_csv(data)
    else:
        gids = _from_base64(data, layer.word("compression", ("", "zlib", "gzip", "zstd")), count)
    if gids.size != count:
        raise InputError(
            "bad-layer-data",
            "It has {found:,} cells, but {width} × {height} needs {needed:,}.",
            found=gids.size,
            width=width,
            height=height,
            needed=count,
        )
    return gids.reshape(height, width)


def _from_csv(text: str) -> NDArray[np.uint32]:
    if wrong := re.search(r"[^0-9,\s]|[0-9]{11}", text, re.ASCII):
        row = text.lstrip().count("\n", 0, wrong.start() - len(text) + len(text.lstrip())) + 1
        raise InputError(
            "bad-layer-data",
            "Row {row} of its data has {value:short}: not a tile number.",
            row=row,
            value=wrong[0],
        )
    numbers = text.replace(",", " ").strip()
    gids = np.fromstring(numbers, np.int64, sep=" ") if numbers else np.empty(0, np.int64)
    if gids.max(initial=0) >= 2**32:
        raise InputError(
            "bad-layer-data",
            "Its data has {value}, which is too large for a tile number.",
            value=int(gids.max()),
        )
    return gids.astype(np.uint32)


def _from_base64(text: str, compression: str, count: int) -> NDArray[np.uint32]:
    try:
        data = base64.b64decode(text.translate(dict.fromkeys(b" \t\r\n")), validate=True)
    except ValueError:
        raise InputError("bad-layer-data", "Its data is not base64.") from None
    if compression == "zstd":
        data = _unzstd(data, 4 * count)
    elif compression:
        data, _ = inflate(data, 4 * count, _ZLIB_OR_GZIP)
    if len(data) % 4:
        raise InputError("bad-layer-data", "Its data ends in the middle of a cell.")
    return np.frombuffer(data, "<u4")


def _unzstd(packed: bytes, limit: int) -> bytes:
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError:
        raise InputError(
            "no-zstd",
            "This Python has no zstd. In Tiled's map properties, set the layer format to zlib.",
        ) from None
    return unpack(zstd.ZstdDecompressor(), zstd.ZstdError, packed, limit)
