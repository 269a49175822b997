"""A grid's cells, heights and fences in as few bytes as there is time for.

Each cell becomes a digit, its place in a palette of what the map uses. Digits are packed
several to a byte, and deflated. Painted maps shrink most when each row is first replaced by
its difference from the row above, and noise when it is not, so both are tried.
"""

import zlib
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.guarded import check_bytes, inflate
from pathcore.formats.stored.values import (
    AMOUNT,
    COST,
    SIGNED,
    WHOLE,
    at_least_the_limit,
    bad_value,
    list_of,
)
from pathcore.limits import check_size
from pathcore.world.grid import Grid
from pathcore.world.terrain import PLAIN

RAW_DEFLATE = -15
SMALL_MAP = 96 * 96  # cells. Up to here, every way of packing is tried.
LARGE_DATA = 1 << 16  # bytes. Past this, speed counts for more than size.


def pack(grid: Grid) -> tuple[list[Any], bytes]:
    """A layout that JSON can hold, and the bytes that it describes."""
    kinds, costs, digits, loose_costs = _palette(grid)
    delta, per_byte, packed = _pack_digits(digits, len(kinds) + len(costs))
    if loose_costs.size:
        packed += _pack_floats(loose_costs)
    plain = [AMOUNT.write(cost) for cost in costs]
    layout: list[Any] = [grid.width, grid.height, delta, per_byte, kinds, plain]
    for layer in (grid.heights, grid.fence_masks) if grid.has_heights or grid.has_fences else ():
        layer_layout, layer_bytes = _pack_layer(layer)
        layout.append(layer_layout)
        packed += layer_bytes
    return layout, packed


def unpack(layout: Any, packed: bytes, sample: Grid, max_side: int) -> Grid:
    """The inverse of `pack`. The grid gets the tiling and terrains of `sample`."""
    if not isinstance(layout, list) or len(layout) not in (6, 8):
        raise bad_value(layout, "the layout of a map")
    width, height = list_of(WHOLE).read(layout[:2], sample)
    check_size(width, height, max_side)
    kinds = list_of(WHOLE, 256).read(layout[4], sample)
    costs = list_of(COST, 256).read(layout[5], sample)
    if max(kinds, default=0) >= len(sample.terrains):
        raise InputError("unknown-terrain", "The map uses a terrain that it does not define.")

    reader = _Reader(packed, width, height, sample)
    digits = reader.digits(layout[2:4], len(kinds) + len(costs))
    cell_kinds = np.array(kinds + [PLAIN] * len(costs), np.uint8)[digits]
    plain_costs = None
    if costs or PLAIN in kinds:
        plain_costs = np.array([1.0] * len(kinds) + costs)[digits]
        if PLAIN in kinds:
            loose = digits == kinds.index(PLAIN)
            plain_costs[loose] = at_least_the_limit(reader.floats(int(np.count_nonzero(loose))))
    grid = Grid.from_kinds(cell_kinds, sample.terrains, plain_costs, sample.tiling)
    if layout[6:]:
        grid.set_heights(reader.layer(layout[6]))
        grid.set_fences(reader.layer(layout[7]))
    return grid


