"""The open scene, and what changing it sets in motion in the model's other parts.

Views read the parts and call their methods. `take_changes` tells them what to redraw.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pathcore import InputError
from pathcore.formats.notes import Caution
from pathcore.formats.scene import Mode, Scene
from workbench.model.code.state import CodeState
from workbench.model.editing import remaking
from workbench.model.editing.tools import Tools
from workbench.model.notice import UNSAVED_WARNING, Notice, Offer
from workbench.model.search.errors import worded
from workbench.model.search.panes import Panes
from workbench.model.search.playback import END
from workbench.model.search.searches import Searches
from workbench.model.search.solver import Worker
from workbench.model.storage.address import MAX_FRAGMENT, Address
from workbench.model.storage.document import Document, scene_of
from workbench.model.storage.drafts import Drafts
from workbench.model.tactics.state import TacticsState
from workbench.model.topics import Topic


class Session:
    def __init__(self, document: Document, worker: Worker, reduced_motion: bool = False) -> None:
        self.reduced_motion = reduced_motion  # nothing moves unless the user asks
        self.notice = Notice()
        self._changed: set[Topic] = set()
        self._is_warning_dismissed = False

        self.document = document
        self.drafts = Drafts(document.code, self._note_saving)
        self.tools = Tools(self.touch)
        self.code = CodeState(self)
        self.panes = Panes(self)
        self.searches = Searches(self, worker)
        self.tactics = TacticsState(self)

    @property
    def scene(self) -> Scene:
        return self.document.scene

    def touch(self, *topics: Topic) -> None:
        self._changed.update(topics)

    def take_changes(self) -> set[Topic]:
        if self._changed & {"scene", "code"}:
            self.document.set_bookmark(self.code.bookmark.text)
        changed, self._changed = self._changed, set()
        return changed

    # Notices

    def say(self, text: str, is_error: bool = False, offer: Offer | None = None) -> None:
        self.show(Notice(text, is_error, offer))

    def show(self, notice: Notice) -> None:
        self.notice = notice
        self.touch("notice")

    @property
    def shown_notice(self) -> Notice:
        """While work is unsaved, the warning stands whenever there is nothing else to say."""
        is_due = self.document.has_unsaved_work and not self._is_warning_dismissed
        return UNSAVED_WARNING if is_due and not self.notice.text else self.notice

    def dismiss(self) -> None:
        self._is_warning_dismissed |= self.shown_notice is UNSAVED_WARNING
        self.say("")

    def warn_again(self) -> None:
        self._is_warning_dismissed = False
        self.say("")

    # Turning to another scene

    def start(self, example: Callable[[], Scene]) -> None:
        """Open the address's scene, or else the one last worked on, or else the example."""
        address, complaint = self.document.address_bar.read(), None
        self.document.recover(address)
        try:
            if address.fragment:
                return self.follow(address)
        except InputError as error:
            complaint = error.message
        for saved in self.document.maps.all():
            with suppress(InputError):  # it stays in the store: a newer pathcore may have saved it
                self._turn_to(scene_of(saved), saved.id, saved.revision, new_entry=False)
                break
        else:
            self._turn_to(example(), new_entry=False)
        return self.say(complaint, is_error=True) if complaint else None

    def follow(self, address: Address) -> None:
        """The tab has moved to this address: by a link, Back, Forward or a reload."""
        document = self.document
        try:
            if address.fragment:
                self._turn_to(*document.locate(address), new_entry=False)
                self.code.restore(address.bookmark)
            if len(address.fragment) > MAX_FRAGMENT:  # the address will now name a saved map
                document.keep()
        finally:
            if document.id:  # a bad link changes nothing, not even the address
                document.show_address()

    def open(self, scene: Scene, keep: bool = False, new_entry: bool = True) -> None:
        """Turn to a scene with settings of its own. It is saved once edited, or with `keep`."""
        self._turn_to(scene, new_entry=new_entry)
        if keep:
            self.document.keep()

    def open_saved(self, id: str) -> None:
        if not (saved := self.document.maps.get(id)):
            raise InputError("map-deleted", "That map has been deleted in another tab.")
        self._turn_to(scene_of(saved), saved.id, saved.revision)

    def adopt(self, scene: Scene, keep: bool = True) -> None:
        """Turn to a bare map, to be searched in the way that the open one is."""
        self.document.adopt(scene)
        if keep:
            self.document.keep()
        self._welcome(play=True)

    def _turn_to(
        self, scene: Scene, id: str = "", revision: str = "", new_entry: bool = True
    ) -> None:
        step = scene.step
        self.document.open(scene, id, revision, new_entry)
        self.panes.reset()
        self.tactics.switch_crowd(False)
        self.tools.choose("@select" if scene.mode == "tactics" else "wall")
        self._welcome(play=True)
        if step is not None:
            self.searches.playback.expect(step)

    def _welcome(self, play: bool) -> None:
        scene = self.scene
        self.tactics.deselect()
        self.searches.cancel_generating()
        self.start_over(play)
        has_caution = any(isinstance(note, Caution) for note in scene.notes)
        self.say(" ".join(map(worded, scene.notes)), is_error=has_caution)
        scene.notes = []
        self.touch("opened")

    # Changing the open scene

    def configure(self, **settings: Any) -> None:
        """Change how the scene is shown, such as its `view`. It is not an edit to undo."""
        for name, value in settings.items():
            setattr(self.scene, name, value)
        self.commit(is_edit=False)
        self.touch("map", "marks")

    def describe(self, title: str | None = None, caption: str | None = None) -> None:
        """A name or a caption is work, and is saved as such. Undo leaves both alone."""
        scene = self.scene
        scene.title = scene.title if title is None else title.strip()
        scene.caption = scene.caption if caption is None else caption.strip()
        self.commit(is_undoable=False)

    def set_mode(self, mode: Mode) -> None:
        if mode == self.scene.mode:
            return
        self.scene.mode = mode
        if mode == "compare" and not self.scene.panes:
            self.panes.add_rival()
        self.tools.suit(mode)
        self.tactics.deselect()
        self.tactics.switch_crowd(False)
        self.start_over()
        self.commit(is_edit=False)

    def start_over(self, play: bool = True) -> None:
        """Forget all that was worked out, as it is for another map or another way of searching."""
        self.searches.forget()
        self.say("")
        self.tactics.switch_crowd(self.tactics.wants_crowd)
        self.panes.keep_active_in_range()
        self.tools.point_at(None, 0)
        self.edited()
        self.searches.playback.expect(None if play and not self.reduced_motion else END)
        self.touch("scene", "tool")

    def edited(self, stroke: object = None) -> None:
        """The scene is changing, perhaps in mid-stroke: route again at once."""
        if self.scene.mode == "tactics":
            self.tactics.update(self.scene)
        self.searches.follow_edit(stroke)
        self.touch("map", "marks")

    def commit(self, is_edit: bool = True, is_undoable: bool = True) -> None:
        try:
            self.document.commit(is_edit, is_undoable)
        except InputError:  # what cannot be saved is not kept
            self.document.revert()
            self.start_over(play=False)
            raise
        self._tell_of_copy()
        self.touch("scene")

    def cancel_edit(self) -> None:
        self.document.revert()
        self.edited()

    def reshape(self, scene: Scene, keep_old: bool = True) -> None:
        """Put another map in the open one's place, as one edit. See `Document.reshape`."""
        backup = self.document.reshape(scene, keep_old)
        self._welcome(play=False)
        if backup:
            self.say(f"The map as it was is saved as “{backup.name}”. Undo also brings it back.")
        self._tell_of_copy()

    def resize(self, width: int, height: int, tiling: str) -> None:
        scene = remaking.reshaped(self.scene, width, height, tiling)
        self.reshape(scene, keep_old=remaking.loses_work(self.scene, scene))

    def travel(self, forward: bool) -> None:
        """Undo, or redo."""
        old = self.scene
        if not self.document.travel(forward):
            return
        if self.scene.grid is not old.grid:
            self._welcome(play=False)
        elif self.scene.start != old.start:
            self.start_over(play=False)
        else:
            self.say("")
            self.edited()
        self._tell_of_copy()
        self.touch("scene")

    def delete_saved(self, id: str) -> None:
        self.document.delete(id)
        self.touch("scene")

    def _tell_of_copy(self) -> None:
        if news := self.document.take_copy_news():
            self.say(news)

    def _note_saving(self) -> None:
        self.document.show_address()
        self.touch("notice")

    # Time

    @property
    def is_animating(self) -> bool:
        return self.searches.is_moving or self.tactics.is_moving or bool(self.tactics.crowd)

    def advance(self, seconds: float) -> None:
        """One frame of whatever is moving."""
        self.searches.advance(seconds)
        if self.tactics.is_moving:
            self.tactics.advance(math.inf if self.reduced_motion else seconds)
            self.touch("map", "marks")
        if self.tactics.crowd:
            self.tactics.crowd.advance(self.scene, seconds)
            self.touch("map")
