import json

from pathcore.cli.main import main


def test_the_first_rows_are_planned_together(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.map").write_text("type octile\nheight 2\nwidth 3\nmap\n...\n@.@")
    (tmp_path / "t.scen").write_text("version 1\n0 t.map 3 2 0 0 2 0 2\n0 t.map 3 2 2 0 0 0 2")
    assert main(["bench", "t.map", "t.scen", "--units", "1", "2", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert [(row["sum_of_arrivals"], row["lower_bound"]) for row in rows] == [(2, 2), (7, 4)]
    assert main(["bench", "t.map", "t.scen", "--units", "3"]) == 2
    assert "only 2 units" in capsys.readouterr().err
