from pathlib import Path

import pytest

from pathcore import InputError
from pathcore.checking.courses import course_in, for_students, read_course
from pathcore.formats import link
from pathcore.formats.setups import scene_from

HOMEWORK = Path(__file__).parents[1].joinpath("homework.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('title = "Search 101 <b>"', "", "title: Begin the course"),
        ("points = 3", "points = 3 3", r"broken.*line 12"),
        ("points = 3", 'points = "3"', r"^\[write-astar\]: points: '3' will not do"),
        ("points = 3", "pionts = 3", r"^\[write-astar\]: There is no field 'pionts'"),
        ('like = "bfs"', 'like = "dfs"', r"^\[flood\]: like: .* one of: cheapest"),
        ('title = "Breadth-first"', "", r"^\[flood\]: Give it title"),
        ('starter = "def search(problem): ..."', "", r"^\[flood\]: like can only be set for an"),
        ("S..G", "S..?", r"^\[flood\]: scene: map: Line 1, column 4"),
        ("S..G", "S...", r"^\[flood\]: scene: map: Mark one start"),
        (
            '{ map = "S..G" }',
            '{ algorithm = "bfs" }',
            "scene: Give exactly one of map, graph or link",
        ),
        ("= 9", "= -9", r"^\[write-astar\]: tests: number 1: max_expansions: -9"),
        ("D -> G 4", "D => G", r"tests: number 2: scene: graph: Line 9"),
        ("= 9", "= 3", r"tests: number 1: max_expansions: 3 will not do. Give at least 7"),
        ('"bfs" }', '"bfs" }\nsteps = [{ until = { ran = true } }]', "until: ran needs a starter"),
        ("h A 5", "h A 50", r"tests: number 2: scene: h is too high at A"),
        ("[flood]", '["two words"]', "no space or slash"),
        (
            'like = "bfs"',
            "steps = [{ until = { picked = [9, 9] } }]",
            r"steps: number 1: until: picked",
        ),
        (
            'like = "bfs"',
            "steps = [{ until = { done = true } }]",
            r"number 1: until: There is no field",
        ),
        ('like = "bfs"', "steps = 1979-05-27", r"^\[flood\]: steps: "),
    ],
)
def test_a_mistake_names_the_entry_and_the_field(old, new, words):
    assert old in HOMEWORK
    with pytest.raises(InputError, match=words):
        read_course(HOMEWORK.replace(old, new).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_reads_like_a_clean_one(encoding):
    assert read_course(HOMEWORK.replace("\n", "\r\n").encode(encoding)) == read_course(
        HOMEWORK.encode()
    )


def test_another_encoding_is_refused_and_not_garbled():
    with pytest.raises(InputError, match="not UTF-8"):
        read_course('title = "과제"'.encode("cp949"))


def test_the_students_copy_lacks_only_the_hidden_tests():
    table = for_students(read_course(HOMEWORK.encode()))
    assert "Secret" not in str(table)
    assert [test.max_expansions for test in course_in(table).lessons["write-astar"].tests] == [9]


def test_the_example_in_the_docs_is_a_course():
    page = Path(__file__).parents[2].joinpath("docs/courses.md").read_text(encoding="utf-8")
    example = page.partition("```toml")[2].partition("```")[0]
    assert course_in(read_course(example.encode())).exercises["my-astar"].most_points == 10


def test_a_scene_may_be_a_link_from_the_page():
    address = "https://example.org/#" + link.encode(scene_from({"map": "S#G\n..."}))
    text = HOMEWORK.replace('map = "S..G"', f'link = "{address}", predict = true')
    scene = course_in(read_course(text.encode())).lessons["flood"].scene()
    assert (scene.solve().cost, scene.predict, scene.lesson) == (4, True, "Search-101-<b>/flood")
