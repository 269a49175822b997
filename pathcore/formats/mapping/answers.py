"""The user's mapping, which says what the things in a file are, and the error that asks for one."""

import json
import re
import shlex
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
_ZERO_IS = ' . Or give zero_is="wall" or "open" (--zero-is).'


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

    def check_keys(self, keys: Collection[str], families: Collection[str]) -> None:
        """Refuse a key that is not in the file, unless it is of a family that might have been."""
        used = {self._spelling(key) for key in (*keys, OTHER)}
        for key in self._values:
            if key not in used and not key.lower().startswith(tuple(map(str.lower, families))):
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


def priced(cost: float, legend: Grid) -> Meaning:
    """A cost, or the terrain that says the same."""
    if cost == legend.terrains[GROUND].cost < BLOCKED:
        return "ground"
    return "wall" if cost == legend.terrains[WALL].cost == BLOCKED else cost


def undecided_error(suggestions: dict[str, Meaning], reasons: dict[str, str]) -> UndecidedError:
    """The error for a map with these keys in doubt. Its sentence has a mapping that settles it."""
    keys = list(suggestions)
    shown = {key: suggestions[key] for key in keys[:MOST_LISTED]}
    by_reason: dict[str, list[str]] = {}
    for key in shown:
        by_reason.setdefault(reasons[key], []).append(key)
    doubts = [f"{', '.join(alike)} ({why})" for why, alike in by_reason.items()]
    if rest := keys[MOST_LISTED:]:
        shown[OTHER] = Counter(suggestions[key] for key in rest).most_common(1)[0][0]
        doubts.append(f"and {len(rest):,} more, which `pathcore inspect` lists")
    return UndecidedError(
        "undecided",
        "The file leaves this undecided: {doubts}. Correct these guesses and give them as "
        "mapping={code}, or on the command line as {flags}{advice}",
        advice=_ZERO_IS if "number:0" in keys and len(keys) <= 2 else "",
        undecided=keys,
        mapping=suggestions,
        doubts="; ".join(doubts),
        code=json.dumps(shown, ensure_ascii=False),
        flags=" ".join(f"--map {_quoted(f'{key}={value}')}" for key, value in shown.items()),
    )


def _quoted(argument: str) -> str:
    """Double quotes serve in every shell, as long as nothing in them is special."""
    return (
        f'"{argument}"' if re.fullmatch(r"[\w :=.,#/+|*@()-]*", argument) else shlex.quote(argument)
    )
