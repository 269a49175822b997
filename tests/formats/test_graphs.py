"""Graphs as text and as tables."""

import random

import pytest

from pathcore import Graph, InputError, MapWarning, Scene, load
from pathcore.formats import graph_text, link
from pathcore.formats.loading import read
from pathcore.formats.stored import scene_json
from pathcore.limits import MAX_GRAPH_LINES
from tests.formats.scenes import contents, graph_scene
from tests.graphs import random_graph
from tests.oracle import shared_file

CLEAN = 'start S\ngoal G\nS -> A 1\nA -- "Old Mill" 2.5\n"Old Mill" -> G\nh A 3\nat A 120 40\n'
EDGES = {("S", "A"): 1, ("A", "Old Mill"): 2.5, ("Old Mill", "A"): 2.5, ("Old Mill", "G"): 1}


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        f"# Question 1\n{CLEAN}# the end".replace("start", "Start").replace(" ", "\t", 4).encode(),
        CLEAN.replace(" -> ", "->").replace(" -- ", "<->").replace('"', "'").encode(),
        CLEAN.replace("->", "→").replace("--", "–").replace('"Old Mill"', "“Old Mill”").encode(),
        CLEAN.replace('"Old Mill"', "Old\\ Mill").encode(),
        f"```text\n{CLEAN}```".encode(),
    ],
)
def test_text_as_people_save_it(data):
    scene = read("exam.txt", data)
    graph = scene.world
    assert (graph.edges, graph.heuristic, graph.given_positions) == (
        EDGES,
        {"A": 3},
        {"A": (120, 40)},
    )
    assert (scene.start, scene.goals, scene.solve().cost) == ("S", ["G"], 4.5)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("A -> Old Mill", "'Mill' should be a number"),
        ("A -> G -1", "0 or more"),
        ("A -> G nan", "should be a number"),
        ("A -> G 2,5", "should be a number"),
        ("A -> O'Hare", "quote is not closed"),
        ("A ->", "write A -> B COST"),
        ("S -> A -> G", "write A -> B COST"),
        ("h a 3", "no node a"),
        ("S -> A 2", "contradicts line 3"),
        ("start A", "contradicts line 1"),
        ("at A 1", "write at NAME X Y"),
        ("S to A", "a line is an edge"),
    ],
)
def test_a_mistake_names_its_line_and_changes_nothing_else(line, why):
    with pytest.raises(InputError, match=f"exam.txt: Line 8: .*{why}"):
        read("exam.txt", (CLEAN + line).encode())
    scene = link.decode(link.encode(graph_text.read_despite_mistakes(CLEAN + line)))
    assert (scene.world.edges, scene.start, scene.graph_text) == (EDGES, "S", f"{CLEAN}{line}\n")


def test_any_name_survives():
    names = [
        "h",
        "at",
        "start",
        "Goal",
        "->",
        "a--b",
        "#1",
        'say "hi"',
        "it's",
        "a\\",
        " x",
        "東京",
        "“",
    ]
    graph = Graph({name: {"h": 1} for name in names[1:]}, dict.fromkeys(names, 2))
    graph.add_node("goal")
    again = graph_text.read(graph_text.write(Scene(graph, "start", "h"))).world
    assert (set(again.nodes), again.edges, again.heuristic) == (
        set(graph.nodes),
        graph.edges,
        graph.heuristic,
    )


def test_names_that_would_merge_are_refused():
    with pytest.raises(InputError, match="name of its own"):
        link.encode(Scene(Graph({1: ["1"]}), 1, "1"))


def test_the_text_follows_any_edits_and_keeps_its_comments():
    for seed in range(150):
        (graph, _), chance = random_graph(seed, 6), random.Random(seed)
        lines = graph_text.write(Scene(graph, graph.nodes[0], graph.nodes[1])).splitlines()
        scene = graph_text.read("\n".join(f"{line} # note {n}" for n, line in enumerate(lines)))
        graph = scene.world
        for _ in range(4):
            a, b = chance.choices(graph.nodes, k=2)
            is_end = a in (scene.start, scene.goal)
            edit, *given = chance.choice(
                [
                    (graph.add_edge, a, b, 7, chance.random() < 0.5),
                    (graph.remove_edge, a, b),
                    (graph.set_h, a, chance.choice([0, 4])),
                    (graph.set_position, a, (1.5, -2)),
                    (graph.add_node, "new"),
                    *[(graph.remove_node, a), (graph.rename_node, a, a + "2")] * (not is_end),
                ]
            )
            edit(*given)
        text = graph_text.write(scene)
        assert contents(graph_text.read(text)) == contents(scene) | {"graph_text": text}, seed
        assert text.count("# note") == len(lines)


