"""The two errors of the library. "No path" is neither: it is a result."""


class InputError(ValueError):
    """Bad input. The message names the value and how to mend it."""


class UnsupportedError(InputError):
    """A request that this algorithm cannot honour. The message names one that can."""
