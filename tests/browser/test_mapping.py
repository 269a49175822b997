"""The mapping step, for every format."""

import io

import pytest
from PIL import Image

from pathcore import load
from tests.browser.test_files import file, send
from tests.formats.fault_table import ASKS, COMPANIONS, FAULTS, OPENS, REFUSED, check
from tests.formats.test_ldtk import TWO, project
from tests.formats.tiled_maps import layer, tile, tmx
from tests.oracle import shared_file
from tests.workbench.bench import field
from tests.workbench.test_importing import SPLIT, STUBS


def png(name, colours, side):
    """A row of squares."""
    picture, data = Image.new("RGB", (side * len(colours), side)), io.BytesIO()
    for index, colour in enumerate(colours):
        picture.paste(colour, (index * side, 0, (index + 1) * side, side))
    picture.save(data, "PNG")
    return file(name, data.getvalue(), "image/png")


def undecided(bench):
    return bench.page.locator("tr.undecided").evaluate_all("rows => rows.map(r => r.dataset.key)")


def test_every_fault_reads_as_its_table_says(bench):
    bench.show(field())
    for name in OPENS:
        bench.open(*(FAULTS / each for each in [name, *COMPANIONS.get(name, [])]))
        check(name, bench.scene)
    for name, (answers, _) in ASKS.items():
        bench.open(FAULTS / name)
        assert set(undecided(bench)) == set(answers), name
        for key, meaning in answers.items():
            bench.choose(f"select[name='{key}']", meaning)
        assert not undecided(bench)
        bench.click("#open-mapped")
        check(name, bench.scene)
    for name, cause in REFUSED.items():
        bench.open(FAULTS / name)
        assert cause in bench.message


@pytest.mark.parametrize("name", ["hexagonal-mini.tmx", "desert.tmx"])
def test_the_rest_is_settled_as_in_the_library(bench, name):
    path = shared_file(f"data/tiled/{name}")
    bench.open(shared_file("data/tiled/desert.tsx"), path)
    bench.choose("#mapping-other", "swamp")
    bench.click("#open-mapped")
    assert bench.scene.grid.to_text() == load(path, mapping={"other": "swamp"}).grid.to_text()


def test_choices_outlast_the_dialog_and_files_come_later_and_a_tile_is_corrected(bench):
    bench.show(field())
    level = tmx('<tileset firstgid="1" source="sets/land.tsx"/>' + layer("L", [1, 2, 3]))
    bench.open(file("later.tmx", level))
    assert "land.tsx is missing" in bench.text("mapping-preview")
    bench.choose("select[name='tile:land:2']", "swamp")
    bench.page.keyboard.press("Escape")
    bench.click("#show-mapping")
    assert undecided(bench) == ["tile:land:0", "tile:land:1"]

    head = '<tileset tilewidth="16" tileheight="16" columns="3"><image source="land.png"/>'
    bench.open(png("land.png", ["red", "lime", "blue"], 16))
    assert "land.png is kept" in bench.text("mapping-preview")
    send(bench, "drop", head, "land.tsx")
    assert "land.tsx" in bench.text("dialog-error")
    send(bench, "drop", f"{head}{tile(1, solid='true')}</tileset>", "land.tsx")
    assert undecided(bench) == []
    swatch = "c => [...c.getContext('2d').getImageData(0, 0, 1, 1).data]"
    assert bench.page.eval_on_selector("[data-key='tile:land:2'] canvas", swatch) == [
        0,
        0,
        255,
        255,
    ]
    bench.click("#open-mapped")
    assert bench.scene.grid.to_text() == ".#~"

    saved = (
        bench.ask("workbench.session.document.id"),
        bench.ask("len(workbench.session.document.maps.all())"),
    )
    bench.click("#show-mapping")
    bench.click("#mapping-result canvas")
    assert bench.page.evaluate("document.activeElement.name") == "tile:land:1"
    bench.choose("tr.picked select", "road")
    bench.click("#open-mapped")
    assert bench.scene.grid.to_text() == ".=~"
    assert saved == (
        bench.ask("workbench.session.document.id"),
        bench.ask("len(workbench.session.document.maps.all())"),
    )


def test_pixels_per_cell(bench):
    bench.open(png("strip.png", ["white", "black", "white"], 8))
    assert bench.scene.grid.width == 24
    bench.enter("#card-cell-size", 8)
    assert bench.scene.grid.to_text() == ".#."


def test_a_choice_of_level(bench):
    bench.open(file("world.ldtk", project(*TWO)))
    assert bench.scene.grid.to_text() == "#..."
    bench.choose("#card-level", "Cave")
    assert (bench.scene.title, bench.scene.grid.to_text()) == ("Cave", "..#.")
    bench.page.go_back()
    bench.wait()
    assert bench.page.input_value("#card-level") == "Field"


def test_a_level_in_a_file_of_its_own_opens_when_it_is_dropped(bench):
    first, second = (file(name, data) for name, data in SPLIT.items())
    bench.open(file("w.ldtk", STUBS), first)
    bench.open(second)
    assert (bench.scene.title, bench.page.input_value("#card-level")) == ("Cave", "Cave")


def test_the_first_line_and_column_of_any_table_can_be_left_out(bench):
    bench.open(file("labels.csv", "7,3,7\n3,2,2\n3,4,4"))
    bench.click("#show-mapping")
    for key in ("line:1", "column:1"):
        bench.choose(f"select[name='{key}']", "ignore")
    bench.click("#open-mapped")
    assert bench.scene.grid.to_text() == "22\n44"
