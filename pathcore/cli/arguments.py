"""The arguments that commands share: which map, how to read it, and what to search for."""

import argparse
import re
from collections.abc import Callable, Collection
from typing import Any

from pathcore.api.catalogue import ALGORITHMS, algorithm_named
from pathcore.api.comparison import METHOD_OPTIONS
from pathcore.api.compatibility import check
from pathcore.api.pathfinder import Pathfinder
from pathcore.cli.output import tell
from pathcore.cli.reading import add_reading, open_map, pair
from pathcore.core.options import OPTIONS, Option, checked
from pathcore.errors import InputError
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.world import World

SEARCH_OPTIONS = tuple(name for name in OPTIONS if name != "trace")


def add_command(
    commands: Any, name: str, run: Callable[[argparse.Namespace], int], about: str, *examples: str
) -> argparse.ArgumentParser:
    """A subcommand that opens a map. The first line of `about` is its summary."""
    parser: argparse.ArgumentParser = commands.add_parser(
        name,
        help=about[0].lower() + about.partition("\n")[0][1:].rstrip("."),
        description=about,
        usage="%(prog)s MAP [options]",
        epilog="\n  ".join(["examples:", *(f"pathcore {name} {rest}" for rest in examples)]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    add_reading(parser)
    return parser


def add_query(parser: argparse.ArgumentParser, with_algorithm: bool = True) -> None:
    group = parser.add_argument_group("the search (defaults come from the file or link)")
    group.add_argument("--from", dest="start", metavar="NODE", help="the start: X,Y, or a name")
    group.add_argument(
        "--to", metavar="NODE", action="append", help="the goal; of many, the cheapest"
    )
    group.add_argument(
        "--cost",
        metavar="TERRAIN=N",
        type=_priced,
        action="append",
        default=[],
        help="what a terrain costs; 0 is impassable",
    )
    if with_algorithm:
        add_algorithm(group)
    add_options(group, SEARCH_OPTIONS)


def add_algorithm(group: Any) -> None:
    group.add_argument(
        "-a",
        "--algorithm",
        metavar="NAME",
        type=_algorithm,
        choices=ALGORITHMS,
        help=", ".join(ALGORITHMS),
    )


def add_options(group: Any, names: Collection[str]) -> None:
    for option in OPTIONS.values():
        if option.name in names:
            flag = "--" + option.name.replace("_", "-")
            group.add_argument(flag, help=option.help.replace("%", "%%"), **_spelling(option))


def _spelling(option: Option) -> dict[str, Any]:
    match option.kind:
        case "choice" | "movement":
            return {"choices": option.choices, "type": str.lower}
        case "flag":
            return {"action": argparse.BooleanOptionalAction}
        case "whole" | "number":
            return {"type": int if option.kind == "whole" else float, "metavar": "N"}
        case "cells":
            return {"type": _cell, "metavar": "X,Y", "action": "append"}
        case "cell costs":
            return {"type": _priced_cell, "metavar": "X,Y=N", "action": "append"}


def options_given(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(args, name, None) for name in SEARCH_OPTIONS}
    if given["extra_costs"]:
        given["extra_costs"] = dict(given["extra_costs"])
    checked(given)
    return {name: value for name, value in given.items() if value is not None}


def open_scene(args: argparse.Namespace) -> Scene:
    """The map, with what the command line says laid over what the file says."""
    scene = open_map(args)
    world = scene.world
    for terrain, cost in args.cost:
        scene.grid.set_cost(terrain, cost)
    if args.start:
        scene.start = _node(world, args.start, "start")
    if args.to:
        scene.goal, *scene.more_goals = (_node(world, goal, "goal") for goal in args.to)

    if name := getattr(args, "algorithm", None):
        scene.algorithm = name
        for option in METHOD_OPTIONS & scene.options.keys() - set(ALGORITHMS[name].options):
            tell(f"note: The scene's {option} was left out, as {name} has no such option.")
            del scene.options[option]
    given = options_given(args)
    is_changed = "algorithm" in args and bool(name or given)
    if is_changed:  # before `waypoints` is set aside, where it would go unnoticed
        check(ALGORITHMS[scene.algorithm], world, checked(scene.options | given))
    scene.waypoints = [world.node(c, "waypoint") for c in given.pop("waypoints", scene.waypoints)]
    scene.blocked += [world.node(cell, "blocked cell") for cell in given.pop("blocked", ())]
    scene.extra_costs |= {world.node(c): extra for c, extra in given.pop("extra_costs", {}).items()}
    scene.options |= given
    if is_changed:  # or `link` and `convert` would write a scene that cannot be solved
        Pathfinder(world, scene.algorithm, **scene.search_options()).problem(
            scene.start, scene.goals
        )
    return scene


def positive(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text) or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _algorithm(name: str) -> str:
    try:
        return algorithm_named(name).name
    except InputError:
        return name  # which argparse refuses, listing the choices


def _node(world: World, text: str, role: str) -> Any:
    try:
        return world.node(_cell(text) if isinstance(world, Grid) else text, role)
    except argparse.ArgumentTypeError as error:
        raise InputError("bad-cell", "The {role}: {cause}.", role=role, cause=str(error)) from None


def _cell(text: str) -> Cell:
    found = re.fullmatch(r"\s*\(?\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*\)?\s*", text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a cell: give two whole numbers, as 3,12")
    return int(found[1]), int(found[2])


def _priced(text: str) -> tuple[str, float]:
    name, cost = pair(text)
    try:
        return name, float(cost)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{cost!r} is not a number") from None


def _priced_cell(text: str) -> tuple[Cell, float]:
    cell, extra = _priced(text)
    return _cell(cell), extra
