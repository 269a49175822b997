"""Editing a grid's fences, heights, portals and terrains, and what an interrupt leaves behind."""

import copy
import math
import pickle
import sys
from itertools import count

import numpy as np
import pytest

from pathcore import Fence, Grid, InputError, MovementType, Portal
from pathcore.world.graph import GridGraph
from pathcore.world.graph_source import graph_for
from pathcore.world.movement import movement_rule
from tests.ruled_maps import ruled_map
from tests.world.test_graph import steps_of


def contents(grid):
    arrays = grid.kinds, grid.costs, grid.heights
    return [array.tolist() for array in arrays], grid.terrains, grid.fences, grid.portals


def test_fences_add_up_and_come_down():
    grid = Grid(3, 2)
    grid.add_fence((1, 0), (0, 0), one_way=True)
    assert grid.fences == [Fence((1, 0), (0, 0), one_way=True)]
    assert (grid.is_fenced((1, 0), (0, 0)), grid.is_fenced((0, 0), (1, 0))) == (True, False)
    grid.add_fence((0, 0), (1, 0), one_way=True)
    assert grid.fences == [Fence((0, 0), (1, 0))]
    version = grid.version
    grid.add_fence((0, 0), (1, 0))
    assert grid.version == version
    grid.remove_fence((1, 0), (0, 0))
    assert not grid.has_step_rules


def test_portals_are_listed_once_and_removed_by_either_end():
    grid = Grid(5, 1)
    grid.set_portals([((4, 0), (0, 0)), ((3, 0), (1, 0), 2, True)])
    assert grid.portals == [Portal((0, 0), (4, 0)), Portal((3, 0), (1, 0), 2, one_way=True)]
    grid.remove_portal((1, 0))
    grid.remove_portal((0, 0), (4, 0))
    assert not grid.has_step_rules


@pytest.mark.parametrize("seed", range(15))
def test_every_kind_of_copy_carries_the_rules(seed):
    grid = ruled_map(seed).grid
    width, height = grid.width, grid.height
    overwritten, rebuilt = (Grid.from_costs(grid.costs, grid.tiling) for _ in range(2))
    overwritten.add_portal((0, 0), (1, 1), 123)
    overwritten.copy_from(grid)
    rebuilt.set_fences(grid.fence_masks if seed % 2 else grid.fences)
    rebuilt.set_heights(grid.heights)
    rebuilt.set_portals(grid.portals)
    regrown = grid.resized(width + 2, height + 1).resized(width, height)
    before = contents(grid)
    copies = copy.copy(grid), copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))
    for other in (*copies, overwritten, regrown, rebuilt):
        assert contents(other)[1:] == before[1:]
        assert (other.heights == grid.heights).all()
        other.set_height((0, 0), 77)
        other.add_fence((0, 0), (1, 0))
    assert contents(grid) == before
    cropped = grid.resized(width - 1, height)
    for kept, whole in ((cropped.fences, grid.fences), (cropped.portals, grid.portals)):
        assert kept == [rule for rule in whole if max(rule.a[0], rule.b[0]) < width - 1]


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (lambda grid: grid.add_fence((0, 0), (1, 1)), "no-shared-side"),
        (lambda grid: grid.add_fence((2, 0), (3, 0)), "outside-map"),
        (lambda grid: grid.set_fences([((0, 0), (1, 0)), ((0, 0), (2, 0))]), "no-shared-side"),
        (lambda grid: grid.set_fences(np.ones((2, 3), int)), "bad-fence-mask"),
        (lambda grid: grid.set_fences([1, 2]), "bad-rows"),
        (lambda grid: grid.add_portal((0, 0), (0, 0)), "portal-to-itself"),
        (lambda grid: grid.add_portal((0, 0), (2, 0), 0), "bad-portal-cost"),
        (lambda grid: grid.add_portal((0, 0), (2, 0), -1), "bad-number"),
        (lambda grid: grid.set_heights(np.ones((3, 2))), "wrong-shape"),
        (lambda grid: grid.set_heights([[1, 1, 1], [1, math.nan, 1]]), "bad-height"),
        (
            lambda grid: grid.set_heights(np.ma.masked_equal(np.eye(2, 3, dtype=int), 1)),
            "bad-height",
        ),
        (lambda grid: grid.set_heights([[1], [1, 2]]), "bad-heights"),
        (lambda grid: grid.paint(np.where(np.eye(2, 3)), "wall"), "rows-and-columns"),
        (lambda grid: grid.add_portal((0, 0), (1, 1), True), "bad-number"),
        (lambda grid: grid.add_fence((0, 0), (1, 0), "no"), "bad-one-way"),
        (lambda grid: grid.paint((0.5, 0), "wall"), "not-a-cell"),
        (lambda grid: grid.cells(np.ones((3, 2), bool)), "wrong-shape"),
        (lambda grid: grid.remove_terrain("swamp"), "built-in-terrain"),
        (lambda _: movement_rule("square", diagonal_cost=0.5), "bad-number"),
        (lambda _: movement_rule("flat-odd", diagonal_cost=1), "squares-only"),
        (lambda _: MovementType("goat", climb=-1), "bad-number"),
    ],
)
def test_bad_input_changes_nothing(edit, code):
    grid = Grid(3, 2)
    with pytest.raises(InputError) as refused:
        edit(grid)
    assert (refused.value.code, contents(grid)) == (code, contents(Grid(3, 2)))


