"""Units and graphs in a Python script. test_export.py has its search of a grid."""

import runpy

import pytest

from pathcore import Graph, Grid, Guard, InputError, MovementType, Scene, Unit
from pathcore.formats.export import python_script
from tests.graphs import costs_to, random_graph


def test_the_script_has_the_units_and_their_ranges(tmp_path, capsys):
    goat = MovementType("goat", {"water": 2}, climb=3)
    units = [Unit((0, 0), budget=3, movement=goat, attack=(2, 3)), Unit((5, 0), "enemy", 9)]
    guards = [Guard((3, 0), facing=180)]
    scene = Scene(Grid.from_text(".w...."), mode="tactics", units=units, guards=guards)
    (tmp_path / "route.py").write_text(python_script(scene).text, "utf-8")
    names = runpy.run_path(str(tmp_path / "route.py"))
    assert (names["units"], names["guards"]) == (units, guards)
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "ally (0, 0) can move to 3 cells",
        "enemy (5, 0) can move to 2 cells",
    ]


def names_after(script):
    exec(script, names := {})
    return names


@pytest.mark.parametrize("algorithm", ["auto", "astar", "bidirectional", "dfs"])
@pytest.mark.parametrize("most", [9, 300], ids=["spelled", "packed"])
def test_the_script_repeats_the_search_of_a_graph(algorithm, most):
    for seed in range(6):
        graph, theirs = random_graph(seed, most)
        start, *goals = graph.nodes[: 2 if algorithm == "bidirectional" else 3]
        best = costs_to(theirs, goals)[start]
        graph.set_h(start, min(best, 0.5))
        options = {"ties": "name"} if algorithm == "astar" else {}
        scene = Scene(graph, start, goals[0], algorithm, options, more_goals=goals[1:])
        result = scene.solve()
        script, left_out = python_script(scene, result)
        names = names_after(script)
        assert (names["result"].nodes, left_out) == (result.nodes, [])
        assert algorithm == "dfs" or names["result"].cost == pytest.approx(best)
        assert list(names["graph"].edges.items()) == list(graph.edges.items())
        assert names["graph"].heuristic == graph.heuristic


def test_a_node_reaches_the_script_only_as_a_literal():
    nodes = ['"""\nraise SystemExit', ("a", 1.5), 7]
    graph = Graph({nodes[0]: {nodes[1]: 2}, nodes[1]: {7: 0.5}})
    assert names_after(python_script(Scene(graph, nodes[0], 7)).text)["result"].nodes == nodes
    graph.add_node(object())
    with pytest.raises(InputError, match="cannot spell"):
        python_script(Scene(graph, 7, 7))
