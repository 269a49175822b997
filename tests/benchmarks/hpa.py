"""HPA* on 512 x 512 maps: its queries beside our A*'s, its build, and its one-cell edits."""

from statistics import mean

import numpy as np

from pathcore import Grid, Pathfinder
from pathcore.world.generators import generate
from tests.benchmarks.common import (
    PathfindingPeer,
    geometric_mean,
    load_map,
    load_rows,
    markdown_table,
    mean_ms,
    parser_with_maps,
    timed,
)

QUERIES, PEER_QUERIES, EDITS = 40, 10, 40


def published(folder, name):
    return load_map(folder, name), [(r.start, r.goal) for r in load_rows(folder, name, QUERIES)]


def shifted(grid, pairs, dx=7, dy=5):
    """The same map, moved so that its walls do not lie along the clusters' borders."""
    moved = Grid.from_costs(np.pad(grid.costs, [(dy, 0), (dx, 0)]))
    return moved, [[(x + dx, y + dy) for x, y in pair] for pair in pairs]


def patched(grid, pairs):
    """The same map with costs from 1 to 5, in patches of 8 x 8 that straddle the borders."""
    patches = np.kron(np.random.default_rng(0).integers(1, 6, (65, 65)), np.ones((8, 8)))
    return Grid.from_costs(grid.costs * patches[3:515, 3:515]), pairs


def with_pairs(grid, count=QUERIES):
    """A map, and random pairs of its cells that are connected."""
    random, finder = np.random.default_rng(0), Pathfinder(grid)
    ys, xs = np.nonzero(np.isfinite(grid.costs))
    pairs = []
    while len(pairs) < count:
        pair = [(int(xs[n]), int(ys[n])) for n in random.integers(xs.size, size=2)]
        if finder.find(*pair).found:
            pairs.append(pair)
    return grid, pairs


def percent_over(results, optimal):
    return 100 * mean(r.cost / best.cost - 1 for r, best in zip(results, optimal, strict=True))


def edits(finder, pair, count=EDITS):
    """The mean and the worst ms of a one-cell edit, and the most clusters that one rebuilt.

    Every fourth edit is at the corner of a cluster of the top level, which is the worst place.
    """
    grid, random = finder.grid, np.random.default_rng(0)
    side = finder.options.cluster_size * 4 ** (finder.options.levels - 1)
    times, most = [], 0
    while len(times) < count:
        cell = random.integers(1, min(grid.width, grid.height), 2)
        cell = tuple((cell if len(times) % 4 else cell // side * side).tolist())
        cost = grid.cost_at(cell)
        if cell in pair:
            continue
        grid.paint(cell, "wall" if cost < np.inf else "ground")
        times.append(timed(finder.prepare)[0])
        most = max(most, finder.find(*pair).stats.details["clusters rebuilt"])
        grid.paint(cell, cost)
        finder.find(*pair)
    return mean(times), max(times), most


def measure(name, grid, pairs):
    """A row for the table of queries, and one for the table of builds."""
    astar_ms, optimal = mean_ms(Pathfinder(grid, "astar").find, pairs, repeats=2)
    peer_ms, _ = mean_ms(PathfindingPeer(grid.costs).find, pairs[2 :: QUERIES // PEER_QUERIES])
    _, rough = mean_ms(Pathfinder(grid, "hpa", straighten=False).find, pairs)
    queries = [name, percent_over(rough, optimal), None, astar_ms]
    builds = [name]
    for levels in (1, 2):
        finder = Pathfinder(grid, "hpa", levels=levels)
        build_ms, _ = timed(finder.prepare)
        ms, results = mean_ms(finder.find, pairs, repeats=2)
        _, worst_ms, most = edits(finder, pairs[0])
        queries += [ms, astar_ms / ms]
        builds += [build_ms, build_ms / peer_ms, 100 * worst_ms / build_ms, most]
        if levels == 1:
            queries[2] = percent_over(results, optimal)
    return queries, builds


def main():
    folder = parser_with_maps(__doc__).parse_args().maps
    aftershock, rooms = published(folder, "Aftershock"), published(folder, "16room_000")
    games_and_rooms = {
        "Aftershock": aftershock,
        "AR0011SR": published(folder, "AR0011SR"),
        "16room_000": rooms,
        "16room_000, shifted": shifted(*rooms),
        "generated rooms": with_pairs(generate("rooms", 512, 512)),
    }
    others = {
        "generated terrain": with_pairs(generate("terrain", 512, 512)),
        "Aftershock, costs 1 to 5": patched(*aftershock),
        "maze512-8-0": published(folder, "maze512-8-0"),
        "random512-20-0": published(folder, "random512-20-0"),
    }
    cases = games_and_rooms | others
    queries, builds = zip(*[measure(name, *case) for name, case in cases.items()], strict=True)

    header = ["Map", "% over, unstraightened", "% over", "A*, ms", "HPA*, ms", "× A*"]
    print(markdown_table([*header, "Two levels, ms", "× A*"], queries), end="\n\n")
    columns = ["`pathfinding` queries", "Worst edit, % of build", "Most rebuilt"]
    print(markdown_table(["Map", "Build, ms", *columns, "Two levels, ms", *columns], builds))

    queries, builds = queries[: len(games_and_rooms)], builds[: len(games_and_rooms)]
    print("\nGame and room maps, default options:")
    print(f"  {mean(row[2] for row in queries):.2f}% over optimal (target: at most 0.5)")
    print(f"  {geometric_mean(row[5] for row in queries):.1f} x astar (at least 10)")
    print(f"  dearest build: {max(row[2] for row in builds):.1f} queries (at most 5)")
    print(f"  dearest edit: {max(row[3] for row in builds):.1f}% of a build (under 10)")
    print(f"  most clusters rebuilt: {max(row[4] for row in builds)} (at most 4)")


if __name__ == "__main__":
    main()
