"""The library's errors and reasons in the page's words, made from their code and fields."""

from typing import Any

from pathcore import ALGORITHMS, OPTIONS
from pathcore.errors import Message

VALUE_LABELS = {
    "never": "Never",
    "clear": "No corner cutting",
    "corner": "May cut a corner",
    "always": "Always",
    "straight-first": "Straight ones first",
}
# Where the library speaks of arguments, the page speaks of its own controls.
TEMPLATES = {
    "bad-option-value": "{option} must be {wanted}.",
}


def worded(message: str) -> str:
    """A message with labels in place of names. Any other text is given back as it is."""
    if not isinstance(message, Message):
        return message
    fields = {name: _labelled(name, value) for name, value in message.fields.items()}
    return str(Message(message.code, TEMPLATES.get(message.code, message.template), **fields))


def value_label(value: Any) -> str:
    """An option's value, as its control shows it."""
    if isinstance(value, str):
        return VALUE_LABELS.get(value, value.capitalize())
    return f"{value:g}" if isinstance(value, float) else str(getattr(value, "name", value))


def _labelled(field: str, value: Any) -> Any:
    if isinstance(value, Message):
        return worded(value)
    if field == "option" and value in OPTIONS:
        return f"“{OPTIONS[value].label}”"
    if field == "algorithm" and value in ALGORITHMS:
        return ALGORITHMS[value].title
    if field == "able":
        return [_labelled("algorithm", name) for name in value]
    return value
