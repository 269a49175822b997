"""`pathcore serve`: the workbench on this computer alone."""

import argparse
import contextlib
import functools
import gzip
import mimetypes
import re
import socket
import webbrowser
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

from pathcore.cli.runtime import MissingToolError, fetch_runtime
from pathcore.cli.site import (
    DEFAULT_PORT,
    add_site_options,
    print_lesson_links,
    public_url,
    site_files,
)
from pathcore.errors import InputError

LOOPBACK = "127.0.0.1"
HASHED = re.compile(r"-[0-9a-f]{16}/")
COMPRESSED = (".bin", ".zip", ".whl", ".png")


@functools.lru_cache(maxsize=256)
def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6)


def make_server(
    files: dict[str, bytes], port: int, rebuild: Callable[[], Mapping[str, bytes]] = dict
) -> ThreadingHTTPServer:
    """A server of these files from memory. No request ever names a file on the disk.

    Each load of the page first adds the files of `rebuild()`. Earlier ones stay, for open tabs.
    """
    types = mimetypes.MimeTypes()  # Python's own table: a system's may misname .js or .wasm
    for name, content in files.items():
        if not name.endswith(COMPRESSED):
            gzipped(content)  # now, and not while the first visitor waits

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_HEAD(self) -> bytes:
            name = unquote(urlsplit(self.path).path).removeprefix("/")
            name += "index.html" if name.endswith("/") or not name else ""
            try:
                files.update(rebuild() if name == "index.html" else {})
            except (InputError, OSError) as error:  # as when a listed module has been moved
                self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain=str(error))
                return b""
            if name not in files:
                self.send_error(HTTPStatus.NOT_FOUND)
                return b""
            content = files[name]
            self.send_response(HTTPStatus.OK)
            if "gzip" in self.headers.get("Accept-Encoding", "") and not name.endswith(COMPRESSED):
                content = gzipped(content)
                self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Type", types.guess_type(name)[0] or "text/plain")
            self.send_header("Content-Length", str(len(content)))
            lasting = "max-age=31536000, immutable"
            self.send_header("Cache-Control", lasting if HASHED.search(name) else "no-cache")
            self.end_headers()
            return content

        def do_GET(self) -> None:
            self.wfile.write(self.do_HEAD())

        def handle(self) -> None:
            with contextlib.suppress(ConnectionError):  # a tab was closed while it loaded
                super().handle()

        def log_message(self, format: str, *args: Any) -> None:
            """Keep quiet: a page load is dozens of requests."""

    try:
        _check_unused(port)
        return ThreadingHTTPServer((LOOPBACK, port), Handler)
    except OverflowError:
        raise InputError(
            "bad-port", "There is no port {port}. Give 0 to 65535.", port=port
        ) from None
    except OSError as error:
        raise InputError(
            "port-taken",
            "Cannot listen on port {port} ({cause}). If pathcore is already serving there, open "
            "http://{host}:{port}/. Otherwise pass --port N, or --port 0 for a free one.",
            port=port,
            cause=str(error),
            host=LOOPBACK,
        ) from None


def _check_unused(port: int) -> None:
    """Binding is no test, since Windows lets a second server bind a port that is in use."""
    with socket.socket() as probe:
        probe.settimeout(0.2)
        if port and probe.connect_ex((LOOPBACK, port)) == 0:
            raise OSError("it is in use")


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "serve",
        help="open the workbench in your browser",
        description="Serve the workbench to this computer alone, and open it.",
        epilog="example: pathcore serve --port 0 --no-browser",
    )
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        help="0 picks a free one; the browser keeps saved maps by port (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_site_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    public = public_url(args.public_url)
    try:
        runtime = None if args.cdn else fetch_runtime()
        files = site_files(runtime, public, args.course)
    except MissingToolError as error:
        print(error)
        runtime, files = None, site_files(None, public, args.course)
    if runtime is None:
        print("Serving the CDN form: the browser will load Python from the internet.")

    with make_server(files, args.port, lambda: site_files(runtime, public, args.course)) as server:
        url = f"http://{LOOPBACK}:{server.server_port}/"
        print(f"pathcore is at {url} (Ctrl+C stops it)", flush=True)
        print_lesson_links(args.course, url)
        if not args.no_browser:
            webbrowser.open(url)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0
