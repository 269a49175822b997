"""The order of expansions: a search must expand the waiting node that its algorithm ranks first.

A node waits from when an expansion offers it until it is itself expanded. Its g is that of the best
way offered. Nothing here depends on what the search keeps in its own tables.
"""

from collections.abc import Iterator
from functools import cache
from math import inf
from typing import Any

from pathcore.checking.observing import Observation
from pathcore.errors import Message

TIE = 0.01  # ranks that are closer than a sentence could show
ROUNDING = 1e-9
WEAK_SHARE = 0.25  # of the problem's heuristic, which any sensible one reaches where steps cost 1

_SENTENCES = {
    "bfs": "It expanded {node}, whose depth is {rank:.0f}, while {first} was waiting at depth "
    "{lowest:.0f}.",
    "dijkstra": "It expanded {node}, whose g is {rank:.2f}, while {first} was waiting with "
    "{lowest:.2f}.",
    "astar": "It expanded {node}, whose f is {rank:.2f}, while {first} was waiting with "
    "{lowest:.2f}.",
}


def fault_in_order(seen: Observation, route: list[Any]) -> Message | None:
    aim = seen.promise.aim
    h = cache(seen.problem.heuristic) if aim == "astar" else lambda node: 0.0
    is_unguided = aim == "astar" and not seen.used_heuristic
    has_own_heuristic = is_unguided and isinstance(seen.problem.start, tuple)  # from x and y
    share = _weak_share(seen) if has_own_heuristic else 0.0
    for node, waiting in _turns(seen):
        if node not in waiting:
            template = "It expanded {node} before any expansion had offered it."
            return Message("not-offered", template, node=node)
        # Its own h cannot be seen, so it is only held to skip what even a weak h would rule out.
        if has_own_heuristic and waiting[node] + share * h(node) <= seen.best + TIE:
            continue
        ranks = {other: g + h(other) for other, g in waiting.items()}
        first = min(ranks, key=ranks.__getitem__)
        if ranks[node] > ranks[first] + TIE:
            template = _SENTENCES[aim] + " It never called problem.heuristic." * is_unguided
            facts = {"node": node, "rank": ranks[node], "first": first, "lowest": ranks[first]}
            return Message("wrong-order", template, **facts)
    for node in route[:-1]:
        if node not in seen.expanded:
            template = "Its route leads through {node}, for which it never called successors."
            return Message("not-expanded", template, node=node)
    return None


def expanded_too_soon(seen: Observation) -> Any:
    """The first node, if any, that was expanded before the best way to it had been offered."""
    for node, waiting in _turns(seen):
        if node in waiting and waiting[node] > seen.true_lengths[node] + ROUNDING:
            return node
    return None


def _weak_share(seen: Observation) -> float:
    """The problem's heuristic grows with the cheapest step. A search's own need not."""
    steps = (step for node in seen.true_lengths for _, step in seen.steps_from(node))
    return WEAK_SHARE / max(min(steps, default=1), 1)


def _turns(seen: Observation) -> Iterator[tuple[Any, dict[Any, float]]]:
    """Each node as it is first expanded, with the g of each node that was waiting then.

    It ends once the best way to a goal has been offered. From there a right search may stop, go on
    over the whole map, or call `successors` again to retrace its route.
    """
    start = seen.problem.start
    offered, waiting = {start: 0.0}, {start: 0.0}
    expanded: set[Any] = set()
    for node in seen.expanded:
        if any(g <= seen.best + ROUNDING for at, g in waiting.items() if at in seen.problem.goals):
            return
        if node not in expanded:
            yield node, waiting
            if waiting.pop(node, None) is None:
                return
            expanded.add(node)
        # Under an h that is not consistent, a node is rightly expanded again with a lower g.
        for neighbour, step in seen.steps_from(node):
            if (g := offered[node] + step) < offered.get(neighbour, inf):
                offered[neighbour] = g
                if neighbour not in expanded:
                    waiting[neighbour] = g
