r"""Polyanya: A* on a mesh of triangles, for the true shortest route at any angle.

A shortest route bends only at corners. So a node is a corner, or else an
interval: the part of one edge that a corner, its root, can see. Expanding
an interval carries that view through the next triangle, and expanding a
corner looks into the shadow that it casts (Cui, Harabor and Grastien, 2017).

    left ray  \     apex     /  right ray
               \    /  \    /
                \ /      \ /
                /\        /\
        left  +---========---+  right
                   \    /
                    root

The apex of the next triangle splits the view in two, unless it lies outside.
Points are complex numbers, and a ray is a unit vector. `(offset / ray).imag`
is how far a point lies to the left of a ray.
"""

from cmath import phase, rect
from collections.abc import Iterator, Set
from dataclasses import dataclass
from math import inf, pi
from typing import NamedTuple

from pathcore.algorithms.any_angle.frontier import Frontier
from pathcore.core.problem import route_to
from pathcore.geometry.mesh import SAME_ANGLE, Edge, Vertex


@dataclass(slots=True, eq=False)
class Interval:
    root: Vertex
    edge: Edge
    right_ray: complex
    left_ray: complex

    def end(self, ray: complex) -> complex:
        """Where one of its rays meets the edge."""
        right, left, root = self.edge.right.point, self.edge.left.point, self.root.point
        to_right, to_left = -((right - root) / ray).imag, ((left - root) / ray).imag
        if to_right <= 0 or to_left <= 0:
            return right if to_right <= 0 else left
        return right + (left - right) * to_right / (to_right + to_left)


Node = Vertex | Interval


class Problem(NamedTuple):
    edges: list[Edge]
    start: Vertex  # its fan is every edge of the triangles that it touches
    goal: Vertex
    goal_triangles: Set[int]
    tolerance: float  # how far outside its triangles the goal may be


def search(problem: Problem, frontier: Frontier[Node]) -> list[Vertex] | None:
    start, goal = problem.start, problem.goal
    frontier.push(start, 0.0, abs(goal.point - start.point))
    came_from: dict[Vertex, Vertex] = {}
    cost_so_far = {start: 0.0}  # g

    while current := frontier.pop():
        if current is goal:
            return route_to(goal, came_from)
        if isinstance(current, Interval):
            root, successors = current.root, look_through(problem, current)
        elif current is start:
            root, successors = start, look_around(problem)
        else:
            root, successors = current, look_behind(problem, current, came_from[current])

        for node in successors:
            if isinstance(node, Interval):
                if not node.edge.is_wall:
                    frontier.push(node, cost_so_far[root], heuristic(node, goal.point))
            elif node.fan or node is goal:
                new_cost = cost_so_far[root] + abs(node.point - root.point)
                if new_cost < cost_so_far.get(node, inf):
                    cost_so_far[node] = new_cost
                    came_from[node] = root
                    frontier.push(node, new_cost, abs(goal.point - node.point))
    return None


def heuristic(interval: Interval, goal: complex) -> float:
    """The shortest way from the root to the goal through the interval, were there no obstacles."""
    root, edge = interval.root.point, interval.edge
    along = edge.left.point - edge.right.point
    place = (goal - edge.right.point) / along
    if place.imag > 0:  # on the root's side of the edge, so take its mirror image
        goal = edge.right.point + along * place.conjugate()
    if ((goal - root) / interval.left_ray).imag > 0:
        via = interval.end(interval.left_ray)
    elif ((goal - root) / interval.right_ray).imag < 0:
        via = interval.end(interval.right_ray)
    else:
        via = root
    return abs(via - root) + abs(goal - via)


def look_through(problem: Problem, interval: Interval) -> Iterator[Node]:
    """What the root sees beyond an interval, as far as the first apex that splits its view."""
    root, edge = interval.root, interval.edge
    right_ray, left_ray = interval.right_ray, interval.left_ray
    while not edge.is_wall:
        right_edge, left_edge = problem.edges[edge.onward_right], problem.edges[edge.onward_left]
        if right_edge.triangle in problem.goal_triangles:
            to_goal = problem.goal.point - root.point
            if max((to_goal / left_ray).imag, -(to_goal / right_ray).imag) <= 2 * problem.tolerance:
                yield problem.goal

        apex = right_edge.left
        to_apex = apex.point - root.point
        if (to_apex / left_ray).imag > 0:
            edge = right_edge
        elif (to_apex / right_ray).imag < 0:
            edge = left_edge
        else:
            yield apex
            ray = to_apex / abs(to_apex)
            if (ray / right_ray).imag > 0:
                yield Interval(root, right_edge, right_ray, ray)
            if (ray / left_ray).imag < 0:
                yield Interval(root, left_edge, ray, left_ray)
            return


def look_behind(problem: Problem, corner: Vertex, parent: Vertex) -> Iterator[Node]:
    """What a corner sees of the shadow that it casts. The parent has a shorter way to the rest."""
    point, outward = corner.point, corner.outward
    # Angles count from `outward`. The shadow begins half a turn from the way back to the parent.
    # It is widened a little, so that rounding leaves nothing unseen between the two views.
    back = phase((parent.point - point) / outward)
    low, high = (back + pi - SAME_ANGLE, pi) if back < 0 else (-pi, back - pi + SAME_ANGLE)
    for number in corner.fan:
        edge = problem.edges[number]
        if edge.triangle in problem.goal_triangles:
            yield problem.goal
        right = phase((edge.right.point - point) / outward)
        left = phase((edge.left.point - point) / outward)
        if low <= right <= high:
            yield edge.right
        if low <= left <= high:
            yield edge.left
        right, left = max(right, low), min(left, high)
        if right < left:
            yield Interval(corner, edge, outward * rect(1, right), outward * rect(1, left))


def look_around(problem: Problem) -> Iterator[Node]:
    """What the start sees of the triangles that it touches, which is all of them."""
    start, edges = problem.start, problem.edges
    triangles = {edges[number].triangle for number in start.fan}
    if not triangles.isdisjoint(problem.goal_triangles):
        yield problem.goal
    for number in start.fan:
        edge = edges[number]
        to_right, to_left = edge.right.point - start.point, edge.left.point - start.point
        if edge.right.point != start.point:
            yield edge.right
        faces_start = (to_left * to_right.conjugate()).imag > 0
        if faces_start and not edge.is_wall and edges[edge.onward_left].triangle not in triangles:
            yield Interval(start, edge, to_right / abs(to_right), to_left / abs(to_left))
