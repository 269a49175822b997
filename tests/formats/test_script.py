"""The units in a Python script. test_export.py has its search."""

import runpy

from pathcore import Grid, Guard, MovementType, Scene, Unit
from pathcore.formats.export import python_script


def test_the_script_has_the_units_and_their_ranges(tmp_path, capsys):
    goat = MovementType("goat", {"water": 2}, climb=3)
    units = [Unit((0, 0), budget=3, movement=goat, attack=(2, 3)), Unit((5, 0), "enemy", 9)]
    guards = [Guard((3, 0), facing=180)]
    scene = Scene(Grid.from_text(".w...."), mode="tactics", units=units, guards=guards)
    (tmp_path / "route.py").write_text(python_script(scene).text, "utf-8")
    names = runpy.run_path(str(tmp_path / "route.py"))
    assert (names["units"], names["guards"]) == (units, guards)
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "ally (0, 0) can move to 3 cells",
        "enemy (5, 0) can move to 2 cells",
    ]
