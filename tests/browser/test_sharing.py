"""Captions, embedded figures and animations."""

from PIL import Image

from pathcore.formats import link
from tests.browser.driver import BOOT_MS, serving
from tests.workbench.bench import field

CAPTION = 'Mind the <b onclick="x">gap</b> & the step'


def test_a_captioned_figure_works_in_another_site(bench, profile):
    bench.show(field(title='A "small" <field>'))
    bench.click("#share")
    bench.click("#offer [data-click=show_embed]")
    bench.page.fill("#caption-box", CAPTION)
    bench.click("#copy-embed")
    assert bench.text("caption") == CAPTION
    markup = bench.clipboard.replace('width="640" height="440"', 'width="480" height="320"')

    page = profile(reduced_motion="reduce").new_page()
    with serving({"index.html": b"<!doctype html>" + markup.encode()}) as url:
        page.goto(url.replace("127.0.0.1", "localhost"))
    assert page.get_attribute("iframe", "title") == 'A "small" <field>'
    figure = page.wait_for_selector("iframe").content_frame()
    figure.wait_for_selector("body[data-state=ready]", timeout=BOOT_MS)
    assert (figure.inner_text("#caption"), figure.inner_text("#cost")) == (CAPTION, "8.00")
    assert figure.is_hidden("#algorithm")
    for part in ("#map", "#cost", "#caption", "#play", "#step", "#full-page"):
        box = figure.eval_on_selector(part, "node => node.getBoundingClientRect().toJSON()")
        assert 0 <= box["left"] < box["right"] <= 480, part
        assert 0 <= box["top"] < box["bottom"] <= 320, part

    figure.click("#map")
    figure.wait_for_selector("#cost:text-is('8.83')")
    address = figure.get_attribute("#full-page", "href")
    assert "?embed" not in address
    assert link.decode(address).grid.terrain_at((4, 2)) == "wall"


def test_the_search_as_an_animation(bench):
    bench.show(field(caption="Straight on"))
    bench.click("#export")
    assert Image.open(bench.download("#export-gif")).n_frames > 5
    bench.click("#export")
    assert "Straight on" in bench.download("#export-svg").read_text(encoding="utf-8")
    assert bench.cost == 8
