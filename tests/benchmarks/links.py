"""How long links are, and how quickly they are made: python -m tests.benchmarks.links"""

import time

import numpy as np

from pathcore import Grid, generate
from pathcore.formats import link
from pathcore.formats.scene import Scene


def timed(function, argument):
    times = []
    for _ in range(3):
        began = time.process_time()
        value = function(argument)
        times.append(time.process_time() - began)
    return value, 1000 * min(times)


def maps(side):
    random = np.random.default_rng(0)
    yield "Natural terrain", generate("terrain", side, side)
    yield "20% walls at random", Grid.from_costs(random.random((side, side)) > 0.2)
    yield "Six terrains at random", Grid.from_kinds(random.integers(6, size=(side, side)))
    yield "A random float in every cell", Grid.from_costs(random.random((side, side)))


def main():
    print("| Map | Side | Characters | Encode ms | Decode ms |\n|---|--:|--:|--:|--:|")
    for side in (64, 512, 2048):
        for name, grid in maps(side):
            fragment, encoding = timed(link.encode, Scene(grid, goal=(side - 1, side - 1)))
            scene, decoding = timed(link.decode, fragment)
            assert np.array_equal(scene.grid.costs, grid.costs)
            print(f"| {name} | {side} | {len(fragment):,} | {encoding:.1f} | {decoding:.1f} |")


if __name__ == "__main__":
    main()
