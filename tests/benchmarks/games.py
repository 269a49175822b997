"""Times `auto` and fields on the small, changing maps of a running game, checking every answer.

python -m tests.benchmarks.games [--seed N] [--only PART ...]
"""

import argparse
import gc
import math
import time
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from pathcore import ALGORITHMS, Grid, Pathfinder, distance_field
from tests.benchmarks.common import cells_cost, check, in_turn, markdown_table, timed
from tests.benchmarks.peers_libraries import W9, check_routes
from tests.benchmarks.peers_maps import generated, noise, pairs_on, swamps

QUERIES = 60
UNSEEN = 3141  # `auto` was tuned with seed 7


def costs_of(kind, side, seed):
    if kind.startswith("noise"):
        return noise(int(kind[6:-1]) / 100, side, seed)
    return swamps(side, seed) if kind == "swamps" else generated(kind, side, seed)


def route_of(finder):
    return lambda start, goal, blocked=None: (
        (finder.find(start, goal, blocked=blocked) if blocked else finder.find(start, goal)).cells
    )


def beside_w9(seed):
    table = []
    for kind, side in (
        *product(("swamps", "terrain", "noise 25%", "noise 10%"), (512, 256)),
        *(("rooms", 64), ("terrain", 64)),
    ):
        costs = costs_of(kind, side, seed)
        pairs, name = pairs_on(costs, QUERIES), f"{kind}, {side}"
        prepare, finder = timed(Pathfinder(Grid.from_costs(costs)).prepare)
        (ours, w9), (routes, peers) = in_turn((route_of(finder), pairs), (W9(costs).find, pairs))
        check_routes(name, costs, pairs, routes, [cells_cost(costs, cells) for cells in peers])
        table.append([name, ours, w9, w9 / ours, prepare])
    header = ["A query, ms", "auto", "w9", "Times faster", "prepare()"]
    return markdown_table(header, table)


def blocked_cells(seed):
    table = []
    for side in (64, 256, 512):
        costs, random = costs_of("rooms", side, seed), np.random.default_rng(seed)
        pairs, finder = pairs_on(costs, QUERIES), Pathfinder(Grid.from_costs(costs)).prepare()
        floor = np.argwhere(np.isfinite(costs))[:, ::-1]
        crowded = [
            (*pair, [cell for cell in map(tuple, cells) if cell not in pair])
            for pair in pairs
            for cells in [random.choice(floor, 50, replace=False).tolist()]
        ]
        find = route_of(finder)
        (plain, ours), (_, routes) = in_turn((find, pairs), (find, crowded))
        for cells, (start, goal, blocked) in zip(routes, crowded, strict=True):
            best = Pathfinder(finder.grid, "astar").find(start, goal, blocked=blocked).cost
            is_legal = not cells or finder.is_walkable(cells, blocked=blocked)
            check(is_legal and math.isclose(cells_cost(costs, cells), best), "blocked cells")
        table.append([f"rooms, {side}", plain, ours, ours / plain])
    return markdown_table(["A query, ms", "Plain", "50 blocked cells", "Ratio"], table)


