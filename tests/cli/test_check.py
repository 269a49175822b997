import csv
import sys

import pytest

from pathcore import load
from pathcore.cli.main import main
from tests.checking.students import MUTANTS, RIGHT

DIJKSTRA_AS_ASTAR = RIGHT["dijkstra"].text + "# pathcore check: aim=astar\n"


def test_a_folder_is_marked_whatever_is_in_it(tmp_path, monkeypatch, capsys):
    files = {
        "=hasty.py": MUTANTS["goal tested when generated"].text,
        "__MACOSX/._sound.py": "\0\5",
        "broken.py": "def search(problem:\n",
        "empty.py": "",
        "quits.py": "import os\nos._exit(0)",
        "raises.py": MUTANTS["pops an empty heap"].text,
        "sound.py": f"\ufeffprint('hello')\r\n{RIGHT['bfs'].text}# pathcore check: aim=bfs\r\n",
        "unguided.py": DIJKSTRA_AS_ASTAR,
    }
    (tmp_path / "__MACOSX").mkdir()
    for name, source in files.items():
        (tmp_path / name).write_text(source, encoding="utf-8")
    (tmp_path / "wide.py").write_text("pass", encoding="utf-16")
    monkeypatch.chdir(tmp_path)
    assert main(["check", ".", "--csv"]) == 1
    out, err = capsys.readouterr()
    marks = list(csv.DictReader(out.splitlines()))
    assert [mark["code"] for mark in marks] == [
        *("too-costly", "does-not-load", "no-search", "crashed"),
        *("raised", "passed", "wrong-order", "bad-encoding"),
    ]
    assert marks[0]["file"] == "'=hasty.py"
    assert load(marks[0]["counterexample"]).grid.width <= 6
    assert marks[4]["message"].endswith("(line 6)")
    assert [mark["aim"] for mark in marks[4:7]] == ["cheapest", "bfs", "astar"]
    assert "UTF-16" in marks[7]["message"]
    assert err == "Running the code in 8 files.\n"


def test_an_option_takes_the_place_of_the_files_own_promise(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(DIJKSTRA_AS_ASTAR)
    assert main(["check", str(tmp_path), "--like", "dijkstra"]) == 0
    assert capsys.readouterr().out.endswith("like Dijkstra.\n1 of 1 passed.\n")


def test_a_call_that_never_returns_is_stopped_at_its_line(tmp_path, capsys):
    (tmp_path / "slow é.py").write_text("import time\ntime.sleep(99)")
    assert main(["check", str(tmp_path), "--seconds", "1"]) == 1
    assert "It ran past the limit of 1 s (line 2)" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform != "linux", reason="other systems may have no such limit")
def test_memory_is_capped(tmp_path, capsys):
    (tmp_path / "big.py").write_text("def search(problem):\n    bytes(2 << 30)")
    assert main(["check", str(tmp_path)]) == 1
    assert "It used up its memory (line 2)" in capsys.readouterr().out


def test_a_missing_file_is_bad_input(tmp_path, capsys):
    assert main(["check", str(tmp_path / "none.py")]) == 2
    assert "no Python file" in capsys.readouterr().err
