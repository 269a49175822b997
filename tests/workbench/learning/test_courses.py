from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest

from pathcore.checking import maps
from pathcore.formats import link
from tests.workbench.answers import ANSWERS
from tests.workbench.bench import LESSONS, BrowserStorage, Tab

HOMEWORK = Path(__file__).parents[2].joinpath("homework.toml").read_bytes()
EXERCISE = "Search-101-<b>/write-astar"


def answer(name):
    return LESSONS[name].starter.replace(*ANSWERS[name])


@pytest.fixture(autouse=True)
def check_on_few_maps(monkeypatch):
    monkeypatch.setattr(maps, "SEEDED_MAPS", 0)


def in_homework(storage=None, data=HOMEWORK):
    tab = Tab(storage=storage)
    tab.session.courses.add(data)
    tab.session.open_lesson(EXERCISE)
    tab.settle()
    return tab


def checked(tab, text):
    tab.session.code.type(text)
    tab.session.code.check()
    tab.settle()
    return tab.session.code.checker.checked


def test_a_shared_exercise_opens_with_its_starter_and_not_its_solution():
    tab = Tab(fragment=link.encode(LESSONS["write-astar"].scene()))
    assert (tab.session.code.is_open, tab.session.code.own.text) == (
        True,
        LESSONS["write-astar"].starter,
    )
    assert tab.result is None


def test_a_teachers_code_waits_for_run_even_after_a_reload():
    tab = in_homework()
    for _ in range(2):
        assert "The starter ran" in tab.session.code.own.text
        assert not tab.session.searches.active.searched.printed
        tab.reload()
    tab.session.code.run()
    tab.settle()
    assert "The starter ran" in tab.session.searches.active.searched.printed


def test_check_tries_the_courses_tests_and_shows_a_graph_that_fails():
    tab = in_homework()
    assert checked(tab, answer("write-astar")).message.startswith("Test 2: Its route costs 8")
    assert "Secret" in tab.scene.world
    assert tab.session.learning.progress.lesson.id == EXERCISE
    assert checked(tab, answer("find-the-bug")).passed
    assert [tab.session.courses.has_tick(id) for id in (EXERCISE, "write-astar")] == [True, False]
    tab.session.open_lesson("write-astar")
    tab.settle()
    assert tab.session.code.own.text == LESSONS["write-astar"].starter


def test_a_limit_on_expansions():
    tab = in_homework(data=HOMEWORK.replace(b"= 9", b"= 7"))
    message = checked(tab, answer("find-the-bug")).message
    assert message == f"Test 1: It expanded {tab.result.stats.expanded} nodes, and the limit is 7."


def test_a_new_edition_takes_the_place_of_a_course_and_leaves_the_students_code():
    tab = in_homework()
    tab.session.code.type("# mine")
    tab.session.courses.add(HOMEWORK.replace(b"Write A*.", b"Write it."))
    other = Tab(storage=tab.storage, fragment=f"lesson={quote(EXERCISE)}")
    assert len(other.session.courses.of_teachers) == 1
    assert other.session.learning.progress.step.text == "Write it."
    assert other.session.code.own.text == "# mine"


def test_a_course_works_where_nothing_can_be_saved():
    tab = in_homework(BrowserStorage(is_full=True))
    assert checked(tab, answer("find-the-bug")).passed
    assert tab.session.courses.has_tick(EXERCISE)


def test_a_link_to_a_course_that_is_not_here_says_so():
    assert "course's file" in Tab(fragment=f"lesson={quote(EXERCISE)}").session.notice.text
    tab = Tab(fragment=link.encode(replace(LESSONS["expand"].scene(), lesson=EXERCISE)))
    assert "course's file" in tab.session.notice.text
    assert tab.result.found


def test_a_step_keeps_playback_at_what_it_speaks_of():
    tab = Tab(fragment="lesson=expand")
    for index in (1, 2):
        tab.session.learning.go_to(index)
        tab.session.searches.seek(99)
        tab.settle()
        assert tab.session.searches.playback.step == 1


def test_with_the_tools_out_of_sight_a_click_edits_nothing():
    tab = Tab(fragment="lesson=write-bfs")
    tab.drag((0, 0), tool="wall")
    assert not tab.document.can_undo


def test_a_reload_keeps_the_students_place():
    tab = Tab(fragment="lesson=a-star")
    tab.session.tools.on_node("A")
    tab.settle()
    tab.session.learning.go_to(2)
    tab.session.take_changes()
    tab.reload()
    learning = tab.session.learning
    assert (learning.progress.index, learning.progress.done, learning.quiz.asked) == (2, {0}, 0)
    assert Tab(fragment=tab.document.link).session.learning.progress.index == 2  # that of the quiz


def test_a_wrong_pick_does_not_finish_a_step_and_a_skipped_step_gets_no_tick():
    tab = Tab(fragment="lesson=best-first")
    learning = tab.session.learning
    tab.session.tools.on_node("B")
    tab.settle()
    assert (learning.progress.picked, learning.progress.is_step_done) == ("B", False)
    learning.go_to(1)
    tab.session.searches.seek(99)
    tab.settle()
    assert (learning.progress.is_step_done, learning.progress.picked) == (True, None)
    assert not tab.session.courses.has_tick("best-first")
