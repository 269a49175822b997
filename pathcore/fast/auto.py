"""The cheapest route, by the fastest exact method for the map. `result.method` says which.

It is exact because each of its methods is, and each runs on one graph that never changes:

    direct       A straight route over even ground, which is the cheapest even with no walls.
    jps, jps+    A* that leaves out a step only where another way is at least as good.
    astar        A* with an admissible heuristic.
    dijkstra     A* with none.
    wavefront    Dijkstra's algorithm, many cells at a time.
    components   The start and the goal have different labels, so no route joins them.

Only two tables outlive an edit, and neither is changed by it: `jump_table.py` and `landmarks.py`
say when each is valid. All the numbers below decide only which method runs.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

from pathcore.algorithms import astar
from pathcore.core.components import Components, find_components
from pathcore.core.heuristics import MAX_GOALS_AIMED_AT
from pathcore.core.query import Job, Query, known_table
from pathcore.core.result import Result, Status
from pathcore.core.slices import Slices
from pathcore.core.solving import solve
from pathcore.core.turning import problem_for
from pathcore.errors import Message
from pathcore.fast.best_first import best_first
from pathcore.fast.jump_search import jump_search
from pathcore.fast.landmark_bounds import landmark_heuristic
from pathcore.fast.landmarks import Landmarks
from pathcore.fast.pruning import canonical_moves, has_canonical_moves
from pathcore.fast.routes import direct_route, scanned_along
from pathcore.fast.scanning import scanning_search, share_of_jump_points
from pathcore.fast.tables import Tables, flood_cost, labelling_cost, tables_for
from pathcore.fast.wavefront import wavefront
from pathcore.world.rules import steps_apart

NOISY_FOR_SCANS = 0.15  # a share of jump points: past this, jumps are too short to scan for
WORK_OF_A_GOAL = 5  # expansions, in the time that JPS+ takes to get ready for one goal
FEW_GOALS = 32  # with more, getting ready takes JPS+ as long as finding the nearest
WORK_OF_A_WAVE = 16  # expansions
SHORT_SEARCH = 128  # expansions: no table would make so short a search quicker

WAS_CUT_OFF = "was cut off"  # a query had no route, so after the next edit it labels the map first

CAPTIONS = {
    "components": "The start and the goal lie in parts of the map that no route joins.",
    "direct": "No wall is in the way of a straight route, so there is nothing to search.",
    "dijkstra": "With so many goals one is likely to be near, so it looks all round.",
    "jps": "The ground is open, so it jumps from one turning point to the next.",
    "jps+": "It jumps from one turning point to the next, by a table of the jumps.",
    "astar": "It runs A*, a cell at a time.",
    "wavefront": "The heuristic is too weak here, so it floods the map.",
}


def prepare(job: Job) -> Slices[None]:
    return tables_for(job).build_everything(job)


def search(query: Query) -> Slices[Result]:
    components = known_table(query.graph.base or query.graph, find_components)
    if not components and query.shared.pop(WAS_CUT_OFF, False):
        components = yield from query.table(find_components)
    if components and not components.joins(query.start, query.targets):
        return _no_route(query)
    tables = tables_for(query)
    yield from tables.build_what_is_paid_for(query)

    for name, method in _methods(query, tables):
        result = yield from (method if components else _unless_cut_off(query, name, method))
        query.patience = math.inf
        if result.status is not Status.GAVE_UP or query.budget() <= 0:
            result.method = result.method or name
            break
    if len(query.goals) <= MAX_GOALS_AIMED_AT or not tables.jumps:  # landmarks suit few goals
        tables.count_work(max(_work_done(query, name) - SHORT_SEARCH, 0))
    return result


def _methods(query: Query, tables: Tables) -> Iterator[tuple[str, Slices[Result]]]:
    """The methods to try in turn. Each but the last may give up, as when its patience runs out."""
    graph, base = query.graph, tables.graph
    jumps, landmarks = tables.jumps, tables.baseline.landmarks
    guided = " with landmarks" if landmarks.costs_to else ""
    if query.options.turn_cost:
        _begin(query, "astar", astar.search)
        yield (
            "astar" + guided,
            solve(astar.search, problem_for(query, landmark_heuristic(query, landmarks))),
        )
        return

    is_plain = graph is base and query.targets == {query.goal}
    is_plain = is_plain and not (graph.is_hex or graph.has_step_rules)
    if is_plain and graph.is_uniform and (leg := direct_route(query)):
        _begin(query, "direct", direct_route)
        yield "direct", scanned_along(query, leg)

    if len(query.goals) > MAX_GOALS_AIMED_AT:
        query.patience = _patience_among_goals(query)
        _begin(query, "dijkstra", best_first)
        yield "dijkstra", best_first(query)

    patience = _patience(query, landmarks)
    if jumps and query.stats.expanded < patience:
        query.patience = patience
        _begin(query, "jps+", jump_search)
        yield "jps+" + guided, jump_search(query, jumps, landmarks)
    elif is_plain and patience and graph.fact(share_of_jump_points) < NOISY_FOR_SCANS:
        _begin(query, "jps", scanning_search)
        yield "jps" + guided, scanning_search(query, landmark_heuristic(query, landmarks))

    if query.stats.expanded < patience:
        query.patience = patience
        is_even = base.is_uniform and has_canonical_moves(base)
        pruning = canonical_moves(base, base.moves) if is_even else None
        _begin(query, "astar", best_first)
        yield "astar" + guided, best_first(query, landmark_heuristic(query, landmarks), pruning)

    _begin(query, "wavefront", wavefront)
    yield "wavefront", wavefront(query)


def _patience(query: Query, landmarks: Landmarks) -> float:
    """After how many expansions a wavefront is likely to finish sooner than a search."""
    graph = query.graph
    if query.options.max_expansions is not None:  # a wavefront cannot stop at a limit
        return math.inf
    if landmarks.costs_to:
        return 2 * flood_cost(graph)
    steps = steps_apart(graph.rule, *graph.cell(query.start), *graph.cell(query.goal))
    patience: float = flood_cost(graph) // 2 + WORK_OF_A_WAVE * steps
    # Where most cells cost more than the formula assumes, A* expands a few times steps² cells.
    is_misled = graph.cheapest_share < 0.5 and len(query.goals) == 1
    return 0 if is_misled and 4 * steps**2 > patience else patience


def _patience_among_goals(query: Query) -> float:
    """How long to look all round. Where goals lie on every side, no heuristic would do better."""
    graph, getting_ready = query.graph, WORK_OF_A_GOAL * len(query.targets)
    x, y = graph.cell(query.start)
    xs, ys = zip(*graph.cells(query.goals[:: len(query.goals) // 32 + 1]), strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    is_among = 2 * max(left - x, x - right, top - y, y - bottom) < max(right - left, bottom - top)
    is_cluttered = (
        len(query.goals) > FEW_GOALS or graph.fact(share_of_jump_points) > NOISY_FOR_SCANS
    )
    return getting_ready + (flood_cost(graph) if is_among and is_cluttered else 0)


def _unless_cut_off(query: Query, name: str, method: Slices[Result]) -> Slices[Result]:
    """Run a method, but ask the components first if it proves to take longer than they do."""
    try:
        while name != "wavefront" and _work_done(query, name) < 2 * labelling_cost(query.graph):
            next(method)
            yield
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
    if (yield from query.table(find_components)).joins(query.start, query.targets):
        return (yield from method)
    return _no_route(query)


def _no_route(query: Query) -> Result:
    _begin(query, "components", Components.joins)
    result = query.unreachable()
    result.method, query.shared[WAS_CUT_OFF] = "components", True
    return result


def _work_done(query: Query, method: str) -> float:
    """So far, in the time of one of A*'s expansions."""
    if method == "wavefront":
        return flood_cost(query.graph)
    return query.stats.expanded * (2 if "jps" in method else 1)


def _begin(query: Query, method: str, function: Callable[..., Any]) -> None:
    """Tell the trace what runs now. Any method but the first starts over."""
    if trace := query.trace:
        fresh = bool(trace.phases)
        caption = Message(method, "It starts over. " * fresh + CAPTIONS[method], fresh=fresh)
        trace.phase(method, caption, fresh=fresh, function=function)
