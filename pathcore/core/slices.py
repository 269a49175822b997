"""Work that can be paused: a generator that yields about every half millisecond.

Its caller may never resume it, so what it leaves for later searches must be sound at each yield.
"""

import threading
from collections.abc import Callable, Generator
from typing import Generic, TypeVar

T = TypeVar("T")
Slices = Generator[None, None, T]

SLICE_SECONDS = 0.0004  # between yields, for a loop that goes by the clock


def drain(slices: Slices[T]) -> T:
    """Run a sliced computation to its end."""
    try:
        while True:
            next(slices)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


class SharedWork(Generic[T]):
    """One computation that several callers wait for. Whoever is resumed runs its next slice."""

    def __init__(self, begin: Callable[[], Slices[T]]) -> None:
        self._begin: Callable[[], Slices[T]] | None = begin  # None once it is done
        self._slices: Slices[T] | None = None
        self._lock = threading.RLock()

    def result(self) -> Slices[T]:
        while True:
            with self._lock:
                if self._begin is None:
                    return self._value
                # It is put back only after a whole slice, so an exception makes it begin again.
                slices, self._slices = self._slices or self._begin(), None
                try:
                    next(slices)
                except StopIteration as end:
                    self._value: T = end.value
                    self._begin = None
                    return self._value
                self._slices = slices
            yield
