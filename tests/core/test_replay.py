"""A trace tells truly what is in the queue, and so what is expanded next."""

import pytest

from pathcore import ALGORITHMS, Event, Pathfinder, generate
from pathcore.core.events import BACKWARD


def assert_next_up_is_expanded(result, order):
    queues, checked = ({}, {}), 0
    for place, event in enumerate(result.trace.events.tolist()):
        kind, node, _, g, _, f, heading, *_ = event
        queue, key = queues[kind >= BACKWARD], (node, heading)
        match kind % BACKWARD:
            case Event.GENERATE | Event.RELAX:
                tie = g if result.algorithm == "dstar-lite" else 0  # the second part of its key
                queue[key] = {"lowest f": (f, tie, -place), "oldest": place, "newest": -place}[
                    order
                ]
            case Event.PHASE:
                queue.clear()
            case Event.DROP:
                del queue[key]
            case Event.EXPAND:
                assert min(queue, key=queue.get) == key
                del queue[key]
                checked += 1
    assert checked == result.stats.expanded > 0


WITH_A_QUEUE = [a for a in ALGORITHMS.values() if a.textbook and a.queue != "none"]


@pytest.mark.parametrize("entry", WITH_A_QUEUE, ids=lambda entry: entry.name)
def test_next_up(entry):
    grid = generate("terrain", 20, 14, seed=3)
    grid.paint([(0, 0), (1, 1), (19, 13)], "ground")
    for option, value in {"trace": True, "turn_cost": 1, "weight": 2}.items():
        if option in entry.options:
            finder = Pathfinder(grid.copy(), entry, **{"trace": True, option: value})
            result = finder.find((0, 0), (19, 13))
            assert_next_up_is_expanded(result, entry.queue)
            finder.grid.paint(result.cells[5], "wall")
            assert_next_up_is_expanded(finder.find((1, 1), (19, 13)), entry.queue)
