"""The numbers that a trace gives the inspector."""

import numpy as np
import pytest

from pathcore import Event, find_path, generate


@pytest.mark.parametrize("name", ["theta", "lazy-theta"])
def test_h_is_the_straight_distance_to_the_goal(name):
    grid, goal = generate("rooms", 31, 21, seed=1), (30, 20)
    trace = find_path(grid, (0, 0), goal, name, trace=True).trace
    queued = trace.events[trace.events["kind"] <= Event.RELAX]
    assert (queued["kind"] == Event.RELAX).any()
    ys, xs = np.divmod(queued["node"], grid.width)
    assert np.allclose(queued["h"], np.hypot(xs - goal[0], ys - goal[1]))
    assert np.allclose(queued["f"], queued["g"] + queued["h"])
