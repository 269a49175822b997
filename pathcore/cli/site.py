"""`pathcore site`: write the workbench as a static site that asks no other host."""

import argparse
import functools
import html
import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from pathcore.checking.courses import Table, course_in, for_students, read_course
from pathcore.cli.precompiling import Files, bundle, digest, precompiled_runtime, with_bytecode
from pathcore.cli.runtime import PYODIDE_CDN, PYSCRIPT_CDN, fetch_runtime, read_folder, write_folder
from pathcore.errors import InputError
from pathcore.formats.guarded import inside

DEFAULT_PORT = 8642  # fixed, because the browser keeps saved work by address
LOCAL_URL = f"http://127.0.0.1:{DEFAULT_PORT}/"
PUBLIC_URL_SETTING = "PATHCORE_PUBLIC_URL"
PUBLIC_URL_TAG = '<meta name="pathcore-public-url" content="{}">'
NO_BUNDLES = "const BUNDLES = {};"  # in static/python.js
NO_VERSION = "const VERSION = {};"  # in the service worker
SERVICE_WORKER = "service-worker.js"
PUBLISHED = "course.published"  # where the page looks for a teacher's course
# A browser would learn of each only from the one that imports it.
FIRST_SCRIPT = re.compile(r"/(python|pyodide|pyodide\.asm|core-[\w-]+)\.js$")
CONFIG, DOCS = "pyscript.toml", "docs/algorithms"

Pairs = tuple[tuple[str, bytes], ...]

LIBRARY = Path(__file__).parents[1]
# A wheel carries the page inside the package; a checkout has it beside.
PAGE = LIBRARY / "page" if (LIBRARY / "page").is_dir() else LIBRARY.parent


def public_url(given: str | None) -> str | None:
    """The address that shared links begin with, if one is given or set in the environment."""
    url = given or os.environ.get(PUBLIC_URL_SETTING)
    if not url:
        return None
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc:
        raise InputError(
            "bad-public-url",
            "The public address {url!r} must begin with https:// or http://.",
            url=url,
        )
    return url.partition("#")[0]


def course_at(path: Path) -> Table:
    with inside(str(path)):
        return read_course(path.read_bytes())


def site_files(
    runtime: Path | None, public: str | None = None, course: Path | None = None
) -> Files:
    """Every file of the site by its path. Without a `runtime`, the page loads it from the CDN.

    Beside the page are two folders, each named by the hash of what it holds: ours and the
    runtime's. A page therefore never meets another version's files, in a cache or on the host.
    """
    sources = read_folder(PAGE / "static") | _within(DOCS, read_folder(PAGE / DOCS))
    sources |= {name: (PAGE / name).read_bytes() for name in ("index.html", "main.py", CONFIG)}
    listed = tomllib.loads(sources[CONFIG].decode())["sources"]
    code = [(to.removeprefix("./"), _source(name)) for name, to in listed.items()]
    if course:
        code.append((PUBLISHED, json.dumps(for_students(course_at(course))).encode()))
    return dict(_built(tuple(sources.items()), tuple(code), runtime, public))


@functools.lru_cache(maxsize=1)  # `serve` asks at every load of the page
def _built(sources: Pairs, modules: Pairs, runtime: Path | None, public: str | None) -> Files:
    code = dict(modules)
    static = {name: content for name, content in sources if name not in code}
    # These two lie beside the hashed folders, since their addresses must not change.
    page, worker = {"index.html": static.pop("index.html")}, static.pop(SERVICE_WORKER).decode()
    config = tomllib.loads(static.pop(CONFIG).decode())
    del config["sources"]

    files: Files = {}
    addresses = {'"./main.py"': '"static/main.py"', '"./pyscript.toml"': '"static/config.json"'}
    bundles = {"code": "./code.bin"}
    if runtime:
        runtime = precompiled_runtime(runtime)
        # Some hosts, such as nginx, have no type for .mjs, and a browser then refuses the module.
        compiled = {n.replace(".mjs", ".js"): data for n, data in read_folder(runtime).items()}
        addresses['.mjs"'] = '.js"'
        folder = f"runtime-{digest(compiled)}"
        files |= _within(folder, compiled)
        addresses |= {PYSCRIPT_CDN: f"./{folder}/pyscript/", PYODIDE_CDN: f"../{folder}/pyodide/"}
        bundles["library"] = f"../{folder}/library.bin"
    addresses[NO_BUNDLES] = NO_BUNDLES.replace("{}", json.dumps(bundles))
    static["config.json"] = json.dumps(config).encode()

    static = _readdressed(static, addresses)
    folder = f"static-{digest(static | code)}"
    moves = {'"static/': f'"{folder}/', '"./static/': f'"./{folder}/'}
    moves[f'"{DOCS}/'] = f'"{folder}/{DOCS}/'
    code = _readdressed(code, moves)
    static = _readdressed(static, moves)
    static["code.bin"] = bundle(with_bytecode(code, runtime) if runtime else code, "home/pyodide")

    addresses[PUBLIC_URL_TAG.format("")] = PUBLIC_URL_TAG.format(html.escape(public or ""))
    files |= _within(folder, static)
    links = [f'  <link rel="modulepreload" href="{n}">\n' for n in files if FIRST_SCRIPT.search(n)]
    page = _readdressed(page, addresses | moves | {"</title>\n": "</title>\n" + "".join(links)})
    version = json.dumps({"page": page["index.html"].decode(), "files": list(files)})
    worker = worker.replace(NO_VERSION, NO_VERSION.replace("{}", version))
    return files | {".nojekyll": b"", SERVICE_WORKER: worker.encode()} | page


def _source(name: str) -> bytes:
    return ((LIBRARY.parent if name.startswith("./pathcore/") else PAGE) / name).read_bytes()


def _within(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _readdressed(files: Files, replacements: dict[str, str]) -> Files:
    """The files, with these replacements made in turn in those that are the page's code."""
    files = dict(files)
    for name in files:
        if name.endswith((".html", ".js", ".json", ".py")) and not name.startswith("pathcore/"):
            for old, new in replacements.items():
                files[name] = files[name].replace(old.encode(), new.encode())
    return files


def add_site_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cdn", action="store_true", help="let the browser load the runtime from the CDN"
    )
    parser.add_argument(
        "--public-url",
        metavar="URL",
        help=f"the address that shared links use (default: ${PUBLIC_URL_SETTING})",
    )
    parser.add_argument(
        "--course", metavar="FILE", type=Path, help="add your own course, less its hidden tests"
    )


def print_lesson_links(course: Path | None, address: str) -> None:
    for lesson in course_in(course_at(course)).lessons.values() if course else ():
        print(f"{address}#lesson={quote(lesson.id)}", flush=True)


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
        raise InputError(
            "not-a-folder",
            "{path} is a file. Give a folder to write the site in.",
            path=args.folder,
        )
    files = site_files(None if args.cdn else fetch_runtime(), public, args.course)
    existing = [name for name in files if (args.folder / name).exists()]
    if existing and not args.force:
        raise InputError(
            "file-exists",
            "{path} exists already. Choose another folder, or pass --force.",
            path=args.folder / existing[-1],
        )
    write_folder(args.folder, files)
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Wrote {len(files)} files ({megabytes:.0f} MB) to {args.folder}")
    print_lesson_links(args.course, public or "YOUR-ADDRESS/")
    return 0
