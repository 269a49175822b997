"""The cheapest route, by the fastest exact method for the map. `result.method` says which.

    The map and the query             At first                   With tables
    open squares with no step rules   direct, or else jps        jps+ with landmarks
    any other map                     astar, or else wavefront   jps+ with landmarks
    turn_cost                         astar                      astar with landmarks
    no route                          any of those               components

`prepare` builds the tables at once. Otherwise `build_policy.py` says when each has been paid for.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pathcore.core.components import Components, known_components
from pathcore.core.query import Job, Query, Slices
from pathcore.core.result import Result, Status
from pathcore.errors import Message
from pathcore.fast.best_first import best_first
from pathcore.fast.build_policy import CELLS_FLOODED, BuildPolicy, policy_of
from pathcore.fast.jump_search import GaveUp, jump_search
from pathcore.fast.jump_table import JumpTable, known_jumps
from pathcore.fast.landmark_bounds import Guide, landmark_heuristic
from pathcore.fast.landmarks import Landmarks, known_landmarks
from pathcore.fast.pruning import canonical_moves, has_canonical_moves
from pathcore.fast.routes import direct_route, raised_cells_met, result_of, scanned_along
from pathcore.fast.scanning import scanning_search
from pathcore.fast.watch import Watch
from pathcore.fast.wavefront import wavefront
from pathcore.world.graph import Overlay
from pathcore.world.rules import steps_apart

NEARBY = 6  # steps: so near a goal, plain A* is done before a scan would be
SHORT_SEARCH = 128  # expansions
NOISY_FOR_SCANS = 0.15  # a share of jump points: past this, jumps are too short to scan for
MOST_TRIES, MOST_RAISED_MET = 8, 64  # past these, JPS+ does not get round an overlay quickly
ENOUGH_LANDMARKS = 6  # to do without the distance formula
SMALL_FOR_WAVES = 5_000  # passable cells
CELLS_SCANNED = 40  # in the time of one expansion
WORK_OF_A_WAVE = 16  # expansions

CAPTIONS = {
    "components": "The start and the goal lie in parts of the map that no route joins.",
    "direct": "No wall is in the way of a straight route, so there is nothing to search.",
    "jps": "The ground is open, so it jumps from one turning point to the next.",
    "jps+": "It jumps from one turning point to the next, by a table of the jumps.",
    "astar": "It runs A*, a cell at a time.",
    "wavefront": "The heuristic is too weak here, so it floods the map.",
}


def prepare(job: Job) -> Slices[None]:
    return policy_of(job.graph).build(job.graph, everything=True)


def search(query: Query) -> Slices[Result]:
    graph = query.graph.base or query.graph
    components = known_components(graph)
    if components and not components.joins(query.start, query.targets):
        _begin(query, "components", Components.joins)
        return _named("components", query.unreachable())

    policy = policy_of(graph)
    if policy.is_complete:
        return (yield from _by_best_method(query, policy))
    if policy.work > policy.next_build_cost:
        yield from query.building(policy.build(graph))
    result = yield from _by_best_method(query, policy)

    policy.work += _work_that_tables_save(query, result)
    if result.status is Status.UNREACHABLE:  # it may well be asked again
        yield from query.building(policy.build_components(graph))
    return result


def _by_best_method(query: Query, policy: BuildPolicy) -> Slices[Result]:
    graph = query.graph.base or query.graph
    jumps, landmarks = known_jumps(graph), known_landmarks(graph)
    if query.options.turn_cost:
        return _named("astar", (yield from _with_turns(query, landmarks)), landmarks)

    is_plain = not (graph.is_hex or query.graph.is_overlay or graph.has_step_rules)
    may_scan = is_plain and query.targets == {query.goal} and policy.noise(graph) < NOISY_FOR_SCANS
    if may_scan and graph.is_uniform and (leg := direct_route(query)):
        _begin(query, "direct", direct_route)
        return _named("direct", (yield from scanned_along(query, leg)))

    if jumps:
        limit = _expansion_limit(query, landmarks, jumping=True)
        try:
            if limit:
                result = yield from _by_jump_table(query, jumps, landmarks, limit)
                return _named("jps+", result, landmarks)
        except GaveUp:
            if query.budget() <= 0:
                return _named("jps+", query.gave_up(), landmarks)
        if query.stats.expanded >= limit:
            return (yield from _by_flooding(query))
    elif may_scan:
        if _steps_to_goal(query) <= NEARBY:
            result = yield from _cell_by_cell(query, None, SHORT_SEARCH)
            if not _is_at_limit(query, result):
                return result
        _begin(query, "jps", scanning_search)
        result = yield from scanning_search(query, landmark_heuristic(query, landmarks))
        return _named("jps", result, landmarks)

    if limit := _expansion_limit(query, landmarks):
        result = yield from _cell_by_cell(query, landmarks, limit)
        if not _is_at_limit(query, result):
            return result
    return (yield from _by_flooding(query))


def _with_turns(query: Query, landmarks: Landmarks | None) -> Slices[Result]:
    from pathcore.algorithms import astar
    from pathcore.core.solving import solve
    from pathcore.fast.turning_twin import best_first_with_turns

    _begin(query, "astar", astar.search)
    heuristic = landmark_heuristic(query, landmarks)
    if query.trace:
        return solve(astar.search, query, heuristic)
    return best_first_with_turns(query, heuristic)


def _by_flooding(query: Query) -> Slices[Result]:
    _begin(query, "wavefront", wavefront)
    return _named("wavefront", (yield from wavefront(query)))


def _by_jump_table(
    query: Query, jumps: JumpTable, landmarks: Landmarks | None, limit: float
) -> Slices[Result]:
    """Search as if no cell were blocked or made costlier, and again for those that were in the way.

    They only raise costs, so a cheapest route that meets none of the rest is still the cheapest.
    """
    overlay = query.graph
    met: dict[int, float] = {}
    graph = base = overlay.base or overlay
    on_the_base = query if base is overlay else replace(query, graph=base)
    guide = Guide(on_the_base, landmarks, is_bold=len(landmarks or ()) >= ENOUGH_LANDMARKS)
    watch = Watch(jumps)
    yield from watch.add(query.targets)
    for _ in range(MOST_TRIES):
        _begin(query, "jps+", jump_search)
        last_leg = yield from jump_search(query, graph, watch, guide, limit)
        if last_leg and last_leg[1] > guide.trusted_up_to:
            guide = Guide(on_the_base, landmarks)
        elif (
            last_leg
            and overlay.raised
            and (new := raised_cells_met(overlay, last_leg) - met.keys())
        ):
            met |= {cell: overlay.raised[cell] for cell in new}
            if len(met) > MOST_RAISED_MET:
                break
            graph = Overlay(base, dict(met))
            yield from watch.add([cell + offset for cell in new for offset in (0, *base.offsets)])
        else:
            watch.end()
            return (yield from result_of(query, last_leg)) if last_leg else query.unreachable()
    watch.end()
    raise GaveUp


def _cell_by_cell(query: Query, landmarks: Landmarks | None, limit: float) -> Slices[Result]:
    graph, pruning = query.graph.base or query.graph, None
    if graph.is_uniform and has_canonical_moves(graph):
        pruning = canonical_moves(graph, graph.moves)
    _begin(query, "astar", best_first)
    result = yield from best_first(query, landmark_heuristic(query, landmarks), pruning, limit)
    return _named("astar", result, landmarks)


def _expansion_limit(query: Query, landmarks: Landmarks | None, jumping: bool = False) -> float:
    """After how many expansions a wavefront is likely to finish sooner than a search.

    With a budget there is no wavefront, as it would use the budget up.
    """
    graph = query.graph
    if graph.passable_count < SMALL_FOR_WAVES or query.options.max_expansions is not None:
        return math.inf
    # Where most cells cost more than the formula assumes, A* expands up to 2 × steps² cells.
    is_misled = landmarks is None and graph.cheapest_share < 0.5 and len(query.targets) == 1
    if is_misled and 2 * _steps_to_goal(query) ** 2 > _least_wavefront(query):
        return 0
    if jumping:  # as long as a whole flood, or two if landmarks make it likely to end soon
        return (512 + graph.area // CELLS_FLOODED) * (1 if landmarks is None else 2)
    # Even ground and each landmark make it likelier that A* is nearly done.
    is_even = graph.cheapest_share > 0.75 and not (graph.has_slopes or graph.has_portals)
    credit = (4 * is_even + min(len(landmarks or ()), 16)) * graph.passable_count // 64
    return _least_wavefront(query) + credit


def _least_wavefront(query: Query) -> int:
    """The work of setting one up, and of its waves if the way is straight."""
    return 512 + query.graph.area // 128 + WORK_OF_A_WAVE * _steps_to_goal(query)


def _steps_to_goal(query: Query) -> int:
    graph = query.graph
    return int(steps_apart(graph.rule, *graph.cell(query.start), *graph.cell(query.goal)))


def _is_at_limit(query: Query, result: Result) -> bool:
    """Whether a method stopped at its own expansion limit, with the user's budget not yet spent."""
    return result.status is Status.GAVE_UP and query.budget() > 0


def _work_that_tables_save(query: Query, result: Result) -> float:
    stats = query.stats
    if result.method == "wavefront":
        return _least_wavefront(query) + stats.expanded / CELLS_FLOODED
    if result.method.startswith("jps"):
        return 2 * max(stats.expanded - len(result.waypoints), 0) + stats.scanned / CELLS_SCANNED
    return max(stats.expanded - 2 * len(result.cells) - SHORT_SEARCH, 0)


def _begin(query: Query, method: str, function: Callable[..., Any]) -> None:
    """Tell the trace what runs now. Any method but the first starts over."""
    if trace := query.trace:
        fresh = bool(trace.phases)
        caption = Message(method, "It starts over. " * fresh + CAPTIONS[method], fresh=fresh)
        trace.phase(method, caption, fresh=fresh, function=function)


def _named(method: str, result: Result, landmarks: Landmarks | None = None) -> Result:
    result.method = f"{method} with landmarks" if landmarks else method
    return result
