import csv

from pathcore import load
from pathcore.cli.main import main
from tests.checking.students import SOUND, with_bug


def test_a_folder_is_marked_whatever_is_in_it(tmp_path, monkeypatch, capsys):
    files = {
        "=hasty.py": with_bug("goal-generated"),
        "broken.py": "def search(problem:\n",
        "empty.py": "",
        "quits.py": "import os\nos._exit(0)",
        "raises.py": with_bug("raised"),
        "sound.py": "\ufeffprint('hello')\r\n" + SOUND,
    }
    for name, source in files.items():
        (tmp_path / name).write_text(source, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert main(["check", ".", "--csv"]) == 1
    out, err = capsys.readouterr()
    marks = list(csv.DictReader(out.splitlines()))
    codes = ["goal-generated", "does-not-load", "no-search", "crashed", "raised", "passed"]
    assert [mark["code"] for mark in marks] == codes
    assert marks[0]["file"] == "'=hasty.py"
    assert load(marks[0]["counterexample"]).grid.width <= 6
    assert marks[4]["message"].endswith("(line 7)")
    assert err == "Running the code in 6 files.\n"
    assert main(["check", "sound.py"]) == 0
    assert capsys.readouterr().out.endswith("1 of 1 passed.\n")


def test_a_file_that_never_ends_is_stopped(tmp_path, capsys):
    (tmp_path / "slow.py").write_text("while True: pass")
    assert main(["check", str(tmp_path), "--seconds", "1"]) == 1
    assert "It ran past the limit of 1 s" in capsys.readouterr().out


def test_a_missing_file_is_bad_input(tmp_path, capsys):
    assert main(["check", str(tmp_path / "none.py")]) == 2
    assert "no Python file" in capsys.readouterr().err
