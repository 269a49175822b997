"""Small maps with known answers, each a fault that was reported in some other library."""

import json
import math
from pathlib import Path

import pytest

from pathcore import ALGORITHMS, Grid, Pathfinder, UnsupportedError, find_path, movement_range
from pathcore.api.compatibility import takes_many_goals
from pathcore.formats.readers.movingai import read_map, read_scenarios
from tests.oracle import shared_file

CASES = Path(__file__).with_name("cases.json")


def cases(having):
    found = [c for c in json.loads(CASES.read_text()) if having in c]
    assert found
    return [(case, Grid.from_text("\n".join(case["map"]))) for case in found]


def cost_in(case):
    return pytest.approx(math.inf if case["cost"] is None else case["cost"], abs=1e-6)


@pytest.mark.parametrize("name", [a.name for a in ALGORITHMS.values() if a.optimal])
def test_optimal_algorithms(name):
    algorithm = ALGORITHMS[name]
    for case, grid in cases("cost"):
        options = case.get("options", {})
        able = (
            set(options) <= set(algorithm.options)
            and (takes_many_goals(algorithm) or isinstance(case["goal"][0], int))
            and (algorithm.mixed_costs or set("".join(case["map"])) <= set("SG.#"))
        )
        if not able:
            with pytest.raises(UnsupportedError):
                find_path(grid, case["start"], case["goal"], name, **options)
            continue
        finder = Pathfinder(grid, name, diagonals=case["diagonals"], **options)
        for stage in [case, case, *case.get("edits", ())]:
            if "paint" in stage:
                grid.paint(stage["paint"], stage["terrain"])
            result = finder.find(case["start"], case["goal"])
            assert result.cost == cost_in(stage), case["why"]
        if "ends_at" in case:
            assert (result.status, list(result.cells[-1])) == ("partial", case["ends_at"])


@pytest.mark.parametrize("cluster_size", [2, 4])
def test_hpa(cluster_size):
    for case, grid in cases("cost"):
        if case["why"].startswith("hpa"):
            finder = Pathfinder(grid, "hpa", diagonals=case["diagonals"], cluster_size=cluster_size)
            for stage in [case, *case.get("edits", ())]:
                if "paint" in stage:
                    grid.paint(stage["paint"], stage["terrain"])
                assert finder.find(case["start"], case["goal"]).cost == cost_in(stage), case["why"]


def test_any_angle():
    for case, grid in cases("any_angle_cost"):
        name = "theta" if "theta" in case["why"] else "visibility"
        cost = find_path(grid, case["start"], case["goal"], name).cost
        assert cost == pytest.approx(case["any_angle_cost"], abs=1e-6), case["why"]


def test_ranges():
    for case, grid in cases("range"):
        blue = movement_range(grid, case["start"], case["budget"], case["diagonals"])
        assert blue == {(x, y): cost for x, y, cost in case["range"]}


@pytest.mark.parametrize("name", ["arena", "den312d"])
def test_astar_gives_every_published_length(name):
    finder = Pathfinder(read_map(shared_file(f"data/movingai/{name}.map").read_text()), "astar")
    rows = read_scenarios(shared_file(f"data/movingai/{name}.map.scen").read_text())
    assert len(rows) > 100
    for row in rows:
        assert finder.find(row.start, row.goal).cost == pytest.approx(row.length, abs=0.0051)
