"""What a reader tells the user about a file, beside the map itself."""

from pathcore.errors import InputError, Message

MAX_NAME = 200


class Caution(Message):
    """A note in `Scene.notes` that the user must not miss."""


class MapWarning(UserWarning):
    """How `load` raises each Caution."""


class UndecidedError(InputError):
    """The file does not settle the map.

    `fields["undecided"]` lists the keys in doubt, and `fields["mapping"]` is a guess.
    """


def printable(name: str) -> str:
    """A name from a file as one short line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in name[:MAX_NAME]).strip()
