"""Answers a Solve: each pane's search first, and only then what takes further searches."""

from collections.abc import Generator, Iterator
from typing import Any

from pathcore import Grid, InputError, Pathfinder, Result, Search, Stats, Status
from pathcore.api.pathfinder import refusals
from pathcore.core.slices import Slices
from pathcore.formats.scene import Pane
from workbench.model.search.messages import Assessment, Field, Refusals, Searched, Solve
from workbench.worker.host import Host
from workbench.worker.runs import Run, graph_options

# A first run may also load its code, and any run may meet a pause of the machine.
TIMINGS = 3  # of which the best is shown
LAG = 0.03  # seconds of a traced search, past which a drag is first answered untraced
LONG = 0.5  # seconds of a traced search, past which it is timed only on request
LARGE = 512 * 512  # cells, past which every search is first answered untraced
OF_THE_UNIT = ("size", "movement", "climb", "drop", "uphill_cost")


class Solving:
    def __init__(self, grid: Grid, host: Host) -> None:
        self.grid, self._host = grid, host
        self._finders: dict[int, tuple[object, Pathfinder]] = {}  # by pane, with their settings
        self._lagging: set[int] = set()  # the panes whose traced search is too slow to drag with

    def solve(self, request: Solve) -> Iterator[object]:
        if request.is_new:
            self._finders, self._lagging = {}, set()
        runs, finished = {}, []
        for pane, setup in enumerate(request.setups):
            try:
                runs[pane] = Run(request.scene, setup, self._host)
            except InputError as error:
                yield Searched(pane, error=error.message)
        quick: dict[int, Result | None] = {}  # answers that do not wait for the slower, traced run
        for pane, run in runs.items():
            lags = self.grid.kinds.size > LARGE or (request.is_stroke and pane in self._lagging)
            if lags and request.traced and _has_quick_twin(run):
                searched = yield from self._search(request._replace(traced=False), pane, run)
                quick[pane] = searched.result
                yield searched
        for pane, run in runs.items():
            searched = yield from self._search(request, pane, run, quick.get(pane))
            yield searched
            if searched.result is not None:
                finished.append((run, searched, searched.result))

        if request.wants_field:
            yield (yield from self._field(request))
        for run, searched, result in finished:
            try:
                yield from self._assess(request, run, searched, result)
            except InputError as error:  # the user's code failed where the first run did not go
                yield searched._replace(result=None, error=error.message)
        yield _refusals(request)

    def _search(
        self, request: Solve, pane: int, run: Run, known: Result | None = None
    ) -> Slices[Searched]:
        search = result = failure = None
        is_repair = False
        try:
            finder, is_repair = self._finder(pane, run, request.repairs)
            search = run.search(finder, trace=request.traced)
            result = yield from run.supervised(_until_cut(search, known))
            result.trace = None  # it travels as a recording
        except InputError as error:
            failure = error.message
        trace = search.trace if search else None
        if trace is not None and result is not None:
            (self._lagging.add if result.stats.query_seconds > LAG else self._lagging.discard)(pane)
        recording = None
        if trace is not None and (result is not None or trace.count or run.setup.program):
            recording = trace.recording()
        return Searched(
            pane,
            result,
            recording,
            self._reachable(run, result),
            failure,
            run.printed,
            is_repair,
            is_long=result is not None and result.stats.query_seconds > LONG,
        )

    def _finder(self, pane: int, run: Run, repairs: bool) -> tuple[Pathfinder, bool]:
        """The pane's finder, and whether it will build on what its earlier searches learnt.

        One that learns has a grid of its own, so that it can begin with no tables, as a link does.
        """
        settings, learns = (run.method, run.fixed_options), not run.algorithm.repeatable
        kept, finder = self._finders.get(pane, (None, None))
        if finder and kept == settings and (repairs or not learns):
            if learns:
                finder.grid.copy_from(self.grid)
            return finder, learns
        finder = run.finder(self.grid.copy() if learns else self.grid)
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
        is_exact = run.algorithm.optimal and run.question == run.options
        if not is_exact or result.status is Status.GAVE_UP:
            optimum = (yield from self.best(run)).cost
        runs_again = searched.is_repair or not searched.is_long
        assessment = Assessment(
            pane, optimum, None if runs_again or request.traced else result.stats
        )
        yield assessment
        if runs_again:
            untraced = yield from self.untraced(run, pane, LAG if request.is_stroke else LONG)
            assessment = assessment._replace(untraced=untraced)
            yield assessment
        if run.setup.expression:
            finder = Pathfinder(
                self.grid, "astar", **run.question, heuristic=run.options["heuristic"]
            )
            too_high = yield from finder.overestimates(run.scene.start, run.scene.goals)
            yield assessment._replace(overestimates=too_high.reshape(self.grid.kinds.shape))

    def untraced(self, run: Run, pane: int | None = None, seconds: float = LONG) -> Slices[Stats]:
        """The figures of a whole search that records nothing. It is repeated within `seconds`."""
        runs: list[Stats] = []
        while not runs or (len(runs) < TIMINGS and sum(map(_seconds, runs)) < seconds):
            if not run.algorithm.repeatable:
                finder = run.finder(self.grid.copy())
            else:
                finder = run.finder(self.grid) if pane is None else self._finders[pane][1]
            runs.append((yield from run.supervised(run.search(finder).slices)).stats)
        return min(runs, key=lambda stats: stats.query_seconds)

    def best(self, run: Run, algorithm: str = "auto") -> Slices[Result]:
        finder = Pathfinder(self.grid, algorithm, **run.question)
        return finder.search(run.scene.start, run.scene.goals).slices

    def _field(self, request: Solve) -> Slices[Field]:
        from pathcore.api.field import field_slices

        scene, setup = request.scene, request.setups[0]
        options = graph_options(scene.search_options(Pane(setup.algorithm, setup.options)))
        field = yield from field_slices(self.grid, scene.goals, **options)
        return Field(field.costs.astype("f4"), field.directions)

    def _reachable(self, run: Run, result: Result | None) -> Any:
        if result is None or result.status not in (Status.UNREACHABLE, Status.GOAL_BLOCKED):
            return None
        if run.setup.program:  # which may be wrong that there is no path
            return None
        from pathcore.core.components import reachable_from

        graph = Pathfinder(self.grid, **run.graph_options).current_graph()
        return graph.unframed(reachable_from(graph, graph.index(run.scene.start)))


def _refusals(request: Solve) -> Refusals:
    """For the map as each pane's unit sees it. Any other option would only be set aside."""
    scene = request.scene
    marks = scene.search_options(Pane("auto"))
    units = [
        {k: v for k, v in setup.options.items() if k in OF_THE_UNIT} for setup in request.setups
    ]
    return Refusals([refusals(scene.grid, len(scene.goals), marks | unit) for unit in units])


def _until_cut(search: Search, known: Result | None) -> Slices[Result]:
    """Where the result is already known, nothing is gained by going on once the trace is full."""
    if known is None:
        return (yield from search.slices)
    while not search.advance(seconds=0):
        if search.trace and search.trace.is_cut:
            return known
        yield
    return known if search.result is None else search.result


def _has_quick_twin(run: Run) -> bool:
    """Whether an untraced run gives the same route and counts in a fraction of the time."""
    has_twin = bool(run.algorithm.textbook and run.algorithm.tuned) and run.algorithm.repeatable
    return has_twin and not run.options.get("turn_cost")


def _seconds(stats: Stats) -> float:
    return stats.build_seconds + stats.query_seconds
