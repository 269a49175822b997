"""The objects of a level editor's file, whose fields are checked as they are read."""

import math
import reprlib
from typing import Any

from pathcore.errors import InputError


class Node:
    def __init__(self, fields: Any) -> None:
        if not isinstance(fields, dict):
            raise InputError(
                "not-an-object", "Found {value:short} where an object belongs.", value=fields
            )
        self.fields: dict[str, Any] = fields

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    @property
    def place(self) -> str:
        line = self.fields.get("#line")
        return f"Line {line}" if isinstance(line, int) else ""

    def error(self, name: str, wanted: str) -> InputError:
        found = reprlib.repr(self.fields[name]) if name in self else "missing"
        sentence = "{name} is {found}. It must be {wanted}."
        error = InputError("bad-field", sentence, name=name, found=found, wanted=wanted)
        if self.place:
            error.locate(self.place)
        return error

    def text(self, name: str, default: str = "") -> str:
        value = self.fields.get(name)
        if value is not None and not isinstance(value, str):
            raise self.error(name, "text")
        return value or default

    def word(self, name: str, choices: tuple[str, ...]) -> str:
        """One of the choices, the first if the field is absent."""
        value = self.text(name, choices[0]).strip().lower()
        if value not in choices:
            raise self.error(name, f"one of: {', '.join(filter(None, choices))}")
        return value

    def number(self, name: str, default: float | None = None, low: float = -1e10) -> float:
        try:
            value = float(self.fields.get(name, math.nan if default is None else default))
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not low <= value <= 1e10:
            raise self.error(name, f"a number from {low:g} to 1e+10")
        return value

    def whole(self, name: str, default: int | None = None, low: float = 0) -> int:
        value = self.number(name, default, low)
        if not value.is_integer():
            raise self.error(name, "a whole number")
        return int(value)

    def flag(self, name: str, default: bool = False) -> bool:
        return str(self.fields.get(name, default)).lower() not in ("0", "false", "none")

    def child(self, name: str) -> "Node":
        return Node(self.fields.get(name) or {})

    def values(self, name: str) -> list[Any]:
        items = self.fields.get(name) or []
        if not isinstance(items, list):
            raise self.error(name, "a list")
        return items

    def children(self, name: str) -> list["Node"]:
        if isinstance(items := self.fields.get(name), dict):  # before Tiled 1.2, tiles by their id
            return [Node({"id": key} | Node(item).fields) for key, item in items.items()]
        return [Node(item) for item in self.values(name)]