def edits(seed):
    """An edit before each query, on 256 × 256. The time includes the edit and any building."""
    table = []
    for kind in ("rooms", "caves", "terrain", "noise 25%"):
        costs, random = costs_of(kind, 256, seed), np.random.default_rng(seed)
        pairs = pairs_on(costs, 100)
        walls = list(map(tuple, random.permutation(np.argwhere(np.isinf(costs))[:, ::-1]).tolist()))
        digging = [(wall, "ground") for wall in walls[: len(pairs)]]
        swinging = [(walls[0], "ground"), (walls[0], "wall")] * (len(pairs) // 2)
        auto, astar, door = (
            Pathfinder(Grid.from_costs(costs), name).prepare() for name in ("auto", "astar", "auto")
        )
        (still,), _ = in_turn((route_of(auto), pairs))
        (dug, answers), (plain, expected) = (
            _edit_and_ask(f, digging, pairs) for f in (auto, astar)
        )
        check(np.allclose(answers, expected), "after digging")
        swings = [_edit_and_ask(door, swinging, pairs) for _ in range(10)]
        expected = _edit_and_ask(Pathfinder(Grid.from_costs(costs), "astar"), swinging, pairs)[1]
        check(all(np.allclose(answers, expected) for _, answers in swings), "after a door")
        table.append([kind, still, dug, plain, plain / dug, swings[0][0], swings[-1][0]])
    header = ["An edit and a query, ms", "No edit", "A wall opens", "The same by astar"]
    return markdown_table([*header, "Times faster", "A door, at first", "A door, later"], table)


def _edit_and_ask(finder, edits, pairs):
    def run():
        for edit, pair in zip(edits, pairs, strict=True):
            finder.grid.paint(*edit)
            yield finder.find(*pair).cost

    ms, answers = timed(list, run())
    return ms / len(pairs), answers


def field_repairs(seed):
    table = []
    for kind in ("rooms", "terrain", "swamps", "caves"):
        costs, random = costs_of(kind, 256, seed), np.random.default_rng(seed)
        grid, goal = Grid.from_costs(costs), pairs_on(costs, 3)[1][0]
        (whole,), ((field,),) = in_turn((distance_field, [(grid, goal)]))
        reached = np.argwhere((field.costs > 0) & (field.costs < math.inf))[:, ::-1]
        times = []
        for cell in random.choice(reached, 200).tolist():
            times.append(timed(lambda: (grid.paint(cell, "wall"), field.costs))[0])  # noqa: B023
        check(np.allclose(field.costs, distance_field(grid, goal).costs, rtol=1e-11), "a field")
        table.append([kind, whole, np.mean(times), max(times)])
    header = ["A field, 256, ms", "Whole", "After a wall", "At worst"]
    return markdown_table(header, table)


def twins(seed):
    """Each tuned loop beside its textbook form, which runs when a search is traced."""
    costs, table = costs_of("rooms", 256, seed), []
    grid, pairs = Grid.from_costs(costs), pairs_on(costs, 12)
    for entry in ALGORITHMS.values():
        if entry.tuned:
            finds = [Pathfinder(grid, form).find for form in (entry, replace(entry, tuned=""))]
            finds.append(partial(finds[0], trace=True))
            times, (tuned, textbook, _) = in_turn(*((find, pairs) for find in finds))
            check([r.cells for r in tuned] == [r.cells for r in textbook], entry.name)
            table.append([entry.name, *times])
    return markdown_table(["A query, ms", "Tuned", "Textbook", "Traced"], table)


def slices(seed):
    """How far past a budget of 1 ms each call of `advance` runs."""
    table = []
    for kind, side in (("rooms", 512), ("terrain", 512), ("terrain", 1024)):
        costs = costs_of(kind, side, seed)
        pairs, row = pairs_on(costs, 12), [f"{kind}, {side}"]
        for algorithm in ("auto", "astar", "jps"):
            finder = Pathfinder(Grid.from_costs(costs), algorithm)
            asked = pairs if algorithm == "auto" else pairs[4:5]
            row.append(max(_longest_overrun(finder.search(*pair)) for pair in asked))
        row.append(_longest_overrun(distance_field(finder.grid, pairs[0][0], lazy=True)))
        table.append(row)
    return markdown_table(["Longest overrun, ms", "auto", "astar", "jps", "A field"], table)


def _longest_overrun(work):
    longest, is_done = 0.0, False
    gc.disable()  # its pauses depend on whatever else the program holds
    while not is_done:
        began = time.thread_time()
        is_done = work.advance(seconds=0.001)
        longest = max(longest, (time.thread_time() - began) * 1000 - 1)
    gc.enable()
    return longest


def main():
    parts = {
        part.__name__.replace("_", "-"): part
        for part in (beside_w9, blocked_cells, edits, field_repairs, twins, slices)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=UNSEEN, help="of the maps")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="the parts to run")
    arguments = parser.parse_args()
    for part in arguments.only:
        print(parts[part](arguments.seed), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
