"""Times `auto` and fields on the small, changing maps of a running game, checking every answer.

python -m tests.benchmarks.games [--seed N] [--only PART ...]
"""

import argparse
import gc
import math
import time

import numpy as np

from pathcore import Grid, Pathfinder, distance_field, find_graph_path
from tests.benchmarks.common import cells_cost, markdown_table, timed
from tests.benchmarks.peers_cases import check
from tests.benchmarks.peers_libraries import W9, check_routes
from tests.benchmarks.peers_maps import generated, hills, noise, pairs_on, swamps

QUERIES, ROUNDS = 60, 3
UNSEEN = 3141  # `auto` was tuned with seed 7


def costs_of(kind, side, seed):
    if kind.startswith("noise"):
        return noise(int(kind[6:-1]) / 100, side, seed)
    return swamps(side, seed) if kind == "swamps" else generated(kind, side, seed)


def in_turn(*works):
    """For each (function, its lists of arguments): the best mean ms of some rounds, and answers."""
    times, answers = [math.inf] * len(works), [None] * len(works)
    for _ in range(ROUNDS):
        for place, (function, calls) in enumerate(works):
            gc.collect()
            ms, answers[place] = timed(lambda: [function(*call) for call in calls])  # noqa: B023
            times[place] = min(times[place], ms / len(calls))
    return times, answers


def route_of(finder):
    return lambda start, goal, blocked=None: (
        (finder.find(start, goal, blocked=blocked) if blocked else finder.find(start, goal)).cells
    )


def beside_w9(seed):
    table = []
    for kind, side, target in (
        *(("swamps", 512, 2), ("swamps", 256, 1), ("terrain", 512, 1), ("terrain", 256, 1)),
        *((f"noise {share}%", side, 1) for share in (25, 15, 10) for side in (512, 256)),
        *(("rooms", 64, 0.7), ("terrain", 64, 0.7)),
    ):
        costs = costs_of(kind, side, seed)
        pairs, name = pairs_on(costs, QUERIES), f"{kind}, {side}"
        prepare, finder = timed(Pathfinder(Grid.from_costs(costs)).prepare)
        (ours, w9), (routes, peers) = in_turn((route_of(finder), pairs), (W9(costs).find, pairs))
        check_routes(name, costs, pairs, routes, [cells_cost(costs, cells) for cells in peers])
        table.append([name, ours, w9, w9 / ours, target, prepare])
    header = ["A query, ms", "auto", "w9", "Times faster", "Target", "prepare()"]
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
    return markdown_table(["A query, ms", "Plain", "50 blocked cells", "Ratio (target 3)"], table)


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
        table.append([kind, whole, np.mean(times), max(times), np.mean(times) / whole])
    header = ["A field, 256, ms", "Whole", "After a wall", "At worst", "Ratio (target 0.2)"]
    return markdown_table(header, table)


def step_rules(seed):
    heights, flat = 40 * hills(400, seed), generated("terrain", 400, seed)
    flat[flat == math.inf] = 3
    hillside, pairs = Grid(400, 400), pairs_on(flat, QUERIES // 2)
    hillside.set_heights(heights)
    table = []
    for name, prepare in (
        ("first queries", lambda finder: finder),
        ("prepared", Pathfinder.prepare),
    ):
        sloped, level = Pathfinder(hillside, uphill_cost=2), Pathfinder(Grid.from_costs(flat))
        some = pairs if name == "prepared" else pairs[5::10]
        works = [(prepare(finder).find, some) for finder in (sloped, level)]
        (ours, other), (results, _) = in_turn(*works)
        best = Pathfinder(hillside, "astar", uphill_cost=2).find(*some[1]).cost
        check(math.isclose(results[1].cost, best), "the hillside")
        table.append([f"A 400 × 400 hillside ÷ flat terrain, {name}", ours, other, ours / other, 3])

    costs = np.hstack(
        [
            np.pad(
                generated("rooms", 80, seed + n)[:45], ((0, 0), (0, 1)), constant_values=math.inf
            )
            for n in range(3)
        ]
    )
    grid, random = Grid.from_costs(costs), np.random.default_rng(seed)
    floors = [
        np.argwhere(np.isfinite(costs[:, 81 * n :][:, :80]))[:, ::-1] + (81 * n, 0)
        for n in range(3)
    ]
    for lower, upper in ((0, 1), (0, 1), (1, 2), (1, 2)):
        grid.add_portal(
            random.choice(floors[lower]).tolist(), random.choice(floors[upper]).tolist()
        )
    pairs = [
        tuple(tuple(random.choice(floors[n]).tolist()) for n in (0, 2)) for _ in range(QUERIES)
    ]
    graph = Pathfinder(grid).current_graph()
    steps = {
        graph.cell(index): [(graph.cell(end), cost) for end, cost in graph.successors(index)]
        for index in np.flatnonzero(graph.cost_array < math.inf).tolist()
    }
    (general,), (expected,) = in_turn(
        (lambda *ends: find_graph_path(steps, *ends).cost, pairs[:20])
    )
    for name, finder in (
        ("from cold", Pathfinder(grid.copy())),
        ("prepared", Pathfinder(grid).prepare()),
    ):
        ms, results = timed(lambda: [finder.find(*pair).cost for pair in pairs])  # noqa: B023
        check(np.allclose(results[:20], expected), "three floors")
        ours = ms / len(pairs)
        table.append(
            [f"Three 80 × 45 floors ÷ find_graph_path, {name}", ours, general, ours / general, 0.1]
        )
    return markdown_table(["A query, ms", "auto", "The other", "Ratio", "Target"], table)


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
    return markdown_table(
        ["Longest overrun, ms (target 1)", "auto", "astar", "jps", "A field"], table
    )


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
        for part in (beside_w9, blocked_cells, edits, field_repairs, step_rules, slices)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=UNSEEN, help="of the maps")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="the parts to run")
    arguments = parser.parse_args()
    for part in arguments.only:
        print(parts[part](arguments.seed), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
