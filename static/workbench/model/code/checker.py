"""Check: tries the user's search against the truth, and opens the map on which it loses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pathcore import Scene
from pathcore.world.cells import Cell
from workbench.model.code.exercises import exercise_in
from workbench.model.code.messages import Check, Checked
from workbench.model.code.own_search import OwnSearch
from workbench.model.search.messages import Done
from workbench.model.search.panes import STAND_IN
from workbench.model.search.solver import Job
from workbench.model.storage.document import decode

if TYPE_CHECKING:
    from workbench.model.session import Session


class Checker:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._checked: Checked | None = None
        self._of: tuple[OwnSearch, str] | None = None  # the search last checked, and its text then
        self._best: tuple[object, Sequence[Cell]] = None, ()

    @property
    def is_checking(self) -> bool:
        return self._is_about_the_editor and self._checked is None

    @property
    def checked(self) -> Checked | None:
        return self._checked if self._is_about_the_editor else None

    @property
    def best_route(self) -> Sequence[Cell]:
        """On the counterexample, until it is changed."""
        return self._best[1] if self._best[0] == self._question else ()

    def check(self) -> None:
        session = self._session
        if not (own := session.code.own):
            return
        session.code.run(play=False)
        exercise = exercise_in(own.name)
        guided_on = exercise.scene() if exercise and exercise.is_guided else None
        request = Check(own.program, own.aim, guided_on)
        self._of, self._checked = (own, own.text), None
        session.searches.solver.add_errand("check", Job(lambda: request, self._receive))

    def set_aim(self, aim: str) -> None:
        if own := self._session.code.own:
            own.aim = aim
            self.check()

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
    def _is_about_the_editor(self) -> bool:
        own = self._session.code.own
        return own is not None and self._of == (own, own.program.text)

    @property
    def _question(self) -> object:
        scene = self._session.scene
        return scene.grid, scene.grid.version, scene.start, scene.goals, dict(scene.options)

    def _receive(self, _: Check, done: Done) -> None:
        if done.error and done.error.code == "stopped":
            self._of = None
        self._checked = checked = Checked(False, done.error) if done.error else done.value
        if checked.counterexample and self._is_about_the_editor:
            self._open(checked.counterexample, checked.best)
        self._session.touch("code")

    def _open(self, counterexample: Scene, best: Sequence[Cell]) -> None:
        """One counterexample takes another's place, so that Back always leads to the user's map."""
        session, code = self._session, self._session.code
        own, way_back = code.own, code.way_back
        assert own
        here = session.document.id, session.document.link, code.bookmark.text
        lesson = session.scene.lesson if exercise_in(own.name) else ""
        scene = replace(counterexample, algorithm=STAND_IN, lesson=lesson, title="Counterexample")
        session.open(scene, new_entry=not way_back)
        code.note_way_back(way_back or here)
        session.panes.choose_own(own)
        code.run(play=False)  # even if it ran away on the other map
        self._best = self._question, best
