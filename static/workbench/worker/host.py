"""What the engine needs of the place that it runs in."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from pathcore import Stats
from pathcore.core.slices import Slices

T = TypeVar("T")


class Host:
    """The browser's worker overrides these. Anywhere else there is nothing to do."""

    stats = Stats()  # of the search under way, for the page to show its progress

    lettered: Any = None  # how to draw a GIF's labels, where there is no Pillow

    def pulse(self) -> None:
        """Called often by code that cannot pause, so that the page can be told that it is alive."""

    def limit_memory(self, most: int | None) -> None:
        """Make Python raise MemoryError rather than grow past this many bytes."""

    def is_stack_full(self) -> bool:
        """Whether a few more calls would overflow a stack that Python does not watch."""
        return False


def each_slice_in(
    context: Callable[[], AbstractContextManager[None]], work: Slices[T]
) -> Slices[T]:
    """The context is left at each pause, when other requests may run."""
    while True:
        with context():
            try:
                next(work)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
        yield
