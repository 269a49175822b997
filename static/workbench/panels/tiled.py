"""The mapping step for a Tiled map: what each layer and tile was taken as, why, and a preview."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pathcore.formats.notes import Caution
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_PAGE_SIDE
from workbench.canvas.stage import Stage
from workbench.dom import Events, button, by_id, choices, element, fill, hint, row
from workbench.panels.dialog import Dialog
from workbench.panels.mapmaker import thumbnail

if TYPE_CHECKING:
    from pathcore.formats.tiled import Decision, TiledMap

MAX_ROWS = 300
PROBE_COST = 7.654321
MEANINGS = ("wall", "water", "swamp", "mountain", "road", "ground", "ignore")


class TiledStep:
    def __init__(
        self, stage: Stage, dialog: Dialog, events: Events, adopt: Callable[[Scene], None]
    ) -> None:
        self._stage, self._dialog, self._adopt = stage, dialog, adopt
        self._title = ""
        self._level: TiledMap
        self._mapping: dict[str, str | float] = {}
        events.on("change", meaning=self._remap)
        self._lit_key: str | None = None
        for kind in ("pointerover", "focusin"):
            events.listen(by_id("dialog"), kind, self._light_up)
        events.on("click", open_tiled=self._finish)

    def begin(self, title: str, data: bytes, siblings: dict[str, bytes]) -> None:
        from pathcore.formats import guarded, loading, tiled

        self._level = tiled.parse(guarded.as_text(data), loading.among(siblings), MAX_PAGE_SIDE)
        self._title, self._mapping = title, {}
        decisions = tiled.decisions(self._level)
        decisions.sort(key=lambda d: (True, -d.cells) if d.key.startswith("tile:") else (False, 0))
        heads = (
            element("th", text, scope="col") for text in ("Layer or tile", "Cells", "Taken as")
        )
        rows = [self._row(index, decision) for index, decision in enumerate(decisions[:MAX_ROWS])]
        table = element(
            "table",
            element("thead", element("tr", *heads)),
            element("tbody", *rows),
            class_="sheet",
        )
        left_out = [hint(f"Only the first {MAX_ROWS} of {len(decisions):,} are listed.")] * (
            len(decisions) > MAX_ROWS
        )
        self._dialog.show(
            f"What is walkable in {title or 'this map'}?",
            element(
                "div",
                element("div", id="tiled-preview"),
                element("div", table, *left_out, class_="scrolls"),
                class_="mapping",
            ),
            row(
                button("open_tiled", "Open the map", id="open-tiled", class_="primary"),
                class_="end",
            ),
            wide=True,
        )
        self._preview()

    def _row(self, index: int, decision: "Decision") -> Any:
        taken = decision.taken_as
        found = (
            "automatic" if taken is None else taken if isinstance(taken, str) else f"cost {taken:g}"
        )
        labels = {"": found.capitalize()} | {name: name.capitalize() for name in MEANINGS}
        if decision.key == "empty":
            del labels["ignore"]
        labels |= {str(cost): f"Cost {cost}" for cost in range(2, 10)}
        picker = element(
            "select",
            *choices(labels, ""),
            name=decision.key,
            id=f"meaning-{index}",
            aria_label=decision.label,
            data_change="meaning",
        )
        name = element("th", decision.label, hint(decision.why), scope="row")
        return element(
            "tr",
            name,
            element("td", f"{decision.cells:,}", style="white-space:nowrap"),
            element("td", picker),
            data_key=decision.key,
        )

    def _remap(self, control: Any) -> None:
        self._mapping.pop(control.name, None)
        if control.value:
            self._mapping[control.name] = (
                float(control.value) if control.value.isdigit() else control.value
            )
        self._preview()

    def _scene(self) -> Scene:
        from pathcore.formats import tiled

        scene = tiled.to_scene(self._level, self._mapping)
        scene.title = self._title
        # The library goes on to say how to write a mapping, which this step does for the user.
        scene.notes = [type(note)(note.partition(" Map layers or")[0]) for note in scene.notes]
        return scene

    def _light_up(self, event: Any) -> None:
        line = event.target.closest("[data-key]")
        key = line.dataset.key if line else None
        if key != self._lit_key and by_id("tiled-preview"):
            self._preview(key)

    def _preview(self, lit_key: str | None = None) -> None:
        from pathcore.formats import tiled

        scene, lit, self._lit_key = self._scene(), None, lit_key
        if lit_key:  # its cells are those that take on a cost which nothing else has
            probe = tiled.to_scene(self._level, self._mapping | {lit_key: PROBE_COST})
            lit = probe.grid.costs == PROBE_COST
        notes = ["Point at a row to see its cells.", *scene.notes]
        fill("tiled-preview", [thumbnail(scene.grid, self._stage.theme, lit), *map(hint, notes)])

    def _finish(self, _: Any) -> None:
        scene = self._scene()
        scene.notes = [note for note in scene.notes if isinstance(note, Caution)]
        if "pathcore" in self._level.properties:  # exported from here, with its own settings
            self._stage.session.open(scene, keep=True)
        else:
            self._adopt(scene)
        self._dialog.close()
