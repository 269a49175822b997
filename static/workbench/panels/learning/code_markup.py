"""The Code view's elements. `panels/learning/code.py` gives them their behaviour."""

from typing import Any

from pathcore.checking.promise import AIMS
from workbench.dom import button, choices, element, field, hint, icon, row, svg
from workbench.model.code.listing import PhaseShown, Report
from workbench.model.code.messages import Variable

HALF_A_ROW = 24  # characters
UP, DOWN = "M10 15V5M5.5 9.5L10 5l4.5 4.5", "M10 5v10M5.5 10.5L10 15l4.5-4.5"
OVER = "M3.5 11a6.5 6.5 0 0 1 13 0M13 8.5l3.5 3 2-4M10 14.5v.1"
TARGET = "M10 2.5v3M10 14.5v3M2.5 10h3M14.5 10h3M5.5 10a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"
DOTS, TICK = "M4.5 10h.5M9.75 10h.5M15 10h.5", "M4.5 10.5l4 4 7-9"


def parts() -> list[Any]:
    variables = element("dl", id="code-variables", aria_label="Local variables")
    output = element("pre", id="code-output")
    drafts = element("div", id="code-drafts", class_="row")
    return [
        _head(),
        element("div", id="code-phases", role="group", aria_label="Phases"),
        element("div", id="code-editor"),
        element("div", id="code-reports", role="status"),
        element("div", id="check-controls"),
        _steps(),
        element("div", variables, output, drafts, class_="code-foot", tabindex=0),
        element(
            "input",
            id="code-file",
            type="file",
            accept=".py",
            hidden=True,
            data_change="code_file",
        ),
    ]


def _head() -> Any:
    name = element(
        "input",
        id="code-name",
        class_="own",
        aria_label="Name of your search",
        data_change="rename_code",
        maxlength=60,
        spellcheck="false",
        autocomplete="off",
    )
    menu = element(
        "div",
        _labelled("start_blank", icon("plus"), "Start a blank search"),
        _labelled("open_code", icon("open"), "Open a .py file"),
        _labelled("download_code", icon("export"), "Download as .py", class_="own"),
        _labelled("delete_code", icon("clear"), "Delete…", class_="own"),
        class_="tools",
    )
    more = element("summary", _drawn(DOTS), aria_label="More", title="More")
    return element(
        "header",
        element("h2", id="code-title", class_="built-in"),
        name,
        _labelled("edit_copy", icon("brush"), "Edit a copy", class_="outlined built-in"),
        element(
            "span",
            _labelled("run_code", icon("play"), "Run", title="Run it on this map (Ctrl+Enter)"),
            _labelled("check_code", _drawn(TICK), "Check", title="Try it on many small maps"),
            class_="own",
        ),
        element("details", more, menu, id="code-more"),
        button("hide_code", icon("close"), id="hide-code", aria_label="Hide the code"),
    )


def _steps() -> Any:
    back = button(
        "line", _drawn(UP), value=-1, id="line-back", aria_label="Line back", title="Line back (<)"
    )
    forward = button(
        "line",
        _drawn(DOWN),
        element("span", "Next line"),
        value=1,
        id="line-forward",
        class_="outlined",
        title="Next line (>)",
    )
    over = button(
        "step_over",
        _drawn(OVER),
        id="step-over",
        aria_label="Step over",
        title="Step over: the next line, without going into a call",
    )
    run_to = _labelled("run_to_cell", _drawn(TARGET), "Run to a node", aria_label="Run to a node")
    position = element("span", id="code-position", class_="hint")
    return element("div", back, forward, over, run_to, position, class_="code-steps")


def phase(shown: PhaseShown) -> Any:
    function = [element("code", shown.function)] if shown.function else []
    pressed = str(shown.is_current).lower()
    return button("phase", shown.name, *function, value=shown.step, aria_pressed=pressed)


def variable(shown: Variable) -> Any:
    value = element("dd", shown.value, element("span", shown.entry), title=shown.value)
    is_wide = shown.is_container or len(shown.name + shown.value) > HALF_A_ROW
    classes = " ".join(["changed"] * shown.is_changed + ["wide"] * is_wide)
    return element("div", element("dt", shown.name), value, class_=classes)


def report(said: Report) -> Any:
    heading = [element("strong", said.heading), " "] if said.heading else []
    hints = [element("small", f"Hint: {said.hint}")] if said.hint else []
    return element("p", *heading, said.text, " ", *hints, class_=f"report {said.tone}")


def aim(chosen: str) -> Any:
    select = element("select", *choices(AIMS, chosen), id="code-aim", data_change="aim")
    return field("Check for", select)


def counterexample(routes: dict[str, str]) -> Any:
    key = [element("span", element("i", class_=kind), label) for kind, label in routes.items()]
    back = button(
        "leave_counterexample", "Back to your map", id="leave-counterexample", class_="outlined"
    )
    return row(*key, back, class_="routes")


def draft_buttons(names: dict[str, str]) -> list[Any]:
    """A button for each of the user's searches, by its id."""
    buttons = [
        button("open_draft", name, value=id, class_="outlined") for id, name in names.items()
    ]
    return [element("span", "Your searches"), *buttons] if buttons else []


def deleting() -> list[Any]:
    return [
        hint("It is kept nowhere but in this browser. Download it first if you may want it again."),
        row(
            button("close", "Keep it", class_="outlined"),
            button("really_delete_code", "Delete", id="really-delete-code", class_="primary"),
            class_="end",
        ),
    ]


def _labelled(action: str, picture: Any, label: str, **attributes: object) -> Any:
    return button(
        action, picture, element("span", label), id=action.replace("_", "-"), **attributes
    )


def _drawn(path: str) -> Any:
    return svg("svg", svg("path", d=path), viewBox="0 0 20 20", class_="icon")
