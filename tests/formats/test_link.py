import base64
import json
import re
import zlib
from contextlib import suppress
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given

from pathcore import Grid, InputError
from pathcore.formats import link
from pathcore.formats.kinds import holds_link
from pathcore.formats.scene import Scene
from pathcore.formats.stored import packing
from pathcore.formats.stored.fields import SCENE_FIELDS, write_scene
from tests.formats.scenes import (
    SAMPLES,
    contents,
    damaged,
    full_scene,
    graph_scene,
    scenes,
    version_1_scene,
    version_2_scene,
    with_each_value_wrong,
)

ADDRESS = "https://someone-with-a-long-name.github.io/pathcore/#"


def sealed(payload):
    """A link with a sound checksum round any bytes."""
    body = base64.urlsafe_b64encode(payload).rstrip(b"=")
    return f"v1.{body.decode()}{zlib.crc32(body):08x}"


def test_every_field_of_a_scene_is_saved_and_is_in_the_samples():
    assert {field.name for field in fields(Scene)} - {"world", "graph_text", "notes"} == set(
        SCENE_FIELDS
    )
    assert set(SCENE_FIELDS) <= set(write_scene(full_scene()))


def test_a_version_1_link_still_opens():
    assert contents(link.decode((SAMPLES / "v1.link").read_text())) == contents(version_1_scene())


def test_a_version_2_link_still_opens():
    assert contents(link.decode((SAMPLES / "v2.link").read_text())) == contents(version_2_scene())


def test_version_3_links_still_open():
    for name, scene in ("v3", full_scene()), ("v3-graph", graph_scene()):
        assert contents(link.decode((SAMPLES / f"{name}.link").read_text())) == contents(scene)


@given(scenes())
def test_round_trip(scene):
    fragment = link.encode(scene)
    assert re.fullmatch(r"v3\.[\w-]+[0-9a-f]", fragment, re.ASCII)
    assert contents(link.decode(fragment)) == contents(scene)


@pytest.mark.parametrize("distinct", [2, 5, 17, 254, 255, 256, 257, 5000])
@pytest.mark.parametrize("repeats", [1, 30])
def test_plain_costs_and_heights_are_exact_however_many(distinct, repeats):
    random = np.random.default_rng(distinct)
    costs = np.resize(random.random(distinct), (120 // repeats, 301)).repeat(repeats, axis=0)
    costs[0, 1], costs[-1, -2] = 0, 1e-300  # a wall, and a cost that a sample would miss
    scene = Scene(Grid.from_costs(costs))
    scene.grid.set_heights(-costs)
    assert contents(link.decode(link.encode(scene))) == contents(scene)


def painted(random):
    grid = Grid(64, 64)
    for stroke in range(60):
        terrain = ["wall", "swamp", "mountain", "water", "road"][stroke % 5]
        middles = random.integers(64, size=2) + random.integers(-2, 3, (25, 2)).cumsum(axis=0)
        ys, xs = np.indices((64, 64))
        for x, y in middles:
            grid.paint(np.hypot(xs - x, ys - y) < 1 + stroke % 3, terrain)
    return grid


def noise(random):
    return Grid.from_kinds(random.integers(6, size=(64, 64)))


@pytest.mark.parametrize("make", [painted, noise])
def test_64_by_64_fits_2000_characters(make):
    scene = Scene(make(np.random.default_rng(1)), (3, 4), (60, 61), "astar", {"weight": 1.5})
    assert len(ADDRESS + link.encode(scene)) <= 2000


@pytest.mark.parametrize(
    "form",
    [
        *("{}", "#{}", f" <{ADDRESS}{{}}>.\n", f"_{ADDRESS}{{}}_", "the code is {} I think"),
        *(ADDRESS + "{}" + end for end in ("", ">", '"', "]", "*", "?utm_source=x", "#top")),
        f"Try map #2 of v1.2 ({ADDRESS}{{}}) before 12345678 others do",
    ],
)
def test_a_link_opens_as_it_is_pasted(form):
    fragment = link.encode(full_scene())
    wraps = [(70, "\r\n"), (70, "%0D%0A"), (70, "\n> "), (-3, "\n")]
    for text in (fragment, *(fragment[:at] + wrap + fragment[at:] for at, wrap in wraps)):
        assert holds_link(form.format(text))
        assert contents(link.decode(form.format(text))) == contents(full_scene())


def test_every_cut_and_every_changed_letter_is_noticed():
    fragment = link.encode(full_scene())
    for at in range(3, len(fragment)):
        other = "A" if fragment[at] != "A" else "B"
        for broken in (fragment[:at], fragment[:at] + other + fragment[at + 1 :]):
            with pytest.raises(InputError, match="cut off or garbled"):
                link.decode(broken)


def test_damage_behind_a_sound_checksum_is_refused_or_gives_a_sound_scene():
    layout, cells = packing.pack(full_scene().grid)
    headers = [{"map": wrong} for wrong in with_each_value_wrong(layout)]
    payloads = [zlib.compress(json.dumps(header).encode(), wbits=-15) + cells for header in headers]
    payloads += damaged(base64.urlsafe_b64decode(link.encode(full_scene())[3:-8] + "=="), 300)
    opened = []
    for payload in payloads:
        with suppress(InputError):
            opened.append(link.decode(sealed(payload)))
    assert 0 < len(opened) < len(payloads) / 2
    for scene in opened:
        assert contents(link.decode(link.encode(scene))) == contents(scene)


@pytest.mark.parametrize(
    ("text", "message"),
    [("v4.abc", "version 4.*newer"), ("https://example.org/", "holds no scene"), ("", "no scene")],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        link.decode(text)


def test_the_callers_limit_holds():
    with pytest.raises(InputError, match="limit is 8 × 8"):
        link.decode(link.encode(Scene(Grid(9, 1))), max_side=8)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"options": {"heuristic": max}}, "code is never saved"),
        ({"goal": (9, 9)}, "outside the map"),
        ({"options": {"blocked": [(0, 0)]}}, "field of the scene"),
    ],
)
def test_what_could_not_be_opened_is_not_written(settings, message):
    with pytest.raises(InputError, match=message):
        link.encode(Scene(Grid(2, 2), **settings))
