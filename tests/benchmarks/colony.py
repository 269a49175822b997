"""Times the questions that a colony asks every frame, on 250 × 250, checking every answer.

python -m tests.benchmarks.colony [--only PART ...]
"""

import argparse
import math
from functools import partial

import numpy as np
import tcod.path
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from pathcore import Crowd, Grid, Pathfinder, distance_field
from tests.benchmarks.common import check, in_turn, markdown_table, timed
from tests.benchmarks.peers_libraries import Scipy, Tcod
from tests.benchmarks.peers_maps import generated, noise

SIDE, SEED = 250, 3141


def maps():
    made = {kind: generated(kind, SIDE, SEED) for kind in ("rooms", "caves", "terrain")}
    return made | {"noise 25%": noise(0.25, SIDE, SEED)}


def open_cells(costs, count, seed=0):
    """Different ones, from the largest component."""
    labels, _ = ndimage.label(np.isfinite(costs))
    cells = np.argwhere(labels == np.bincount(labels[labels > 0]).argmax())[:, ::-1]
    return list(map(tuple, np.random.default_rng(seed).choice(cells, count, False).tolist()))


def after_an_edit():
    header = ["After an edit, ms", "scipy's label", "600 reachable", "Ratio", "No route", "Again"]
    return markdown_table(
        header, [[name, *_after_an_edit(costs)] for name, costs in maps().items()]
    )


def _after_an_edit(costs):
    """A door swings before each round. The goal with no route is walled in."""
    door, (x, y), *cells = open_cells(costs[:-2, :-2], 1202)
    costs[y : y + 3, x : x + 3], costs[y + 1, x + 1] = math.inf, 1
    pairs, sealed = list(zip(cells[::2], cells[1::2], strict=True)), (x + 1, y + 1)
    finder = Pathfinder(Grid.from_costs(costs)).prepare()
    swings = [("wall",), (costs[door[::-1]],)] * 5

    def checks(terrain):
        finder.grid.paint(door, terrain)
        return [finder.reachable(*pair) for pair in pairs]

    def no_route(terrain, start):
        finder.grid.paint(door, terrain)
        return finder.find(start, sealed).status

    def no_route_at_first(terrain, start):
        finder.grid.paint(door, "swamp")
        finder.find(*pairs[0])  # which has one, so that `auto` no longer expects none
        return timed(no_route, terrain, start)[0]

    searches = [(*swing, start) for swing, start in zip(swings, cells, strict=False)]
    works = (ndimage.label, [(np.isfinite(costs),)] * 10), (checks, swings), (no_route, searches)
    (label, asked, searched), (labelled, answers, statuses) = in_turn(*works)
    labels = labelled[0][0]
    check(answers[-1] == [0 != labels[a[::-1]] == labels[b[::-1]] for a, b in pairs], "reachable")
    check(set(statuses) == {"unreachable"}, "no route")
    at_first = np.mean([no_route_at_first(*search) for search in searches])
    return label, asked, asked / label, at_first, searched


def cost_tables():
    table = []
    for name, costs in maps().items():
        cells, judge = open_cells(costs, 160), Scipy(costs)
        starts, goals = cells[:60], cells[60:]
        ours, theirs = Pathfinder(Grid.from_costs(costs)).costs, partial(_by_tcod, costs)
        times, answers = in_turn((ours, [(starts, goals)]), (theirs, [(starts, goals)]))
        best = dijkstra(judge.graph, indices=list(map(judge.node, starts)))
        check(np.allclose(answers[0][0], best[:, list(map(judge.node, goals))]), "costs")
        table.append([name, *times, times[1] / times[0]])
    return markdown_table(["From 60 cells to 100, ms", "costs", "tcod", "Times faster"], table)


def _by_tcod(costs, starts, goals):
    """Its quickest flood, which cuts corners and counts in whole numbers."""
    whole, rows = np.where(np.isfinite(costs), costs / costs.min(), 0).astype(np.int32), []
    xs, ys = np.transpose(goals)
    for x, y in starts:
        distances = tcod.path.maxarray(costs.shape, np.int32)
        distances[y, x] = 0
        tcod.path.dijkstra2d(distances, whole, Tcod.STRAIGHT, Tcod.DIAGONAL, out=distances)
        rows.append(distances[ys, xs])
    return rows


def many_goals():
    """The time of `auto`, prepared or not, whichever is worse, over that of the best other."""
    table, counts = [], (5, 12, 25, 50, 100, 500, 2000)
    for name, costs in maps().items():
        names = "astar", "dijkstra", "auto", "auto"
        finders, row = [Pathfinder(Grid.from_costs(costs), by) for by in names], [name]
        finders[-1].prepare()
        for count in counts:
            goals = open_cells(costs, count, seed=count)
            asked = [(start, goals) for start in open_cells(costs, 30)]
            times, answers = in_turn(*((finder.find, asked) for finder in finders))
            found = [[result.cost for result in results] for results in answers]
            check(np.allclose(found, found[1]), "the nearest goal")
            row.append(max(times[2:]) / min(times[:2]))
        table.append(row)
    return markdown_table(["auto ÷ the best other, by goals", *counts], table)


def whole_colony():
    rows = [[name, *_play(costs)] for name, costs in maps().items()]
    return markdown_table(["A colony's frame, ms", "Median", "Mean", "Worst", "Errands done"], rows)


def _play(costs, frames=1200):
    """60 pawns fetch the nearest of 500 items. A door swings or a wall goes up every 10 frames."""
    grid, cells = Grid.from_costs(costs), open_cells(costs, 2000)
    finder, pawns = Pathfinder(grid), Crowd(cells[:60], speed=6, slowed_by_terrain=True)
    items, doors, spare = set(cells[60:560]), cells[560:570], cells[570:]
    errands, done = [None] * 60, 0

    def frame(number):
        nonlocal done
        if number % 20 == 0:
            door = doors[number // 40 % len(doors)]
            grid.paint(door, costs[door[::-1]] if number % 40 else "wall")
        elif number % 10 == 0:
            grid.paint(spare.pop(), "wall")
        pawn = number % 60  # one looks for work in each frame
        if errands[pawn] is None or pawns.arrived[pawn] or pawns.stranded[pawn]:
            done += errands[pawn] is not None and bool(pawns.arrived[pawn])
            errands[pawn] = None
            if route := finder.find(pawns.heading_for[pawn], items):
                items.remove(route.cells[-1])
                items.add(spare.pop())
                errands[pawn] = distance_field(grid, route.cells[-1], max_cost=2 * route.cost + 9)
        pawns.advance(1 / 60, errands)

    times = [timed(frame, number)[0] for number in range(frames)]
    return float(np.median(times)), float(np.mean(times)), max(times), done


def main():
    parts = {
        part.__name__.replace("_", "-"): part
        for part in (after_an_edit, cost_tables, many_goals, whole_colony)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="the parts to run")
    for part in parser.parse_args().only:
        print(parts[part](), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
