"""Answers a Solve: each pane's search first, and only then what takes further searches."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any

from pathcore import InputError, Pathfinder, Result, Search, Stats, Status
from pathcore.api.pathfinder import refusals
from pathcore.core.slices import Slices
from pathcore.formats.scene import Pane
from pathcore.world.world import World
from workbench.model.search.messages import (
    Assessment,
    Overlaid,
    Refusals,
    Running,
    Searched,
    Setup,
    Solve,
)
from workbench.worker.host import Host
from workbench.worker.runs import Run

# A first run may also load its code, and any run may meet a pause of the machine.
TIMINGS = 3  # of which the best is shown
LAG = 0.03  # seconds of a traced search, past which a drag is first answered untraced
LONG = 0.5  # seconds of a traced search, past which it is timed only on request
LARGE = 512 * 512  # nodes, past which every search is first answered untraced
OF_THE_UNIT = ("size", "movement", "climb", "drop", "uphill_cost")


def order_of(setups: list[Setup]) -> list[int]:
    """The panes with a user's code go last, as it may never come back."""
    return sorted(range(len(setups)), key=lambda pane: setups[pane].has_code)


class Solving:
    def __init__(self, world: World, host: Host) -> None:
        self.world, self._host, self._round = world, host, 0
        self._finders: dict[int, tuple[object, Pathfinder]] = {}  # by pane, with their settings
        self._lagging: set[int] = set()  # the panes whose traced search is too slow to drag with
        self._repairs: dict[tuple[int, int], list[Stats]] = {}  # of this stroke, by it and pane

    def solve(self, request: Solve) -> Iterator[object]:
        if request.round != self._round:
            self._round, self._finders, self._lagging = request.round, {}, set()
        self._repairs = {k: v for k, v in self._repairs.items() if k[0] == request.stroke != 0}
        runs, finished = {}, []
        for pane in order_of(request.setups):
            try:
                runs[pane] = Run(request.scene, request.setups[pane], self._host)
            except InputError as error:
                yield Searched(pane, error=error.message)
        quick: dict[int, Result | None] = {}  # answers that do not wait for the slower, traced run
        for pane, run in runs.items():
            lags = self.world.node_count > LARGE or (request.stroke and pane in self._lagging)
            if lags and request.traced and _has_twin(run):
                searched = yield from self._search(request._replace(traced=False), pane, run)
                quick[pane] = searched.result
                yield searched
        for pane, run in runs.items():
            yield Running(pane) if run.setup.has_code else None
            searched = yield from self._search(request, pane, run, quick.get(pane))
            yield searched
            if searched.result is not None:
                finished.append((run, searched, searched.result))

        for pane, run in runs.items():
            if request.overlay:
                yield Overlaid(pane, (yield from request.overlay(run.scene, run.question)))
        for run, searched, result in finished:
            yield Running(searched.pane) if run.setup.has_code else None
            try:
                yield from self._assess(request, run, searched, result)
            except InputError as error:  # the user's code failed where the first run did not go
                yield searched._replace(result=None, error=error.message)
        yield _refusals(request)

    def _search(
        self, request: Solve, pane: int, run: Run, known: Result | None = None
    ) -> Slices[Searched]:
        search, searched = None, Searched(pane)
        try:
            finder, is_repair = self._finder(pane, run, request.repairs)
            search = run.search(finder, trace=request.traced)
            repairs = self._repairs.setdefault((request.stroke, pane), [])
            repairs += [search.stats] * is_repair  # it counts even if a newer request cuts it short
            result = yield from run.supervised(_until_cut(search, known))
            result.trace = None  # it travels as a recording
            is_exact = run.setup.algorithm.optimal and run.question == run.options
            searched = searched._replace(
                result=result,
                reachable=self._reachable(run, result),
                repaired=_total(repairs) if is_repair else None,
                is_tuned=finder.runs_twin(**run.query_options),
                is_exact=is_exact and "max_expansions" not in run.options and bool(result),
                is_long=result.stats.query_seconds > LONG,
            )
            if request.traced:
                lags = result.stats.query_seconds > LAG
                (self._lagging.add if lags else self._lagging.discard)(pane)
        except InputError as error:
            searched = searched._replace(error=error.message)
        trace = search.trace if search else None
        if trace is not None and (not searched.error or trace.count or run.setup.program):
            searched = searched._replace(recording=trace.recording())
        return searched._replace(printed=run.printed)

    def _finder(self, pane: int, run: Run, repairs: bool) -> tuple[Pathfinder, bool]:
        """The pane's finder, and whether it will build on what its earlier searches learnt.

        One that learns has a world of its own, so that it can begin with no tables, as a link does.
        """
        settings, learns = (run.method, run.fixed_options), not run.setup.algorithm.repeatable
        kept, finder = self._finders.get(pane, (None, None))
        if finder and kept == settings and (repairs or not learns):
            if learns:
                finder.world.copy_from(self.world)
            return finder, learns
        finder = run.finder(self.world.copy() if learns else self.world)
        self._finders[pane] = settings, finder
        return finder, False

    def _assess(
        self, request: Solve, run: Run, searched: Searched, result: Result
    ) -> Generator[Assessment | None, None, None]:
        pane, optimum = searched.pane, result.cost
        if request.is_walking:
            rival = yield from self.best(run, "astar")
            yield Assessment(pane, rival.cost, rival_expanded=rival.stats.expanded)
            return
        if not searched.is_exact:
            optimum = (yield from self.best(run)).cost
        runs_again = searched.is_repair or not searched.is_long
        assessment = Assessment(
            pane, optimum, None if runs_again or request.traced else result.stats
        )
        yield assessment
        if runs_again:
            untraced = yield from self.untraced(run, pane, LAG if request.stroke else LONG)
            assessment = assessment._replace(untraced=untraced)
            yield assessment
        if run.setup.expression:
            finder = Pathfinder(
                self.world, "astar", **run.question, heuristic=run.options["heuristic"]
            )
            too_high = yield from finder.overestimates(run.scene.start, run.scene.goals)
            yield assessment._replace(overestimates=too_high)

    def untraced(self, run: Run, pane: int | None = None, seconds: float = LONG) -> Slices[Stats]:
        """The figures of a whole search that records nothing. It is repeated within `seconds`."""
        runs: list[Stats] = []
        while not runs or (len(runs) < TIMINGS and sum(map(_seconds, runs)) < seconds):
            if not run.setup.algorithm.repeatable:
                finder = run.finder(self.world.copy())
            else:
                finder = run.finder(self.world) if pane is None else self._finders[pane][1]
            runs.append((yield from run.supervised(run.search(finder).slices)).stats)
        return min(runs, key=lambda stats: stats.query_seconds)

    def best(self, run: Run, algorithm: str = "auto") -> Slices[Result]:
        finder = Pathfinder(self.world, algorithm, **run.question)
        return finder.search(run.scene.start, run.scene.goals).slices

    def _reachable(self, run: Run, result: Result) -> Any:
        if result.status not in (Status.UNREACHABLE, Status.GOAL_BLOCKED):
            return None
        if run.setup.program:  # which may be wrong that there is no path
            return None
        return Pathfinder(self.world, **run.question).reachable_from(run.scene.start)


