"""The user's mapping, which says what a file's features are, and the error that asks for one."""

import json
import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from pathcore.errors import MOST_LISTED, InputError
from pathcore.formats.guarded import inside
from pathcore.formats.notes import UndecidedError
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED, GROUND, WALL, Terrain, checked_cost

Meaning = str | float  # a terrain's name, a cost, or one of the next three
IGNORE, START, GOAL = "ignore", "start", "goal"
OTHER = "other"  # the key for whatever is still undecided
EMPTY = "empty"  # the key for cells that hold nothing
MOST_NAMED = 6  # keys on a line of the error
_MAY_BE_ABSENT = re.compile(
    "(?i)(symbol|number|colour|tile|class|wang|property|object|value|group|tag):|other@|empty$"
)


class Answers:
    """A mapping, looked up by key. Letter case matters only where two keys differ by it."""

    def __init__(self, mapping: Any) -> None:
        if not isinstance(mapping, Mapping):
            raise InputError(
                "bad-mapping", 'A mapping is a dict, such as {{"layer:Trees": "wall"}}.'
            )
        self._values = {str(key).strip() or "space": value for key, value in mapping.items()}
        self._spellings = {key.lower(): key for key in self._values}

    def _spelling(self, key: str) -> str | None:
        """How the mapping writes a key. It may leave out the kind, as "x" for "symbol:x"."""
        for name in (key, key.partition(":")[2]):
            if name in self._values:
                return name
            if name.lower() in self._spellings:
                return self._spellings[name.lower()]
        return None

    def __contains__(self, key: str) -> bool:
        return self._spelling(key) is not None

    def __getitem__(self, key: str) -> Any:
        return self._values[self._spelling(key) or key]

    def meaning(self, key: str, legend: Grid) -> Meaning:
        value = self[key]
        with inside(f"The mapping for {key!r}"):
            if isinstance(value, str):
                names = [terrain.name for terrain in legend.terrains]
                if value.lower() in (IGNORE, START, GOAL):
                    return value.lower()
                try:
                    value = float(value)
                except ValueError:
                    kind = legend.kind_of(value if value in names else value.lower())
                    return meaning_of(legend.terrains[kind])
            if isinstance(value, bool):
                raise InputError(
                    "bad-meaning",
                    "{value} will not do. Give a terrain, a cost or 'ignore'.",
                    value=value,
                )
            return priced(checked_cost(value, "it"), legend)

    def check_keys(self, keys: Collection[str]) -> None:
        """Refuse a key that is not in the file, unless another level of the game might have it."""
        used = {self._spelling(key) for key in (*keys, OTHER)}
        has_layers = any(key.startswith("layer:") for key in keys)
        for key in self._values:
            is_bare = ":" not in key[1:]  # as "x" is for "symbol:x", and "Trees" for a layer
            if key not in used and not _MAY_BE_ABSENT.match(key) and (has_layers or not is_bare):
                raise InputError(
                    "unknown-key",
                    "The mapping names {key:short}, which is not in this map. "
                    "Its keys are: {keys:list}.",
                    key=key,
                    keys=sorted(keys, key=lambda key: not key.startswith("layer:")),
                )


def meaning_of(terrain: Terrain) -> str:
    """Its name, or its symbol if a user has called it "goal" or the like."""
    return terrain.symbol if terrain.name in (IGNORE, START, GOAL) else terrain.name


def cost_of(meaning: Meaning, legend: Grid) -> float:
    """NaN for a meaning that paints nothing."""
    if isinstance(meaning, str):
        return next((t.cost for t in legend.terrains if meaning_of(t) == meaning), math.nan)
    return meaning


def priced(cost: float, legend: Grid) -> Meaning:
    """A cost, or the terrain that says the same."""
    if cost == legend.terrains[GROUND].cost < BLOCKED:
        return "ground"
    return "wall" if cost == legend.terrains[WALL].cost == BLOCKED else cost


def shortened(guesses: dict[str, Meaning]) -> dict[str, Meaning]:
    """A mapping in which "other" stands for the commonest guess, if many keys have it."""
    for usual, count in Counter(guesses.values()).most_common(1):
        if count > MOST_NAMED:
            return {key: guess for key, guess in guesses.items() if guess != usual} | {OTHER: usual}
    return guesses


def undecided_error(guesses: dict[str, Meaning], reasons: dict[str, str]) -> UndecidedError:
    """A line for each reason to doubt, then the mapping to paste."""
    by_reason: dict[str, list[str]] = {}
    for key, why in reasons.items():
        by_reason.setdefault(why, []).append(key)
    lines = [f"{_some(keys)}: {why}" for why, keys in by_reason.items()]
    if len(lines) > MOST_LISTED:
        lines[MOST_LISTED:] = ["and more"]
    is_binary = "number:0" in reasons and len(reasons) <= 2
    return UndecidedError(
        "undecided",
        "The file leaves this undecided:{doubts}\n"
        '  Correct this guess and pass it. The key "other" settles whatever you leave out.\n'
        "    {argument}{advice}",
        doubts="".join(f"\n    {line}" for line in lines),
        argument=f"mapping={json.dumps(guesses, ensure_ascii=False)}",
        advice='\n  Or give zero_is="wall" or "open" (--zero-is).' * is_binary,
        undecided=list(reasons),
        mapping=guesses,
    )


def _some(keys: list[str]) -> str:
    more = f" and {len(keys) - 3:,} more (see `pathcore inspect`)"
    return ", ".join(keys) if len(keys) <= MOST_NAMED else ", ".join(keys[:3]) + more
