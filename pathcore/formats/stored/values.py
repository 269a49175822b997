"""Codecs: how each kind of value is spelled in JSON, and checked on the way back."""

import dataclasses
import inspect
import math
import operator
import re
import sys
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.guarded import inside
from pathcore.limits import MIN_COST
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED

MAX_TEXT = 2000  # characters
MAX_ITEMS = 100_000


def _as_it_is(value: Any) -> Any:
    return value


class Codec(NamedTuple):
    read: Callable[[Any, Grid], Any]  # is given the map, which cells must lie on
    write: Callable[[Any], Any] = _as_it_is


def bad_value(value: object, wanted: str) -> InputError:
    return InputError(
        "bad-value", "{value:short} will not do. Give {wanted}.", value=value, wanted=wanted
    )


def plain_number(value: Any) -> float:
    """A float, or an int where that says the same in fewer characters."""
    value = float(value)
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def number(low: float = 0, high: float = 1e300) -> Codec:
    def read(value: Any, _: Grid) -> float:
        if type(value) not in (int, float) or not low <= value <= high:
            raise bad_value(value, f"a number from {low:g} to {high:g}")
        return float(value)

    return Codec(read, plain_number)


def one_of(choices: Collection[str]) -> Codec:
    def read(value: Any, _: Grid) -> str:
        if not isinstance(value, str) or value.lower() not in choices:
            raise bad_value(value, f"one of: {', '.join(choices)}")
        return value.lower()

    return Codec(read)


def optional(codec: Codec) -> Codec:
    return Codec(
        lambda value, grid: None if value is None else codec.read(value, grid),
        lambda value: None if value is None else codec.write(value),
    )


def list_of(codec: Codec, most: int = MAX_ITEMS) -> Codec:
    def read(items: Any, grid: Grid) -> list[Any]:
        if not isinstance(items, list) or len(items) > most:
            raise bad_value(items, f"a list of at most {most:,}")
        return [codec.read(item, grid) for item in items]

    return Codec(read, lambda items: [codec.write(item) for item in items])


def by_name(codec: Codec) -> Codec:
    def read(given: Any, grid: Grid) -> dict[str, Any]:
        return {TEXT.read(k, grid): codec.read(v, grid) for k, v in as_object(given).items()}

    return Codec(read, lambda pairs: {k: codec.write(v) for k, v in dict(pairs).items()})


def as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise bad_value(value, "an object, in braces")
    return value


def record(kind: Any, **codecs: Codec) -> Codec:
    """A record as an object, without the fields that are at their defaults."""

    def read(given: Any, grid: Grid) -> Any:
        values = read_fields(given, codecs, grid)
        try:
            return kind(**values)
        except TypeError:
            needed = [name for name in codecs if name not in _defaults(kind)]
            raise bad_value(given, f"an object with {' and '.join(needed)}") from None

    return Codec(read, lambda value: write_fields(value, codecs))


def read_fields(given: Any, codecs: Mapping[str, Codec], grid: Grid) -> dict[str, Any]:
    values = {}
    for name, value in as_object(given).items():
        if name not in codecs:
            raise InputError(
                "unknown-field",
                "There is no field {name:short}. The fields are: {known}.",
                name=name,
                known=", ".join(codecs),
            )
        with inside(name):
            values[name] = codecs[name].read(value, grid)
    return values


def write_fields(value: Any, codecs: Mapping[str, Codec]) -> dict[str, Any]:
    kind: Any = type(value)
    defaults = _defaults(kind)
    written = {name: codec.write(getattr(value, name)) for name, codec in codecs.items()}
    return {
        name: spelled
        for name, spelled in written.items()
        if name not in defaults or spelled != codecs[name].write(defaults[name])
    }


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    parameters = inspect.signature(kind).parameters.values()
    defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
    for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        if field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = field.default_factory()
    return defaults


def _read_text(value: Any, _: Grid) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT or re.search("[\ud800-\udfff]", value):
        raise bad_value(value, f"text of at most {MAX_TEXT:,} characters")
    return value


def _read_flag(value: Any, _: Grid) -> bool:
    if not isinstance(value, bool):
        raise bad_value(value, "true or false")
    return value


def _read_whole(value: Any, _: Grid) -> int:
    if type(value) is not int or not 0 <= value < 2**53:
        raise bad_value(value, "a whole number, 0 or more")
    return value


def _read_amount(value: Any, _: Grid) -> float:
    if value == "inf":
        return BLOCKED
    if type(value) not in (int, float) or not 0 <= value <= sys.float_info.max:
        raise bad_value(value, 'a number, 0 or more, or "inf"')
    return float(value)


def at_least_the_limit(costs: Any) -> Any:
    """A stored cost, or an array of them, raised to the lower limit. Old releases had none."""
    return np.where((costs > 0) & (costs < MIN_COST), MIN_COST, costs)


TEXT = Codec(_read_text)
FLAG = Codec(_read_flag, bool)
WHOLE = Codec(_read_whole, operator.index)
SIGNED = number(-1e300)
AMOUNT = Codec(_read_amount, lambda value: "inf" if value == math.inf else plain_number(value))
COST = Codec(lambda value, grid: float(at_least_the_limit(AMOUNT.read(value, grid))), AMOUNT.write)
CELL = Codec(lambda value, grid: grid.cell(value), lambda cell: list(map(operator.index, cell)))
