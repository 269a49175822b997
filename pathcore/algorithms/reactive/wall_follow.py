"""Wall following: head for the goal; at an obstacle, keep it on the left until past it.

The walker leaves the wall once it is nearer the goal than where it hit and can step nearer
still. If it comes to the same cell with the same heading twice it is going round in circles,
and gives up.
"""

from pathcore.algorithms.reactive.steps import Walker
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result

RIGHT_ANGLE = 2  # directions are eighths of a turn, clockwise


def search(query: Query) -> Slices[Result]:
    walker = Walker(query)
    hit_distance: int | None = None  # None while in the open
    heading = 0
    traced: set[tuple[int, int]] = set()

    while walker.here != query.goal:
        if query.budget() <= 0:
            return query.gave_up()
        if len(walker.path) % SLICE == 0:
            yield
        wanted = walker.headings_to_goal()
        if hit_distance is not None and walker.distance_left() < hit_distance:
            hit_distance = None

        if hit_distance is None:
            if open_ways := [direction for direction in wanted if walker.can_step(direction)]:
                walker.step(open_ways[0])
                continue
            hit_distance = walker.distance_left()
            heading = (wanted[-1] + RIGHT_ANGLE) % 8  # turn right: the wall is now on the left
            traced.clear()

        # Along a wall it takes straight steps only: left if it can, else ahead, right or back.
        turns = [(heading + turn * RIGHT_ANGLE) % 8 for turn in (-1, 0, 1, 2)]
        ways = [direction for direction in turns if walker.can_step(direction)]
        if not ways or (walker.here, ways[0]) in traced:
            return query.gave_up("It went all the way round an obstacle and found no way on.")
        heading = ways[0]
        traced.add((walker.here, heading))
        walker.step(heading)
    return query.found(walker.path)
