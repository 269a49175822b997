"""What a reader tells the user about a file, beside the map itself."""

from collections.abc import Iterable

from pathcore.errors import InputError

MAX_NAME = 200


class Caution(str):
    """A note in `Scene.notes` that the user must not miss."""


class MapWarning(UserWarning):
    """How `load` raises each Caution."""


class AmbiguousTableError(InputError):
    """A table of only 0 and 1. Read it again with `zero_is="wall"` or `zero_is="open"`."""


def printable(name: str) -> str:
    """A name from a file as one short line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in name[:MAX_NAME]).strip()


def listed(names: Iterable[str], most: int = 20) -> str:
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def for_spreadsheet(text: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    text = printable(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
