import math
from itertools import pairwise

import numpy as np
import pytest

from pathcore import InputError
from pathcore.api.graphs import find_graph_path
from tests import oracle


@pytest.mark.parametrize("seed", range(30))
def test_cheapest_route_with_any_estimate_that_is_not_too_high(seed):
    random, count = np.random.default_rng(seed), 25
    graph = {node: {} for node in range(count)}
    for tail, head, cost in random.integers(0, count, (70, 3)).tolist():
        graph[tail][head] = cost / 4
    backward = [(head, tail, cost) for tail in graph for head, cost in graph[tail].items()]
    to_goal = oracle.bellman_ford(backward, count, 1)
    inconsistent = np.minimum(to_goal, 99) * random.random(count)
    for result in (
        find_graph_path(graph, 0, 1),
        find_graph_path(lambda node: graph[node].items(), 0, 1, inconsistent.__getitem__),
    ):
        assert result.cost == to_goal[0]
        assert result.status == ("found" if to_goal[0] < math.inf else "unreachable")
        if result.found:
            assert (result.nodes[0], result.nodes[-1]) == (0, 1)
            assert sum(graph[a][b] for a, b in pairwise(result.nodes)) == result.cost


def test_nodes_need_only_be_hashable():
    a, b, c = object(), None, frozenset()
    graph = {a: [(b, 1), (c, 1)], b: [("end", 1)], c: [("end", 2)]}
    assert find_graph_path(graph, a, "end").nodes == [a, b, "end"]
    assert find_graph_path(graph, "end", a).status == "unreachable"
    assert find_graph_path(graph, a, a).nodes == [a]
    assert not find_graph_path({1: {2: math.inf}}, 1, 2).found


def test_an_endless_graph_stops_at_the_budget():
    result = find_graph_path(lambda n: {n + 1: 1}, 0, -1, max_expansions=50)
    assert (result.status, result.stats.expanded) == ("gave-up", 50)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"a": {"b": -1}}, "a", "b"), "costs of 0 or more"),
        (({"a": {"b": math.nan}}, "a", "b"), "costs of 0 or more"),
        (({"a": {"b": {"length": 1}}}, "a", "b"), "has no 'weight'"),
        (({"a": "b"}, "a", "b"), "pairs"),
        ((lambda node: None, "a", "b"), "pairs"),
        (({"a": {"b": 1}}, "a", "B"), "'B' is not in the graph"),
        (({"a": {"b": 1}}, "A", "b"), "'A' is not in the graph"),
        (({"a": {"b": 1}}, ["a"], "b"), "hashable"),
        (([("a", "b", 1)], "a", "b"), "The graph is a list"),
        (({"a": {"b": 1}}, "a", "b", {"a": 0}), "function"),
        (({"a": {"b": 1}}, "a", "b", lambda node: math.nan), "finite"),
        (({"a": {"b": 1}}, "a", "b", None, -1), "max_expansions"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        find_graph_path(*arguments)


ROADS = {"a": {"b": 1, "d": 9}, "b": {"c": 1}, "c": {"d": 1}, "d": {}}


@pytest.mark.parametrize(
    ("algorithm", "cost"),
    {
        "astar": 3,
        "dijkstra": 3,
        "bidirectional": 3,
        "ida": 3,
        "bfs": 9,
        "dfs": 9,
        "greedy": 9,
    }.items(),
)
def test_any_algorithm_that_needs_no_geometry(algorithm, cost):
    result = find_graph_path(ROADS, "a", "d", algorithm=algorithm, trace=True)
    assert (result.cost, result.trace.expansions()[0]) == (cost, "a")
    assert len(result.trace.expansions()) == result.stats.expanded
    assert not find_graph_path(ROADS, "d", "a", algorithm=algorithm)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"algorithm": "jps"}, "grids-only"),
        ({"algorithm": "bfs", "heuristic": len}, "option-unsupported"),
        ({"algorithm": lambda problem: ["a", "c", "d"]}, "illegal-route"),
    ],
)
def test_what_a_graph_search_refuses(options, code):
    with pytest.raises(InputError) as raised:
        find_graph_path(ROADS, "a", "d", **options)
    assert raised.value.code == code


def test_several_goals_or_a_goal_test():
    for goal in (["d", "c"], {"c", "d"}, lambda node: node > "b"):
        assert find_graph_path(ROADS, "a", goal).nodes == ["a", "b", "c"]
    for goal in ({"c": 5, "d": 0}, ["c", "typo"], []):
        with pytest.raises(InputError):
            find_graph_path(ROADS, "a", goal)


def test_bare_neighbours_cost_one_even_if_they_look_like_pairs():
    line = {(0, 0): [(0, 1)], (0, 1): [(0, 2), (0, 0)]}
    assert find_graph_path(line, (0, 0), (0, 2)).cost == 2
    assert find_graph_path(lambda c: [(c[0] + 1, c[1]), (c[0], c[1] + 1)], (0, 0), (2, 3)).cost == 5
    assert find_graph_path(lambda c: [((c[0] + 1, c[1]), 2)], (0, 0), (2, 0)).cost == 4
    assert find_graph_path({"a": ["b"], "b": {"c"}}, "a", "c").cost == 2
    for edges in ({0: [], (0, 1): [], "a": [(0, 1)]}, {"a": [("b", "north", 1)]}):
        with pytest.raises(InputError, match="An edge from 'a'"):
            find_graph_path(edges, "a", "b")


@pytest.mark.parametrize("kind", ["Graph", "DiGraph", "MultiDiGraph"])
def test_networkx_graphs(kind):
    networkx = pytest.importorskip("networkx")
    graph = getattr(networkx, kind)()
    edges = np.random.default_rng(1).integers(0, 12, (40, 3)).tolist()
    graph.add_weighted_edges_from(edges, "length")
    for goal, cost in networkx.shortest_path_length(graph, 0, weight="length").items():
        assert find_graph_path(graph, 0, goal, cost_attribute="length").cost == cost
    for arguments in ((99, 0, "length"), (0, goal, "lenght")):
        with pytest.raises(InputError, match=r"not in the graph|has no 'lenght'"):
            find_graph_path(graph, *arguments[:2], cost_attribute=arguments[2])


def test_edges_with_attributes():
    assert find_graph_path({"a": {"b": {"weight": 3}}, "b": {"c": {}}}, "a", "c").cost == 4
