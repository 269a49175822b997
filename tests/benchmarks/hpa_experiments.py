"""Two experiments with HPA*: a growing lattice of rooms, and cluster sizes on 128 x 128."""

from statistics import mean

import numpy as np

from pathcore import Grid, Pathfinder
from pathcore.world.generators import generate
from tests.benchmarks.common import markdown_table, mean_ms, timed
from tests.benchmarks.hpa import edits, percent_over, with_pairs

ROOM, SEEDS = 8, 10


def lattice(side, seed):
    """Rooms of 8 x 8, their right and bottom walls included, with one door to each neighbour."""
    random, costs = np.random.default_rng(seed), np.ones((side, side))
    walls = range(ROOM - 1, side - 1, ROOM)
    costs[walls, :] = costs[:, walls] = 0
    for wall in walls:
        for room in range(0, side, ROOM):
            across, down = room + random.integers(ROOM - 1, size=2)
            costs[wall, across] = costs[down, wall] = 1
    return Grid.from_costs(costs)


def work(results):
    """The mean work of each phase."""
    phases = "cells to insert", "nodes searched", "cells to refine"
    return [mean(float(r.stats.details[phase]) for r in results) for phase in phases]


def corner_to_corner(side, seed):
    grid, pairs = lattice(side, seed), [((0, 0), (side - 1, side - 1))]
    astar_ms, optimal = mean_ms(Pathfinder(grid, "astar").find, pairs, repeats=3)
    _, rough = mean_ms(Pathfinder(grid, "hpa", cluster_size=ROOM, straighten=False).find, pairs)
    ms, results = mean_ms(Pathfinder(grid, "hpa", cluster_size=ROOM).find, pairs, repeats=3)
    over = percent_over(rough, optimal), percent_over(results, optimal)
    return optimal[0].stats.expanded, *work(rough), astar_ms, ms, *over


def growing_lattice():
    rows = []
    for side in (32, 64, 128, 256):
        means = np.mean([corner_to_corner(side, seed) for seed in range(SEEDS)], axis=0).tolist()
        expanded, insert, search, refine, astar_ms, ms, *over = means
        advantage = expanded / (insert + search + refine)
        rows.append([side, expanded, insert, search, refine, advantage, astar_ms / ms, *over])
    header = ["Side", "A* expands", "Insert", "Search", "Refine", "× less work", "× less time"]
    return markdown_table([*header, "% over, unstraightened", "% over"], rows)


def cluster_sizes(grid):
    _, pairs = with_pairs(grid, 400)
    # Far enough apart that no size of cluster takes the nearby shortcut.
    pairs = [pair for pair in pairs if np.ptp(pair, axis=0).max() >= 64]
    _, optimal = mean_ms(Pathfinder(grid, "astar").find, pairs)
    rows = []
    for size in (4, 8, 12, 16, 32):
        _, rough = mean_ms(Pathfinder(grid, "hpa", cluster_size=size, straighten=False).find, pairs)
        finder = Pathfinder(grid, "hpa", cluster_size=size)
        build_ms, _ = timed(finder.prepare)
        ms, results = mean_ms(finder.find, pairs)
        details, (insert, search, _) = results[0].stats.details, work(results)
        edit_ms, _, _ = edits(finder, pairs[0])
        rows.append([size, details["clusters"], details["nodes"], build_ms, edit_ms, insert])
        rows[-1] += [search, ms, percent_over(rough, optimal), percent_over(results, optimal)]
    header = ["Cluster size", "Clusters", "Nodes", "Build, ms", "Edit, ms", "Insert", "Search"]
    return markdown_table([*header, "Query, ms", "% over, unstraightened", "% over"], rows)


if __name__ == "__main__":
    print("A growing lattice, corner to corner:", growing_lattice(), sep="\n")
    print("\nThe lattice at 128 x 128:", cluster_sizes(lattice(128, seed=0)), sep="\n")
    print("\nCaves at 128 x 128:", cluster_sizes(generate("caves", 128, 128)), sep="\n")
