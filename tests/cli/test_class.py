import csv
from pathlib import Path

import pytest

from pathcore import load
from pathcore.checking.courses import course_in, read_course
from pathcore.cli import classes
from pathcore.cli.main import main
from pathcore.cli.marks import Mark
from tests.workbench.answers import ANSWERS
from tests.workbench.bench import LESSONS

COURSE = Path(__file__).parents[1] / "homework.toml"
DIJKSTRA = LESSONS["write-astar"].starter
NEVER_REOPENS, REOPENS = (
    LESSONS[name].starter.replace(*ANSWERS[name]) for name in ("write-astar", "find-the-bug")
)


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_a_class_is_marked_by_the_course_whatever_the_files_promise(tmp_path, capsys):
    comment = "\n# pathcore check: aim=any starter=Search-101-<b>/write-astar\n"
    files = {
        "=Ada_101_assignsubmission_file/mine.py": REOPENS + comment,
        "=Ada_101_assignsubmission_onlinetext/text.html": "",
        "Bo_102_assignsubmission_file/homework/Write_AStar (1).py": NEVER_REOPENS,
        "Cy_103_assignsubmission_file/a.py": DIJKSTRA + comment,
        "Cy_103_assignsubmission_file/notes.py": "",
        "Di_104_assignsubmission_file/essay.pdf": "",
    }
    hand_in(tmp_path / "Homework 2", files)
    assert main(["check", str(tmp_path), "--course", str(COURSE), "--csv"]) == 1
    out = capsys.readouterr().out
    rows = list(csv.DictReader(out.splitlines()))
    totals = {row["student"]: row["total"] for row in rows}
    assert totals == {"'=Ada_101": "5", "Bo_102": "3", "Cy_103": "0", "Di_104": "0"}
    assert (
        rows[1]["write-astar why"] == "Test 2: Its route costs 8.00, and the cheapest costs 7.00."
    )
    assert "Secret" in load(rows[1]["write-astar link"]).world
    assert rows[1]["flood why"] == "No file answers it."
    assert rows[3]["flood why"] == "No file answers it. Not marked: essay.pdf."


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            [
                "doejo_40123_9001_flood.py",
                "doejo_40123_9002_write_astar-1.py",
                "li_LATE_40124_9_flood.py",
            ],
            {"doejo_40123": [5, 1], "li_LATE_40124": [0, 1]},
        ),
        (
            ["flood - Jo Doe.py", "write-astar - Jo Doe.py", "li_flood.py"],
            {"Jo Doe": [5, 1], "li": [0, 1]},
        ),
        (
            ["jo/flood.py", "jo/old/flood.py", "li/flood.py", "li/flood_bad.py"],
            {"jo": [0, 1], "li": [0, None]},
        ),
        (
            [f"HW_2026_{who}_attempt_2026-10-01-12-00-00_flood.py" for who in ("jo", "li")],
            {"HW_2026_jo": [0, 1], "HW_2026_li": [0, 1]},
        ),
        (
            ["HW/Jo - flood (1).py", "HW/Jo - writeastar.py", "HW/Li - flood.ipynb"],
            {"Jo": [5, 1], "Li": [0, 0]},
        ),
        (["flood_20261234.py", "write_astar_20261234.py"], {"20261234": [5, 1]}),
        (["flood.py", "flood(1).py"], {"flood.py": [0, 1], "flood(1).py": [0, 1]}),
        (["jo/flood.py", "jo/write_astar.py"], {"jo": [5, 1]}),
    ],
)
def test_whose_each_file_is(tmp_path, monkeypatch, names, expected):
    def marks_of(jobs, _):
        return [[Mark("", "fail" if "bad" in file.name else "pass", "", "")] for file, _ in jobs]

    monkeypatch.setattr(classes, "marks_of", marks_of)
    hand_in(tmp_path, dict.fromkeys(names, ""))
    exercises = list(course_in(read_course(COURSE.read_bytes())).exercises.values())
    marked = classes.marked_class(tmp_path, exercises, 1)
    assert {name: [grade.points for grade in grades] for name, grades in marked.items()} == expected