def test_whole_floats_and_masks_are_cells():
    grid = Grid(2, 2)
    assert grid.cells((1.0, np.float32(0))) == grid.cells(np.array([[1.0, 0.0]])) == [(1, 0)]
    assert grid.cells([[False, True], [False, False]]) == [(1, 0)]


def test_a_terrain_of_your_own_is_renamed_and_removed():
    grid = Grid(2, 1)
    for x, name in enumerate(("lava", "ice")):
        grid.add_terrain(name, 5 + x)
        grid.paint((x, 0), name)
    grid.rename_terrain("ice", "snow")
    with pytest.raises(InputError, match="already"):
        grid.rename_terrain("snow", "lava")
    grid.remove_terrain("lava", "swamp")
    assert [grid.terrain_at((x, 0)) for x in range(2)] == ["swamp", "snow"]
    assert grid.costs.tolist() == [[3, 6]]


def test_text_is_read_back_with_a_legend():
    grid = Grid.from_text("~.3")
    grid.set_cost("swamp", 4)
    grid.add_terrain("forest", 2, "F", opaque=True)
    grid.paint((1, 0), "forest")
    assert contents(Grid.from_text(grid.to_text(), legend=grid.terrains)) == contents(grid)
    assert Grid.from_text("XxG", legend={"X": "wall", "x": "~", "G": 7}).to_text() == "#~7"


def test_spaces_are_the_floor_where_nothing_else_can_be_meant():
    assert Grid.from_text("  ##\n#S #\n#").to_text() == "..##\n#..#\n#..."
    assert Grid.from_text("\n    ####\n    #  #\n    ").to_text() == "####\n#..#"
    assert Grid.from_text("#. #", legend={" ": "wall"}).to_text() == "#.##"
    for doubtful in ("#. #", "1 2 3\n4 # 6"):
        with pytest.raises(InputError, match="legend"):
            Grid.from_text(doubtful)


def is_interrupted(action, lines):
    """Run `action`, raising KeyboardInterrupt once it has run this many lines of pathcore.world."""
    left = iter(range(lines, -1, -1))

    def trace(frame, event, _):
        if event == "line" and not next(left):
            raise KeyboardInterrupt
        return trace if frame.f_globals["__name__"] in STATEFUL else None

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(previous)
    return False


STATEFUL = [f"pathcore.world.{name}" for name in ("grid", "graph", "graph_source")]


@pytest.mark.parametrize(
    "edit",
    [
        lambda grid: grid.paint((1, 1), "wall"),
        lambda grid: grid.paint([(0, 1), (1, 0)], "road"),
        lambda grid: grid.set_cost("swamp", 0),
        lambda grid: grid.add_fence((0, 0), (1, 0), one_way=True),
        lambda grid: grid.set_height((1, 1), 2),
        lambda grid: grid.add_portal((0, 0), (2, 1)),
    ],
)
def test_an_interrupt_at_any_line_leaves_the_graph_sound(edit):
    rule = movement_rule("square", climb=1, uphill_cost=1)
    for lines in count():
        grid = Grid.from_text("..~\n...")
        graph = graph_for(grid, rule)
        first, before = graph, steps_of(graph)
        interrupted = is_interrupted(lambda grid=grid: (edit(grid), graph_for(grid, rule)), lines)
        assert grid.costs.tolist() == [[grid.terrains[k].cost for k in row] for row in grid.kinds]
        graph, fresh = graph_for(grid, rule), GridGraph(grid, rule)
        assert steps_of(graph) == steps_of(graph, backward=True) == steps_of(fresh)
        assert (graph.cheapest, graph.is_uniform) == (fresh.cheapest, fresh.is_uniform)
        assert steps_of(first) == before
        if not interrupted:
            break
    assert lines > 30
    assert steps_of(graph) != before
