"""LaCAM: a depth-first search whose nodes are configurations, a cell for every unit.

A configuration has far too many successors to list, so PIBT proposes one at a time. Each visit to
a node asks under a new constraint, "these units must go to these cells", and the constraints grow
until they have named every successor. So the search is complete (Okumura, 2023).
"""

import operator
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random

from pathcore.core.slices import Slices
from pathcore.tactics.many.corridors import Distances
from pathcore.tactics.many.pibt import Tick, aged, highest_first
from pathcore.world.graph import GridGraph

Configuration = tuple[int, ...]
Constraint = tuple[int, ...]  # where the first few units, in order of priority, must go


@dataclass
class Node:
    cells: Configuration
    priorities: list[float]
    parent: "Node | None" = None
    constraints: deque[Constraint] = field(default_factory=lambda: deque([()]))


def search(
    graphs: Sequence[GridGraph],
    starts: Configuration,
    goals: Configuration,
    distances: Sequence[Distances],
    random: Random,
) -> Slices[list[Configuration] | None]:
    """A configuration for each tick, from the starts to the goals, or None if there is no way."""
    cached = {graph: cache(graph.successors) for graph in graphs}
    successors = [cached[graph] for graph in graphs]
    lengths = [distance[start] for distance, start in zip(distances, starts, strict=True)]
    longest = max(lengths) + 1
    stack = [Node(starts, [length / longest for length in lengths])]
    explored = {starts: stack[0]}
    while stack:
        node = stack[-1]
        if node.cells == goals:
            return _ticks_to(node)
        if not node.constraints:
            stack.pop()
            continue
        yield

        tick = Tick(graphs[0], node.cells, successors, distances, random)
        order, constraint = highest_first(node.priorities), node.constraints.popleft()
        if not all(map(tick.fix, order, constraint)):
            continue  # it collides, and so would any constraint that grew from it
        if len(constraint) < len(order):
            choices = tick.preferences(order[len(constraint)])
            random.shuffle(choices)
            node.constraints.extend((*constraint, cell) for cell in choices)
        if not all(map(tick.decide, order)):
            continue

        cells = tuple(tick.moves)
        if cells not in explored:
            priorities = aged(node.priorities, map(operator.eq, cells, goals))
            explored[cells] = Node(cells, priorities, node)
        stack.append(explored[cells])
    return None


def _ticks_to(node: Node | None) -> list[Configuration]:
    ticks = []
    while node:
        ticks.append(node.cells)
        node = node.parent
    return ticks[::-1]
