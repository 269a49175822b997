"""`pathcore compare`: every algorithm that applies, on one query."""

import argparse
import json
from dataclasses import asdict
from typing import Any

from pathcore.api.catalogue import ALGORITHMS, algorithm_named
from pathcore.api.comparison import METHOD_OPTIONS, Row, compare, to_csv
from pathcore.cli.arguments import add_command, add_query, open_scene, options_given
from pathcore.cli.output import Exit, figure, print_table, tell
from pathcore.core.result import Status
from pathcore.errors import InputError

HEADINGS = (
    "algorithm",
    "status",
    "cost",
    "gap %",
    "expanded",
    "scanned",
    "turns",
    "build ms",
    "query ms",
)


def add_parser(commands: Any) -> None:
    parser = add_command(
        commands,
        "compare",
        run,
        "Run every algorithm on one query, as a table.\n"
        "The gap is the cost above the optimum; an any-angle route can be below it.",
        "level.tmx --from 2,3 --to 40,17",
        "den520d.map --algorithms astar,jps,hpa --csv > table.csv",
    )
    parser.add_argument(
        "-a", "--algorithms", "--algorithm", metavar="A,B", action="append", help="only these"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print the table as CSV")
    form.add_argument("--json", action="store_true", help="print the table as JSON")
    add_query(parser, with_algorithm=False)


def run(args: argparse.Namespace) -> int:
    names = ",".join(args.algorithms or ALGORITHMS).lower().split(",")
    algorithms = [algorithm_named(name.strip()) for name in names]
    scene = open_scene(args)
    options = scene.search_options() | ({"waypoints": scene.waypoints} if scene.waypoints else {})
    # What only the file's own algorithm takes is left out. What the user asked for never is.
    unused = METHOD_OPTIONS.difference(options_given(args), *(a.options for a in algorithms))
    options = {name: value for name, value in options.items() if name not in unused}
    rows = compare(scene.world, scene.start, scene.goals, [a.name for a in algorithms], **options)

    if args.csv:
        print(to_csv(rows), end="")
    elif args.json:
        print(json.dumps([asdict(row) for row in rows], indent=2))
    else:
        print(f"From {scene.start} to {' or '.join(map(str, scene.goals))}")
        _print_rows(rows, are_named=bool(args.algorithms))

    statuses = {row.status for row in rows} - {"refused"}
    if not statuses:
        raise InputError(
            "all-refused", "None of these algorithms can honour this search. Try auto."
        )
    if Status.FOUND in statuses:
        return Exit.DONE
    return Exit.GAVE_UP if statuses == {Status.GAVE_UP} else Exit.NO_PATH


def _print_rows(rows: list[Row], are_named: bool) -> None:
    lines = [
        [
            row.algorithm,
            row.status,
            figure(row.cost, ",.2f"),
            figure(row.gap_percent, ",.2f"),
            *map(figure, (row.expanded, row.scanned, row.turns)),
            figure(row.build_ms, ",.1f"),
            figure(row.query_ms, ",.1f"),
        ]
        for row in rows
        if row.status != "refused"
    ]
    print_table(HEADINGS, lines, "<<>>>>>>>")
    for row in rows:
        # Nobody expects JPS on a graph, unless they named it.
        if row.status == "refused" and (
            are_named or getattr(row.reason, "code", "") != "grids-only"
        ):
            tell(f"note: {row.reason}")
