"""What a `Pathfinder` needs of each kind of world. It is the seam between them and all the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from pathcore.core.algorithm import Algorithm
from pathcore.core.options import Options
from pathcore.core.problem import Problem
from pathcore.core.result import Result, Stats
from pathcore.core.slices import Slices
from pathcore.core.trace import Trace


class Question(Protocol):
    """A request, on the world as it was when it was made. Later edits do not reach it."""

    stats: Stats
    trace: Trace | None


Q = TypeVar("Q", bound=Question)


class Searcher(ABC, Generic[Q]):
    """One algorithm on one world. Nodes and options are checked before they come here."""

    options: Options  # those given, with the algorithm's defaults for this kind of world

    @abstractmethod
    def __init__(self, world: Any, algorithm: Algorithm, given: Mapping[str, Any]) -> None: ...

    def check_world(self) -> None:
        """Refuse what the algorithm cannot honour in the world as it now is."""

    def share_with_later_calls(self) -> None:
        """For `find_path`: keep what this finder learns with the world, and take up the last's."""

    @abstractmethod
    def runs_twin(self, options: Options) -> bool: ...

    @abstractmethod
    def get_ready(self, options: Options) -> None:
        """Import what a search will run, so that no slice and no timing includes that."""

    @abstractmethod
    def preparing(self) -> Slices[None]: ...

    @abstractmethod
    def ask(self, start: Any, goals: list[Any], options: Options, stats: Stats) -> Q: ...

    @abstractmethod
    def answer(self, question: Q) -> Slices[Result]: ...

    @abstractmethod
    def problem(self, question: Q) -> Problem[Any]:
        """What a search function is handed."""

    @abstractmethod
    def mended(self, result: Result, stale: Q, ask: Callable[[], Q]) -> Slices[Result | None]:
        """A result made true of a world that was edited meanwhile, or None to search again."""

    @abstractmethod
    def is_walkable(self, route: Result | list[Any], options: Options) -> bool: ...

    @abstractmethod
    def reachable(self, start: Any, goal: Any, options: Options) -> bool: ...

    @abstractmethod
    def reachable_from(self, start: Any, options: Options) -> NDArray[np.bool_]:
        """By number, the nodes to which some route leads."""

    @abstractmethod
    def costs(self, starts: list[Any], goals: list[Any], options: Options) -> NDArray[np.float64]:
        """[start, goal]"""

    @abstractmethod
    def overestimates(self, question: Q) -> Slices[NDArray[np.bool_]]:
        """By number, the nodes at which the heuristic is above the cost of the best route."""
