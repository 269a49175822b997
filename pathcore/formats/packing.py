"""A grid's cells in as few bytes as there is time for.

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
from pathcore.formats.values import AMOUNT, WHOLE, list_of, refusal
from pathcore.limits import check_size
from pathcore.world.grid import Grid
from pathcore.world.terrain import PLAIN

RAW_DEFLATE = -15
SMALL_MAP = 96 * 96  # cells. Up to here, every way of packing is tried.
LARGE_DATA = 1 << 16  # bytes. Past this, speed counts for more than size.


def pack(grid: Grid) -> tuple[list[Any], bytes]:
    """A layout that JSON can hold, and the bytes that it describes."""
    kinds, costs, digits, loose_costs = _palette(grid)
    base = len(kinds) + len(costs)
    most = _digits_per_byte(base)
    if digits.size <= SMALL_MAP:
        ways = [(delta, per_byte) for delta in (0, 1) for per_byte in sorted({1, most})]
    else:
        repeats = np.count_nonzero(digits[1:] == digits[:-1])
        ways = [(int(repeats > 0.9 * digits.size), most)]
    delta, per_byte, packed = min(
        ((delta, n, _deflate(_to_bytes(digits, base, delta, n))) for delta, n in ways),
        key=lambda way: len(way[2]),
    )
    if loose_costs.size:
        check_bytes(loose_costs.nbytes, "This map, with its many different costs,")
        level = 1 if loose_costs.nbytes <= 4 * LARGE_DATA else 0  # measured costs barely shrink
        packed += zlib.compress(loose_costs.astype("<f8").tobytes(), level, RAW_DEFLATE)
    plain = [AMOUNT.write(cost) for cost in costs]
    return [grid.width, grid.height, delta, per_byte, kinds, plain], packed


def unpack(layout: Any, packed: bytes, sample: Grid, max_side: int) -> Grid:
    """The inverse of `pack`. The grid gets the tiling and terrains of `sample`."""
    if not isinstance(layout, list) or len(layout) != 6:
        raise refusal(layout, "the layout of a map")
    width, height, delta, per_byte = list_of(WHOLE).read(layout[:4], sample)
    check_size(width, height, max_side)
    kinds = list_of(WHOLE, 256).read(layout[4], sample)
    costs = list_of(AMOUNT, 256).read(layout[5], sample)
    base = len(kinds) + len(costs)
    if not (0 < base <= 256 and 0 < per_byte <= _digits_per_byte(base)):
        raise refusal(layout, "the layout of a map")
    if max(kinds, default=0) >= len(sample.terrains):
        raise InputError("unknown-terrain", "The map uses a terrain that it does not define.")

    data, rest = _inflate_exactly(packed, -(-width * height // per_byte))
    digits = _from_bytes(data, base, delta, per_byte, width, height)
    cell_kinds = np.array(kinds + [PLAIN] * len(costs), np.uint8)[digits]
    plain_costs = None
    if costs or PLAIN in kinds:
        plain_costs = np.array([1.0] * len(kinds) + costs)[digits]
        if PLAIN in kinds:
            loose = digits == kinds.index(PLAIN)
            size = 8 * int(np.count_nonzero(loose))
            check_bytes(size, "This map")
            plain_costs[loose] = np.frombuffer(_inflate_exactly(rest, size)[0], "<f8")
    return Grid.from_kinds(cell_kinds, sample.terrains, plain_costs, sample.tiling)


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
        room = 257 - len(kinds)
        costs = np.unique(loose[:: loose.size // 1024 + 1])  # a sample, to save sorting them all
        if costs.size <= room:
            places = costs.searchsorted(loose)
            if (missed := loose[costs.take(places, mode="clip") != loose]).size:
                costs = np.union1d(costs, missed)
                places = costs.searchsorted(loose)
        if costs.size <= room:
            kinds.remove(PLAIN)
            loose = np.empty(0)
        else:
            costs = np.empty(0)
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


def _inflate_exactly(packed: bytes, size: int) -> tuple[bytes, bytes]:
    data, rest = inflate(packed, size, RAW_DEFLATE)
    if len(data) != size:
        raise InputError("too-few-cells", "The map has too few cells for its size.")
    return data, rest
