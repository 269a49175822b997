"""find_paths on the multi-agent maps, and a crowd's tick: python -m tests.benchmarks.many_units"""

import statistics
import time
from random import Random

import numpy as np

from pathcore import Crowd, Pathfinder, distance_field, find_paths, generate, load
from tests.benchmarks.common import markdown_table
from tests.oracle import SHARED

CASES = [
    ("mapf/random-32-32-20", 200),
    ("mapf/room-64-64-8", 200),
    ("mapf/maze-32-32-2", 100),
    ("mapf/warehouse-10-20-10-2-1", 200),
    ("movingai/den312d", 200),
    ("movingai/den520d", 200),
]
SEEDS = range(4)


def cpu_seconds(work):
    began = time.process_time()
    return work(), time.process_time() - began


def largest_region(grid, **options):
    ys, xs = np.nonzero(grid.costs < np.inf)
    fields = (
        distance_field(grid, (xs[i], ys[i]), **options) for i in range(0, xs.size, xs.size // 5)
    )
    ys, xs = max((np.nonzero(field.costs < np.inf) for field in fields), key=lambda at: at[0].size)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def one_plan(grid, starts, goals):
    def lower_bound():
        fields = (distance_field(grid, goal, diagonals="never") for goal in goals)
        return sum(field.costs[y, x] for field, (x, y) in zip(fields, starts, strict=True))

    bound, for_fields = cpu_seconds(lower_bound)
    plan, seconds = cpu_seconds(lambda: find_paths(grid, starts, goals, diagonals="never"))
    return plan.found, seconds, seconds / for_fields, sum(plan.arrival_times) / bound


def plans():
    for name, count in CASES:
        grid = load(SHARED / "data" / f"{name}.map").grid
        cells = largest_region(grid, diagonals="never")
        randoms = map(Random, SEEDS)
        runs = [one_plan(grid, r.sample(cells, count), r.sample(cells, count)) for r in randoms]
        found, *figures = zip(*runs, strict=True)
        means = (f"{statistics.fmean(figure):.2f}" for figure in figures)
        yield [f"{name.split('/')[1]}, {count}", f"{sum(found)} of {len(runs)}", *means]


def ticks():
    grid, random = generate("terrain", 256, 256, seed=11), Random(0)
    cells, finder = largest_region(grid), Pathfinder(grid).prepare()
    pairs = [random.sample(cells, 2) for _ in range(100)]
    for goal_count in (1, 8, 200):
        fields = [distance_field(grid, goal) for goal in random.sample(cells, goal_count)]
        crowd, chosen = (
            Crowd(random.sample(cells, 200), 1, avoid=True),
            fields * (200 // goal_count),
        )
        _, tick = cpu_seconds(lambda: [crowd.advance(1, chosen) for _ in pairs])  # noqa: B023
        _, query = cpu_seconds(lambda: [finder.find(*pair) for pair in pairs])
        yield [
            str(goal_count),
            *(f"{figure:.2f}" for figure in (10 * tick, 10 * query, tick / query)),
        ]


def plain_frames():
    grid, random = generate("terrain", 256, 256, seed=11), Random(0)
    cells = largest_region(grid)
    fields = [distance_field(grid, goal) for goal in random.sample(cells, 60)]
    for label, count, guide in [
        ("60, a field each", 60, fields),
        ("10,000, one field", 10_000, fields[0]),
    ]:
        crowd = Crowd(random.choices(cells, k=count), slowed_by_terrain=True)
        _, seconds = cpu_seconds(lambda: [crowd.advance(1 / 60, guide) for _ in range(100)])  # noqa: B023
        yield [label, f"{10 * seconds:.2f}"]


if __name__ == "__main__":
    header = ["Map, units", "Solved", "Seconds", "÷ a field a unit", "Arrival times ÷ lower bound"]
    print(markdown_table(header, list(plans())), end="\n\n")
    print(markdown_table(["Goals of 200 units", "Tick, ms", "Query, ms", "Ratio"], list(ticks())))
    print()
    print(markdown_table(["A plain crowd's units", "Frame, ms"], list(plain_frames())))
