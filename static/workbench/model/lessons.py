"""The opening map and the lessons, read from static/opening.toml and static/lessons.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pathcore import Grid, Guard, Unit
from pathcore.formats.scene import Pane, Scene
from pathcore.world.cells import Cell
from pathcore.world.terrain import MOVEMENT_TYPES

STATIC = Path(__file__).parents[2]


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    teaser: str
    text: str
    task: str
    setup: dict[str, Any]

    def scene(self) -> Scene:
        """A fresh copy each time, for the user to paint on."""
        return _scene_from(self.setup | {"title": self.title, "lesson": self.name})


@cache
def lessons() -> dict[str, Lesson]:
    return {name: Lesson(name, **entry) for name, entry in _read("lessons.toml").items()}


@cache
def opening_title() -> str:
    return str(_read("opening.toml")["title"])


def is_ours(scene: Scene) -> bool:
    """Whether a scene began as a lesson or as the opening map."""
    return bool(scene.lesson) or scene.title == opening_title()


def opening_scene(is_upright: bool = False) -> Scene:
    """What a newcomer sees. For a phone held upright it is turned on its side."""
    setup = _read("opening.toml")
    if is_upright:
        setup["map"] = "\n".join(map("".join, zip(*setup["map"].split(), strict=True)))
        for unit in setup["units"]:
            unit["cell"].reverse()
    return _scene_from(setup)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((STATIC / name).read_text(encoding="utf-8"))


def _scene_from(setup: dict[str, Any]) -> Scene:
    fields = dict(setup)
    text = fields.pop("map")
    rows = text.split()

    def find(mark: str) -> Cell:
        return next((row.index(mark), y) for y, row in enumerate(rows) if mark in row)

    def placed(piece: dict[str, Any]) -> dict[str, Any]:
        moves = {"movement": MOVEMENT_TYPES[piece["movement"]]} if "movement" in piece else {}
        return piece | {"cell": tuple(piece["cell"])} | moves

    grid = Grid.from_text(text)
    if heights := fields.pop("heights", None):
        grid.set_heights([[*map(int, row)] for row in heights.split()])
    grid.set_portals(fields.pop("portals", ()))
    fields["options"] = dict(fields.get("options", {}))
    fields["panes"] = [
        Pane(p["algorithm"], dict(p.get("options", {}))) for p in fields.get("panes", ())
    ]
    fields["units"] = [Unit(**placed(unit)) for unit in fields.get("units", ())]
    fields["guards"] = [Guard(**placed(guard)) for guard in fields.get("guards", ())]
    return Scene(grid, find("S"), find("G"), **fields)
