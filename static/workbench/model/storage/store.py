"""Work saved in the browser, which several tabs may share. Nothing here deletes unasked.

Each save names the revision that it replaces. If another tab got there first, it becomes a copy.
If the browser refuses it, the tab holds it and tries again with every later save. Nothing is
overwritten while a backup of it is held.
"""

import json
import os
import re
import time
from collections.abc import Iterable, MutableMapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import count

VERSION = 2

Storage = MutableMapping[str, str]


class StorageError(Exception):
    """The browser's storage is full or forbidden."""


def new_id() -> str:
    return os.urandom(6).hex()


@dataclass(frozen=True)
class Record:
    id: str
    name: str
    text: str  # a map's link, or typed code
    replaces: str = ""  # the revision that this one was made from
    revision: str = field(default_factory=new_id)
    time: float = field(default_factory=time.time)
    set_aside: str = ""  # of a map: options that do not apply to it as it stands
    backup_of: str = ""  # the id of the record that must wait for this one. It is not stored.


class Store:
    def __init__(self, storage: Storage, prefix: str) -> None:
        self._storage, self._prefix = storage, prefix
        self.held: dict[str, Record] = {}  # what the browser would not take, by id

    def get(self, id: str) -> Record | None:
        return self.held.get(id) or self._read(id)

    def all(self) -> list[Record]:
        """Newest first."""
        records = map(self.get, {*self._stored_ids(), *self.held})
        return sorted(filter(None, records), key=lambda record: -record.time)

    def save(self, record: Record) -> Record:
        """Gives the record as saved, which has a new id and name if it had to be a copy."""
        earlier = self.held.get(record.id)
        if earlier and earlier.revision == record.replaces:
            record = replace(record, replaces=self.held.pop(record.id).replaces)
        if self._would_overwrite(record):
            record = self.as_copy(record, "copy")
        if self._try_to_write(record):
            self.retry()
        else:
            self.held[record.id] = record
        return record

    def amend(self, id: str, revision: str, text: str, set_aside: str) -> None:
        """Note a change that is no work, such as of algorithm, if this revision still stands."""
        if (record := self.get(id)) and record.revision == revision:
            record = replace(record, text=text, set_aside=set_aside, time=time.time())
            if id in self.held:
                self.held[id] = record
            else:
                self._try_to_write(record)

    def delete(self, id: str) -> None:
        """What is stored goes too, unless another tab has changed it under what this one holds."""
        held, stored = self.held.pop(id, None), self._read(id)
        if not (held and stored and stored.revision not in (held.replaces, held.revision)):
            self._erase(id)
        self.retry()

    def hold(self, records: Iterable[Record]) -> None:
        """Take back what this tab held before a reload."""
        self.held |= {record.id: record for record in records}
        self.retry()

    def retry(self) -> None:
        for id, record in sorted(self.held.items(), key=lambda item: not item[1].backup_of):
            del self.held[id]
            is_copy = self._would_overwrite(record)
            if not self._try_to_write(self.as_copy(record, "copy") if is_copy else record):
                self.held[id] = record

    def as_copy(self, record: Record, word: str) -> Record:
        """Under a new id, and a name such as "Castle (copy 2)" that no other record has."""
        stem = re.sub(rf" \({word}( \d+)?\)$", "", record.name)
        taken = {other.name for other in self.all()}
        names = (f"{stem} ({word}{f' {n}' if n > 1 else ''})" for n in count(1))
        name = next(name for name in names if name not in taken)
        return replace(record, id=new_id(), name=name, replaces="")

    def _would_overwrite(self, record: Record) -> bool:
        if current := self.get(record.id):
            return current.revision not in (record.replaces, record.revision)
        return self._prefix + record.id in self._storage  # as a newer pathcore may have left it

    def _stored_ids(self) -> list[str]:
        prefix = self._prefix
        return [key.removeprefix(prefix) for key in self._storage if key.startswith(prefix)]

    def _read(self, id: str) -> Record | None:
        try:
            entry = json.loads(self._storage[self._prefix + id])
            return Record(**entry) if entry.pop("version") == VERSION else None
        except (KeyError, ValueError, TypeError, AttributeError):
            return None

    def _try_to_write(self, record: Record) -> bool:
        if any(other.backup_of == record.id for other in self.held.values()):
            return False
        entry = {"version": VERSION} | asdict(record)
        del entry["backup_of"]
        with suppress(StorageError):
            self._storage[self._prefix + record.id] = json.dumps(entry)
            return True
        return False

    def _erase(self, id: str) -> None:
        self._storage.pop(self._prefix + id, None)
