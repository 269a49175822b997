"""D* Lite: search backward from the goal, and repair that search as the map and the start change.

This is the optimized version in Koenig and Likhachev (2002), under
their names. g is a cell's cost to the goal, and rhs is the best that
one step and a neighbour's g offer. A cell where they differ is
inconsistent, and waits in the queue. An edit makes only the cells
beside it inconsistent, and the repair spreads no further than the
start's route needs.

>>> from pathcore import Grid, Pathfinder
>>> grid = Grid(50, 3)
>>> finder = Pathfinder(grid, search)
>>> finder.find((0, 1), (49, 1)).stats.expanded
49
>>> grid.paint((3, 1), "wall")
>>> repaired = finder.find((1, 1), (49, 1))
>>> round(repaired.cost, 2), repaired.stats.expanded < 10
(48.83, True)
"""

from collections.abc import Iterator
from math import inf, nextafter

from pathcore.core.grid_problem import Cell, GridProblem
from pathcore.core.memory import Memory
from pathcore.core.problem import Route, route_to

# The paper breaks ties by a second key, so that an underconsistent cell
# goes first. Its key is shrunk here instead, which also holds where
# floats that should tie differ in the last place.
A_LITTLE_LESS = 1 - 1e-9


def search(problem: GridProblem) -> Route[Cell]:
    with problem.memory() as memory:  # what the last search left
        planner = memory.state
        if planner is None or planner.goal != problem.goal:
            planner = memory.state = Planner(problem)
        else:
            planner.take_in(problem, memory)
        yield from planner.compute_shortest_path()
        if problem.start not in planner.next_step and problem.start != problem.goal:
            return None
        return route_to(problem.start, planner.next_step)[::-1]


class Planner:
    """One backward search. It is sound at each yield, where it may be abandoned."""

    def __init__(self, problem: GridProblem) -> None:
        self.problem, self.goal = problem, problem.goal
        self.last_start = problem.start
        self.h = problem.backward.heuristic  # from the start to a cell
        self.k_m = 0.0
        self.g: dict[Cell, float] = {}  # a cell that is missing has inf
        self.rhs = {self.goal: 0.0}
        self.next_step: dict[Cell, Cell] = {}  # the neighbour that gives each rhs
        self.changed: list[Cell] = []  # whose rhs may be out of date
        self.queue = problem.backward.priority_queue()
        self.update_vertex(self.goal)

    def take_in(self, problem: GridProblem, memory: Memory) -> None:
        """The start may have moved, and the map changed."""
        self.problem, self.h = problem, problem.backward.heuristic
        problem.backward.carry_on_with(self.queue)
        self.changed += memory.changed
        # No h has fallen by more than the distance moved. Adding that
        # to new keys keeps the old ones lower bounds, to be put right
        # only if they come to the top.
        self.k_m += self.h(self.last_start)
        self.last_start = problem.start
        if memory.heuristic_changed:  # so that no old key bounds anything
            self.k_m = 0.0
            self.changed += self.queue
        problem.stats.details.update(counts_of_a_repair(memory))

    def calculate_key(self, s: Cell) -> float:
        g, rhs = self.g.get(s, inf), self.rhs.get(s, inf)
        if g < rhs:
            return (g + self.h(s) + self.k_m) * A_LITTLE_LESS
        return rhs + self.h(s) + self.k_m

    def update_vertex(self, u: Cell) -> None:
        """Have a cell in the queue just if it is inconsistent."""
        g, rhs = self.g.get(u, inf), self.rhs.get(u, inf)
        if g != rhs:
            key = self.calculate_key(u)
            self.queue.push(u, key, parent=self.next_step.get(u, u), g=min(g, rhs))
        else:
            self.queue.discard(u)

    def update_rhs(self, u: Cell) -> None:
        """rhs(u) = the least, over its successors s, of c(u, s) + g(s)."""
        if u != self.goal:
            self.rhs[u] = inf
            self.next_step.pop(u, None)
            for s, step_cost in self.problem.steps_from(u):
                g = self.g.get(s, inf)
                if step_cost + g < self.rhs[u]:
                    # A step must add something, however large g is, or
                    # two cells could each hold the other up.
                    self.rhs[u] = max(step_cost + g, nextafter(g, inf))
                    self.next_step[u] = s
        self.update_vertex(u)

    def compute_shortest_path(self) -> Iterator[Cell]:
        """Work until the start's rhs is its true cost."""
        problem, queue, g, rhs = self.problem, self.queue, self.g, self.rhs
        while self.changed:
            yield problem.start  # a chance to pause
            self.update_rhs(self.changed.pop())

        counts, is_repair = problem.stats.details, bool(problem.stats.details)
        while queue:
            u, k_old = queue.top()
            if k_old >= rhs.get(problem.start, inf) + self.k_m:
                return
            if self.k_m and k_old < self.calculate_key(u):
                self.update_vertex(u)  # the start has moved since
                continue
            yield u  # a chance to pause
            predecessors = problem.predecessors(u)
            is_overconsistent = g.get(u, inf) > rhs[u]
            if is_overconsistent:  # a better way was found: pass it on
                g_u = g[u] = rhs[u]
                queue.discard(u)
                for s, step_cost in predecessors:
                    if step_cost + g_u < rhs.get(s, inf):
                        rhs[s], self.next_step[s] = step_cost + g_u, u
                        self.update_vertex(s)
            else:  # its way is gone: those who relied on it look again
                g[u] = inf
                self.update_vertex(u)
                for s, _ in predecessors:
                    if self.next_step.get(s) == u:
                        self.update_rhs(s)
            if is_repair:
                counts["costs lowered" if is_overconsistent else "costs raised"] += 1


def counts_of_a_repair(memory: Memory) -> dict[str, int]:
    return {"cells changed": memory.edited_count, "costs raised": 0, "costs lowered": 0}
