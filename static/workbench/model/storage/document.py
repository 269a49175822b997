"""The open scene, with its undo history, its saved record and its address.

`change` is the one way to change it. Undo belongs to one map, and to one line of its revisions: it
never reaches another map, nor behind work that another tab did. A scene becomes a saved map at its
first edit.
"""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from pathcore import Graph, InputError
from pathcore.formats import link
from pathcore.formats.notes import Caution
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_PAGE_SIDE
from workbench.model.changes import Changes
from workbench.model.notice import Notices
from workbench.model.search.errors import worded
from workbench.model.search.panes import Panes
from workbench.model.storage import drafts
from workbench.model.storage.address import LOCAL, MAX_FRAGMENT, Address, AddressBar
from workbench.model.storage.history import History
from workbench.model.storage.map_store import MapStore
from workbench.model.storage.store import Record, Storage, Store, new_id

HISTORIES_KEPT = 5  # of maps that the tab has left, in case it comes back
LONGEST_PICTURED = 300_000  # characters of a link: a city's takes seconds to read

# A scene's fields. Settings outlast its world, and are no work. Words are work that Undo leaves
# alone. All the rest are edits.
SETTINGS = {"algorithm", "options", "panes", "mode", "show_field", "fog", "view", "lesson"}
SETTINGS |= {"show_axes", "show_tree", "predict", "step", "notes"}
WORDS = {"title", "caption"}
# Of each of a scene's lists: every edit redraws them all, on the main thread.
LIMITS = {"more_goals": 1000, "waypoints": 1000, "units": 200, "guards": 50}
LIMITS |= {"blocked": 20_000, "extra_costs": 20_000}


class Change(NamedTuple):
    fields: set[str]  # that differ from when the listeners were last told
    is_new_world: bool = False  # and not just an edit of the one before
    is_opened: bool = False  # another scene altogether

    @property
    def is_edit(self) -> bool:
        return bool(self.fields - SETTINGS - WORDS)


