"""The searches on show, a pane each. Their settings are saved, but are not edits."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pathcore import ALGORITHMS, OPTIONS, Algorithm, MovementType, Scene
from pathcore.api.compatibility import applies, usable
from pathcore.errors import Message
from pathcore.formats import scene as stored
from pathcore.world.world import World
from workbench.model.code.own_search import OwnSearch
from workbench.model.search.messages import Program, Setup, algorithm_of
from workbench.model.search.shown import ShownSearch

MAX_PANES = 4
PANE_LETTERS = "ABCD"
FIRST_RIVALS = ("dijkstra", "astar", "greedy", "bfs")


def has_distances(world: World) -> bool:
    """Whether its nodes have the dx and dy that a heuristic can be made of."""
    return applies("heuristic", ALGORITHMS["astar"], world, {}, "euclidean")


@dataclass(eq=False)
class Pane:
    linked: str  # the library's algorithm that was last chosen, which is what a link runs
    options: dict[str, Any]
    set_aside: dict[str, Any] = field(default_factory=dict)  # they come back when they can apply
    own: OwnSearch | None = None  # which runs in that algorithm's place
    typed: str | None = None  # a heuristic, kept even while the algorithm takes none
    typed_is_held: Message | None = None  # why it had to be stopped

    # What the worker has answered.
    shown: ShownSearch | None = None
    refusals: dict[str, Message] = field(default_factory=dict)  # of other algorithms, by name
    overlay: Any = None

    @property
    def method(self) -> str | Program:
        return self.own.program if self.own else self.linked

    @property
    def algorithm(self) -> Algorithm:
        return algorithm_of(self.method)

    @property
    def expression(self) -> str | None:
        """The typed heuristic, if the algorithm takes one."""
        return self.typed if "heuristic" in self.algorithm.options else None

    @property
    def setup(self) -> Setup:
        options = (self.own.defaults if self.own else {}) | self.options
        expression = (self.expression or "").strip()
        return Setup(self.method, options, expression, self.typed_is_held if expression else None)

    def fit(self, world: World) -> None:
        """Take up the options that apply now, and set the others aside."""
        wanted = self.set_aside | self.options
        self.options = usable(self.algorithm, world, wanted)
        self.set_aside = {name: value for name, value in wanted.items() if name not in self.options}
        self.typed = self.typed if has_distances(world) else None

    def stored(self, world: World) -> stored.Pane:
        options = usable(ALGORITHMS[self.linked], world, self.options) if self.own else self.options
        return stored.Pane(self.linked, dict(options))

    def hold(self, error: Message) -> None:
        """Code that had to be stopped waits to be asked for, and is not run at each stroke."""
        fields = {**error.fields, "variables": ()}  # those were of one run, on one map
        held = Message(error.code, error.template, **fields)
        if self.own:
            self.own.program = self.own.program._replace(held=held)
        else:
            self.typed_is_held = held


class Panes:
    """`on_change(is_final=)` is called after each change, for the scene to take it in."""

    def __init__(self, scene: Scene, on_change: Callable[..., None]) -> None:
        self._on_change = on_change
        self.open(scene)

    def __iter__(self) -> Iterator[Pane]:
        """Outside Compare, only the first is on show."""
        return iter(self.all if self._is_comparing else self.all[:1])

    def __len__(self) -> int:
        return len(self.all) if self._is_comparing else 1

    def __getitem__(self, index: int) -> Pane:
        return self.all[min(index, len(self) - 1)]

    @property
    def current(self) -> Pane:
        return self[self.active]

    @property
    def setups(self) -> list[Setup]:
        return [pane.setup for pane in self]

    # To and from the scene

    def open(self, scene: Scene, set_aside: str = "") -> None:
        """As the scene has them, even with options that their algorithms will refuse."""
        waiting: list[dict[str, Any]] = [
            *json.loads(set_aside or "[]"),
            *({} for _ in range(MAX_PANES)),
        ]
        pairs = zip(_stored_in(scene), waiting, strict=False)
        self.all = [Pane(pane.algorithm, dict(pane.options), aside) for pane, aside in pairs]
        self.active = 0  # the pane that the side panel describes
        self._world, self._is_comparing = scene.world, scene.mode == "compare"

    def follow(self, scene: Scene) -> None:
        """Go on to another world or mode, searching as nearly as they can in the same way."""
        self._is_comparing = scene.mode == "compare"
        if self._is_comparing and len(self.all) == 1:
            self._add_rival()
        self.active = min(self.active, len(self) - 1)
        if scene.world is not self._world:
            self._world = scene.world
            for pane in self.all:
                pane.fit(scene.world)

    def reprice(self, repriced: Callable[[MovementType], MovementType]) -> None:
        """A movement type names terrains, so it must follow what becomes of them."""
        for options in (each for pane in self.all for each in (pane.options, pane.set_aside)):
            if isinstance(movement := options.get("movement"), MovementType):
                options["movement"] = repriced(movement)

    def take_prices_from(self, scene: Scene) -> None:
        """A map's own version of a movement type is the one that fits its terrains."""
        names = {terrain.name for terrain in getattr(scene.world, "terrains", ())}
        own = [pane.options.get("movement") for pane in _stored_in(scene)]
        by_name = {each.name: each for each in own if isinstance(each, MovementType)}
        self.reprice(
            lambda old: (
                by_name.get(old.name)
                or replace(old, costs=tuple(price for price in old.costs if price[0] in names))
            )
        )

    @property
    def settings(self) -> dict[str, Any]:
        """The fields of the scene that these stand for."""
        first, *others = (pane.stored(self._world) for pane in self.all)
        return {"algorithm": first.algorithm, "options": first.options, "panes": others}

    @property
    def set_aside(self) -> str:
        """As it is saved beside the scene, since a link holds only the options that apply."""
        plain = [
            {name: v for name, v in pane.set_aside.items() if not isinstance(v, MovementType)}
            for pane in self.all
        ]
        return json.dumps(plain) if any(plain) else ""

    # What the user does

    def activate(self, index: int) -> None:
        self.active = index
        self._on_change()

    def choose_algorithm(self, name: str) -> None:
        self.current.linked = name
        self.choose_own(None)

    def choose_own(self, own: OwnSearch | None, pane: Pane | None = None) -> None:
        pane = pane or self.current
        pane.own = own
        pane.fit(self._world)
        self._on_change()

    def set_option(self, name: str, value: object, is_final: bool = True) -> None:
        """A slider that is still being dragged is not final."""
        pane, option = self.current, OPTIONS[name]
        is_set = value is not None and option.check(value) != option.default
        pane.options = pane.set_aside | pane.options
        pane.options.pop(name, None)
        pane.options, pane.set_aside = pane.options | ({name: value} if is_set else {}), {}
        pane.fit(self._world)
        self._on_change(is_final=is_final)

    def set_expression(self, text: str | None) -> None:
        """The active pane's typed heuristic, or None for a built-in one."""
        self.current.typed, self.current.typed_is_held = text, None
        self._on_change()

    def add(self) -> None:
        self._add_rival()
        self.activate(len(self) - 1)

    def remove(self) -> None:
        del self.all[self.active]
        self.activate(min(self.active, len(self) - 1))

    def _add_rival(self) -> None:
        shown = [pane.method for pane in self.all]
        rival = next(name for name in FIRST_RIVALS if name not in shown)
        self.all.append(Pane(rival, usable(ALGORITHMS[rival], self._world, self.all[0].options)))


def _stored_in(scene: Scene) -> list[stored.Pane]:
    return [stored.Pane(scene.algorithm, scene.options), *scene.panes]
