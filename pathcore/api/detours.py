"""Makes a sliced search's answer true of a map that was edited while it ran."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count, islice

from pathcore.api.answering import AS_CLOSE_AS_IT_CAN, answer
from pathcore.api.catalogue import ALGORITHMS
from pathcore.core.components import reachable_from
from pathcore.core.options import DEFAULTS
from pathcore.core.query import Query, Slices, drain
from pathcore.core.result import Result, Status
from pathcore.core.routes import illegal_steps
from pathcore.core.turning import with_turn_costs
from pathcore.world.graph import GridGraph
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


def repaired(result: Result, stale: Query, ask: Callable[[], Query]) -> Slices[Result | None]:
    """The result on the map as it is now, or None if the search must begin again."""
    path, version = list(map(stale.graph.index, result.cells)), stale.graph.version
    surroundings = _surroundings(stale.graph, path)
    query = ask()  # which may bring the stale graph up to date
    if not path:
        return result if result.status is Status.GAVE_UP or _is_cut_off(query, version) else None
    is_untouched = _surroundings(query.graph, path) == surroundings

    attempts = count()
    while breaks := illegal_steps(query.graph, path):
        if BLOCKED in map(query.graph.cost_at, (path[0], path[-1])):
            return None
        is_untouched, failed_at = False, query.graph.version
        pace = 2 ** (next(attempts) // 4)  # edits may keep breaking it, so it hurries in the end
        joined = yield from _with_detours(query, path, breaks, pace)
        query = ask()
        if joined is None:
            is_final = query.graph.is_reversible and not query.options.closest
            is_final = is_final and query.targets == {path[-1]} and _is_cut_off(query, failed_at)
            return query.unreachable() if is_final else None
        path = joined

    if query.graph.cost_at(path[0]) == BLOCKED or (result.found and path[-1] not in query.targets):
        return None
    if result.reason == AS_CLOSE_AS_IT_CAN and query.targets and not _is_cut_off(query, version):
        return None
    return result if is_untouched else _priced_again(result, query, path)


def _is_cut_off(query: Query, since: int) -> bool:
    """Whether both ends are open, and no route has joined them since that version."""
    graph = query.graph
    if not query.targets or graph.cost_at(query.start) == BLOCKED:
        return False
    if graph.cheapened_at <= since and not query.options.in_sight:
        return True
    return not reachable_from(graph, query.start)[list(query.targets)].any()


def _surroundings(graph: GridGraph, path: list[int]) -> object:
    """What must be unchanged for a route, even one of straight lines, to stand as it is."""
    prices = graph.path_cost(path) if graph.has_slopes or graph.has_portals else None
    return prices, list(map(graph.cost_at, path)), list(map(graph.moves_at, path))


def _with_detours(
    query: Query, path: list[int], breaks: list[int], pace: int
) -> Slices[list[int] | None]:
    """The route round its breaks, as far as it gets before the graph changes, or else None."""
    graph = query.graph
    while breaks:
        before = breaks[0] - 1
        beyond = (i for i in range(before + 1, len(path)) if graph.cost_at(path[i]) < BLOCKED)
        rejoins = {path[step]: step for step in islice(beyond, REJOIN_WITHIN)}
        ends, targets = tuple(rejoins), frozenset([*rejoins, path[-1]])
        around = replace(
            query, options=DEFAULTS, start=path[before], goals=ends, targets=targets, within=0
        )
        detour, _ = yield from until_changed(around, answer(ALGORITHMS["astar"], around), pace)
        if detour is None:
            break
        if not detour:
            return None
        cells = list(map(graph.index, detour.cells))
        path = path[:before] + cells + path[rejoins.get(cells[-1], len(path)) + 1 :]
        breaks = illegal_steps(graph, path)
    return path


def _priced_again(result: Result, query: Query, path: list[int]) -> Result:
    legal = with_turn_costs(query, path)
    if result.any_angle:
        from pathcore.algorithms.any_angle.smoothing import smoothed

        legal = drain(smoothed(query, legal))
    return replace(legal, status=result.status, method=result.method, reason=result.reason)
