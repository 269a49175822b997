"""Makes a sliced search's answer true of a map that was edited while it ran."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count, islice

from pathcore.api.targets import AS_CLOSE_AS_IT_CAN
from pathcore.core.components import reachable_from
from pathcore.core.headings import with_turn_costs
from pathcore.core.options import DEFAULTS
from pathcore.core.query import Query
from pathcore.core.result import Result, Status
from pathcore.core.routes import illegal_steps
from pathcore.core.slices import Slices, drain
from pathcore.fast import twins
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

REJOIN_WITHIN = 8  # cells of the route beyond a break, any of which a detour may end at


def repaired(result: Result, stale: Query, ask: Callable[[], Query]) -> Slices[Result | None]:
    """The result on the map as it is now, or None if the search must begin again."""
    path, query = list(map(stale.graph.index, result.cells)), replace(ask(), trace=None)
    if not path:
        return result if result.status is Status.GAVE_UP or _is_cut_off(query) else None
    is_untouched = _surroundings(query.graph, path) == _surroundings(stale.graph, path)

    attempts = count()
    while breaks := illegal_steps(query.graph, path):
        if BLOCKED in map(query.graph.cost_at, (path[0], path[-1])):
            return None
        is_untouched = False
        pace = 2 ** (next(attempts) // 4)  # with fewer pauses each time, edits cannot keep it going
        joined = yield from _with_detours(query, path, breaks, pace)
        query = replace(ask(), trace=None)
        if joined is None:
            return query.unreachable() if _is_cut_off(query) and not query.options.closest else None
        path = joined

    if query.graph.cost_at(path[0]) == BLOCKED or (result.found and path[-1] not in query.targets):
        return None
    if result.reason == AS_CLOSE_AS_IT_CAN and query.targets and not _is_cut_off(query):
        return None
    return result if is_untouched else _priced_again(result, query, path)


def _is_cut_off(query: Query) -> bool:
    """Whether both ends are open, and no route joins them."""
    graph = query.graph
    if not query.targets or graph.cost_at(query.start) == BLOCKED:
        return False
    return not reachable_from(graph, query.start)[list(query.targets)].any()


def _surroundings(graph: GridGraph, path: list[int]) -> object:
    """What must be unchanged for a route, even one of straight lines, to stand as it is."""
    prices = graph.path_cost(path) if graph.has_slopes or graph.has_portals else None
    return prices, list(map(graph.cost_at, path)), list(map(graph.moves_at, path))


def _with_detours(
    query: Query, path: list[int], breaks: list[int], pace: int
) -> Slices[list[int] | None]:
    """The route round its breaks, or None if there is no way round one."""
    graph = query.graph
    while breaks:
        before = breaks[0] - 1
        beyond = (i for i in range(before + 1, len(path)) if graph.cost_at(path[i]) < BLOCKED)
        rejoins = {path[step]: step for step in islice(beyond, REJOIN_WITHIN)}
        ends, targets = tuple(rejoins), frozenset([*rejoins, path[-1]])
        around = replace(
            query, options=DEFAULTS, start=path[before], goals=ends, targets=targets, within=0
        )
        detour = yield from _hurried(twins.astar(around), pace)
        if not detour:
            return None
        cells = list(map(graph.index, detour.cells))
        path = path[:before] + cells + path[rejoins.get(cells[-1], len(path)) + 1 :]
        breaks = illegal_steps(graph, path)
    return path


def _hurried(slices: Slices[Result], pace: int) -> Slices[Result]:
    try:
        while True:
            for _ in range(pace):
                next(slices)
            yield
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def _priced_again(result: Result, query: Query, path: list[int]) -> Result:
    legal = with_turn_costs(query, path)
    if result.any_angle:
        from pathcore.algorithms.any_angle.smoothing import smoothed

        legal = drain(smoothed(query, legal))
    return replace(legal, status=result.status, method=result.method, reason=result.reason)
