"""The page's end of the line to the worker, which does one thing at a time.

The newest search wins. Errands, such as the table, wait for it, and begin again if it cuts in.
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from pathcore.errors import Message
from workbench.model.search.messages import Done, Working, has_code, pack, unpack

SILENCE = 8.0  # seconds after which a worker is taken for dead
SILENCE_PER_NODE = 5e-6
SILENCE_TO_STOP = 1.0

STUCK = Message("stuck", "Your code never came back, so it was stopped.")
CRASHED = Message("crashed", "This search crashed twice, perhaps for lack of memory.")
STOPPED = Message("stopped", "Stopped. Any change searches again.")


class Worker(Protocol):
    is_ready: bool

    def post(self, data: bytes) -> None: ...

    def replace(self) -> None: ...


class Job(NamedTuple):
    request: Callable[[], object]  # called only when the request can be sent
    receive: Callable[[Any, Any], None]  # is given the request, and each reply


# Both end what the worker is doing. _STOP is the user's, so a slow worker is replaced sooner.
_STOP, _DROP = (Job(lambda: None, lambda request, reply: None) for _ in range(2))


class Solver:
    def __init__(self, worker: Worker, clock: Callable[[], float] = time.monotonic) -> None:
        self._worker, self._clock = worker, clock
        self._next: Job | None = None
        self._errands: dict[str, Job] = {}  # by what each is doing, until it is done
        self._job, self._request = _STOP, _STOP.request()  # what the worker was last sent
        self._number = 0
        self._is_heard = self._is_done = True
        self._retried: Job | None = None
        self._last_word = clock()
        self.node_count = 0  # large worlds get longer to answer
        self.progress = 0  # expansions so far

    @property
    def is_busy(self) -> bool:
        job = self._next or (None if self._is_done else self._job)
        return bool(self._errands) or job not in (None, _STOP, _DROP)

    @property
    def errand(self) -> str:
        """The name of the errand under way, if one is."""
        return next((name for name, job in self._errands.items() if job is self._job), "")

    def ask(self, job: Job) -> None:
        self._next, self.progress = job, 0

    def add_errand(self, name: str, job: Job) -> None:
        self.drop_errand(name)
        self._errands[name] = job

    def drop_errand(self, name: str) -> None:
        if self._errands.pop(name, None) is self._job and not self._is_done:
            self._job, self._next = _DROP, self._next or _DROP

    def stop(self) -> None:
        """Each job that was under way or waiting hears that it was stopped."""
        unfinished = [self._next, None if self._is_done else self._job, *self._errands.values()]
        self._errands, self._job, self._next = {}, _STOP, _STOP
        self._last_word = self._clock()
        for job in dict.fromkeys(filter(None, unfinished)):
            job.receive(None, Done(STOPPED))

    def flush(self) -> None:
        """Send what is next, once the worker has heard the request before."""
        job = self._next or (next(iter(self._errands.values()), None) if self._is_done else None)
        if job and self._is_heard and self._worker.is_ready:
            self._job, self._next, self._request = job, None, job.request()
            self._number += 1
            self._is_heard = self._is_done = False
            self._last_word = self._clock()
            self._worker.post(pack(self._number, self._request))

    def hear(self, data: bytes) -> None:
        number, reply = unpack(data)
        self._last_word = self._clock()
        if number == self._number and not self._is_done:
            self._is_heard = True
            self._take(reply)

    def check_pulse(self) -> None:
        """Replace a worker that has died, or that is stuck in code that never yields."""
        limit = SILENCE + SILENCE_PER_NODE * self.node_count
        if self._job is _STOP:
            limit = SILENCE_TO_STOP
        if self._is_done or self._clock() - self._last_word < limit:
            return
        self._worker.replace()
        self._is_heard = True
        if has_code(self._request):
            self._take(Done(STUCK))
        elif self._retried is self._job:
            self._take(Done(CRASHED))
        else:
            self._is_done, self._retried = True, self._job
            self._next = self._next or self._job

    def _take(self, reply: object) -> None:
        if isinstance(reply, Working):
            self.progress = reply.expanded
            return
        if isinstance(reply, Done):
            self._is_done, self.progress = True, 0
            self._errands.pop(self.errand, None)
        self._job.receive(self._request, reply)
