"""`pathcore convert`: a map in another format, its route, or the Python that finds it."""

import argparse
import sys
from pathlib import Path
from typing import Any

from pathcore.cli.arguments import add_command, add_query, open_scene
from pathcore.cli.output import Exit, exit_for, tell, write_file
from pathcore.errors import InputError
from pathcore.formats.export import EXPORTS

FORMATS = ", ".join(f"{key} ({export.suffix})" for key, export in EXPORTS.items())


def add_parser(commands: Any) -> None:
    parser = add_command(
        commands,
        "convert",
        run,
        "Write a map in another format, or its route, or a script.\n"
        "Whatever the format cannot hold is listed.",
        "level.tmx level.csv",
        "level.tmx route.path.json --from 2,3 --to 40,17",
        "level.tmx - --format python",
    )
    parser.usage = "%(prog)s MAP OUT [options]"
    parser.add_argument("target", metavar="OUT", help="the file to write, or - for standard output")
    parser.add_argument(
        "--format", metavar="NAME", choices=EXPORTS, help=f"by default from OUT's name: {FORMATS}"
    )
    parser.add_argument("--force", action="store_true", help="write over OUT if it exists")
    add_query(parser)


def run(args: argparse.Namespace) -> int:
    key = args.format or _format_of(args.target)
    scene = open_scene(args)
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


def _format_of(name: str) -> str:
    fitting = [key for key, export in EXPORTS.items() if name.lower().endswith(export.suffix)]
    if not fitting:
        raise InputError(
            "no-format",
            "The name {name!r} does not say which format. Give --format: {formats}.",
            name=name,
            formats=FORMATS,
        )
    return max(fitting, key=lambda key: len(EXPORTS[key].suffix))
