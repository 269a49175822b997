"""D* Lite beside `astar` and `auto`, as walls appear in front of a walker on 256 x 256."""

import math
from collections import Counter

from pathcore import Grid, Pathfinder
from pathcore.world.generators import generate
from tests.benchmarks.common import load_map, markdown_table, parser_with_maps, timed
from tests.benchmarks.hpa import with_pairs

COMPARED = "dstar-lite", "astar", "auto"
SIDE, WALKS = 256, 5
MOST_WALLS = 30  # in a walk, or they could herd the walker about for ever
STEPS_BETWEEN_WALLS, WALL_AHEAD, WALL_REACH = 8, 3, 2


def wall_across(grid, cells):
    """Five cells square to the route, a little way along it."""
    (last_x, _), (x, y) = cells[WALL_AHEAD - 1 : WALL_AHEAD + 1]
    span = range(-WALL_REACH, WALL_REACH + 1)
    wall = [(x, y + n) if x != last_x else (x + n, y) for n in span]
    return [cell for cell in wall if grid.contains(cell) and cell not in (cells[0], cells[-1])]


def walk(grid, start, goal):
    """Each algorithm's expansions and ms over one walk, its first search included."""
    finders = {name: Pathfinder(grid, name) for name in COMPARED}
    totals = Counter()

    def plan(here):
        results = []
        for name, finder in finders.items():
            ms, result = timed(finder.find, here, goal)
            totals.update({(name, "ms"): ms, (name, "expanded"): result.stats.expanded})
            results.append(result)
        assert all(math.isclose(results[0].cost, result.cost) for result in results)
        totals["plans"] += 1
        return results[0].cells

    cells = plan(start)
    while len(cells) > STEPS_BETWEEN_WALLS + WALL_AHEAD + 1 and totals["plans"] <= MOST_WALLS:
        cells = cells[STEPS_BETWEEN_WALLS:]
        before = grid.copy()
        grid.paint(wall_across(grid, cells), "wall")
        # A wall that would end the walk is taken back before either algorithm sees it.
        if Pathfinder(grid.copy()).reachable(cells[0], goal):
            cells = plan(cells[0])
        else:
            grid.copy_from(before)
    return totals


def main():
    folder = parser_with_maps(__doc__).parse_args().maps
    maps = {name: generate(name, SIDE, SIDE) for name in ("rooms", "caves", "scatter", "terrain")}
    maps |= {"den520d": load_map(folder, "den520d"), "empty": Grid(SIDE, SIDE)}
    rows, overall = [], Counter()

    def row(name, totals):
        share = totals["dstar-lite", "expanded"] / totals["astar", "expanded"]
        return [name, *(totals[each, "ms"] / totals["plans"] for each in COMPARED), share]

    for name, grid in maps.items():
        far = [pair for pair in with_pairs(grid, 60)[1] if math.dist(*pair) > SIDE / 2][:WALKS]
        totals = sum((walk(grid.copy(), *pair) for pair in far), Counter())
        rows.append(row(name, totals))
        overall += totals
    rows.append(row("all", overall))
    print(markdown_table(["A plan, ms", *COMPARED, "Expansions ÷ astar's"], rows))


if __name__ == "__main__":
    main()
