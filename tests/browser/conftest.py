import pytest
from playwright.sync_api import sync_playwright
from workbench.model.opening import opening_scene

from pathcore.cli.runtime import fetch_runtime
from pathcore.cli.site import site_files
from tests.browser.driver import DESKTOP, Workbench, launch, serving


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright)


@pytest.fixture(scope="session")
def site():
    """The self-contained site, under a sub-path."""
    files = {f"class/7b/{name}": data for name, data in site_files(fetch_runtime()).items()}
    with serving(files) as url:
        yield url + "class/7b/"


@pytest.fixture(scope="session")
def booted(browser, site):
    """Starting Python takes seconds, so most tests share one page."""
    return Workbench(browser.new_context(**DESKTOP, reduced_motion="reduce"), site)


@pytest.fixture
def bench(booted):
    """The shared page, with all that an earlier test may have opened shut again."""
    page = booted.page
    page.keyboard.press("Escape")
    page.evaluate("document.querySelectorAll('details').forEach(node => node.open = false)")
    booted.ask("workbench.session.code.hide()")
    if not page.is_visible("#brushes") or page.is_visible("#lesson") or page.is_visible("#quiz"):
        booted.show(opening_scene())
    if page.is_visible("#drawer"):
        booted.click("#more-tools")
    booted.click("[value=brush]")
    return booted


@pytest.fixture(autouse=True)
def no_uncaught_error():
    yield
    errors = [error for tab in Workbench.opened for error in tab.errors]
    for tab in Workbench.opened:
        tab.errors.clear()
    assert not errors, errors[0]


@pytest.fixture
def profile(browser):
    """Makes browser profiles that have never seen the page."""
    contexts = []

    def new(device=DESKTOP, **options):
        contexts.append(browser.new_context(**device, **options))
        return contexts[-1]

    yield new
    for context in contexts:
        context.close()
