"""A map's part of the rail: its brushes and tools, and its own ways of being shown."""

import math
from collections.abc import Iterable
from typing import Any

from pathcore import Terrain
from pathcore.api.compatibility import takes_many_goals
from pathcore.formats.scene import Scene
from pathcore.world.terrain import DEFAULT_TERRAINS, GROUND, MOUNTAIN, ROAD, SWAMP, WALL, WATER
from workbench.canvas.theme import Theme
from workbench.dom import (
    Events,
    amount_box,
    button,
    by_id,
    check,
    element,
    field,
    fill,
    hint,
    icon,
    js_object,
    set_pressed,
    set_text,
    svg,
    typed_number,
)
from workbench.model.changes import Topic
from workbench.model.editing.editor import COSTLIER_BY
from workbench.model.editing.terrains import label_of
from workbench.model.editing.tools import STEP_TOOLS, TACTICS_TOOLS
from workbench.panels.editing.toolbar import Toolbar
from workbench.panels.panel import Panel

UNMARK = "The map stays as it is. Paint over marks to remove them."
# The label of each tool, and what it does.
TOOLS = {
    "@select": (
        "Select, move",
        "Click a unit, then a highlighted tile. Drag a piece to place it, or a box round a squad.",
    ),
    "@ally": ("Ally", "Click to place an ally, and click it to select it"),
    "@enemy": ("Enemy", "Click to place an enemy, and click it to select it"),
    "@guard": ("Guard", "Press to place a guard and drag to turn it. Click it to select it."),
    "@waypoint": ("Waypoint", "Click to place, drag to move, click again to remove"),
    "@goal": ("Place more goals", "The route goes to the cheapest. Click one again to remove it."),
    "@blocked": ("Block cells for this search", UNMARK),
    "@costlier": (f"Make cells costlier by {COSTLIER_BY:g}", UNMARK),
    "@fence": ("Fence", "Drag along the lines between cells. Click a fence to remove it."),
    "@one-way": ("One way", "Drag across cells in the direction that is allowed."),
    "@portal": ("Portal", "Click one end, then the other. Drag an end to move it."),
    "@raise": ("Raise", "Each stroke raises the ground by 1. A right drag flattens it."),
    "@lower": ("Lower", "Each stroke lowers the ground by 1. A right drag flattens it."),
    "@erase": ("Erase", "Removes the piece, portal, fence, marks or terrain that you press on."),
}


def brush_order(scene: Scene) -> list[int]:
    own = range(len(DEFAULT_TERRAINS), len(scene.grid.terrains))
    return [WALL, SWAMP, MOUNTAIN, WATER, ROAD, GROUND, *own]


def swatch(kind: int, terrain: Terrain, theme: Theme) -> Any:
    strokes, ink = theme.pattern_of(kind)
    style = f"background:{theme.colour_of(kind, terrain)}"
    return svg(
        "svg",
        svg("path", d=strokes, stroke=ink or "none"),
        viewBox="0 0 24 24",
        class_="swatch",
        style=style,
    )


def tool_buttons(tools: Iterable[str]) -> list[Any]:
    return [
        button(
            "tool",
            icon(tool[1:]),
            element("span", TOOLS[tool][0]),
            value=tool,
            id=f"tool-{tool[1:]}",
            title=TOOLS[tool][1],
        )
        for tool in tools
    ]


