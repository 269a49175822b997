"""A scene's settings, which say how its map is searched and shown. They outlast the map.

Undo, a resize and Generate all put another map under the same settings. An option that cannot
apply to that map is set aside, and comes back when it can.
"""

import json
from dataclasses import replace
from typing import Any

from pathcore import MovementType
from pathcore.formats.scene import Pane, Scene
from workbench.model.search.panes import MAX_PANES, fitted

SETTINGS = ("algorithm", "options", "panes", "mode", "show_field", "fog")


class SetAside(list[dict[str, Any]]):
    """For each pane, the options that wait for a map or an algorithm that takes them."""

    def __init__(self, text: str = "") -> None:
        super().__init__(json.loads(text) if text else ({} for _ in range(MAX_PANES)))

    @property
    def text(self) -> str:
        """As it is saved beside the map, since a link holds only the options that apply."""
        plain = [
            {k: v for k, v in each.items() if not isinstance(v, MovementType)} for each in self
        ]
        return json.dumps(plain) if any(plain) else ""

    def fit(self, index: int, pane: Pane, tiling: str) -> Pane:
        """The pane with those of its options that apply. The rest wait here."""
        kept = fitted(pane, tiling)
        self[index] = {k: v for k, v in pane.options.items() if k not in kept.options}
        return kept


def with_settings_of(old: Scene, new: Scene) -> Scene:
    return replace(new, **{name: getattr(old, name) for name in SETTINGS})


def carried(old: Scene, new: Scene, set_aside: SetAside) -> Scene:
    """A new map, searched and shown as nearly as it can be in the way that the old one was."""
    panes = []
    for index, pane in enumerate(_panes_of(old)):
        options = set_aside[index] | pane.options
        if isinstance(movement := options.get("movement"), MovementType):
            options["movement"] = _priced_for(new, movement)
        panes.append(set_aside.fit(index, Pane(pane.algorithm, options), new.grid.tiling))
    return replace(with_settings_of(old, new), options=panes[0].options, panes=panes[1:])


def _panes_of(scene: Scene) -> list[Pane]:
    return [Pane(scene.algorithm, scene.options), *scene.panes]


def _priced_for(scene: Scene, movement: MovementType) -> MovementType:
    """A movement type names terrains, so a map's own version of it is the one that fits the map."""
    for pane in _panes_of(scene):
        own = pane.options.get("movement")
        if isinstance(own, MovementType) and own.name == movement.name:
            return own
    names = {terrain.name for terrain in scene.grid.terrains}
    return replace(movement, costs=tuple(price for price in movement.costs if price[0] in names))
