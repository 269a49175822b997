"""The one-character spelling of cells, as in `S.#~G`."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.limits import check_size
from pathcore.world.terrain import GROUND, PLAIN, Terrain

DIGITS = frozenset("123456789")
ENDPOINTS = frozenset("sg")
_RESERVED = DIGITS | ENDPOINTS | frozenset("0,;\"'")
_FIRST_CASELESS_LETTER = 0x4E00


def read(text: str, terrains: Sequence[Terrain]) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Each cell's kind, and its cost if it is a digit. Case and empty lines do not matter."""
    if not isinstance(text, str):
        raise InputError(f"A text map is a str with a row a line, not a {type(text).__name__}.")
    numbered = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    width = len(numbered[0][1]) if numbered else 0
    check_size(width, len(numbered))

    kind_of = {terrain.symbol.lower(): kind for kind, terrain in enumerate(terrains)}
    kind_of |= dict.fromkeys(DIGITS, PLAIN) | dict.fromkeys(ENDPOINTS, GROUND)
    for number, row in numbered:
        if unknown := [symbol for symbol in set(row) if symbol.lower() not in kind_of]:
            column = min(map(row.index, unknown))
            known = " ".join(t.symbol for kind, t in enumerate(terrains) if kind != PLAIN)
            raise InputError(
                f"Line {number}, column {column + 1}: {row[column]!r} is not a terrain. "
                f"Use {known}, a digit from 1 to 9, S or G."
            )
        if len(row) != width:
            raise InputError(
                f"Line {number} has {len(row)} cells, but line {numbered[0][0]} has {width}. "
                "Make every row equally long."
            )

    cells = "".join(row for _, row in numbered)
    codes = np.frombuffer(cells.encode("utf-32-le"), np.int32).reshape(-1, width)
    kinds = np.zeros(codes.shape, np.uint8)
    for symbol in set(cells):
        kinds[codes == ord(symbol)] = kind_of[symbol.lower()]
    return kinds, codes - ord("0")


def write(kinds: NDArray[np.uint8], costs: NDArray[np.float64], terrains: Sequence[Terrain]) -> str:
    codes = np.array([ord(terrain.symbol) for terrain in terrains], "<u4")[kinds]
    plain = kinds == PLAIN
    unspellable = costs[plain][~np.isin(costs[plain], range(1, 10))]
    if unspellable.size:
        raise InputError(f"Text has no symbol for a cost of {unspellable[0]:g}. Use CSV instead.")
    codes[plain] = costs[plain] + ord("0")
    return "\n".join(row.tobytes().decode("utf-32-le") for row in codes)


def choose(name: str, wanted: str | None, terrains: Sequence[Terrain]) -> str:
    """A symbol for a new terrain: the one wanted, or a free letter, at best from its name."""
    taken = _RESERVED | {terrain.symbol.lower() for terrain in terrains}

    def is_free(symbol: str) -> bool:
        visible = len(symbol) == 1 and symbol.isprintable() and not symbol.isspace()
        return visible and symbol.lower() not in taken

    if wanted is None:
        spare = map(chr, chain(range(ord("a"), ord("z") + 1), count(_FIRST_CASELESS_LETTER)))
        return next(filter(is_free, chain(filter(str.isalpha, name.lower()), spare)))
    if not isinstance(wanted, str) or not is_free(wanted):
        raise InputError(
            f"{wanted!r} cannot stand for {name!r}. Give one character not yet in use."
        )
    return wanted
