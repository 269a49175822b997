import math

import numpy as np
import pytest

from pathcore import Grid, InputError, MovementType, find_path


def test_text_round_trip_with_every_symbol():
    assert Grid.from_text("\r\n  S=^~ \r\n\r\n  W#7g\r\n").to_text() == ".=^~\nw#7."


def test_default_costs():
    assert Grid.from_text(".=^~w#7").costs.tolist() == [[1, 0.5, 2, 3, math.inf, math.inf, 7]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("..\n...", "Line 2 has 3"), ("..\n.?", "Line 2, column 2"), ("", "at least one cell")],
)
def test_bad_text(text, cause):
    with pytest.raises(InputError, match=cause):
        Grid.from_text(text)


def test_costs_are_copied_and_never_rounded():
    costs = np.random.default_rng(0).random((30, 40)) + 1e-9
    kept = costs.copy()
    grid = Grid.from_costs(costs)
    costs[:] = 5
    assert (grid.width, grid.height) == (40, 30)
    assert np.array_equal(grid.costs, kept)


@pytest.mark.parametrize("costs", [[[1, -1]], [[math.nan]], [1, 2], [[1], [1, 2]], [["wall"]]])
def test_bad_costs(costs):
    with pytest.raises(InputError):
        Grid.from_costs(costs)


def test_limit_comes_before_the_memory():
    with pytest.raises(InputError, match="4096"):
        Grid.from_costs(np.broadcast_to(1, (100_000, 100_000)))


@pytest.mark.parametrize("cell", [(-1, 0), (0, 2), (0.5, 0), "ab", None, (1, 1, 1)])
def test_bad_cells_change_nothing(cell):
    grid = Grid(3, 2)
    with pytest.raises(InputError):
        grid.paint([(0, 0), cell], "wall")
    assert grid.to_text() == "...\n..."


def test_changed_and_added_terrains_reach_the_search():
    grid = Grid.from_text(".~w.")
    assert not find_path(grid, (0, 0), (3, 0)).found
    grid.set_cost("water", 4)
    grid.set_cost("swamp", 10)
    grid.add_terrain("lava", 20)
    grid.paint((3, 0), "lava")
    assert find_path(grid, (0, 0), (3, 0)).cost == 34
    assert grid.to_text() == ".~wl"


def test_a_blocked_plain_cell_stays_blocked_when_walls_are_priced():
    grid = Grid(2, 1)
    grid.set_cost("wall", 5)
    grid.paint((1, 0), 0)
    assert grid.cost_at((1, 0)) == math.inf


def test_movement_types():
    grid = Grid.from_text(".~w#4")
    boat = MovementType("boat", {"water": 0.5, "swamp": 2}, default=0)
    assert grid.costs_for(boat).tolist() == [[math.inf, 2, 0.5, math.inf, math.inf]]
    assert find_path(grid, (0, 0), (2, 0), movement="flier").cost == 2
    assert not find_path(grid, (0, 0), (4, 0), movement="flier").found


def test_arrays_cannot_be_edited_behind_its_back():
    with pytest.raises(ValueError, match="read-only"):
        Grid(2, 2).costs[0, 0] = 3


def test_resizing_keeps_the_top_left():
    assert Grid.from_text("#~\n7w").resized(3, 1).to_text() == "#~."


def test_a_finder_far_behind_the_journal_catches_up():
    grid = Grid(300, 1)
    find_path(grid, (0, 0), (299, 0))
    for x in range(300):
        grid.paint((x, 0), "mountain")
    assert find_path(grid, (0, 0), (299, 0)).cost == 598


@pytest.mark.parametrize(
    "use",
    [
        lambda cost: Grid.from_costs([[1, cost]]),
        lambda cost: Grid(2, 1).paint((0, 0), cost),
        lambda cost: Grid(2, 1).set_cost("road", cost),
        lambda cost: Grid(2, 1).add_portal((0, 0), (1, 0), cost),
        lambda cost: MovementType("skater", default=cost),
    ],
)
def test_a_cost_below_the_lower_limit_is_refused(use):
    use(1e-300)
    with pytest.raises(InputError, match="1e-300"):
        use(1e-320)
