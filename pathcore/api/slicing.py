"""A search that runs a slice at a time, and finishes however often the map is edited meanwhile.

It runs on the world as it was, which no edit changes. If the world differs by the end, it runs once
more, unless edits are still going on. Then it mends the route where they broke it.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import count
from time import perf_counter
from typing import Any

from pathcore.api.searcher import Question, Searcher
from pathcore.core.result import Result, Stats
from pathcore.core.slices import SLICE_SECONDS, Slices
from pathcore.core.trace import Trace
from pathcore.world.terrain import checked_amount
from pathcore.world.world import World

YIELDS_A_SLICE = 8  # for `advance` without a time


class Search:
    """A search that runs a slice of a few milliseconds at a time.

    Its route is legal on the map as it is when the search ends. After edits that go on until the
    very end, it may not be the cheapest.

    >>> from pathcore import Grid, Pathfinder
    >>> search = Pathfinder(Grid(99, 99), "dijkstra").search((0, 0), (98, 0))
    >>> while not search.advance(seconds=0.002):
    ...     pass  # draw a frame
    >>> search.result.cost
    98.0
    """

    def __init__(
        self,
        world: World,
        algorithm: str,
        searcher: Searcher[Any],
        ask: Callable[[Stats], Question],
    ) -> None:
        self._run = _Run(world, algorithm, searcher, ask)
        self.slices = self._run.timed()  # the whole search, as a generator
        self.stats = self._run.stats  # the work so far
        self.result: Result | None = None
        self._error: BaseException | None = None

    @property
    def trace(self) -> Trace | None:
        """The trace so far."""
        return self._run.trace

    def advance(self, seconds: float | None = None) -> bool:
        """Work for about this long, or else for one slice, and say whether the search is done."""
        if seconds is not None:
            until = perf_counter() + checked_amount(seconds, "seconds") - SLICE_SECONDS / 2
        if self._error:
            raise self._error
        try:
            for done in count(1) if self.result is None else ():
                next(self.slices)
                if done == YIELDS_A_SLICE if seconds is None else perf_counter() > until:
                    break
        except StopIteration as end:
            self.result = end.value
        except BaseException as error:  # it cannot go on, and must not seem merely unfinished
            self._error = error
            raise
        return self.result is not None


class _Run:
    """Apart from Search, so that dropping a search closes its generator at once."""

    def __init__(
        self,
        world: World,
        algorithm: str,
        searcher: Searcher[Any],
        ask: Callable[[Stats], Question],
    ) -> None:
        self.world, self.algorithm, self.searcher, self.ask = world, algorithm, searcher, ask
        self.stats = Stats()
        self.trace: Trace | None = None
        self._yields = 0
        self._edited_at: deque[int] = deque(maxlen=3)  # the last yields at which the map changed

    def timed(self) -> Slices[Result]:
        slices, seconds = self._despite_edits(), 0.0
        while True:
            began = perf_counter()
            try:
                next(slices)
            except StopIteration as end:
                result: Result = end.value
                seconds += perf_counter() - began
                return result.completed(self.algorithm, self.stats, self.trace, seconds)
            seconds += perf_counter() - began
            version = self.world.version
            yield
            self._yields += 1
            if version != self.world.version:
                self._edited_at.append(self._yields)

    def _despite_edits(self) -> Slices[Result]:
        may_run_again = True
        while True:
            vars(self.stats).update(vars(Stats(build_seconds=self.stats.build_seconds)))
            version, began, question = self.world.version, self._yields, self.ask(self.stats)
            self.trace = question.trace
            result = yield from self.searcher.answer(question)
            if version == self.world.version:
                return result
            if not may_run_again or self._edits_go_on(self._yields - began):
                mended = yield from self.searcher.mended(
                    result, question, partial(self.ask, self.stats)
                )
                if mended is not None:
                    return mended
            may_run_again = False

    def _edits_go_on(self, length: int) -> bool:
        """Whether the second half of this run met edit after edit, as another run would."""
        return len(self._edited_at) == 3 and self._edited_at[0] > self._yields - length // 2
