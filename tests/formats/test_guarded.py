"""Files past the limits are refused by a process that has little memory and little time."""

import base64
import json
import os
import struct
import subprocess
import sys
import zlib

import pytest

from tests.formats.test_link import sealed
from tests.formats.test_tiled_reading import PACKERS
from tests.formats.tiled_maps import layer, objects, tmx

CAPPED = """
import json, pathlib, resource, sys
from pathcore import InputError
from pathcore.formats.loading import load

in_use = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (150 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
messages = {}
for file in pathlib.Path(sys.argv[1]).iterdir():
    try:
        messages[file.name] = repr(load(file).grid)
    except (InputError, MemoryError, RecursionError) as error:
        messages[file.name] = repr(error)
print(json.dumps(messages))
"""


def deflated_zeros(megabytes=400):
    """Raw deflate, unfinished: one flushed block of zeros, over and over."""
    stream = zlib.compressobj(wbits=-15)
    return (stream.compress(bytes(1 << 20)) + stream.flush(zlib.Z_FULL_FLUSH)) * megabytes


def packed_layer(compression, data):
    attributes = f'encoding="base64" compression="{compression}"'
    return f"<layer><data {attributes}>{base64.b64encode(data).decode()}</data></layer>"


def link_with(layout, cells=b""):
    return sealed(zlib.compress(json.dumps({"map": layout}).encode(), wbits=-15) + cells)


def zstd_zeros():
    block = (128 << 10 << 3 | 2).to_bytes(3, "little") + b"\0"  # a run of 128 KB
    return b"\x28\xb5\x2f\xfd\x00\x58" + block * 8000


def chunks_apart():
    chunks = "".join(f'<chunk x="{x}" y="{x}" width="1" height="1">1</chunk>' for x in (0, 10**6))
    return tmx(f'<layer><data encoding="csv">{chunks}</data></layer>', infinite=1)


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
GZIP_HEADER = PACKERS["gzip"](b"")[:10]
STAR = " ".join(f"{n % 2 * 8000},{n}" for n in range(8000))
FILES = {
    "wide.txt": (lambda: "." * 5_000_000, "limit is 4096"),
    "tall.txt": (lambda: ".\n" * 5_000_000, "more lines than the limit"),
    "wide.csv": (lambda: "1," * 5_000_000, "limit is 4096"),
    "tall.csv": (lambda: "1,2\n" * 100_000, "limit is 4096"),
    "huge.map": (lambda: "type octile\nheight 99999\nwidth 99999\nmap\n", "limit is 4096"),
    "huge.png": (
        lambda: b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", 50_000, 50_000),
        "64 MB",
    ),
    "deep.json": (lambda: "[" * 500_000, "nested deeper"),
    "many.json": (lambda: "[" + "[]," * 3_000_000, "more parts"),
    "quotes.json": (lambda: '{"' + '\\"' * 1_000_000, "JSON is broken"),
    "fields.link": (lambda: sealed(deflated_zeros()), "unpacks past"),
    "cells.link": (lambda: link_with([9, 9, 0, 1, [0], []], deflated_zeros()), "unpacks past"),
    "huge.link": (lambda: link_with([10**6, 10**6, 0, 1, [0], []]), "limit is 4096"),
    "huge.tmx": (lambda: tmx("", 10**6, 10**6), "limit is 4096"),
    "turned.tmx": (lambda: tmx("", 4000, 4000, orientation="staggered"), "limit is 4096"),
    "chunks.tmx": (chunks_apart, "limit is 4096"),
    "zlib.tmx": (lambda: tmx(packed_layer("zlib", b"x\x9c" + deflated_zeros())), "unpacks past"),
    "gzip.tmx": (lambda: tmx(packed_layer("gzip", GZIP_HEADER + deflated_zeros())), "unpacks past"),
    "zstd.tmx": (lambda: tmx(packed_layer("zstd", zstd_zeros())), "unpacks past"),
    "layers.tmx": (
        lambda: tmx(packed_layer("zlib", zlib.compress(bytes(4 << 20))) * 99, 1024, 1024),
        "64 MB",
    ),
    "thin-layers.tmx": (lambda: tmx(layer("L", [0, 0, 0]) * 2000), "more layers"),
    "shapes.tmx": (
        lambda: tmx(objects("Walls", f'<object><polygon points="{STAR}"/></object>'), 1000, 1000),
        "past the limit",
    ),
    "deep.tmx": (lambda: tmx("<group>" * 100_000), "nested deeper"),
    "entities.tmx": (
        lambda: f'<!DOCTYPE map [<!ENTITY e0 "ha">{ENTITIES}]><map a="&e10;"/>',
        "entity",
    ),
    "outside.tmx": (
        lambda: '<!DOCTYPE map [<!ENTITY e SYSTEM "wide.txt">]><map>&e;</map>',
        "entity",
    ),
    "large.txt": (lambda: "", "64 MB"),
}


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the cap on memory needs Linux")
    folder = tmp_path_factory.mktemp("limits")
    for name, (make, _) in FILES.items():
        data = make()
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    os.truncate(folder / "large.txt", 1 << 30)
    run = subprocess.run([sys.executable, "-c", CAPPED, folder], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.parametrize("name", FILES)
def test_refused_under_a_cap(messages, name):
    assert messages[name].startswith("InputError")
    assert FILES[name][1] in messages[name]
