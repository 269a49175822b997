"""The cheapest route, by the fastest exact method for the map. `result.method` says which.

    The map and the query        At first                   With tables
    uniform ground               direct, or else jps        jps+ with landmarks
    light noise                  astar, or else wavefront   jps+ with landmarks
    dense noise, mixed costs     astar, or else wavefront   bidirectional with landmarks
    hexagons, several targets    astar, or else wavefront   astar with landmarks
    turn_cost                    astar                      astar with landmarks
    no route                     any of those               components

`prepare` builds the tables at once. Otherwise `ledger.py` says when each has been paid for.
"""

import math

from pathcore.algorithms.jps import direct_route, jump_search
from pathcore.algorithms.turning import best_first_with_turns
from pathcore.core.components import known_components
from pathcore.core.heuristics import estimate_for
from pathcore.core.query import Job, Query, Slices
from pathcore.core.result import Result, Status
from pathcore.fast.best_first import best_first
from pathcore.fast.bidirectional import QUICK, both_ways
from pathcore.fast.build_policy import (
    CELLS_FLOODED,
    LEAST_PRICE,
    NOISY_FOR_JUMPS,
    NOISY_FOR_SCANS,
    Ledger,
    ledger_of,
)
from pathcore.fast.jump_tables import known_jumps
from pathcore.fast.landmarks import (
    Landmarks,
    balanced_estimate,
    known_landmarks,
    landmark_estimate,
)
from pathcore.fast.pruning import fewest_moves
from pathcore.fast.wavefront import wavefront
from pathcore.world.graph import GridGraph
from pathcore.world.rules import steps_apart

NEARBY = 6  # steps: so near a goal, plain A* is done before a scan or a table would be
SHORT_SEARCH = 128  # expansions
MOSTLY_PLAIN = 0.75  # the share of a map's cells that cost the least
SMALL_FOR_WAVES = 5_000  # passable cells
CELLS_SCANNED = 40  # in the time of one expansion
WORK_OF_A_WAVE = 16  # expansions


def prepare(job: Job) -> Slices[None]:
    return ledger_of(job.graph).build(job.graph, everything=True)


def search(query: Query) -> Slices[Result]:
    graph = query.graph.base or query.graph
    components = known_components(graph)
    if components and not components.joins(query.start, query.targets):
        return _named("components", query.unreachable())

    ledger = ledger_of(graph)
    if not ledger.is_complete and ledger.work > LEAST_PRICE:
        yield from query.building(ledger.build(graph))
    result = yield from _by_best_method(query, ledger)

    if not ledger.is_complete:
        ledger.work += _work_that_tables_save(query, result)
        if result.status is Status.UNREACHABLE:  # it may well be asked again
            yield from query.building(ledger.build_components(graph))
    return result


def _by_best_method(query: Query, ledger: Ledger) -> Slices[Result]:
    graph, landmarks = query.graph, known_landmarks(query.graph)
    if query.options.turn_cost:
        result = yield from best_first_with_turns(query, landmark_estimate(query, landmarks))
        return _named("astar", result, landmarks)

    may_jump = graph.is_uniform and not graph.is_hex and not graph.is_overlay
    may_jump = may_jump and query.targets == {query.goal}
    if may_jump and (jumps := known_jumps(graph)):
        result = yield from jump_search(query, landmark_estimate(query, landmarks), jumps)
        return _named("jps+", result, landmarks)

    if (may_jump or landmarks.all) and _steps_to_goal(query) <= NEARBY:
        estimate, pruning = estimate_for(query), fewest_moves(graph)
        result = yield from best_first(query, estimate, pruning=pruning, patience=SHORT_SEARCH)
        if not _starts_over(query, result, "The goal is near, but the way round is long."):
            return _named("astar", result)

    if may_jump and ledger.noise(graph) < NOISY_FOR_SCANS:
        if direct := direct_route(query):
            return _named("direct", direct)
        result = yield from jump_search(query, landmark_estimate(query, landmarks))
        return _named("jps", result, landmarks)

    if patience := _patience(query, ledger, len(landmarks.all)):
        result = yield from _cell_by_cell(query, ledger, landmarks, patience)
        if not _starts_over(query, result, "The estimate is too weak here, so it floods the map."):
            return result
    return _named("wavefront", (yield from wavefront(query)))


def _cell_by_cell(
    query: Query, ledger: Ledger, landmarks: Landmarks, patience: float
) -> Slices[Result]:
    graph = query.graph
    pruning = (None if graph.is_overlay else ledger.pruning) or fewest_moves(graph)
    if len(landmarks.all) > 1 and len(query.targets) == 1 and _is_rough(graph, ledger):
        balance = balanced_estimate(query, landmarks)
        result = yield from both_ways(query, balance, pruning, QUICK, patience)
        return _named("bidirectional", result, landmarks)
    estimate = landmark_estimate(query, landmarks)
    result = yield from best_first(query, estimate, pruning=pruning, patience=patience)
    return _named("astar", result, landmarks)


def _is_rough(graph: GridGraph, ledger: Ledger) -> bool:
    """Whether few routes tie. A* follows one of those that do, but from both ends it tries all."""
    graph = graph.base or graph
    if not graph.is_uniform:
        return graph.cheapest_share < MOSTLY_PLAIN
    return not graph.is_hex and graph.rule != "never" and ledger.noise(graph) >= NOISY_FOR_JUMPS


def _patience(query: Query, ledger: Ledger, landmark_count: int) -> float:
    """After how many expansions a wavefront is likely to finish sooner.

    With a budget there is no wavefront, as it would use the budget up.
    """
    graph, steps = query.graph, _steps_to_goal(query)
    if query.options.max_expansions is not None or graph.passable_count < SMALL_FOR_WAVES:
        return math.inf
    # Where most cells cost more than the formula assumes, A* expands up to 2 × steps² cells.
    is_misled = graph.cheapest_share < 0.5 and not landmark_count and len(query.targets) == 1
    if is_misled and 2 * steps * steps > _least_wavefront(query):
        return 0
    # Smooth ground and each landmark make it likelier that A* is nearly done.
    credit = (4 * (not _is_rough(graph, ledger)) + landmark_count) * graph.passable_count // 64
    return _least_wavefront(query) + credit


def _least_wavefront(query: Query) -> int:
    """The work of setting one up, and of its waves if the way is straight."""
    return 512 + query.graph.area // 128 + WORK_OF_A_WAVE * _steps_to_goal(query)


def _steps_to_goal(query: Query) -> int:
    graph = query.graph
    return int(steps_apart(graph.rule, *graph.cell(query.start), *graph.cell(query.goal)))


def _starts_over(query: Query, result: Result, caption: str) -> bool:
    """Whether a method only ran out of patience. If so, the trace is told."""
    if result.status is not Status.GAVE_UP or query.budget() <= 0:
        return False
    if query.trace:
        query.trace.phase("start over", caption, fresh=True)
    return True


def _work_that_tables_save(query: Query, result: Result) -> float:
    stats = query.stats
    if result.method == "wavefront":
        return _least_wavefront(query) + stats.expanded / CELLS_FLOODED
    if result.method.startswith("jps"):
        return 2 * max(stats.expanded - len(result.waypoints), 0) + stats.scanned / CELLS_SCANNED
    return max(stats.expanded - 2 * len(result.cells) - SHORT_SEARCH, 0)


def _named(method: str, result: Result, landmarks: Landmarks | None = None) -> Result:
    result.method = f"{method} with landmarks" if landmarks and landmarks.all else method
    return result
