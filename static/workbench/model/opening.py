"""What a newcomer sees first, read from static/opening.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pathcore import Scene
from pathcore.formats.setups import scene_from

STATIC = Path(__file__).parents[2]


@cache
def static_table(name: str) -> dict[str, Any]:
    return tomllib.loads((STATIC / name).read_text(encoding="utf-8"))


def is_ours(scene: Scene) -> bool:
    """Whether a scene began as a lesson or as the opening map."""
    return bool(scene.lesson) or scene.title == static_table("opening.toml")["title"]


def opening_scene(is_upright: bool = False) -> Scene:
    """For a phone held upright it is turned on its side."""
    setup = dict(static_table("opening.toml"))
    if is_upright:
        setup["map"] = "\n".join(map("".join, zip(*setup["map"].split(), strict=True)))
        setup["units"] = [unit | {"cell": unit["cell"][::-1]} for unit in setup["units"]]
    return scene_from(setup)
