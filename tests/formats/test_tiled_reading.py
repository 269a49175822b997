import base64
import gzip
import json
import sys
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathcore import InputError
from pathcore.formats.loading import load, read
from pathcore.formats.notes import Caution, MapWarning
from pathcore.formats.readers.tiled.reading import TiledMap, TileLayer
from tests.formats.scenes import SAMPLES, contents, with_each_value_wrong
from tests.formats.tiled_maps import (
    asked,
    csv,
    drawn,
    gids_of,
    layer,
    objects,
    properties,
    tile,
    tmx,
)
from tests.oracle import shared_file

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
REST = {"other": "ground"}
SOLID = f'<tileset name="other">{tile(1, solid="true")}</tileset>'.encode()


def spellings(gids):
    height, width = gids.shape

    def as_xml(attributes, data):
        return tmx(f'<layer name="L"><data {attributes}>\n {data}\n</data></layer>', width, height)

    def as_json(**fields):
        return json.dumps({"width": width, "height": height, "layers": [fields]})

    yield as_xml('encoding="csv"', csv(gids))
    yield as_xml("", "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids.flat))
    yield as_json(data=gids.ravel().tolist())
    for name, pack in PACKERS.items():
        data = base64.b64encode(pack(gids.astype("<u4").tobytes())).decode()
        yield as_xml(f'encoding="base64" compression="{name}"', data)
        yield as_json(encoding="base64", compression=name, data=data)


@given(st.integers(0, 2**31 - 1))
def test_every_encoding_gives_the_same_tiles_without_their_flags(seed):
    random = np.random.default_rng(seed)
    gids = random.choice([0, 1, 2, 300, 70_000], random.integers(1, 6, 2))
    flagged = gids | random.integers(16, size=gids.shape) << 28
    for text in spellings(flagged):
        assert (
            gids_of(TiledMap(text if isinstance(text, str) else text.decode()).layers[0]).tolist()
            == gids.tolist()
        )


def test_xml_and_json_read_the_same():
    xml, as_json = load(SAMPLES / "level.tmx"), load(SAMPLES / "level.tmj")
    assert (contents(xml), xml.notes) == (contents(as_json), as_json.notes)


def test_layers_agree_with_pytmx():
    import pytmx

    compared = 0
    for file in sorted(shared_file("data/tiled").glob("*.tmx")):
        if 'infinite="1"' in file.read_text():
            continue
        theirs = pytmx.TiledMap(str(file))
        original = {0: 0} | theirs.tiledgidmap
        expected = {
            each.name: [[original[gid] for gid in row] for row in each.data]
            for each in theirs.layers
            if isinstance(each, pytmx.TiledTileLayer)
        }
        ours = [each for each in TiledMap(file.read_text()).layers if isinstance(each, TileLayer)]
        assert {each.path: gids_of(each).tolist() for each in ours} == expected
        compared += 1
    assert compared >= 6


def test_an_infinite_map_takes_its_bounds_from_its_chunks():
    chunks = (
        '<chunk x="-2" y="-1" width="2" height="1">1,0</chunk>'
        '<chunk x="0" y="0" width="2" height="1">0,1</chunk>'
    )
    body = f'<layer name="Walls"><data encoding="csv">{chunks}</data></layer>'
    body += '<layer name="Unused"><data encoding="csv"/></layer>'
    body += objects("O", '<object name="start" x="-1" y="-1"/>')
    scene = read("", tmx(body, 9000, 9000, infinite=1))
    assert (scene.grid.to_text(), scene.start) == ("#...\n...#", (1, 0))
    assert any("(-2, -1)" in note for note in scene.notes)


def test_a_tile_is_in_the_set_with_the_largest_first_gid_not_above_it():
    sets = f'<tileset firstgid="9" name="b">{tile(1, cost=3)}</tileset>'
    sets += f'<tileset firstgid="1" name="a">{tile(1, cost=2)}{tile(9, cost=7)}</tileset>'
    assert drawn(tmx(sets + layer("L", [2, 9, 10])), mapping=REST) == "2.3"


def test_the_json_of_old_tiled():
    tileset = {"firstgid": 1, "tileproperties": {"0": {"cost": "4"}}}
    tileset |= {"terrains": [{"name": "Water"}], "tiles": {"1": {"terrain": [0, 0, -1, 0]}}}
    level = {"width": 3, "height": 1, "tilesets": [tileset], "layers": [{"data": [1, 2, 3]}]}
    assert drawn(json.dumps(level).encode(), mapping=REST) == "4w."


def with_tileset(source):
    return tmx(f'<tileset firstgid="1" source="{source}"/>' + layer("L", [1, 2, 1]))


@pytest.mark.parametrize("source", ["../sets/land.tsx", "..\\sets\\land.tsx", "../sets/land.tsj"])
def test_an_external_tileset_is_read_from_disk_or_from_siblings(tmp_path, source):
    as_json = {
        "type": "tileset",
        "tiles": [{"id": 1, "properties": [{"name": "solid", "value": True}]}],
    }
    files = {"land.tsx": SOLID, "land.tsj": json.dumps(as_json).encode()}
    for folder in ("sets", "maps"):
        (tmp_path / folder).mkdir()
    for name, data in files.items():
        (tmp_path / "sets" / name).write_bytes(data)
    (tmp_path / "maps/a.tmx").write_bytes(with_tileset(source))
    assert load(tmp_path / "maps/a.tmx").grid.to_text() == ".#."
    assert drawn(with_tileset(source), siblings=files) == ".#."


def test_a_map_opens_without_its_tileset_and_keeps_its_keys(tmp_path):
    (tmp_path / "a.tmx").write_bytes(with_tileset("land.tsx"))
    with pytest.warns(MapWarning, match="land.tsx is missing. It would add"):
        scene = load(tmp_path / "a.tmx", mapping={"tile:land:1": "swamp"} | REST)
    assert scene.grid.to_text() == ".~."


def test_a_missing_tileset_is_a_doubt_unless_there_is_a_collision_layer():
    head = '<tileset firstgid="1" source="land.tsx"/>' + layer("Ground", [1, 1, 1])
    assert asked(tmx(head + layer("Walls", [0, 2, 0]))) == ["layer:Ground"]
    scene = read("", tmx(head + layer("Collision", [0, 2, 0])))
    assert (scene.grid.to_text(), scene.notes[0].code) == (".#.", "missing-file")


@pytest.mark.parametrize(
    "source",
    [
        "https://example.invalid/a.tsx",
        "file:a.tsx",
        "//example.invalid/a.tsx",
        "\\\\x\\a.tsx",
        "a.txt",
    ],
)
def test_only_a_local_tileset_file_is_asked_for(source):
    level = TiledMap(with_tileset(source).decode(), neighbours=pytest.fail)
    assert isinstance(level.references.notes[0], Caution)
    assert "not a local tileset file" in level.references.notes[0]


PROJECT = {
    "propertyTypes": [
        {"name": "Kind", "type": "enum", "values": ["Solid", "None"]},
        {"name": "Bits", "type": "enum", "values": ["Solid", "None"], "valuesAsFlags": True},
        {"name": "Body", "members": [{"name": "solid", "type": "bool", "value": True}]},
        {"name": "Rock", "members": [{"name": "body", "propertyType": "Body", "value": {}}]},
        {"name": "Loop", "members": [{"name": "next", "propertyType": "Loop", "value": {}}]},
    ]
}
IN_PROJECT = {"siblings": {"game.tiled-project": json.dumps(PROJECT).encode()}}


def typed(attributes):
    tiles = f'<tile id="0"><properties><property {attributes}/></properties></tile>'
    return tmx(layer("Ground", [2, 1, 2]) + layer("Collision", [2, 0, 0]), tiles=tiles)


@pytest.mark.parametrize(
    ("attributes", "rows"),
    [
        ('name="collision" type="int" propertytype="Kind" value="0"', "##."),
        ('name="collision" type="int" propertytype="Kind" value="1"', "#.."),
        ('name="physics" type="class" propertytype="Rock"', "##."),
    ],
)
def test_a_typed_property_is_read_by_the_project_and_asked_about_without_it(attributes, rows):
    assert drawn(typed(attributes), **IN_PROJECT) == rows
    assert len(asked(typed(attributes))) == 1


def test_typed_properties_that_the_project_does_not_settle():
    assert drawn(typed('name="solid" type="bool"')) == "#.."
    assert asked(typed('name="solid" type="int" propertytype="Bits" value="1"'), **IN_PROJECT)
    with pytest.raises(InputError, match="nested deeper"):
        drawn(typed('name="a" type="class" propertytype="Loop"'), **IN_PROJECT)


def test_objects_and_layers_take_their_classes_defaults_from_a_project_further_up(tmp_path):
    (tmp_path / "game.tiled-project").write_text(json.dumps(PROJECT))
    (tmp_path / "maps").mkdir()
    rock = '<object type="Rock" x="{}" width="16" height="16">{}</object>'
    body = objects("O", rock.format(0, ""), rock.format(16, properties(solid="false")))
    body += layer("A", [0, 0, 1]).replace(">", ' class="Body">', 1)
    (tmp_path / "maps/a.tmx").write_bytes(tmx(body))
    assert load(tmp_path / "maps/a.tmx").grid.to_text() == "#.#"


def test_objects_inherit_from_their_template():
    template = f'<template><object width="16" height="16">{properties(cost=6)}</object></template>'
    body = objects("O", '<object template="mud.tx" x="16" y="0"/>')
    assert drawn(tmx(body), siblings={"mud.tx": template.encode()}) == ".6."


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (tmx(layer("L", [1, 2])), "Layer 'L': Line 3: It has 2 cells, but 3 × 1 needs 3"),
        (tmx(layer("L", [1, "x", 2])), "Row 1 of its data has 'x'"),
        (tmx(layer("L", [1, 2**32, 2])), "too large"),
        (tmx('<layer><data encoding="base64">!</data></layer>'), "not base64"),
        (tmx('<layer><data encoding="base64" compression="xz"/></layer>'), "compression is 'xz'"),
        (tmx("", orientation="round"), "Line 1: orientation is 'round'"),
        (tmx("", width="wide"), "Line 1: width is 'wide'"),
        (b"\n" + tmx("<layer>"), "Line 4, column 10: the XML is broken"),
    ],
)
def test_broken_maps_name_the_line_and_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read("a.tmx", data)


def test_any_wrong_value_is_refused_or_gives_a_map():
    sizes = set()
    for wrong in with_each_value_wrong(json.loads((SAMPLES / "level.tmj").read_text())):
        with suppress(InputError):
            sizes.add(read("a.tmj", json.dumps(wrong).encode(), mapping=REST).grid.costs.shape)
    assert sizes == {(3, 5)}
