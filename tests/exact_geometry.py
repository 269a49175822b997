"""Any-angle rules stated afresh, in exact fractions. It shares no code with pathcore.

A cell is the unit square round its (x, y).
"""

import math
from fractions import Fraction
from itertools import pairwise, permutations, product

import numpy as np

from tests.oracle import walk_cost

HALF = Fraction(1, 2)


def is_wall(costs, x, y):
    height, width = costs.shape
    return not (0 <= x < width and 0 <= y < height) or costs[y, x] == math.inf


def exact(point):
    return Fraction(point[0]), Fraction(point[1])


def point_at(a, b, share):
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def cells_at(point):
    """The one, two or four cells whose closed squares hold a point."""
    return set(product(*({math.floor(v + HALF), math.ceil(v - HALF)} for v in point)))


def pieces(a, b):
    """The line cut at the cells' edges: (share of its length, cells holding it, where it ends)."""
    a, b = exact(a), exact(b)
    cuts = {Fraction(0), Fraction(1)}
    for begin, end in zip(a, b, strict=True):
        if begin != end:
            edges = range(math.floor(min(begin, end)) - 1, math.ceil(max(begin, end)) + 1)
            cuts |= {
                cut for edge in edges if 0 < (cut := (edge + HALF - begin) / (end - begin)) < 1
            }
    for before, after in pairwise(sorted(cuts)):
        yield after - before, cells_at(point_at(a, b, (before + after) / 2)), point_at(a, b, after)


def walk(costs, rule, points, grazing=False):
    """The cost of a chain of lines, or inf if it is not legal.

    With `grazing` it may touch walls, but passes between two that meet only under "always".
    """
    total, came_from, joint = 0.0, None, None
    for a, b in pairwise(points):
        rates = []
        for share, cells, end in pieces(a, b):
            passable = {cell for cell in cells if not is_wall(costs, *cell)}
            if not passable or (len(cells) > 1 and not grazing):
                return math.inf
            if came_from and len(around := cells_at(joint)) == 4:
                walls = sum(is_wall(costs, *cell) for cell in around)
                allowed = {"clear": int(grazing), "corner": 1, "always": 2}[rule]
                same_side = any(math.dist(p, q) <= 1 for p in came_from for q in passable)
                if walls > allowed and not same_side:
                    return math.inf
            x, y = min(passable)
            rates.append((float(costs[y, x]), float(share)))
            came_from, joint = passable, end
        rates[0] = rates[-1][0], rates[0][1]  # the part in the first cell is priced as the last
        total += sum(rate * share for rate, share in rates) * math.dist(a, b)
    return total


def sees(costs, rule, a, b):
    return walk(costs, rule, [a, b]) < math.inf


def line_under_rules(world, a, b):
    """What a line costs in one of the oracle's worlds: inf unless it goes by legal steps."""
    shares = {min(cells): float(share) for share, cells, _ in pieces(a, b)}
    if any(world.walking_cost(*step) == math.inf for step in pairwise(shares)):
        return math.inf
    heights = [max(map(world.height, world.body(cell))) for cell in shares]
    climbed = sum(max(after - before, 0) for before, after in pairwise(heights))
    rate = sum(world.standing_cost(b if cell == a else cell) * shares[cell] for cell in shares)
    return rate * math.dist(a, b) + world.uphill_cost * climbed


def squared_clearance(world, a, b):
    """The square of the distance from a line to the nearest corner of a wall or a two-way fence."""
    xs, ys = (range(min(pair) - 1, max(pair) + 2) for pair in zip(a, b, strict=True))
    dx, dy = b[0] - a[0], b[1] - a[1]
    nearest = HALF**2
    for x, y in product(xs, ys):
        around = list(product((x, x + 1), (y, y + 1)))
        fenced = any({(p, q), (q, p)} <= world.fences for p, q in permutations(around, 2))
        if fenced or any(is_wall(world.costs, *cell) for cell in around):
            share = ((x + HALF - a[0]) * dx + (y + HALF - a[1]) * dy) / (dx * dx + dy * dy or 1)
            foot = point_at(a, b, min(max(share, 0), 1))
            nearest = min(nearest, (x + HALF - foot[0]) ** 2 + (y + HALF - foot[1]) ** 2)
    return nearest


def shortest_with_grazing(costs, rule, start, goal):
    """The true shortest route's cost on uniform ground, by trying every pair of corners."""
    height, width = costs.shape
    points = [start, goal]
    for x, y in product(range(width - 1), range(height - 1)):
        walls = [cell for cell in cells_at((x + HALF, y + HALF)) if is_wall(costs, *cell)]
        is_gap = len(walls) == 2 and math.dist(*walls) > 1
        if len(walls) == 1 or (is_gap and rule == "always"):
            points.append((x + 0.5, y + 0.5))
    return shortest_among(points, lambda a, b: walk(costs, rule, [a, b], grazing=True))


def shortest_among(points, line_cost):
    """From the first point to the second, by way of any of the others (Floyd and Warshall)."""
    best = np.zeros((len(points), len(points)))
    for (i, a), (j, b) in permutations(enumerate(points), 2):
        best[i, j] = line_cost(a, b)
    for via in range(len(points)):
        best = np.minimum(best, best[:, [via]] + best[[via], :])
    return float(best[0, 1])


def assert_legal_any_angle(costs, rule, result, turn_cost=0.0):
    """No wall is crossed, the corner rule is kept, and the cost and the cells are the route's."""
    points, grazing = list(result.waypoints), result.algorithm == "visibility"
    if len(points) == 1:
        assert (result.cost, result.cells) == (0, points)
        return
    assert result.any_angle
    assert grazing or all(x % 1 == y % 1 == 0 for x, y in points)
    assert all(a != b for a, b in pairwise(points))
    for a, b, c in zip(points, points[1:], points[2:], strict=False):
        (x, y), (to_x, to_y) = np.subtract(b, a), np.subtract(c, b)
        assert x * to_y != y * to_x or x * to_x + y * to_y < 0, f"{b} is not a turn"

    cost = walk(costs, rule, points, grazing) + turn_cost * (len(points) - 2)
    assert cost < math.inf, f"{points} meets a wall"
    assert math.isclose(result.cost, cost, rel_tol=1e-9), f"it costs {cost}, not {result.cost}"

    # Each piece lies in the same cell of `result.cells` as the piece before, or in the next.
    # Round a grazed corner, there may be one between.
    assert walk_cost(costs, rule, result.cells) < math.inf
    assert not any(is_wall(costs, *cell) for cell in result.cells)
    assert all(0 < math.dist(a, b) < 2 for a, b in pairwise(result.cells))
    places = {0}
    for a, b in pairwise(points):
        for _, cells, _ in pieces(a, b):
            ahead = {place + step for place in places for step in range(2 + grazing)}
            ahead &= set(range(len(result.cells)))
            places = {place for place in ahead if result.cells[place] in cells}
    assert result.cells[0] == points[0]
    assert len(result.cells) - 1 in places, "the cells are not those crossed"


def assert_keeps_the_rules(world, result, radius=0):
    """Each leg is a legal line with room for the radius, or a portal, and the cost is theirs."""
    total = 0.0
    for a, b in pairwise(result.waypoints):
        line, portal = line_under_rules(world, a, b), world.portals.get((a, b), math.inf)
        if radius and squared_clearance(world, a, b) < radius**2:
            line = math.inf
        total += min(line, portal)
    assert math.isclose(result.cost, total, rel_tol=1e-9), f"it costs {total}, not {result.cost}"
    assert world.walk_cost(result.cells) < math.inf
