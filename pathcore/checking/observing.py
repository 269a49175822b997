"""Runs a search once, and notes what can be seen from outside it."""

from collections import Counter
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Any

from pathcore.api.pathfinder import Pathfinder
from pathcore.checking.limits import LineLimit, Stopped
from pathcore.checking.promise import Promise
from pathcore.core.problem import Problem, SearchFunction, Steps
from pathcore.core.result import Result
from pathcore.errors import Message
from pathcore.formats.scene import Scene

Load = Callable[[], SearchFunction]

LINES, LINES_PER_NODE = 500_000, 20_000  # what one run may take
# A right search may expand a node once for each way in, and ask again for each neighbour. One that
# works in rounds may also do so once for each node that there is.
SPARE_EXPANSIONS = 100


class Observation:
    """One run of a search on one scene, beside the truth about that scene.

    Lengths are in steps or in cost, as the promise has it.
    """

    def __init__(self, load: Load, scene: Scene, promise: Promise) -> None:
        self.promise = promise
        self.result: Result | None = None
        self.error: BaseException | None = None  # what ended it, if there is no result
        self.expanded: list[Any] = []  # by `successors`, in order
        self.times: Counter[Any] = Counter()  # in either direction, and in the last pass
        self.used_heuristic = False

        finder = Pathfinder(scene.world, self._watched, **scene.search_options())
        self.problem = finder.problem(scene.start, scene.goals)
        self.true_lengths = self._true_lengths()
        goals = [node for node in self.true_lengths if node in self.problem.goals]
        self.best = self.true_lengths[goals[0]] if goals else float("inf")

        self._limit = LineLimit(LINES + LINES_PER_NODE * len(self.true_lengths))
        try:
            with self._limit:
                self._search = load()
                self.result = finder.find(scene.start, scene.goals)
        except (Exception, SystemExit, Stopped) as error:
            self.result, self.error = None, error
        self.lines = self._limit.lines

    def steps_from(self, node: Any) -> Steps[Any]:
        """Each neighbour, with the length of the step."""
        steps = self.problem.steps_from(node)
        return [(neighbour, 1) for neighbour, _ in steps] if self.promise.counts_steps else steps

    def _true_lengths(self) -> dict[Any, float]:
        """Dijkstra's algorithm: the length of the best way to each node, nearest first."""
        lengths: dict[Any, float] = {}
        tie = count()  # so that nodes are never compared
        frontier = [(0.0, next(tie), self.problem.start)]
        while frontier:
            length, _, node = heappop(frontier)
            if node not in lengths:
                lengths[node] = length
                for neighbour, step in self.steps_from(node):
                    if neighbour not in lengths:
                        heappush(frontier, (length + step, next(tie), neighbour))
        return lengths

    def _watched(self, problem: Problem[Any]) -> Any:
        """The search, on a problem that reports the calls made of it."""
        for method, note in (
            ("successors", self._note_successors),
            ("predecessors", self._note_expansion),
            ("heuristic", self._note_heuristic),
            ("start_over", self._note_pass),
        ):
            setattr(problem, method, _noting(getattr(problem, method), note))
        return self._search(problem)

    def _note_successors(self, node: Any) -> None:
        self.expanded.append(node)
        self._note_expansion(node)

    def _note_expansion(self, node: Any) -> None:
        self.times[node] += 1
        if self.times[node] > SPARE_EXPANSIONS + len(self.true_lengths):
            raise self._limit.stopped(expanded_again(node, self.times[node]))

    def _note_heuristic(self, node: Any) -> None:
        self.used_heuristic = True

    def _note_pass(self, *_: object) -> None:
        self.times.clear()


def expanded_again(node: Any, times: int) -> Message:
    template = "It expands the same node again and again: {node}, {times} times when stopped."
    return Message("expands-again", template, node=node, times=times)


def _noting(method: Callable[..., Any], note: Callable[..., None]) -> Callable[..., Any]:
    def noted(*arguments: Any, **options: Any) -> Any:
        answer = method(*arguments, **options)
        note(*arguments, **options)
        return answer

    return noted
