"""Check: tries the user's search against the truth, and opens the map on which it loses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pathcore import Scene
from pathcore.world.cells import Cell
from workbench.model.code.exercises import exercises
from workbench.model.code.messages import Check, Checked
from workbench.model.code.own_search import OwnSearch
from workbench.model.search.messages import Done, Program
from workbench.model.search.panes import STAND_IN
from workbench.model.search.solver import Job
from workbench.model.storage.document import decode

if TYPE_CHECKING:
    from workbench.model.session import Session


class Checker:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._checked: Checked | None = None
        self._subject: tuple[OwnSearch, str] | None = None  # the search checked, and its text
        self._best: tuple[object, Sequence[Cell]] = None, ()  # a scene's key, and its best route

    @property
    def is_checking(self) -> bool:
        return self._is_about_the_last_run and self._checked is None

    @property
    def checked(self) -> Checked | None:
        """A pass goes at the first keystroke. A failure stays to be read, until the next Run."""
        own, checked = self._session.code.own, self._checked
        if not (own and checked and self._is_about_the_last_run):
            return None
        return None if checked.passed and own.is_edited else checked

    @property
    def is_on_counterexample(self) -> bool:
        """Whether the open map is the one that Check found, and has not been changed."""
        return self._best[0] == self._scene_key

    @property
    def best_route(self) -> Sequence[Cell]:
        return self._best[1] if self.is_on_counterexample else ()

    def check(self) -> None:
        session = self._session
        if not (own := session.code.own):
            return
        session.code.run(play=False)
        request = Check(Program(own.name, own.file_text))
        self._subject, self._checked = (own, own.text), None
        session.searches.solver.add_errand("check", Job(lambda: request, self._receive))

    def go_back(self) -> None:
        session, own = self._session, self._session.code.own
        if not session.code.way_back:
            return
        id, link, bookmark = session.code.way_back
        if session.document.maps.get(id):
            session.open_saved(id)
        else:
            session.open(decode(link))
        session.code.restore(bookmark)
        if own and own is not session.code.own:
            session.panes.choose_own(own)

    @property
    def _is_about_the_last_run(self) -> bool:
        own = self._session.code.own
        return own is not None and self._subject == (own, own.program.text)

    @property
    def _scene_key(self) -> object:
        """It changes with anything that could change the best route."""
        scene = self._session.scene
        return scene.grid, scene.grid.version, scene.start, scene.goals, dict(scene.options)

    def _receive(self, _: Check, done: Done) -> None:
        if done.error and done.error.code == "stopped":
            self._subject = None
        self._checked = checked = Checked(False, done.error) if done.error else done.value
        if checked.counterexample and self._is_about_the_last_run:
            self._open(checked.counterexample, checked.best)
        self._session.touch("code")

    def _open(self, counterexample: Scene, best: Sequence[Cell]) -> None:
        """One counterexample takes another's place, so that Back always leads to the user's map."""
        session, code = self._session, self._session.code
        own, way_back = code.own, code.way_back
        assert own
        here = session.document.id, session.document.link, code.bookmark.text
        lesson = session.scene.lesson if own.promise.starter in exercises() else ""
        scene = replace(counterexample, algorithm=STAND_IN, lesson=lesson)
        session.open(scene, new_entry=not way_back)
        code.note_way_back(way_back or here)
        session.panes.choose_own(own)
        code.run(play=False)  # even if it had to be stopped on the other map
        self._best = self._scene_key, best
