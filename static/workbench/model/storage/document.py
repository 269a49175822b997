"""The open scene, with its undo history, its saved record and its address.

Undo belongs to one map, and to one line of its revisions: it never reaches another map, nor
behind work that another tab did. A scene becomes a saved map at its first edit.
"""

import json
from dataclasses import asdict, replace

from pathcore import Grid, InputError
from pathcore.formats import link
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_PAGE_SIDE
from workbench.model.editing.editor import check_limits
from workbench.model.storage import drafts
from workbench.model.storage.address import LOCAL, MAX_FRAGMENT, Address, AddressBar
from workbench.model.storage.history import History
from workbench.model.storage.map_store import MapStore
from workbench.model.storage.settings import SetAside, carried
from workbench.model.storage.store import Record, Storage, Store, new_id

HISTORIES_KEPT = 5  # of maps that the tab has left, in case it comes back


class Document:
    def __init__(self, storage: Storage, address_bar: AddressBar) -> None:
        self.maps, self.code = MapStore(storage), Store(storage, drafts.PREFIX)
        self.address_bar = address_bar
        self.scene = Scene(Grid(1, 1))
        self.id = self.link = ""  # `link` is the scene as last committed
        self._revision = ""  # of the saved map that the scene shows; empty until it is saved
        self._step_link = ""  # stays in the address, for a reload, until something changes
        self._bookmark = ""
        self._history = History()
        self._left: dict[tuple[str, str], History] = {}  # by id and revision
        self._backup_id = ""  # of a saved map that has all that was painted on this one
        self.set_aside = SetAside()
        self._opened_as = self._copy_news = ""

    @property
    def is_saved_map(self) -> bool:
        return bool(self._revision)

    @property
    def has_unsaved_work(self) -> bool:
        """Whether closing the tab would lose something, of this map or any other."""
        return bool(self.maps.held or self.code.held)

    @property
    def can_undo(self) -> bool:
        return bool(self._history.past)

    @property
    def can_redo(self) -> bool:
        return bool(self._history.future)

    # Turning to another scene

    def open(self, scene: Scene, id: str = "", revision: str = "", new_entry: bool = True) -> None:
        """The scene that was open stays as it was saved. Back returns to it."""
        check_limits(scene)
        encoded = link.encode(replace(scene, step=None))
        self._step_link = "" if scene.step is None else link.encode(scene)
        scene.step = None
        if self._revision:
            self._left[self.id, self._revision] = self._history
        self._history = self._left.pop((id, revision), History())
        self._left = dict(list(self._left.items())[-HISTORIES_KEPT:])
        self.scene, self.link, self.id, self._revision = scene, encoded, id or new_id(), revision
        self._opened_as, saved = scene.title, self.maps.get(id) if revision else None
        self._backup_id, self.set_aside = "", SetAside(saved.set_aside if saved else "")
        self._leave_spare()
        self.show_address(new_entry)

    def adopt(self, scene: Scene) -> None:
        """Open a bare map, with the settings of the one that was open."""
        check_limits(scene)
        set_aside = self.set_aside
        self.open(carried(self.scene, scene, set_aside))
        self.set_aside = set_aside

    def keep(self) -> None:
        """Save a scene that was only opened, unless the very same is saved already."""
        twin = self._twin()
        if twin and twin.name == name_of(self.scene):
            self.id, self._revision = twin.id, twin.revision
        else:
            self._save()
        self.show_address()

    def _twin(self) -> Record | None:
        others = (saved for saved in self.maps.all() if saved.id != self.id)
        return next((saved for saved in others if saved.text == self.link), None)

    def locate(self, address: Address) -> tuple[Scene, str, str]:
        """The scene that an address stands for, with its id and revision if it is a saved map.

        A saved map opens at its newest revision, however old the address is.
        """
        id = address.id or address.fragment.removeprefix(LOCAL)
        saved = self.maps.get(id)
        if saved and address.revision == saved.revision:
            return decode(address.link), saved.id, saved.revision
        if saved and (address.revision or address.link in ("", saved.text)):
            return scene_of(saved), saved.id, saved.revision
        if address.link or not address.fragment.startswith(LOCAL):
            return decode(address.link or address.fragment), "" if saved else address.id, ""
        if spare := self.maps.spare(id):
            return decode(spare), id, ""
        raise InputError(
            "map-not-here",
            "This address names a map that was too large for a link, and that is not saved in "
            "this browser. Ask for the scene file instead.",
        )

    # Changing it

    def commit(self, is_edit: bool = True, is_undoable: bool = True) -> None:
        """Record the scene as it now stands. A change of settings is not an edit."""
        check_limits(self.scene)
        encoded = link.encode(self.scene)
        if encoded == self.link:
            return
        if is_edit and is_undoable:
            self._history.remember(self.link)
        self.link, self._step_link = encoded, ""
        if is_edit:
            self._save(self._is_namesake())
        elif self._revision:
            self._amend()
        else:
            self._leave_spare()
        self.show_address()

    def reshape(self, scene: Scene, keep_old: bool) -> Record | None:
        """Put another map in the open one's place, as one edit.

        Undo does not outlast the tab, so with `keep_old` the old one is also saved apart.
        """
        check_limits(scene)
        old, scene = self._record(), self._successor(scene)
        if link.encode(scene) == self.link:
            return None
        backup, backup_id = None, self._backup_id
        if keep_old and self._revision and not self.maps.get(backup_id):
            backup = self._twin() or self.maps.save(self.maps.as_copy(old, "earlier"))
        self.scene = scene
        self.commit()
        self._backup_id = backup.id if backup else backup_id
        return backup

    def revert(self) -> None:
        """Drop whatever was changed since the last commit."""
        self._restore(decode(self.link))

    def travel(self, forward: bool) -> bool:
        """Undo or redo. It is for the map, and leaves the settings, name and caption alone."""
        if not (state := self._history.travel(self.link, forward)):
            return False
        self._restore(self._successor(decode(state)))
        self.commit(is_undoable=False)
        return True

    def _successor(self, scene: Scene) -> Scene:
        """Another state of this map, with the present name, caption and settings."""
        now = self.scene
        scene = replace(scene, title=now.title, caption=now.caption, lesson=now.lesson)
        return carried(now, replace(scene, view=now.view), self.set_aside)

    def _restore(self, scene: Scene) -> None:
        grid = self.scene.grid
        if (scene.grid.bounds, scene.grid.tiling) == (grid.bounds, grid.tiling):
            grid.copy_from(scene.grid)  # so that the worker repairs its tables, and keeps them
            scene.world = grid
        self.scene = scene

    # Saving it

    def delete(self, id: str) -> None:
        """Delete a saved map. If it is the open one, it stays on screen as a link's scene would."""
        self.maps.delete(id)
        self.code.retry()
        if id == self.id:
            self.id, self._revision = new_id(), ""
        self.show_address()

    def take_copy_news(self) -> str:
        """What to tell the user, if the map has become a copy since this was last asked."""
        news, self._copy_news = self._copy_news, ""
        return news

    def _record(self) -> Record:
        name, set_aside = name_of(self.scene), self.set_aside.text
        return Record(self.id, name, self.link, self._revision, set_aside=set_aside)

    def _is_namesake(self) -> bool:
        """Whether a first save would add a second map of this name, as from a link to one's own."""
        title = self.scene.title
        if self._revision or not title or title != self._opened_as:
            return False
        return any(saved.name == title for saved in self.maps.all())

    def _save(self, is_namesake: bool = False) -> None:
        record = self._record()
        saved = self.maps.save(self.maps.as_copy(record, "copy") if is_namesake else record)
        self.id, self._revision, self._backup_id = saved.id, saved.revision, ""
        if saved.id != record.id:
            self.scene.title = saved.name
            self.link = link.encode(self.scene)
            self._amend()
            why = (
                "You have a map of this name" if is_namesake else "Another tab has changed this map"
            )
            if not (is_namesake and self.scene.lesson):  # a lesson is meant to be done again
                self._copy_news = (
                    f"{why}, so your version is saved as a copy, “{saved.name}”. "
                    "Both are under Open."
                )

    def _amend(self) -> None:
        self.maps.amend(self.id, self._revision, self.link, self.set_aside.text)

    def _leave_spare(self) -> None:
        if len(self.link) > MAX_FRAGMENT and not self._revision:
            self.maps.leave_spare(self.id, self.link)

    # The address

    def show_address(self, is_new_entry: bool = False) -> None:
        shown = self._step_link or self.link
        fragment = shown if len(shown) <= MAX_FRAGMENT else LOCAL + self.id
        held = [[*map(asdict, store.held.values())] for store in (self.maps, self.code)]
        left = self.id, shown, self._revision, json.dumps(held), self._bookmark
        self.address_bar.show(Address(fragment, *left), is_new_entry)

    def set_bookmark(self, bookmark: str) -> None:
        if bookmark != self._bookmark:
            self._bookmark = bookmark
            self.show_address()

    def recover(self, address: Address) -> None:
        """After a reload, take back the work that only this tab has."""
        if address.held:
            for store, held in zip((self.maps, self.code), json.loads(address.held), strict=True):
                store.hold(Record(**fields) for fields in held)


def name_of(scene: Scene) -> str:
    return scene.title or "Untitled"


def decode(text: str) -> Scene:
    return link.decode(text, max_side=MAX_PAGE_SIDE)


def scene_of(saved: Record) -> Scene:
    scene = decode(saved.text)
    if saved.name != name_of(scene):  # a copy is named by the store
        scene.title = saved.name
    return scene