class _Reader:
    """Takes one deflated array after another from the packed bytes."""

    def __init__(self, packed: bytes, width: int, height: int, sample: Grid) -> None:
        self._rest, self._width, self._height, self._sample = packed, width, height, sample

    def digits(self, way: list[Any], base: int) -> NDArray[np.uint8]:
        delta, per_byte = list_of(WHOLE).read(way, self._sample)
        if not (0 < base <= 256 and 0 < per_byte <= _digits_per_byte(base)):
            raise bad_value(way, "the layout of a map")
        data = self._take(-(-self._width * self._height // per_byte))
        return _from_bytes(data, base, delta, per_byte, self._width, self._height)

    def floats(self, count: int) -> NDArray[np.float64]:
        check_bytes(8 * count, "This map")
        return np.frombuffer(self._take(8 * count), "<f8")

    def layer(self, layout: Any) -> NDArray[np.float64]:
        if layout == []:
            return self.floats(self._width * self._height).reshape(self._height, self._width)
        if not isinstance(layout, list) or len(layout) != 3:
            raise bad_value(layout, "the layout of a map")
        palette = list_of(SIGNED, 256).read(layout[2], self._sample)
        return np.array(palette, np.float64)[self.digits(layout[:2], len(palette))]

    def _take(self, size: int) -> bytes:
        data, self._rest = inflate(self._rest, size, RAW_DEFLATE)
        if len(data) != size:
            raise InputError("too-few-cells", "The map has too few cells for its size.")
        return data


def _pack_layer(layer: NDArray[Any]) -> tuple[list[Any], bytes]:
    if not (ranked := _ranked(layer.ravel(), 256)):
        return [], _pack_floats(layer)
    palette, places = ranked
    digits = places.astype(np.uint8).reshape(layer.shape)
    delta, per_byte, packed = _pack_digits(digits, palette.size)
    return [delta, per_byte, [SIGNED.write(value) for value in palette]], packed


def _pack_digits(digits: NDArray[np.uint8], base: int) -> tuple[int, int, bytes]:
    """Whether rows are differences, how many digits share a byte, and the bytes."""
    most = _digits_per_byte(base)
    if digits.size <= SMALL_MAP:
        ways = [(delta, per_byte) for delta in (0, 1) for per_byte in sorted({1, most})]
    else:
        repeats = np.count_nonzero(digits[1:] == digits[:-1])
        ways = [(int(repeats > 0.9 * digits.size), most)]
    return min(
        ((delta, n, _deflate(_to_bytes(digits, base, delta, n))) for delta, n in ways),
        key=lambda way: len(way[2]),
    )


def _pack_floats(values: NDArray[np.float64]) -> bytes:
    check_bytes(values.nbytes, "This map, with its many different numbers,")
    level = 1 if values.nbytes <= 4 * LARGE_DATA else 0  # measurements barely shrink
    return zlib.compress(values.astype("<f8").tobytes(), level, RAW_DEFLATE)


def _ranked(values: NDArray[Any], room: int) -> tuple[NDArray[Any], NDArray[np.intp]] | None:
    """The distinct values and each one's place among them, or None if there is no room for them."""
    palette = np.unique(values[:: values.size // 1024 + 1])  # a sample, to save sorting them all
    if palette.size > room:
        return None
    places = palette.searchsorted(values)
    if (missed := values[palette.take(places, mode="clip") != values]).size:
        palette = np.union1d(palette, missed)
        places = palette.searchsorted(values)
    return (palette, places) if palette.size <= room else None


def _palette(grid: Grid) -> tuple[list[int], list[float], NDArray[np.uint8], NDArray[np.float64]]:
    """The kinds and plain costs in use, and each cell's place among them.

    Plain costs too many for a palette are given last, one for each plain cell.
    """
    cells = grid.kinds.tobytes()
    kinds = [kind for kind in range(len(grid.terrains)) if kind in cells]
    costs = loose = np.empty(0)
    if PLAIN in kinds:
        plain = grid.kinds == PLAIN
        loose = grid.costs[plain]
        if ranked := _ranked(loose, 257 - len(kinds)):
            (costs, places), loose = ranked, np.empty(0)
            kinds.remove(PLAIN)
    ranks = bytes.maketrans(bytes(kinds), bytes(range(len(kinds))))
    digits = np.frombuffer(bytearray(cells.translate(ranks)), np.uint8).reshape(grid.kinds.shape)
    if costs.size:
        digits[plain] = places + len(kinds)
    return kinds, costs.tolist(), digits, loose


def _digits_per_byte(base: int) -> int:
    return max(count for count in range(1, 9) if base**count <= 256)


def _to_bytes(digits: NDArray[np.uint8], base: int, delta: int, per_byte: int) -> bytes:
    if delta:
        above, below = digits[:-1], digits[1:]
        wrapped = below - above + (below < above) * np.uint8(base % 256)
        digits = np.vstack([digits[:1], wrapped])
    groups = np.pad(digits.ravel(), (0, -digits.size % per_byte)).reshape(-1, per_byte)
    packed = groups[:, 0].copy()
    for place in range(1, per_byte):
        packed += groups[:, place] * np.uint8(base**place)
    return packed.tobytes()


def _from_bytes(
    data: bytes, base: int, delta: int, per_byte: int, width: int, height: int
) -> NDArray[np.uint8]:
    digits_of = (np.arange(256)[:, None] // base ** np.arange(per_byte) % base).astype(np.uint8)
    flat = digits_of.take(np.frombuffer(data, np.uint8), axis=0).ravel()
    digits: NDArray[np.uint8] = flat[: width * height].reshape(height, width)
    if delta:
        sums = digits.astype(np.uint16)
        for above, row in pairwise(sums):  # several times quicker than cumsum down the columns
            row += above
            np.minimum(row, row - np.uint16(base), out=row)  # modulo, as a negative wraps round
        digits = sums.astype(np.uint8)
    return digits


def _deflate(data: bytes) -> bytes:
    tries = [(6 if len(data) < LARGE_DATA else 1, zlib.Z_DEFAULT_STRATEGY)]
    if len(data) <= SMALL_MAP:
        tries += [(6, zlib.Z_RLE), (6, zlib.Z_HUFFMAN_ONLY)]
    streams = [zlib.compressobj(level, wbits=RAW_DEFLATE, strategy=how) for level, how in tries]
    return min((stream.compress(data) + stream.flush() for stream in streams), key=len)
