"""A whole scene in the fragment of a URL: `v3.`, base64url, and a CRC-32 in hexadecimal.

The base64 holds the scene's fields as deflated JSON, then its cells (see `packing.py`) or its
graph as deflated text. The fields hold a graph's start and goals, so that the text outlasts a move.
"""

import base64
import json
import re
import zlib
from functools import lru_cache
from itertools import islice
from typing import Any
from urllib.parse import unquote

from pathcore.errors import InputError
from pathcore.formats.guarded import check_bytes, inflate, inside, parse_json
from pathcore.formats.scene import Scene
from pathcore.formats.stored import fields, packing
from pathcore.formats.stored.values import as_object
from pathcore.limits import MAX_FILE_BYTES, MAX_SIDE
from pathcore.world.grid import Grid
from pathcore.world.network import Graph
from pathcore.world.world import label_of

MAX_FIELD_BYTES = 8 << 20
CHECKSUM_LENGTH = 8
MOST_PIECES = 1_000_000  # that a wrapped link is put together from

# A link begins after a #, at the start of the text, or as a long word of its own.
_VERSION = re.compile(
    r"(?: \# | \A\W{0,9} | \s\W?(?=v\d+\.[\w-]{20}) )"
    r"\s{0,4} v \s{0,4} (\d{1,9}) \s{0,4} (?:\.|\Z)",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)

# What deflate may refer back to. It is part of the format: a change breaks every link.
_COMMON_WORDS = (
    b'"terrains":[{"name":"symbol":"cost":"inf","solid":true}],"costs":{"swamp":"tiling":"pointy-'
    b'"guards":[{"cell":["facing":"units":[{"cell":["side":"enemy","budget":"movement":"flier"'
    b'"waypoints":[["mode":"tactics","view":"quarter","mode":"compare","panes":[{"lesson":"step":'
    b'"options":{"diagonals":"never","heuristic":"weight":"algorithm":"dijkstra","astar",'
    b'{"title":"","start":[,"goal":[],"map":[64,64,1,1,[0,1,2,3,4,5],[]]}'
)


def encode(scene: Scene) -> str:
    """The fragment for a scene, without its `#`.

    >>> decode(encode(Scene(Grid.from_text(".#~"), goal=(2, 0)))).grid.to_text()
    '.#~'
    """
    if isinstance(scene.world, Grid):
        layout, body = packing.pack(scene.world)
        given = fields.write_scene(scene) | {"map": layout}
    else:
        start, *goals = (label_of(scene.world.node(end)) for end in (scene.start, *scene.goals))
        given = fields.write_graph_scene(scene) | {"start": start, "goals": goals, "map": "graph"}
        body = _deflated(_text_of(scene))
    header = json.dumps(given, ensure_ascii=False, separators=(",", ":")).encode()
    if len(header) > MAX_FIELD_BYTES:
        raise InputError(
            "too-much-for-link",
            "This scene lists too many cells for a link. Save it as a scene file.",
        )
    stream = zlib.compressobj(wbits=packing.RAW_DEFLATE, zdict=_COMMON_WORDS)
    body = base64.urlsafe_b64encode(stream.compress(header) + stream.flush() + body).rstrip(b"=")
    check_bytes(len(body), "The link for this map")
    return f"v{fields.VERSION}.{body.decode()}{zlib.crc32(body):08x}"


def decode(text: str, max_side: int = MAX_SIDE, like: Scene | None = None) -> Scene:
    """The scene in a URL or its fragment, alone or among other text. Nothing is fetched.

    If it has the graph of `like`, it shares that, since a city takes a second to read.
    """
    check_bytes(len(text), "This link")
    body = _body_in(text)
    with inside("This link cannot be opened"):
        try:
            payload = base64.urlsafe_b64decode(body + b"==")
        except ValueError:
            raise InputError("garbled-link", "Its code is not base64.") from None
        header, rest = inflate(payload, MAX_FIELD_BYTES, packing.RAW_DEFLATE, _COMMON_WORDS)
        given = as_object(parse_json(header.decode(errors="replace")))
        if (layout := given.pop("map", None)) == "graph":
            text = inflate(rest, MAX_FILE_BYTES, packing.RAW_DEFLATE)[0].decode(errors="replace")
            if like and isinstance(like.world, Graph) and _text_of(like) == text:
                return fields.read_graph_scene(given, like.graph_text, like.world)
            return fields.read_graph_scene(given, text)
        grid = packing.unpack(layout, rest, fields.read_legend(given), max_side)
        return fields.read_scene(given, grid)


def _text_of(scene: Scene) -> str:
    from pathcore.formats.graph_text import write_any_ends

    graph: Any = scene.world
    return write_any_ends(graph, graph.version, scene.graph_text)


@lru_cache(maxsize=1)  # the page saves a city again with each change of algorithm
def _deflated(text: str) -> bytes:
    return zlib.compress(text.encode(errors="replace"), wbits=packing.RAW_DEFLATE)


def _body_in(text: str) -> bytes:
    text = unquote(text).strip()
    heads = list(islice(_VERSION.finditer(text), 4))
    if not heads:
        raise InputError(
            "no-scene-in-link",
            "This link holds no scene: a pathcore link ends in #v{version}. and a long code. "
            "To open a file from the web, download it first.",
            version=fields.VERSION,
        )
    for head in heads:
        if body := _up_to_checksum(text[head.end() :].encode("ascii", "replace")):
            fields.check_version(int(head[1]), "link")
            return body
    fields.check_version(int(heads[0][1]), "link")
    raise InputError(
        "garbled-link",
        "This link is cut off or garbled. Copy the whole of it again, or ask for the scene "
        "as a file.",
    )


def _up_to_checksum(text: bytes) -> bytes | None:
    """Mail breaks a code into pieces, and words follow it. The checksum tells where it ends."""
    code, summed, crc = bytearray(), 0, 0
    for piece in islice(re.finditer(rb"[\w-]+", text), MOST_PIECES):
        end = len(code) + len(piece[0].rstrip(b"_-")) - CHECKSUM_LENGTH
        code += piece[0]
        if end > summed:
            crc, summed = zlib.crc32(code[summed:end], crc), end
            if code[end : end + CHECKSUM_LENGTH] == b"%08x" % crc:
                return bytes(code[:end])
    return None