def test_a_scene_on_a_graph_is_stored_whole():
    scene = graph_scene()
    assert contents(link.decode(link.encode(scene))) == contents(scene)
    assert contents(scene_json.loads(scene_json.dumps(scene))) == contents(scene)


@pytest.mark.parametrize(
    "text",
    [
        "source,target,minutes\na,b,2.5\nb,a,1\n",
        "Roads of the town\n\nSource;Target;Cost;Lanes\r\na;b;2,5;2\r\n;;;\r\nb;a;1;2\r\na;b;9;1",
        ',from,to,weight\n0,"a","b",2.5\n1,b,a,1\n',
        "source\ttarget\tcost\na\tb\t2.5\nb\ta\t1",
        "source target cost\na b 2.5\nb a 1",
        "| source | target | cost |\n|---|---|---|\n| a | b | 2.5 |\n| b | a | 1 |",
        "Source,Target,Type,Id,Weight\na,b,Undirected,0,2.5\nb,a,Directed,1,1",
    ],
)
def test_tables_as_people_save_them(text):
    assert read("roads.csv", text.encode()).world.edges == {("a", "b"): 2.5, ("b", "a"): 1}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("source,target,km,minutes\na,b,1,2", "km or minutes"),
        ("source,target,cost\na,b,1\na,c,", "Line 3: The cost is ''"),
        ("source,target,cost\na,b,-1", "Line 2: .*0 or more"),
        ("source;target;cost\na;b;1,234", "Line 2: The cost is '1,234'"),
        ("source,target,cost\na,b,2,5", "Line 2 has more cells"),
        ("source,target,cost\n", "no nodes"),
        ("node,x,y\na,1,2", "table of nodes"),
        pytest.param("source,target\n" + "a,b\n" * MAX_GRAPH_LINES, "limit", id="long table"),
        pytest.param("a -> b\n" * (MAX_GRAPH_LINES + 1), "limit", id="long text"),
    ],
)
def test_a_file_that_does_not_settle_the_graph(text, why):
    with pytest.raises(InputError, match=why):
        read("roads.csv", text.encode())


def test_nodes_are_read_from_beside_the_edges(tmp_path):
    (tmp_path / "town-edges.csv").write_text("source,target\na,b")
    (tmp_path / "town-nodes.csv").write_text("id,x,y,h\na,0,1,1\nb,2,3,\nc,4,5,")
    with pytest.warns(MapWarning, match="one way"):
        graph = load(tmp_path / "town-edges.csv").world
    assert (graph.positions, graph.heuristic) == ({"a": (0, 1), "b": (2, 3), "c": (4, 5)}, {"a": 1})


def test_a_map_with_an_arrow_in_its_title_is_still_a_map():
    assert read("a.txt", b"Start -> Goal\nS..#\n...G\n....").grid.width == 4


def test_a_city():
    graph = load(shared_file("data/roads/chicago-edges.csv")).world
    assert (graph.node_count, len(graph.edges), len(graph.given_positions)) == (12982, 39018, 12982)


def test_a_graph_that_names_no_goal_gets_one_that_can_be_reached():
    assert graph_text.read("S -> A\nA -> B\nZ -> S").goal == "B"


@pytest.mark.parametrize(
    ("edges", "nodes", "missing"),
    [
        (b"source node,target node,cost\nA,B,1\n", b"", "source or target"),
        (b"source,target\nA,B\n", b"id,x coord,y\nA,1,2\n", "x"),
    ],
)
def test_a_heading_that_only_resembles_the_right_one_is_refused(edges, nodes, missing):
    with pytest.raises(InputError, match=f"Line 1 .* no column named {missing}\\."):
        read("edges.csv", edges, siblings={"nodes.csv": nodes})


def test_a_map_below_many_blank_lines_is_not_taken_for_a_graph():
    assert read("a.txt", b"\n" * 100_001 + b"S.G").goal == (2, 0)
