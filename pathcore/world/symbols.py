"""How terrains are named, and spelled in one character each, as in `S.#~G`."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.limits import MAX_TERRAINS, check_size
from pathcore.world.terrain import (
    BLOCKED,
    DEFAULT_TERRAINS,
    GROUND,
    PLAIN,
    WALL,
    Terrain,
    checked_cost,
)

Legend = Mapping[str, str | float | Terrain] | Iterable[Terrain]
Brush = tuple[int, float]  # a kind, and its cost

DIGITS = frozenset("123456789")
ENDPOINTS = frozenset("sg")
_RESERVED = DIGITS | ENDPOINTS | frozenset("0,;\"'")
_FIRST_CASELESS_LETTER = 0x4E00


def kind_of(terrain: str, terrains: Sequence[Terrain]) -> int:
    """The index of the terrain with this name or symbol."""
    for kind, known in enumerate(terrains):
        if kind != PLAIN and terrain in (known.name, known.symbol):
            return kind
    raise InputError(
        "unknown-terrain",
        "There is no terrain {name:short}. This map has: {known:list}.",
        name=terrain,
        known=[known.name for kind, known in enumerate(terrains) if kind != PLAIN],
    )


def brush(terrain: str | float, terrains: Sequence[Terrain]) -> Brush:
    """What a name, a symbol or a plain cost paints."""
    if isinstance(terrain, str):
        if terrain in DIGITS:
            return PLAIN, float(terrain)
        kind = kind_of(terrain, terrains)
        return kind, terrains[kind].cost
    cost = checked_cost(terrain, "the brush")
    return (WALL if cost == terrains[WALL].cost == BLOCKED else PLAIN), cost


def parse(
    text: str, legend: Legend | None = None
) -> tuple[NDArray[np.uint8], list[Terrain], NDArray[np.float64]]:
    """Each cell's kind, the terrains, and each cell's cost.

    Case matters only to symbols that the legend tells apart.
    """
    if not isinstance(text, str):
        raise InputError(
            "not-text",
            "A text map is a str with a row a line, not a {kind}.",
            kind=type(text).__name__,
        )
    terrains, brushes = _read_legend(() if legend is None else legend)
    if _is_drawn_with_spaces(text):
        brushes.setdefault(" ", (GROUND, terrains[GROUND].cost))
    rows = _spaced_rows(text) if " " in brushes else _stripped_rows(text)
    first = min(rows, default=0)
    width = len(rows.get(first, ""))
    check_size(width, len(rows))

    for number, row in rows.items():
        if unknown := [s for s in set(row) if s not in brushes and s.lower() not in brushes]:
            column = min(map(row.index, unknown))
            raise InputError(
                "unknown-symbol",
                "Line {line}, column {column}: {symbol!r} is not a terrain. Use {known}, "
                "a digit from 1 to 9, S or G, or say what it means: legend={{{symbol!r}: ...}}.",
                line=number,
                column=column + 1,
                symbol=row[column],
                known=" ".join(t.symbol for kind, t in enumerate(terrains) if kind != PLAIN),
            )
        if len(row) != width:
            raise InputError(
                "ragged-rows",
                "Line {line} has {count} cells, but line {first} has {width}. "
                "Make every row equally long.",
                line=number,
                count=len(row),
                first=first,
                width=width,
            )

    cells = "".join(rows.values())
    codes = np.frombuffer(cells.encode("utf-32-le"), np.int32).reshape(-1, width)
    kinds, costs = np.zeros(codes.shape, np.uint8), np.ones(codes.shape)
    for symbol in set(cells):
        spelled = codes == ord(symbol)
        kinds[spelled], costs[spelled] = brushes.get(symbol) or brushes[symbol.lower()]
    return kinds, terrains, costs


def _is_drawn_with_spaces(text: str) -> bool:
    """Whether spaces can only be the floor: no dot is, and they do not just set symbols apart."""
    rows = _stripped_rows(text).values()
    is_spread_out = all(len(word) == 1 for row in rows for word in row.split())
    return "." not in text and any(" " in row for row in rows) and not is_spread_out


def _stripped_rows(text: str) -> dict[int, str]:
    """By line number, without empty lines or the spaces round a row."""
    return {n: row for n, row in enumerate(map(str.strip, text.splitlines()), 1) if row}


def _spaced_rows(text: str) -> dict[int, str]:
    """By line number, where a space is a cell. Editors drop those at the end of a line."""
    rows = dict(enumerate(text.splitlines(), 1))
    if text.startswith("\n"):  # between triple quotes, and so indented with the code
        rows = dict(enumerate(textwrap.dedent(text).strip("\n").splitlines(), 2))
    width = max(map(len, rows.values()), default=0)
    check_size(width, len(rows))
    return {number: row.ljust(width) for number, row in rows.items()}


def _read_legend(legend: Legend) -> tuple[list[Terrain], dict[str, Brush]]:
    """The terrains that a legend brings, after the built-in ones, and what each symbol paints."""
    meanings = dict(legend) if isinstance(legend, Mapping) else {}
    listed = meanings.values() if isinstance(legend, Mapping) else legend
    by_name = {terrain.name: terrain for terrain in DEFAULT_TERRAINS}
    for meaning in listed if isinstance(listed, Iterable) else [listed]:
        if isinstance(meaning, Terrain):
            by_name[meaning.name] = meaning
        elif not meanings:
            raise InputError(
                "bad-legend", "A legend is a dict from symbols to terrains, or a grid's terrains."
            )
    terrains = list(by_name.values())
    brushes = {t.symbol.lower(): (kind, t.cost) for kind, t in enumerate(terrains)}
    brushes |= {digit: (PLAIN, float(digit)) for digit in DIGITS}
    brushes |= dict.fromkeys(ENDPOINTS, (GROUND, terrains[GROUND].cost))
    for symbol, meaning in meanings.items():
        if not isinstance(symbol, str) or len(symbol) != 1:
            raise InputError(
                "bad-legend", "The legend's {symbol:short} is not one character.", symbol=symbol
            )
        brushes[symbol] = brush(meaning.name if isinstance(meaning, Terrain) else meaning, terrains)
    return terrains, brushes


def write(kinds: NDArray[np.uint8], costs: NDArray[np.float64], terrains: Sequence[Terrain]) -> str:
    codes = np.array([ord(terrain.symbol) for terrain in terrains], "<u4")[kinds]
    plain = kinds == PLAIN
    unspellable = costs[plain][~np.isin(costs[plain], range(1, 10))]
    if unspellable.size:
        raise InputError(
            "no-symbol",
            "Text has no symbol for a cost of {cost:g}. Use CSV instead.",
            cost=float(unspellable[0]),
        )
    codes[plain] = costs[plain] + ord("0")
    return "\n".join(row.tobytes().decode("utf-32-le") for row in codes)


def check_new_name(name: str, others: Sequence[Terrain]) -> None:
    """Refuse a terrain that cannot join the others under this name."""
    if not isinstance(name, str) or len(name.strip()) < 2:
        raise InputError(
            "short-name", "A terrain's name needs two characters or more, not {name!r}.", name=name
        )
    if any(name == terrain.name for terrain in others):
        raise InputError(
            "name-taken", "There is a terrain {name!r} already. Choose another name.", name=name
        )
    if len(others) == MAX_TERRAINS:
        raise InputError(
            "too-many-terrains",
            "The limit is {limit} terrains. Paint plain costs instead.",
            limit=MAX_TERRAINS,
        )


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
            "bad-symbol",
            "{symbol!r} cannot stand for {name!r}. Give one character not yet in use.",
            symbol=wanted,
            name=name,
        )
    return wanted
