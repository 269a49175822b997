"""Jump point search: A* that queues only the cells where a route might turn (Harabor and Grastien,
2011).

On even ground, most routes tie with others that take the same steps in another order. JPS follows
one order alone: diagonally first, then straight. So from a cell it goes on only to its *natural*
neighbours, unless a wall *forces* another. A cell with a forced neighbour is a jump point, and the
search jumps over all the cells between those. `jps_borders.py` extends this to mixed terrain.

>>> from pathcore import Grid, find_path
>>> result = find_path(Grid.from_text("S..#...\\n...#...\\n......G"), (0, 0), (6, 2), search)
>>> result.waypoints, result.stats.expanded
([(0, 0), (2, 2), (6, 2)], 4)
"""

from itertools import pairwise
from math import inf

from pathcore.algorithms.jps_borders import is_on_a_border, neighbours_on_a_border
from pathcore.core.grid_problem import Cell, Direction, GridProblem
from pathcore.core.problem import Route, route_to


def search(problem: GridProblem) -> Route[Cell]:
    came_from: dict[Cell, Cell] = {}
    cost_so_far = {problem.start: 0.0}
    frontier = problem.priority_queue(came_from.get, cost_so_far.get)
    frontier.push(problem.start, problem.heuristic(problem.start))
    closed: set[Cell] = set()

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return filled_in(route_to(current, came_from))
        closed.add(current)

        for direction in pruned_directions(problem, current, came_from.get(current)):
            point = jump(problem, current, direction)
            if point is None or point in closed:
                continue
            new_cost = cost_so_far[current] + problem.run_cost(current, point)
            if new_cost < cost_so_far.get(point, inf):
                cost_so_far[point] = new_cost
                came_from[point] = current
                frontier.push(point, new_cost + problem.heuristic(point))
    return None


def jump(problem: GridProblem, start: Cell, direction: Direction) -> Cell | None:
    """The next jump point in this direction, or None if a wall comes first."""
    branches = natural_neighbours(problem, direction)[1:]
    for cell in problem.ray(start, direction):
        if cell in problem.goals or is_on_a_border(problem, cell):
            return cell
        if forced_neighbours(problem, cell, direction):
            return cell
        for branch in branches:
            if jump(problem, cell, branch):
                return cell
    return None


def pruned_directions(problem: GridProblem, cell: Cell, parent: Cell | None) -> list[Direction]:
    """Expand a cell: the ways to its natural and forced neighbours. With no parent, all."""
    legal = problem.directions(cell)
    if parent is None:
        return list(legal)
    arrival = heading(parent, cell)
    if is_on_a_border(problem, cell):
        kept = neighbours_on_a_border(problem, cell, arrival)
    else:
        kept = natural_neighbours(problem, arrival) + forced_neighbours(problem, cell, arrival)
    return [direction for direction in legal if direction in kept]


def natural_neighbours(problem: GridProblem, arrival: Direction) -> list[Direction]:
    """Straight on, and from a diagonal its two axes. Without diagonals, vertical comes first."""
    dx, dy = arrival
    if dx and dy:
        return [arrival, (dx, 0), (0, dy)]
    if dy and problem.diagonals == "never":
        return [arrival, (1, 0), (-1, 0)]
    return [arrival]


def forced_neighbours(problem: GridProblem, cell: Cell, arrival: Direction) -> list[Direction]:
    """The turns that are needed only because a wall bars a better way from the cell behind.

    # f f      Going east from p past the end of a wall, x has the two forced neighbours f.
    p x .      Where corners may be cut, the turn comes one cell sooner.
    """
    (x, y), (dx, dy) = cell, arrival
    forced = []
    if problem.diagonals in ("never", "clear"):
        if len(natural_neighbours(problem, arrival)) == 1:
            for sx, sy in ((dy, dx), (-dy, -dx)):  # to each side
                passed_a_wall = problem.cost_at((x + sx - dx, y + sy - dy)) == inf
                if passed_a_wall and problem.can_step(cell, (sx, sy)):
                    forced += [(sx, sy), (dx + sx, dy + sy)]
        return forced

    if dx and dy:
        walls_and_turns = [((-dx, 0), (-dx, dy)), ((0, -dy), (dx, -dy))]
    else:
        walls_and_turns = [((sx, sy), (dx + sx, dy + sy)) for sx, sy in ((dy, dx), (-dy, -dx))]
    for wall, turn in walls_and_turns:
        if not problem.can_step(cell, wall) and problem.can_step(cell, turn):
            forced.append(turn)
    return forced


def filled_in(points: list[Cell]) -> list[Cell]:
    """A chain of jump points, with the cells between them."""
    cells = points[:1]
    for (x, y), end in pairwise(points):
        dx, dy = heading((x, y), end)
        steps = max(abs(end[0] - x), abs(end[1] - y))
        cells += [(x + n * dx, y + n * dy) for n in range(1, steps + 1)]
    return cells


def heading(a: Cell, b: Cell) -> Direction:
    return (b[0] > a[0]) - (b[0] < a[0]), (b[1] > a[1]) - (b[1] < a[1])
