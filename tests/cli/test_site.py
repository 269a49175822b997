"""`pathcore site`, `pathcore serve` and the runtime's download."""

import gzip
import os
import re
import subprocess
import sys
import threading
from http.client import HTTPConnection
from http.server import ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from pathcore import InputError
from pathcore.cli import runtime, site
from pathcore.cli.main import main
from pathcore.cli.serve import make_server
from pathcore.cli.site import public_url, site_files
from tests.browser.driver import serving
from tests.page_files import ROOT


def get(url, path):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=10)
    connection.request("GET", path)
    with connection.getresponse() as response:
        answer = response.status, response.read(), response.getheader("Content-Type")
    connection.close()
    return answer


def test_a_site_names_no_other_host(tmp_path):
    assert main(["site", str(tmp_path)]) == 0
    for path in (tmp_path / "index.html", *tmp_path.glob("static-*/*.js*")):
        assert "https://" not in path.read_text(encoding="utf-8")


def test_the_page_and_the_download_pin_the_same_runtime():
    assert runtime.PYODIDE_CDN in (ROOT / "static/python.js").read_text(encoding="utf-8")
    assert runtime.PYSCRIPT_CDN in (ROOT / "index.html").read_text(encoding="utf-8")


def test_a_site_overwrites_nothing_unasked(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["site", "--cdn", str(tmp_path)]) != 0
    assert "--force" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_public_address_stays_text():
    index = site_files(None, public_url('https://example.org/"><b>#old'))["index.html"]
    assert b'content="https://example.org/&quot;&gt;&lt;b&gt;"' in index
    with pytest.raises(InputError, match="https://"):
        public_url("example.org")


def test_the_server_gives_the_site_and_nothing_else():
    with serving(site_files(None) | {"a.wasm": b""}) as url:
        assert b"<canvas" in get(url, "/?x=1")[1]
        assert get(url, "/a.wasm")[2] == "application/wasm"
        for path in (
            "/pyproject.toml",
            "/.git/config",
            "/static/../Makefile",
            "/%2e%2e/README.md",
            "/static/",
        ):
            assert get(url, path)[0] == 404


def test_a_reload_shows_an_edit_under_a_new_name_and_open_tabs_keep_theirs(monkeypatch):
    def version():
        return re.search(r"static-\w+", get(url, "/")[1].decode())[0]

    with make_server({}, 0, lambda: site_files(None)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, read = f"http://127.0.0.1:{server.server_port}", site._source
        old = version()
        assert version() == old
        monkeypatch.setattr(site, "_source", lambda name: read(name) + b"# edited")
        codes = [get(url, f"/{folder}/code.bin")[1] for folder in (old, version())]
        server.shutdown()
    assert [b"# edited" in gzip.decompress(code) for code in codes] == [False, True]


def test_a_built_page_names_no_file_outside_its_hashed_folders():
    files = site_files(None)
    texts = {name: files[name] for name in files if name.endswith((".html", ".js"))}
    texts |= {name: gzip.decompress(files[name]) for name in files if name.endswith("code.bin")}
    for name, text in texts.items():
        assert not re.findall(rb"""["'`](?:\./)?(?:static|docs/algorithms)/.*""", text), name


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(monkeypatch):
    monkeypatch.setattr(ThreadingHTTPServer, "allow_reuse_port", True)  # as Windows always does
    with make_server({}, 0) as server:
        assert server.server_address[0] == "127.0.0.1"
        with pytest.raises(InputError, match="--port 0"):
            make_server({}, server.server_port)


def test_a_download_with_the_wrong_checksum_is_not_used(tmp_path):
    for name in runtime.SHA256:
        (tmp_path / name).write_bytes(b"something else")
    with pytest.raises(InputError, match="checksum"):
        runtime.assemble(tmp_path)


def test_without_pip_the_download_borrows_one_or_says_that_it_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime.importlib.util, "find_spec", lambda name: None)
    python = runtime._python_with_pip(tmp_path / "venv")
    pip = subprocess.run([python, "-m", "pip", "--version"], capture_output=True, text=True)
    assert str(tmp_path) in pip.stdout

    (tmp_path / "file").touch()  # where no environment can be made
    with pytest.raises(runtime.MissingToolError, match="pip is not installed"):
        runtime._python_with_pip(tmp_path / "file")


def test_an_installed_wheel_serves_the_page_even_without_npm(tmp_path):
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path,
        ROOT,
    ]
    subprocess.run(install, check=True, capture_output=True)
    bare = os.environ | {"PATH": "", "XDG_CACHE_HOME": str(tmp_path / "cache"), "PYTHONPATH": ""}
    serve = [sys.executable, "-m", "pathcore", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        serve, cwd=tmp_path, env=bare, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            said = [server.stdout.readline() for _ in range(3)]
            assert "npm is not installed" in said[0]
            assert "CDN" in said[1]
            url = said[2].split()[3]
            static = re.search(r"static-\w+", get(url, "/")[1].decode())[0]
            assert get(url, f"/{static}/docs/algorithms/astar.md")[0] == 200
            assert b"workbench/app.py" in gzip.decompress(get(url, f"/{static}/code.bin")[1])
        finally:
            server.terminate()
    assert (tmp_path / "pathcore/py.typed").is_file()
    assert (tmp_path / "pathcore/page/index.html").is_file()
