"""Tactics mode's panel: the selected piece or squad, the cost of being seen, and the crowd."""

from dataclasses import replace
from typing import Any

from pathcore import Guard, MovementType, Unit
from pathcore.world.terrain import FLIER, PLAIN, WALL
from workbench.dom import (
    Events,
    amount_box,
    button,
    by_id,
    check,
    choices,
    element,
    field,
    fill,
    hint,
    set_text,
    slider,
    slider_value,
    typed_number,
)
from workbench.model.changes import Topic
from workbench.model.editing.terrains import label_of
from workbench.model.tactics.reach import MAX_ATTACK
from workbench.panels.panel import Panel

MOVEMENTS = {"walker": "Walker", "flier": "Flier", "own": "Your own costs"}
SLIDERS = {
    "budget": ("Movement", (0, 20, 0.5)),
    "facing": ("Facing, degrees", (0, 359, 1)),
    "spread": ("Cone, degrees", (10, 360, 5)),
    "reach": ("Sees as far as", (1, 20, 1)),
}
LIMITS = {"climb": "Climbs at most", "drop": "Drops at most"}


class Tactics(Panel):
    world = "map"

    def bind(self, events: Events) -> None:
        self._built: object = None
        self._tactics = tactics = self.session.tactics
        events.on(
            "input",
            piece=self._slide,
            attack=self._set_attack,
            seen_cost=lambda control: self.session.document.change(
                is_final=False, seen_cost=slider_value(control)
            ),
        )
        events.on(
            "change",
            piece=self._settle,
            attack=self._settle,
            seen_cost=self._settle,
            movement=self._set_movement,
            own_cost=self._set_own_cost,
            limit=self._set_limit,
            threat=lambda control: tactics.show_threat(control.checked),
            crowd=lambda control: tactics.switch_crowd(control.checked),
        )
        events.on(
            "click",
            remove_piece=lambda _: tactics.change(None),
            swap=lambda _: tactics.swap_places(),
            recall=lambda _: tactics.crowd.recall() if tactics.crowd else None,
        )

    @property
    def _piece(self) -> Any:
        return self._tactics.piece

    @property
    def _shape(self) -> object:
        """All that the controls are built from."""
        scene, tactics, crowd = self.session.scene, self._tactics, self._tactics.crowd
        has = bool(scene.units), bool(scene.guards), crowd and bool(crowd.rallying_points)
        squad = len(tactics.squad), tactics.has_squad, bool(tactics.planning)
        return self._piece, has, squad, scene.seen_cost, scene.grid.terrains

    def _settle(self, _: Any = None) -> None:
        """A control shows its own value already, and rebuilding it would lose the focus."""
        self._built = self._shape
        self.session.document.change()

    def _change(self, **fields: Any) -> None:
        self._tactics.change(replace(self._piece, **fields), is_final=False)
        set_text("stranding", self._tactics.stranding)

    def _slide(self, control: Any) -> None:
        self._change(**{control.name: slider_value(control)})

    def _set_attack(self, control: Any) -> None:
        """The other end of the range gives way."""
        sliders, moved = (by_id("attack-min"), by_id("attack-max")), int(control.value)
        ends = min(int(sliders[0].value), moved), max(int(sliders[1].value), moved)
        for other, end in zip(sliders, ends, strict=True):
            other.value = end
            slider_value(other)
        self._change(attack=ends)

    def _change_movement(self, **fields: Any) -> None:
        self._change(movement=MovementType(**vars(self._piece.movement) | fields))
        self._settle()

    def _set_movement(self, control: Any) -> None:
        old = self._piece.movement
        new = FLIER if control.value == "flier" else MovementType(control.value)
        new = replace(new, climb=old.climb, drop=old.drop)  # a flier keeps them, and ignores them
        self._tactics.change(replace(self._piece, movement=new))

    def _set_own_cost(self, control: Any) -> None:
        costs = dict(self._piece.movement.costs) | {control.name: typed_number(control) or 0}
        self._change_movement(costs=costs)

    def _set_limit(self, control: Any) -> None:
        self._change_movement(**{control.name: typed_number(control)})

    def refresh(self, changed: set[Topic]) -> None:
        tactics = self._tactics
        if self.session.scene.mode != "tactics":
            return
        if "scene" in changed and self._shape != self._built:
            self._built = self._shape
            self._build()
        if "scene" in changed:
            set_text("stranding", tactics.stranding)
        if changed & {"scene", "crowd"} and tactics.crowd:
            set_text("arrivals", tactics.crowd.report)

    def _build(self) -> None:
        scene, crowd = self.session.scene, self._tactics.crowd
        title, controls = self._describe()
        controls += [
            check("Show where enemies can reach", "threat", "threat", self._tactics.shows_threat),
            check("Send a crowd to the goal", "crowd", "crowd", crowd is not None),
            hint("", id="arrivals"),
        ]
        if crowd and crowd.rallying_points:
            controls.append(button("recall", "Rejoin the crowd", id="recall", class_="outlined"))
        if scene.guards:
            cost = slider("seen_cost", "seen-cost", scene.seen_cost, (0, 20, 0.25))
            controls.append(field("Being seen costs", cost))
        stranding = element("p", id="stranding", class_="hint bad", role="status")
        fields = element("div", stranding, *controls, class_="fields")
        fill("tactics", [element("h2", title, class_="heading"), fields])

    def _describe(self) -> tuple[str, list[Any]]:
        """A heading for what is selected, and its controls."""
        tactics, piece = self._tactics, self._piece
        if tactics.has_squad:
            swap = button("swap", "Swap places", id="swap", class_="outlined")
            send = "Click a cell to send the squad there, however far. Esc lets it go."
            how = hint("Planning the march… Esc cancels it." if tactics.planning else send)
            title = f"A squad of {len(tactics.squad)}" if tactics.squad else "A squad of the crowd"
            return title, [how, *[swap] * (len(tactics.squad) == 2)]
        if piece is None:
            if self.session.scene.units or tactics.crowd:
                how = "Click a unit to see its ranges, then a tile to walk there. "
                return "Tactics", [hint(how + "Drag a box round several to select a squad.")]
            how = "Place an ally with the Ally tool, then click it to see how far it can move."
            return "Tactics", [hint(how)]
        controls = [
            field(label, slider("piece", f"piece-{name}", getattr(piece, name), span, name=name))
            for name, (label, span) in SLIDERS.items()
            if hasattr(piece, name)
        ]
        if isinstance(piece, Guard):
            controls.append(hint("Click a cell to turn the guard towards it."))
        else:
            controls += self._unit_controls(piece)
        controls.append(button("remove_piece", "Remove", id="remove-piece", class_="outlined"))
        return f"{getattr(piece, 'side', 'guard')} at {piece.cell}", controls

    def _unit_controls(self, unit: Unit) -> list[Any]:
        movement, (nearest, farthest) = unit.movement, unit.attack
        is_walker = movement.name == "walker" and not movement.costs and not movement.default
        is_flier = replace(movement, climb=FLIER.climb, drop=FLIER.drop) == FLIER
        chosen = "flier" if is_flier else "walker" if is_walker else "own"
        picker = element(
            "select", *choices(MOVEMENTS, chosen), id="piece-movement", data_change="movement"
        )
        controls = [field("Moves as", picker)]
        for kind, terrain in enumerate(self.session.scene.grid.terrains * (chosen == "own")):
            if kind not in (PLAIN, WALL):
                cost = dict(movement.costs).get(terrain.name, movement.default or terrain.cost)
                box = _number("own_cost", f"own-cost-{kind}", terrain.name, cost, "impassable")
                controls.append(field(label_of(terrain), box))
        for name, label in {} if movement.flies else LIMITS.items():
            box = _number("limit", f"piece-{name}", name, getattr(movement, name), "any height")
            controls.append(field(label, box))
        return [
            *controls,
            field("Attacks from", slider("attack", "attack-min", nearest, (0, MAX_ATTACK, 1))),
            field(
                "Attacks as far as", slider("attack", "attack-max", farthest, (0, MAX_ATTACK, 1))
            ),
        ]


def _number(action: str, id: str, name: str, value: float, if_infinite: str) -> Any:
    return amount_box(value, name=name, id=id, placeholder=if_infinite, data_change=action)
