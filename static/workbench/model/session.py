"""The page's model, assembled. Each part knows only those that are made before it.

Views read the parts and call their methods. `take_changes` tells them what to redraw.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from pathcore import InputError
from pathcore.formats.scene import Scene
from workbench.model.changes import Changes, Topic
from workbench.model.code.bookmark import Bookmark
from workbench.model.code.state import CodeState
from workbench.model.editing.tools import Tools
from workbench.model.notice import Notice, Notices
from workbench.model.search.searches import Searches
from workbench.model.search.solver import Worker
from workbench.model.storage.address import LESSON, MAX_FRAGMENT, Address, AddressBar
from workbench.model.storage.courses import WELCOME, Courses
from workbench.model.storage.document import Document, scene_of
from workbench.model.storage.drafts import Drafts
from workbench.model.storage.store import Storage
from workbench.model.tactics.state import TacticsState

if TYPE_CHECKING:  # it is imported late, for a quicker start
    from workbench.model.learning.state import Learning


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
        self.courses = Courses(storage)
        self.code = CodeState(document, changes, notices, self.searches, self.drafts, self.courses)
        self.learning: Learning | None = None  # until there is a lesson or a quiz
        self._place: tuple[int, ...] = ()  # in the lesson of an address that was just followed
        self.is_newcomer = False  # who is offered the first lesson

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def notice(self) -> Notice:
        return self.notices.shown(self.document.has_unsaved_work)

    def settle(self) -> None:
        """After each event: let the lesson see what it did, and send what is to be searched."""
        if not self.learning and (self.scene.lesson or self.scene.predict):
            from workbench.model.learning.state import Learning

            parts = self.notices, self.courses, self.searches, self.tools, self.code
            self.learning = Learning(self.document, self._changes, *parts)
        if self.learning:
            self.learning.follow(self._place)
        self._place = ()
        self.searches.solver.flush()

    def open_lesson(self, id: str, new_entry: bool = True) -> None:
        if not (lesson := self.courses.lesson(id)):
            template = "There is no lesson {name:short} here. Open its course's file first."
            raise InputError("no-lesson", template, name=id)
        self.code.hide()  # on a small screen it hides the controls that lessons name
        scene = replace(lesson.scene(), step=lesson.steps[0].at)
        self.document.open(scene, new_entry=new_entry)
        if self.learning:
            self.learning.begin_afresh()

    def take_changes(self) -> set[Topic]:
        if (changed := self._changes.take()) & {"scene", "code", "lesson"}:
            place = self.learning.place if self.learning else ()
            self.document.set_bookmark(self.code.bookmark._replace(place=place).text)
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
            self.is_newcomer = not self.courses.has_tick(WELCOME)
        return self.say(complaint, is_error=True) if complaint else None

    def follow(self, address: Address) -> None:
        """The tab has moved to this address: by a link, Back, Forward or a reload."""
        document = self.document
        try:
            if address.fragment.startswith(LESSON):
                self.open_lesson(unquote(address.fragment.removeprefix(LESSON)), new_entry=False)
            elif address.fragment:
                document.open(*document.locate(address), new_entry=False)
                self.code.restore(address.bookmark)
                self._place = Bookmark.read(address.bookmark).place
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
