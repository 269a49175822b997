"""Scenes for round trips, and damage for files."""

import math
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from pathcore import ALGORITHMS, Graph, Grid, InputError, MovementType
from pathcore.formats import graph_text
from pathcore.formats.placement import Placement
from pathcore.formats.scene import Pane, Scene
from pathcore.tactics.units import Guard, Unit
from pathcore.world.rules import TILINGS
from pathcore.world.terrain import FLIER
from tests.maps import cells_of

SAMPLES = Path(__file__).parent / "samples"
BOAT = MovementType("boat", {"water": 1, "swamp": 2.5}, default=0)
GOAT = MovementType("goat", climb=3, drop=4, uphill_cost=0.25, flies=True)


def version_1_scene():
    """Every field of version 1 away from its default, as its frozen samples hold it."""
    grid = Grid.from_text(".=^~w#\n.37...\n......\n......", "flat-even")
    grid.set_cost("swamp", 4.5)
    grid.set_cost("mountain", 0)
    grid.add_terrain("forêt", 1.75, "f")
    grid.add_terrain("lava", 0, "L", solid=True)
    grid.paint((0, 2), "forêt")
    grid.paint((1, 2), "lava")
    grid.paint((2, 2), math.pi)
    return Scene(
        grid,
        start=(0, 1),
        goal=(5, 3),
        algorithm="astar",
        options={"heuristic": "zero", "weight": 1.5, "closest": True, "movement": BOAT},
        title='Île "one" <b>',
        more_goals=[(4, 3)],
        waypoints=[(3, 1), (3, 3)],
        blocked=[(4, 1)],
        extra_costs={(4, 2): 0.25, (5, 2): math.inf},
        units=[Unit((0, 3)), Unit((1, 3), "enemy", 7.5, BOAT), Unit((2, 3), movement=FLIER)],
        guards=[Guard((5, 1), 135.0, 60.0, 3.5)],
        seen_cost=2.0,
        mode="compare",
        view="quarter",
        panes=[Pane("bfs"), Pane("hpa", {"cluster_size": 8, "movement": "flier"})],
        show_field=True,
        fog=True,
        lesson="swamp",
        step=12,
    )


def version_2_scene():
    scene = version_1_scene()
    scene.caption = "Why not <i>east</i>?\nTry it."
    scene.placement = Placement("flat-even", 12, 14.5, -32, 0.5)
    scene.options |= {"climb": 1.0, "drop": 2.5, "uphill_cost": 0.5, "within": 1, "in_sight": True}
    scene.panes.append(Pane("auto", {"diagonal_cost": 1.0, "smooth": True, "radius": 0.25}))
    grid = scene.grid
    grid.set_opaque("forêt")
    grid.set_opaque("wall", False)
    grid.set_height([(0, 2), (0, 3)], 2)
    grid.set_height((5, 3), -0.5)
    grid.add_fence((3, 2), (3, 3))
    grid.add_fence((4, 3), (4, 2), one_way=True)
    grid.add_portal((0, 0), (5, 3), 2.5)
    grid.add_portal((3, 3), (1, 1), one_way=True)
    scene.units.append(Unit((3, 2), movement=GOAT, attack=(2, 3)))
    return scene


def full_scene():
    """Every field away from its default, as the frozen samples of version 3 hold it."""
    scene = version_2_scene()
    scene.options |= {"ties": "name", "revisit": "never"}
    scene.show_axes = scene.show_tree = scene.predict = True
    return scene


def graph_scene():
    text = """# Question 2
start S
goal G "Old Mill"
S -> A 1  # one way
A -- "Old Mill" 2.5
A -> G
this line is a mistake
Île
h A 0.5
at A 120 -40
"""
    return replace(
        graph_text.read_despite_mistakes(text),
        algorithm="iterative-deepening",
        options={"depth_limit": 3, "ties": "first"},
        title="Exam",
        caption="Which goal?",
        mode="compare",
        panes=[Pane("astar", {"revisit": "always"})],
        show_tree=True,
        predict=True,
        lesson="admissible",
        step=2,
    )


def contents(scene):
    """All that a scene holds but its notes, in a form that == compares."""
    values = {field.name: getattr(scene, field.name) for field in fields(scene)}
    grid = graph = values.pop("world")
    del values["notes"]
    if isinstance(graph, Graph):
        facts = set(graph.nodes), list(graph.edges.items()), graph.heuristic, graph.given_positions
        return values | {"graph": facts}
    cells = {"kinds": grid.kinds.tolist(), "costs": grid.costs.tolist()}
    rules = {"heights": grid.heights.tolist(), "fences": grid.fences, "portals": grid.portals}
    return values | cells | rules | {"tiling": grid.tiling, "terrains": grid.terrains}


