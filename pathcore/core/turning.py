"""The problem when turning costs something.

The cheapest way into a cell may face the wrong way for what comes next, so a node here is
(x, y, heading). The heading is that of the step into the cell, as 1 + an index into DIRECTIONS.
At the start and beyond a portal it is 0, and the next step may go any way for free.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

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
    headings = {}
    for offset, (dx, dy) in zip(graph.offsets, DIRECTIONS, strict=True):
        if graph.is_hex:  # whose headings are constant only in axial coordinates
            (q, r), (to_q, to_r) = axial(graph.rule, x, y), axial(graph.rule, x + dx, y + dy)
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
        self._headings: dict[tuple[int, int], dict[int, int]] = {}  # by the parity of x and y
        super().__init__(start, goals, cells.stats, cells.options, cells.trace)

    def steps_from(self, node: State) -> Steps[State]:
        x, y, heading = node
        graph, turn_cost, index = self.graph, self.options.turn_cost, self.cells.number((x, y))
        if (x & 1, y & 1) not in self._headings:
            self._headings[x & 1, y & 1] = headings_from(graph, index)
        headings, stride = self._headings[x & 1, y & 1], graph.stride
        cheapest_to, cheapest_into = self._cheapest_to, self._cheapest_into
        so_far, steps = cheapest_to[node], []
        for there, cost in graph.successors(index):
            onward = headings.get(there - index, ANY_WAY)
            if onward != heading and onward and heading:
                cost += turn_cost
            best, new_cost = cheapest_into.get(there, inf), so_far + cost
            if new_cost < best + turn_cost or new_cost == best:
                state = there % stride - 1, there // stride - 1, onward
                steps.append((state, cost))
                if new_cost < cheapest_to.get(state, inf):
                    cheapest_to[state] = new_cost
                    if new_cost < best:
                        cheapest_into[there] = new_cost
        return steps

    @property
    def backward(self) -> Problem[State]:
        raise UnsupportedError(
            "turns-run-forward",
            "A search cannot run backward under {option}. Leave it out.",
            option="turn_cost",
        )

    def cost_to_goal(self, node: State) -> float:
        return self.cells.cost_to_goal(node[:2])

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
