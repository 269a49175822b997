"""The problem when turning costs something.

The cheapest way into a cell may face the wrong way for what comes next, so a node here is
(x, y, heading). The heading is that of the step into the cell.
"""

from collections.abc import Iterable
from heapq import heappop, heappush
from math import inf
from typing import Any

from pathcore.core.grid_problem import GridProblem
from pathcore.core.headings import ANY_WAY, headings_from
from pathcore.core.heuristics import Heuristic
from pathcore.core.numbering import PER_HEADING
from pathcore.core.problem import Problem, Steps
from pathcore.core.query import SLICE, Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices
from pathcore.errors import UnsupportedError
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIRECTIONS

State = tuple[int, int, int]


class TurningProblem(Problem[State]):
    """A grid problem over cells and headings.

    It leaves out a step that arrives a whole turn's cost behind the cheapest arrival seen at that
    cell, since arriving that way and turning there is no worse.
    """

    def __init__(self, cells: GridProblem) -> None:
        self.cells, self.graph = cells, cells.graph
        goals = {(x, y, heading) for x, y in cells.goals for heading in range(9)}
        start = (*cells.start, ANY_WAY)
        self._cheapest_to = {start: 0.0}
        self._cheapest_into = {cells.query.start: 0.0}
        self._turn_cost = cells.options.turn_cost
        self._headings = [
            [headings_from(self.graph, self.graph.index((x, y))) for x in (0, 1)] for y in (0, 1)
        ]
        heuristic: Any = cells.cost_to_goal  # which reads only x and y
        super().__init__(
            start, goals, cells.stats, cells.options, cells.trace, heuristic, not cells.reopens
        )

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
    is_on_a_border = adds_precisely = goal
    width = height = diagonals = cheapest = goal

    def number(self, node: State) -> int:
        return self.cells.number(node[:2]) + node[2] * PER_HEADING

    def result_for(self, route: Any, is_checked: bool) -> Result:
        if isinstance(route, Iterable):
            route = [node[:2] if isinstance(node, tuple) else node for node in route]
        return self.cells.result_for(route, is_checked)


def problem_for(query: Query, heuristic: Heuristic | None = None) -> GridProblem | TurningProblem:
    cells = GridProblem(query, heuristic)
    return TurningProblem(cells) if query.options.turn_cost else cells


def costs_with_turns(
    graph: GridGraph, goals: Iterable[int], turn_cost: float
) -> Slices[list[float]]:
    """By index, the cost to the nearest goal: Dijkstra back over cells and headings out of them."""
    costs, closed = [inf] * graph.area, set()
    frontier = sorted((0.0, goal, ANY_WAY) for goal in goals)
    while frontier:
        to_goal, here, leaving = heappop(frontier)
        if (here, leaving) in closed or to_goal > costs[here] + turn_cost:
            continue
        closed.add((here, leaving))
        costs[here] = min(costs[here], to_goal)
        for before, step_cost in graph.predecessors(here):
            heading = headings_from(graph, before).get(here - before, ANY_WAY)
            turns = ANY_WAY != heading != leaving != ANY_WAY
            heappush(frontier, (to_goal + step_cost + turn_cost * turns, before, heading))
        if len(closed) % SLICE == 0:
            yield
    return costs