def _refusals(request: Solve) -> Refusals:
    """For the world as each pane's unit sees it. Any other option would only be set aside."""
    scene = request.scene
    marks = scene.search_options(Pane("auto"))
    units = [
        {k: v for k, v in setup.options.items() if k in OF_THE_UNIT} for setup in request.setups
    ]
    return Refusals([refusals(scene.world, len(scene.goals), marks | unit) for unit in units])


def _until_cut(search: Search, known: Result | None) -> Slices[Result]:
    """Where the result is already known, nothing is gained by going on once the trace is full."""
    if known is None:
        return (yield from search.slices)
    while not search.advance(seconds=0):
        if search.trace and search.trace.is_cut:
            return known
        yield
    return known if search.result is None else search.result


def _has_twin(run: Run) -> bool:
    """Whether an untraced run gives the same route and counts in a fraction of the time."""
    with suppress(InputError):  # the search itself will say why
        return not run.setup.has_code and run.finder(run.scene.world).runs_twin(**run.query_options)
    return False


def _total(searches: list[Stats]) -> Stats:
    details = Counter[str]()
    for stats in searches:
        details.update(stats.details)
    return Stats(sum(stats.expanded for stats in searches), details=dict(details))


def _seconds(stats: Stats) -> float:
    return stats.build_seconds + stats.query_seconds
