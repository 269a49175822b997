"""Firefox and WebKit as the system installs them, driven by the few WebDriver commands we need.

Playwright drives only its own builds of these. Firefox takes the commands over its Marionette
socket, and WebKit over HTTP.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

import pytest

PATIENCE = 120  # seconds
PATHS = {
    "NewSession": "",
    "Navigate": "/url",
    "ExecuteScript": "/execute/sync",
    "PerformActions": "/actions",
    "SetWindowRect": "/window/rect",
}


def eventually(attempt):
    """The first true value that `attempt` gives."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            if value := attempt():
                return value
        time.sleep(0.1)
    raise TimeoutError


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(folder):
    """Gives `send(command, **parameters)`."""
    port = free_port()
    (folder / "user.js").write_text(f'user_pref("marionette.port", {port});')
    with (
        running(
            program("firefox-esr", "firefox"), "--headless", "--marionette", "--profile", folder
        ),
        eventually(lambda: socket.create_connection(("127.0.0.1", port), PATIENCE)) as connection,
        connection.makefile("rb") as replies,
    ):

        def receive():
            return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1), b":")))))

        def send(command, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = receive()
            assert not error, error
            return (result or {}).get("value")

        receive()  # its greeting
        send("NewSession")
        yield send


@contextmanager
def webkit(folder):
    """The same for WebKitGTK, on a virtual screen."""
    driver, port, session = program("WebKitWebDriver"), free_port(), "/session"
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]

    def request(method, path, parameters):
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        connection.request(method, path, json.dumps(parameters))
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def send(command, **parameters):
        return request("POST", session + PATHS[command], parameters)

    with running(*screen, stdout=subprocess.PIPE) as xvfb:
        settings = {"DISPLAY": f":{int(xvfb.stdout.readline())}", "HOME": str(folder)}
        with running(driver, f"--port={port}", env=os.environ | settings):
            session += "/" + eventually(lambda: send("NewSession", capabilities={}))["sessionId"]
            try:
                yield send
            finally:
                request("DELETE", session, {})
