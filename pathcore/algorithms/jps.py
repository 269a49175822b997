"""Jump point search: A* that queues only the cells where a shortest route might turn.

On uniform ground, most routes tie with others that take the same steps in another order. JPS
follows one order alone (see `pruning.py`), and runs along each line until a wall gives it a
reason to turn (see `jump_tables.py`). Ties in f go to the jump point queued last.

>>> from pathcore import Grid, find_path
>>> result = find_path(Grid.from_text("S..#...\\n...#...\\n......G"), (0, 0), (6, 2), "jps")
>>> result.waypoints, result.stats.expanded
([(0, 0), (2, 2), (6, 2)], 4)
"""

import math
from heapq import heappop, heappush
from itertools import pairwise, repeat

from pathcore.core.heuristics import Estimate, estimate_for
from pathcore.core.query import Job, Query, Slices
from pathcore.core.result import Result, Status
from pathcore.core.trace import EXPAND, GENERATE, NO_PARENT, RELAX, SCAN
from pathcore.fast.jump_tables import JumpTable, scanners, stops_of
from pathcore.fast.pruning import AT_START, canonical_moves
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIRECTIONS

JUMPS_A_SLICE = 256  # expansions between yields
SCANS_A_SLICE = 20_000  # cells


def prepare(job: Job) -> Slices[None]:
    stops_of(job.graph)
    yield


def search(query: Query) -> Slices[Result]:
    return jump_search(query, estimate_for(query))


def jump_search(query: Query, estimate: Estimate, table: JumpTable | None = None) -> Slices[Result]:
    """Search for the one target. With a `table`, jumps are looked up and nothing is scanned."""
    graph, start, stats = query.graph, query.start, query.stats
    (goal,) = query.targets
    stops = stops_of(graph)
    reaches = table.reaches if table else scanners(query, stops)
    masks, onward, _ = canonical_moves(graph, stops.masks)
    stride, unit_cost, has_diagonals = graph.stride, graph.cheapest, graph.rule != "never"
    goal_row, goal_column = divmod(goal, stride)
    record = query.trace.record if query.trace else None
    remaining, budget, inf = estimate.at, query.budget(), math.inf

    cost_so_far = {start: 0.0}
    came_from: dict[int, int] = {}
    f = remaining(start)
    frontier = [(f, 0, start, 0.0, AT_START)]
    already_expanded, expanded, generated = stats.expanded, 0, 1
    scan_until = stats.scanned + SCANS_A_SLICE
    if record:
        record(GENERATE, start, NO_PARENT, 0.0, f, f)

    result: Result | None = None
    while frontier:
        _, _, current, so_far, arrival = heappop(frontier)
        if so_far > cost_so_far[current]:
            continue  # an older entry for a point that was since reached more cheaply
        if expanded == budget:
            break
        expanded += 1
        if expanded % JUMPS_A_SLICE == 0 or stats.scanned > scan_until:
            stats.expanded, scan_until = already_expanded + expanded, stats.scanned + SCANS_A_SLICE
            yield
        if record:
            record(EXPAND, current)
        if current == goal:
            points = [goal]
            while points[-1] != start:
                points.append(came_from[points[-1]])
            result = _route(graph, points[::-1])
            break

        # The jump that heads for the goal must also stop on reaching its row or column.
        dx, dy = goal_column - current % stride, goal_row - current // stride
        across, down = (1 if dx > 0 else -1), (stride if dy > 0 else -stride)
        if not dy:
            to_goal, steps_to_line = across, abs(dx)
        elif dx and has_diagonals:
            to_goal, steps_to_line = across + down, min(abs(dx), abs(dy))
        else:
            to_goal, steps_to_line = down, abs(dy)

        for offset, length, direction in onward[arrival][masks[current]]:
            steps = reaches[direction](current)
            if offset == to_goal and abs(steps) >= steps_to_line:
                steps = steps_to_line
            elif steps <= 0:
                continue
            point, new_cost = current + steps * offset, so_far + steps * length * unit_cost
            if record and table:
                record(SCAN, point, current)
            if new_cost < cost_so_far.get(point, inf):
                f = new_cost + remaining(point)
                if record:
                    event = RELAX if point in cost_so_far else GENERATE
                    record(event, point, current, new_cost, f - new_cost, f)
                cost_so_far[point], came_from[point] = new_cost, current
                generated += 1
                heappush(frontier, (f, -generated, point, new_cost, direction))
    else:
        result = query.unreachable()

    stats.expanded = already_expanded + expanded
    stats.generated += generated
    return result or query.gave_up()


def direct_route(query: Query) -> Result | None:
    """The canonical route of an empty map, if no wall is in its way. Then nothing is shorter."""
    graph, points, scanned = query.graph, [query.start], 0
    (x, y), (goal_x, goal_y) = graph.cell(query.start), graph.cell(query.goal)
    while (x, y) != (goal_x, goal_y):
        dx, dy = (goal_x > x) - (goal_x < x), (goal_y > y) - (goal_y < y)
        dx = 0 if dy and graph.rule == "never" else dx
        steps = min(abs(gap) for gap, sign in ((goal_x - x, dx), (goal_y - y, dy)) if sign)
        x, y, direction = x + steps * dx, y + steps * dy, DIRECTIONS.index((dx, dy))
        points.append(graph.index((x, y)))
        masks = set(graph.moves[points[-2] : points[-1] : graph.offsets[direction]])
        if not all(mask >> direction & 1 for mask in masks):
            return None
        scanned += steps
    query.stats.scanned += scanned
    if query.trace:
        for here, there in pairwise(points):
            query.trace.record(SCAN, there, here)
    return _route(graph, points)


def _route(graph: GridGraph, points: list[int]) -> Result:
    """The result for a chain of jumps, with every cell filled in."""
    corners = graph.cells(points)

    cells: list[Cell] = []
    waypoints, heading, diagonal = [], None, 0
    for (x, y), (to_x, to_y) in pairwise(corners):
        dx, dy = (to_x > x) - (to_x < x), (to_y > y) - (to_y < y)
        if (dx, dy) != heading:
            heading = dx, dy
            waypoints.append((x, y))
        xs = range(x, to_x, dx) if dx else repeat(x)
        ys = range(y, to_y, dy) if dy else repeat(y)
        cells += zip(xs, ys, strict=False)
        if dx and dy:
            diagonal += abs(to_x - x)
    straight = len(cells) - diagonal
    cost = (straight + diagonal * math.sqrt(2)) * graph.cheapest
    return Result(Status.FOUND, cost, [*cells, corners[-1]], [*waypoints, corners[-1]])
