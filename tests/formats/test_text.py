import pytest

from pathcore import InputError
from pathcore.formats.loading import read
from tests.formats.tiled_maps import asked, drawn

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
        ("S.x.\n...G", "symbol:x: .*line 1, cell 3"),
        ("S.x..\n...G", "Line 2 has 4 cells"),
        ("Txxxxxx\nS......G", "Line 2 has 8 cells"),
        ("Title\n\nS...\n..G", "Line 4 has 3 cells, but line 3 has 4"),
        ("TTTRRRT.\nS..#....\n.......G", "symbol:T"),
        ("S..\n.S.", "second S at line 2"),
        ("The quick brown fox jumps over the lazy dog, and\n" * 7 + "hides", "not a map"),
        (" \n", "empty"),
        ("; 1\n####\n#  #\n####\n\n; 2\n###\n# #\n###", "Line 6 is a remark among the rows"),
    ],
)
def test_a_slip_is_never_taken_for_a_title(text, message):
    with pytest.raises(InputError, match=message):
        read("", text.encode())


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("#####\n#S  \n#####", "##### #.... #####"),
        ("#####\n#S G\n#####", "##### #.... #####"),
        ("Maze one\n\n    ####\n    #  #\n\n    ####\n", "#### #..# ####"),
        ("  ###\n### #\n#   #", "..### ###.# #...#"),
        ("S #  \n     \n  # G", "..#.. ..... ..#.."),
        ("; 1\n\n####\n#  ##\n####\nTitle: One\nAuthor: Nobody", "####. #..## ####."),
        ("# # #\n#   #\n# # #", "#.#.# #...# #.#.#"),
    ],
)
def test_spaces_are_floor(text, rows):
    assert drawn(text.encode()).split() == rows.split()


@pytest.mark.parametrize(
    ("text", "mapping", "rows"),
    [
        ("+-+-+\n|   |\n+-+ +", dict.fromkeys("+-|", "wall"), "##### #...# ###.#"),
        ("%%%%\n%P %\n%%%%", {"%": "wall", "P": "start"}, "#### #..# ####"),
        ("Tt..", {"T": "wall", "t": "swamp"}, "#~.."),
        ("11111\n1.1.1\n11111", {"1": "wall"}, "##### #.#.# #####"),
        ("#. .#", {" ": "wall"}, "#.#.#"),
        ("  S #\n    #\n   G#", {"indent": "keep"}, "....# ....# ....#"),
    ],
)
def test_other_symbols_go_through_the_mapping(text, mapping, rows):
    assert len(asked(text.encode())) == len(mapping)
    assert drawn(text.encode(), mapping=mapping).split() == rows.split()
