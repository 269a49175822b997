"""The arguments that say which map to open, and how to read it."""

import argparse
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from pathcore.cli.output import tell
from pathcore.errors import InputError
from pathcore.formats.guarded import as_text, inside, parse_json
from pathcore.formats.loading import Source, read_file, source_at
from pathcore.formats.notes import Caution, UndecidedError
from pathcore.formats.scene import Scene
from pathcore.formats.stored.values import as_object
from pathcore.limits import MAX_FILE_BYTES


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="MAP",
        help="a Tiled, LDtk, Moving AI, text, CSV, .npy, picture, ROS, graph or scene file; "
        "a link; or - for standard input",
    )
    group = parser.add_argument_group("reading the map")
    group.add_argument(
        "--map",
        metavar="KEY=TERRAIN",
        type=pair,
        action="append",
        default=[],
        help="take a layer, tile, symbol or colour as a terrain, a cost or ignore; "
        "inspect lists the keys, and other stands for all that is undecided",
    )
    group.add_argument("--mapping", metavar="FILE", type=Path, help="many of those, as JSON")
    group.add_argument(
        "--zero-is", choices=("wall", "open"), help="what 0 means in a table of 0 and 1"
    )
    group.add_argument(
        "--cell-size", metavar="N", type=int, help="a picture's pixels to the side of a cell"
    )
    group.add_argument(
        "--level", metavar="NAME", help="a level of an LDtk project, or its index from 0"
    )


def source_of(args: argparse.Namespace) -> Source:
    if args.source != "-":
        return source_at(args.source)
    if sys.stdin is None:
        sentence = "- stands for standard input, which is closed. Give a file or a link."
        raise InputError("no-input", sentence)
    return Source("", sys.stdin.buffer.read(MAX_FILE_BYTES + 1))


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    mapping = {}
    if args.mapping:
        data = read_file(args.mapping)
        with inside(str(args.mapping)):
            mapping = as_object(parse_json(as_text(data)))
    given = {name: getattr(args, name) for name in ("zero_is", "cell_size", "level")}
    return given | {"mapping": mapping | dict(args.map)}


def open_map(args: argparse.Namespace, source: Source | None = None) -> Scene:
    """The map as its file has it. What the user must not miss goes to standard error."""
    try:
        scene = (source or source_of(args)).read(**reading_options(args))
    except UndecidedError as error:
        flags = (f"--map {_quoted(f'{k}={v}')}" for k, v in error.fields["mapping"].items())
        raise UndecidedError.of(error.message.reworded(argument=" ".join(flags))) from None
    for note in scene.notes:
        if isinstance(note, Caution):
            tell(f"warning: {note}")
    return scene


def _quoted(argument: str) -> str:
    """Double quotes serve in every shell, as long as nothing in them is special."""
    is_plain = re.fullmatch(r"[\w :=.,#/+|*@()-]*", argument)
    return f'"{argument}"' if is_plain else shlex.quote(argument)


def pair(text: str) -> tuple[str, str]:
    key, _, value = text.rpartition("=")
    if not (key and value):
        raise argparse.ArgumentTypeError(f"{text!r} needs something on each side of an =")
    return key.strip(), value.strip()
