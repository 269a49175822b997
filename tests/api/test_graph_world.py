"""The contract on graphs, the rules that exams state, and what `Graph` goes into."""

import math
import pickle
import random
from itertools import pairwise, product
from xml.etree import ElementTree

import networkx as nx
import pytest

from pathcore import (
    ALGORITHMS,
    Graph,
    Grid,
    InputError,
    Pathfinder,
    UnsupportedError,
    check_heuristic,
    compare,
    draw,
    find_graph_path,
    find_path,
)
from pathcore.fast import contraction
from tests.graphs import by_hand, costs_to, random_graph

ON_GRAPHS = [entry for entry in ALGORITHMS.values() if entry.any_graph]
EXAM = {"S": {"A": 1, "B": 4}, "A": {"B": 2, "C": 5, "G": 12}, "B": {"C": 2}, "C": {"G": 3}}
EXAM_H = {"S": 7, "A": 6, "B": 2, "C": 1}  # admissible, and not consistent


def assert_is_a_route(theirs, result, start, goals):
    assert result.nodes[0] == start
    assert result.nodes[-1] in goals
    steps = [theirs[a][b]["weight"] for a, b in pairwise(result.nodes)]
    assert result.cost == pytest.approx(sum(steps))


@pytest.mark.parametrize("entry", ON_GRAPHS, ids=lambda entry: entry.name)
def test_the_contract(entry):
    """Under an h that is admissible and need not be consistent, traced or not, after an edit."""
    for seed in range(120):
        (graph, theirs), chance = random_graph(seed), random.Random(seed)
        start, *goals = chance.choices(
            graph.nodes, k=2 + (seed % 3 == 0 and "within" in entry.options)
        )
        finder = Pathfinder(graph, entry.name).prepare()
        if seed % 2:
            graph.add_edge(start, other := chance.choice(graph.nodes), 0.5)
            theirs.add_edge(start, other, weight=0.5)
        best = costs_to(theirs, goals)
        for node, cost in best.items():
            graph.set_h(node, min(cost, 9) * chance.choice([0, 0.5, 1]))
        result, traced = finder.find(start, goals), finder.find(start, goals, trace=True)
        assert result.found == traced.found == (best[start] < math.inf), seed
        assert len(traced.trace.expansions()) == traced.stats.expanded
        assert not entry.repeatable or (result.nodes, result.stats) == (traced.nodes, traced.stats)
        for each in [result, traced] * result.found:
            assert_is_a_route(theirs, each, start, goals)
            assert not entry.optimal or each.cost == pytest.approx(best[start]), seed
        if result and entry.name in ("bfs", "iterative-deepening"):
            hops = nx.single_source_shortest_path_length(theirs, start)
            assert len(result.nodes) - 1 == min(hops.get(goal, math.inf) for goal in goals)


@pytest.mark.parametrize("most_pairs", [2, 9, contraction.MOST_PAIRS])
@pytest.mark.parametrize("density", [1.2, 3, 25])
def test_a_prepared_graph_stays_exact_whatever_its_core(density, most_pairs, monkeypatch):
    monkeypatch.setattr(contraction, "MOST_PAIRS", most_pairs)
    for seed in range(4):
        graph, theirs = random_graph(seed, 120, density=density)
        finder = Pathfinder(graph).prepare()
        for goal in graph.nodes[:4]:
            for start, cost in costs_to(theirs, [goal]).items():
                result = finder.find(start, goal)
                assert (result.method, result.cost) == (
                    "contraction hierarchy",
                    pytest.approx(cost),
                )
                if result:
                    assert_is_a_route(theirs, result, start, [goal])
                    assert len(set(result.nodes)) == len(result.nodes)


