"""The page's model, assembled. Each part knows only those that are made before it.

Views read the parts and call their methods. `take_changes` tells them what to redraw.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pathcore import InputError
from pathcore.formats.scene import Scene
from workbench.model.changes import Changes, Topic
from workbench.model.code.state import CodeState
from workbench.model.editing.tools import Tools
from workbench.model.notice import Notice, Notices
from workbench.model.search.searches import Searches
from workbench.model.search.solver import Worker
from workbench.model.storage.address import MAX_FRAGMENT, Address, AddressBar
from workbench.model.storage.document import Document, scene_of
from workbench.model.storage.drafts import Drafts
from workbench.model.storage.store import Storage
from workbench.model.tactics.state import TacticsState


class Session:
    def __init__(
        self,
        storage: Storage,
        address_bar: AddressBar,
        worker: Worker,
        reduced_motion: bool = False,
    ) -> None:
        self.reduced_motion = reduced_motion  # nothing moves unless the user asks
        self._changes = changes = Changes()
        self.notices = notices = Notices(changes)
        self.touch, self.say = changes.touch, notices.say
        self.document = document = Document(storage, address_bar, changes, notices)
        self.panes = document.panes
        self.tools = Tools(document, changes)
        self.tactics = TacticsState(document, changes)
        self.searches = Searches(document, changes, notices, worker, reduced_motion)
        self.drafts = Drafts(document.code, self._note_saving)
        self.code = CodeState(document, changes, notices, self.searches, self.drafts)

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def notice(self) -> Notice:
        return self.notices.shown(self.document.has_unsaved_work)

    def take_changes(self) -> set[Topic]:
        if (changed := self._changes.take()) & {"scene", "code"}:
            self.document.set_bookmark(self.code.bookmark.text)
        return changed

    def _note_saving(self) -> None:
        self.document.show_address()
        self.touch("notice")

    def start(self, example: Callable[[], Scene]) -> None:
        """Open the address's scene, or else the one last worked on, or else the example."""
        document = self.document
        address, complaint = document.address_bar.read(), None
        document.recover(address)
        try:
            if address.fragment:
                return self.follow(address)
        except InputError as error:
            complaint = error.message
        for saved in document.maps.all():
            with suppress(InputError):  # it stays in the store: a newer pathcore may have saved it
                document.open(scene_of(saved), saved.id, saved.revision, new_entry=False)
                break
        else:
            document.open(example(), new_entry=False)
        return self.say(complaint, is_error=True) if complaint else None

    def follow(self, address: Address) -> None:
        """The tab has moved to this address: by a link, Back, Forward or a reload."""
        document = self.document
        try:
            if address.fragment:
                document.open(*document.locate(address), new_entry=False)
                self.code.restore(address.bookmark)
            if len(address.fragment) > MAX_FRAGMENT:  # the address will now name a saved map
                document.keep()
        finally:
            if document.id:  # a bad link changes nothing, not even the address
                document.show_address()

    def run_to(self, node: Any, pane: int) -> None:
        """Go to the step that next expands a node. In the Code view, stop inside that step."""
        if (step := self.searches.step_expanding(node, self.panes[pane])) is None:
            return
        is_stepping = self.code.is_open and pane == self.panes.active
        (self.code.stepper.enter if is_stepping else self.searches.seek)(step)

    @property
    def is_animating(self) -> bool:
        return self.searches.is_moving or self.tactics.is_moving or bool(self.tactics.crowd)

    def advance(self, seconds: float) -> None:
        """One frame of whatever is moving."""
        self.searches.advance(seconds)
        if self.tactics.is_moving:
            self.tactics.advance(math.inf if self.reduced_motion else seconds)
        if self.tactics.crowd:
            self.tactics.crowd.advance(self.scene, seconds)
            self.touch("map")
