import json
import pickle
import re

import pytest

from pathcore import InputError
from pathcore.formats.loading import load
from pathcore.formats.notes import UndecidedError
from tests.formats.fault_table import ASKS, FAULTS, OPENS, REFUSED, check
from tests.formats.tiled_maps import asked


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", OPENS)
def test_it_opens_right(name):
    check(name, load(FAULTS / name))


@pytest.mark.parametrize("name", ASKS)
def test_it_asks_and_each_way_of_answering_opens_it(name):
    with pytest.raises(UndecidedError) as caught:
        load(FAULTS / name)
    error, answer = pickle.loads(pickle.dumps(caught.value)), ASKS[name][0]
    assert (error.code, set(error.fields["undecided"])) == ("undecided", set(answer))
    check(name, load(FAULTS / name, mapping=answer))

    pasted = json.loads(re.search(r"mapping=(\{.*\})", str(error))[1])
    assert pasted == error.fields["mapping"]
    for mapping in (pasted, {"other": "ignore"}):
        assert load(FAULTS / name, mapping=mapping).grid.width == len(ASKS[name][1].split()[0])


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_as_what_it_is(name):
    with pytest.raises(InputError, match=REFUSED[name]):
        load(FAULTS / name)


def test_a_class_is_asked_about_without_its_project():
    assert asked((FAULTS / "class_default.tmx").read_bytes()) == ["class:Terrain@Tiles"]


@pytest.mark.parametrize("key", ["o", "symbol:o"])
def test_a_mapping_may_name_a_symbol_that_this_level_lacks(key):
    scene = load(FAULTS / "no_capsule.lay", mapping={"%": "wall", "P": "start", key: "ground"})
    assert scene.start == (1, 1)


def test_a_route_goes_round_the_fences_of_a_line():
    scene = load(FAULTS / "edge_line.tmx")
    scene.start, scene.goal = (0, 0), (1, 0)
    assert scene.solve(diagonals="never").cost == 5
