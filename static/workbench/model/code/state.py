"""The Code view's model: whether it is open, and the user's own searches.

A user's code runs only through `run`, and only when they ask for it.
"""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from pathcore import ALGORITHMS, InputError
from pathcore.checking.promise import COMMENT, Promise
from pathcore.errors import Message
from workbench.model.code.bookmark import Bookmark
from workbench.model.code.own_search import OwnSearch, promise_of_a_copy, with_promise
from workbench.model.search.messages import Program
from workbench.model.search.panes import STAND_IN
from workbench.model.storage.drafts import Draft

if TYPE_CHECKING:
    from workbench.model.code.checker import Checker
    from workbench.model.code.stepper import Stepper
    from workbench.model.session import Session

LARGEST_FILE = 200_000  # bytes
LONGEST_NAME = 60


class CodeState:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.is_open = False
        self._opened: list[OwnSearch] = []  # in this tab
        self._counterexample: tuple[str, tuple[str, ...]] = "", ()  # its id, and the way back

    @cached_property
    def stepper(self) -> "Stepper":
        from workbench.model.code.stepper import Stepper

        return Stepper(self._session)

    @cached_property
    def checker(self) -> "Checker":
        from workbench.model.code.checker import Checker

        return Checker(self._session)

    @property
    def own(self) -> OwnSearch | None:
        """What the editor holds: the active pane's search, if that is the user's."""
        return self._session.panes.own(self._session.panes.active)

    @property
    def is_shown(self) -> bool:
        """Tactics mode has no room for the Code view."""
        return self.is_open and self._session.scene.mode != "tactics"

    @property
    def already_run(self) -> list[OwnSearch]:
        return [own for own in self._opened if not own.program.held]

    def saved(self) -> list[OwnSearch]:
        """All the searches in this browser, newest first."""
        drafts = self._session.drafts.all()
        return [OwnSearch(draft.id, draft.name, _file_text(draft)) for draft in drafts]

    def show(self) -> None:
        session, self.is_open = self._session, True
        if session.scene.mode == "tactics":
            session.set_mode("explore")
        if any(shown.searched.is_repair for shown in session.searches.shown.values()):
            session.start_over(play=False)
        self.stepper.follow()
        session.touch("code", "answer")

    def hide(self) -> None:
        self.is_open = False
        self.stepper.leave()
        if (playback := self._session.searches.playback).is_part_way:
            self._session.searches.seek(playback.step)
        self._session.touch("code", "answer", "map")

    # Back, Forward and reload

    @property
    def bookmark(self) -> Bookmark:
        panes = self._session.panes
        drafts = tuple(own.id if own else "" for own in map(panes.own, range(len(panes))))
        return Bookmark(self.is_open, panes.active, drafts, self.way_back)

    @property
    def way_back(self) -> tuple[str, ...]:
        """Empty unless the open map is a counterexample."""
        id, way_back = self._counterexample
        return way_back if id == self._session.document.id else ()

    def note_way_back(self, way_back: tuple[str, ...]) -> None:
        self._counterexample = self._session.document.id, way_back

    def restore(self, text: str) -> None:
        """Give each pane its search again. One that has not run in this tab waits for Run."""
        if not text:
            return
        session, bookmark = self._session, Bookmark.read(text)
        panes = session.panes
        self.note_way_back(bookmark.way_back)
        for index, (pane, id) in enumerate(zip(panes, bookmark.drafts, strict=False)):
            # Another tab may have deleted the search, or given the map another algorithm.
            if id and pane.algorithm == STAND_IN and (own := self._load(id)):
                panes.give(index, own)
        panes.active = bookmark.active
        session.start_over()
        is_due = bookmark.is_open or (self.own and self.own.program.held)
        if is_due and session.scene.mode != "tactics":
            self.show()

    # Getting a search into the editor

    def edit_copy(self) -> None:
        from workbench.model.code.sources import copy_of, why_not_copied

        algorithm = self._session.panes.current.algorithm
        if reason := why_not_copied(algorithm):
            self._session.say(reason, offer=("Show A*", "use_algorithm", "astar"))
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
        self._session.panes.choose_own(own)

    def _load(self, id: str) -> OwnSearch | None:
        if not (draft := self._session.drafts.get(id)):
            return None
        own = next((own for own in self._opened if own.id == id), None)
        if own is None:
            self._opened.append(own := OwnSearch(id, draft.name, ""))
        own.name = draft.name
        own.read(_file_text(draft))
        return own

    def _saved(self, name: str, text: str) -> str:
        """The id of a draft of this text: an untouched one from before, or else a new one."""
        drafts = self._session.drafts.all()
        for draft in drafts:
            if _file_text(draft) == text and draft.name.startswith(name):
                return draft.id
        names = [name, *(f"{name}_{number}" for number in range(2, len(drafts) + 2))]
        free = next(name for name in names if all(name != draft.name for draft in drafts))
        return self._session.drafts.save(None, free, text)

    # Editing and running

    def type(self, text: str) -> None:
        if (own := self.own) and text != own.text:
            own.write(text)
            self._save(own)

    def aim_for(self, aim: str) -> None:
        if own := self.own:
            own.aim_for(aim)
            self._save(own)
            self.checker.check()

    def rename(self, name: str) -> None:
        if own := self.own:
            own.name = name.strip().removesuffix(".py")[:LONGEST_NAME] or own.name
            self._save(own)
            self._session.edited()

    def _save(self, own: OwnSearch) -> None:
        session = self._session
        id = session.drafts.save(own.id, own.name, own.file_text)
        if id != own.id and (copy := session.drafts.get(id)):
            own.id, own.name = id, copy.name
            session.say(
                f"Another tab has changed this search, so your version is saved as “{copy.name}”. "
                "Both are in the list of algorithms."
            )
            session.edited()
        own.program = own.program._replace(name=own.name)
        session.touch("code")

    def delete(self) -> None:
        if own := self.own:
            self._session.drafts.delete(own.id)
            self._opened.remove(own)
            self._session.panes.drop_own(own)

    def run(self, play: bool = True) -> None:
        if own := self.own:
            own.program = Program(own.name, own.text)
            self._session.start_over(play)
            self._session.touch("code")

    def hold(self, pane: int, error: Message) -> None:
        """Code that had to be stopped waits for Run, and is not run again at each stroke."""
        if own := self._session.panes.own(pane):
            fields = {**error.fields, "variables": ()}  # those were of one run, on one map
            own.program = own.program._replace(held=Message(error.code, error.template, **fields))


def _file_text(draft: Draft) -> str:
    """Version 0.2.0 saved no promise with a search. Its name said what it began as."""
    if COMMENT.search(draft.text):
        return draft.text
    from workbench.model.code.exercises import exercises

    promises = [e.promise for e in exercises().values() if draft.name.startswith(e.draft_name)]
    copied = re.fullmatch(r"my_([a-z_]+?)(?:_\d+| \(.*)?", draft.name)
    if copied and (algorithm := copied[1].replace("_", "-")) in ALGORITHMS:
        promises.append(promise_of_a_copy(algorithm))
    return with_promise(draft.text, promises[0] if promises else Promise())