class Document:
    def __init__(
        self, storage: Storage, address_bar: AddressBar, changes: Changes, notices: Notices
    ) -> None:
        self.maps, self.code = MapStore(storage), Store(storage, drafts.PREFIX)
        self.address_bar, self._changes, self._notices = address_bar, changes, notices
        self.listeners: list[Callable[[Change], None]] = []
        self.scene = Scene(Graph())
        self.panes = Panes(self.scene, self.change)
        self.stroke = 0  # the number of the drag under way, whose changes are all one edit
        self.id = self.link = ""  # `link` is the scene as last committed
        self._told: dict[str, Any] = {}  # the scene as the listeners last saw it
        self._uncommitted: set[str] = set()  # fields
        self._strokes = 0
        self._revision = ""  # of the saved map that the scene shows; empty until it is saved
        self._step_link = ""  # stays in the address, for a reload, until something changes
        self._bookmark = ""
        self._history = History()
        self._left: dict[tuple[str, str], History] = {}  # by id and revision
        self._backup_id = ""  # of a saved map that has all that was painted on this one
        self._opened_as = ""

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
        """Turn to a scene with settings of its own. The one that was open stays as it was saved,
        and Back returns to it. The new one is saved once it is edited, or by `keep`."""
        encoded, saved = _encoded(replace(scene, step=None)), self.maps.get(id)
        self.panes.open(scene, saved.set_aside if saved and revision else "")
        self._turn_to(scene, encoded, id, revision, new_entry)

    def open_saved(self, id: str) -> None:
        if not (saved := self.maps.get(id)):
            raise InputError("map-deleted", "That map has been deleted in another tab.")
        self.open(scene_of(saved), saved.id, saved.revision)

    def adopt(self, scene: Scene) -> None:
        """Turn to a bare world, to be searched in the way that the open one is."""
        _check_limits(scene)
        if type(scene.world) is type(self.scene.world):
            shown = ("mode", "show_field", "fog", "show_axes", "show_tree")
            scene = replace(scene, **{name: getattr(self.scene, name) for name in shown})
        self.panes.take_prices_from(scene)
        self.panes.follow(scene)
        scene = replace(scene, **self.panes.settings)
        self._turn_to(scene, _encoded(scene))

    def _turn_to(
        self, scene: Scene, encoded: str, id: str = "", revision: str = "", new_entry: bool = True
    ) -> None:
        self._step_link = "" if scene.step is None else link.encode(scene)
        if self._revision:
            self._left[self.id, self._revision] = self._history
        self._history = self._left.pop((id, revision), History())
        self._left = dict(list(self._left.items())[-HISTORIES_KEPT:])
        self.scene, self.link, self.id, self._revision = scene, encoded, id or new_id(), revision
        self._opened_as, self._backup_id, self.stroke = scene.title, "", 0
        self._leave_spare()
        self.show_address(new_entry)
        self._tell(is_opened=True)
        scene.step, self._uncommitted = None, set()

    def keep(self) -> None:
        """Save a scene that was only opened. If the very same is saved already, that will do."""
        twin = self._twin()
        if twin and twin.name == name_of(self.scene):
            self.id, self._revision = twin.id, twin.revision
        else:
            self._save(self._is_namesake())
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

    def change(self, is_final: bool = True, **fields: Any) -> None:
        """Set some of the scene's fields, and take in any edit of its world or its panes.

        The listeners hear what differs. Unless more is to come, the scene is then saved.
        """
        for name, value in fields.items():
            setattr(self.scene, name, value)
        self._tell()
        if is_final and not self.stroke:
            self._commit(is_undoable=True)

    def begin_stroke(self) -> None:
        self.stroke = self._strokes = self._strokes + 1

    def end_stroke(self, is_kept: bool = True) -> None:
        self.stroke = 0
        if is_kept:
            self._commit(is_undoable=True)
        else:
            self._revert()

    def reshape(self, scene: Scene, keep_old: bool = True) -> None:
        """Put another world in the open one's place, as one edit.

        Undo does not outlast the tab, so with `keep_old` the old one is first saved apart.
        """
        if _encoded(self._with_settings(scene)) == self.link:
            return
        backup, backup_id = None, self._backup_id
        if keep_old and not self.maps.get(backup_id):
            copy = replace(self.maps.as_copy(self._record(), "earlier"), backup_of=self.id)
            backup = self._twin() or self.maps.save(copy)
        self._put(scene)
        if backup and backup.id in self.maps.held:
            self._notices.say(
                f"The browser has no room for a copy, so “{backup.name}” and this change are kept "
                "in this tab only. Nothing that was saved has been overwritten.",
                is_error=True,
            )
        elif backup:
            text = f"The map as it was is saved as “{backup.name}”. Undo also brings it back."
            self._notices.say(text)
        self._commit(is_undoable=True)
        self._backup_id = backup.id if backup else backup_id

    def undo(self, is_redo: bool = False) -> None:
        if state := self._history.step(self.link, is_redo):
            self._notices.say("")
            self._put(self._in_place(state))
            self._commit(is_undoable=False)

    def _revert(self) -> None:
        """Drop whatever was edited since the last commit."""
        if self._uncommitted:
            self._put(self._in_place(self.link))
            self._uncommitted = set()

    def _in_place(self, state: str) -> Scene:
        """A link's scene. The open world is made like its own, so that searches can be repaired."""
        scene = decode(state, like=self.scene)
        if not (world := self.scene.world).can_copy_from(scene.world):
            return scene
        world.copy_from(scene.world)
        return replace(scene, world=world, notes=[])

    def _with_settings(self, scene: Scene) -> Scene:
        kept = (SETTINGS | WORDS) - {"notes"}
        return replace(scene, **{name: getattr(self.scene, name) for name in kept})

    def _put(self, scene: Scene) -> None:
        self.panes.take_prices_from(scene)
        self.scene = self._with_settings(scene)
        self._tell()

    def _tell(self, is_opened: bool = False) -> None:
        scene, before = self.scene, self._told
        self.panes.follow(scene)
        vars(scene).update(self.panes.settings)
        notes, scene.notes = scene.notes, []
        self._told = now = vars(scene) | {"world": (scene.world, scene.world.version)}
        fields = {name for name, value in now.items() if is_opened or value != before[name]}
        is_new_world = is_opened or scene.world is not before["world"][0]
        self._uncommitted |= fields
        for listener in self.listeners:
            listener(Change(fields, is_new_world, is_opened))
        self._changes.touch("map", "marks")
        if is_new_world:
            self._changes.touch("scene", "opened")
        if notes:
            has_caution = any(isinstance(note, Caution) for note in notes)
            self._notices.say(" ".join(map(worded, notes)), is_error=has_caution)

    def _commit(self, is_undoable: bool) -> None:
        self._changes.touch("scene")
        try:
            encoded = _encoded(self.scene) if self._uncommitted else self.link
        except InputError:  # what cannot be saved is not kept
            self._revert()
            raise
        work, self._uncommitted = self._uncommitted - SETTINGS, set()
        if encoded == self.link:
            return
        if work - WORDS and is_undoable:
            self._history.remember(self.link)
        self.link, self._step_link = encoded, ""
        if work:
            self._save(self._is_namesake())
        elif self._revision:
            self._amend()
        else:
            self._leave_spare()
        self.show_address()

    # Saving it

    def delete(self, id: str) -> None:
        """Delete a saved map. If it is the open one, it stays on screen as a link's scene would."""
        self.maps.delete(id)
        self.code.retry()
        if id == self.id:
            self.id, self._revision = new_id(), ""
        self.show_address()
        self._changes.touch("scene")

    def _record(self) -> Record:
        name, set_aside = name_of(self.scene), self.panes.set_aside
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
            self.scene.title = self._told["title"] = saved.name
            self.link = link.encode(self.scene)
            self._amend()
            why = (
                "You have a map of this name" if is_namesake else "Another tab has changed this map"
            )
            if not (is_namesake and self.scene.lesson):  # a lesson is meant to be done again
                self._notices.say(
                    f"{why}, so your version is saved as a copy, “{saved.name}”. "
                    "Both are under Open."
                )

    def _amend(self) -> None:
        self.maps.amend(self.id, self._revision, self.link, self.panes.set_aside)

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


def _encoded(scene: Scene) -> str:
    _check_limits(scene)
    return link.encode(scene)


def _check_limits(scene: Scene) -> None:
    for name, limit in LIMITS.items():
        if (count := len(getattr(scene, name))) > limit:
            raise InputError(
                "too-many-for-page",
                "That makes {count:,} in the scene's {what}, and the page's limit is {limit:,}. "
                "The library takes more.",
                count=count,
                what=name.replace("_", " "),
                limit=limit,
            )


def name_of(scene: Scene) -> str:
    return scene.title or "Untitled"


def decode(text: str, like: Scene | None = None) -> Scene:
    return link.decode(text, MAX_PAGE_SIDE, like)


def scene_of(saved: Record) -> Scene:
    scene = decode(saved.text)
    if saved.name != name_of(scene):  # a copy is named by the store
        scene.title = saved.name
    return scene
