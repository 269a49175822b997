"""Makes a sliced search's answer true of a map that was edited while it ran."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from pathcore.api.answering import answer
from pathcore.api.catalogue import ALGORITHMS
from pathcore.core.components import reachable_from
from pathcore.core.options import DEFAULTS
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result, Status
from pathcore.core.routes import illegal_steps
from pathcore.core.turning import with_turn_costs
from pathcore.world.terrain import BLOCKED

REJOIN_WITHIN = 8  # cells of the route beyond a break, any of which a detour may end at


def until_changed(
    query: Query, slices: Slices[Result], pace: int = 1
) -> Slices[tuple[Result | None, int]]:
    """Run a search until it ends or, giving None, until its graph changes. Count its yields.

    A graph changes only when some other search has it follow the grid. One yield in `pace` is
    passed on.
    """
    graph = query.graph.base or query.graph
    version, length = graph.version, 0
    try:
        while version == graph.version:
            length += 1
            next(slices)
            if length % pace == 0:
                yield
    except StopIteration as end:
        return end.value, length
    finally:
        slices.close()
    return None, length


def mended(result: Result, stale: Query, ask: Callable[[], Query]) -> Slices[Result | None]:
    """The result on the map as it is now, or None if the search must begin again."""
    if result.status is Status.GAVE_UP:
        return result
    if not result.cells:
        query = ask()
        is_reachable = reachable_from(query.graph, query.start)
        is_still_cut_off = query.targets and not is_reachable[list(query.targets)].any()
        return result if is_still_cut_off and is_reachable[query.start] else None

    path = list(map(stale.graph.index, result.cells))
    surroundings = _surroundings(stale, path)
    for attempt in count():
        query = ask()
        if attempt == 0 and _surroundings(query, path) == surroundings:
            breaks = illegal_steps(query.graph, path) if query.graph.has_step_rules else []
            if not breaks and not query.graph.has_slopes and not query.graph.has_portals:
                return result if not result.found or path[-1] in query.targets else None
        if query.graph.cost[path[0]] == BLOCKED or query.graph.cost[path[-1]] == BLOCKED:
            return None
        breaks = illegal_steps(query.graph, path)
        if not breaks:
            break
        pace = 2 ** (attempt // 4)  # edits may keep breaking it, so it hurries in the end
        while breaks:
            detoured = yield from _round_first_break(query, path, breaks, pace)
            if detoured is None:
                return None
            if detoured is path:
                break
            path, breaks = detoured, illegal_steps(query.graph, detoured)

    if result.found and path[-1] not in query.targets:
        return None
    legal = with_turn_costs(query, path)
    if result.any_angle:
        from pathcore.algorithms.any_angle.smoothing import smoothed
        from pathcore.core.query import drain

        legal = drain(smoothed(query, legal))
    return replace(legal, status=result.status, method=result.method, reason=result.reason)


def _surroundings(query: Query, path: list[int]) -> list[tuple[float, int]]:
    """What must be unchanged for a route, even one of straight lines, to stand as it is."""
    cost, moves = query.graph.cost, query.graph.moves
    return [(cost[cell], moves[cell]) for cell in path]


def _round_first_break(
    query: Query, path: list[int], breaks: list[int], pace: int
) -> Slices[list[int] | None]:
    """The route with a detour, or None if there is none, or itself if the graph changed."""
    graph, before = query.graph, breaks[0] - 1
    beyond = [step for step in range(before + 1, len(path)) if graph.cost[path[step]] < BLOCKED]
    rejoins = {path[step]: step for step in (*beyond[:REJOIN_WITHIN], len(path) - 1)}
    rejoins.pop(path[before], None)
    ends = tuple(rejoins)
    around = replace(
        query, options=DEFAULTS, start=path[before], goals=ends, targets=frozenset(ends), within=0
    )
    detour, _ = yield from until_changed(around, answer(ALGORITHMS["astar"], around), pace)
    if detour is None:
        return path
    if not detour.cells:
        return None
    cells = list(map(graph.index, detour.cells))
    return path[:before] + cells + path[rejoins[cells[-1]] + 1 :]
