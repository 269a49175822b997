"""The Code view, as a student uses it."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from pathcore.cli.main import main
from pathcore.formats import link
from tests.workbench.bench import LESSONS, field

HASTY = "if problem.is_goal(neighbour):\nreturn route_to(neighbour, came_from)"


@pytest.fixture(autouse=True)
def leave_the_page_as_it_was(bench):
    yield
    for draft in bench.page.locator("#algorithm [value^='draft:']").all()[::-1]:
        bench.choose("#algorithm", draft.get_attribute("value"))
        for control in ("#code-more summary", "#delete-code", "#really-delete-code"):
            bench.click(control)
    assert bench.ask("len(workbench.session.drafts.all())") == 0
    bench.click("#hide-code")


def show_code(bench):
    bench.click("#more-summary")
    bench.click("#show-code")
    bench.click("#more-summary")
    bench.page.wait_for_selector(".cm-content")


def write(bench, text):
    bench.page.click(".cm-content")
    bench.page.keyboard.press("Control+a")
    bench.page.keyboard.insert_text(text)


def line_with(bench, text):
    return bench.page.locator(".cm-line", has_text=text)


def test_a_student_steps_breaks_checks_fixes_and_hands_in(bench, tmp_path, capsys):
    page, keys = bench.page, bench.page.keyboard
    bench.show(replace(LESSONS["astar"].scene(), lesson=""))
    show_code(bench)
    bench.enter("#step", 3)
    lines = []
    while page.input_value("#step") == "3":
        lines.append(page.text_content(".line-running").strip())
        if lines[-1].startswith("new_cost ="):
            neighbour = bench.ask("workbench.stage._highlights.neighbour")
            assert f"neighbour{tuple(neighbour)}" in bench.text("code-variables")
        keys.press(">")
        bench.wait()
    assert lines[:2] == ["while frontier:", "current = frontier.pop()"]
    assert any(line.startswith("frontier.push(") for line in lines)
    bench.click("#line-back")
    assert page.text_content(".line-running").strip() == lines[-1]

    bench.click("#edit-copy")
    line_with(bench, "came_from[neighbour] = current").click()
    keys.press("End")
    keys.type("\nlast = current", delay=20)
    page.wait_for_timeout(300)  # a list of completions would be open by now, and take the Enter
    keys.type(f"\n{HASTY}")
    bench.click("#check-code")
    assert "and the cheapest costs" in bench.text("code-reports")
    assert max(bench.scene.grid.width, bench.scene.grid.height) <= 6
    assert bench.text("gap").startswith("+")

    page.go_back()
    expect(page.locator("#code-reports")).to_contain_text("another map")
    bench.wait()
    assert (bench.scene.title, page.input_value("#code-name")) == ("A* by hand", "my_astar")

    for line in HASTY.split("\n"):
        line_with(bench, line).click()
        keys.press("Control+Shift+K")  # deletes the line
    keys.press("Control+End")
    keys.type("# fixed")
    bench.click("#check-code")
    assert bench.text("code-reports").startswith("Passed")
    assert bench.text("gap") == "0%"
    line_with(bench, "# fixed").click()
    keys.type("!")
    expect(page.locator("#code-reports")).to_be_empty()

    page.evaluate("navigator.clipboard.writeText('#.#\\n#.#')")  # which is also a map
    scene = link.encode(bench.scene)
    page.click(".cm-content")
    keys.press("Control+End")
    keys.press("Control+v")
    bench.wait()
    assert link.encode(bench.scene) == scene

    page.reload()
    bench.wait()
    expect(page.locator("#code-reports")).to_contain_text("Press Run")
    bench.click("#run-code")
    assert bench.text("gap") == "0%"
    bench.click("#code-more summary")
    file = shutil.copy(bench.download("#download-code"), tmp_path / "my_astar.py")
    assert file.read_text().endswith("#.#\n#.#\n# pathcore check: aim=cheapest starter=astar\n")
    assert main(["check", str(file)]) == 0
    assert "passed" in capsys.readouterr().out


def test_the_page_carries_on_after_code_that_runs_away(bench):
    bench.show(field())
    bench.choose("#algorithm", "new")
    assert bench.text("code-output").startswith("(0, 1) 1.0")
    for body, said in (
        ("hoard = []\n    while True: hoard.append(bytearray(10**8))", "used up its memory"),
        ("n = 0\n    while True: n += 1", "Does this loop ever end?"),
    ):
        write(bench, f"def search(problem):\n    {body}\n")
        bench.page.keyboard.press("Control+Enter")
        bench.wait()
        assert said in bench.text("code-reports")
        assert "while True" in bench.page.text_content(".line-error")
    bench.choose("#algorithm", "astar")
    assert bench.cost == 8


def test_check_ends_where_the_browsers_stack_or_its_one_thread_would_not(bench):
    bench.show(field())
    bench.choose("#algorithm", "new")
    for head, body, said in (
        ("import functools\n@functools.cache\ndef f(n):", "return f(n + 1)", "deep (line 4)"),
        ("import queue\ndef f(n):", "queue.Queue().get()", "waits for ever (line 3)"),
    ):
        write(bench, f"{head}\n    {body}\ndef search(problem):\n    f(0)\n")
        bench.click("#check-code")
        assert said in bench.text("code-reports")
        assert body in bench.page.text_content(".line-error")


def test_tab_indents_only_for_someone_who_is_editing(bench):
    page, keys = bench.page, bench.page.keyboard
    bench.show(field())
    bench.choose("#algorithm", "new")
    write(bench, "pass")
    keys.press("Tab")
    page.focus("#hide-code")
    keys.press("Tab")
    expect(page.locator(".cm-content")).to_be_focused()
    keys.press("Tab")
    expect(page.locator(".cm-content")).not_to_be_focused()
    assert bench.ask("workbench.session.code.own.text") == "    pass"
