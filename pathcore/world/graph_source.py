"""Where searches get the graph of a grid as it is now."""

import threading
from typing import Any
from weakref import WeakKeyDictionary

from pathcore.world.graph import GridGraph
from pathcore.world.grid import Grid
from pathcore.world.movement import MovementRule

RULES_KEPT = 8  # for one grid


class GraphSource:
    """The latest graph of one grid under one rule. It holds no reference to the grid."""

    def __init__(self, grid: Grid, rule: MovementRule) -> None:
        self.rule = rule
        self.kept: dict[Any, Any] = {}  # what searches carry from one graph to the next
        self._latest = grid.version, GridGraph(grid, rule)

    def graph(self, grid: Grid) -> GridGraph:
        version, graph = self._latest
        if version != grid.version:
            graph = graph.after_edits(grid, grid.edits_since(version) or [grid.bounds])
            self._latest = grid.version, graph
        return graph


_sources: WeakKeyDictionary[Grid, dict[MovementRule, GraphSource]] = WeakKeyDictionary()
_sources_lock = threading.RLock()


def source_for(grid: Grid, rule: MovementRule) -> GraphSource:
    """The source that all searches of this grid share, for this way of moving."""
    with _sources_lock:
        recent = _sources.setdefault(grid, {})
        source = recent[rule] = recent.pop(rule) if rule in recent else GraphSource(grid, rule)
        if len(recent) > RULES_KEPT:
            del recent[next(iter(recent))]
    return source


def graph_for(grid: Grid, rule: MovementRule) -> GridGraph:
    return source_for(grid, rule).graph(grid)
