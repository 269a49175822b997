"""Does what the page asks, as a generator of replies with a None at each chance to pause."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pathcore import (
    ALGORITHMS,
    OPTIONS,
    Grid,
    InputError,
    Pathfinder,
    Result,
    Stats,
    Status,
    generate,
)
from pathcore.api.comparison import comparing, question_in
from pathcore.api.field import DistanceField, field_slices
from pathcore.core.components import reachable_from
from pathcore.core.query import Slices
from pathcore.formats.scene import Pane, Scene
from workbench.model.search.messages import (
    Assessment,
    Field,
    Generate,
    Reply,
    Request,
    Searched,
    Solve,
    Tabulate,
)
from workbench.model.search.recording import Recording
from workbench.worker.expressions import ExpressionError, heuristic_from, overestimates

GRAPH_OPTIONS = ("diagonals", "size", "movement", "blocked", "extra_costs")
# One pause of the machine would be most of a short run's time, so the best of a few is shown.
TIMINGS, SHORT = 3, 0.03


@dataclass
class _Run:
    index: int
    pane: Pane
    options: dict[str, Any]
    result: Result


class Engine:
    """Keeps one grid and its finders, so that tables are repaired between requests, not rebuilt."""

    def __init__(self) -> None:
        self.grid = Grid(1, 1)
        self.stats = Stats()  # of the search under way
        self._finders: dict[tuple[int, str], tuple[object, Pathfinder]] = {}

    def run(self, request: Request) -> Iterator[Reply | None]:
        self.stats = Stats()
        match request:
            case Solve():
                yield from self._solve(request, self._adopt(request.scene))
            case Tabulate():
                scene = self._adopt(request.scene)
                options = question_in(scene.search_options())
                yield from comparing(scene.grid, scene.start, scene.goals, ALGORITHMS, options)
            case Generate(name, width, height, seed, tiling):
                from pathcore.formats.endpoints import distant_pair

                grid = generate(name, width, height, seed, tiling)
                yield None
                yield Scene(grid, *distant_pair(grid), title=f"{name.title()} {seed}")

    def _adopt(self, scene: Scene) -> Scene:
        if (scene.grid.bounds, scene.grid.tiling) == (self.grid.bounds, self.grid.tiling):
            self.grid.copy_from(scene.grid)
        else:
            self.grid, self._finders = scene.grid, {}
        return replace(scene, grid=self.grid)

    def _solve(self, request: Solve, scene: Scene) -> Iterator[Reply | None]:
        runs = []
        if request.is_new:
            self._finders = {}
        elif not request.repairs:  # or, asked the same again, it would have nothing to show
            self._finders = {
                slot: kept for slot, kept in self._finders.items() if kept[1].algorithm.repeatable
            }
        for index, pane in enumerate(request.panes):
            try:
                options = scene.search_options(pane)
                if index in request.expressions:
                    options["heuristic"] = heuristic_from(request.expressions[index])
                traced = options | {"trace": request.traced}
                result = yield from self._search(scene, (index, "shown"), pane.algorithm, traced)
            except InputError as refusal:
                yield Searched(index, refusal=str(refusal))
            except ExpressionError as error:
                yield Searched(index, heuristic_error=str(error))
            else:
                runs.append(_Run(index, pane, options, result))
                recording, result.trace = Recording(result.trace) if result.trace else None, None
                yield Searched(index, result, recording, self._reachable(scene, runs[-1]))

        if request.wants_field:
            field = yield from self._field(scene, scene.search_options(request.panes[0]))
            yield Field(field.costs.astype("f4"), field.directions)
        for run in runs:
            try:
                yield (yield from self._measure(request, scene, run))
            except ExpressionError as error:
                yield Searched(run.index, heuristic_error=str(error))

    def _measure(self, request: Solve, scene: Scene, run: _Run) -> Slices[Assessment]:
        algorithm, options = ALGORITHMS[run.pane.algorithm], run.options
        seconds = run.result.stats.query_seconds
        if request.traced:
            # One that learns from its last call would find nothing left to do, so it has a twin.
            slot = run.index, "shown" if algorithm.repeatable else "timed"
            repeats, seconds = TIMINGS if algorithm.repeatable and seconds < SHORT else 1, math.inf
            for _ in range(repeats):
                timed = yield from self._search(scene, slot, algorithm.name, options)
                seconds = min(timed.stats.query_seconds, seconds)
        assessment = Assessment(run.index, seconds, run.result.cost)

        question = question_in(options)
        if request.wants_rival:
            rival = yield from self._search(scene, (run.index, "rival"), "astar", question)
            assessment.optimum, assessment.rival_expanded = rival.cost, rival.stats.expanded
        elif not algorithm.optimal or question != options or run.result.status is Status.GAVE_UP:
            best = yield from self._search(scene, (run.index, "best"), "auto", question)
            assessment.optimum = best.cost
        if run.index in request.expressions and not options.get("within"):
            truth = yield from self._field(scene, options)
            assessment.overestimates = yield from overestimates(
                options["heuristic"],
                options.get("weight", 1),
                truth.costs,
                scene.goals,
                self.grid.tiling,
            )
        return assessment

    def _search(
        self, scene: Scene, slot: tuple[int, str], algorithm: str, options: dict[str, Any]
    ) -> Slices[Result]:
        each = {name: value for name, value in options.items() if OPTIONS[name].per_query}
        fixed = {name: value for name, value in options.items() if name not in each}
        if slot not in self._finders or self._finders[slot][0] != (algorithm, fixed):
            self._finders[slot] = (algorithm, fixed), Pathfinder(self.grid, algorithm, **fixed)
        search = self._finders[slot][1].search(scene.start, scene.goals, **each)
        self.stats = search.stats
        return search.slices

    def _field(self, scene: Scene, options: dict[str, Any]) -> Slices[DistanceField]:
        return field_slices(self.grid, scene.goals, **_of_the_graph(options))

    def _reachable(self, scene: Scene, run: _Run) -> Any:
        if run.result.status not in (Status.UNREACHABLE, Status.GOAL_BLOCKED):
            return None
        graph = Pathfinder(self.grid, **_of_the_graph(run.options)).current_graph()
        return graph.unframed(reachable_from(graph, graph.index(scene.start)))


def _of_the_graph(options: dict[str, Any]) -> dict[str, Any]:
    """The options that decide where a unit can step, and at what cost."""
    return {name: options[name] for name in GRAPH_OPTIONS if name in options}