class Brushes(Panel):
    world = "map"

    def bind(self, events: Events) -> None:
        session = self.session
        self._built: object = None
        self._piece_tools: tuple[str, ...] = ()
        self._mark_tools: list[str] = []
        self._explained = ""
        events.on("change", portal=self._set_portal)
        events.on(
            "click",
            shape=lambda control: session.tools.choose_shape(control.value),
            more_tools=self._switch_drawer,
            axes=lambda _: session.document.change(show_axes=not session.scene.show_axes),
            quarter=self._switch_view,
            field=self._switch_field,
            limit_climb=lambda control: session.panes.set_option("climb", float(control.value)),
        )
        events.on(
            "input", brush_size=lambda control: session.tools.resize_brush(int(control.value))
        )

    def _switch_drawer(self, control: Any) -> None:
        drawer, tools = by_id("drawer"), self.session.tools
        drawer.hidden = not drawer.hidden
        control.setAttribute("aria-expanded", str(not drawer.hidden).lower())
        if not drawer.hidden:
            fill("step-tools", tool_buttons(STEP_TOOLS))
            drawer.scrollIntoView(js_object(block="nearest", inline="start"))
        elif tools.tool in STEP_TOOLS:
            tools.choose(tools.first_tool)
        self.session.touch("tool")

    def _set_portal(self, _: Any) -> None:
        tools, box = self.session.tools, by_id("portal-cost")
        cost = typed_number(box)
        tools.set_portal(1.0 if cost is None else cost, by_id("portal-one-way").checked)
        box.value = f"{tools.portal_cost:g}"

    def _switch_view(self, _: Any) -> None:
        self.session.document.change(
            view="top" if self.session.scene.view == "quarter" else "quarter"
        )

    def _switch_field(self, _: Any) -> None:
        self.session.document.change(show_field=not self.session.scene.show_field)

    def refresh(self, changed: set[Topic]) -> None:
        session, scene = self.session, self.session.scene
        if changed & {"scene", "theme"}:
            self._build_tools()
            self._build_brushes()
            set_pressed("#quarter", lambda _: scene.view == "quarter")
            set_pressed("#axes", lambda _: scene.show_axes)
            set_pressed("#field", lambda _: scene.show_field)
        if changed & {"scene", "tool", "theme"}:
            self.panels.get(Toolbar).show_tool()
            set_pressed("[data-click=shape]", lambda control: control.value == session.tools.shape)
            by_id("brush-size").value = session.tools.brush_size
            set_text("brush-size-value", str(session.tools.brush_size))
            self._explain(session.tools.tool)

    def _explain(self, tool: str) -> None:
        """Under the drawer's tools: how to use the one in hand, and its settings."""
        if tool == self._explained:
            return
        self._explained, tools = tool, self.session.tools
        parts = [hint(TOOLS[tool][1])] if tool in STEP_TOOLS else []
        if tool == "@portal":
            cost = amount_box(tools.portal_cost, id="portal-cost", data_change="portal")
            one_way = check("One way", "portal", "portal-one-way", tools.is_portal_one_way)
            parts += [field("Cost", cost), one_way]
        fill("tool-settings", parts)
        if parts:
            by_id("tool-settings").scrollIntoView(js_object(block="nearest", inline="nearest"))

    def _build_tools(self) -> None:
        scene = self.session.scene
        tools: tuple[str, ...] = TACTICS_TOOLS if scene.mode == "tactics" else ()
        if any(pane.method == "waypoints" for pane in self.session.panes):
            tools = (*tools, "@waypoint")
        if tools != self._piece_tools:
            self._piece_tools = tools
            fill("piece-tools", tool_buttons(tools))
        entry = self.session.panes.current.algorithm
        marks = ["@goal"] * takes_many_goals(entry)
        marks += ["@blocked", "@costlier"] * ("blocked" in entry.options)
        if marks != self._mark_tools:
            self._mark_tools = marks
            fill("mark-tools", tool_buttons(marks))

    def _build_brushes(self) -> None:
        scene, theme = self.session.scene, self.stage.theme
        if self._built == (scene.grid.terrains, theme):
            return
        self._built = scene.grid.terrains, theme
        brushes = []
        for key, kind in enumerate(brush_order(scene), 1):
            terrain = scene.grid.terrains[kind]
            price = "∞" if terrain.cost == math.inf else f"{terrain.cost:g}"
            parts = (
                swatch(kind, terrain, theme),
                element("span", label_of(terrain)),
                element("span", price, class_="price"),
            )
            title = f"{label_of(terrain)}: "
            title += f"costs {price} to enter" if price != "∞" else "impassable"
            brushes.append(
                button(
                    "tool",
                    *parts,
                    value=terrain.name,
                    id=f"brush-{key}",
                    title=title + f" ({key})" * (key < 10),
                )
            )
        fill("brushes", brushes)
