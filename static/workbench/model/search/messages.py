"""What the page and its worker say to each other. Pickles pass between those two alone."""

import gc
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore import ALGORITHMS, Algorithm, Result, Stats
from pathcore.api.catalogue import own_entry
from pathcore.core.recording import Recording
from pathcore.core.slices import Slices
from pathcore.errors import Message
from pathcore.formats.scene import Scene


class Program(NamedTuple):
    """A user's own search, as it stood when they last asked for it to run."""

    name: str
    text: str
    held: Message | None = None  # why it is not to run until they ask again


class Setup(NamedTuple):
    """What one pane runs. Its code is no part of the scene, and so never of a link."""

    method: str | Program  # the name of one of the library's algorithms, or the user's own
    options: dict[str, Any]
    expression: str = ""  # a typed heuristic
    held: Message | None = None  # why that is not to run until it is typed again

    @property
    def program(self) -> Program | None:
        return self.method if isinstance(self.method, Program) else None

    @property
    def algorithm(self) -> Algorithm:
        return algorithm_of(self.method)

    @property
    def has_code(self) -> bool:
        return bool(self.expression or self.program)


def algorithm_of(method: str | Program) -> Algorithm:
    """Only the worker has the function of a user's search, so here its entry has a stand-in."""
    return ALGORITHMS[method] if isinstance(method, str) else own_entry(method.name, lambda _: None)


# Requests

# Works out something more from a scene and a pane's options, for its kind of world to show.
Overlay = Callable[[Scene, dict[str, Any]], Slices[Any]]


class Solve(NamedTuple):
    scene: Scene
    setups: list[Setup]  # a pane each
    round: int  # it goes up when nothing that was worked out before has any bearing
    traced: bool = True
    overlay: Overlay | None = None
    is_walking: bool = False
    stroke: int = 0  # the number of a drag, which wants the route sooner than its replay
    repairs: bool = False  # an algorithm that learns may build on its last search


class Time(NamedTuple):
    """Time a search that was too long to run a second time unasked."""

    scene: Scene
    setup: Setup


class Tabulate(NamedTuple):
    scene: Scene
    setups: list[Setup]  # a row each


class Call(NamedTuple):
    """Any other work: `function(host, *arguments)`, which is named as "module:name"."""

    function: str
    arguments: tuple[Any, ...]


def has_code(request: object) -> bool:
    """Whether a request runs the user's code, which is then the likely cause of any silence."""
    if isinstance(request, Setup | Program):
        return isinstance(request, Program) or request.has_code
    return isinstance(request, tuple | list) and any(map(has_code, request))


# Replies


class Working(NamedTuple):
    """The worker has heard the request, and is alive."""

    expanded: int = 0


class Running(NamedTuple):
    """A pane's turn has come. If the worker now falls silent, that pane's code is the cause."""

    pane: int


class Searched(NamedTuple):
    """What one run of a pane's search gave. After an error there may still be a recording."""

    pane: int
    result: Result | None = None
    recording: Recording | None = None
    reachable: NDArray[np.bool_] | None = None  # by node, where there is no path
    error: Message | None = None
    printed: str = ""
    repaired: Stats | None = None  # if it built on an earlier search, the whole stroke's counts
    is_tuned: bool = False  # untraced, it runs a twin of the code that is shown
    is_exact: bool = False  # so that its cost is the optimum
    is_long: bool = False  # too long to be timed unasked

    @property
    def is_repair(self) -> bool:
        return self.repaired is not None


class Assessment(NamedTuple):
    """What takes further searches to learn. It follows Searched, and is sent again as it grows."""

    pane: int
    optimum: float
    untraced: Stats | None = None  # of a whole search, such as a link's recipient would run
    rival_expanded: int | None = None  # by A*, for a walking unit's plan
    overestimates: NDArray[np.bool_] | None = None  # by node


class Refusals(NamedTuple):
    by_pane: list[dict[str, Message]]  # the algorithms that cannot search its world, and why


class Overlaid(NamedTuple):
    pane: int
    value: Any  # that the request's `overlay` gave


class Done(NamedTuple):
    error: Message | None = None
    value: Any = None  # of a request that has just one thing to give


def pack(number: int, message: object) -> bytes:
    return pickle.dumps((number, message), pickle.HIGHEST_PROTOCOL)


def unpack(data: bytes) -> tuple[int, Any]:
    gc.disable()  # a long route is so many new tuples that collecting would double the time
    try:
        return pickle.loads(data)  # type: ignore[no-any-return]
    finally:
        gc.enable()
