"""What the page and its worker say to each other. Pickles pass between those two alone."""

import copyreg
import gc
import pickle
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid, Result, Stats, Terrain
from pathcore.core.recording import Recording
from pathcore.errors import Message
from pathcore.formats.scene import Scene
from pathcore.world.terrain import PLAIN


class Program(NamedTuple):
    """A user's own search, as it stood when they last asked for it to run."""

    name: str
    text: str
    held: Message | None = None  # why it is not to run until they ask again


class Setup(NamedTuple):
    """What one pane runs. Its code is no part of the scene, and so never of a link."""

    algorithm: str
    options: dict[str, Any]
    expression: str = ""  # a typed heuristic
    program: Program | None = None  # which runs in place of `algorithm`

    @property
    def has_code(self) -> bool:
        return bool(self.expression or self.program)


# Requests


class Solve(NamedTuple):
    scene: Scene
    setups: list[Setup]  # a pane each
    traced: bool = True
    wants_field: bool = False
    is_walking: bool = False
    is_stroke: bool = False  # the user is dragging, and wants the route sooner than its replay
    is_new: bool = False  # nothing worked out before has any bearing on it
    repairs: bool = False  # an algorithm that learns may build on its last search


class Time(NamedTuple):
    """Time a search that was too long to run a second time unasked."""

    scene: Scene
    setup: Setup


class Animate(NamedTuple):
    """Draw a search from its first step to its last. It gives the file's bytes."""

    scene: Scene
    setup: Setup
    kind: str  # "gif" or "svg"


class Tabulate(NamedTuple):
    scene: Scene
    setups: list[Setup]  # a row each


class Generate(NamedTuple):
    name: str
    width: int
    height: int
    seed: int
    tiling: str


def has_code(request: object) -> bool:
    """Whether a request runs the user's code, which is then the likely cause of any silence."""
    if isinstance(request, Setup | Program):
        return isinstance(request, Program) or request.has_code
    return isinstance(request, tuple | list) and any(map(has_code, request))


# Replies


class Working(NamedTuple):
    """The worker has heard the request, and is alive."""

    expanded: int = 0


class Searched(NamedTuple):
    """What one run of a pane's search gave. After an error there may still be a recording."""

    pane: int
    result: Result | None = None
    recording: Recording | None = None
    reachable: NDArray[np.bool_] | None = None  # where there is no path
    error: Message | None = None
    printed: str = ""
    is_repair: bool = False  # it built on an earlier search
    is_long: bool = False  # too long to be timed unasked


class Assessment(NamedTuple):
    """What takes further searches to learn. It follows Searched, and is sent again as it grows."""

    pane: int
    optimum: float
    untraced: Stats | None = None  # of a whole search, such as a link's recipient would run
    rival_expanded: int | None = None  # by A*, for a walking unit's plan
    overestimates: NDArray[np.bool_] | None = None


class Refusals(NamedTuple):
    by_pane: list[dict[str, Message]]  # the algorithms that cannot search its map, and why


class Field(NamedTuple):
    costs: NDArray[np.float32]
    directions: NDArray[np.int8]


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


def _shrunk(grid: Grid) -> tuple[Any, ...]:
    """A grid travels as a byte a cell, a float for plain cells only, and the rules that it has."""
    cells = grid.kinds, grid.terrains, grid.costs[grid.kinds == PLAIN], grid.tiling
    fences = grid.fence_masks if grid.has_fences else ()
    return _regrown, (*cells, fences, grid.heights if grid.has_heights else None, grid.portals)


def _regrown(
    kinds: NDArray[np.uint8],
    terrains: tuple[Terrain, ...],
    plain: NDArray[np.float64],
    tiling: str,
    fences: Any,
    heights: NDArray[np.float64] | None,
    portals: list[Any],
) -> Grid:
    costs = None
    if plain.size:
        costs = np.ones(kinds.shape)
        costs[kinds == PLAIN] = plain
    grid = Grid.from_kinds(kinds, terrains, costs, tiling)
    if len(fences):
        grid.set_fences(fences)
    grid.set_heights(heights)
    grid.set_portals(portals)
    return grid


copyreg.pickle(Grid, _shrunk)
