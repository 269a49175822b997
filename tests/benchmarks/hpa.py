"""HPA* beside `auto`, on still maps and with a wall opened before each query.

python -m tests.benchmarks.hpa [MAPS]
"""

from statistics import mean

import numpy as np

from pathcore import Pathfinder, generate
from tests.benchmarks.common import (
    load_map,
    load_rows,
    markdown_table,
    mean_ms,
    parser_with_maps,
    timed,
)

QUERIES = 30


def published(folder, name):
    return load_map(folder, name), [(r.start, r.goal) for r in load_rows(folder, name, QUERIES)]


def with_pairs(grid, count=QUERIES):
    """A map, and random pairs of its cells that are connected."""
    random, finder = np.random.default_rng(0), Pathfinder(grid)
    ys, xs = np.nonzero(np.isfinite(grid.costs))
    pairs = []
    while len(pairs) < count:
        pair = [(int(xs[n]), int(ys[n])) for n in random.integers(xs.size, size=2)]
        if finder.reachable(*pair):
            pairs.append(pair)
    return grid, pairs


def measure(name, grid, pairs):
    """A row for the table of still maps, and one for the table of builds and edits."""
    walls = np.random.default_rng(0).choice(np.argwhere(np.isinf(grid.costs))[:, ::-1], len(pairs))
    still, builds, digging, answers = [], [], [], []
    for algorithm, options in ("auto", {}), ("hpa", {}), ("hpa", {"levels": 2}):
        build, finder = timed(Pathfinder(grid.copy(), algorithm, **options).prepare)
        ms, results = mean_ms(finder.find, pairs, repeats=2)

        def dig_and_ask(wall, pair, finder=finder):
            finder.grid.paint(wall, "ground")
            return finder.find(*pair)

        still.append(ms)
        builds.append(build)
        answers.append(np.array([result.cost for result in results]))
        digging.append(mean_ms(dig_and_ask, list(zip(walls.tolist(), pairs, strict=True)))[0])
    over = 100 * mean(answers[1] / answers[0] - 1)
    return [name, *still, float(over)], [name, *builds, *digging]


def main():
    folder = parser_with_maps(__doc__.splitlines()[0]).parse_args().maps
    names = "Aftershock", "16room_000", "maze512-8-0", "random512-20-0"
    cases = {name: published(folder, name) for name in names}
    for kind, side in ("rooms", 512), ("terrain", 512), ("terrain", 1024), ("terrain", 2048):
        cases[f"{kind}, {side}"] = with_pairs(generate(kind, side, side))
    queries, builds = zip(*[measure(name, *case) for name, case in cases.items()], strict=True)
    print(
        markdown_table(["A query, ms", "auto", "hpa", "Two levels", "% over"], queries), end="\n\n"
    )
    header = [
        "ms",
        "auto: prepare()",
        "hpa",
        "Two levels",
        "auto: dig and ask",
        "hpa",
        "Two levels",
    ]
    print(markdown_table(header, builds))


if __name__ == "__main__":
    main()
