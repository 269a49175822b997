import pytest
from workbench.model.code import listing, sources
from workbench.worker import lines

from pathcore import ALGORITHMS
from tests.workbench.bench import Tab, field


def watching(scene):
    tab = Tab(scene)
    tab.session.code.show()
    tab.settle()
    return tab


def move(tab, count):
    """The text of the marked line, the variables, and how many events the map shows."""
    tab.session.code.stepper.move(count)
    tab.settle()
    page = listing.listing(tab.session)
    text = page.text.split("\n")[page.line - 1].strip() if page.line else None
    return (
        text,
        {name: value for name, value, *_ in page.variables},
        tab.session.searches.active.replay.end,
    )


def to_the_end(tab):
    seen = [move(tab, 1)]
    while seen[-1][0] is not None:
        seen.append(move(tab, 1))
    return seen[:-1]


def test_astar_line_by_line_is_the_same_both_ways():
    tab = watching(field(3, 1))
    seen = to_the_end(tab)
    texts = [text for text, _, _ in seen]
    assert "priority_queue()" in texts[0]
    assert texts[-1].startswith("return route_to")
    assert texts.count("current = frontier.pop()") == tab.result.stats.expanded == 3
    assert tab.session.searches.playback.is_at_end
    assert [move(tab, -1) for _ in seen] == seen[::-1]


def test_an_expansion_begins_at_the_head_of_the_loop_and_marks_each_neighbour():
    tab = watching(field(5, 3))
    stepper = tab.session.code.stepper
    tab.session.searches.seek(1)
    tab.settle()
    page = listing.listing(tab.session)
    assert page.text.split("\n")[page.line - 1].strip() == "while frontier:"
    marked = []
    while stepper.place[0] == 1:
        _, variables, _ = move(tab, 1)
        if neighbour := stepper.moment.neighbour:
            assert (variables["current"], variables["neighbour"]) == ("(1, 1)", str(neighbour))
            marked.append(neighbour)
    clockwise = [(1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]
    assert list(dict.fromkeys(marked)) == clockwise
    assert tab.session.searches.playback.step == 2


def test_only_a_node_is_ringed_and_never_a_direction():
    tab = watching(field(5, 3, algorithm="jps"))
    in_a_branch = 0
    while move(tab, 1)[0] is not None:
        moment = tab.session.code.stepper.moment
        shown = {each.name: each.value for each in moment.variables}
        if "branch" in shown and "cell" in shown and moment.neighbour:
            in_a_branch += shown["branch"] != shown["cell"]
            assert str(moment.neighbour) in (shown["cell"], shown["start"])
    assert in_a_branch


def test_only_what_the_last_line_changed_is_tinted_however_it_was_reached():
    tab = watching(field(3, 2))
    stepper, tinted, last = tab.session.code.stepper, [], None
    while (text := move(tab, 1)[0]) is not None:
        tinted.append((last, {each.name for each in stepper.moment.variables if each.is_changed}))
        last = text
    for last, names in tinted[1:]:
        assert all(name in last for name in names), last
    assert ("came_from[neighbour] = current", {"came_from"}) in tinted
    for _, names in reversed(tinted):
        move(tab, -1)
        assert {each.name for each in stepper.moment.variables if each.is_changed} == names


def test_a_step_whose_lines_are_cut_says_so(monkeypatch):
    monkeypatch.setattr(lines, "MOST_LINES", 10)
    tab = watching(field())
    assert not listing.reports(tab.session)
    move(tab, 1)
    assert "first 10 lines" in listing.reports(tab.session)[0].text


def test_clicks_made_before_the_worker_answers_all_count():
    patient, hasty = watching(field()), watching(field())
    for _ in range(70):
        expected = move(patient, 1)
        hasty.session.code.stepper.move(1)
    hasty.settle()
    assert move(hasty, 0) == expected


def test_run_to_a_cell_stops_inside_its_expansion():
    tab = watching(field(9, 1))
    tab.session.run_to((4, 0), 0)
    tab.settle()
    replay = tab.session.searches.active.replay
    assert replay.recording.numbering.node(replay.current) == (4, 0)
    assert ("current", "(4, 0)", "", False, False) in tab.session.code.stepper.moment.variables


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_can_be_stepped_through(name):
    scene = field(6, 4, algorithm=name)
    scene.grid.paint([(3, 1), (3, 2)], "wall")
    tab = watching(scene)
    assert "def " in listing.listing(tab.session).text
    for step in {0, tab.session.searches.playback.steps - 1}:
        tab.session.searches.seek(step)
        tab.settle()
        assert listing.listing(tab.session).line


@pytest.mark.parametrize("name", ["auto", "hpa"])
def test_phases_name_their_functions(name):
    tab = watching(field(40, 9, algorithm=name))
    phases = listing.phases(tab.session.searches.active.replay)
    assert phases
    assert all(phase.function for phase in phases)
    page = listing.listing(tab.session)
    assert f"def {phases[-1].function.rpartition('.')[2]}(" in page.text.split("\n")[page.line - 1]


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if not sources.why_not_copied(name)])
def test_a_copy_searches_as_the_original_does(name):
    scene = field(algorithm=name)
    scene.grid.paint([(4, 1), (4, 2), (4, 3)], "wall")
    tab = watching(scene)
    original = tab.result
    tab.session.code.edit_copy()
    tab.settle()
    assert tab.session.searches.active.searched.error is None
    assert (tab.result.cells, tab.result.stats.expanded) == (
        original.cells,
        original.stats.expanded,
    )
