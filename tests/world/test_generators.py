import numpy as np
import pytest

from pathcore import InputError
from pathcore.world.generators import GENERATORS, generate
from tests import oracle


@pytest.mark.parametrize("name", GENERATORS)
def test_a_seed_fixes_the_map(name):
    first, again, other = (generate(name, 41, 30, seed).to_text() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize("size", [(1, 1), (2, 7), (9, 1)])
def test_tiny_maps(name, size):
    grid = generate(name, *size)
    assert (grid.width, grid.height) == size


@pytest.mark.parametrize("name", ["maze", "rooms"])
@pytest.mark.parametrize("seed", range(5))
def test_mazes_and_rooms_are_connected(name, seed):
    costs = generate(name, 37 + seed, 26 + seed, seed).costs
    y, x = np.argwhere(costs < np.inf)[0]
    assert (costs == np.inf).any()
    assert np.array_equal(oracle.costs_from(costs, "never", (x, y)) < np.inf, costs < np.inf)


def test_a_maze_has_no_loops():
    floor = generate("maze", 31, 21, 3).costs < np.inf
    links = (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum()
    assert links == floor.sum() - 1


def test_natural_terrain_has_every_terrain():
    assert set(generate("terrain", 64, 48).to_text()) == set(".=^~w#\n")


def test_unknown_name():
    with pytest.raises(InputError, match="maze"):
        generate("labyrinth", 5, 5)
