"""D* Lite: search backward from the goal, and repair that search as the map and the start change.

This is the optimized version in Koenig and Likhachev (2002), under
their names. g is a cell's cost to the goal, and rhs is the best that
one step and a neighbour's g offer. A cell where they differ is
inconsistent, and waits in the queue. An edit makes only the cells
beside it inconsistent, and the repair spreads no further than the
start's route needs.

>>> from pathcore import Grid, Pathfinder
>>> grid = Grid(40, 20)
>>> grid.paint([(20, y) for y in range(17)], "wall")
>>> finder = Pathfinder(grid, search)
>>> finder.find((0, 0), (39, 0)).stats.expanded
325
>>> grid.paint((3, 3), "wall")
>>> repaired = finder.find((1, 1), (39, 0))
>>> round(repaired.cost, 2), repaired.stats.expanded
(51.67, 1)
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf

from pathcore.core.grid_problem import Cell, GridProblem
from pathcore.core.memory import Memory
from pathcore.core.problem import Route, route_to
from pathcore.core.rounding import is_cheaper, plus_step


def search(problem: GridProblem) -> Route[Cell]:
    with problem.memory() as memory:  # what the last search left
        planner = memory.state
        if planner is None or planner.goal != problem.goal:
            planner = memory.state = Planner(problem)
        else:
            planner.take_in(problem, memory)
        yield from planner.update_changed_cells()
        yield from planner.compute_shortest_path()
        if planner.rhs[problem.start] == inf:
            return None
        return route_to(problem.start, planner.next_step)[::-1]


class Planner:
    """One backward search. It is sound at each yield, where it may be abandoned."""

    def __init__(self, problem: GridProblem) -> None:
        self.problem, self.goal = problem, problem.goal
        self.h = problem.backward.heuristic  # from the start to a cell
        self.k_m = 0.0
        self.g: dict[Cell, float] = defaultdict(lambda: inf)
        self.rhs = defaultdict(lambda: inf, {self.goal: 0.0})
        self.next_step: dict[Cell, Cell] = {}  # the neighbour that gives each rhs
        self.changed: list[Cell] = []  # whose rhs may be out of date
        self.queue = problem.backward.priority_queue(self.next_step.get, self.least)
        self.update_vertex(self.goal)

    def take_in(self, problem: GridProblem, memory: Memory) -> None:
        """The start may have moved, and the map changed."""
        memory.count_as_a_repair("costs raised", "costs lowered")
        self.changed += memory.changed
        last_start = self.problem.start
        problem.backward.carry_on_with(self.queue, self.problem.backward)
        self.problem, self.h = problem, problem.backward.heuristic
        # No h has fallen by more than the distance moved. Adding that
        # to new keys keeps the old ones lower bounds, to be put right
        # only if they come to the top.
        self.k_m += self.h(last_start)
        if memory.heuristic_changed:  # so that no old key bounds anything
            self.k_m = 0.0
            self.changed += self.queue

    def least(self, s: Cell) -> float:
        return min(self.g[s], self.rhs[s])

    def calculate_key(self, s: Cell) -> tuple[float, float]:
        """As in A*, f. Of two cells with the same f, the one with the lower g goes first."""
        least = self.least(s)
        return least + self.h(s) + self.k_m, least

    def update_vertex(self, u: Cell) -> None:
        """Have a cell in the queue just if it is inconsistent."""
        if self.g[u] != self.rhs[u]:
            self.queue.push(u, self.calculate_key(u))
        else:
            self.queue.discard(u)

    def update_rhs(self, u: Cell) -> None:
        """rhs(u) = the least, over its successors s, of c(u, s) + g(s)."""
        if u != self.goal:
            self.rhs[u] = inf
            self.next_step.pop(u, None)
            for s, step_cost in self.problem.steps_from(u):
                if (offer := plus_step(self.g[s], step_cost)) < self.rhs[u]:
                    self.rhs[u], self.next_step[u] = offer, s
        self.update_vertex(u)

    def update_changed_cells(self) -> Iterator[Cell]:
        while self.changed:
            yield self.problem.start  # a chance to pause
            self.update_rhs(self.changed.pop())

    def compute_shortest_path(self) -> Iterator[Cell]:
        """Work until no waiting cell could change the start's rhs."""
        problem, queue, g, rhs = self.problem, self.queue, self.g, self.rhs
        while queue:
            u, k_old = queue.top()
            if is_cheaper(rhs[problem.start] + self.k_m, k_old[0]):
                return
            if k_old < self.calculate_key(u):  # the start has moved since
                self.update_vertex(u)
                continue
            yield u  # a chance to pause
            if g[u] > rhs[u]:
                self.lower(u)
            else:
                self.raise_(u)

    def lower(self, u: Cell) -> None:
        """u is overconsistent: a better way was found, so pass it on."""
        predecessors = self.problem.predecessors(u)
        self.problem.count("costs lowered")
        self.g[u] = self.rhs[u]
        self.queue.discard(u)
        for s, step_cost in predecessors:
            if (offer := plus_step(self.g[u], step_cost)) < self.rhs[s]:
                self.rhs[s], self.next_step[s] = offer, u
                self.update_vertex(s)

    def raise_(self, u: Cell) -> None:
        """u is underconsistent: its way is gone, so those who used it look again."""
        predecessors = self.problem.predecessors(u)
        self.problem.count("costs raised")
        self.g[u] = inf
        self.update_vertex(u)
        for s, _ in predecessors:
            if self.next_step.get(s) == u:
                self.update_rhs(s)
