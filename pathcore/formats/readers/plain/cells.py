"""What the numbers, symbols and words in a text map, a table or an array say."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.guarded import past_limit
from pathcore.formats.mapping.answers import EMPTY, GOAL, START, Meaning, priced
from pathcore.formats.mapping.features import Feature, Raster, Reading
from pathcore.formats.mapping.level import OWN_COST, Level
from pathcore.formats.notes import printable
from pathcore.limits import MAX_COST
from pathcore.world.terrain import BLOCKED, DEFAULT_TERRAINS, PLAIN

MAX_SYMBOLS = 256  # different ones. Past as many different numbers, they are plainly costs.
FULL_OCCUPANCY = (100, 254, 255)
SPACE = " "

KNOWN = {"s": START, "start": START, "g": GOAL, "goal": GOAL, "∞": "wall"} | {
    spelling: terrain.name
    for terrain in DEFAULT_TERRAINS[:PLAIN]
    for spelling in (terrain.name, terrain.symbol)
}
_LOOKS_OPEN = re.compile("(?i)[o_ep]?|floor|grass|sand|dirt|path|free|open|false")


class Symbols(list[str]):
    """The spellings in a file that are not costs. A table holds the first as -1, and so on."""

    def code_of(self, symbol: str) -> float:
        if symbol not in self:
            if len(self) == MAX_SYMBOLS:
                raise past_limit("different symbols and words", MAX_SYMBOLS)
            self.append(symbol)
        return -1.0 - self.index(symbol)

    def spelling_of(self, code: float) -> str:
        return self[int(-1 - code)]


def lay(
    level: Level,
    table: NDArray[Any],
    symbols: Symbols,
    lines: Sequence[int] = (),
    reading_for: Callable[[str], Reading | None] = lambda _: None,
) -> None:
    """Make a level of `table[y, x]`, whose rows are on these lines of the file.

    `reading_for` may know more of a symbol than its spelling tells.
    """
    values, counts = np.unique(table, return_counts=True)
    if np.count_nonzero(values > 0) > MAX_SYMBOLS:
        level.plain_costs, table = table, np.where(table > 0, 1.0, table)
        values, counts = np.unique(table, return_counts=True)
    indices = values.searchsorted(table).astype(np.uint16)
    spellings = [symbols.spelling_of(value) for value in values[values < 0].tolist()]
    numbers = dict(zip(values[values >= 0].tolist(), counts[values >= 0].tolist(), strict=True))

    def place_of(index: int, skipped: int = 0) -> str:
        y, x = divmod(int(np.flatnonzero(indices == index)[skipped]), table.shape[1])
        return f"line {lines[y]}, cell {x + 1}" if lines else f"cell ({x}, {y})"

    features = []
    for index, symbol in enumerate(spellings):
        key = _key_of(symbol)
        reading = reading_for(symbol) or _known(symbol)
        if reading is None:
            is_mark = counts[index] == 1 and table.size > 30  # such as a player or a key
            is_blank = _is_negative(symbol) and 0 not in numbers
            guess = "ground" if is_mark or is_blank or _LOOKS_OPEN.fullmatch(symbol) else "wall"
            why = "not a cost or a terrain" if symbol else "it may be any terrain"
            reading = Reading(guess, f"{why} ({place_of(index)})", key)
        features.append(Feature((key,), reading._replace(question=reading.question and key)))
    starts = [i for i, feature in enumerate(features) if level.decide(feature) == _known("s")]
    if counts[starts].sum() > 1:
        raise InputError(
            "second-start",
            "There is a second S at {place}. A map has one start: write ~ for swamp, or map S.",
            place=place_of(starts[-1], skipped=int(len(starts) == 1)),
        )

    if level.plain_costs is None:
        why = _doubt_about(numbers, spellings)
        has_floor = "." in spellings or SPACE in spellings
        if list(numbers) == [1] and has_floor and table.size > 12 and (table[-1] == 1).all():
            why = "it fills the last row as a wall would, and the floor already costs 1"
        features += _number_features(numbers, why, level)
    else:
        features += _number_features({0: 1}, "", level) * (0 in numbers)
        features.append(Feature(("number:any",), Reading(OWN_COST, "a number is a cost")))
        level.describe("number:any", "Any positive number")
    if "" in spellings:
        level.describe(EMPTY, "Empty cells")
    level.shape = table.shape[0], table.shape[1]
    level.rasters.append(Raster(features, indices))


def _key_of(symbol: str) -> str:
    if not symbol:
        return EMPTY
    if symbol == SPACE:
        return "symbol:space"
    return f"{'number' if _is_negative(symbol) else 'symbol'}:{printable(symbol) or ascii(symbol)}"


def _is_negative(symbol: str) -> bool:
    return symbol[:1] == "-" and symbol[1:2].isdigit()


def _known(symbol: str) -> Reading | None:
    meaning = KNOWN.get(symbol.lower())
    return Reading(meaning, "it is one of pathcore's own symbols") if meaning else None


def _number_features(counts: dict[float, int], why: str, level: Level) -> list[Feature]:
    """A number is a cost and 0 is a wall, unless there is a reason `why` they may be codes."""
    if max(counts.keys() - {BLOCKED}, default=0) > MAX_COST:
        raise InputError("cost-too-large", "A cost is past the limit of {limit:g}.", limit=MAX_COST)
    if level.zero_is == "open" and (len(counts.keys() - {0}) > 1 or level.plain_costs is not None):
        raise InputError(
            "zero-among-costs",
            "zero_is='open' is only for a table of just 0 and one other number. "
            "Give a mapping that says what each number is.",
        )
    features = []
    for number in counts:
        key, meaning = f"number:{number:.15g}", priced(number or BLOCKED, level.legend)
        reading = Reading(meaning, "a number is a cost" if number else "0 is a wall among costs")
        if level.zero_is == "open":
            reading = Reading("wall" if number else "ground", "zero_is")
        elif why and not level.zero_is:
            reading = Reading(_guess(number, counts), why, key)
        elif why and number in FULL_OCCUPANCY and len(counts) == 2:
            reading = Reading("ground", "zero_is")
        features.append(Feature((key,), reading))
    return features


def _doubt_about(counts: dict[float, int], spellings: list[str]) -> str:
    if not counts or not all(float(number).is_integer() for number in counts):
        return ""
    if any(map(_is_negative, spellings)):
        return "beside negative numbers, these may be tile ids or occupancy, and not costs"
    has_floor = any(
        KNOWN.get(s.lower()) in ("ground", "road", "swamp", "mountain") for s in spellings
    )
    if 0 not in counts or has_floor:
        return ""
    total, rest = sum(counts.values()), [count for n, count in counts.items() if n > 1]
    has_markers = total >= 16 and sum(rest) <= 3
    if len(counts) <= 2 or has_markers or 2 * counts[0] > total or max(counts) in FULL_OCCUPANCY:
        return "programs differ on whether 0 is a wall or open ground"
    return ""


def _guess(number: float, counts: dict[float, int]) -> Meaning:
    is_marker = number > 1 and counts[number] == 1 and len(counts) > 2
    return "ground" if number == 0 or is_marker else "wall"
