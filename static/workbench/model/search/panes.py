"""The algorithms on show, a pane each, and their options. These are saved, but are not edits."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pathcore import OPTIONS
from pathcore.formats.scene import Pane
from workbench.model.storage.remaking import fitted

if TYPE_CHECKING:
    from workbench.model.session import Session

MAX_PANES = 4
FIRST_RIVALS = ("dijkstra", "astar", "greedy", "bfs")


class Panes:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.active = 0  # the pane that the side panel describes
        self.expressions: dict[int, str] = {}  # typed heuristics: never part of the scene
        self._set_aside: dict[int, dict[str, Any]] = {}  # options of earlier algorithms, by pane

    def __iter__(self) -> Iterator[Pane]:
        scene = self._session.scene
        yield Pane(scene.algorithm, scene.options)
        yield from scene.panes * (scene.mode == "compare")

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, index: int) -> Pane:
        return list(iter(self))[index]

    @property
    def current(self) -> Pane:
        return self[self.active]

    def reset(self) -> None:
        self.active, self.expressions, self._set_aside = 0, {}, {}

    def keep_active_in_range(self) -> None:
        self.active = min(self.active, len(self) - 1)

    def activate(self, index: int) -> None:
        self.active = index
        self._session.searches.tell_of_refusal()
        self._session.touch("scene", "answer")

    def choose_algorithm(self, name: str) -> None:
        """Options that it does not take are set aside, for the next algorithm that does."""
        options = self._set_aside.get(self.active, {}) | self.current.options
        self._set_aside[self.active] = options
        self.expressions.pop(self.active, None)
        self._put(Pane(name, options))
        self._search_again()

    def set_option(self, name: str, value: object, is_final: bool = True) -> None:
        """A slider that is still being dragged is not final."""
        option, session = OPTIONS[name], self._session
        options = {key: old for key, old in self.current.options.items() if key != name}
        if value is not None and option.check(value) != option.default:
            options[name] = value
        self._set_aside.get(self.active, {}).pop(name, None)
        self._put(Pane(self.current.algorithm, options))
        session.edited()
        if is_final:
            session.say("")
            session.commit(is_edit=False)

    def set_expression(self, text: str | None) -> None:
        """The active pane's typed heuristic, or None for a built-in one."""
        if text is None:
            self.expressions.pop(self.active, None)
        else:
            self.expressions[self.active] = text
        self._session.edited()

    def add(self) -> None:
        self.add_rival()
        self.active = len(self) - 1
        self._search_again()

    def add_rival(self) -> None:
        scene, shown = self._session.scene, {pane.algorithm for pane in self}
        name = next(name for name in FIRST_RIVALS if name not in shown)
        scene.panes.append(fitted(Pane(name, scene.options), scene.grid.tiling))

    def remove(self) -> None:
        scene, gone = self._session.scene, self.active
        first, *scene.panes = [pane for index, pane in enumerate(self) if index != gone]
        scene.algorithm, scene.options = first.algorithm, first.options
        typed = self.expressions.items()
        self.expressions = {index - (index > gone): text for index, text in typed if index != gone}
        self._set_aside = {}
        self._search_again()

    def _search_again(self) -> None:
        self._session.start_over()
        self._session.commit(is_edit=False)

    def _put(self, pane: Pane) -> None:
        scene = self._session.scene
        pane = fitted(pane, scene.grid.tiling)
        if self.active:
            scene.panes[self.active - 1] = pane
        else:
            scene.algorithm, scene.options = pane.algorithm, pane.options
