"""The dialogs that make or remake a whole world: Generate, Size and shape, and Clear."""

from random import randrange
from typing import Any

from pathcore import Grid, generate
from pathcore.limits import MAX_PAGE_SIDE
from pathcore.world.generators import GENERATORS
from workbench.canvas.sheets import small_picture
from workbench.canvas.surfaces import Bitmap
from workbench.canvas.terrain import cell_colours
from workbench.canvas.theme import Theme, pixel
from workbench.dom import Events, button, by_id, choices, element, field, hint, number_in, row
from workbench.model.editing import remaking
from workbench.model.editing.brushes import Mask
from workbench.model.graphs.samples import graph_named, graph_names
from workbench.model.opening import is_ours
from workbench.model.search.messages import Call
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
            generate_graph=self._generate_graph,
            show_resize=self._show_resize,
            resize=self._resize,
            clear=self._clear,
        )

    def _shape_fields(self, *more: Any) -> Any:
        world = self.session.scene.world
        grid = world if isinstance(world, Grid) else Grid(48, 30)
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
            "Generate",
            element("h3", "A map", class_="heading"),
            self._shape_fields(field("Seed", seed)),
            element("div", *cards, blank, class_="cards worlds"),
            element("h3", "A graph", class_="heading"),
            element("div", *map(self._graph_card, graph_names()), class_="cards worlds"),
            wide=True,
        )

    def _generate(self, control: Any) -> None:
        width, height, tiling = self._shape()
        session, blank = self.session, remaking.blank(self.session.scene, width, height, tiling)
        if control.value:
            call = Call(f"{remaking.__name__}:generate", (blank, control.value, self._seed()))
            session.searches.generate(call)
        else:
            session.document.adopt(blank)
        self.dialog.close()

    def _seed(self) -> int:
        box = by_id("map-seed")
        is_given = box.value or box.validity.badInput
        return number_in("map-seed", "The seed") if is_given else randrange(10_000)

    def _graph_card(self, name: str) -> Any:
        scene = graph_named(name, seed=3)
        label = scene.title.removesuffix(" 3") or "Blank"
        picture = small_picture(scene, self.stage.theme)
        return button("generate_graph", picture, label, value=name, id=f"generate-graph-{name}")

    def _generate_graph(self, control: Any) -> None:
        self.session.document.open(graph_named(control.value, self._seed()))
        self.dialog.close()

    def _show_resize(self, _: Any) -> None:
        self.dialog.show(
            "Size and shape",
            self._shape_fields(),
            hint("The top left corner stays put. If work is cut off, the whole map is saved too."),
            row(button("resize", "Apply", id="apply-size", class_="primary"), class_="end"),
        )

    def _resize(self, _: Any) -> None:
        remaking.resize(self.session.document, *self._shape())
        self.dialog.close()

    def _clear(self, _: Any) -> None:
        scene, document = self.session.scene, self.session.document
        cleared = remaking.cleared(scene) if isinstance(scene.world, Grid) else graph_named("blank")
        document.reshape(cleared, keep_old=document.is_saved_map or not is_ours(scene))
        if not self.session.notices.current.text:
            self.session.say("Cleared. Undo brings the map back.")
