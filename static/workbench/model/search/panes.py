"""The algorithms on show, a pane each, and their options. These are saved, but are not edits."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pathcore import ALGORITHMS, OPTIONS
from pathcore.core.options import SQUARE_HEURISTICS
from pathcore.formats.scene import Pane
from workbench.model.search.messages import Setup

if TYPE_CHECKING:
    from workbench.model.code.own_search import OwnSearch
    from workbench.model.session import Session

MAX_PANES = 4
PANE_LETTERS = "ABCD"
FIRST_RIVALS = ("dijkstra", "astar", "greedy", "bfs")
STAND_IN = "astar"  # what the scene, and so a link, has in place of a user's own search
FOR_SQUARES = ("diagonals", "diagonal_cost", "size", "smooth", "radius")
FOR_DIAGONALS = ("diagonal_cost", "smooth")


def applies(option: str, pane: Pane, tiling: str) -> bool:
    """Whether an option means anything to this algorithm, beside the others that are set."""
    entry, options = ALGORITHMS[pane.algorithm], pane.options
    if option not in entry.options or (tiling != "square" and option in FOR_SQUARES):
        return False
    if option in FOR_DIAGONALS and "never" in entry.rules:
        return options.get("diagonals") != "never"
    if option == "radius":
        return entry.keeps_radius or ("smooth" in options and applies("smooth", pane, tiling))
    return option != "in_sight" or "within" in options


def fitted(pane: Pane, tiling: str) -> Pane:
    """The pane with only those options that apply to it on this tiling."""
    options = {name: value for name, value in pane.options.items() if applies(name, pane, tiling)}
    if tiling != "square" and options.get("heuristic") in SQUARE_HEURISTICS:
        del options["heuristic"]
    if options.get("diagonals", "clear") not in ALGORITHMS[pane.algorithm].rules:
        del options["diagonals"]
    return Pane(pane.algorithm, options)


class _Unshared:
    """What a pane has that the scene does not."""

    def __init__(self) -> None:
        self.expression: str | None = None  # a typed heuristic, even if the algorithm takes none
        self.own: OwnSearch | None = None


class Panes:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.reset()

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

    def expression(self, index: int) -> str | None:
        """The pane's typed heuristic, if its algorithm takes one."""
        takes_one = "heuristic" in ALGORITHMS[self[index].algorithm].options
        return self._unshared[index].expression if takes_one else None

    def own(self, index: int) -> "OwnSearch | None":
        """The user's search, if the pane runs one."""
        return self._unshared[index].own

    def setup(self, index: int) -> Setup:
        pane, own = self[index], self.own(index)
        setup = Setup(pane.algorithm, dict(pane.options), (self.expression(index) or "").strip())
        if not own:
            return setup
        # A copy takes its original's options, even one that the stand-in has set aside.
        aside = self._session.document.set_aside[index]
        inherited = {name: aside.get(name, value) for name, value in own.defaults.items()}
        return setup._replace(options=inherited | pane.options, program=own.program)

    @property
    def setups(self) -> list[Setup]:
        return list(map(self.setup, range(len(self))))

    def script_parts(self) -> tuple[dict[str, Any], str | None, str | None]:
        """For Copy as Python: the active pane's options, its typed heuristic and its own code."""
        setup, own = self.setup(self.active), self.own(self.active)
        return setup.options, setup.expression or None, own.script if own else None

    def reset(self) -> None:
        self.active = 0  # the pane that the side panel describes
        self._unshared = [_Unshared() for _ in range(MAX_PANES)]

    def keep_active_in_range(self) -> None:
        self.active = min(self.active, len(self) - 1)

    def activate(self, index: int) -> None:
        self.active = index
        self._session.searches.turn_to_pane()
        self._session.touch("scene")

    def choose_algorithm(self, name: str) -> None:
        self._choose(name, None)

    def choose_own(self, own: "OwnSearch") -> None:
        self._choose(STAND_IN, own)

    def give(self, index: int, own: "OwnSearch") -> None:
        """To a pane that has the stand-in already."""
        self._unshared[index].own = own

    def drop_own(self, own: "OwnSearch") -> None:
        for unshared in self._unshared:
            unshared.own = None if unshared.own is own else unshared.own
        self._search_again()

    def set_option(self, name: str, value: object, is_final: bool = True) -> None:
        """A slider that is still being dragged is not final."""
        option, session, options = OPTIONS[name], self._session, self._all_options
        options.pop(name, None)
        if value is not None and option.check(value) != option.default:
            options[name] = value
        self._put(self.current.algorithm, options)
        session.edited()
        if is_final:
            session.say("")
            session.commit(is_edit=False)

    def set_expression(self, text: str | None) -> None:
        """The active pane's typed heuristic, or None for a built-in one."""
        self._unshared[self.active].expression = text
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
        self._unshared = [*self._unshared[:gone], *self._unshared[gone + 1 :], _Unshared()]
        set_aside = self._session.document.set_aside
        set_aside[gone:] = [*set_aside[gone + 1 :], {}]
        self._search_again()

    @property
    def _all_options(self) -> dict[str, Any]:
        return self._session.document.set_aside[self.active] | self.current.options

    def _choose(self, algorithm: str, own: "OwnSearch | None") -> None:
        self._unshared[self.active].own = own
        self._put(algorithm, self._all_options)
        self._search_again()

    def _search_again(self) -> None:
        self._session.start_over()
        self._session.commit(is_edit=False)

    def _put(self, algorithm: str, options: dict[str, Any]) -> None:
        scene, set_aside = self._session.scene, self._session.document.set_aside
        pane = set_aside.fit(self.active, Pane(algorithm, options), scene.grid.tiling)
        if self.active:
            scene.panes[self.active - 1] = pane
        else:
            scene.algorithm, scene.options = pane.algorithm, pane.options
