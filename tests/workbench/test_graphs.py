"""A graph in the page: its text and its picture follow each other, and all else works on it."""

import pytest
from workbench.model.editing import remaking
from workbench.model.graphs.camera import GraphCamera
from workbench.model.graphs.editing import GraphEditor
from workbench.model.graphs.hand import GraphHand
from workbench.model.graphs.samples import graph_named, graph_names
from workbench.model.search.inspecting import search_facts
from workbench.model.search.table import Table

from pathcore import InputError, check_heuristic
from pathcore.formats import graph_text, link
from tests.workbench.bench import Tab, field

EXAM = "start S\ngoal G\nS -> A 1  # cheap\nA -> G 5\nS -> G 9\n"


def typed(text=EXAM):
    tab = Tab(graph_named("blank"))
    (editor := GraphEditor(tab.document)).type(text)
    tab.settle()
    return tab, editor


def use(tab, tool, first, last=None):
    """Press on a node, an edge or a point of the plane, and perhaps drag to another."""
    hand = GraphHand(tab.session, GraphCamera(tab.scene.world))
    tab.session.tools.tool = tool

    def aim(at):
        return ((), at) if isinstance(at[0], int) else (tuple(at), (0, 0))

    hand.press(*aim(first))
    if last:
        hand.drag(*aim(last))
    hand.release(is_click=not last)
    tab.settle()


def test_the_picture_and_the_text_follow_each_other_and_undo_takes_both_back():
    tab, editor = typed()
    assert tab.result.cost == 6
    use(tab, "@two-way", "S", (3, 9))
    use(tab, "@edge", "B")
    use(tab, "@edge", "G")
    assert tab.result.nodes == ["S", "B", "G"]
    assert editor.text.startswith(f"{EXAM}S -- B 1\nB -> G 1\nat ")
    use(tab, "@erase", "SB")
    assert tab.result.cost == 6
    for _ in range(3):
        tab.document.undo()
    assert editor.text == EXAM


def test_a_mistake_loses_nothing_even_across_a_reload_and_edits_on_the_picture():
    tab, _ = typed(EXAM + "h B 2\nS -> Old Mill")
    use(tab, "@node", (3, 9))
    tab.reload()
    assert "S -> Old Mill\n" in GraphEditor(tab.document).text
    assert (tab.scene.world.h("B"), tab.result.cost) == (2, 6)
    assert tab.session.notice.text.startswith("Line 7:")


def test_text_with_no_node_is_kept_too():
    tab, _ = typed("# to do\nS to A")
    assert "# to do\nS to A" in link.decode(tab.document.link).graph_text


def test_the_start_follows_its_new_name_and_cannot_be_erased():
    tab, editor = typed()
    editor.rename("S", "Old Mill")
    tab.settle()
    assert tab.result.nodes == ["Old Mill", "A", "G"]
    assert editor.text.startswith(EXAM.replace("S", '"Old Mill"'))
    with pytest.raises(InputError, match="needs a start"):
        editor.remove("Old Mill")
    with pytest.raises(InputError, match="already"):
        editor.rename("A", "G")


def test_moving_the_start_and_undoing_it_neither_write_the_graph_nor_read_it(monkeypatch):
    tab, editor = typed()
    monkeypatch.setattr(graph_text, "_facts_of", None)
    monkeypatch.setattr(graph_text, "read_despite_mistakes", None)
    editor.set_start("A")
    moved = tab.document.link
    tab.document.undo()
    assert tab.scene.start == "S"
    monkeypatch.undo()
    assert graph_text.write(link.decode(moved)) == EXAM.replace("start S", "start A")


def test_compare_the_table_and_a_users_own_search():
    tab = Tab(graph_named("romania"))
    tab.document.change(mode="compare")
    tab.session.code.edit_copy()
    table = Table(tab.session)
    tab.settle()
    assert [(bool(p.own), p.shown.result.cost) for p in tab.session.panes] == [(1, 418), (0, 418)]
    costs = {entry.setup.algorithm.name: entry.row.cost for entry in table.entries}
    assert (costs["astar"], costs["greedy"], costs["jps"]) == (418, 450, None)


def test_the_code_view_steps_through_a_search_of_a_graph():
    tab, _ = typed()
    tab.session.code.show()
    tab.session.run_to("A", 0)
    tab.settle()
    studied = set()
    for _ in range(6):
        tab.session.code.stepper.move(1)
        tab.settle()
        studied.add(tab.session.code.stepper.moment.neighbour)
    assert "G" in studied


def test_going_between_a_graph_and_a_map():
    tab = Tab(field(options={"diagonals": "never"}, mode="tactics"))
    tab.document.open(graph_named("exam"))
    tab.settle()
    assert (tab.session.tools.tool, tab.result.cost) == ("@move", 9)
    tab.document.adopt(remaking.blank(tab.scene, 9, 5, "square"))
    tab.settle()
    assert (tab.session.tools.tool, tab.scene.options) == ("wall", {"ties": "name"})


def test_each_sample_is_what_its_name_says():
    scenes = {name: graph_named(name) for name in graph_names()}
    reports = {name: check_heuristic(s.world, s.goal) for name, s in scenes.items()}
    assert [name for name in reports if not reports[name].consistent] == [
        "inconsistent",
        "overestimate",
    ]
    assert [name for name in reports if not reports[name].admissible] == ["overestimate"]
    assert [scenes[name].solve().cost for name in ("inconsistent", "overestimate")] == [8, 6]
    for seed in range(20):
        scene = graph_named("random", seed)
        assert scene.solve()
        assert check_heuristic(scene.world, "G")


def test_in_tree_search_a_node_shows_its_cheapest_way():
    tab = Tab(graph_named("exam"))
    tab.session.panes.set_option("revisit", "always")
    tab.settle()
    assert search_facts(tab.session.searches.active, "G")[:2] == ["g = 9, h = 0, f = 9", "Parent D"]
