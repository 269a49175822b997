"""A search that runs a slice at a time, and finishes however often the map is edited meanwhile.

It runs on the graph of the map as it was, which no edit changes. If the map differs by the end, it
runs once more, unless edits are still going on. Then it repairs the route where they broke it.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from time import perf_counter

from pathcore.api.answering import answer, with_stats
from pathcore.api.detours import repaired
from pathcore.core.algorithm import Algorithm
from pathcore.core.query import Query
from pathcore.core.result import Result, Stats
from pathcore.core.slices import SLICE_SECONDS, Slices
from pathcore.core.trace import Trace
from pathcore.world.grid import Grid
from pathcore.world.terrain import checked_amount

YIELDS_A_SLICE = 8  # for `advance` without a time


class Search:
    """A search that runs a slice of a few milliseconds at a time.

    Its route is legal on the map as it is when the search ends. After edits that go on until the
    very end, it may not be the cheapest.

    >>> from pathcore import Pathfinder
    >>> search = Pathfinder(Grid(99, 99), "dijkstra").search((0, 0), (98, 0))
    >>> while not search.advance(seconds=0.002):
    ...     pass  # draw a frame
    >>> search.result.cost
    98.0
    """

    def __init__(self, grid: Grid, algorithm: Algorithm, ask: Callable[..., Query]) -> None:
        self._run = _Run(grid, algorithm, ask)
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

    def __init__(self, grid: Grid, algorithm: Algorithm, ask: Callable[..., Query]) -> None:
        self.grid, self.algorithm, self.ask = grid, algorithm, ask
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
                query, result = end.value
                return with_stats(result, self.algorithm, query, seconds + perf_counter() - began)
            seconds += perf_counter() - began
            version = self.grid.version
            yield
            self._yields += 1
            if version != self.grid.version:
                self._edited_at.append(self._yields)

    def _despite_edits(self) -> Slices[tuple[Query, Result]]:
        may_run_again = True
        while True:
            vars(self.stats).update(vars(Stats(build_seconds=self.stats.build_seconds)))
            version, began, query = self.grid.version, self._yields, self.ask(self.stats)
            self.trace = query.trace
            result = yield from answer(self.algorithm, query)
            if version == self.grid.version:
                return query, result
            if not may_run_again or self._edits_go_on(self._yields - began):
                mended = yield from repaired(result, query, self._ask_again)
                if mended is not None:
                    return query, mended
            may_run_again = False

    def _edits_go_on(self, length: int) -> bool:
        """Whether the second half of this run met edit after edit, as another run would."""
        return len(self._edited_at) == 3 and self._edited_at[0] > self._yields - length // 2

    def _ask_again(self) -> Query:
        return replace(self.ask(self.stats), trace=None)
