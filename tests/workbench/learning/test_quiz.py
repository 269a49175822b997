import math
import re
from dataclasses import replace

import pytest
from workbench.model.graphs.samples import graph_named

from pathcore import ALGORITHMS
from pathcore.formats import link
from pathcore.world.world import label_of
from tests.workbench.bench import LESSONS, Tab, field


def quiz_on(scene, **fields):
    tab = Tab(fragment=link.encode(replace(scene, predict=True, lesson="", **fields)))
    return tab, tab.session.learning.quiz


def pick(tab, node):
    tab.session.tools.on_node(node)
    tab.settle()
    return tab.session.learning.quiz.feedback


@pytest.mark.parametrize(
    ("algorithm", "node", "words"),
    [
        (
            "astar",
            "B",
            "A was next. It has f = g + h = 2 + 2 = 4, and B has f = g + h = 2 + 4 = 6.",
        ),
        ("greedy", "D", "A was next. It has f = h = 2, and D has f = h = 7."),
        ("dijkstra", "A", "D was next. It has f = g = 1, and A has f = g = 2."),
        ("bfs", "B", "A was next. It has waited longer than B"),
        ("dfs", "B", "A was next. It was added after B"),
        ("astar", "G", "G is not in the open list."),
    ],
)
def test_a_wrong_pick_is_explained(algorithm, node, words):
    tab, quiz = quiz_on(LESSONS["a-star"].scene(), algorithm=algorithm)
    assert words in pick(tab, node)
    assert (quiz.asked, quiz.right) == (node != "G", 0)


@pytest.mark.parametrize(
    ("ties", "node", "rule"),
    [("last", "B", "added last"), ("first", "A", "added first"), ("name", "B", "first by name")],
)
def test_a_tie_is_explained_by_the_rule(ties, node, rule):
    scene = link.decode(link.encode(graph_named("blank")))
    for head in "BA":
        scene.world.add_edge("S", head, 2)
    tab, _ = quiz_on(scene, options={"ties": ties})
    assert re.search(f"ties with {node} at 2, and a tie goes to .*{rule}", pick(tab, node))


def test_the_future_stays_hidden_until_the_score():
    scene = graph_named("romania")
    tab, quiz = quiz_on(scene)
    searches = tab.session.searches
    for move in (lambda: searches.seek(math.inf), searches.toggle_playing):
        move()
        tab.settle()
        assert (searches.playback.step, searches.playback.is_playing) == (1, False)
    for node in ["Zerind", *scene.solve(trace=True).trace.expansions()[2:]]:
        pick(tab, node)
    assert (quiz.is_over, quiz.right, quiz.asked, tab.session.tools.on_node) == (True, 4, 5, None)
    tab.session.learning.predict_again()
    tab.settle()
    assert (searches.playback.step, tab.session.learning.quiz.asked) == (1, 0)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_any_search_is_a_quiz_that_ends(algorithm):
    scene = field(9, 7, algorithm=algorithm)
    scene.grid.paint((4, 3), "wall")
    tab, quiz = quiz_on(scene)
    expansions = scene.solve(trace=True).trace.expansions()
    while not quiz.is_over:
        answer = expansions[quiz.asked + 1]
        node = next((facts.node for facts in quiz.waiting if facts.node != answer), answer)
        said = pick(tab, node)
        assert said.startswith(
            f"{'Right' if node == answer else 'No'}, {label_of(answer)} was next."
        )
        if algorithm in ("astar", "dijkstra", "greedy", "bfs", "dfs", "iterative-deepening"):
            assert "its code" not in said
            assert "out of turn" not in said
    assert quiz.asked == min(max(len(expansions) - 1, 0), 20)


def test_a_click_on_the_map_is_a_pick_and_paints_nothing():
    tab, quiz = quiz_on(field())
    tab.drag((1, 2))
    assert (quiz.right, tab.document.can_undo) == (1, False)
    tab.document.change(predict=False)
    tab.settle()
    tab.drag((1, 2))
    assert tab.scene.grid.terrain_at((1, 2)) == "wall"
