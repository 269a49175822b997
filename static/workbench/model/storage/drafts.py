"""Typed code, saved by the same rules as maps."""

from collections.abc import Callable

from workbench.model.storage.store import Record, Store, new_id

PREFIX = "pathcore.code."

Draft = Record


class Drafts:
    def __init__(self, store: Store, on_change: Callable[[], None]) -> None:
        self._store, self._on_change = store, on_change
        self._seen: dict[str, str] = {}  # the revision of each that this tab is working from

    def all(self) -> list[Draft]:
        """Newest first."""
        drafts = self._store.all()
        self._seen = {draft.id: draft.revision for draft in drafts} | self._seen
        return drafts

    def get(self, id: str) -> Draft | None:
        """The draft to go on from. A later `save` replaces this revision of it, and no other."""
        if draft := self._store.get(id):
            self._seen[id] = draft.revision
        return draft

    def save(self, id: str | None, name: str, text: str) -> str:
        """Gives the id used: a new one if another tab has changed the draft meanwhile."""
        id = id or new_id()
        saved = self._store.save(Record(id, name, text, replaces=self._seen.get(id, "")))
        self._seen[saved.id] = saved.revision
        self._on_change()
        return saved.id

    def delete(self, id: str) -> None:
        self._store.delete(id)
        self._on_change()
