"""The `pathcore` command. Each subcommand is a module with `add_parser` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

import pathcore
from pathcore.cli import bench, check, compare, convert, inspect, link, serve, site, solve
from pathcore.cli.output import Exit, tell
from pathcore.errors import InputError

COMMANDS = (serve, solve, compare, inspect, convert, link, bench, check, site)

EPILOG = """examples:
  pathcore serve
  pathcore solve level.tmx --from 2,3 --to 40,17
  pathcore solve --help

exit codes:
  0  done
  1  no path, a length that differs in bench, or a search that fails check
  2  bad input
  3  the search gave up, which proves nothing"""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pathcore",
        description="Find paths on your own maps, here or in a workbench in the browser.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pathcore {pathcore.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in COMMANDS:
        command.add_parser(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = make_parser()
    try:
        args = parser.parse_args(argv)
        if "run" not in args:
            parser.print_help(sys.stderr)
            return Exit.BAD_INPUT
        code = args.run(args)
        sys.stdout.flush()
        return int(code)
    except SystemExit as stop:  # argparse has printed help, or what was wrong
        return int(stop.code or 0)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.BROKEN_PIPE
    except (InputError, OSError) as error:
        tell(f"pathcore: {error}")
        return Exit.BAD_INPUT
    except MemoryError:
        tell("pathcore: There is not enough memory for this map.")
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
