"""HPA*'s time and memory on generated maps of 2048 x 2048, with one level and two."""

import tracemalloc

from pathcore import Pathfinder
from pathcore.world.generators import generate
from tests.benchmarks.common import markdown_table, mean_ms, timed
from tests.benchmarks.hpa import edits, percent_over, with_pairs

SIDE, QUERIES = 2048, 6


def peak_megabytes(grid, levels):
    """Of a build, beside the map itself. Tracing slows it, so this one is not timed."""
    finder = Pathfinder(grid, "hpa", levels=levels)
    tracemalloc.start()
    finder.prepare()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main():
    rows = []
    for name in ("rooms", "terrain", "scatter"):
        grid, pairs = with_pairs(generate(name, SIDE, SIDE), QUERIES)
        astar_ms, optimal = mean_ms(Pathfinder(grid, "astar").find, pairs)
        for levels in (1, 2):
            megabytes = peak_megabytes(grid, levels)
            finder = Pathfinder(grid, "hpa", levels=levels)
            build_ms, _ = timed(finder.prepare)
            ms, results = mean_ms(finder.find, pairs, repeats=2)
            edit_ms, _, _ = edits(finder, pairs[0], count=8)
            nodes, over = f"{results[0].stats.details['nodes']:,}", percent_over(results, optimal)
            rows.append([name, levels, nodes, build_ms / 1000, megabytes, edit_ms])
            rows[-1] += [ms, astar_ms, over]
    header = ["Map", "Levels", "Nodes", "Build, s", "MB", "Edit, ms", "Query, ms", "A*, ms"]
    print(markdown_table([*header, "% over"], rows))


if __name__ == "__main__":
    main()
