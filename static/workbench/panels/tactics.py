"""Tactics mode's panel: the selected piece, the cost of being seen, and the crowd."""

import math
from dataclasses import replace
from typing import Any

from pathcore import Guard, MovementType, Unit
from pathcore.world.terrain import MOVEMENT_TYPES, PLAIN, WALL
from workbench.dom import (
    Events,
    button,
    check,
    choices,
    element,
    field,
    fill,
    hint,
    slider,
    slider_value,
    typed_number,
)
from workbench.model.tactics.state import CROWD_SIZE
from workbench.model.topics import Topic
from workbench.panels.panel import Panel

OWN = "own"
SLIDERS = {
    "budget": ("Movement", (0, 20, 0.5)),
    "facing": ("Facing, degrees", (0, 359, 1)),
    "spread": ("Cone, degrees", (10, 360, 5)),
    "reach": ("Sees as far as", (1, 20, 1)),
}


class Tactics(Panel):
    def bind(self, events: Events) -> None:
        self._built: object = None
        events.on("input", piece=self._slide, seen_cost=self._set_seen_cost)
        events.on(
            "change",
            piece=self._settle,
            seen_cost=self._settle,
            movement=self._set_movement,
            own_cost=self._set_own_cost,
            threat=self._switch_threat,
            crowd=self._switch_crowd,
        )
        events.on("click", remove_piece=lambda _: self._change(None))

    @property
    def _piece(self) -> Any:
        return self.session.tactics.piece(self.session.scene)

    def _change(self, piece: Unit | Guard | None, is_final: bool = True) -> None:
        self.session.tactics.change(self.session.scene, piece)
        self.session.edited()
        if is_final:
            self.session.commit()

    @property
    def _shape(self) -> object:
        """All that the controls are built from."""
        scene = self.session.scene
        has = bool(scene.units), bool(scene.guards), self.session.tactics.wants_crowd
        return self._piece, has, scene.seen_cost, scene.grid.terrains, self.session.tactics

    def _settle(self, _: Any = None) -> None:
        """A control shows its own value already, and rebuilding it would lose the focus."""
        self._built = self._shape
        self.session.commit()

    def _slide(self, control: Any) -> None:
        self._change(replace(self._piece, **{control.name: slider_value(control)}), is_final=False)

    def _set_seen_cost(self, control: Any) -> None:
        self.session.scene.seen_cost = slider_value(control)
        self.session.edited()

    def _set_movement(self, control: Any) -> None:
        movement = MOVEMENT_TYPES.get(control.value) or MovementType(OWN)
        self._change(replace(self._piece, movement=movement))

    def _set_own_cost(self, control: Any) -> None:
        old = self._piece.movement
        costs = dict(old.costs) | {control.name: typed_number(control) or 0}
        movement = MovementType(old.name, costs, old.default)
        self._change(replace(self._piece, movement=movement), is_final=False)
        self._settle()

    def _switch_threat(self, control: Any) -> None:
        self.session.tactics.shows_threat = control.checked
        self.session.edited()

    def _switch_crowd(self, control: Any) -> None:
        self.session.tactics.switch_crowd(control.checked)
        self.session.edited()

    def refresh(self, changed: set[Topic]) -> None:
        session, scene = self.session, self.session.scene
        if "scene" not in changed or scene.mode != "tactics" or self._shape == self._built:
            return
        self._built = self._shape
        shared = [
            check("Show where enemies can reach", "threat", "threat", session.tactics.shows_threat),
            check(
                f"Send a crowd of {CROWD_SIZE} to the goal",
                "crowd",
                "crowd",
                session.tactics.wants_crowd,
            ),
        ]
        if scene.guards:
            shared.append(
                field(
                    "Being seen costs",
                    slider("seen_cost", "seen-cost", scene.seen_cost, (0, 20, 0.25)),
                )
            )
        title, controls = self._describe(self._piece)
        fields = element("div", *controls, *shared, class_="fields")
        fill("tactics", [element("h2", title, class_="heading"), fields])

    def _describe(self, piece: Unit | Guard | None) -> tuple[str, list[Any]]:
        if piece is None:
            if self.session.scene.units:
                return "Tactics", [
                    hint(
                        "Click a unit to see its range, then a tile to walk there. Moves are 4-way."
                    )
                ]
            return "Tactics", [
                hint("Place an ally with the Ally tool, then select it to see how far it can move.")
            ]
        controls = [
            field(label, slider("piece", f"piece-{name}", getattr(piece, name), span, name=name))
            for name, (label, span) in SLIDERS.items()
            if hasattr(piece, name)
        ]
        if isinstance(piece, Guard):
            controls.append(hint("Click a cell to turn the guard towards it."))
        else:
            controls += self._movement_controls(piece.movement)
        controls.append(button("remove_piece", "Remove", id="remove-piece", class_="outlined"))
        return f"{getattr(piece, 'side', 'guard')} at {piece.cell}", controls

    def _movement_controls(self, movement: MovementType) -> list[Any]:
        is_own = movement not in MOVEMENT_TYPES.values()
        labels = {"walker": "Walker", "flier": "Flier", OWN: "Your own costs"}
        picker = element(
            "select",
            *choices(labels, OWN if is_own else movement.name),
            id="piece-movement",
            data_change="movement",
        )
        controls = [field("Moves as", picker)]
        for kind, terrain in enumerate(self.session.scene.grid.terrains if is_own else ()):
            if kind not in (PLAIN, WALL):
                cost = dict(movement.costs).get(terrain.name, movement.default or terrain.cost)
                box = element(
                    "input",
                    type="number",
                    min=0,
                    step="any",
                    name=terrain.name,
                    id=f"own-cost-{kind}",
                    value=f"{cost:g}" if cost < math.inf else "",
                    placeholder="impassable",
                    data_change="own_cost",
                )
                controls.append(field(terrain.name.capitalize(), box))
        return controls
