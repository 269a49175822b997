"""Sizes past which pathcore refuses, before it takes the memory."""

from pathcore.errors import InputError

MAX_SIDE = 4096
MAX_PAGE_SIDE = 2048
MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_GRAPH_LINES = 200_000  # of a graph's text or table
MAX_TERRAINS = 256
MAX_COST = 1e300  # so that a route over every cell of the largest map still has a finite cost
MIN_COST = 1e-300  # smaller floats lose their precision, so that √2 times one may equal it
MAX_HEIGHT = 1e9  # above or below 0


def check_size(width: int, height: int, max_side: int = MAX_SIDE) -> None:
    if width < 1 or height < 1:
        raise InputError(
            "empty-map",
            "A map needs at least one cell, but this one is {width} × {height}.",
            width=width,
            height=height,
        )
    if width > max_side or height > max_side:
        raise InputError(
            "map-too-large",
            "This map is {width} × {height} cells, and the limit is {limit} × {limit}. "
            "Crop it or scale it down.",
            width=width,
            height=height,
            limit=max_side,
        )
