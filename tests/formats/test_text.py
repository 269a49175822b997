import pytest

from pathcore import InputError
from pathcore.formats.loading import read

MAP = "S.#=\n.~w3\n^..G\n"


@pytest.mark.parametrize(
    "data",
    [
        MAP.encode(),
        MAP.swapcase().encode("utf-8-sig"),
        MAP.replace("\n", "\r\n").encode("utf-16"),
        MAP.replace("\n", " \r\r").encode(),
        *(
            f"{title}\n\n{MAP}".encode()
            for title in ("Maze", "# Level 1, east", "[cave]", "v1.2 map")
        ),
        f"Forêt noire\n{MAP}".encode("cp1252"),
        " ".join(MAP).encode(),
    ],
)
def test_ordinary_variants_read_the_same(data):
    scene = read("", data)
    assert (scene.grid.to_text(), scene.start, scene.goal) == ("..#=\n.~w3\n^...", (0, 0), (3, 2))


def test_the_title_is_the_heading_or_else_the_name():
    assert read("dir/cave.txt", MAP.encode()).title == "cave"
    assert read("cave.txt", f"# Deep cave\n{MAP}".encode()).title == "Deep cave"


def test_every_g_is_a_goal():
    assert read("", b"GS.G").goals == [(0, 0), (3, 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S.x.\n...G", "Line 1, column 3: 'x'"),
        ("S.x..\n...G", "Line 1, column 3: 'x'"),
        ("Title\n\nS...\n..G", "Line 4 has 3 cells, but line 3 has 4"),
        ("TTTRRRT.\nS..#....\n.......G", "Line 1, column 1: 'T'"),
        ("S..\n.S.", "Line 2 has a second S"),
        ("####\n#  #\n####", "Line 2, column 2"),
        (" \n", "empty"),
    ],
)
def test_a_slip_is_never_taken_for_a_title(text, message):
    with pytest.raises(InputError, match=message):
        read("", text.encode())
