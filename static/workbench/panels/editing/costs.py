"""The Costs dialog: what each terrain costs, whether it blocks sight, and terrains of one's own."""

from typing import Any

from pathcore.world.terrain import DEFAULT_TERRAINS, WALL
from workbench.dom import Events, amount_box, button, by_id, element, hint, icon, typed_number
from workbench.model.editing import terrains
from workbench.panels.editing.brushes import brush_order, swatch
from workbench.panels.panel import Panel

LONGEST_NAME = 24


class Costs(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click", show_costs=self._show, add_terrain=self._add, remove_terrain=self._remove
        )
        events.on(
            "change",
            terrain_cost=self._set_cost,
            terrain_opaque=self._set_opaque,
            terrain_name=self._rename,
        )

    def _show(self, _: Any = None) -> None:
        heads = (element("span", text, class_="heading") for text in ("Terrain", "Cost", "Opaque"))
        label = "New terrain's name"
        new_terrain = _line(
            element(
                "input",
                id="terrain-name",
                maxlength=LONGEST_NAME,
                placeholder="New terrain",
                aria_label=label,
            ),
            _cost_box(4, id="terrain-cost", aria_label="New terrain's cost"),
            button("add_terrain", "Add", id="add-terrain", class_="outlined"),
            class_="new",
        )
        self.dialog.show(
            "Terrain costs",
            hint(
                "A step costs the cell entered, times √2 if diagonal. Leave a cost empty to make "
                "it impassable. An opaque terrain blocks sight, whatever it costs."
            ),
            element("div", _line(*heads), *map(self._row, brush_order(self.session.scene))),
            new_terrain,
        )

    def _row(self, kind: int) -> Any:
        terrain = self.session.scene.grid.terrains[kind]
        label, is_own = terrains.label_of(terrain), kind >= len(DEFAULT_TERRAINS)

        def control(part: str, description: str) -> dict[str, Any]:
            return {
                "id": f"{part}-{kind}",
                "data_kind": kind,
                "data_change": f"terrain_{part}",
                "aria_label": description,
            }

        name: Any = label
        remove = []
        if is_own:
            name = element(
                "input", value=label, maxlength=LONGEST_NAME, **control("name", f"Rename {label}")
            )
            words = {"aria_label": f"Remove {label}", "title": "Remove: its cells become ground"}
            remove = [
                button(
                    "remove_terrain", icon("clear"), id=f"remove-{kind}", data_kind=kind, **words
                )
            ]
        return _line(
            element("span", swatch(kind, terrain, self.stage.theme), name, class_="named"),
            _cost_box(terrain.cost, disabled=kind == WALL, **control("cost", f"{label}'s cost")),
            element(
                "input",
                type="checkbox",
                checked=terrain.opaque,
                **control("opaque", f"{label} is opaque"),
            ),
            *remove,
        )

    def _terrain_of(self, control: Any) -> str:
        """Also takes down the last complaint, as the user is trying again."""
        self.dialog.complain("")
        return self.session.scene.grid.terrains[int(control.dataset.kind)].name

    def _set_cost(self, control: Any) -> None:
        terrains.set_cost(self.session, self._terrain_of(control), typed_number(control) or 0)

    def _set_opaque(self, control: Any) -> None:
        terrains.set_opaque(self.session, self._terrain_of(control), control.checked)

    def _rename(self, control: Any) -> None:
        terrains.rename(self.session, self._terrain_of(control), control.value)

    def _remove(self, control: Any) -> None:
        terrains.remove(self.session, self._terrain_of(control))
        self._show()

    def _add(self, _: Any) -> None:
        cost = typed_number(by_id("terrain-cost")) or 0
        terrains.add(self.session, by_id("terrain-name").value, cost)
        self._show()


def _line(*cells: Any, class_: str = "") -> Any:
    return element("div", *cells, class_=f"terrain {class_}")


def _cost_box(cost: float, **attributes: object) -> Any:
    return amount_box(cost, placeholder="impassable", **attributes)
