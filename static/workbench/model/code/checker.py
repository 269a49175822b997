"""Check: tries the user's search against the truth, and hands over the scene on which it loses."""

from collections.abc import Callable, Sequence
from typing import Any

from pathcore import Scene
from workbench.model.changes import Changes
from workbench.model.code.messages import Checked
from workbench.model.code.own_search import OwnSearch
from workbench.model.search.messages import Call, Done, Program
from workbench.model.search.searches import Searches
from workbench.model.search.solver import Job
from workbench.model.storage.document import Document


class Checker:
    def __init__(
        self,
        document: Document,
        changes: Changes,
        searches: Searches,
        open_counterexample: Callable[[Scene], None],
    ) -> None:
        self._document, self._touch, self._solver = document, changes.touch, searches.solver
        self._open_counterexample = open_counterexample
        self._checked: Checked | None = None
        self._subject: tuple[OwnSearch, str] | None = None  # the search checked, and its text
        self._best: tuple[object, Sequence[Any]] = None, ()  # a scene's key, and its best route

    @property
    def is_checking(self) -> bool:
        return self._is_about_the_last_run and self._checked is None

    @property
    def checked(self) -> Checked | None:
        """A pass goes at the first keystroke. A failure stays to be read, until the next Run."""
        own, checked = self._own, self._checked
        if not (own and checked and self._is_about_the_last_run):
            return None
        return None if checked.passed and own.is_edited else checked

    @property
    def is_on_counterexample(self) -> bool:
        """Whether the open scene is the one that Check found, and has not been changed."""
        return self._best[0] == self._scene_key

    @property
    def best_route(self) -> Sequence[Any]:
        return self._best[1] if self.is_on_counterexample else ()

    def check(self, exercise: object) -> None:
        if own := self._own:
            program = Program(own.name, own.file_text)
            call = Call("workbench.worker.checking:check", (program, exercise))
            self._subject, self._checked = (own, own.text), None
            self._solver.add_errand("Checking", Job(lambda: call, self._receive))

    @property
    def _own(self) -> OwnSearch | None:
        return self._document.panes.current.own

    @property
    def _is_about_the_last_run(self) -> bool:
        return self._own is not None and self._subject == (self._own, self._own.program.text)

    @property
    def _scene_key(self) -> object:
        """It changes with anything that could change the best route."""
        scene = self._document.scene
        return scene.world, scene.world.version, scene.start, scene.goals, dict(scene.options)

    def _receive(self, _: Call, done: Done) -> None:
        if done.error and done.error.code == "stopped":
            self._subject = None
        self._checked = checked = Checked(False, done.error) if done.error else done.value
        if checked.counterexample and self._is_about_the_last_run:
            self._open_counterexample(checked.counterexample)
            self._best = self._scene_key, checked.best
        self._touch("code")
