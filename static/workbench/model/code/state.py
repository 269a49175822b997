"""The Code view's model: whether it is open, and the user's own searches.

A user's code runs only through `run`, and only when they ask for it.
"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from pathcore import ALGORITHMS, InputError, Scene
from pathcore.checking.promise import COMMENT, Promise
from workbench.model.changes import Changes
from workbench.model.code.bookmark import Bookmark
from workbench.model.code.checker import Checker
from workbench.model.code.own_search import OwnSearch, promise_of_a_copy, with_promise
from workbench.model.code.stepper import Stepper
from workbench.model.notice import Notices
from workbench.model.search.messages import Program
from workbench.model.search.searches import Searches
from workbench.model.storage.courses import Courses
from workbench.model.storage.document import Document, decode
from workbench.model.storage.drafts import Draft, Drafts

if TYPE_CHECKING:
    from pathcore.checking.courses import Lesson

LARGEST_FILE = 200_000  # bytes
LONGEST_NAME = 60


class CodeState:
    def __init__(
        self,
        document: Document,
        changes: Changes,
        notices: Notices,
        searches: Searches,
        drafts: Drafts,
        courses: Courses,
    ) -> None:
        self._document, self._panes, self._searches = document, document.panes, searches
        self._drafts, self._touch, self._say = drafts, changes.touch, notices.say
        self._courses = courses
        self.is_open = False
        self.stepper = Stepper(document, changes, searches)
        self.checker = Checker(document, changes, searches, self._open_counterexample)
        self._opened: list[OwnSearch] = []  # in this tab
        self._counterexample: tuple[str, tuple[str, ...]] = "", ()  # its id, and the way back
        searches.on_move.append(lambda: self.stepper.follow() if self.is_open else None)

    @property
    def own(self) -> OwnSearch | None:
        """What the editor holds: the active pane's search, if that is the user's."""
        return self._panes.current.own

    @property
    def exercise(self) -> "Lesson | None":
        """That the editor's search answers."""
        starter = self.own.promise.starter if self.own else ""
        lesson = self._courses.lesson(starter)
        return lesson if lesson and lesson.starter else None

    @property
    def is_shown(self) -> bool:
        """Tactics mode has no room for the Code view."""
        return self.is_open and self._document.scene.mode != "tactics"

    @property
    def already_run(self) -> list[OwnSearch]:
        return [own for own in self._opened if not own.program.held]

    def saved(self) -> list[OwnSearch]:
        """All the searches in this browser, newest first."""
        drafts = self._drafts.all()
        return [OwnSearch(draft.id, draft.name, self._file_text(draft)) for draft in drafts]

    def show(self) -> None:
        # Stepping runs a search again, and a repair cannot be run again.
        self.is_open, self._searches.may_repair = True, False
        if self._document.scene.mode == "tactics":
            self._document.change(mode="explore")
        if self._searches.has_repairs:
            self._searches.start_over(play=False)
        self.stepper.follow()
        self._touch("code", "answer")

    def hide(self) -> None:
        self.is_open, self._searches.may_repair = False, True
        self.stepper.leave()
        if (playback := self._searches.playback).is_part_way:
            self._searches.seek(playback.step)
        self._touch("code", "answer", "map")

    # Back, Forward and reload

    @property
    def bookmark(self) -> Bookmark:
        drafts = tuple(pane.own.id if pane.own else "" for pane in self._panes)
        return Bookmark(self.is_open, self._panes.active, drafts, self.way_back)

    @property
    def way_back(self) -> tuple[str, ...]:
        """Empty unless the open map is a counterexample."""
        id, way_back = self._counterexample
        return way_back if id == self._document.id else ()

    def restore(self, text: str) -> None:
        """Give each pane its search again. One that has not run in this tab waits for Run."""
        if not text:
            return
        bookmark = Bookmark.read(text)
        self._counterexample = self._document.id, bookmark.way_back
        for pane, id in zip(self._panes, bookmark.drafts, strict=False):
            if id and (own := self._load(id)):  # another tab may have deleted it
                self._panes.choose_own(own, pane)
        self._panes.activate(bookmark.active)
        is_due = bookmark.is_open or (self.own and self.own.program.held)
        if is_due and self._document.scene.mode != "tactics":
            self.show()

    def _open_counterexample(self, scene: Scene) -> None:
        """One counterexample takes another's place, so that Back always leads to the user's map."""
        document, own, way_back = self._document, self.own, self.way_back
        here = document.id, document.link, self.bookmark.text
        document.open(replace(scene, lesson=document.scene.lesson), new_entry=not way_back)
        self._counterexample = document.id, way_back or here
        self._panes.choose_own(own)
        self.run(play=False)  # even if it had to be stopped on the other map

    def leave_counterexample(self) -> None:
        if not self.way_back:
            return
        document, own, (id, link, bookmark) = self._document, self.own, self.way_back
        if document.maps.get(id):
            document.open_saved(id)
        else:
            document.open(decode(link))
        self.restore(bookmark)
        if own and own is not self.own:
            self._panes.choose_own(own)

    # Getting a search into the editor

    def edit_copy(self) -> None:
        from workbench.model.code.sources import copy_of, why_not_copied

        algorithm = self._panes.current.linked
        if reason := why_not_copied(algorithm):
            self._say(reason, offer=("Show A*", "use_algorithm", "astar"))
        else:
            name = f"my_{algorithm.replace('-', '_')}"
            self.begin(name, copy_of(algorithm), promise_of_a_copy(algorithm))

    def start_blank(self) -> None:
        from workbench.model.code.sources import STARTER

        self.begin("my_search", STARTER, Promise())

    def begin(self, name: str, text: str, promise: Promise) -> None:
        """Start a search from starter code of ours, which is safe to run at once."""
        self.open_draft(self._saved(name, with_promise(text, promise)))
        self.run()

    def attempt(self, name: str, starter: str, promise: Promise) -> None:
        """An exercise, with the user's own attempt if they have made one. It waits for Run."""
        for attempt in self.saved():
            if attempt.promise.starter == promise.starter and attempt.text != starter:
                return self.open_draft(attempt.id)
        return self.open_draft(self._saved(name, with_promise(starter, promise)))

    def open_file(self, name: str, data: bytes) -> None:
        if len(data) > LARGEST_FILE:
            raise InputError(
                "code-too-large",
                "{name} is too large for the editor, which takes {kilobytes} kB.",
                name=name,
                kilobytes=LARGEST_FILE // 1000,
            )
        from pathcore.checking.files import text_of

        try:
            text = with_promise(text_of(data), Promise())
        except InputError as error:
            error.locate(name)
            raise
        self.open_draft(self._saved(name.removesuffix(".py")[:LONGEST_NAME], text))

    def open_draft(self, id: str) -> None:
        """Its code runs only if the user has already run it in this tab."""
        if not (own := self._load(id)):
            raise InputError("code-deleted", "That search has been deleted in another tab.")
        self.show()
        self._panes.choose_own(own)

    def _load(self, id: str) -> OwnSearch | None:
        if not (draft := self._drafts.get(id)):
            return None
        own = next((own for own in self._opened if own.id == id), None)
        if own is None:
            self._opened.append(own := OwnSearch(id, draft.name, ""))
        own.name = draft.name
        own.read(self._file_text(draft))
        return own

    def _saved(self, name: str, text: str) -> str:
        """The id of a draft of this text: an untouched one from before, or else a new one."""
        drafts = self._drafts.all()
        for draft in drafts:
            if self._file_text(draft) == text and draft.name.startswith(name):
                return draft.id
        names = [name, *(f"{name}_{number}" for number in range(2, len(drafts) + 2))]
        free = next(name for name in names if all(name != draft.name for draft in drafts))
        return self._drafts.save(None, free, text)

    # Editing and running

    def type(self, text: str) -> None:
        if (own := self.own) and text != own.text:
            own.write(text)
            self._save(own)

    def aim_for(self, aim: str) -> None:
        if own := self.own:
            own.aim_for(aim)
            self._save(own)
            self.check()

    def rename(self, name: str) -> None:
        if own := self.own:
            own.name = name.strip().removesuffix(".py")[:LONGEST_NAME] or own.name
            self._save(own)

    def _save(self, own: OwnSearch) -> None:
        id = self._drafts.save(own.id, own.name, own.file_text)
        if id != own.id and (copy := self._drafts.get(id)):
            own.id, own.name = id, copy.name
            self._say(
                f"Another tab has changed this search, so your version is saved as “{copy.name}”. "
                "Both are in the list of algorithms."
            )
        if own.name != own.program.name:
            own.program = own.program._replace(name=own.name)
            self._document.change()
        self._touch("code")

    def delete(self) -> None:
        if own := self.own:
            self._drafts.delete(own.id)
            self._opened.remove(own)
            for pane in self._panes.all:
                if pane.own is own:
                    self._panes.choose_own(None, pane)

    def run(self, play: bool = True) -> None:
        if own := self.own:
            own.program = Program(own.name, own.text)
            self._searches.start_over(play)
            self._touch("code")

    def check(self) -> None:
        self.run(play=False)
        self.checker.check(self.exercise)

    def _file_text(self, draft: Draft) -> str:
        """Version 0.2.0 saved no promise with a search. Its name said what it began as."""
        if COMMENT.search(draft.text):
            return draft.text
        exercises = self._courses.ours.exercises.values()
        promises = [each.promise for each in exercises if draft.name.startswith(each.draft_name)]
        copied = re.fullmatch(r"my_([a-z_]+?)(?:_\d+| \(.*)?", draft.name)
        if copied and (algorithm := copied[1].replace("_", "-")) in ALGORITHMS:
            promises.append(promise_of_a_copy(algorithm))
        return with_promise(draft.text, promises[0] if promises else Promise())
