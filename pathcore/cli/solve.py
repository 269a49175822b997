"""`pathcore solve`: one route, drawn or as JSON."""

import argparse
import math
from pathlib import Path
from typing import Any

from pathcore.cli.arguments import add_command, add_query, open_scene, positive
from pathcore.cli.bench import scenarios_for
from pathcore.cli.drawing import draw
from pathcore.cli.output import exit_for, write_file
from pathcore.core.result import Result
from pathcore.errors import InputError
from pathcore.formats.export import describe, json_by_lines
from pathcore.formats.readers.movingai import Scenario
from pathcore.formats.scene import Scene


def add_parser(commands: Any) -> None:
    parser = add_command(
        commands,
        "solve",
        run,
        "Find a route and draw it.\nExits with 1 if there is no path, 2 for bad input, "
        "and 3 if the search gave up.",
        "level.tmx --from 2,3 --to 40,17",
        "maze.txt --algorithm astar --diagonals never --json",
        "exam.txt --from S --to G --algorithm astar --ties name --revisit never",
        "arena.map --scenarios arena.map.scen --row 100",
        "maze.txt --algorithm astar --picture search.gif --animate",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--scenarios", metavar="SCEN", type=Path, help="a Moving AI .scen file")
    parser.add_argument(
        "--row", metavar="N", type=positive, help="take the start and goal from its Nth scenario"
    )
    parser.add_argument("--picture", metavar="FILE", type=Path, help="also write a .svg or .gif")
    parser.add_argument("--animate", action="store_true", help="replay the search in the picture")
    parser.add_argument("--tree", action="store_true", help="make the picture of the search tree")
    parser.add_argument("--force", action="store_true", help="write over the picture if it exists")
    add_query(parser)


def run(args: argparse.Namespace) -> int:
    if (args.animate or args.tree) and not args.picture:
        raise InputError("animate-needs-picture", "--animate and --tree need --picture FILE.")
    scene = open_scene(args)
    scenario = _chosen_scenario(args, scene)
    if scenario:
        scene.start, scene.goal, scene.more_goals = scenario.start, scenario.goal, []
    result = scene.solve(trace=args.animate or args.tree)
    if args.picture:
        _write_picture(args, scene, result)

    if args.json:
        values = describe(scene, result)
        if scenario:
            values["published"] = scenario.length if scenario.length < math.inf else None
        print(json_by_lines(values), end="")
    else:
        print(f"{draw(scene, result.nodes)}\n{_summary(scene, result)}".lstrip("\n"))
        if scenario:
            verdict = "the same" if scenario.agrees(result.cost) else "different"
            rule = ', for diagonals="clear",' * (scene.options.get("diagonals", "clear") != "clear")
            print(f"The published length{rule} is {scenario.length:g}: {verdict}.")
    return exit_for(result.status)


def _write_picture(args: argparse.Namespace, scene: Scene, result: Result) -> None:
    from pathcore.api.drawing import picture

    drawn = picture.draw(scene, result, animate=args.animate, tree=args.tree)
    write_file(args.picture, picture.encoded_for(args.picture, drawn), args.force)


def _chosen_scenario(args: argparse.Namespace, scene: Scene) -> Scenario | None:
    if not (args.scenarios or args.row):
        return None
    if not args.row or args.start or args.to:
        raise InputError(
            "scenario-needs-row", "Pick a scenario with --row N, and leave out --from and --to."
        )
    scenarios = scenarios_for(scene.grid, args.scenarios, args.source)
    if args.row > len(scenarios):
        sentence = "There is no row {row}: the scenarios run to {count}."
        raise InputError("no-such-row", sentence, row=args.row, count=len(scenarios))
    return scenarios[int(args.row) - 1]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _summary(scene: Scene, result: Result) -> str:
    stats = result.stats
    chosen = "" if result.method == result.algorithm else f" ({result.method})"
    milliseconds = 1000 * (stats.build_seconds + stats.query_seconds)
    work = f"{result.algorithm}{chosen} expanded {stats.expanded:,} in {milliseconds:.1f} ms."
    if not result.cells:
        ends = f"from {scene.start} to {' or '.join(map(str, scene.goals))}"
        return f"No path {ends}: {result.status}. {result.reason}\n{work}"
    length = f"{_count(len(result.nodes), 'cell')}, {_count(result.turns, 'turn')}"
    route = (
        f"Cost {result.cost:{'.3g' if 0 < result.cost < 0.1 else '.2f'}} "
        f"from {scene.start} to {result.cells[-1]}: "
        f"{length if result.waypoints else _count(len(result.nodes), 'node')}. {result.reason}"
    )
    return f"{route.rstrip()}\n{work}"
