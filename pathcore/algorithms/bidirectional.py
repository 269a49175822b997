"""Bidirectional A*: one search from the start and one from the goal, a node each in turn.

The first node that both reach need not be on the cheapest route. So
both steer by the average potential, (h to the goal − h to the start) /
2, which one adds to its keys and the other takes away (Ikeda and
others, 1994). It is negative in the half of the map nearer a search's
own target. When their two lowest keys together reach the cost of the
best route seen, no cheaper one is left.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S323G"), (0, 0), (4, 0), search).cost
9.0
"""

from math import inf
from typing import Generic

from pathcore.core.problem import Node, Problem, Route, route_to


class Half(Generic[Node]):
    """One of the two searches."""

    def __init__(self, problem: Problem[Node]) -> None:
        self.problem = problem
        self.came_from: dict[Node, Node] = {}
        self.cost_so_far = {problem.start: 0.0}
        self.frontier = problem.priority_queue()
        self.frontier.push(problem.start, self.potential(problem.start))

    def potential(self, node: Node) -> float:
        ahead = self.problem.heuristic(node)
        behind = self.problem.backward.heuristic(node)
        return (ahead - behind) / 2


def search(problem: Problem[Node]) -> Route[Node]:
    forward, backward = Half(problem), Half(problem.backward)
    meeting = problem.start
    best_cost = backward.cost_so_far.get(meeting, inf)

    half, other = forward, backward
    while half.frontier and other.frontier:
        if half.frontier.lowest() + other.frontier.lowest() >= best_cost:
            break
        current = half.frontier.pop()
        yield current  # a chance to pause

        for neighbour, step_cost in half.problem.successors(current):
            new_cost = half.cost_so_far[current] + step_cost
            if new_cost < half.cost_so_far.get(neighbour, inf):
                half.cost_so_far[neighbour] = new_cost
                half.came_from[neighbour] = current
                key = new_cost + half.potential(neighbour)
                half.frontier.push(neighbour, key)
                rest = other.cost_so_far.get(neighbour, inf)
                if new_cost + rest < best_cost:
                    best_cost, meeting = new_cost + rest, neighbour
        half, other = other, half

    if best_cost == inf:
        return None
    onward = route_to(meeting, backward.came_from)[::-1]
    return route_to(meeting, forward.came_from) + onward[1:]
