import io
from contextlib import suppress

import pytest
from PIL import Image

from pathcore import InputError
from pathcore.formats import link
from pathcore.formats.export import EXPORTS
from pathcore.formats.kinds import kind_of
from pathcore.formats.loading import STORED, load, read
from pathcore.formats.readers.movingai import read_scenarios
from tests.formats.scenes import SAMPLES, contents, damaged, full_scene, version_1_scene
from tests.oracle import shared_file

REST = {"other": "ignore"}
MAP = b"type octile\nheight 1\nwidth 3\nmap\n...\n"
SCEN = b"version 1\n0\ta.map\t3\t1\t2\t0\t1\t0\t1\n"
PLAIN = {
    "list": b"grid = [  # costs\n  [1, 2.5, '#'],\n  [3, inf, 'G'],\n]",
    "pgm": b"P2\n# robot\n3 2\n255\n254 205 0\n0 254 254\n",
}


def sample(kind):
    if kind == "picture":
        file = io.BytesIO()
        Image.linear_gradient("L").resize((6, 6)).save(file, "PNG")
        return file.getvalue()
    if kind in PLAIN:
        return PLAIN[kind]
    if kind == "link":
        return link.encode(full_scene()).encode()
    if kind in ("level.tmx", "level.tmj"):
        return (SAMPLES / kind).read_bytes()
    return EXPORTS["csv" if kind == "table" else kind].write(full_scene(), None).text.encode()


KINDS = ["link", "scene", "tiled", "movingai", "picture", "table", "list", "text"]


@pytest.mark.parametrize("kind", KINDS)
def test_content_tells_the_format(kind):
    assert kind_of("", sample(kind)) == kind_of("wrong.map", sample(kind)) == kind


@pytest.mark.parametrize("kind", [*KINDS, "pgm", "level.tmx", "level.tmj"])
def test_a_damaged_file_is_refused_or_gives_a_scene_that_can_be_saved(kind):
    opened = []
    for data in damaged(sample(kind), 250):
        with suppress(InputError):
            opened.append(read("", data, **{} if kind in STORED else {"mapping": REST}))
    assert len(opened) < 250
    for scene in opened:
        assert contents(link.decode(link.encode(scene))) == contents(scene)


def test_damaged_scenarios_are_refused_or_hold_cells():
    for data in damaged(SCEN, 300):
        with suppress(InputError):
            for scenario in read_scenarios(data.decode(errors="replace")):
                assert min(*scenario.start, *scenario.goal, scenario.length) >= 0


def test_load_takes_a_path_or_a_link(tmp_path, monkeypatch):
    fragment = link.encode(full_scene())
    for source in (
        fragment,
        f"https://a.b/#{fragment}",
    ):
        assert contents(load(source)) == contents(full_scene())
    for source in (SAMPLES / "v1.json", str(SAMPLES / "v1.link")):
        assert contents(load(source)) == contents(version_1_scene())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v1.txt").write_text("S.G")
    assert load("v1.txt").goal == (2, 0)


@pytest.mark.parametrize(
    "text",
    [
        "Look at {}, it is odd",
        "<{}>",
        "[my map]({})",
        "**{}**",
        "{}?utm_source=x",
        "Hi,\n\n{}\nBye",
    ],
)
def test_a_link_opens_from_among_other_text(text):
    text = text.format("https://a.b/c/#" + link.encode(full_scene()))
    assert contents(load(text)) == contents(read("", text.encode())) == contents(full_scene())


def test_scenarios_find_the_map_that_their_rows_name():
    wider = MAP.replace(b"3", b"4").replace(b"...", b"....")
    scene = read("a-random-1.scen", SCEN, siblings={"a.map": MAP, "a-random-1.map": wider})
    assert (scene.grid.width, scene.start, scene.title) == (3, (2, 0), "a")
    assert load(shared_file("data/mapf/random-32-32-10-random-1.scen")).start == (11, 6)


def test_scenarios_open_with_their_map():
    scene = read("a.map.scen", SCEN, siblings={"A.map": MAP})
    assert (scene.start, scene.goal, scene.title) == ((2, 0), (1, 0), "a")
    with pytest.raises(InputError, match=r"together with its \.map"):
        read("", SCEN)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("v2.txt", "Cannot read v2.txt: No such file"),
        (".", "Cannot read"),
        ("a\0b", "Cannot read"),
        ("https://example.invalid/level.tmx", "download it first"),
        (7, "a path or a link"),
    ],
)
def test_what_is_not_there(source, message):
    with pytest.raises(InputError, match=message):
        load(source)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xlsx", b"PK\x03\x04", "a.xlsx: .*spreadsheet"),
        ("a.tsx", b"<tileset/>", "open the map that uses it"),
        ("a.yaml", b"name: cave\nsize: 5", "^a.yaml: This is YAML[^.]*.$"),
        ("", b"name: cave\r\nsize: 5\r\n", "This is YAML"),
        ("data.json", b'{"uniqueIdentifer": "a", "layers": ["a.png"]}', "super simple export"),
        ("a.tiled-project", b'{"folders": []}', "open the map that uses it"),
        ("", b'<?xml version="1.0"?>\n<svg><rect/></svg>', "This is an SVG"),
        ("level.tmx", b"\n<!DOCTYPE html><html><map name=a></map>", "This is an HTML page"),
        ("dem.txt", b"ncols 2\nnrows 1\ncellsize 5\n1 2", "This is an ESRI raster"),
        ("", b"<tileset/>", "open the map that uses it"),
        ("", b'return {\n  version = "1.2",\n}', "This is Lua"),
        ("a.json", b'{"ogmoVersion": "3.4.0", "layers": []}', "Ogmo Editor"),
        ("a.world", b'{"maps": []}', "a Tiled world"),
        ("", b'<level width="3">\n<solids/></level>', "not a Tiled map"),
        ("", b'[{"a": 1}]', "neither a scene"),
        ("", bytes(range(7, -1, -1)), "not a map"),
    ],
)
def test_other_formats_are_named(name, data, message):
    with pytest.raises(InputError, match=message):
        read(name, data)


@pytest.mark.parametrize("option", [{"level": 1}, {"zero_is": "wall"}, {"cell_size": 2}])
def test_an_option_for_another_format_is_not_ignored(option):
    with pytest.raises(InputError, match="Leave it out"):
        read("", MAP, **option)


def test_every_public_map_opens_with_a_route():
    files = [f for f in shared_file("data").glob("*/*") if f.suffix in (".map", ".tmx", ".ldtk")]
    assert files
    for file in files:
        scene = load(file, mapping=REST)
        assert scene.start != scene.goal
        assert scene.solve(max_expansions=1).status in ("found", "gave-up")
        if scene.grid.width < 300:
            assert scene.solve().found
