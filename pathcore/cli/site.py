"""`pathcore site`: write the workbench as a static site that asks no other host."""

import argparse
import html
import io
import os
import tomllib
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pathcore.cli.runtime import PYODIDE_CDN, PYSCRIPT_CDN, fetch_runtime
from pathcore.errors import InputError

DEFAULT_PORT = 8642  # fixed, because the browser keeps saved work by address
PUBLIC_URL_SETTING = "PATHCORE_PUBLIC_URL"
PUBLIC_URL_TAG = '<meta name="pathcore-public-url" content="{}">'

LIBRARY = Path(__file__).parents[1]
# A wheel carries the page inside the package; a checkout has it beside.
PAGE = LIBRARY / "page" if (LIBRARY / "page").is_dir() else LIBRARY.parent


def public_url(given: str | None = None) -> str | None:
    """The address that shared links begin with, if one is given or set in the environment."""
    url = given or os.environ.get(PUBLIC_URL_SETTING)
    if not url:
        return None
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc:
        raise InputError(f"The public address {url!r} must begin with https:// or http://.")
    return url.partition("#")[0]


def site_files(runtime: Path | None, public: str | None = None) -> dict[str, bytes]:
    """Every file of the site by its path. Without a `runtime`, the page loads it from the CDN."""
    config_text = (PAGE / "pyscript.toml").read_text(encoding="utf-8")
    index = (PAGE / "index.html").read_text(encoding="utf-8")
    index = index.replace(
        PUBLIC_URL_TAG.format(""), PUBLIC_URL_TAG.format(html.escape(public or ""))
    )

    # One archive loads sooner than a hundred modules, and the worker finds it in the cache.
    config = config_text.partition("[files]")[0] + '[files]\n"./code.zip" = "./*"\n'
    files = {".nojekyll": b"", "code.zip": _zipped(tomllib.loads(config_text)["files"])}
    files["main.py"] = (PAGE / "main.py").read_bytes()
    files |= _tree(PAGE / "static", "static") | _tree(PAGE / "docs/algorithms", "docs/algorithms")
    if runtime:
        index = index.replace(PYSCRIPT_CDN, "./runtime/pyscript/")
        config = config.replace(PYODIDE_CDN, "./runtime/pyodide/")
        files |= _tree(runtime, "runtime")
    return files | {"index.html": index.encode(), "pyscript.toml": config.encode()}


def _zipped(listed: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for source, destination in listed.items():
            root = LIBRARY.parent if source.startswith("./pathcore/") else PAGE
            archive.writestr(destination.removeprefix("./"), (root / source).read_bytes())
    return buffer.getvalue()


def _tree(folder: Path, prefix: str) -> dict[str, bytes]:
    return {
        f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }


def add_site_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cdn", action="store_true", help="let the browser load the runtime from the CDN"
    )
    parser.add_argument(
        "--public-url",
        metavar="URL",
        help=f"the address that shared links use (default: ${PUBLIC_URL_SETTING})",
    )


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "site",
        help="write the workbench as a static site",
        description="Write the workbench, runtime included, for any static host.",
        epilog="example: pathcore site public",
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--force", action="store_true", help="write over files already in DIR")
    add_site_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    public = public_url(args.public_url)
    if args.folder.is_file():
        raise InputError(f"{args.folder} is a file. Give a folder to write the site in.")
    files = site_files(None if args.cdn else fetch_runtime(), public)
    existing = [name for name in files if (args.folder / name).exists()]
    if existing and not args.force:
        raise InputError(
            f"{args.folder / existing[-1]} exists already. Choose another folder, or pass --force."
        )
    for name, content in files.items():
        (args.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (args.folder / name).write_bytes(content)
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Wrote {len(files)} files ({megabytes:.0f} MB) to {args.folder}")
    return 0
