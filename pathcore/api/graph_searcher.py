"""Searching a `Graph`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.catalogue import ALGORITHMS
from pathcore.api.searcher import Searcher
from pathcore.core.algorithm import Algorithm, named
from pathcore.core.graph_problem import GraphProblem
from pathcore.core.numbering import Numbering
from pathcore.core.options import Options
from pathcore.core.problem import SearchFunction
from pathcore.core.result import Result, Stats, Status
from pathcore.core.rounding import is_cheaper
from pathcore.core.slices import Slices
from pathcore.core.solving import solve
from pathcore.core.trace import Trace
from pathcore.fast import contraction
from pathcore.fast.graph_twins import costs_from
from pathcore.world.edges import checked_h
from pathcore.world.network import Adjacency, Graph


@dataclass
class GraphQuestion:
    adjacency: Adjacency
    goals: list[Any]
    problem: GraphProblem[Any]
    stats: Stats
    trace: Trace | None


def form_for(algorithm: Algorithm, options: Options) -> SearchFunction:
    """The function of a problem that runs an algorithm on any graph, under these options."""
    has_twin = algorithm.tuned_on_graphs and options.suit_a_twin
    return named(algorithm.tuned_on_graphs) if has_twin else algorithm.function


class GraphSearcher(Searcher[GraphQuestion]):
    def __init__(self, world: Graph, algorithm: Algorithm, given: Mapping[str, Any]) -> None:
        self._graph, self._algorithm, self.options = world, algorithm, Options(**given)
        self._h: tuple[int, dict[Any, float]] = -1, {}  # a copy, and the version that it is of

    def runs_twin(self, options: Options) -> bool:
        return bool(self._algorithm.tuned_on_graphs) and options.suit_a_twin

    def get_ready(self, options: Options) -> None:
        form_for(self._algorithm, options)

    def preparing(self) -> Slices[None]:
        adjacency = self._graph.adjacency
        if self._algorithm.builder and contraction.Hierarchy not in adjacency.tables:
            adjacency.tables[contraction.Hierarchy] = yield from contraction.contract(adjacency)

    def ask(self, start: Any, goals: list[Any], options: Options, stats: Stats) -> GraphQuestion:
        adjacency, heuristic, trace = self._graph.adjacency, self._heuristic(options), None
        if options.trace:
            trace = Trace(Numbering(adjacency.nodes), self._algorithm.queue, options.ties)
        problem = GraphProblem(
            adjacency.out.__getitem__,
            start,
            frozenset(goals),
            heuristic,
            stats,
            options,
            trace,
            adjacency.into.__getitem__,
            is_consistent=heuristic is None,
        )
        return GraphQuestion(adjacency, goals, problem, stats, trace)

    def _heuristic(self, options: Options) -> Callable[[Any], float] | None:
        given, weight = options.heuristic, options.weight
        if callable(given):
            return lambda node: weight * checked_h(node, given(node))  # type: ignore[call-arg]
        if given == "zero" or "heuristic" not in self._algorithm.options:
            return None
        if self._h[0] != self._graph.version:
            self._h = self._graph.version, dict(self._graph.heuristic)
        h = self._h[1]
        return (lambda node: weight * h.get(node, 0.0)) if h else None

    def answer(self, question: GraphQuestion) -> Slices[Result]:
        algorithm, problem = self._algorithm, question.problem
        if algorithm.textbook:
            return (
                yield from solve(form_for(algorithm, problem.options), problem, algorithm.is_users)
            )

        # `auto` must be exact, so it does not trust the graph's heuristic.
        hierarchy = question.adjacency.tables.get(contraction.Hierarchy)
        if hierarchy and not question.trace:
            method, search = "contraction hierarchy", hierarchy.search
        else:
            method = "bidirectional" if len(set(question.goals)) == 1 else "dijkstra"
            search = form_for(ALGORITHMS[method], problem.options)
        if question.trace:
            question.trace.phase(method, ALGORITHMS[method].promise, function=search)
        return replace((yield from solve(search, problem)), method=method)

    def problem(self, question: GraphQuestion) -> GraphProblem[Any]:
        return question.problem

    def mended(
        self, result: Result, stale: GraphQuestion, ask: Callable[[], GraphQuestion]
    ) -> Slices[Result | None]:
        yield from ()
        problem = ask().problem
        if result and self.is_walkable(result, self.options):
            return replace(result, cost=problem.result_for(result.nodes, is_checked=True).cost)
        has_route = any(self.reachable(problem.start, goal, self.options) for goal in stale.goals)
        return None if result or (has_route and result.status is not Status.GAVE_UP) else result

    def is_walkable(self, route: Result | list[Any], options: Options) -> bool:
        nodes = route.nodes if isinstance(route, Result) else route
        return nodes[0] in self._graph and all(map(self._graph.edges.__contains__, pairwise(nodes)))

    def reachable(self, start: Any, goal: Any, options: Options) -> bool:
        return goal in costs_from(self._graph.adjacency.out, [start])

    def reachable_from(self, start: Any, options: Options) -> NDArray[np.bool_]:
        reached = costs_from(self._graph.adjacency.out, [start])
        return np.array([node in reached for node in self._graph.nodes])

    def costs(self, starts: list[Any], goals: list[Any], options: Options) -> NDArray[np.float64]:
        floods = (costs_from(self._graph.adjacency.out, [start]) for start in starts)
        rows = [[costs.get(goal, math.inf) for goal in goals] for costs in floods]
        return np.array(rows).reshape(len(starts), len(goals))

    def overestimates(self, question: GraphQuestion) -> Slices[NDArray[np.bool_]]:
        problem, nodes = question.problem, question.adjacency.nodes
        costs = costs_from(question.adjacency.into, question.goals)
        yield
        return np.array(
            [is_cheaper(costs.get(n, math.inf), problem.cost_to_goal(n)) for n in nodes]
        )
