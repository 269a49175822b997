"""A frame's local variables, each in a few words. It never walks a whole container."""

from collections import deque
from collections.abc import Mapping, Sized
from dataclasses import fields, is_dataclass
from itertools import islice
from types import FrameType, ModuleType
from typing import Any

from pathcore.core.problem import Problem
from pathcore.core.query import Query
from pathcore.core.trace import Trace
from workbench.model.code.messages import Variable, Variables

ITEMS_SHOWN, LONGEST = 3, 90
CONTAINERS = (list, tuple, deque, set, frozenset, dict)

Studied = tuple[str, Any] | None  # the name and the value of a node


def variables_of(frame: FrameType, studied: Studied = None) -> Variables:
    """Each table also gives its entry for the `studied` node."""
    values = dict(frame.f_locals)
    if studied and not all(name in values for name in studied[0].split(", ")):
        studied = _short(studied[1]), studied[1]  # the name is a caller's, and means nothing here
    if hasattr(owner := values.get("self"), "__dict__"):
        del values["self"]
        values |= {f"self.{name}": value for name, value in vars(owner).items()}
    shown = [
        (name, value)
        for name, value in values.items()
        if name.rpartition(".")[2][:1].isalpha() and not _is_machinery(value)
    ]
    variables = [_described(name, value, studied) for name, value in shown]
    return tuple(sorted(variables, key=lambda variable: variable.is_container))


def _is_machinery(value: object) -> bool:
    is_a_world = type(value).__module__.startswith("pathcore.world.") and hasattr(value, "tables")
    return callable(value) or is_a_world or isinstance(value, Problem | Query | Trace | ModuleType)


def _is_table(value: object) -> bool:
    return isinstance(value, dict | set) or type(value).__module__ == "pathcore.core.queues"


def _described(name: str, value: Any, studied: Studied) -> Variable:
    try:
        if type(value).__module__ == "queue":
            value = value.queue
        if not _is_table(value):
            text = _short(value)
            text = text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"
            return Variable(name, text, is_container=isinstance(value, list | deque))
        is_small = isinstance(value, dict | set) and len(value) < ITEMS_SHOWN
        text = _short(value)[:LONGEST] if is_small else _count(value)
        return Variable(name, text, _entry(value, *studied) if studied else "", True)
    except Exception:  # a user's own class may have any fault
        return Variable(name, f"a {type(value).__name__}")


def _count(items: Sized) -> str:
    return f"{len(items):,} item{'s' * (len(items) != 1)}"


def _entry(table: Any, name: str, node: Any) -> str:
    if node not in table:
        return f"without {name}"
    return f"[{name}] = {_short(table[node])}" if isinstance(table, Mapping) else f"with {name}"


def _short(value: Any, depth: int = 0) -> str:
    if isinstance(value, float):
        return repr(round(value, 2))
    if is_dataclass(value) and not isinstance(value, type):
        parts = (f"{f.name}={_short(getattr(value, f.name), depth + 2)}" for f in fields(value))
        return f"{type(value).__name__}({', '.join(parts) if depth < 2 else '…'})"
    if not isinstance(value, CONTAINERS):
        if hasattr(value, "shape") and value.shape:
            return f"an array of {' × '.join(map(str, value.shape))}"
        if isinstance(value, Sized) and len(value) > LONGEST:
            return _count(value)
        is_plain = " at 0x" in (text := repr(value))
        return f"a {type(value).__name__}" if is_plain else text
    if depth > 3 or (isinstance(value, set | frozenset) and not value):
        return _count(value)
    shown = 4 if isinstance(value, tuple) else ITEMS_SHOWN
    items = [_short(item, depth + 1) for item in islice(value, shown)]
    if isinstance(value, dict):
        entries = zip(items, value.values(), strict=False)
        items = [f"{key}: {_short(entry, depth + 1)}" for key, entry in entries]
    is_list = isinstance(value, list | deque)
    left, right = "()" if isinstance(value, tuple) else "[]" if is_list else "{}"
    if len(value) > shown:
        return f"{_count(value)}: {left}{', '.join(items)}, …{right}"
    return f"{left}{', '.join(items)}{right}"
