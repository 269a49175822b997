from math import inf

import pytest

from pathcore import InputError
from pathcore.formats.loading import AmbiguousTableError, read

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
        f"sep=;\n{SEMICOLONS}",
        f"Level 1, east;;\n;;\n{SEMICOLONS};;\n",
        f"Swamp,,\n\n{TABLE}",
        f"A,B,C\n{TABLE}",
        "".join(f",{row},,\n" for row in TABLE.split()),
        ",0,1,2\n" + "".join(f"{y},{row}\n" for y, row in enumerate(TABLE.split())),
    ],
)
def test_ordinary_variants_read_the_same(name, text):
    scene = read(name, text.encode())
    assert scene.grid.costs.tolist() == [[1, 2.5, inf], [3, inf, 1200.25], [1, 0.5, 1]]
    assert (scene.start, scene.goal, scene.grid.terrain_at((0, 1))) == ((0, 0), (2, 2), "swamp")


@pytest.mark.parametrize("text", ["0,1\n1,1", "0 1\n1 1", "01\n11", "0.0;1,0\nS;G", "Maze\n01\n11"])
def test_a_table_of_0_and_1_must_be_told_which_is_the_wall(text):
    with pytest.raises(AmbiguousTableError, match="--zero-is"):
        read("a.txt", text.encode())
    assert read("", text.encode(), zero_is="wall").grid.costs[0].tolist() == [inf, 1]
    assert read("", text.encode(), zero_is="open").grid.costs[0].tolist() == [1, inf]


def test_0_cannot_be_open_beside_other_costs():
    with pytest.raises(InputError, match="only in a table of just 0 and 1"):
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
        ("1,oops,3\n1,2,3", "Line 1, column 2: 'oops'"),
        ("1,oops,3\n1,2", "Line 1, column 2: 'oops'"),
        ("1,2\n\n-1,2", "Line 3, column 1: '-1'"),
        ("1,2\nnan,2", "Line 2, column 1"),
        ("1,,3\n1,2,3", "Line 1, column 2 is empty"),
        ("1\t1,200", "Line 1: 1,200 may be 1200"),
        ("0,5;1.200", "Line 1: 1.200 may be 1200"),
        ("0,1,2,3\n" + "1,1,5,1\n" * 4, "Line 1 counts 0, 1, 2"),
    ],
)
def test_broken_or_ambiguous_tables(text, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", text.encode())
