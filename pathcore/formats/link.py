"""A whole scene in the fragment of a URL: `v1.`, base64url, and a CRC-32 in hexadecimal.

The base64 holds the scene's fields as deflated JSON, then its cells (see `packing.py`).
"""

import base64
import json
import re
import zlib

from pathcore.errors import InputError
from pathcore.formats import fields, packing
from pathcore.formats.guarded import check_bytes, inflate, parse_json
from pathcore.formats.scene import Scene
from pathcore.formats.values import as_object, inside
from pathcore.limits import MAX_SIDE

MAX_FIELD_BYTES = 8 << 20

# What deflate may refer back to. It is part of version 1: a change breaks every link.
_COMMON_WORDS = (
    b'"terrains":[{"name":"symbol":"cost":"inf","solid":true}],"costs":{"swamp":"tiling":"pointy-'
    b'"guards":[{"cell":["facing":"units":[{"cell":["side":"enemy","budget":"movement":"flier"'
    b'"waypoints":[["mode":"tactics","view":"quarter","mode":"compare","panes":[{"lesson":"step":'
    b'"options":{"diagonals":"never","heuristic":"weight":"algorithm":"dijkstra","astar",'
    b'{"title":"","start":[,"goal":[],"map":[64,64,1,1,[0,1,2,3,4,5],[]]}'
)


def encode(scene: Scene) -> str:
    """The fragment for a scene, without its `#`.

    >>> from pathcore import Grid
    >>> decode(encode(Scene(Grid.from_text(".#~"), goal=(2, 0)))).grid.to_text()
    '.#~'
    """
    layout, cells = packing.pack(scene.grid)
    given = fields.write_scene(scene) | {"map": layout}
    header = json.dumps(given, ensure_ascii=False, separators=(",", ":")).encode()
    if len(header) > MAX_FIELD_BYTES:
        raise InputError("This scene lists too many cells for a link. Save it as a scene file.")
    stream = zlib.compressobj(wbits=packing.RAW_DEFLATE, zdict=_COMMON_WORDS)
    payload = stream.compress(header) + stream.flush() + cells
    body = base64.urlsafe_b64encode(payload).rstrip(b"=")
    check_bytes(len(body), "The link for this map")
    return f"v{fields.VERSION}.{body.decode()}{zlib.crc32(body):08x}"


def decode(text: str, max_side: int = MAX_SIDE) -> Scene:
    """The scene in a whole URL, or in its fragment. Nothing is fetched."""
    check_bytes(len(text), "This link")
    # Mail wraps long lines, and sentences put punctuation round a link.
    fragment = "".join(text.rpartition("#")[2].split()).strip("<>()\"'.,;!?")
    version = re.match(r"v([0-9]{1,9})(\.|$)", fragment, re.IGNORECASE)
    if not version:
        raise InputError(
            "This link holds no scene: a pathcore link ends in #v1. and a long code. "
            "To open a file from the web, download it first."
        )
    fields.check_version(int(version[1]), "link")
    body, checksum = fragment[version.end() : -8].encode("ascii", "replace"), fragment[-8:]
    if not body or checksum != f"{zlib.crc32(body):08x}":
        raise InputError(
            "This link is cut off or garbled. Copy the whole of it again, or ask for the scene "
            "as a file."
        )
    with inside("This link cannot be opened"):
        try:
            payload = base64.urlsafe_b64decode(body + b"==")
        except ValueError:
            raise InputError("Its code is not base64.") from None
        header, cells = inflate(payload, MAX_FIELD_BYTES, packing.RAW_DEFLATE, _COMMON_WORDS)
        given = as_object(parse_json(header.decode(errors="replace")))
        grid = packing.unpack(given.pop("map", None), cells, fields.read_legend(given), max_side)
        return fields.read_scene(given, grid)
