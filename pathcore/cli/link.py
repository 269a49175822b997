"""`pathcore link`: the address that opens a map in the workbench."""

import argparse
from typing import Any

from pathcore.cli.arguments import add_command, add_query, open_scene
from pathcore.cli.output import Exit, tell
from pathcore.cli.site import LOCAL_URL, PUBLIC_URL_SETTING, public_url
from pathcore.formats.guarded import inside
from pathcore.formats.link import decode, encode
from pathcore.limits import MAX_PAGE_SIDE

LONG_LINK = 8000  # characters


def add_parser(commands: Any) -> None:
    parser = add_command(
        commands,
        "link",
        run,
        "Print a link that opens a map in the workbench.\n"
        "The whole scene is in the link: nothing is uploaded.",
        "level.tmx --algorithm jps",
        "maze.txt --public-url https://example.org/pathcore/",
    )
    parser.add_argument(
        "--public-url",
        metavar="URL",
        help=f"where the workbench is published (default: ${PUBLIC_URL_SETTING})",
    )
    add_query(parser)


def run(args: argparse.Namespace) -> int:
    public = public_url(args.public_url)
    scene = open_scene(args)
    url = f"{public or LOCAL_URL}#{encode(scene)}"
    with inside("The workbench cannot open it"):
        decode(url, MAX_PAGE_SIDE)
    print(url)
    if not public:
        tell(
            "note: This link opens only on a computer that is running `pathcore serve`. To share "
            "it, publish the workbench with `pathcore site` and give its address as --public-url."
        )
    if len(url) > LONG_LINK:
        tell(
            f"warning: The link has {len(url):,} characters, and chat or mail may cut it off. "
            "Send a scene file instead: `pathcore convert MAP scene.json`."
        )
    return Exit.DONE
