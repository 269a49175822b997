"""The open scene, with its undo history, its saved copy and its address.

A state of the scene is its link, which is small and exact, so one encoding serves all three.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pathcore import Grid, InputError
from pathcore.formats import link
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_PAGE_SIDE
from workbench.model.editing.editor import check_limits
from workbench.model.storage.remaking import with_settings_of
from workbench.model.storage.scene_store import SceneStore, StorageError, new_id

MAX_FRAGMENT = 8000
LOCAL = "local="
UNDO_STEPS = 200
UNDO_CHARACTERS = 30_000_000


@dataclass(frozen=True)
class State:
    """A scene as it stood. The browser keeps one with each entry of the tab's history."""

    id: str
    link: str
    lineage: str = ""  # shared by scenes that were remade from one another

    @property
    def fragment(self) -> str:
        return self.link if len(self.link) <= MAX_FRAGMENT else LOCAL + self.id


class Document:
    def __init__(self, store: SceneStore, show_address: Callable[[State, bool], None]) -> None:
        """`show_address(state, is_new_entry)` puts the state in the address bar."""
        self.store, self._show_address = store, show_address
        self.scene = Scene(Grid(1, 1))
        self.state = State("", "")
        self.unsaved: set[str] = set()  # scenes painted in this tab that the browser would not save
        self._past: list[State] = []
        self._future: list[State] = []

    @property
    def is_at_risk(self) -> bool:
        return self.state.id in self.unsaved

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def locate(self, fragment: str, remembered: State | None) -> tuple[Scene, str | None]:
        """The scene that an address stands for, and its id if it is the user's own."""
        if remembered and remembered.fragment == fragment:
            return decode(remembered.link), remembered.id
        if not fragment.startswith(LOCAL):
            return decode(fragment), None
        if saved := self.store.get(fragment.removeprefix(LOCAL)):
            return decode(saved.link), saved.id
        raise InputError(
            "This address names a map saved in another browser: it was too large for a link. "
            "Ask for the scene file instead."
        )

    def open(
        self,
        scene: Scene,
        id: str | None = None,
        keep: bool = False,
        new_entry: bool = True,
        is_remake: bool = False,
    ) -> None:
        """Turn to another scene. The old one stays saved, and Undo or Back returns to it.

        Without an `id` it is not saved until it is edited, unless `keep` says so.
        """
        check_limits(scene)
        scene.step = None
        lineage = self.state.lineage if is_remake else new_id()
        state = State(id or new_id(), link.encode(scene), lineage)
        if self.state.id:
            self._remember()
        self.scene, self.state = scene, state
        self.store.note_opened(state.id, state.link)
        if id is None and (keep or state.fragment != state.link):
            self._save(painted=False)
        self._show_address(self.state, new_entry)

    def commit(self, is_edit: bool = True) -> None:
        """Record the scene as it now stands. A change of settings is not an edit to undo."""
        check_limits(self.scene)
        encoded = link.encode(self.scene)
        if encoded != self.state.link:
            if is_edit:
                self._remember()
            self.state = replace(self.state, link=encoded)
            self._publish(painted=is_edit)

    def revert(self) -> None:
        """Drop whatever was changed since the last commit."""
        self._restore(self.state)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def show_address(self) -> None:
        self._show_address(self.state, False)

    def _travel(self, source: list[State], other: list[State]) -> None:
        if source:
            other.append(self.state)
            self._restore(source.pop())
            self._publish(painted=False)

    def _restore(self, state: State) -> None:
        scene, old = decode(state.link), self.scene
        same_shape = (scene.grid.bounds, scene.grid.tiling) == (old.grid.bounds, old.grid.tiling)
        if same_shape:
            old.grid.copy_from(scene.grid)
            scene.grid = old.grid
        if state.lineage == self.state.lineage:  # Undo is for the map, and not for the settings
            scene = with_settings_of(old, replace(scene, view=old.view))
        self.scene, self.state = scene, replace(state, link=link.encode(scene))

    def _remember(self) -> None:
        self._past = [*self._past[1 - UNDO_STEPS :], self.state]
        while sum(len(state.link) for state in self._past[1:]) > UNDO_CHARACTERS:
            del self._past[0]
        self._future.clear()

    def _publish(self, painted: bool) -> None:
        state = self.state
        if painted or self.is_at_risk or state.fragment != state.link or self.store.get(state.id):
            self._save(painted or self.is_at_risk)
        self.show_address()

    def _save(self, painted: bool) -> None:
        grid, old_id = self.scene.grid, self.state.id
        title = f"{self.scene.title or 'Untitled'} · {grid.width} × {grid.height}"
        try:
            id = self.store.save(old_id, self.state.link, title, painted)
        except StorageError:
            self.unsaved |= {old_id} if painted else set()
            return
        self.unsaved.discard(old_id)
        self.state = replace(self.state, id=id)
        for states in (self._past, self._future):
            states[:] = [replace(s, id=id) if s.id == old_id else s for s in states]


def decode(text: str) -> Scene:
    return link.decode(text, max_side=MAX_PAGE_SIDE)