def test_a_graph_that_is_all_core_is_searched_no_further_than_before_it_was_prepared():
    finder = Pathfinder(Graph({a: {b: 1 + a * b % 97 for b in range(60)} for a in range(60)}))
    before = finder.find(58, 59).stats.expanded
    assert finder.prepare().find(58, 59).stats.expanded <= before + 2


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "greedy"])
def test_ties_and_revisits_go_as_by_hand(algorithm):
    rules = list(product(["last", "first", "name"], ["if-cheaper", "never", "always"]))
    for seed, (ties, revisit) in product(range(60), rules):
        (graph, _), chance = random_graph(seed, 7, costs=(1, 1, 2, 3, 6)), random.Random(seed)
        start, goal = graph.nodes[0], graph.nodes[-1]
        for node in graph.nodes[:-1]:
            graph.set_h(node, chance.choice([0, 1, 2, 5]))
        options = {"ties": ties, "revisit": revisit, "max_expansions": 60, "trace": True}
        found = find_path(graph, start, goal, algorithm, **options).trace.expansions()
        assert found == by_hand(graph, start, goal, algorithm, ties, revisit), (seed, ties, revisit)


@pytest.mark.parametrize(
    ("algorithm", "options", "order", "cost"),
    [
        ("astar", {"revisit": "never"}, "SBACG", 9),
        ("astar", {}, "SBABCG", 8),
        ("uniform-cost search", {}, "SABCG", 8),
        ("bfs", {}, "SABCG", 13),
        ("dfs", {"revisit": "always"}, "SABCG", 8),
        ("iterative-deepening", {"revisit": "always"}, "SSABSABCG", 13),
    ],
)
def test_an_exam(algorithm, options, order, cost):
    result = find_path(Graph(EXAM, EXAM_H), "S", "G", algorithm, ties="name", trace=True, **options)
    assert ("".join(result.trace.expansions()), result.cost) == (order, cost)


def test_a_depth_limit_proves_nothing():
    result = find_path(Graph(EXAM), "S", "G", "iterative-deepening", depth_limit=1)
    assert (result.status, "depth limit of 1" in result.reason) == ("gave-up", True)


def test_ties_on_a_grid():
    def first(ties):
        options = {"ties": ties, "diagonals": "never", "trace": True}
        return find_path(Grid(3, 3), (1, 1), (2, 2), "dijkstra", **options).trace.expansions()[1]

    assert [first(ties) for ties in ("first", "last", "name")] == [(1, 0), (0, 1), (0, 1)]


def test_the_table_of_steps():
    graph = Graph({"=S": {"A|B": 1, "C": 4}, "A|B": {"C": 2}}, {"A|B": 2})
    table = find_path(graph, "=S", "C", "astar", trace=True).trace.table()
    assert [(row.expanded, [(each.node, each.f) for each in row.open]) for row in table] == [
        ("=S", [("A|B", 3), ("C", 4)]),
        ("A|B", [("C", 3)]),
        ("C", []),
    ]
    assert table.to_markdown().splitlines()[3] == "| 2 | A\\|B | C (g=3, h=0, f=3) |"
    assert table.to_csv().splitlines()[1].startswith("1,'=S,")


def test_a_heuristic_is_judged_by_the_definitions():
    for seed in range(100):
        (graph, theirs), chance = random_graph(seed, costs=(0, 1, 2, 5)), random.Random(seed)
        goals = graph.nodes[:2]
        h = {node: chance.choice([0, 0, 1, 3]) for node in graph.nodes}
        report, best = check_heuristic(Graph(theirs, h), goals), costs_to(theirs, goals)
        assert set(report.nodes) == {node for node in h if h[node] > best[node]}
        drops = {(a, b) for a, b, cost in theirs.edges(data="weight") if h[a] > cost + h[b]}
        assert set(report.edges) == drops
        assert report.admissible == (not report.nodes)
        assert report.consistent == (not drops and not any(map(h.get, goals)))


def test_questions_that_need_no_route():
    graph, theirs = random_graph(5)
    finder = pickle.loads(pickle.dumps(Pathfinder(graph).prepare()))
    table = finder.costs(graph.nodes, graph.nodes)
    for column, goal in enumerate(graph.nodes):
        best = costs_to(theirs, [goal])
        assert table[:, column].tolist() == pytest.approx([best[node] for node in graph.nodes])
        assert [finder.reachable(n, goal) for n in best] == [c < math.inf for c in best.values()]


