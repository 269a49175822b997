"""Seeded map generators. The same name, size and seed always give the same map."""

from collections.abc import Callable
from numbers import Integral
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.world.grid import Grid
from pathcore.world.terrain import GROUND, MOUNTAIN, ROAD, SWAMP, WALL, WATER

Kinds = NDArray[np.uint8]


def maze(kinds: Kinds, random: Random) -> None:
    """One-cell corridors with exactly one route between any two places."""
    height, width = kinds.shape
    kinds[:] = WALL
    trail = [(min(1, width - 1), min(1, height - 1))]
    carved = kinds.reshape(-1).data
    carved[trail[0][1] * width + trail[0][0]] = GROUND
    while trail:
        x, y = trail[-1]
        ways = [
            (to_x, to_y)
            for to_x, to_y in ((x + 2, y), (x, y + 2), (x - 2, y), (x, y - 2))
            if 0 < to_x < width and 0 < to_y < height and carved[to_y * width + to_x] == WALL
        ]
        if ways:
            to_x, to_y = random.choice(ways)
            carved[(y + to_y) // 2 * width + (x + to_x) // 2] = GROUND
            carved[to_y * width + to_x] = GROUND
            trail.append((to_x, to_y))
        else:
            trail.pop()


def rooms(kinds: Kinds, random: Random) -> None:
    """Rooms of many sizes, split by walls that each have a door or two."""
    smallest = max(3, min(kinds.shape) // 32)
    # Walls stand on odd lines and doors on even ones, so a later wall never blocks a door.
    spaces: list[Kinds] = [kinds]
    while spaces:
        space = spaces.pop()
        if space.shape[0] > space.shape[1]:
            space = space.T
        depth, length = space.shape
        lines = range(smallest | 1, length - smallest, 2)
        if lines and (length > 4 * smallest or random.random() < 0.3):
            line = random.choice(lines)
            space[:, line] = WALL
            for _ in range(1 + depth // (4 * smallest)):
                space[random.randrange(0, depth, 2), line] = GROUND
            spaces += [space[:, :line], space[:, line + 1 :]]


def caves(kinds: Kinds, random: Random) -> None:
    """Noise, smoothed by letting each cell follow the majority around it."""
    height, width = kinds.shape
    rock = _noise(kinds.shape, random) < 0.43
    for _ in range(4):
        framed = np.pad(rock, 1, constant_values=True).view(np.uint8)
        around = sum(framed[y : y + height, x : x + width] for y in range(3) for x in range(3))
        rock = np.asarray(around >= 5)
    kinds[rock] = WALL


def scatter(kinds: Kinds, random: Random) -> None:
    """Single walls on a quarter of the cells."""
    kinds[_noise(kinds.shape, random) < 0.25] = WALL


def terrain(kinds: Kinds, random: Random) -> None:
    """Lakes ringed by swamp, mountains with rocky peaks, and winding roads."""
    land = _hills(kinds.shape, random)
    lake, shore, slope, peak = np.quantile(land, [0.11, 0.25, 0.76, 0.93])
    kinds[land < shore] = SWAMP
    kinds[land < lake] = WATER
    kinds[land > slope] = MOUNTAIN
    kinds[land > peak] = WALL

    # Roads follow one contour of a second, smoother landscape.
    other = _hills(kinds.shape, random, octaves=1)
    high = np.pad(other > np.median(other), ((0, 1), (0, 1)), "edge")
    here = high[:-1, :-1]
    contour = (here != high[1:, :-1]) | (here != high[:-1, 1:]) | (here != high[1:, 1:])
    kinds[contour & (kinds != WALL) & (kinds != WATER)] = ROAD


GENERATORS: dict[str, Callable[[Kinds, Random], None]] = {
    generator.__name__: generator for generator in (terrain, rooms, maze, caves, scatter)
}


def generate(name: str, width: int, height: int, seed: int = 0, tiling: str = "square") -> Grid:
    """A new map from one of the GENERATORS.

    >>> generate("maze", 21, 21, seed=1).terrain_at((1, 1))
    'ground'
    """
    if not isinstance(seed, Integral):
        raise InputError("bad-seed", "The seed is {value:short}. Give a whole number.", value=seed)
    if not isinstance(name, str) or name not in GENERATORS:
        raise InputError(
            "unknown-generator",
            "There is no generator {name:short}. Choose from: {known:list}.",
            name=name,
            known=list(GENERATORS),
        )
    kinds = Grid(width, height, tiling).kinds.copy()
    GENERATORS[name](kinds, Random(int(seed)))
    return Grid.from_kinds(kinds, tiling=tiling)


def _noise(shape: tuple[int, ...], random: Random) -> NDArray[np.floating[Any]]:
    """Numbers from 0 to 1, drawn from Python's generator, which is the same on every platform."""
    drawn = np.frombuffer(random.randbytes(2 * shape[0] * shape[1]), "<u2")
    return np.asarray(drawn.reshape(shape) / np.float32(2**16))


def _hills(shape: tuple[int, ...], random: Random, octaves: int = 3) -> NDArray[np.float64]:
    """Smooth noise: coarse lattices of random heights, each eased up to the map's size."""
    total = np.zeros(shape)
    spacing = max(4.0, 1.7 * max(shape) ** 0.5) * (1.6 if octaves == 1 else 1)
    for octave in range(octaves):
        lattice = _noise(tuple(int(side / spacing) + 2 for side in shape), random)
        for side in shape:
            below, part = np.divmod(np.arange(side) / spacing, 1)
            rows, eased = below.astype(np.intp), (part * part * (3 - 2 * part))[:, None]
            lattice = (lattice[rows] * (1 - eased) + lattice[rows + 1] * eased).T
        total += lattice / 2.3**octave
        spacing /= 2
    return total
