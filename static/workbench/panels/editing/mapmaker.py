"""The dialogs that make or remake a whole map: Generate, Size and shape, and Clear."""

from random import randrange
from typing import Any

from pathcore import Grid, generate
from pathcore.limits import MAX_PAGE_SIDE, check_size
from pathcore.world.generators import GENERATORS
from workbench.canvas.surfaces import Bitmap
from workbench.canvas.terrain import cell_colours
from workbench.canvas.theme import Theme, pixel
from workbench.dom import (
    Events,
    button,
    by_id,
    choices,
    element,
    field,
    hint,
    number_in,
    row,
)
from workbench.model.editing import remaking
from workbench.model.editing.brushes import Mask
from workbench.model.search.messages import Generate
from workbench.panels.panel import Panel

LARGEST_THUMBNAIL = 512  # pixels on a side
TILING_LABELS = {
    "square": "Squares",
    "pointy-odd": "Pointy hexagons, odd rows shifted",
    "pointy-even": "Pointy hexagons, even rows shifted",
    "flat-odd": "Flat hexagons, odd columns shifted",
    "flat-even": "Flat hexagons, even columns shifted",
}


def thumbnail(grid: Grid, theme: Theme, lit: Mask | None = None) -> Any:
    bitmap, colours = Bitmap(), cell_colours(grid, theme, grid.bounds)
    if lit is not None:
        colours[lit] = pixel(theme.route)
    stride = -(-max(grid.width, grid.height) // LARGEST_THUMBNAIL)
    bitmap.show(colours[::stride, ::stride].copy())
    return bitmap.canvas


class MapMaker(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click",
            show_generate=self._show_generate,
            generate=self._generate,
            show_resize=self._show_resize,
            resize=self._resize,
            clear=self._clear,
        )

    def _shape_fields(self, *more: Any) -> Any:
        grid = self.session.scene.grid
        sides = [
            field(
                name.title(),
                element(
                    "input", type="number", id=f"map-{name}", min=1, max=MAX_PAGE_SIDE, value=value
                ),
            )
            for name, value in (("width", grid.width), ("height", grid.height))
        ]
        tiling = element("select", *choices(TILING_LABELS, grid.tiling), id="map-tiling")
        return element("div", *sides, field("Cells", tiling), *more, class_="fields")

    def _shape(self) -> tuple[int, int, str]:
        width, height = number_in("map-width", "The width"), number_in("map-height", "The height")
        check_size(width, height, MAX_PAGE_SIDE)
        return width, height, by_id("map-tiling").value

    def _show_generate(self, _: Any) -> None:
        cards = [
            button(
                "generate",
                thumbnail(generate(name, 39, 26, 3), self.stage.theme),
                name.title(),
                value=name,
                id=f"generate-{name}",
                title=generator.__doc__,
            )
            for name, generator in GENERATORS.items()
        ]
        blank = button(
            "generate",
            thumbnail(Grid(39, 26), self.stage.theme),
            "Blank",
            value="",
            id="generate-blank",
        )
        seed = element(
            "input", type="number", id="map-seed", min=0, placeholder="a new one each time"
        )
        self.dialog.show(
            "Generate a map",
            self._shape_fields(field("Seed", seed)),
            element("div", *cards, blank, class_="cards", style="--card:140px"),
        )

    def _generate(self, control: Any) -> None:
        width, height, tiling = self._shape()
        seed = number_in("map-seed", "The seed") if by_id("map-seed").value else randrange(10_000)
        if control.value:
            self.session.searches.generate(Generate(control.value, width, height, seed, tiling))
        else:
            blank = remaking.blank(self.session.scene, width, height, tiling)
            self.session.adopt(blank, keep=False)
        self.dialog.close()

    def _show_resize(self, _: Any) -> None:
        self.dialog.show(
            "Size and shape",
            self._shape_fields(),
            hint("The top left corner stays put. If work is cut off, the whole map is saved too."),
            row(button("resize", "Apply", id="apply-size", class_="primary"), class_="end"),
        )

    def _resize(self, _: Any) -> None:
        self.session.resize(*self._shape())
        self.dialog.close()

    def _clear(self, _: Any) -> None:
        self.session.reshape(remaking.cleared(self.session.scene))
        if not self.session.notice.text:
            self.session.say("Cleared. Undo brings the map back.")
