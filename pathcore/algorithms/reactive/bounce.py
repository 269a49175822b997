"""Bounce: step straight at the goal, and when that is blocked, step anywhere at random.

It gets past a pebble and seldom out of a pocket, so by default it gives up after
STEPS_PER_SIDE steps for each cell of the map's width and height.
"""

from random import Random

from pathcore.algorithms.reactive.steps import Walker
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result

STEPS_PER_SIDE = 20


def search(query: Query) -> Slices[Result]:
    walker, random = Walker(query), Random(query.options.seed)
    patience = STEPS_PER_SIDE * (query.graph.width + query.graph.height)
    while walker.here != query.goal:
        legal = [direction for direction in range(8) if walker.can_step(direction)]
        if not legal or query.budget(patience) <= 0:
            return query.gave_up(f"It was still bouncing after {len(walker.path) - 1:,} steps.")
        ahead = walker.headings_to_goal()[0]
        walker.step(ahead if ahead in legal else random.choice(legal))
        if len(walker.path) % SLICE == 0:
            yield
    return query.found(walker.path)
