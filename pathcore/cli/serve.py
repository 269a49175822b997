"""`pathcore serve`: the workbench on this computer alone."""

import argparse
import contextlib
import mimetypes
import webbrowser
import zlib
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

from pathcore.cli.runtime import NoNpmError, fetch_runtime
from pathcore.cli.site import DEFAULT_PORT, add_site_options, public_url, site_files
from pathcore.errors import InputError

LOOPBACK = "127.0.0.1"


def make_server(files: Mapping[str, bytes], port: int) -> ThreadingHTTPServer:
    """A server of these files from memory. No request ever reaches the disk."""
    types = mimetypes.MimeTypes()  # Python's own table: a system's may misname .js or .wasm

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_HEAD(self) -> bytes:
            name = unquote(urlsplit(self.path).path).removeprefix("/")
            name += "index.html" if name.endswith("/") or not name else ""
            if name not in files:
                self.send_error(HTTPStatus.NOT_FOUND)
                return b""
            tag = f'"{zlib.crc32(files[name]):x}"'
            is_cached = self.headers["If-None-Match"] == tag
            self.send_response(HTTPStatus.NOT_MODIFIED if is_cached else HTTPStatus.OK)
            self.send_header("Content-Type", types.guess_type(name)[0] or "text/plain")
            self.send_header("Content-Length", str(len(files[name])))
            self.send_header("Cache-Control", "no-cache")
            self.send_header("ETag", tag)
            self.end_headers()
            return b"" if is_cached else files[name]

        def do_GET(self) -> None:
            self.wfile.write(self.do_HEAD())

        def handle(self) -> None:
            with contextlib.suppress(ConnectionError):  # a tab was closed while it loaded
                super().handle()

        def log_message(self, format: str, *args: Any) -> None:
            """Keep quiet: a page load is dozens of requests."""

    try:
        return ThreadingHTTPServer((LOOPBACK, port), Handler)
    except OverflowError:
        raise InputError(f"There is no port {port}. Give 0 to 65535.") from None
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port} ({error}). If pathcore is already serving there, open "
            f"http://{LOOPBACK}:{port}/. Otherwise pass --port N, or --port 0 for a free one."
        ) from None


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
    runtime = None
    try:
        runtime = None if args.cdn else fetch_runtime()
    except NoNpmError as error:
        print(error)
    if runtime is None:
        print("Serving the CDN form: the browser will load Python from the internet.")

    with make_server(site_files(runtime, public), args.port) as server:
        url = f"http://{LOOPBACK}:{server.server_port}/"
        print(f"pathcore is at {url} (Ctrl+C stops it)", flush=True)
        if not args.no_browser:
            webbrowser.open(url)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0