def test_a_sliced_search_is_true_of_a_graph_that_was_edited_meanwhile():
    graph = Graph({n: [n + 1] for n in range(3000)})
    search = Pathfinder(graph, "dijkstra").search(0, 3000)
    assert not search.advance(seconds=0)
    graph.remove_edge(1, 2)
    graph.add_edge(0, 2999, 7)
    while not search.advance():
        pass
    assert (search.result.nodes, search.result.cost) == ([0, 2999, 3000], 8)


def test_compare():
    rows = compare(Graph(EXAM, EXAM_H), "S", "G", ["bfs", "astar", "jps"])
    assert [(row.status, row.gap_percent) for row in rows] == [
        ("found", 62.5),
        ("found", 0),
        ("refused", None),
    ]


@pytest.mark.parametrize("options", [{"smooth": True}, {"heuristic": "octile"}, {"size": 2}])
def test_what_means_nothing_on_a_graph_is_refused(options):
    with pytest.raises(UnsupportedError, match="maps of cells"):
        find_path(Graph(EXAM), "S", "G", "astar", **options)


def test_costs_are_never_guessed():
    roads = nx.Graph([("a", "b", {"minutes": 5}), ("b", "c", {"minutes": 5})])
    for search in Graph, lambda *given, **named: find_graph_path(*given, "a", "c", **named):
        with pytest.raises(InputError, match="has no 'weight'"):
            search(roads)
    assert find_path(Graph(roads, cost_attribute="minutes"), "a", "c").cost == 10
    assert find_graph_path(roads, "a", "c", cost_attribute=None).cost == 2
    roads["a"]["b"]["minutes"] = None
    assert not find_graph_path(roads, "a", "c", cost_attribute="minutes")


def texts_in(picture):
    return [each.text for each in ElementTree.fromstring(str(picture)).iterfind(".//{*}text")]


def test_a_picture_has_the_names_the_costs_and_the_numbers_of_its_step():
    graph = Graph(EXAM | {"<b>": {"S": 0.25}}, EXAM_H)
    result = find_path(graph, "S", "G", "astar", trace=True)
    assert {"<b>", "0.25", "12", "8+0=8"} <= set(texts_in(draw(graph, result)))
    assert {"4+2=6", "h=1"} <= set(texts_in(draw(graph, result, step=1)))
    assert draw(graph, result, animate=True).to_gif() != draw(graph, result).to_gif()


def test_the_tree_of_a_search_that_has_no_world():
    result = find_graph_path(lambda n: [n + 1, 2 * n], 1, 6, algorithm="bfs", trace=True)
    texts = texts_in(draw(result, tree=True, label="n{}".format))
    assert sorted(text for text in texts if text[0] == "n") == [
        "n1",
        "n2",
        "n3",
        "n4",
        "n5",
        "n6",
        "n8",
    ]
    with pytest.raises(InputError, match="limit of 3,000"):
        draw(find_path(Grid(70, 70), (0, 0), (69, 69), "bfs", trace=True), tree=True)


def test_a_still_picture_of_a_small_map_keeps_its_numbers_and_can_show_its_axes():
    grid = Grid(3, 1)
    result = find_path(grid, (0, 0), (2, 0), "astar", trace=True)
    assert texts_in(draw(grid, result)) == list("222012210")
    assert texts_in(draw(grid, axes=True)) == list("0120")


def test_a_layout_keeps_nodes_apart_and_given_positions_where_they_are():
    for seed in range(30):
        graph, _ = random_graph(seed, 14)
        if seed % 2:
            graph.set_position(graph.nodes[0], (5, -7))
            assert graph.positions[graph.nodes[0]] == (5, -7)
        spots = list(graph.positions.values())
        assert min(math.dist(a, b) for a in spots for b in spots if a is not b) > 30, seed
