"""The twin of D* Lite for untraced runs: the same steps, with g and rhs in flat lists."""

from array import array
from math import inf, nextafter

from pathcore.algorithms import dstar_lite
from pathcore.algorithms.dstar_lite import A_LITTLE_LESS, Planner
from pathcore.core.grid_problem import GridProblem
from pathcore.core.heuristics import heuristic_for
from pathcore.core.memory import Memory
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.queues import PriorityQueue
from pathcore.core.result import Result, Stats
from pathcore.core.solving import solve


def search(query: Query) -> Slices[Result]:
    if isinstance(Memory.peek(query), Planner):  # a traced search began it
        return (yield from solve(dstar_lite.search, query))
    with Memory(query) as memory:
        planner = memory.state
        if planner is None or planner.goal != query.goal:
            planner = memory.state = FlatPlanner(query)
        else:
            planner.take_in(query, memory)
        if not (yield from planner.compute_shortest_path(query)):
            return query.gave_up()
        route, next_step = [cell := query.start], planner.next_step
        while cell := next_step[cell]:
            route.append(cell)
    return (yield from query.finding(route)) if len(route) > 1 else query.unreachable()


class FlatPlanner:
    def __init__(self, query: Query) -> None:
        area = query.graph.area
        self.goal, self.last_start, self.k_m = query.goal, query.start, 0.0
        self.g, self.rhs = [inf] * area, [inf] * area
        self.next_step = array("i", [0]) * area  # 0 where there is none
        self.changed: list[int] = []
        self.queue = PriorityQueue[int](query.stats, None)
        self.h = heuristic_for(query, backward=True).at
        self.rhs[self.goal] = 0.0
        self.update_vertex(self.goal)

    def take_in(self, query: Query, memory: Memory) -> None:
        self.h = heuristic_for(query, backward=True).at
        self.queue.report_to(query.stats, None)
        self.changed += map(query.graph.index, memory.changed)
        self.k_m += self.h(self.last_start)
        self.last_start = query.start
        if memory.heuristic_changed:
            self.k_m = 0.0
            self.changed += self.queue
        query.stats.details.update(dstar_lite.counts_of_a_repair(memory))

    def update_vertex(self, u: int) -> None:
        g, rhs = self.g[u], self.rhs[u]
        if g > rhs:
            self.queue.push(u, rhs + self.h(u) + self.k_m)
        elif g < rhs:
            self.queue.push(u, (g + self.h(u) + self.k_m) * A_LITTLE_LESS)
        else:
            self.queue.discard(u)

    def update_rhs(self, u: int, query: Query) -> None:
        if u != self.goal:
            g, best, by = self.g, inf, 0
            for s, step_cost in query.graph.successors(u):
                if step_cost + g[s] < best:
                    best, by = step_cost + g[s], s
                    if best == g[s]:
                        best = nextafter(best, inf)
            self.rhs[u], self.next_step[u] = best, by
        self.update_vertex(u)

    def compute_shortest_path(self, query: Query) -> Slices[bool]:
        """False if the expansion limit was reached first."""
        while self.changed:
            if len(self.changed) % (SLICE // 4) == 0:
                yield
            self.update_rhs(self.changed.pop(), query)

        graph, stats, start, limit = query.graph, query.stats, query.start, query.budget()
        g, rhs, next_step, h, k_m = self.g, self.rhs, self.next_step, self.h, self.k_m
        queue, push, turns, raised = self.queue, self.queue.push, 0, 0
        while queue:
            u, k_old = queue.top()
            if k_old >= rhs[start] + k_m:
                break
            if (turns := turns + 1) % (SLICE // 4) == 0:
                yield
            g_u, rhs_u = g[u], rhs[u]
            if k_m:
                key = (g_u + h(u) + k_m) * A_LITTLE_LESS if g_u < rhs_u else rhs_u + h(u) + k_m
                if k_old < key:
                    push(u, key)
                    continue
            if stats.expanded >= limit:
                limit = -1
                break
            stats.expanded += 1
            if graph.uphill_cost or u in graph.portals_into:
                steps = [(s - u, step_cost, 0) for s, step_cost in graph.predecessors(u)]
                cost = 1.0
            else:
                steps, cost = graph.move_table[graph.moves_in[u]], graph.cost[u]  # type: ignore[assignment]
            if g_u > rhs_u:
                g[u] = rhs_u
                queue.discard(u)
                for offset, length, _ in steps:
                    if (offer := length * cost + rhs_u) < rhs[s := u + offset]:
                        rhs[s], next_step[s] = offer, u
                        if g[s] > offer:
                            push(s, offer + h(s) + k_m)
                        else:
                            self.update_vertex(s)
            else:
                g[u], raised = inf, raised + 1
                self.update_vertex(u)
                for offset, _, _ in steps:
                    if next_step[u + offset] == u:
                        self.update_rhs(u + offset, query)
        if stats.details:
            stats.details |= {"costs raised": raised, "costs lowered": stats.expanded - raised}
        return limit >= 0

    def by_cell(self, problem: GridProblem) -> Planner:
        """The same search in its textbook form, for a traced run to carry on."""
        cell = problem.graph.cell
        planner = Planner.__new__(Planner)
        planner.goal, planner.last_start = cell(self.goal), cell(self.last_start)
        planner.k_m, planner.changed = self.k_m, list(map(cell, self.changed))
        planner.g = {cell(u): g for u, g in enumerate(self.g) if g < inf}
        planner.rhs = {cell(u): rhs for u, rhs in enumerate(self.rhs) if rhs < inf}
        planner.next_step = {cell(u): cell(s) for u, s in enumerate(self.next_step) if s}
        planner.queue = PriorityQueue(Stats(), None)
        for u, key in self.queue.entries():
            planner.queue.push(cell(u), key)
        return planner
