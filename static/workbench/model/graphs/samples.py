"""The graphs that Generate offers: those of static/graphs.toml, and random ones."""

import math
from itertools import combinations, product
from random import Random
from string import ascii_uppercase

from pathcore import Graph, Scene
from pathcore.formats.setups import scene_from
from workbench.model.opening import static_table


def graph_names() -> list[str]:
    return [*static_table("graphs.toml"), "random"]


def graph_named(name: str, seed: int = 0) -> Scene:
    return (
        _random_graph(seed) if name == "random" else scene_from(static_table("graphs.toml")[name])
    )


def _random_graph(seed: int) -> Scene:
    """Two nodes are joined if no third lies in the circle between them, so no edges cross.

    No edge costs less than its length, and h is the straight line, so h is consistent.
    """
    random, graph = Random(seed), Graph()
    places = sorted(random.sample(list(product(range(5), range(3))), 11))
    spots = [
        (x * 100 + random.randint(-22, 22), y * 100 + random.randint(-22, 22)) for x, y in places
    ]
    at = dict(zip(["S", *ascii_uppercase.replace("G", "")[:9], "G"], spots, strict=True))
    for a, b in combinations(at, 2):
        length = math.dist(at[a], at[b])
        middle = [sum(pair) / 2 for pair in zip(at[a], at[b], strict=True)]
        if all(math.dist(middle, at[other]) > length / 2 for other in at.keys() - {a, b}):
            graph.add_edge(a, b, math.ceil(length / 30 * random.uniform(1, 1.8)), both_ways=True)
    for node, spot in at.items():
        graph.add_node(node)
        graph.set_position(node, spot)
        graph.set_h(node, math.dist(spot, at["G"]) // 30)
    return Scene(graph, "S", "G", "astar", title=f"Random graph {seed}")