def add_step_rules(grid, random):
    def somewhere():
        return int(random.integers(grid.width)), int(random.integers(grid.height))

    heights = random.normal(size=(grid.height, grid.width))
    grid.set_heights(heights.round(random.choice([0, 9])) * random.integers(2))
    for _ in range(random.integers(12)):
        a, one_way = somewhere(), bool(random.integers(2))
        with suppress(InputError):  # not neighbours, or the same cell
            if random.random() < 0.8:
                grid.add_fence(a, tuple(a + random.integers(-1, 2, 2)), one_way)
            else:
                grid.add_portal(a, somewhere(), random.choice([1, 0.3]), one_way)
    grid.set_opaque("swamp", bool(random.integers(2)))


@st.composite
def grids(draw, max_side=12):
    random = np.random.default_rng(draw(st.integers(0, 2**31 - 1)))
    width, height = random.integers(1, max_side + 1, 2).tolist()
    grid = Grid(width, height, draw(st.sampled_from(("square",) * 4 + TILINGS)))
    for name in draw(st.lists(st.text(min_size=2, max_size=8), max_size=2, unique=True)):
        grid.add_terrain(f"x{name}y", random.choice([0, 1, 2.5]), solid=bool(random.integers(2)))
    for name in draw(st.lists(st.sampled_from(["ground", "swamp", "wall", "water"]), max_size=1)):
        grid.set_cost(name, random.choice([0, 1, 7.25]))
    brushes = [t.name for t in grid.terrains if t.name != "plain"]
    brushes += ["1", "9", 0, 1e-7, 12.0, 1.234, random.random()]
    for index in random.choice(len(brushes), random.integers(8)):
        grid.paint(random.random((height, width)) < 0.3, brushes[index])
    if draw(st.booleans()):
        add_step_rules(grid, random)
    return grid


@st.composite
def scenes(draw):
    grid = draw(grids())
    cells = cells_of(grid)
    few = st.lists(cells, max_size=2)
    options = st.fixed_dictionaries(
        {},
        optional={
            "diagonals": st.sampled_from(["never", "always"]),
            "weight": st.floats(0, 10),
            "smooth": st.booleans(),
            "movement": st.sampled_from(["flier", FLIER, BOAT, GOAT]),
        },
    )
    return Scene(
        grid,
        draw(cells),
        draw(cells),
        draw(st.sampled_from(list(ALGORITHMS))),
        draw(options),
        title=draw(st.text(min_size=1, max_size=12)),
        more_goals=draw(few),
        blocked=draw(few),
        extra_costs=draw(st.dictionaries(cells, st.floats(0), max_size=2)),
        units=[Unit(cell, budget=draw(st.floats(0, 50))) for cell in draw(few)],
        guards=[Guard(cell, draw(st.floats(-720, 720))) for cell in draw(few)],
        step=draw(st.none() | st.integers(0, 999)),
    )


def damaged(data, count, seed=0):
    """Copies of a file with a part cut out, doubled, or written over."""
    random = np.random.default_rng(seed)
    scraps = [b"-1", b"0", b"1e999", b"nan", b"9" * 30, b'"', b"\n", b"\0", b"\xff", b",", b" "]
    for _ in range(count):
        at = int(random.integers(len(data)))
        to = at + int(random.choice([0, 1, 1, 2, 9, len(data)]))
        scrap = [b"", data[at:to] * 2, random.bytes(1), *scraps][random.integers(len(scraps) + 3)]
        yield data[:at] + scrap + data[to:]


WRONG_VALUES = (None, True, -1, 0, 2.5, 10**400, 1e300, math.nan, "", "x", [], [[]], {}, {"a": 1})


def with_each_value_wrong(value):
    """Copies of a JSON value with one part missing, or replaced by each of the WRONG_VALUES."""
    yield from WRONG_VALUES
    if isinstance(value, dict):
        for key, part in value.items():
            yield {name: other for name, other in value.items() if name != key}
            yield from (value | {key: wrong} for wrong in with_each_value_wrong(part))
    elif isinstance(value, list):
        for i, part in enumerate(value[:6]):
            yield from ([*value[:i], w, *value[i + 1 :]] for w in with_each_value_wrong(part))
