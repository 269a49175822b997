"""What an exported level keeps that Tiled has no notion of: settings and rules on steps."""

import json
from contextlib import suppress
from typing import Any

from pathcore.errors import InputError
from pathcore.formats.guarded import inside, parse_json
from pathcore.formats.notes import Caution
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.tiled.properties import Properties
from pathcore.formats.readers.tiled.reading import MapObject, ObjectLayer, TiledMap
from pathcore.formats.scene import Scene
from pathcore.formats.stored import fields
from pathcore.formats.stored.values import as_object, plain_number
from pathcore.world.grid import Grid

SCENE_PROPERTY = "pathcore"  # of a map that pathcore wrote: what Tiled has no way to say, as JSON
PLACE = f"The map's property {SCENE_PROPERTY}"
PORTAL, ONE_WAY_FENCE = "portal", "one-way fence"  # the classes of their lines
_IN_TILEDS_OWN_WAY = ("start", "goal", "more_goals", "tiling")


def write(scene: Scene, has_lines: bool) -> str:
    """`has_lines` if the map draws the fences and the portals."""
    settings = {"algorithm": scene.algorithm} | fields.write_scene(scene)
    if has_lines:
        settings.pop("portals", None)
    else:
        settings["fences"] = scene.grid.fences
    if scene.grid.has_heights:
        settings["heights"] = [list(map(plain_number, row)) for row in scene.grid.heights.tolist()]
    return json.dumps({k: v for k, v in settings.items() if k not in _IN_TILEDS_OWN_WAY})


def read(properties: Properties) -> dict[str, Any]:
    with inside(PLACE):
        return as_object(parse_json(str(properties.get(SCENE_PROPERTY) or "{}")))


def legend_in(settings: dict[str, Any]) -> Grid:
    with inside(PLACE):
        return fields.read_legend(settings)


def take_lines(tiled: TiledMap) -> list[MapObject]:
    """Take the portals and one-way fences out of an exported map's layers."""
    lines: list[MapObject] = []
    for layer in tiled.layers if SCENE_PROPERTY in tiled.properties else ():
        if isinstance(layer, ObjectLayer):
            lines += [o for o in layer.items if o.class_name in (PORTAL, ONE_WAY_FENCE)]
            layer.items = [o for o in layer.items if o.class_name not in (PORTAL, ONE_WAY_FENCE)]
    return lines


def _restore_lines(lines: list[MapObject], scene: Scene) -> None:
    """A portal runs from end to end. A fence is a T, with its foot in the cell that it stops."""
    fences, portals, to_cell = [], [], scene.placement.to_cell
    for line in lines:
        points, properties = line.shapes[0].points, Node(line.properties)
        here = to_cell(points[0])
        if line.class_name == PORTAL:
            cost = line.properties.get("cost", 1)
            with suppress(TypeError, ValueError):  # `set_portals` says what is wrong with it
                cost = float(cost)
            portals.append((here, to_cell(points[-1]), cost, properties.flag("one_way")))
        else:
            fences.append((here, to_cell(2 * points[:2][-1] - points[0]), True))
    if fences:
        scene.grid.set_fences([*scene.grid.fences, *fences])
    if portals:
        scene.grid.set_portals([*scene.grid.portals, *portals])


def restore(settings: dict[str, Any], lines: list[MapObject], scene: Scene) -> None:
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
    with inside("Its portals and one-way fences"):
        _restore_lines(lines, scene)
    try:
        kept = fields.read_scene(settings, grid)
    except InputError as error:
        sentence = "The settings that pathcore saved in this map were left out: {cause}"
        scene.notes.insert(0, Caution("settings-left-out", sentence, cause=error.message))
        return
    for name in settings.keys() & fields.SCENE_FIELDS.keys():
        setattr(scene, name, getattr(kept, name))
