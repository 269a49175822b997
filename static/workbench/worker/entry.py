"""The worker's script: runs the engine in short turns, so that a newer request is heard."""

import asyncio
import gc
import time
import traceback
from collections.abc import Iterator
from typing import Any

from polyscript import xworker
from pyodide.ffi import create_proxy, to_js

from workbench.model.search.messages import Done, Reply, Searched, Working, pack, unpack
from workbench.worker.engine import Engine

TURN = 0.015  # seconds
REPORT_EVERY = 0.2


class Listener:
    def __init__(self, port: Any) -> None:
        self.port, self.engine, self.newest = port, Engine(), 0
        self.loop = asyncio.get_event_loop()
        self.reported, self.last_sent = 0, 0.0
        port.onmessage = create_proxy(self.hear)

    def hear(self, event: Any) -> None:
        self.newest, request = unpack(event.data.to_bytes())
        self.work(self.newest, self.engine.run(request))

    def work(self, number: int, replies: Iterator[Reply | None]) -> None:
        if number != self.newest:
            return
        until = time.monotonic() + TURN
        try:
            for reply in replies:
                if reply is not None:
                    self.send(number, reply)
                # After an answer, what is left can wait for news of a newer request.
                if isinstance(reply, Searched) or time.monotonic() > until:
                    if number != self.reported or time.monotonic() > self.last_sent + REPORT_EVERY:
                        self.send(number, Working(self.engine.stats.expanded))
                    self.loop.call_soon(self.work, number, replies)
                    return
        except Exception as error:
            traceback.print_exc()
            self.engine = Engine()
            self.send(number, Done(str(error) or type(error).__name__))
        else:
            self.send(number, Done())

    def send(self, number: int, reply: Reply) -> None:
        data = to_js(pack(number, reply))
        self.port.postMessage(data, to_js([data.buffer]))
        self.reported, self.last_sent = number, time.monotonic()


gc.freeze()  # or each full collection walks all the modules, in the middle of a timed search

# The page's one message this way hands over a port of our own, apart from PyScript's traffic.
xworker.onmessage = create_proxy(lambda event: Listener(event.ports[0]))
