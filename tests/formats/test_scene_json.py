import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given

import pathcore
from pathcore import Grid, InputError, UnsupportedError
from pathcore.formats.scene import Scene
from pathcore.formats.stored.scene_json import dumps, loads
from tests.formats.scenes import (
    SAMPLES,
    contents,
    full_scene,
    graph_scene,
    scenes,
    version_1_scene,
    version_2_scene,
    with_each_value_wrong,
)


def document(**fields):
    return json.dumps({"format": "pathcore-scene", "version": 1, "map": ["..", ".#"]} | fields)


def test_a_version_1_file_still_opens():
    assert contents(loads((SAMPLES / "v1.json").read_text("utf-8"))) == contents(version_1_scene())


def test_a_version_2_file_still_opens():
    assert contents(loads((SAMPLES / "v2.json").read_text("utf-8"))) == contents(version_2_scene())


def test_version_3_files_still_open():
    for name, scene in ("v3", full_scene()), ("v3-graph", graph_scene()):
        assert contents(loads((SAMPLES / f"{name}.json").read_text("utf-8"))) == contents(scene)


@given(scenes())
def test_round_trip(scene):
    text = dumps(scene)
    json.loads(text, parse_constant=pytest.fail)  # strict JSON has no Infinity
    assert contents(loads(text)) == contents(scene)


def test_defaults_are_left_out():
    assert list(json.loads(dumps(Scene(Grid(2, 2))))) == [
        "format",
        "version",
        "start",
        "goal",
        "map",
    ]


def test_a_file_without_ends_gets_a_distant_pair():
    scene = loads('{"format": "pathcore-scene", "version": 1, "map": ["#...."]}')
    assert {scene.start, scene.goal} == {(1, 0), (4, 0)}


def test_a_scene_opens_with_options_that_its_algorithm_refuses():
    scene = loads(document(algorithm="bfs", options={"weight": 2}))
    with pytest.raises(UnsupportedError):
        scene.solve()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"version": 4}, "version 4.*newer"),
        ({"goal": [2, 0]}, r"goal: .*\(2, 0\) is outside"),
        ({"units": [{"cell": [-1, 0]}]}, "units: cell: .*outside"),
        ({"units": [{}]}, "an object with cell"),
        ({"algorithm": "os.system"}, "algorithm: .*astar"),
        ({"options": {"heuristic": "dx + dy"}}, "options: heuristic"),
        ({"options": {"weight": -1}}, "weight cannot be -1"),
        ({"panes": [{"algorithm": "bfs"}] * 4}, "at most 3"),
        ({"title": "x" * 5000}, "at most 2,000"),
        ({"costs": {"swamp": -1}}, "costs: -1"),
        ({"strat": [0, 0]}, "no field 'strat'"),
        ({"map": ["..", "."]}, "Row 2 has 1 cells"),
        ({"map": ["..", ".?"]}, "map: Line 2, column 2"),
    ],
)
def test_refusals_name_the_field(fields, message):
    with pytest.raises(InputError, match=message):
        loads(document(**fields))


def test_any_wrong_value_is_refused_or_gives_a_scene_that_can_be_saved():
    opened = []
    for wrong in with_each_value_wrong(json.loads(dumps(full_scene()))):
        with suppress(InputError):
            opened.append(loads(json.dumps(wrong)))
    assert opened
    for scene in opened:
        assert contents(loads(dumps(scene))) == contents(scene)


@pytest.mark.parametrize("ending", ["json", "link"])
def test_costs_that_were_stored_below_the_lower_limit_open_at_that_limit(ending):
    sample = Path(__file__).with_name("samples") / f"v2-tiny-costs.{ending}"
    scene = pathcore.load(sample if ending == "json" else sample.read_text().strip())
    assert scene.grid.costs.tolist() == [[1, 1e-300, 1e-300, 1], [1, 1, 1e-300, 1]]
    assert (scene.grid.portals[0].cost, scene.solve().cost) == (1e-300, 1)
