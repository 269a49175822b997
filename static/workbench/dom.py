"""The few DOM habits that every panel shares. Text always goes in as text, never as markup."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import js
from pyodide.ffi import create_proxy, to_js

from pathcore import InputError

LARGEST_NUMBER = 1e15  # that a box takes

Handler = Callable[[Any], object]


def by_id(id: str) -> Any:
    return js.document.getElementById(id)


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """`element("a", "text", class_="x", aria_label="y")`. None and False leave an attribute out."""
    node = js.document.createElement(tag)
    for name, value in attributes.items():
        if value is not None and value is not False:
            node.setAttribute(
                name.rstrip("_").replace("_", "-"), "" if value is True else str(value)
            )
    node.append(*children)
    return node


def svg(tag: str, *children: Any, **attributes: str) -> Any:
    node = js.document.createElementNS("http://www.w3.org/2000/svg", tag)
    for name, value in attributes.items():
        node.setAttribute(name.rstrip("_"), value)
    node.append(*children)
    return node


def icon(name: str) -> Any:
    return svg("svg", svg("use", href=f"static/icons.svg#{name}"), class_="icon")


def button(action: str, *children: Any, **attributes: object) -> Any:
    return element("button", *children, data_click=action, **attributes)


def hint(text: str, **attributes: object) -> Any:
    return element("p", text, class_="hint", **attributes)


def row(*children: Any, class_: str = "") -> Any:
    return element("div", *children, class_=f"row {class_}")


def field(label: str, control: Any, title: str | None = None) -> Any:
    return element("label", label, control, class_="field", title=title)


def check(label: str, action: str, id: str, is_on: bool, **attributes: object) -> Any:
    box = element("input", type="checkbox", id=id, checked=is_on, data_change=action, **attributes)
    return element("label", box, label, class_="check")


def amount_box(value: float, **attributes: object) -> Any:
    """For a number that is 0 or more. Infinity shows as an empty box."""
    text = f"{value:g}" if value < math.inf else ""
    return element("input", type="number", min=0, step="any", value=text, **attributes)


def slider(
    action: str, id: str, value: float, span: tuple[float, float, float], **more: object
) -> Any:
    """`action` hears each move as "input", and the last as "change". `span` is low, high, step."""
    low, high, step = span
    control = element(
        "input",
        type="range",
        id=id,
        min=min(low, value),
        max=max(high, value),
        step=step,
        value=value,
        data_input=action,
        data_change=action,
        **more,
    )
    return element("span", control, element("span", f"{value:g}"), class_="slider")


def slider_value(control: Any) -> float:
    control.nextElementSibling.textContent = control.value
    return float(control.value)


def number_in(id: str, label: str) -> int:
    if not (text := by_id(id).value.strip()).isdecimal():
        raise InputError("not-whole", "{option} must be a whole number, 0 or more.", option=label)
    return int(text)


def typed_number(control: Any) -> float | None:
    """What a number box holds, or None if it is empty. The browser gives "" for nonsense too."""
    if control.validity.badInput:
        raise InputError("not-a-number", "That is not a number, so nothing was changed.")
    if not control.value:
        return None
    if (number := float(control.value)) and not 1 / LARGEST_NUMBER < abs(number) < LARGEST_NUMBER:
        sentence = "That number is too {size}, so nothing was changed."
        raise InputError("extreme-number", sentence, size="large" if abs(number) > 1 else "small")
    return number


def choices(labels: dict[str, str], chosen: object) -> list[Any]:
    return [
        element("option", text, value=key, selected=key == chosen) for key, text in labels.items()
    ]


def fill(id: str, children: Iterable[Any]) -> None:
    """Replace a node's content, keeping the keyboard's place if it was inside."""
    node, focused = by_id(id), js.document.activeElement
    focused_id = focused.id if node.contains(focused) else ""
    node.replaceChildren(*children)
    if focused_id and by_id(focused_id):
        by_id(focused_id).focus()


def leave_field() -> None:
    """A field that goes while it is being typed in would never tell of its change."""
    if (focused := js.document.activeElement) and focused.matches("input, textarea"):
        focused.blur()


def set_text(id: str, text: str) -> None:
    node = by_id(id)
    if node.textContent != text:
        node.textContent = text


def set_pressed(selector: str, is_pressed: Callable[[Any], bool]) -> None:
    for button in js.document.querySelectorAll(selector):
        button.setAttribute("aria-pressed", "true" if is_pressed(button) else "false")


def js_object(**fields: object) -> Any:
    return to_js(fields, dict_converter=js.Object.fromEntries)


def download(name: str, content: Any, mime: str) -> None:
    url = js.URL.createObjectURL(js.Blob.new(to_js([content]), js_object(type=mime)))
    element("a", href=url, download=name).click()
    js.URL.revokeObjectURL(url)


class Events:
    """Binds each kind of event once. A control names its handler: `data-click="undo"`.

    With a prefix, as in "editing.mapmaker:clear", `load_module` is first given the prefix.
    `guard` wraps every handler, to report its errors and redraw what it changed.
    """

    def __init__(self, guard: Callable[[Handler], Handler]) -> None:
        self._guard = guard
        self.load_module: Callable[[str], None] = lambda _: None
        self._handlers: dict[tuple[str, str], Handler] = {}
        for kind in ("click", "input", "change"):
            self.listen(js.document, kind, self._delegate)

    def listen(self, target: Any, kind: str, handler: Handler, **options: object) -> None:
        target.addEventListener(kind, create_proxy(self._guard(handler)), js_object(**options))

    def on(self, kind: str, **handlers: Handler) -> None:
        """Handlers are given the control."""
        self._handlers |= {(kind, name): handler for name, handler in handlers.items()}

    def _delegate(self, event: Any) -> object:
        if control := event.target.closest(f"[data-{event.type}]"):
            if control.tagName == "A" and not (event.ctrlKey or event.metaKey):
                event.preventDefault()
            module, _, action = control.getAttribute(f"data-{event.type}").rpartition(":")
            if module:
                self.load_module(module)
            return self._handle(event.type, action, control)
        return None

    def _handle(self, kind: str, action: str, control: Any) -> object:
        """A number that is refused gives way to the last that was accepted."""
        is_a_number = kind == "change" and control.type == "number"
        try:
            outcome = self._handlers[kind, action](control)
        except InputError:
            if is_a_number:
                control.value = control.defaultValue
            raise
        if is_a_number:
            control.defaultValue = control.value
        return outcome
