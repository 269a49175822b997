"""The page's end of the line to the worker. The newest request wins."""

import time
from collections.abc import Callable
from typing import Protocol

from workbench.model.search.messages import Done, Reply, Request, Solve, pack, unpack

PATIENCE = 8.0  # seconds of silence after which a worker is taken for dead
PATIENCE_PER_CELL = 5e-6
PATIENCE_TO_STOP = 1.0


class Worker(Protocol):
    is_ready: bool

    def post(self, data: bytes) -> None: ...

    def replace(self) -> None: ...


class Solver:
    def __init__(
        self,
        worker: Worker,
        receive: Callable[[Request, Reply], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._worker, self._receive, self._clock = worker, receive, clock
        self._request: Request = None
        self._waiting: Callable[[], Request] | None = None
        self._number = 0
        self._is_heard = self._is_done = True
        self._is_retry = self._is_stopping = False
        self._last_word = clock()
        self.cell_count = 0  # large maps get longer to answer

    @property
    def is_busy(self) -> bool:
        return not self._is_stopping and (self._waiting is not None or not self._is_done)

    def ask(self, request: Callable[[], Request]) -> None:
        """Replace whatever was asked before. The request is only built when it can be sent."""
        self._waiting, self._is_retry, self._is_stopping = request, False, False

    def stop(self) -> None:
        self.ask(lambda: None)
        self._is_stopping, self._last_word = True, self._clock()

    def flush(self) -> None:
        """Send the newest request, once the worker has heard the one before."""
        if self._waiting and self._is_heard and self._worker.is_ready:
            self._request, self._waiting = self._waiting(), None
            self._number += 1
            self._is_heard = self._is_done = False
            self._last_word = self._clock()
            self._worker.post(pack(self._number, self._request))

    def hear(self, data: bytes) -> None:
        number, reply = unpack(data)
        self._last_word = self._clock()
        if number == self._number:
            self._is_heard, self._is_done = True, isinstance(reply, Done)
            if not self._is_stopping:
                self._receive(self._request, reply)

    def check_pulse(self) -> None:
        """Replace a worker that has died, or that is stuck in code that never yields."""
        request = self._request
        runs_user_code = isinstance(request, Solve) and bool(request.expressions)
        patience = PATIENCE + PATIENCE_PER_CELL * self.cell_count
        if self._is_stopping:
            patience = PATIENCE_TO_STOP
        if self._is_done or self._clock() - self._last_word < patience:
            return
        self._worker.replace()
        self._is_heard = self._is_done = True
        if self._waiting or self._is_stopping:
            return
        if runs_user_code:
            self._receive(request, Done("Your heuristic never came back, so it was stopped."))
        elif self._is_retry:
            self._receive(request, Done("This search crashed twice, perhaps for lack of memory."))
        else:
            self._waiting, self._is_retry = lambda: request, True
