from math import inf

import pytest

from pathcore import InputError
from pathcore.formats.loading import read
from pathcore.formats.notes import UndecidedError
from tests.formats.tiled_maps import asked, drawn

TABLE = "S,2.5,#\n~,0,1200.25\n1,road,G\n"
SEMICOLONS = TABLE.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize("name", ["", "level.CSV"])
@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.swapcase(),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", "  "),
        TABLE.replace(",", " , "),
        TABLE.replace("2.5", '"2,5"'),
        TABLE.replace("1200.25", '"1,200.25"'),
        SEMICOLONS,
        f"```csv\n{TABLE}```\n",
        f"sep=;\n{SEMICOLONS}",
        f"Level 1, east;;\n;;\n{SEMICOLONS};;\n",
        f"Swamp,,\n\n{TABLE}",
        f"A,B,C\n{TABLE}",
        "".join(f",{row},,\n" for row in TABLE.split()),
        "V1 V2 V3\n"
        + "".join(f"{y} {row.replace(',', ' ')}\n" for y, row in enumerate(TABLE.split(), 1)),
        ",west,mid,east\n" + "".join(f"r{y},{row}\n" for y, row in enumerate(TABLE.split())),
        "y,x0,x1,x2\n" + "".join(f"{y},{row}\n" for y, row in enumerate(TABLE.split())),
        "| A | B | C |\n|---|---|---|\n"
        + "".join(f"|{row.replace(',', '|')}|\n" for row in TABLE.split()),
        ",0,1,2\n" + "".join(f"{y},{row}\n" for y, row in enumerate(TABLE.split())),
    ],
)
def test_ordinary_variants_read_the_same(name, text):
    scene = read(name, text.encode())
    assert scene.grid.costs.tolist() == [[1, 2.5, inf], [3, inf, 1200.25], [1, 0.5, 1]]
    assert (scene.start, scene.goal, scene.grid.terrain_at((0, 1))) == ((0, 0), (2, 2), "swamp")


@pytest.mark.parametrize("text", ["0,1\n1,1", "0 1\n1 1", "01\n11", "0.0;1,0\nS;G", "Maze\n01\n11"])
def test_a_table_of_0_and_1_must_be_told_which_is_the_wall(text):
    with pytest.raises(UndecidedError, match="--zero-is"):
        read("a.txt", text.encode())
    assert read("", text.encode(), zero_is="wall").grid.costs[0].tolist() == [inf, 1]
    assert read("", text.encode(), zero_is="open").grid.costs[0].tolist() == [1, inf]


def test_0_cannot_be_open_beside_other_costs():
    with pytest.raises(InputError, match="only for a table of just 0 and one other"):
        read("", b"0,1,2", zero_is="open")


