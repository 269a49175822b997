"""Parsing and unpacking that refuse a file past the limits before it takes the memory."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from pathcore.errors import InputError
from pathcore.limits import MAX_FILE_BYTES

MAX_DEPTH = 100  # of JSON or XML
MAX_NODES = 2_000_000  # JSON lists, objects and fields, or XML elements
MAX_LINES = 500_000


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Begin the message of any InputError with where it arose."""
    try:
        yield
    except InputError as error:
        if place:
            error.locate(place)
        raise


def past_limit(what: str, limit: int) -> InputError:
    sentence = "This file has more {what} than the limit of {limit:,}."
    return InputError("past-limit", sentence, what=what, limit=limit)


def check_bytes(count: int, what: str = "This file") -> None:
    if count > MAX_FILE_BYTES:
        raise InputError(
            "too-many-bytes",
            "{what} is larger than the limit of {limit} MB. Crop the map or scale it down.",
            what=what,
            limit=MAX_FILE_BYTES >> 20,
        )


def check_shape(depth: int, nodes: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(
            "too-deep",
            "This file is nested deeper than the limit of {limit} levels.",
            limit=MAX_DEPTH,
        )
    if nodes > MAX_NODES:
        raise past_limit("parts", MAX_NODES)


def as_text(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says."""
    return data.decode(json.detect_encoding(data), "replace")


def numbered_lines(text: str) -> list[tuple[int, str]]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise past_limit("lines", MAX_LINES)
    if "```" in text:  # the fence round a map that was copied from a chat
        text = re.sub(r"(?m)^```\w*$", "", text)
    return list(enumerate(text.split("\n"), 1))


def filled_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    return [(number, line) for number, line in numbered_lines(text) if line.strip()]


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
            "broken-json",
            "Line {line}, column {column}: the JSON is broken ({cause}).",
            line=error.lineno,
            column=error.colno,
            cause=error.msg,
        ) from None
    except ValueError:
        raise InputError("broken-json", "The JSON holds a number with too many digits.") from None


def inflate(packed: bytes, limit: int, wbits: int, zdict: bytes = b"") -> tuple[bytes, bytes]:
    """One deflate stream of at most `limit` bytes, and whatever follows it."""
    stream = zlib.decompressobj(wbits, zdict)
    return unpack(stream, zlib.error, packed, limit), stream.unused_data


def unpack(stream: Any, failure: type[Exception], packed: bytes, limit: int) -> bytes:
    """At most `limit` bytes from a decompressor, which raises `failure` for damaged data."""
    try:
        data: bytes = stream.decompress(packed, limit + 1)
    except failure as error:
        sentence = "The compressed data is damaged ({cause})."
        raise InputError("damaged-data", sentence, cause=str(error)) from None
    if len(data) > limit:
        sentence = "The compressed data unpacks past its limit of {limit:,} bytes."
        raise InputError("too-many-bytes", sentence, limit=limit)
    if not stream.eof:
        raise InputError("damaged-data", "The compressed data is cut off.")
    return data
