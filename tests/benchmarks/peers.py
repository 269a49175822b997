"""Times pathcore beside pathfinding, w9-pathfinding, tcod and scipy, checking every answer.

python -m tests.benchmarks.peers [MAPS] [--parts PART ...] [--chart docs/performance.svg]
"""

from itertools import groupby
from pathlib import Path

from tests.benchmarks import peers_cases
from tests.benchmarks.common import (
    FIVE_MAPS,
    geometric_mean,
    markdown_table,
    mean_ms,
    parser_with_maps,
    timed,
)
from tests.benchmarks.peers_chart import chart
from tests.benchmarks.peers_libraries import LIBRARIES, Scipy, check_routes
from tests.benchmarks.peers_maps import workloads
from tests.benchmarks.peers_pyodide import in_pyodide

QUERIES = 12  # a map
SECONDS_TO_REPEAT = 0.2  # a quicker pass is run twice more, and the best of the three counts
SAMPLE = ("16room_000", "caves", "random512-20-0", "terrain", "one-cell maze")  # 512 × 512


def queries(works, chart_file):
    rows, builds = [], {}
    for work in works:
        judge = Scipy(work.costs)
        optima, times = [judge.optimum(*pair) for pair in work.pairs], {}
        for name, library in LIBRARIES.items():
            build, finder = timed(library, work.costs)
            ms, routes = mean_ms(finder.find, work.pairs)
            if ms * len(work.pairs) < SECONDS_TO_REPEAT * 1000:
                ms = min(ms, mean_ms(finder.find, work.pairs, repeats=2)[0])
            check_routes(f"{name} on {work.name}", work.costs, work.pairs, routes, optima)
            times[name] = ms
            builds.setdefault(work.name, []).append(build)
        rows.append((work.group, work.name, times))
    if chart_file:
        chart_file.write_text(chart(rows), encoding="utf-8")

    def ratio(some_rows, slower, quicker="auto"):
        return geometric_mean(times[slower] / times[quicker] for _, _, times in some_rows)

    summary = [
        [group, *(ratio(members, peer) for peer in ("pathfinding", "w9", "tcod", "scipy"))]
        for group, grouped in groupby(rows, key=lambda row: row[0])
        for members in [list(grouped)]
    ]
    tables = [
        markdown_table(["auto, times faster than", "pathfinding", "w9", "tcod", "scipy"], summary),
        markdown_table(["A query, ms", *LIBRARIES], [[name, *ms.values()] for _, name, ms in rows]),
        markdown_table(
            ["Set-up, ms", *LIBRARIES],
            [[name, *ms] for name, ms in builds.items() if name in SAMPLE],
        ),
    ]
    if five := [row for row in rows if row[1] in FIVE_MAPS]:
        names, times = ", ".join(row[1] for row in five), ratio(five, "pathfinding", "astar")
        tables.append(f"astar is {times:.1f} times as fast as pathfinding over {names}.")
    return "\n\n".join(tables)


def main():
    parts = {
        "queries": lambda: queries(works, arguments.chart),
        "first-answer": lambda: peers_cases.first_answer(sample),
        "fields": lambda: peers_cases.whole_fields(sample),
        "memory": peers_cases.memory,
        "pyodide": lambda: in_pyodide(sample[:4]),
        "published": lambda: peers_cases.published_lengths(arguments.maps),
    }
    parser = parser_with_maps(__doc__.splitlines()[0])
    parser.add_argument(
        "--parts", nargs="+", choices=parts, default=["queries"], help="the parts to run"
    )
    parser.add_argument("--chart", type=Path, help="write the queries' chart to this SVG file")
    arguments = parser.parse_args()
    works = workloads(arguments.maps, QUERIES)
    sample = [work for work in works if work.name in SAMPLE]
    for part in arguments.parts:
        print(parts[part](), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