def test_three_decimals_are_read_where_the_rest_of_the_file_settles_them():
    assert read("", b"1;1,414").grid.cost_at((1, 0)) == 1.414
    assert read("", b"1,1.414").grid.cost_at((1, 0)) == 1.414
    assert read("", b"0,5\t1,414").grid.cost_at((1, 0)) == 1.414


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3\n1,2", "Line 2 has 2 cells, but line 1 has 3"),
        ("1,2\n1,2,3", "Line 2 has 3 cells"),
        ("1,oops,3\n1,2", "Line 2 has 2 cells"),
        ("1,2\n2,2\n2,a;b", "symbol:a;b"),
        ("1\t1,200", "1,200 may be 1200 or 1.2"),
        ("0,5;1.200", "1.200 may be 1200"),
        (",row,col,cost\n0,0,0,1\n1,0,1,4", "list of cells"),
        ("0,0,1\n1,0,3\n2,0,3\n0,1,1\n1,1,2\n2,1,2", "list of cells"),
    ],
)
def test_broken_or_ambiguous_tables(text, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", text.encode())


@pytest.mark.parametrize(
    ("text", "mapping", "rows"),
    [
        ("1,oops,3\n1,2,3", {"symbol:oops": "wall"}, ".#3 .23"),
        ("1.5,2\nNA,-1", {"symbol:NA": "water", "number:-1": "wall"}, None),
        ("x,,x\n,,\nx,,", {"symbol:x": "wall", "empty": "ground"}, "#.# ... #.."),
        ("0,1,2\n5,5,5\n5,4,5", {"line:1": "keep"}, "#.2 555 545"),
        ("0,5,5\n1,5,4\n2,5,5", {"column:1": "ignore"}, "55 54 55"),
        ("ice,lava\nroad,road", {"line:1": "keep", "symbol:ice": 2, "symbol:lava": 0}, "2# =="),
        ("0,2,3,5\n1,4,2,2", {"column:1": "ignore"}, "235 422"),
        ("0,1\n7,6\n5,3", {"line:1": "ignore"}, "76 53"),
        ("1,2,3\n5,5,5\n5,4,5", {"line:1": "ignore"}, "555 545"),
        ("1,5,5,5\n2,5,4,5", {"column:1": "ignore"}, "555 545"),
        ("0,1\n7,0\n5,3", {"line:1": "ignore"}, "7# 53"),
        ("0,100\n0,0", {"number:0": "ground", "number:100": "wall"}, ".# .."),
        (
            "1,1,1,1\n1,2,0,1\n1,0,0,1\n1,1,1,1",
            {"number:0": "ground", "number:1": "wall", "number:2": "start"},
            "#### #..# #..# ####",
        ),
    ],
)
def test_what_is_in_doubt_is_asked(text, mapping, rows):
    assert asked(text.encode(), "a.csv") == sorted(mapping)
    assert rows is None or drawn(text.encode(), mapping=mapping).split() == rows.split()


@pytest.mark.parametrize(
    "text",
    [
        '"1","2"\n2,3\n3,2',
        '"1",2,3\n"2",3,2',
        '"1" "2"\n"1" 2 3\n"2" 3 2',
        ",1,2\n1,2,3\n2,3,2",
        "0,1\n0,2,3\n1,3,2",
    ],
)
def test_quotes_or_a_corner_settle_numbering_however_short(text):
    assert drawn(text.encode()).split() == ["23", "32"]


@pytest.mark.parametrize("other", ["ignore", "ground"])
def test_other_takes_the_guess_at_how_to_read_a_table(other):
    assert drawn(b"1,2,3,4\n5,5,5,5", mapping={"other": other}) == "5555"
    costs = read("", b"1.000;12.500;3", mapping={"other": other}).grid.costs
    assert costs.tolist() == [[1000, 12500, 3]]


@pytest.mark.parametrize(
    ("text", "mapping", "rows"),
    [
        ("7,3,7\n3,2,2\n3,4,4", {}, "737 322 344"),
        ("7,3,7\n3,2,2\n3,4,4", {"line:1": "ignore"}, "322 344"),
        ("7,3,7\n3,2,2\n3,4,4", {"column:1": "ignore"}, "37 22 44"),
        ("Cave\n7,3,7\n3,2,2", {"line:2": "ignore", "column:1": "ignore"}, "22"),
        (",5,9\n8,2,2\n3,4,4", {}, "22 44"),
        (",5,9\n8,2,2\n3,4,4", {"column:1": "keep"}, "822 344"),
        (",5,9\n8,2,2", {"line:1": "keep", "column:1": "keep", "empty": "road"}, "=59 822"),
        ("[[7, 3], [3, 2]]", {"line:1": "ignore"}, "32"),
    ],
)
def test_the_first_line_and_column_can_always_be_kept_or_ignored(text, mapping, rows):
    assert drawn(text.encode(), mapping=mapping).split() == rows.split()


def test_labels_in_even_steps_are_asked_about_wherever_they_begin():
    text = b"pos,16,32,48\n10,3,3,4\n20,5,3,2\n30,5,3,2\n40,5,3,2"
    assert asked(text) == ["column:1", "line:1"]
    assert drawn(text, mapping={"other": "ignore"}).split() == ["334", "532", "532", "532"]


@pytest.mark.parametrize(
    "text",
    [
        "[[2, 3, 4, 5], [1, 0, 2, 2]]",
        "[\r\n  [\r\n 2,\r\n 3, 4, 5],\r\n [1, 0, 2, 2]\r\n]",
        "# (costs)\nmaze: list[list[int]] = [  # it's [y][x]\n [2,3,4,5], # top\n [1,0,2,2],\n]",
        "import numpy as np\ngrid = np.array([[2, 3, 4, 5], [1, np.inf, 2, 2]])\nstart = (0, 0)",
        "```python\ngrid = ((2, 3, 4, 5), (1, float('inf'), 2, 2))\n```",
        "[[2. 3. 4. 5.]\n [1. 0. 2. 2.]]",
        "const grid = [['2', '3', '4', '5'], [\".\", '#', 2, 2]];",
        "int[][] grid = {{2, 3, 4, 5}, {1, 0, 2, 2}};",
        'maze = ["2345",\n ".#22"]',
    ],
)
def test_a_list_of_lists_is_a_table(text):
    assert drawn(text.encode()).split() == ["2345", ".#22"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grid = [[0] * 5 for _ in range(5)]", "Line 1 has '\\*'"),
        ("[[1, 2],\n [1]]", "Line 2 has 1 cells"),
        ("[[1, 2], [1, 2]", "closing bracket"),
        ("a = [[1, 2]]\nb = [[2, 1]]", "one map to a file"),
    ],
)
def test_a_list_that_is_no_table_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read("", text.encode())


def test_a_short_row_does_not_make_a_text_map_of_spaced_numbers():
    with pytest.raises(InputError, match="Line 2 has 2 cells"):
        read("a.txt", b"5 2 3\n4 2")


def test_thousands_are_read_when_the_mapping_says_so():
    scene = read("", b"1.000;12.500;3", mapping={"mark:.": "thousands"})
    assert scene.grid.costs.tolist() == [[1000, 12500, 3]]


def test_any_number_of_different_costs():
    costs = [[0.0] + [y + x / 64 for x in range(1, 30)] for y in range(30)]
    scene = read("", "\n".join(",".join(f"{c:.6f}" for c in row) for row in costs).encode())
    assert scene.grid.costs.tolist() == [[inf, *row[1:]] for row in costs]
