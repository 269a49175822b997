"""Over every algorithm and every pair of options: what the page shows is what the library does."""

from itertools import combinations

import pytest

from pathcore import ALGORITHMS, Grid, Scene
from pathcore.api.pathfinder import refusals
from pathcore.formats import link
from tests.workbench.bench import Tab

MAP = """
......
.~#...
.~#.#.
..~.#.
......
"""
VALUES = {
    "diagonals": "never",
    "heuristic": "chebyshev",
    "weight": 2.0,
    "order": "clockwise",
    "seed": 3,
    "ties": "name",
    "revisit": "never",
    "depth_limit": 9,
    "cluster_size": 3,
    "levels": 2,
    "spacing": 1,
    "straighten": False,
    "smooth": True,
    "radius": 0.3,
    "closest": True,
    "within": 1,
    "in_sight": True,
    "size": 2,
    "turn_cost": 1.0,
    "movement": "flier",
    "climb": 0.5,
    "drop": 0.5,
    "uphill_cost": 2.0,
    "diagonal_cost": 1.0,
    "max_expansions": 9,
}
NEEDS = {"radius": "smooth", "in_sight": "within"}
NOT_CONTROLS = {"blocked", "extra_costs", "waypoints", "trace"}


def scene_with(entry, names):
    """On as rich a map as the algorithm takes. None if these options do not go together."""
    grid = Grid.from_text(MAP if entry.mixed_costs else MAP.replace("~", "."))
    if "cliffs" in entry.step_rules:
        grid.set_height([(3, 0), (3, 1)], 1)
    names = {*names, *(NEEDS[name] for name in names if name in NEEDS)}
    options = {name: VALUES[name] for name in entry.options if name in names}
    scene = Scene(grid, (0, 0), (4, 0 if "size" in names else 4), entry.name, options)
    return None if entry.name in refusals(grid, 1, options) else scene


def scenes_for(entry):
    """Every pair of its options is set together in one of these. Four to a scene keeps them few."""
    taken = [name for name in entry.options if name not in NOT_CONTROLS]
    pairs = [set(pair) for pair in combinations(taken, 2) if scene_with(entry, pair)]
    yield scene_with(entry, ())
    while pairs:
        group = pairs[0]
        for _ in range(2):
            wider = [group | {name} for name in taken]
            wider.sort(key=lambda names: -sum(pair <= names for pair in pairs))
            group = next(names for names in wider if scene_with(entry, names))
        pairs = [pair for pair in pairs if not pair <= group]
        yield scene_with(entry, group)


def figures(tab):
    shown = tab.session.searches.active
    return shown.result.status, pytest.approx(shown.result.cost), shown.expanded


def assert_next_up_is_expanded_next(tab):
    replay = tab.session.searches.active.replay
    for step in range(min(replay.recording.steps, 12)):
        replay.wind(step)
        head, _ = replay.queue(1)
        replay.wind(step + 1)
        if head and replay.current is not None:
            assert head[0].node == replay.recording.numbering.node(replay.current), (
                tab.scene.options,
                step,
            )


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_page_agrees_with_the_library_before_and_after_a_stroke(name):
    for scene in scenes_for(ALGORITHMS[name]):
        tab = Tab(scene)
        for stroke in (None, (3, 2)):
            if stroke:
                tab.drag(stroke, tool="wall")
            received = link.decode(link.encode(tab.scene)).solve()
            expected = received.status, received.cost, received.stats.expanded
            assert figures(tab) == expected, (scene.options, stroke)
            assert_next_up_is_expanded_next(tab)
