"""A file as a reader gets it, with the way to the files that it refers to."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any

from pathcore.formats.guarded import as_text

# References to a project, which a level does not name: the one that is nearest to it.
TILED_PROJECT, LDTK_PROJECT = "*.tiled-project", "*.ldtk"

# Gives a file that the one being read refers to, or None if there is none.
Neighbours = Callable[[str], bytes | None]


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    neighbours: Neighbours = lambda _: None
    decoded: Callable[[str], Any] = lambda _: None  # a picture's `rgba[y, x, 4]`, by its name

    @cached_property
    def text(self) -> str:
        return as_text(self.data)


def is_local(reference: str) -> bool:
    """Whether one file's name for another is neither a URL nor a network share."""
    return not re.match(r"\s*([a-z][a-z0-9+.-]+:|[\\/]{2})", reference, re.IGNORECASE)


def last_name(path: str) -> str:
    """Files dropped on a page come without their folders, so only this much of a name counts."""
    return PureWindowsPath(path).name.lower()


def is_named_by(reference: str, name: str) -> bool:
    if reference in (TILED_PROJECT, LDTK_PROJECT):
        return last_name(name).endswith(reference[1:])
    return last_name(name) == last_name(reference)


def among(siblings: Mapping[str, Any]) -> Callable[[str], Any]:
    """Look a reference up among files that came together. Of two that fit, the later counts."""
    return lambda reference: next(
        (siblings[name] for name in reversed(list(siblings)) if is_named_by(reference, name)), None
    )
