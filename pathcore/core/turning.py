"""The problem when turning costs something.

The cheapest way into a cell may face the wrong way for what comes next, so a node here is
(x, y, heading). The heading is that of the step into the cell, as 1 + an index into DIRECTIONS.
At the start and beyond a portal it is 0, and the next step may go any way for free.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import Any

from pathcore.core.grid_problem import GridProblem
from pathcore.core.problem import Problem, Steps
from pathcore.core.query import Query
from pathcore.core.result import Result
from pathcore.core.trace import PER_HEADING
from pathcore.errors import UnsupportedError
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIRECTIONS, axial

State = tuple[int, int, int]
ANY_WAY = 0
HEADING_OF = {direction: place + 1 for place, direction in enumerate(DIRECTIONS)}


def headings_from(graph: GridGraph, index: int) -> dict[int, int]:
    """The heading of a step from this cell, by the step's offset. A portal's has none."""
    x, y = graph.cell(index)
    return _headings(graph.tiling, graph.offsets, x & 1, y & 1)


@lru_cache(maxsize=64)
def _headings(tiling: str, offsets: tuple[int, ...], x: int, y: int) -> dict[int, int]:
    headings = {}
    for offset, (dx, dy) in zip(offsets, DIRECTIONS, strict=True):
        if tiling != "square":  # hexagons' headings are constant only in axial coordinates
            (q, r), (to_q, to_r) = axial(tiling, x, y), axial(tiling, x + dx, y + dy)
            dx, dy = to_q - q, to_r - r
            if abs(dx + dy) > 1:
                continue
        headings[offset] = HEADING_OF.get((dx, dy), ANY_WAY)
    return headings


class TurningProblem(Problem[State]):
    """A grid problem over cells and headings.

    It leaves out a step that arrives a whole turn's cost behind the cheapest arrival seen at that
    cell, since arriving that way and turning there is no worse.
    """

    def __init__(self, cells: GridProblem) -> None:
        self.cells, self.graph, self.reopens = cells, cells.graph, cells.reopens
        goals = {(x, y, heading) for x, y in cells.goals for heading in range(9)}
        start = (*cells.start, ANY_WAY)
        self._cheapest_to = {start: 0.0}
        self._cheapest_into = {cells.query.start: 0.0}
        self._turn_cost = cells.options.turn_cost
        self._headings = [
            [headings_from(self.graph, self.graph.index((x, y))) for x in (0, 1)] for y in (0, 1)
        ]
        vars(self).update(cost_to_goal=cells.cost_to_goal)  # which reads only x and y
        super().__init__(start, goals, cells.stats, cells.options, cells.trace)

    def steps_from(self, node: State) -> Steps[State]:
        x, y, heading = node
        graph, turn_cost = self.graph, self._turn_cost
        index, costs, has_slopes = (y + 1) * graph.stride + x + 1, graph.cost, graph.has_slopes
        cheapest_to, cheapest_into = self._cheapest_to, self._cheapest_into
        so_far, headings = cheapest_to[node], self._headings[y & 1][x & 1]
        steps = []
        for offset, length, direction in graph.move_table[graph.moves[index]]:
            there, onward = index + offset, headings[offset]
            cost = length * costs[there]
            if has_slopes:
                cost += graph.climbing_cost(index, there)
            if heading and onward != heading:
                cost += turn_cost
            best, new_cost = cheapest_into.get(there, inf), so_far + cost
            if new_cost < best + turn_cost or new_cost == best:
                dx, dy = DIRECTIONS[direction]
                steps.append((state := (x + dx, y + dy, onward), cost))
                if new_cost < best:
                    cheapest_into[there] = cheapest_to[state] = new_cost
                elif new_cost < cheapest_to.get(state, inf):
                    cheapest_to[state] = new_cost
        for there, cost in graph.portals_from.get(index, ()):
            onward = headings.get(there - index, ANY_WAY)  # a portal to a neighbour is a step
            cost += turn_cost if ANY_WAY != heading != onward != ANY_WAY else 0
            steps.append((state := (*graph.cell(there), onward), cost))
            cheapest_to[state] = min(so_far + cost, cheapest_to.get(state, inf))
        return steps

    def _refuse(self) -> Any:
        raise UnsupportedError(
            "turns-unsupported",
            "This search runs backward or uses the map's geometry, so it cannot honour {option}. "
            "Leave that out.",
            option="turn_cost",
        )

    goal = backward = memory = aims = property(_refuse)
    directions = directions_towards = can_step = ray = run_cost = line_cost = cost_at = goal
    width = height = diagonals = cheapest = goal

    def number(self, node: State) -> int:
        return self.cells.number(node[:2]) + node[2] * PER_HEADING


def count_turns(graph: GridGraph, path: Sequence[int]) -> int:
    """The changes of heading that a turn cost is paid for."""
    headings = [headings_from(graph, a).get(b - a, ANY_WAY) for a, b in pairwise(path)]
    return sum(ANY_WAY != before != after != ANY_WAY for before, after in pairwise(headings))


def with_turn_costs(query: Query, path: Sequence[int]) -> Result:
    """The result for a chain of cells, with any turn cost paid at each change of heading."""
    graph, result = query.graph, query.found(path)
    if query.options.turn_cost:
        result.cost += query.options.turn_cost * count_turns(graph, path)
    return result
