"""Times searches of road networks and awkward graphs beside networkx, checking every answer.

python -m tests.benchmarks.roads [EDGES.csv] [--only PART ...]
"""

import argparse
import csv
import math
from functools import partial
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay

from pathcore import Graph, Pathfinder, find_graph_path
from tests.benchmarks.common import check, in_turn, markdown_table, timed
from tests.oracle import SHARED

QUERIES = 30


def read_edges(path):
    """A table of source, target and cost, under a header."""
    roads = nx.DiGraph()
    _, *rows = csv.reader(Path(path).read_text().splitlines())
    roads.add_weighted_edges_from((int(a), int(b), float(cost)) for a, b, cost in rows)
    return roads


def town(count, has_main_roads=True):
    """Streets between random points. Some are one-way, and those along a few lines are quick."""
    random = np.random.default_rng(0)
    points, roads = random.random((count, 2)), nx.DiGraph()
    triangles = Delaunay(points).simplices.tolist()
    sides = {side for corners in triangles for side in combinations(sorted(corners), 2)}
    for a, b in sorted(sides):
        length = math.dist(points[a], points[b])
        is_main = has_main_roads and (points[[a, b]] % 0.125 < 0.008).all(axis=0).any()
        if length < 4 / count**0.5 and (is_main or random.random() < 0.5):
            ways = [(a, b), (b, a)]
            ways = ways if is_main or random.random() < 0.9 else [ways[random.integers(2)]]
            roads.add_edges_from(ways, weight=length / (3 if is_main else 1))
    return roads


def with_costs(graph, costs):
    graph, random = nx.convert_node_labels_to_integers(graph).to_directed(), Random(0)
    nx.set_edge_attributes(graph, {edge: random.choice(costs) for edge in graph.edges}, "weight")
    return graph


def pairs_in(graph):
    random, nodes = Random(0), sorted(max(nx.strongly_connected_components(graph), key=len))
    return [random.sample(nodes, 2) for _ in range(QUERIES)]


def check_routes(graph, pairs, results, optima):
    for pair, result, best in zip(pairs, results, optima, strict=True):
        walked = sum(graph[a][b]["weight"] for a, b in pairwise(result.nodes))
        joins = [result.nodes[0], result.nodes[-1]] == pair
        check(joins and math.isclose(walked, best) and math.isclose(result.cost, best), pair)


def by_auto(name, graph):
    """A row. After it, one edge of the first route is made costly, and the answers are checked."""
    pairs, (reading, ours) = pairs_in(graph), timed(Graph, graph)
    preparing, prepared = timed(Pathfinder(ours.copy()).prepare)
    finds = partial(nx.bidirectional_dijkstra, graph), Pathfinder(ours).find, prepared.find
    times, (theirs, *answers) = in_turn(*((find, pairs) for find in finds))
    for results in answers:
        check_routes(graph, pairs, results, [cost for cost, _ in theirs])

    graph, edge = graph.copy(), answers[1][0].nodes[:2]
    graph.add_edge(*edge, weight=1000)
    prepared.world.add_edge(*edge, 1000)
    optima = [nx.bidirectional_dijkstra(graph, *pair)[0] for pair in pairs[:5]]
    check_routes(graph, pairs[:5], [prepared.find(*pair) for pair in pairs[:5]], optima)
    sizes = f"{len(graph):,}", f"{graph.size():,}"
    return [name, *sizes, *times, times[0] / times[1], times[0] / times[2], reading, preparing]


def auto_table(graphs):
    header = ["A query, ms", "Nodes", "Edges", "networkx", "auto", "Prepared", "Times faster"]
    rows = [by_auto(name, graph) for name, graph in graphs.items()]
    return markdown_table([*header, "Prepared", "Graph()", "prepare()"], rows)


def cities(roads):
    return auto_table({"The city": roads, "A generated town": town(33_000)})


def awkward(_):
    return auto_table(
        {
            "A town with no main roads": town(13_000, has_main_roads=False),
            "A lattice, every cost 1": with_costs(nx.grid_2d_graph(100, 100), [1]),
            "A lattice, half the costs 0": with_costs(nx.grid_2d_graph(100, 100), [0, 1]),
            "Random, sparse": with_costs(nx.gnm_random_graph(10_000, 30_000, 0), range(1, 99)),
            "With hubs": with_costs(nx.barabasi_albert_graph(10_000, 3, 0), range(1, 99)),
            "Complete": with_costs(nx.complete_graph(400), range(1, 999)),
        }
    )


def one_off(roads):
    """`find_graph_path` on networkx's own graph, beside the same algorithm there."""
    pairs, table = pairs_in(roads)[:15], []
    optima = [nx.bidirectional_dijkstra(roads, *pair)[0] for pair in pairs]
    for algorithm, theirs in {
        "astar": nx.astar_path,
        "dijkstra": nx.dijkstra_path,
        "bidirectional": nx.bidirectional_dijkstra,
        "bfs": _breadth_first_path,
    }.items():
        ours = partial(find_graph_path, roads, algorithm=algorithm)
        times, (results, paths) = in_turn((ours, pairs), (partial(theirs, roads), pairs))
        if algorithm == "bfs":
            check([len(result.nodes) for result in results] == list(map(len, paths)), "bfs")
        else:
            check_routes(roads, pairs, results, optima)
        table.append([algorithm, *times, times[0] / times[1]])
    return markdown_table(["A query, ms", "find_graph_path", "networkx", "Ratio"], table)


def _breadth_first_path(graph, start, goal):
    """networkx's `shortest_path` searches from both ends, which is another algorithm."""
    came_from, path = {}, [goal]
    for node, parent in nx.bfs_predecessors(graph, start):
        came_from[node] = parent
        if node == goal:
            break
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


def main():
    parts = {part.__name__.replace("_", "-"): part for part in (cities, awkward, one_off)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("edges", nargs="?", default=SHARED / "data/roads/chicago-edges.csv")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="the parts to run")
    arguments = parser.parse_args()
    roads = read_edges(arguments.edges)
    for part in arguments.only:
        print(parts[part](roads), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
