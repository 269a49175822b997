"""What the page and its worker say to each other. Pickles pass between those two alone."""

import copyreg
import gc
import pickle
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid, Result, Terrain
from pathcore.api.comparison import Row
from pathcore.errors import Message
from pathcore.formats.scene import Pane, Scene
from pathcore.world.terrain import PLAIN
from workbench.model.search.recording import Recording


class Program(NamedTuple):
    name: str
    text: str
    held: Message | None = None


@dataclass
class Solve:
    scene: Scene
    panes: list[Pane]
    expressions: dict[int, str] = field(default_factory=dict)  # typed heuristics, by pane
    traced: bool = True
    wants_field: bool = False
    wants_rival: bool = False  # what A* would expand from buffers
    is_new: bool = False  # nothing worked out before has any bearing on it
    repairs: bool = False  # an algorithm that learns may build on its last search


@dataclass
class Tabulate:
    scene: Scene


@dataclass
class Generate:
    name: str
    width: int
    height: int
    seed: int
    tiling: str


Request = Solve | Tabulate | Generate | None  # None asks the worker to stop


@dataclass
class Working:
    """The worker has heard the request, and is alive."""

    expanded: int = 0


@dataclass
class Searched:
    pane: int
    result: Result | None = None
    recording: Recording | None = None
    reachable: NDArray[np.bool_] | None = None  # where there is no path
    refusal: str = ""
    heuristic_error: str = ""


@dataclass
class Assessment:
    """What takes further searches to learn, sent after the answer so as not to delay it."""

    pane: int
    seconds: float  # of an untraced run
    optimum: float
    rival_expanded: int | None = None
    overestimates: NDArray[np.bool_] | None = None


@dataclass
class Field:
    costs: NDArray[np.float32]
    directions: NDArray[np.int8]


@dataclass
class Done:
    error: str = ""


Reply = Working | Searched | Assessment | Field | Row | Scene | Done


def pack(number: int, message: Request | Reply) -> bytes:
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
