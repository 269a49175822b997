"""The map property in which an exported level keeps what Tiled has no way to say."""

import json
from typing import Any

from pathcore.errors import InputError
from pathcore.formats.guarded import inside, parse_json
from pathcore.formats.notes import Caution
from pathcore.formats.readers.tiled.model import SCENE_PROPERTY, Properties
from pathcore.formats.scene import Scene
from pathcore.formats.stored import fields
from pathcore.formats.stored.values import as_object, plain_number
from pathcore.world.grid import Grid
from pathcore.world.step_rules import Fence

PLACE = f"The map's property {SCENE_PROPERTY}"
_IN_TILEDS_OWN_WAY = ("start", "goal", "more_goals", "tiling")


def write(scene: Scene, fences: list[Fence]) -> str:
    """`fences` are those that the map does not draw as lines."""
    settings = {"algorithm": scene.algorithm} | fields.write_scene(scene)
    if fences:
        settings["fences"] = fences
    if scene.grid.has_heights:
        settings["heights"] = [list(map(plain_number, row)) for row in scene.grid.heights.tolist()]
    return json.dumps({k: v for k, v in settings.items() if k not in _IN_TILEDS_OWN_WAY})


def read(properties: Properties) -> dict[str, Any]:
    with inside(PLACE):
        return as_object(parse_json(str(properties.get(SCENE_PROPERTY) or "{}")))


def legend_in(settings: dict[str, Any]) -> Grid:
    with inside(PLACE):
        return fields.read_legend(settings)


def restore(settings: dict[str, Any], scene: Scene) -> None:
    """Settings that no longer fit the map are left out, but never a rule on steps."""
    grid, settings = scene.grid, dict(settings)
    with inside(PLACE):
        if "heights" in settings:
            grid.set_heights(settings.pop("heights"))
        if "fences" in settings:
            fences = settings.pop("fences")
            grid.set_fences([*grid.fences, *fences] if isinstance(fences, list) else [None])
        if "portals" in settings:
            fields.read_scene({"portals": settings.pop("portals")}, grid)
    try:
        kept = fields.read_scene(settings, grid)
    except InputError as error:
        sentence = "The settings that pathcore saved in this map were left out: {cause}"
        scene.notes.insert(0, Caution("settings-left-out", sentence, cause=error.message))
        return
    for name in settings.keys() & fields.SCENE_FIELDS.keys():
        setattr(scene, name, getattr(kept, name))
