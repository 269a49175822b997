"""What the library tells its user: errors, reasons and notes. "No path" is a result, not an error.

Each has a `code` and `fields` for programs to read. Its sentence is made from them, for people.
"""

import reprlib
from string import Formatter
from typing import Any, Self

MOST_LISTED = 20


class _Wording(Formatter):
    """`{x:short}` is a shortened repr. `{xs:list}`, `{xs:and}` and `{xs:or}` join a list."""

    def format_field(self, value: Any, format_spec: str) -> Any:
        if format_spec == "short":
            return reprlib.repr(value)
        if format_spec not in ("list", "and", "or"):
            return super().format_field(value, format_spec)
        items = [str(item) for item in value]
        if len(items) > MOST_LISTED:
            return f"{', '.join(items[:MOST_LISTED])} and {len(items) - MOST_LISTED} more"
        if format_spec == "list" or len(items) < 2:
            return ", ".join(items)
        return f"{', '.join(items[:-1])} {format_spec} {items[-1]}"


class Message(str):
    """A sentence that knows what it says. Text from a user belongs in a field, never the template.

    >>> message = Message("no-terrain", "There is no {name}. Try {known:or}.", name="x", known="ab")
    >>> message, message.code, message.fields["name"]
    ('There is no x. Try a or b.', 'no-terrain', 'x')
    """

    code: str
    template: str
    fields: dict[str, Any]

    def __new__(cls, code: str, template: str, /, **fields: Any) -> Self:
        message = super().__new__(cls, _Wording().vformat(template, (), fields))
        message.code, message.template, message.fields = code, template, fields
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.code, self.template), self.fields

    def reworded(self, **fields: Any) -> Self:
        """The same message with some fields put differently, as by their labels in the page."""
        return type(self)(self.code, self.template, **self.fields | fields)


class InputError(ValueError):
    """Bad input. The message names the value and how to fix it."""

    def __init__(self, code: str, template: str, /, **fields: Any) -> None:
        super().__init__(Message(code, template, **fields))

    @property
    def message(self) -> Message:
        message: Message = self.args[0]
        return message

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def fields(self) -> dict[str, Any]:
        return self.message.fields

    def locate(self, context: str) -> None:
        """Begin the message with where the error arose, such as a file or a row."""
        template, fields = self.message.template, dict(self.fields)
        if "context" in fields:
            context = f"{context}: {fields.pop('context')}"
        else:
            template = "{context}: " + template
        self.args = (Message(self.code, template, context=context, **fields),)

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(message.code, message.template, **message.fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.message,)


class UnsupportedError(InputError):
    """A request that this algorithm cannot honour. The message names one that can."""
