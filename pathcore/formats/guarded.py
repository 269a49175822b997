"""Parsing and unpacking that refuse a file past the limits before it takes the memory."""

import json
import re
import zlib
from itertools import accumulate
from typing import Any

from pathcore.errors import InputError
from pathcore.limits import MAX_FILE_BYTES

MAX_DEPTH = 100  # of JSON or XML
MAX_NODES = 2_000_000  # JSON lists, objects and fields, or XML elements
MAX_LINES = 500_000


def check_bytes(count: int, what: str = "This file") -> None:
    if count > MAX_FILE_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_FILE_BYTES >> 20} MB. "
            "Crop the map or scale it down."
        )


def check_shape(depth: int, nodes: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"This file is nested deeper than the limit of {MAX_DEPTH} levels.")
    if nodes > MAX_NODES:
        raise InputError(f"This file has more parts than the limit of {MAX_NODES:,}.")


def as_text(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says."""
    return data.decode(json.detect_encoding(data), "replace")


def filled_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"This file has more lines than the limit of {MAX_LINES:,}.")
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def parse_json(text: str) -> Any:
    check_bytes(len(text))
    check_shape(0, text.count("[") + text.count("{") + text.count(":"))
    # Measured first, because in a browser running out of stack ends the whole interpreter.
    brackets = re.sub(r"""(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++""", "", text)
    steps = (1 if bracket in "[{" else -1 for bracket in brackets[: 2 * MAX_NODES])
    check_shape(max(accumulate(steps), default=0), 0)
    try:
        return json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {error.lineno}, column {error.colno}: the JSON is broken ({error.msg})."
        ) from None
    except ValueError:
        raise InputError("The JSON holds a number with too many digits.") from None


def inflate(packed: bytes, limit: int, wbits: int, zdict: bytes = b"") -> tuple[bytes, bytes]:
    """One deflate stream of at most `limit` bytes, and whatever follows it."""
    stream = zlib.decompressobj(wbits, zdict)
    try:
        data = stream.decompress(packed, limit + 1)
    except zlib.error as error:
        raise InputError(f"The compressed data is damaged ({error}).") from None
    if len(data) > limit:
        raise InputError(f"The compressed data unpacks past its limit of {limit:,} bytes.")
    if not stream.eof:
        raise InputError("The compressed data is cut off.")
    return data, stream.unused_data
