"""The scenes saved in this browser, each under an id. Several tabs may use it at once."""

import json
import os
import time
from collections.abc import MutableMapping
from contextlib import suppress
from dataclasses import asdict, dataclass

PREFIX = "pathcore.scene."
VERSION = 1
UNPAINTED_KEPT = 6  # opened or generated maps; a painted one stays until the user deletes it


class StorageError(Exception):
    """The browser's storage is full or forbidden."""


@dataclass(frozen=True)
class Saved:
    id: str
    link: str
    title: str
    painted: bool
    time: float


def new_id() -> str:
    return os.urandom(6).hex()


class SceneStore:
    def __init__(self, storage: MutableMapping[str, str]) -> None:
        self._storage = storage
        self._last_seen: dict[str, str] = {}  # by this tab

    def get(self, id: str) -> Saved | None:
        try:
            entry = json.loads(self._storage[PREFIX + id])
            return Saved(**entry) if entry.pop("version") == VERSION else None
        except (KeyError, ValueError, TypeError, AttributeError):
            return None

    def recent(self) -> list[Saved]:
        """Newest first."""
        ids = [key.removeprefix(PREFIX) for key in self._storage if key.startswith(PREFIX)]
        return sorted(filter(None, map(self.get, ids)), key=lambda saved: -saved.time)

    def note_opened(self, id: str, link: str) -> None:
        self._last_seen[id] = link

    def save(self, id: str, link: str, title: str, painted: bool) -> str:
        """Save, and give the id used: a new one if another tab has changed this scene."""
        if stored := self.get(id):
            painted |= stored.painted
            if stored.link not in (link, self._last_seen.get(id)):
                id = new_id()
        entry = json.dumps(
            {"version": VERSION} | asdict(Saved(id, link, title, painted, time.time()))
        )
        if stored is None:
            self._drop_unpainted(keep=UNPAINTED_KEPT)
        try:
            self._storage[PREFIX + id] = entry
        except StorageError:
            self._drop_unpainted(keep=0)
            self._storage[PREFIX + id] = entry
        self._last_seen[id] = link
        return id

    def delete(self, id: str) -> None:
        with suppress(KeyError):
            del self._storage[PREFIX + id]

    def _drop_unpainted(self, keep: int) -> None:
        for saved in [saved for saved in self.recent() if not saved.painted][keep:]:
            self.delete(saved.id)
