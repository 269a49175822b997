"""The maps and queries on which `peers.py` times the libraries."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from pathcore.world.generators import generate
from tests.benchmarks.common import load_map, load_rows, spread

GAME, NOISE, PATCHES, OTHER = "Game and room maps", "Random noise", "Costs 1 to 5", "Other maps"


@dataclass
class Workload:
    name: str
    group: str
    costs: np.ndarray
    pairs: list  # of start and goal, from near to far


def workloads(folder, count):
    """Every map of the folder, then generated ones. Those with mixed costs are marked "1–5"."""
    published = {}
    for file in sorted(folder.glob("*.map"), key=lambda file: file.stat().st_size):
        name = file.stem
        group = NOISE if name.startswith("random") else OTHER if name.startswith("maze") else GAME
        pairs = [(row.start, row.goal) for row in load_rows(folder, name, count)]
        published[name] = Workload(name, group, np.array(load_map(folder, name).costs), pairs)

    def made(name, group, costs):
        return Workload(name, group, costs, pairs_on(costs, count))

    everything = [
        *published.values(),
        made("rooms", GAME, generated("rooms")),
        made("caves", GAME, generated("caves")),
        made("noise 10%", NOISE, noise(0.1)),
        made("noise 30%", NOISE, noise(0.3)),
        *(
            Workload(f"{name} 1–5", PATCHES, with_patches(work.costs), work.pairs)
            for name, work in published.items()
            if name in ("den520d", "AR0011SR", "Aftershock", "16room_000")
        ),
        made("open 1–5", PATCHES, with_patches(np.ones((512, 512)))),
        made("caves 1–5", PATCHES, with_patches(generated("caves"))),
        made("terrain", OTHER, generated("terrain")),
        made("one-cell maze", OTHER, generated("maze")),
    ]
    return sorted(everything, key=lambda work: (GAME, NOISE, PATCHES, OTHER).index(work.group))


def generated(kind, side=512, seed=7):
    return np.array(generate(kind, side, side, seed).costs)


def noise(share, side=512, seed=7):
    return np.where(np.random.default_rng(seed).random((side, side)) < share, math.inf, 1.0)


def swamps(side, seed):
    """Open ground with 40 discs of cost 2, 3 or wall."""
    random, costs = np.random.default_rng(seed), np.ones((side, side))
    ys, xs = np.ogrid[:side, :side]
    for _ in range(40):
        (x, y), radius = random.integers(side, size=2), random.uniform(side / 60, side / 14)
        costs[np.hypot(xs - x, ys - y) <= radius] = random.choice([2, 3, math.inf])
    return costs


def with_patches(costs, seed=7):
    """The same walls, with a cost from 1 to 5 for each 8 × 8 patch."""
    height, width = costs.shape
    patches = np.random.default_rng(seed).integers(1, 6, (height // 8 + 1, width // 8 + 1))
    return costs * patches.repeat(8, axis=0).repeat(8, axis=1)[:height, :width]


def pairs_on(costs, count):
    """Random pairs of cells in the largest component, spread by their distance apart."""
    labels, _ = ndimage.label(np.isfinite(costs))
    cells = np.argwhere(labels == np.bincount(labels[labels > 0]).argmax())[:, ::-1]
    ends = np.random.default_rng(7).choice(cells, (20 * count, 2)).tolist()
    pairs = [(tuple(start), tuple(goal)) for start, goal in ends]
    return spread(sorted(pairs, key=lambda pair: math.dist(*pair)), count)
