"""`pathcore convert`: a map in another format, its route, or the Python that finds it."""

import argparse
import sys
from pathlib import Path
from typing import Any

from pathcore.cli.arguments import add_command, add_query, open_scene
from pathcore.cli.output import Exit, exit_for, tell, write_file
from pathcore.errors import InputError
from pathcore.formats.export import EXPORTS, Export, exports_for


def add_parser(commands: Any) -> None:
    parser = add_command(
        commands,
        "convert",
        run,
        "Write a map in another format, or its route, its steps or a script.\n"
        "Whatever the format cannot hold is listed.",
        "level.tmx level.csv",
        "level.tmx route.path.json --from 2,3 --to 40,17",
        "level.tmx - --format python",
        "exam.txt steps.md --algorithm astar --ties name",
    )
    parser.usage = "%(prog)s MAP OUT [options]"
    parser.add_argument("target", metavar="OUT", help="the file to write, or - for standard output")
    parser.add_argument(
        "--format",
        metavar="NAME",
        choices=EXPORTS,
        help=f"by default from OUT's name: {_listed(EXPORTS)}",
    )
    parser.add_argument("--force", action="store_true", help="write over OUT if it exists")
    add_query(parser)


def run(args: argparse.Namespace) -> int:
    scene = open_scene(args)
    key = _format_of(args, exports_for(scene))
    result = scene.solve() if key.startswith("path-") else None
    exported = EXPORTS[key].write(scene, result)
    if args.target == "-":
        sys.stdout.buffer.write(exported.text.encode())
    else:
        write_file(Path(args.target), exported.text.encode(), args.force)
        tell(f"Wrote {args.target}.")
    for sentence in exported.left_out:
        tell(f"left out: {sentence}")
    return exit_for(result.status) if result is not None else Exit.DONE


def _format_of(args: argparse.Namespace, exports: dict[str, Export]) -> str:
    """The one that was asked for, or else the one with the longest suffix that fits."""
    fitting = [key for key, each in exports.items() if args.target.lower().endswith(each.suffix)]
    key: str = args.format or max(fitting, key=lambda key: len(exports[key].suffix), default="")
    if key not in exports:
        raise InputError(
            "no-format",
            "{name!r} does not say a format for this scene. Give --format: {formats}.",
            name=args.format or args.target,
            formats=_listed(exports),
        )
    return key


def _listed(exports: dict[str, Export]) -> str:
    return ", ".join(f"{key} ({export.suffix})" for key, export in exports.items())
