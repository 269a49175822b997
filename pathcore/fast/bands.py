"""Work on a whole map, cut into pieces small enough for one slice."""

from array import array
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pathcore.core.slices import Slices

BAND = 32_768  # cells: numpy makes about ten passes over these in a slice
NODES_FREED = 512  # in a slice

Flat = TypeVar("Flat", bytearray, "array[int]", list[float])


def bands(end: int, size: int = BAND) -> Iterator[slice]:
    return (slice(low, min(low + size, end)) for low in range(0, end, size))


def shifted(band: slice, offset: int) -> slice:
    return slice(band.start + offset, band.stop + offset)


def filled(size: int, value: float, dtype: DTypeLike = np.float64) -> Slices[NDArray[Any]]:
    """`numpy.full`, in slices."""
    values = np.empty(size, dtype)
    for band in bands(size, 2 * BAND):
        values[band] = value
        yield
    return values


def repeated(item: Flat, size: int) -> Slices[Flat]:
    """`item * size`, in slices, for the flat arrays that Python's own loops read fastest."""
    values = item[:0]
    for band in bands(size, 4 * BAND // (8 if isinstance(item, list) else 1)):
        values += item * (band.stop - band.start)
        yield
    return values


def emptied(*containers: dict[Any, Any] | list[Any]) -> Slices[None]:
    """Let go of a long search's nodes, which would take several slices' time all at once."""
    for container in containers:
        while len(container) > NODES_FREED:
            remove = container.popitem if isinstance(container, dict) else container.pop
            for _ in range(NODES_FREED):
                remove()
            yield
