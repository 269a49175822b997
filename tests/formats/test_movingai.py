import math
from contextlib import nullcontext

import pytest

from pathcore import Grid, InputError, Scene, find_path
from pathcore.formats.readers.movingai import Scenario, check_map, read_map, read_scenarios
from tests.oracle import shared_file

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        MAP.upper(),
        MAP.lower(),
        MAP.strip(),
        "\ufeffMy map\n" + MAP,
        MAP.replace("\n", "\r\n\r\n"),
    ],
)
def test_letters(text):
    assert read_map(text).to_text() == "...#\n##w."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("octile", "octile-corner", "Line 1: type 'octile-corner'"),
        ("OTW.", "OTW", "Line 6 has 3 cells"),
        ("OTW.", "OT?.", "line 6, cell 3"),
        ("OTW.\n", "", "after 1 rows, but the height is 2"),
        ("width 4", "width four", "Line 3"),
        ("width 4", "", "no width"),
        ("width 4", "width 99999", "limit is 4096"),
    ],
)
def test_broken_maps(old, new, message):
    with pytest.raises(InputError, match=message):
        read_map(MAP.replace(old, new))


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("version 1\n3\tmy maps/a 2.map\t9\t8\t1\t2\t3\t4\t2.83\n", (9, 8)),
        ("version 1.0\r\n3 a.map 9 8 1 2 3 4 2.83", (9, 8)),
        ("Title;;\n3;a.map;9;8;1;2;3;4;2,83\n;;;;;;;;\n", (9, 8)),
        ("bucket,map,w,h,x,y,x,y,length\n3,a.map,9,8,1,2,3,4,2.83", (9, 8)),
        ("\n3 a.map 1 2 3 4 2.83\n", (None, None)),
    ],
)
def test_scenario_spellings(text, size):
    assert read_scenarios(text) == [Scenario((1, 2), (3, 4), 2.83, *size, line=2)]


def test_length_0_between_different_cells_is_no_path():
    apart, together = read_scenarios("0 a 1 2 3 4 0\n0 a 1 2 1 2 0")
    assert (apart.length, together.length) == (math.inf, 0)
    assert apart.agrees(math.inf)
    assert not apart.agrees(0)


def test_lengths_are_compared_both_ways():
    scenario = Scenario((0, 0), (1, 1), 2.0)
    assert [scenario.agrees(cost) for cost in (1.99, 1.995, 2.005, 2.01)] == [0, 1, 1, 0]


def test_broken_scenarios():
    with pytest.raises(InputError, match="Line 2 is not a scenario"):
        read_scenarios("version 1\n0 a.map 9 8 1 2 3 4")
    with pytest.raises(InputError, match="for a map of 9 × 8"):
        read_scenarios("0 a.map 9 8 1 2 3 4 5")[0].check(Grid(8, 9))


@pytest.mark.parametrize("name", ["arena", "den312d"])
def test_astar_gives_every_published_length(name):
    grid = read_map(shared_file(f"data/movingai/{name}.map").read_text())
    scenarios = read_scenarios(shared_file(f"data/movingai/{name}.map.scen").read_text())
    assert len(scenarios) > 100
    for scenario in scenarios:
        cost = find_path(grid, scenario.start, scenario.goal, "astar").cost
        assert cost == pytest.approx(scenario.length, abs=0.0051)


@pytest.mark.parametrize(
    ("title", "rows", "was_chosen", "fits"),
    [
        ("cave", "#..", False, True),
        ("Cave (copy 2)", "...", False, True),
        ("field", "...", False, False),
        ("field", "...", True, True),
        ("field", "#..", True, False),
    ],
)
def test_scenarios_are_refused_on_another_map_of_the_same_size(title, rows, was_chosen, fits):
    scenarios = read_scenarios("version 1\n0 maps/cave.map 3 1 0 0 2 0 2")
    with nullcontext() if fits else pytest.raises(InputError, match=r"are for cave\.map"):
        check_map("a.scen", scenarios, Scene(Grid.from_text(rows), title=title), was_chosen)
