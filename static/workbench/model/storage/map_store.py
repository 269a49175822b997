"""The saved maps, among them those that version 1 of the autosave left."""

import json
import zlib
from contextlib import suppress

from workbench.model.storage.store import Record, Storage, StorageError, Store

PREFIX = "pathcore.map."
VERSION_1_PREFIX = "pathcore.scene."  # apart, as a version 1 page would overwrite newer entries
SPARE_KEY = "pathcore.spare"  # it is nobody's work, and gives way when the storage is full


class MapStore(Store):
    """A version 1 entry is moved as soon as there is room, and until then is read where it is."""

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, PREFIX)
        for id in self._version_1_ids():
            if old := self._read_version_1(id):
                moved = self.as_copy(old, "copy") if self._would_overwrite(old) else old
                if self._try_to_write(moved):
                    storage.pop(VERSION_1_PREFIX + id, None)

    def leave_spare(self, id: str, link: str) -> None:
        """For other tabs to find: the last unsaved map that was too large for its address."""
        with suppress(StorageError):
            self._storage[SPARE_KEY] = f"{id} {link}"

    def spare(self, id: str) -> str:
        """That map's link, if this is its id."""
        left_id, _, link = self._storage.get(SPARE_KEY, "").partition(" ")
        return link if left_id == id else ""

    def _version_1_ids(self) -> list[str]:
        prefix = VERSION_1_PREFIX
        return [key.removeprefix(prefix) for key in self._storage if key.startswith(prefix)]

    def _read_version_1(self, id: str) -> Record | None:
        try:
            entry = json.loads(self._storage[VERSION_1_PREFIX + id])
            name = entry["title"].rpartition(" · ")[0]  # the map's size followed it
            revision = f"{zlib.crc32(entry['link'].encode()):08x}"
            record = Record(id, name, entry["link"], "", revision, float(entry["time"]))
            return record if entry["version"] == 1 else None
        except (KeyError, ValueError, TypeError, AttributeError):
            return None

    def _stored_ids(self) -> list[str]:
        return super()._stored_ids() + self._version_1_ids()

    def _read(self, id: str) -> Record | None:
        return super()._read(id) or self._read_version_1(id)

    def _try_to_write(self, record: Record) -> bool:
        old = self._read_version_1(record.id)
        is_written = super()._try_to_write(record)
        if is_written and old and old.revision in (record.replaces, record.revision):
            del self._storage[VERSION_1_PREFIX + record.id]
        return is_written

    def _erase(self, id: str) -> None:
        self._storage.pop((PREFIX if PREFIX + id in self._storage else VERSION_1_PREFIX) + id, None)
