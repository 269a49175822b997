"""The worker's script: runs the engine in short turns, so that a newer request is heard."""

import asyncio
import gc
import sys
import time
import traceback
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from polyscript import xworker
from pyodide.ffi import create_proxy, to_js

from pathcore.errors import Message
from workbench.model.search.messages import Done, Searched, Solve, Working, pack, unpack
from workbench.worker.engine import Engine
from workbench.worker.host import Host
from workbench.worker.solving import order_of

TURN = 0.015  # seconds
REPORT_EVERY = 0.2
BREATH = 0.035  # after a stroke's routes, so that the page has the processor to draw them

# Python cannot do this itself, as it runs inside the allocator. A refusal becomes a MemoryError.
MEMORY_LIMITER = """
const { grow } = WebAssembly.Memory.prototype;
let most = Infinity;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * 65536 > most) throw new RangeError("Over the limit");
  return grow.call(this, pages);
};
(bytes) => { most = bytes ?? Infinity; }
"""
# Calls through C, such as @cache makes, use the browser's stack. Overflowing it ends the worker.
STACK_PROBE = """
const descend = (calls) => calls && descend(calls - 1) + 1;
() => { try { return !descend(2000); } catch { return true; } }
"""
SAFE_DEPTH = 100  # calls, which any browser's stack has room for


class Listener(Host):
    def __init__(self, port: Any) -> None:
        self.port, self.engine, self.newest = port, Engine(self), 0
        self.loop = asyncio.get_event_loop()
        self.reported, self.last_sent = 0, 0.0
        self.last_dragged: int | None = None  # the last pane of a stroke's request
        port.onmessage = create_proxy(self.hear)

    def hear(self, event: Any) -> None:
        self.newest, request = unpack(event.data.to_bytes())
        is_stroke = isinstance(request, Solve) and request.stroke
        self.last_dragged = order_of(request.setups)[-1] if is_stroke else None
        self.work(self.newest, self.engine.run(request))

    def work(self, number: int, replies: Iterator[object]) -> None:
        if number != self.newest:
            return
        until = time.monotonic() + TURN
        try:
            for reply in replies:
                if reply is not None:
                    self.send(reply)
                # After an answer, what is left can wait for news of a newer request.
                if isinstance(reply, Searched) or time.monotonic() > until:
                    self.pulse()
                    is_shown = isinstance(reply, Searched) and reply.pane == self.last_dragged
                    self.loop.call_later(BREATH * is_shown, self.work, number, replies)
                    return
        except Exception as error:
            traceback.print_exc()
            self.engine = Engine(self)
            cause = str(error) or type(error).__name__
            self.send(Done(Message("crashed", "The search failed: {cause}", cause=cause)))
        else:
            self.send(Done())

    def pulse(self) -> None:
        if self.newest != self.reported or time.monotonic() > self.last_sent + REPORT_EVERY:
            self.send(Working(self.stats.expanded))

    def limit_memory(self, most: int | None) -> None:
        self._limiter(most)

    @cached_property
    def _limiter(self) -> Any:
        from pyodide.code import run_js

        return run_js(MEMORY_LIMITER)

    def is_stack_full(self) -> bool:
        try:
            sys._getframe(SAFE_DEPTH)
        except ValueError:
            return False
        return bool(self._probe())

    @cached_property
    def _probe(self) -> Any:
        from pyodide.code import run_js

        return run_js(STACK_PROBE)

    def lettered(self, text: str, pixels: float, is_bold: bool) -> Any:
        import js
        import numpy as np

        width, height = round(pixels * (len(text) + 1)), round(pixels * 1.5)
        context = js.OffscreenCanvas.new(width, height).getContext("2d")
        context.font = f"{650 if is_bold else 450} {pixels}px system-ui, sans-serif"
        context.textAlign, context.textBaseline = "center", "middle"
        context.fillText(text, width / 2, height / 2)
        rgba = context.getImageData(0, 0, width, height).data.to_bytes()
        return np.frombuffer(rgba, np.uint8)[3::4].reshape(height, width)

    def send(self, reply: object) -> None:
        data = to_js(pack(self.newest, reply))
        self.port.postMessage(data, to_js([data.buffer]))
        self.reported, self.last_sent = self.newest, time.monotonic()


gc.freeze()  # or each full collection walks all the modules, in the middle of a timed search
gc.enable()

# The page's one message this way hands over a port of our own, apart from PyScript's traffic.
xworker.onmessage = create_proxy(lambda event: Listener(event.ports[0]))
