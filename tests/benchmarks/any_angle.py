"""Length, turns and time of the any-angle methods on Moving AI's game maps.

python -m tests.benchmarks.any_angle [MAPS] [--rows N] [--only NAME ...]
"""

from math import inf
from statistics import mean

from pathcore import Pathfinder, UnsupportedError, find_path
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

GAME_MAPS = ("arena", "den312d", "lak203d", "den520d", "brc202d", "AR0011SR", "Aftershock")
METHODS = {
    "visibility": ("visibility", {}),
    "theta": ("theta", {}),
    "lazy-theta": ("lazy-theta", {}),
    "waypoints": ("waypoints", {}),
    "quadtree": ("quadtree", {}),
    "auto, smoothed": ("auto", {"smooth": True}),
    "auto": ("auto", {}),
}


def measure(grid, pairs):
    """For each method: % longer than the shortest, turns, and ms a query, to prepare and cold."""
    peer_ms, _ = mean_ms(PathfindingPeer(grid.costs).find, pairs, repeats=3)
    figures, shortest = {}, None
    for label, (algorithm, options) in METHODS.items():
        cold_ms, _ = timed(find_path, grid.copy(), *pairs[-1], algorithm, **options)
        build_ms, finder = timed(Pathfinder(grid.copy(), algorithm, **options).prepare)
        ms, results = mean_ms(finder.find, pairs, repeats=3)
        shortest = shortest or [result.cost for result in results]
        ratios = [result.cost / best for result, best in zip(results, shortest, strict=True)]
        assert all(1 - 1e-9 < ratio < inf for ratio in ratios), f"{label} is wrong"
        figures[label] = {
            "longer": 100 * (mean(ratios) - 1),
            "turns": float(mean(result.turns for result in results)),
            "speed": peer_ms / ms,
            "ms": ms,
            "build": build_ms,
            "cold": cold_ms,
            "cold in peer's queries": cold_ms / peer_ms,
        }
    return figures


def print_tables(by_map):
    def across(label, figure):
        return [figures[label][figure] for figures in by_map.values()]

    header = ["Method", "% longer", "Turns", "ms a query", "× `pathfinding`", "ms to prepare"]
    summary = [
        [label, mean(across(label, "longer")), mean(across(label, "turns"))]
        + [geometric_mean(across(label, figure)) for figure in ("ms", "speed")]
        + [mean(across(label, "build"))]
        for label in METHODS
    ]
    print(markdown_table(header, summary), end="\n\n")
    for figure, title in (("longer", "% longer"), ("speed", "× `pathfinding`")):
        rows = [[label, *across(label, figure)] for label in METHODS]
        print(markdown_table([title, *by_map], rows), end="\n\n")
    rows = [
        ["ms", *across("visibility", "cold")],
        ["queries of `pathfinding`", *across("visibility", "cold in peer's queries")],
    ]
    print(markdown_table(["`visibility`, first answer", *by_map], rows), end="\n\n")


def refusal(grid, row):
    try:
        find_path(grid, row.start, row.goal, "visibility")
    except UnsupportedError as error:
        return str(error)
    raise AssertionError("visibility did not refuse a map of noise")


def main():
    parser = parser_with_maps(__doc__)
    parser.add_argument("--rows", type=int, default=20, help="scenarios a map")
    parser.add_argument("--only", nargs="+", default=GAME_MAPS, metavar="NAME", help="maps to run")
    args = parser.parse_args()
    by_map = {}
    for name in args.only:
        rows = [row for row in load_rows(args.maps, name, args.rows) if 0 < row.length < inf]
        by_map[name] = measure(load_map(args.maps, name), [(row.start, row.goal) for row in rows])
    print_tables(by_map)

    noise = "random512-20-0"
    ms, message = timed(refusal, load_map(args.maps, noise), *load_rows(args.maps, noise, 1))
    print(f"{noise}, after {ms:.0f} ms: {message}")


if __name__ == "__main__":
    main()
